"""The same jobs through Python and without it, on one thread. A ratio of 1 means no overhead."""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import Row, json_from, median_seconds

ROOT = Path(__file__).parent.parent
ROUNDS = 3


def processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_of_turns(
    task: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float]
) -> Row:
    """Taking turns exposes both sides to the same load."""
    times = np.min([(ours(), theirs()) for _ in range(ROUNDS)], axis=0)
    return Row(f"through Python: {task}", float(times[0]), peer, float(times[1]))


def kernel_rows(build: Path, image: Path, folder: Path) -> list[Row]:
    import stegpool

    def simulate() -> None:
        jpeg = stegpool.read_jpeg(image)
        jpeg.luminance = stegpool.simulate_image(jpeg, "0.4bpnzac")
        jpeg.save(folder / "stego.jpg", force=True)

    plane = stegpool.read_luminance(image)
    bits = np.random.default_rng(0).integers(0, 2, plane.nonzero_ac * 2 // 5, np.uint8)
    costs, code = stegpool.costs(plane), stegpool.TrellisCode(height=12)

    def trellis_seconds() -> float:
        """In processor time, as bench_trellis measures it."""
        start = time.process_time()
        code.embed(plane, bits, costs)
        return time.process_time() - start

    ours, theirs = [], []
    for _ in range(ROUNDS):
        gfr = median_seconds(lambda: stegpool.features(image), 25)
        trellis = float(np.median([trellis_seconds() for _ in range(3)]))
        ours.append([gfr, median_seconds(simulate, 100), trellis])
        native = json_from(build / "bench/bench_kernels", image, image, folder / "stego.jpg")[
            "large"
        ]
        native |= json_from(build / "bench/bench_trellis", image, folder / "arrays.npy")
        theirs.append([native[key] for key in ("gfr", "simulate", "12")])
    tasks = ["GFR of a file", "read, simulate_image and save", "trellis code, height 12"]
    return [
        Row(f"through Python: {task}", float(mine), "C++", float(other))
        for task, mine, other in zip(tasks, np.min(ours, 0), np.min(theirs, 0), strict=True)
    ]


def command_rows(build: Path, covers: Path, folder: Path) -> list[Row]:
    import stegpool

    study, output, key = ROOT / "experiments/small.toml", folder / "output", folder / "key"
    key.write_text("a passphrase")

    def timed(job: Callable[[], object]) -> float:
        shutil.rmtree(output, ignore_errors=True)
        start = processor_seconds()
        job()
        return processor_seconds() - start

    def row(call: Callable[[], object], *arguments: str | Path) -> Row:
        command = [build / "stegpool", *arguments, "--threads=1", "--quiet"]
        return best_of_turns(
            str(arguments[0]),
            lambda: timed(call),
            "the command",
            lambda: timed(lambda: subprocess.run(command, check=True)),
        )

    file = output / "file"
    return [
        row(lambda: stegpool.scan(covers), "scan", covers),
        row(lambda: stegpool.write_features(covers, file), "features", covers, "-o", file),
        row(
            lambda: stegpool.simulate(covers, output, "0.1bpc", strategy="dels"),
            *("simulate", covers, "-o", output, "--payload=0.1bpc", "--strategy=dels"),
        ),
        row(
            lambda: stegpool.hide(study, covers, output, passphrase_file=key),
            *("hide", study, covers, "-o", output, "--passphrase-file", key),
        ),
        row(
            lambda: stegpool.experiment(study, covers, output),
            *("experiment", study, "--covers", covers, "-o", output),
        ),
        row(lambda: stegpool.net_train("matrix-3", file), "net", "train", "matrix-3", "-o", file),
    ]


def rows(build: Path, data: Path | None) -> list[Row]:
    sys.path.insert(0, str(build / "python"))
    import stegpool

    stegpool.set_threads(1)
    covers = ROOT / "samples/covers"
    image = data / "reference/seal1.jpg" if data else covers / "camera-left.jpg"
    with tempfile.TemporaryDirectory() as folder:
        return kernel_rows(build, image, Path(folder)) + command_rows(build, covers, Path(folder))
