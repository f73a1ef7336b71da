"""The rows of printed tables. Each expected mean is the table's own sum of estimates times terms."""

import pytest
import sympy

from symreg import DataError, NotationError, from_table

x, Age, Sex = sympy.symbols("x Age Sex")


def table(rows, **options):
    return from_table("term;estimate;SE\n" + rows, **options)


@pytest.mark.parametrize(
    "text",
    [
        ",term,estimate\n0,Intercept,2\n1,x,3",
        '"","term","estimate","std.error"\n"1","(Intercept)",2,0.1\n"2","x",3,0.1',
        "index,name,coef\n0,const,2\n1,x,3",
        ",estimate,term\n0,2,const\n1,3,x",
        "effect,term,estimate\nfixed,const,2\nfixed,x,3",
        "Model,,B\n1,(Constant),2\n,x,3",
        "| | term | estimate |\n|-|-|-|\n| 0 | 1 | 2 |\n| 1 | x | 3 |",
        "term,note,estimate\nconst,a,2\nx,b,3",
    ],
)
def test_a_column_that_numbers_the_rows_is_not_the_terms(text):
    assert from_table(text).mean == 2 + 3 * x


@pytest.mark.parametrize("text", [",estimate\n0,2\n1,3", "outcome,term,estimate\na,const,1\nb,x,2"])
def test_a_table_without_one_column_of_terms_is_refused(text):
    with pytest.raises((DataError, NotationError), match="column of terms"):
        from_table(text)


@pytest.mark.parametrize(
    ("label", "reading"),
    [
        ("Age (per 10 years)", "Age/10"),
        ("Age (10 years)", "Age/10"),
        ("Age(per 10 years)", "Age/10"),
        ("Age squared (/100)", "Age^2/100"),
        ("Income (log)", "log(Income)"),
        ("Income (log dollars)", "log(Income)"),
        ("Age (centered)", "Age - <centre>"),
        ("Age (per SD)", "(Age - <mean>)/<SD>"),
        ("Age (winsorized)", "Age"),
        ("Age by Sex", "Age*Sex"),
    ],
)
def test_a_label_that_may_change_its_predictor_is_refused_with_its_readings(label, reading):
    with pytest.raises(NotationError, match="or a predictor of its own") as caught:
        table(f"{label};1;1")
    assert f'terms={{"{label}": "{reading}"}}' in str(caught.value)


def test_the_meaning_given_to_a_label_holds_within_a_product():
    rows = "Age (per 10 years);1;1\nSex;2;1\nAge (per 10 years) × Sex;3;1"
    assert table(rows, terms={"Age (per 10 years)": "Age/10"}).mean == Age / 10 + 2 * Sex + 3 * Age * Sex / 10


@pytest.mark.parametrize("note", ["years", "in years", "kg/m²", "$1000s", "%", "male", "ref: no", "1 = yes", "b1"])
def test_a_bracket_that_is_a_unit_or_one_of_two_levels_keeps_the_name(note):
    assert table(f"x ({note});2;1").mean == 2 * x


def test_a_unit_in_a_label_must_be_the_declared_one():
    with pytest.raises(NotationError, match="is in months"):
        table("Age (months);1;1", units={"Age": "years"})


@pytest.mark.parametrize("label", ["Age squared (hundreds)", "Age (months) × Sex"])
def test_a_power_or_a_product_in_another_unit_is_refused(label):
    with pytest.raises(NotationError, match="scale other than"):
        table(f"Age (years);1;1\nSex;2;1\n{label};3;1")


def test_each_level_in_brackets_is_a_predictor():
    black, asian = sympy.symbols("Race_Black Race_Asian")
    rows = "Race (Black);1;1\nRace (Asian);2;1\nx;3;1\n"
    assert table(rows + "x × Race (Asian);4;1").mean == black + 2 * asian + 3 * x + 4 * x * asian
    assert table("Race (White);ref;\nRace (Black);1;1").mean == black
    with pytest.raises(NotationError, match="which level"):
        table(rows + "x × Race;4;1")
    with pytest.raises(NotationError, match="could be"):
        table("Age (linear);1;1\nAge (quadratic);2;1")


