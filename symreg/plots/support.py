"""Where the data bear a curve out. It is drawn solid there, and dashed elsewhere."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symreg.data.sources import Rows
from symreg.fronts.fit import Fit
from symreg.fronts.model import Model
from symreg.model.form import Form
from symreg.plots import arguments
from symreg.plots.arguments import Held


def rows_of(model: Model) -> Rows | None:
    """The rows that bear a fit out. A back-transformed median is drawn without them."""
    rows = model._fitted.rows if isinstance(model, Fit) and not model._form.is_median else None
    return None if rows is None else rows.counted


def is_supported(form: Form, rows: Rows | None, at: Held) -> bool:
    """Whether each held value is within its observed range, and some row has all of the held levels."""
    ranges = form.estimates.ranges if form.estimates else {}
    held = _held(form, at)
    if any(not ranges[name][0] <= value <= ranges[name][1] for name, value in held.items()):
        return False
    return rows is None or bool(in_levels(form, rows, at).any())


def supported_range(form: Form, rows: Rows | None, name: str, at: Held) -> tuple[float, float]:
    """The observed range of a predictor among the rows of the held levels. It is empty if ``at`` has no support."""
    if form.estimates is None or name not in form.estimates.ranges:
        return -np.inf, np.inf
    if not is_supported(form, rows, at):
        return np.inf, np.inf
    if rows is None:
        low, high = form.estimates.ranges[name]
        return float(low), float(high)
    observed = rows.numbers[name].floats()[in_levels(form, rows, at)]
    return observed.min(), observed.max()


def _held(form: Form, at: Held) -> dict[str, Fraction]:
    """The held values of the predictors that have an observed range, with levels as indicators."""
    ranges = form.estimates.ranges if form.estimates else {}
    point = {form.spelled(name): value for name, value in form.with_indicators(at).items()}
    return {name: arguments.number(form, name, value) for name, value in point.items() if name in ranges}


def in_levels(form: Form, rows: Rows, at: Held) -> NDArray[np.bool_]:
    """Which rows have all of the held levels."""
    kept = np.ones(len(rows), dtype=bool)
    for name, value in _held(form, at).items():
        if form.is_indicator(name) or name in rows.logicals:
            kept &= rows.numbers[name].floats() == float(value)
    return kept
