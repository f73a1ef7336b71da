"""The sources of variation in a fit, and the working of its analysis of variance."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.catalogue.plans import Plan
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses import wald
from symreg.fitting.hypotheses.statistics import by_sums
from symreg.inference.t_procedures import Test
from symreg.working.grids import Cell
from symreg.working.steps import Steps


@dataclass(frozen=True)
class Source:
    label: Cell
    df: int
    sum_of_squares: Fraction
    test: Test | None = None


def sources(fit: Fitted) -> tuple[Source, Source, Source, list[Source]]:
    """The regression, the residual, the total, and each term in its order of entry.

    Under a robust covariance no ratio of mean squares is a test. The regression then has Wald's, and the terms none.
    """
    sums = fit.require_sums()

    def tested(label: Cell, df: int, squares: Fraction) -> Source:
        has_test = df and sums.df and sums.sse and not fit.estimates.robust
        return Source(label, df, squares, by_sums(fit.form, sums.sse + squares, sums, df) if has_test else None)

    regression = tested("regression", sums.k, sums.sst - sums.sse)
    if fit.estimates.robust and sums.k:
        count = len(sums.terms)
        constant = [sums.solved([sums.products[j, count + 1] for j in range(count)])] if sums.has_constant else []
        with contextlib.suppress(ModelError):  # a robust covariance may be singular
            regression = replace(regression, test=wald.of_special_case(fit, constant, [Fraction(0)] * count))
    return (
        regression,
        Source("residual", sums.df, sums.sse),
        Source("total", sums.n - sums.has_constant, sums.sst),
        [tested(("  ", each.label), each.df, each.sum_of_squares) for each in sums.effects],
    )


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
