"""One run of the paper's protocol, against what the peers would take to run it literally.

It takes some minutes, so it runs only when STEGPOOL_BENCH_STUDY is set.
"""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Row

# 5,000 bags under each of six strategies, at sizes that add up to 392.
IMAGES_IN_A_RUN = 12_000_000
CONFIG = Path(__file__).parent.parent / "experiments/pooled-2019.toml"


def peer_seconds(covers: list[Path]) -> tuple[float, float]:
    """The median processor time to embed in a cover, and to extract its features."""
    import conseal
    import jpeglib
    import sealwatch

    embedding, extracting = [], []
    for cover in covers:
        start = time.process_time()
        jpeg = jpeglib.read_dct(cover)
        pixels = jpeglib.read_spatial(cover).spatial[..., 0]
        conseal.juniward.simulate_single_channel(pixels, jpeg.Y, jpeg.qt[0], 0.4, seed=1)
        middle = time.process_time()
        sealwatch.gfr.extract_from_file(cover, qf=75)
        embedding.append(middle - start)
        extracting.append(time.process_time() - middle)
    return statistics.median(embedding), statistics.median(extracting)


def rows(build: Path, data: Path | None) -> list[Row]:
    if data is None or not os.environ.get("STEGPOOL_BENCH_STUDY"):
        return []
    covers = data / "boss256"
    literal = IMAGES_IN_A_RUN * sum(peer_seconds(sorted(covers.iterdir())[::1000]))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "one-run.toml"
        config.write_text(CONFIG.read_text().replace("runs = 10", "runs = 1"))
        start = time.perf_counter()
        subprocess.run(
            [build / "stegpool", "experiment", config, "--covers", covers, "-o", folder, "--quiet"],
            check=True,
        )
        ours = time.perf_counter() - start
    task = "one run of pooled-2019.toml, on all cores"
    return [Row(task, ours, "conseal, sealwatch", literal, "theirs: one image times 12 million")]
