"""Prove that two expressions are equal wherever both are defined, or find a point where they differ."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate, holds
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.outcomes import Outcome, Proved, Refuted, Undecided
from symreg.algebra.proof.factoring import FactoringNormalForms
from symreg.algebra.proof.field import MAX_WORK, Ratio
from symreg.algebra.proof.normal_form import NormalForms
from symreg.algebra.proof.signs import Case, SplitNeeded
from symreg.algebra.proof.sums import SummingForms
from symreg.errors import LimitError
from symreg.notation import tree
from symreg.notation.tree import Node

Point = Mapping[str, Fraction]

__all__ = ["Proved", "Refuted", "Undecided", "compare", "in_every_case", "points", "prove", "refute", "solve_for_one"]

_POINTS = 24
NO_VALUES, NO_VALUE = "no values meet the conditions", "a side has no value"


def compare(left: Node, right: Node, conditions: Sequence[Node] = ()) -> Outcome:
    """Decide whether left equals right, for all real values that meet the conditions."""
    variables = tree.names(left, right, *conditions)
    try:
        outcome = prove(left, right, conditions, SummingForms(MAX_WORK // 20))
    except LimitError:  # a long proof is worth trying only if no counterexample is at hand
        if refuted := refute(left, right, conditions, points(variables, count=3)):
            return refuted
        outcome = prove(left, right, conditions, SummingForms())
    if isinstance(outcome, Proved):
        return outcome
    if refuted := refute(left, right, conditions, points(variables, outcome.case)):
        return refuted
    return prove(left, right, conditions, FactoringNormalForms()) if may_factor(left, right, outcome) else outcome


def may_factor(left: Node, right: Node, outcome: Undecided) -> bool:
    """Whether factoring what stands under a root or a logarithm might complete a proof."""
    parts = [part for side in (left, right) for part in tree.walk(side)]
    has_roots = any(isinstance(part, tree.Power) and tree.whole_number(part.exponent) is None for part in parts)
    has_functions = has_roots or any(isinstance(part, tree.Function) for part in parts)
    is_unknown = any(isinstance(part, tree.Call | tree.Derivative) for part in parts)
    return outcome.case is not None and has_functions and not is_unknown


def in_every_case(node: Node, conditions: Sequence[Node], forms: NormalForms) -> Iterator[Ratio]:
    """A node's normal form in each region where it is defined. Piecewise terms split at their knots."""
    # Continuous functions that agree on both sides of a knot agree on it too.
    has_jumps = tree.contains(node, tree.Indicator, tree.Cases)
    has_jumps |= any(isinstance(c, tree.Comparison) and "=" in c.relations for c in conditions)
    pending = [Case()]
    emptiness: str | None = NO_VALUES
    while pending:
        forms.enter(pending.pop(), conditions)
        forms.spend(20)
        try:
            if all(map(forms.holds, conditions)):
                yield forms.settled(forms.of(node))
                emptiness = None
        except SplitNeeded as need:
            pending += forms.case.split(need, with_knot=has_jumps)
        except UndefinedError as error:
            emptiness = emptiness and f"{NO_VALUE}: {error}"
    if emptiness:
        raise UndecidedError(emptiness)


def prove(left: Node, right: Node, conditions: Sequence[Node], forms: NormalForms) -> Proved | Undecided:
    try:
        if any(gap.content for gap in in_every_case(tree.difference(left, right), conditions, forms)):
            return Undecided("found neither a proof nor a counterexample", forms.case)
    except UndecidedError as error:
        return Undecided(str(error))
    return Proved()


def have_values(*sides: Node) -> bool:
    """Whether numbers for the names are enough to work the sides out."""
    kinds = (tree.Call, tree.Derivative, tree.Series, tree.Transpose, tree.Dots)
    return not any(tree.contains(side, *kinds) for side in sides)


