"""What has one plausible reading gets it, and what has two is refused with a cure that works."""

import math

import pytest

from symreg import DataError, Model, ModelError, NotationError, UnitError, fit, from_table
from symreg.model.reading.forms import read_form


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("y = 2 + 3 Log10(x)", "y = 2 + 3 log(x, 10)"),
        ("y = 2 + 3*LOG10(x)", "y = 2 + 3 log(x, 10)"),
        ("Log2 y = 2 + 3 Log₁₀(x)", "log(y, 2) = 2 + 3 log(x, 10)"),
        ("y = 2*EXP(0.3*x) + ABS(z)", "y = 2 exp(0.3 x) + abs(z)"),
        ("y = 2 + 3 EXP - 0.1 EXP^2", "y = 2 + 3 `EXP` - 0.1 `EXP`^2"),
        (r"\operatorname{\widehat{mpg}} = 34 - 2(\operatorname{cyl})", "mpg = 34 - 2 cyl"),
        (r"\mathrm{\hat{y}} = 1 + 2x", "y = 1 + 2x"),
        ("y = 1 + 2.5 X 10^3 age", "y = 1 + 2500 age"),
        ("Y = β0 + β1X + ɛ", "Y = β0 + β1X + ε"),
        ("log(P(Y=1)/(1-P(Y=1))) = 2 + 3x", "logit(p) = 2 + 3x"),
        ("log(E(Y | x)) = 2 + 3x", "log(mu) = 2 + 3x"),
        ("y = 3x-2", "y = 3 x - 2"),
        ("y = 1 + 2 D(x - 5)", "y = 1 + 2*D*(x - 5)"),
        ("y = 1 + 2X1X2", "y = 1 + 2*X1*X2"),
        ("y_i = 1 + 2 (x_i-3)^2", "y = 1 + 2 (x - 3)^2"),
    ],
)
def test_one_reading(written, meant):
    assert Model(written) == Model(meant)


@pytest.mark.parametrize(
    ("written", "cured"),
    [
        ("y = 2 + 3 log 10 (x)", "y = 2 + 3 log10(x)"),
        ("y = 2 + 3 log e (x)", "y = 2 + 3 ln(x)"),
        ("y = 2 + 3 log1p(x)", "y = 2 + 3 log(1 + x)"),
        ("y = 2 + 3 ln x+1", "y = 2 + 3 ln(x+1)"),
        ("y = 2 + 3 ln x/10", "y = 2 + 3 ln(x/10)"),
        (r"y = 1 + 2 \mathrm{age^2}", r"y = 1 + 2 \mathrm{age}^2"),
        (r"\text{log(wage)} = 1 + 2x", r"\log(\text{wage}) = 1 + 2x"),
        (r"y = 1 + \mathrm{2x}", r"y = 1 + 2\mathrm{x}"),
        (r"y = 1 + 2 \text{age×sex}", "y = 1 + 2 `age×sex`"),
        ("y_t = 1 + 0.5 x_t-1", "y_t = 1 + 0.5 x_{t-1}"),
        ("y_t = 1 + 0.5 x_t - 1", "y_t = 0.5 x_t"),
        ("Yt = 1 + 2 Xt + 3 Xt−1", "Y_t = 1 + 2 X_t + 3 X_{t-1}"),
        ("y_t+1 = 1 + 0.5 x_t", "y_{t+1} = 1 + 0.5 x_t"),
        ("y(t) = 2 + 3 x(t)", "y_t = 2 + 3 x_t"),
        ("y = b(0) + b(1) x", "y = b_0 + b_1 x"),
        ("y = 1 + 2.5x10³ age", "y = 1 + 2.5*10³ age"),
        ("y = 1 + 2.10^-3 x", "y = 1 + 2e-3 x"),
        ("y = 1 + 2 X1 + 3 X2 + 4 X1xX2", "y = 1 + 2 X1 + 3 X2 + 4 X1*X2"),
        ("y = 2 x t + 3 x d", "y = 2 `x` t + 3 `x` d"),
        ("y = 3 exp^(-0.5x)", "y = 3 exp(-0.5x)"),
        ("y = 3 exp-0.5x", "y = 3 `exp`-0.5x"),
        ("y = 2 + 3 ln*x", "y = 2 + 3 `ln`*x"),
        ("y = 1 + 2 x + 3 I(x^2)", "y = 1 + 2 x + 3 I*(x^2)"),
        ("Y = 1 + 2 D(X)", "Y = 1 + 2 D*(X)"),
        ("1.2 + 3.4x = y", "y = 1.2 + 3.4x"),
        ("μY = 2 + 3x", "μ_Y = 2 + 3x"),
        ("y = 1 + 2 H2O", "y = 1 + 2 `H2O`"),
        ("y = 1 + 2 B12", "y = 1 + 2 `B12`"),
        ("y = 2 + 3 θ + 4 θ^2", "y = 2 + 3 `θ` + 4 `θ`^2"),
        ("y = 2 + 3 TNF-α", "y = 2 + 3 `TNF-α`"),
        ("y = a + b*x + c*x^2 + d*x^3", "y = a + b*x + c*x^2 + `d`*x^3"),
        ("Y = β0 + β1X + U", "Y = β0 + β1X + `U`"),
        ("Y = β0 + β1X + residual", "Y = β0 + β1X + `residual`"),
        ("Yit = α + β Xit + uit", "Y_it = α + β X_it + u_it"),
        ("Y = β0 + β1X + μ", "Y = β0 + β1X + ε"),
        ("y = 2 + 3 Age - 0.1 age^2", "y = 2 + 3 Age - 0.1 `age`^2"),
        ("y = 12.345x-0.452", "y = 12.345x - 0.452"),
        ("y = 175 × (Scr)-1.154", "y = 175 × (Scr)^(-1.154)"),
        ("y ~ b0 + b1*x", "y = b0 + b1*x"),
    ],
)
def test_two_readings(written, cured):
    with pytest.raises(NotationError):
        Model(written)
    assert Model(str(Model(cured))) == Model(cured)


