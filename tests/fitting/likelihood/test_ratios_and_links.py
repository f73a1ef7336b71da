"""Arithmetic on the results of a fit with a link, and the links themselves."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import sympy

from symreg import Model, ModelError, fit
from symreg.fitting.likelihood import means
from symreg.model.families import LINKS
from symreg.notation import tree
from symreg.notation.to_sympy import to_sympy

DATA = pd.read_csv(Path(__file__).parents[2] / "reference" / "weighted_and_glm_data.csv")


@pytest.mark.parametrize(
    ("combine", "contrast"),
    [(lambda a, b: a / b, [0, 1, -1]), (lambda a, b: a * b, [0, 1, 1]), (lambda a, b: 1 / a, [0, -1, 0])],
)
def test_odds_ratios_combine_on_the_log_scale(combine, contrast):
    ours, theirs = fit("won ~ x + z", DATA, family="binomial"), smf.logit("won ~ x + z", DATA).fit(disp=0)
    result, test = combine(ours.odds_ratio("x"), ours.odds_ratio("z")), theirs.t_test(contrast)
    assert (float(result.test().statistic), result.p_value) == pytest.approx((test.tvalue.item(), test.pvalue.item()))
    assert list(map(float, result.confidence_limits())) == pytest.approx(np.exp(test.conf_int()[0]))


def test_a_ratio_of_fitted_rates_is_the_rate_ratio():
    rates = fit("count ~ x", DATA, family="poisson").original_scale()
    theirs = smf.poisson("count ~ x", DATA).fit(disp=0)
    assert float((rates.predict(x=4) / rates.predict(x=3)).test().statistic) == pytest.approx(theirs.tvalues["x"])


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_a_risk_ratio_has_the_delta_method_on_its_logarithm(link):
    risks = fit("won ~ x", DATA, family="binomial", link=link).original_scale()
    ratio = risks.predict(x=5) / risks.predict(x=3)
    margin = 1.959964 * float(ratio.standard_error) / float(ratio)
    assert list(map(float, ratio.confidence_limits())) == pytest.approx(float(ratio) * np.exp([-margin, margin]))


def test_a_sum_of_odds_ratios_has_no_usual_null():
    ours = fit("won ~ x + z", DATA, family="binomial")
    with pytest.raises(ModelError, match="no usual null"):
        (ours.odds_ratio("x") + ours.odds_ratio("z")).test()


def test_a_model_with_a_family_has_means_for_fitted_values():
    model = Model("log(mu) = 1 + 2x", family="poisson")
    assert np.asarray(model.fitted({"x": [0, 1]})) == pytest.approx(np.exp([1, 3]))


def test_the_reference_of_a_response_is_its_failure():
    theirs = smf.glm("answer ~ x", DATA, family=sm.families.Binomial()).fit()  # which models the first level
    ours = fit("answer ~ x", DATA, family="binomial", reference={"answer": max(DATA.answer)})
    assert float(ours.coefficient("x")) == pytest.approx(theirs.params["x"])


def test_a_normal_response_under_the_log_link_takes_another_unit():
    data = {"x": [1, 2, 3, 4], "y": [2, 3, 7, 9]}
    kilograms = fit("y ~ x", data, family="gaussian", link="log", units={"y": "kg"})
    grams = kilograms.convert(y="g")
    assert float(grams.deviance) == pytest.approx(1e6 * float(kilograms.deviance))
    assert float(grams.null_deviance) == pytest.approx(1e6 * 32.75)
    assert np.asarray(grams.residuals) == pytest.approx(1000 * np.asarray(kilograms.residuals))


@pytest.mark.parametrize("link", LINKS)
def test_each_link_in_floats_has_the_derivatives_of_its_formula(link):
    mean, eta = to_sympy(LINKS[link].inverse(tree.Name("u"))), sympy.Symbol("u")
    expected = [float(mean.diff(eta, order).subs(eta, 0.7)) for order in range(3)]
    assert np.ravel(means.under(link, np.array([0.7]))) == pytest.approx(expected)


def test_sentences_name_the_event_and_call_a_count_a_count():
    assert "that won = 1" in fit("won ~ x", DATA, family="binomial").average_slope("x").interpret()
    counts = fit("count ~ x + offset(log(t))", DATA, family="poisson").original_scale()
    assert "for the expected count" in counts.predict(x=3, t=3).interpret()


def test_a_product_with_a_unit_has_no_usual_null():
    rates = fit("count ~ x", DATA, family="poisson", units={"count": "visits"}).original_scale()
    with pytest.raises(ModelError, match="no usual null"):
        (rates.predict(x=3) * rates.predict(x=4)).test()


def test_a_centred_fit_keeps_its_offset():
    centred = fit("count ~ x + z + offset(log(t))", DATA, family="poisson").center("x").restrict("z = 0")
    theirs = smf.glm("count ~ x", DATA, family=sm.families.Poisson(), exposure=DATA.t).fit()
    assert float(centred.deviance) == pytest.approx(theirs.deviance)
    line = fit("y ~ x + offset(z)", DATA).center("x")
    assert float(line.sse) == pytest.approx(smf.ols("I(y - z) ~ x", DATA).fit().ssr)
