"""Weighted least squares, and the robust covariances."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sympy import Matrix, Rational, diag

from symreg import DataError, ModelError, fit

DATA = {"x": [1, 2, 3, 4, 5, 7], "y": [2, 4, 5, 4, 7, 12], "w": [1, 2, 3, 1, 2, 2]}
KINDS = ("HC0", "HC1", "HC2", "HC3")


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


def test_whole_weights_are_repeated_rows():
    repeated = fit("y ~ x", {name: np.repeat(column, DATA["w"]) for name, column in DATA.items()})
    weighted = fit("y ~ x", DATA, weights="w")
    assert (estimates(weighted), weighted.sse, weighted.r_squared) == (
        estimates(repeated),
        repeated.sse,
        repeated.r_squared,
    )
    assert (weighted.n, weighted.df) == (6, 4)


@pytest.mark.parametrize("model", ["y ~ x", "y = a + b x"])
@pytest.mark.parametrize("weights", ["1/x", "the w", [Rational(1, x) for x in DATA["x"]]], ids=str)
def test_weights_are_a_formula_a_name_or_values(model, weights):
    data = DATA | {"the w": [Rational(1, x) for x in DATA["x"]]}
    X, W = Matrix([[1, x] for x in DATA["x"]]), diag(*data["the w"])
    assert estimates(fit(model, data, weights=weights)) == list((X.T * W * X).solve(X.T * W * Matrix(DATA["y"])))


def test_sums_are_exact_over_many_chunks_of_long_numbers():
    generator = np.random.default_rng(0)
    y, w = (generator.integers(1, 10**17, 20_000).tolist() for _ in range(2))
    mean = Rational(sum(a * b for a, b in zip(y, w, strict=True)), sum(w))
    assert estimates(fit("y ~ 1", {"y": y}, weights=w)) == [mean]


def test_a_row_of_zero_weight_has_a_residual_but_does_not_count():
    weighted = fit("y ~ x", DATA, weights=[1, 1, 1, 1, 1, 0])
    without = fit("y ~ x", {name: column[:5] for name, column in DATA.items()})
    assert (weighted.n, weighted.covariance, weighted.ranges) == (5, without.covariance, without.ranges)
    assert weighted.residuals[5] == 12 - sum(b * t for b, t in zip(estimates(without), (1, 7), strict=True))
    assert list(weighted.leverage) == list(without.leverage)


@pytest.mark.parametrize(
    ("weights", "problem"),
    [
        ([1, 1, -2, 1, 1, 1], "weight in row 3 is negative"),
        ([1, None, 1, 1, 1, 1], "weight is missing in row 2"),
        (np.array([1, np.inf, 1, 1, 1, 1]), "not finite"),
        ([0] * 6, "every weight is zero"),
        ([1, 2], "has 2"),
        (list("abcdef"), "must be numbers"),
        (2, "not a list"),
        ("v", "no column v"),
        ("1/(x - 3)", "no finite value in row 3"),
    ],
)
def test_bad_weights_are_refused(weights, problem):
    with pytest.raises(DataError, match=problem):
        fit("y ~ x", DATA, weights=weights)


def test_weights_stay_with_their_rows_when_some_are_dropped():
    dropped = fit("y ~ x", DATA | {"y": [None, *DATA["y"][1:]]}, weights=[*DATA["w"][:5], None], missing="drop")
    assert estimates(dropped) == estimates(fit("y ~ x", {name: own[1:5] for name, own in DATA.items()}, weights="w"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_sandwich_is_exact(kind):
    X, W, y = Matrix([[1, x] for x in DATA["x"]]), diag(*DATA["w"]), Matrix(DATA["y"])
    bread = (X.T * W * X).inv()
    hat = X * bread * X.T * W
    e, power = W * (y - hat * y), {"HC2": 1, "HC3": 2}.get(kind, 0)
    meat = X.T * diag(*(e[i] ** 2 / (1 - hat[i, i]) ** power for i in range(6))) * X
    fitted = fit("y ~ x", DATA, weights="w", covariance=kind)
    assert fitted.covariance == bread * meat * bread * (Rational(6, 4) if kind == "HC1" else 1)
    assert fitted.coefficient("x").standard_error.is_exact


def test_a_large_sandwich_is_approximate_and_survives_ill_conditioning():
    generator = np.random.default_rng(1)
    data = pd.DataFrame({"u": generator.integers(-10, 10, 300), "y": generator.normal(size=300)})
    theirs = smf.ols("y ~ u + I(u**2) + I(u**3)", data).fit(cov_type="HC3")
    cubic = fit("y ~ x + I(x^2) + I(x^3)", data.assign(x=data.u + 10**6), covariance="HC3").coefficient("x^3")
    assert (cubic.is_exact, cubic.standard_error.is_exact) == (True, False)
    assert float(cubic.standard_error) == pytest.approx(theirs.bse.iloc[3], rel=1e-10)


def test_a_wide_robust_fit_has_walds_test():
    data = pd.DataFrame(np.random.default_rng(2).normal(size=(120, 21))).add_prefix("v")
    theirs = smf.ols("v0 ~ " + " + ".join(data.columns[1:]), data).fit(cov_type="HC3")
    assert float(fit("v0 ~ .", data, covariance="HC3").anova().regression.test.statistic) == pytest.approx(
        theirs.fvalue
    )


@pytest.mark.parametrize("rows", [6, 200])
def test_a_leverage_of_one_leaves_no_hc3(rows):
    with pytest.raises(DataError, match="row 1 has a leverage of 1"):
        fit("y ~ D", {"D": [1] + [0] * (rows - 1), "y": range(rows)}, covariance="HC3")


def test_a_robust_error_shows_no_classical_formula_after_any_change():
    fitted = fit("y ~ x + w", DATA, covariance="HC1", units={"x": "hours", "y": "m"})
    for changed in (fitted, fitted.center("x"), fitted.convert(x="minutes"), fitted.restrict("w = 0")):
        error = changed.coefficient("beta_1").standard_error
        assert "HC1" in repr(error.steps) and "MSE" not in repr(error.steps)
        assert "one variance" not in " ".join(error.assumptions)


@pytest.mark.parametrize("formula", ["y ~ x + w", "y ~ 0 + x + w", "y ~ 0 + C(w)"])
def test_a_robust_analysis_of_variance_has_walds_test_alone(formula):
    data = pd.DataFrame(DATA).assign(w=[1, 1, 2, 2, 3, 3])
    table, theirs = fit(formula, data, covariance="HC1").anova(), smf.ols(formula, data).fit(cov_type="HC1")
    wald = theirs.f_test([[1, -1, 0], [1, 0, -1]]).fvalue if "C" in formula else theirs.fvalue
    assert float(table.regression.test.statistic) == pytest.approx(wald)
    assert {row.test for row in table.terms} == {None}


def test_a_robust_comparison_with_an_offset_is_the_test_of_that_value():
    large = fit("y ~ x + w", DATA, covariance="HC2")
    assert large.compare(fit("y ~ w + offset(2*x)", DATA)).statistic == large.test("x = 2").statistic


@pytest.mark.parametrize(
    ("ask", "problem"),
    [
        (lambda: fit("y ~ x", DATA, weights="w").predict(x=2).prediction_limits(), "new observation"),
        (lambda: fit("y ~ x", DATA, covariance="HC0").predict(x=2).prediction_limits(), "new observation"),
        (lambda: fit("y ~ x", DATA, weights="w").sxx, "unweighted"),
        (lambda: fit("y ~ x", DATA, weights="w").estimators(), "weighted"),
        (lambda: fit("y ~ x", DATA, weights="w").compare(fit("y ~ 1", DATA)), "the weight differs"),
        (lambda: fit("y ~ x", DATA).compare(fit("y ~ 1", DATA, covariance="HC0")), "only the smaller"),
        (lambda: fit("y ~ x", DATA, covariance="robust"), "must be"),
    ],
)
def test_what_does_not_hold_for_such_a_fit_is_refused(ask, problem):
    with pytest.raises((ModelError, DataError), match=problem):
        ask()
