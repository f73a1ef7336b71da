"""``symreg derive``, as it is run from a shell."""

import re
import subprocess
import sys

import pytest

from symreg import Model, check
from symreg.cli import main

SCORE = "y = 12 + 3x - 0.5x^2"
UNITS = ["--unit", "y=points", "--unit", "x=hours"]


@pytest.fixture
def derive(capsys):
    def run(*arguments):
        assert main(["derive", *arguments]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_every_format_has_units_changes_and_special_cases(derive, format):
    output = derive(SCORE, *UNITS, "--format", format).lower()
    for words in ("points per squared hour", "difference", "second difference", "derivative", "special cases"):
        assert words in output


@pytest.mark.parametrize("value", ["x=2", "x=120 minutes"])
def test_a_point_gives_the_mean_the_change_and_the_slope_there(derive, value):
    output = derive(SCORE, *UNITS, "--at", value)
    for answer in ("= 16 points\n", "= 0.5 points\n", "= 1 point per hour\n"):
        assert answer in output


def test_a_product_term_gets_mixed_changes_and_the_additive_special_case(derive):
    output = derive("y ~ x * z")
    assert "Mixed derivative" in output
    assert re.search(r"beta_3 = 0 +y = beta_0 \+ beta_1 x \+ beta_2 z( \+ epsilon)?\n", output)


def test_a_knot_is_explained_and_the_rest_is_still_derived(derive):
    output = derive("y = 1 + 2 max(0, x - 3)", "--at", "x=3")
    assert re.search("0 from the left.* 2 from the right", output)
    assert "special cases" in output


def test_the_maths_in_the_markdown_passes_the_check(derive):
    output = derive(SCORE, *UNITS, "--at", "x=2", "--format", "markdown")
    blocks = re.findall(r"\\begin\{aligned\}.*?\\end\{aligned\}", output, re.DOTALL)
    model = Model(SCORE, units={"y": "points", "x": "hours"})
    assert blocks
    assert [block for block in blocks if not check(block, given=model)] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["y = b0 + * x"], "^"),
        (["y ~ x^2"], "I(x^2)"),
        (["y = 9^9^9 x"], "limited"),
        ([SCORE, "--at", "z=1"], "z"),
        ([SCORE, *UNITS, "--at", "x=3 kg"], "hours"),
        ([SCORE, "--unit", "w=hours"], "w"),
    ],
)
def test_bad_input_gets_a_message_and_no_partial_output(capsys, arguments, words):
    assert main(["derive", *arguments]) == 2
    output, message = capsys.readouterr()
    assert output == ""
    assert words in message


def test_a_malformed_option_says_what_to_write(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["derive", SCORE, "--unit", "hours"])
    assert "NAME=VALUE" in capsys.readouterr().err


def test_the_module_runs_as_a_program_and_shows_no_traceback():
    finished = subprocess.run([sys.executable, "-m", "symreg", "derive", "y = (x"], capture_output=True, text=True)
    assert finished.returncode == 2
    assert "y = (x" in finished.stderr
    assert "Traceback" not in finished.stderr
