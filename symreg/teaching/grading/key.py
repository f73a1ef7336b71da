"""All that is needed to mark one answer, as a plain value with a JSON form. Nothing here loads SymPy."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, get_args

from symreg.errors import DataError, ModelError
from symreg.notation import numbers

FORMAT = 1
MOST_DIGITS = 30
EXCUSED = Fraction(1, 20)  # how far rounded earlier results may move an answer, as a share of its size
ASTRAY = Fraction(1, 4)  # a limit that is further off, as a share of the width, belongs to another interval

Kind = Literal["number", "limits", "formula", "unit", "restriction"]
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Value:
    """A number in the key's unit. ``carried`` is what it comes to from earlier results that were rounded."""

    exact: Fraction
    carried: tuple[Fraction, ...] = ()
    follows: str = ""  # its formula in the names of ``Key.earlier`` and ``look_ups``
    look_ups: tuple[tuple[str, ...], ...] = ()  # each is a name, a distribution's table, and formulas for its arguments


@dataclass(frozen=True)
class Slip:
    """A named mistake, with the number or the two limits that it gives, or else its formula."""

    name: str
    feedback: str
    values: tuple[Fraction, ...] = ()
    formula: str = ""


@dataclass(frozen=True)
class Topic:
    """What was asked, by which the labels and the working in an answer are understood."""

    quantity: str = ""  # a name in the catalogue, a kind of derivation, or "" if it is not known
    of: tuple[str, ...] = ()  # the coefficient, predictor or quantity that it is of
    symbol: str = ""  # its label in the worked answer
    outcome: str = ""
    response: str = "fitted"  # the quantity that the model gives, such as log_odds
    mean: str = ""  # the right side of the model
    predictors: Pairs = ()  # each with its unit, or ""
    coefficients: Pairs = ()  # each with its term
    given: Pairs = ()  # the value of each name that has one
    others: tuple[tuple[str, Fraction], ...] = ()  # quantities that may stand beside the answer, such as p and df
    is_switch: bool = False  # it compares two groups
    extreme: str = ""  # 'maximum' or 'minimum', for a turning point
    is_iterated: bool = False  # programs stop at slightly different estimates, and have several methods for limits


