"""Build a model's form from text, an R-style formula or a SymPy equation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

import sympy

from symreg.errors import ModelError, NotationError, UnitError, listing
from symreg.model import stated_errors, terms
from symreg.model.form import Form
from symreg.model.general import units as general_units
from symreg.model.general import writing_out
from symreg.model.general.form import General
from symreg.model.general.reading import read_general
from symreg.model.reading import (
    checks,
    doubtful_names,
    evident_predictors,
    joined_names,
    links,
    misreadings,
)
from symreg.model.reading.from_sides import EXAMPLE, form_of_sides, validated
from symreg.model.reading.record import Reading
from symreg.model.reading.written_sides import read_sides, units_of_variables
from symreg.notation import equations, names, tree
from symreg.notation.equations import Equation
from symreg.notation.formulas.formula import Formula, is_formula, read_formula
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.statements import canonical_name
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node
from symreg.units import Unit

_QUOTED = re.compile(r"`([^`]+)`|\\text\{((?:\w|\\_)+)\}(?![_^]\{?\d*[a-z(]|_|\()")  # never coefficients


def read_model(
    source: object, units: Mapping[object, object], coefficients: Iterable[object] | None, family: object, link: object
) -> Form | General:
    """As ``read_form``, but the text may leave the number of terms open, or be in matrices."""
    coefficients = _listed(coefficients)
    general = _general(source, units, coefficients, frozenset())
    if general is None:
        return read_form(source, units, coefficients, family=family, link=link)
    general = with_settings(general, units, family, link)
    if not general.blocks:
        _require_plain_names(general, frozenset(general.form.units) | _quoted_names(str(source)), coefficients)
    return general


def _require_plain_names(general: General, declared: frozenset[str], listed: tuple[str, ...] | None) -> None:
    """The terms beside a run get the doubts of an ordinary model's, as to whether cz is one name."""
    form = writing_out.example(replace(general, family=None))
    declared |= set(form.predictors) - set(general.form.predictors)
    listed = listed and form.coefficients
    reading = Reading(form, form.equation.left, form.mean, declared, frozenset(), is_for_fit=False, listed=listed)
    misreadings.require_no_joined_names(reading)
    misreadings.require_no_lost_superscript(reading)
    doubtful_names.require_plain_predictors(reading)


def _listed(coefficients: Iterable[object] | None) -> tuple[str, ...] | None:
    if isinstance(coefficients, str):
        coefficients = re.split(r"[,\s]+", coefficients.strip())
    return None if coefficients is None else tuple(canonical_name(str(name)) for name in coefficients)


def _general(
    source: object, units: Iterable[object], coefficients: Iterable[object] | None, variables: Set[str]
) -> General | None:
    if not isinstance(source, str) or is_formula(source):
        return None
    listed = _listed(coefficients)
    named = _quoted_names(source).difference(listed or ()).union(variables, (canonical_name(str(n)) for n in units))
    return read_general(source, listed, named)


def with_settings(general: General, units: Mapping[object, object], family: object, link: object) -> General:
    """A general model with units and a family, which must suit it at any size."""
    if (family, link) != (None, None):
        example = writing_out.example(replace(general, family=None))
        general = replace(general, family=links.with_family(example, family, link).family)
    return general_units.with_units(general, units)


def read_form(
    source: object,
    units: Mapping[object, object],
    coefficients: Iterable[object] | None,
    variables: Set[str] | None = None,
    *,
    is_exercise: bool = False,
    family: object = None,
    link: object = None,
) -> Form:
    """The form of a model that is given as text or in SymPy.

    ``variables`` holds the names that have data. They settle whether x2 is a name, and π a constant.

    An exercise's equation is read as it stands. It is typed and not pasted, its sheets show how it was read, and
    a file that has been handed out must go on opening.
    """
    if not isinstance(units, Mapping):
        raise UnitError("units must be a mapping from names to units", hint="Write units={'x': 'hours'}.")
    listed = _listed(coefficients)
    numbered = {name for name in variables or () if names.parts(name).subscript}
    if not is_exercise and (general := _general(source, units, listed, numbered)):
        if variables is None and any(names.parts(block.matrix).subscript for block in general.blocks):
            raise NotationError("X_1 could be a matrix, or a column of the data", hint=general.how_to_write_out)
        raise general.refusal()
    measured = frozenset(canonical_name(str(name)) for name in units)
    match source:
        case str() if is_formula(source):
            form = _form_of_formula_text(source, measured.union(variables or ()), is_exercise=is_exercise)
        case str():
            form, written = _form_of_equation_text(source, listed, measured, variables, is_exercise=is_exercise)
            units = {**written, **units}
        case sympy.Eq():
            form = form_of_sides(from_sympy(source.lhs), _written_order(source.rhs, listed), listed, measured)
        case sympy.Expr():
            form = form_of_sides(None, _written_order(source, listed), listed, measured)
        case _:
            raise ModelError(f"cannot make a model from {type(source).__name__}", hint=EXAMPLE)
    form = links.with_family(form, family, link, is_formula=isinstance(source, str) and is_formula(source))
    form = with_units(form, units)
    return misreadings.in_units(with_units(form, form.units_of_lags()))


