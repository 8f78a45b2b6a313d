import pytest


@pytest.fixture
def program(stegpool):
    """The command line, under a name that leaves `stegpool` to the package."""
    return stegpool


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def covers(samples):
    return sorted(samples.glob("*.jpg"))


@pytest.fixture(scope="session")
def cover(samples):
    return samples / "camera-left.jpg"
