import json
import shutil

import pytest
from PIL import Image
from safetensors import safe_open


@pytest.fixture(scope="module")
def small_covers(samples, tmp_path_factory):
    """180 covers of 64x64, cut off the samples' JPEG grid and shrunk."""
    folder = tmp_path_factory.mktemp("training") / "camera"
    folder.mkdir()
    for sample in samples.iterdir():
        for part in range(9):
            left, top = 85 * (part % 3), 85 * (part // 3)
            cover = Image.open(sample).resize((64, 64), box=(left, top, left + 85, top + 85))
            cover.save(folder / f"{sample.stem}-{part}.jpg", quality=80)
    return folder


@pytest.mark.parametrize("detector", ["ridge", "boosting"])
def test_a_trained_model_judges_its_own_kind(stegpool, small_covers, samples, tmp_path, detector):
    seen = sorted(small_covers.glob("*[0-7].jpg"))
    unseen = sorted(small_covers.glob("*8.jpg"))
    stegpool("train", *seen, "-o", "model.safetensors", "--detector", detector, "--seed", 3)
    stegpool("simulate", *unseen, "-o", "used", "--payload", "0.6bpc")

    def verdict(*paths):
        return stegpool.json("scan", *paths, "--model", "model.safetensors")["bags"][0]["verdict"]

    assert verdict(*unseen) == "not-detected"
    assert verdict("used") == "detected"
    assert verdict(samples) == "cannot-judge"

    with safe_open(tmp_path / "model.safetensors", "numpy") as model:
        assert model.metadata()["format_version"] == "1"
        assert model.get_tensor("seen_covers").shape == (160, 2)
        made = json.loads(model.metadata()["provenance"])
    assert (made["source"], made["method"], made["seed"]) == ("camera", "juniward", 3)
    assert made["detector"].startswith(detector)
    assert made["kinds"] == ["64x64 at quality 80"]
    error = made["single_image_error"]
    assert error["low"] < error["p_e"] < error["high"]


def test_names_copies_and_threads_do_not_change_the_model(stegpool, small_covers, tmp_path):
    covers = sorted(small_covers.glob("*[0-1].jpg"))
    (tmp_path / "camera").mkdir()
    for number, cover in enumerate([*reversed(covers), covers[0]]):
        shutil.copy(cover, tmp_path / f"camera/{number}.jpg")
    (tmp_path / "camera/broken.jpg").write_bytes(covers[0].read_bytes()[:400])
    stegpool("train", *covers, "-o", "a", "--threads", 1)
    result = stegpool.json("train", "camera", "-o", "b", "--threads", 3)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert (result["duplicates"], len(result["skipped"])) == (1, 1)


def test_a_rare_kind_is_not_judged_by_the_others_calibration(stegpool, small_covers, tmp_path):
    (tmp_path / "finer").mkdir()
    for cover in sorted(small_covers.glob("*left-8.jpg")):
        Image.open(cover).rotate(3).save(tmp_path / "finer" / cover.name, quality=98)
    result = stegpool.json("train", *small_covers.glob("*[0-3].jpg"), "finer", "-o", "model")
    assert result["model"]["kinds"] == ["64x64 at quality 80"]
    assert result["unjudged_kinds"] == ["64x64 at quality 98"]
    (bag,) = stegpool.json("scan", "finer", "--model", "model")["bags"]
    assert bag["verdict"] == "cannot-judge"


def test_a_model_that_guesses_says_so(stegpool, small_covers):
    covers = small_covers.glob("*0.jpg")
    assert "no better than guessing" in stegpool("train", *covers, "-o", "model").stdout


def test_a_short_budget_leaves_covers_out(stegpool, small_covers):
    result = stegpool.json("train", small_covers, "-o", "model", "--time-budget", "0.0001s")
    assert sum(result["model"]["covers"].values()) == 180 - result["left_out"] == 15


def test_refusals_come_before_the_work(stegpool, small_covers, tmp_path):
    few = sorted(small_covers.glob("cat-left*"))
    assert "at least 15 different covers" in stegpool.error("train", *few, "-o", "model")
    assert "'ridge'" in stegpool.error("train", *few, "-o", "model", "--detector", "rig", status=2)
    assert "5m" in stegpool.error("train", *few, "-o", "model", "--time-budget", "1x", status=2)
    assert list(tmp_path.iterdir()) == []
