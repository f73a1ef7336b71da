"""Refute a matrix identity with small exact matrices."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction

from symreg.algebra import intervals, roles, samples
from symreg.algebra.entries import Entries, Rows, ShapeError, shape
from symreg.algebra.evaluation import evaluate
from symreg.algebra.outcomes import Refuted, UndecidedError, UndefinedError
from symreg.algebra.words import entry_of
from symreg.errors import LimitError
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

Shape = tuple[int, int]

_SIZE = 3  # of a sample
_MAX_SHAPES, _MAX_CONFORMING = 64, 4
# Letters that usually have a property which the text has stated elsewhere. A counterexample has it too.
_SYMMETRIC, _PROJECTIONS = ("Sigma", "Lambda", "Omega", "Psi", "V", "W", "S", "D", "K", "R", "Q"), ("H", "P", "M")


def _shapes_of(name: str) -> list[Shape]:
    if roles.is_ones(name) or not roles.is_capital(name):
        return [(_SIZE, 1)] if roles.is_ones(name) else [(_SIZE, 1), (2, 1)]
    is_square = names.parts(name).stem in _SYMMETRIC + _PROJECTIONS
    return [(_SIZE, _SIZE), (2, 2)] if is_square else [(_SIZE, 2), (2, 2), (2, _SIZE), (_SIZE, _SIZE)]


def _sample(name: str, size: Shape, generator: random.Random) -> tree.Matrix:
    (height, width), stem = size, names.parts(name).stem
    rows = [
        [Fraction(1 if roles.is_ones(name) else generator.randint(1, 5)) for _ in range(width)] for _ in range(height)
    ]
    if stem in _SYMMETRIC:
        rows = [[rows[min(j, k)][max(j, k)] + 9 * (j == k) for k in range(width)] for j in range(height)]
    elif stem in _PROJECTIONS:
        rows = [[a * b / sum(entry**2 for entry in rows[0]) for b in rows[0]] for a in rows[0]]
    return tree.Matrix(tuple(tree.number(entry) for row in rows for entry in row), width)


def _points(sides: tuple[Node, Node], matrices: list[str]) -> Iterator[dict[str, Node]]:
    generator = random.Random(0)
    for shapes in itertools.islice(itertools.product(*map(_shapes_of, matrices)), _MAX_SHAPES):
        point: dict[str, Node] = {
            name: _sample(name, size, generator) for name, size in zip(matrices, shapes, strict=True)
        }
        present = tree.names(*sides)
        if any(
            entry_of(name, "1") in present and size != (_SIZE, 1) for name, size in zip(matrices, shapes, strict=True)
        ):
            continue
        for name, matrix in list(point.items()):
            if isinstance(matrix, tree.Matrix) and matrix.columns == 1:
                point |= {entry_of(name, str(k)): entry for k, entry in enumerate(matrix.entries, 1)}
        numbers = {
            name: tree.ONE if roles.is_identity(name) else tree.number(generator.randint(2, 9)) for name in present
        }
        yield {name: point.get(name) or numbers[name] for name in present}


def _difference(first: Rows, second: Rows, entries: Entries) -> tuple[intervals.Value, intervals.Value] | None:
    first, second = entries.like(first, second), entries.like(second, first)
    if shape(first) != shape(second):
        raise ShapeError("the sides have different shapes")
    pairs = ((evaluate(a), evaluate(b)) for rows in zip(first, second, strict=True) for a, b in zip(*rows, strict=True))
    return next((pair for pair in pairs if intervals.sign(pair[0] - pair[1]) in (-1, 1)), None)


def _under(sides: tuple[Node, Node], matrices: frozenset[str], sizes: Mapping[str, Fraction]) -> Refuted | bool:
    """A counterexample under one reading, or else whether that reading makes sense at all."""
    entries, conforming, unlike = Entries(exact=True), 0, None
    for point in _points(sides, sorted(name for name in matrices if not roles.is_identity(name))):
        try:
            values = [entries.of(tree.substitute(side, point)) for side in sides]
        except (ShapeError, UndefinedError):
            continue
        shown = {name: value for name, value in point.items() if not roles.is_identity(name)}
        place = ", ".join(
            [*(f"{n} = {v}" for n, v in sizes.items()), *(f"{n} = {printing.text(v)}" for n, v in shown.items())]
        )
        numbers = {**sizes, **{name: _values(value) for name, value in shown.items()}}
        try:
            pair = _difference(values[0], values[1], entries)
        except ShapeError:
            both = " and the right is ".join("{} × {}".format(*shape(value)) for value in values)
            unlike = unlike or Refuted(numbers, Fraction(0), Fraction(0), f"with {place}, the left side is {both}")
            continue
        if pair is not None:
            what = "the left side is" if shape(values[0]) == shape(values[1]) == (1, 1) else "an entry on the left is"
            return Refuted(
                numbers,
                *pair,
                f"with {place}, {what} {intervals.shown(pair[0])} and the right has {intervals.shown(pair[1])}",
            )
        if (conforming := conforming + 1) == _MAX_CONFORMING:
            break
    return bool(conforming) or unlike or False


def _values(node: Node) -> object:
    if not isinstance(node, tree.Matrix):
        return tree.rational(node)
    return tuple(
        tuple(map(tree.rational, node.entries[at : at + node.columns]))
        for at in range(0, len(node.entries), node.columns)
    )


def refute(left: Node, right: Node, found: roles.Roles) -> Refuted | None:
    """A counterexample, if there is one whether the unclear names are matrices or numbers."""
    if any(tree.contains(side, tree.Derivative, tree.Dots) or _has_unknowns(side) for side in (left, right)):
        return None
    sizes: dict[str, Fraction] = {}
    has_trace = any(roles.is_trace(part) for side in (left, right) for part in tree.walk(side))
    is_counted = any(not roles.is_capital(name) for name in found.matrices) or any(map(roles.is_ones, found.matrices))
    if "n" in tree.names(left, right) and is_counted:
        sizes["n"] = Fraction(_SIZE)
    if has_trace and ({"n", "p", "k", "m"} & set(tree.names(left, right)) or any(map(roles.is_identity, found.all))):
        return None  # the trace may count rows or columns
    try:
        sides = samples.at_size(left, _SIZE, sizes), samples.at_size(right, _SIZE, sizes)
        outcomes = []
        for matrices in dict.fromkeys((found.all, found.matrices)):
            outcomes.append(_under(sides, matrices, sizes))
            if outcomes[-1] is True:
                return None
    except (UndecidedError, UndefinedError, LimitError):
        return None
    return next((outcome for outcome in outcomes if isinstance(outcome, Refuted)), None)


def _has_unknowns(node: Node) -> bool:
    return any(
        isinstance(part, tree.Call) and not roles.is_trace(part) and part.head != "det" for part in tree.walk(node)
    )
