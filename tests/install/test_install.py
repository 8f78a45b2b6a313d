"""Each way of installing scans with the built-in model, from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
SCAN = "import stegpool; print(stegpool.scan('bag').p_value, stegpool.__file__)"


def run(*command, **variables):
    environment = {**os.environ, "PYTHONPATH": "", **{k: str(v) for k, v in variables.items()}}
    return subprocess.check_output(list(map(str, command)), env=environment, text=True)


@pytest.fixture(autouse=True)
def expected(stegpool, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(samples, "bag")
    (bag,) = stegpool.json("scan", "bag")["bags"]
    assert bag["p_value"] is not None
    return bag


def check_program(program, expected, **variables):
    assert json.loads(run(program, "scan", "bag", "--json", **variables))["bags"] == [expected]


def check_package(python, expected, **variables):
    p_value, file = run(python, "-c", SCAN, **variables).split()
    assert float(p_value) == expected["p_value"]
    assert Path(file).is_relative_to(Path.cwd())
    assert Path(file).with_name("py.typed").exists()
    assert Path(file).with_name("_core.pyi").exists()


def install_in_new_environment(source, expected, **variables):
    venv.create("env")
    run(*PIP, "--python", "env/bin/python", "install", source, **variables)
    check_package("env/bin/python", expected)
    check_program("env/bin/stegpool", expected)


def only_file(pattern):
    return max((ROOT / "dist").glob(pattern), key=os.path.getmtime)


def test_pip_install_from_the_checkout(expected, tmp_path):
    run(*PIP, "install", "--no-deps", "--no-build-isolation", "--target", "site", ROOT)
    check_package(sys.executable, expected, PYTHONPATH=tmp_path / "site")
    check_program("site/bin/stegpool", expected, PYTHONPATH=tmp_path / "site")


def test_pip_install_from_git(expected, tmp_path):
    # ccache knows the clone's files for ours if their paths are relative.
    install_in_new_environment(
        f"git+{ROOT.as_uri()}", expected, TMPDIR=tmp_path, CCACHE_BASEDIR=tmp_path
    )


def test_the_wheel_is_self_contained(expected, tmp_path):
    shutil.rmtree(ROOT / "build/wheel", ignore_errors=True)
    install_in_new_environment(only_file("stegpool-*manylinux*.whl"), expected)
    (package,) = tmp_path.glob("env/lib/*/site-packages/stegpool")
    everywhere = {"libc", "libm", "libstdc++", "libgcc_s", "libz", "libdl", "libpthread"}
    for binary in [package / "bin/stegpool", *package.glob("_core*.so")]:
        found = [line.split() for line in run("ldd", binary).splitlines() if "=>" in line]
        outside = {words[0].split(".so")[0] for words in found if str(tmp_path) not in words[2]}
        assert outside <= everywhere


def test_cmake_install(expected, tmp_path):
    run("cmake", "--install", ROOT / "build/release", "--prefix", tmp_path / "prefix")
    check_program("prefix/bin/stegpool", expected)
    assert ".SS stegpool scan" in Path("prefix/share/man/man1/stegpool.1").read_text()
    run("bash", "-c", ". prefix/share/bash-completion/completions/stegpool; complete -p stegpool")
    consumer = Path(__file__).parent / "consumer"
    run("cmake", "-S", consumer, "-B", "consumer", "-GNinja", CMAKE_PREFIX_PATH=tmp_path / "prefix")
    run("cmake", "--build", "consumer")
    assert run("consumer/consumer", "bag").strip() == expected["verdict"]


def test_debian_package(expected):
    package = only_file("stegpool_*.deb")
    assert "libopenblas" in run("dpkg-deb", "--field", package, "Depends")
    assert "Inst stegpool" in run("apt-get", "--simulate", "--reinstall", "install", package)
    run("dpkg-deb", "--extract", package, "root")
    check_program("root/usr/bin/stegpool", expected)
    assert Path("root/usr/share/man/man1/stegpool.1").exists()
