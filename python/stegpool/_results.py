"""What the commands return."""

from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import UsageError


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    return [_wrapped(item) for item in value] if isinstance(value, list) else value


class Record(Mapping[str, Any]):
    """The fields that a command prints under --json, as keys and as attributes.

    `str()` gives the summary that the command prints without --json.
    """

    def __init__(self, fields: dict[str, Any], summary: str = "") -> None:
        self._fields = fields
        self._summary = summary
        self._values = {key: _wrapped(value) for key, value in fields.items()}

    def to_dict(self) -> dict[str, Any]:
        """Plain dictionaries and lists, as `json.dumps` and pandas take them."""
        return self._fields

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._fields, self._summary)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._fields!r})"

    def __str__(self) -> str:
        return self._summary.rstrip("\n") or repr(self)


class ScanResult(Record):
    """`bags` holds a record for each bag. With one bag, its main fields are also here."""

    def _only_bag(self) -> Any:
        if len(self["bags"]) != 1:
            raise UsageError(f"there are {len(self['bags'])} bags; look at each of .bags")
        return self["bags"][0]

    @property
    def verdict(self) -> str:
        """One of "detected", "not-detected" and "cannot-judge"."""
        return str(self._only_bag().verdict)

    @property
    def p_value(self) -> float | None:
        """The chance that a clean bag looks as suspicious; None if it cannot be judged."""
        return self._only_bag().p_value  # type: ignore[no-any-return]

    @property
    def estimated_bytes(self) -> float | None:
        """The size of the hidden data."""
        return self._only_bag().estimated_bytes  # type: ignore[no-any-return]

    @property
    def files(self) -> list[Record]:
        """A record for each file, with its `path`, `status`, `score` and `reason`."""
        return list(self._only_bag().files)
