"""Our two private Pint registries. Pint is imported only when one of them is needed.

The first is Pint's default one, which supplies exact factors for the physical units that we
allow. The second holds the quantities that we hand out: it has only those units and the
user's nouns, so that a 'point' is never a length.
"""

from __future__ import annotations

import math
import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from symreg.errors import UnitError
from symreg.units import vocabulary
from symreg.units.phrases import LOGARITHM, Meaning

_DEFINING = threading.Lock()
_SCALE_WORDS = {Fraction(scale): word for word, scale in vocabulary.SCALES.items()} | {Fraction(1, 100): "percent"}
_NOUNS: dict[str, str] = {}  # each noun's name in the second registry


# Pint's registry takes longer to load than most commands take to run, so a test holds these few sizes to it instead.
_EVERYDAY: dict[tuple[tuple[str, int], ...], dict[str, str]] = {
    (("second", 1),): {"second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"}
    | {"month": "2629800", "year": "31557600"},
    (("meter", 1),): {"meter": "1", "millimeter": "0.001", "centimeter": "0.01", "kilometer": "1000"}
    | {"inch": "0.0254", "foot": "0.3048", "mile": "1609.344"},
    (("meter", 2),): {"hectare": "1e4"},
    (("meter", 3),): {"liter": "1e-3", "milliliter": "1e-6", "gallon": "0.003785411784"},
    (("kilogram", 1),): {"kilogram": "1", "gram": "1e-3", "milligram": "1e-6", "metric_ton": "1000"}
    | {"pound": "0.45359237"},
    (("kelvin", 1),): {"kelvin": "1", "degree_Celsius": "1", "degree_Fahrenheit": "5/9"},
    (("kilogram", 1), ("meter", 2), ("second", -2)): {"joule": "1", "kilowatt_hour": "3.6e6"},
}
SIZES = {name: Meaning.of(Fraction(size), base) for base, own in _EVERYDAY.items() for name, size in own.items()}
ZEROS_IN_KELVIN = {
    "kelvin": Fraction(0),
    "degree_Celsius": Fraction("273.15"),
    "degree_Fahrenheit": Fraction("459.67") * 5 / 9,
}


@cache
def _reference() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def _in_base_units(name: str) -> Meaning:
    if name in SIZES:
        return SIZES[name]
    factor, base = _reference().get_base_units(name, check_nonmult=False)
    return Meaning.of(Fraction(factor), (1 * base).unit_items())


@lru_cache(maxsize=4096)
def reduced(meaning: Meaning) -> Meaning:
    """The same unit in base units and nouns."""
    result = Meaning(meaning.scale, nouns(meaning))
    for atom, power in meaning.atoms:
        if atom in vocabulary.PHYSICAL:
            result *= _in_base_units(atom) ** power
        elif atom[0].isdigit():
            result *= Meaning(Fraction(atom)) ** power
    return result


def nouns(meaning: Meaning) -> tuple[tuple[str, Fraction], ...]:
    """The atoms that are dimensions of their own."""
    return tuple(
        (atom, power)
        for atom, power in meaning.atoms
        if not (atom in vocabulary.PHYSICAL or atom[0].isdigit() or atom.startswith(LOGARITHM))
    )


def may_be_a_number(meaning: Meaning) -> bool:
    """False where no size is needed to tell: a noun is left, or a physical unit with none to cancel it."""
    return not nouns(meaning) and sum(atom in vocabulary.PHYSICAL for atom, _ in meaning.atoms) != 1


def _closed(operation: str) -> Any:
    def method(*operands: Any) -> Any:
        result = getattr(Fraction, operation)(*operands)
        return _Printable(result) if isinstance(result, Fraction) else result

    return method


class _Printable(Fraction):
    """Pint formats exponents with 'n', which Fraction refuses. These stay printable through arithmetic."""

    __add__, __radd__, __sub__, __rsub__ = map(_closed, ("__add__", "__radd__", "__sub__", "__rsub__"))
    __mul__, __rmul__, __neg__, __abs__ = map(_closed, ("__mul__", "__rmul__", "__neg__", "__abs__"))

    def __format__(self, spec: str) -> str:
        return str(self) if spec in ("", "n") else format(float(self), spec)


@cache
def _quantities() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(None, non_int_type=_Printable)
    bases = {atom for name in vocabulary.PHYSICAL for atom, _ in _in_base_units(name).atoms}
    for base in bases - vocabulary.PHYSICAL.keys():
        registry.define(f"{base} = [{base}]")
    for name in sorted(vocabulary.PHYSICAL, key=lambda name: name not in bases):
        meaning = _in_base_units(name)
        definition = " * ".join([str(meaning.scale), *(f"{atom} ** {power}" for atom, power in meaning.atoms)])
        if name in bases:
            dimension = dict(_reference().get_dimensionality(name))
            definition = next(iter(dimension))
        elif name in vocabulary.TEMPERATURES:
            definition += f"; offset: {ZEROS_IN_KELVIN[name]}"
        symbols = [symbol for symbol in vocabulary.PHYSICAL[name][1].split() if symbol.isidentifier()]
        registry.define(" = ".join([name, definition, *symbols]))
    for scale, word in _SCALE_WORDS.items():
        registry.define(f"{word} = {scale}")
    return registry


