"""The values that an exercise may take, and draws from them that are the same on every platform."""

from __future__ import annotations

import hashlib
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, TypeVar

from symreg.data.cells import MISSING
from symreg.errors import DataError, SymregError, UnitError, listing
from symreg.notation import numbers
from symreg.units import Unit

_LARGEST = 10**15
_Read = TypeVar("_Read")


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Name the key at fault in any error."""
    try:
        yield
    except SymregError as error:
        raise type(error)(f"{key}: {error.problem}", error.span, error.hint) from None


def read_table(value: object, allowed: Sequence[str] | None = None) -> dict[str, Any]:
    """A table's entries. Keys that we define may be in any letter case."""
    if not isinstance(value, Mapping):
        raise DataError(f"expected a table, but got {str(value)[:40]}")
    if allowed is None:
        return {str(key): each for key, each in value.items()}
    table = {str(key).lower(): each for key, each in value.items()}
    if len(table) < len(value):
        raise DataError("a key is given twice, in different letter case")
    for key in (key for key in table if key not in allowed):
        close = get_close_matches(key, allowed, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys here are {listing(allowed)}."
        raise DataError(f"there is no key {key}", hint=hint)
    return table


def read_number(value: object) -> Fraction:
    number = None if isinstance(value, bool) else numbers.exact(value)
    if number is None:
        raise DataError(f"expected a number, but got {str(value)[:40]}", hint="Write it with no quotes, as in 2.5.")
    if abs(number) > _LARGEST or _LARGEST % number.denominator:
        raise DataError("a number must be a decimal of at most 15 places, and at most 1e15 in size")
    return number


def _written_places(written: object, value: Fraction) -> int:
    """The zero in 1.0 counts."""
    _, _, decimals = str(written).partition(".")
    return min(15, len(decimals)) if decimals.isdigit() else numbers.terminating_places(value) or 0


class Dice:
    """Random numbers from SHA-256, which no version of Python or of a library can change."""

    def __init__(self, *seed: int) -> None:
        self._seed, self._counter = seed, itertools.count()

    def below(self, limit: int) -> int:
        words = " ".join(map(str, (*self._seed, next(self._counter))))
        return int.from_bytes(hashlib.sha256(words.encode()).digest()) % limit


@dataclass(frozen=True, init=False)
class Range:
    """From ``low`` to ``high``, both included. The step is by default one in the last decimal place of either.

    ``unit`` is for an input that is given in another unit than the model's.
    """

    low: Fraction
    step: Fraction
    count: int
    unit: Unit | None

    def __init__(self, low: object, high: object, step: object = None, *, unit: str | Unit | None = None) -> None:
        first, last = read_number(low), read_number(high)
        places = max(_written_places(low, first), _written_places(high, last))
        size = numbers.unit_in_place(places) if step is None else read_number(step)
        if first > last or size <= 0:
            raise DataError("a range runs from its lower end to its higher, in steps above 0")
        vars(self).update(low=first, step=size, count=(last - first) // size + 1, unit=_unit(unit))

    def __getitem__(self, at: int) -> Fraction:
        return self.low + at * self.step


@dataclass(frozen=True, init=False)
class OneOf:
    """One of some listed values."""

    values: tuple[Fraction, ...]
    count: int
    unit: Unit | None

    def __init__(self, *values: object, unit: str | Unit | None = None) -> None:
        if not values:
            raise DataError("there are no values to choose from")
        distinct = tuple(dict.fromkeys(map(read_number, values)))
        vars(self).update(values=distinct, count=len(distinct), unit=_unit(unit))

    def __getitem__(self, at: int) -> Fraction:
        return self.values[at]


@dataclass(frozen=True)
class Levels:
    """The levels of a factor, or some of them."""

    values: tuple[str, ...]
    unit: None = None

    @property
    def count(self) -> int:
        return len(self.values)

    def __getitem__(self, at: int) -> str:
        return self.values[at]


@dataclass(frozen=True)
class Normal:
    """A normal distribution, whose draws are rounded to so many decimal places."""

    mean: Fraction
    sd: Fraction
    places: int


Source = Range | OneOf
Input = Source | Levels


def _unit(unit: object) -> Unit | None:
    if not isinstance(unit, str | Unit | None):
        raise UnitError(f"expected a unit in quotes, but got {unit}")
    return None if unit is None else Unit(unit)


def draw(source: Source, dice: Dice) -> Fraction:
    return source[dice.below(source.count)]


def read_source(value: object) -> Source:
    """A number, ``{from = 1, to = 5, step = 0.5}`` or ``{one_of = [1, 2, 4]}``."""
    if isinstance(value, Range | OneOf):
        return value
    if isinstance(value, list | tuple):
        hint = "Write { from = 1, to = 5 } or { one_of = [1, 5] }."
        raise DataError("a list could be the ends of a range, or values to choose from", hint=hint)
    if not isinstance(value, Mapping):
        return OneOf(value)
    table = read_table(value, ("from", "to", "step", "one_of", "unit"))
    keys = table.keys() - {"unit"}
    if keys == {"one_of"} and isinstance(table["one_of"], list | tuple):
        return OneOf(*table["one_of"], unit=table.get("unit"))
    if keys - {"step"} != {"from", "to"}:
        raise DataError("give both from and to, or else one_of with a list")
    return Range(table["from"], table["to"], table.get("step"), unit=table.get("unit"))


def read_level(value: object) -> str:
    """A level is written into a CSV file, so a spreadsheet must not take it for a formula or a number."""
    if not isinstance(value, str) or not re.fullmatch(r"[^\W\d_][\w .-]{0,39}", value):
        raise DataError(f"expected a number, or a level that starts with a letter, but got {str(value)[:40]}")
    if value in MISSING:
        raise DataError(f"programs read {value} as a missing value", hint="Give the level another name.")
    return value


def read_input(value: object) -> Input:
    """As ``read_source``, or a level, or ``{one_of = ["a", "b"]}``."""
    listed = read_table(value).get("one_of") if isinstance(value, Mapping) and len(value) == 1 else [value]
    return Levels(levels) if (levels := read_levels(listed)) else read_source(value)


def read_levels(listed: object) -> tuple[str, ...]:
    """Each once. There are none unless it is a list of texts."""
    if isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed):
        return tuple(dict.fromkeys(map(read_level, listed)))
    return ()


def read_normal(value: object) -> Normal | None:
    """``{mean = 50, sd = 10, places = 1}``, or None if it has no sd. By default the places show sd to two digits."""
    if not isinstance(value, Mapping) or "sd" not in map(str.lower, read_table(value)):
        return None
    table = read_table(value, ("mean", "sd", "places"))
    if (sd := read_number(table["sd"])) <= 0:
        raise DataError("sd must be above 0")
    places = table.get("places", min(max(0, numbers.significant_places(sd, 2)), 12))
    if type(places) is not int or not 0 <= places <= 12:
        raise DataError(f"places is a whole number from 0 to 12, but got {places}")
    return Normal(read_number(table.get("mean", 0)), sd, places)


def read_inputs(table: object, key: str) -> dict[str, Input]:
    return _read_each(table, key, read_input)


def read_sources(table: object, key: str) -> dict[str, Source]:
    return _read_each(table, key, read_source)


def _read_each(table: object, key: str, read: Callable[[object], _Read]) -> dict[str, _Read]:
    with at_key(key):
        entries = read_table(table)
    sources = {}
    for name, value in entries.items():
        with at_key(f"{key}.{name}"):
            sources[name] = read(value)
    return sources
