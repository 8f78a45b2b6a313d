"""The parts, with arrays and functions of the user's own."""

import csv
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import stegpool

STUDY = Path(__file__).parents[2] / "experiments/small.toml"


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_a_jpeg_pickles_with_its_changes(cover):
    image = stegpool.read_jpeg(cover)
    assert copied(image).encode() == cover.read_bytes()
    image.Y[0, 0, 1, 1] += 1
    assert copied(image).encode() == image.encode() != cover.read_bytes()
    assert (
        stegpool.Jpeg.decode(stegpool.Jpeg(image.components).encode()).luminance == image.luminance
    )


def test_decompression_is_libjpegs(cover):
    plane = stegpool.read_luminance(cover)
    assert np.array_equal(plane.decompress(rounded=True), Image.open(cover))
    assert np.abs(plane.decompress().clip(0, 255) - Image.open(cover)).max() < 1
    assert plane.nonzero_ac == np.count_nonzero(plane.coefficients.reshape(-1, 64)[:, 1:])


def test_parts_compose_to_the_command(covers):
    files = stegpool.simulate(covers[:3], "out", "0.1bpc", strategy="ims", seed=7).files
    shares = stegpool.spread(covers[:3], "0.1bpc", "ims", seed=7)
    assert shares.tolist() == [file.bits for file in files]
    stego = stegpool.simulate_image(covers[0], f"{shares[0]}bits", seed=7)
    assert stego == stegpool.read_luminance(files[0].output)


def test_own_costs_go_through_the_simulator(cover):
    plane = stegpool.read_luminance(cover)
    up = np.ones(plane.coefficients.shape)
    up[::2] = np.inf
    costs = (up, np.full_like(up, np.inf))
    changes = stegpool.simulate_image(plane, "0.2bpc", costs).coefficients - plane.coefficients
    assert set(np.unique(changes)) == {0, 1}
    assert not changes[::2].any()
    # Half of the coefficients carry 0.4 bits each, which takes a change in 7.94% of them.
    assert stegpool.optimal_embedding(plane, "0.2bpc", costs).changes == pytest.approx(
        0.0794 * up.size / 2, rel=1e-2
    )
    assert changes[1::2].mean() == pytest.approx(0.0794, abs=0.01)


