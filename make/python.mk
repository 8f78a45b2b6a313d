# The Python package, the ways to install, and the tests that need more than the build does.
.PHONY: python wheel deb test-python test-examples test-install test-slurm

WITH_PACKAGE := PYTHONPATH=$(abspath $(BUILD))/python
PYTEST := $(VENV)/bin/pytest -q -rs
# With the release build's compiler and options, pip's builds find their objects in ccache.
AS_RELEASE := CXX=$${CXX:-c++} SKBUILD_CMAKE_ARGS='$(subst $() ,;,$(strip $(CMAKE_FLAGS)))'

python: all $(VENV)/ready
	cmake -B $(BUILD) -DSTEGPOOL_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(VENV))/bin/python
	cmake --build $(BUILD) -j $(JOBS) --target _core

wheel: $(VENV)/ready
	@scripts/install-packages.sh build package
	rm -rf build/unrepaired
	$(AS_RELEASE) $(VENV)/bin/pip wheel --quiet --no-deps --no-build-isolation -w build/unrepaired .
	PATH="$(abspath $(VENV))/bin:$$PATH" auditwheel repair -z 3 -w dist build/unrepaired/*.whl

deb: all
	@scripts/install-packages.sh package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/deb
	mkdir -p dist && mv $(BUILD)/deb/*.deb dist

test: test-python
test-python: python
	$(WITH_PACKAGE) $(PYTEST) tests/python -n $(JOBS)

test-examples: python
	@scripts/install-packages.sh examples
	$(WITH_PACKAGE) $(PYTEST) tests/examples -n $(JOBS)

test-install: wheel deb
	$(AS_RELEASE) $(PYTEST) tests/install

test-slurm: all $(VENV)/ready
	@scripts/install-packages.sh slurm
	$(PYTEST) tests/slurm

lint bench: python
