"""Answers as they are printed, and the distractors that mistakes give."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from symreg.derive.nesting import Nesting
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.fronts.derivation import Derivation
from symreg.model.digits import for_formula
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.teaching.exercises.samples import TIDY
from symreg.teaching.exercises.wording import joined
from symreg.teaching.grading.marking import Marker
from symreg.teaching.grading.mistakes import ADVICE, value_of
from symreg.units import Unit
from symreg.working import display
from symreg.working.collecting import collected
from symreg.working.grids import Cell, written

MOST = 4


@dataclass(frozen=True, repr=False)
class Choice:
    """An answer. ``mistake`` is None for the right one, and ``feedback`` tells a student what is wrong."""

    cell: Cell
    mistake: str | None = None

    @property
    def feedback(self) -> str:
        return ADVICE[self.mistake] if self.mistake else ""

    @property
    def text(self) -> str:
        """As a student would type it."""
        return written(self.cell, "text")

    def __repr__(self) -> str:
        return f"{self.text}  [{self.mistake or 'correct'}]"


def _shown(node: Node, derivation: Result, digits: int) -> Node:
    """Right and wrong answers print alike, so that their form gives nothing away."""
    value = value_of(node)
    right = value_of(derivation.answer)
    if value and right is not None and numbers.is_short(right, TIDY) and not numbers.is_short(value, TIDY):
        return rounded(node, max(digits, 3))
    plain = collected(to_sympy(node), *derivation.form.ranking) if value is None else numeral(value)
    needed = for_formula(derivation.answer, derivation.form, exact=derivation.is_exact)
    return display.displayed(plain, exact=derivation.is_exact, digits=max(digits, needed))


def _cell(node: Node, unit: Unit | None, derivation: Result) -> Cell:
    if not tree.names(node):
        words = unit.wording(singular=node == tree.ONE) if unit else ""
        return (node, f" {words}") if words else node
    is_equation = derivation.subject is None or derivation.subject.kind is Kind.MEAN
    return tree.Comparison((derivation.form.label, node), ("=",)) if is_equation else node


def right_answer(answer: Derivation | Unit | Nesting, digits: int) -> Choice:
    if isinstance(answer, Unit):
        return Choice(str(answer) or "no unit")
    if isinstance(answer, Nesting):
        return Choice(
            joined(tree.Comparison(tuple(map(from_sympy, each.args)), ("=",)) for each in answer.restrictions)
        )
    result = answer._worked
    return Choice(_cell(_shown(result.answer, result, digits), result.unit, result))


def _other_units(unit: Unit, form: Form) -> Iterator[Unit]:
    """Units that come from taking too many or too few powers of a predictor's unit."""
    response, seen = form.response_unit, {unit}
    own = list(form.predictor_units.values())
    if response is not None:
        others = [response, *(response / each for each in own), *(response / each**2 for each in own)]
        for other in [*others, *(each / response for each in own), *own]:
            if other not in seen and str(other):
                seen.add(other)
                yield other


def unit_distractors(unit: Unit, form: Form) -> list[Choice]:
    return [Choice(str(other), "wrong_unit") for other in _other_units(unit, form)][: MOST - 1]


def distractors(marker: Marker) -> list[Choice]:
    """Only those that the marker gives their own name, so none that two mistakes share."""
    derivation = marker.derivation
    right, unit = _shown(derivation.answer, derivation, marker.digits), derivation.unit
    options = [(_shown(each.answer, derivation, marker.digits), unit, each.name) for each in marker.mistakes]
    firsts = {name: at for at, (_, _, name) in reversed(list(enumerate(options)))}
    options = [each for _, each in sorted(enumerate(options), key=lambda pair: firsts[pair[1][2]] != pair[0])]
    if unit is not None and not tree.names(right):
        other = next((each for each in _other_units(unit, derivation.form) if not each.converts_to(unit)), None)
        options += [(right, other, "wrong_unit")] * (other is not None)
    found: dict[str, Choice] = {}
    for node, own, name in options:
        if len(found) < MOST - 1 and marker.result(node, own).mistake == name:
            choice = Choice(_cell(node, own, derivation), name)
            found.setdefault(choice.text, choice)
    return list(found.values())


def rounded(node: Node, digits: int) -> Node:
    value = value_of(node)
    return display.rounded_number(value, digits=digits) if value else node
