"""The units of a general model: those that are given for a whole run, and that of its j-th coefficient."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from symreg.errors import UnitError, listing
from symreg.model import coefficient_units, dimensions
from symreg.model.form import Form
from symreg.model.general.form import General
from symreg.notation import indices, names, printing, runs, tree
from symreg.notation.runs import Count
from symreg.notation.tree import Node
from symreg.units import Unit


def with_units(general: General, units: Mapping[Any, object]) -> General:
    """A unit may be for one variable, as x_2, or for all of a run's, as x_j or x."""
    form, found = general.form, general.form.units
    stems = {names.parts(name).stem for name in form.predictors}
    for written, unit in units.items():
        name = general.spelled(written)
        is_variable = general.stands_for(name) in form.predictors or name in (*form.measured, *stems)
        if not (is_variable or general.blocks or general.functions) or general.stands_for(name) in form.coefficients:
            hint = f"Give units for {listing((*form.measured, *form.predictors))}; those of the coefficients follow."
            raise UnitError(f"a unit is given for {name}, which is neither the response nor a predictor", hint=hint)
        if unit is not None:
            found[name] = Unit(unit)  # type: ignore[arg-type]
    return replace(general, form=replace(form, given_units=tuple(found.items())))


def of_variable(general: General, name: str) -> Unit | None:
    """Its own unit, or else its run's. A lag has its variable's."""
    given, own = general.form.units, general.stands_for(name)
    if name in given and name != own:
        return given[name]
    is_in_run = any(own in run.indexed for run in general.runs)
    is_lag = not {"+", "-"}.isdisjoint(indices.pieces(name))
    shared = given.get(own or name) or (given.get(names.parts(name).stem) if is_in_run or is_lag else None)
    is_any = is_in_run and any(place.letters for run in general.runs for place in run.positions(name))
    others = (unit for other, unit in given.items() if general.stands_for(other) == own)
    return None if is_any and any(unit != shared for unit in others) else shared


def of_name(general: General, name: str) -> Unit | None:
    """The unit of a predictor or a coefficient, such as x_2 or β_j."""
    if general.stands_for(name) not in general.form.coefficients:
        return _of_predictor(general, name)
    return coefficient_units.of(_specimen(general, name)).get(name)


def of_term(general: General, term: Node) -> Unit | None:
    units: dict[str, Unit] = {}
    return dimensions.unit_of(_measured(general, term, units), units)


def _of_predictor(general: General, name: str) -> Unit | None:
    """That of x_j, if it is not given, is named after it."""
    is_any = any(place.letters for run in general.runs for place in run.positions(name))
    is_named = is_any and general.form.response_unit is not None
    return of_variable(general, name) or (Unit.of_unknown(name) if is_named else None)


def _specimen(general: General, coefficient: str) -> Form:
    """An ordinary form with one term of each run, among them that of a coefficient."""
    mean = runs.with_runs(
        general.mean, lambda run: [run.term([*run.positions(coefficient), Count.letter(run.index)][0])]
    )
    units = {name: unit for name, unit in general.form.given_units if name in general.form.measured}
    coefficients = tuple(name for name in tree.names(mean) if general.stands_for(name) in general.form.coefficients)
    mean = _measured(general, mean, units)
    predictors = tuple(name for name in tree.names(mean) if name not in coefficients)
    equation = replace(general.form.equation, mean=mean)
    return replace(
        general.form,
        equation=equation,
        predictors=predictors,
        coefficients=coefficients,
        given_units=tuple(units.items()),
    )


def _measured(general: General, node: Node, units: dict[str, Unit]) -> Node:
    """A node with a name for each x^j and φ_j(x). The unit of each variable in it is added to ``units``."""
    counters = {*general.sizes, *(run.index for run in general.runs)}
    match node:
        case tree.Name(name) if general.stands_for(name) in general.form.predictors:
            unit = _of_predictor(general, name)
        case tree.Name(name) if name in counters:
            unit = Unit()
        case tree.Call(head):
            name, unit = f"#{printing.text(node)}", Unit.of_unknown(head)
        case tree.Power(base, exponent) if _is_counted(general, exponent):
            own = dimensions.unit_of(_measured(general, base, units), units)
            count, name = Count.of(exponent), f"#{printing.text(node)}"
            is_plain = count is not None and len(count.letters) == 1 and count.letters[0][1] > 0
            unit = own.raised_to(str(count)) if own and is_plain else None
        case _:
            return node.map(lambda child: _measured(general, child, units))
    if unit is not None:
        units[name] = unit
    return tree.Name(name)


def _is_counted(general: General, exponent: Node) -> bool:
    used = tree.names(exponent)
    return bool(used) and not any(map(general.stands_for, used))
