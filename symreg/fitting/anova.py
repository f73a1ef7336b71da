"""The sources of variation in a fit, and the working of its analysis of variance."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.gram import Gram, Vector
from symreg.algebra.numeric.intervals import Value
from symreg.catalogue import distributions
from symreg.catalogue.plans import Plan
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses import wald
from symreg.fitting.hypotheses.statistics import by_sums
from symreg.fitting.least_squares import Sample
from symreg.inference.t_procedures import Test
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.working import display, stand_ins
from symreg.working.grids import Cell
from symreg.working.steps import Steps


@dataclass(frozen=True, eq=False)
class Source:
    """``within`` holds the sum of squares, which ``exactly`` works out. ``is_tested`` says that it has the usual F."""

    fit: Fitted
    label: Cell
    df: int
    within: Value
    exactly: Callable[[], Fraction]
    is_tested: bool = False
    by_wald: Test | None = None

    @cached_property
    def sum_of_squares(self) -> Fraction:
        return self.within if isinstance(self.within, Fraction) else self.exactly()

    @cached_property
    def test(self) -> Test | None:
        if not self.is_tested:
            return self.by_wald
        sums = self.fit.require_sums()
        return by_sums(self.fit.form, sums.sse + self.sum_of_squares, sums, self.df)

    def printed(self, divisor: int = 1, places: int | None = None) -> Fraction:
        """What prints as the sum of squares over a divisor does, to the usual digits or to so many places."""
        return stand_ins.printed(self.within * Fraction(1, divisor), places) or self.sum_of_squares / divisor

    def printed_test(self) -> tuple[Node, float] | None:
        """F as it is shown, and p."""
        sums = self.fit.require_sums()
        if self.is_tested and not sums.gram.is_small and intervals.sign(sse := sums.within[1]) == 1:
            ratio = stand_ins.printed(self.within * intervals.reciprocal(sse) * Fraction(sums.df, self.df))
            if ratio:
                return display.rounded_number(ratio), distributions.upper_tail_of_f(ratio, self.df, sums.df)
        return None if self.test is None else (self.test.statistic.shown.right, self.test.p_value)


def sources(fit: Fitted) -> tuple[Source, Source, Source, list[Source]]:
    """The regression, the residual, the total, and each term in its order of entry.

    Under a robust covariance no ratio of mean squares is a test. The regression then has Wald's, and the terms none.
    """
    sums = fit.require_sums()
    sse, sst = sums.within[1], sums.sst
    has_tests = bool(sums.df and (intervals.sign(sse) or sums.sse)) and not fit.robust
    regression = Source(fit, "regression", sums.k, sst - sse, partial(_explained, sums), has_tests and sums.k > 0)
    if fit.robust and sums.k:
        count = len(sums.terms)
        constant = [sums.gram.solved(sums.products.column(count + 1, range(count)))] if sums.has_constant else []
        with contextlib.suppress(ModelError):  # a robust covariance may be singular
            regression = replace(regression, by_wald=wald.of_special_case(fit, constant, [Fraction(0)] * count))
    order = [k for _, own in sums.effects for k in own]
    gram, with_response = sums.gram.of(order), sums.products.column(len(order), order)
    leading, terms, stop = gram.leading_squares_within(with_response), [], 0
    for label, own in sums.effects:
        start, stop = stop, stop + len(own)
        if label != tree.ONE:
            exactly = partial(_added, gram, with_response, start, stop)
            terms.append(Source(fit, ("  ", label), len(own), leading[stop] - leading[start], exactly, has_tests))
    residual = Source(fit, "residual", sums.df, sse, partial(getattr, sums, "sse"))
    return regression, residual, Source(fit, "total", sums.n - sums.has_constant, sst, partial(Fraction, sst)), terms


def _explained(sums: Sample) -> Fraction:
    return sums.sst - sums.sse


def _added(gram: Gram, with_response: Vector, start: int, stop: int) -> Fraction:
    return gram.leading_square(with_response, stop) - gram.leading_square(with_response, start)


def working(fit: Fitted) -> Steps:
    """From SST and SSE to the p value, as far as the degrees of freedom allow."""
    sums, unit, test = fit.require_sums(), fit.squared_unit, sources(fit)[0].test
    plan = Plan().given(sst=sums.sst, sse=sums.sse, k=sums.k, df=sums.df).then("sst", unit, finds="ss_regression")
    if test is not None and fit.estimates.robust:
        return Steps((*plan.worked(is_exact=fit.form.is_exact).steps, *test.statistic.steps, test.last_step))
    if test is not None:
        plan = plan.then("ms_regression", unit).then("mse", unit).then("F")
    steps = plan.worked(is_exact=fit.form.is_exact).steps
    return steps if test is None else Steps((*steps, test.last_step))
