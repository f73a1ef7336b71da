"""A given that marks a question is used or refused. The expected values are R 4.2's, from the calls beside them."""

import pytest

from symreg import ModelError, SymregError, work_out
from symreg.catalogue.quantities import QUANTITIES, SETTINGS

A = {"x": [2, 4, 5, 7, 8, 10, 12, 15], "y": [11.2, 14.9, 18.1, 20.3, 24.8, 26.1, 33.0, 36.4]}
REPEATS = {"x": [1, 1, 2, 2, 3, 3, 4, 4], "y": [2.1, 2.5, 4.9, 5.3, 6.2, 6.8, 7.0, 7.4]}
LINE = {"slope": 1.99197707736, "se_slope": 0.108073199876, "n": 8, "xbar": 7.875, "ybar": 23.1, "sxx": 130.875}
ORIGIN = {"slope_through_origin": "2.7368421052632", **A}
SPREADS = {"s_1": 3, "s_2": 2, "n_1": 10, "n_2": 12}
COUNTS = [[20, 30, 25], [30, 20, 45]]


@pytest.mark.parametrize(
    ("wanted", "givens", "expected"),
    [
        ("confidence_limits", {**LINE, "x_0": 9}, [24.2307750438, 26.4511733803]),  # predict(lm(y ~ x))
        ("confidence_limits", {**LINE, "x_0": 9, "of": "slope"}, [1.7275314838, 2.25642267093]),  # confint()
        ("confidence_limits", {**LINE, "null": 1}, [1.7275314838, 2.25642267093]),
        ("confidence_limits", {**ORIGIN, "x_0": 9}, [21.40419047, 27.8589674248]),  # predict(lm(y ~ 0 + x))
        ("prediction_limits", {**ORIGIN, "x_0": 9}, [15.0898876099, 34.1732702848]),
        (
            "confidence_limits",
            {"slope": 0.0897501888401, "se": 0.00852037840574, "n": 8, "of": "percent_change"},
            [7.13307570965, 11.6946702109],  # 100 * expm1(confint(lm(log(y) ~ x)))
        ),
    ],
)
def test_limits_are_of_what_the_givens_ask_about(wanted, givens, expected):
    assert [float(end) for end in work_out(wanted, **givens)] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("wanted", "givens", "expected"),
    [
        ("f_critical", SPREADS, 3.58789866911),  # qf(c(0.975, 0.95, 0.05), 9, 11)
        ("f_critical", {**SPREADS, "xbar_1": 5, "xbar_2": 3, "alternative": "greater"}, 2.89622276129),
        ("f_critical", {**SPREADS, "alternative": "less"}, 0.322322225134),
        ("f_critical", {"df_1": 9, "df_2": 11}, 2.89622276129),
        ("f_critical", {"df_1": 9, "df_2": 11, "alternative": "two-sided"}, 3.58789866911),
        ("f_critical", {"df_1": 9, "df_2": 11, "alternative": "less"}, 0.322322225134),
        ("r_squared", ORIGIN, 0.978959480346),  # summary(lm(y ~ 0 + x))
        ("adjusted_r_squared", ORIGIN, 0.975953691824),
        ("F", ORIGIN, 325.691402828),
        ("F", {**REPEATS, "groups": 4}, 10.7333333333),  # anova(lm(y ~ x), lm(y ~ factor(x)))
        ("p_value", {"F": 10.7333333333, "n": 8, "k": 1, "groups": 4}, 0.0246703763603),
        ("f_critical", {"n": 8, "k": 1, "groups": 4}, 6.94427191),
        ("f_critical", {"n": 7, "groups": 3}, 6.94427191),
        ("durbin_watson", A, 3.63677692789),  # sum(diff(resid(m))^2) / deviance(m)
        ("spearman", {"x": A["x"], "y": [3, 1, 4, 2, 7, 5, 8, 6]}, 0.761904761905),  # cor(method = "spearman")
        ("spearman", {"x": REPEATS["x"], "y": [5, 1, 1, 4, 7, 5, 9, 5]}, 0.679258717326),
        ("chi_squared", {"counts": COUNTS}, 7.46466165414),  # chisq.test()
        ("p_value", {"counts": COUNTS}, 0.0239369778085),
        ("chi_squared_high", {"counts": COUNTS}, 5.99146454711),
        ("chi_squared", {"counts": [[6, 9, 7, 7, 9], [6, 5, 6, 9, 7], [7, 9, 6, 5, 6]]}, 2.99452911392),
        ("hsd", {"groups": 4, "group_size": 7, "mse": 28}, 2 * 3.90126195978),  # qtukey(0.95, 4, 24)
        ("slope", {**A, "x_0": 9, "change": 2, "null": 1}, 1.99197707736),  # no question changes it
        ("p_value", {**LINE, "sum_x": 63, "sum_xx": 627}, 1.64415619121e-06),
    ],
)
def test_a_quantity_is_that_of_the_question_posed(wanted, givens, expected):
    assert float(work_out(wanted, **givens)) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("wanted", "givens", "message"),
    [
        ("confidence_limits", {"slope": 2, "t": 4, "intercept": 1, "n": 20, "x_0": 5}, "t could be of the slope"),
        ("confidence_limits", {"estimate": 2, "se_fit": 1, "df": 9}, "beside se_fit"),
        ("confidence_limits", {"slope": 2, "se": 0.5, "n": 20, "change": 10}, "ignore change"),
        ("confidence_limits", {"slope": 2, "se_slope": 1, "x_0": 1, "odds": 2}, "x_0 would be ignored"),
        ("confidence_limits", {"r": 0.5, "n": 30, "k": 3, "of": "correlation"}, "r, n and k"),
        ("confidence_limits", {"slope_through_origin": 2, "se": 1, "n": 10, "k": 3}, "make k 1"),
        ("lower", {"phat_1": 0.3, "n_1": 90, "phat_2": 0.1, "n_2": 90, "relative_risk": 3}, "ignore relative_risk"),
        ("lower", {**LINE, "x_0": 9}, "beside x_0"),
        ("p_value", {"xbar": 52, "s_x": 4, "n": 16, "x_0": 50}, "mu_0"),
        ("p_value", {**A, "studentized_residual": 1.9}, "ignore studentized_residual"),
        ("p_value", {**A, "spearman": 1}, "ignore spearman"),
        ("p_value", {**LINE, "groups": 4}, "ignore groups"),
        ("F", {**SPREADS, "null": 2}, "ignore null"),
        ("confidence_limits", {**SPREADS, "xbar_1": 3, "xbar_2": 2, "cohens_d": 0.4}, "ignore cohens_d"),
        ("f_critical", {"df_1": 2, "df_2": 9, "family": 3}, "ignore family"),
        ("durbin_watson", {**A, "k": 2, "sse": 5}, "ss_successive"),
        ("hsd", {"n": [8, 10, 6], "xbar": [1, 2, 3], "s_x": [1, 1, 1]}, "group_size"),
    ],
)
def test_a_given_that_would_be_passed_over_is_refused_by_name(wanted, givens, message):
    with pytest.raises(ModelError, match=message):
        work_out(wanted, **givens)


@pytest.mark.parametrize("counts", [5, [1, 2], [[1, 2]], [[1, 2], [3]], [[0, 2], [0, 3]], [[0.2, 0.3], [0.1, 0.4]]])
def test_counts_must_be_a_table_of_whole_numbers(counts):
    with pytest.raises(SymregError, match="counts"):
        work_out("chi_squared", counts=counts)


def test_a_bare_p_value_can_be_printed():
    assert r"p &\approx 0.0499958" in work_out("p_value", z=1.96).markdown()  # 2 * pnorm(-1.96)


def test_every_signal_and_mark_is_defined():
    assert {signal for own in QUANTITIES.values() for signal in own.signals} == SETTINGS["signals"].keys()
    assert {own.marks for own in QUANTITIES.values()} - {""} == SETTINGS["marks"].keys()
    named = {name for mark in SETTINGS["marks"].values() for name in (*mark["changes"], *mark["within"])}
    assert named <= QUANTITIES.keys() | SETTINGS["signals_of"].keys()
