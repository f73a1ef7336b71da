"""The working of a t test and of a pair of limits, for any number that is derived from a fit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy

from symreg.catalogue import distributions, rearranging
from symreg.catalogue.entries import ENTRIES
from symreg.catalogue.plans import Plan
from symreg.catalogue.settings import require_alternative
from symreg.derive import arithmetic
from symreg.derive.results.back_transforms import ETA, Link
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.errors import ModelError
from symreg.inference import confidence, uncertainty
from symreg.inference.standard_errors import Linearised
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import fraction_of, numeral
from symreg.notation.tree import Node
from symreg.working import display, inputs
from symreg.working.formulas import Formula, value_at
from symreg.working.steps import Rule, Step

_P_VALUES = {"two-sided": "", "greater": "_above", "less": "_below"}  # the endings of the entries' names
_OTHER_END = {"lower": "upper", "upper": "lower"}


@dataclass(frozen=True)
class Test:
    """``entry`` names the catalogue's formula for the p value. A df of None stands for infinity."""

    statistic: Result
    p_value: float
    entry: str
    df: int | tuple[int, int | None] | None

    @property
    def last_step(self) -> Step:
        is_tiny = self.p_value < distributions.SMALLEST
        p = numbers.exact(max(self.p_value, distributions.SMALLEST)) or Fraction(0)
        shown = display.rounded_number(p, digits=1 if is_tiny else distributions.p_digits())
        first, second = self.df if isinstance(self.df, tuple) else (self.df, self.df)
        note = ENTRIES[self.entry].note.format(df=first, df_1=first, df_2=second or "infinite")
        return Step(Rule.FORMULA, shown, tree.Name("p"), sign="<" if is_tiny else "≈", note=note)


@dataclass(frozen=True)
class Ends:
    """``both`` is the working of the two ends together. ``margin`` is None where they are not symmetric."""

    low: Result
    high: Result
    margin: Result | None
    both: Result


@dataclass(frozen=True)
class Estimate:
    """A result on the scale on which it is tested: its own, or the fitted scale if it is back-transformed."""

    result: Result
    link: Link | None
    linearised: Linearised
    value: Node
    scale: str = ""  # what the value is, if it is not the result itself

    @staticmethod
    def of(result: Result, *, through_link: bool = True) -> Estimate:
        general, link = uncertainty.in_fit(result)
        display.value_of(result.answer)
        if link is None or not through_link:
            return Estimate(result, None, Linearised.of(result, general, result.unit), result.answer)
        centre = display.value_of(tree.substitute(link.linear, result.form.values))
        scale = "on the fitted scale"
        if link.floor is None and link.undone(centre + 1) < link.undone(centre):  # so that t rises with the result
            inverse = tree.substitute(link.inverse, {ETA.id: tree.Group(tree.Negative(ETA))})
            link, scale = Link(tree.Negative(tree.Group(link.linear)), inverse), "minus that on the fitted scale"
        elif result.subject is None and link.inverse == tree.Function("exp", (ETA,)):
            scale = "its logarithm, which is 0 where it is 1"
        value = value_at(Formula("estimate", tree.substitute(link.linear, result.form.values)), {})
        return Estimate(result, link, Linearised.of(result, link.linear, None), value, scale)

    @cached_property
    def df(self) -> int | None:
        return self.linearised.estimates.require_df()

    def _plan(self, *, of_new_observation: bool = False) -> Plan:
        is_mean = uncertainty.is_mean(self.result) and not self.scale
        plan = self.linearised.plan(of_a_mean=is_mean, of_new_observation=of_new_observation)
        plan = plan.given(estimate=self.value)
        if self.scale:
            stated = Formula("estimate", self.value, note=self.scale, is_stated=True)
            return replace(plan, formulas=(stated, *plan.formulas)).written(estimate="eta")
        subject = self.result.subject
        if subject is not None and subject.kind is Kind.COEFFICIENT and not self.result.changes:
            return plan.written(estimate=self.result.form.hatted(subject.names[0]))
        return plan.written(estimate="yhat") if is_mean else plan

    def _result(self, plan: Plan, *, is_reading: bool = False) -> Result:
        return Result.of(plan.worked(is_exact=self.linearised.is_exact, is_reading=is_reading), self.result.form)

    def statistic(self, against: object = None) -> Result:
        estimates, null = self.linearised.estimates, self._null(against)
        if not self.linearised.variance:
            raise ModelError("the standard error is 0, so there is no t or p value")
        letter = estimates.letter
        value, plan = display.require_value(null), self._plan()
        if not isinstance(value, Fraction):
            stated = Formula("null", null, note="the hypothesis, on the same scale", shows_names=False)
            plan = plan.followed_by(stated).written(null="eta_0" if self.scale else "theta_0")
        elif value:
            plan = plan.given(null=value).written(null=numeral(value))
        else:
            return self._result(plan.then(letter))
        return self._result(plan.then(f"{letter}_against"))

    @property
    def _has_usual_null(self) -> bool:
        """Whether the outcome of some arithmetic has a value that means no effect: 0, or 1 for a plain factor."""
        if self.link is None:
            return not arithmetic.is_never_zero(uncertainty.in_fit(self.result)[0])
        at_zero = self.link.undone(Fraction(0))
        return at_zero == 0 or (at_zero == 1 and not str(self.result.unit or ""))

    def _null(self, against: object) -> Node:
        result = self.result
        if against is None:
            if result.subject is None and not self._has_usual_null:
                raise ModelError("this result has no usual null hypothesis", hint="Give one with test(against=...).")
            if self.link is not None and uncertainty.is_mean(result):
                hint = "Use interval(), or test the prediction on the scale on which it was fitted."
                raise ModelError("a back-transformed prediction has no test against zero", hint=hint)
            return tree.ZERO
        value = inputs.read_input("the hypothesis", against, result.unit, reading=result.is_reading).value
        if self.link is None:
            return value
        solved = rearranging.solved_for(ETA.id, value, self.link.inverse)
        null = solved.formula if solved else ETA
        try:
            display.value_of(null)
        except ModelError:
            hint = "With no against=, an odds ratio is tested against 1, and a percent change against 0."
            raise ModelError(f"this result can never be {numbers.brief(display.value_of(value))}", hint=hint) from None
        return null

    def test(self, against: object, alternative: str) -> Test:
        require_alternative(alternative)
        statistic = self.statistic(against)
        t = display.value_of(statistic.answer)
        if self._is_falling:
            alternative = {"greater": "less", "less": "greater"}.get(alternative, alternative)
        beyond = {"two-sided": abs(t), "greater": t, "less": -t}[alternative]
        tail = distributions.upper_tail_of_t(beyond, self.df) * (2 if alternative == "two-sided" else 1)
        return Test(statistic, tail, f"p_of_{'z' if self.df is None else 't'}{_P_VALUES[alternative]}", self.df)

    def limits(self, level: float, *, of_new_observation: bool = False) -> Ends:
        unit, is_reading = self.linearised.unit, self.result.is_reading
        plan = self._plan(of_new_observation=of_new_observation).given(level=distributions.read_level(level))
        if self.df is None:
            plan = plan.then("critical_z").written(critical="zstar")
        else:
            plan = plan.given(df=self.df).then("critical_t")
        plan = plan.then("margin", unit)
        first, second = ("upper", "lower") if self._is_falling else ("lower", "upper")
        low, high, both = (
            self._result(self._ending_in(plan, ends), is_reading=is_reading)
            for ends in ([first], [second], [first, second])
        )
        return Ends(low, high, None if self.link else self._result(plan), both)

    @property
    def _is_falling(self) -> bool:
        """Whether the back-transformation reverses the order of the limits, as 1/b² does."""
        centre = display.value_of(self.value)
        return self.link is not None and self.link.undone(centre + 1) < self.link.undone(centre)

    def _ending_in(self, plan: Plan, ends: list[str]) -> Plan:
        """The plan, followed by some limits and then by their back-transformation, if there is one."""
        for end in ends:
            plan = plan.then(end, self.linearised.unit)
        if self.link is None:
            return plan
        for end in ends:
            value: Node = tree.Name(end)
            if self.link.floor is not None:
                value = tree.Function("max", (tree.number(self.link.floor), value))
            undone = tree.substitute(self.link.inverse, {ETA.id: value})
            name, label = f"undone {end}", _OTHER_END[end] if self._is_falling else end
            plan = plan.followed_by(Formula(name, undone, self.result.unit))
            plan = plan.written(**{end: f"eta_{end[0].upper()}", name: label})
        return plan


