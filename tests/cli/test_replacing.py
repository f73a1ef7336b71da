"""The files that a command writes are replaced all together or not at all."""

import errno
import itertools
import os
import sys
from pathlib import Path

import pytest

from symreg.cli import main

EXERCISE = """title = "Lines & 5%"
model = "y = b0 + b1 x"
coefficients = { b0 = { from = 1, to = 90 }, b1 = { from = 2, to = 90 } }
inputs = { x = { from = 3, to = 9 } }
questions = [{ ask = "fitted_value" }]
"""
FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(autouse=True)
def exercise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(EXERCISE, encoding="utf-8")


def write(count, *options, output="out"):
    return main(["worksheet", "a.toml", "--output", output, "--variants", str(count), *options])


def files(folder="out"):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


def failing(function, error, *, call, after=False):
    """The function, with an error in place of one call, or just after it."""
    calls = itertools.count(1)

    def replacement(*arguments, **keywords):
        is_due = next(calls) == call
        result = function(*arguments, **keywords) if after or not is_due else None
        if is_due:
            raise error
        return result

    return replacement


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_disk_that_fills_leaves_the_old_files(capsys):
    import resource

    write(3)
    old, limits = files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(old["a-questions-01.md"]) + 20, limits[1]))
    try:
        status = write(3, "--seed", "2", "--force")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, files()) == (2, old)
    assert "No file was changed" in capsys.readouterr().err


@pytest.mark.parametrize(("before", "after"), [(2, 1), (1, 2)])
@pytest.mark.parametrize("call", range(1, 7))
@pytest.mark.parametrize(("error", "status"), [(FULL, 2), (KeyboardInterrupt(), 130)])
def test_a_failure_at_any_rename_leaves_the_old_files(monkeypatch, before, after, call, error, status):
    write(before)
    old = files()
    monkeypatch.setattr(os, "replace", failing(os.replace, error, call=call, after=status == 130))
    assert (write(after, "--seed", "2", "--force"), files()) == (status, old)


def test_old_files_that_cannot_be_put_back_are_kept(monkeypatch, capsys):
    write(1)
    old = files()
    monkeypatch.setattr(os, "replace", failing(failing(os.replace, FULL, call=3), FULL, call=4))
    assert write(1, "--seed", "2", "--force") == 2
    (kept,) = Path("out").glob(".symreg-*/old")
    assert files(kept) == old
    assert kept.parent.name in capsys.readouterr().err


@pytest.mark.parametrize("format", ["markdown", "latex", "json"])
def test_fewer_variants_leave_none_of_the_old_seed(format):
    write(4, "--format", format, "--seed", "-1")
    assert write(2, "--format", format, "--seed", "2", "--force") == 0
    write(2, "--format", format, "--seed", "2", output="fresh")
    assert files() == files("fresh")


def test_variants_with_wider_numbers_are_of_the_same_set():
    write(1)
    for path in Path("out").iterdir():
        path.rename(path.with_name(path.name.replace("01", "001")))
    old = files()
    assert (write(1, "--seed", "2"), files()) == (2, old)
    assert write(1, "--seed", "2", "--force") == 0
    assert files().keys() == {"a-questions-01.md", "a-key-01.md"}


def test_what_was_not_written_for_this_exercise_in_this_format_is_kept():
    write(3, "--format", "json")
    write(1)
    copy = Path("out/a-key-01.md").read_bytes()
    for name, content in {"a-key-07.md": b"# Mine\n", "a-key-2024.md": copy, "b-a-key-01.md": copy}.items():
        Path("out", name).write_bytes(content)
    Path("out/a-key-08.md").mkdir()
    old = files()
    assert (write(1, "--force"), files()) == (0, old)


def test_variants_with_another_title_are_neither_removed_nor_mixed_in(capsys):
    write(2)
    old = files()
    Path("a.toml").write_text(EXERCISE.replace("Lines", "Rays"), encoding="utf-8")
    assert (write(1, "--force"), files()) == (2, old)
    assert "another title" in capsys.readouterr().err


def test_a_folder_in_the_way_is_not_replaced():
    Path("out/a-key-01.md/inner").mkdir(parents=True)
    assert (write(1, "--force"), files()) == (2, {"a-key-01.md": False})
    assert Path("out/a-key-01.md/inner").is_dir()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_key_stays_private():
    write(1)
    Path("out/a-key-01.md").chmod(0o600)
    write(1, "--seed", "2", "--force")
    assert Path("out/a-key-01.md").stat().st_mode & 0o777 == 0o600
