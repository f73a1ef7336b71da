"""Generalised fits and array fits from statsmodels, and the printed output of generalised fits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from symreg import DataError, ModelError, from_statsmodels, from_table

DATA = pd.read_csv(Path(__file__).parents[2] / "reference" / "weighted_and_glm_data.csv")
DATA["misses"] = DATA.t - DATA.hits
COLUMNS = sm.add_constant(DATA[["x", "z"]])
BINOMIAL, POISSON = sm.families.Binomial(), sm.families.Poisson()
FITS = {
    "logit": lambda: smf.logit("won ~ x + g", DATA).fit(disp=0),
    "probit": lambda: smf.probit("won ~ x * z", DATA).fit(disp=0, cov_type="HC0"),
    "poisson": lambda: smf.poisson("count ~ x", DATA, exposure=DATA.t).fit(disp=0),
    "counts": lambda: smf.glm("hits + misses ~ x + C(g, Sum)", DATA, family=BINOMIAL).fit(),
    "words": lambda: smf.glm("answer ~ x", DATA, family=BINOMIAL).fit(),
    "weights": lambda: smf.glm("count ~ x", DATA, family=POISSON, var_weights=DATA.t, offset=DATA.z / 9).fit(),
    "arrays": lambda: sm.Logit(DATA.won, COLUMNS).fit(disp=0),
    "arrays of counts": lambda: sm.GLM(DATA[["hits", "misses"]], COLUMNS, family=BINOMIAL).fit(),
}


@pytest.mark.parametrize("kind", FITS)
def test_a_generalised_fit_keeps_its_numbers(kind):
    results = FITS[kind]()
    fitted = from_statsmodels(results)
    slope = fitted.coefficient("x")
    theirs = [results.params["x"], results.bse["x"], results.pvalues["x"], results.aic]
    assert [float(slope), float(slope.standard_error), slope.p_value, float(fitted.aic)] == pytest.approx(theirs)
    assert np.asarray(fitted.fitted()) == pytest.approx(results.predict())
    assert slope.test().df is None and not slope.is_exact


def test_imported_fits_are_compared_by_their_likelihoods():
    large = smf.logit("won ~ x + g", DATA).fit(disp=0)
    test = from_statsmodels(large).compare(from_statsmodels(smf.logit("won ~ 1", DATA).fit(disp=0)))
    assert (float(test.statistic), test.df, test.p_value) == pytest.approx((large.llr, 3, large.llr_pvalue))


@pytest.mark.parametrize("weights", [1.0, DATA.w], ids=["plain", "weighted"])
@pytest.mark.parametrize("formula", ["y ~ x * g", "y ~ C(g, Sum) + np.log(x)", "y ~ 0 + x + z"])
def test_least_squares_keeps_its_r_squared_residuals_and_analysis_of_variance(formula, weights):
    results = smf.wls(formula, DATA, weights=weights).fit()
    fitted = from_statsmodels(results)
    table = fitted.anova()
    ours = [fitted.n, fitted.r_squared, fitted.adjusted_r_squared, table.regression.test.statistic]
    assert list(map(float, ours)) == pytest.approx([150, results.rsquared, results.rsquared_adj, results.fvalue])
    assert np.asarray(fitted.residuals) == pytest.approx(results.resid)
    if not np.ndim(weights):
        squares = [float(row.sum_of_squares) for row in (*table.terms, table.residual)]
        assert squares == pytest.approx(list(sm.stats.anova_lm(results).sum_sq))


def test_a_column_that_is_made_from_others_moves_with_them():
    columns = COLUMNS.assign(cube=DATA.x**3, sq=DATA.x**2 / 100, both=DATA.x * DATA.z, lx=np.log(DATA.x))
    results = sm.OLS(DATA.y, columns).fit()
    theirs = results.t_test([0, 1, 0, 12, 0.04, 1, 0.5])
    slope = from_statsmodels(results).derivative("x").at(x=2, z=1)
    assert [float(slope), float(slope.standard_error)] == pytest.approx([theirs.effect.item(), theirs.sd.item()])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: smf.glm("won ~ s", DATA.assign(s=(DATA.x > 8) * DATA.won), family=BINOMIAL).fit(), "separation"),
        (lambda: smf.poisson("count ~ x", DATA).fit(disp=0, method="bfgs", maxiter=1), "not at the maximum"),
        (lambda: sm.OLS(DATA.y, COLUMNS.assign(**{"(x-3)^2": (DATA.x - 3) ** 2})).fit(), "could be made from x"),
    ],
)
def test_a_fit_that_cannot_be_trusted_is_refused(make, problem):
    with pytest.raises((DataError, ModelError), match=problem):
        from_statsmodels(make())


@pytest.mark.parametrize("summary", ["summary", "summary2"])
@pytest.mark.parametrize(
    ("kind", "link"), [("logit", "logit"), ("probit", "probit"), ("poisson", "log"), ("words", "logit")]
)
def test_a_summary_of_statsmodels_gives_its_link_and_z(kind, link, summary):
    results = FITS[kind]()
    fitted = from_table(str(getattr(results, summary)()))
    assert fitted.link == link
    limits = fitted.coefficient("x").confidence_limits()
    assert list(map(float, limits)) == pytest.approx(list(results.conf_int().loc["x"]), abs=2e-3)


# The layout of R 4.2's summary.glm.
R = """
Call:
glm(formula = count ~ x + offset(log(t)), family = poisson(link = "log"),
    data = d)

