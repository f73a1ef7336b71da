"""Each rule finds its own examples, and can be chosen and silenced."""

import json
from pathlib import Path

import pytest

from symreg.cli import check, main
from symreg.manuscripts import manual
from symreg.manuscripts.manual import RULES
from symreg.manuscripts.settings import Settings

TEXT = "So $12 + 13 = 26$.\n\nAnd $t = 0.048/0.0031 = 15.372$.\n\nAnd $(x + 3)^2 = x^2 + 3x + 9$.\n"


def examples(kind):
    return [(name, text) for name, rule in RULES.items() for text in getattr(rule.module, kind)]


@pytest.fixture
def reported(read):
    def reported(text, *, strict=False):
        return [step.rule for step in read(text).entries if step.level(Settings(strict=strict))]

    return reported


@pytest.fixture
def run(write, capsys):
    def run(*options, text=TEXT):
        status = main(["check", str(write(text)), "--format", "json", *options])
        return status, [(each["rule"], each["level"]) for each in json.loads(capsys.readouterr().out)["findings"]]

    return run


@pytest.mark.parametrize(("name", "text"), examples("FAULTY"))
def test_a_faulty_example_is_reported_under_its_rule(reported, name, text):
    assert reported(text, strict=name == "unchecked") == [name]


@pytest.mark.parametrize(("name", "text"), examples("SOUND"))
def test_a_sound_example_is_not_reported(reported, name, text):
    assert reported(text, strict=name == "unchecked") == []


def test_every_module_of_rules_is_in_the_index_and_the_index_is_up_to_date():
    modules = Path(manual.__file__).with_name("rules").glob("*/[a-z]*.py")
    assert {path.stem.replace("_", "-") for path in modules} == RULES.keys()
    assert (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8") == manual.page()


@pytest.mark.parametrize(
    ("options", "status", "found"),
    [
        ((), 1, [("arithmetic", "error"), ("loose", "warning"), ("identity", "error")]),
        (("--select", "loose"), 0, [("loose", "warning")]),
        (("--select", "loose", "--fail-on", "warning"), 1, [("loose", "warning")]),
        (("--select", "loose", "--strict"), 1, [("loose", "error")]),
        (("--ignore", "arithmetic,identity", "--ignore", "loose"), 0, []),
    ],
)
def test_options_choose_the_findings_and_the_status(run, options, status, found):
    assert run(*options) == (status, found)


def test_failing_on_warnings_does_not_fail_an_unchecked_step(run):
    assert run("--fail-on", "warning", text="So $y = a + b = c + d$.") == (0, [])


def test_settings_choose_rules_and_options_go_before_them(run, write):
    write('[tool.symreg]\nignore = ["arithmetic", "identity"]\nfail-on = "warning"\n', "pyproject.toml")
    assert run() == (1, [("loose", "warning")])
    assert run("--fail-on", "error")[0] == 0
    assert run("--select", "identity") == (1, [("identity", "error")])


@pytest.mark.parametrize(
    ("words", "left"), [("loose", ["arithmetic"]), ("arithmetic, loose", []), ("as the book has it", [])]
)
def test_a_comment_skips_the_rules_that_it_names_or_else_all(reported, words, left):
    assert reported(f"<!-- symreg: skip {words} -->\nSo $12 + 13 = 26$.") == left


def test_an_unknown_rule_is_refused_with_the_nearest(write, capsys):
    assert main(["check", str(write(TEXT)), "--ignore", "arithmatic"]) == 2
    assert "Did you mean arithmetic?" in capsys.readouterr().err


def test_the_command_explains_a_rule(capsys):
    assert main(["rule", "next-row"]) == 0
    assert "A row does not follow from the row above it." in capsys.readouterr().out


def test_every_relation_is_a_step_or_has_its_reason(read):
    result = read(r"$H_0: \mu = 3$, $3x + 4 = 19$, $x > 0$, $n = 40$ and $1 + 1 = 2$.")
    kinds = ("a hypothesis", "an equation to solve", "a condition", "defines a name")
    assert len(result.steps) == 1
    assert [kind in remark.message for kind, remark in zip(kinds, result.no_claims, strict=True)] == [True] * 4


def test_several_processes_report_what_one_does(write, capsys, monkeypatch):
    (folder,) = {str(write(TEXT, f"{name}.md").parent) for name in "abc"}
    main(["check", folder, "--show", "all"])
    alone = capsys.readouterr().out
    monkeypatch.setattr(check, "_BYTES_FOR_A_WORKER", 1)
    main(["check", folder, "--show", "all"])
    assert capsys.readouterr().out == alone


def test_a_fault_that_is_left_out_hides_no_warning(run):
    text = r"So $\hat y = b_0 + b_1 x + e, \quad 12 + 13 = 26$."
    warning = (0, [("error-term", "warning")])
    assert run("--select", "error-term", text=text) == run("--ignore", "arithmetic", text=text) == warning
    assert run(text=f"<!-- symreg: skip arithmetic -->\n{text}") == warning
    quoted = r"So $b_0 = \bar y + b_1 \bar x, \quad 12 + 13 = 26$."
    assert run("--ignore", "arithmetic", text=quoted) == (0, [("misquoted-formula", "warning")])


def test_a_message_does_not_grow_with_a_name(read):
    name = r"\text{" + "w" * 3000 + "}"
    (placed,) = read(f"The margin is $m = z {name} / \\sqrt{{n}}$. So we need $n = z {name}^2 / m^2$.").entries
    assert placed.rule == "rearranged"
    assert len(placed.message) < 300


RESPELLINGS = {
    "thin spaces": lambda text: text.replace(" + ", r" + \, ").replace(" - ", r" \; - "),
    "display style": lambda text: text.replace(r"\sum", r"\displaystyle\sum\limits"),
    "unicode": lambda text: text.replace(r"\sum", "∑").replace(" - ", " − ").replace(r"\beta", "β"),
    "bold": lambda text: text.replace(r"+ \varepsilon", r"+ \bm{\varepsilon}"),
    "no spaces": lambda text: text.replace(" + ", "+").replace(" - ", "-").replace("2 s", "2s"),
}


@pytest.mark.parametrize("respelling", RESPELLINGS)
def test_a_slip_of_notation_is_found_however_it_is_spelt(reported, respelling):
    slips = [(name, text) for name, text in examples("FAULTY") if ".notation." in RULES[name].module.__name__]
    assert [(name, text) for name, text in slips if reported(RESPELLINGS[respelling](text)) != [name]] == []
