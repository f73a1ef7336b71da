"""Data that could change a fit without a word: stray quotes, row names, declared levels and mixed units."""

from fractions import Fraction

import pandas as pd
import pint
import polars as pl
import pytest
from matplotlib.figure import Figure

from symreg import DataError, ModelError, UnitError, fit
from symreg.plots import plot_interaction

Quantity = pint.UnitRegistry().Quantity
LEVELS, RESPONSES = ["low", "low", "high", "high"], [1, 3, 6, 8]  # means of 2 and 7


def estimates(fitted):
    return [fitted.coefficient(name).expr for name in fitted.coefficients]


@pytest.fixture
def fit_file(tmp_path):
    def fit_file(text, formula="y ~ x", **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return fit(formula, tmp_path / "data.csv", **options)

    return fit_file


@pytest.mark.parametrize("last", ["d", 'd"'], ids=["never closed", "closed by another"])
def test_a_stray_quote_is_refused_at_its_row(fit_file, last):
    with pytest.raises(DataError, match=r"(?s)row 4 cannot be read.*stray quote"):
        fit_file(f'x,y,note\n0,1,a\n1,3,b\n2,5,"c\n3,20,{last}\n')


@pytest.mark.parametrize(
    "text",
    [
        'x,y,note\n0,1,"two\nlines"\n1,3,b\n2,5,c\n',
        'x,y,note\n0,1,a 5" nail\n1,3,b\n2,5,c\n',
        '"Nails" of 5"\nx,y\n0,1\n1,3\n2,5\n',
        '"x" "y"\n"1" 0 1\n"2" 1 3\n"3" 2 5\n',
        '"x"\t"y"\n"Oslo"\t0\t1\n"Rome"\t1\t3\n"Bern"\t2\t5\n',
        '"x","y"\n"1",0,1\n"2",1,3\n"3",2,5\n',
        "x y\n1 0 1\n2 1 3\n3 2 5\n",
        "x,y\n0,1,\n1,3,\n2,5,\n",
        "x,y\n0e0,1.\n.1E+1,+3\n20e-1,5.00\n",
    ],
)
def test_sound_quotes_row_names_and_exponents_leave_the_line_alone(fit_file, text):
    fitted = fit_file(text)
    assert (estimates(fitted), fitted.n) == ([1, 2], 3)


def test_an_unquoted_decimal_comma_is_not_taken_for_row_names(fit_file):
    with pytest.raises(DataError, match="row 2"):
        fit_file("x,y\n1,2,5\n2,4,5\n3,6,5\n")


def test_digits_beyond_a_float_are_kept_beside_a_missing_value(fit_file):
    fitted = fit_file("x,y\n0,0\n5,NA\n1,1.00000000000000000001e-3\n", missing="drop")
    assert (estimates(fitted), fitted.dropped_rows) == ([0, Fraction(10**20 + 1, 10**23)], (3,))


def test_a_spreadsheets_error_is_no_level(fit_file):
    with pytest.raises(DataError, match=r"row 3.*#REF!.*spreadsheet"):
        fit_file("g,y\na,1\n#REF!,2\nb,3\nb,4\n", "y ~ g")


@pytest.mark.parametrize("cell", ["USD {}", '"=""{}"""'])
def test_decorated_numbers_are_no_levels(fit_file, cell):
    with pytest.raises(DataError, match="column x"):
        fit_file("x,y\n" + "".join(f"{cell.format(x)},{y}\n" for x, y in [(1, 1), (1, 2), (2, 4), (2, 5)]))


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical(LEVELS, categories=["low", "high"]),
        pd.Series(pd.Categorical(LEVELS, categories=["low", "high"])),
        pd.Series(pd.Categorical(LEVELS, categories=["unused", "low", "high"])),
        pd.Series(pd.Categorical([2.0, 2.0, 1.0, 1.0], categories=[2.0, 1.0])),
        pl.Series(LEVELS, dtype=pl.Enum(["low", "high"])),
    ],
)
def test_the_first_declared_level_is_the_reference(column):
    assert estimates(fit("y ~ g", {"g": column, "y": RESPONSES})) == [2, 5]


def test_a_polars_categorical_declares_no_order_and_is_sorted():
    assert estimates(fit("y ~ g", {"g": pl.Series(LEVELS, dtype=pl.Categorical), "y": RESPONSES})) == [7, -5]


def test_a_whole_number_is_one_level_with_or_without_its_point(fit_file):
    assert estimates(fit_file("g,y\n1,1\n1.0,3\n2,6\n2.0,8\n", "y ~ C(g)")) == [2, 5]


