"""Sums and products over a symbolic range, reduced by linearity to moments such as Σx_i y_i.

Within a sum the index becomes a placeholder, so its name does not matter. Each term of the body
splits into what depends on the placeholder, which makes the moment, and what does not.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof.field import MAX_WORK, ONE, Monomial, Ratio
from symreg.algebra.proof.normal_form import NormalForms
from symreg.algebra.proof.signs import Case
from symreg.notation import indices, tree
from symreg.notation.runs import Run
from symreg.notation.tree import Node

_PLACEHOLDERS = "§¶†‡"  # one for each level of sums whose bodies hold an outer index
_MAX_PEELED = 6
_MAX_POWER = 12  # of the index itself


def _single(factor: int) -> Ratio:
    return Ratio(Fraction(1), ((factor, 1),))


def _split_constant(limit: Node) -> tuple[Node, int]:
    """n - 1 as n and -1."""
    terms = tree.terms_of(tree.bare(limit))
    wholes = [tree.whole_number(term) for term in terms]
    rest = [term for term, whole in zip(terms, wholes, strict=True) if whole is None]
    return tree.summed(rest), sum(whole or 0 for whole in wholes)


class SummingForms(NormalForms):
    def __init__(self, budget: int = MAX_WORK) -> None:
        super().__init__(budget)
        self.dependence: dict[int, frozenset[str]] = {}
        self.positive: set[int] = set()  # indexed factors that stand alone under a root or a logarithm
        self.log_sizes: dict[int, Ratio] = {}  # of products

    def enter(self, case: Case, conditions: Sequence[Node]) -> None:
        """A condition such as x_i > 0 holds for every term of a sum."""
        super().enter(case, conditions)
        self.positive = set()
        for condition in conditions:
            match condition:
                case tree.Comparison((tree.Name(name), tree.Number()), (">",)) | tree.Comparison(
                    (tree.Number(), tree.Name(name), *_), ("<", *_)
                ):
                    terms = {indices.renamed(name, index, mark) for index in "ij" for mark in _PLACEHOLDERS} - {name}
                    self.positive |= {self.variable(term).powers[0][0] for term in sorted(terms)}

    def placeholders_of(self, factor: int) -> frozenset[str]:
        if factor not in self.dependence:
            key = self.keys[factor]
            if factor in self.variables or (isinstance(key, tuple) and key[0] == "unknown"):
                written = self.variables.get(factor) or "".join(tree.names(key[1]))  # type: ignore[index]
                found = frozenset(written) & frozenset(_PLACEHOLDERS)
            else:
                inside = (_single(factor),) if factor in self.polynomials else self.arguments.get(factor, ())
                found = frozenset().union(
                    *(self.placeholders_of(atom) for ratio in inside for atom in self.atoms(ratio))
                )
                match key:
                    case (("call", str(head), *_), _):  # φ_j(x) differs from term to term
                        found |= frozenset(head) & frozenset(_PLACEHOLDERS)
            self.dependence[factor] = found
        return self.dependence[factor]

    def is_indexed(self, ratio: Ratio) -> bool:
        return any(self.placeholders_of(factor) for factor, _ in ratio.powers)

    def of(self, node: Node) -> Ratio:
        is_piecewise = isinstance(node, tree.Indicator | tree.Cases) or (
            isinstance(node, tree.Function) and node.name in ("max", "min")
        )
        if is_piecewise and set("".join(tree.names(node))) & set(_PLACEHOLDERS):
            return self.atom(("unknown", tree.ungrouped(node)))  # its branch may differ from term to term
        return self.series(node) if isinstance(node, tree.Series) else super().of(node)

    def series(self, node: tree.Series) -> Ratio:
        if node.index is None or node.lower is None or node.upper is None:
            raise UndecidedError("the index or the limits of a sum are not known")
        if (run := Run.of(node)) and (terms := run.without_powers_of_zero()) != [run.node]:
            return self.sum(map(self.of, terms))
        (start, before), (end, after) = _split_constant(node.lower), _split_constant(node.upper)
        parts = [
            *self.from_one(node, end, after),
            *((part, -sign) for part, sign in self.from_one(node, start, before - 1)),
        ]
        if node.kind == "sum":
            return self.sum(Ratio(part.content * sign, part.powers) for part, sign in parts)
        return self.product(self.power(part, sign) for part, sign in parts)

    def from_one(self, node: tree.Series, limit: Node, shift: int) -> list[tuple[Ratio, int]]:
        """The series from 1 to limit + shift: that up to the limit, and single terms to add or take away."""
        assert node.index is not None
        if abs(shift) > _MAX_PEELED or (shift and not isinstance(limit, tree.Name | tree.Number)):
            raise UndecidedError("symreg does not follow these limits of a sum")
        parts = [] if limit == tree.ZERO else [(self.whole_series(node, limit), 1)]
        for k in range(min(0, shift) + 1, max(0, shift) + 1):
            place = tree.number(k) if limit == tree.ZERO else tree.Sum((limit, tree.number(k))) if k else limit
            try:
                parts.append((self.of(indices.at_index(node.body, node.index, place)), 1 if shift > 0 else -1))
            except UndefinedError:
                raise UndecidedError("a term just outside the sum has no value") from None
        return parts

    def whole_series(self, node: tree.Series, limit: Node) -> Ratio:
        assert node.index is not None
        outer = set("".join(tree.names(node.body, limit)))
        mark = next((letter for letter in _PLACEHOLDERS if letter not in outer), None)
        if mark is None:
            raise UndecidedError("sums are nested too deeply")
        count, body = self.of(limit), self.of(indices.at_index(node.body, node.index, tree.Name(mark)))
        return self.summed(body, mark, count) if node.kind == "sum" else self.multiplied(body, mark, count)

    def parted(self, ratio: Ratio, mark: str) -> tuple[Ratio, Monomial]:
        inside = tuple(power for power in ratio.powers if mark in self.placeholders_of(power[0]))
        return Ratio(ratio.content, tuple(power for power in ratio.powers if power not in inside)), inside

    def summed(self, body: Ratio, mark: str, count: Ratio) -> Ratio:
        constant, varying = self.parted(body, mark)
        terms = [self.parted(term, mark) for term in self.terms(Ratio(Fraction(1), varying))]
        moments = (self.product([outside, self.moment("sum", inside, mark, count)]) for outside, inside in terms)
        return self.product([constant, self.sum(moments)])

    def moment(self, kind: str, inside: Monomial, mark: str, count: Ratio) -> Ratio:
        if not inside:
            return count
        if (
            kind == "sum"
            and [self.variables.get(f) for f, _ in inside] == [mark]
            and inside[0][1] in range(1, _MAX_POWER)
        ):
            return self.power_sum(int(inside[0][1]), count)
        named = [(self.variables[f].replace(mark, "@") if f in self.variables else (mark, f), k) for f, k in inside]
        key = (kind, frozenset(named), count)
        others = [self.placeholders_of(factor) for factor, _ in (*inside, *count.powers)]
        self.dependence[self.factor(key)] = frozenset().union(*others) - {mark}
        return self.atom(key)

    def power_sum(self, power: int, count: Ratio) -> Ratio:
        """1^k + ... + n^k, from Pascal's identity."""
        sums = [count]
        for k in range(1, power + 1):
            lower = [self.product([Ratio(Fraction(-math.comb(k + 1, j))), sums[j]]) for j in range(k)]
            total = self.sum([self.power(self.sum([count, ONE]), k + 1), Ratio(Fraction(-1)), *lower])
            sums.append(self.product([total, Ratio(Fraction(1, k + 1))]))
        return sums[power]

    def multiplied(self, body: Ratio, mark: str, count: Ratio) -> Ratio:
        constant, varying = self.parted(body, mark)
        factors = [self.general_power(constant, count)]
        for factor, exponent in varying:
            logarithm = self.summed(self.log_abs(_single(factor)), mark, count)
            if factor in self.logarithms or factor in self.positive:
                factors.append(self.exp(self.product([Ratio(Fraction(exponent)), logarithm])))
            else:
                factors.append(self.power(whole := self.moment("product", ((factor, 1),), mark, count), int(exponent)))
                self.log_sizes[whole.powers[0][0]] = logarithm
        return self.product(factors)

    def log_atom(self, argument: Ratio) -> Ratio:
        return self.log_sizes.get(argument.powers[0][0] if argument.powers else -1) or super().log_atom(argument)

    # The sign of an indexed factor may differ from term to term, so the proof must never split on it.
    def sign_of_factor(self, factor: int) -> int:
        if factor in self.positive or not self.placeholders_of(factor) or factor in self.logarithms:
            return 1 if factor in self.positive else super().sign_of_factor(factor)
        raise UndecidedError("it depends on the sign of each term of a sum")

    def general_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        may_be_odd = bool(exponent.powers) or (
            exponent.content.denominator % 2 == 1 and exponent.content.denominator > 1
        )
        has_unknown_sign = (
            any(k % 2 and f not in self.logarithms and f not in self.positive for f, k in base.powers)
            or base.content < 0
        )
        if self.has_negative_bases and may_be_odd and has_unknown_sign and self.is_indexed(base):
            raise UndecidedError("it depends on the sign of each term of a sum")
        return super().general_power(base, exponent)

    def phase(self, exponent: Ratio) -> Ratio:
        if self.is_indexed(exponent):
            raise UndecidedError("it depends on whether each exponent in a sum is even")
        return super().phase(exponent)

    def is_positive(self, ratio: Ratio) -> bool:
        if not self.is_indexed(ratio):
            return super().is_positive(ratio)
        unknown = [f for f, k in ratio.powers if k % 2 and f not in self.logarithms and self.keys[f] != "pi"]
        may_vanish = [f for f, k in ratio.powers if k > 0 and f not in self.positive and self.keys[f] != "pi"]
        if len(unknown) == 1 and self.placeholders_of(unknown[0]) and ratio.content > 0 and {*may_vanish} <= {*unknown}:
            self.positive.add(unknown[0])
        return True

    def size(self, ratio: Ratio) -> Ratio:
        unknown = [
            (f, k)
            for f, k in ratio.powers
            if self.placeholders_of(f) and f not in self.positive and f not in self.logarithms
        ]
        sizes = [super().size(Ratio(ratio.content, tuple(power for power in ratio.powers if power not in unknown)))]
        for factor, exponent in unknown:
            atom = self.factor(("abs", factor))
            self.arguments[atom], self.relations[atom] = (_single(factor),), (2, self.power(_single(factor), 2))
            self.logarithms[atom] = self.log_abs(_single(factor))
            sizes.append(self.atom(("abs", factor), exponent))
        return self.product(sizes)
