"""The readings of Φ⁻¹(p), z_{α/2}, t_{0.025,18}, t(0.975; 18), t*_{18}, F_{0.05;2,10} and χ²_{0.05,3}."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from symreg.algebra.numeric.tails import Distribution, Normal
from symreg.manuscripts.distributions import conventions, laws
from symreg.manuscripts.distributions.conventions import Tail
from symreg.manuscripts.distributions.laws import Law, value_of
from symreg.manuscripts.distributions.lookups import Lookup, exactly, hull
from symreg.manuscripts.distributions.surroundings import Evidence, Surroundings
from symreg.manuscripts.distributions.symbols import DEGREES, Symbol, symbol_of
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_USUAL_ALPHAS = tuple(map(Fraction, ("0.05", "0.01", "0.1")))
_USUAL_TAILS = frozenset(map(Fraction, ("0.2", "0.1", "0.05", "0.025", "0.02", "0.01", "0.005", "0.001", "0.0005")))
_MOST_READINGS = 8
_POINT = re.compile(r"(?i)\b(upper|lower)[- ](?:\S+ ?%? )?(?:point|critical|percent|quantile)")


def readings(node: Node, near: Surroundings) -> Iterator[Lookup]:
    if isinstance(node, tree.Call) and node.head == "Phi^-1" and len(node.arguments) == 1:
        for (share,), evidence in _values(node.arguments, near):
            if 0 < share < 1:
                yield quantile(Law(Normal()), 1 - share, _doubt(node.arguments[0], share), evidence)
    elif symbol := symbol_of(node):
        for distribution, level, doubt, evidence in _levels(symbol, near):
            own = evidence if _is_surely_one(node, symbol, min(level, 1 - level)) else Evidence.GUESSED
            guess = "" if evidence is Evidence.SURE else f"it is of {Law(distribution)} at {numbers.brief(level)}"
            for tail, convention, is_plausible in _tails(node, symbol, level, near):
                found = quantile(Law(distribution), tail, doubt, own)
                yield replace(found, is_an_excuse=not is_plausible, conventions=(convention, guess))


def _is_surely_one(node: Node, symbol: Symbol, tail: Fraction) -> bool:
    """The half-life t_{0.5} is no critical value, and z(0.1) and T_3(0.05) may be values of functions."""
    if not isinstance(node, tree.Call):
        return tail <= Fraction(1, 5)
    may_be_a_function = symbol.letter in ("f", "T") or (symbol.family == "z" and tail >= Fraction(1, 10))
    return tail in _USUAL_TAILS and not may_be_a_function


def _tails(node: Node, symbol: Symbol, level: Fraction, near: Surroundings) -> Iterator[tuple[Fraction, str, bool]]:
    """Each area above the value that a level may stand for, its convention, and whether the words allow that."""
    tail, said = min(level, 1 - level), set(conventions.tails_in(near.words))
    is_symmetric = symbol.family in ("z", "t")
    is_two_sided = Tail.BOTH in said or (node.span is not None and "(2)" in node.span.text)
    of_intervals = {own / 2 for own in near.tails()} | (set(near.tails()) if Tail.NEAR in said else set())
    points = {found.lower() for found in _POINT.findall(near.words)}

    def is_allowed(area: Fraction) -> bool:
        is_of_the_interval = not of_intervals or min(area, 1 - area) in of_intervals
        return is_of_the_interval and points != {"lower" if area < Fraction(1, 2) else "upper"}

    for area in (tail, 1 - tail):
        yield area, f"the level is the area {'above' if area == level else 'below'} the value", is_allowed(area)
    is_halved_already = any(tree.contains(index, tree.Quotient) for index in symbol.indices)
    if is_symmetric and not is_halved_already and (level == tail or tail in _USUAL_ALPHAS):
        is_meant = is_two_sided or bool(of_intervals)
        for area in (tail / 2, 1 - tail / 2):
            yield area, "the level is that of both tails", is_meant and is_allowed(area)


def _levels(symbol: Symbol, near: Surroundings) -> Iterator[tuple[Distribution, Fraction, Fraction, Evidence]]:
    """Each distribution and level that the indices, in any order, and the sentence can give."""
    for values, evidence in _values(symbol.indices, near):
        levels = [
            (value, _doubt(index, value)) for index, value in zip(symbol.indices, values, strict=True) if 0 < value < 1
        ]
        written = [value for value in values if not 0 < value < 1]
        if len(levels) > 1 or not (levels or symbol.is_starred):
            continue
        is_left_to_the_words = not written and DEGREES[symbol.family] > 0
        if not levels:  # a star also marks an observed statistic
            evidence = min(evidence, Evidence.LIKELY if near.tails() else Evidence.GUESSED)
            levels = [(tail, Fraction(0)) for tail in near.tails() or _USUAL_ALPHAS]
        for df, own in near.degrees_of_freedom() if is_left_to_the_words else [(written, evidence)]:
            if distribution := laws.of_family(symbol.family, df):
                yield from ((distribution, level, doubt, min(own, evidence)) for level, doubt in levels)


def _values(indices: tuple[Node, ...], near: Surroundings) -> Iterator[tuple[list[Fraction], Evidence]]:
    """Those of some indices, with the values that the text gives to their α and n."""
    names = tree.names(*indices)
    for chosen in islice(product(*(_values_of(name, near) for name in names)), _MOST_READINGS):
        known = {name: tree.number(value) for name, (value, _) in zip(names, chosen, strict=True)}
        values = [value for index in indices if (value := value_of(tree.substitute(index, known))) is not None]
        if len(values) == len(indices):
            yield values, min((evidence for _, evidence in chosen), default=Evidence.SURE)


def _values_of(name: str, near: Surroundings) -> list[tuple[Fraction, Evidence]]:
    stated = near.values(name)
    if name != "alpha":
        return [(value, evidence) for value, evidence in stated if value >= 1]
    stated += [(tail, Evidence.LIKELY) for tail in near.tails()]
    return stated or [(alpha, Evidence.GUESSED) for alpha in _USUAL_ALPHAS]


def _doubt(written: Node, level: Fraction) -> Fraction:
    """How far a level such as 0.0083 may be from the one that was looked up."""
    if min(level, 1 - level) in _USUAL_TAILS:
        return Fraction(0)
    places = written.places if isinstance(written, tree.Number) else None
    return min(numbers.unit_in_place(max(places or 3, 3)) / 2, min(level, 1 - level) / 4)


def quantile(law: Law, tail: Fraction, doubt: Fraction, evidence: Evidence) -> Lookup:
    """The value that has an area above it."""
    distribution = law.distribution
    assert isinstance(distribution, Distribution)
    value = exactly(distribution.beyond(tail))
    near = [exactly(each.beyond(tail + own)) for each in laws.with_neighbours(distribution) for own in {doubt, -doubt}]
    margin = Fraction(1, 200) if distribution == Normal() else abs(value) / 2000
    tabled = numbers.round_half_away(value, 2 if distribution == Normal() else 3)
    side = f"{numbers.brief(tail)} above" if tail <= Fraction(1, 2) else f"{numbers.brief(1 - tail)} below"
    possible = hull([value, *near], margin) * law.scale + law.centre
    value, tabled = (each * law.scale + law.centre for each in (value, tabled))
    return Lookup(value, tabled, possible, f"for {law} with {side} it", evidence, is_a_quantile=True)
