"""Recognise the matrix form, y = Xβ + ε or y_i = x_i'β + ε_i, and give each product its run of terms."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from symreg.errors import NotationError
from symreg.model.general.form import Block, is_bold, unbold
from symreg.notation import equations, names, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node

_MATRICES = ("X", "Z", "W")
_WEIGHTS = ("w",)  # coefficients, beside x
_HINT = "Write a sum of products such as Xβ or x'β, each of data with coefficients. For numbers, write b x."


def is_marked(right: Node) -> bool:
    """Whether bold face or a transpose shows that there are vectors."""
    return tree.contains(right, tree.Transpose) or any(map(is_bold, tree.names(right)))


def is_plain(left: Node | None, terms: Sequence[Node], variables: Set[str]) -> bool:
    """Whether each term is a capital times a coefficient, in that order, with nothing to show that they are numbers."""
    if equations.indices_of(*terms, *filter(None, [left])):
        return False
    pairs = [_pair(term) for term in terms]
    is_of_matrices = all(pair and names.parts(pair[0]).stem in _MATRICES for pair in pairs)
    return (
        is_of_matrices
        and variables.isdisjoint(tree.names(*terms))
        and pairs[0] is not None
        and names.looks_like_coefficient(pairs[0][1])
    )


def _factors(term: Node) -> tuple[Node, ...]:
    """Xb is a product."""
    is_joined = isinstance(term, tree.Name) and re.fullmatch("[XZW][bu]", term.id)
    return tuple(map(tree.Name, tree.names(term)[0])) if is_joined else tree.factors_of(term)


def _pair(term: Node) -> tuple[str, str] | None:
    """The names in a product of two, either of which may be transposed."""
    match [factor.operand if isinstance(factor, tree.Transpose) else factor for factor in _factors(term)]:
        case [tree.Name(first), tree.Name(second)]:
            return first, second
    return None


def block_of(term: Node, listed: Sequence[str] | None) -> Block:
    """Its number of columns is left for ``with_sizes``."""

    def is_coefficient(name: str) -> bool:
        if listed is not None:
            return name in map(unbold, listed)
        return names.looks_like_coefficient(name) or (names.parts(name).stem in _WEIGHTS and name == plain[0])

    pair = _pair(term)
    plain = tuple(map(unbold, pair or ()))
    found = [name for name in plain if is_coefficient(name)]
    found = found if len(found) < 2 else [name for name in found if names.parts(name).stem not in _WEIGHTS]
    if pair is None or len(found) != 1 or isinstance(_factors(term)[1], tree.Transpose):
        raise NotationError("this is not a product of data with a vector of coefficients", term.span, _HINT)
    is_transposed = isinstance(_factors(term)[0], tree.Transpose)
    if found[0] == plain[0] and not is_transposed:
        raise NotationError("the coefficients stand first, but are not transposed", term.span, _HINT)
    matrix = plain[1 - plain.index(found[0])]
    first, second = map(tree.Name, plain)
    written = tree.Product((tree.Transpose(first) if is_transposed else first, second))
    return Block(matrix, found[0], Count(), is_transposed or names.parts(matrix).stem.islower(), written)


def inside_functions(terms: Sequence[Node]) -> list[Node]:
    """The products of vectors in a mean such as Φ(x'β). Empty, if each is a term of the mean itself."""
    found = [part for term in terms for part in tree.walk(term) if _pair(part) and is_marked(part)]
    is_curve = any(_is_function(part) and is_marked(part) for term in terms for part in tree.walk(term))
    return list(dict.fromkeys(found)) if is_curve else []


def _is_function(node: Node) -> bool:
    match node:
        case tree.Function() | tree.Power(tree.Constant("e")):
            return True
    return False


def with_sizes(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """X has p columns, and further matrices have q, r and so on."""
    letters = [letter for letter in "pqrsuv" if all(letter not in (b.matrix, b.coefficient) for b in blocks)]
    if len(blocks) > len(letters):
        raise NotationError(f"the matrix form is limited to {len(letters)} products", hint="Join some of the matrices.")
    return tuple(replace(block, columns=Count.letter(size)) for block, size in zip(blocks, letters, strict=False))


def run_of(block: Block) -> Run:
    """One row of the product: the sum of β_j x_j, or of β_{1,j} x_{1,j} for X_1 β_1."""

    def entry(own: names.Parts) -> Node:
        return tree.Name(replace(own, subscript=own.subscript + "," * bool(own.subscript) + "j").id)

    matrix = names.parts(block.matrix)
    column = matrix if block.is_row else replace(matrix, stem=matrix.stem.lower())
    return Run(tree.Product((entry(names.parts(block.coefficient)), entry(column))), "j", Count(1), block.columns)
