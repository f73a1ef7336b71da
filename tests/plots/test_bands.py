"""The edges of the bands around a fitted curve are statsmodels' limits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from scipy.special import expit

from symreg import ModelError, fit, from_statsmodels, from_table
from symreg.plots import plot_fit

CARS = pd.read_csv(Path(__file__).parents[1] / "reference" / "mtcars.csv").assign(p=lambda cars: cars.mpg / 40)
TABLE = "term,estimate,SE\nx,1.5,0.6"


@pytest.fixture
def ax():
    return Figure().subplots()


def edges(ax, label):
    """Each x of a band, with its lower and upper edge."""
    (band,) = (each for each in ax.collections if each.get_label() == label)
    corners = pd.DataFrame(np.concatenate([path.vertices for path in band.get_paths()]), columns=["x", "y"])
    ends = corners.groupby("x").y.agg(["min", "max"])
    return ends.index.to_numpy(), ends.to_numpy()


def limits(results, hp, level=0.95, *, is_new=False, **held):
    return results.get_prediction(pd.DataFrame({"hp": hp, **held})).conf_int(obs=is_new, alpha=1 - level)


@pytest.mark.parametrize("kind", ["confidence", "prediction"])
@pytest.mark.parametrize(
    ("formula", "held"),
    [
        ("mpg ~ hp", {}),
        ("mpg ~ 0 + hp", {}),
        ("mpg ~ hp + I(hp**2)", {}),
        ("np.log(mpg) ~ np.log(hp)", {}),
        ("mpg ~ hp * I(hp > 150)", {}),
        ("mpg ~ hp * wt + C(am)", {"wt": 3, "am": 1}),
    ],
)
def test_a_band_is_the_interval_at_each_point(ax, formula, held, kind):
    plot_fit(fit(formula, CARS), "hp", bands="both", level=0.9, at=held, ax=ax)
    hp, ours = edges(ax, f"90% {kind} band")
    assert ours == pytest.approx(limits(smf.ols(formula, CARS).fit(), hp, 0.9, is_new=kind == "prediction", **held))
    assert (hp[0], hp[-1]) == pytest.approx((52 - 28.3, 335 + 28.3))


@pytest.mark.parametrize(
    ("bands", "expected"),
    [(None, "residuals"), ("confidence", "95% confidence band"), ("prediction", "95% prediction band")],
)
def test_only_what_was_asked_for_is_drawn(ax, bands, expected):
    plot_fit(fit("mpg ~ hp", CARS), bands=bands, ax=ax)
    assert [each.get_label() for each in ax.collections] == [expected]


@pytest.mark.parametrize(
    ("response", "values", "inverse"),
    [
        ("log(mpg)", np.log(CARS.mpg), np.exp),
        ("logit(p)", np.log(CARS.p / (1 - CARS.p)), expit),
        ("sqrt(mpg)", np.sqrt(CARS.mpg), lambda root: np.maximum(root, 0) ** 2),
        ("1/mpg", 1 / CARS.mpg, lambda inverse: 1 / inverse[:, ::-1]),
    ],
    ids=["log", "logit", "root", "reciprocal"],
)
def test_a_back_transformed_band_is_that_of_the_fitted_scale_undone(ax, response, values, inverse):
    undone = fit(f"{response} = b0 + b1 hp", CARS).original_scale()
    plot_fit(undone, bands="confidence", limits=(50, 700), ax=ax)
    hp, ours = edges(ax, "95% confidence band")
    assert ours == pytest.approx(inverse(limits(smf.ols("v ~ hp", CARS.assign(v=values)).fit(), hp)))
    interval = undone.predict(hp=float(hp[50])).interval()
    assert ours[50] == pytest.approx([float(interval.inf), float(interval.sup)])


def test_a_reciprocal_has_no_band_where_its_set_is_unbounded(ax):
    plot_fit(fit("1/mpg = b0 + b1 hp", CARS).original_scale(), bands="confidence", limits=(-400, 100), ax=ax)
    hp, _ = edges(ax, "95% confidence band")
    assert (limits(smf.ols("I(1/mpg) ~ hp", CARS).fit(), hp).prod(axis=1) > 0).all()
    assert (hp[0], hp[-1]) == (-400, 100)


def test_an_imported_fit_has_its_own_covariance_and_its_points(ax):
    theirs = smf.ols("mpg ~ hp", CARS).fit(cov_type="HC1")
    plot_fit(from_statsmodels(theirs), bands="confidence", ax=ax)
    hp, ours = edges(ax, "95% confidence band")
    assert ours == pytest.approx(limits(theirs, hp))
    (points,) = (line for line in ax.lines if line.get_marker() == "o")
    assert points.get_ydata() == pytest.approx(CARS.mpg)


def test_a_fit_with_no_observed_range_needs_limits(ax):
    with pytest.raises(ModelError, match="limits="):
        plot_fit(from_table(TABLE, df=10), ax=ax)
    plot_fit(from_table(TABLE, df=10), bands="confidence", limits=(1, 2), ax=ax)
    x, ours = edges(ax, "95% confidence band")
    assert ours == pytest.approx(np.outer(x, [1.5 - 2.228139 * 0.6, 1.5 + 2.228139 * 0.6]), abs=1e-6)


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: fit("mpg ~ hp", CARS), {"bands": True}, "bands must be"),
        (lambda: fit("mpg ~ hp", CARS), {"bands": ["confidence"]}, "bands must be"),
        (lambda: fit("mpg ~ hp", CARS), {"bands": "both", "level": 95}, "level"),
        (lambda: fit("mpg ~ hp", CARS), {"at": {"hp": 100}}, "hp is on the axis"),
        (lambda: fit("mpg ~ hp", CARS[2:4]), {"bands": "confidence"}, "no standard error"),
        (lambda: fit("log(mpg) ~ hp", CARS).original_scale(), {"bands": "both"}, "no prediction band"),
        (lambda: from_statsmodels(smf.wls("mpg ~ hp", CARS, weights=CARS.wt).fit()), {"bands": "both"}, "unweighted"),
        (lambda: from_table(TABLE), {"bands": "confidence", "limits": (0, 1)}, "degrees of freedom"),
    ],
)
def test_a_refusal_leaves_the_axes_empty(ax, make, options, message):
    with pytest.raises(ModelError, match=message):
        plot_fit(make(), ax=ax, **options)
    assert not ax.has_data()
