"""Grade a student's answer, and name the mistake behind a wrong one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from symreg.errors import ModelError, SymregError
from symreg.teaching.grading.grades import CORRECT, Grade, review, unreadable
from symreg.teaching.grading.key import Key
from symreg.teaching.grading.marking import Marking
from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading import typed
from symreg.teaching.grading.reading.statements import parsed
from symreg.teaching.grading.reading.unit_words import conversion, read_unit
from symreg.teaching.grading.values import Marker

_question = lru_cache(maxsize=1024)(Question)


def grade(
    answer: object,
    derivation: object,
    *,
    digits: int | None = None,
    tolerance: object = None,
    require_unit: bool | None = None,
    earlier: Mapping[str, Grade] | None = None,
) -> Grade:
    """Grade a number, an interval, a formula or a whole chain, bare or in a sentence, in any convertible unit.

    It is correct if exact, or correctly rounded to at least ``digits`` significant digits (3 by default), or within
    the share ``tolerance`` of the value, or if it follows from earlier results that were so rounded. In place of a
    Derivation, pass limits, a test, a p value, a Model for its equation, a Unit, a nesting for its restrictions, or a
    stored key. ``earlier`` holds the grades of the student's other answers, for a key that allows follow-through.

    >>> from symreg import Model
    >>> wait = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
    >>> grade("The wait is about 24,3 min.", wait.predict(x=3)).correct
    True
    >>> grade("128 minutes", wait.predict(x=3)).mistake
    'unscaled_input'
    """
    options = {"digits": digits, "tolerance": tolerance, "require_unit": require_unit}
    options = {name: value for name, value in options.items() if value is not None}
    if not isinstance(derivation, Key):
        from symreg.teaching.grading.keying import key_of  # which loads SymPy

        key = key_of(derivation, **options)  # type: ignore[arg-type]
    elif options:
        raise ModelError(f"a key has its own {next(iter(options))}", hint="Give it when the key is made.")
    else:
        key = derivation
    text = "" if answer is None else str(Decimal(answer) if type(answer) is int else answer)
    try:
        return _of_text(typed.plain(text), Marker(_question(key), earlier or {}))
    except SymregError as error:
        return unreadable(f"{error.problem}. {error.hint}")


def _of_text(text: str, marker: Marker) -> Grade:
    question, key = marker.question, marker.question.key
    if not text:
        return unreadable("the answer is empty.", needs_review=False)
    if key.kind == "restriction":
        from symreg.teaching.grading import restrictions  # which loads SymPy

        return restrictions.mark(typed.with_points(text), question)
    if key.kind == "unit":
        unit = read_unit(text)
        scale = conversion(unit, question.unit) if unit and question.unit else None
        if (scale and scale.changes_nothing) or question.scanner.name(text) in (key.topic.of[:1] or [""]):
            return CORRECT

    def marked(own: str) -> Grade:
        return Marking(marker, parsed(question.scanner.items(own))).grade()

    found = marked(typed.with_points(text))
    if found:
        return found
    if key.kind == "limits" and re.search(r"\d,\d", text) and (listed := marked(text.replace(",", ", "))):
        return listed
    for reading, reason in typed.other_readings(text).items():
        if marked(reading):
            return replace(review(reason), values=found.values)
    return found
