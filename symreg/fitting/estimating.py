"""Fit a model to its rows by the method that suits it, and say which formulas for any n are those of a fit."""

from __future__ import annotations

from dataclasses import replace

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
    fit = Fitted(*least_squares.from_rows(form, rows))
    return replace(fit, outline=robust.with_covariance(fit.form, fit.design, covariance)) if covariance else fit


def again(fit: Fitted, form: Form) -> Fitted:
    """A special case of a fit's model, on the same rows, with the same weights and kind of covariance."""
    kind = fit.estimates.making.covariance or None
    if kind is not None and kind not in robust.POWERS:
        hint = "Use test() for the restriction, or fit the restricted model in statsmodels."
        raise ModelError(f"a fit with {fit.estimates.robust} covariance cannot be made again here", hint=hint)
    found = fitted(form, fit.design.require_rows(), kind)
    if kind is not None and fit.estimates.letter == "z":
        return replace(found, outline=replace(found.form, estimates=replace(found.estimates, df=None)))
    return found


def for_least_squares(fit: Fitted, *, has_weights: bool) -> Form:
    """The model whose formulas for any n give the fit's estimates. Under a robust covariance its errors are free."""
    making, form = fit.estimates.making, fit.form
    _require_usual_estimator(fit)
    if making.is_weighted and not (has_weights or fit.is_by_likelihood):
        hint = 'Give weights="w" for the weighted formulas, or ask .model for those of ordinary least squares.'
        raise ModelError("this fit is weighted, so ordinary least squares does not give its estimates", hint=hint)
    if not making.covariance or fit.is_by_likelihood:
        return form
    errors = "Var(ε_i) = σ_i^2" if making.covariance in robust.POWERS else f"{making.covariance} covariance"
    return replace(form, departures=((errors, True),))


def for_likelihood(fit: Fitted) -> Form:
    """The model whose likelihood the fit maximises."""
    _require_usual_estimator(fit)
    if fit.estimates.making.is_weighted:
        problem = "this fit is weighted, by weights= or by its trials, but the likelihood counts every row alike"
        raise ModelError(problem, hint="Ask .model for the likelihood of single observations.")
    return fit.form


def _require_usual_estimator(fit: Fitted) -> None:
    if estimator := fit.estimates.making.estimator:
        hint = "Ask .model for those of least squares or maximum likelihood."
        raise ModelError(f"these estimates are from {estimator}, whose formulas symreg lacks", hint=hint)