Deviance Residuals:
    Min       1Q   Median       3Q      Max
-2.9174  -0.8927  -0.1243   0.5566   2.9921

Coefficients:
            Estimate Std. Error z value Pr(>|z|)
(Intercept) -1.50000    0.10000  -15.00   <2e-16 ***
x            0.15000    0.06000    2.50   0.0124 *
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

(Dispersion parameter for poisson family taken to be 1)

    Null deviance: 310.11  on 149  degrees of freedom
Residual deviance: 210.52  on 148  degrees of freedom
AIC: 680.1

Number of Fisher Scoring iterations: 5
"""


@pytest.mark.parametrize("margin", ["", "## "])
@pytest.mark.parametrize("response", ["y", "count", "log(mu)"])
def test_the_summary_of_a_glm_gives_its_family_and_offset(margin, response):
    fitted = from_table("\n".join(margin + line for line in R.splitlines()), response=response)
    assert (fitted.family, float(fitted.original_scale().predict(x=10, t=7))) == ("poisson", pytest.approx(7))
    assert fitted.coefficient("x").p_value == pytest.approx(0.0124, abs=1e-4)
    assert not fitted.coefficient("x").standard_error.is_exact


@pytest.mark.parametrize(
    ("call", "link"),
    [
        ("binomial", "logit"),
        ('"binomial"', "logit"),
        ("binomial(probit)", "probit"),
        ('binomial(link =\n    "probit")', "probit"),
    ],
)
def test_the_link_is_that_of_the_call(call, link):
    assert from_table(R.replace('poisson(link = "log")', call).replace("poisson", "binomial")).link == link


def test_a_family_that_symreg_lacks_keeps_its_link_and_its_t():
    quasi = from_table(R.replace("poisson", "quasipoisson").replace("z value Pr(>|z|)", "t value Pr(>|t|)"))
    assert (quasi.df, float(quasi.rate_ratio("x"))) == (148, pytest.approx(np.exp(0.15)))


@pytest.mark.parametrize(
    ("text", "response"), [(R.replace('"log"', '"sqrt"'), "y"), (R, "logit(p)")], ids=["unknown", "contradicted"]
)
def test_a_link_that_is_unknown_or_contradicted_is_refused(text, response):
    with pytest.raises((DataError, ModelError), match="link"):
        from_table(text, response=response)


def test_a_table_with_a_column_of_z_has_normal_limits():
    table = "term,estimate,SE,z\nconst,1,0.5,2\nx,3,1,3"
    limits = from_table(table, link="identity").coefficient("x").confidence_limits()
    assert float(limits.margin) == pytest.approx(1.959964)
    assert float(from_table(table, family="binomial").odds_ratio("x")) == pytest.approx(np.exp(3))
    assert float(from_table(table, link="log").rate_ratio("x")) == pytest.approx(np.exp(3))
    with pytest.raises(DataError, match="scale of a link"):
        from_table(table)


@pytest.mark.parametrize("call", ["fam", "binomial(link = chosen)"])
def test_a_link_that_is_held_in_a_variable_must_be_given(call):
    text = R.replace('poisson(link = "log")', call).replace("poisson", "binomial")
    assert from_table(text, link="probit").link == from_table(text, response="probit(p)").link == "probit"
    with pytest.raises(DataError, match="scale of a link"):
        from_table(text)


def test_a_summary_of_estimating_equations_has_its_family_but_not_its_link():
    text = str(smf.gee("won ~ x", "t", DATA, family=BINOMIAL).fit().summary())
    assert from_table(text, link="logit").family == "binomial"
    with pytest.raises(DataError, match="scale of a link"):
        from_table(text)


def test_the_dispersion_of_a_negative_binomial_summary_is_no_coefficient():
    results = smf.negativebinomial("count ~ x", DATA).fit(disp=0)
    rate = from_table(str(results.summary())).original_scale().predict(x=2)
    assert float(rate) == pytest.approx(results.predict({"x": [2]}).item(), rel=1e-3)


@pytest.mark.parametrize(
    "make",
    [
        lambda: str(smf.quantreg("y ~ x", DATA).fit(q=0.75).summary()),
        lambda: str(smf.mnlogit("won ~ x", DATA).fit(disp=0).summary()),
        lambda: R.replace("glm(", "zeroinfl("),
    ],
)
def test_the_summary_of_another_kind_of_model_is_refused(make):
    with pytest.raises(DataError, match="cannot read as a model of one mean"):
        from_table(make())


def test_a_summary_says_that_its_fit_is_weighted():
    with pytest.raises(ModelError, match="weighted"):
        from_table(R.replace("data = d", "data = d, weights = w")).score()
    with pytest.raises(ModelError, match="weighted"):
        from_table(str(smf.wls("y ~ x", DATA, weights=DATA.w).fit().summary())).estimators()


@pytest.mark.parametrize("family", [POISSON, sm.families.Gaussian()], ids=["poisson", "gaussian"])
def test_frequencies_repeat_their_rows(family):
    fitted = from_statsmodels(smf.glm("count ~ x", DATA, family=family, freq_weights=DATA.t).fit())
    repeated = smf.glm("count ~ x", DATA.loc[DATA.index.repeat(DATA.t)], family=family).fit()
    slope = repeated.params["x"] * (repeated.mu.mean() if family is POISSON else 1)
    ours = [fitted.n, fitted.deviance, fitted.average_slope("x"), fitted.coefficient("x").standard_error]
    assert list(map(float, ours)) == pytest.approx([repeated.nobs, repeated.deviance, slope, repeated.bse["x"]])


@pytest.mark.parametrize(
    "make",
    [
        lambda: smf.ols("y ~ x", DATA).fit(cov_type="HC1"),
        lambda: smf.ols("y ~ x", DATA).fit(cov_type="cluster", cov_kwds={"groups": DATA.t}),
        lambda: smf.glm("y ~ x", DATA).fit(scale=1.0),
    ],
)
def test_another_covariance_has_no_prediction_limits_and_one_f_test(make):
    results = make()
    fitted = from_statsmodels(results)
    assert float(fitted.anova().regression.test.statistic) == pytest.approx(results.tvalues["x"] ** 2)
    with pytest.raises(ModelError, match="new observation"):
        fitted.predict(x=3).prediction_limits()


def test_a_robust_fit_is_restricted_under_the_same_covariance():
    slope = from_statsmodels(smf.ols("y ~ x + z", DATA).fit(cov_type="HC1")).restrict("z = 0").coefficient("x")
    theirs = smf.ols("y ~ x", DATA).fit(cov_type="HC1")
    assert list(map(float, slope.confidence_limits())) == pytest.approx(list(theirs.conf_int().loc["x"]))


def test_a_clustered_fit_says_what_its_degrees_of_freedom_are():
    results = smf.ols("y ~ x", DATA).fit(cov_type="cluster", cov_kwds={"groups": DATA.t}, use_t=True)
    assert "residual degrees" not in str(from_statsmodels(results).summary())


def test_quasi_likelihood_has_no_aic():
    with pytest.raises(ModelError, match="no likelihood"):
        float(from_statsmodels(smf.glm("count ~ x", DATA, family=POISSON).fit(scale="X2")).aic)
