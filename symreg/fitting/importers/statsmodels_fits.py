"""Take over a fit from statsmodels, with its own estimates and covariance, and its rows."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

import numpy as np

from symreg.data import weights as weighting
from symreg.data.columns import Column
from symreg.data.sources import Rows, read_rows, source_of
from symreg.derive import values
from symreg.errors import DataError, LimitError, ModelError, listing, require_mapping
from symreg.fitting import least_squares, robust
from symreg.fitting.fitted import Fitted
from symreg.fitting.importers import named_columns, statsmodels_terms
from symreg.fitting.likelihood import fits, responses
from symreg.model.estimates import INDEPENDENT_ROWS, LARGE_SAMPLE, WEIGHTED_ERRORS, Estimates, Factor, Making
from symreg.model.families import DISTRIBUTIONS
from symreg.model.form import Form
from symreg.model.reading import forms, links
from symreg.notation import numbers, tree
from symreg.notation.formulas.contrasts import Term
from symreg.notation.formulas.formula import Formula
from symreg.notation.from_sympy import numeral
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node
from symreg.working import display

_LEAST_SQUARES = ("gaussian", "identity")
_KINDS = {
    "OLS": _LEAST_SQUARES,
    "WLS": _LEAST_SQUARES,
    "GLM": None,
    "Logit": ("binomial", "logit"),
    "Probit": ("binomial", "probit"),
    "Poisson": ("poisson", "log"),
}
_MOST_ROWS = 2_000_000  # after they are repeated by their frequencies
_CLOSE = Fraction(1, 100)  # standard errors, within which its estimates must lie of the maximum


@dataclass(frozen=True, eq=False)
class Imported(Fitted):
    """A fit by least squares. Its sums are formed when they are first needed."""

    @cached_property
    def _sums(self) -> least_squares.Sample:
        return least_squares.from_rows(self.form.unfitted, self.require_rows())[1]

    def require_sums(self) -> least_squares.Sample:
        return self._sums

    def _on(self, form: Form, rows: Rows) -> Fitted:
        return Imported(form, kept=rows)


def read_results(results: Any, units: Mapping[Any, object] | None) -> Fitted:
    require_mapping("units", units)
    model = _model_of(results)
    family, link = _family_of(model)
    is_least_squares = (family, link) == _LEAST_SQUARES
    response, terms, factors, rows = _columns(model, is_least_squares=is_least_squares)
    offsets, rows = _with_offsets(model, rows)
    form = forms.with_units(forms.form_of_formula(Formula(response, tuple(terms), offsets)), units or {})
    form, rows = replace(form, factors=tuple(factors)), _with_weights(model, rows)
    known = tuple(zip(form.coefficients, map(numeral, map(_exact, np.asarray(results.params))), strict=True))
    if is_least_squares:
        rows = _repeated(model, rows)
        variance = _exact(results.scale) if results.df_resid and not rows.weights else None
        estimates = _estimates(results, form, rows, (WEIGHTED_ERRORS,) if rows.weights else ())
        estimates = _under_covariance(replace(estimates, error_variance=variance), results, family)
        form = replace(form, equation=form.equation.as_fitted(), known=known, estimates=estimates)
        is_counted_alike = len(rows.counted) - len(known) == results.df_resid  # it counts rows of zero weight
        return Imported(form, kept=rows) if is_counted_alike else Fitted(form, kept=rows)
    form = links.with_family(form, family, link, is_formula=True)
    form, rows = _with_response(model, form, rows)
    rows = _repeated(model, rows)
    own = fits.fitted(form, rows, None)  # which refuses separation
    _require_maximum(own, dict(known))
    estimates = _under_covariance(_estimates(results, form, rows, own.estimates.assumptions), results, family)
    return replace(own, outline=replace(own.form, known=known, estimates=estimates))


def _model_of(results: Any) -> Any:
    """The model behind some results, if they are of a kind that can be taken over."""
    model = getattr(results, "model", None)
    if type(model).__name__ not in _KINDS or not hasattr(results, "cov_type"):
        kind = type(model if type(model).__name__ not in (*_KINDS, "NoneType") else results).__name__
        raise ModelError(f"cannot read a {kind}", hint=f"Pass what fit() returns for {listing(_KINDS, 'or')}.")
    assert model is not None
    if model.exog is None or model.endog is None:
        hint = "Call from_statsmodels() before remove_data(), or fit again."
        raise ModelError("this fit no longer holds its data, so its terms cannot be checked", hint=hint)
    if model.endog.ndim != 1:
        raise ModelError("this fit has more than one response column", hint="Fit one numeric response.")
    if not np.isfinite(model.exog).all() or not np.isfinite(np.asarray(results.params)).all():
        raise ModelError("the fit holds a value that is not finite")
    count, scaled = model.exog.shape[1], model.exog / np.abs(model.exog).max(axis=0).clip(1e-300)
    if np.linalg.matrix_rank(scaled) < count or getattr(model, "rank", count) < count:
        raise ModelError(
            "statsmodels found the terms collinear, so its estimates are not to be trusted", hint="Use fit()."
        )
    return model


def _family_of(model: Any) -> tuple[str, str]:
    if kind := _KINDS[type(model).__name__]:
        return kind
    family, link = (type(each).__name__.lower() for each in (model.family, model.family.link))
    if family not in DISTRIBUTIONS or link not in DISTRIBUTIONS[family].links:
        known = "; ".join(f"{name} with {listing(own.links, 'or')}" for name, own in DISTRIBUTIONS.items())
        raise ModelError(f"cannot read a {family} GLM with the {link} link", hint=f"symreg reads {known}.")
    return family, link


def _columns(model: Any, *, is_least_squares: bool) -> tuple[Node, list[Term], list[Factor], Rows]:
    """The response, the terms, the categorical predictors and the data. Under a link, the response is only named."""
    name = model.endog_names if isinstance(model.endog_names, str) else model.endog_names[0]
    response: Node = tree.Name(canonical_name(re.sub(r"\[(.*)\]$", r"_\1", name)))
    if getattr(model, "formula", None) and getattr(model.data, "frame", None) is not None:
        terms, factors, rows = statsmodels_terms.read_columns(model, with_response=is_least_squares)
        return terms.pop(0)[0] if is_least_squares else response, terms, factors, rows
    headings = model.exog_names
    is_numbered = isinstance(model.data.orig_exog, np.ndarray) and all(re.fullmatch(r"const|x\d+", h) for h in headings)
    if is_numbered or not all(isinstance(each, str) and re.search(r"[^\W\d]", each) for each in headings):
        hint = "Fit it from a formula, or to a data frame whose columns have names."
        raise ModelError("this model's columns have no names, so its terms are unknown", hint=hint)
    columns = {canonical_name(each): column for each, column in zip(headings, model.exog.T, strict=True)}
    if len(columns) < len(headings) or tree.names(response)[0] in columns:
        raise ModelError("two of this model's columns have the same name", hint="Rename one, and fit again.")
    terms = named_columns.terms_of(dict(zip(headings, model.exog.T, strict=True)))
    numbers = {name: _column(columns[name]) for term in terms for name in tree.names(*term)}
    numbers |= {tree.names(response)[0]: _column(model.endog)} if is_least_squares else {}
    return response, terms, [], Rows(numbers, {}, {}, range(1, len(model.endog) + 1))


def _column(floats: Any) -> Column:
    return read_rows(source_of({"column": np.asarray(floats, dtype=float)}, ()), ["column"], {}).numbers["column"]


def _with_offsets(model: Any, rows: Rows) -> tuple[tuple[Node, ...], Rows]:
    """statsmodels keeps only their values, so they become the predictors ``offset`` and ``exposure``."""
    offsets: list[Node] = []
    for name in ("offset", "exposure"):
        if (own := getattr(model, name, None)) is None:
            continue
        if name in rows.numbers or name in rows.levels:
            raise ModelError(f"{name} would name both a predictor and the model's {name}", hint="Rename the column.")
        own = np.broadcast_to(own, len(rows))
        if name == "exposure":  # it is held as its logarithm, whose rounding is undone here
            own = np.char.mod("%.14g", np.exp(own))
        rows = replace(rows, numbers=rows.numbers | {name: _column(own)})
        offsets.append(tree.Name(name) if name == "offset" else tree.Function("log", (tree.Name(name),)))
    return tuple(offsets), rows


def _with_weights(model: Any, rows: Rows) -> Rows:
    weights = model.weights if type(model).__name__ == "WLS" else 1
    if type(model).__name__ == "GLM":
        weights = model.var_weights * model.n_trials
    if np.all(weights == 1):
        return rows
    with_column = replace(rows, numbers=rows.numbers | {"#weight": _column(np.broadcast_to(weights, len(rows)))})
    return replace(rows, weights=weighting.weighted(with_column, tree.Name("#weight")).weights)


def _repeated(model: Any, rows: Rows) -> Rows:
    """Each row as often as its frequency says, since it then stands for so many observations."""
    counts = np.asarray(model.freq_weights) if type(model).__name__ == "GLM" else np.ones(1)
    if (counts == 1).all():
        return rows
    if (counts != np.rint(counts)).any() or (counts < 0).any():
        raise ModelError("freq_weights count rows, but these are no counts", hint="Fit it with var_weights instead.")
    if counts.sum() > _MOST_ROWS:
        raise LimitError(f"freq_weights may stand for at most {_MOST_ROWS:,} rows", hint="Use from_table().")
    return rows.only(cast("Any", np.repeat(np.arange(len(rows)), counts.astype(int))))


def _with_response(model: Any, form: Form, rows: Rows) -> tuple[Form, Rows]:
    """A response of two columns is held as the first one's share of their sum."""
    columns = {responses.OBSERVED.id: _column(model.endog)}
    if np.any(getattr(model, "n_trials", 1) != 1):
        assert form.family is not None
        columns = {responses.OBSERVED.id: _column(np.round(model.endog * model.n_trials, 9))}
        columns |= {responses.TRIALS.id: _column(model.n_trials)}
        form = replace(
            form, family=replace(form.family, observed=tree.Quotient(form.family.observed, tree.Name("trials")))
        )
    return form, replace(rows, numbers=rows.numbers | columns)


