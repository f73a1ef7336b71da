"""Take over a fit from statsmodels. Each term is read by its name, and then checked against its column."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from symreg.data.cells import label_of
from symreg.data.sources import read_rows, source_of
from symreg.errors import ModelError, SymregError
from symreg.fitting.fit import Fit
from symreg.fitting.least_squares import fitted_equation
from symreg.model import reading, values
from symreg.model.estimates import Estimates, Factor
from symreg.notation import numbers, tree
from symreg.notation.formula import Formula, read_formula
from symreg.notation.from_sympy import numeral
from symreg.notation.statements import canonical_name
from symreg.notation.tree import Node

_LEVEL = re.compile(
    r"(?:C\(\s*)?(?:Q\(['\"](?P<quoted>.+?)['\"]\)|`(?P<ticked>.+?)`|(?P<name>[\w.]+))(?P<options>.*?)\[(?:T\.)?(?P<level>.*)\]"
)
_TREATMENT = re.compile(r"\s*(?:,\s*(?:contr\.treatment|Treatment)(?:\(.*\))?\s*|,\s*levels\s*=.*)?\)?")


def _unreadable(term: str, reason: str) -> ModelError:
    return ModelError(
        f"cannot read the term {term} faithfully: {reason}",
        hint="Put it in the data as a column of its own, and fit again.",
    )


def _pieces(name: str) -> list[str]:
    """The factors of an interaction, which colons outside any bracket join."""
    pieces, depth = [""], 0
    for letter in name:
        depth += (letter in "([") - (letter in ")]")
        pieces += [""] if letter == ":" and not depth else []
        pieces[-1] += "" if letter == ":" and not depth else letter
    return pieces


def _expression(text: str, term: str) -> Node:
    if "^" in text:
        raise _unreadable(term, "in a statsmodels formula '^' is not a power")
    text = re.sub(r"(?:np|numpy)\.power\(([^(),]+),\s*([\d.]+)\)", r"I((\1)^\2)", text)
    text = re.sub(r"(?:np|numpy)\.square\(([^(),]+)\)", r"I((\1)^2)", re.sub(r"\.(max|min)imum\(", r".\1(", text))
    try:
        *_, found = read_formula(f"y ~ {text}").terms
    except SymregError as error:
        raise _unreadable(term, error.problem) from None
    return tree.multiplied(found)


def _term(name: str, used: dict[str, list[str]]) -> tuple[Node, ...]:
    factors: list[Node] = []
    for piece in _pieces(name) if name != "Intercept" else ():
        if piece.startswith("I(") and piece.endswith("[T.True]"):
            factors.append(_expression(piece.removesuffix("[T.True]"), name))
        elif level := _LEVEL.fullmatch(piece):
            if not _TREATMENT.fullmatch(level["options"]):
                raise _unreadable(name, "only treatment coding is supported")
            variable = canonical_name(level["quoted"] or level["ticked"] or level["name"])
            used.setdefault(variable, []).append(label_of(level["level"]))
            factors.append(tree.Name(Factor(variable, (), "").indicator(used[variable][-1])))
        else:
            factors.append(_expression(piece, name))
    return tuple(factors)


def from_statsmodels(results: Any, *, units: Mapping[Any, object] | None = None) -> Fit:
    """A fit from ``smf.ols`` or ``smf.wls``, with its own covariance, robust or not, and degrees of freedom."""
    model = getattr(results, "model", None)
    if type(model).__name__ not in ("OLS", "WLS") or not hasattr(results, "cov_type"):
        kind = type(model if type(model).__name__ not in ("OLS", "WLS", "NoneType") else results).__name__
        raise ModelError(f"cannot read a {kind}", hint="Pass the result of smf.ols(...).fit() or smf.wls(...).fit().")
    assert model is not None
    if not getattr(model, "formula", None) or getattr(model.data, "frame", None) is None:
        raise ModelError(
            "this model was not made from a formula, so its terms are unknown", hint="Fit it with smf.ols."
        )
    if (
        np.linalg.matrix_rank(model.exog / np.abs(model.exog).max(axis=0).clip(1e-300)) < model.exog.shape[1]
        or model.rank < model.exog.shape[1]
    ):
        raise ModelError(
            "statsmodels found the terms collinear, so its estimates are not to be trusted", hint="Use fit()."
        )
    used: dict[str, list[str]] = {}
    written = [model.endog_names, *model.exog_names]
    columns = [(_expression(written[0], written[0]),), *(_term(name, used) for name in written[1:])]
    frame = model.data.frame
    if hasattr(frame, "loc") and len(frame) != len(model.endog):
        frame = (
            frame.drop(index=frame.index[model.data.missing_row_idx])
            if frame.index.is_unique
            else frame.iloc[np.setdiff1d(np.arange(len(frame)), model.data.missing_row_idx)]
        )
    source = source_of(frame, ())
    indicators = {Factor(name, (), "").indicator(level) for name, levels in used.items() for level in levels}
    for name, term in zip(written, columns, strict=True):
        for variable in (variable for variable in tree.names(*term) if variable not in indicators):
            try:
                source.find(variable)
            except SymregError:
                raise _unreadable(name, f"{variable} is not a column of the data") from None
    numeric = [name for name in tree.names(*(factor for term in columns for factor in term)) if name not in indicators]
    rows = read_rows(source, [*numeric, *(name for name in used if name not in numeric)], {}, categorical=used)
    factors = [_factor(name, rows.levels[name].levels, levels) for name, levels in used.items()]
    values.add_indicators(rows, factors)
    for name, term, theirs in zip(written, columns, [model.endog, *model.exog.T], strict=True):
        if not rows.numbers.keys() >= set(tree.names(*term)) or not _agree(
            np.asarray(values.Values(tree.multiplied(term), rows)), theirs
        ):
            raise _unreadable(name, "its column is not what its name says")
    form = reading.with_units(reading.form_of_formula(Formula(columns[0][0], tuple(columns[1:]))), units or {})
    estimates = Estimates(
        form.coefficients,
        tuple(tuple(map(_exact, row)) for row in np.asarray(results.cov_params())) if results.df_resid else None,
        int(getattr(results, "df_resid_inference", results.df_resid)) if results.use_t else None,
        _exact(results.scale) if type(model).__name__ == "OLS" and results.df_resid else None,
        {name: rows.numbers[name].extremes() for name in form.predictors},
        is_exact=False,
        lack="the fit is saturated",
        positions=values.positions(replace(form, factors=tuple(factors)), rows),
    )
    known = tuple(
        (name, numeral(_exact(value)))
        for name, value in zip(form.coefficients, np.asarray(results.params), strict=True)
    )
    return Fit(
        replace(form, equation=fitted_equation(form.equation), known=known, factors=tuple(factors), estimates=estimates)
    )


def _factor(name: str, levels: tuple[str, ...], used: list[str]) -> Factor:
    every = tuple(dict.fromkeys((*levels, *used)))
    return Factor(name, every, next((level for level in every if level not in used), every[0]))


def _agree(ours: Any, theirs: Any) -> bool:
    return bool(ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-6, atol=1e-9 * np.abs(theirs).max()))


def _exact(value: Any) -> Fraction:
    exact = numbers.exact(float(value))
    if exact is None:
        raise ModelError("the fit holds a value that is not finite")
    return exact
