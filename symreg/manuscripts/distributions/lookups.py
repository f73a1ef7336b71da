"""One reading of a probability or a critical value, with its value."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from symreg.algebra.numeric.intervals import Value, between
from symreg.algebra.numeric.no_value import UndefinedError
from symreg.manuscripts.distributions.surroundings import Evidence


@dataclass(frozen=True)
class Lookup:
    """``tabled`` is what a printed table gives. ``possible`` allows for rounded arguments and neighbouring entries."""

    value: Fraction
    tabled: Fraction
    possible: Value
    reading: str  # as in "for t(18)"
    evidence: Evidence
    is_an_excuse: bool = False  # it is too rare a convention to confirm anything, or the text speaks against it
    is_of_counts: bool = False
    is_a_quantile: bool = False
    conventions: tuple[str, ...] = ()  # that it rests on, and that the text does not state


def exactly(value: float) -> Fraction:
    if not math.isfinite(value):
        raise UndefinedError("the distribution has no such value")
    return Fraction(value)


def hull(values: Iterable[Fraction], margin: Fraction = Fraction(0)) -> Value:
    own = list(values)
    return between(min(own) - margin, max(own) + margin)
