import shutil

import numpy as np
from PIL import Image


def test_costs_have_the_layout_of_the_coefficients(stegpool, samples, tmp_path):
    picture = Image.open(samples / "grass-left.jpg").crop((0, 0, 100, 48))
    picture.paste(128, (0, 0, 48, 48))
    steps = [10] * 64
    steps[1] = 200  # row 0, column 1
    picture.save(tmp_path / "half flat.jpg", qtables=[steps])
    stegpool("costs", "half flat.jpg", "-o", "costs.npy")
    costs = np.load(tmp_path / "costs.npy")
    assert (costs.shape, costs.dtype) == ((6, 13, 8, 8), np.float32)
    assert (costs[:, 12] == np.float32(1e13)).all()
    assert costs[:, :3].min() > 10 * np.median(costs[:, 8:12])
    np.testing.assert_allclose(costs[2, 1, 0, 1] / costs[2, 1, 1, 0], 20, rtol=1e-3)

    stegpool("costs", "half flat.jpg", "-o", "map.PNG")
    heat = np.array(Image.open(tmp_path / "map.PNG").convert("L"))
    assert heat.shape == (48, 100)
    assert heat[:, 64:96].mean() > heat[:, :24].mean() + 100
    assert ".npy" in stegpool.error("costs", "half flat.jpg", "-o", "costs.txt", status=2)


def test_feature_rows_follow_their_names(stegpool, samples, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(samples / "cat-left.jpg", tmp_path / "in/a.jpg")
    (tmp_path / "in/b.jpg").write_text("broken")
    shutil.copy(samples / "grass-left.jpg", tmp_path / "in/c.jpg")
    assert "in/b.jpg: not a JPEG" in stegpool("features", "in", "-o", "all.npy").stdout
    stegpool("features", "in/c.jpg", "-o", "one.npy", "--threads", 1)
    rows = np.load(tmp_path / "all.npy")
    assert (rows.shape, rows.dtype) == ((2, 17000), np.float32)
    assert (tmp_path / "all.names.txt").read_text() == "in/a.jpg\nin/c.jpg\n"
    np.testing.assert_array_equal(rows[1:], np.load(tmp_path / "one.npy"))
    np.testing.assert_allclose(rows.reshape(-1, 5).sum(axis=1), 1, rtol=1e-6)

    assert "in/b.jpg: not a JPEG" in stegpool.error("features", "in/b.jpg", "-o", "none.npy")
    assert not list(tmp_path.glob("none*"))


def test_outputs_match_the_original_code(stegpool, data, tmp_path):
    reference = data / "reference"
    stegpool("costs", reference / "seal2.jpg", "-o", "costs.npy")
    stegpool("features", reference / "seal2.jpg", "-o", "gfr.npy")
    costs, features = np.load(tmp_path / "costs.npy"), np.load(tmp_path / "gfr.npy")
    np.testing.assert_allclose(costs, np.load(reference / "seal2_juniward.npy"), rtol=1e-3)
    np.testing.assert_allclose(features[0], np.load(reference / "seal2_gfr.npy"), atol=1e-3)
