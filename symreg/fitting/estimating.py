"""Fit a model to its rows by the method that suits it."""

from __future__ import annotations

from symreg.data.sources import Rows
from symreg.errors import ModelError
from symreg.fitting import least_squares, robust
from symreg.fitting.fitted import Fitted
from symreg.fitting.likelihood import fits, responses
from symreg.model.form import Form


def fitted(form: Form, rows: Rows, covariance: str | None) -> Fitted:
    if form.family is not None and not form.family.is_least_squares:
        if covariance is None:
            responses.require_counts(form.family.name, rows.counted)
        return fits.fitted(form.on_fitted_scale, rows, covariance)
    form, sample = least_squares.from_rows(form, rows)
    return Fitted(robust.with_covariance(form, sample, covariance) if covariance else form, sample)


def again(fit: Fitted, form: Form) -> Fitted:
    """A special case of a fit's model, on the same rows, with the same weights and kind of covariance."""
    kind = fit.estimates.robust or None
    if kind is not None and kind not in robust.POWERS:
        hint = "Use test() for the restriction, or fit the restricted model in statsmodels."
        raise ModelError(f"a fit with {kind} covariance cannot be made again here", hint=hint)
    return fitted(form, fit.design.require_rows(), kind)
