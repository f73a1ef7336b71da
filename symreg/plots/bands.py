"""Pointwise bands: the ends of ``interval()`` and ``prediction_interval()`` all along a curve."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from symreg.catalogue import distributions
from symreg.derive import logarithms
from symreg.derive.results.back_transforms import ETA
from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.inference import uncertainty
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.notation import tree
from symreg.plots.arguments import Held
from symreg.plots.curves import Curve, Floats, curve_of, mean_at


@dataclass(frozen=True)
class Band:
    """centre ± t sqrt(variance). If ``form`` is back-transformed, that is on the fitted scale, and is then undone."""

    centre: Curve
    variance: Curve
    t: float
    form: Form | None = None

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """Its lower and upper edges, with NaN where it has none."""
        centre, margin = self.centre(points), self.t * np.sqrt(np.maximum(self.variance(points), 0))
        if self.form is None or self.form.transformed is None:
            return centre - margin, centre + margin
        first, second = _undone(self.form, centre, margin)
        return np.minimum(first, second), np.maximum(first, second)


def around(result: Result, name: str, estimates: Estimates, level: float) -> Band:
    """The symmetric band around a result."""
    variance = uncertainty.variance(result)
    t = float(distributions.critical_value(level, estimates.require_df()))
    return Band(curve_of(result, name), Curve(variance, name), t)


def around_mean(form: Form, estimates: Estimates, name: str, at: Held, level: float, *, kind: str) -> Band:
    """The "confidence" band of the mean, or the "prediction" band of one new observation."""
    band = replace(around(mean_at(form.on_fitted_scale, at), name, estimates, level), form=form)
    if kind == "confidence":
        return band
    if estimates.error_variance is None:
        raise ModelError(
            "the variance of a new observation is not known, so there is no prediction band",
            hint=uncertainty.FOR_A_NEW_OBSERVATION,
        )
    total = tree.Sum((band.variance.formula, tree.number(estimates.error_variance)))
    return replace(band, variance=Curve(total, name))


def _undone(form: Form, centre: Floats, margin: Floats) -> Floats:
    """Both edges on the response's own scale, in either order."""
    edges = np.array([centre - margin, centre + margin])
    link = logarithms.link_of_prediction(form)
    if link is None:  # Fieller's set for 1/y, which is two rays, and no band, where the edges lie either side of 0
        return 1 / np.where(np.abs(centre) > margin, edges, np.nan)
    if link.floor is not None:
        edges = np.where(centre >= float(link.floor), np.maximum(edges, float(link.floor)), np.nan)
    if (is_known := np.isfinite(edges)).any():
        edges[is_known] = Curve(link.inverse, ETA.id)(edges[is_known])
    return edges
