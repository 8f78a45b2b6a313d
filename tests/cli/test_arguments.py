import pytest
from PIL import Image


def test_a_missing_or_mistyped_command_gets_help(stegpool):
    assert "simulate" in stegpool.error(status=2)
    assert "did you mean 'scan'" in stegpool.error("scna", ".", status=2)


def test_whole_numbers_are_decimal(stegpool, samples):
    simulate = ["simulate", samples / "cat-left.jpg", "-o", "out", "--payload", "0.1bpc"]
    assert stegpool.json(*simulate, "--seed", "010", "--threads", "08")["seed"] == 10
    for seed in ["-1", "1.5", 2**64]:
        assert "not a whole number" in stegpool.error(*simulate, "--seed", seed, status=2)


@pytest.mark.parametrize("name", ["", "-"])
def test_a_name_that_is_none_is_refused(stegpool, samples, tmp_path, name):
    stegpool.error("simulate", samples, "-o", name, "--payload", "0.1bpc", status=2)
    stegpool.error("scan", samples, "--model", name, status=2)
    assert list(tmp_path.iterdir()) == []


def test_only_plain_files_are_outputs(stegpool, samples, tmp_path):
    (tmp_path / "kept").write_text("kept")
    (tmp_path / "link").symlink_to("kept")
    assert "is a link" in stegpool.error("scan", samples, "--csv", "link", "--force")
    assert "is a folder" in stegpool.error("scan", samples, "--csv", "new/")
    assert ".npy" in stegpool.error("features", samples, "-o", "rows.csv", status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kept", "link"]
    assert (tmp_path / "link").is_symlink()


def test_one_image_may_be_given_a_name(stegpool, samples, tmp_path):
    Image.open(samples / "grass-left.jpg").save(tmp_path / "a.png")
    (tmp_path / "words").write_text("words")
    stegpool("prepare", "a.png", "-o", "b.jpg")
    stegpool("simulate", "b.jpg", "-o", "c.JPG", "--payload", "0.1bpc")
    options = ["b.jpg", "-o", "d.jpeg", "--passphrase-file", "words"]
    assert stegpool.json("capacity", *options)["bytes"] > 5
    stegpool("hide", "words", *options)
    assert all((tmp_path / name).is_file() for name in ["b.jpg", "c.JPG", "d.jpeg"])
    again = ["simulate", "b.jpg", "-o", "b.jpg", "--payload", "0.1bpc", "--force"]
    assert "is an input" in stegpool.error(*again)
    assert "comes first" in stegpool.error("hide", samples, *options, status=2)
