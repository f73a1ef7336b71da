"""Which words of an answer make its unit, and how that unit converts."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from symreg.errors import UnitError
from symreg.notation.conversion import Conversion
from symreg.teaching.grading.reading import words
from symreg.units import Unit, is_familiar, nouns, vocabulary
from symreg.units.phrases import LOGARITHM, Meaning

# Pint's registry takes longer to load than a class takes to mark, so the commonest units have their sizes here.
_ENERGY = (("gram", 1), ("meter", 2), ("second", -2))
EVERYDAY = {
    (("second", 1),): {"second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"}
    | {"month": "2629800", "year": "31557600"},
    (("meter", 1),): {"meter": "1", "millimeter": "0.001", "centimeter": "0.01", "kilometer": "1000"}
    | {"inch": "0.0254", "foot": "0.3048", "mile": "1609.344"},
    (("meter", 2),): {"hectare": "1e4"},
    (("meter", 3),): {"liter": "1e-3", "milliliter": "1e-6", "gallon": "0.003785411784"},
    (("gram", 1),): {"gram": "1", "milligram": "0.001", "kilogram": "1000", "metric_ton": "1e6", "pound": "453.59237"},
    (("degree_Celsius", 1),): {"degree_Celsius": "1"},
    _ENERGY: {"joule": "1e3", "kilowatt_hour": "3.6e9"},
}
_SIZES = {atom: (base, size) for base, own in EVERYDAY.items() for atom, size in own.items()}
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
    """None if the units measure different things. Pint is loaded only for the rarer physical units."""
    try:
        ratio = own._meaning * other._meaning**-1
        atoms = [atom for atom, _ in ratio.atoms]
        if any(atom not in vocabulary.PHYSICAL and not re.match(rf"\d|{LOGARITHM}", atom) for atom in atoms):
            return None
        if len(atoms) == 1 and atoms[0] in vocabulary.PHYSICAL:
            return None
        if not atoms or any(atom not in _SIZES or power.denominator > 1 for atom, power in ratio.atoms):
            return Conversion.between(own, other, reading=reading)
        for atom, power in ratio.atoms:
            base, size = _SIZES[atom]
            ratio *= Meaning.of(Fraction(size), [(atom, -1), *base]) ** power
        return None if ratio.atoms or not own._counts_the_same_as(other) else Conversion(ratio.scale)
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
