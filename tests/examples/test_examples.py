import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
# Debian's PyTorch is a tenth the size of PyPI's. Any Python of the package's minor version will do.
TORCH_PYTHON = os.environ.get("STEGPOOL_TORCH_PYTHON", "/usr/bin/python3")


def run(*command, **options):
    return subprocess.check_output(command, text=True, timeout=300, **options)


def test_pooled_study(samples, tmp_path):
    run(sys.executable, ROOT / "examples/pooled_study.py", samples, tmp_path / "plot.png")
    assert len(Image.open(tmp_path / "plot.png").getcolors(1 << 20)) > 100


def test_from_conseal(samples, tmp_path):
    cover = samples / "camera-left.jpg"
    output = run(sys.executable, ROOT / "examples/from_conseal.py", cover, tmp_path / "stego.jpg")
    assert "the message came back: True" in output
    assert Image.open(tmp_path / "stego.jpg").size == Image.open(cover).size


def test_the_loader_embeds_afresh(samples):
    output = run(TORCH_PYTHON, ROOT / "examples/torch_loader.py", samples)
    first, second = map(float, re.findall(r"total change (\S+)", output))
    assert 0 < first != second > 0


@pytest.mark.parametrize("imports", ["torch, stegpool", "stegpool, torch"])
def test_works_beside_pytorch(stegpool, samples, tmp_path, imports):
    script = f"""
import sys, {imports}
def convolve():
    assert torch.conv2d(torch.ones(8, 8, 64, 64), torch.ones(8, 8, 3, 3)).mean() == 72
convolve()
assert stegpool.net_train("matrix-2", "net.safetensors").errors == 0
stegpool.net_train_policy(sys.argv[1], "policy.safetensors", steps=2)
stegpool.Detector.train(sys.argv[1], payloads=["0bpc", "1bpc"])
convolve()
print(stegpool.scan(sys.argv[1]).p_value)
"""
    p_value = float(run(TORCH_PYTHON, "-c", script, samples, cwd=tmp_path))
    assert p_value == stegpool.json("scan", samples)["bags"][0]["p_value"]


def test_the_manuals_code_runs(samples, tmp_path):
    (tmp_path / "covers").symlink_to(samples)
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    run(sys.executable, "-c", "\n".join(blocks), cwd=tmp_path)
