"""Draw the rows of any linear or logistic model.

Decimal's logarithm, exponential and root are correctly rounded, unlike a C library's, so every platform draws the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.errors import DataError
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.teaching.exercises.ranges import Dice, Levels, Normal, Source, draw
from symreg.working import display

Column = tuple[Fraction, ...] | tuple[str, ...]

_DIGITS = Context(prec=18)
_GRAIN = 10**15
_MOST_EXPONENT = 34  # of e, beyond which a response has more than 15 digits
_UNDONE: dict[str, Callable[[Decimal], Decimal]] = {
    **dict.fromkeys(("log", "ln"), lambda value: min(value, Decimal(_MOST_EXPONENT)).exp()),
    "sqrt": lambda value: value * value,
    "logit": lambda value: 1 / (1 + min(-value, Decimal(_MOST_EXPONENT)).exp()),
}


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _uniform(dice: Dice) -> Decimal:
    return Decimal(dice.below(_GRAIN)) / _GRAIN


def _standard_normals(dice: Dice) -> Iterator[Decimal]:
    """By Marsaglia's polar method."""
    while True:
        u, v = 2 * _uniform(dice) - 1, 2 * _uniform(dice) - 1
        if 0 < (square := u * u + v * v) < 1:
            factor = (-2 * square.ln() / square).sqrt()
            yield from (u * factor, v * factor)


def _normals(source: Normal, n: int, dice: Dice) -> list[Decimal]:
    mean, sd, normals = _decimal(source.mean), _decimal(source.sd), _standard_normals(dice)
    return [mean + sd * next(normals) for _ in range(n)]


def _rounded(values: Sequence[Decimal], places: int) -> tuple[Fraction, ...]:
    return tuple(Fraction(round(value.scaleb(places)), 10**places) for value in values)


def column(source: Source | Normal | Levels, n: int, dice: Dice) -> Column:
    """The levels of a factor are shuffled, and are as nearly equal in number as they can be."""
    if isinstance(source, Levels):
        left = [source[at % source.count] for at in range(n)]
        return tuple(left.pop(dice.below(len(left))) for _ in range(n))
    if isinstance(source, Normal):
        with localcontext(_DIGITS):
            return _rounded(_normals(source, n, dice), source.places)
    return tuple(draw(source, dice) for _ in range(n))


def undoing(form: Form) -> Callable[[Decimal], Decimal]:
    """What takes the left side of a model to its response, or to a probability."""
    left = form.equation.response
    if left is None or isinstance(left, tree.Name):
        return lambda value: value
    if isinstance(left, tree.Function) and left.name in _UNDONE and left.arguments == (tree.Name(form.outcome),):
        return _UNDONE[left.name]
    raise DataError("a response is drawn only for a model of y, log(y), sqrt(y) or logit(p)", hint="List its values.")


def _means(form: Form, coefficients: Mapping[str, Fraction], columns: Mapping[str, Column], n: int) -> list[Decimal]:
    """A term is worked out once for each distinct value of its own variables."""
    values: dict[str, Sequence[object]] = dict(columns)
    for factor in form.factors:
        for level in factor.levels:
            values[factor.indicator(level)] = [Fraction(own == level) for own in columns[factor.name]]
    linear, _ = terms.regression_of(form)
    weighted = [(coefficients[name], term) for name, term in linear.items()]
    fixed = tree.substitute(form.mean, dict.fromkeys(linear, tree.ZERO))
    has_offset = bool(form.known) or terms.offset(form) != tree.ZERO
    means = [Decimal(0)] * n
    for weight, term in [*weighted, *([(Fraction(1), fixed)] if has_offset else [])]:
        names = tree.names(term)
        points = list(zip(*(values[name] for name in names), strict=True)) if names else [()] * n
        worked: dict[tuple[object, ...], Decimal] = {}
        for at, point in enumerate(points):
            if (part := worked.get(point)) is None:
                value = intervals.middle(display.require_value(term, dict(zip(names, point, strict=True))))
                part = worked[point] = _decimal(weight * value)
            means[at] += part
    return means


def response(
    form: Form,
    coefficients: Mapping[str, Fraction],
    columns: Mapping[str, Column],
    noise: Source | Normal | None,
    n: int,
    dice: Dice,
) -> tuple[Fraction, ...]:
    """The mean with noise added or, with no noise, 1 with the model's probability and otherwise 0."""
    undone = undoing(form)
    with localcontext(_DIGITS):
        means = _means(form, coefficients, columns, n)
        if noise is None:
            return tuple(Fraction(_uniform(dice) < undone(mean)) for mean in means)
        if isinstance(noise, Normal):
            errors, places = _normals(noise, n, dice), noise.places
        else:
            drawn = [draw(noise, dice) for _ in range(n)]
            errors, places = list(map(_decimal, drawn)), max(numbers.terminating_places(each) or 0 for each in drawn)
        return _rounded([undone(mean + error) for mean, error in zip(means, errors, strict=True)], places)
