"""The commands, as functions. Their keywords are the options, and None is an option's default."""

import os
from collections.abc import Sequence
from typing import Any

from . import _core
from ._arrays import Path, Paths, path_list
from ._detection import Model
from ._results import Record, ScanResult

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "stegpool")
_PATH_LISTS = {"paths", "covers", "calibration", "train", "test"}


def _call(command: str, arguments: dict[str, Any], **more: Any) -> tuple[dict[str, Any], str]:
    given = {**arguments, **more, "program": PROGRAM}
    for name in _PATH_LISTS & given.keys():
        given[name] = None if given[name] is None else path_list(given[name])
    if isinstance(given.get("sbatch"), str):
        given["sbatch"] = [given["sbatch"]]
    return _core.run(command, given)


def scan(
    paths: Paths,
    *,
    model: Model | Path | None = None,
    false_alarm: float = 0.01,
    per_folder: bool = False,
    csv: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> ScanResult:
    """Judges whether the images, as one bag, carry hidden data. See `.verdict`."""
    if isinstance(model, Model):
        return ScanResult(*_call("scan", locals(), model=None, loaded=model._native))
    return ScanResult(*_call("scan", locals(), loaded=None))


def train(
    paths: Paths,
    output: Path,
    *,
    detector: str | None = None,
    method: str = "juniward",
    payloads: Sequence[str] | None = None,
    normalisation: str | None = None,
    calibration: Paths | None = None,
    shared_variance: float | None = None,
    source: str | None = None,
    time_budget: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Learns a model for `scan` from clean JPEGs. `time_budget` is text such as "5m"."""
    return Record(*_call("train", locals()))


def simulate(
    paths: Paths,
    output: Path,
    payload: str,
    *,
    method: str = "juniward",
    strategy: str | None = None,
    beta: float = 0.5,
    per_folder: bool = False,
    seed: int = 0,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Writes copies of JPEGs with the changes that hiding `payload` would make. It hides nothing.

    Without a strategy each image gets the payload; with one, the bag shares it.
    """
    return Record(*_call("simulate", locals()))


def hide(
    file: Path | bytes,
    paths: Paths,
    output: Path,
    *,
    passphrase: str | None = None,
    passphrase_file: Path | None = None,
    method: str | None = None,
    strategy: str | None = None,
    beta: float = 0.5,
    max_rate: str | None = None,
    network: Path | None = None,
    policy: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Encrypts a file, or these bytes, and hides it across copies of the images."""
    if isinstance(file, bytes):
        return Record(*_call("hide", locals(), file=None, content=file))
    return Record(*_call("hide", locals(), content=None))


def reveal(
    paths: Paths,
    output: Path | None = None,
    *,
    passphrase: str | None = None,
    passphrase_file: Path | None = None,
    message: str | None = None,
    network: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Gets back what `hide` hid, as the bytes `.content` and, given `output`, as a file."""
    return Record(*_call("reveal", locals()))


def capacity(
    paths: Paths,
    *,
    method: str | None = None,
    strategy: str | None = None,
    beta: float = 0.5,
    max_rate: str | None = None,
    network: Path | None = None,
    policy: Path | None = None,
    threads: int | None = None,
) -> Record:
    """`.bytes` is exactly how much `hide` fits into the images with the same options."""
    return Record(*_call("capacity", locals()))


def write_costs(
    image: Path,
    output: Path,
    *,
    method: str | None = None,
    policy: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """The `costs` command: a .npy file of costs, or a heat map for a name that ends in .png."""
    return Record(*_call("costs", locals()))


def write_features(
    paths: Paths,
    output: Path,
    *,
    set: str = "gfr",
    shard: str | None = None,
    merge: int | None = None,
    slurm: int | None = None,
    sbatch: str | Sequence[str] | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """The `features` command: a row for each JPEG in a .npy file, which may exceed memory."""
    return Record(*_call("features", locals()))


def prepare(
    paths: Paths,
    output: Path,
    *,
    quality: int = 75,
    grey: bool = False,
    size: int | None = None,
    sampling: str = "420",
    format: str = "jpeg",
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Makes JPEG covers from PGM, PNG, TIFF and BMP images. `.failed` counts damaged ones."""
    return Record(*_call("prepare", locals()))


def experiment(
    config: Path,
    covers: Paths,
    output: Path,
    *,
    cache: Path | None = None,
    stage: str | None = None,
    shard: str | None = None,
    slurm: int | None = None,
    sbatch: str | Sequence[str] | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Runs the study in a TOML file, and writes results.csv and report.html to `output`.

    For a detector of your own, see `ScoreTable.experiment`.
    """
    return Record(*_call("experiment", locals()))


def net_train(
    task: str,
    output: Path,
    *,
    recipe: str | None = None,
    pixels: int | None = None,
    hidden: str | None = None,
    activation: str | None = None,
    rate: float | None = None,
    batch: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    report: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Trains the networks that embed and extract for "lsb", or "matrix-2" to "matrix-4"."""
    return Record(*_call("net train", locals()))


def net_test(file: Path, *, threads: int | None = None) -> Record:
    """Runs trained networks on their whole truth table. See `.cases` and `.errors`."""
    return Record(*_call("net test", locals()))


def net_train_policy(
    covers: Paths,
    output: Path,
    *,
    payload: str | None = None,
    steps: int | None = None,
    seed: int = 0,
    checkpoint: Path | None = None,
    report: Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> Record:
    """Trains a network that chooses where to embed, against a detector network."""
    return Record(*_call("net train policy", locals()))


def net_evaluate(
    train: Paths,
    test: Paths,
    *,
    policy: Path | None = None,
    payload: str | None = None,
    steps: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Record:
    """Measures a policy network against keyed random order, with freshly trained detectors."""
    return Record(*_call("net evaluate", locals()))
