"""The readings of Φ(a), P(Z > a), P(|T_{18}| > a), P(a < X ≤ b) and pnorm(a)."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.algebra.assuming.assumptions import Property
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import ends
from symreg.algebra.numeric.tails import Counts, Distribution, Normal, Poisson
from symreg.manuscripts.distributions import laws
from symreg.manuscripts.distributions.laws import STANDARD, Law, value_of
from symreg.manuscripts.distributions.lookups import Lookup, exactly, hull
from symreg.manuscripts.distributions.surroundings import NEARBY, Evidence, Surroundings
from symreg.manuscripts.distributions.symbols import Symbol, symbol_of
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_HALF, _STEP = Fraction(1, 2), Fraction(1, 100)  # the step between the entries of a table of z
_PROBABILITY = re.compile(r"[Pp](?:r|rob)?(?:bb|cal|bm)?(?:_(?:0|H_?0|\{H_?0\}))?")
_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "="}
_NORMAL = re.compile(r"[Nn]ormal(?!i[sz])|[Gg]auss|[Pp]robit|N\}?\s*(?:\\left)?\(|正态|正規|нормальн")
_OTHER = r"(?i:uniform|exponen[tc]ial|poisson|binomi|geom[eé]tric)"
_ANY_DISTRIBUTION = re.compile(rf"(?P<normal>{_NORMAL.pattern})|{_OTHER}")
_Z_IS_OTHER = re.compile(rf"\bZ\W{{1,4}}(?:is|be|has|follows) (?:\w+ ){{0,2}}(?:{_OTHER}|binary|Bernoulli|discrete)")
_OTHER_PERIODS = (2, 3, 4, 5, 10, _HALF, _HALF / 2)  # over which a rate of events may be taken
_STANDARD_NORMAL = re.compile(r"(?i:standard(?:i[sz]ed)?[ -]?(?:normal|gauss)|\bz\W{1,3}(?:score|table|test))")
_PHI = re.compile(r"\\Phi|Φ")
_STUDENT = re.compile(r"\b[tT]\W{1,3}(?:dist|test|stat|table)|Student|degrees? of freedom|\bdf\b|\b[pP]\W{1,3}val")


@dataclass(frozen=True)
class Event:
    """The variable, or its size, stands in each of some relations to a number."""

    bounds: tuple[tuple[str, Node], ...]
    is_of_size: bool = False

    @property
    def places(self) -> int:
        """The most decimals that are printed in it."""
        parts = (part for _, bound in self.bounds for part in tree.walk(bound))
        return max((part.places or 0 for part in parts if isinstance(part, tree.Number)), default=0)


def readings(node: Node, near: Surroundings) -> Iterator[Lookup]:
    match node:
        case tree.Call("Phi", (bound,), (), 0) if value_of(bound) is not None:
            event = Event((("≤", bound),))
            is_normal = event.places > 0 or near.mention(_NORMAL, NEARBY)
            usual = area(event, STANDARD, Evidence.SURE if is_normal else Evidence.GUESSED)
            yield usual if is_normal else replace(usual, conventions=("Φ is the standard normal's area",))
            from_zero = (usual.value - _HALF, usual.tabled - _HALF, usual.possible - _HALF)
            yield Lookup(*from_zero, "if Φ is the area from 0", usual.evidence, is_an_excuse=True)
        case tree.Call(head, (comparison,), given, 0) if _PROBABILITY.fullmatch(head):
            yield from of_comparison(comparison, near, conditions=set(tree.names(*given)) - {"H_0"})


def of_comparison(comparison: Node, near: Surroundings, conditions: Collection[str] = ()) -> Iterator[Lookup]:
    """``conditions`` are the names after the bar. A capital is a variable, which changes the distribution."""
    if not isinstance(comparison, tree.Comparison) or not set(comparison.relations) <= _MIRRORED.keys():
        return
    sides, signs = comparison.sides, comparison.relations
    unknown = [at for at, side in enumerate(sides) if value_of(side) is None]
    if len(unknown) != 1 or len(sides) > 3 or (len(sides) == 3 and unknown != [1]):
        return
    (at,) = unknown
    bounds = [(_MIRRORED[signs[0]], sides[0])] if at else []
    bounds += [(signs[at], sides[-1])] if at < len(signs) else []
    variable = tree.bare(sides[at])
    is_of_size = isinstance(variable, tree.Function) and variable.name == "abs"
    event = Event(tuple(bounds), is_of_size)
    variable = variable.children[0] if is_of_size else variable
    found = list(_laws_of(variable, event, near))
    is_in_doubt = any(name[0].isupper() for name in conditions) or (
        found and _is_said_to_be_otherwise(variable, found[0][0], near)
    )
    for law, own in found:
        evidence = Evidence.GUESSED if conditions else own
        if "=" in signs and not isinstance(law.distribution, Counts):
            continue
        if is_in_doubt:
            yield replace(area(event, law, Evidence.GUESSED), is_an_excuse=True)
            continue
        is_stated = evidence is Evidence.SURE and len(found) == 1
        yield replace(area(event, law, evidence), conventions=() if is_stated else (f"the distribution is {law}",))
        if isinstance(law.distribution, Poisson) and not is_stated:
            for times in _OTHER_PERIODS:
                yield replace(area(event, Law(Poisson(law.distribution.mean * times)), evidence), is_an_excuse=True)


def _is_said_to_be_otherwise(variable: Node, law: Law, near: Surroundings) -> bool:
    """Whether a Z that would be taken for a standard normal has been given some other distribution."""
    if law != STANDARD or not isinstance(variable, tree.Name):
        return False
    if said := [each for each in near.said_of(variable.id) if each.sign == "~"]:
        return not any(laws.laws_named(each.sides[0]) for each in said)
    assumed = near.formula.facts.assumptions
    is_binary = any(each.property is Property.BINARY and variable.id in each.names for each in assumed)
    return is_binary or near.mention(_Z_IS_OTHER, NEARBY)


def _laws_of(variable: Node, event: Event, near: Surroundings) -> Iterator[tuple[Law, Evidence]]:
    """Those that the text gives it, or else those that its letter stands for."""
    said = near.said_of(variable.id) if isinstance(variable, tree.Name) else []
    stated = [(law, each.evidence) for each in said if each.sign == "~" for law in laws.laws_named(each.sides[0])]
    symbol = symbol_of(variable)
    if symbol and symbol.family == "z" and not symbol.indices and all(law == STANDARD for law, _ in stated):
        is_other = any(each.sign == "~" or not tree.contains(each.sides[0], tree.Quotient) for each in said)
        is_score = any(value_of(each.sides[-1]) is not None for each in said)
        evidence = Evidence.GUESSED if is_other and not is_score else _that_z_is_standard(event, near)
        yield STANDARD, Evidence.SURE if stated else evidence
    elif any(each.sign == "~" for each in said):
        deviations = near.deviations() if len(stated) > 1 else []
        yield from [each for each in stated if each[0].scale in deviations] or stated
    elif named := laws.laws_named(variable):
        is_doubtful = symbol is not None and symbol.family == "t" and not _is_student(symbol, event, near)
        yield from ((law, Evidence.GUESSED if is_doubtful else Evidence.SURE) for law in named)
    elif symbol and not symbol.indices:
        for df, evidence in near.degrees_of_freedom():
            if distribution := laws.of_family(symbol.family, df):
                yield Law(distribution), evidence


def _that_z_is_standard(event: Event, near: Surroundings) -> Evidence:
    """The words say so, or Φ does, or the last distribution to be named is the normal and the bound is a score."""
    calls = [side for each in near.formula.statements for side in each.sides if isinstance(side, tree.Call)]
    is_standardised = any(set(tree.names(call)) - {"Z", "z"} for call in calls)
    is_score = event.places >= 2 or any(tree.contains(bound, tree.Quotient) for _, bound in event.bounds)
    topic = near.latest(_ANY_DISTRIBUTION)
    if near.mention(_STANDARD_NORMAL, 0) or near.mention(_PHI, 0):
        return Evidence.SURE
    if topic is None:
        return Evidence.SURE if is_score and is_standardised else Evidence.GUESSED
    is_usual = is_score or is_standardised or near.mention(_STANDARD_NORMAL, NEARBY)
    return Evidence.SURE if topic["normal"] and is_usual else Evidence.GUESSED


def _is_student(symbol: Symbol, event: Event, near: Surroundings) -> bool:
    """T_3 may also be the time of a third arrival, and T*_2 a second statistic."""
    is_suggested = event.places >= 2 or near.mention(_STUDENT, NEARBY)
    return symbol.letter == "t" or (is_suggested and not symbol.is_starred)


def area(event: Event, law: Law, evidence: Evidence) -> Lookup:
    distribution = law.distribution
    if isinstance(distribution, Counts):
        value = _area(distribution, *_limits(event, law, Fraction(0)), event.is_of_size, law)
        return Lookup(value, value, hull([value], value / 200), f"for {law}", evidence, is_of_counts=True)
    exact, wide, narrow = (_limits(event, law, Fraction(way)) for way in (0, 1, -1))
    value = _area(distribution, *exact, event.is_of_size, law)
    tabled = _area(_TableOfZ(), *exact, event.is_of_size, law) if distribution == Normal() else value
    near = laws.with_neighbours(distribution)
    possible = [_area(each, *limits, event.is_of_size, law) for each in near for limits in (wide, narrow)]
    return Lookup(value, tabled, hull([value, tabled, *possible]), f"for {law}", evidence)


def _limits(event: Event, law: Law, widening: Fraction) -> tuple[Fraction | None, Fraction | None]:
    """The lower and the upper. For counts they lie halfway between two."""
    lows, highs = [], []
    for sign, bound in event.bounds:
        low = high = value = value_of(bound) or Fraction(0)
        if isinstance(law.distribution, Counts):
            low = math.floor(value) + _HALF if sign == ">" else math.ceil(value) - _HALF
            high = math.ceil(value) - _HALF if sign == "<" else math.floor(value) + _HALF
        slack = widening and widening * _slack(bound, value, law)
        lows += [low - slack] if sign in ">≥=" else []
        highs += [high + slack] if sign in "<≤=" else []
    return max(lows, default=None), min(highs, default=None)


def _slack(bound: Node, value: Fraction, law: Law) -> Fraction:
    """How far from a bound the value may be that was looked up. The 2 of a rule of thumb stands for 1.96."""
    if law.centre or law.scale != 1:
        return _STEP * (law.scale + abs(value - law.centre))
    if isinstance(number := tree.unsigned(bound)[1], tree.Number):
        places = max(number.places or 0, 1)
        return numbers.unit_in_place(places) / 2 if places <= 2 else _STEP
    low, high = ends(evaluate(bound, rounded_inputs=True))
    return _STEP + min(high - low, abs(value) / 20)


class _TableOfZ(Normal):
    def below(self, x: float | Fraction) -> float:
        return round(super().below(numbers.round_half_away(Fraction(x), 2)), 4)


def _area(
    own: Distribution | Counts, low: Fraction | None, high: Fraction | None, is_of_size: bool, law: Law
) -> Fraction:
    if is_of_size:
        low = max(low or Fraction(0), Fraction(0))
        mirrored = _area(own, None if high is None else -high, -low, False, law)
        return _area(own, low, high, False, law) + mirrored
    low, high = (None if end is None else (end - law.centre) / law.scale for end in (low, high))
    if low is None or high is None:
        return exactly(own.above(low) if low is not None else own.below(high or 0))
    return max(Fraction(0), exactly(own.above(low) - own.above(high) if low > 0 else own.below(high) - own.below(low)))