@pytest.mark.parametrize(
    ("written", "name"), [("y = 1 + 2x + U", "U"), ("y = 12.345x-0.452", "x"), ("y = 2 x t + 3 x d", "x")]
)
def test_a_column_settles_a_name(written, name):
    assert name in read_form(written, {}, None, {name}).predictors


def slope_under(aside):
    return Model(f"y_i = b0 + b1 x_i + e_i, {aside}").estimators()["b1"]


@pytest.mark.parametrize("law", ["N(0, σ^2 x_i^2)", "N(0, σ²/w_i)", "N(0, σ_i²)", "N(0, 4)"])
def test_another_variance_leaves_the_expectation_but_no_ordinary_fit(law):
    assert str(slope_under(f"e_i ~ {law}").expectation()) == "beta_1"
    with pytest.raises(ModelError, match="states"):
        fit(f"y_i = b0 + b1 x_i + e_i, e_i ~ {law}", {"x": [1, 2, 3], "y": [1, 2, 2]})


@pytest.mark.parametrize("law", ["Exp(1)", "AR(1)", "N(1, σ²)", "N(0.5, σ²)"])
def test_errors_with_another_mean_leave_no_expectation(law):
    with pytest.raises(ModelError, match="states"):
        slope_under(f"e_i ~ {law}").expectation()


@pytest.mark.parametrize(
    "aside",
    [
        "e_i ~ N(0, σ²)",
        "e_i ~ iid N(0, sigma^2), i = 1, ..., n",
        "e_i ~ (0, σ²)",
        "E(e_i | x_i) = 0, Var(e_i | x_i) = σ², Cov(e_i, e_j) = 0",
        r"e_i \overset{iid}{\sim} \mathcal{N}\left(0, \sigma^{2}\right)",
        r"e_i \sim \text{NID}(0, \sigma_e^2)",
    ],
)
def test_classical_errors(aside):
    assert str(slope_under(aside).variance()) == "sigma^2/S_xx"


def test_a_probability_in_percent():
    model = Model("logit(p) = -2 + 0.3 x", units={"p": "percent"}).original_scale()
    assert float(model.predict(x=0)) == pytest.approx(100 / (1 + math.exp(2)))


