"""Each question can be answered from its sheet, and no sheet gives an answer away. The values are statsmodels'."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from symreg import DataError, Exercise, Question

ROWS = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8, 9, 11],
    "z": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3],
    "y": [2.1, 5.9, 4.5, 9.7, 7.4, 12.9, 10.1, 16.6, 2.2, 19.3],
}
LINE, PLANE = (smf.ols(formula, pd.DataFrame(ROWS)).fit() for formula in ("y ~ x", "y ~ x + z"))
TABLES = ["formula", "coefficients", "anova"]
SLOPE = Question("coefficient", of="x")
LOGISTIC = {"family": "binomial", "data": {"x": ROWS["x"], "y": [0, 0, 1, 0, 0, 1, 0, 1, 1, 1]}}


def variant(model, *questions, **keys):
    data = {name: column for name, column in ROWS.items() if name in (model or "")}
    return Exercise(model, format=2, questions=questions, **{"data": data} | keys).variants()[0]


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        (SLOPE, {"show": TABLES, "blank": ["t"]}),
        (SLOPE, {"show": ["anova"]}),
        (Question("chi_squared", given="x = 0"), LOGISTIC | {"model": "y ~ x", "show": ["coefficients"]}),
        (Question("line"), {"model": "y ~ x", "show": ["plot"]}),
    ],
)
def test_a_question_that_the_sheet_cannot_answer_is_refused(question, keys):
    keys = {"model": "y ~ x + z"} | keys
    with pytest.raises(DataError, match=r"question 1: .*the sheet"):
        variant(keys.pop("model"), question, **keys)


def test_a_coefficient_is_worked_from_its_row():
    (problem,) = variant("y ~ x + z", SLOPE, show=TABLES).problems
    assert f"{PLANE.bse['x']:.6g}" in str(problem.answer.steps)
    assert float(problem.answer) == pytest.approx(PLANE.params["x"], rel=1e-5)


def test_a_slope_is_given_the_sums_that_it_needs():
    (problem,) = variant("y ~ x", SLOPE, show=TABLES, blank=["t"]).problems
    assert "S_xx = 92.4 (the sum of the squared" in repr(problem) and "S_xy = " in repr(problem)


def test_a_coefficient_that_is_nowhere_on_the_sheet_is_stated():
    (problem,) = variant("y ~ x + z", Question("fitted_value", at={"x": 1, "z": 2}), show=["anova"]).problems
    assert f"{PLANE.params['z']:.6g} for the coefficient of z" in repr(problem)
    drawn = {"b0": 1, "b1": {"one_of": [7, 7.5]}}
    sheet = variant("y = b0 + b1 x", Question("fitted_value", at={"x": 2}), data=None, coefficients=drawn, show=[])
    assert "for the coefficient of x" in repr(sheet.problems[0])


def test_a_hint_names_the_question_that_asks_for_its_number():
    sheet = variant("y ~ x + z", Question("sse"), Question("standard_error", of="x"), show=TABLES, blank=["t"])
    assert f"{PLANE.ssr:.6g}"[:-1] not in sheet.worksheet()
    assert "the result of question 1" in repr(sheet.problems[1])


@pytest.mark.parametrize(
    ("question", "printed"),
    [
        (Question("F", given="x = 0"), f"{LINE.fvalue:.6g}"),
        (Question("p_value", of="x"), f"{LINE.f_pvalue:.4g}"),
        (Question("p_value"), f"{LINE.f_pvalue:.4g}"),
        (Question("t", of="x", against=0), f"{LINE.tvalues['x']:.6g}"),
        (Question("se_slope"), f"{LINE.bse['x']:.6g}"),
        (Question("intercept"), f"{LINE.params['Intercept']:.6g}"),
        (Question("line"), f"{LINE.params['x']:.6g}"),
    ],
)
def test_no_table_prints_an_answer_under_another_name(question, printed):
    show = ["data", "coefficients", "anova"]
    assert printed in variant("y ~ x", Question("r_squared"), show=show).worksheet()
    assert printed not in variant("y ~ x", question, show=show).worksheet()


def test_a_statistic_that_is_shown_cannot_be_asked_for():
    with pytest.raises(DataError, match="would show sse"):
        variant(None, Question("sse"), data=None, statistics={"sse": 2, "sst": 8, "r_squared": 0.75})


def test_the_fits_own_value_is_right_where_the_key_is_from_rounded_cells():
    (problem,) = variant("y ~ x + z", Question("sse"), show=["anova"], blank=["mse"]).problems
    assert problem.grade(f"{PLANE.ssr:.9g}") and problem.grade(problem.right.text)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (Question("confidence_limits", of="x"), "Wald's limits"),
        (Question("upper", about="odds_ratio"), "Wald's limits. Work on the scale of the linear predictor"),
        (Question("p_value", of="x"), "Wald's test"),
        (Question("p_value", given="x = 0"), "Wald's test"),
        (Question("chi_squared", "Test the fit."), "likelihood-ratio test"),
    ],
)
def test_a_question_on_a_logistic_fit_names_its_method(question, words):
    assert words in repr(variant("y ~ x", question, **LOGISTIC).problems[0])


def test_limits_need_the_digits_that_show_their_width():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [1001.2, 1002.1, 1002.9, 1004.3, 1004.8, 1006.1]}
    questions = [
        Question("confidence_limits", about="fitted_value"),
        Question("lower", about="fitted_value"),
        Question("prediction_limits", choices=True),
    ]
    limits, lower, chosen = variant("y ~ x", *questions, data=data, inputs={"x": 4}).problems
    low, high = smf.ols("y ~ x", pd.DataFrame(data)).fit().get_prediction(pd.DataFrame({"x": [4]})).conf_int()[0]
    assert limits.grade(f"{low:.2f} to {high:.2f}") and "6 significant digits" in limits.expected
    assert not limits.grade("1000 to 1000") and not lower.grade("1000")
    assert len({choice.text for choice in chosen.choices}) == 4


def test_no_mistake_falls_within_the_tolerance():
    with pytest.raises(DataError, match="square_dropped"):  # 23.84 for 24.32
        variant("y = 20 + 1.2x + 0.08x^2", Question("fitted_value", at={"x": 3}), data=None, tolerance=0.02)


def test_a_level_is_not_named_as_a_missing_value():
    with pytest.raises(DataError, match=r"data\.g: .*NA as a missing value"):
        variant("y ~ g", Question("F"), data={"g": ["a", "a", "NA", "NA"], "y": [1, 2, 4, 3]})
