"""Columns, frames and quantities. The line through these points is 0.08 + x."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pint
import polars as pl
import pytest
from sympy import Rational

from symreg import DataError, Unit, UnitError, fit

X, Y = [0, 0.1, 0.2, 0.3, 0.4], [0.1, 0.2, 0.2, 0.4, 0.5]
LINE = [Rational("0.08"), 1]


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


@pytest.fixture(scope="module")
def quantity():
    return pint.UnitRegistry().Quantity


@pytest.mark.parametrize(
    "data",
    [
        pytest.param({"x": X, "y": tuple(Y)}, id="sequences"),
        pytest.param({"x": map(str, X), "y": [Decimal(str(y)) for y in Y]}, id="text and decimals"),
        pytest.param({"x": [Fraction(k, 10) for k in range(5)], "y": pd.Series(Y)}, id="fractions and a series"),
        pytest.param({"x": np.array(X, dtype=np.float32), "y": np.array(Y)}, id="arrays"),
        pytest.param(np.rec.fromarrays([X, Y], names="x,y"), id="records"),
        pytest.param(pd.DataFrame({"x": X, "y": Y, "unused": None}, index=[*"edcba"]), id="pandas"),
        pytest.param(pd.DataFrame({"x": X, "y": Y}).convert_dtypes(), id="nullable pandas"),
        pytest.param(pl.DataFrame({"x": X, "y": Y}, strict=False), id="polars"),
    ],
)
def test_every_container_gives_the_same_exact_fit(data):
    assert estimates(fit("y ~ x", data)) == LINE


@pytest.mark.parametrize("last", [2**70 + 1, 2**53 + 1, 7, 7.0])
@pytest.mark.parametrize("gap", [[], [None]])
def test_a_list_keeps_its_whole_numbers_exact(last, gap):
    data = {"x": [0, 1, *gap], "y": [0, last, *gap]}
    assert fit("y ~ x", data, missing="drop").coefficient("x").expr == int(last)


def test_a_dot_stands_for_the_other_columns():
    assert estimates(fit("y ~ .", {"Y": Y, "x": X})) == LINE


def test_pint_arrays_bring_their_units(quantity):
    slope = fit("y ~ x", {"x": quantity(X, "hour"), "y": quantity(Y, "km")}).coefficient("x")
    assert (slope.expr, slope.unit) == (1, Unit("km per hour"))


def test_pint_arrays_convert_exactly_to_the_units_of_the_model(quantity):
    data = {"T": quantity([32, 50, 64.4], "degF"), "y": [10, 30, 46]}
    assert estimates(fit("y ~ T", data, units={"T": "°C"})) == [10, 2]
    with pytest.raises(UnitError, match="T is measured in hours"):
        fit("y ~ T", data, units={"T": "hours"})


def test_a_list_of_quantities_in_mixed_units_converts_exactly(quantity):
    data = {"x": [quantity(1, "hour"), quantity(20, "minute"), quantity(40, "minute")], "y": [3, 1, 2]}
    assert estimates(fit("y ~ x", data)) == [0, 3]


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical(["low", "high"] * 2, ["low", "high"]),
        pl.Series(["low", "high"] * 2, dtype=pl.Enum(["low", "high"])),
    ],
    ids=["pandas", "polars"],
)
def test_the_first_declared_category_is_the_reference(column):
    frame = pl.DataFrame if isinstance(column, pl.Series) else pd.DataFrame
    assert estimates(fit("y ~ g", frame({"g": column, "y": [1, 4, 3, 6]}))) == [2, 3]


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_truth_values_are_zero_and_one(container):
    assert estimates(fit("y ~ d", {"d": container([False, True] * 2), "y": [1, 4, 3, 6]})) == [2, 3]


@pytest.mark.parametrize(
    "column",
    [
        [*X, None],
        [*X, float("nan")],
        [*X, "NA"],
        [*X, pd.NA],
        np.array([*X, np.nan]),
        np.ma.array([*X, 9], mask=[0] * 5 + [1]),
        pd.Series([*X, None], dtype="Float64"),
        pl.Series([*X, None], dtype=pl.Float64),
    ],
)
def test_a_missing_value_names_its_row_unless_it_is_dropped_and_counted(column):
    data = {"x": column, "y": [*Y, 7]}
    with pytest.raises(DataError, match="x is missing in row 6"):
        fit("y ~ x", data)
    fitted = fit("y ~ x", data, missing="drop")
    assert (estimates(fitted), fitted.n, fitted.dropped_rows) == (LINE, 5, (6,))
    assert "1 row with missing values dropped" in repr(fitted)


def test_a_level_goes_with_its_dropped_rows():
    assert estimates(fit("y ~ g", {"g": [*"abcbc", None], "y": [None, 1, 4, 3, 6, 9]}, missing="drop")) == [2, 3]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": [1, "2o", 3], "y": [1, 2, 3]}, "row 2 of column x holds '2o'"),
        ({"x": [1, 2, np.inf], "y": [1, 2, 3]}, "row 3 of column x"),
        ({"x": ["a", "b", "A"], "y": [1, 2, 3]}, "only in case"),
        ({"x": [1, 2, 3], "y": [*"abc"]}, "row 1 of column y"),
        ({"x": [1, 2], "y": [1, 2, 3]}, "x has 2 rows"),
        ({"x": [], "y": []}, "no rows"),
        ({"z": [1], "y": [1]}, "no column x"),
        ({"x": 1, "y": [1]}, "not a list"),
        ({"x": np.eye(2), "y": [1, 2]}, "2 dimensions"),
        (pd.DataFrame({"x": pd.date_range("2020", periods=3), "y": [1, 2, 3]}), "dates"),
        ([[1, 2], [3, 4]], "cannot read data"),
    ],
)
def test_unusable_data_are_refused_with_the_cause(data, message):
    with pytest.raises(DataError, match=message):
        fit("y ~ x", data)
