"""Rational functions of atoms, kept in factored form, with a bound on the work.

A ``Ratio`` is a number times powers of factors. A factor is an atom, such as a variable or a
logarithm, or a polynomial in atoms. Only addition expands anything, and no greatest common
divisor is ever needed: two ratios are equal when their difference has the content zero.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symreg.algebra.numeric.intervals import MAX_BITS, too_large
from symreg.algebra.numeric.no_value import UndefinedError
from symreg.errors import LimitError

MAX_WORK = 200_000  # products of two terms

Exponent = int | Fraction
Monomial = tuple[tuple[int, Exponent], ...]  # (factor, exponent), in order of factor
Polynomial = dict[Monomial, int]


@dataclass(frozen=True, slots=True)
class Ratio:
    content: Fraction
    powers: Monomial = ()


ZERO, ONE = Ratio(Fraction(0)), Ratio(Fraction(1))


def merged(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    powers = dict(first)
    for factor, exponent in second:
        total = powers.get(factor, 0) + exponent
        if total:
            powers[factor] = total
        else:
            del powers[factor]
    return tuple(sorted(powers.items()))


def inverted(monomial: Monomial) -> Monomial:
    return tuple((factor, -exponent) for factor, exponent in monomial)


def _common(monomials: list[Monomial]) -> Monomial:
    """The lowest power of each factor, counting an absent one as the power zero."""
    lowest: dict[int, Exponent] = {}
    counts: dict[int, int] = {}
    for monomial in monomials:
        for factor, exponent in monomial:
            lowest[factor] = min(lowest.get(factor, exponent), exponent)
            counts[factor] = counts.get(factor, 0) + 1
    return tuple(sorted((f, low) for f, low in lowest.items() if low < 0 or counts[f] == len(monomials)))


class Field:
    def __init__(self, budget: int = MAX_WORK) -> None:
        self.budget = budget
        self.keys: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.polynomials: dict[int, Polynomial] = {}
        self.relations: dict[int, tuple[int, Ratio]] = {}  # an atom to this power is this ratio
        self.known_powers: dict[int, list[Polynomial]] = {}
        self.work = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.budget:
            hint = "Work in smaller steps, or at a lower degree."
            raise LimitError(f"multiplying out is limited to {self.budget:,} products of terms", hint=hint)

    def factor(self, key: Hashable) -> int:
        if key not in self.numbers:
            self.numbers[key] = len(self.keys)
            self.keys.append(key)
        return self.numbers[key]

    def atom(self, key: Hashable, exponent: Exponent = 1) -> Ratio:
        return self.reduced(Ratio(ONE.content, ((self.factor(key), exponent),))) if exponent else ONE

    def product(self, ratios: Iterable[Ratio]) -> Ratio:
        content, powers = ONE.content, ()  # type: tuple[Fraction, Monomial]
        for ratio in ratios:
            if ratio.content is not ONE.content:
                content = ratio.content if content is ONE.content else content * ratio.content
                if max(content.numerator.bit_length(), content.denominator.bit_length()) > MAX_BITS:
                    raise too_large()
            powers = merged(powers, ratio.powers)
        return self.reduced(Ratio(content, powers)) if content else ZERO

    def power(self, ratio: Ratio, exponent: int) -> Ratio:
        if not ratio.content:
            if exponent < 0:
                raise UndefinedError("it divides by zero")
            return ZERO if exponent else ONE
        content = ratio.content
        if abs(content) == 1:
            content **= exponent % 2
        elif max(content.numerator.bit_length(), content.denominator.bit_length()) * abs(exponent) > MAX_BITS:
            raise too_large()
        else:
            content **= exponent
        return self.reduced(Ratio(content, tuple((f, own * exponent) for f, own in ratio.powers if exponent)))

    def is_reduced(self, monomial: Monomial) -> bool:
        return all(f not in self.relations or 0 <= own < self.relations[f][0] for f, own in monomial)

    def reduced(self, ratio: Ratio) -> Ratio:
        """Apply the relations, so that a square root squared is what was under it."""
        if not self.relations or self.is_reduced(ratio.powers):
            return ratio
        kept, taken = [], []
        for factor, exponent in ratio.powers:
            if factor in self.relations:
                period, value = self.relations[factor]
                times, exponent = divmod(exponent, period)
                taken.append(self.power(value, int(times)))
            if exponent:
                kept.append((factor, exponent))
        return self.product([Ratio(ratio.content, tuple(kept)), *taken])

    def difference(self, left: Ratio, right: Ratio) -> Ratio:
        return self.sum([left, Ratio(-right.content, right.powers)])

    def sum(self, ratios: Iterable[Ratio]) -> Ratio:
        like: dict[Monomial, Fraction] = {}
        for ratio in ratios:
            like[ratio.powers] = like[ratio.powers] + ratio.content if ratio.powers in like else ratio.content
        like = {powers: content for powers, content in like.items() if content}
        if len(like) < 2:
            return next((Ratio(content, powers) for powers, content in like.items()), ZERO)
        common = _common(list(like))
        outside = inverted(common)
        denominator = math.lcm(*(content.denominator for content in like.values()))
        if denominator.bit_length() > MAX_BITS:
            raise too_large()
        total: Polynomial = {}
        for powers, content in like.items():
            scale = content.numerator * (denominator // content.denominator)
            for monomial, coefficient in self.expanded(merged(powers, outside)).items():
                total[monomial] = total.get(monomial, 0) + scale * coefficient
        return self.product([Ratio(Fraction(1, denominator), common), self.of_polynomial(total)])

    def of_polynomial(self, polynomial: Mapping[Monomial, int]) -> Ratio:
        terms = {monomial: coefficient for monomial, coefficient in polynomial.items() if coefficient}
        self.spend(len(terms))
        if self.relations and not all(map(self.is_reduced, terms)):
            return self.sum(self.reduced(Ratio(Fraction(c), monomial)) for monomial, c in terms.items())
        if len(terms) < 2:
            return next((Ratio(Fraction(c), monomial) for monomial, c in terms.items()), ZERO)
        if common := _common(list(terms)):
            terms = {merged(monomial, inverted(common)): c for monomial, c in terms.items()}
        content = math.gcd(*terms.values()) * (1 if terms[max(terms)] > 0 else -1)
        terms = {monomial: coefficient // content for monomial, coefficient in terms.items()}
        factor = self.factor(frozenset(terms.items()))
        self.polynomials[factor] = terms
        return Ratio(Fraction(content), merged(common, ((factor, 1),)))

    def expanded(self, powers: Monomial) -> Polynomial:
        """Multiply out. No polynomial among the factors may have a negative exponent."""
        result: Polynomial = {tuple(item for item in powers if item[0] not in self.polynomials): 1}
        for factor, exponent in powers:
            if factor in self.polynomials:
                result = self.times(result, self.raised(factor, int(exponent)))
        return result

    def raised(self, factor: int, exponent: int) -> Polynomial:
        base = self.polynomials[factor]
        known = self.known_powers.setdefault(factor, [{(): 1}, base])
        if exponent**2 > self.budget:
            self.spend(exponent**2)
        while len(known) <= exponent:
            known.append(self.times(known[-1], base))
        return known[exponent]

    def times(self, first: Polynomial, second: Polynomial) -> Polynomial:
        if first == {(): 1}:
            return second
        bits = max(map(int.bit_length, first.values())) + max(map(int.bit_length, second.values()))
        width = max(map(len, first)) + max(map(len, second))
        self.spend(len(first) * len(second) * (1 + bits // 1000 + width // 10))
        result: Polynomial = {}
        for left, a in first.items():
            for right, b in second.items():
                monomial = merged(left, right)
                result[monomial] = result.get(monomial, 0) + a * b
        return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}

    def terms(self, ratio: Ratio) -> list[Ratio]:
        """A ratio as a sum: each term of its numerator over its whole denominator."""
        below = tuple(item for item in ratio.powers if item[0] in self.polynomials and item[1] < 0)
        above = self.expanded(merged(ratio.powers, inverted(below))) if ratio.content else {}
        return [Ratio(ratio.content * coefficient, merged(monomial, below)) for monomial, coefficient in above.items()]

    def atoms(self, ratio: Ratio) -> set[int]:
        found = set()
        for factor, _ in ratio.powers:
            inside = self.polynomials.get(factor, [((factor, 1),)])
            found |= {atom for monomial in inside for atom, _ in monomial}
        return found
