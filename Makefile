# The everyday commands. Each installs the Debian or Ubuntu packages that it lacks.
BUILD := build/release
PROGRAM := $(BUILD)/stegpool
VENV := build/venv
BENCH_VENV := build/bench-venv
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)

# Lets a second checkout or build folder reuse compiled objects.
export CCACHE_BASEDIR ?= $(CURDIR)
export CCACHE_NOHASHDIR := 1

.PHONY: all demo test test-build sanitize lint format bench clean

all:
	@scripts/install-packages.sh build
	@[ -f $(BUILD)/build.ninja ] || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)
	@cmake --build $(BUILD) -j $(JOBS) --target stegpool installables

demo: all
	@scripts/demo.sh $(PROGRAM) build/demo

test-build:
	@scripts/install-packages.sh build test
	cmake -S . -B $(BUILD) -G Ninja -DSTEGPOOL_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS)

test: test-build $(VENV)/ready
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	$(VENV)/bin/pytest tests/cli -q -rs -n $(JOBS)

sanitize: $(VENV)/ready
	@scripts/install-packages.sh build test
	cmake -S . -B build/sanitize -G Ninja -DSTEGPOOL_TESTS=ON -DSTEGPOOL_SANITIZE=ON $(CMAKE_FLAGS)
	cmake --build build/sanitize -j $(JOBS)
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 STEGPOOL_PROGRAM=build/sanitize/stegpool \
	  STEGPOOL_TEST_DATA= $(VENV)/bin/pytest tests/cli -q -rs -n $(JOBS)

CXX_FILES = $(shell git ls-files '*.cpp' '*.h')

lint: test-build $(VENV)/ready
	@scripts/install-packages.sh lint
	@clang-format --dry-run --Werror $(CXX_FILES)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	run-clang-tidy -quiet -p $(BUILD) -j $(JOBS)

format: $(VENV)/ready
	@scripts/install-packages.sh lint
	@clang-format -i $(CXX_FILES)
	$(VENV)/bin/ruff format

bench: test-build $(BENCH_VENV)/ready
	@scripts/install-packages.sh bench
	cmake --build $(BUILD) -j $(JOBS) --target bench_programs
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BENCH_VENV)/bin/python bench/run.py $(BUILD) $(ONLY)

$(VENV)/ready: tests/requirements.txt
$(BENCH_VENV)/ready: bench/requirements.txt
$(VENV)/ready $(BENCH_VENV)/ready:
	@scripts/install-packages.sh test
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $<
	@touch $@

clean:
	rm -rf build

-include make/*.mk
