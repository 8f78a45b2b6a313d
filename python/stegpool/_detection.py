"""Features, detectors, models, score tables and poolers."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Path, Paths, floats, path_list, payload_text
from ._errors import UsageError
from ._images import Image, Jpeg, Plane, luminance_of, native_plane, plane_from
from ._results import Record

Bags: TypeAlias = Iterable[ArrayLike]
"""The scores of each bag's images: the rows of a matrix, or lists of any lengths."""


def features(images: Image | Iterable[Image], set: str = "gfr") -> NDArray[np.float32]:
    """One image's features; or, for a list of images, a matrix with a row for each."""
    if isinstance(images, str | os.PathLike | Jpeg | Plane):
        return features([images], set).ravel()
    paths: list[Path] = []
    planes: list[_core.Plane | None] = []
    for image in images:
        paths.append("" if isinstance(image, Jpeg | Plane) else image)
        planes.append(
            native_plane(luminance_of(image)) if isinstance(image, Jpeg | Plane) else None
        )
    return _core.features(paths, planes, set)


class Detector:
    """Estimates the payload of one image. It never changes, so threads may share it."""

    def __init__(self, native: _core.Detector) -> None:
        self._native = native

    @staticmethod
    def train(
        covers: Paths,
        kind: str = "ridge",
        *,
        method: str = "juniward",
        payloads: Sequence[str] | None = None,
        normalisation: str | None = None,
        seed: int = 0,
    ) -> "Detector":
        """From clean JPEGs, into which it embeds `payloads`: by default 0, 0.1 ... 1 bpc."""
        return Detector(_core.Detector.train(path_list(covers), kind, locals()))

    def score(self, image: Image) -> float:
        """In bpc. It may be negative."""
        return self._native.score(native_plane(luminance_of(image)))

    def __getstate__(self) -> bytes:
        return self._native.encode()

    def __setstate__(self, state: bytes) -> None:
        self._native = _core.Detector.decode(state)

    def __repr__(self) -> str:
        return f"<Detector: {self._native.description()}>"


class Model:
    """All that `scan` needs: a detector, a pooler and their calibration."""

    def __init__(self, path: Path | None = None) -> None:
        """Reads a file that `train` wrote. Without one, this is the built-in model."""
        self._native = _core.Model.builtin() if path is None else _core.Model.read(path)

    @property
    def detector(self) -> Detector:
        """Its single-image detector."""
        return Detector(self._native.detector())

    @property
    def provenance(self) -> Record:
        """Its source, method, payloads, seed, features and measured error."""
        return Record(json.loads(self._native.provenance()))

    def p_value(self, scores: ArrayLike) -> float:
        """The chance that a clean bag looks as suspicious as one with these scores of `detector`.

        Unlike `scan`, it does not check that the images resemble the model's source.
        """
        if np.ndim(scores) > 1:
            raise UsageError("give the scores of one bag; call this for each row of a matrix")
        return self._native.p_value(floats(scores))

    def __getstate__(self) -> bytes:
        return self._native.encode()

    def __setstate__(self, state: bytes) -> None:
        self._native = _core.Model.decode(state)


class LabelledBags(NamedTuple):
    """The scores of clean bags, and of bags that carry a message."""

    cover: Bags
    stego: Bags


def _score_lists(bags: Bags) -> list[NDArray[np.float32]]:
    lists = [np.array(bag, np.float32) for bag in bags]
    if any(scores.ndim != 1 for scores in lists):
        raise UsageError("give a list of bags, each a list of scores")
    return lists


