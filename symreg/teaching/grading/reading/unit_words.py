"""Which words of an answer make its unit, and how that unit converts."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symreg.errors import UnitError
from symreg.notation.conversion import Conversion
from symreg.teaching.grading.reading import words
from symreg.units import Unit, is_familiar, nouns, vocabulary

_JOINING = ("of", "per", "in", "a")
_SHORT_SCALES = {"k": "thousand", "bn": "billion", "mil": "million", "grand": "thousand"}
_MODIFIERS = vocabulary.SCALES.keys() | vocabulary.PREFIX_POWERS.keys() | {"percent", "percentage", "pp", "deg"}


@lru_cache(maxsize=1024)
def read_unit(text: str) -> Unit | None:
    try:
        return Unit(text)
    except UnitError:
        return None


def conversion(own: Unit, other: Unit, *, reading: bool = False) -> Conversion | None:
    """None if the units measure different things."""
    try:
        return Conversion.between(own, other, reading=reading)
    except UnitError:
        return None


def _abbreviates(short: str, word: str) -> bool:
    """'bu' for bushel, and 'mn' for minute: its first letter, and then others in their order."""
    letters = iter(word)
    return 2 <= len(short) <= 4 and short[0] == word[0] and all(letter in letters for letter in short)


@dataclass(frozen=True)
class UnitWords:
    """The words that can be part of a unit, in a question whose own units are ``units``."""

    units: tuple[str, ...]

    @cached_property
    def own(self) -> tuple[str, ...]:
        found = re.findall(r"[^\W\d_]+", " ".join(self.units).lower())
        return tuple(nouns.singular(word) for word in found if word not in _JOINING)

    @cached_property
    def _degrees(self) -> str | None:
        scale = re.search(r"(?:°|deg\w* ?)([CF])|\b([CF])(?:elsius|ahrenheit)", " ".join(self.units), re.IGNORECASE)
        return scale and f"°{(scale[1] or scale[2]).upper()}"

    def spelled(self, word: str) -> str | None:
        """A word as ``Unit`` reads it, or None if it is no unit. The question's own may be misspelt or cut short."""
        lower = word.lower()
        one = nouns.singular(lower)
        if word in "$€£¥%°" or word.startswith("°"):
            return word
        if self._degrees and lower in ("c", "f"):
            return word.upper()
        if lower in _SHORT_SCALES and "kelvin" not in self.own:
            return _SHORT_SCALES[lower]
        if word == "t" and (ton := next((own for own in self.own if own in ("tonne", "ton")), None)):
            return ton
        if one == "pound" and re.search("£|sterling|GBP", " ".join(self.units)):
            return "£"
        if one in self.own or one in _MODIFIERS or word == "s":
            return word
        if (
            lower in _JOINING
            or lower in words.labels("")
            or (words.is_listed(lower) and one not in ("point", "unit", "min"))
        ):
            return None
        if known := next((each for each in (word, lower) if is_familiar(each)), None):
            return known
        close = difflib.get_close_matches(one, self.own, n=1, cutoff=0.8) if len(one) > 3 else []
        return next((own for own in self.own if own in close or _abbreviates(lower, own + "s")), None)

    def written_out(self, unit: Unit) -> Unit | None:
        """A unit with each lone letter taken for the question's own word that starts so: minutes for m."""
        initials = {word[0]: word for word in self.own}
        text = re.sub(r"\b[a-z]\b", lambda letter: initials.get(letter[0], letter[0]), str(unit))
        return None if text == str(unit) else read_unit(text)

    def unit(self, parts: list[str]) -> Unit | None:
        """The unit that some spelled words make. Bare degrees are the question's own."""
        text = " ".join(parts)
        if self._degrees:
            text = re.sub(r"(?:°|\bdeg(?:rees?)?\b)(?! ?[CFcf])", self._degrees, text)
            text = re.sub(r"(?:(?:°|\bdeg(?:rees?)?) ?|(?<!°)\b)([CF])\b", r"°\1", text)
        return read_unit(re.sub(r"\^ (- )?", lambda power: "^-" if power[1] else "^", text).replace(" ^", "^"))
