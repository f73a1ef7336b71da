"""A key, read into the trees, units and names against which answers are compared."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.notation.tree import Node
from symreg.teaching.grading.key import Key
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount, Scanner, read
from symreg.teaching.grading.reading.unit_words import UnitWords, conversion, read_unit
from symreg.teaching.grading.rounding import agreement, value_of
from symreg.units import Unit

RATIOS = ("odds_ratio", "rate_ratio", "relative_risk")
SLOPES = ("slope", "coefficient", "marginal_effect", "slope_at")
CHANGES = (*SLOPES, "change", "change_in_fitted", "percent_change", "elasticity", "mean_difference")
POINTS = ("turning_point", "crossing_point")


@dataclass(frozen=True)
class Question:
    key: Key

    @property
    def quantity(self) -> str:
        return self.key.topic.quantity

    @cached_property
    def unit(self) -> Unit | None:
        return None if self.key.unit is None else Unit(self.key.unit)

    @cached_property
    def predictors(self) -> dict[str, Unit | None]:
        return {name: read_unit(unit) if unit else None for name, unit in self.key.topic.predictors}

    @cached_property
    def terms(self) -> dict[str, str]:
        return dict(self.key.topic.coefficients)

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset([*self.predictors, *self.terms, *dict(self.key.topic.given), *self.key.names])

    def formula(self, text: str) -> Node:
        return read(text, self.known)

    @cached_property
    def given(self) -> dict[str, Node]:
        return {name: tree.Group(self.formula(value)) for name, value in self.key.topic.given}

    @cached_property
    def values(self) -> dict[str, Fraction]:
        """The value of each name, and of each quantity, that may be mentioned on the way."""
        given = {name: value for name, node in self.given.items() if (value := value_of(node)) is not None}
        return dict(self.key.topic.others) | given

    @cached_property
    def scanner(self) -> Scanner:
        topic = self.key.topic
        names = {words.folded(name): name for name in sorted(self.known)}
        for name, unit in topic.predictors if self.key.kind == "formula" else ():
            if name not in self.key.names:
                continue
            # In a formula, 'hours' stands for the one predictor that is measured in them, and x for the only one.
            own = re.findall(r"\w+$", unit) if [each for _, each in topic.predictors].count(unit) == 1 else []
            names = dict.fromkeys([*own, *["x"] * (len(topic.predictors) == 1)], name) | names
        units = UnitWords((self.key.unit or "", *(unit for _, unit in topic.predictors)))
        is_ratio = self.quantity in RATIOS and self.key.kind == "number"
        return Scanner(tuple(names.items()), units, "ratio" if is_ratio else self.key.kind)

    def number(self, amount: Amount) -> Fraction | None:
        """An amount's value, with the question's values put in for its names."""
        if amount.value is None:
            return None
        return value_of(tree.substitute(amount.value, self.given) if tree.names(amount.value) else amount.value)

    def scale(self, unit: Unit | None) -> Conversion | None:
        """From the key's unit to a student's, if it converts. Where the key has none, only 'thousand' or % counts."""
        if unit is None or (self.unit is None and str(unit).startswith("unit")):
            return Conversion()
        if self.unit is None:
            return Conversion(1 / unit.scale)
        if (wording := str(unit)) not in self._scales:
            self._scales[wording] = conversion(self.unit, unit, reading=self.key.is_reading)
        return self._scales[wording]

    @cached_property
    def _scales(self) -> dict[str, Conversion | None]:
        """Those found so far, by wording, since hashing a Unit loads Pint."""
        return {}

    def inputs(self, amount: Amount) -> list[tuple[str, Fraction]]:
        """Each predictor in whose unit an amount could be, with its value in that unit."""
        value = self.number(amount)
        if value is None:
            return []
        if amount.unit is None or str(amount.unit).startswith("unit"):
            return [(name, value) for name in self.predictors]
        scales = {name: conversion(amount.unit, own or amount.unit) for name, own in self.predictors.items()}
        return [(name, scale.of_number(value)) for name, scale in scales.items() if scale]

    def mentions(self, amount: Amount) -> bool:
        """Whether an amount is, or rounds, a value of the question: an input, a coefficient, or one on the way."""
        if amount.value is None or (own := self.number(amount)) is None:
            return False
        if any(value in self.values.values() for _, value in self.inputs(amount)):
            return True
        scales = (
            [Conversion()]
            if amount.unit is None
            else [Conversion(1 / amount.unit.scale), self.scale(amount.unit) or Conversion()]
        )
        values = (scale.of_number(value) for scale in dict.fromkeys(scales) for value in self.values.values())
        low, high = sorted((own * 9 / 10, own * 11 / 10))
        near = (value for value in values if low <= value <= high)  # most are not, and this is quick
        return any(agreement(amount.value, tree.number(value)) >= 2 for value in near)
