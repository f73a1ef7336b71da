"""Questions from the catalogue, on fits and on their tables, against statsmodels and values worked by hand."""

from math import exp

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from symreg import Exercise, Question
from symreg.errors import SymregError
from symreg.fronts.inference import Limits
from symreg.teaching.exercises.blocks import DataFile, Markdown, Plot
from symreg.working.grids import Grid, written

ROWS = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8, 9, 11],
    "g": list("babcabcabc"),
    "y": [2.1, 5.9, 4.5, 9.7, 7.4, 12.9, 10.1, 16.6, 12.2, 19],
}
FRAME = pd.DataFrame(ROWS)
OLS = smf.ols("y ~ x + C(g, Treatment('b'))", FRAME).fit()
NEW = OLS.get_prediction(pd.DataFrame({"x": [4], "g": ["c"]}))
AT = {"x": 4, "g": "c"}


def variant(questions, model="y ~ x + g", **keys):
    return Exercise(model, format=2, questions=questions, **{"data": ROWS} | keys).variants()[0]


def value(problem):
    return list(map(float, problem.answer)) if isinstance(problem.answer, Limits) else float(problem.answer)


def cells(sheet):
    grids = [block for block in sheet.opening if isinstance(block, Grid)]
    return [[written(cell, "text") for cell in row] for grid in grids for row in grid.rows]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (Question("coefficient", of="x"), OLS.params["x"]),
        (Question("coefficient", of="intercept"), OLS.params["Intercept"]),
        (Question("standard_error", of="x"), OLS.bse["x"]),
        (Question("t", of="x", against=1), (OLS.params["x"] - 1) / OLS.bse["x"]),
        (Question("p_value", of="x", alternative="greater"), OLS.pvalues["x"] / 2),
        (Question("p_value"), OLS.f_pvalue),
        (Question("F"), OLS.fvalue),
        (Question("F", given="g_a = g_c = 0"), OLS.compare_f_test(smf.ols("y ~ x", FRAME).fit())[0]),
        (Question("p_value", given="g_a = g_c = 0"), OLS.compare_f_test(smf.ols("y ~ x", FRAME).fit())[1]),
        (Question("confidence_limits", of="x", level=0.9), list(OLS.conf_int(0.1).loc["x"])),
        (Question("upper", of="x"), OLS.conf_int().loc["x", 1]),
        (Question("confidence_limits", about="fitted_value", at=AT), list(NEW.conf_int()[0])),
        (Question("prediction_limits", at=AT), list(NEW.conf_int(obs=True)[0])),
        (Question("effect", of="g", levels=["b", "a"]), OLS.params.iloc[1]),
        (Question("standard_error", about="effect", of="g", levels=["b", "a"]), OLS.bse.iloc[1]),
        (Question("R2"), OLS.rsquared),
        (Question("adjusted_r_squared"), OLS.rsquared_adj),
        (Question("mse"), OLS.mse_resid),
        (Question("sse"), OLS.ssr),
        (Question("cooks_distance", row=3), OLS.get_influence().cooks_distance[0][2]),
    ],
    ids=lambda each: getattr(each, "ask", ""),
)
def test_a_question_on_a_fit_agrees_with_statsmodels(question, expected):
    assert value(variant([question]).problems[0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (Question("odds_ratio", step=2), exp(1)),
        (Question("probability", at={"x": 2}), 1 / (1 + exp(1))),
        (Question("odds", statistics={"probability": 0.8}), 4),
    ],
)
def test_a_question_on_a_logistic_model(question, expected):
    assert value(variant([question], "logit(p) = -2 + 0.5x", data=None).problems[0]) == pytest.approx(expected)


def test_a_logistic_fit_to_drawn_rows_agrees_with_statsmodels():
    data, coefficients = {"n": 80, "x": {"from": 0, "to": 9}}, {"intercept": -2, "x": 0.5}
    questions = [Question("odds_ratio"), Question("p_value", of="x")]
    sheet = variant(questions, "w ~ x", family="binomial", data=data, coefficients=coefficients)
    theirs = smf.logit("w ~ x", pd.DataFrame(sheet.data).astype(float)).fit(disp=False)
    assert list(map(value, sheet.problems)) == pytest.approx([exp(theirs.params["x"]), theirs.pvalues["x"]], rel=1e-4)


def test_statistics_need_no_model_and_are_shown():
    statistics = {"n": 12, "slope": 2, "se_slope": 0.8}
    sheet = variant([Question("p_value", of="slope")], None, data=None, statistics=statistics, text="Of {n}.")
    assert value(sheet.problems[0]) == pytest.approx(2 * stats.t.sf(2.5, 10))
    assert [row[-1] for row in cells(sheet)] == ["12", "2", "0.8"]
    assert all(sheet.key(format) for format in ("markdown", "latex", "json"))


