"""What can be told of shapes from the notation alone: rows, columns, numbers and design matrices."""

from __future__ import annotations

from collections.abc import Set

from symreg.algebra.assuming import letters
from symreg.algebra.matrices import roles
from symreg.notation import indices, tree
from symreg.notation.tree import Node

Shape = tuple[bool | None, bool | None]  # whether there is one row, and one column; None if that is not known

_NUMBER, _COLUMN, _UNKNOWN = (True, True), (False, True), (None, None)


def vectors(found: roles.Roles, *sides: Node) -> set[str]:
    """The small letters among the matrices, and a capital that is added to a column, as in Y - Xβ."""
    known = {name for name in found.matrices if not roles.is_capital(name) and "i" not in indices.pieces(name)}
    known = known - found.tables | found.vectors
    for part in (part for side in sides for part in tree.walk(side) if isinstance(part, tree.Sum)):
        terms = [tree.unsigned(term)[1] for term in part.terms]
        shapes = [_shape(term, found, known) for term in terms]
        if any(shape[1] and not shape[0] and _is_plain(term) for term, shape in zip(terms, shapes, strict=True)):
            own = {term.id for term in terms if isinstance(term, tree.Name)}
            known |= {name for name in own & found.matrices - found.tables if not roles.is_identity(name)}
    return known


def _is_design(name: str) -> bool:
    return letters.stem(name) in letters.DESIGNS


def _is_plain(term: Node) -> bool:
    """Without a transpose, a product that ends in a column cannot be a number."""
    return not tree.contains(term, tree.Transpose)


def _shape(node: Node, found: roles.Roles, columns: Set[str]) -> Shape:
    match node:
        case tree.Name(name):
            return _COLUMN if name in columns else _UNKNOWN if name in found.all else _NUMBER
        case tree.Number(value):
            return _NUMBER if value else _UNKNOWN
        case tree.Group(inner) | tree.Negative(inner) | tree.Quotient(inner):
            return _shape(inner, found, columns)
        case tree.Transpose(operand):
            height, width = _shape(operand, found, columns)
            return width, height
        case tree.Product(factors):
            shape: Shape = _NUMBER
            for own in (_shape(factor, found, columns) for factor in factors):
                if _NUMBER in (shape, own):
                    shape = own if shape == _NUMBER else shape
                elif bool(shape[1]) != bool(own[0]):
                    return _UNKNOWN  # some of the factors may make a number between them
                else:
                    shape = shape[0], own[1]
            return shape
    return _UNKNOWN


def is_row(found: roles.Roles, side: Node, other: Node) -> bool:
    """Whether some term of a side starts with a transposed vector, and is no number."""
    columns = vectors(found, side, other)
    shapes = [_shape(term, found, columns) for term in tree.terms_of(tree.bare(side))]
    return any(height and not width for height, width in shapes)


def why_undefined(found: roles.Roles, left: Node, right: Node) -> str | None:
    """Why the sides may have no value, so that a proof for wherever they have one says nothing."""
    columns = vectors(found, left, right)
    for part in tree.walk(tree.Tuple((left, right))):
        if isinstance(part, tree.Sum):
            heights, widths = zip(*(_shape(term, found, columns) for term in part.terms), strict=True)
            if {True, False} <= set(heights) or {True, False} <= set(widths):
                return "it adds terms of different shapes"
        elif isinstance(part, tree.Power) and tree.unsigned(part.exponent)[0] < 0:
            base = tree.bare(part.base)
            base = tree.bare(base.operand) if isinstance(base, tree.Transpose) else base
            if isinstance(base, tree.Name) and base.id in found.matrices - found.squares and _is_design(base.id):
                return f"{base.id} has an inverse only if it is square, which a design matrix seldom is"
    return None
