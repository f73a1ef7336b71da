"""Wald's test of linear restrictions, from one fit's estimates and their covariance."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import sympy

from symreg.algebra.numeric.sweep import Sweep
from symreg.catalogue.plans import Plan
from symreg.data.bases import cut
from symreg.derive import restrictions
from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses.statistics import by_chi_squared, by_f, by_sums
from symreg.inference.t_procedures import Test
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import fraction_of, from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit
from symreg.working import display
from symreg.working.formulas import Formula

_EXACT_BITS = 10_000  # over the rows of a Wald test's matrix, past which its entries are rounded to about 48 digits

Matrix = list[list[Fraction]]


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
    return by_chi_squared(result, count) if is_chi_squared else by_f(result, count, estimates.require_df())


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