def _form_of_formula_text(text: str, declared: Set[str], *, is_exercise: bool) -> Form:
    formula = read_formula(text)
    if formula.factors:
        hint = "Use fit(), or write an indicator for each level."
        raise ModelError("a categorical predictor's levels come from data", hint=hint)
    form = form_of_formula(formula)
    if is_exercise or "`" in text:
        return form
    for name in form.predictors:
        is_like_intercept = names.looks_like_coefficient(name) and names.parts(name).subscript == "0"
        if is_like_intercept and name not in declared:
            hint = "Write an equation with '=', or leave the coefficients out of the formula, as in y ~ x."
            raise NotationError(f"{name} could be a coefficient, but a formula names only predictors", hint=hint)
    return form


def _form_of_equation_text(
    text: str,
    listed: tuple[str, ...] | None,
    measured: frozenset[str],
    variables: Set[str] | None,
    *,
    is_exercise: bool,
) -> tuple[Form, dict[object, object]]:
    """The form, and the variables' units as far as the text gives them. ``measured`` holds the names with units."""
    named = measured | _quoted_names(text).difference(listed or ())
    sides = read_sides(text, named, frozenset(listed or ()), is_exercise=is_exercise)
    right = sides.right if is_exercise else joined_names.taken_apart(sides.right, named.union(variables or ()))
    form = form_of_sides(sides.left, right, listed, named)
    with_data = frozenset((*form.measured, *form.predictors) if is_exercise else variables or ())
    declared = named | with_data
    if listed is None and declared.isdisjoint(form.predictors[:1]):
        letter = evident_predictors.conventional_coefficient(form)
        if letter is not None and letter not in declared:
            listed = tuple(map(canonical_name, (*form.free, letter)))
            return _form_of_equation_text(text, listed, measured, variables, is_exercise=is_exercise)
    reading = Reading(form, sides.left, right, declared, with_data, is_for_fit=variables is not None, listed=listed)
    checks.require_plain(reading, is_exercise=is_exercise)
    if not is_exercise:
        form = stated_errors.with_asides(form, sides.asides)
    return form, units_of_variables(form, sides.term_units)


def _quoted_names(text: str) -> frozenset[str]:
    r"""The names in backticks or in \text{}, which are variables. \text{log} and the word 'error' are none."""
    quoted = frozenset(canonical_name(ticked or word.replace("\\", "")) for ticked, word in _QUOTED.findall(text))
    functions = {name for name in FUNCTIONS if f"`{name}`" not in text}
    return quoted - functions - {"error", "Error"}


def with_indicators(form: Form, indicators: Iterable[object]) -> Form:
    """Declare predictors that are 0 or 1, for which D² = D."""
    own = tuple(map(form.predictor, [indicators] if isinstance(indicators, str) else indicators))
    switches = set(map(tree.Name, own))

    def reduced(node: Node) -> Node:
        node = node.map(reduced)
        if (
            isinstance(node, tree.Power)
            and (tree.rational(node.exponent) or 0) > 0
            and tree.bare(node.base) in switches
        ):
            return node.base
        if isinstance(node, tree.Product):
            return tree.multiplied(
                [f for at, f in enumerate(node.factors) if f not in node.factors[:at] or f not in switches]
            )
        return node

    return (
        replace(form, equation=replace(form.equation, mean=reduced(form.equation.mean)), indicators=own)
        if own
        else form
    )


def with_units(form: Form, units: Mapping[Any, object]) -> Form:
    found = form.units
    for written, unit in units.items():
        name = form.spelled(written)
        if name not in (*form.measured, *form.predictors):
            hint = f"Give units for {listing((*form.measured, *form.predictors))}; those of the coefficients follow."
            raise UnitError(f"a unit is given for {name}, which is neither the response nor a predictor", hint=hint)
        if unit is not None:
            found[name] = Unit(unit)  # type: ignore[arg-type]
    return replace(
        form, given_units=tuple((name, found[name]) for name in (*form.measured, *form.predictors) if name in found)
    )


def _written_order(expr: sympy.Expr, declared: tuple[str, ...] | None) -> Node:
    """SymPy keeps no order, so terms go by their coefficients' names, or else by degree."""
    node = from_sympy(expr, declared or (), rising=True)

    def position(term: Node) -> tuple[bool, list[tuple[int, int, str]]]:
        own = [n for n in tree.names(term) if (names.looks_like_coefficient(n) if declared is None else n in declared)]
        is_error = equations.take_apart(tree.ONE, tree.Sum((tree.ONE, term))).error is not None
        return is_error, [(declared.index(n) if declared else 0, len(n), n) for n in own]

    return tree.summed(sorted(tree.terms_of(node), key=position))


def form_of_formula(formula: Formula) -> Form:
    products = [tree.multiplied(term) for term in formula.terms]
    predictors = tree.names(*products, *formula.offsets)
    letter = next(
        stem for stem in ("beta", "gamma", "theta", "omega") if not any(n.startswith(stem + "_") for n in predictors)
    )
    first = 0 if () in formula.terms else 1
    coefficients = tuple(f"{letter}_{k}" for k in range(first, first + len(products)))
    if not coefficients:
        raise ModelError("the formula has no term", hint=EXAMPLE)
    summands = [terms.times(tree.Name(name), term) for name, term in zip(coefficients, products, strict=True)]
    mean = tree.summed([*summands, *formula.offsets])
    return validated(
        Form(Equation(formula.response, formula.response, mean, tree.Name("epsilon")), predictors, coefficients)
    )
