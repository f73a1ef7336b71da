"""The units in a problem: those of x and y follow from the givens, and every other quantity's from them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symreg.algebra.numeric.gram import Gram
from symreg.catalogue.quantities import QUANTITIES
from symreg.catalogue.settings import Setting
from symreg.errors import UnitError, require_mapping
from symreg.units import Unit

_AXES = "xyzew"  # the predictor, the response, a second predictor, the estimate, and a response before its logarithm
# These are converted to the units of the other givens, and set a unit only where none of those does.
_INPUTS = ("x_0", "z_0", "change", "observed", "null", "mu_0", "margin")
_SLOPE = (-1, 1, 0, 0, 0)  # y per x, as powers of the axes
Powers = tuple[int, ...]


def _powers_of(axis: str) -> Powers:
    return tuple(int(axis == own) for own in _AXES)


def _axes_of_rate(unit: Unit) -> list[tuple[Powers, Unit]]:
    """The units of y and of x in a slope's, such as 'dollars per hour'."""
    above, below = unit._as_a_rate() or (None, None)
    return [] if above is None or below is None else [(_powers_of("y"), above), (_powers_of("x"), below)]


@dataclass
class Measures:
    """``basis`` holds independent powers of x, y, z, e and w, each with the unit that it was given."""

    setting: Setting
    basis: list[tuple[Powers, Unit]] = field(default_factory=list)

    @staticmethod
    def of(setting: Setting, given: Mapping[str, Unit], of_axes: Mapping[str, Unit]) -> Measures:
        """The simplest quantities decide: s_x in hours goes before a slope per minute, and that before x_0 in days."""
        measures = Measures(setting)
        if not setting.tags.isdisjoint({"logit", "logs"}):
            of_axes = {**of_axes, **({"w": of_axes["y"]} if "y" in of_axes else {}), "y": Unit()}
            given = {name: unit for name, unit in given.items() if not unit.converts_to(Unit())}
        carried = {name: (measures.powers(name), unit) for name, unit in given.items()}
        simplest = sorted(carried, key=lambda name: sum(map(abs, carried[name][0])))
        levels = [carried[name] for name in simplest if name not in _INPUTS and sum(map(bool, carried[name][0])) == 1]
        rates = [part for powers, unit in carried.values() if powers == _SLOPE for part in _axes_of_rate(unit)]
        stated = [(_powers_of(axis), unit) for axis, unit in of_axes.items()]
        for powers, unit in (*stated, *levels, *rates, *map(carried.__getitem__, simplest)):
            if any(powers) and measures._weights(powers) is None:
                measures.basis.append((powers, unit))
        return measures

    def powers(self, name: str) -> Powers:
        own, estimate = QUANTITIES[name].unit, QUANTITIES[self.setting.name("estimate")].unit
        return tuple(own.get(axis, 0) * (axis != "e") + own.get("e", 0) * estimate.get(axis, 0) for axis in _AXES)

    def is_reading(self, name: str) -> bool:
        own = QUANTITIES[name]
        return own.reading and ("e" not in own.unit or QUANTITIES[self.setting.name("estimate")].reading)

    def unit(self, name: str) -> Unit | None:
        """None if the givens do not determine it."""
        if not any(powers := self.powers(name)):
            return Unit("percent" if QUANTITIES[name].range == "percent" else "")
        if (weights := self._weights(powers)) is None:
            return None
        parts = [(own, unit**weight) for (own, unit), weight in zip(self.basis, weights, strict=True) if weight]
        if len(parts) == 1:
            return parts[0][1] if all(weight.denominator == 1 for weight in weights) else parts[0][1]._reduced()
        unit = math.prod((unit for _, unit in sorted(parts, reverse=True, key=lambda part: part[0][1])), start=Unit())
        if all(sum(map(bool, own)) == 1 for own, _ in parts):
            return unit
        if unit.is_unconverted:
            raise UnitError(f"{name} would be in {unit}", hint="Give the quantities in matching units.")
        return unit._reduced()

    def _weights(self, powers: Powers) -> tuple[Fraction, ...] | None:
        return _weights(tuple(own for own, _ in self.basis), powers)


@lru_cache(maxsize=1024)
def _weights(basis: tuple[Powers, ...], powers: Powers) -> tuple[Fraction, ...] | None:
    """The exponents of the basis whose product has these powers, or None if no product has."""
    count = len(basis)
    if not count:
        return None
    coefficients, rest = Gram.of_columns([*basis, powers]).regression(count, on=range(count))
    return None if rest else tuple(coefficients)


def units_of_axes(units: Mapping[Any, object] | None) -> dict[str, Unit]:
    """A user's units for x, y and z."""
    require_mapping("units", units)
    found = {str(axis).lower(): Unit(unit) for axis, unit in (units or {}).items()}  # type: ignore[arg-type]
    if not found.keys() <= set("xyz"):
        raise UnitError("units= gives the units of x and y", hint="Any other quantity takes one as in mse='4 m^2'.")
    return found