def _require_maximum(own: Fitted, theirs: Mapping[str, Node]) -> None:
    for name, value in theirs.items():
        gap = display.value_of(value) - display.value_of(own.form.values[name])
        if own.estimates.covariance and gap**2 > _CLOSE**2 * own.estimates.covariance_of(name, name):
            problem = "statsmodels' estimates are not at the maximum of the likelihood"
            raise DataError(problem, hint="The fit did not converge, or it was penalised or constrained. Use fit().")


def _estimates(results: Any, form: Form, rows: Rows, assumed: tuple[str, ...]) -> Estimates:
    covariance, rows = np.asarray(results.cov_params()), rows.counted
    ranges = {name: rows.numbers[name].extremes() for name in form.predictors}
    is_known = results.df_resid or (form.family is not None and np.isfinite(covariance).all())
    return Estimates(
        form.coefficients,
        tuple(tuple(map(_exact, row)) for row in covariance) if is_known else None,
        int(getattr(results, "df_resid_inference", results.df_resid)) if results.use_t else None,
        ranges=ranges,
        is_exact=False,
        lack="the fit is saturated",
        positions=values.positions(form, rows),
        some_rows=values.some_rows(rows, ranges),
        making=Making(is_weighted=rows.weights is not None, program="statsmodels"),
        assumptions=assumed,
    )


def _under_covariance(estimates: Estimates, results: Any, family: str) -> Estimates:
    """The estimates, with the kind of their covariance if it is not the model's own."""
    kind, is_linear = results.cov_type, type(results.model).__name__ in ("OLS", "WLS")
    if kind.upper() in robust.POWERS:  # statsmodels has the factors of HC1 to HC3 only for OLS and WLS
        return estimates.under_covariance(kind.upper() if is_linear else "HC0", robust.ASSUMED)
    if kind == "cluster":
        return estimates.under_covariance(kind, ("the clusters are independent, and many", LARGE_SAMPLE))
    if kind != "nonrobust":
        return estimates.under_covariance(kind, (LARGE_SAMPLE,))
    if family != "gaussian":
        return estimates if results.scale == 1 else estimates.under_covariance(fits.QUASI, robust.ASSUMED)
    if is_linear or not results.df_resid or math.isclose(results.scale, results.pearson_chi2 / results.df_resid):
        return estimates
    return estimates.under_covariance("fixed scale", (INDEPENDENT_ROWS, "the errors have the variance that was given"))


def _exact(value: Any) -> Fraction:
    exact = numbers.exact(float(value))
    if exact is None:
        raise ModelError("the fit holds a value that is not finite")
    return exact
