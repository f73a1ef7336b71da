"""Answers as they are printed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.derive.nesting import Nesting
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits
from symreg.model.digits import for_formula
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.teaching.exercises.asking.posed import Answer
from symreg.teaching.exercises.samples import TIDY
from symreg.teaching.exercises.wording import joined
from symreg.teaching.grading.key import digits_for_limits
from symreg.teaching.grading.mistakes import ADVICE, Mistake
from symreg.teaching.grading.rounding import value_of
from symreg.units import Unit
from symreg.working import display
from symreg.working.collecting import collected
from symreg.working.formulas import Chain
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


def results_in(answer: Derivation | Limits[Derivation]) -> list[Result]:
    return [each._worked for each in (answer if isinstance(answer, Limits) else [answer])]


def digits_to_ask(answer: Answer, digits: int) -> int:
    """Narrow limits, and each of them alone, need more digits than other answers."""
    if isinstance(answer, Limits):
        low, high = (display.value_of(each.answer) for each in results_in(answer))
        return digits_for_limits(low, high, digits)
    chain = answer._worked.recipe if isinstance(answer, Derivation) else None
    if isinstance(chain, Chain) and chain.formulas[-1].name in ("lower", "upper") and "margin" in chain.values:
        end, margin = (display.value_of(chain.values[name]) for name in (chain.formulas[-1].name, "margin"))
        return digits_for_limits(end - margin, end + margin, digits)
    return digits


def mistaken_values(of_each: Sequence[Sequence[Mistake]]) -> list[tuple[str, tuple[Fraction, ...]]]:
    """The number, or the pair of limits, that each mistake gives. ``of_each`` holds the mistakes of each limit."""
    found = []
    for own in zip(*of_each, strict=False):
        values = tuple(value for each in own if (value := value_of(each.answer)) is not None)
        if len(values) == len(own) and len({each.name for each in own}) == 1:
            found.append((own[0].name, values))
    return found


def shown(node: Node, derivation: Result, digits: int) -> Node:
    """A right or wrong answer to a derivation, in the digits of its working."""
    value = value_of(node)
    right = value_of(derivation.answer)
    if value and right is not None and numbers.is_short(right, TIDY) and not numbers.is_short(value, TIDY):
        return rounded(node, max(digits, 3))
    plain = collected(to_sympy(node), *derivation.form.ranking) if value is None else numeral(value)
    needed = for_formula(derivation.answer, derivation.form, exact=derivation.is_exact)
    return display.displayed(plain, exact=derivation.is_exact, digits=max(digits, needed))


def cell_of(nodes: Sequence[Node], derivation: Result) -> Cell:
    """A formula, or a number or two limits with their unit."""
    node, unit = nodes[0], derivation.unit
    if not tree.names(node):
        words = unit.wording(singular=list(nodes) == [tree.ONE]) if unit else ""
        value: Cell = (node, " to ", nodes[1]) if nodes[1:] else node
        return (value, f" {words}") if words else value
    is_equation = derivation.subject is None or derivation.subject.kind is Kind.MEAN
    return tree.Comparison((derivation.form.label, node), ("=",)) if is_equation else node


def right_answer(answer: Answer, digits: int) -> Choice:
    if isinstance(answer, Unit):
        return Choice(str(answer) or "no unit")
    if isinstance(answer, Nesting):
        return Choice(
            joined(tree.Comparison(tuple(map(from_sympy, each.args)), ("=",)) for each in answer.restrictions)
        )
    results = results_in(answer)
    return Choice(cell_of([shown(each.answer, each, digits) for each in results], results[0]))


def rounded(node: Node, digits: int) -> Node:
    value = value_of(node)
    return display.rounded_number(value, digits=digits) if value else node
