"""A formula's values over data: exact when indexed, and floats when made an array."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.data.calculator import Calculator
from symreg.data.cells import Levels
from symreg.data.sources import Rows, count_truths, read_rows, source_of
from symreg.derive.results import provisos
from symreg.errors import DataError, ModelError, UnitError, listing
from symreg.model import dimensions, terms
from symreg.model.estimates import Factor, Shares
from symreg.model.form import Form
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, stand_ins
from symreg.working.grids import Cell, Grid, Rendered, in_brackets

_SHOWN = 12  # rows
_KEPT_BITS = 128  # of a long coefficient, in an array
_ALL_BITS = 2400  # so many leave an error that is below the least float
_EVEN_WEIGHTS = 2**40  # the largest over the least
_FEW_CURVES = 4
_MAX_GROUPS = 12
_TRIED = 24  # rows, at most


class OnePerRow(Sequence[sympy.Expr]):
    """One value for each row, as a SymPy number or formula."""

    def _value(self, row: int) -> sympy.Expr:
        raise NotImplementedError

    def _cell(self, row: int) -> Cell:
        raise NotImplementedError

    @overload
    def __getitem__(self, at: int) -> sympy.Expr: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[sympy.Expr, ...]: ...
    def __getitem__(self, at: int | slice) -> sympy.Expr | tuple[sympy.Expr, ...]:
        if isinstance(at, slice):
            return tuple(self[k] for k in range(len(self))[at])
        return self._value(range(len(self))[at])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence | np.ndarray):
            return NotImplemented
        return len(self) == len(other) and all(own == _exactly(value) for own, value in zip(self, other, strict=True))

    __hash__ = None  # type: ignore[assignment]

    def shown(self) -> list[Cell]:
        """The values as they are displayed, without the middle of a long column."""
        positions = range(len(self)) if len(self) <= _SHOWN else (*range(_SHOWN // 2), None, *range(-3, 0))
        return ["..." if at is None else self._cell(at) for at in positions]

    def __repr__(self) -> str:
        cells = (cell if isinstance(cell, str) else printing.text(cell) for cell in self.shown())  # type: ignore[arg-type]
        return f"[{', '.join(cells)}] {getattr(self, 'unit', None) or ''}".rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Values(OnePerRow):
    """A formula's value in each row."""

    formula: Node
    rows: Rows
    unit: Unit | None = None
    is_exact: bool = True

    def __len__(self) -> int:
        return len(self.rows)

    def node(self, at: int) -> Node:
        at = range(len(self))[at]
        present = (name for name in tree.names(self.formula) if name in self.rows.numbers)
        return tree.substitute(self.formula, {name: tree.number(self.rows.numbers[name].item(at)) for name in present})

    def _value(self, row: int) -> sympy.Expr:
        return to_sympy(self.node(row)) if self.is_exact else display.as_floats(self.node(row))

    @cached_property
    def _with_bounds(self) -> tuple[Node, dict[str, Value]]:
        """The formula with a name for each very long number, and bounds on those."""
        bounds: dict[str, Value] = {}

        def named(node: Node) -> Node:
            if (value := tree.rational(node)) is None or value.denominator.bit_length() <= _ALL_BITS:
                return node.map(named)
            bounds[name := f"#{len(bounds)}"] = intervals.shortened(value, 2 * _KEPT_BITS)
            return tree.Name(name)

        return named(self.formula), bounds

    def _cell(self, row: int) -> Cell:
        formula, bounds = self._with_bounds
        if bounds and self.rows.numbers.keys() >= set(present := tree.names(self.formula)):
            point = {name: self.rows.numbers[name].item(row) for name in present}
            if found := stand_ins.printed(display.require_value(formula, bounds | point)):
                return display.displayed(tree.number(found), exact=self.is_exact)
        return display.displayed(from_sympy(self[row], rising=True), exact=self.is_exact)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if free := [name for name in tree.names(self.formula) if name not in self.rows.numbers]:
            raise ModelError(
                f"the values depend on {listing(free)}, so they make no array", hint="Use with_coefficients() first."
            )
        values, formula, pieces = calculator(self.rows), _shortened(self.formula, _KEPT_BITS), []
        for (column,) in values.chunks([formula]):
            pieces.append(column.floats())
        floats = np.resize(np.concatenate(pieces), len(self))
        if formula != self.formula:  # a row in which nearly all cancels needs more of the coefficients
            doubt = Fraction(column.numerators.bound, column.denominator << _KEPT_BITS - 60)
            if len(rows := np.flatnonzero(np.abs(floats) <= float(doubt))):
                floats[rows] = values.in_rows([_shortened(self.formula, _ALL_BITS)], rows)[0].floats() + 0.0
        return floats.astype(dtype or np.float64, copy=False)


