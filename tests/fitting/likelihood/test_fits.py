"""Fits with a family. test_weighted_and_glm_against_r.py holds their numbers to R's."""

import math
import pickle
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

from symreg import DataError, Model, ModelError, SymregError, fit
from symreg.plots import plot_fit

TABLE = {"D": [0, 1], "s": [10, 20], "f": [30, 15]}  # its odds ratio is 4
ROWS = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [0, 0, 1, 0, 1, 0, 1, 1], "t": [1, 2, 1, 3, 2, 1, 2, 4]}


def test_the_odds_ratio_of_a_table_has_woolfs_limits():
    ratio = fit("cbind(s, f) ~ D", TABLE, family="binomial").odds_ratio("D")
    margin = 1.959964 * math.sqrt(1 / 10 + 1 / 20 + 1 / 30 + 1 / 15)
    assert list(map(float, ratio.confidence_limits())) == pytest.approx([4 * math.exp(-margin), 4 * math.exp(margin)])
    assert not ratio.is_exact and repr(ratio.test()).startswith("z ≈")
    assert "the response is binomial" in ratio.test().assumptions


def test_a_row_with_no_trials_does_not_count():
    fitted = fit("cbind(s, f) ~ D", {"D": [0, 1, 1], "s": [10, 20, 0], "f": [30, 15, 0]}, family="binomial")
    assert (fitted.n, float(fitted.odds_ratio("D"))) == (2, pytest.approx(4))


@pytest.mark.parametrize(
    "model",
    [
        "logit(p) = a + b x",
        "P(y = 1) = 1/(1 + exp(-(a + b x)))",
        "log(p/(1 - p)) = a + b x",
        Model("y ~ x", family="binomial"),
    ],
    ids=str,
)
def test_an_equation_or_a_model_has_the_fit_of_its_formula(model):
    fitted = fit(model, ROWS, family=None if isinstance(model, Model) else "binomial")
    assert np.asarray(fitted.fitted()) == pytest.approx(np.asarray(fit("y ~ x", ROWS, family="binomial").fitted()))


def test_the_residuals_of_a_canonical_link_are_orthogonal_to_the_terms():
    fitted = fit("y ~ x + offset(log(t))", ROWS, family="poisson")
    assert np.asarray(fitted.residuals) @ np.asarray(fitted.design()) == pytest.approx([0, 0], abs=1e-9)


def test_centring_and_undoing_the_link_keep_the_likelihood():
    fitted = fit("y ~ x + offset(log(t))", ROWS, family="poisson")
    for changed in (fitted.center("x"), fitted.original_scale().center("x"), pickle.loads(pickle.dumps(fitted))):
        assert (changed.aic, changed.df) == (fitted.aic, 6)
        assert float(changed.average_slope("x").standard_error) == pytest.approx(
            float(fitted.average_slope("x").standard_error)
        )


def test_an_extreme_row_is_no_separation():
    fitted = fit("y ~ x", {"x": [*ROWS["x"], -1000], "y": [*ROWS["y"], 0]}, family="binomial")
    without = fit("y ~ x", ROWS, family="binomial")
    assert np.asarray(fitted.fitted()) == pytest.approx([*np.asarray(without.fitted()), 0])


@pytest.mark.parametrize(
    ("formula", "data", "options", "problem"),
    [
        ("y ~ x", {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, {}, "show complete separation"),
        ("y ~ x", {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, {"link": "probit"}, "show complete separation"),
        ("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 1, 1, 1]}, {}, "show complete separation"),
        ("y ~ x", {"x": [1, 2, 2, 3], "y": [0, 0, 1, 1]}, {}, "quasi-complete separation"),
        ("y ~ g", {"g": list("aabbcc"), "y": [0, 1, 0, 1, 1, 1]}, {}, "(?s)quasi-complete.*2 of 6 rows.*g_c"),
        ("y ~ g", {"g": list("aabb"), "y": [0, 0, 3, 1]}, {"family": "poisson"}, "quasi-complete separation"),
        ("y ~ x", {"x": [1, 2, 3, 4, 5], "y": [0, 1, 0, 1, 1]}, {"link": "log"}, "did not converge"),
        (
            "y ~ x",
            {"x": [1, 2, 3, 4], "y": [0, 0, 1, 9]},
            {"family": "poisson", "link": "identity"},
            "did not converge",
        ),
        ("y ~ x", {"x": [1, 2, 3], "y": [0, 2, 1]}, {}, "lies from 0 to 1"),
        ("y ~ x", {"x": [1, 2, 3], "y": [0.2, 0.5, 0.4]}, {}, "no whole number of successes"),
        ("y ~ x", {"x": [1, 2, 3], "y": list("abc")}, {}, "two levels"),
        ("y ~ x", {"x": [1, 2, 3], "y": [0, -2, 1]}, {"family": "poisson"}, "cannot be negative"),
        ("y ~ x", {"x": [1, 2, 3], "y": [0, 2.5, 1]}, {"family": "poisson"}, "a count is whole"),
        ("y ~ x + I(2*x)", ROWS, {}, "collinear"),
        ("cbind(s, s - f) ~ D", TABLE, {}, "cannot be negative"),
    ],
)
def test_data_that_have_no_fit_are_refused(formula, data, options, problem):
    with pytest.raises(DataError, match=problem):
        fit(formula, data, **{"family": "binomial"} | options)


@pytest.mark.parametrize(
    "name", ["sse", "sigma", "mse", "r_squared", "press", "sxx", "leverage", "cooks_distance", "anova", "working"]
)
def test_what_belongs_to_least_squares_is_refused(name):
    with pytest.raises(ModelError, match="belongs to least squares"):
        getattr(fit("y ~ x", ROWS, family="binomial"), name)()


def test_fits_under_different_links_are_not_compared():
    with pytest.raises(ModelError, match="not nested"):
        fit("y ~ x", ROWS, family="binomial").compare(fit("y ~ 1", ROWS, family="binomial", link="probit"))


def test_without_statsmodels_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "statsmodels.genmod", None)
    with pytest.raises(SymregError, match="glm extra"):
        fit("y ~ x", ROWS, family="binomial")
    assert fit("y ~ x", ROWS, family="gaussian").coefficient("x").is_exact


def test_the_responses_are_drawn_only_on_their_own_scale():
    fitted = fit("y ~ x", ROWS, family="binomial")
    on_link, on_mean = (
        [line.get_ydata() for line in plot_fit(each, ax=Figure().subplots()).lines if line.get_marker() == "o"]
        for each in (fitted, fitted.original_scale())
    )
    assert (on_link, on_mean[0]) == ([], pytest.approx(ROWS["y"], abs=1e-9))


def test_an_estimate_that_clipped_means_have_moved_is_refused():
    """The last row is 14 standard deviations into the wrong tail, where statsmodels' probit is flat."""
    rows = {"shift": [0, 0, 0, 0, 0, 0, 14], "y": [0, 1, 0, 1, 1, 0, 0]}
    with pytest.raises(DataError, match="did not converge"):
        fit("y ~ 1 + offset(shift)", rows, family="binomial", link="probit")
