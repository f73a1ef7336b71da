"""An answer, with its unit and the steps that lead to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import sympy

from symreg.derive import arithmetic
from symreg.derive.results.result import Result
from symreg.derive.turning_points import Zero
from symreg.fronts.inference import Limits, Test
from symreg.inference import confidence, interpretation
from symreg.notation import numbers
from symreg.notation.from_sympy import numeral
from symreg.working.answer import Answer
from symreg.working.inputs import keywords
from symreg.working.substitution import Input

if TYPE_CHECKING:  # it loads on first use, and the catalogue with it
    from symreg.inference import t_procedures

Named = Mapping[Any, object] | None


@dataclass(frozen=True, eq=False, repr=False)
class Derivation(Answer):
    """An exact answer with its unit. It is the last of its ``steps``.

    >>> from symreg import Model
    >>> wait = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
    >>> answer = wait.predict(x=3)
    >>> answer, answer.expr, answer.to("hours"), answer.round(1)
    (24.32 minutes, 608/25, ≈ 0.405333 hours, ≈ 24.3 minutes)
    """

    _worked: Result

    def at(self, values: Named = None, /, **named: object) -> Self:
        """Put in values for predictors, coefficients or a symbolic step. Units are converted."""
        return replace(self, _worked=self._worked.at(keywords(values, named)))

    @cached_property
    def standard_error(self) -> Derivation:
        """The square root of g'Σg, where g is the answer's gradient in the estimates and Σ their covariance."""
        from symreg.inference import standard_errors

        return Derivation(standard_errors.standard_error(self._worked))

    @property
    def _estimate(self) -> t_procedures.Estimate:
        from symreg.inference import t_procedures

        return t_procedures.Estimate.of(self._worked)

    @property
    def t_value(self) -> Derivation:
        """The answer over its standard error. For an odds ratio or a log model's percent change, on the log scale."""
        return Derivation(self._estimate.statistic())

    @property
    def p_value(self) -> float:
        """The two-sided p value for the hypothesis that the answer is zero, or that an odds ratio is 1."""
        return self._estimate.test(None, "two-sided").p_value

    def test(self, against: object = None, *, alternative: str = "two-sided") -> Test[Derivation]:
        """The t test that the answer is ``against``: by default 0, or 1 for an odds ratio.

        ``alternative`` is "two-sided", "greater" or "less". A ratio has Fieller's test, which agrees with its limits.
        """
        from symreg.inference import t_procedures

        if isinstance(against, Derivation) and against._worked.form.estimates is not None:
            return (self - against).test(0, alternative=alternative)  # it is an estimate too
        return public_test(t_procedures.test(self._worked, against, alternative))

    def confidence_limits(self, level: float = 0.95, *, method: str | None = None) -> Limits[Derivation]:
        """The ends of ``interval``, with their working."""
        from symreg.inference import t_procedures

        return _public_limits(t_procedures.confidence_limits(self._worked, level, method))

    def prediction_limits(self, level: float = 0.95) -> Limits[Derivation]:
        """The ends of ``prediction_interval``, with their working."""
        from symreg.inference import t_procedures

        return _public_limits(t_procedures.prediction_limits(self._worked, level))

    def interval(self, level: float = 0.95, *, method: str | None = None) -> sympy.Set:
        """A confidence set, in the answer's unit: Fieller's for a ratio, and otherwise the delta method's.

        An odds ratio, a log model's percent change and a back-transformed prediction take the ends of the interval
        on the fitted scale. ``method="delta"`` always gives the symmetric interval.
        """
        return confidence.interval(self._worked, level, method)

    def prediction_interval(self, level: float = 0.95) -> sympy.Set:
        """The interval for one new observation."""
        return confidence.prediction_interval(self._worked, level)

    def printed_range(self) -> sympy.Set:
        """For a model from a table, all the values that its printed digits allow."""
        return confidence.printed_range(self._worked)

    def interpret(self) -> str:
        """One plain sentence, with the values and their units."""
        return interpretation.interpret(self._worked)

    def _combined(self, name: str, other: object, *, is_second: bool = False) -> Derivation:
        """With a SymPy expression, the outcome is left to SymPy."""
        value = None if isinstance(other, sympy.Basic) else numbers.exact(other)
        if isinstance(other, Derivation):
            operand: arithmetic.Operand = other._worked
        elif value is not None:
            operand = numeral(value)
        else:
            return NotImplemented  # type: ignore[no-any-return]
        pair = (operand, self._worked) if is_second else (self._worked, operand)
        return Derivation(arithmetic.combined(name, *pair))

    def __add__(self, other: object) -> Derivation:
        return self._combined("sum", other)

    def __radd__(self, other: object) -> Derivation:
        return self._combined("sum", other, is_second=True)

    def __sub__(self, other: object) -> Derivation:
        return self._combined("difference", other)

    def __rsub__(self, other: object) -> Derivation:
        return self._combined("difference", other, is_second=True)

    def __mul__(self, other: object) -> Derivation:
        return self._combined("product", other)

    def __rmul__(self, other: object) -> Derivation:
        return self._combined("product", other, is_second=True)

    def __truediv__(self, other: object) -> Derivation:
        return self._combined("ratio", other)

    def __rtruediv__(self, other: object) -> Derivation:
        return self._combined("ratio", other, is_second=True)

    def __pow__(self, other: object) -> Derivation:
        return self._combined("power", other)

    def __rpow__(self, other: object) -> Derivation:
        return self._combined("power", other, is_second=True)

    def __abs__(self) -> Derivation:
        return -self if self < 0 else self

    def __neg__(self) -> Derivation:
        return -1 * self


