"""A fit taken over from statsmodels answers as statsmodels does, or is refused."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from symreg import ModelError, from_statsmodels

GENERATOR = np.random.default_rng(0)
DATA = pd.DataFrame({name: GENERATOR.uniform(1, 9, 30).round(2) for name in "xzwy"} | {"g": [*"abc"] * 10})
FORMULA = "y ~ x:z + I(x**2) + z + x"  # statsmodels puts the product last


def ends(found):
    return [float(found.inf), float(found.sup)]


@pytest.mark.parametrize("weights", [None, DATA.w], ids=["OLS", "WLS"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cov_type": "HC3"},
        {"cov_type": "HC1", "use_t": True},
        {"cov_type": "cluster", "cov_kwds": {"groups": np.arange(30) // 5}, "use_t": True},
    ],
    ids=["plain", "robust with z", "robust with t", "clustered"],
)
def test_a_slope_has_the_fits_own_covariance_and_degrees_of_freedom(weights, options):
    results = (smf.ols(FORMULA, DATA) if weights is None else smf.wls(FORMULA, DATA, weights=weights)).fit(**options)
    theirs = results.t_test([{"x": 1, "I(x ** 2)": 8, "x:z": 3}.get(name, 0) for name in results.params.index])
    slope = from_statsmodels(results).derivative("x").at(x=4, z=3)
    found = [float(slope), float(slope.standard_error), slope.p_value, *ends(slope.interval())]
    assert found == pytest.approx(
        [each.item() for each in (theirs.effect, theirs.sd, theirs.pvalue, *theirs.conf_int()[0])]
    )


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x * g",
        "y ~ x + C(g, Treatment('b'))",
        "y ~ 0 + g + x",
        "np.log(y) ~ np.log(x) + np.sqrt(z)",
        "y ~ np.power(x, 2) + np.maximum(z - 2, 0)",
    ],
)
def test_predictions_and_their_intervals_are_those_of_statsmodels(formula):
    results, point = smf.ols(formula, DATA).fit(), {"x": 4, "z": 3, "g": "c"}
    theirs = results.get_prediction(pd.DataFrame([point])).summary_frame().iloc[0]
    ours = from_statsmodels(results)
    used = {str(predictor)[0] for predictor in ours.predictors}
    mean = ours.predict({name: point[name] for name in used})
    found = [float(mean), float(mean.standard_error), *ends(mean.interval()), *ends(mean.prediction_interval())]
    assert found == pytest.approx(list(theirs))


def test_rows_that_statsmodels_dropped_are_outside_the_observed_range():
    data = DATA.assign(x=[99, *DATA.x[1:]], y=[np.nan, *DATA.y[1:]])
    assert float(from_statsmodels(smf.ols("y ~ x", data).fit()).ranges["x"][1]) == DATA.x[1:].max()


def test_a_weighted_fit_has_no_prediction_interval():
    with pytest.raises(ModelError, match="unweighted"):
        from_statsmodels(smf.wls("y ~ x", DATA, weights=DATA.w).fit()).predict(x=4).prediction_interval()


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient", "ignore:The InversePower link")
@pytest.mark.parametrize(
    ("make", "culprit"),
    [
        (lambda: smf.glm("y ~ x", DATA, family=sm.families.Gamma()).fit(), "gamma GLM"),
        (lambda: smf.rlm("y ~ x", DATA).fit(), "RLM"),
        (lambda: smf.ols("y ~ x", DATA), "OLS"),
        (lambda: sm.OLS(DATA.y.values, DATA.x.values).fit(), "have no names"),
        (lambda: smf.ols("y ~ x + I(2 * x)", DATA).fit(), "collinear"),
        (lambda: smf.ols("y ~ C(g, Helmert)", DATA).fit(), "C(g, Helmert)"),
        (lambda: smf.ols("y ~ center(x)", DATA).fit(), "center(x)"),
        (lambda: smf.ols("y ~ bs(x, df=4)", DATA).fit(), "bs(x, df=4)"),
        (lambda: smf.ols("y ~ I(k ^ 2)", DATA.assign(k=range(30))).fit(), "I(k ^ 2)"),
    ],
)
def test_what_cannot_be_read_faithfully_is_refused_by_name(make, culprit):
    with pytest.raises(ModelError) as caught:
        from_statsmodels(make())
    assert culprit in str(caught.value)


def test_a_function_that_is_not_what_its_name_says_is_refused():
    log = np.log10  # noqa: F841  (the formula finds it here)
    results = smf.ols("y ~ log(x)", DATA).fit()
    with pytest.raises(ModelError, match="not what its name says"):
        from_statsmodels(results)
