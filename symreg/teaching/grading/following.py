"""What a student's own earlier answers lead to."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symreg.catalogue.quantities import QUANTITIES
from symreg.catalogue.tables import TABLES
from symreg.errors import SymregError
from symreg.notation import tree
from symreg.teaching.grading.grades import Grade
from symreg.teaching.grading.key import Key, Value
from symreg.teaching.grading.reading.scanning import read
from symreg.teaching.grading.rounding import value_of


def _own(key: Key, earlier: Mapping[str, Grade]) -> dict[str, Fraction]:
    grades = ((name, earlier.get(asked), at) for name, asked, at, _ in key.earlier)
    return {name: grade.values[at] for name, grade, at in grades if grade is not None and at < len(grade.values)}


def _at(formula: str, point: Mapping[str, Fraction]) -> Fraction | None:
    nodes = {name: tree.Group(tree.number(value)) for name, value in point.items()}
    return value_of(tree.substitute(read(formula, frozenset(point)), nodes))


def _followed(value: Value, point: dict[str, Fraction]) -> Fraction | None:
    for name, table, *formulas in value.look_ups:
        arguments = [_at(formula, point) for formula in formulas]
        try:
            found = math.nan if None in arguments or table not in TABLES else TABLES[table](*arguments)
        except SymregError:
            return None
        if not math.isfinite(found):
            return None
        point = {**point, name: Fraction(found)}
    return _at(value.follows, point) if value.follows else value.exact


def followed(key: Key, earlier: Mapping[str, Grade]) -> list[Fraction]:
    """The key's values from the student's earlier ones, if there are any. ``earlier`` holds grades by question."""
    if not (own := _own(key, earlier)):
        return []
    point = {name: exact for name, _, _, exact in key.earlier} | own
    found = [_followed(value, point) for value in key.values]
    return [] if None in found else [value for value in found if value is not None]


def are_possible(key: Key, values: Sequence[Fraction]) -> bool:
    """False of a value outside its quantity's range, and of limits with no width."""
    if key.kind == "limits":
        return len(values) == 2 and values[0] < values[1]
    quantity = QUANTITIES.get(key.topic.quantity)
    if key.kind != "number" or quantity is None or not quantity.allows(key.values[0].exact):
        return True
    return all(map(quantity.allows, values))


def has_sound_start(key: Key, earlier: Mapping[str, Grade]) -> bool:
    """False if an earlier answer is impossible, or is a wrong zero, which leaves no work to do."""
    own = _own(key, earlier)
    used = ((own[name], earlier[asked], exact) for name, asked, _, exact in key.earlier if name in own)
    return all(grade.is_possible and (value or not exact) for value, grade, exact in used)