def test_own_costs_go_through_the_strategies(covers):
    shape = stegpool.read_luminance(covers[0]).coefficients.shape
    costs = [np.ones(shape), np.full(shape, 3)]
    cheap, dear = stegpool.spread(covers[:2], "8000bits", "ims", costs)
    assert cheap + dear == pytest.approx(8000, rel=1e-3)
    assert cheap > 100 * dear
    even = stegpool.spread(covers[:2], "8000bits", "ims", lambda plane: np.ones(shape))
    assert even == pytest.approx([4000, 4000], rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_own_costs_go_through_the_coder(seed):
    random = np.random.default_rng(seed)
    pixels = random.choice(np.uint8([0, 1, 128, 254, 255]), (60, 50)).T
    costs = np.where(random.random(pixels.shape) < 0.1, np.inf, random.random(pixels.shape))
    bits = random.integers(0, 2, random.integers(1, 600))
    code = copied(stegpool.TrellisCode(key=seed, height=8))
    stego, lengths = code.embed(pixels, bits, costs)
    assert np.array_equal(code.extract(stego, lengths), bits)
    assert np.abs(stego.astype(int) - pixels).max() == 1
    assert np.array_equal(stego[np.isinf(costs)], pixels[np.isinf(costs)])


@pytest.mark.parametrize("costs", [np.ones(7), -1, np.nan])
def test_bad_costs_are_refused(cover, costs):
    plane = stegpool.read_luminance(cover)
    with pytest.raises(stegpool.UsageError, match="cost"):
        given = costs if np.ndim(costs) else np.full(plane.coefficients.shape, costs)
        stegpool.simulate_image(plane, "0.1bpc", given)


def test_features_of_paths_and_planes_agree(covers):
    rows = stegpool.features([covers[0], stegpool.read_jpeg(covers[1])])
    assert rows.shape == (2, 17000)
    assert np.array_equal(rows[0], stegpool.features(stegpool.read_luminance(covers[0])))
    assert np.array_equal(rows[1], stegpool.features(covers[1]))


def test_models_and_detectors_pickle(covers):
    model = stegpool.Model()
    scores = [model.detector.score(path) for path in covers[:3]]
    assert copied(model).p_value(scores) == model.p_value(scores)
    assert copied(model.detector).score(covers[0]) == scores[0]


def roughness(plane):
    return [np.mean(np.abs(plane.coefficients[..., 4:, 4:]) == 1), 0.0]


def test_own_scores_go_through_poolers_and_the_experiment(covers):
    table = copied(stegpool.ScoreTable(covers, roughness, rates=[0.2, 1], seeds=1))
    clean = roughness(stegpool.read_luminance(table.covers[3]))[0]
    assert table.scores[3, 0, 0] == np.float32(clean)
    # The second detector becomes one that knows the payload.
    table.scores = table.scores + np.outer([0, 1], table.rates)
    learned = table.bags(3, "0.2bpc", "linear", count=50, rows=range(10), detector=1)
    pooler = copied(stegpool.Pooler("mean", learned, learned))
    cover, stego = table.bags(3, "0.2bpc", "linear", count=50, rows=range(10, 20), detector=1)
    assert pooler(cover).max() < 0 < pooler(stego).min()

    Path("study.toml").write_text(STUDY.read_text().replace("pairs = 200", "pairs = 20"))
    table.experiment("study.toml", "out", ["rough", "oracle"])
    rows = list(csv.DictReader(Path("out/results.csv").read_text().splitlines()))
    assert {row["detector"] for row in rows} == {"rough", "oracle"}
    oracle = [row for row in rows if (row["detector"], row["pooler"]) == ("oracle", "mean")]
    assert {float(row["p_e"]) for row in oracle} == {0}


def test_an_own_detectors_exception_comes_through(covers):
    with pytest.raises(ZeroDivisionError):
        stegpool.ScoreTable(covers, lambda plane: 1 / 0)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.png", "RGBA", {"dpi": (300, 300)}),
        ("a.png", "LA", {"icc_profile": b"a profile"}),
        ("a.bmp", "L", {}),
        ("a.bmp", "RGB", {"dpi": (300, 300)}),
        ("a.ppm", "RGB", {}),
        ("a.tif", "RGBA", {"compression": "tiff_lzw", "artist": "someone"}),
        ("a.tif", "RGB", {"compression": "tiff_adobe_deflate", "icc_profile": b"a profile"}),
    ],
)
def test_pillow_sees_only_the_samples_change(cover, name, mode, options):
    picture = Image.open(cover).crop((0, 0, 101, 77)).convert(mode)
    if "A" in mode:
        picture.putalpha(picture.getchannel(0).rotate(180))
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", "kept")
    picture.save(name, pnginfo=text, **options)
    samples = stegpool.read_pixels(name)
    samples ^= np.random.default_rng(0).integers(0, 2, samples.shape, np.uint8)
    stegpool.write_pixels(f"new-{name}", samples, like=name)

    old, new = Image.open(name), Image.open(f"new-{name}")
    assert np.array_equal(new.convert(mode.rstrip("A")), samples)
    assert np.array_equal(*(image.convert("RGBA").getchannel("A") for image in (old, new)))
    assert (new.mode, new.info, new.getexif().get(315)) == (mode, old.info, options.get("artist"))
    assert stegpool.sample_pairs(samples).rate > 0.7


def test_a_model_is_not_mistaken_for_its_detector_nor_many_bags_for_one(covers):
    model = stegpool.Model()
    with pytest.raises(TypeError, match=r"Model\(\).detector"):
        stegpool.ScoreTable(covers, model)
    with pytest.raises(stegpool.UsageError, match="one bag"):
        model.p_value([[0.1, 0.2], [0.0, 0.0]])
