"""The terms of a statsmodels formula. Each is read by its name, and then checked against its column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from symreg.data.cells import MISSING, label_of
from symreg.data.headings import Source
from symreg.data.sources import Rows, read_rows, source_of
from symreg.derive import values
from symreg.errors import ModelError, SymregError
from symreg.fitting.factors import in_indicators
from symreg.model.estimates import Factor
from symreg.notation import tree
from symreg.notation.formulas.contrasts import Coding, Term
from symreg.notation.formulas.formula import read_formula
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node

_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`"""
_LEVEL = re.compile(r"\[(?:T\.)?(.*?)\](?=:|$)", re.DOTALL)  # which may hold any sign, as in [T.(0, 5]]
_VARIABLE = re.compile(
    r"(?:C\(\s*)?(?:Q\(['\"](?P<quoted>.+?)['\"]\)|`(?P<ticked>.+?)`|(?P<name>[\w.]+))(?P<options>.*)", re.DOTALL
)
_SUM = re.compile(r"\s*,\s*(?:contr\.sum|Sum)(?:\(.*\))?\s*\)")
_OMITTED = "#omitted "  # before a factor's name, it stands for the level that sum-to-zero coding leaves out
_TREATMENT = re.compile(r"\s*(?:,\s*(?:contr\.treatment|Treatment)(?:\(.*\))?\s*|,\s*levels\s*=.*)?\)?")


def _unreadable(term: str, reason: str) -> ModelError:
    return ModelError(
        f"cannot read the term {term} faithfully: {reason}",
        hint="Put it in the data as a column of its own, and fit again.",
    )


def _pieces(name: str) -> Iterator[tuple[str, str | None]]:
    """The code and any level of each factor of an interaction: ('C(g)', 'b') and ('x', None) for C(g)[T.b]:x."""
    depth = 0
    for sign in re.finditer(rf"{_QUOTED}|[():\[]", name):
        depth += (sign[0] == "(") - (sign[0] == ")")
        level = _LEVEL.match(name, sign.start())
        if not depth and (level or sign[0] == ":"):
            yield name[: sign.start()], level[1] if level else None
            rest = name[(level.end() if level else sign.start()) + 1 :]
            yield from _pieces(rest) if rest else ()
            return
    yield name, None


def _expression(text: str, term: str) -> Node:
    if "^" in text:
        raise _unreadable(term, "in a statsmodels formula '^' is not a power")
    text = re.sub(r"(?:np|numpy)\.power\(([^(),]+),\s*([\d.]+)\)", r"I((\1)^\2)", text)
    text = re.sub(r"(?:np|numpy)\.square\(([^(),]+)\)", r"I((\1)^2)", text)
    try:
        *_, found = read_formula(f"y ~ {text}", is_pi_a_name=bool(re.search(r"(?<![\w.])pi\b", text))).terms
    except SymregError as error:
        raise _unreadable(term, error.problem) from None
    return tree.multiplied(found)


def _term(name: str, source: Source, used: dict[str, list[str]]) -> tuple[Node, ...]:
    factors: list[Node] = []
    for code, level in _pieces(name) if name != "Intercept" else ():
        column = _VARIABLE.fullmatch(code)
        if level is None:
            factors.append(_expression(code, name))
        elif code.startswith("I(") and level in ("False", "True"):
            factors.append(Coding.of_logical(_expression(code, name)).columns[level == "True"])
        elif column is None or not (_TREATMENT.fullmatch(column["options"]) or _is_contrast(column, level)):
            raise _unreadable(name, "only a column's own levels, in treatment or sum-to-zero coding, are supported")
        else:
            variable = canonical_name(column["quoted"] or column["ticked"] or column["name"])
            is_contrast = _is_contrast(column, level)
            used.setdefault(variable, []).append(_label(level[2:] if is_contrast else level, variable, source))
            indicator = tree.Name(Factor(variable, (), "").indicator(used[variable][-1]))
            contrast = tree.Group(tree.difference(indicator, tree.Name(_OMITTED + variable)))
            factors.append(contrast if is_contrast else indicator)
    return tuple(factors)


