"""Read the keys of a question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from symreg.catalogue import quantities
from symreg.catalogue.distributions import read_level
from symreg.catalogue.settings import require_alternative
from symreg.errors import DataError, listing
from symreg.teaching.exercises.asking import kinds
from symreg.teaching.exercises.asking.of_catalogue import quantity_named
from symreg.teaching.exercises.asking.of_estimates import MEASURES
from symreg.teaching.exercises.asking.posed import Asked
from symreg.teaching.exercises.ranges import (
    Source,
    at_key,
    read_inputs,
    read_number,
    read_source,
    read_sources,
    read_table,
)
from symreg.teaching.exercises.samples import MAX_ROWS
from symreg.teaching.exercises.wording import read_words

MARKING = ("digits", "tolerance", "require_unit", "follow_through")  # keys of both an exercise and a question
_COMMON = ("text", "choices", "points", *MARKING)


def _whole(most: int, value: object) -> int:
    if type(value) is not int or not 1 <= value <= most:
        raise DataError(f"expected a whole number from 1 to {most:,}, without quotes, but got {value}")
    return value


def read_switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise DataError(f"expected true or false, but got {value}")
    return value


def _name(value: object) -> str:
    if not (words := read_words(value)):
        raise DataError("it is empty")
    return words


def _points(value: object) -> Fraction:
    if not 0 < (points := read_number(value)) <= 1000:
        raise DataError("a question has more than 0 points, and at most 1,000")
    return points


def _tolerance(value: object) -> Fraction:
    if not 0 <= (share := read_number(value)) <= Fraction(1, 5):
        raise DataError("it is a share of the answer, from 0 to 0.2", hint="Write 0.01 for 1 %.")
    return share


def _levels(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise DataError('expected two levels, such as ["a", "b"]')
    return tuple(map(str, value))


def _alternative(value: object) -> str:
    require_alternative(words := read_words(value))
    return words


def _about(value: object) -> str:
    estimates = [name for name, kind in kinds.KINDS.items() if not kind.needs_data and not kind.is_constant]
    if (name := kinds.named(read_words(value))) not in (*estimates, "average_slope") or name in MEASURES:
        raise DataError(f"{name} is not derived from a fit's estimates", hint=f"Write {listing(estimates, 'or')}.")
    return name


def read_statistics(table: object) -> dict[str, Source]:
    """Ranges by the catalogue's names for their quantities."""
    found: dict[str, Source] = {}
    for written, source in read_sources(table, "statistics").items():
        with at_key(f"statistics.{written}"):
            if (name := quantities.named(written)) not in quantities.QUANTITIES:
                raise DataError("this name has several meanings", hint="Write sigma, s_x or critical.")
            if name in found:
                raise DataError(f"{name} is given twice")
            found[name] = source
    return found


READERS: dict[str, Callable[[Any], object]] = {
    "text": read_words,
    **dict.fromkeys(("choices", "formula", "pooled", "require_unit", "follow_through"), read_switch),
    **dict.fromkeys(("of", "given", "gives", "between"), _name),
    **dict.fromkeys(("step", "against"), read_source),
    "points": _points,
    "digits": partial(_whole, 12),
    "tolerance": _tolerance,
    "order": partial(_whole, 4),
    "row": partial(_whole, MAX_ROWS),
    "about": _about,
    "levels": _levels,
    "level": lambda value: read_level(value if isinstance(value, str) else read_number(value)),
    "alternative": _alternative,
}
_TABLES: dict[str, Callable[[Any], object]] = {"at": partial(read_inputs, key="at"), "statistics": read_statistics}


@dataclass(frozen=True, init=False)
class Question(Asked):
    """One question of an exercise. Its arguments are the keys of a ``[[questions]]`` table."""

    def __init__(self, ask: str, text: str = "", **keys: Any) -> None:
        with at_key("ask"):
            name = kinds.named(read_words(ask))
        own: dict[str, Any] = {}
        for key, value in read_table({"text": text, **keys}, ("ask", *READERS, *_TABLES)).items():
            if key in _TABLES:
                own[key] = _TABLES[key](value)
            elif key in READERS:
                with at_key(key):
                    own[key] = READERS[key](value)
        super().__init__(name, **own)
        possible = [*filter(None, [kinds.KINDS.get(name)]), *([kinds.CATALOGUE] if quantity_named(name) else [])]
        _require_among(self, own, [key for kind in possible for key in kind.keys])
        if name == "restriction" and ("given" in own) == ("gives" in own):
            hint = 'Write given = "b2 = 0" to ask for the model, or gives = "y = b0 + b1 x" to ask for the restriction.'
            raise DataError("a restriction question needs one of given and gives", hint=hint)
        if name == "restriction" and self.choices:
            raise DataError("choices: a restriction question has no mistakes to draw distractors from")
        if self.formula and self.at:
            raise DataError("at: a question that asks for a formula takes no inputs")

    def require_keys_of(self, kind: kinds.Kind) -> None:
        """It has the keys that its kind needs, and none that its kind would ignore."""
        defaults = vars(Asked(self.ask))
        written = [key for key, value in vars(self).items() if value != defaults[key]]
        _require_among(self, written, kind.keys)
        about = kinds.about_of(self) if "about" in kind.keys else None
        if "about" in kind.keys:
            own = [key for key in kind.keys if key not in kinds.OF_AN_ESTIMATE]
            _require_among(self, written, [*own, "about", *about.keys] if about else ["given"])
        for key in (*kind.required, *(about.required if about else ())):
            if key not in written:
                raise DataError(f"{key}: this key is missing", hint=f"A {self.about or self.ask} question needs it.")


def _require_among(question: Asked, written: Iterable[str], allowed: Sequence[str]) -> None:
    for key in written:
        if key not in (*_COMMON, *allowed):
            raise DataError(f"{key}: this {question.ask} question does not take this key")
