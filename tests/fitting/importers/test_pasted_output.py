"""The summaries that R 4.2 and statsmodels print are read as tables."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from r_output import SUMMARY as R

from symreg import DataError, from_table


@pytest.mark.parametrize("margin", ["", "## ", "#> ", "\t"])
def test_the_summary_of_r_gives_estimates_errors_and_degrees_of_freedom(margin):
    fitted = from_table("\n".join(margin + line for line in R.splitlines()), response="mpg")
    assert fitted.df == 29
    assert float(fitted.predict(wt=3, hp=100)) == pytest.approx(22.11475, abs=0.01)  # R's predict()
    interval = fitted.coefficient("wt").interval()
    assert (float(interval.inf), float(interval.sup)) == pytest.approx(
        (-5.688465, -3.188193), abs=0.001
    )  # R's confint()


def test_output_that_lost_its_alignment_is_read():
    collapsed = "\n".join(" ".join(line.split()) for line in R.splitlines())
    assert repr(from_table(collapsed)) == repr(from_table(R))


def test_stated_degrees_of_freedom_go_before_printed_ones():
    assert from_table(R, df=12).df == 12


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (R + R, "more than one table"),
        (R.replace("\nwt ", "\nwt 1.2 3.4 oops\nwt "), "could be a row"),
        (R.replace("\nwt ", "\n\nwt "), "could be a row"),
        (R.replace("\nwt ", "\nz NA NA NA NA\nwt "), "no readable estimate"),
    ],
)
def test_no_row_is_dropped_in_silence(text, problem):
    with pytest.raises(DataError, match=problem):
        from_table(text)


@pytest.fixture(scope="module")
def model():
    generator = np.random.default_rng(0)
    data = pd.DataFrame({"x": generator.uniform(1, 5, 24), "g": ["a", "b"] * 12})
    return smf.ols("y ~ x + I(x ** 2) + g", data.assign(y=data.x + generator.normal(size=24)))


@pytest.mark.parametrize("summary", ["summary", "summary2"])
def test_the_summary_of_statsmodels(model, summary):
    results = model.fit()
    fitted = from_table(str(getattr(results, summary)()))
    assert fitted.df == results.df_resid
    assert float(fitted.coefficient("x")) == pytest.approx(results.params["x"], abs=1e-4)
    assert float(fitted.coefficient("x").standard_error) == pytest.approx(results.bse["x"], abs=1e-3)


@pytest.mark.parametrize(
    "options", [{"cov_type": "HC1"}, {"cov_type": "cluster", "cov_kwds": {"groups": np.arange(24) % 6}, "use_t": True}]
)
def test_residual_degrees_of_freedom_are_not_those_of_a_z_or_of_clusters(model, options):
    assert from_table(str(model.fit(**options).summary())).df is None


@pytest.mark.parametrize("label", ["factor(cyl)6", "as.factor(cyl)6", "C(cyl)[T.6]"])
def test_the_level_of_a_factor_is_a_predictor(label):
    fitted = from_table(f"term,estimate\nconst,1\nwt,2\n{label},3\nwt:{label},4")
    assert fitted.predict(wt=1, cyl_6=1) == 10
