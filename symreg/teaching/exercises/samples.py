"""The data of an exercise: listed columns, small samples whose line is tidy, or simulated rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symreg.algebra.numeric.gram import Gram
from symreg.errors import DataError, LimitError, listing
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.teaching.exercises import simulation
from symreg.teaching.exercises.asking.posed import variables
from symreg.teaching.exercises.ranges import (
    Dice,
    Levels,
    Normal,
    Source,
    at_key,
    draw,
    read_input,
    read_level,
    read_levels,
    read_normal,
    read_number,
    read_source,
    read_table,
)
from symreg.teaching.exercises.simulation import Column

MAX_ROWS, MAX_LEVELS = 10_000, 20
BY_HAND = 12  # the most rows of a sample that is drawn until its line is tidy
TIDY = 6  # significant digits in an answer
_DRAWS = 100  # samples tried for each attempt at a variant

Columns = dict[str, Column]
Described = Source | Normal | Levels | Column  # drawn, or listed


def observed(form: Form) -> str:
    """The name of the response's column, which under a link is not that of its mean."""
    return tree.names(form.family.observed)[0] if form.family else form.outcome


def as_text(value: Fraction | str) -> str:
    return value if isinstance(value, str) else numbers.digits_of(value)


def _is_binary(form: Form) -> bool:
    return form.family is not None and form.family.name == "binomial"


@dataclass(frozen=True)
class Data:
    """``is_by_hand`` says that a sample is drawn until its line is tidy."""

    n: int
    columns: Mapping[str, Described]
    noise: Source | Normal | None
    draws_response: bool
    is_by_hand: bool

    @property
    def is_fixed(self) -> bool:
        return not self.draws_response and all(isinstance(column, tuple) for column in self.columns.values())

    def sample(self, form: Form, coefficients: Mapping[str, Fraction], dice: Dice) -> Columns | None:
        """None if no draw had a tidy line."""
        if self.is_by_hand:
            return self._tidy_sample(form, coefficients, dice)
        found = {
            name: own if isinstance(own, tuple) else simulation.column(own, self.n, dice)
            for name, own in self.columns.items()
        }
        if self.draws_response:
            found[observed(form)] = simulation.response(form, coefficients, found, self.noise, self.n, dice)
        return found

    def _tidy_sample(self, form: Form, coefficients: Mapping[str, Fraction], dice: Dice) -> Columns | None:
        """Distinct predictor values in rising order, with a tidy line."""
        columns: dict[str, Any] = {form.outcome: self.noise, **self.columns}
        (x,), y = form.predictors, form.outcome
        line = {term: coefficients.get(name, Fraction(0)) for name, term in terms.by_coefficient(form).items()}
        for _ in range(_DRAWS):
            xs = self._column(columns[x], dice, distinct=True)
            x_mean = sum(xs, Fraction(0)) / self.n
            if not numbers.is_short(x_mean, 4):
                continue
            ys = self._column(columns[y], dice)
            if self.noise:
                ys = tuple(line[tree.ONE] + line[tree.Name(x)] * own + error for own, error in zip(xs, ys, strict=True))
            sums = Gram.of_columns([[1] * self.n, xs, ys])
            if sums.of([0, 1]).is_singular:
                continue
            (intercept, slope), y_mean = sums.regression(2, on=[0, 1])[0], sum(ys, Fraction(0)) / self.n
            if slope and numbers.is_short(slope, 3) and numbers.is_short(y_mean, 5) and numbers.is_short(intercept, 5):
                return {x: xs, y: ys}
        return None

    def _column(
        self, source: Source | tuple[Fraction, ...], dice: Dice, *, distinct: bool = False
    ) -> tuple[Fraction, ...]:
        if isinstance(source, tuple):
            return source
        values: list[Fraction] = []
        while len(values) < self.n:
            value = draw(source, dice)
            if not distinct or value not in values or source.count < self.n:
                values.append(value)
        return tuple(sorted(values) if distinct else values)


