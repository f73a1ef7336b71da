"""The command, pytest and the pre-commit hook check the same files."""

import json
import re
from pathlib import Path

import pytest

import symreg.manuscripts.manuscript  # noqa: F401 (pytester forgets what a run imports, and NumPy loads only once)
from symreg.cli import main

pytest_plugins = ["pytester"]

HOOK = dict(re.findall(r"(\w+): (.*)", (Path(__file__).parents[1] / ".pre-commit-hooks.yaml").read_text("utf-8")))
WALKED = {"index.md", "part/one.tex", "part/NOTES.TXT", "building/two.qmd", "part/build.md"}
LEFT_OUT = {
    *(f"{folder}/copy.md" for folder in ("_book", "_build", "build", "dist", "_site", "_freeze", "node_modules")),
    *("part/_build/html/copy.md", "_book/part/copy.md", ".github/copy.md", "python/lib/copy.md", "conda/copy.md"),
    *("requirements-dev.txt", "part/.draft.md", "script.r", "drafts/old.md"),
}


@pytest.fixture(autouse=True)
def book(pytester):
    for name in (*WALKED, *LEFT_OUT, "python/pyvenv.cfg", "conda/conda-meta/history"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("$17 + 25 = 42$\n", encoding="utf-8")
    pytester.makepyprojecttoml('[tool.symreg]\nexclude = ["drafts"]\n[tool.pytest.ini_options]')


def by_the_command(capsys, *arguments):
    capsys.readouterr()
    main([*arguments, "--format", "json"])
    return {Path(step["path"]).as_posix() for step in json.loads(capsys.readouterr().out)["steps"]}


def by_pytest(pytester, *paths):
    items, _ = pytester.inline_genitems("-p", "no:hypothesispytest", "--symreg", *paths)
    return {item.path.relative_to(pytester.path).as_posix() for item in items}


def test_all_three_check_the_same_files(pytester, capsys):
    staged = [name for name in WALKED | LEFT_OUT if re.search(HOOK["files"], name)]
    assert by_the_command(capsys, "check", ".") == WALKED
    assert by_the_command(capsys, *HOOK["entry"].split()[1:], *staged) == WALKED
    assert by_pytest(pytester) == WALKED


@pytest.mark.parametrize(
    ("named", "checked"),
    [
        ("_book", {"_book/copy.md", "_book/part/copy.md"}),
        ("_book/part", {"_book/part/copy.md"}),
        ("build/copy.md", {"build/copy.md"}),
        ("part/.draft.md", {"part/.draft.md"}),
        ("part", {"part/one.tex", "part/NOTES.TXT", "part/build.md"}),
    ],
)
def test_what_is_named_is_checked(pytester, capsys, named, checked):
    assert by_the_command(capsys, "check", named) == by_pytest(pytester, named) == checked


def test_a_link_to_a_folder_is_not_followed(pytester, capsys):
    Path("again").symlink_to("_book", target_is_directory=True)
    assert by_the_command(capsys, "check", ".") == by_pytest(pytester) == WALKED


def test_the_hook_passes_a_commit_that_has_no_manuscript():
    assert main([*HOOK["entry"].split()[1:], "--strict", "requirements-dev.txt"]) == 0
