"""The tree for a SymPy expression, arranged as a textbook would write it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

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


def numeral(value: Fraction) -> Node:
    """A decimal as such, and any other number as a fraction."""
    places = numbers.terminating_places(value)
    if numbers.is_short(value) or places == 0 or (places and places <= 80 and value.denominator % 5 == 0):
        return tree.number(value)
    magnitude = tree.Quotient(tree.number(abs(value.numerator)), tree.number(value.denominator))
    return tree.Negative(magnitude) if value < 0 else magnitude


def fraction_of(number: sympy.Expr) -> Fraction:
    """A SymPy Rational or Float, the latter by its shortest digits."""
    if number.is_Rational:
        return Fraction(int(number.p), int(number.q))
    return numbers.exact(float(number)) or Fraction(0) if number._prec <= 53 else Fraction(str(number))


class _Writer:
    def __init__(self, order: Sequence[str]) -> None:
        self.given = set(order)
        self.ranks = {name: at for at, name in reversed(list(enumerate(order)))}

    def rank(self, symbol: sympy.Symbol) -> tuple[int, int, str]:
        name = self.name(symbol)
        default = len(self.ranks) + (not names.looks_like_coefficient(name))
        return self.ranks.get(name, default), len(name), name

    def name(self, symbol: sympy.Symbol) -> str:
        return str(symbol.name if symbol.name in self.given else canonical_name(symbol.name))

    def write(self, expr: sympy.Basic) -> Node:
        if expr.is_Rational or expr.is_Float:
            return numeral(fraction_of(expr))
        if expr.is_Symbol:
            return tree.Name(self.name(expr))
        if isinstance(expr, sympy.Indexed):
            return tree.Name(names.with_subscript(canonical_name(str(expr.base)), ",".join(map(str, expr.indices))))
        if expr in (sympy.pi, sympy.E):
            return tree.Constant("pi") if expr == sympy.pi else tree.Function("exp", (tree.ONE,))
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

    def powers(self, term: sympy.Expr) -> list[tuple[tuple[int, int, str], Fraction]]:
        found = []
        for factor in sympy.Mul.make_args(term):
            base, exponent = factor.as_base_exp()
            if symbols := factor.free_symbols:
                size = fraction_of(exponent) if base.is_Symbol and exponent.is_Rational else Fraction(1)
                found.append((min(map(self.rank, symbols)), -size))
        return sorted(found)

    def sum(self, expr: sympy.Expr, *, rising: bool = False) -> Node:
        def position(term: sympy.Expr) -> object:
            powers = self.powers(term)
            is_plain = all(factor.as_base_exp()[0].is_Atom for factor in sympy.Mul.make_args(term))
            degree = -sum(size for _, size in powers)
            return (
                (not is_plain, degree) if rising else (not powers,),
                powers,
                term.could_extract_minus_sign(),
                term.sort_key(),
            )

        terms = [self.write(term) for term in sorted(expr.args, key=position)]  # type: ignore[arg-type]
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
            return bool(symbols) and not is_letter, sorted(map(self.rank, symbols)), factor.sort_key()

        above, below, value = [], [], Fraction(1)
        for factor in sorted(sympy.Mul.make_args(expr), key=position):  # type: ignore[arg-type]
            if factor.is_Rational or factor.is_Float:
                value *= fraction_of(factor)
            elif factor.is_Pow and factor.exp.is_negative:
                below.append(
                    self.write(factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False))
                )
            else:
                above.append(self.write(factor))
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
        return tree.Negative(node) if value < 0 else node