def refute(
    left: Node, right: Node, conditions: Sequence[Node], candidates: Iterator[Point], *, rounded_inputs: bool = False
) -> Refuted | None:
    """The first point at which the sides certainly differ, even if asked to allow for rounded inputs."""
    if not have_values(left, right):
        return None
    for point in _with_choices_that_exist(candidates, left, right):
        try:
            if all(holds(condition, point) for condition in conditions):
                values = evaluate(left, point), evaluate(right, point)
                differ = intervals.sign(values[0] - values[1]) in (-1, 1)
                if differ and rounded_inputs:
                    differ = not intervals.overlap(
                        *(evaluate(own, point, rounded_inputs=True) for own in (left, right))
                    )
                if differ and not holds_zero_to_zero(point, left, right):
                    return Refuted(point, *values)
        except (UndefinedError, UndecidedError, LimitError):
            continue
    return None


def _with_choices_that_exist(candidates: Iterator[Point], *sides: Node) -> Iterator[Point]:
    """The points, with any that choose k out of fewer than k things put last."""
    parts = (part for side in sides for part in tree.walk(side) if isinstance(part, tree.Function))
    choices = [tree.Comparison(part.arguments, ("≥",)) for part in parts if part.name == "binomial"]
    last = []
    for point in candidates:
        with suppress(UndefinedError, UndecidedError, LimitError):
            if not all(holds(choice, point) for choice in choices):
                last.append(point)
                continue
        yield point
    yield from last


def holds_zero_to_zero(point: Point, *sides: Node) -> bool:
    """Whether a point makes some power 0^0. That is 1 only by convention, so the point refutes nothing."""
    for part in (part for side in sides for part in tree.walk(side) if isinstance(part, tree.Power)):
        with suppress(UndefinedError, UndecidedError, LimitError):
            if tree.names(part.exponent) and all(evaluate(own, point) == 0 for own in part.children):
                return True
    return False


def points(variables: Sequence[str], case: Case | None = None, count: int = _POINTS) -> Iterator[Point]:
    """Points to try, the tidiest first. The same variables always give the same points."""
    generator = random.Random(0)
    for attempt in range(count if variables else 1):
        point = {}
        for at, variable in enumerate(variables):
            draw, kind = generator.randint(1, 99), attempt % 8 if attempt < 16 else generator.randrange(8)
            tops = (2 + at, draw, 2 + draw % 11, -1 - at, draw * 10, draw, draw * (-1) ** draw, draw)
            point[variable] = Fraction(tops[kind], (1, 100, 1, 1, 1, 10**5, 10, 10)[kind])
        yield _moved_into(point, case) if case and attempt % 16 < 8 else point


def _moved_into(point: dict[str, Fraction], case: Case) -> Point:
    for variable, (low, high) in case.bounds.items():
        value = point.get(variable, Fraction(1))
        if low is not None and high is not None and not low < value < high:
            point[variable] = low + (high - low) * abs(value) / (2 + abs(value))
        elif low is not None and value <= low:
            point[variable] = low + abs(value)
        elif high is not None and value >= high:
            point[variable] = high - abs(value)
    return point | dict(case.values)


def solve_for_one(left: Node, right: Node, preferred: Sequence[str]) -> tuple[str, Node] | None:
    """Solve an equation for the first of some variables in which it is linear with a constant slope."""
    gap = tree.difference(left, right)
    for variable in preferred:
        at_zero, at_one = (tree.substitute(gap, {variable: value}) for value in (tree.ZERO, tree.ONE))
        forms = NormalForms()
        try:
            slope = forms.of(tree.difference(at_one, at_zero))
            line = tree.Sum((at_zero, tree.Product((tree.number(slope.content), tree.Name(variable)))))
            if slope.content and not forms.of(tree.difference(gap, line)).content:
                return variable, tree.Group(tree.Quotient(at_zero, tree.number(-slope.content)))
        except (SplitNeeded, UndefinedError, UndecidedError):
            continue
    return None
