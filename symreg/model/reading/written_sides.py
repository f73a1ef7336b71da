"""Read a model's text as the two sides of one equation, with the remarks that follow it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symreg.algebra.decisions import is_proved
from symreg.errors import NotationError, UnsupportedNotationError
from symreg.model import stated_errors, terms
from symreg.model.form import Form
from symreg.model.reading import pasted
from symreg.model.reading.from_sides import EXAMPLE
from symreg.notation import names, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement, read_statements, whole
from symreg.notation.tree import Node
from symreg.units import Unit

_WRITTEN_UNIT = re.compile(r"\(\s*-?[\d.]+(?:\\[,;: ]|\s|~)*\\(?:mathrm|text)\{[^{}]*/")
_INDEX_LETTERS = frozenset("ijtnNT")
_BEFORE_AN_ASIDE = (",", "gap", "for", "where", "row", "with", "and")


@dataclass(frozen=True)
class Sides:
    left: Node | None  # None if the text is a mean alone
    right: Node  # without the units of its numbers
    term_units: tuple[Unit | None, ...]  # the unit that is written in each term of the right side
    asides: tuple[Statement, ...]  # such as i = 1, ..., n and ε ~ N(0, σ²)


def read_sides(text: str, variables: frozenset[str], coefficients: frozenset[str], *, is_exercise: bool) -> Sides:
    """``variables`` and ``coefficients`` hold the names that are known to be such."""
    has_units = _WRITTEN_UNIT.search(text) is not None
    scope = Scope(variables | coefficients, coefficients=coefficients, units=has_units, literal=is_exercise)
    statements = read_statements(whole(text), scope)
    if not is_exercise:
        pasted.in_text(text)
    if not statements:
        raise NotationError("the model is empty", hint=EXAMPLE)
    equation, *asides = statements
    _require_asides(asides)
    _require_equation(equation)
    if not is_exercise:
        for side in filter(None, equation.sides):
            pasted.in_side(side)
    left, right = _response_and_mean(equation)
    return Sides(left, _without_units(right), tuple(map(_unit_in, tree.terms_of(right))), tuple(asides))


def _require_asides(statements: Sequence[Statement]) -> None:
    """An index's range or an assumption on the errors may follow the equation, but no more of the mean."""
    has_relation = False
    for statement in statements:
        is_distribution = any(relation.sign == "~" for relation in statement.relations)
        is_distribution = is_distribution or stated_errors.is_moment_of_errors(statement)
        is_of_index = _INDEX_LETTERS.issuperset(tree.names(*filter(None, statement.sides[:1])))
        is_set_apart = statement.after in _BEFORE_AN_ASIDE or not statement.relations
        if not ((is_distribution or is_of_index) and is_set_apart):
            raise NotationError("a model is one equation, but more follows it", statement.span, EXAMPLE)
        has_relation = has_relation or bool(statement.relations)  # the n of i = 1, ..., n has none of its own
        if not has_relation:
            hint = "Join it with a sign, or remove it."
            raise NotationError("this is cut off from the model's equation", statement.span, hint)


def _require_equation(statement: Statement) -> None:
    """Refuse a side that cannot be read, an inequality, and a condition on anything but an index."""
    for side in statement.sides:
        if isinstance(side, tree.Unreadable):
            raise side.error
    for relation in statement.relations:
        if relation.sign not in ("=", "≈", ":="):
            raise NotationError("a model is an equation", relation.span, EXAMPLE)
    for relation in statement.relations:
        for condition in relation.conditions:
            if not _INDEX_LETTERS.issuperset(tree.names(condition)):
                hint = "Write the condition as an indicator, such as I(x > 3), or give every case."
                raise NotationError("a model cannot hold only under a condition", condition.span, hint)


def _without_restatements(sides: Sequence[Node | None]) -> list[Node | None]:
    """A chain without its η, and without a side that only rewrites the next: logit(p) = log(p/(1 - p)) = η = ..."""
    kept = list(sides)
    for at in range(len(kept) - 2, 0, -1):
        before, side, after = kept[at - 1 : at + 2]
        if before is None or side is None or after is None:
            continue
        is_eta = isinstance(side, tree.Name) and names.parts(side.id).stem == "eta"
        if is_eta or any(not tree.contains(own, tree.Dots) and is_proved(own, side) for own in (before, after)):
            del kept[at]
    return kept


def _response_and_mean(equation: Statement) -> tuple[Node | None, Node]:
    """The first and the last side. Only a second name may stand between them, as in ŷ = m(x) = b0 + b1 x."""
    *lefts, right = _without_restatements(equation.sides)
    is_named_twice = len(lefts) == 2 and isinstance(lefts[1], tree.Call) and tree.bare(lefts[1]) is lefts[1]
    if right is None or None in lefts or (len(lefts) > 1 and not is_named_twice):
        raise NotationError("a model has a response, one '=' and a mean", equation.span, EXAMPLE)
    left = lefts[0] if lefts else None
    if isinstance(left, tree.Transpose) and isinstance(left.operand, tree.Name):
        left = tree.Name(names.with_accent(left.operand.id, "hat"))  # Y', as psychologists write a fitted value
    return left, right


def _unit_in(term: Node) -> Unit | None:
    return next((part.unit for part in tree.walk(term) if isinstance(part, tree.Quantity)), None)


def _without_units(node: Node) -> Node:
    return node.value if isinstance(node, tree.Quantity) else node.map(_without_units)


def units_of_variables(form: Form, written: Sequence[Unit | None]) -> dict[object, object]:
    """The variables' units in a line such as ŷ = 0.8 m + (1 m/s) x."""
    if not any(unit is not None for unit in written):
        return {}
    by_term = dict(zip(terms.terms(form), written, strict=False))
    response = by_term.pop(tree.ONE, None)
    if response is None or not all(isinstance(term, tree.Name) and unit is not None for term, unit in by_term.items()):
        raise UnsupportedNotationError("symreg cannot follow the units in this model", hint="Give them as units={...}.")
    found = {tree.names(term)[0]: response / unit for term, unit in by_term.items() if unit is not None}
    plain = {name: Unit(re.split(r"/| per ", str(by_term[tree.Name(name)]))[-1]) for name in found}
    return {form.outcome: response} | {
        name: plain[name] if plain[name] == unit else unit for name, unit in found.items()
    }