def levels_in(table: object) -> dict[str, tuple[str, ...]]:
    """The levels of each column of a ``[data]`` table that is a factor. The first is its reference."""
    with at_key("data"):
        entries = read_table(table)
    found = {}
    for key, value in entries.items():
        with at_key(f"data.{key}"):
            if levels := read_levels(value.get("one_of") if isinstance(value, Mapping) else value):
                if not 2 <= len(levels) <= MAX_LEVELS:
                    raise LimitError(f"a factor has from 2 to {MAX_LEVELS} levels")
                found[key] = levels
    return found


def read_data(table: object, form: Form) -> Data:
    """Read an exercise's ``[data]`` table."""
    with at_key("data"):
        entries = read_table(table)
    predictors, response = tuple(dict.fromkeys(variables(form).values())), observed(form)
    names = (*predictors, response)
    columns: dict[str, Described] = {}
    n = noise = None
    for key, value in entries.items():
        with at_key(f"data.{key}"):
            if (name := key if key in names else form.spelled(key)) in names:
                columns[name] = _read_column(value, is_factor=any(each.name == name for each in form.factors))
            elif key.lower() == "noise":
                noise = read_normal(value) or read_source(value)
            elif key.lower() in ("n", "rows"):
                n = read_number(value)
            else:
                hint = f"The keys here are {listing((*names, 'n', 'noise'))}."
                raise DataError("the model has no such variable", hint=hint)
    with at_key("data"):
        rows = _number_of_rows(columns, n)
        if noise and form.family and form.family.name != "gaussian":
            raise DataError(f"a {form.family.name} response takes no noise")
        if noise and response in columns:
            raise DataError(f"give {response} or noise, but not both")
        draws_response = response not in columns and (noise is not None or _is_binary(form))
        if missing := [name for name in (predictors if draws_response else names) if name not in columns]:
            raise DataError(f"there is no column for {missing[0]}")
        if draws_response:
            _require_drawable(form)
    described = [*columns.values(), *filter(None, [noise])]
    is_plain = not form.factors and not any(isinstance(each, Normal) for each in described)
    is_by_hand = (
        rows <= BY_HAND and is_plain and _is_line(form) and not all(isinstance(each, tuple) for each in described)
    )
    return Data(rows, {name: columns[name] for name in names if name in columns}, noise, draws_response, is_by_hand)


def _require_drawable(form: Form) -> None:
    simulation.undoing(form)
    left = form.equation.response
    is_logit = isinstance(left, tree.Function) and left.name == "logit"
    if is_logit != _is_binary(form) or (form.family and form.family.link not in ("identity", "logit")):
        hint = 'For responses of 0 and 1, write family = "binomial" and leave the noise out.'
        raise DataError("a response is drawn with noise, or as 0 or 1 under a logit link", hint=hint)


def _is_line(form: Form) -> bool:
    is_straight = len(form.predictors) == 1 and set(terms.terms(form)) == {tree.ONE, tree.Name(form.predictors[0])}
    return is_straight and form.equation.response == tree.Name(form.outcome)


def _read_column(value: object, *, is_factor: bool) -> Described:
    if isinstance(value, list | tuple):
        return tuple(map(read_level, value)) if is_factor else tuple(map(read_number, value))
    if normal := read_normal(value):
        return normal
    source = read_input(value) if is_factor else read_source(value)
    if source.unit is not None:
        raise DataError("data are in the model's units, so they take no unit")
    return source


def _number_of_rows(columns: Mapping[str, Described], n: Fraction | None) -> int:
    lengths = {Fraction(len(column)) for column in columns.values() if isinstance(column, tuple)}
    if n is not None:
        lengths.add(n)
    if len(lengths) != 1:
        raise DataError("n and the columns' lengths disagree" if lengths else "give n, the number of rows")
    (rows,) = lengths
    if rows.denominator > 1 or not 2 <= rows <= MAX_ROWS:
        raise LimitError(f"an exercise has from 2 to {MAX_ROWS:,} rows")
    return int(rows)
