"""Measures a model on the boss256 covers that are kept for final tests, and prints a table."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

# The bag size, whether its covers are neighbours, the payload in bpc, and the strategy.
CONDITIONS = [
    *((size, True, 0, "") for size in (1, 10, 20, 100)),
    (20, False, 0, ""),
    (20, False, 0.1, ""),
    *((size, True, 0.1, "") for size in (1, 10, 20, 100)),
    (20, True, 0.1, "greedy"),
    (20, True, 0.1, "dels"),
    (20, True, 0.05, ""),
    (20, True, 0.3, ""),
]


def link_bags(covers: list[Path], size: int, folder: Path) -> None:
    for index, cover in enumerate(covers):
        bag = folder / str(index // size)
        bag.mkdir(parents=True, exist_ok=True)
        (bag / cover.name).symlink_to(cover.resolve())


def scan_bags(program: Path, model: list[str], bags: Path, rate: float, strategy: str) -> Any:
    if rate:
        used = bags.with_name("used")
        options = [f"--payload={rate}bpc", f"--strategy={strategy or 'linear'}", "--per-folder"]
        subprocess.run([program, "simulate", bags, "-o", used, *options, "--quiet"], check=True)
        bags = used
    scan = [str(program), "scan", str(bags), "--per-folder", "--json", *model]
    return json.loads(subprocess.run(scan, check=True, stdout=subprocess.PIPE).stdout)["bags"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("covers", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model = ["--model", arguments.model] if arguments.model else []
    in_order = [p for p in sorted(arguments.covers.iterdir()) if (int(p.stem) - 1) // 100 % 10 >= 8]
    shuffled = random.Random(1).sample(in_order, len(in_order))

    print("| Payload | Bag | Detected | 95% interval | Median estimate / true size |")
    print("|---|---|---|---|---|")
    for size, neighbours, rate, strategy in CONDITIONS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "clean"
            link_bags(in_order if neighbours else shuffled, size, folder)
            bags = scan_bags(arguments.program, model, folder, rate, strategy)
        detected = sum(bag["verdict"] == "detected" for bag in bags)
        low, high = binomtest(detected, len(bags)).proportion_ci(method="wilson")
        estimate = statistics.median(bag["estimated_bytes"] or 0 for bag in bags)
        payload = f"{rate} bpc, {strategy or 'in each image'}" if rate else "none"
        ratio = f"{8 * estimate / (rate * size * 256**2):.2f}" if rate else ""
        print(
            f"| {payload} | {size} {'neighbouring' if neighbours else 'random'} "
            f"| {detected} of {len(bags)} | {low:.1%} to {high:.1%} | {ratio} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
