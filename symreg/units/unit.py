"""A unit that keeps its author's wording."""

from __future__ import annotations

import contextlib
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from symreg.errors import UnitError
from symreg.units import nouns, pint_units, vocabulary
from symreg.units.phrases import LOGARITHM, Meaning, Phrase, read_phrase

_Factor = tuple[Phrase, Fraction]
_WRITTEN_POWERS = {
    2: re.compile(r"\b(?:squared?|sq\.?) | squared\b|(?:\^|\*\*) ?2\b|²|(?<=[a-z])2\b", re.IGNORECASE),
    3: re.compile(r"\b(?:cubic|cubed) | cubed\b|(?:\^|\*\*) ?3\b|³|(?<=[a-z])3\b", re.IGNORECASE),
}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Unit:
    """A unit, read from the words that authors use.

    Units are equal when their dimensions and scales agree. They keep their wording all the same.

    >>> Unit("minutes") / Unit("hours") ** 2
    Unit('minutes per squared hour')
    >>> Unit("points") / Unit("points")
    Unit('points per point')
    >>> Unit("$1000s") == Unit("thousands of dollars")
    True
    """

    _factors: tuple[_Factor, ...]
    _meaning: Meaning
    _definition: Unit | None = None  # what the Pint registry that it came from says it is, as of a kilovolt

    def __init__(self, text: str | Unit = "") -> None:
        if isinstance(text, Unit):
            self._set(text._factors, text._definition)
        elif isinstance(text, str):
            phrase = read_phrase(text)
            self._set(((phrase, Fraction(1)),) if phrase.text not in ("", "1") else ())
        elif pint_units.is_quantity(quantity := _times_one(text)):
            own = Unit.of_quantity(quantity)[0]
            self._set(own._factors, own._definition)
        else:
            raise UnitError(f"{text!r} is not a unit", hint="Give its name as text, such as 'hours'.")

    def _set(self, factors: tuple[_Factor, ...], definition: Unit | None = None) -> None:
        object.__setattr__(self, "_definition", definition)
        object.__setattr__(self, "_factors", factors)
        object.__setattr__(self, "_meaning", _meaning_of(factors))

    @staticmethod
    def _of(factors: tuple[_Factor, ...]) -> Unit:
        merged: dict[tuple[Phrase, bool], Fraction] = {}
        for phrase, power in factors:
            key = phrase, power > 0  # the same words above and below the line do not cancel
            merged[key] = merged.get(key, Fraction(0)) + power
        unit = Unit()
        unit._set(tuple((phrase, power) for (phrase, _), power in merged.items() if power))
        return unit

    @staticmethod
    def of_quantity(quantity: Any) -> tuple[Unit, bool]:
        """The unit of a Pint quantity from any registry, and whether Pint calls it a difference."""
        atoms = pint_units.foreign_atoms(quantity)
        unit, definition, is_usual = Unit(), Unit(), True
        for atom in atoms:
            worded, defined = _of_atom(atom)
            unit, definition = unit * worded**atom.power, definition * defined**atom.power
            is_usual &= defined is worded and defined == _of_pint_name(atom.name)
        unit._set(unit._factors, None if is_usual else definition)
        return unit, any(atom.is_difference for atom in atoms)

    def __mul__(self, other: Unit) -> Unit:
        return Unit._of(self._factors + other._factors)

    def __truediv__(self, other: Unit) -> Unit:
        return self * other**-1

    def __pow__(self, power: int | Fraction) -> Unit:
        factors = self._factors if power.denominator == 1 else map(_without_written_power, self._factors)
        return Unit._of(tuple((phrase, own * power) for phrase, own in factors))

    def cancelled(self) -> Unit:
        """The same unit, without the words that stand both above and below the line."""
        totals = {phrase: sum(k for own, k in self._factors if own == phrase) for phrase, _ in self._factors}
        return Unit._of(tuple((phrase, Fraction(power)) for phrase, power in totals.items()))

    def _reduced(self) -> Unit:
        """The shortest wording in one or two of its own words: 'points per hour' for 'hour-points per squared hour'."""
        words = dict.fromkeys(re.split(r" per |[/×()]|(?<=[a-z])-|\bsquared |\^\d+", str(self)))
        parts = []
        for word in filter(None, map(str.strip, words)):
            with contextlib.suppress(UnitError):
                parts.append(_in_the_plural(word))
        pairs = [a * b**power for a in parts for b in parts for power in (1, -1, -2)]
        equal = (unit for unit in (Unit(), *parts, *pairs) if unit == self and str(unit))
        return min((self.cancelled(), *equal), key=lambda unit: len(str(unit)))

    def _as_a_rate(self) -> tuple[Unit, Unit] | None:
        """What stands before and after its last 'per' or slash, if it is their ratio."""
        if (words := re.fullmatch(r"(?:(.*\S) ?)?(?:\bper |/)(.+)", str(self))) is None:
            return None
        with contextlib.suppress(UnitError):
            above, below = Unit(words[1] or ""), _in_the_plural(words[2])
            return (above, below) if above / below == self else None
        return None

    def logarithm(self, base: str = "") -> Unit:
        """The unit of a logarithm, such as 'log dollars'. It has no dimension."""
        return Unit(f"log{base} {_bracketed(str(self))}") if self._factors else self

    def scaled(self, factor: str) -> Unit:
        """A multiple of this unit, such as '4 hours'."""
        return Unit(f"{factor} {_bracketed(str(self))}")

    def raised_to(self, power: str) -> Unit:
        """This unit to a power such as j or j-1."""
        exponent = power if power.isalpha() else f"({power})"
        return Unit(f"{_bracketed(str(self))}^{exponent}") if self._factors else self

    @staticmethod
    def of_unknown(name: str) -> Unit:
        """Whatever a variable or a function is measured in, as in 'dollars per unit of x_j'."""
        words = re.sub(r"[{}]", "", name).replace(",", "_")
        meaning = Meaning.of(1, [(f"unit of {words}", 1)])
        return Unit._of(((Phrase(f"units of {words}", f"unit of {words}", meaning), Fraction(1)),))

    def _origin(self) -> object:
        """What zero means, for units whose zero is a convention."""
        if self.is_temperature:
            return pint_units.ZEROS_IN_KELVIN[self._meaning.atoms[0][0]] or None
        atoms = self._meaning.atoms
        return atoms[0][0] if len(atoms) == 1 and atoms[0][0].startswith(LOGARITHM) else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Unit):
            return NotImplemented
        if self._meaning == other._meaning:
            return True
        if not pint_units.may_be_a_number(self._meaning * other._meaning**-1):
            return False
        same_size = pint_units.reduced(self._meaning) == pint_units.reduced(other._meaning)
        origins = self._origin(), other._origin()
        if not (self.is_temperature and other.is_temperature) and None in origins:
            return same_size
        return same_size and origins[0] == origins[1]

    def __hash__(self) -> int:
        return hash(pint_units.nouns(self._meaning))

    @property
    def scale(self) -> Fraction:
        """The number in its wording: 10 for 'tens of customers'."""
        return self._meaning.scale

    @property
    def is_foreign(self) -> bool:
        """Whether its size comes from someone's Pint registry, so that its words alone do not give it."""
        return self._definition is not None

    @property
    def is_temperature(self) -> bool:
        atoms = self._meaning.atoms
        return len(atoms) == 1 and atoms[0][0] in vocabulary.TEMPERATURES and atoms[0][1] == 1

    @property
    def is_dimensionless(self) -> bool:
        return pint_units.may_be_a_number(self._meaning) and not pint_units.reduced(self._meaning).atoms

    @property
    def is_unconverted(self) -> bool:
        """Whether it measures one thing in two ways, as 'km/h × minutes' and 'millions per thousand' do."""
        atoms = self._meaning.atoms if len(self._meaning.atoms) > len(pint_units.nouns(self._meaning)) + 1 else ()
        kinds = [
            frozenset(base for base, _ in pint_units.reduced(Meaning(atoms=((atom, Fraction(1)),))).atoms)
            for atom, _ in atoms
        ]
        scales = {phrase.meaning.scale for phrase, _ in self._factors} - {1}
        return len(set(kinds)) < len(kinds) or len(scales) > 1

    @property
    def is_physical(self) -> bool:
        """Whether it is made only of physical units, so that its dimension is beyond doubt."""
        return all(atom in vocabulary.PHYSICAL for atom, _ in self._meaning.atoms)

    @property
    def is_familiar(self) -> bool:
        """Whether every noun in it is on our list, so that none is likely to be a variable's name."""
        known = vocabulary.PHYSICAL.keys() | vocabulary.FAMILIAR_NOUNS
        return all(atom in known for atom, _ in self._meaning.atoms)

    def factor_to(self, target: Unit) -> Fraction:
        """How many of the target make one of this unit, for a step or a difference."""
        target = Unit(target)
        if target._factors == self._factors and not (self._definition or target._definition):
            return Fraction(1)
        ratio = self._meaning * target._meaning**-1
        logarithms = [atom for atom, _ in ratio.atoms if atom.startswith(LOGARITHM)]
        if ratio.atoms and pint_units.may_be_a_number(ratio):
            ratio = pint_units.reduced(ratio)
        if ratio.atoms and all(atom[0].isdigit() for atom, _ in ratio.atoms):
            raise UnitError(f"the factor from {self} to {target} is irrational")
        if ratio.atoms and (self._definition or target._definition):
            with suppress(UnitError):
                return (self._definition or self).factor_to(target._definition or target)
        if ratio.atoms or len(logarithms) > 1 or not self._counts_the_same_as(target):
            raise UnitError(
                f"cannot convert {str(self) or 'a pure number'} to {str(target) or 'a pure number'}",
                hint=f"Give the value in {target}, or in a unit of the same kind." if str(target) else "",
            )
        return ratio.scale

    def _counts_the_same_as(self, target: Unit) -> bool:
        """False of 'hours of study' and 'hours of sleep'. Plain 'hours' agree with both."""
        own, other = ({word for phrase, _ in unit._factors for word in phrase.qualifiers} for unit in (self, target))
        return own <= other or other <= own

    def converts_to(self, target: Unit) -> bool:
        try:
            self.factor_to(target)
        except UnitError:
            return False
        return True

    @property
    def _has_offset(self) -> bool:
        """Whether its zero is a convention, as that of °C is."""
        return bool(self.offset_to(Unit("kelvin")))

    def offset_to(self, target: Unit) -> Fraction:
        """What this unit's zero reads on the target's scale. Only temperatures have an offset."""
        target = Unit(target)
        if not (self.is_temperature and target.is_temperature) or self._meaning == target._meaning:
            return Fraction(0)
        own, other = (pint_units.ZEROS_IN_KELVIN[unit._meaning.atoms[0][0]] for unit in (self, target))
        return (own - other) * Unit("kelvin").factor_to(target)

    def quantity(self, magnitude: object, *, reading: bool = True) -> Any:
        """So many of this unit, as a Pint quantity."""
        factors = [(phrase.meaning, power) for phrase, power in self._factors]
        return pint_units.quantity(magnitude, factors, reading=reading and self.is_temperature)

    def wording(self, *, singular: bool = False) -> str:
        above = [factor for factor in self._factors if factor[1] > 0]
        below = [(phrase, -power) for phrase, power in self._factors if power < 0]
        if below and len(above) == 1 and above[0][1] == 1:
            top = above[0][0].singular if singular else above[0][0].text
        else:
            top = _joined(above, " × ", singular=singular, alone=len(self._factors) == 1)
        return f"{top} per {_joined(below, ' per ', singular=True)}".strip() if below else top

    @cached_property
    def _text(self) -> str:
        return self.wording()

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Unit({str(self)!r})"


