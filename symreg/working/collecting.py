"""Write a result as a textbook would: multiplied out, and collected by coefficient."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

import sympy

from symreg.algebra.proof import polynomials
from symreg.errors import LimitError
from symreg.notation import tree
from symreg.notation.from_sympy import TieBreak, from_sympy, in_any_order
from symreg.notation.to_sympy import to_number, to_sympy
from symreg.notation.tree import Node

MAX_TERMS = 3000
_BUDGET = 100_000
_SMALL = 60  # operations in a ratio that is worth factoring
_FEW = 3  # sums among its denominators


def expanded(expr: sympy.Expr, order: Sequence[str]) -> sympy.Expr:
    """Multiply out, but not inside functions or denominators."""
    return sympy.Add(*(sympy.Mul(*factors) for factors in _terms(expr, order)))


def _terms(expr: sympy.Expr | Node, order: Sequence[str]) -> list[Sequence[sympy.Expr]]:
    """The factors of each term, once it is multiplied out."""
    if not isinstance(expr, Node) and expr.is_Atom:
        return [[expr]]
    terms = polynomials.expanded(expr if isinstance(expr, Node) else in_any_order(expr, order), _BUDGET)
    if len(terms) > MAX_TERMS:
        raise LimitError(
            f"a result is limited to {MAX_TERMS:,} terms", hint="Use a lower degree, or a number as the step."
        )
    parts = {part: to_sympy(part) for part in {part for term in terms for part, _ in term}}
    found: list[Sequence[sympy.Expr]] = [
        [*([] if content == 1 else [to_number(content)]), *(parts[p] if k == 1 else parts[p] ** k for p, k in term)]
        for term, content in terms.items()
    ]
    if found and all(part.is_Symbol for part in parts.values()):
        return found
    total = sympy.Add(*(sympy.Mul(*factors) for factors in found))  # in which sqrt(x)^2 joins x, and x cancels 1/x
    return [sympy.Mul.make_args(term) for term in sympy.Add.make_args(total)]


def like_terms(
    expr: sympy.Expr | Node, variables: Collection[str] | None = None, order: Sequence[str] = ()
) -> dict[sympy.Expr, sympy.Expr]:
    """Multiply out, and give each function of the variables with all that multiplies it. By default, every name is one.

    >>> a, x = sympy.symbols("a x")
    >>> sorted(like_terms((x + a) ** 2 + x, ["x"]).items(), key=str)
    [(1, a**2), (x**2, 1), (x, 2*a + 1)]
    """

    def varies(factor: sympy.Expr) -> bool:
        return any(variables is None or symbol.name in variables for symbol in factor.free_symbols)

    return {function: total for function, total in _grouped(expr, varies, order).items() if total != 0}


def _grouped(
    expr: sympy.Expr | Node, is_in_key: Callable[[sympy.Expr], bool], order: Sequence[str]
) -> dict[sympy.Expr, sympy.Expr]:
    """The terms, grouped by the product of some of their factors, with the sum of what is left of each."""
    groups: dict[sympy.Expr, list[sympy.Expr]] = {}
    for term in _terms(expr, order):
        key, rest = sympy.sift(term, is_in_key, binary=True)
        groups.setdefault(sympy.Mul(*key), []).append(sympy.Mul(*rest))
    return {key: sympy.Add(*parts) for key, parts in groups.items()}


def collected(expr: sympy.Expr | Node, coefficients: Sequence[str], order: Sequence[str]) -> Node:
    """``order`` ranks every name, the coefficients first."""
    if isinstance(expr, sympy.Rational):
        return from_sympy(expr)
    ranks = {name: at for at, name in enumerate(coefficients)}

    def places(factor: sympy.Expr) -> list[int]:
        """Of its coefficients. One that has no symbol, or has any other, comes after them all."""
        return sorted(ranks.get(symbol.name, len(ranks)) for symbol in factor.free_symbols) or [len(ranks)]

    groups = _grouped(expr, lambda factor: places(factor)[-1] < len(ranks), order)
    written: list[Node] = []
    for head in sorted(groups, key=lambda head: (places(head), TieBreak(head))):
        total = groups[head]
        if head == 1:
            written += tree.terms_of(from_sympy(total, order, rising=True))
        elif not total.is_Add:
            written.append(from_sympy(head * total, order))
        else:
            is_negative = all(term.as_coeff_Mul()[0].is_negative for term in total.args)
            inside = tree.Group(from_sympy(-total if is_negative else total, order))
            product = tree.Product((*tree.factors_of(from_sympy(head, order)), inside))
            written.append(tree.Negative(product) if is_negative else product)
    if len(written) > 1 and isinstance(written[0], tree.Negative) and isinstance(written[-1], tree.Number):
        written.insert(0, written.pop())  # 72 - a - 4b
    return tree.summed(written)


def tidied(expr: sympy.Expr, coefficients: Sequence[str], order: Sequence[str]) -> Node:
    """As ``collected``, but a small ratio goes over one denominator where that is shorter.

    Powers of one base are joined, as in b x^(b - 1), and an exponential that every term has is taken out.
    """
    try:
        node = collected(expr, coefficients, order)
    except LimitError:
        return from_sympy(expr, order)
    if any(power.exp.free_symbols for power in expr.atoms(sympy.Pow, sympy.exp)):
        node = _with_powers_joined(node, coefficients, order)
    denominators = {power.base for power in expr.atoms(sympy.Pow) if power.exp.is_negative and power.base.is_Add}
    is_low = all(abs(power.exp) <= 4 for power in expr.atoms(sympy.Pow) if power.exp.is_Rational)
    is_small = 0 < len(denominators) <= _FEW and expr.count_ops() < _SMALL
    if is_small and is_low and not expr.has(sympy.Piecewise, sympy.exp):
        return min(node, from_sympy(_joined(sympy.factor(expr)), order), key=tree.size)
    return node


def _with_powers_joined(node: Node, coefficients: Sequence[str], order: Sequence[str]) -> Node:
    terms = sympy.Add.make_args(expanded(to_sympy(node), order))
    shared = set.intersection(*(set(sympy.Mul.make_args(term)) for term in terms))
    if len(terms) > 1 and any(factor.as_base_exp()[1].free_symbols for factor in shared):
        others = (sympy.Mul(*set(sympy.Mul.make_args(term)) - shared) for term in terms)
        rest = tree.Group(collected(sympy.Add(*others), coefficients, order))
        before, after = sympy.sift(shared, lambda factor: factor.is_Atom, binary=True)
        outside = [from_sympy(_joined(sympy.Mul(*factors)), order) for factors in (before, after)]
        sign, lead = tree.unsigned(outside[0])
        product = tree.Product((*(() if lead == tree.ONE else tree.factors_of(lead)), rest, outside[1]))
        return product if sign > 0 else tree.Negative(product)
    joined = [_joined(term) for term in terms]
    return node if joined == list(terms) else from_sympy(sympy.Add(*joined), order)


def _joined(product: sympy.Expr) -> sympy.Expr:
    """x^b/x as x^(b - 1). Other bases are left alone, as 2(2^x) is clearer than 2^(x + 1)."""
    powers, others = sympy.sift(sympy.Mul.make_args(product), lambda each: each.as_base_exp()[0].is_Symbol, binary=True)
    joined = sympy.powsimp(sympy.Mul(*powers), combine="exp")
    return product if joined == sympy.Mul(*powers) else sympy.Mul(joined, *others)