def test_a_cell_that_is_asked_for_is_blank_and_is_worked_from_the_others():
    sheet = variant([Question("t", of="x"), Question("mse")], show=["coefficients", "anova"], blank=["F"])
    rows = {row[0]: row for row in cells(sheet)}
    assert (rows["x"][3], rows["residual"][3], rows["regression"][4]) == ("(A)", "(B)", "?")
    assert value(sheet.problems[0]) == pytest.approx(float(rows["x"][1]) / float(rows["x"][2]), rel=1e-12)
    assert value(sheet.problems[1]) == pytest.approx(float(rows["residual"][2]) / 6, rel=1e-12)


def test_a_number_that_no_table_holds_is_told():
    (problem,) = variant([Question("prediction_limits", at=AT)], show=["model", "anova"]).problems
    assert f"h_0 = {NEW.var_pred_mean[0] / OLS.mse_resid:.6g}" in repr(problem)


def test_a_hidden_model_and_a_coefficient_that_is_asked_for_are_not_given_away():
    slope = f"{OLS.params['x']:.4f}"[:-1]
    assert slope in variant([Question("mse")]).worksheet()
    for sheet in (variant([Question("mse")], show=["data"]), variant([Question("coefficient", of="x")])):
        assert slope not in sheet.worksheet() + sheet.worksheet("json")


def test_a_file_and_a_plot_hold_the_rows():
    file, plot, _ = variant([Question("mse")], show=["file", "plot"]).opening
    assert isinstance(file, DataFile) and file.csv().splitlines()[:2] == ["x,g,y", "1,b,2.1"]
    assert isinstance(plot, Plot) and plot.points == tuple(zip(ROWS["x"], ROWS["y"], strict=True))


def test_markdown_keeps_its_maths_and_takes_values():
    text = r"At **{x}**, $\hat{y} = 2 \cdot \value{x}$ costs \$5, and `{x}` is code."
    sheet = variant([Question("fitted_value", text)], "y = 1 + 2x", data=None, inputs={"x": -3}, markdown=True)
    (words,) = sheet.problems[0].statement
    assert isinstance(words, Markdown)
    assert words.source == r"At **$-3$**, $\hat{y} = 2 \cdot (-3)$ costs \$5, and `{x}` is code."


def test_a_question_has_its_own_points_and_marking():
    questions = [Question("mse", points=2.5, digits=5, tolerance=0.01), Question("sigma")]
    first, second = variant(questions, units={"y": "metres"}, require_unit=False).problems
    assert (first.points, first.key.digits, float(first.key.tolerance), second.key.digits) == (2.5, 5, 0.01, 3)
    assert second.expected == "Give it in metres. If you round, keep at least 3 significant digits."


@pytest.mark.parametrize(
    ("question", "keys", "message"),
    [
        ({"ask": "mse", "step": 2}, {}, "step: this mse question does not take"),
        ({"ask": "t", "of": "x", "at": {"x": 1}}, {}, "at: this t question does not take"),
        ({"ask": "z", "of": "x"}, {}, "has a t statistic"),
        ({"ask": "t", "about": "unit"}, {}, "about:"),
        ({"ask": "probability", "at": AT}, {}, "needs a model for logit"),
        ({"ask": "fitted_value", "at": {"x": 1, "g": "d"}}, {}, "no level 'd'"),
        ({"ask": "mse", "points": 0}, {}, "points:"),
        ({"ask": "mse"}, {"show": ["table"]}, "show:"),
        ({"ask": "mse"}, {"show": ["formula"]}, "question 1: nothing is given"),
        ({"ask": "mse"}, {"blank": ["F"]}, "blank:"),
        ({"ask": "mse"}, {"data": ROWS | {"g": ["=A1", "b"] * 5}}, "data.g:"),
        ({"ask": "mse"}, {"data": {"n": 10_001, "x": 1, "g": {"one_of": ["a", "b"]}, "y": 1}}, "10,000 rows"),
    ],
)
def test_a_question_that_cannot_be_posed_is_refused(question, keys, message):
    with pytest.raises(SymregError, match=message):
        variant([question], **keys)


def test_an_exercise_sets_tolerance_units_and_follow_through():
    keys = {
        "data": None,
        "statistics": {"sse": 90, "df": 10, "sxx": 1},
        "units": {"y": "metres"},
        "require_unit": False,
    }
    questions = [Question("mse", tolerance=0.02), Question("se_slope", follow_through=True)]
    mse, error = variant(questions, None, **keys).problems
    assert mse.grade("9.1") and error.grade("3") and not error.grade("3.03")
    assert error.grade("4", earlier={"1": mse.grade("16")}) and not error.grade("4")
