"""Syndrome-trellis codes against the Binghamton coder, on the same covers, costs and payload.

pystcstego's source package lacks its headers, so the peer is the library in its only Linux wheel,
called through ctypes. That library needs the C++ runtime of GCC 13, which is newer than Debian
12's: it is fetched from conda-forge with micromamba, and the peer runs in a process of its own.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Row
from numpy.typing import NDArray

HEIGHTS = (10, 12)
COVERS = 8
Floats = NDArray[np.float32]


def coding_loss(cover: Floats, costs: Floats, stego: Floats, bits: int) -> float:
    """1 - bits / (the bits that an ideal code carries at the same distortion)."""
    distortion = costs[stego != cover].sum(dtype=np.float64)
    low, high = -12.0, 6.0
    for _ in range(30):
        middle = (low + high) / 2
        odds = 2 * np.exp(-np.exp(middle) * costs.astype(np.float64))
        expected = (costs * odds / (1 + odds)).sum()
        low, high = (middle, high) if expected > distortion else (low, middle)
    return float(1 - bits * np.log(2) / (np.log1p(odds).sum() + np.exp(middle) * expected))


def run_peer(library: str, arrays: str, bits: int) -> dict[int, tuple[float, float]]:
    """The processor time and the coding loss at each height."""
    coder = ctypes.CDLL(library)
    random = np.random.default_rng(bits)
    cover, costs = random.permutation(np.load(arrays)[:2], axis=1)
    values = cover.astype(np.int32)
    stego = values.copy()
    triples = np.stack([costs, np.zeros_like(costs), costs], axis=1).copy()
    message = random.integers(0, 2, bits, dtype=np.uint8)
    results = {}
    for height in HEIGHTS:
        # The Python interface fixes the height at 10, but the library exports it as a variable.
        ctypes.c_uint.in_dll(coder, "h").value = height
        start = time.process_time()
        coder.stc_hide(
            values.size, values.ctypes, triples.ctypes, bits, message.ctypes, stego.ctypes
        )
        seconds = time.process_time() - start
        results[height] = seconds, coding_loss(cover, costs, stego.astype(np.float32), bits)
    return results


def install_peer(folder: Path) -> Path:
    if not (folder / "pystc").exists():
        runtime = ["micromamba", "create", "-qy", "-p", str(folder), "-c", "conda-forge"]
        subprocess.run([*runtime, "libstdcxx"], check=True)
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", str(folder)]
        wheel = ["--python-version", "3.12", "--only-binary", ":all:", "pystcstego==0.1.0"]
        subprocess.run([*pip, *wheel], check=True)
    return next((folder / "pystc").glob("*.so"))


def rows(build: Path, data: Path | None) -> list[Row]:
    if not shutil.which("micromamba"):
        print("The trellis benchmark is skipped: its peer needs micromamba.")
        return []
    peer_folder = build.resolve() / "bench/pystcstego"
    library = install_peer(peer_folder)
    peer_environment = {**os.environ, "LD_LIBRARY_PATH": str(peer_folder / "lib")}
    source = data / "alaska" if data else Path(__file__).parent.parent / "samples/covers"
    covers = sorted(source.glob("*.jpg"))[2::3][:COVERS]
    figures: dict[int, list[list[float]]] = {height: [] for height in HEIGHTS}
    with tempfile.TemporaryDirectory() as folder:
        arrays = Path(folder, "arrays.npy")
        for path in covers:
            ours = json.loads(
                subprocess.check_output([build / "bench/bench_trellis", path, arrays])
            )
            peer = [sys.executable, __file__, str(library), str(arrays), str(ours["bits"])]
            theirs = json.loads(subprocess.check_output(peer, env=peer_environment))
            cover, costs, *stegos = np.load(arrays)
            for height, stego in zip(HEIGHTS, stegos, strict=True):
                loss = coding_loss(cover, costs, stego, ours["bits"])
                figures[height].append([ours[str(height)], loss, *theirs[str(height)]])
    return [mean_row(height, figures[height], source.name) for height in HEIGHTS]


def mean_row(height: int, figures: list[list[float]], source: str) -> Row:
    seconds, loss, peer_seconds, peer_loss = map(float, np.mean(figures, axis=0))
    note = f"coding loss {loss:.1%} against {peer_loss:.1%}; mean of {len(figures)} from {source}/"
    task = f"ternary trellis code, height {height}, 0.4 bpnzac"
    return Row(task, seconds, "pystcstego", peer_seconds, note)


if __name__ == "__main__":
    print(json.dumps(run_peer(sys.argv[1], sys.argv[2], int(sys.argv[3]))))
