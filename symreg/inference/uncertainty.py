"""The variance of anything derived from a fit, from its gradient in the estimates."""

from __future__ import annotations

from fractions import Fraction

import sympy

from symreg.algebra.calculus import differentiate
from symreg.algebra.numeric.evaluation import evaluate
from symreg.derive.results.back_transforms import Link
from symreg.derive.results.from_estimates import in_estimates
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.errors import ModelError
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.units import Unit

FOR_A_NEW_OBSERVATION = "It needs unweighted least squares with the classical covariance, on the scale of the fit."


def estimates_of(result: Result) -> Estimates:
    estimates = result.form.estimates
    if estimates is None:
        raise ModelError("only what is derived from a fit has a standard error", hint="Use fit() on data.")
    return estimates


def in_fit(result: Result) -> tuple[Node, Link | None]:
    """As ``in_estimates``, after making sure that there is a fit."""
    estimates_of(result)
    return in_estimates(result)


def is_mean(result: Result) -> bool:
    return result.subject is not None and result.subject.kind is Kind.MEAN


def gradient(result: Result, general: Node) -> dict[str, Node]:
    """The derivatives of a formula in the estimates, at their values, without those that are zero."""
    estimates, values = estimates_of(result), result.form.values
    present = [name for name in tree.names(general) if name in estimates.names]
    slopes = {name: tree.substitute(differentiate(general, name), values) for name in present}
    return {name: slope for name, slope in slopes.items() if tree.names(slope) or evaluate(slope) != 0}


def covariance(estimates: Estimates, first: dict[str, Node], second: dict[str, Node]) -> Node:
    """g'Σh for two gradients. It is a formula if they hold a variable or an irrational number."""
    slopes = [*first.values(), *second.values()]
    exact = {
        slope: value for slope in slopes if not tree.names(slope) and isinstance(value := evaluate(slope), Fraction)
    }
    if exact.keys() >= set(slopes):
        weights = ({name: exact[slope] for name, slope in own.items()} for own in (first, second))
        return numeral(estimates.covariance_of_sums(*weights))
    left, right = _by_slope(first, exact), _by_slope(second, exact)
    pairs = ((g, h, estimates.covariance_of_sums(a, b)) for g, a in left.items() for h, b in right.items())
    return tree.summed([tree.Product((tree.number(entry), g, h)) for g, h, entry in pairs])


def _by_slope(slopes: dict[str, Node], exact: dict[Node, Fraction]) -> dict[Node, dict[str, Fraction]]:
    """A gradient as weighted sums of the estimates, each under what multiplies it. The rational slopes make one."""
    found: dict[Node, dict[str, Fraction]] = {}
    for name, slope in slopes.items():
        found.setdefault(tree.ONE if slope in exact else slope, {})[name] = exact.get(slope, Fraction(1))
    return found


def variance(result: Result) -> Node:
    estimates = estimates_of(result)
    slopes = gradient(result, in_estimates(result)[0])
    return covariance(estimates, slopes, slopes)


def error_variance_in(unit: Unit | None, form: Form) -> Fraction:
    """The variance of a fit's errors, in the square of the unit in which a prediction is shown."""
    assert form.estimates is not None and form.estimates.error_variance is not None
    own = form.response_unit
    factor = own.factor_to(unit) if own is not None and unit is not None else 1
    return form.estimates.error_variance * factor**2


def on_fitted_scale(result: Result) -> tuple[Node, Node]:
    """The answer and its variance, or those of the quantity that it is a back-transformation of."""
    link = in_fit(result)[1]
    if link is None:
        return result.answer, variance(result)
    linear = link.linear
    slopes = gradient(result, linear)
    return tree.substitute(linear, result.form.values), covariance(estimates_of(result), slopes, slopes)


def covariance_matrix(estimates: Estimates) -> sympy.ImmutableMatrix:
    entries = estimates.covariance_among([{name: Fraction(1)} for name in estimates.names])
    rows = [[sympy.Rational(entry) for entry in row] for row in entries]
    return sympy.ImmutableMatrix(rows) if estimates.has_exact_errors else sympy.ImmutableMatrix(rows).evalf(15)
