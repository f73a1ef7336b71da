"""A row of totals or means is known by its numbers. pandas works them out here."""

import itertools

import numpy as np
import pandas as pd
import pytest

from symreg import DataError, Model, fit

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


def test_a_total_is_refused_in_a_weighted_fit(tmp_path):
    rows = ROWS.assign(w=range(1, 13))
    pd.concat([rows, rows.agg(["sum"])]).to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(DataError, match="row 14 holds the total"):
        fit("y ~ x", tmp_path / "data.csv", weights="w")


def test_the_centre_point_of_an_experiment_is_no_mean(tmp_path):
    runs = pd.DataFrame([*itertools.product((150, 200), (100, 200), (30, 60)), (175, 150, 45)], columns=list("uvw"))
    runs.assign(y=[60.1, 71.3, 65.2, 80.4, 59.9, 70.7, 66.8, 79.6, 69.3]).to_csv(tmp_path / "data.csv", index=False)
    assert fit("y ~ u + v + w", tmp_path / "data.csv").n == 9


def test_the_last_of_some_doubled_doses_is_no_total(tmp_path):
    pd.DataFrame({"x": 2 ** np.arange(14)}).to_csv(tmp_path / "data.csv", index=False)
    assert len(Model("y = 2 + 3 x").fitted(tmp_path / "data.csv")) == 14


@pytest.mark.parametrize(
    ("label", "statistic"),
    [("Avg.", "mean"), ("Median", "median"), ("SD", "std"), ("n", "count"), ("Max", "max"), ("SEM", "sem")],
)
def test_a_label_counts_if_the_numbers_bear_it_out(tmp_path, label, statistic):
    rows = ROWS.rename(index="id{}".format)
    pd.concat([rows, rows.agg([statistic]).round(1).set_axis([label])]).to_csv(tmp_path / "data.csv")
    with pytest.raises(DataError, match=f"row 14 is labelled '{label}'"):
        fit("y ~ x", tmp_path / "data.csv")
    rows.rename(index={"id11": label}).to_csv(tmp_path / "data.csv")
    assert fit("y ~ x", tmp_path / "data.csv").n == 12


def test_the_subtotals_of_a_spreadsheet_are_refused(tmp_path):
    (tmp_path / "data.csv").write_text("id,x,y\nA,1,13\nA,2,17\nA Total,3,30\nB,5,25\nB,8,31\nB Total,13,56\n")
    with pytest.raises(DataError, match="row 4 is labelled 'A Total'"):
        fit("y ~ x", tmp_path / "data.csv")
