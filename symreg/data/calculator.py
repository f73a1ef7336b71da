"""The value of a formula over exact columns, a chunk of rows at a time."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.algebra import functions
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import Value
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.data.columns import FLOAT_NOISE, Column
from symreg.data.wide import Wide
from symreg.errors import DataError, LimitError
from symreg.notation import elementary, printing, tree
from symreg.notation.tree import Node

CHUNK = 8192  # rows, so that a sum of products of 20-bit digits stays below 2^53
_MAX_EXACT_ROWS = 2000  # for roots and ratios, which are tried row by row
_MAX_REFINED = 200_000  # different values of a term that are worked out beyond a float's digits
_REFINED_BITS = 160
_TRIED_ROWS = 6
_TOO_CLOSE = 1e6  # times the noise in two sides, within which floats do not decide how they compare


def _ones_where(truth: NDArray[Any]) -> Column:
    return Column(Wide(truth.astype(np.int64)[np.newaxis], 1))


class Calculator:
    """Evaluates formulas over columns. Polynomials, hinges and indicators are always exact.

    Other values are floats or, if it ``is_refined``, have about 48 digits. Of those that are ``only_summed``, what is
    tiny beside the rest may be 0.
    """

    def __init__(
        self,
        columns: Mapping[str, Column],
        length: int,
        row_numbers: Sequence[int] | None = None,
        *,
        is_refined: bool = False,
        only_summed: Collection[Node] = (),
    ) -> None:
        self.length, self.row_numbers, self.is_refined = length, row_numbers or range(1, length + 1), is_refined
        self.only_summed = only_summed
        self.amplification = 1.0  # of relative errors, by the sine of a large angle or a logarithm near zero
        self.known: dict[Node, Column] = {tree.Name(name): column for name, column in columns.items()}

    def chunks(self, formulas: Sequence[Node]) -> Iterator[list[Column]]:
        """The formulas' values, some rows at a time. Each formula keeps one denominator throughout."""
        for formula in formulas:
            self.settle(formula)
        return (self._in_part(formulas, slice(at, at + CHUNK)) for at in range(0, self.length, CHUNK))

    def in_rows(self, formulas: Sequence[Node], rows: NDArray[np.intp]) -> list[Column]:
        """The formulas' values in some rows. A constant has one value."""
        for formula in formulas:
            self.settle(formula)
        return self._in_part(formulas, rows)

    def _in_part(self, formulas: Sequence[Node], rows: slice | NDArray[np.intp]) -> list[Column]:
        part = Calculator({}, len(range(self.length)[rows] if isinstance(rows, slice) else rows))
        part.known = {node: column[rows] if len(column) > 1 else column for node, column in self.known.items()}
        return [part.value(formula) for formula in formulas]

    def chunks_of_floats(self, formulas: Sequence[Node]) -> Iterator[NDArray[np.float64]]:
        """A row for each formula, with its values in a chunk, which are rounded to floats only at the end."""
        for count, columns in enumerate(self.chunks(formulas)):
            found = np.empty((len(formulas), min(CHUNK, self.length - count * CHUNK)))
            for own, column in zip(found, columns, strict=True):
                own[:] = column.floats(rounds_well=found.size <= CHUNK)
            yield found

    def arrays(self, formulas: Sequence[Node]) -> NDArray[np.float64]:
        return np.concatenate(list(self.chunks_of_floats(formulas)), axis=1)

    def settle(self, node: Node) -> None:
        """Work out, over all rows, each part that is no polynomial."""
        if node not in self.known and not _is_polynomial_step(node):
            self.value(node)
        elif node not in self.known:
            for child in node.children:
                self.settle(child)

    def value(self, node: Node) -> Column:
        if node not in self.known:
            self.known[node] = self.compute(node)
        return self.known[node]

    def compute(self, node: Node) -> Column:
        match node:
            case tree.Number(value):
                return Column.constant(value)
            case tree.Group(inner):
                return self.value(inner)
            case tree.Negative(operand):
                return -self.value(operand)
            case tree.Percent(operand):
                return self.value(operand) * Column.constant(Fraction(1, 100))
            case tree.Sum():
                factors, parts = zip(*_multiples(node), strict=True)
                return Column.combination(list(map(self.value, parts)), factors)
            case tree.Product((first, *rest)):
                return math.prod(map(self.value, rest), start=self.value(first))
            case tree.Quotient(numerator, denominator) if divisor := tree.rational(denominator):
                return self.value(numerator) * Column.constant(1 / divisor)
            case tree.Power(base, exponent) if (k := tree.whole_number(exponent) or 0) > 0:
                return self.whole_power(base, k)
            case tree.Indicator(conditions):
                return self.value(tree.multiplied(conditions))
            case tree.Comparison(sides, relations):
                return self.where_true(sides, relations)
            case tree.Function("abs", (operand,)):
                return self.value(tree.Function("max", (operand, tree.Negative(operand))))
            case tree.Function("max" | "min" as name, (first, *rest)):
                return self.extreme(first, rest, direction=1 if name == "max" else -1)
        return self.row_by_row(node) or self.approximate(node)

    def whole_power(self, base: Node, k: int) -> Column:
        """A product of two lower powers: the one just below if k is odd or that one is known, and else two halves."""
        if k == 1:
            return self.value(base)
        lower = k - 1 if k % 2 or tree.Power(base, tree.number(k - 1)) in self.known else k // 2
        return self.value(tree.Power(base, tree.number(lower))) * self.value(tree.Power(base, tree.number(k - lower)))

    def where_true(self, sides: Sequence[Node], relations: Sequence[str]) -> Column:
        """1 in the rows where every relation of a chain holds, and 0 in the others."""
        truths = []
        for at, relation in enumerate(relations):
            truths.append(np.isin(self.signs(tree.difference(*sides[at : at + 2])), functions.HOLDS[relation]))
        return _ones_where(np.logical_and.reduce(np.broadcast_arrays(*truths)))

    def signs(self, node: Node) -> NDArray[Any]:
        """Those of a sum. One that is 0 to 70 digits counts as 0."""
        column = self.value(node)
        signs = column.numerators.signs()
        if not column.is_exact:
            doubt = Fraction(column.noise * _TOO_CLOSE) * Fraction(column.numerators.bound, column.denominator)
            rows = np.flatnonzero(np.abs(column.floats()) <= float(doubt))
            signs[rows] = [0 if own is None else intervals.sign(own) or 0 for own in self.bounds(node, rows)]
        return signs

    def extreme(self, first: Node, rest: Sequence[Node], *, direction: int) -> Column:
        """Each row's largest value if ``direction`` is 1, and its smallest if it is -1."""
        best = self.value(first)
        for rival in map(self.value, rest):
            gap = rival + -best
            best += gap * _ones_where(gap.numerators.signs() == direction)
        return best

    def row_by_row(self, node: Node) -> Column | None:
        """Exact values of a root or a ratio, where every row has one and there are few."""
        columns = {name: self.value(tree.Name(name)) for name in tree.names(node)}
        if self.length > _MAX_EXACT_ROWS or not all(column.is_exact for column in columns.values()):
            return None
        values = []
        for at in range(self.length):
            try:
                value = evaluate(node, {name: column.item(at) for name, column in columns.items()}, odd_roots=False)
            except (UndefinedError, UndecidedError):
                return None
            if not isinstance(value, Fraction):
                return None
            values.append(value)
        column = Column.of_fractions(values)
        return column and replace(column, noise=max((own.noise for own in columns.values()), default=0.0))

    def approximate(self, node: Node) -> Column:
        with np.errstate(all="ignore"):
            values = np.broadcast_to(self.floats(node), self.length)
        if len(bad := np.flatnonzero(~np.isfinite(values))):
            point = ", ".join(f"{name} = {self.value(tree.Name(name)).floats()[bad[0]]:g}" for name in tree.names(node))
            problem = f"{printing.text(node)} has no finite value in row {self.row_numbers[bad[0]]}, where {point}"
            raise DataError(problem, hint="Leave out such rows, or change the term.")
        if self.is_refined:
            return self.refined(node, values)
        column = Column.approximating(values, is_only_summed=node in self.only_summed)
        return replace(column, noise=FLOAT_NOISE * self.amplification)

    def refined(self, node: Node, floats: NDArray[np.float64]) -> Column:
        shift = _REFINED_BITS - int(np.frexp(floats)[1].min())
        pairs = zip(self.bounds(node, np.arange(self.length)), floats.tolist(), strict=True)
        values = (Fraction(rough) if own is None else intervals.middle(own) for own, rough in pairs)
        return Column.shifted(Wide.of(np.array([round(own * Fraction(2) ** shift) for own in values], object)), shift)

    def bounds(self, node: Node, rows: NDArray[np.intp]) -> list[Value | None]:
        """The values in some rows, exactly or to 70 digits. None stands where that many do not show if there is one."""
        columns = {name: self.value(tree.Name(name)) for name in tree.names(node)}
        tops = (own.numerators[rows % len(own)].integers().tolist() for own in columns.values())
        points = list(zip(*tops, strict=True)) if columns else [()] * len(rows)
        if len(distinct := set(points)) > _MAX_REFINED:
            problem = f"{printing.text(node)} needs more digits than a float has, in over {_MAX_REFINED:,} rows"
            raise LimitError(problem, hint="Leave out a term that is nearly collinear with it, or rewrite it.")

        def at(tops: tuple[int, ...]) -> Value | None:
            point = {name: Fraction(top, columns[name].denominator) for name, top in zip(columns, tops, strict=True)}
            try:
                return evaluate(node, point, odd_roots=False)
            except (UndefinedError, UndecidedError):
                return None

        return list(map({point: at(point) for point in distinct}.__getitem__, points))

    def error_in(self, formula: Node) -> Fraction | None:
        """The most that a settled formula is off by in a few rows, or None if it is exact."""
        parts = (part for part in tree.walk(formula) if part.children and part in self.known)
        if all(self.known[part].is_exact for part in parts):
            return None
        rows = np.linspace(0, self.length - 1, min(self.length, _TRIED_ROWS)).astype(np.intp)
        (column,), truths = self.in_rows([formula], rows), self.bounds(formula, rows)
        known = {at % len(column): intervals.middle(true) for at, true in enumerate(truths) if true is not None}
        return max((abs(column.item(at) - true) for at, true in known.items()), default=Fraction(0))

    def floats_or_gaps(self, node: Node) -> Any:
        """Floats, with NaN in the rows where a formula has no value."""
        try:
            return self.floats(node)
        except DataError:
            if self.length == 1:
                return np.array([np.nan])
        columns = {name: self.value(tree.Name(name)) for name in tree.names(node)}
        halves = (
            {name: column[rows] for name, column in columns.items()}
            for rows in (slice(self.length // 2), slice(self.length // 2, None))
        )
        return np.concatenate(
            [Calculator(half, len(next(iter(half.values())))).floats_or_gaps(node) for half in halves]
        )

    def floats(self, node: Node) -> Any:
        if not tree.names(node):
            return np.array([float(intervals.middle(evaluate(node)))])
        if isinstance(node, tree.Sum) and any(getattr(term, "name", "") == "exp" for term in node.terms):
            return sum(map(self.floats, node.terms))  # which may overflow, though 1/(1 + exp(x)) has a value
        if _is_polynomial_step(node) or isinstance(node, tree.Name):
            return self.value(node).floats()
        match node:
            case tree.Quotient(numerator, denominator):
                return self.floats(numerator) / self.floats(denominator)
            case tree.Power(tree.Constant("e"), exponent):
                return np.exp(self.floats(exponent))
            case tree.Power(base, exponent):
                return self.floats(base) ** self.floats(exponent)
            case tree.Function("sin" | "cos" as name, (operand,)):
                angles = self.floats(operand)
                self.amplification = max(self.amplification, float(np.abs(angles).max()))
                values = elementary.in_floats(name)(angles)
                return np.where(np.abs(values) < 2.0**-50 * np.abs(angles), 0.0, values)  # sin(πk) is 0
            case tree.Function("ln", (operand,)):
                values = np.log(self.floats(operand))
                size = np.abs(values[np.isfinite(values)]).max(initial=0)
                self.amplification = max(self.amplification, 1 / float(size) if size else 1)
                return values
            case tree.Function("expit", (operand,)):
                return 1 / (1 + np.exp(-self.floats(operand)))  # the exponential may overflow
            case tree.Function(name, (operand,)) if function := elementary.in_floats(name):
                return function(self.floats(operand))
            case tree.Function() if definition := elementary.defined(node):
                return self.floats(definition)
        raise DataError(f"cannot evaluate {printing.text(node)} on data")


def _multiples(node: Node, factor: Fraction = Fraction(1)) -> Iterator[tuple[Fraction, Node]]:
    """A sum as its terms, each a number times something else: 2 and x, then -1 and z, for 2x - z."""
    match node:
        case tree.Sum(terms):
            for term in terms:
                yield from _multiples(term, factor)
        case tree.Group(inner):
            yield from _multiples(inner, factor)
        case tree.Negative(operand):
            yield from _multiples(operand, -factor)
        case tree.Product((first, *rest)) if (number := tree.rational(first)) is not None:
            yield from _multiples(tree.multiplied(rest), factor * number)
        case _:
            yield (factor, node) if (number := tree.rational(node)) is None else (factor * number, tree.ONE)


def _is_polynomial_step(node: Node) -> bool:
    match node:
        case tree.Quotient(_, denominator):
            return bool(tree.rational(denominator))
        case tree.Power(_, exponent):
            return (tree.whole_number(exponent) or 0) > 0
        case tree.Function(name):
            return name in ("abs", "max", "min")
    return not isinstance(node, tree.Constant)
