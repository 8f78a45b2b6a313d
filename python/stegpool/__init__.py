"""Batch steganography and pooled steganalysis.

`scan(folder).verdict` judges a bag of images. Every command is a function here, and so are its
parts: coefficients, costs, the simulator, trellis codes, strategies, features and poolers.
"""

from . import _core
from ._commands import (
    capacity,
    experiment,
    hide,
    net_evaluate,
    net_test,
    net_train,
    net_train_policy,
    prepare,
    reveal,
    scan,
    simulate,
    train,
    write_costs,
    write_features,
)
from ._detection import Detector, LabelledBags, Model, Pooler, ScoreTable, features
from ._embedding import Embedding, TrellisCode, costs, optimal_embedding, simulate_image, spread
from ._errors import Error, UsageError
from ._images import Jpeg, Plane, read_jpeg, read_luminance, read_pixels, sample_pairs, write_pixels
from ._results import Record, ScanResult

__all__ = [
    "Detector",
    "Embedding",
    "Error",
    "Jpeg",
    "LabelledBags",
    "Model",
    "Plane",
    "Pooler",
    "Record",
    "ScanResult",
    "ScoreTable",
    "TrellisCode",
    "UsageError",
    "capacity",
    "costs",
    "experiment",
    "features",
    "hide",
    "names",
    "net_evaluate",
    "net_test",
    "net_train",
    "net_train_policy",
    "optimal_embedding",
    "prepare",
    "read_jpeg",
    "read_luminance",
    "read_pixels",
    "reveal",
    "sample_pairs",
    "scan",
    "set_threads",
    "show_progress",
    "simulate",
    "simulate_image",
    "spread",
    "train",
    "write_costs",
    "write_features",
    "write_pixels",
]
__version__ = _core.version


def set_threads(threads: int) -> None:
    """The most threads that each later call uses; 0 for one on each core. Results do not change."""
    _core.set_threads(threads)


def show_progress(shown: bool = True) -> None:
    """Whether long calls draw their progress on standard error. At first they do not."""
    _core.show_progress(shown)


def names() -> Record:
    """The names that `methods`, `strategies`, `feature_sets`, `detectors` and `poolers` go by."""
    return Record(_core.names())
