"""What worksheets and keys hold. benchmarks/keys.py checks many more variants of the examples."""

import json
import re
from functools import cache
from pathlib import Path
from statistics import linear_regression

import pytest

from symreg import Exercise, Question
from symreg.cli import main
from symreg.errors import DataError

EXAMPLES = {path.stem: path for path in sorted((Path(__file__).parents[3] / "examples").glob("*.toml"))}
FORMATS = {"markdown": "md", "latex": "tex", "json": "json"}
WORDS = r"A 5% B & C _ D $ E \ F { G } H"


@cache
def sample(name):
    return Exercise.read(EXAMPLES[name]).variants(2, seed=11)


def fixed(question, **words):
    """Its fitted value is 100 + 11(7) + 3(49) = 324."""
    values = {"coefficients": {"b0": 100, "b1": 11, "b2": 3}, "inputs": {"x": 7}}
    return Exercise("y = b0 + b1 x + b2 x^2", questions=[question], **values, **words).variants(1)[0]


def test_the_examples_ask_every_kind_of_question():
    asked = {problem.ask for name in EXAMPLES for problem in sample(name)[0].problems}
    assert asked >= {"unit", "fitted_value", "residual", "difference", "slope", "turning_point", "restriction", "line"}


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_checker_confirms_every_key(name, format, tmp_path, capsys):
    for variant in sample(name):
        (tmp_path / f"{variant.number}.{FORMATS[format]}").write_text(variant.key(format), encoding="utf-8")
    assert main(["check", "--strict", str(tmp_path)]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_the_checker_refutes_a_key_that_is_tampered_with(format, tmp_path):
    path = tmp_path / f"key.{FORMATS[format]}"
    path.write_text(fixed(Question("fitted_value")).key(format).replace("324", "342"), encoding="utf-8")
    assert main(["check", str(path)]) == 1


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_answer_is_accepted_and_every_distractor_named(name):
    for variant in sample(name):
        for problem, printed in zip(variant.problems, json.loads(variant.key("json"))["questions"], strict=True):
            assert problem.grade(printed["answer"]), printed
            for choice in printed["choices"]:
                is_right = choice["letter"] == printed["letter"]
                assert is_right is (choice["mistake"] is None)
                typed, picked = problem.grade(choice["text"]), problem.grade(f"({choice['letter'].upper()})")
                assert (picked.correct, picked.mistake) == (is_right, choice["mistake"]), choice
                assert typed.correct == is_right, choice
                assert typed.mistake == choice["mistake"] or choice["mistake"] == "other_value", choice
            assert len({choice["text"] for choice in printed["choices"]}) == len(printed["choices"]) != 1


def test_a_least_squares_line_agrees_with_the_standard_library():
    for variant in sample("least-squares"):
        data = json.loads(variant.worksheet("json"))["data"]
        slope, intercept = linear_regression(*(list(map(float, data[name])) for name in "xy"))
        assert variant.problems[0].grade(f"y = {intercept:.10g} + {slope:.10g} x")


@pytest.mark.parametrize("format", FORMATS)
def test_only_the_key_holds_the_answer(format):
    variant = fixed(Question("fitted_value"))
    assert "324" in variant.key(format)
    assert "324" not in variant.worksheet(format)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worksheet_holds_no_working_and_marks_no_choice(name, format):
    assert not re.search(r"(?i)answer|aligned|mistake|working|seed|not \(", sample(name)[0].worksheet(format))


def test_a_line_to_be_fitted_is_not_given_away():
    variant = sample("least-squares")[0]
    assert json.loads(variant.worksheet("json"))["model"] is None
    assert r"\hat{y}" not in variant.worksheet("markdown") + variant.worksheet("latex")


def test_the_student_is_told_an_input_that_the_wording_leaves_out():
    assert "x = 7" in fixed(Question("fitted_value", "What is the mean?")).worksheet()


@pytest.mark.parametrize(
    ("format", "escaped"),
    [
        ("markdown", r"A 5% B \& C \_ D \$ E \\ F \{ G \} H"),
        ("latex", r"A 5\% B \& C \_ D \$ E \textbackslash{} F \{ G \} H"),
        ("json", json.dumps(WORDS)),
    ],
)
def test_the_authors_words_stay_text(format, escaped):
    variant = fixed(Question("slope", WORDS, formula=True), title=WORDS, text=WORDS)
    assert variant.worksheet(format).count(escaped) == variant.key(format).count(escaped) == 3


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_the_authors_dollars_are_not_checked_as_maths(format, tmp_path):
    path = tmp_path / f"key.{FORMATS[format]}"
    path.write_text(fixed(Question("fitted_value"), text=r"$1 + 1 = 3$ \(2 = 5\) 9%").key(format), encoding="utf-8")
    assert main(["check", "--strict", str(path)]) == 0


def test_doubled_braces_stand_for_braces():
    assert json.loads(fixed(Question("slope"), text="{{x}} is {x}").worksheet("json"))["text"] == "{x} is 7"


def test_a_question_in_json_has_the_keys_of_format_1():
    key = json.loads(fixed(Question("fitted_value", choices=True)).key("json"))
    [question], [details] = key["questions"], key["details"]["questions"]
    assert list(question) == ["number", "ask", "text", "choices", "answer", "letter", "working"]
    assert {tuple(choice) for choice in question["choices"]} == {("letter", "text", "mistake")}
    assert list(details) == ["points", "expected", "blocks", "key", "feedback"]


def test_an_unknown_format_is_refused():
    with pytest.raises(DataError, match="no format 'pdf'"):
        fixed(Question("slope")).key("pdf")


@pytest.mark.parametrize(
    ("name", "is_shown"), [("homework-3-tables", False), ("homework-4-factors", True), ("least-squares", True)]
)
def test_a_json_worksheet_holds_the_rows_only_if_the_sheet_shows_them(name, is_shown):
    variant = sample(name)[0]
    assert json.loads(variant.key("json"))["data"]
    assert bool(json.loads(variant.worksheet("json"))["data"]) == is_shown
