"""The frozen vectors of docs/format.md."""

from pathlib import Path

import numpy as np
import pytest
from format_reader import derive_key, read_part
from PIL import Image

FROZEN = Path(__file__).parent.parent / "frozen/hidden-v1"
MESSAGE = (FROZEN / "message.txt").read_bytes()


def revealing(names):
    key = ("--passphrase-file", FROZEN / "passphrase.txt")
    return ("reveal", *(FROZEN / name for name in names.split()), "-o", "back", *key)


@pytest.mark.parametrize(
    "names", ["part-1.jpg part-2-damaged.jpg part-2.jpg", "lsb.png", "matrix.png", "trellis.png"]
)
def test_old_messages_are_revealed(stegpool, tmp_path, names):
    stegpool(*revealing(names))
    assert (tmp_path / "back").read_bytes() == MESSAGE


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("part-1.jpg", "part 2 of 2 is missing"),
        ("part-1.jpg part-2-damaged.jpg", "part-2-damaged.jpg, is damaged"),
        ("version-255.jpg", "version 255 of the format"),
    ],
)
def test_old_failures_fail(stegpool, tmp_path, names, words):
    assert words in stegpool.error(*revealing(names))
    assert not (tmp_path / "back").exists()


def test_the_specification_is_enough_to_read_them():
    key = derive_key(b"frozen passphrase")
    for name, k in {"lsb.png": 1, "matrix.png": 6, "trellis.png": 0}.items():
        fields, part = read_part(np.asarray(Image.open(FROZEN / name)).ravel().tolist(), key)
        assert (fields["version"], fields["parts"], fields["k"], part) == (1, 1, k, MESSAGE)
