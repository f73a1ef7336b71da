"""How an answer behaves as a value: it prints, converts, rounds and compares."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import sympy

from symreg.errors import ModelError, UnitError
from symreg.notation import numbers, printing
from symreg.notation.from_sympy import fraction_of
from symreg.units import Unit
from symreg.working import display
from symreg.working.grids import written
from symreg.working.steps import Steps, latex_of, markdown_of
from symreg.working.worked import Worked


class Markdown(str):
    """Text that Jupyter and Quarto set as Markdown, where they would escape a plain string."""

    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """The part of ``Derivation`` that needs no model."""

    _worked: Worked

    @cached_property
    def _printed(self) -> Worked:
        """One whose answer has the same first 30 digits or more."""
        return self._worked

    @property
    def expr(self) -> sympy.Expr:
        """The answer, as a SymPy expression in plain symbols. An approximate one holds Floats."""
        return self._worked.expr

    @property
    def unit(self) -> Unit | None:
        """None if it is unknown."""
        return self._worked.unit

    @property
    def is_exact(self) -> bool:
        return self._worked.is_exact

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What a result of the catalogue's formulas rests on, in words."""
        return self._worked.assumptions

    @property
    def steps(self) -> Steps:
        """The working. Numbers that are too long to print appear with the fewest digits that give the answer."""
        return self._worked.steps

    @property
    def _value(self) -> Fraction:
        return display.value_of(self._worked.answer)

    @property
    def quantity(self) -> Any:
        """The answer as a Pint quantity. Its magnitude is a Fraction, a float if irrational, or a formula."""
        if self.unit is None:
            raise UnitError("the unit of this result is unknown", hint="Give the model units={...}.")
        expr = self.expr
        magnitude = fraction_of(expr) if expr.is_Rational else float(self) if expr.is_number else expr
        return self.unit.quantity(magnitude, reading=self._worked.is_reading)

    def to(self, unit: str | Unit) -> Self:
        """The same answer in another unit."""
        return replace(self, _worked=self._worked.to(Unit(unit)))

    def round(self, places: int = 0) -> Self:
        """The same exact answer, shown to so many decimal places, rounded half away from zero."""
        if not isinstance(places, int) or abs(places) > 60:
            raise ModelError(f"cannot round to {places!r} places", hint="Give a whole number from -60 to 60.")
        return replace(self, _worked=replace(self._worked, places=places))

    def latex(self) -> str:
        """The worked steps, as an aligned block without delimiters."""
        return latex_of(self.steps)

    def markdown(self) -> str:
        """The worked steps, as display maths."""
        return markdown_of(self.steps)

    def inline(self) -> Markdown:
        """The value alone with its unit, as Markdown maths for the middle of a sentence."""
        return Markdown(written(self._worked.shown.shown, "markdown"))

    def __repr__(self) -> str:
        return ("≈ " if self._printed.shown.sign == "≈" else "") + printing.text(self._printed.shown.shown)

    def __float__(self) -> float:
        return display.as_float(display.value_of(self._printed.answer))

    def __int__(self) -> int:
        return int(self._value)

    def __round__(self, places: int | None = None) -> int | Self:
        return int(numbers.round_half_away(self._value, 0)) if places is None else self.round(places)

    def __format__(self, spec: str) -> str:
        try:
            if spec.endswith(tuple("eEfFgGn%")):
                return display.formatted(self._value, spec)
            return format(repr(self), spec)
        except ModelError:
            raise
        except ValueError:
            raise ModelError(f"a result has no format {spec[:40]!r}", hint="Write .2f, .3e or >20, say.") from None

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Answer):
            return bool(self.expr == other.expr) and self.unit == other.unit
        if isinstance(other, sympy.Expr):
            return bool(self.expr == other)
        value = numbers.exact(other)
        return NotImplemented if value is None else bool(self.expr == sympy.Rational(value))

    def _compared(self, other: object, relation: Callable[[Fraction, Fraction], bool]) -> bool:
        if isinstance(other, Answer):
            other = (other.to(self.unit) if self.unit and other.unit else other)._value
        value = numbers.exact(other)
        return NotImplemented if value is None else relation(self._value, value)

    def __lt__(self, other: object) -> bool:
        return self._compared(other, operator.lt)

    def __le__(self, other: object) -> bool:
        return self._compared(other, operator.le)

    def __gt__(self, other: object) -> bool:
        return self._compared(other, operator.gt)

    def __ge__(self, other: object) -> bool:
        return self._compared(other, operator.ge)

    def __hash__(self) -> int:
        return hash(fraction_of(self.expr) if self.expr.is_Rational else self.expr)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        return self.markdown()

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    def _latex(self, printer: object) -> str:
        return printing.latex(self._worked.shown.shown)
