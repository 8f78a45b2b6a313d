import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image


def smooth_covers(folder, count, seed):
    """Waves that grow rough to the right: any change on the left is easy to see."""
    folder.mkdir()
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:64, :64]
    for number in range(count):
        waves = 120 + 30 * np.sin(x / random.uniform(15, 40) + y / random.uniform(15, 40))
        rough = np.clip((x - 18) / 14, 0, 1) ** 2 * random.normal(0, 12, x.shape)
        Image.fromarray((waves + rough).round().astype(np.uint8)).save(folder / f"{number}.png")
    return folder


@pytest.fixture
def covers(tmp_path):
    return smooth_covers(tmp_path / "covers", 20, 1)


def test_a_policy_learns_from_its_detector_to_avoid_smooth_places(stegpool, tmp_path, covers):
    (covers / "notes.txt").write_text("not an image")
    options = ["--steps", 120, "-o", "p.safetensors", "--report", "r.html"]
    result = stegpool.json("net", "train", "policy", covers, *options)
    assert (result["covers"], len(result["skipped"])) == (20, 1)
    assert "<svg" in (tmp_path / "r.html").read_text()
    stegpool("costs", covers / "0.png", "--policy", "p.safetensors", "-o", "c.npy")
    costs = np.load(tmp_path / "c.npy")
    assert np.median(costs[:, :14]) > 2 * np.median(costs[:, 34:])
    refused = stegpool.error(
        "net", "evaluate", "--policy", "p.safetensors", "--train", covers, "--test", covers
    )
    assert "20 of the --test covers are among the policy's training covers" in refused


def test_an_interrupted_run_resumes_to_the_same_file(stegpool, tmp_path, covers):
    command = ["net", "train", "policy", str(covers), "--steps", "40"]
    stegpool(*command, "-o", "straight", "--threads", 1)
    command += ["--checkpoint", "state", "-o", "resumed"]
    with subprocess.Popen([stegpool.path, *command], cwd=tmp_path) as run:
        while not (tmp_path / "state").exists() and run.poll() is None:
            time.sleep(0.002)
        run.send_signal(signal.SIGINT)
    assert stegpool.json(*command, "--force", "--threads", 3)["resumed_at"] > 0
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "straight").read_bytes()
    assert "other covers or options" in stegpool.error(*command, "--force", "--seed", 1)


def test_evaluation_finds_random_order_and_not_the_policy(stegpool, tmp_path, covers):
    unseen = smooth_covers(tmp_path / "unseen", 20, 2)
    result = stegpool.json("net", "evaluate", "--train", covers, "--test", unseen, "--steps", 20)
    assert [detector["name"] for detector in result["detectors"]] == ["network", "co-occurrences"]
    for detector in result["detectors"]:
        plain, policy, gain = (detector[key] for key in ("random_order", "policy", "gain"))
        assert gain["value"] == pytest.approx(policy["value"] - plain["value"])
        assert gain["low"] <= gain["value"] <= gain["high"]
    assert plain["value"] < 0.1 < 0.3 < policy["value"]
    assert "the --train covers" in stegpool.error(
        "net", "evaluate", "--train", covers, "--test", covers
    )


def test_costs_of_a_pixel_image_come_from_the_built_in_policy(stegpool, tmp_path, covers):
    Image.open(covers / "0.png").crop((0, 0, 64, 50)).convert("RGB").save(tmp_path / "c.bmp")
    result = stegpool.json("costs", "c.bmp", "-o", "map.png")
    assert (result["method"], result["shape"]) == ("policy", [50, 64, 3])
    lightness = np.asarray(Image.open(tmp_path / "map.png").convert("L"), dtype=float)
    assert lightness.shape == (50, 64)
    assert lightness[:, 34:].mean() > lightness[:, :14].mean() + 50


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("policy", "name the covers"),
        ("policy . --payload 0.4bpnzac", "0.01bpp to 1bpp"),
        ("policy . --hidden 4", "takes no"),
        ("policy . --steps 0", "at least 1"),
        ("lsb .", "only the task policy"),
    ],
)
def test_wrong_options_are_refused(stegpool, arguments, words):
    assert words in stegpool.error("net", "train", *arguments.split(), "-o", "p", status=2)


def test_small_covers_and_files_of_another_kind_are_named(stegpool, tmp_path):
    Image.new("L", (63, 200)).save(tmp_path / "thin.png")
    assert "smaller than 64x64" in stegpool.error("net", "train", "policy", "thin.png", "-o", "p")
    stegpool("net", "train", "lsb", "-o", "lsb")
    assert "not a stegpool-policy file" in stegpool.error(
        "costs", "thin.png", "--policy", "lsb", "-o", "c.npy"
    )
