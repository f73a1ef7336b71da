"""Read the values that users pass, converting each to its variable's unit."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

import sympy

from symreg.errors import ModelError, UnitError
from symreg.notation import number_grammar, numbers
from symreg.notation.conversion import Conversion
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit, is_familiar
from symreg.units.pint_units import is_quantity
from symreg.working.answer import Answer
from symreg.working.steps import conversion_step
from symreg.working.substitution import Input

_MEASUREMENT = re.compile(
    rf"\s*(?P<sign>[-+−]?)\s*(?P<currency>[$€£]?)(?P<number>[-−]?{number_grammar.IN_MEASUREMENT})"
    r"(?P<gap>\s*)(?P<unit>(?:[^\W\d]|[%°$€£℃℉]).*?)?\s*"
)


def keywords(values: Mapping[object, object] | None, named: Mapping[str, object]) -> dict[object, object]:
    """Join a mapping with keyword arguments."""
    if values is not None and not hasattr(values, "items"):
        raise ModelError(f"expected values by name, but got {values!r}", hint="Write x=3, or pass {'x': 3}.")
    return {**dict(values.items() if values is not None else ()), **named}  # type: ignore[dict-item]


def read_input(
    name: str, value: object, unit: Unit | None, *, reading: bool, known: frozenset[str] = frozenset()
) -> Input:
    """``reading`` is false for a step, which converts without a temperature's offset."""
    node, own = number_and_unit(name, value, unit, known, reading=reading)
    to_sympy(node)
    if own is None or (unit is None and not str(own)):
        return Input(node)
    if unit is None:
        raise UnitError(
            f"{name} is given in {own}, but the model has no unit for it",
            hint="Give its unit in units=, or pass a plain number.",
        )
    try:
        conversion = Conversion.between(own, unit, reading=reading)
    except UnitError as error:
        raise UnitError(f"{name} is measured in {unit}: {error.problem}", hint=error.hint) from None
    if conversion.changes_nothing:
        return Input(node)
    converted = from_sympy(to_sympy(conversion.of_tree(node)))
    return Input(converted, () if own.is_foreign else (conversion_step(node, own, converted, unit, reading=reading),))


def number_and_unit(
    name: str, value: object, unit: Unit | None, known: frozenset[str], *, reading: bool
) -> tuple[Node, Unit | None]:
    if isinstance(value, Answer):
        return value._worked.answer, value.unit
    if is_quantity(value):
        own, is_difference = Unit.of_quantity(value)
        if is_difference and reading and own.is_temperature:
            raise UnitError(
                f"{name} needs a temperature reading, but got a difference", hint="Use degC, not delta_degC."
            )
        return number_and_unit(name, value.magnitude, None, known, reading=reading)[0], own  # type: ignore[attr-defined]
    if isinstance(value, sympy.Expr):
        if value.is_number and not value.is_real:
            raise ModelError(f"{name} must be a real number, but got {value}")
        return from_sympy(value, tuple(known)), None
    if isinstance(value, str):
        return _of_text(value, unit, known, reading=reading)
    exact = numbers.exact(value.item() if type(value).__name__ == "bool" and hasattr(value, "item") else value)
    if exact is None:
        hint = "Give a number, a symbol or text such as '3 hours'. For many values, use fitted() or table()."
        raise ModelError(f"{name} cannot have the value {str(value)[:40]}", hint=hint)
    return numeral(exact), None


def _of_text(text: str, unit: Unit | None, known: frozenset[str], *, reading: bool) -> tuple[Node, Unit | None]:
    match = _MEASUREMENT.fullmatch(text) if len(text) < 500 else None
    if match is None or not re.search(r"\d", match["number"]):
        return _expression(text, known), None
    letter = None if match["unit"] in known else match["unit"]
    if letter in ("F", "C") and unit is not None and unit.is_temperature:
        return _expression(match["sign"] + match["number"], known), Unit(f"°{letter}")
    if letter and len(letter) == 1 and match["gap"] and reading and unit is None and is_familiar(letter):
        hint = f"Give the variable's unit in units=, or write '{match['number']}*{letter}' for a product."
        raise UnitError(f"the {letter} in {text.strip()} could be a unit or a symbol", hint=hint)
    if match["currency"] or _is_unit(match, unit, known):
        words = f"{match['currency']} {match['unit'] or ''}"
        return _expression(match["sign"] + match["number"], known), Unit(words)
    return _expression(text, known), None


@lru_cache(maxsize=256)
def _expression(text: str, known: frozenset[str]) -> Node:
    return read_expression(text, Scope(known, units=False))


def _is_unit(match: re.Match[str], unit: Unit | None, known: frozenset[str]) -> bool:
    """'2 h' is two hours where hours make sense, and '2h' is twice h."""
    words = match["unit"]
    if (
        not words
        or re.search(r"[+_]|\s-\s", words)
        or re.match(r"\w*\(|pi\b|π", words)
        or (words in FUNCTIONS and words != "min")
    ):
        return False
    if len(words) > 1 or not words.isalpha():
        return bool(match["gap"]) or is_familiar(words) or not words[0].isalpha()
    if unit is None or words in known:
        return False
    if not is_familiar(words):
        if match["gap"] and words.isupper():
            hint = f"Spell the unit out, or write '{match['number']}*{words}' for a product."
            raise UnitError(f"the {words} in {match[0].strip()} could be a unit or a symbol", hint=hint)
        return False
    if not match["gap"] and Unit(words).converts_to(unit):
        hint = f"Write '{match['number']} {words}' for a quantity, or '{match['number']}*{words}' for a product."
        raise UnitError(f"the {words} in {match[0].strip()} could be a unit or a symbol", hint=hint)
    return bool(match["gap"])