@pytest.mark.parametrize(
    ("label", "term"),
    [
        ("c.Age#c.Age", Age**2),
        ("c.Age#c.Age#c.Sex", Age**2 * Sex),
        ("2.g#c.Age", sympy.Symbol("g_2") * Age),
        ("Age squared/100", Age**2 / 100),
        ("Age squared × Sex", Age**2 * Sex),
        ("Age X Sex", Age * Sex),
        ("Age by Sex", Age * Sex),
        ("age^2", Age**2),
        ("AGE:sex", Age * Sex),
        ("np.log(Age)", sympy.log(Age)),
        ("Age² (years²)", Age**2),
        ("log (age)", sympy.log(Age)),
        ("Net pay/100", sympy.Symbol("Net_pay") / 100),
    ],
)
def test_a_power_or_a_product_is_tied_to_its_predictors(label, term):
    assert table(f"Age (years);1;1\nSex;2;1\n{label};3;1").mean == Age + 2 * Sex + 3 * term


@pytest.mark.parametrize("label", ["Age sq.", "Square of age", "Log Age", "Age-Sex interaction", "Age2/100", "X^2"])
def test_a_label_that_may_be_tied_to_another_is_refused(label):
    with pytest.raises(NotationError, match="could be"):
        table(f"Age (years);1;1\nSex;2;1\nx;1;1\n{label};3;1")


@pytest.mark.parametrize(
    "label", ["Log Likelihood", "Log.Lik.", "Deviance", "Within R2", "sigma", "R2 Adj.", "Num.Obs.", "Pseudo R²"]
)
def test_a_measure_of_fit_is_no_predictor(label):
    assert table(f"x;2;1\n{label};-120;").mean == from_table(f"term;estimate\nx;2\n{label};-120").mean == 2 * x


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("term,estimate,SE\nx,2,1\nHansen J,3,", "Hansen J"),
        ("term,estimate,SE\nx,2,1\nsigma,3,1", "sigma"),
        ("term,estimate\nN,3\nx,2", "N"),
    ],
)
def test_a_row_that_may_be_a_measure_of_fit_is_refused_until_it_is_named(text, label):
    with pytest.raises(DataError, match="measure of fit"):
        from_table(text)
    assert from_table(text, terms={label: "Age"}).mean == 2 * x + 3 * Age


@pytest.mark.parametrize("label", ["Const.", "Intercept (b0)", "Constant term", "β₀", "Intercept (mmHg)"])
def test_each_name_for_the_intercept(label):
    assert table(f"{label};5;1\nx;2;1").mean == 5 + 2 * x


@pytest.mark.parametrize("rows", ["Male;ref;", "Male;Ref.;-", "Sex;;\nMale;(reference);", "Male;—;—", "1.g;0;(base)"])
def test_a_reference_level_has_no_term(rows):
    assert table(f"{rows}\nx;2;1").mean == 2 * x


def test_a_reference_of_one_marks_a_table_of_ratios_and_is_refused():
    with pytest.raises(DataError, match="no readable"):
        table("Male;1 (ref);\nx;2;1")


@pytest.mark.parametrize("cell", ["1.2 × 10^-3", "1.2x10^{−3}", "1.2×10⁻³", "1.2 × 10<sup>-3</sup>"])
def test_a_power_of_ten(cell):
    slope = table(f"x;{cell};{cell}").coefficient("x")
    assert slope == slope.standard_error == 0.0012


def test_a_numbered_run_of_predictors_holds_no_square_or_product():
    def table(numbers):
        return "term,estimate\n(Intercept),5\n" + "".join(f"x{k},{k}.5\n" for k in numbers)

    assert len(from_table(table(range(1, 24))).predictors) == 23
    with pytest.raises(NotationError, match="could be"):
        from_table(table([1, 2, 11, 12, 22]))