class _Deferred(Derivation):
    """A number from a wide fit. It prints from a stand-in, and is worked out exactly once more is asked of it."""

    _exactly: Callable[[], Result]
    _error: Callable[[], Result | None] | None = None

    @cached_property
    def _worked(self) -> Result:
        return self._exactly()

    @cached_property
    def standard_error(self) -> Derivation:
        return deferred(partial(_standard_error, self), self._error() if self._error else None)


def _standard_error(of: Derivation) -> Result:
    return Derivation(of._worked).standard_error._worked


def deferred(
    exactly: Callable[[], Result], stand_in: Result | None, error: Callable[[], Result | None] | None = None
) -> Derivation:
    """``error`` gives a stand-in for the standard error."""
    if stand_in is None:
        return Derivation(exactly())
    found = object.__new__(_Deferred)
    vars(found).update(_exactly=exactly, _printed=stand_in, _error=error)
    return found


def public_test(test: t_procedures.Test) -> Test[Derivation]:
    return Test(Derivation(test.statistic), test.df, test.p_value, test.last_step, test.entry == "p_of_chi_squared")


def _public_limits(ends: t_procedures.Ends) -> Limits[Derivation]:
    margin = None if ends.margin is None else Derivation(ends.margin)
    return Limits(Derivation(ends.low), Derivation(ends.high), margin, Derivation(ends.both))


@dataclass(frozen=True, eq=False, repr=False)
class Point(Derivation):
    """A value of a predictor at which a slope, or the gap between two groups, is zero."""

    _worked: Zero

    @property
    def kind(self) -> str | None:
        """'maximum' or 'minimum'. None for a crossing, or where the curvature's sign does not decide it."""
        return self._worked.kind

    @property
    def in_range(self) -> bool | None:
        """Whether it lies in the observed range. None if that, or its own value, is not known."""
        return self._worked.in_range


@dataclass(frozen=True, eq=False, repr=False)
class PercentChange(Derivation):
    """The exact change."""

    _usual: Result

    @property
    def approximation(self) -> Derivation:
        """The usual one, which is good only for small changes."""
        return Derivation(self._usual.with_values({name: Input(value) for name, value in self._worked.point}))
