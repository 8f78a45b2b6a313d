import json

import numpy as np
import pytest
from safetensors import safe_open


@pytest.mark.parametrize(
    ("task", "cases"), [("lsb", 4), ("matrix-2", 32), ("matrix-3", 1024), ("matrix-4", 524288)]
)
def test_default_networks_make_no_error(stegpool, task, cases):
    stegpool("net", "train", task, "-o", "n.safetensors", "--seed", 11)
    result = stegpool.json("net", "test", "n.safetensors")
    assert (result["cases"], result["errors"]) == (cases, 0)


@pytest.mark.parametrize(
    ("arguments", "cases"),
    [
        ("lsb --recipe hill-climbing", 4),
        ("lsb --recipe appendix-a", 64),
        ("lsb --recipe appendix-b", 64),
        ("matrix-2 --recipe appendix-c", 32),
        ("lsb --recipe appendix-b --pixels 4 --hidden 9,7 --activation tanh", 256),
        ("matrix-2 --recipe staged --hidden 24,24 --activation softsign", 32),
    ],
)
def test_the_papers_variants_make_no_error(stegpool, arguments, cases):
    result = stegpool.json("net", "train", *arguments.split(), "-o", "n.safetensors")
    assert (result["cases"], result["errors"]) == (cases, 0)


def test_numpy_runs_the_saved_weights_to_the_hamming_code(stegpool, tmp_path):
    stegpool("net", "train", "matrix-2", "--recipe", "appendix-c", "-o", "n.safetensors")
    with safe_open(tmp_path / "n.safetensors", "np") as file:
        w0, b0, w1, b1 = (
            file.get_tensor(f"embed.{layer}.{part}")
            for layer in (0, 1)
            for part in ("weights", "bias")
        )
        assert json.loads(file.metadata()["training"])["recipe"] == "appendix-c"
    assert (w0.shape, w1.shape) == ((5, 12), (12, 3))
    cases = (np.arange(32)[:, None] >> np.arange(5)) & 1
    stego = (1 / (1 + np.exp(-(cases @ w0 + b0))) @ w1 + b1 >= 0.5).astype(int)
    assert (stego @ [[1, 0], [0, 1], [1, 1]] % 2 == cases[:, 3:]).all()
    assert (stego != cases[:, :3]).sum(axis=1).max() == 1


def test_a_linear_network_cannot_learn_matrix_coding_and_says_so(stegpool):
    options = ["--hidden", "none", "--steps", 200, "-o", "n.safetensors"]
    assert "`hide` refuses" in stegpool("net", "train", "matrix-2", *options).stdout
    result = stegpool.json("net", "test", "n.safetensors")
    assert result["errors"] > 0
    assert 0 < result["bit_embedding_error_rate"] < 1
    assert 0 < result["bit_extraction_error_rate"] < 1


def test_the_report_draws_weights_and_loss(stegpool, tmp_path):
    stegpool("net", "train", "lsb", "--recipe", "hill-climbing", "-o", "n", "--report", "r.html")
    page = (tmp_path / "r.html").read_text()
    assert all(f"{name}: loss" in page for name in ("embed", "extract"))
    assert all(f">{name}<" in page for name in ("w1", "w2", "bias"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("matrix-5", "did you mean"),
        ("lsb --recipe appendix-d", "did you mean"),
        ("lsb --activation rellu", "'relu'"),
        ("lsb --hidden 4,,4", "widths such as"),
        ("lsb --hidden 4,", "widths such as"),
        ("lsb --hidden 0", "1 to 4096"),
        ("lsb --pixels 9", "1 to 8 pixels"),
        ("lsb --rate nan", "--rate"),
        ("lsb --batch 0", "--batch"),
        ("matrix-2 --pixels 2", "only the task lsb"),
        ("matrix-2 --recipe hill-climbing", "one linear unit"),
    ],
)
def test_wrong_options_are_refused(stegpool, tmp_path, arguments, words):
    assert words in stegpool.error("net", "train", *arguments.split(), "-o", "n", status=2)
    assert not list(tmp_path.iterdir())


def test_divergence_is_an_error(stegpool, tmp_path):
    options = ["--recipe", "appendix-b", "--rate", 1, "-o", "n"]
    assert "lower --rate" in stegpool.error("net", "train", "lsb", *options)
    assert not list(tmp_path.iterdir())


def test_outputs_are_not_replaced_and_bad_files_are_named(stegpool, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "--force" in stegpool.error("net", "train", "lsb", "-o", "notes.txt")
    assert "notes.txt: not a safetensors file" in stegpool.error("net", "test", "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"
