"""The tree for a SymPy expression, arranged as a textbook would write it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symreg.errors import UnsupportedNotationError
from symreg.notation import names, normal_in_sympy, numbers, tree
from symreg.notation.elementary import ELEMENTARY
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node

_SIGNS = {"==": "=", "!=": "≠", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}
_FUNCTIONS = {sympy.Abs: "abs", sympy.Max: "max", sympy.Min: "min"} | {
    normal_in_sympy.named(entry.sympy): name for name, entry in ELEMENTARY.items() if entry.sympy and name != "ln"
}


def from_sympy(expr: sympy.Basic, order: Sequence[str] = (), *, rising: bool = False) -> Node:
    """``order`` ranks the symbols. Sums have their highest powers first, unless ``rising``."""
    return _Writer(order).sum(expr, rising=rising) if expr.is_Add else _Writer(order).write(expr)


def in_any_order(expr: sympy.Basic, order: Sequence[str]) -> Node:
    """As ``from_sympy``, without the work of sorting, for a tree that nobody will see."""
    return _Writer(order, sorts=False).write(expr)


def numeral(value: Fraction) -> Node:
    """A decimal as such, and any other number as a fraction."""
    top, bottom = value.as_integer_ratio()
    places = numbers.terminating_places(value)
    if places == 0 or (places and ((places <= 80 and bottom % 5 == 0) or numbers.is_short(value))):
        return tree.number(value)
    magnitude = tree.Quotient(tree.number(abs(top)), tree.number(bottom))
    return tree.Negative(magnitude) if top < 0 else magnitude


def fraction_of(number: sympy.Expr) -> Fraction:
    """A SymPy Rational or Float, the latter by its shortest digits."""
    if number.is_Rational:
        return Fraction(int(number.p), int(number.q))
    return numbers.exact(float(number)) or Fraction(0) if number._prec <= 53 else Fraction(str(number))


class TieBreak:
    """SymPy's own order, as the last part of a key. It is slow, and is worked out only if the other parts tie."""

    def __init__(self, expr: sympy.Expr, *, by_sign: bool = False) -> None:
        self.expr, self.by_sign = expr, by_sign

    @property
    def key(self) -> tuple[object, ...]:
        return self.by_sign and self.expr.could_extract_minus_sign(), self.expr.sort_key()

    def __lt__(self, other: TieBreak) -> bool:
        return self.key < other.key


@lru_cache(maxsize=64)
def _ranks(order: tuple[str, ...]) -> dict[str, int]:
    return {name: at for at, name in reversed(list(enumerate(order)))}