def quantity(magnitude: Any, factors: Iterable[tuple[Meaning, Fraction]], *, reading: bool) -> Any:
    """A Pint quantity. A temperature that is not a reading becomes one of Pint's delta units."""
    registry = _quantities()
    powers: defaultdict[str, Fraction] = defaultdict(Fraction)
    for meaning, outer in factors:
        if meaning.scale in _SCALE_WORDS:
            powers[_SCALE_WORDS[meaning.scale]] += outer
        elif meaning.scale != 1:
            magnitude *= meaning.scale**outer
        for atom, power in meaning.atoms:
            if atom[0].isdigit():
                magnitude *= Fraction(atom) ** (power * outer)
            elif atom in vocabulary.TEMPERATURES - {"kelvin"} and not reading:
                powers["delta_" + atom] += power * outer
            elif not atom.startswith(LOGARITHM):
                powers[atom if atom in vocabulary.PHYSICAL else _noun(registry, atom)] += power * outer
    units = registry.UnitsContainer({name: _Printable(power) for name, power in powers.items() if power})
    return registry.Quantity(_Printable(magnitude) if isinstance(magnitude, Fraction) else magnitude, units)


def _noun(registry: Any, noun: str) -> str:
    """Define a noun as a dimension. Only ASCII letters and digits of it reach Pint."""
    with _DEFINING:
        if noun not in _NOUNS:
            name = re.sub(r"[^A-Za-z0-9]", lambda match: f"u{ord(match[0]):x}", noun)
            while name in _NOUNS.values() or name.lower() in ("nan", "inf", "dimensionless", "per"):
                name += "_"
            registry.define(f"{name} = [noun_{name}]")
            _NOUNS[noun] = name
        return _NOUNS[noun]


def is_quantity(value: object) -> bool:
    return hasattr(value, "to_tuple") and hasattr(value, "magnitude")


@dataclass(frozen=True)
class ForeignAtom:
    """One name in the unit of a quantity from any registry."""

    name: str
    power: Fraction
    is_difference: bool
    definition: Meaning | None  # in that registry's base units; None if it is no multiple of them


def foreign_atoms(value: Any) -> list[ForeignAtom]:
    atoms = []
    for name, power in value.to_tuple()[1]:
        if not isinstance(name, str):
            raise UnitError(f"cannot read the unit of {value!r}")
        plain = name.removeprefix("delta_")
        noun = next((noun for noun, own in _NOUNS.items() if own == plain), plain)
        definition = _definition(value.__class__, name)
        atoms.append(ForeignAtom(noun, Fraction(power).limit_denominator(1000), plain != name, definition))
    return atoms


@lru_cache(maxsize=256)
def _definition(quantity_class: Any, name: str) -> Meaning | None:
    """What a quantity's own registry says that a name means. The registry is reached through the quantity's class."""
    zero, one = (quantity_class.from_tuple((size, ((name, 1),))).to_root_units() for size in (0, 1))
    if zero.magnitude != 0 or not 0 < one.magnitude < math.inf:
        return None  # a scale with an offset, or a logarithmic one
    powers = ((base, Fraction(power).limit_denominator(1000)) for base, power in one.to_tuple()[1])
    return Meaning.of(_exact(one.magnitude), powers)


def _exact(factor: Any) -> Fraction:
    """The number that a registry's float stands for: 5/9, or a decimal of up to 14 digits."""
    if not isinstance(factor, float):
        return Fraction(factor)
    simple = Fraction(factor).limit_denominator(1000)
    return simple if math.isclose(simple, factor, rel_tol=1e-15) else Fraction(f"{factor:.14g}")


def is_as_defined(name: str, definition: Meaning) -> bool:
    """Whether a registry gives one of our units the size that Pint does, to within the rounding of floats."""
    if name not in vocabulary.PHYSICAL and not (name in vocabulary.DERIVED and name in _reference()):
        return False
    own = _in_base_units(name)
    return own.atoms == definition.atoms and math.isclose(own.scale, definition.scale, rel_tol=1e-12)


def nearest_physical(definition: Meaning) -> tuple[Fraction, str] | None:
    """A definition as a multiple of one of our physical units, choosing the multiple that is shortest to write."""
    alike = (name for name in vocabulary.PHYSICAL if _in_base_units(name).atoms == definition.atoms)
    multiples = [(definition.scale / _in_base_units(name).scale, name) for name in alike]
    multiples = [each for each in multiples if each[1] == "kelvin" or each[1] not in vocabulary.TEMPERATURES]
    return min(multiples, key=lambda each: (each[0].denominator, each[0].numerator), default=None)