def _exactly(value: object) -> object:
    return sympy.Rational(repr(float(value))) if isinstance(value, float) else value


def _shortened(node: Node, bits: int) -> Node:
    """Cut long fractions to so many significant bits."""
    if isinstance(node, tree.Comparison):
        return node
    value = tree.rational(node)
    if value is None:
        return node.map(lambda child: _shortened(child, bits))
    return node if value.denominator.bit_length() <= bits // 2 else tree.number(numbers.cut(value, bits))


def calculator(rows: Rows, only_summed: Collection[Node] = ()) -> Calculator:
    return Calculator(rows.numbers, len(rows), rows.row_numbers, is_refined=rows.is_refined, only_summed=only_summed)


def as_fitted(rows: Rows, terms: Sequence[Node], response: Node) -> Calculator:
    """One for the sums of a fit. Many bell curves would be slow with their tails, which matter only if lifted."""
    inner = {*tree.walk(response), *(part for term in terms for child in term.children for part in tree.walk(child))}
    least, most = (1, 1) if rows.weights is None else rows.weights.extremes()
    curves = {term for term in terms if tree.contains(term, tree.Function, tree.Constant)} - inner
    return calculator(rows, curves if len(curves) > _FEW_CURVES and most < least * _EVEN_WEIGHTS else ())


@dataclass(frozen=True, eq=False, repr=False)
class Design(Rendered):
    """A design matrix. ``design["x^2"]`` is a column, ``design[0]`` a row and ``design[0, 2]`` an entry."""

    form: Form
    columns: tuple[Values, ...]

    @property
    def terms(self) -> tuple[sympy.Expr, ...]:
        return tuple(to_sympy(column.formula) for column in self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.columns)

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[tuple[sympy.Expr, ...]]:
        return zip(*self.columns, strict=True)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple):
            row, column = key
            return (self.columns[column] if isinstance(column, int) else self[column])[row]
        if isinstance(key, int):
            return tuple(column[key] for column in self.columns)
        return self.columns[self.form.coefficients.index(terms.find_coefficient(self.form, key))]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.column_stack([np.asarray(column, dtype) for column in self.columns])

    def _sympy_(self) -> sympy.ImmutableMatrix:
        return sympy.ImmutableMatrix(list(self))

    def grid(self) -> Grid:
        header: list[Cell] = [(column.formula, in_brackets(column.unit)) for column in self.columns]
        rows = list(zip(*(column.shown() for column in self.columns), strict=True))
        return Grid(header, rows, "r" * len(header))

    def render(self, format: str) -> str:
        return self.grid().render(format)


