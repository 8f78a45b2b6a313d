"""hide, reveal and capacity on pixel covers."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

KEY = ("--passphrase-file", "key.txt")
SECRET = bytes(range(256)) * 3


@pytest.fixture(autouse=True)
def _workplace(tmp_path, samples, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key.txt").write_text("a long enough passphrase\n")
    Path("secret").write_bytes(SECRET)
    Path("covers").mkdir()
    planes = [Image.open(path).crop((0, 0, 131, 128)) for path in sorted(samples.iterdir())[:9]]
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Title", "kept")
    Image.merge("RGBA", planes[:4]).save("covers/alpha.png", pnginfo=notes)
    Image.merge("RGB", planes[2:5]).save("covers/colour.tif", compression="tiff_lzw", artist="kept")
    Image.merge("RGB", planes[3:6]).save("covers/colour.bmp")
    planes[6].save("covers/grey.pgm")
    Image.fromarray(np.asarray(planes[7]).astype(np.uint16) * 257).save("covers/deep.png")
    Image.merge("RGB", planes[6:9]).quantize().save("covers/palette.png")


def samples_of(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def assert_reveals(stegpool, *arguments):
    stegpool("reveal", *arguments, "-o", "back", "--force", *KEY)
    assert Path("back").read_bytes() == Path("secret").read_bytes()


@pytest.mark.parametrize("method", ["lsb", "matrix", "policy"])
def test_each_format_carries_a_part_and_keeps_alpha_and_metadata(stegpool, method):
    options = ("--method", method, "--strategy", "linear")
    result = stegpool.json("hide", "secret", "covers", "-o", "out", *options, *KEY)
    assert_reveals(stegpool, "out")
    assert result["parts"] == 5
    assert "palette" in result["skipped"][0]["reason"]
    for file in result["files"]:
        cover, stego = samples_of(file["path"]), samples_of(file["output"])
        assert np.abs(cover - stego).sum() == np.count_nonzero(cover - stego) == file["changes"]
        assert method == "policy" or (cover // 2 == stego // 2).all()
    assert (samples_of("out/alpha.png") == samples_of("covers/alpha.png"))[..., 3].all()
    with Image.open("out/alpha.png") as png, Image.open("out/colour.tif") as tiff:
        assert (png.text["Title"], tiff.tag_v2[315]) == ("kept", "kept")


def test_capacity_is_exact_when_the_code_is_the_limit(stegpool):
    options = ("covers/grey.pgm", "--method", "lsb", "--max-rate", "1bpp")
    most = stegpool.json("capacity", *options)["bytes"]
    assert most == 131 * 128 * 7 // 8 // 8 - 16
    Path("secret").write_bytes(bytes(most + 1))
    assert "1 byte too many" in stegpool.error("hide", "secret", *options, "-o", "one.pgm", *KEY)
    Path("secret").write_bytes(bytes(most))
    stegpool("hide", "secret", *options, "-o", "one.pgm", *KEY)
    samples_only = Image.fromarray(samples_of("one.pgm").astype(np.uint8))
    samples_only.save("converted.png")
    assert_reveals(stegpool, "converted.png")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("-o", "stego.JPG"), "lossy"),
        (("-o", "stego.webp", "--method", "lsb"), "lossy"),
        (("-o", "out", "--max-rate", "0.1bpnzac"), "bpp"),
        (("-o", "out", "--strategy", "dels"), "--strategy ims"),
    ],
)
def test_wrong_usage(stegpool, options, words):
    assert words in stegpool.error("hide", "secret", "covers/alpha.png", *options, *KEY, status=2)


def test_a_method_for_the_other_kind_of_image_names_the_right_one(stegpool, samples):
    hiding = ("hide", "secret", "-o", "out", *KEY)
    assert "--method juniward" in stegpool.error(*hiding, samples, "--method", "lsb")
    assert "--method policy" in stegpool.error(*hiding, "covers/grey.pgm", "--method", "juniward")
    Path("covers/alpha.png").rename("alpha.jpg")
    assert "lossy" in stegpool.error(*hiding, "alpha.jpg")
    assert not Path("out").exists()


def test_trained_networks_embed_and_extract_and_a_faulty_one_is_refused(stegpool):
    stegpool("net", "train", "matrix-2", "-o", "good.safetensors")
    network = ("--network", "good.safetensors")
    stegpool("hide", "secret", "covers", "-o", "out", *network, *KEY)
    assert_reveals(stegpool, "out", *network)
    assert_reveals(stegpool, "out")
    hiding = ("hide", "secret", "covers", "-o", "never", *KEY)
    assert "does matrix" in stegpool.error(*hiding, *network, "--method", "lsb", status=2)

    weights = Path("good.safetensors").read_bytes()
    header = 8 + int.from_bytes(weights[:8], "little")
    Path("bad.safetensors").write_bytes(weights[:header].ljust(len(weights), b"\0"))
    assert "bad.safetensors" in stegpool.error(*hiding, "--network", "bad.safetensors")
    assert not Path("never").exists()


def test_the_policy_is_the_default_avoids_flat_parts_and_can_write_through_a_network(stegpool):
    cover = np.random.default_rng(1).integers(0, 256, (256, 256), dtype=np.uint8)
    cover[:, :128] = np.arange(256, dtype=np.uint8)[:, None]
    Image.fromarray(cover).save("half.png")
    stegpool("net", "train", "lsb", "-o", "lsb.safetensors")
    for options in [(), ("--method", "policy", "--network", "lsb.safetensors")]:
        hiding = ("hide", "secret", "half.png", "-o", "stego.png", "--max-rate", "0.2bpp")
        assert stegpool.json(*hiding, *options, "--force", *KEY)["method"] == "policy"
        assert_reveals(stegpool, "stego.png", *options[2:])
        change = samples_of("stego.png") - cover
        assert np.abs(change).max() == 1
        assert np.count_nonzero(change[:, 128:]) > 4 * np.count_nonzero(change[:, :128])


def test_ordinary_pixel_files_carry_data_or_are_named(stegpool, data):
    options = ("--method", "matrix", "--strategy", "linear")
    result = stegpool.json("hide", "secret", data / "ordinary", "-o", "out", *options, *KEY)
    assert result["parts"] == len(result["files"]) == 6
    assert_reveals(stegpool, *(file["output"] for file in result["files"]))
