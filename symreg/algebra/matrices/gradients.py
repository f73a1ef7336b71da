"""The gradient of a sum of matrix products in a vector, such as that of (y - Xβ)ᵀ(y - Xβ) in β."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symreg.algebra.matrices import roles
from symreg.algebra.numeric.evaluation import describe
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.notation import tree
from symreg.notation.tree import Node

_MAX_TERMS = 64

Factors = tuple[Node, ...]


def gradient(function: Node, vector: str) -> Node:
    """A column for a function that is a number, and the transposed Jacobian for one that is a vector."""
    calls = (part for part in tree.walk(function) if isinstance(part, tree.Call | tree.Derivative))
    known = (roles.is_trace(call) or roles.is_determinant(call) or roles.is_diagonal(call) for call in calls)
    if roles.is_capital(vector) or not all(known):
        raise _unknown(function)
    matrices = roles.certain_matrices(function) | {vector}
    terms = []
    for term in _Rules(vector, matrices).terms(function, (), (), ()):
        terms.append(term)
        if len(terms) > _MAX_TERMS:
            raise _unknown(function)
    if not terms:
        raise _unknown(function)
    return tree.summed(terms)


def _unknown(node: Node) -> UndecidedError:
    return UndecidedError(f"the gradient of {describe(node)} is not known")


def _transposed(factors: Sequence[Node]) -> Factors:
    return tuple(own.operand if isinstance(own, tree.Transpose) else tree.Transpose(own) for own in reversed(factors))


class _Rules:
    def __init__(self, vector: str, matrices: set[str]) -> None:
        self.vector, self.matrices = vector, matrices

    def terms(self, node: Node, numbers: Factors, before: Factors, after: Factors) -> Iterator[Node]:
        """What the vector within one factor gives, in the product of some numbers, ``before``, it and ``after``."""
        if self.vector not in tree.names(node):
            return
        match node:
            case tree.Name() if not after:
                yield tree.multiplied((*numbers, *(_transposed(before) or (tree.Name("Ibm"),))))
            case tree.Group(inner):
                yield from self.terms(inner, numbers, before, after)
            case tree.Sum(terms):
                for term in terms:
                    yield from self.terms(term, numbers, before, after)
            case tree.Negative(operand):
                yield from map(tree.Negative, self.terms(operand, numbers, before, after))
            case tree.Transpose(operand):  # a number is its own transpose
                yield from self.terms(operand, numbers, _transposed(after), _transposed(before))
            case tree.Quotient(top, bottom) if self.is_number(bottom):
                yield from self.terms(top, (*numbers, tree.Quotient(tree.ONE, bottom)), before, after)
            case tree.Product(factors):
                scale = (*numbers, *filter(self.is_number, factors))
                others = tuple(self.as_matrix(own) for own in factors if not self.is_number(own))
                for at, own in enumerate(others):
                    yield from self.terms(own, scale, before + others[:at], others[at + 1 :] + after)
            case _:
                raise _unknown(node)

    def is_number(self, node: Node) -> bool:
        are_numbers = all(roles.is_number(name) and name not in self.matrices for name in tree.names(node))
        return are_numbers and not roles.holds_diagonal(node)

    def as_matrix(self, factor: Node) -> Node:
        """A factor, unless it may be a number, as the c of c βᵀβ may."""
        is_named = any(name in self.matrices or roles.is_capital(name) for name in tree.names(factor))
        if not (is_named or roles.holds_diagonal(factor)):
            raise _unknown(factor)
        return factor
