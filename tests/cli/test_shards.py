import shutil

import pytest


@pytest.fixture
def covers(samples, tmp_path):
    (tmp_path / "in").mkdir()
    for path in sorted(samples.glob("*.jpg"))[:3]:
        shutil.copy(path, tmp_path / "in")
    (tmp_path / "in/notes.txt").write_text("no image")
    return tmp_path / "in"


@pytest.mark.parametrize("count", [1, 3, 6])
def test_merged_shards_equal_one_run(stegpool, covers, tmp_path, count):
    alone = stegpool.json("features", "in", "-o", "alone.npy")
    for shard in range(count, 0, -1):
        stegpool("features", "in", "-o", "in/f.npy", "--shard", f"{shard}/{count}")
    merged = stegpool.json("features", "in", "-o", "in/f.npy", "--merge", count)
    assert (merged["rows"], merged["skipped"]) == (3, alone["skipped"])
    for end in ("npy", "names.txt"):
        assert (covers / f"f.{end}").read_bytes() == (tmp_path / f"alone.{end}").read_bytes()
    assert not (covers / "f.shards").exists()


def test_a_merge_names_what_is_missing_or_stale(stegpool, covers, tmp_path):
    arguments = ["features", "in", "-o", "f.npy"]
    stegpool(*arguments, "--shard", "1/2")
    assert ": 2/2;" in stegpool.error(*arguments, "--merge", 2)
    stegpool(*arguments, "--shard", "2/2")
    min(covers.iterdir()).write_bytes(b"changed")
    assert ": 1/2;" in stegpool.error(*arguments, "--merge", 2)
    assert not (tmp_path / "f.npy").exists()


@pytest.mark.parametrize(
    "options",
    [
        ["--shard", "0/2"],
        ["--merge", 0],
        ["--slurm", 0],
        ["--slurm", 2, "--shard", "1/2"],
        ["--slurm", 2, "--sbatch=-t 5\necho"],
        ["--sbatch=-t 5"],
    ],
)
def test_wrong_usage_starts_nothing(stegpool, covers, tmp_path, options):
    stegpool("features", "in", "-o", "f.npy", *options, status=2)
    assert list(tmp_path.iterdir()) == [covers]