@lru_cache(maxsize=1024)
def _meaning_of(factors: tuple[_Factor, ...]) -> Meaning:
    return math.prod((phrase.meaning**power for phrase, power in factors), start=Meaning())


def _of_pint_name(name: str) -> Unit:
    words, symbols = vocabulary.PHYSICAL.get(name, (name.replace("_", " "), ""))
    return Unit((words or symbols).split(",")[0])


def _of_atom(atom: pint_units.ForeignAtom) -> tuple[Unit, Unit]:
    """A registry's unit as we word it, and as that registry defines it.

    The definition wins over a name that means something else to us. Only a noun such as 'point' is never a length.
    """
    named, definition = _of_pint_name(atom.name), atom.definition
    if definition is None or atom.name in vocabulary.FAMILIAR_NOUNS:
        return named, named
    if pint_units.is_as_defined(atom.name, definition):
        return named, named
    defined = _of_definition(definition)
    if defined == named or definition == Meaning.of(1, [(atom.name, 1)]):
        return named, named
    is_redefined = defined.converts_to(named) or atom.name in vocabulary.PHYSICAL or defined.is_temperature
    return defined if is_redefined else named, defined


def _of_definition(definition: Meaning) -> Unit:
    """Such as 'units of 360 days'."""
    if nearest := pint_units.nearest_physical(definition):
        scale, base = nearest[0], _of_pint_name(nearest[1])
    else:
        bases = (_of_pint_name(name) ** power for name, power in definition.atoms)
        scale, base = definition.scale, math.prod(bases, start=Unit())
    if scale == 1:
        return base
    size = f"{float(scale):.15g} {_bracketed(str(base))}" if str(base) else f"{float(scale):.15g}"
    return Unit._of(((Phrase(f"units of {size}", f"unit of {size}", Meaning(scale) * base._meaning), Fraction(1)),))


