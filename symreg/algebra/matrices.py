"""Refute a matrix identity with small exact matrices."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction

from symreg.algebra import estimates, intervals, roles, samples
from symreg.algebra.entries import Entries, Rows, ShapeError, shape
from symreg.algebra.evaluation import evaluate
from symreg.algebra.outcomes import Refuted, UndecidedError, UndefinedError
from symreg.algebra.words import entry_of
from symreg.errors import LimitError
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

Shape = tuple[int, int]

_SIZE = 3  # of a sample
_MAX_SHAPES, _MAX_CONFORMING = 100, 8
_DRAWS, _MAX_DRAWS = 2, 5  # for each choice of shapes, as one may be singular or agree by chance
# Letters that usually have a property which the text has stated elsewhere. A counterexample has it too.
_SYMMETRIC, _PROJECTIONS = ("Sigma", "Lambda", "Omega", "Psi", "V", "W", "S", "D", "K", "R", "Q"), ("H", "P", "M")


def _shapes_of(name: str) -> list[Shape]:
    stem = names.parts(name).stem
    if roles.is_ones(name) or not roles.is_capital(name) or stem == "Y":
        return [(_SIZE, 1)] if roles.is_ones(name) else [(_SIZE, 1), (2, 1)]
    if stem in _SYMMETRIC + _PROJECTIONS:
        return [(_SIZE, _SIZE), (2, 2)]
    return [(_SIZE, 2), (2, 2), (2, _SIZE), (_SIZE, _SIZE), *([(_SIZE, 1)] if stem == "X" else [])]


def _sample(name: str, size: Shape, generator: random.Random) -> tree.Matrix:
    (height, width), stem = size, names.parts(name).stem
    rows = [
        [Fraction(1 if roles.is_ones(name) else generator.randint(1, 9)) for _ in range(width)] for _ in range(height)
    ]
    if stem in _SYMMETRIC:
        rows = [[rows[min(j, k)][max(j, k)] + 9 * (j == k) for k in range(width)] for j in range(height)]
    elif stem in _PROJECTIONS:
        rows = [[a * b / sum(entry**2 for entry in rows[0]) for b in rows[0]] for a in rows[0]]
    return tree.Matrix(tuple(tree.number(entry) for row in rows for entry in row), width)


def _point(present: tuple[str, ...], shapes: Mapping[str, Shape], generator: random.Random) -> dict[str, Node]:
    matrices = {name: _sample(name, size, generator) for name, size in shapes.items()}
    matrices |= estimates.of_design(matrices, _SIZE, generator)
    point: dict[str, Node] = dict(matrices)
    for name, matrix in matrices.items():
        is_short = (matrix.columns, len(matrix.entries)) != (1, _SIZE) or entry_of(name, str(_SIZE + 1)) in present
        if is_short and entry_of(name, "1") in present:
            raise ShapeError("a vector has one entry for each observation")
        if matrix.columns == 1:
            point |= {entry_of(name, str(k)): entry for k, entry in enumerate(matrix.entries, 1)}
    numbers = {name: tree.ONE if roles.is_identity(name) else tree.number(generator.randint(2, 9)) for name in present}
    return {name: point.get(name) or numbers[name] for name in present}


def _values_at_points(
    sides: tuple[Node, Node], matrices: list[str], entries: Entries
) -> Iterator[tuple[dict[str, Node], list[Rows]]]:
    generator, fitted = random.Random(0), estimates.among_matrices(matrices)
    choices = [_shapes_of(name)[: 1 if name in fitted else None] for name in matrices]
    for shapes in itertools.islice(itertools.product(*choices), _MAX_SHAPES):
        drawn = 0
        for _ in range(_MAX_DRAWS):
            try:
                point = _point(tree.names(*sides), dict(zip(matrices, shapes, strict=True)), generator)
                values = [entries.of(tree.substitute(side, point)) for side in sides]
            except ShapeError:
                break
            except UndefinedError:
                continue
            yield point, values
            if (drawn := drawn + 1) == _DRAWS:
                break


def _difference(first: Rows, second: Rows, entries: Entries) -> tuple[intervals.Value, intervals.Value] | None:
    first, second = entries.like(first, second), entries.like(second, first)
    if shape(first) != shape(second):
        raise ShapeError("the sides have different shapes")
    pairs = ((evaluate(a), evaluate(b)) for rows in zip(first, second, strict=True) for a, b in zip(*rows, strict=True))
    return next((pair for pair in pairs if intervals.sign(pair[0] - pair[1]) in (-1, 1)), None)


def _under(sides: tuple[Node, Node], matrices: frozenset[str], sizes: Mapping[str, Fraction]) -> Refuted | bool:
    """A counterexample under one reading, or else whether that reading makes sense at all."""
    entries, conforming, unlike = Entries(exact=True), 0, None
    for point, values in _values_at_points(sides, sorted(n for n in matrices if not roles.is_identity(n)), entries):
        shown = {name: value for name, value in point.items() if not roles.is_identity(name)}
        texts = {**sizes, **{name.replace("bm", ""): printing.text(value) for name, value in shown.items()}}
        place = ", ".join(f"{name} = {text}" for name, text in texts.items())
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
        first, second = samples.at_size(tree.Tuple((left, right)), _SIZE, sizes).children
        first, second = (
            tree.substitute(side, {n: tree.number(v) for n, v in sizes.items()}) for side in (first, second)
        )
        outcomes = []
        for matrices in dict.fromkeys((found.all, found.matrices)):
            outcomes.append(_under((first, second), matrices, sizes))
            if outcomes[-1] is True:
                return None
    except (UndecidedError, UndefinedError, LimitError):
        return None
    return next((outcome for outcome in outcomes if isinstance(outcome, Refuted)), None)


def _has_unknowns(node: Node) -> bool:
    return any(
        isinstance(part, tree.Call) and not roles.is_trace(part) and part.head != "det" for part in tree.walk(node)
    )
