"""Hinges, indicators and absolute values: their derivatives, and their knots, where there may be none."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

import sympy

from symreg.algebra.calculus import differentiate
from symreg.algebra.proof import identities
from symreg.errors import ModelError, UnsupportedNotationError
from symreg.notation import printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_OPPOSITES = {"<": "≥", ">": "≤", "≤": ">", "≥": "<", "=": "≠", "≠": "="}
_NUDGE = Fraction(1, 10**40)


def with_indicators(node: Node) -> Node:
    """Write a definition by cases as a sum of values times indicators."""
    node = node.map(with_indicators)
    if not isinstance(node, tree.Cases):
        return node
    own = [each if isinstance(each, tree.Indicator) else tree.Indicator((each,)) for each in node.conditions]
    weights: list[Node] = list(own)
    if node.otherwise is not None or not _is_proved(tree.summed(own), tree.ONE):
        weights = [tree.multiplied([*map(_complement, own[:at]), *own[at : at + 1]]) for at in range(len(own) + 1)]
        if node.otherwise is None and not _is_proved(weights[-1], tree.ZERO):
            raise UnsupportedNotationError(
                "these cases do not cover every value", node.span, "Add a case for 'otherwise'."
            )
    values = (*node.values, *([] if node.otherwise is None else [node.otherwise]))
    return tree.summed(
        [
            tree.Product((*tree.factors_of(value), *tree.factors_of(w)))
            for value, w in zip(values, weights, strict=False)
        ]
    )


def _is_proved(left: Node, right: Node) -> bool:
    return isinstance(identities.compare(left, right), identities.Proved)


def _complement(indicator: tree.Indicator) -> Node:
    match indicator.conditions:
        case (tree.Comparison(sides, (sign,)),) if sign in _OPPOSITES:
            return tree.Indicator((tree.Comparison(sides, (_OPPOSITES[sign],)),))
    return tree.Group(tree.difference(tree.ONE, indicator))


def derivative(expr: sympy.Expr, variable: sympy.Symbol) -> sympy.Expr:
    """The derivative for real variables. At a knot the formula gives the slope from the left."""
    if not expr.has(sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise):
        # SymPy's product rule is slow, so constant factors are kept from it.
        parts = (
            term.as_independent(variable, as_Add=False) for term in sympy.Add.make_args(expr) if term.has(variable)
        )
        return sympy.Add(*(constant * moving.diff(variable) for constant, moving in parts))
    real = {symbol: sympy.Dummy(symbol.name, real=True) for symbol in expr.free_symbols | {variable}}
    slope = expr.xreplace(real).diff(real[variable]).xreplace({dummy: symbol for symbol, dummy in real.items()})

    def step(switch: sympy.Expr, *_: object) -> sympy.Expr:
        constant, moving = switch.as_independent(variable, as_Add=True)
        is_falling = moving.could_extract_minus_sign()
        return sympy.Piecewise((1, -moving <= constant if is_falling else moving > -constant), (0, True))

    def without_idle_step(product: sympy.Expr) -> sympy.Expr:
        """A hinge is zero wherever its step is."""
        hinges = [factor.as_base_exp() for factor in product.args]
        idle = {
            sympy.Heaviside(b.args[1])
            for b, k in hinges
            if isinstance(b, sympy.Max) and b.args[0] == 0 and k.is_positive
        }
        return sympy.Mul(*(factor for factor in product.args if factor not in idle))

    slope = slope.replace(lambda part: part.is_Mul and part.has(sympy.Heaviside), without_idle_step)
    return slope.replace(sympy.sign, lambda switch: step(switch) - step(-switch)).replace(sympy.Heaviside, step)


def _switches(node: Node) -> list[Node]:
    """The expressions whose signs choose a branch."""
    found: list[Node] = []
    for part in tree.walk(node):
        match part:
            case tree.Function("abs", (operand,)):
                found.append(operand)
            case tree.Function("max" | "min", arguments):
                found += [tree.difference(a, b) for at, a in enumerate(arguments) for b in arguments[:at]]
            case tree.Comparison(sides):
                found += [tree.difference(*pair) for pair in itertools.pairwise(sides)]
    return found


def _branch(node: Node, point: Mapping[str, Node]) -> Node:
    """The smooth formula that a piecewise one follows near a point."""
    node = node.map(lambda child: _branch(child, point))

    def near(part: Node) -> sympy.Expr:
        return to_sympy(tree.substitute(part, point))

    match node:
        case tree.Function("abs", (operand,)) if near(operand).is_number:
            return tree.Group(tree.Negative(operand) if near(operand).is_negative else operand)
        case tree.Function("max" | "min" as name, (best, *rivals)) if all(
            near(tree.difference(best, r)).is_number for r in rivals
        ):
            for rival in rivals:
                best = rival if bool(near(tree.difference(rival, best)).is_positive) == (name == "max") else best
            return tree.Group(best)
        case tree.Indicator() if near(node).is_number:
            return tree.ONE if near(node) == 1 else tree.ZERO
    return node


def is_polynomial(node: Node) -> bool:
    """Whether it is written as a polynomial, and so is smooth everywhere."""
    match node:
        case tree.Name() | tree.Number():
            return True
        case tree.Power(base, exponent):
            return (tree.whole_number(exponent) or 0) > 0 and is_polynomial(base)
        case tree.Quotient(numerator, denominator):
            return bool(tree.rational(denominator)) and is_polynomial(numerator)
        case tree.Sum() | tree.Product() | tree.Negative() | tree.Group():
            return all(map(is_polynomial, node.children))
    return False


def require_derivative(function: Node, variable: str, point: Mapping[str, Node], order: Sequence[str]) -> None:
    """Refuse a point at which a function is undefined, jumps or has a corner."""
    if is_polynomial(function):
        return
    value = to_sympy(tree.substitute(function, point))
    switches = [switch for switch in _switches(function) if variable in tree.names(switch)]
    if not any(to_sympy(tree.substitute(switch, point)) == 0 for switch in switches):
        return
    here = point.get(variable, tree.Name(variable))
    limits, slopes = [], []
    for nudge in (-_NUDGE, _NUDGE):
        branch = _branch(function, {**point, variable: tree.Sum((here, tree.number(nudge)))})
        limits.append(to_sympy(tree.substitute(branch, point)))
        slopes.append(to_sympy(tree.substitute(differentiate(branch, variable), point)))
    place = f"there is no derivative at {variable} = {printing.text(tree.bare(here))}"
    for what, (left, right), third in (("value", limits, value), ("slope", slopes, slopes[0])):
        shown = [from_sympy(side, order) for side in (left, right, third)]
        if not (_is_proved(shown[0], shown[1]) and _is_proved(shown[0], shown[2])):
            before, after, _ = map(printing.text, shown)
            problem = f"{place}: the {what} is {before} from the left and {after} from the right"
            raise ModelError(problem, hint="Ask for a point on one side of the knot, or for a difference.")
