import struct
import subprocess

import numpy as np
import pytest
from PIL import Image


def picture(mode="RGB", width=53, height=37):
    noise = np.random.default_rng(1).integers(0, 256, (height // 4, width // 4, 3), dtype=np.uint8)
    return Image.fromarray(noise).resize((width, height), Image.BICUBIC).convert(mode)


def rgb(path):
    image = Image.open(path)
    if image.mode.startswith("I"):
        image = Image.fromarray(np.round(np.asarray(image) / 257).astype(np.uint8))
    premultiplied = image.format == "TIFF" and image.tag_v2.get(338) == (1,)
    return np.asarray(image.convert("RGBa" if premultiplied else "RGBA"), dtype=int)[..., :3]


@pytest.mark.parametrize(
    ("mode", "ours", "theirs"),
    [
        ("L", [], []),
        ("RGB", [], []),
        ("RGB", ["--grey", "--quality", 95], ["-grayscale", "-quality", "95"]),
        ("RGB", ["--sampling", 444, "--quality", 10], ["-sample", "1x1", "-quality", "10"]),
    ],
)
def test_gives_the_bytes_of_cjpeg(stegpool, tmp_path, mode, ours, theirs):
    picture(mode).save(tmp_path / "1.pnm", "PPM")
    stegpool("prepare", "1.pnm", "-o", "out", *ours)
    expected = subprocess.check_output(["cjpeg", "-baseline", *theirs, tmp_path / "1.pnm"])
    assert (tmp_path / "out/1.jpg").read_bytes() == expected


def test_reads_every_kind_as_pillow_does(stegpool, tmp_path):
    kinds = {
        "png": ["1", "L", "LA", "P", "RGB", "RGBA"],
        "bmp": ["1", "L", "P", "RGB", "RGBA"],
        "ppm": ["1", "L", "RGB"],
        "tiff": ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"],
    }
    (tmp_path / "in").mkdir()
    for extension, modes in kinds.items():
        for mode in modes:
            picture(mode).save(tmp_path / f"in/{mode}.{extension}")
    for compression in ["tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg"]:
        picture().save(tmp_path / f"in/{compression}.tiff", compression=compression)
    for row in stegpool.json("prepare", "in", "-o", "out", "--format", "png")["files"]:
        difference = np.abs(rgb(tmp_path / row["path"]) - rgb(tmp_path / row["output"]))
        assert difference.max() <= ("CMYK" in row["path"]), row


def test_reads_run_length_bitmaps(stegpool, tmp_path):
    runs = bytes([3, 0x12, 0, 0, 0, 3, 0x21, 0x20, 0, 1])
    header = struct.pack("<IiiHHIIiiII", 40, 3, 2, 1, 4, 2, len(runs), 0, 0, 3, 0)
    palette = bytes([0, 0, 0, 0, 9, 9, 9, 0, 200, 200, 200, 0])
    (tmp_path / "a.bmp").write_bytes(
        b"BM" + struct.pack("<III", 76, 0, 66) + header + palette + runs
    )
    stegpool("prepare", "a.bmp", "-o", "out", "--format", "png")
    assert np.asarray(Image.open(tmp_path / "out/a.png")).tolist() == [[200, 9, 200], [9, 200, 9]]


@pytest.mark.parametrize("size", [16, 37, 64])
def test_size_resamples_the_middle_square(stegpool, tmp_path, size):
    picture("L").save(tmp_path / "a.pgm")
    result = stegpool.json("prepare", "a.pgm", "-o", "out", "--size", size, "--format", "png")
    expected = picture("L").convert("F").resize((size, size), Image.BICUBIC, (8, 0, 45, 37))
    actual = np.asarray(Image.open(tmp_path / "out/a.png"))
    assert np.abs(actual - np.clip(expected, 0, 255)).max() <= 0.501
    assert result["files"][0]["enlarged"] == (size > 37)


def test_one_bad_file_stops_no_other(stegpool, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    picture().save(tmp_path / "in/sub/good.jpg", "PNG")
    picture().save(tmp_path / "in/photo.jpg")
    (tmp_path / "in/cut.pgm").write_bytes(b"P5 100 100 255 abc")
    (tmp_path / "in/README").write_text("BM is how bitmaps start")
    rows = stegpool.json("prepare", "in", "-o", "out", status=1)["files"]
    assert [row["status"] for row in rows] == ["passed-over", "failed", "passed-over", "prepared"]
    assert "cut short" in rows[1]["reason"]
    assert Image.open(tmp_path / "out/sub/good.jpg").format == "JPEG"


def test_nothing_is_replaced_by_accident(stegpool, tmp_path):
    picture().save(tmp_path / "a.png")
    stegpool("prepare", "a.png", "-o", "out")
    assert "--force" in stegpool.error("prepare", "a.png", "-o", "out")
    stegpool("prepare", "a.png", "-o", "out", "--force")
    assert "is an input" in stegpool.error("prepare", "a.png", "-o", ".", "--format=png", "--force")


def test_says_what_is_wrong(stegpool, tmp_path):
    (tmp_path / "BOSSbase_1.01.zip").write_bytes(b"PK\3\4")
    assert "unpack it" in stegpool.error("prepare", "BOSSbase_1.01.zip", "-o", "out")
    assert "1 to 100" in stegpool.error("prepare", ".", "-o", "out", "--quality", 0, status=2)
    assert "from 8" in stegpool.error("prepare", ".", "-o", "out", "--size", 0, status=2)


def test_bossbase_works_as_downloaded(stegpool, tmp_path, data):
    stegpool("prepare", data / "boss512", "-o", "out")
    for source in (data / "boss512").iterdir():
        expected = subprocess.check_output(["cjpeg", "-quality", "75", source])
        assert (tmp_path / "out" / f"{source.stem}.jpg").read_bytes() == expected


def test_reads_ordinary_files_as_pillow_does(stegpool, tmp_path, data):
    rows = stegpool.json("prepare", data / "ordinary", "-o", "out", "--format", "png")["files"]
    prepared = [row for row in rows if row["status"] == "prepared"]
    assert len(prepared) == 13
    for row in prepared:
        difference = np.abs(rgb(row["path"]) - rgb(tmp_path / row["output"]))
        assert difference.max() <= ("rgb16" in row["path"] or "rgba_lzw" in row["path"]), row
