"""Average slopes. test_weighted_and_glm_against_r.py holds more of them to R's."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from symreg import ModelError, check, fit, from_statsmodels, from_summary, from_table
from symreg.cli import main

DATA = pd.read_csv(Path(__file__).parents[1] / "reference" / "weighted_and_glm_data.csv")


def test_that_of_a_quadratic_is_its_exact_slope_at_the_mean():
    fitted = fit("y ~ x + I(x^2)", {"x": [0, 1, 2, 5], "y": [1, 3, 2, 9]}, units={"x": "hours", "y": "km"})
    average, at_mean = fitted.average_slope("x"), fitted.derivative("x").at(x=2)
    assert (average, average.standard_error) == (at_mean, at_mean.standard_error)


@pytest.mark.parametrize(("make", "response"), [(smf.logit, "won"), (smf.probit, "won"), (smf.poisson, "count")])
def test_it_is_the_marginal_effect_of_statsmodels(make, response):
    results = make(f"{response} ~ x + D", DATA).fit(disp=0)
    theirs, fitted = results.get_margeff(dummy=True), from_statsmodels(results)
    ours = [fitted.average_slope(name) for name in ("x", "D")]
    assert list(map(float, ours)) == pytest.approx(theirs.margeff)
    assert [float(each.standard_error) for each in ours] == pytest.approx(theirs.margeff_se)


def test_after_a_logarithm_is_undone_it_is_the_slope_times_the_mean_fitted_value():
    logged = fit("log(y) ~ x", DATA)
    expected = float(logged.coefficient("x")) * np.exp(np.asarray(logged.fitted())).mean()
    assert float(logged.original_scale().average_slope("x")) == pytest.approx(expected)


def test_a_hinge_counts_in_the_rows_beyond_its_knot():
    data = {"x": [0, 1, 2, 3], "y": [0, 1, 3, 6]}  # the slope is 1 below 1.5, and 3 above
    assert fit("y ~ x + pmax(x - 1.5, 0)", data).average_slope("x") == 2
    assert fit("y ~ x + I(pmax(x - 2, 0)^2)", data | {"y": [0, 1, 2, 5]}).average_slope("x") == 2
    with pytest.raises(ModelError, match="row 3, where x is at its knot"):
        fit("y ~ x + pmax(x - 2, 0)", data).average_slope("x")


def test_a_fit_without_rows_has_one_only_where_the_slope_is_constant():
    assert from_summary(n=5, xbar=2, ybar=2.8, sxx=10, sxy=10, syy=10.8).average_slope("x") == 1
    table = from_table("term,estimate,SE\nconst,1,0.1\nx,2,0.5\nz,3,1\nz^2,1,1")
    assert (table.average_slope("x"), table.average_slope("x").standard_error) == (2, 0.5)
    with pytest.raises(ModelError, match="does not hold its data"):
        table.average_slope("z")


@pytest.mark.parametrize(
    "options",
    [{"weights": "w"}, {"covariance": "HC3"}, {"family": "binomial"}, {"family": "binomial", "covariance": "HC0"}],
    ids=str,
)
def test_the_checker_confirms_the_working_of_each_kind_of_fit(options, tmp_path):
    fitted = fit("won ~ x * D + z", DATA.head(60), **options)
    results = [fitted.average_slope(name) for name in ("x", "D", "z")]
    results += [results[0].confidence_limits(), results[2].test(), fitted.aic, fitted.compare(fitted.restrict("z = 0"))]
    results += [fitted.original_scale().predict(x=3, D=1, z=0).confidence_limits(), fitted.test("x", "D")]
    results += [] if fitted.family else [fitted.anova(), fitted.cooks_distance.at(2)]
    for steps in (each.steps for each in results if len(each.steps) > 2):
        assert {step.verdict for step in check(repr(steps)).steps} <= {"exact", "rounded"}, steps
    (tmp_path / "working.md").write_text("\n\n".join(each.markdown() for each in results[:7]), encoding="utf-8")
    assert main(["check", "--strict", str(tmp_path / "working.md")]) == 0
