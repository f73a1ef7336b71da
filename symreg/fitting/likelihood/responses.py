"""The response of a model with a family, in each row: a count, a proportion of some trials, or a measurement."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from symreg.data import weights as weighting
from symreg.data.columns import Column
from symreg.data.sources import Rows
from symreg.data.wide import Wide
from symreg.derive.values import calculator
from symreg.errors import DataError, listing
from symreg.fitting.likelihood.means import Floats
from symreg.model.estimates import Factor
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.tree import Node

# Columns that the rows of such a fit have. With trials, the first holds the successes.
OBSERVED, TRIALS = tree.Name("#response"), tree.Name("#trials")

_COUNTS = "Write cbind(successes, failures) ~ x, or give a proportion with weights= for the trials."
_ROUNDING = 0.001  # within which R takes a number of successes for whole


def as_number(response: Node, family: Family | None, rows: Rows, reference: object = None) -> Node:
    """As in R, a binomial response of two words is the indicator of the second, or of that which is not ``reference``.

    The rows gain that column.
    """
    if not family or family.name != "binomial" or not isinstance(response, tree.Name) or response.id not in rows.levels:
        return response
    column = rows.levels.pop(response.id)
    if len(column.levels) != 2:
        problem = f"a binomial response has two levels, but {response.id} has {listing(column.levels[:5])}"
        raise DataError(problem, hint="Code it as 1 for a success and 0 for a failure.")
    factor = Factor(response.id, column.levels, column.levels[0])
    failure = factor.reference if reference is None else factor.level(reference)
    (success,) = (level for level in column.levels if level != failure)
    name = factor.indicator(success)
    if name in rows.numbers:
        raise DataError(f"{name} would name both the response and a predictor", hint="Rename the column.")
    rows.numbers[name] = column.indicator(success)
    return tree.Name(name)


def observed(form: Form, rows: Rows, failures: Node | None = None) -> tuple[Form, Rows]:
    """The rows with their response, which must be one that the family can have. Trials join the weights."""
    if form.family is None or not form.linked:
        return form, rows
    successes, values = form.family.observed, calculator(rows)
    rows = replace(rows, numbers=rows.numbers | {OBSERVED.id: values.value(successes)})
    if failures is None:
        y = proportions(rows)
        if form.family.name == "binomial":
            _require(rows, y, (y >= 0) & (y <= 1), "a binomial one lies from 0 to 1", _COUNTS)
        elif form.family.name == "poisson":
            _require(rows, y, y >= 0, "a count cannot be negative")
        return form, rows
    for count in values.arrays([successes, failures]):
        _require(rows, count, count >= 0, "a count cannot be negative", "cbind() takes successes and failures.")
    total = tree.Sum((successes, tree.Group(failures)))
    trials = values.value(total)
    is_empty = Column(
        Wide.of((trials.numerators.signs() == 0).astype(np.int64))
    )  # its weight is 0, and so is its share
    weights = trials * (rows.weights or Column.constant(Fraction(1)))
    share = tree.Quotient(successes, tree.Sum((successes, failures)))
    units = tuple(item for item in form.given_units if item[0] != form.outcome)
    return (
        replace(form, family=replace(form.family, observed=share), given_units=units),
        replace(rows, numbers=rows.numbers | {TRIALS.id: trials + is_empty}, weights=weights),
    )


def formula(rows: Rows) -> Node:
    return tree.Quotient(OBSERVED, TRIALS) if TRIALS.id in rows.numbers else OBSERVED


def proportions(rows: Rows) -> Floats:
    """The response, which for counts of successes is their share of the trials."""
    y = rows.numbers[OBSERVED.id].floats()
    return y / rows.numbers[TRIALS.id].floats() if TRIALS.id in rows.numbers else y


def trials(rows: Rows) -> Floats:
    """As in R, they are the weights unless the response has more than one."""
    own = rows.numbers.get(TRIALS.id)
    return own.floats() if own is not None and own.extremes()[1] > 1 else weighting.as_floats(rows)


def are_whole(values: Floats) -> np.typing.NDArray[np.bool_]:
    return np.abs(values - np.rint(values)) <= _ROUNDING


def require_counts(family: str, rows: Rows) -> None:
    """The variance of a binomial or a Poisson response is that of a count. A robust covariance does not rest on it."""
    y, robust = proportions(rows), 'For one that is no count, give covariance="HC0".'
    if family == "poisson":
        _require(rows, y, are_whole(y), "a count is whole", f"Model a rate as count ~ x + offset(log(t)). {robust}")
    elif family == "binomial":
        is_count = (y == 0) | (y == 1) | (are_whole(y * trials(rows)) & are_whole(trials(rows)) & (trials(rows) > 1))
        _require(rows, y, is_count, "that is no whole number of successes", f"{_COUNTS} {robust}")


def _require(rows: Rows, y: Floats, holds: np.typing.NDArray[np.bool_], why: str, hint: str = "") -> None:
    if not holds.all():
        at = int(holds.argmin())
        raise DataError(f"the response has {y[at]:g} in row {rows.row_numbers[at]}, but {why}", hint=hint)
