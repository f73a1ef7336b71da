"""Bring a model and its data together: read the columns, and code the categorical ones."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from symreg.data.delimited import Progress, read_delimited
from symreg.data.headings import Source, matching
from symreg.data.sources import Rows, read_rows, source_of
from symreg.errors import DataError, ModelError, SymregError
from symreg.model import Model, misreadings, reading
from symreg.model.estimates import Factor
from symreg.model.form import Form, listing
from symreg.model.terms import regression_of
from symreg.model.values import add_indicators
from symreg.notation import tree
from symreg.notation.formula import Formula, Term, is_formula, read_formula
from symreg.notation.statements import canonical_name
from symreg.units import Unit

_DOT = "\0"  # stands for the other columns until their names are known


def prepare(
    model: object,
    data: object,
    units: Mapping[object, object],
    references: Mapping[object, object],
    *,
    drop: bool,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> tuple[Form, Rows]:
    def source(wanted: Sequence[str], *, everything: bool = False) -> Source:
        if isinstance(data, str | os.PathLike):
            return read_delimited(Path(data), wanted, everything=everything, decimal=decimal, progress=progress)
        return source_of(data, wanted)

    if isinstance(model, str) and is_formula(model):
        formula = read_formula(model, [_DOT])
        columns = source([name for name in _names(formula) if name != _DOT], everything=_DOT in _names(formula))
        if _DOT in _names(formula):
            formula = read_formula(model, _other_columns(columns, _names(formula)))
        return _of_formula(formula, columns, units, references, drop=drop)
    form = (
        reading.with_units(model.form.unfitted, units) if isinstance(model, Model) else Model(model, units=units).form
    )
    regression_of(form)
    if references:
        raise ModelError("only a '~' formula has categorical predictors", hint="Write it as y ~ x + group.")
    indicators = {factor.indicator(level) for factor in form.factors for level in factor.levels}
    numeric = [name for name in (*form.measured, *form.predictors) if name not in indicators]
    categorical = [factor.name for factor in form.factors]
    rows = read_rows(
        source(numeric + categorical), numeric + categorical, form.units, categorical=categorical, drop=drop
    )
    _require_numbers(rows, numeric, "Use a '~' formula for a categorical predictor.")
    add_indicators(rows, form.factors)
    return _with_units_of(form, rows), rows


def _names(formula: Formula) -> tuple[str, ...]:
    return tree.names(formula.response, *itertools.chain(*formula.terms), *formula.offsets)


def _other_columns(source: Source, named: Sequence[str]) -> list[str]:
    """The names of all columns, spelled as the formula spells those that it mentions."""
    spelled = {at: name for name in named for at in matching(name, source.headings)}
    return [spelled.get(at) or canonical_name(heading) for at, heading in enumerate(source.headings) if heading]


def _require_numbers(rows: Rows, wanted: Sequence[str], hint: str) -> None:
    for name in wanted:
        if name in rows.levels:
            example = rows.levels[name].levels[rows.levels[name].codes[0]]
            raise DataError(
                f"row {rows.row_numbers[0]} of column {name} holds {example[:40]!r}, which is not a number", hint=hint
            )


def _with_units_of(form: Form, rows: Rows) -> Form:
    carried = {name: unit for name, unit in rows.units.items() if name in (*form.measured, *form.predictors)}
    is_new = carried.keys() - form.units.keys()
    return misreadings.in_units(reading.with_units(form, carried)) if is_new else form


def _of_formula(
    formula: Formula, source: Source, units: Mapping[object, object], references: Mapping[object, object], *, drop: bool
) -> tuple[Form, Rows]:
    plain = misreadings.in_units(reading.with_units(reading.form_of_formula(formula), units))
    declared = dict(formula.factors) | {plain.predictor(name): level for name, level in references.items()}
    rows = read_rows(source, _names(formula), plain.units, categorical=declared, drop=drop)
    inside = (factor for term in formula.terms for factor in term if not isinstance(factor, tree.Name))
    _require_numbers(rows, tree.names(formula.response, *inside, *formula.offsets), "Code it as numbers.")
    factors = {name: _factor(name, column.levels, declared.get(name)) for name, column in rows.levels.items()}
    made = [factor.indicator(level) for factor in factors.values() for level in factor.levels]
    if clashes := [name for name in made if name in rows.numbers or made.count(name) > 1]:
        raise DataError(f"{clashes[0]} would name two different predictors", hint="Rename the column or the level.")
    add_indicators(rows, list(factors.values()))
    form = reading.form_of_formula(replace(formula, terms=tuple(coded(formula.terms, factors))))
    rows.units.update(dict.fromkeys(made, Unit()) if rows.units else {})
    return _with_units_of(replace(form, factors=tuple(factors.values())), rows), rows


def _factor(name: str, levels: tuple[str, ...], reference: object) -> Factor:
    if len(levels) < 2:
        raise DataError(f"{name} has the same value in every row: {listing(levels)}", hint="Leave the term out.")
    factor = Factor(name, levels, levels[0])
    try:
        return factor if reference is None else replace(factor, reference=factor.level(reference))
    except SymregError as error:
        raise DataError(error.problem, hint=error.hint) from None


def coded(terms: Sequence[Term], factors: Mapping[str, Factor]) -> list[Term]:
    """Treatment coding, as in R: a factor drops its reference level if the term without it is in the model."""
    present = {frozenset(term) for term in terms}
    found: list[Term] = []
    for term in terms:
        choices: list[list[tree.Node]] = []
        for part in term:
            factor = factors.get(part.id) if isinstance(part, tree.Name) else None
            if factor is None:
                choices.append([part])
                continue
            has_margin = frozenset(term) - {part} in present
            levels = [level for level in factor.levels if not (has_margin and level == factor.reference)]
            choices.append([tree.Name(factor.indicator(level)) for level in levels])
            if len(term) == 1:
                present.add(frozenset())  # its indicators now make up the constant
        combinations = itertools.islice(itertools.product(*reversed(choices)), 1000)
        found += [tuple(reversed(combination)) for combination in combinations]
    return found