class _Writer:
    def __init__(self, order: Sequence[str], *, sorts: bool = True) -> None:
        self.ranks, self.sorts = _ranks(tuple(order)), sorts

    def rank(self, symbol: sympy.Symbol) -> tuple[int, int, str]:
        name = self.name(symbol)
        place = self.ranks[name] if name in self.ranks else len(self.ranks) + (not names.looks_like_coefficient(name))
        return place, len(name), name

    def name(self, symbol: sympy.Symbol) -> str:
        return str(symbol.name if symbol.name in self.ranks else canonical_name(symbol.name))

    def write(self, expr: sympy.Basic) -> Node:
        if expr.is_Rational or expr.is_Float:
            return numeral(fraction_of(expr))
        if expr.is_Symbol:
            return tree.Name(self.name(expr))
        if isinstance(expr, sympy.Indexed):
            return tree.Name(names.with_subscript(canonical_name(str(expr.base)), ",".join(map(str, expr.indices))))
        if expr is sympy.pi or expr is sympy.E:
            return tree.Constant("pi") if expr is sympy.pi else tree.Function("exp", (tree.ONE,))
        if expr.is_Add:
            return self.sum(expr)
        if expr.is_Mul or (expr.is_Pow and expr.exp.is_negative):
            return self.product(expr)
        if expr.is_Pow:
            base = self.write(expr.base)
            return (
                tree.Function("sqrt", (base,)) if expr.exp == sympy.S.Half else tree.Power(base, self.write(expr.exp))
            )
        if expr.func in _FUNCTIONS:
            return tree.Function(_FUNCTIONS[expr.func], tuple(map(self.write, expr.args)))
        if isinstance(expr, AppliedUndef):
            return tree.Call(canonical_name(expr.name), tuple(map(self.write, expr.args)))
        if isinstance(expr, sympy.Piecewise):
            return self.piecewise(expr)
        if isinstance(expr, sympy.Rel):
            return tree.Comparison((self.write(expr.lhs), self.write(expr.rhs)), (_SIGNS[expr.rel_op],))
        if isinstance(expr, sympy.And):
            return tree.Indicator(tuple(map(self.write, expr.args)))
        raise UnsupportedNotationError(f"symreg does not work with {str(expr)[:60]}")

    def piecewise(self, expr: sympy.Piecewise) -> Node:
        pieces = [(self.write(value), self.write(when)) for value, when in expr.args if when is not sympy.true]
        otherwise = self.write(expr.args[-1].expr) if len(pieces) < len(expr.args) else None
        if len(pieces) == 1 and otherwise == tree.ZERO:
            value, when = pieces[0]
            indicator = when if isinstance(when, tree.Indicator) else tree.Indicator((when,))
            return indicator if value == tree.ONE else tree.Product((value, indicator))
        return tree.Cases(tuple(value for value, _ in pieces), tuple(when for _, when in pieces), otherwise)

    def powers(self, term: sympy.Expr) -> list[tuple[tuple[int, int, str], Fraction | int]]:
        found = []
        for factor in sympy.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if symbols := factor.free_symbols:
                size: Fraction | int = 1
                if base.is_Symbol and exponent.is_Rational:
                    size = int(exponent) if exponent.is_Integer else fraction_of(exponent)
                found.append((min(map(self.rank, symbols)), -size))
        return sorted(found)

    def in_order(self, parts: Sequence[sympy.Expr], position: Callable[[sympy.Expr], Any]) -> Sequence[sympy.Expr]:
        return sorted(parts, key=position) if self.sorts and len(parts) > 1 else parts

    def sum(self, expr: sympy.Expr, *, rising: bool = False) -> Node:
        def position(term: sympy.Expr) -> object:
            powers = self.powers(term)
            if not rising:
                return not powers, powers, TieBreak(term, by_sign=True)
            is_plain = all(factor.as_base_exp()[0].is_Atom for factor in sympy.Mul.make_args(term))
            degree = -sum(size for _, size in powers)
            return not is_plain, degree, powers, TieBreak(term, by_sign=True)

        terms = [self.write(term) for term in self.in_order(expr.args, position)]
        if (
            len(terms) == 2
            and not rising
            and isinstance(terms[0], tree.Negative)
            and not isinstance(terms[1], tree.Negative)
        ):
            terms.reverse()
        return tree.summed(terms)

    def product(self, expr: sympy.Expr) -> Node:
        def position(factor: sympy.Expr) -> object:
            symbols = factor.free_symbols
            is_letter = factor.as_base_exp()[0].is_Symbol
            return bool(symbols) and not is_letter, sorted(map(self.rank, symbols)), TieBreak(factor)

        factors = sympy.Mul.make_args(expr)
        sizes = [fraction_of(factor) for factor in factors if factor.is_Rational or factor.is_Float]
        above, below = [], []
        for factor in self.in_order([each for each in factors if not (each.is_Rational or each.is_Float)], position):
            if factor.is_Pow and factor.exp.is_negative:
                below.append(
                    self.write(factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False))
                )
            else:
                above.append(self.write(factor))
        if not (sizes or below):
            return tree.multiplied(above)
        value = reduce(operator.mul, sizes or [Fraction(1)])
        size = abs(value)
        if (
            size.denominator < 1000
            and size.numerator < 1000
            and (not numbers.is_short(size) or (below and size.numerator == 1))
        ):
            below[:0] = [tree.number(size.denominator)] if size.denominator > 1 else []
            size = Fraction(size.numerator)
        top = tree.multiplied(above if size == 1 else [numeral(size), *above])
        node = tree.Quotient(top, tree.multiplied(below)) if below else top
        return tree.Negative(node) if value.numerator < 0 else node
