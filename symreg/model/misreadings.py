"""Refuse the ways of writing a model that would otherwise be read as something that was not meant."""

from __future__ import annotations

import itertools
import re

from symreg.errors import NotationError, Span, UnitError
from symreg.model.form import Form
from symreg.notation import names, tree
from symreg.notation.statements import Statement
from symreg.notation.tokens import FUNCTIONS
from symreg.units import Unit


def in_statement(statement: Statement) -> None:
    span = statement.span
    if dot := re.compile(r"\d·\d").search(span.source, span.start, span.end):
        hint = "Write a decimal point as 2.5, and a product as 2*5."
        raise NotationError("this dot could be a decimal point or a product", Span(span.source, *dot.span()), hint)
    for relation in statement.relations:
        for condition in relation.conditions:
            if not set(tree.names(condition)) <= set("ijtnNT"):
                hint = "Write the condition as an indicator, such as I(x > 3), or give every case."
                raise NotationError("a model cannot hold only under a condition", condition.span, hint)
    for part in (part for side in statement.sides if side for part in tree.walk(side)):
        if isinstance(part, tree.Call) and not part.given and all(tree.rational(a) is not None for a in part.arguments):
            hint = f"Give it a name of its own, such as {part.head}_1, or write {part.head}*(...) for a product."
            raise NotationError("this could be a lag, an index or a product", part.span, hint)
        for factor in part.factors[1:] if isinstance(part, tree.Product) else ():
            is_lone = isinstance(factor, tree.Group) and isinstance(factor.inner, tree.Number)
            if is_lone and factor.span and re.search(r"[\w}]\s+$", factor.span.source[: factor.span.start][-20:]):
                hint = "Remove a standard error or an equation's number, or write * for a product."
                raise NotationError("this number may be no factor", factor.span, hint)


def joined_words(form: Form) -> dict[str, str]:
    """The predictors that may be two names run together, each with that other reading."""
    found = {}
    bare = {name for term in tree.terms_of(form.mean) if _has_no_coefficient(term, form) for name in tree.names(term)}
    for name in form.predictors:
        if len(name) == 2 and name.isalpha() and (name in bare or set(name) & set(form.predictors)):
            found[name] = " ".join(name)
        for function in FUNCTIONS:
            if name.startswith(function) and name[len(function) :] in form.predictors:
                found[name] = f"{function}({name[len(function) :]})"
    return found


def _has_no_coefficient(term: tree.Node, form: Form) -> bool:
    factors = tree.factors_of(tree.unsigned(term)[1])
    return (
        len(factors) == 1
        and not set(tree.names(term)) & set(form.free)
        and isinstance(factors[0], tree.Name | tree.Power)
    )


def in_form(form: Form, right: tree.Node, declared: frozenset[str], *, lists_coefficients: bool) -> None:
    """``declared`` holds the names that the user has quoted or given units for."""
    places = {part.id: part.span for part in tree.walk(right) if isinstance(part, tree.Name) and part.span}
    for name, other in joined_words(form).items():
        if name not in declared and name in places and places[name].text == name:
            hint = f"Write `{name}` for one name. Otherwise write {other}, and list any unusual coefficients=[...]."
            raise NotationError(f"{name} could be one name, or {other}", places[name], hint)
    if lists_coefficients:
        return
    if "epsilon" in form.coefficients and len(form.coefficients) > 1:
        hint = "Add the error as the last term, leave it out, or list it in coefficients=[...]."
        raise NotationError("ε could be the error or a coefficient", places.get("epsilon"), hint)
    lone = [term.id for term in tree.terms_of(right) if isinstance(term, tree.Name)]
    zeroth = [name for name in lone if names.parts(name).subscript == "0" and name in form.predictors]
    if zeroth and not form.free and zeroth[0] not in declared:
        hint = "Only Greek letters and a, b and c are coefficients by default. List others in coefficients=[...]."
        raise NotationError(f"{zeroth[0]} could be a coefficient or a predictor", places.get(zeroth[0]), hint)


def in_units(form: Form) -> Form:
    """A formula works on the numbers in its variables' units, so it must not add metres to centimetres."""
    units = form.units
    fixed = [term for term in tree.terms_of(form.equation.mean) if not set(tree.names(term)) & set(form.coefficients)]
    response = form.equation.response or tree.Name(form.outcome)
    for part in (tree.Sum((response, *fixed)), *tree.walk(response), *tree.walk(form.equation.mean)):
        inside = [tree.unsigned(child)[1] for child in part.children]
        known = [(child.id, units[child.id]) for child in inside if isinstance(child, tree.Name) and child.id in units]
        for (first, own), (second, other) in itertools.combinations(known, 2) if isinstance(part, tree.Sum) else ():
            if own != other and own.converts_to(other) and not own.is_dimensionless:
                raise UnitError(f"the model adds {first} in {own} and {second} in {other}", hint="Give them one unit.")
        is_angle = isinstance(part, tree.Function) and part.name in ("sin", "cos", "tan")
        if is_angle and any(unit == Unit("degrees") for _, unit in known):
            hint = f"Write the angle as pi*{known[0][0]}/180."
            raise UnitError(f"{known[0][0]} is in degrees, but sines and cosines take radians", hint=hint)
    return form
