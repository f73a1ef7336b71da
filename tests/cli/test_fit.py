"""``symreg fit``, as it is run from a shell."""

import json

import pytest

from symreg.cli import main

POSITIONS = "x,y\n0,1\n1,2\n2,2\n3,4\n4,5\n"  # 0.8 + x, with SSE = 0.8, Sxx = 10 and Syy = 10.8
UNITS = ["--unit", "x=seconds", "--unit", "y=metres"]


@pytest.fixture
def run(tmp_path, capsys):
    def run(formula, *options, content=POSITIONS, status=0):
        (tmp_path / "data.csv").write_text(content, encoding="utf-8")
        assert main(["fit", formula, str(tmp_path / "data.csv"), *options]) == status
        return capsys.readouterr()

    return run


def test_json_holds_each_term_with_its_estimate_error_and_unit(run):
    record = json.loads(run("y ~ x", *UNITS, "--format", "json").out)
    assert (record["n"], record["df"], record["exact"], record["sse"]) == (5, 3, True, 0.8)
    assert record["r_squared"] == pytest.approx(25 / 27)
    assert [[row[key] for key in ("term", "estimate", "standard_error", "unit")] for row in record["coefficients"]] == [
        ["1", 0.8, 0.4, "metres"],
        ["x", 1, pytest.approx((2 / 75) ** 0.5), "metres per second"],
    ]


def test_json_has_null_for_what_does_not_exist(run):
    record = json.loads(run("y = a + bx", "--format", "json", content="x,y\n1,3\n2,5\n").out)
    slope = record["coefficients"][1]
    assert (slope["name"], slope["estimate"]) == ("b", 2)
    assert [slope["standard_error"], slope["p_value"], slope["unit"], record["sigma"]] == [None] * 4


@pytest.mark.parametrize(("format", "mark"), [("text", "  "), ("markdown", "| "), ("latex", r"\begin{tabular}")])
def test_every_format_has_the_table(run, format, mark):
    output = run("y ~ x", *UNITS, "--format", format).out
    assert all(part in output for part in (mark, "0.163299", "0.925926", "metres per second"))


@pytest.mark.parametrize("format", ["text", "json", "markdown", "latex"])
@pytest.mark.parametrize(
    ("formula", "working"), [("y ~ x", "4 + 1 + 0 + 1 + 4"), ("y ~ x + I(x^2)", "Normal equations")]
)
def test_the_working_is_shown_only_when_asked_for(run, format, formula, working):
    assert working in run(formula, "--steps", "--format", format).out
    assert working not in run(formula, "--format", format).out


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + I(x^2)", "y ~ log(x + 1)", "y ~ 0 + x"])
def test_the_checker_finds_no_fault_in_the_printed_working(run, tmp_path, formula):
    (tmp_path / "fit.md").write_text(run(formula, *UNITS, "--steps", "--format", "markdown").out, encoding="utf-8")
    assert main(["check", str(tmp_path / "fit.md")]) == 0


def test_options_choose_the_reference_the_decimal_mark_and_the_rows(run):
    options = "--reference", "g=b", "--decimal", "comma", "--missing", "drop"
    content = "g\ty\na\t1,000\na\t3,000\nb\t5,000\nb\t\n"
    record = json.loads(run("y ~ g", *options, "--format", "json", content=content).out)
    assert (record["n"], record["dropped"], [row["estimate"] for row in record["coefficients"]]) == (3, 1, [5, -3])
    assert "dropped" in run("y ~ g", *options, content=content).out


@pytest.mark.parametrize(
    ("formula", "content", "message"),
    [("y ~ x^2", POSITIONS, "I(x^2)"), ("y ~ z", POSITIONS, "no column z"), ("y ~ x", POSITIONS + "5,\n", "row 7")],
)
def test_an_error_goes_to_standard_error_with_status_2(run, formula, content, message):
    printed = run(formula, content=content, status=2)
    assert (printed.out, message in printed.err) == ("", True)


def test_a_file_that_is_not_there_is_named(tmp_path, capsys):
    assert main(["fit", "y ~ x", str(tmp_path / "absent.csv")]) == 2
    assert "absent.csv" in capsys.readouterr().err


def test_weights_and_a_robust_covariance(run):
    """The weighted mean of 1 and 4 is 3, and HC0 gives it the variance (2² + 2²)/3²."""
    out = run("y ~ 1", "--weights", "w", "--covariance", "hc0", "--format", "json", content="y,w\n1,1\n4,2\n9,0\n").out
    record = json.loads(out)
    assert (record["n"], record["covariance"], record["coefficients"][0]["estimate"]) == (2, "HC0", 3)
    assert record["coefficients"][0]["standard_error"] == pytest.approx((8 / 9) ** 0.5)


def test_a_negative_weight_is_reported_by_its_line(run):
    assert "row 3 is negative" in run("y ~ 1", "--weights", "w", content="y,w\n1,1\n4,-2\n", status=2).err


def test_a_family(run):
    record = json.loads(run("y ~ 1", "--family", "poisson", "--link", "identity", "--format", "json").out)
    assert (record["family"], record["coefficients"][0]["estimate"]) == ("poisson", pytest.approx(2.8))
