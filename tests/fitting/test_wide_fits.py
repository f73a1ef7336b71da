"""A wide fit prints from bounds, and must print just what exact arithmetic does."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from in_fractions import dot, inverse, times

from symreg import fit, printoptions
from symreg.algebra.numeric import gram
from symreg.errors import DataError

UNITS = {"y ~ x*z": {"y": "metres", "x": "seconds", "z": "kilograms"}}


@pytest.fixture
def as_wide(monkeypatch):
    """Every fit goes the way of a wide one."""
    monkeypatch.setattr(gram, "_SMALL_COST", -1)


def data_of(seed, n=16):
    draw = np.random.default_rng(seed)
    x, z, y = draw.normal(size=(3, n))
    return {
        "x": x,
        "z": np.exp(5 * z),
        "y": y + x,
        "t": 2000 + np.arange(n),
        "w": draw.integers(1, 5, n) / 4,
        "g": [*("abc" * n)[: n - 1], "alone"],
        "u": np.resize([-1, 1], n),
        "v": np.resize([-1, -1, 1, 1], n),
        "short": np.resize([1.0000005, 2, 3.25, 4, 0, 1, 1.5, 7], n),
    }


def printed(found):
    tables = [found, found.summary(), found.anova(), found.leverage, found.cooks_distance]
    last = found.coefficient(found.coefficients[-1])
    numbers = [last, last.standard_error, last.round(2), found.r_squared, found.sigma, found.aic]
    if "1" in map(str, found.design().terms):
        numbers.append(found.vif(found.coefficients[-1]))
    tables += [*numbers, *map(float, numbers), *(own.expr for own in numbers), last.standard_error.steps]
    return list(map(str, [*tables, found.standardized_residuals, found.studentized_residuals]))


@pytest.mark.parametrize("digits", ["default", 3, 30])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x*z", {}),
        ("y ~ 0 + g + x", {"weights": "w"}),
        ("y ~ x + z", {"covariance": "HC1"}),
        ("y ~ t + I(t^2) + I(t^3) + I(t^4)", {}),
        ("y ~ log(z) + x", {}),
        ("short ~ u*v", {}),  # ties, and short values
        ("u ~ v", {}),  # exact zeros
    ],
)
def test_bounds_print_as_exact_values_do(formula, options, digits, monkeypatch):
    with printoptions(digits=digits):
        monkeypatch.setattr(gram, "_SMALL_COST", float("inf"))
        exactly = printed(fit(formula, data_of(1), units=UNITS.get(formula), **options))
        monkeypatch.setattr(gram, "_SMALL_COST", -1)
        assert printed(fit(formula, data_of(1), units=UNITS.get(formula), **options)) == exactly


@pytest.mark.parametrize("seed", range(3))
def test_values_are_those_of_elimination_in_fractions(seed, as_wide):
    data = data_of(seed)
    x, z, y, w = ([Fraction(repr(value)) for value in data[name].tolist()] for name in "xzyw")
    rows = [(1, a, b, a * b) for a, b in zip(x, z, strict=True)]
    weighted = [[own * row[j] for own, row in zip(w, rows, strict=True)] for j in range(4)]
    unscaled = inverse([[dot(left, [row[k] for row in rows]) for k in range(4)] for left in weighted])
    b = times(unscaled, times(weighted, y))
    residuals = [own - dot(row, b) for own, row in zip(y, rows, strict=True)]
    leverage = [own * dot(row, times(unscaled, row)) for own, row in zip(w, rows, strict=True)]
    mse = dot(w, [e**2 for e in residuals]) / 12
    cooks = [own * e**2 * h / (4 * mse * (1 - h) ** 2) for own, e, h in zip(w, residuals, leverage, strict=True)]

    found = pickle.loads(pickle.dumps(fit("y ~ x*z", data, weights="w")))
    assert [found.coefficient(f"beta_{j}").expr for j in range(4)] == b
    assert found.covariance == sympy.Matrix(unscaled) * mse
    assert found.test("beta_3 = 0").statistic.expr == b[3] ** 2 / (mse * unscaled[3][3])
    assert found.anova().terms[-1].sum_of_squares == b[3] ** 2 / unscaled[3][3]
    assert (found.leverage[3], found.cooks_distance[3]) == (leverage[3], cooks[3])
    assert np.asarray(found.residuals).tolist() == list(map(float, residuals))
    np.testing.assert_allclose(found.leverage, list(map(float, leverage)), rtol=1e-12)
    np.testing.assert_allclose(found.cooks_distance, list(map(float, cooks)), rtol=1e-11)


@pytest.mark.parametrize("n", [16, 9000])
def test_a_row_that_is_fitted_alone_has_no_residual_and_all_the_leverage(n, as_wide):
    found = fit("y ~ x + z + g", data_of(2, n))
    assert (np.asarray(found.residuals)[-1], np.asarray(found.leverage)[-1]) == (0, 1)
    assert np.flatnonzero(np.isnan(found.cooks_distance)).tolist() == [n - 1]


@pytest.mark.parametrize(("digits", "ending"), [(2, "x_17$"), (20, "x_17, to within floating-point precision")])
def test_the_first_collinear_term_of_many_is_named(digits, ending):
    columns = np.random.default_rng(3).normal(size=(31, 60)).round(digits)
    columns[20], columns[25] = (columns[3] + columns[17]).round(digits), columns[4]
    data = {f"x_{j}": column for j, column in enumerate(columns)}
    with pytest.raises(DataError, match=f"(?m)x_20 is collinear with x_3 and {ending}"):
        fit("x_30 ~ .", data)
