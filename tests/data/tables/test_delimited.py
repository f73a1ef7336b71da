"""Files as spreadsheets save them. The line through the clean file's points is 1/3 + 1.5x."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from symreg import DataError, SymregError, Unit, fit

CLEAN = "x,y\n0.5,1\n1.5,2.75\n2.5,4\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
LINE = [Rational(1, 3), Rational(3, 2)]


@pytest.fixture(scope="module")
def fit_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "data.csv"

    def run(content, formula="y ~ x", **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return fit(formula, path, **options)

    return run


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": ("Données – été\n" + EUROPEAN).replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decimal commas": EUROPEAN,
    "decimal commas with tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": 'x,y\n"0,5",1\n"1,5","2,75"\n"2,5",4',
    "semicolons with points": CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + EUROPEAN,
    "spaces and case": CLEAN.replace("x,y", " X , Y "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,\n\n"),
    "title": "Growth of y, by x\nMarch 2020,\n\n" + CLEAN,
    "empty columns": "," + CLEAN.replace("\n", ",,\n,"),
    "notes over two lines": 'x,note,y\n0.5,"a, b\nc",1\n1.5,,2.75\n2.5,#REF!,4\n',
    "exponents": "x,y\n5E-01,1\n1.5e0,+2.75\n2.5,4.\n",
    "source": CLEAN + "Source: Census, 2020\n",
    "notes": CLEAN + "\nNotes:\n1. Provisional, and revised, twice\n* estimated\n",
    "phrase under the table": CLEAN + "Exported on 1 March 2020,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "full-width forms": CLEAN.replace("x", "x（max）").replace("0.5", "０．５"),
    "sentence with a year": CLEAN + "\nTaken from the census, 2020\n",
    "inches": 'size,x,y\n5" pipe,0.5,1\n6 cm,1.5,2.75\n7" pipe,2.5,4\n',
    "spaces around quotes": 'g, x, y\n "a, b" , "0.5", 1\nc, 1.5, 2.75\nd, 2.5, 4\n',
    "row names": '"x" "y"\n"1" 0.5 1\n"2" 1.5 2.75\n"3" 2.5 4\n',
    "a start like a compressed file's": "x^2,x,y\n0,0.5,1\n0,1.5,2.75\n0,2.5,4\n",
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "a pandas index": "x y\n0 0.5 1\n1 1.5 2.75\n2 2.5 4\n",
    "numbered columns": CLEAN.replace("x,y", "x,y\n(1),(2)"),
    "a Markdown table": "| x | y |\n|---:|---:|\n| 0.5 | 1 |\n| 1.5 | 2.75 |\n| 2.5 | 4 |\n",
    "reais and kroner": "x;y\nR$ 0,5;1 kr\nR$ 1,5;2,75 kr\nR$ 2,5;4 kr\n",
    "aligned with spaces": "x     y\n0.5   1\n1.5   2.75\n2.5   4\n",
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_saved_file_fits_as_the_clean_one_does(fit_file, kind):
    assert estimates(fit_file(SAVED[kind])) == LINE


def test_a_heading_gives_its_unit_and_matches_despite_spaces(fit_file):
    content = CLEAN.replace("x,y", "Study Time (hours),Température [°C]").encode("cp1252")
    slope = fit_file(content, "température ~ study_time", units={"study_time": "minutes"}).coefficient("study_time")
    assert (slope.expr, slope.unit) == (Rational(1, 40), Unit("°C per minute"))


def test_money_keeps_its_sign_and_currency(fit_file):
    fitted = fit_file('x,y\n0,"($1,000.50)"\n1,"$2,000.00"\n')
    assert estimates(fitted) == [Rational("-1000.5"), Rational("3000.5")]
    assert fitted.coefficient("1").unit == Unit("dollars")


@pytest.mark.parametrize(
    ("delimiter", "cell", "value", "unit"),
    [
        (",", "$250,000", 250_000, "dollars"),
        (",", " $ (1,234.50)", -1234.5, "dollars"),
        (",", " $ -   ", 0, "dollars"),
        (",", "−£3", -3, "£"),
        (",", "12,34,567", 1_234_567, ""),
        (",", "-5.5%", -5.5, "percent"),
        (";", "250.000 €", 250_000, "euros"),
        (";", "1,459 €", "1.459", "euros"),
        (";", "5,5\u00a0%", 5.5, "percent"),
        (";", "1 234,5", 1234.5, ""),
        (";", "1,5E-03", "0.0015", ""),
    ],
)
def test_a_styled_number_has_its_value_and_unit(fit_file, delimiter, cell, value, unit):
    slope = fit_file(f'x{delimiter}y\n0{delimiter}0\n1{delimiter}"{cell}"\n').coefficient("x")
    assert slope.expr == Rational(value)
    assert not unit or fit_file(f'y{delimiter}x\n"{cell}"{delimiter}1\n', "y ~ 1").coefficient("1").unit == Unit(unit)


@pytest.mark.parametrize("row", ["hours,km", "(h),[km]"])
def test_a_row_under_the_header_gives_units(fit_file, row):
    slope = fit_file(CLEAN.replace("x,y", f"x,y\n{row}"), units={"x": "minutes"}).coefficient("x")
    assert (slope.expr, slope.unit) == (Rational(1, 40), Unit("km per minute"))


def test_a_last_row_is_no_note_for_its_colon_or_its_gaps(fit_file):
    assert fit_file("film,x,y\nUp,1,1\nJaws,2,3\nAlien: Covenant,3,2\n").n == 3
    assert fit_file("town,x,y\nRome,1,1\nOslo,2,3\nNew York,,\n", missing="drop").dropped_rows == (4,)


def test_a_row_with_all_that_the_model_needs_is_an_observation(fit_file):
    assert fit_file("note,x,y,z\nok,1,2,1\nok,2,3,1\nz was lost,4,20,\n").n == 3
    assert fit_file("ticker,x,y\nALL,1,3\nBAC,2,5\nCAT,3,4\n").n == 3
    assert fit_file("x,y\n(1),(2)\n(3),(5)\n2,4\n").n == 3
    assert fit_file("x,y ($ per €)\n1,$1.05\n2,$1.15\n").n == 2
    assert fit_file("town,y\nRome,3\nOslo,5\n\nSource: Census,2020\n", "y ~ 1").n == 2
    assert fit_file("x,g,y\n1,a,TRUE\n2,b,FALSE\n\n,a,FALSE\n,b,FALSE\n", "y ~ g").n == 4


@pytest.mark.parametrize("formula", ["y ~ x", "y = a + b x"])
def test_a_response_of_truth_values_is_zero_and_one(fit_file, formula):
    assert estimates(fit_file("x,y\n0,FALSE\n0,TRUE\n1,TRUE\n", formula)) == [Rational(1, 2), Rational(1, 2)]


def test_a_level_is_one_level_in_either_unicode_form(fit_file):
    assert estimates(fit_file("g,y\ncafe\u0301,1\ncaf\u00e9,3\ntea,5\n", "y ~ g")) == [2, 3]


@pytest.mark.parametrize(("level", "encoding"), [("東", "shift_jis"), ("Møller", "mac_roman"), ("Киев", "cp1251")])
def test_an_encoding_can_be_named(fit_file, level, encoding):
    content = f"g,y\nA,1\n{level},3\n".encode(encoding)
    assert fit_file(content, "y ~ g", encoding=encoding).predict(g=level).expr == 3
    with pytest.raises(DataError, match=r"line 3 of .* is not in utf-8"):
        fit_file(content, "y ~ g", encoding="utf-8")
    with pytest.raises(DataError, match="no encoding"):
        fit_file(content, encoding="base64")


def test_a_path_is_no_pattern(tmp_path):
    for name, content in {"[ab].csv": CLEAN, "a.csv": "x,y\n1,1\n2,2\n"}.items():
        (tmp_path / name).write_text(content)
    assert estimates(fit("y ~ x", tmp_path / "[ab].csv")) == LINE


def test_a_numbered_level_is_one_level_however_it_is_written(fit_file):
    assert estimates(fit_file("g,y\n1,1\n1.0,3\n2,4\n2,6\n", "y ~ C(g)")) == [2, 3]


def test_long_digits_do_not_pass_through_a_float(fit_file):
    assert fit_file("x,y\n0,1\n1,1.00000000000000000001\n").coefficient("x").expr == Rational(1, 10**20)


@pytest.mark.parametrize("content", ['x,y\n0,0\n1,"1,234"\n', "x\ty\n0\t0\n1\t1,234\n", "x;y\n0;0\n1;1.234\n"])
def test_an_unclear_decimal_mark_must_be_named(fit_file, content):
    with pytest.raises(DataError, match="row 3 of column y could mark decimals or thousands"):
        fit_file(content)
    marks = ("comma", "point") if ",234" in content else ("point", "comma")
    assert [fit_file(content, decimal=mark).coefficient("x").expr for mark in marks] == [Rational("1.234"), 1234]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n1,5;1\n2;2.5\n", "decimal point.*decimal comma"),
        ("x,y\n1,2\n2,3,5\n", "row 3 has 3 cells"),
        ("x,y,y\n1,2,3\n2,3,4\n", "more than one column could be y"),
        ("id,x,y\na,1,2\nb,2,3\nTotal,3,5\n", "row 4 is labelled 'Total'"),
        ("x,y\n10%,1\n0.2,2\n", "row 3 of column x .* a percentage or a proportion"),
        ("x,y\n$1,1\n£2,2\n", "different signs"),
        ("x;y\n$250,000;1\n$3;2\n", "could mark decimals or thousands"),
        ("x,y\n1,2\n2,3,,,5\n", "row 3 has 5 cells"),
        ("x y\n1 2\n2\n3 4\n", "row 3 has fewer cells"),
        ('x,y,z\n1,1,"a\nb"\n2o,3,\n3,3,\n', "row 4 of column x"),
        ('x,y,z\n1,1,"a\n2,3,b\n3,3,c"\n4,4,d\n', "row 2 cannot be read"),
        ("g,x,y\na,1,1\nb,2,3\nc,3,3\nTotal,6,7\nSource: a survey\n", "row 5 is labelled"),
        ("x,y\nn.d.,n.d.\n1,2\n2,3\n", "row 2 of column y"),
        ("x,y\n2020-01-01,1\n2020-01-02,2\n", "not a plain number"),
        ('x,y,note\n1,1,a\n2,3,b\n3,4,"c\n4,9,d\n5,2,e\n', "quote"),
        ("x,y\nflat,1\nhouse,2\nflat.,3\n", "differs from 'flat' only in how it is typed"),
        ("x,y\na,1\nb,2\n\nTaken from the census, 2020\n", "a note or an observation"),
        ("x,y,g\n1,2,a\n2,5,b\n3,7,Total\n", "row 4 is labelled"),
        ("x,y\na,1\nb,2\n\nLast updated,2024\n", "a note or an observation"),
        ('n,x,y\na,1,3\n",2,5\n",4,6\nb,7,9\n', "look like whole rows"),
        ("x,y (€)\n1,$2\n2,$3\n", "not in the currency of its heading"),
        ("x,y ($)\n1,₹2\n2,₹3\n", "not in the currency of its heading"),
        ("x,y\n1,2 M$\n2,3 M$\n", "2 M"),
        ("x,y ($)\n1,50¢\n2,75¢\n", "50¢"),
        ("town,x,y\nRome,1,3\nOslo,2,5\nSource: Census,12,2020\n", "a note or an observation"),
        ("x,y\n10°C,2\n20°C,4\n10°C,3\n", "not a plain number"),
        ("x,y (bn)\n1,$2\n2,$3\n", "or in a multiple"),
        ("x,y\n1,R$2\n2,$3\n", "among amounts in R"),
        ("a,b\n1,2\n", "columns are: a, b"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (b"PK\x03\x04\x00\x00\x08\x00", "as a workbook"),
        (b"\x1f\x8b\x08\x00\x00\x00\x01\x02", "not a text file"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(fit_file, content, message):
    with pytest.raises(DataError, match=message):
        fit_file(content)


@pytest.mark.parametrize("cell", ["1O", "#DIV/0!", "1.2.3", "-", "<5", "3 kg", "inf", "1_000"])
@pytest.mark.parametrize("missing", ["error", "drop"])
def test_one_bad_cell_names_its_line_and_column(fit_file, cell, missing):
    with pytest.raises(DataError, match="row 5 of column x"):
        fit_file(f"Title\nx,y\n1,1\n\n{cell},2\n3,4\n", missing=missing)


def test_missing_values_name_their_lines_or_are_dropped(fit_file):
    content = CLEAN + "NA,1\n3\n4,#N/A\n"
    with pytest.raises(DataError, match="y is missing in rows 6, 7; x is missing in row 5"):
        fit_file(content)
    fitted = fit_file(content, missing="drop")
    assert (estimates(fitted), fitted.dropped_rows) == (LINE, (5, 6, 7))


def test_rows_are_counted_across_a_long_file(fit_file):
    content = "x,y\n" + "".join(f"{x},{2 * x + 1}\n" for x in range(120_000)) + ",1\n"
    fitted = fit_file(content, missing="drop")
    assert (estimates(fitted), fitted.n, fitted.dropped_rows) == ([1, 2], 120_000, (120_002,))


PIECES = [*'0123,,;;\t\n\n\r ."-+e$%()xya\ufeff\0é²', "NA", "1e999999999", "1e-400", "1,000", "Total", "9" * 30]
CELLS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join) | st.integers(-9, 9).map(str)


@settings(max_examples=100)
@given(st.sampled_from(",;\t"), st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(["y ~ x", "y ~ ."]))
def test_any_text_gives_a_fit_or_an_error_of_ours(fit_file, delimiter, rows, formula):
    try:
        fitted = fit_file("\n".join(map(delimiter.join, [("x", "y"), *rows])), formula, missing="drop")
    except SymregError as error:
        assert error.problem
    else:
        assert sum(fitted.residuals) == 0


def test_a_multiple_in_a_heading_keeps_the_currency_of_its_cells(fit_file):
    assert fit_file("y (millions)\n$2\n$4\n", "y ~ 1").coefficient("1").to("dollars").expr == 3_000_000