class Pooler:
    """Turns the scores of a bag's images, from any detector, into one number."""

    def __init__(self, name: str, fitted: tuple[Bags, Bags], held_out: tuple[Bags, Bags]) -> None:
        """Learns from two pairs of (cover bags, stego bags). The second pair chooses its settings,
        and so should be made of other images than the first."""
        self.name = name
        self._bags = [_score_lists(bags) for bags in (*fitted, *held_out)]
        self._native = _core.Pooler.fit(name, *self._bags)

    def __call__(self, bags: Bags) -> NDArray[np.float64]:
        """A number for each bag, above zero for stego."""
        return self._native.pool(_score_lists(bags))

    def __reduce__(self) -> tuple[Any, ...]:
        # Fitting is deterministic, so the training scores stand for the pooler.
        return Pooler, (self.name, self._bags[:2], self._bags[2:])


class ScoreTable:
    """Each cover's scores over a grid of payloads. It stands in for embedding and scoring bags."""

    covers: list[os.PathLike[str]]
    """The image of each row. Each picture appears once, and unusable files not at all."""

    def __init__(
        self,
        covers: Paths,
        detector: Detector | Callable[[Plane], ArrayLike],
        *,
        method: str = "juniward",
        rates: Sequence[float] | None = None,
        seeds: int | None = None,
        seed: int = 0,
    ) -> None:
        """Embeds each of `rates` (in bpc) `seeds` times in every cover, and scores the results.

        `detector` may be your own function, from a Plane to a score, or to one for each of several
        detectors. Threads call it, unless `set_threads(1)`.
        """
        if not isinstance(detector, Detector) and not callable(detector):
            raise TypeError("detector must be a function, or a Detector such as Model().detector")
        options = {"method": method, "rates": rates, "seeds": seeds, "seed": seed}
        ours = [detector._native] if isinstance(detector, Detector) else []

        def score(parts: "_core.PlaneParts") -> list[float]:
            assert callable(detector)
            return list(map(float, floats(detector(plane_from(parts))).ravel()))

        self._native, self.covers = _core.ScoreTable.tabulate(
            path_list(covers), ours, score, options
        )

    @property
    def rates(self) -> NDArray[np.float64]:
        """The payload in bpc of each column of `scores`: zero, then each rate for each seed."""
        return np.concatenate([[0], np.repeat(self._native.rates(), self._native.seeds())])

    @property
    def scores(self) -> NDArray[np.float32]:
        """As [cover, detector, column]. Read-only, but a new array may be assigned."""
        scores = self._native.scores()
        scores.flags.writeable = False
        return scores

    @scores.setter
    def scores(self, scores: ArrayLike) -> None:
        given = floats(scores)
        if given.ndim != 3 or given.shape[::2] != (len(self.covers), len(self.rates)):
            raise UsageError(f"scores have the shape ({len(self.covers)}, any, {len(self.rates)})")
        self._native = self._native.with_scores(given)

    def bags(
        self,
        size: int,
        payload: str,
        strategies: str | Sequence[str],
        *,
        count: int = 1000,
        rows: Iterable[int] | None = None,
        detector: int = 0,
        seed: int = 0,
    ) -> LabelledBags:
        """`count` clean bags from `rows`, and the same bags with a message: two matrices.

        The strategies take turns. Keep the rows for learning apart from those for testing.
        """
        rules = [strategies] if isinstance(strategies, str) else list(strategies)
        pool = list(range(len(self.covers)) if rows is None else rows)
        drawn = self._native.draw(pool, size, count, payload_text(payload), rules, seed, detector)
        return LabelledBags(*(scores.reshape(count, size) for scores in drawn))

    def experiment(
        self, config: Path, output: Path, names: Sequence[str] = ("own",), *, force: bool = False
    ) -> Record:
        """The pooler study of a TOML file on these scores, with results.csv and report.html.

        `names` has one name for each detector.
        """
        listed = [names] if isinstance(names, str) else list(names)
        return Record(*self._native.study(listed, config, output, force))

    def __getstate__(self) -> tuple[bytes, list[os.PathLike[str]]]:
        return self._native.encode(), self.covers

    def __setstate__(self, state: tuple[bytes, list[os.PathLike[str]]]) -> None:
        self._native, self.covers = _core.ScoreTable.decode(state[0]), state[1]