def test_log_odds_have_an_odds_ratio():
    assert float(Model("log(odds) = -2 + 0.3 x").odds_ratio("x")) == pytest.approx(math.exp(0.3))


@pytest.mark.parametrize(
    ("written", "units"),
    [
        ("w = 2 + 0.3 x", {"w": "log dollars"}),
        ("lnY = 2 + 0.3 x", {}),
        ("log_wage = 2 + 0.3 x", {}),
        ("ln(Y) = 2 + 0.3 lnK", {}),
    ],
)
def test_no_percentage_of_a_logarithm(written, units):
    with pytest.raises(ModelError, match="could be a logarithm"):
        Model(written, units=units).elasticity()
    with pytest.raises(ModelError, match="could be a logarithm"):
        Model(written, units=units).percent_change(factor=2)


@pytest.mark.parametrize(("name", "units"), [("logins", {}), ("LOGINS", {}), ("logbooks", {"logbooks": "books"})])
def test_a_word_that_starts_with_log_is_a_level(name, units):
    assert float(Model(f"{name} = 2 x", units=units).elasticity().at(x=3)) == 1


def test_the_probability_of_an_event_is_the_mean_of_its_indicator():
    model = Model("P(Y > 2) = 0.2 + 0.1 x")
    assert "the probability that Y > 2" in model.predict(x=1).interpret()
    assert float(model.residual(x=1, Y=5)) == pytest.approx(0.7)


def test_a_letter_after_a_number():
    assert float(Model("y = 2 + 3x", units={"x": "°C"}).predict(x="50 F")) == 32
    with pytest.raises(UnitError):
        Model("y = 2 + 3x", units={"x": "dollars"}).predict(x="50 Q")


@pytest.mark.parametrize(
    "label",
    [
        "Race: Black",
        "Sex - Male",
        "Male – Female",
        "Sex = Male",
        "Cigarettes/day",
        "Waist/hip ratio",
        "Age 18 - 30",
        "10 mg",
        "2nd quartile",
        "Room #2",
        "x(-1)",
        "Treatment - 2",
        "Area m^2",
    ],
)
def test_a_label_is_no_arithmetic_on_names_without_rows(label):
    with pytest.raises(NotationError, match="terms="):
        from_table(f"term,estimate\nIntercept,1\n{label},2")


@pytest.mark.parametrize("label", ["C", "α", "(Ordonnée)"])
def test_a_row_that_may_be_the_intercept(label):
    table = f"term,estimate\n{label},1\nx,2"
    with pytest.raises(NotationError, match="intercept"):
        from_table(table)
    assert float(from_table(table, terms={label: "1"}).predict(x=3)) == 7
    assert len(from_table(table, terms={label: "c"}).predictors) == 2


@pytest.mark.parametrize("label", ["(Constante)", "(Konstante)", "Intercepto"])
def test_intercepts_in_other_languages(label):
    assert float(from_table(f"term,estimate\n{label},1\nx,2").predict(x=3)) == 7


@pytest.mark.parametrize("short", ["2 4 9", "2 4 9 ", "2  4 9"])
def test_a_short_row_between_spaces(tmp_path, short):
    (path := tmp_path / "data.txt").write_text(f"id x y z\n1 1 2 9\n{short}\n3 3 6 9\n4 4 8 9\n")
    with pytest.raises(DataError, match="row 3 has fewer cells"):
        fit("y ~ x", path)


def test_truth_values_in_a_file_are_numbers_too(tmp_path):
    (path := tmp_path / "data.csv").write_text("x,L,y\n1,TRUE,3\n2,FALSE,1\n3,TRUE,7\n4,FALSE,1\n")
    assert float(fit("y ~ I(x*L)", path).predict(x=2, L=1)) == 5
    assert float(fit("y ~ L", path).predict(L=1)) == 5


def test_the_mean_of_a_change_in_temperature_is_no_reading():
    line = fit("Δy = b0 + b1 x", {"x": [1, 2, 3], "Δy": [6, 7, 8]}, units={"Δy": "°C"})
    assert float(line.means[1].to("°F")) == pytest.approx(12.6)
