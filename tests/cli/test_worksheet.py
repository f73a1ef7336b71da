"""``symreg worksheet``, as it is run from a shell."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from symreg.cli import main

README = Path(__file__).parents[2] / "README.md"
EXERCISE = '''title = "Café"
model = "ŷ = b0 + b1 x + b2 x^2"
text = """
One paragraph,
on two lines.

Another.
"""
coefficients = { b0 = { from = 1, to = 9 }, b1 = { from = 2, to = 9 }, b2 = 3 }
inputs = { x = { from = 3, to = 9 } }

[[questions]]
ask = "fitted_value"
choices = true
'''


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Write a.toml, and give the status, output and errors of the command."""
    monkeypatch.chdir(tmp_path)

    def run(*options, content=EXERCISE, output="out"):
        Path("a.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return main(["worksheet", "a.toml", "--output", output, *options]), *capsys.readouterr()

    return run


def files(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(("format", "suffix"), [("markdown", "md"), ("latex", "tex"), ("json", "json")])
def test_questions_and_keys_are_written_apart(run, format, suffix):
    assert run("--variants", "2", "--format", format)[:2] == (0, "Wrote 2 worksheets and their keys to out\n")
    assert files().keys() == {f"a-{kind}-0{number}.{suffix}" for kind in ("questions", "key") for number in (1, 2)}
    for name, content in files().items():
        assert (b"answer" in content.lower()) is ("key" in name)
        assert b"\r" not in content


def test_nothing_is_written_if_one_file_exists(run):
    Path("out").mkdir()
    Path("out/a-key-02.md").write_bytes(b"mine")
    status, _, errors = run("--variants", "2")
    assert status == 2
    assert "a-key-02.md" in errors and "--overwrite" in errors
    assert files() == {"a-key-02.md": b"mine"}


@pytest.mark.parametrize(("first", "second"), [("markdown", "json"), ("json", "latex"), ("latex", "markdown")])
def test_keys_of_another_seed_are_not_written_beside_the_sheets_unasked(run, first, second):
    run("--format", first, "--seed", "7")
    before = files()
    status, _, errors = run("--format", second)
    assert (status, "has seed 7" in errors, files()) == (2, True, before)
    assert run("--format", second, "--seed", "7")[0] == 0
    status, printed, _ = run("--format", second, "--overwrite")
    assert (status, "has seed 7" in printed) == (0, True)


def test_a_platform_is_said_not_to_follow_through(run):
    content = """format = 2
follow_through = true
model = "y ~ x"
data = { x = [1, 2, 3, 4], y = [1, 3, 2, 7] }
inputs = { x = 6, y = 4 }
questions = [{ ask = "fitted_value" }, { ask = "residual" }]
"""
    assert "follow through from a wrong earlier answer in 1.2." in run("--format", "moodle", content=content)[1]


def test_overwrite_replaces_only_its_own_files(run):
    run()
    first = files()
    for name in ("a-key-01.md", "notes.md"):
        Path("out", name).write_bytes(b"mine" * 1000)
    assert run("--overwrite")[0] == 0
    assert files() == first | {"notes.md": b"mine" * 1000}


@pytest.mark.parametrize(
    "content",
    ["\ufeff" + EXERCISE, EXERCISE.replace("\n", "\r\n"), "\ufeff" + EXERCISE.replace("\n", "\r\n")],
    ids=["byte-order mark", "Windows line ends", "both"],
)
def test_a_file_from_windows_gives_the_same_pages(run, content):
    assert run()[0] == run(content=content, output="new/folder")[0] == 0
    assert files("new/folder") == files()


def test_another_process_writes_the_same_bytes(run):
    run("--seed", "4", "--variants", "3")
    command = [sys.executable, "-m", "symreg", "worksheet", "a.toml", "--seed=4", "--variants=3", "--output=again"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C", "PYTHONUTF8": "0"})
    assert files("again") == files()
    run("--seed", "5", "--variants", "3", output="other")
    assert files("other")["a-questions-01.md"] != files()["a-questions-01.md"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (EXERCISE.replace("b2 = 3", "b2 = [3]"), (), "a.toml: coefficients.b2:"),
        (EXERCISE.replace("Another.", "{w}"), (), "text: {w}"),
        ("", (), "a.toml: the exercise is empty"),
        ("model = ", (), "a.toml: this is not valid TOML"),
        (b"\x00\x80\xff", (), "a.toml"),
        (EXERCISE, ("--variants", "0"), "number of variants"),
        (EXERCISE, ("--output", "a.toml"), "cannot write a.toml"),
    ],
    ids=["range", "placeholder", "empty", "not TOML", "not text", "no variants", "not a folder"],
)
def test_an_error_is_explained_and_writes_nothing(run, content, options, message):
    status, output, errors = run(*options, content=content)
    assert (status, output) == (2, "")
    assert message in errors
    assert files(".").keys() == {"a.toml"}


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["worksheet", str(tmp_path / "none.toml"), "--output", str(tmp_path)]) == 2
    assert "none.toml" in capsys.readouterr().err


def test_the_readme_shows_the_real_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pattern = r"`queue.toml`:\s+```toml\n(.*?)```\s+```console\n\$ symreg (.*?)\n(.*?)\$ tail -n (\d+) (\S+)\n(.*?)```"
    exercise, command, output, count, key, tail = re.search(pattern, README.read_text("utf-8"), re.DOTALL).groups()
    Path("queue.toml").write_text(exercise, encoding="utf-8")
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out == output
    assert Path(key).read_text("utf-8").splitlines()[-int(count) :] == tail.splitlines()
