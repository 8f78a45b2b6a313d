import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# A shell's background jobs ignore Ctrl-C, and would pass that on to the tests that send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Program:
    """Runs the command line as a user would, in the test's own folder."""

    path = Path(os.environ.get("STEGPOOL_PROGRAM", ROOT / "build/release/stegpool")).resolve()

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        return self(*arguments, status=status, **options).stderr


@pytest.fixture
def stegpool(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def samples():
    """The folder of small clean covers that the project ships."""
    return ROOT / "samples/covers"


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("STEGPOOL_TEST_DATA"):
        pytest.skip("STEGPOOL_TEST_DATA is not set")
    return Path(os.environ["STEGPOOL_TEST_DATA"]).resolve()
