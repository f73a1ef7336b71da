"""Workbooks and Parquet. The line through the points (0.5, 1), (1.5, 2.75) and (2.5, 4) is 1/3 + 1.5x.

LibreOffice 7.4 saved the files in ``saved``. Their second sheet has a merged title, a table from C5, and a source.
"""

import contextlib
import random
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from sympy import Rational

from symreg import DataError, DataFile, Model, SymregError, Unit, fit
from symreg.cli import main
from symreg.data.tables.reading import read_as_typed

SAVED = Path(__file__).parent / "saved"
ROWS = [("x", "y"), (0.5, 1), (1.5, 2.75), (2.5, 4)]
LINE = [Rational(1, 3), Rational(3, 2)]


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


@pytest.fixture(params=["xlsx", "xls", "ods"])
def shops(request):
    return SAVED / f"shops.{request.param}"


@pytest.fixture
def workbook(tmp_path):
    def save(name="book.xlsx", **sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ typed"])
def test_values_are_those_stored_whether_typed_as_text_or_worked_out(shops, formula):
    assert estimates(fit(formula, shops)) == LINE


@pytest.mark.parametrize(("name", "total", "unit"), [("rate", "50.5", "percent"), ("price", "3000.5", "dollars")])
def test_a_format_gives_its_unit(shops, name, total, unit):
    mean = fit(f"{name} ~ 1", shops).coefficient("1")
    assert (mean.expr, mean.unit) == (Rational(total) / 3, Unit(unit))


@pytest.fixture
def formatted(tmp_path):
    def mean(heading, value, formats):
        book = openpyxl.Workbook()
        book.active["A1"] = heading
        for row, code in enumerate(formats, 2):
            book.active.cell(row, 1, value).number_format = code
        book.save(tmp_path / "formats.xlsx")
        return fit("y ~ 1", tmp_path / "formats.xlsx").coefficient("1")

    return mean


def test_formats_are_read_down_a_long_column(formatted):
    assert formatted("y", 0.07, ["0%"] * 1010).expr == 7
    with pytest.raises(DataError, match="row 1012 of column y"):
        formatted("y", 0.07, ["0%"] * 1010 + ["General"])


@pytest.mark.parametrize(
    ("code", "unit"),
    [("[$€-407]#,##0", "€"), ('"$"#,##0_);[Red]("$"#,##0)', "$"), ("[$R$-416] 0", None), ('"$"0.0"M"', None)],
)
def test_only_a_plain_sign_gives_a_unit(formatted, code, unit):
    mean = formatted("y", 2000, [code] * 2)
    assert (mean.expr, mean.unit) == (2000, unit and Unit(unit))


def test_numbers_that_are_shown_in_thousands_under_such_a_heading_are_refused(formatted):
    assert formatted("y", 2000, ["#,##0,"] * 2).expr == formatted("y ($1000s)", 2000, ["#,##0"] * 2).expr == 2000
    with pytest.raises(DataError, match="that it shows, or of those that it stores"):
        formatted("y ($1000s)", 2000, ["#,##0,"] * 2)


def test_truth_values_are_zero_and_one(shops):
    assert fit("open ~ 1", shops).coefficient("1").expr == Rational(2, 3)


@pytest.mark.parametrize("name", ["shops.xlsx", "shops.xls"])
def test_a_word_merged_down_a_column_is_in_each_row(name):
    assert estimates(fit("y ~ region", SAVED / name)) == [Rational(15, 8), Rational(17, 8)]


@pytest.mark.parametrize(("name", "message"), [("ratio", "row 7 of column ratio holds '#DIV/0!'"), ("day", "row 6")])
def test_errors_and_dates_are_neither_numbers_nor_missing(shops, name, message):
    with pytest.raises(DataError, match=message):
        fit(f"y ~ {name}", shops, missing="drop")


@pytest.mark.parametrize("x", [3, "=A4+1"])
def test_a_formula_with_no_saved_value_is_not_missing(workbook, x):
    with pytest.raises(DataError, match="row 5 of column y holds a formula with no saved result"):
        fit("y ~ x", workbook(only=[*ROWS, (x, "=A5*2")]), missing="drop")


def test_a_sheet_must_be_named_where_two_would_do(workbook, capsys):
    path = workbook(first=[("x", "y"), (0, 0), (1, 1)], second=ROWS)
    with pytest.raises(DataError, match="any of the sheets 'first', 'second'"):
        fit("y ~ x", path)
    with pytest.raises(DataError, match="Its sheets are: 'first', 'second'"):
        fit("y ~ x", path, sheet="third")
    assert estimates(fit("y ~ x", path, sheet="second")) == LINE
    assert main(["fit", "y ~ x", str(path), "--sheet", "second"]) == 0
    assert "1.5 x" in capsys.readouterr().out


def test_any_call_that_takes_data_takes_a_sheet(workbook):
    file = DataFile(workbook(first=[("x", "y"), (0, 0), (1, 1)], second=ROWS), sheet="second")
    assert list(Model("y = 2 x").fitted(file)) == [1, 3, 5]
    assert fit("y ~ x", file).sse_on(file).expr == Rational(1, 24)
    assert Model("y = b0 + b1 x").estimators()["b1"].at(file).expr == LINE[1]


def test_the_content_and_not_the_suffix_tells_the_kind(workbook, tmp_path):
    (text := tmp_path / "TEXT.XLS").write_text("\n".join(f"{x}\t{y}" for x, y in ROWS))
    assert estimates(fit("y ~ x", workbook("book.csv", only=ROWS))) == estimates(fit("y ~ x", text)) == LINE
    with pytest.raises(DataError, match="no sheets"):
        fit("y ~ x", text, sheet="only")


@pytest.fixture
def parquet(tmp_path):
    columns = {
        "X (hours)": [0.5, 1.5, 2.5],
        "y": [Decimal(cell) for cell in ("1.00", "2.75", "4.00")],
        "price": ["$0.50", "$1.50", "$2.50"],
        "size": pl.Series(["small", "large", "large"], dtype=pl.Enum(["small", "large"])),
    }
    pl.DataFrame(columns).write_parquet(tmp_path / "data.parquet")
    return tmp_path / "data.parquet"


def test_parquet_keeps_its_types_and_follows_the_rules_for_headings_and_text(parquet):
    assert estimates(fit("y ~ x", parquet)) == estimates(fit("y ~ price", parquet)) == LINE
    assert estimates(fit("y ~ size", parquet)) == [1, Rational(19, 8)]


def test_a_damaged_workbook_gives_a_fit_or_an_error_of_ours(shops, tmp_path):
    whole, chance, path = shops.read_bytes(), random.Random(1), tmp_path / shops.name
    for at in chance.sample(range(4, len(whole)), 10):
        path.write_bytes(whole[:at] + chance.randbytes(2) + whole[at + 2 :])
        with contextlib.suppress(SymregError):
            fit("y ~ x", path)
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(DataError, match="as a workbook"):
        fit("y ~ x", path)


def test_a_parquet_file_that_was_cut_short_is_refused(parquet):
    parquet.write_bytes(parquet.read_bytes()[:-20])
    with pytest.raises(DataError, match="as Parquet"):
        fit("y ~ x", parquet)


def test_responses_come_as_they_were_typed(workbook):
    path = workbook(form=[("student", "Q1", "Q2"), (1001, 2.5, "3 km"), ("Ann Lee",)], roll=[("student",), (1001,)])
    with pytest.raises(DataError, match="any of the sheets"):
        read_as_typed(DataFile(path), ["student"])
    _, rows = read_as_typed(DataFile(path, sheet="form"), ["student"])
    assert rows == {2: ("1001", "2.5", "3 km"), 3: ("Ann Lee", "", "")}


def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_read(workbook, monkeypatch):
    monkeypatch.setattr("symreg.data.tables.workbooks.MAX_CELLS", 100)
    with pytest.raises(SymregError, match="Clear any stray cell far out in 'Data'"):
        fit("y ~ x", workbook(Data=[*ROWS, [*[None] * 30, "a"]]))
