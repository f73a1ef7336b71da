"""Tests of restrictions and of nested models: by sums of squares, by Wald's method, and by likelihood."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy

from symreg.algebra.numeric.sweep import Sweep
from symreg.catalogue import distributions
from symreg.catalogue.plans import Plan
from symreg.data.bases import cut
from symreg.data.columns import Column
from symreg.data.products import sums_of_products
from symreg.derive import nesting, restrictions
from symreg.derive.results.result import Result
from symreg.derive.values import calculator
from symreg.errors import DataError, ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.least_squares import Sample
from symreg.fitting.likelihood import fits
from symreg.fitting.likelihood.fits import ByLikelihood
from symreg.inference.t_procedures import Test
from symreg.model.estimates import WEIGHTED_ERRORS, Estimates
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import fraction_of, from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit
from symreg.working import display
from symreg.working.formulas import Formula

_EXACT_BITS = 10_000  # over the rows of a Wald test's matrix, past which its entries are rounded to about 48 digits

Matrix = list[list[Fraction]]


def by_sums(form: Form, restricted: Fraction, sample: Sample, count: int) -> Test:
    if not sample.df or not sample.sse:
        raise ModelError("the larger model fits every row exactly, so there is no F statistic")
    plan = Plan().given(sse_reduced=restricted, sse=sample.sse, q=count, df=sample.df).then("partial_F")
    plan = replace(plan, assumptions=(WEIGHTED_ERRORS,)) if sample.is_weighted else plan
    return _tested(Result.of(plan.worked(is_exact=form.is_exact), form), count, sample.df)


def _tested(ratio: Result, df: int, residual_df: int | None) -> Test:
    """With no residual degrees of freedom, df × F is chi-squared."""
    p = distributions.upper_tail_of_f(display.value_of(ratio.answer), df, residual_df)
    return Test(ratio, p, "p_of_F", (df, residual_df))


def of_restrictions(fit: Fitted, written: Iterable[object]) -> Test:
    """F = (Rb - r)'(RΣR')⁻¹(Rb - r)/q, which for the classical Σ equals the test by sums of squares."""
    form, estimates, sample = fit.form.on_link_scale, fit.estimates, fit.sums
    gaps = _independent_gaps(form, estimates, written)
    values = {sympy.Symbol(name): to_sympy(value) for name, value in form.known if name in estimates.names}
    weights = [{each.name: _rational(gap.diff(each)) for each in values if gap.has(each)} for gap in gaps]
    bordered = _bordered(estimates, weights, [_rational(gap.xreplace(values)) for gap in gaps])
    if sample is not None and not estimates.robust:
        return by_sums(form, sample.sse + _wald(bordered) * sample.sse / sample.df, sample, len(gaps))
    return _by_wald(fit, bordered)


def _by_wald(fit: Fitted, bordered: Matrix) -> Test:
    """A fit by likelihood that has z tests has chi-squared, and any other F."""
    estimates, count = fit.estimates, len(bordered) - 1
    is_long = count * max(entry.denominator.bit_length() for row in bordered for entry in row) > _EXACT_BITS
    wald = _wald([list(map(cut, row)) for row in bordered] if is_long else bordered)
    note = "Wald's statistic" + (f", with {estimates.robust} covariance" if estimates.robust else "")
    is_chi_squared = fit.is_by_likelihood and estimates.require_df() is None
    plan = Plan((Formula("chi_squared" if is_chi_squared else "W", numeral(wald), Unit(), note, is_stated=True),))
    if not is_chi_squared:
        plan = plan.given(q=count).followed_by(Formula("F", tree.Quotient(tree.Name("W"), tree.Name("q")), Unit()))
    plan = replace(plan, assumptions=estimates.assumptions)
    result = Result.of(plan.worked(is_exact=estimates.has_exact_errors and not is_long), fit.form)
    return _chi_squared(result, count) if is_chi_squared else _tested(result, count, estimates.require_df())


def _chi_squared(result: Result, df: int) -> Test:
    p = distributions.from_table("chi_squared_tail", display.value_of(result.answer), df)
    return Test(result, p, "p_of_chi_squared", df)


def of_special_case(fit: Fitted, directions: Sequence[Sequence[Fraction]], shift: Sequence[Fraction]) -> Test:
    """Wald's test that the coefficients are ``shift`` plus some combination of the ``directions``."""
    names = fit.estimates.names
    spanned = sympy.Matrix(len(directions), len(names), [entry for each in directions for entry in each])
    weights = [{name: fraction_of(w) for name, w in zip(names, row, strict=True) if w} for row in spanned.nullspace()]
    gaps = {name: display.value_of(fit.form.values[name]) - own for name, own in zip(names, shift, strict=True)}
    distances = [sum((w * gaps[name] for name, w in row.items()), Fraction(0)) for row in weights]
    return _by_wald(fit, _bordered(fit.estimates, weights, distances))


def _independent_gaps(form: Form, estimates: Estimates, written: Iterable[object]) -> list[sympy.Expr]:
    """Each row of Rb - r, with none that follows from the others."""
    fixed = {sympy.Symbol(name): to_sympy(value) for name, value in form.unfitted.known}
    gaps = [gap.xreplace(fixed) for gap in restrictions.read_restrictions(form, written)]
    if not all(gap.diff(sympy.Symbol(name)).is_number for gap in gaps for name in estimates.names):
        problem = "an F test needs restrictions that are linear in the coefficients"
        raise ModelError(problem, hint="Use .interval() on the quantity.")
    independent = [symbol - value for symbol, value in restrictions.solve(form, gaps).items()]
    if not independent:
        raise ModelError("the restriction always holds, so there is nothing to test")
    return independent


def _bordered(estimates: Estimates, weights: list[dict[str, Fraction]], distances: list[Fraction]) -> Matrix:
    """[[M, d], [d', 0]], for the gaps d and their covariance M."""
    rows = [[estimates.covariance_of_sums(first, second) for second in weights] for first in weights]
    return [*([*row, d] for row, d in zip(rows, distances, strict=True)), [*distances, Fraction(0)]]


def _wald(bordered: Matrix) -> Fraction:
    """d'M⁻¹d. Eliminating M leaves minus that."""
    swept, count = Sweep.of_sums(bordered), len(bordered) - 1
    if not swept.eliminate_all(range(count)):
        raise ModelError("the model fits every row exactly, or its covariance is singular, so there is no F statistic")
    return -swept.residual_product(count, count)


def _rational(number: sympy.Expr) -> Fraction:
    return display.value_of(from_sympy(number))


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
    products, count = sums_of_products(calculator(rows), columns), len(more.terms)
    swept, others = Sweep(products.whole, products.denominators), range(count, len(columns))
    if not swept.eliminate_all(range(count)):
        return False, []
    return not any(swept.whole(k, k) for k in others), [[swept.coefficient(j, k) for j in range(count)] for k in others]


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
    return _chi_squared(Result.of(plan.worked(is_exact=False), large.form), small.df - large.df)
