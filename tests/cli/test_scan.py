import csv
import io
import json
import os
import shutil
import zipfile

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image


def only_bag(stegpool, *arguments):
    (bag,) = stegpool.json("scan", *arguments)["bags"]
    return bag


def rows_by_name(bag):
    return {os.path.basename(row["path"]): row for row in bag["files"]}


def test_clean_samples_are_not_flagged(stegpool, samples):
    bag = only_bag(stegpool, samples)
    assert bag["verdict"] == "not-detected"
    assert bag["p_value"] > 0.01
    assert [row["status"] for row in bag["files"]] == ["examined"] * 20


@pytest.mark.parametrize("rate", [0.3, 0.7, 1.58])
def test_embedding_is_detected_and_sized(stegpool, samples, rate):
    stegpool("simulate", samples, "-o", "stego", "--payload", f"{rate}bpc")
    bag = only_bag(stegpool, "stego")
    assert bag["verdict"] == "detected"
    assert bag["estimated_bytes"] == pytest.approx(rate * 20 * 256 * 256 / 8, rel=0.2)
    assert "HIDDEN DATA DETECTED" in stegpool("scan", "stego").stdout


def test_each_subfolder_is_a_bag(stegpool, samples, tmp_path):
    shutil.copytree(samples, tmp_path / "all/clean")
    stegpool("simulate", samples, "-o", "all/[used]", "--payload", "0.3bpc")
    bags = stegpool.json("scan", "all", "--per-folder")["bags"]
    assert {bag["name"]: bag["verdict"] for bag in bags} == {
        "all/clean": "not-detected",
        "all/[used]": "detected",
    }
    (tmp_path / "all/[used]").rename(tmp_path / "[used]")
    assert len(only_bag(stegpool, "[used]", "all/clean")["files"]) == 40


def test_every_file_gets_a_row_with_its_cause(stegpool, samples, tmp_path):
    folder = tmp_path / "mixed"
    folder.mkdir()
    cover = samples / "cat-left.jpg"
    shutil.copy(cover, folder / "named.png")
    (folder / "cut.jpg").write_bytes(cover.read_bytes()[:3000])
    (folder / "empty.jpg").touch()
    (folder / "notes.jpg").write_text("shopping list")
    (folder / "dangling.jpg").symlink_to("nowhere")
    Image.open(cover).save(folder / "finer.jpg", quality=90)
    Image.open(cover).resize((200, 100)).save(folder / "smaller.jpg", quality=75)
    Image.new("L", (256, 256), 200).save(folder / "blank.jpg", quality=75)

    bag = only_bag(stegpool, folder)
    assert bag == only_bag(stegpool, folder, "--threads", 1)
    rows = rows_by_name(bag)
    assert rows.pop("named.png")["status"] == "examined"
    expected = {
        "cut.jpg": ("not-examined", "truncated"),
        "empty.jpg": ("not-examined", "empty"),
        "notes.jpg": ("not-examined", "not a JPEG"),
        "dangling.jpg": ("not-examined", "No such file"),
        "finer.jpg": ("cannot-judge", "quality 90"),
        "smaller.jpg": ("cannot-judge", "200x100"),
        "blank.jpg": ("cannot-judge", "flatter"),
    }
    assert rows.keys() == expected.keys()
    for name, (status, words) in expected.items():
        assert (rows[name]["status"], rows[name]["score"]) == (status, None)
        assert words in rows[name]["reason"]
    text = stegpool("scan", folder).stdout
    assert "no hidden data detected in 1 of 8 files" in text
    assert "Nothing is known about the 7 other files" in text

    (folder / "named.png").unlink()
    bag = only_bag(stegpool, folder)
    assert (bag["verdict"], bag["p_value"]) == ("cannot-judge", None)


def test_copies_of_a_picture_count_once(stegpool, samples, tmp_path):
    cover = (samples / "gravel-left.jpg").read_bytes()
    for number in range(30):
        comment = b"\xff\xfe\x00\x03" + bytes([number])
        (tmp_path / f"{number}.jpg").write_bytes(cover[:2] + comment + cover[2:])
    assert only_bag(stegpool, ".")["p_value"] == only_bag(stegpool, "0.jpg")["p_value"]
    assert "Tested 1 image " in stegpool("scan", ".").stdout


