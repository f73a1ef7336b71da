"""Whether two printed numbers are one, and whether one is a slip of the pen for the other."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum

from symreg.fitting.importers.cells import Figure
from symreg.manuscripts.tables.comparing import before_rounding, overlap

_BY_HAND = 0.02  # how far a coefficient moves when it is worked out from rounded numbers


class Slip(Enum):
    SIGN = "the sign differs"
    POINT = "the decimal point has moved"
    ORDER = "two digits have changed places"
    DIGIT = "one digit differs"


def weight(*figures: Figure) -> int:
    """How many digits show that some numbers agree by more than chance."""
    return min(len(own.digits.rstrip("0")) for own in figures)


def are_one(first: Figure, second: Figure) -> bool:
    """Whether the coarser is the finer, rounded or cut short."""
    finer, coarser = sorted((first, second), key=lambda own: -(own.places or 0))
    return overlap((finer.value, finer.value), before_rounding(coarser, is_lax=True)) or (
        first.value == second.value or overlap(before_rounding(finer, is_lax=True), (coarser.value, coarser.value))
    )


def _shifted(figure: Figure, power: int) -> Figure:
    return replace(figure, value=figure.value * 10.0**power, places=(figure.places or 0) - power)


def _without_one(longer: str, shorter: str) -> bool:
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))


def slip_between(used: Figure, given: Figure) -> Slip | None:
    """Of two numbers that are not one."""
    if weight(used, given) < 2:
        return None
    if are_one(replace(used, value=-used.value), given):
        return Slip.SIGN
    if used.value * given.value < 0:
        return None
    if any(are_one(_shifted(used, power), given) for power in (-3, -2, -1, 1, 2, 3)):
        return Slip.POINT
    places = max(0, min(used.places or 0, given.places or 0))
    first, second = (f"{abs(own.value):.{places}f}" for own in (used, given))
    changed = [at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]]
    if (
        len(first) == len(second)
        and len(changed) == 2
        and changed[1] == changed[0] + 1
        and sorted(first) == sorted(second)
    ):
        return Slip.ORDER
    if weight(used, given) < 3 or abs(used.value - given.value) <= _BY_HAND * abs(given.value):
        return None
    longer, shorter = sorted((f"{abs(own.value):.{max(0, own.places or 0)}f}" for own in (used, given)), key=len)[::-1]
    return Slip.DIGIT if (len(first) == len(second) and len(changed) == 1) or _without_one(longer, shorter) else None
