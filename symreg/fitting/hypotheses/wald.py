"""Wald's test of linear restrictions, from one fit's estimates and their covariance."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import sympy

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.gram import Gram
from symreg.catalogue.plans import Plan
from symreg.derive import restrictions
from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses.statistics import by_chi_squared, by_f, by_sums
from symreg.inference.t_procedures import Test
from symreg.model.covariances import Covariance
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import fraction_of, from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit
from symreg.working import display
from symreg.working.formulas import Formula

_EXACT_BITS = 10_000  # over the rows of a Wald test's matrix, past which its entries are rounded
_KEPT_BITS = 200
_MOST_INFLATION = 2**140  # past which a rounded matrix cannot be told from a singular one


def of_restrictions(fit: Fitted, written: Iterable[object]) -> Test:
    """F = (Rb - r)'(RΣR')⁻¹(Rb - r)/q, which for the classical Σ equals the test by sums of squares."""
    form, estimates, sample = fit.form.on_link_scale, fit.estimates, fit.sums
    gaps = _independent_gaps(form, estimates, written)
    zeros = {sympy.Symbol(name): sympy.S.Zero for name in estimates.names}
    weights = [{each.name: _rational(gap.diff(each)) for each in zeros if gap.has(each)} for gap in gaps]
    targets = [-_rational(gap.xreplace(zeros)) for gap in gaps]
    if sample is not None and sample.df and not estimates.robust:
        return by_sums(form, sample.sse_under(list(map(estimates.by_position, weights)), targets), sample, len(gaps))
    return _by_wald(fit, weights, targets)


def _by_wald(fit: Fitted, weights: list[dict[str, Fraction]], targets: list[Fraction]) -> Test:
    """That some weighted sums of the estimates meet their targets. A fit with z tests has chi-squared, and others F."""
    estimates, count = fit.estimates, len(weights)
    values = {name: display.value_of(fit.form.values[name]) for name in set().union(*weights)}
    sums = (sum((w * values[name] for name, w in row.items()), Fraction(0)) for row in weights)
    wald, is_long = _wald(estimates, weights, [own - target for own, target in zip(sums, targets, strict=True)])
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
    shifts = dict(zip(names, shift, strict=True))
    targets = [sum((w * shifts[name] for name, w in row.items()), Fraction(0)) for row in weights]
    return _by_wald(fit, weights, targets)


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


def _wald(estimates: Estimates, weights: list[dict[str, Fraction]], gaps: list[Fraction]) -> tuple[Fraction, bool]:
    """d'M⁻¹d, for the gaps d and their covariance M, and whether those were first rounded."""
    covariance, matrix = estimates.covariance, None
    if isinstance(covariance, Covariance) and covariance.gram.bits * len(gaps) > _EXACT_BITS:
        matrix = covariance.nearly_among(list(map(estimates.by_position, weights)), _KEPT_BITS)
    rows = [*(matrix or estimates.covariance_among(weights)), gaps]
    longest = max(entry.denominator.bit_length() for row in rows for entry in row)
    if is_long := matrix is not None or len(gaps) * longest > _EXACT_BITS:
        rows = [[numbers.cut(entry, _KEPT_BITS) for entry in row] for row in rows]
    gram, vector = Gram.of_sums(rows[:-1]), dict(enumerate(rows[-1]))
    if not gram.is_positive_definite or (is_long and max(gram.most_inflations) > _MOST_INFLATION):
        raise ModelError("the model fits every row exactly, or its covariance is singular, so there is no F statistic")
    if is_long:
        return intervals.middle(gram.squares_within([vector], _KEPT_BITS)[0]), True
    return gram.between(vector, vector), False


def _rational(number: sympy.Expr) -> Fraction:
    return display.value_of(from_sympy(number))
