"""Costs, the simulator, trellis codes and the strategies."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Path, floats, integers, payload_text
from ._errors import Error, UsageError
from ._images import Image, Jpeg, Plane, luminance_of, native_plane

CostArrays: TypeAlias = ArrayLike | tuple[ArrayLike, ArrayLike]
"""One array for both directions, or a tuple of those for +1 and -1. Infinity is wet."""
CostSource: TypeAlias = str | CostArrays | Callable[[Plane], CostArrays]
"""A method's name, your own arrays, or your function that makes them."""
Cover: TypeAlias = Image | NDArray[Any]


def _given_costs(arrays: Any, shape: tuple[int, ...] | None = None) -> _core.Costs:
    both = [floats(array) for array in (arrays if isinstance(arrays, tuple) else [arrays])]
    shapes = [array.shape for array in both]
    if len(both) not in (1, 2) or set(shapes) != {shape or shapes[0]}:
        raise UsageError(f"costs are one or two arrays of the shape {shape or shapes[0]}: {shapes}")
    return _core.Costs.of_arrays(both[0], both[1] if len(both) == 2 else None)


def _plane_costs(plane: Plane, native: _core.Plane, source: CostSource) -> _core.Costs:
    if isinstance(source, str):
        return _core.Costs.of_method(native, source)
    made = _given_costs(source(plane) if callable(source) else source, np.shape(plane.coefficients))
    made.keep_writable(native)
    return made


class _Canvas:
    """A copy of a cover's values, to be changed in place, with their costs."""

    def __init__(self, cover: Cover, source: CostSource) -> None:
        self.cover = cover if isinstance(cover, np.ndarray) else luminance_of(cover)
        self.native = None
        if isinstance(self.cover, Plane):
            self.native = native_plane(self.cover)
            self.values = np.array(self.cover.coefficients, np.int16, order="C")
            self.costs = _plane_costs(self.cover, self.native, source)
            return
        if isinstance(source, str) or callable(source):
            raise UsageError("a bare array needs cost arrays; for a method, give a Plane")
        self.values = integers(self.cover, np.int16, "a cover's values").copy()
        self.costs = _given_costs(source, self.values.shape)
        limits = np.iinfo(self.cover.dtype if self.cover.dtype.kind in "iu" else np.int16)
        self.costs.keep_within(self.values, max(limits.min, -32768), min(limits.max, 32767))

    def bits(self, payload: str) -> float:
        size = self.native.size() if self.native else (self.values.size, 0)
        if not self.native and "nzac" in payload_text(payload).lower():
            raise UsageError("bpnzac needs a Plane; for a bare array use bpp, bpc or bits")
        return _core.payload_bits(payload_text(payload), *size)

    def result(self) -> Any:
        if isinstance(self.cover, Plane):
            return replace(self.cover, coefficients=self.values, quant=np.array(self.cover.quant))
        return self.values.astype(self.cover.dtype, copy=False)


def costs(image: Image, method: str = "juniward") -> NDArray[np.float32]:
    """The cost of changing each luminance coefficient, in their layout. 1e13 is wet."""
    plane = luminance_of(image)
    return _core.cost_map(native_plane(plane), method).reshape(np.shape(plane.coefficients))


class Embedding(NamedTuple):
    """What the optimal embedding does, in expectation."""

    multiplier: float
    """A change of cost r has a probability proportional to exp(-multiplier * r)."""
    bits: float
    distortion: float
    changes: float


def optimal_embedding(cover: Cover, payload: str, costs: CostSource = "juniward") -> Embedding:
    """Solves for the multiplier that carries `payload`, such as "0.4bpnzac" or "800bits"."""
    canvas = _Canvas(cover, costs)
    return Embedding(*_core.solve(canvas.costs, canvas.bits(payload)))


@overload
def simulate_image(
    cover: Image, payload: str, costs: CostSource = ..., *, seed: int = ...
) -> Plane: ...
@overload
def simulate_image(
    cover: NDArray[Any], payload: str, costs: CostArrays, *, seed: int = ...
) -> NDArray[Any]: ...
def simulate_image(
    cover: Cover, payload: str, costs: CostSource = "juniward", *, seed: int = 0
) -> Any:
    """A copy of the luminance, or of an integer array, changed as an optimal code would change it.

    No message is hidden. The changes follow from `seed` and the cover's content, so one seed
    serves many images, and a fresh embedding of one image needs a new seed.
    """
    canvas = _Canvas(cover, costs)
    _core.simulate_in_place(canvas.values, canvas.costs, canvas.bits(payload), seed, canvas.native)
    return canvas.result()


@dataclass(frozen=True)
class TrellisCode:
    """A ternary syndrome-trellis code. It does not encrypt: for secrets, use `hide`."""

    key: int = 0
    """Sets the order in which the cover is visited."""
    height: int = _core.default_trellis_height
    """From 7 to 14. Each step doubles the time, and brings the distortion nearer the optimum."""

    def embed(
        self, cover: Cover, bits: ArrayLike, costs: CostSource = "juniward"
    ) -> tuple[Any, tuple[int, int]]:
        """A copy of the cover that carries `bits` (zeros and ones), and the lengths of the two
        layers, which `extract` needs. The copy is a Plane, or an array if the cover is one."""
        canvas = _Canvas(cover, costs)
        message = integers(bits, np.uint8, "bits")
        upper = _core.trellis_embed(canvas.values, canvas.costs, message, self.key, self.height)
        if upper is None:
            raise Error("wet elements stand in the way; try another key, or a shorter message")
        return canvas.result(), (upper, message.size - upper)

    def extract(self, stego: Cover, lengths: tuple[int, int]) -> NDArray[np.uint8]:
        """The bits that `embed` was given."""
        given = stego if isinstance(stego, np.ndarray) else luminance_of(stego).coefficients
        values = integers(given, np.int16, "a cover's values")
        return _core.trellis_extract(values, *lengths, self.key, self.height)


def spread(
    images: Iterable[Path | Jpeg | Plane],
    payload: str,
    strategy: str,
    costs: str | Iterable[CostArrays] | Callable[[Plane], CostArrays] = "juniward",
    *,
    seed: int = 0,
    beta: float = 0.5,
) -> NDArray[np.float64]:
    """Each image's share of a payload, in bits. A rate is measured over the whole bag.

    `costs` is a method's name, your function, or your arrays for each image in turn. Images and
    costs are taken one at a time, so generators keep the memory small.
    """
    if isinstance(images, str | os.PathLike):
        raise UsageError("give the bag as a list of images, such as sorted(folder.iterdir())")
    pairs: Iterable[tuple[Image, CostSource]] = (
        ((image, costs) for image in images)
        if isinstance(costs, str) or callable(costs)
        else zip(images, costs, strict=True)
    )
    bag = []
    for image, source in pairs:
        plane = luminance_of(image)
        native = native_plane(plane)
        bag.append(_core.measure(native, _plane_costs(plane, native, source), strategy))
    return _core.spread(bag, payload_text(payload), strategy, seed, beta)
