"""The F statistic of two sums of squares, and the p values of F and chi-squared."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symreg.catalogue import distributions, tables
from symreg.catalogue.plans import Plan
from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.fitting.least_squares import Sample
from symreg.inference.t_procedures import Test
from symreg.model.estimates import WEIGHTED_ERRORS
from symreg.model.form import Form
from symreg.working import display


def by_sums(form: Form, restricted: Fraction, sample: Sample, count: int) -> Test:
    if not sample.df or not sample.sse:
        raise ModelError("the larger model fits every row exactly, so there is no F statistic")
    plan = Plan().given(sse_reduced=restricted, sse=sample.sse, q=count, df=sample.df).then("partial_F")
    plan = replace(plan, assumptions=(WEIGHTED_ERRORS,)) if sample.is_weighted else plan
    return by_f(Result.of(plan.worked(is_exact=form.is_exact), form), count, sample.df)


def by_f(ratio: Result, df: int, residual_df: int | None) -> Test:
    """With no residual degrees of freedom, df × F is chi-squared."""
    p = distributions.upper_tail_of_f(display.value_of(ratio.answer), df, residual_df)
    return Test(ratio, p, "p_of_F", (df, residual_df))


def by_chi_squared(result: Result, df: int) -> Test:
    p = tables.from_table("chi_squared_tail", display.value_of(result.answer), df)
    return Test(result, p, "p_of_chi_squared", df)
