"""What follows from a fit's weights, covariance and coding, whether or not it holds its rows."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from symreg import ModelError, Unit, fit

DATA = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [2, 3, 7, 5, 11, 9, 20, 14], "w": [1, 2, 1, 5, 1, 3, 1, 9]}
DATA["g"] = list("aabbccab")


@pytest.mark.parametrize("options", [{}, {"weights": None}, {"penalty": 0}])
def test_a_weighted_fit_has_no_unweighted_formulas(options):
    weighted = fit("y ~ x + g", DATA, weights="w")
    for each in (weighted, weighted.groups("g")["a"]):
        for method in (each.estimators, each.normal_equations):
            with pytest.raises(ModelError, match="weighted"):
                method(**options)


def test_the_estimators_of_a_robust_fit_have_the_sandwich():
    robust = fit("y ~ x", DATA, covariance="HC1")
    sandwich = robust.model.estimators()["x"].variance(given="Var(ε_i) = σ_i^2")
    assert robust.estimators()["x"].variance().expr == sandwich.expr


def test_sigma_has_the_unit_of_the_weights_too():
    metres = fit("y ~ x", DATA, weights="1/x^2", units={"x": "m", "y": "kg"})
    centimetres = fit(
        "y ~ x", DATA | {"x": [100 * x for x in DATA["x"]]}, weights="1/x^2", units={"x": "cm", "y": "kg"}
    )
    for each in (centimetres, metres.convert(x="cm")):
        assert float(each.sigma.to("kg/m")) == pytest.approx(float(metres.sigma))
    assert metres.sse.unit == Unit("kg/m") ** 2
    assert fit("y ~ x", DATA, weights="x", units={"y": "kg"}).sigma.unit is None
    assert fit("y ~ x", DATA, weights="w", units={"y": "kg"}).sigma.unit == Unit("kg")


@pytest.mark.parametrize(
    ("written", "contrast"),
    [
        ("g[a] = 0", [0, 1, 0, 0]),
        ("g[c] = 0", [0, 1, 1, 0]),
        ("g[a] = g[c]", [0, 2, 1, 0]),
        ("g[a] = g[b]", [0, 1, -1, 0]),
    ],
)
def test_a_level_stands_for_its_effect_where_the_effects_sum_to_zero(written, contrast):
    theirs = smf.ols("y ~ C(g, Sum) + x", pd.DataFrame(DATA)).fit().f_test(contrast)
    assert float(fit("y ~ C(g, sum) + x", DATA).test(written).statistic) == pytest.approx(theirs.fvalue)


def test_a_contrast_of_levels_could_be_its_coefficient_or_a_difference_of_effects():
    with pytest.raises(ModelError, match="could be one term"):
        fit("y ~ C(g, sum) + x", DATA).test("g_a - g_c = 0")
