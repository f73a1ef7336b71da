"""Compare two sides in numbers, under each reading of the probabilities and critical values in them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import Value, between, middle
from symreg.checking.judging.arithmetic import as_printed, is_numeric, judge_rounding, rounds_piece_by_piece
from symreg.checking.verdicts import Finding, Verdict, unchecked
from symreg.manuscripts.distributions import critical_values, probabilities, r_functions
from symreg.manuscripts.distributions.conventions import confirmed, names_another_distribution
from symreg.manuscripts.distributions.lookups import Lookup
from symreg.manuscripts.distributions.surroundings import Evidence, Surroundings
from symreg.manuscripts.distributions.symbols import may_have_index_above
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_MOST_READINGS, _MOST_PARTS = 64, 120
_ROUGHLY = Fraction(1, 10)  # what '≈' allows
_FLOATS_AGREE = Fraction(1, 10**9)
_APPROXIMATED = re.compile(r"(?i:aprox|approx|Poisson)|≈|\\Phi|Φ|\b[zZ]\b")
Chosen = dict[Node, Lookup]


@dataclass(frozen=True)
class Side:
    node: Node
    lookups: dict[Node, list[Lookup]]  # the readings of each part that is looked up

    @property
    def is_known(self) -> bool:
        return is_numeric(_filled(self.node, dict.fromkeys(self.lookups, tree.ONE)))


def side_of(node: Node, near: Surroundings) -> Side:
    return Side(node, dict(_lookups(node, near)) if tree.size(node) <= _MOST_PARTS else {})


def _lookups(node: Node, near: Surroundings) -> Iterator[tuple[Node, list[Lookup]]]:
    found = [*probabilities.readings(node, near), *critical_values.readings(node, near), *r_functions.readings(node)]
    if found:
        yield node, found
    elif not (isinstance(node, tree.Call) or may_have_index_above(node)):
        for child in node.children:
            yield from _lookups(child, near)


def _filled(node: Node, parts: dict[Node, Node]) -> Node:
    return parts[node] if node in parts else node.map(lambda child: _filled(child, parts))


def narrowed(left: Side, right: Side) -> tuple[Side, Side]:
    """Without what they share, so that x̄ ± t_{0.025,18} s = x̄ ± 2.1 s becomes t_{0.025,18} = 2.1."""
    first, second = tree.bare(left.node), tree.bare(right.node)
    is_arithmetic = isinstance(first, tree.Sum | tree.Product | tree.Quotient | tree.Negative | tree.PlusMinus)
    is_alike = type(first) is type(second) and len(first.children) == len(second.children)
    if is_arithmetic and is_alike and first not in left.lookups and second not in right.lookups:
        differing = [pair for pair in zip(first.children, second.children, strict=True) if pair[0] != pair[1]]
        if len(differing) == 1:
            return narrowed(_part(left, differing[0][0]), _part(right, differing[0][1]))
    return _part(left, first), _part(right, second.operand if isinstance(second, tree.PlusMinus) else second)


def _part(side: Side, node: Node) -> Side:
    return Side(node, {part: side.lookups[part] for part in tree.walk(node) if part in side.lookups})


def compare(left: Side, right: Side, sign: str, words: str) -> Finding | None:
    """None if there is nothing to look up, or too little to go on. ``words`` are those of the sentence."""
    if not (lookups := left.lookups | right.lookups):
        return None
    if not left.lookups:
        left, right = right, left
    usual = _choices({part: [each for each in own if not each.is_an_excuse] for part, own in lookups.items()})
    evidence = min(max(each.evidence for each in own) for own in lookups.values())
    printed = as_printed(right.node)
    if evidence is Evidence.GUESSED and printed and printed.places < 2:
        return None  # it may agree by chance
    for chosen in usual:
        if _agree(left.node, right.node, sign, chosen):
            return confirmed(_worded(left, chosen), *(own for each in chosen.values() for own in each.conventions))
    if evidence is Evidence.GUESSED:
        return _as_other_tail(left, right, usual) if printed and printed.significant >= 3 else None
    may_be_a_label = isinstance(left.node, tree.Name) and not (printed or right.lookups)  # Z_{0.9} = (0.9 - 0.8)/0.05
    if may_be_a_label or not (choices := _choices(lookups)):
        return None
    for chosen in choices:
        if _may_agree(left.node, right.node, sign, chosen):
            if chosen not in usual:
                return unchecked(f"{_worded(left, chosen)}; but the text does not bear that reading out")
            return unchecked(f"{_worded(left, chosen)}; rounding or a printed table may explain the difference")
    parts = choices[0].values()
    if any(each.is_of_counts for each in parts) and (
        sign == "≈" or _APPROXIMATED.search(words.replace("Poisson(", ""))
    ):
        return unchecked("this approximation is no rounding")
    if any(each.is_a_quantile for each in parts) and names_another_distribution(words):
        return unchecked("the sentence says that the critical value was adjusted, or found in another way")
    return _fault(left, right, usual or choices, evidence)


def _choices(lookups: dict[Node, list[Lookup]]) -> list[Chosen]:
    """The ways to take one reading of each part. There are none if there would be too many."""
    if math.prod(map(len, lookups.values())) > _MOST_READINGS:
        return []
    return [dict(zip(lookups, chosen, strict=True)) for chosen in product(*lookups.values())]


def _as_other_tail(left: Side, right: Side, usual: list[Chosen]) -> Finding | None:
    """Digits that are those of the other tail show that a Φ is the normal's, as in Φ(-1) = 0.8413."""
    if not (usual and isinstance(left.node, tree.Call) and left.node.head == "Phi"):
        return None
    if not _agree(tree.Sum((tree.ONE, tree.Negative(left.node))), right.node, "=", usual[0]):
        return None
    fault = _fault(left, right, usual, Evidence.LIKELY)
    return replace(fault, message=f"{fault.message}, which is the rest of the area")


