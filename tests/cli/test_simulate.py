import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

STRATEGIES = ["greedy", "linear", "uses-beta", "ims", "dils", "dels"]


def contents(folder):
    return sorted(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def covers(samples, tmp_path):
    """Five covers of mixed sizes and kinds, one of them in a subfolder."""
    folder = tmp_path / "covers"
    (folder / "deep").mkdir(parents=True)
    shutil.copy(samples / "cat-left.jpg", folder / "deep/cat.jpg")
    shutil.copy(samples / "coins-left.jpg", folder / "coins.JPG")
    for name, size, options in [
        ("grass", (203, 77), {"progressive": True}),
        ("coffee", (200, 150), {"subsampling": "4:2:0", "optimize": True}),
        ("camera", (64, 64), {"quality": 95}),
    ]:
        picture = Image.open(samples / f"{name}-left.jpg").convert("RGB").resize(size)
        picture.save(folder / f"{name}.jpg", **options)
    return folder


def test_each_image_gets_the_rate_and_keeps_its_place(stegpool, covers, tmp_path):
    (covers / "notes.txt").write_text("not an image")
    result = stegpool.json("simulate", covers, "-o", "out", "--payload", "0.4bpnzac")
    assert [file["bpnzac"] for file in result["files"]] == pytest.approx([0.4] * 5)
    assert [file["path"] for file in result["skipped"]] == [str(covers / "notes.txt")]
    before = np.array(Image.open(covers / "deep/cat.jpg"), float)
    after = np.array(Image.open(tmp_path / "out/deep/cat.jpg"), float)
    assert 0 < np.abs(after - before).mean() < 2
    again = stegpool("simulate", covers, "-o", "out", "--payload", "0.4bpnzac", "--force")
    assert "hides nothing" in again.stdout


@pytest.mark.parametrize("strategy", [None, *STRATEGIES])
def test_the_seed_alone_decides_the_files(stegpool, covers, tmp_path, strategy):
    (tmp_path / "renamed").mkdir()
    for number, cover in enumerate(sorted(covers.rglob("*.*"), reverse=True)):
        shutil.copy(cover, tmp_path / f"renamed/{number}.jpg")
    options = ["--payload", "0.1bpc", *(["--strategy", strategy] if strategy else [])]
    result = stegpool.json("simulate", covers, "-o", "a", *options, "--seed", 1, "--threads", 1)
    stegpool("simulate", "renamed", "-o", "b", *options, "--seed", 1, "--threads", 3)
    stegpool("simulate", covers, "-o", "c", *options, "--seed", 2)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")

    whole_blocks = 2 * 32 * 32 + 25 * 9 + 25 * 18 + 8 * 8
    assert sum(file["bits"] for file in result["files"]) == pytest.approx(6.4 * whole_blocks)
    for file in result["files"]:
        unchanged = (tmp_path / file["output"]).read_bytes() == (covers / file["path"]).read_bytes()
        assert unchanged == (file["changes"] == 0)


def test_each_subfolder_gets_the_payload(stegpool, covers):
    options = ["--payload", "1kB", "--strategy", "ims", "--per-folder"]
    files = stegpool.json("simulate", covers, "-o", "out", *options)["files"]
    for bag in (covers, covers / "deep"):
        assert sum(file["bits"] for file in files if file["bag"] == str(bag)) == pytest.approx(8000)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--payload", "0.4"], 2, "needs a unit"),
        (["--payload", "2kB"], 1, "camera.jpg: a payload of 2000 bytes does not fit: at most 811"),
        (["--payload", "1.6bpc"], 1, "does not fit"),
        (["--payload", "1MB", "--strategy", "greedy"], 1, "at most 22296 bytes"),
        (["--payload", "1kB", "--strategy", "del"], 2, "did you mean 'dels'"),
        (["--payload", "1kB", "--method", "j-uniward"], 2, "did you mean 'juniward'"),
    ],
)
def test_a_refusal_writes_nothing(stegpool, covers, tmp_path, options, status, words):
    assert words in stegpool.error("simulate", covers, "-o", "out", *options, status=status)
    assert not (tmp_path / "out").exists()


def test_covers_are_never_replaced(stegpool, covers):
    before = contents(covers)
    options = ["--payload", "0.1bpc", "--force"]
    assert "is an input" in stegpool.error("simulate", covers, "-o", covers, *options)
    assert contents(covers) == before


def test_an_interrupt_leaves_only_whole_files(stegpool, samples, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(5000):
        (tmp_path / f"many/{number}.jpg").symlink_to(samples / "grass-left.jpg")
    command = [stegpool.path, "simulate", "many", "-o", "out", "--payload", "0.1bpc"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as running:
        while running.poll() is None and not any(tmp_path.glob("out/*.jpg")):
            time.sleep(0.002)
        running.send_signal(signal.SIGINT)
        assert running.wait() == 130
    written = contents(tmp_path / "out")
    assert len(written) < 5000
    assert len(set(written)) == 1


def test_every_ordinary_file_is_simulated_or_named(stegpool, data, tmp_path):
    result = stegpool.json("simulate", data / "ordinary", "-o", "out", "--payload", "0.1bpnzac")
    assert len(result["files"]) == 36
    assert len(result["skipped"]) == 15
    for file in result["files"]:
        decoded = subprocess.run(
            ["djpeg", "-scale", "1/8", "-outfile", "decoded", file["output"]],
            cwd=tmp_path,
            capture_output=True,
            check=False,
        )
        assert (decoded.returncode, decoded.stderr) == (0, b""), file["path"]