def _is_contrast(column: re.Match[str], level: str) -> bool:
    """True of C(g, Sum)[S.a]."""
    return bool(_SUM.fullmatch(column["options"])) and level.startswith("S.")


def _source_of(model: Any) -> Source:
    """The data, without the rows that statsmodels left out."""
    frame = model.data.frame
    if hasattr(frame, "loc") and len(frame) != len(model.endog):
        frame = frame.iloc[np.setdiff1d(np.arange(len(frame)), model.data.missing_row_idx)]
    return source_of(frame, ())


def _label(level: str, variable: str, source: Source) -> str:
    """Our label for a level. Patsy names one that is neither text nor a number, such as an interval, by its repr."""
    if re.fullmatch(r"[\w.]+\(.*\)", level):
        for cell in source.cells(source.find(variable))[0].values:
            if repr(cell) == level:
                return label_of(cell)
    return label_of(level)


def read_columns(model: Any, *, with_response: bool) -> tuple[list[Term], list[Factor], Rows]:
    """Each term as its name gives it, after any response; the categorical predictors; and the data for them all."""
    source = _source_of(model)
    used: dict[str, list[str]] = {}  # the levels that have a column, by variable
    written, theirs = list(model.exog_names), list(model.exog.T)
    columns = [_term(name, source, used) for name in written]
    if with_response:
        written, theirs = [model.endog_names, *written], [model.endog, *theirs]
        columns = [(_expression(written[0], written[0]),), *columns]
    indicators = {Factor(name, (), "").indicator(level) for name, levels in used.items() for level in levels}
    indicators |= {_OMITTED + name for name in used}
    numeric = _numeric_variables(zip(written, columns, strict=True), indicators, source)
    fitted = dict.fromkeys(used, MISSING - {""})  # statsmodels took a cell such as NA for a level
    rows = read_rows(source, list(dict.fromkeys([*numeric, *used])), {}, categorical=used, known=fitted, drop=True)
    factors = [_factor(name, rows.levels[name].levels, levels) for name, levels in used.items()]
    rows = rows if rows.row_numbers else replace(rows, row_numbers=range(1, len(model.endog) + 1))
    values.add_indicators(rows, factors)
    named = tree.names(*(part for term in columns for part in term))
    omitted = {_OMITTED + each.name: tree.Name(each.indicator(each.reference)) for each in factors}
    columns = [tuple(tree.substitute(part, omitted) for part in term) for term in columns]
    factors = [
        replace(each, omitted=each.reference, reference=each.levels[0]) if _OMITTED + each.name in named else each
        for each in factors
    ]
    for factor in factors:
        if factor.name in numeric:  # as in C(k) + k:x
            value = {factor.name: in_indicators(factor, rows, read_rows(source, [factor.name], {}))}
            columns = [tuple(tree.substitute(part, value) for part in term) for term in columns]
    _require_faithful(zip(written, columns, theirs, strict=True), rows)
    return columns, factors, rows


def _numeric_variables(named_terms: Iterable[tuple[str, Term]], indicators: set[str], source: Source) -> list[str]:
    """The names in the terms that are no indicators. Each must be a column of the data."""
    found: list[str] = []
    for name, term in named_terms:
        for variable in tree.names(*term):
            if variable in indicators or variable in found:
                continue
            try:
                source.find(variable)
            except SymregError:
                raise _unreadable(name, f"{variable} is not a column of the data") from None
            found.append(variable)
    return found


def _require_faithful(columns: Iterable[tuple[str, Term, Any]], rows: Rows) -> None:
    """The response and each term, as we read them, must have the values that statsmodels fitted."""
    for name, term, theirs in columns:
        is_numeric = rows.numbers.keys() >= set(tree.names(*term))
        if not (is_numeric and _agree(np.asarray(values.Values(tree.multiplied(term), rows)), theirs)):
            raise _unreadable(name, "its column is not what its name says")


def _factor(name: str, levels: tuple[str, ...], used: list[str]) -> Factor:
    every = tuple(dict.fromkeys((*levels, *used)))
    return Factor(name, every, next((level for level in every if level not in used), every[0]))


def _agree(ours: Any, theirs: Any) -> bool:
    return bool(ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-6, atol=1e-9 * np.abs(theirs).max()))