@dataclass(frozen=True)
class Key:
    """``values`` holds a number or two limits. ``answer`` is as one would type it."""

    kind: Kind
    answer: str
    values: tuple[Value, ...] = ()
    formula: str = ""  # the exact formula, or restrictions parted by semicolons
    unit: str | None = None  # None if it is unknown
    is_reading: bool = False  # a temperature that converts with its offset
    digits: int = 3
    places: int | None = None  # a rounding to so many decimal places is right too
    tolerance: Fraction = Fraction(0)  # as a share of the exact value
    require_unit: bool = True
    mistakes: tuple[Slip, ...] = ()
    # For follow-through: a name in ``follows``, its question, which of that one's values it is, and its right value.
    earlier: tuple[tuple[str, str, int, Fraction], ...] = ()
    topic: Topic = Topic()
    rounded: tuple[str, ...] = ()  # the formula from a fit's rounded coefficients
    names: tuple[str, ...] = ()  # those in the formula

    def __post_init__(self) -> None:
        if not isinstance(self.digits, int) or not 1 <= self.digits <= MOST_DIGITS:
            raise ModelError(f"digits must be a whole number from 1 to {MOST_DIGITS}, but got {self.digits!r}")
        if not 0 <= self.tolerance < 1:
            raise ModelError("tolerance must be at least 0 and below 1", hint="Write 0.01 for 1 % of the answer.")

    def __hash__(self) -> int:
        return hash((self.kind, self.answer, self.topic.given))  # hashing each Fraction would cost more than marking

    def size(self, part: int = 0) -> Fraction:
        """What an error is measured against: a number's own size, or the width between limits."""
        width = self.values[1].exact - self.values[0].exact if self.kind == "limits" else Fraction(0)
        return abs(width or self.values[part].exact)

    @cached_property
    def excused(self) -> list[list[Fraction]]:
        """For each value, in order, the carried values that are near enough to be right."""
        found = []
        for part, value in enumerate(self.values):
            own, reach = sorted(value.carried), self.size(part) * EXCUSED
            found.append(own[bisect_left(own, value.exact - reach) : bisect_right(own, value.exact + reach)])
        return found

    def tolerated(self, part: int = 0) -> Fraction:
        """The distance from a value within which any number is right."""
        share = max(self.tolerance, Fraction(5, 10 ** (self.digits + 1)) if self.topic.is_iterated else Fraction(0))
        distance = abs(self.values[part].exact) * share
        return min(distance, self.size(part) * ASTRAY) if self.kind == "limits" else distance

    def keeps_width(self, part: int, number: Fraction) -> bool:
        """False of a limit whose rounding distorts its interval, as 1000 does for 1002.2 to 1004.5."""
        return self.kind != "limits" or abs(number - self.values[part].exact) <= self.size(part) * EXCUSED

    @property
    def digits_to_ask(self) -> int:
        """The significant digits at which a rounding is sure to be right. Narrow limits need more than ``digits``."""
        if self.kind != "limits":
            return self.digits
        return digits_for_limits(self.values[0].exact, self.values[1].exact, self.digits)

    def range(self, part: int = 0) -> tuple[Fraction, Fraction]:
        """The least and the greatest number that is right. For limits, part 0 is the lower and part 1 the upper.

        >>> [float(end) for end in Key("number", "24.32", (Value(Fraction("24.32")),)).range()]
        [24.3, 24.32]
        """
        exact = self.values[part].exact
        ends = [exact - self.tolerated(part), exact + self.tolerated(part)]
        if self.places is not None:
            ends.append(numbers.round_half_away(exact, self.places))
        for own in (exact, *self.excused[part]):
            first = numbers.significant_places(own or Fraction(1), self.digits)
            last = numbers.terminating_places(own)
            for place in range(first, first + MOST_DIGITS // 3):
                if last is None or place < last:
                    half = numbers.unit_in_place(place) / 2
                    down = own // (2 * half) * 2 * half
                    roundings = (each for each in (down, down + 2 * half) if abs(each - own) <= half)
                    ends += [each for each in roundings if self.keeps_width(part, each)]
            ends.append(own)
        return min(ends), max(ends)

    def to_json(self) -> dict[str, Any]:
        """Plain data for ``json.dumps``. Numbers are strings, so that they stay exact."""
        return {"format": FORMAT, **_plain(asdict(self))}

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> Key:
        """The key that ``to_json`` wrote."""
        try:
            fields = dict(stored)
            if (found := fields.pop("format")) != FORMAT:
                raise DataError(f"this key has format {str(found)[:20]}, but this version of symreg reads {FORMAT}")
            topic = {name: _frozen(own) for name, own in fields.pop("topic").items()}
            topic["others"] = tuple((name, _number(own)) for name, own in topic["others"])
            fields["values"] = [
                Value(
                    _number(own["exact"]),
                    tuple(map(_number, own["carried"])),
                    own["follows"],
                    _frozen(own.get("look_ups", [])),
                )
                for own in fields["values"]
            ]
            fields["mistakes"] = [
                Slip(**{**own, "values": tuple(map(_number, own["values"]))}) for own in fields["mistakes"]
            ]
            fields["earlier"] = [[*own[:3], _number(own[3])] for own in fields["earlier"]]
            fields["tolerance"] = _number(fields["tolerance"])
            key = Key(**{name: _frozen(own) for name, own in fields.items()}, topic=Topic(**topic))
            if key.kind not in get_args(Kind) or len(key.values) < {"number": 1, "limits": 2}.get(key.kind, 0):
                raise ValueError(key.kind)
        except DataError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError):
            raise DataError("this is not a key that symreg wrote", hint="Use the JSON key unchanged.") from None
        return key


def digits_for_limits(low: Fraction, high: Fraction, digits: int) -> int:
    """At least ``digits``, and enough that rounding moves neither end by more than is excused.

    >>> digits_for_limits(Fraction("1002.23"), Fraction("1004.46"), 3)
    5
    """
    if low == high:
        return digits
    first = numbers.leading_place(max(abs(low), abs(high)))
    last = numbers.leading_place(2 * EXCUSED * abs(high - low))
    return min(max(digits, first - last + 1), MOST_DIGITS)


def _number(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return Fraction(int(top), int(bottom or 1))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(own) for name, own in value.items()}
    if isinstance(value, tuple):
        return [_plain(own) for own in value]
    return str(value) if isinstance(value, Fraction) else value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
