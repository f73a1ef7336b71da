"""On well-conditioned data, every figure agrees with statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.anova import anova_lm

from symreg import fit

SEEDS = st.integers(0, 2**32 - 1)


def sample(seed, n=30):
    """Three-decimal data, with a factor of three levels and one of two that meet in every cell."""
    random = np.random.default_rng(seed)
    x, z, w = random.uniform(1, 9, (3, n)).round(3)
    y = (20 + x - 0.5 * z + 0.1 * x * z + random.normal(size=n)).round(3)
    return pd.DataFrame({"x": x, "z": z, "w": w, "y": y, "g": np.resize([*"abc"], n), "h": np.resize([*"uv"], n)})


def close(expected):
    return pytest.approx(np.asarray(expected, dtype=float), rel=1e-7, abs=1e-9)


def assert_agrees(ours, theirs):
    estimates = [ours.coefficient(term.removeprefix("np.")) for term in theirs.params.index]
    assert (len(estimates), ours.n, ours.df) == (len(ours.coefficients), theirs.nobs, theirs.df_resid)
    assert [float(b) for b in estimates] == close(theirs.params)
    assert [float(b.standard_error) for b in estimates] == close(theirs.bse)
    assert [float(b.t_value) for b in estimates] == close(theirs.tvalues)
    assert [b.p_value for b in estimates] == close(theirs.pvalues)
    measures = ours.sse, ours.sigma, ours.r_squared, ours.adjusted_r_squared, ours.anova().regression.test.statistic
    expected = theirs.ssr, theirs.scale**0.5, theirs.rsquared, theirs.rsquared_adj, theirs.fvalue
    assert [float(measure) for measure in measures] == close(expected)
    assert np.asarray(ours.fitted()) == close(theirs.fittedvalues)
    assert np.asarray(ours.residuals) == close(theirs.resid)
    assert np.asarray(ours.leverage) == close(theirs.get_influence().hat_matrix_diag)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x",
        "y ~ x - 1",
        "y ~ x * z + w",
        "y ~ x + I(x ** 2)",
        "np.log(y) ~ np.log(x) + np.sqrt(z)",
        "y ~ g + x",
        "y ~ 0 + g + x",
        "y ~ g * x",
        "y ~ g + g:x",
        "y ~ g * h",
    ],
)
@settings(max_examples=3)
@given(seed=SEEDS)
def test_estimates_and_measures_of_fit(formula, seed):
    data = sample(seed)
    assert_agrees(fit(formula, data), smf.ols(formula, data).fit())


def test_more_rows_than_one_chunk():
    data = sample(1, n=2 * 8192 + 5)
    assert_agrees(fit("y ~ g + x * z", data), smf.ols("y ~ g + x * z", data).fit())


def test_a_chosen_reference_level():
    data = sample(2)
    ours, theirs = fit("y ~ g", data, reference={"g": "c"}), smf.ols("y ~ C(g, Treatment('c'))", data).fit()
    assert [float(ours.coefficient(term)) for term in ("1", "g[a]", "g[b]")] == close(theirs.params)


@settings(max_examples=5)
@given(SEEDS)
def test_covariance_and_the_standard_error_of_a_prediction(seed):
    data, point = sample(seed), {"x": 5, "z": 4.5}
    ours, theirs = fit("y ~ x * z", data), smf.ols("y ~ x * z", data).fit()
    assert np.array(ours.covariance, dtype=float) == close(theirs.cov_params())
    assert [float(ours.predict(point).standard_error)] == close(theirs.get_prediction(pd.DataFrame([point])).se_mean)


@settings(max_examples=5)
@given(SEEDS)
def test_sequential_analysis_of_variance(seed):
    data = sample(seed)
    ours, theirs = fit("y ~ g * x", data).anova(), anova_lm(smf.ols("y ~ g * x", data).fit())
    lines = [*ours.terms, ours.residual]
    assert [line.df for line in lines] == list(theirs["df"])
    assert [float(line.sum_of_squares) for line in lines] == close(theirs["sum_sq"])
    assert [float(line.test.statistic) for line in ours.terms] == close(theirs["F"][:-1])
    assert [line.test.p_value for line in ours.terms] == close(theirs["PR(>F)"][:-1])
    assert sum(line.sum_of_squares for line in lines) == ours.total.sum_of_squares


@pytest.mark.parametrize(
    ("restrictions", "hypothesis"),
    [
        (["beta_3 = 0"], "w = 0"),
        (["beta_1 = beta_2"], "x = z"),
        (["beta_1 + 2 beta_2 = 1.5", "beta_3 = 0"], "x + 2*z = 1.5, w = 0"),
        (["beta_2 = beta_3 = 0", "beta_2 + beta_3 = 0"], "z = 0, w = 0"),
    ],
)
@settings(max_examples=3)
@given(seed=SEEDS)
def test_f_tests_of_restrictions_and_of_the_refitted_model(restrictions, hypothesis, seed):
    data = sample(seed)
    ours, theirs = fit("y ~ x + z + w", data), smf.ols("y ~ x + z + w", data).fit().f_test(hypothesis)
    test = ours.test(*restrictions)
    assert [float(test.statistic), test.p_value] == close([theirs.fvalue, theirs.pvalue])
    assert test.df == (theirs.df_num, theirs.df_denom)
    assert ours.restrict(*restrictions).compare(ours).statistic.expr == test.statistic.expr


@pytest.mark.parametrize(
    ("small", "large"),
    [("y ~ x", "y ~ x * z"), ("y ~ 1", "y ~ g"), ("y ~ g + x", "y ~ g * x"), ("y ~ g", "y ~ 0 + g + x")],
)
def test_f_tests_of_nested_models_in_either_order(small, large):
    data = sample(3)
    expected = smf.ols(large, data).fit().compare_f_test(smf.ols(small, data).fit())
    for test in (fit(small, data).compare(fit(large, data)), fit(large, data).compare(fit(small, data))):
        assert [float(test.statistic), test.p_value, test.df[0]] == close(expected)


def test_nesting_does_not_depend_on_the_reference_level():
    data = sample(3)
    expected = smf.ols("y ~ g + x", data).fit().compare_f_test(smf.ols("y ~ g", data).fit())[0]
    test = fit("y ~ g", data).compare(fit("y ~ g + x", data, reference={"g": "b"}))
    assert float(test.statistic) == pytest.approx(expected)


@pytest.mark.parametrize("formula", ["y ~ g * x", "np.log(y) ~ np.log(x)"])
def test_held_out_sse(formula):
    training, held_out = sample(4, n=200), sample(5, n=8).assign(x=np.linspace(3, 6.5, 8))
    observed = np.log(held_out.y) if "log" in formula else held_out.y
    expected = ((observed - smf.ols(formula, training).fit().predict(held_out)) ** 2).sum()
    assert float(fit(formula, training).sse_on(held_out)) == pytest.approx(expected)
