"""What the benchmarks share."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Row:
    """Our time for a task beside what it is compared with, in seconds."""

    task: str
    ours: float
    peer: str
    theirs: float
    note: str = ""


def median_seconds(job: Callable[[], object], runs: int = 3) -> float:
    """The median wall time, after a first run that warms caches and compiles."""
    seconds = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def json_from(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def peak_megabytes(*command: str | Path) -> float:
    # Through GNU time, because a child of this process would start out with its memory.
    timed = ["/usr/bin/time", "--format=%M", *map(str, command)]
    return int(subprocess.run(timed, check=True, capture_output=True).stderr.split()[-1]) / 1000
