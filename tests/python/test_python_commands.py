"""Each function gives what its command gives."""

import ast
import inspect
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import stegpool

STUDY = Path(__file__).parents[2] / "experiments/small.toml"


def test_every_option_has_a_keyword(program):
    functions = {"costs": ["write_costs"], "features": ["write_features"]}
    functions["net train"] = ["net_train", "net_train_policy"]
    for section in program("--man").stdout.replace("\\-", "-").split(".SS stegpool ")[1:]:
        command = section.splitlines()[0]
        options = set(re.findall(r"^\\fB\\&(?:-\w, )?--([a-z-]+)", section, re.MULTILINE))
        options -= {"help", "quiet", "json", "force"}
        options -= {"passphrase-file", "output"} if command == "capacity" else set()
        for name in functions.get(command, [command.replace(" ", "_")]):
            keywords = inspect.signature(getattr(stegpool, name)).parameters
            options -= {keyword.replace("_", "-") for keyword in keywords}
        assert not options, f"{command} needs these in python/stegpool/_commands.py and its binding"


def test_the_stub_and_the_docstrings_are_whole():
    stub = ast.parse(Path(stegpool.__file__).with_name("_core.pyi").read_text())
    declared = {node.name for node in stub.body if hasattr(node, "name")}
    assert declared == {name for name, value in vars(stegpool._core).items() if callable(value)}
    assert all(getattr(stegpool, name).__doc__ for name in stegpool.__all__)


def test_the_package_holds_the_program():
    output = subprocess.check_output([sys.executable, "-m", "stegpool", "--version"], text=True)
    assert output == f"stegpool {stegpool.__version__}\n"


def test_scan(program, samples):
    result = stegpool.scan(samples)
    assert result.to_dict() == program.json("scan", samples)
    assert f"{result}\n" == program("scan", samples).stdout
    assert result.verdict == result.bags[0]["verdict"] == "not-detected"
    assert stegpool.scan([samples], model=stegpool.Model(), threads=1) == result
    assert pickle.loads(pickle.dumps(result)).files == result.files


def test_several_bags_have_no_one_verdict(cover):
    for name in ("bags/a", "bags/b"):
        os.makedirs(name)
        shutil.copy(cover, name)
    with pytest.raises(stegpool.UsageError, match="2 bags"):
        _ = stegpool.scan("bags", per_folder=True).verdict


def test_a_name_that_is_not_utf8_can_be_opened_again(cover):
    name = os.fsdecode(b"caf\xe9.jpg")
    shutil.copy(cover, name)
    assert os.path.samefile(stegpool.scan(".").files[0].path, name)


def test_simulate(program, covers):
    theirs = program.json("simulate", *covers[:3], "-o", "out", "--payload=1kB", "--strategy=dels")
    written = Path("out", covers[0].name).read_bytes()
    assert stegpool.simulate(covers[:3], "out", "1kB", strategy="dels", force=True) == theirs
    assert Path("out", covers[0].name).read_bytes() == written


def test_hide_and_reveal(program, covers):
    size = stegpool.capacity(covers[:4], max_rate="0.3bpnzac").bytes
    stegpool.hide(b"\0" * size, covers[:4], "out", passphrase="a secret", max_rate="0.3bpnzac")
    assert stegpool.reveal("out", passphrase="a secret").content == b"\0" * size
    Path("key").write_text("a secret\n")
    program("reveal", "out", "-o", "message", "--passphrase-file", "key")
    assert Path("message").read_bytes() == b"\0" * size
    with pytest.raises(stegpool.Error, match="passphrase"):
        stegpool.reveal("out", passphrase="another")
    with pytest.raises(stegpool.UsageError, match="either passphrase"):
        stegpool.hide("message", covers, "other")


def test_files_of_costs_features_and_covers(cover):
    stegpool.write_costs(cover, "costs.npy")
    assert np.array_equal(np.load("costs.npy"), stegpool.costs(cover))
    stegpool.write_features(cover, "f.npy", shard="1/1")
    assert stegpool.write_features(cover, "f.npy", merge=1).rows == 1
    assert np.array_equal(np.load("f.npy"), stegpool.features([cover]))
    assert Image.open(stegpool.prepare(cover, "out", size=32).files[0].output).size == (32, 32)


def test_experiment(program, samples):
    Path("study.toml").write_text(STUDY.read_text().replace("pairs = 200", "pairs = 20"))
    program("experiment", "study.toml", "--covers", samples, "-o", "theirs")
    stegpool.experiment("study.toml", samples, "ours", cache="theirs/cache")
    assert Path("ours/results.csv").read_text() == Path("theirs/results.csv").read_text()


def test_networks():
    stegpool.net_train("lsb", "net.safetensors", seed=1)
    result = stegpool.net_test(Path("net.safetensors"))
    assert result.errors == 0 < result.cases
    json.dumps(result.to_dict())


def test_errors_are_ordinary_exceptions(cover):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        stegpool.scan("nowhere")
    with pytest.raises(ValueError, match="did you mean 'juniward'"):
        stegpool.costs(cover, "junward")
    with pytest.raises(stegpool.UsageError, match="unit"):
        stegpool.simulate(cover, "out", 0.4)
    with pytest.raises(TypeError, match="quality cannot be 'high'"):
        stegpool.prepare(cover, "out", quality="high")
    Path("cut.jpg").write_bytes(cover.read_bytes()[:900])
    with pytest.raises(stegpool.Error, match=r"^cut\.jpg: "):
        stegpool.read_jpeg("cut.jpg")
