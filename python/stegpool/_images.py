"""JPEG coefficients and pixels as NumPy arrays."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Path, integers
from ._errors import Error, UsageError
from ._results import Record


@dataclass(slots=True, eq=False)
class Plane:
    """One component of a JPEG. Change its arrays in place, or assign new ones."""

    coefficients: NDArray[np.int16]
    """Quantised DCT coefficients, as [block row, block column, row, column]."""
    quant: NDArray[np.uint16]
    """The 8 by 8 quantisation steps."""
    width: int = 0
    """In this component's samples; 0 means all of the blocks."""
    height: int = 0

    def __post_init__(self) -> None:
        shape = np.shape(self.coefficients)
        if len(shape) != 4:
            raise UsageError(f"coefficients have the shape (rows, columns, 8, 8), not {shape}")
        self.width = self.width or 8 * shape[1]
        self.height = self.height or 8 * shape[0]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Plane)
            and (self.width, self.height) == (other.width, other.height)
            and np.array_equal(self.quant, other.quant)
            and np.array_equal(self.coefficients, other.coefficients)
        )

    def __repr__(self) -> str:
        return f"<Plane {self.width}x{self.height}>"

    @property
    def nonzero_ac(self) -> int:
        """What bpnzac is measured against. Blocks that reach past the edge do not count."""
        return native_plane(self).size()[1]

    def decompress(self, *, rounded: bool = False) -> NDArray[np.float32]:
        """The samples, neither rounded nor clipped; or with `rounded`, exactly libjpeg's."""
        samples = native_plane(self).decompress(rounded)
        return samples[: self.height, : self.width] + np.float32(128)


def native_plane(plane: Plane) -> _core.Plane:
    coefficients = integers(plane.coefficients, np.int16, "coefficients")
    quant = integers(plane.quant, np.uint16, "quantisation steps")
    return _core.Plane(coefficients, quant, plane.width, plane.height)


def plane_from(parts: "_core.PlaneParts") -> Plane:
    coefficients, quant, width, height = parts
    return Plane(
        coefficients.reshape(-1, (width + 7) // 8, 8, 8), quant.reshape(8, 8), width, height
    )


class Jpeg:
    """A JPEG file as one value. Saving it changes nothing but the entropy-coded data."""

    __slots__ = ("_container", "_original", "components")

    def __init__(self, components: Sequence[Plane]) -> None:
        """A new baseline file: grey, YCbCr or CMYK for one, three or four planes."""
        self.components = list(components)
        self._container: _core.JpegContainer | None = None
        self._original = b""

    @staticmethod
    def decode(content: bytes) -> "Jpeg":
        """The image in a file's bytes."""
        container, parts = _core.decode_jpeg(content)
        image = Jpeg([plane_from(part) for part in parts])
        image._container, image._original = container, content
        return image

    @property
    def luminance(self) -> Plane:
        """Component 0, also in RGB-coded and CMYK files."""
        return self.components[0]

    @luminance.setter
    def luminance(self, plane: Plane) -> None:
        self.components[0] = plane

    @property
    def Y(self) -> NDArray[np.int16]:
        """The luminance's coefficients, under jpeglib's name."""
        return self.luminance.coefficients

    @Y.setter
    def Y(self, coefficients: NDArray[np.int16]) -> None:
        self.luminance = replace(self.luminance, coefficients=coefficients)

    def encode(self) -> bytes:
        """The file's bytes. A changed size or table, or a coefficient past 1023, is an Error."""
        return _core.encode_jpeg(self._container, [native_plane(p) for p in self.components])

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the whole file or nothing, and replaces one only with `force`."""
        _core.write_file(path, self.encode(), force)

    def __getstate__(self) -> tuple[bytes, list[Plane]]:
        return self._original, self.components

    def __setstate__(self, state: tuple[bytes, list[Plane]]) -> None:
        self._original, self.components = state
        self._container = _core.decode_jpeg(self._original)[0] if self._original else None

    def __repr__(self) -> str:
        return f"<Jpeg {self.components}>"


Image: TypeAlias = Path | Jpeg | Plane


def read_jpeg(path: Path) -> Jpeg:
    """All components of a JPEG file, and what is needed to write it back."""
    try:
        return Jpeg.decode(_core.read_file(path))
    except Error as error:
        raise Error(f"{os.fsdecode(path)}: {error}") from None


def read_luminance(path: Path) -> Plane:
    """Faster than `read_jpeg`, for an image that will not be written back."""
    return plane_from(_core.read_luminance(path))


def luminance_of(image: Image) -> Plane:
    if isinstance(image, Plane):
        return image
    return image.luminance if isinstance(image, Jpeg) else read_luminance(image)


def read_pixels(path: Path) -> NDArray[Any]:
    """A PNG, PNM, BMP, TIFF or JPEG as uint8 or uint16: (rows, columns[, 3]), without alpha."""
    samples, white = _core.read_pixels(path)
    shaped = samples[..., 0] if samples.shape[2] == 1 else samples
    return shaped if white > 255 else shaped.astype(np.uint8)


def _native_pixels(samples: ArrayLike) -> _core.Pixels:
    given = np.asarray(samples)
    white = 65535 if given.dtype == np.uint16 else 255
    return _core.Pixels(integers(np.atleast_3d(given), np.uint16, "samples"), white)


def write_pixels(
    path: Path, samples: ArrayLike, *, like: Path | None = None, force: bool = False
) -> None:
    """Writes a PNG; or a copy of the file `like`, metadata and alpha too, with these samples."""
    extension = os.path.splitext(path)[1].lower()
    if extension != (".png" if like is None else os.path.splitext(like)[1].lower()):
        raise UsageError(f"{os.fsdecode(path)}: name it .png, or with the extension of `like`")
    _core.write_file(path, _native_pixels(samples).encode(like), force)


def sample_pairs(samples: ArrayLike) -> Record:
    """Estimates LSB replacement in pixels: `rate` in bits per sample, `standard_error`, `score`,
    `p_value`, and a `reason` that is empty unless the image cannot be judged."""
    return Record(_native_pixels(samples).sample_pairs())
