"""Runs every benchmark, or the named ones, and prints our time, the peer's and the ratio."""

import argparse
import importlib
import os
from pathlib import Path


def readable(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 10 else f"{1000 * seconds:.2f} ms"


def main() -> None:
    known = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "harness"})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", metavar="|".join(known))
    arguments = parser.parse_args()

    # The peers get one core, as we do; they read these when they are imported.
    for variable in ("OMP", "OPENBLAS", "NUMBA", "RAYON"):
        os.environ[f"{variable}_NUM_THREADS"] = "1"
    data = os.environ.get("STEGPOOL_TEST_DATA")

    print(f"{'task':<62}{'stegpool':>11}  {'beside':<22}{'its time':>11}{'ratio':>9}")
    for name in arguments.names or known:
        benchmark = importlib.import_module(name)
        for row in benchmark.rows(arguments.build.resolve(), Path(data) if data else None):
            print(
                f"{row.task:<62}{readable(row.ours):>11}  {row.peer:<22}"
                f"{readable(row.theirs):>11}{row.theirs / row.ours:>8.2f}x  {row.note}",
                flush=True,
            )


if __name__ == "__main__":
    main()
