"""Whether a number is another, rounded or cut short, and whether it is that with a slip of the pen."""

from __future__ import annotations

import math
from dataclasses import replace

from symreg.fitting.importers.cells import Figure
from symreg.manuscripts.copies.digits import Miss, miss_in_digits
from symreg.manuscripts.tables.arithmetic import before_rounding, overlap

_BY_HAND = 0.02  # how far a coefficient moves when it is worked out from rounded numbers


def weight(*figures: Figure) -> int:
    """How many digits show that some numbers agree by more than chance."""
    return min(len(own.digits.rstrip("0")) for own in figures)


def are_one(first: Figure, second: Figure) -> bool:
    """Whether the coarser is the finer, rounded or cut short."""
    finer, coarser = (first, second) if (first.places or 0) >= (second.places or 0) else (second, first)
    return overlap((finer.value, finer.value), before_rounding(coarser, is_lax=True)) or (
        first.value == second.value or overlap(before_rounding(finer, is_lax=True), (coarser.value, coarser.value))
    )


def _shifted(figure: Figure, power: int) -> Figure:
    return replace(figure, value=figure.value * 10.0**power, places=(figure.places or 0) - power)


def slip_between(used: Figure, given: Figure) -> Miss | None:
    """Of two numbers that are not one."""
    if weight(used, given) < 2:
        return None
    if (used.value < 0) != (given.value < 0):
        return Miss.SIGN if are_one(replace(used, value=-used.value), given) else None
    power = round(math.log10(abs(given.value)) - math.log10(abs(used.value)))
    if 1 <= abs(power) <= 3 and are_one(_shifted(used, power), given):
        return Miss.POINT
    places = max(0, min(used.places or 0, given.places or 0))
    miss = miss_in_digits(*(f"{abs(own.value):.{places}f}" for own in (used, given)))
    if miss is Miss.SWAP:
        return miss
    if weight(used, given) < 3 or abs(used.value - given.value) <= _BY_HAND * abs(given.value):
        return None
    return miss or miss_in_digits(*(f"{abs(own.value):.{max(0, own.places or 0)}f}" for own in (used, given)))