def test_a_missing_factor_is_asked_for_by_its_own_name():
    with pytest.raises(ModelError, match=r"\bg\b"):
        fit("y ~ x + g", {"x": [0, 1, 0, 2], "g": LEVELS, "y": RESPONSES}).predict(x=1)


def test_a_line_is_nested_in_the_means_of_its_levels():
    data = {"x": [0, 0, 1, 1, 2, 2], "y": [-1, 1, 2, 4, -1, 1]}  # lack of fit 12 on 1 df, pure error 6 on 3
    test = fit("y ~ x", data).compare(fit("y ~ C(x)", data))
    assert (float(test.statistic), test.df) == (6, (1, 3))


def test_two_spellings_of_one_name_are_ambiguous():
    with pytest.raises(DataError, match="x1"):
        fit("y ~ x1", {"x1": [0, 1, 2], "x_1": [5, 3, 4], "y": [1, 3, 5]})


@pytest.mark.parametrize("formula", ["y ~ I(x + z)", "I(x - z) ~ y", "x ~ y + offset(z)", "y = b0 + b1 (x + z)"])
def test_metres_are_not_added_to_centimetres(formula):
    with pytest.raises(UnitError, match=r"adds x in metres and z in centimetres"):
        fit(formula, {"x": [0, 1, 2], "z": [5, 3, 4], "y": [1, 3, 5]}, units={"x": "metres", "z": "centimetres"})


@pytest.mark.parametrize("formula", ["y ~ I(x + z)", "y = b0 + b1 (x + z)"])
def test_units_from_headings_are_not_added_either(formula):
    with pytest.raises(UnitError, match="adds x"):
        fit(formula, {"x (m)": [0, 1, 2], "z (cm)": [5, 3, 4], "y": [1, 3, 5]})


def test_a_sine_of_degrees_is_refused():
    with pytest.raises(UnitError, match="radians"):
        fit("y ~ sin(x)", {"x": [0, 30, 90], "y": [1, 2, 3]}, units={"x": "degrees"})


def test_every_variable_of_a_response_takes_a_unit():
    data = {"x": [0, 1, 2], "d": [2, 6, 10], "t": [2, 2, 2]}
    intercept = fit("I(d/t) ~ x", data, units={"d": "metres", "t": "seconds"}).coefficient("1")
    assert intercept.to("metres per minute").expr == 60


def test_quantities_in_a_list_convert_exactly():
    lengths = [Quantity(0, "foot"), Quantity(4, "inch"), Quantity(1, "foot")]
    assert estimates(fit("y ~ x", {"x": lengths, "y": [0, 1, 3]})) == [0, 3]


def test_a_change_of_temperature_converts_without_an_offset_and_must_be_named_as_one():
    changes = Quantity([0, 9, 18], "delta_degF")
    assert estimates(fit("y ~ ΔT", {"ΔT": changes, "y": [0, 5, 10]}, units={"ΔT": "degrees Celsius"})) == [0, 1]
    with pytest.raises(UnitError, match="differences of temperature"):
        fit("y ~ T", {"T": changes, "y": [0, 5, 10]})


def test_logarithms_near_zero_are_still_found_collinear():
    data = {"x": [1.0001, 1.0002, 1.0003, 1.0005, 1.0008], "y": [1, 2, 2, 4, 5]}
    with pytest.raises(DataError, match="collinear"):
        fit("y ~ log(x) + log(x^2)", data)


def test_a_square_of_two_values_and_their_float_noise_is_collinear():
    with pytest.raises(DataError, match="collinear"):
        fit("y ~ x + I(x^2)", {"x": [0.3, 0.1 + 0.2, 0.7, 0.7], "y": RESPONSES})


def test_the_working_says_what_x_stands_for():
    assert "x stands for t^2" in str(fit("d ~ I(t^2)", {"t": [0, 1, 2], "d": [1, 3, 9]}).working())


def test_a_groups_line_is_solid_only_over_its_own_data():
    fitted = fit("y ~ x + g", {"x": [0, 1, 2, 4], "g": LEVELS, "y": RESPONSES})
    ax = plot_interaction(fitted, "x", "g", ax=Figure().subplots())
    solid = [line.get_xdata() for line in ax.lines if line.get_linestyle() == "-"]
    assert sorted((xs[0], xs[-1]) for xs in solid) == [(0, 1), (2, 4)]


def test_a_negative_value_has_no_cube_root_as_in_r():
    with pytest.raises(DataError):
        fit("y ~ I(x^(1/3))", {"x": [-8, 1, 27, 64], "y": [1, 2, 3, 5]})
