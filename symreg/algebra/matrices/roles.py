"""Which names in a formula are matrices, which are numbers, and which could be either."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumptions, Property, Source
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

TRACES = ("tr", "trace", "Tr")
_IDENTITY = re.compile(r"I(?:bm)?(?:_\{?[a-zN](?:[-+]\d)?\}?)?")


def is_identity(name: str) -> bool:
    return _IDENTITY.fullmatch(name) is not None


def is_ones(name: str) -> bool:
    return name.startswith("1bm")


def is_capital(name: str) -> bool:
    return names.parts(name).is_letter and name[0].isupper()


def is_trace(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.head in TRACES and len(node.arguments) == 1


def is_diagonal(node: Node) -> bool:
    """Whether it is a diagonal matrix, as diag(w) is. diag(A) may be a vector, and diag(A, B) need not be symmetric."""
    return isinstance(node, tree.Call) and node.head == "diag" and not _may_hold_matrix(node)


def _may_hold_matrix(node: Node) -> bool:
    return tree.contains(node, tree.Transpose, tree.Matrix) or any(map(is_capital, tree.names(node)))


def holds_diagonal(node: Node) -> bool:
    return tree.contains(node, tree.Call) and any(map(is_diagonal, tree.walk(node)))


def is_determinant(node: Node) -> bool:
    """Whether it is one if it holds a matrix."""
    return (isinstance(node, tree.Function) and node.name == "abs") or (
        isinstance(node, tree.Call) and node.head == "det"
    )


def scaled_in_bars(left: Node, right: Node, assumptions: Assumptions) -> str | None:
    """The Σ of a |cΣ| that only one side holds."""
    first, second = (
        {tree.ungrouped(part.children[0]) for part in tree.walk(side) if is_determinant(part)}
        if tree.contains(side, tree.Function)
        else set()
        for side in (left, right)
    )
    products = (inside.factors for inside in first ^ second if isinstance(inside, tree.Product))
    scaled = (own for own in products if any(not any(map(is_capital, tree.names(factor))) for factor in own))
    factors = (factor for own in scaled for factor in own)
    own = {factor.id for factor in factors if isinstance(factor, tree.Name)} - _stated_numbers(assumptions)
    return min((name for name in own if letters.stem(name) in letters.SQUARE or is_identity(name)), default=None)


def is_inverse(node: Node) -> bool:
    return isinstance(node, tree.Power) and tree.whole_number(node.exponent) == -1


def _transposed(node: Node) -> Iterator[str]:
    """The names that a transpose shows to be matrices. In (y - cXb)^T they are y, X and b; c may be a number."""
    for term in tree.terms_of(tree.bare(node)):
        factors = [tree.bare(factor) for factor in tree.factors_of(tree.unsigned(term)[1])]
        for factor in factors:
            if isinstance(factor, tree.Name) and (factor is factors[-1] or is_capital(factor.id)):
                yield factor.id
            elif isinstance(factor, tree.Sum | tree.Product) or is_inverse(factor):
                yield from _transposed(factor.base if isinstance(factor, tree.Power) else factor)


def certain_matrices(*nodes: Node) -> set[str]:
    found = {name for name in tree.names(*nodes) if "bm" in names.parts(name).accents or is_ones(name)}
    found |= {name for name in tree.names(*nodes) if is_identity(name) and name != "I"}
    for part in (part for node in nodes if tree.contains(node, tree.Transpose, tree.Call) for part in tree.walk(node)):
        if isinstance(part, tree.Transpose):
            found.update(_transposed(part.operand))
        elif is_trace(part):
            found.update(filter(is_capital, tree.names(part)))
    return found


def _stated_numbers(assumptions: Assumptions) -> set[str]:
    """Those that are said to be numbers, and those that are compared in size."""
    compared = (
        each for each in assumptions.conditions if not _is_equation(each) and not tree.contains(each, tree.Transpose)
    )
    said = (name for each in assumptions if each.property is Property.NUMBER for name in each.names)
    return {*tree.names(*compared), *said}


def _is_equation(node: Node) -> bool:
    return isinstance(node, tree.Comparison) and set(node.relations) == {"="}


def _used_as_numbers(node: Node) -> Iterator[str]:
    for part in tree.walk(node):
        match part:
            case tree.Power(tree.Name(name), tree.Number()) if not is_capital(name):
                yield name  # a vector has no square
        match part:
            case tree.Quotient(_, inner) | tree.Power(_, inner) | tree.Function(_, (inner, *_)):
                if not tree.contains(inner, tree.Transpose, tree.Call):
                    yield from (name for name in tree.names(inner) if not (is_determinant(part) and is_capital(name)))


def is_number(name: str) -> bool:
    own = names.parts(name)
    is_entry = (
        bool(own.subscript)
        and not is_capital(name)
        and (own.subscript.isdigit() or bool(set(indices.pieces(name)) & set("ijxy")))
    )
    return (
        not own.is_letter
        or own.stem in letters.NUMBERS
        or "bar" in own.accents
        or is_entry
        or bool(re.match("S_[a-z]{2}$", name))
    )


@dataclass(frozen=True)
class Roles:
    matrices: frozenset[str]  # certainly, vectors included
    unclear: frozenset[str]
    vectors: frozenset[str] = frozenset()  # known to be columns, whatever their letters
    tables: frozenset[str] = frozenset()  # stated to be matrices, whatever their letters
    squares: frozenset[str] = frozenset()

    @property
    def all(self) -> frozenset[str]:
        return self.matrices | self.unclear

    def parted(self, conditions: Sequence[Node]) -> tuple[list[Node], list[Node]]:
        """The equations between matrices, and the other conditions."""
        equations = [each for each in conditions if _is_equation(each) and not self.all.isdisjoint(tree.names(each))]
        return equations, [each for each in conditions if each not in equations]


def roles_in(left: Node, right: Node, assumptions: Assumptions = NO_ASSUMPTIONS) -> Roles | None:
    """The role of each name in two sides, or None if nothing suggests a matrix."""
    equations = list(filter(_is_equation, assumptions.conditions))
    present = set(tree.names(left, right, *equations))
    stated = _stated_roles(present, assumptions)
    matrices = (certain_matrices(left, right, *equations) & present) | stated.matrices
    matrices -= {name for name in matrices if assumptions.has(name, Property.NUMBER)}
    if matrices:  # a name whose entries are summed is a vector
        matrices |= {name for name in present if not is_capital(name) and f"{name}_i" in present}
    if not matrices and not any(map(is_capital, present)):
        return None
    mentioned = {name for name in present if is_capital(name) and assumptions.has(name, Property.MATRIX)}
    numbers = {*_used_as_numbers(left), *_used_as_numbers(right), *filter(is_number, present)} - mentioned
    others = present - numbers - matrices - _stated_numbers(assumptions)
    if matrices:
        return replace(stated, matrices=frozenset(matrices | (others & {"I"})), unclear=frozenset(others - {"I"}))
    capitals = frozenset(filter(is_capital, others))
    return Roles(frozenset(), capitals) if mentioned & capitals or _look_like_matrices(capitals, left, right) else None


def _stated_roles(present: set[str], assumptions: Assumptions) -> Roles:
    """What is given of some names. What the prose has called a matrix may since have become a number."""
    firm = assumptions.where(lambda each: each.source is not Source.PROSE)
    vectors, tables, arrays = (
        frozenset(name for name in present if firm.has(name, own)) if firm.all else frozenset()
        for own in (Property.VECTOR, Property.MATRIX, Property.ARRAY)
    )
    squares = frozenset(name for name in tables if firm.has(name, Property.SQUARE, Property.INVERTIBLE))
    return Roles(vectors | tables | arrays, frozenset(), vectors, tables, squares)


def _look_like_matrices(capitals: frozenset[str], *sides: Node) -> bool:
    """Whether one of some capitals is inverted, or two are usual names of matrices, or one is and I is there too."""
    usual = {name for name in capitals if name in letters.MATRICES or letters.stem(name) in letters.COVARIANCE_MATRICES}
    inverses = (part for side in sides for part in tree.walk(side) if is_inverse(part))
    return len(usual) > 1 or bool(usual and "I" in capitals) or not capitals.isdisjoint(tree.names(*inverses))
