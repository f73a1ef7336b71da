"""The test of two nested fits to the same rows."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from symreg.catalogue.plans import Plan
from symreg.data.columns import Column
from symreg.data.products import sums_of_products
from symreg.derive import nesting
from symreg.derive.results.result import Result
from symreg.derive.values import as_fitted
from symreg.errors import DataError, ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses.statistics import by_chi_squared, by_sums
from symreg.fitting.hypotheses.wald import of_special_case
from symreg.fitting.least_squares import Sample
from symreg.fitting.likelihood import fits
from symreg.fitting.likelihood.fits import ByLikelihood
from symreg.inference.t_procedures import Test
from symreg.model.form import Form
from symreg.notation import tree


def compare(first: Fitted, second: Fitted) -> Test:
    """The F test or the likelihood-ratio test. Neither holds under a robust covariance, which has Wald's."""
    small, large = sorted((first, second), key=lambda each: len(each.design.terms))
    less, more = small.design, large.design
    if _method(small) != _method(large):
        raise ModelError(f"one fit is {_method(small)} and the other {_method(large)}, so they are not nested")
    forms = [each.form.on_fitted_scale.unfitted for each in (small, large)]
    nested = nesting.nesting(_with_levels_of(forms[1], forms[0]), forms[1])
    if not nested and not _regressed_on(more, less)[0]:
        raise ModelError(
            f"the models are not nested: {nested.reason}", hint="The test compares a model with a special case of it."
        )
    _require_same_rows(small, large)
    if less.df == more.df:
        raise ModelError("the models are the same, so there is nothing to test")
    if large.estimates.robust:
        *directions, shift = _regressed_on(more, less)[1]
        return of_special_case(large, directions, shift)
    if small.estimates.robust:
        hint = "Give the larger model that covariance, as the test uses its own."
        raise ModelError(f"only the smaller model has {small.estimates.robust} covariance", hint=hint)
    if isinstance(small, ByLikelihood) and isinstance(large, ByLikelihood):
        return _by_likelihood_ratio(small, large)
    return by_sums(large.form, less.sse, more, less.df - more.df)


def _with_levels_of(large: Form, small: Form) -> Form:
    """Where the larger model takes x as categorical, each term in x is a sum over its levels."""
    mean = small.equation.mean
    for factor in (factor for factor in large.factors if factor.name in small.predictors):
        cases = [
            tree.Product(
                (tree.Name(factor.indicator(level)), tree.substitute(mean, {factor.name: tree.number(Fraction(level))}))
            )
            for level in factor.levels
        ]
        mean, small = tree.summed(cases), replace(small, factors=(*small.factors, factor))
    return replace(small, equation=replace(small.equation, mean=mean))


def _regressed_on(more: Sample, less: Sample) -> tuple[bool, list[list[Fraction]]]:
    """Whether, on these rows, the smaller model's columns and any offset are combinations of the larger's columns.

    With it come the weights of those combinations, the offset's last.
    """
    if more.rows is None or less.rows is None or more.n != less.n:
        return False, []
    rows = replace(more.rows.counted, numbers={**less.rows.counted.numbers, **more.rows.counted.numbers})
    columns = [*more.terms, *less.terms, tree.difference(more.response, tree.Group(less.response))]
    products, count = sums_of_products(as_fitted(rows, columns[:-1], columns[-1]), columns), len(more.terms)
    if products.of(range(count)).is_singular:
        return False, []
    found = products.regressions(range(count, len(columns)), on=range(count))
    return not any(rest for _, rest in found), [coefficients for coefficients, _ in found]


def _method(fit: Fitted) -> str:
    family = fit.form.family
    return f"{family.name} with the {family.link} link" if family and fit.is_by_likelihood else "by least squares"


def _require_same_rows(small: Fitted, large: Fitted) -> None:
    if small.n != large.n:
        raise DataError(
            f"one model was fitted to {small.n:,} rows and the other to {large.n:,}", hint="Fit both to the same rows."
        )
    rows, other_rows = small.require_rows().counted, large.require_rows().counted
    shared = [(name, name) for name in rows.numbers.keys() & other_rows.numbers.keys()]
    if small.form.outcome in rows.numbers and large.form.outcome in other_rows.numbers:
        shared.append((small.form.outcome, large.form.outcome))
    pairs = [
        (mine.replace("#", "the "), rows.numbers[mine], other_rows.numbers[theirs]) for mine, theirs in sorted(shared)
    ]
    one = Column.constant(Fraction(1))
    for name, mine, theirs in [*pairs, ("the weight", rows.weights or one, other_rows.weights or one)]:
        if len(unequal := np.flatnonzero((mine + -theirs).numerators.signs())):
            problem = f"the models were fitted to different data: {name} differs in row {rows.row_numbers[unequal[0]]}"
            raise DataError(problem, hint="Fit both to the same rows, in the same order.")


def _by_likelihood_ratio(small: ByLikelihood, large: ByLikelihood) -> Test:
    """The fall in the deviance. Where the variance is estimated too, that is the fall in -2 ln L."""
    is_normal = large.family.name == "gaussian"
    before, after = (-2 * each.log_likelihood if is_normal else each.point.deviance for each in (small, large))
    what = "minus twice the log-likelihood" if is_normal else "the deviance"
    plan = fits.stated(Plan(), "null_deviance", max(before, after), f"{what} of the smaller model")
    plan = fits.stated(plan, "deviance", after, f"{what} of the larger model").then("deviance_test")
    plan = replace(plan, assumptions=large.estimates.assumptions)
    return by_chi_squared(Result.of(plan.worked(is_exact=False), large.form), small.df - large.df)