def test(result: Result, against: object, alternative: str) -> Test:
    """A ratio a/b has Fieller's test, of a - against × b, so that it rejects just what lies outside its limits."""
    general, link = uncertainty.in_fit(result)
    ratio = confidence.as_ratio(general, uncertainty.estimates_of(result)) if link is None else None
    if ratio is None:
        return Estimate.of(result).test(against, alternative)
    display.value_of(result.answer)
    null = inputs.read_input(
        "the hypothesis", 0 if against is None else against, result.unit, reading=result.is_reading
    )
    top, bottom = map(tree.Group, ratio)
    gap = tree.difference(top, tree.Product((tree.Group(null.value), bottom)))
    if display.value_of(tree.substitute(bottom, result.form.values)) < 0:
        gap = tree.Negative(tree.Group(gap))  # so that it is positive where the ratio is the greater
    linearised = Linearised.of(result, gap, None)
    if not linearised.weights:
        hint = "Give another value with test(against=...)."
        raise ModelError(f"this ratio can never be {numbers.brief(display.value_of(null.value))}", hint=hint)
    value = value_at(Formula("estimate", tree.substitute(gap, result.form.values)), {})
    scale = "the numerator, less the hypothesis times the denominator, by Fieller's method"
    return Estimate(result, None, linearised, value, scale).test(None, alternative)


def confidence_limits(result: Result, level: float, method: str | None) -> Ends:
    """They are the ends of ``confidence.interval``, which must then be one bounded interval."""
    if not confidence.is_by_fieller(result, method):
        return Estimate.of(result, through_link=method is None).limits(level)
    found = confidence.interval(result, level, method)
    if not (isinstance(found, sympy.Interval) and found.inf.is_finite and found.sup.is_finite):
        hint = 'Use interval() for the set, or method="delta" for the usual approximation.'
        raise ModelError("the data do not bound this ratio, so it has no limits", hint=hint)
    lower, upper = (
        Formula(name, numeral(fraction_of(end)), result.unit, note="by Fieller's method for a ratio", is_stated=True)
        for name, end in (("lower", found.inf), ("upper", found.sup))
    )
    assumed = uncertainty.estimates_of(result).assumptions
    low, high, both = (
        Result.of(Plan(own, assumptions=assumed).worked(is_exact=False, is_reading=result.is_reading), result.form)
        for own in ((lower,), (upper,), (lower, upper))
    )
    return Ends(low, high, None, both)


def prediction_limits(result: Result, level: float) -> Ends:
    confidence.require_new_observation(result)
    return Estimate.of(result).limits(level, of_new_observation=True)
