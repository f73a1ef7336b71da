"""Make the key of a question in JSON of format 1, which holds only the answers as they are printed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symreg.notation import names, numbers, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_statements, whole
from symreg.teaching.grading.key import Key, Slip, Topic, Value

_NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?) ?(.*)")
_QUANTITIES = {"fitted_value": "fitted", "line": "fitted", "restriction": "fitted", "difference": "change"}
_LEVELS = ("fitted_value", "turning_point")


def _names(printed: str) -> tuple[str, ...]:
    """The names in some equations as symreg prints them, with a space between factors."""
    words = frozenset(re.findall(r"[^\W\d]\w*(?![\w(])", printed))
    statements = read_statements(whole(printed), Scope(words))
    return tree.names(*(side for statement in statements for side in statement.sides if side is not None))


def _topic(ask: str, exercise: Mapping[str, Any]) -> Topic:
    response, _, mean = exercise["model"].partition(" = ")
    predictors = tuple((name, exercise["units"].get(name, "")) for name in _names(mean))
    outcome = names.without_hat(_names(response)[0])
    topic = Topic(_QUANTITIES.get(ask, ask), outcome=outcome, mean=mean, predictors=predictors)
    if ask == "line":
        x = predictors[0][0]
        return replace(topic, mean=f"b_0 + b_1 {x}", coefficients=(("b_0", "1"), ("b_1", x)))
    own = tuple(name for name, _ in predictors)
    return replace(topic, of=own) if len(own) == 1 and topic.quantity != "fitted" else topic


def _of_number(key: Key, number: str, unit: str, question: Mapping[str, Any]) -> Key:
    """A number that the working ends by rounding stands for all that round to it."""
    value, places = Fraction(number), numbers.read_decimal(number.lstrip("-"))[1]
    is_rounded = value and r"\approx" in question["working"].rpartition(r"\\")[2]
    options = ((own["mistake"], _NUMBER.fullmatch(own["text"])) for own in question["choices"] if own["mistake"])
    return replace(
        key,
        kind="number",
        values=(Value(value),),
        unit=unit or None,
        is_reading=question["ask"] in _LEVELS,
        tolerance=numbers.unit_in_place(places) / 2 / abs(value) if is_rounded else Fraction(0),
        mistakes=tuple(
            Slip(name, advice(name), (Fraction(own[1]),)) for name, own in options if own and own[2] == unit
        ),
    )


def advice(mistake: str | None) -> str:
    from symreg.teaching.grading.mistakes import ADVICE  # which loads SymPy

    return ADVICE.get(mistake or "", "")


def printed_key(question: Mapping[str, Any], exercise: Mapping[str, Any], digits: int) -> Key:
    ask, answer = question["ask"], question["answer"]
    topic = _topic(ask, exercise)
    key = Key("formula", answer, digits=digits, topic=topic)
    if ask == "unit":
        return replace(key, kind="unit", unit=answer, topic=Topic())
    is_equation = answer.partition(" = ")[0] == exercise["model"].partition(" = ")[0]
    if ask == "restriction" and not is_equation:
        equations = "; ".join(re.split(", | and ", answer))
        return replace(key, kind="restriction", formula=equations, names=_names(equations), topic=Topic())
    if number := _NUMBER.fullmatch(answer):
        is_own_unit = number[2] in exercise["units"].values() and ask != "slope"  # a predictor may have its name
        if is_own_unit or _is_unit(number[2], topic):
            return _of_number(key, number[1], number[2], question)
    formula = answer.partition(" = ")[2] or answer
    return replace(key, formula=formula, names=_names(formula))


def _is_unit(words: str, topic: Topic) -> bool:
    """Whether what follows a number is its unit, and not the rest of a formula."""
    has_variable = not dict(topic.predictors).keys().isdisjoint(re.findall(r"(?<![°\w])\w+", words))
    return " per " in words or not (has_variable or re.search(r"^[-+*/^(]|_| [-+] ", words))
