"""A row of totals or means is known by its numbers. pandas works them out here."""

import numpy as np
import pandas as pd
import pytest

from symreg import DataError, fit

GENERATOR = np.random.default_rng(1)
ROWS = pd.DataFrame({"x": GENERATOR.uniform(1, 90, 12).round(2), "y": GENERATOR.uniform(100, 900, 12).round(1)})
SUMMED_UP = {
    "a last total": (pd.concat([ROWS, ROWS.agg(["sum"])]), "row 14 holds the total"),
    "a first total": (pd.concat([ROWS.agg(["sum"]), ROWS]), "row 2 holds the total"),
    "a total of unrounded values": (pd.concat([ROWS, ROWS.agg(["sum"])]).round(), "row 14 holds the total"),
    "a total beside a mean": (pd.concat([ROWS, ROWS.agg({"x": "mean", "y": "sum"}).to_frame().T]), "row 14"),
    "a mean": (pd.concat([ROWS, ROWS.agg(["mean"])]).round(2), "row 14 holds the mean"),
    "a description": (pd.concat([ROWS, ROWS.describe()]), "row 15 holds the mean"),
}


@pytest.mark.parametrize("kind", SUMMED_UP)
def test_an_unlabelled_summary_is_refused(tmp_path, kind):
    table, message = SUMMED_UP[kind]
    table.to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(DataError, match=message):
        fit("y ~ x", tmp_path / "data.csv")


@pytest.mark.parametrize("xs", [[1, 2, 3], [10, 20, 30, 60], [1, 2, 4, 5, 3], [-1, 1, -1, 1, 0], [0, 1, 1, 2, 4]])
def test_a_small_table_whose_last_row_matches_by_chance_is_fitted(tmp_path, xs):
    (tmp_path / "data.csv").write_text("x,y\n" + "".join(f"{x},{2 * x}\n" for x in xs))
    assert fit("y ~ x", tmp_path / "data.csv").n == len(xs)
