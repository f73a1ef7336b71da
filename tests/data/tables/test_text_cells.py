"""Columns of text hold exactly the numbers that Python's Fraction reads in them."""

from fractions import Fraction

import pandas as pd
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symreg import DataError, fit
from symreg.data.tables.text_cells import TextCells

DIGITS = st.text("0123456789", max_size=22)
NUMBERS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "-", "+"]),
    DIGITS.filter(bool),
    st.just("") | DIGITS.map(".{}".format),
    st.just("") | st.builds("{}{:+03}".format, st.sampled_from("eE"), st.integers(-45, 45) | st.integers(-200, 200)),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(NUMBERS | st.sampled_from(["NA", None]), min_size=1, max_size=6))
@example(["0." + "123456789" * 5, "1", "NA"])
@example(["-1.2345678901234567e-25", "98765432109876543", ".5", "1e-400"])
def test_every_digit_is_kept(cells):
    column, missing = TextCells("x", pl.Series(cells, dtype=pl.String), range(len(cells))).read()
    found = [None if missing is not None and missing[at] else column.item(at) for at in range(len(cells))]
    assert found == [None if cell in ("NA", None) else Fraction(cell) for cell in cells]


@pytest.mark.parametrize("container", [list, pd.Series, pl.Series])
def test_a_long_column_of_text_in_memory(container):
    cells, y = [f"{k}.5" for k in range(6000)], range(1, 12_000, 2)
    assert fit("y ~ x", {"x": container(cells), "y": y}).coefficient("x") == 2
    with pytest.raises(DataError, match="row 6000 of column x holds '2o'"):
        fit("y ~ x", {"x": container([*cells[:-1], "2o"]), "y": y})


@pytest.mark.parametrize("container", [list, pd.Series, pl.Series, pd.Categorical])
def test_a_repeated_cell_is_reported_in_its_own_row(container):
    with pytest.raises(DataError, match="row 4 of column g"):
        fit("y ~ g", {"g": container(["a", "a", None, "#REF!", "#REF!"]), "y": range(5)})