def rows_for(form: Form, data: object, *, with_response: bool = False) -> Rows:
    """The columns that a model needs, in the model's units."""
    factors = [f for f in form.factors if any(f.indicator(level) in form.predictors for level in f.levels)]
    indicators = {factor.indicator(level) for factor in factors for level in factor.levels}
    wanted = [name for name in (*(form.measured if with_response else ()), *form.predictors) if name not in indicators]
    categorical = [factor.name for factor in factors]
    source = source_of(data, [*wanted, *categorical])
    known = {factor.name: factor.levels for factor in factors}
    rows = read_rows(source, [*wanted, *known] or source.headings[:1], form.units, categorical=known, known=known)
    add_indicators(rows, factors)
    count_truths(rows, wanted)
    if words := [name for name in rows.levels if name in wanted]:
        raise DataError(
            f"column {words[0]} holds words, but the model needs numbers", hint="Code it as numbers, or use fit()."
        )
    if unknown := [name for name in wanted if name in rows.units and name not in form.units and str(rows.units[name])]:
        problem = f"{unknown[0]} is given in {rows.units[unknown[0]]}, but the model has no unit for it"
        raise UnitError(problem, hint="Give its unit in units=, or pass plain numbers.")
    return replace(rows, is_refined=form.estimates is not None and form.estimates.making.is_refined)


def add_indicators(rows: Rows, factors: Sequence[Factor]) -> None:
    for factor in factors:
        column = rows.levels[factor.name]
        known = Levels(tuple(own if own in factor.levels else factor.level(own) for own in column.levels), column.codes)
        rows.numbers.update({factor.indicator(level): known.indicator(level) for level in factor.levels})


def positions(form: Form, rows: Rows) -> dict[str, tuple[Fraction, ...]]:
    """For each numeric predictor with few enough values to code groups, where each lies in its range."""
    found = {}
    for name in form.predictors:
        if form.is_indicator(name) and name not in form.indicators:
            continue
        column = rows.numbers[name]
        if len(set(column.numerators.rows[0, :: len(rows) // (2 * _MAX_GROUPS) + 1].tolist())) > _MAX_GROUPS:
            codes = []
        else:
            floats = column.floats()
            distinct = np.unique(floats)
            is_few = len(distinct) <= _MAX_GROUPS
            codes = [column.item(int(np.argmax(floats == each))) for each in distinct] if is_few else []
        if name in form.indicators and not (codes and set(codes) <= {0, 1}):
            raise DataError(
                f"{name} is an indicator, but its column holds values other than 0 and 1",
                hint="Recode it, or leave it out of indicators=.",
            )
        if codes:
            found[name] = tuple(Fraction(code - codes[0]) / (codes[-1] - codes[0] or 1) for code in codes)
    return found


def some_rows(rows: Rows, ranges: Mapping[str, tuple[Fraction, Fraction]]) -> dict[str, Shares]:
    """Where each predictor lies in its range, from 0 to 1, in some rows that are evenly spread through the data."""
    chosen, found = slice(None, None, len(rows) // _TRIED + 1), {}
    for name, ends in ranges.items():
        column = rows.numbers[name]
        low, high = (end.numerator * column.denominator // end.denominator for end in ends)
        found[name] = Shares(tuple(column.numerators[chosen].integers() - np.array(low, object)), high - low or 1)
    return found


def design(form: Form, rows: Rows) -> Design:
    linear = terms.linear_terms(form)
    if not linear:
        raise ModelError("only a model that is linear in its coefficients has a design matrix")
    units = form.predictor_units
    return Design(form, tuple(Values(term, rows, dimensions.unit_of(term, units)) for term in linear.values()))


def fitted(form: Form, rows: Rows) -> Values:
    if form.estimates is not None:
        for name in form.predictors:
            form.estimates.warn_outside(name, *rows.numbers[name].extremes())
    for proviso in provisos.of_square_root(form):
        if rows.numbers.keys() >= set(tree.names(proviso.quantity)) and len(rows):
            roots = Values(proviso.quantity, rows)
            replace(proviso, quantity=roots.node(int(np.argmin(np.asarray(roots))))).require()
    return means(form, rows)


def means(form: Form, rows: Rows) -> Values:
    """The model's value in each row. Under a family's link it is the mean, as in R."""
    if form.family is None or form.family.is_least_squares:
        return Values(form.mean, rows, form.response_unit, form.is_exact)
    return Values(form.family.inverse(form.on_fitted_scale.mean), rows, form.units.get(form.outcome), form.is_exact)
