"""``symreg check``, as it is run from a shell."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from symreg.cli import main

EXACT, ROUNDED, LOOSE, WRONG = "$17 + 25 = 42$", "$5/7 = 0.714$", "$2/3 = 0.66$", "$17 + 25 = 93$"
UNCHECKED = r"$1/0 = 12 + 1$"
DELIBERATE = f"<!-- symreg: wrong -->\n{WRONG}"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Write some files, and give the status, output and errors of checking them, by default as a folder."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options, paths=(".",)):
        for name, content in ({"a.md": files} if isinstance(files, str) else files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return main(["check", *paths, *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("text", "plain", "strict"),
    [
        (EXACT + " " + ROUNDED, 0, 0),
        (EXACT + " and $w = 3 + 4t$", 0, 0),
        (DELIBERATE, 0, 0),
        (LOOSE, 0, 1),
        (EXACT + " " + UNCHECKED, 0, 1),
        ("No maths.", 0, 1),
        ("", 0, 1),
        (WRONG, 1, 1),
        ("<!-- symreg: skp -->", 2, 2),
    ],
)
def test_exit_status(run, text, plain, strict):
    assert (run(text)[0], run(text, "--strict")[0]) == (plain, strict)
    assert run({"pyproject.toml": "[tool.symreg]\nstrict = true"})[0] == strict


def test_a_finding_shows_its_place_the_right_value_and_a_caret(run):
    _, out, err = run(f"{EXACT} {ROUNDED}\nSo {WRONG}.")
    finding, source, caret, counts = out.splitlines()
    assert finding.startswith("a.md:2:13: wrong: ")
    assert "42" in finding
    assert source.endswith(f"So {WRONG}.")
    assert caret.index("^") == source.index("=")
    assert (counts, err) == ("1 file: 1 exact, 1 rounded, 0 unchecked, 0 loose, 1 wrong", "")


@pytest.mark.parametrize(
    ("shown", "lines"),
    [([], "45"), (["exact"], "145"), (["rounded", "unchecked"], "23457"), (["all"], "123457")],
)
def test_show_lists_more_steps_in_order(run, shown, lines):
    text = "\n".join([EXACT, ROUNDED, UNCHECKED, LOOSE, WRONG, "<!-- symreg: skip -->", WRONG])
    out = run(text, *(f"--show={each}" for each in shown))[1]
    assert [line.split(":")[1] for line in out.splitlines() if line.startswith("a.md:")] == list(lines)


def test_a_file_in_which_nothing_was_checked_is_named(run):
    status, out, _ = run({"a.md": EXACT, "b.md": "Only $x$."}, "--strict")
    assert (status, out.splitlines()[:-1]) == (0, ["nothing was checked in b.md"])


def test_folders_are_walked_in_order_without_built_hidden_or_excluded_files(run):
    checked = ["a.md", "z.TEX", "part/b.Rmd"]
    others = ["a.py", ".hidden/a.md", "_build/a.md", "node_modules/a.md", "env/a.md", "env/pyvenv.cfg", "drafts/a.md"]
    files = dict.fromkeys([*others, *checked], WRONG) | {"pyproject.toml": '[tool.symreg]\nexclude = ["drafts"]'}
    out = run(files, "--format=json", paths=[".", "a.md", "drafts/a.md"])[1]
    assert [Path(step["path"]).as_posix() for step in json.loads(out)["steps"]] == checked


def test_a_subfolders_settings_apply_however_its_files_are_reached(run):
    files = {"book/a.md": "$g(5) = 21$", "book/pyproject.toml": '[tool.symreg]\ngiven = ["g(x) = 3x"]'}
    assert [run(files, paths=[path])[0] for path in ("book/a.md", "book", ".")] == [1, 1, 1]


def test_unreadable_files_do_not_stop_the_rest(run):
    status, out, err = run({"a.ipynb": "{", "b.md": b"\0\1\2", "c.md": WRONG}, paths=["absent.md", "."])
    assert status == 2
    assert "c.md:1:10: wrong" in out
    assert all(f"cannot read {name}" in err for name in ("absent.md", "a.ipynb", "b.md"))


def test_json_has_every_step_at_its_sign(run):
    status, out, _ = run(f"{EXACT}\n$g(x) = 3x$\n$g(5) = 21$", "--format", "json")
    steps, keys = json.loads(out)["steps"], ("path", "line", "column", "verdict", "left", "right")
    assert status == 1
    assert [[step[key] for key in keys] for step in steps] == [
        ["a.md", 1, 10, "exact", "17 + 25", "42"],
        ["a.md", 3, 7, "wrong", "g(5)", "21"],
    ]
    assert (steps[1]["expected"], steps[1]["definition"]["line"]) == ("15", 2)
    assert "15" in steps[1]["message"]


def test_json_stays_json_when_a_file_cannot_be_read(run):
    status, out, _ = run({"a.md": "No maths.", "b.ipynb": "{"}, "--format", "json")
    record = json.loads(out)
    assert (status, record["steps"], record["nothing_checked"], len(record["errors"])) == (2, [], ["a.md"], 1)


def test_github_annotations_have_a_level_for_each_verdict(run):
    out = run("\n".join([WRONG, LOOSE, UNCHECKED]), "--format=github", "--show=unchecked")[1]
    assert [line.partition(",title=")[0] for line in out.splitlines()[:-1]] == [
        "::error file=a.md,line=1,col=10",
        "::warning file=a.md,line=2,col=6",
        "::notice file=a.md,line=3,col=6",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_a_files_name_cannot_end_an_annotation_or_start_another(run):
    out = run({"a,line=9::%0A\n::notice::b.md": WRONG}, "--format=github")[1]
    annotation, _ = out.splitlines()
    assert annotation.startswith("::error file=a%2Cline=9%3A%3A%250A %3A%3Anotice%3A%3Ab.md,line=1,col=10,")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
@pytest.mark.parametrize("format", ["text", "github"])
@pytest.mark.parametrize(
    "files",
    [
        {"a.md": f"::notice::b \x1b[2J {WRONG}"},
        {"a.md": "$$12 + 1 = \\oops{\n::notice::b \x1b[2J} + 1$$"},
        {"a.md": "<!-- symreg: given \x1b[2J\n::notice::b -->"},
        {"a\x1b[2J\n::notice::b.md": "No maths."},
        {"a\x1b[2J\n::notice::b.ipynb": "{"},
        {"::notice::b.md": "<!-- symreg: skp -->"},
    ],
    ids=["line", "formula", "comment", "empty file", "unreadable file", "name"],
)
def test_a_manuscripts_text_is_never_a_command_to_a_terminal_or_a_workflow(run, files, format):
    _, out, err = run(files, f"--format={format}", "--show=all")
    assert "\x1b" not in out + err
    assert not [line for line in (out + err).splitlines() if line.lstrip().startswith("::notice::")]


def test_code_in_a_manuscript_is_never_run(run):
    code = "open('ran', 'w')"
    assert run({"a.qmd": f'```{{python}}\n{code}\n```\n$eval("{code}") + 1 = 12 + {code}$'})[0] == 0
    assert not Path("ran").exists()


def test_the_same_input_gives_the_same_output(tmp_path):
    (tmp_path / "a.md").write_text("$(x + y + z)^2 = x^2 + y^2 + z^2$ and $g(x) = 3x$, so $g(5) = 21$")
    command = [sys.executable, "-m", "symreg", "check", str(tmp_path)]
    first, second = (
        subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}).stdout for seed in "12"
    )
    assert first == second
    assert b"2 wrong" in first


def test_divisors_keep_their_written_order_under_any_hash_seed(tmp_path):
    (tmp_path / "a.md").write_text("$F = (a/u)(b/v)(c/w) = 2a(b/u)(c/v)/w$")
    command = [sys.executable, "-m", "symreg", "check", str(tmp_path)]
    for seed in "123":
        output = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        assert b"(1/u)(1/v)(1/w)" in output
