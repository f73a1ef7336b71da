"""Build the SymPy expression for a tree. Size is bounded first, as SymPy cannot be stopped."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

import sympy

from symreg.errors import LimitError, ModelError, UnsupportedNotationError
from symreg.notation import indices, normal_in_sympy, printing, tree
from symreg.notation.elementary import ELEMENTARY
from symreg.notation.tree import Node

MAX_POWER = 1000  # of anything that holds a variable
MAX_BITS = 20_000
_RELATIONS = {"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, ">": sympy.Gt, "≤": sympy.Le, "≥": sympy.Ge}
_WITH_CORNERS = {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min}
_NOT_REAL = (sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.I)


def to_sympy(node: Node) -> sympy.Expr:
    """Symbols are plain, without assumptions. A value that is not real raises ModelError."""
    match node:
        case tree.Number(value):
            return to_number(value)
        case tree.Name(name):
            return sympy.Symbol(name)
        case tree.Constant("pi" | "e" as name):
            return sympy.pi if name == "pi" else sympy.E
        case tree.Sum(terms):
            return sympy.Add(*map(to_sympy, terms))
        case tree.Negative(tree.Product(factors)):
            return _product([sympy.S.NegativeOne, *map(to_sympy, factors)], node)
        case tree.Negative(operand):
            return _product([sympy.S.NegativeOne, to_sympy(operand)], node)
        case tree.Product(factors):
            return _product([to_sympy(factor) for factor in factors], node)
        case tree.Group(inner):
            return to_sympy(inner)
        case tree.Percent(operand):
            return to_sympy(operand) / 100
        case tree.Quotient(numerator, denominator):
            return _product([to_sympy(numerator), _power(to_sympy(denominator), sympy.S.NegativeOne, node)], node)
        case tree.Power(base, exponent):
            return _power(to_sympy(base), to_sympy(exponent), node)
        case tree.Function():
            return _real(_function(node), node)
        case tree.Series("sum", body, str(index), Node() as lower, Node() as upper):
            counter = sympy.Symbol(index)
            own = (name for name in tree.names(body) if index in indices.pieces(name))
            entries = {
                sympy.Symbol(name): sympy.IndexedBase(indices.without_index(name, frozenset(index)))[counter]
                for name in own
            }
            return sympy.Sum(to_sympy(body).xreplace(entries), (counter, to_sympy(lower), to_sympy(upper)))
        case tree.Indicator():
            return sympy.Piecewise((1, _condition(node)), (0, True))
    raise UnsupportedNotationError(f"{printing.text(node)[:60]} cannot be part of a model", node.span)


def to_number(value: Fraction) -> sympy.Rational:
    return sympy.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


def _is_long_root(expr: sympy.Expr) -> bool:
    return bool(expr.is_Pow and expr.base.is_Rational and expr.exp.is_Rational and _bits(expr.base) > 64)


def _bits(number: sympy.Rational) -> int:
    return max(int(number.p).bit_length(), int(number.q).bit_length())


def _product(factors: list[sympy.Expr], node: Node) -> sympy.Expr:
    if sum(_bits(factor.as_coeff_Mul()[0]) for factor in factors if not factor.is_Symbol) > 10 * MAX_BITS:
        raise _too_large(node)
    if all(factor.is_Rational for factor in factors):
        return math.prod(factors)  # which is far quicker than Mul
    roots = [factor for factor in factors if _is_long_root(factor)]
    if not roots:
        return sympy.Mul(*factors)
    rest = sympy.Mul(*(factor for factor in factors if not _is_long_root(factor)))
    return rest if rest == 0 else sympy.Mul(*([] if rest == 1 else [rest]), *roots, evaluate=False)


def _too_large(node: Node) -> LimitError:
    problem = f"a value is limited to 6,000 digits, and a power of a variable to {MAX_POWER}"
    return LimitError(problem, node.span, "Work with its logarithm, or give it a symbol.")


def _power(base: sympy.Expr, exponent: sympy.Expr, node: Node) -> sympy.Expr:
    if base.is_Symbol and exponent.is_Integer and abs(exponent.p) <= MAX_POWER:
        return sympy.Pow(base, exponent)
    if base.is_Rational and exponent.is_Integer and 0 < exponent.p * _bits(base) <= MAX_BITS:
        return to_number(Fraction(int(base.p), int(base.q)) ** int(exponent.p))  # which is far quicker than Pow
    if exponent.is_number and base not in (0, 1, -1):
        size = abs(exponent if exponent.is_Rational else exponent.evalf(5))
        inner = max((abs(p.exp) for p in base.atoms(sympy.Pow) if p.exp.is_Rational), default=1)
        bits = max(map(_bits, base.atoms(sympy.Rational)), default=2)
        if size > 1 and (size * bits * inner > MAX_BITS or (not base.is_number and size * inner > MAX_POWER)):
            raise _too_large(node)
        if base.is_number and not exponent.is_Integer and base.is_negative:
            raise _no_value(node)
        if base.is_Rational and exponent.is_Rational and not exponent.is_Integer:
            return _root(base, exponent)
    return _real(sympy.Pow(base, exponent), node)


@lru_cache(maxsize=256)
def _root(base: sympy.Rational, exponent: sympy.Rational) -> sympy.Expr:
    """A root, built so that SymPy does not try to factor a large number under it, which takes far too long."""
    if _bits(base) <= 64 and exponent.q <= 12:
        return sympy.Pow(base, exponent)
    if exponent.q == 2 and all(math.isqrt(int(part)) ** 2 == part for part in (base.p, base.q)):
        return sympy.Rational(math.isqrt(int(base.p)), math.isqrt(int(base.q))) ** exponent.p
    return sympy.Pow(base, exponent, evaluate=False)


def _no_value(node: Node) -> ModelError:
    return ModelError(
        f"{printing.text(node)[:80]} has no real value", hint="Use a value at which the model is defined."
    )


def _real(expr: sympy.Expr, node: Node) -> sympy.Expr:
    if expr.has(*_NOT_REAL):
        raise _no_value(node)
    return expr


def _function(node: tree.Function) -> sympy.Expr:
    values = [to_sympy(argument) for argument in node.arguments]
    if node.name in _WITH_CORNERS:
        return _WITH_CORNERS[node.name](*values)
    if node.name not in ELEMENTARY:
        raise UnsupportedNotationError(f"{node.name} cannot be part of a model", node.span)
    entry, x = ELEMENTARY[node.name], values[0]
    if entry.is_exponential and x.is_number and abs(x.evalf(5)) > MAX_BITS * math.log(2):
        raise _too_large(node)
    if node.name == "sqrt":
        return _power(x, sympy.S.Half, node)  # which bounds the work
    if entry.definition and not entry.sympy:
        return to_sympy(entry.definition(tree.Name("x"))).xreplace({sympy.Symbol("x"): x})
    function = normal_in_sympy.named(entry.sympy)
    if entry.takes_angle and (turn := x / sympy.pi).is_Rational and turn.q not in (1, 2, 3, 4, 6):
        return function(x, evaluate=False)  # nested surds help nobody
    return function(*values)


def _condition(node: Node) -> sympy.Basic:
    if isinstance(node, tree.Indicator):
        return sympy.And(*map(_condition, node.conditions))
    if isinstance(node, tree.Comparison) and set(node.relations) <= _RELATIONS.keys():
        sides = [to_sympy(side) for side in node.sides]
        return sympy.And(*(_RELATIONS[sign](*sides[at : at + 2]) for at, sign in enumerate(node.relations)))
    raise UnsupportedNotationError("this condition cannot be part of a model", node.span, "Write it with < or >.")
