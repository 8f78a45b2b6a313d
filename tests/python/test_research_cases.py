"""Faults that researchers have met in other tools."""

import gc
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import stegpool


def test_one_seed_changes_each_image_differently(cover):
    first, second = stegpool.read_luminance(cover), stegpool.read_luminance(cover)
    second.coefficients[0, 0, 0, 0] += 1
    costs = np.ones(first.coefficients.shape)
    changed = [
        (stegpool.simulate_image(plane, "0.5bpc", costs).coefficients != plane.coefficients).ravel()
        for plane in (first, second)
    ]
    assert abs(np.corrcoef(changed)[0, 1]) < 0.02


def test_changes_repeat_across_threads_and_file_order(covers):
    os.mkdir("renamed")
    for number, path in enumerate(reversed(covers[:4])):
        shutil.copy(path, f"renamed/{number}.jpg")
    one = stegpool.simulate(covers[:4], "one", "0.1bpc", strategy="uses-beta", threads=1).files
    many = stegpool.simulate("renamed", "many", "0.1bpc", strategy="uses-beta", threads=5).files
    for first, second in zip(one, reversed(many), strict=True):
        assert Path(first.output).read_bytes() == Path(second.output).read_bytes()


def test_identical_files_count_once_and_the_model_tells_its_story(covers, samples):
    shutil.copytree(samples, "twice")
    payloads = ["0bpc", "0.5bpc"]
    options = {"payloads": payloads, "seed": 5, "source": "the samples"}
    result = stegpool.train([samples, "twice"], "twice.safetensors", **options)
    assert result.duplicates == len(covers)
    stegpool.train(samples, "once.safetensors", **options)
    assert Path("once.safetensors").read_bytes() == Path("twice.safetensors").read_bytes()

    record = stegpool.Model("once.safetensors").provenance
    assert (record.source, record.method, record.features) == ("the samples", "juniward", "gfr")
    assert (record.payloads, record.seed) == (payloads, 5)
    assert "error" in str(record)


@pytest.mark.parametrize("size", [(800, 600), (9, 17), (1, 1), (250, 7)])
@pytest.mark.parametrize("sampling", ["4:2:0", "4:2:2", "4:4:4"])
def test_any_geometry_round_trips(cover, size, sampling):
    Image.open(cover).convert("RGB").resize(size).save("a.jpg", subsampling=sampling)
    image = stegpool.read_jpeg("a.jpg")
    assert image.encode() == Path("a.jpg").read_bytes()
    for plane in image.components:
        plane.coefficients[-1, -1, 0, 1] += 1
    image.save("b.jpg")
    assert stegpool.read_jpeg("b.jpg").components == image.components
    assert Image.open("b.jpg").size == size


def test_blocks_are_rows_by_columns():
    quant = np.arange(1, 65).reshape(8, 8)
    coefficients = np.zeros((2, 3, 8, 8))
    coefficients[0, 2, 0, 1] = 100
    stegpool.Jpeg([stegpool.Plane(coefficients, quant)]).save("a.jpg")
    assert Image.open("a.jpg").quantization[0] == quant.ravel().tolist()
    expected = np.full((16, 24), 128.0)
    expected[:8, 16:] += 200 / np.sqrt(32) * np.cos(np.pi * (2 * np.arange(8) + 1) / 16)
    assert np.abs(Image.open("a.jpg") - expected).max() <= 1


def test_an_assigned_array_is_saved_or_raises(cover):
    image = stegpool.read_jpeg(cover)
    original = image.Y
    image.Y = np.asfortranarray(original // 2, np.int64)
    assert np.array_equal(stegpool.Jpeg.decode(image.encode()).Y, original // 2)
    wide = original.astype(int)
    for wrong in (original[1:], original + 0.5, wide + 65536, wide + 5000, wide * np.nan):
        image.Y = wrong
        with pytest.raises(stegpool.Error):
            image.save("a.jpg")
    image.Y, image.luminance.quant = original, image.luminance.quant + 1
    with pytest.raises(stegpool.Error):
        image.save("a.jpg")
    with pytest.raises(AttributeError):
        image.y = original
    assert os.listdir() == []


def test_5000_calls_leave_nothing_behind(cover, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Image.open(cover).resize((64, 64)).save("a.jpg")

    def usage_after(rounds):
        for seed in range(rounds):
            image = stegpool.read_jpeg("a.jpg")
            image.luminance = stegpool.simulate_image(image, "0.4bpnzac", seed=seed)
            image.save("b.jpg", force=True)
            stegpool.costs(image)
            with pytest.raises(stegpool.Error):
                stegpool.read_luminance(__file__)
            if seed % 10 == 0:
                stegpool.features(image)
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir("/proc/self/fd")), os.listdir()

    before, after = usage_after(200), usage_after(5000)
    assert after[0] - before[0] < 2_000_000
    assert after[1:] == before[1:]