def _value(node: Node, chosen: Chosen, pick: Callable[[Lookup], Value], *, rounded_inputs: bool = False) -> Value:
    names: dict[Node, Node] = {part: tree.Name(str(at)) for at, part in enumerate(chosen)}
    point = {str(at): pick(lookup) for at, lookup in enumerate(chosen.values())}
    return evaluate(_filled(node, names), point, rounded_inputs=rounded_inputs)


def _exact(node: Node, chosen: Chosen) -> Fraction:
    return middle(_value(node, chosen, lambda lookup: lookup.value))


def _agree(left: Node, right: Node, sign: str, chosen: Chosen) -> bool:
    """Whether they do with the exact values, or with those of a table."""
    printed = as_printed(right)
    for field in ("value", "tabled"):
        values = {part: tree.number(getattr(lookup, field)) for part, lookup in chosen.items()}
        first, second = _filled(left, values), _filled(right, values)
        value = evaluate(first)
        if printed and printed.places >= 2 and printed.rounded_at(value) == printed.places:
            return True
        if printed and judge_rounding(value, printed, sign) is Verdict.ROUNDED:
            return True
        gap, size = abs(middle(value - evaluate(second))), abs(middle(value))
        if size and not printed and (gap <= size * _FLOATS_AGREE or rounds_piece_by_piece(first, second, sign)):
            return True
    return False


def _may_agree(left: Node, right: Node, sign: str, chosen: Chosen) -> bool:
    first, second = (
        _value(side, chosen, lambda lookup: lookup.possible, rounded_inputs=True) for side in (left, right)
    )
    if printed := as_printed(right):  # its last digit may be cut off, or come from rounded parts
        unit = numbers.unit_in_place(printed.places)
        below = unit if printed.significant > 1 or printed.digits < 0 else unit / 2
        second = between(printed.digits - below, printed.digits + unit) * printed.scale
        if printed.digits >= 1000 and right.span and "," in right.span.text:
            second *= Fraction(1, 1000)  # the comma is a decimal one
        elif printed.digits > 1 and not printed.suffix and left in chosen and not chosen[left].is_a_quantile:
            second *= Fraction(1, 100)  # a percentage without its sign
    if sign == "≈":
        second *= between(1 - _ROUGHLY, 1 + _ROUGHLY)
    return intervals.sign(first - second) in (0, None)


def _shown(value: Fraction) -> str:
    if value and not Fraction(1, 10**4) <= abs(value) < 10**9:
        place = numbers.leading_place(value)
        return f"{numbers.digits_of(value / Fraction(10) ** place, 2)}e{place}"
    return numbers.digits_of(value, numbers.significant_places(value, 4) if value else 0)


def _worded(side: Side, chosen: Chosen) -> str:
    readings = dict.fromkeys(chosen[part].reading for part in side.lookups)
    return f"{' and '.join(readings)}, the value is {_shown(_exact(side.node, chosen))}"


def _fault(left: Side, right: Side, choices: list[Chosen], evidence: Evidence) -> Finding:
    """It names the first reading that has the printed sign, and for F and χ² the nearer tail."""
    target = _exact(right.node, choices[0])
    chosen = min(choices[:2], key=lambda chosen: abs(_exact(left.node, chosen) - target))
    value, message = _exact(left.node, chosen), _worded(left, chosen)
    expected, stated = _shown(value), _shown(_exact(right.node, chosen))
    if printed := as_printed(right.node):
        scaled = value / printed.scale
        if numbers.round_half_away(scaled, printed.places):
            expected = numbers.digits_of(scaled, printed.places) + printed.suffix
        stated = numbers.digits_of(printed.digits, printed.places) + printed.suffix
        message += f", or {expected}" if printed.suffix and expected != _shown(value) else ""
    message += f", not {stated}" + ("; no other convention gives that" if len(choices) > 1 else "")
    return Finding(Verdict.WRONG, message, expected, is_suspicion=evidence is not Evidence.SURE)
