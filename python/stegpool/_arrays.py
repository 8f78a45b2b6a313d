"""Conversions at the border between Python's values and the library's."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Integer = TypeVar("Integer", bound=np.integer[Any])


def path_list(paths: Paths) -> list[Path]:
    return [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)


def integers(values: ArrayLike, dtype: type[Integer], what: str) -> NDArray[Integer]:
    """The values in this type, refusing any that a cast would round or wrap."""
    given = np.asarray(values)
    if given.dtype == dtype:
        return np.ascontiguousarray(given)
    with np.errstate(invalid="ignore"):
        converted = np.ascontiguousarray(given, dtype)
    if not np.array_equal(converted, given):
        limits = np.iinfo(dtype)
        raise UsageError(f"{what} must be whole numbers from {limits.min} to {limits.max}")
    return converted


def floats(values: ArrayLike) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(values, np.float32)


def payload_text(payload: str) -> str:
    """As text, so that the library can tell a bare number that it lacks a unit."""
    return str(payload)
