"""Manuscripts are written to a folder that is a book of its own, so that no macro comes from above it."""

import pytest

from symreg.manuscripts.manuscript import check_file
from symreg.manuscripts.settings import Settings, settings_for


@pytest.fixture
def write(tmp_path):
    (tmp_path / ".git").mkdir()

    def write(content, name="chapter.md"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    def read(content, name="chapter.md"):
        path = write(content, name)
        return check_file(path, settings_for(path))

    return read


@pytest.fixture
def verdicts(read):
    return lambda *file: [placed.step.verdict for placed in read(*file).steps]


@pytest.fixture
def faults(read):
    """The line and column of each step that fails the check."""
    return lambda *file: [(s.place.line, s.place.column) for s in read(*file).steps if s.fails(Settings())]


@pytest.fixture
def findings(read):
    """The rule and the level of all that is reported."""
    return lambda *file: [(s.rule, level) for s in read(*file).entries if (level := s.level(Settings()))]