def test_names_stay_text(stegpool, samples, tmp_path):
    names = ['=1+1,"x".jpg', "line\nbreak\x1b[31m.jpg", os.fsdecode(b"latin\xe9.jpg")]
    for name, cover in zip(names, sorted(samples.iterdir()), strict=False):
        shutil.copy(cover, tmp_path / name)
    assert len(only_bag(stegpool, *names)["files"]) == 3
    assert "\x1b" not in stegpool("scan", *names, "--csv", "rows.csv").stdout
    with open(tmp_path / "rows.csv", encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert rows[0]["path"] == "'" + names[0]
    assert [row["status"] for row in rows] == ["examined"] * 3
    assert all(-1 < float(row["score"]) < 1 for row in rows)
    assert "--force" in stegpool.error("scan", *names, "--csv", "rows.csv")
    assert "is an input" in stegpool.error("scan", *names, "--csv", names[0], "--force")


def test_an_archive_after_a_png_is_detected(stegpool, samples, tmp_path):
    image = tmp_path / "photo.png"
    Image.open(samples / "cat-left.jpg").save(image)
    assert only_bag(stegpool, image)["files"][0]["trailer"] is None
    end = image.stat().st_size
    with zipfile.ZipFile(image, "a") as writer:
        writer.writestr("secret", b"IEND")
    bag = only_bag(stegpool, image)
    assert bag["verdict"] == "detected"
    expected = {"offset": end, "bytes": image.stat().st_size - end, "type": "zip"}
    assert bag["files"][0]["trailer"] == expected


def test_an_appended_archive_is_detected(stegpool, samples, tmp_path):
    cover = (samples / "cat-left.jpg").read_bytes()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("secret", b"an end-of-image marker: \xff\xd9")
    for kind, trailer, verdict in [
        ("zip", archive.getvalue(), "detected"),
        ("zip", cover + archive.getvalue(), "detected"),
        ("jpeg", cover, "not-detected"),
        ("padding", bytes(100), "not-detected"),
    ]:
        (tmp_path / "photo.jpg").write_bytes(cover + trailer)
        bag = only_bag(stegpool, "photo.jpg")
        assert bag["verdict"] == verdict
        expected = {"offset": len(cover), "bytes": len(trailer), "type": kind}
        assert bag["files"][0]["trailer"] == expected


def test_replaced_lowest_bits_are_detected_in_pixel_images(stegpool, samples, tmp_path):
    random = np.random.default_rng(1)
    for folder in ("clean", "used"):
        (tmp_path / folder).mkdir()
    for cover in samples.glob("*-left.jpg"):
        pixels = np.array(Image.open(cover).resize((192, 192)))
        Image.fromarray(pixels).save(tmp_path / "clean" / f"{cover.stem}.png")
        flips = (random.random(pixels.shape) < 0.25).astype(np.uint8)
        Image.fromarray(pixels ^ flips).save(tmp_path / "used" / f"{cover.stem}.png")
    clean, used = stegpool.json("scan", ".", "--per-folder")["bags"]
    assert (clean["verdict"], used["verdict"]) == ("not-detected", "detected")
    assert used["methods"] == ["lsb"]


def test_wrong_arguments_name_their_cause(stegpool, samples, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut").write_bytes((ROOT / "models/boss256.safetensors").read_bytes()[:50000])
    assert "absent: cannot read" in stegpool.error("scan", "absent")
    assert "no files in empty" in stegpool.error("scan", "empty")
    assert "cut: the file is cut short" in stegpool.error("scan", samples, "--model", "cut")
    assert "0.01" in stegpool.error("scan", samples, "--false-alarm", 5, status=2)


def test_a_released_model_gives_its_recorded_result(stegpool, samples):
    frozen = ROOT / "tests/frozen/model-v1"
    expected = json.loads((frozen / "expected.json").read_text())
    bag = only_bag(stegpool, samples, "--model", frozen / "model.safetensors")
    assert bag["p_value"] == pytest.approx(expected["p_value"], rel=0.01)
    assert [row["score"] for row in bag["files"]] == pytest.approx(expected["scores"], abs=1e-3)


def test_ordinary_files_raise_no_alarm(stegpool, data):
    bag = only_bag(stegpool, data / "ordinary")
    assert bag["verdict"] != "detected"
    rows = rows_by_name(bag)
    assert rows.keys() == {path.name for path in (data / "ordinary").iterdir()}
    assert all(row["reason"] for row in rows.values() if row["status"] != "examined")
    assert rows["stereo_mpo_3ds.mpo"]["trailer"]["bytes"] == 83758
    assert rows["derived_mp4_trailer_like_motion_photo.jpg"]["trailer"]["type"] == "mp4"


def test_unseen_bags_of_twenty_are_told_apart(stegpool, data, tmp_path):
    numbers = [n for n in range(1, 3001) if (n - 1) // 100 % 10 >= 8]
    for index, number in enumerate(numbers[:400]):
        link = tmp_path / f"clean/{index % 20}/{number:05}.jpg"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(data / "boss256" / link.name)
    stegpool("simulate", "clean", "-o", "used", "--payload", "0.1bpc")
    for folder, expected in [("clean", range(2)), ("used", range(18, 21))]:
        bags = stegpool.json("scan", folder, "--per-folder")["bags"]
        assert sum(bag["verdict"] == "detected" for bag in bags) in expected