def _times_one(value: Any) -> object:
    return 1 * value if hasattr(value, "dimensionality") and not hasattr(value, "magnitude") else None


def _bracketed(text: str) -> str:
    return text if text.isalpha() or len(text) == 1 else f"({text})"


def _in_the_plural(word: str) -> Unit:
    own, many = Unit(word), Unit(nouns.plural(word))
    return many if many == own and many.is_familiar else own


def _without_written_power(factor: _Factor) -> _Factor:
    """'hours' to the power 2 for 'squared hours', so that a root can cancel the power."""
    phrase, power = factor
    for own, written in _WRITTEN_POWERS.items():
        for count in (1, 0):  # once for 'squared square metres', and everywhere for 'm² per s²'
            text = written.sub("", phrase.text, count=count).strip()
            with suppress(UnitError):
                base = read_phrase(text[1:-1] if re.fullmatch(r"\([^()]+\)", text) else text)
                if text != phrase.text and base.meaning**own == phrase.meaning:
                    return base, power * own
    return factor


def _is_ratio(phrase: Phrase) -> bool:
    return re.search(r"/|\bper\b", phrase.text) is not None


def _raised(phrase: Phrase, power: Fraction, *, singular: bool) -> str:
    text = phrase.singular if singular else phrase.text
    if power == 1:
        return f"({text})" if _is_ratio(phrase) else text
    prefix = {Fraction(2): "squared", Fraction(3): "cubed", Fraction(1, 2): "square root"}.get(power)
    if (
        prefix
        and (len(text) > 2 or text in vocabulary.CURRENCY_SIGNS)
        and not re.search(r"[/^(×]|\bper\b|\bof\b", phrase.singular)
    ):
        try:
            if read_phrase(f"{prefix} {text}").meaning == phrase.meaning**power:
                return f"{prefix} {text}"
        except UnitError:
            pass  # too long to read back with the prefix, so it gets an exponent
    return f"{_bracketed(text)}^{power if power.denominator == 1 else f'({power})'}"


def _joined(factors: list[_Factor], separator: str, *, singular: bool, alone: bool = False) -> str:
    """Word a product: 'hour-year', 'degree-Celsius percentage-point', or factor by factor."""
    if alone and factors and factors[0][1] == 1:
        return factors[0][0].singular if singular else factors[0][0].text
    last = len(factors) - 1
    words = [_raised(*factor, singular=singular or at < last) for at, factor in enumerate(factors)]
    if len(words) > 1 and all(
        power == 1 and phrase.meaning.scale <= 1 and re.fullmatch(r"[^\W\d_]+(?:[ -][^\W\d_]+)?|°[CF]", phrase.text)
        for phrase, power in factors
    ):
        all_long = all(re.search("[ -]", word) for word in words)
        compound = (" " if all_long else "-").join(word.replace(" ", "-") for word in words)
        product = Meaning()
        for phrase, _ in factors:
            product *= phrase.meaning
        if pint_units.reduced(read_phrase(compound).meaning * product**-1) == Meaning():
            return compound
    return separator.join(words)
