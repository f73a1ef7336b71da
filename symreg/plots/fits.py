"""A fitted curve, with its data and its bands."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from symreg.data.sources import Rows
from symreg.errors import ModelError
from symreg.fronts.fit import Fit
from symreg.model.form import Form
from symreg.plots import arguments, drawing, support
from symreg.plots.arguments import Held, Limits
from symreg.plots.axis import Axis, axis_of
from symreg.plots.bands import around_mean
from symreg.plots.curves import Curve, Floats, curve_of, mean_at

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BANDS = {None: [], "confidence": ["confidence"], "prediction": ["prediction"], "both": ["confidence", "prediction"]}
_SHADES = {"confidence": 0.3, "prediction": 0.12}


def plot_fit(
    fit: Fit,
    x: object = None,
    *,
    bands: Literal["confidence", "prediction", "both"] | None = None,
    level: float = 0.95,
    limits: Limits | None = None,
    at: Held | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The data, the fitted curve, and either the residuals or pointwise bands.

    The curve is dashed beyond the observed range. Other predictors are held at the values in ``at``, and each point is
    then the curve plus its residual. A fit that holds no rows has no points. A categorical x has its levels on the
    axis, and a flat stroke at the mean of each.
    """
    arguments.require(fit, Fit, limits, at)
    if not isinstance(bands, str | None) or bands not in _BANDS:
        raise ModelError('bands must be "confidence", "prediction" or "both"', hint="Leave it out for none.")
    form, estimates, rows = fit._form, fit._fitted.estimates, support.rows_of(fit)
    axis = axis_of(form, rows, x)
    sections = axis.sections(form, rows, limits, at or {})
    curves = [curve_of(mean_at(form, section.at), axis.name) for section in sections]
    shaded = [
        (kind, section, around_mean(form, estimates, axis.name, section.at, level, kind=kind))
        for kind in _BANDS[bands]
        for section in sections
    ]

    ax = drawing.axes(ax)
    if rows is not None and _has_points(fit, at):
        across, on_curve = _places(form, rows, axis, curves)
        heights = on_curve + np.asarray(replace(fit.residuals, rows=rows))
        if not (shaded or axis.levels) and len(rows) <= drawing.CROWD:
            ax.vlines(across, on_curve, heights, colors="C3", linewidth=1, label="residuals")
        drawing.draw_points(ax, across, heights, "adjusted data" if at else "data")
    label = "fitted median" if form.is_median else "fitted"
    for section, curve in zip(sections, curves, strict=True):
        drawing.draw_curve(ax, curve, section, color="C0", label=label, dashed_label="extrapolated")
    for kind, section, band in shaded:
        drawing.draw_band(ax, band, section, alpha=_SHADES[kind], label=f"{level * 100:g}% {kind} band")
    return drawing.finished(ax, form, axis, drawing.response_label(form))


def _has_points(fit: Fit, at: Held | None) -> bool:
    """Under a link the responses are on the mean's scale, and no residual can be moved to another curve."""
    form = fit._form
    if form.family is None or form.family.link == "identity":
        return True
    return form.transformed is not None and not at


def _places(form: Form, rows: Rows, axis: Axis, curves: list[Curve]) -> tuple[Floats, Floats]:
    """Each row's place on the axis, and the height of the curve there."""
    if not axis.levels:
        observed = rows.numbers[axis.name].floats()
        return observed, curves[0](observed)
    across, up = np.full((2, len(rows)), np.nan)
    for place, (value, curve) in enumerate(zip(axis.levels.values(), curves, strict=True)):
        own = support.in_levels(form, rows, {axis.name: value})
        across[own], up[own] = place, curve.constant()
    return across, up
