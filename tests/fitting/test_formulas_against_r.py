"""'~' formulas give R's fit or are refused. tests/reference/formulas.R generates the cases, with R's answers."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy

from symreg import DataError, Model, ModelError, NotationError, SymregError, UnitError, fit

REFERENCE = Path(__file__).parent.parent / "reference"
CASES = list(csv.DictReader((REFERENCE / "formulas.tsv").read_text().splitlines()[1:], delimiter="\t"))
ON_PURPOSE = ("does not square", "does not raise", "over whole columns", "offset even after", "only predictors")
DATA = {
    "x": range(1, 9),
    "L": [False, True] * 4,
    "z": [2, 1, 4, 3, 7, 5, 9, 6],
    "k": [1, 1, 2, 2, 4, 4, 1, 2],
    "y": [2, 7, 6, 13, 11, 19, 14, 25],
}


def outcome(case, data):
    try:
        found = fit(case["formula"], data)
    except SymregError as error:
        is_aliased = int(case["aliased"]) > 0
        return "refused" if is_aliased or any(words in error.problem for words in ON_PURPOSE) else error.problem
    weights = np.sin(np.outer([1, 2, 3], range(1, found.n + 1)))
    effects = found.anova().terms
    ours = {
        "df": [found.df],
        "fitted": weights @ np.asarray(found.fitted()),
        "term_df": [effect.df for effect in effects],
        "term_ss": [float(effect.sum_of_squares) for effect in effects],
    }
    for key, values in ours.items():
        if list(values) != pytest.approx(list(map(float, case[key].split())), rel=1e-6, abs=1e-6):
            return f"{key} differs"
    return "agrees"


def test_generated_formulas_give_the_fit_and_the_anova_of_r():
    data = pd.read_csv(REFERENCE / "formulas_data.csv").to_dict("list")
    outcomes = {case["formula"]: outcome(case, data) for case in CASES}
    assert {formula: own for formula, own in outcomes.items() if own not in ("agrees", "refused")} == {}
    assert list(outcomes.values()).count("agrees") > 400


@pytest.mark.parametrize(
    ("formula", "sse"),  # from R 4.2
    [
        ("y ~ x:L", 1.05),
        ("y ~ L + L:x", 0.70),
        ("y ~ 0 + L", 264.75),
        ("y ~ factor(k) + k:x", 11.64),
        ("y ~ z + (x - 1)", 5.41),
        ("y ~ x + offset(z) + offset(z)", 139.40),
    ],
)
def test_the_residual_sum_of_squares_of_r(formula, sse):
    assert float(fit(formula, DATA).sse) == pytest.approx(sse, abs=0.006)


def test_a_one_in_an_interaction_is_no_term():
    assert fit("y ~ (x + 1):z", DATA).sse == fit("y ~ I(x*z)", DATA).sse


@pytest.mark.parametrize("make", [np.array, pd.Series, pl.Series, lambda cells: pd.array(cells, dtype="boolean")])
def test_truth_values_of_any_type_are_a_factor(make):
    assert fit("y ~ 0 + L", DATA | {"L": make(DATA["L"])}).sse == 264.75


def test_truth_values_with_a_gap_are_a_factor_and_zeros_and_ones_are_not():
    assert fit("y ~ 0 + L", {"L": [True, None, False, False], "y": [1, 2, 3, 5]}, missing="drop").sse == 2
    assert fit("y ~ 0 + L", DATA | {"L": [0, 1] * 4}).sse == 537


def test_a_logical_keeps_its_name_and_takes_either_kind_of_value():
    assert fit("y ~ L", DATA).coefficient("L") == 16 - 8.25  # the means of the two groups
    means = fit("y ~ 0 + L", DATA)
    assert (means.predict(L=1), means.predict(L=True), means.predict(L=False)) == (16, 16, 8.25)


def test_a_logical_is_without_a_unit_like_any_indicator():
    assert str(fit("y ~ L", DATA, units={"y": "metres"}).coefficient("L").unit) == "metres"


def test_a_column_that_is_a_factor_and_a_number_takes_one_value():
    both = fit("y ~ factor(k) + k:x", DATA)
    assert both.predict(k=4, x=5).expr == both.fitted(DATA)[4] == both.fitted()[4]
    with pytest.raises(ModelError, match="no level"):
        both.predict(k=3, x=5)
    with pytest.raises(UnitError, match="both a factor and a number"):
        fit("y ~ factor(k) + k:x", DATA, units={"k": "hours"})


def test_coefficients_are_numbered_as_written_but_enter_by_degree():
    found = fit("y ~ x*z + k", DATA)
    assert found.coefficient("beta_3") == found.coefficient("x:z")
    assert found.anova().terms[2].sum_of_squares == (
        fit("y ~ x + z", DATA).sse.expr - fit("y ~ x + z + k", DATA).sse.expr
    )


def test_pi_is_a_column_if_there_is_one(tmp_path):
    (path := tmp_path / "rates.csv").write_text("pi,y\n1,3\n2,9\n3,19\n")
    assert fit("y ~ I(pi^2)", path).coefficient("beta_1") == 2
    assert fit("pi ~ x", {"x": [1, 2], "pi": [3, 5]}).coefficient("x") == 2
    assert Model("y ~ pi + I(pi^2)").mean.has(sympy.Symbol("pi") ** 2)
    assert Model("y ~ sin(pi*x)").mean.has(sympy.pi)


@pytest.mark.parametrize(
    ("written", "meant"),
    [("pmin(z*30,100)", "pmin(z*30, 100)"), ("log(x, base=2)", "log2(x)"), ("np.maximum(x, 3)", "pmax(x, 3)")],
)
def test_arguments_are_read_as_code(written, meant):
    assert Model(f"y ~ {written}").mean == Model(f"y ~ {meant}").mean


@pytest.mark.parametrize(
    ("formula", "culprit"),
    [
        ("y ~ I(x*min(z, 3))", "min"),
        ("y ~ max(x - 3, 0)", "max"),
        ("y ~ 1:x", "1:x"),
        ("y ~ z + x:offset(k)", "x:offset(k)"),
        ("y ~ x - offset(z)", "offset(z)"),
        ("y ~ I(5L*x)", "5L"),
        ("y ~ I(x - x[1])", "["),
        ("y ~ I(x^-z^2)", "^-z^"),
        ("y ~ relevel(factor(k), ref=2)", "relevel(factor(k), ref=2)"),
    ],
)
def test_what_r_reads_in_a_way_of_its_own_is_refused(formula, culprit):
    with pytest.raises(NotationError) as caught:
        fit(formula, DATA)
    assert caught.value.span.text == culprit


def test_a_fit_in_which_r_leaves_a_coefficient_out_is_refused():
    with pytest.raises(DataError, match="collinear"):
        fit("y ~ L:I(x > 4)", DATA)
