"""Confidence sets. One for a ratio or for a slope's significance may be an interval, two rays or the whole line."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from fractions import Fraction

import sympy

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate, printed_interval
from symreg.catalogue import distributions
from symreg.derive.results.back_transforms import Link
from symreg.derive.results.from_estimates import in_estimates
from symreg.derive.results.result import Result
from symreg.errors import ModelError, listing
from symreg.inference import uncertainty
from symreg.model.estimates import Estimates
from symreg.notation import tree
from symreg.notation.from_sympy import fraction_of, from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working import display

_THETA = sympy.Dummy("theta")


def _float(value: Fraction) -> sympy.Expr:
    return sympy.Float(sympy.Rational(value), 15)


def _around(
    centre: Fraction, variance: Fraction, level: float, estimates: Estimates, link: Link | None = None
) -> sympy.Set:
    margin = distributions.critical_value(level, estimates.require_df()) * intervals.middle(
        intervals.power(variance, Fraction(1, 2))
    )
    ends = centre - margin, centre + margin
    return sympy.Interval(*map(_float, ends if link is None else sorted(map(link.undone, ends))))


def where_negative(polynomial: sympy.Poly, *, closed: bool) -> sympy.Set:
    """The set on which a polynomial with rational coefficients is below zero, with its roots if ``closed``."""
    isolated = (
        polynomial.sqf_part().intervals(eps=sympy.Rational(1, 10**40), fast=True) if polynomial.degree() > 0 else []
    )
    roots = [fraction_of((low + high) / 2) for (low, high), _ in isolated]
    probes = (
        [roots[0] - 1, *((a + b) / 2 for a, b in itertools.pairwise(roots)), roots[-1] + 1] if roots else [Fraction(0)]
    )
    ends = [-sympy.oo, *map(_float, roots), sympy.oo]
    values = [polynomial(sympy.Rational(probe)) for probe in probes]
    pieces = [
        sympy.Interval(low, high, not closed, not closed)
        for (low, high), value in zip(itertools.pairwise(ends), values, strict=True)
        if value < 0 or (closed and value == 0)
    ]
    return sympy.Union(*pieces, sympy.FiniteSet(*ends[1:-1]) if closed and not pieces else sympy.S.EmptySet)


def as_ratio(general: Node, estimates: Estimates) -> tuple[Node, Node] | None:
    """A numerator and a denominator that are both linear in the estimates, if the latter holds one."""
    if not tree.contains(general, tree.Quotient, tree.Power):
        return None
    symbols = [sympy.Symbol(name) for name in tree.names(general) if name in estimates.names]
    expr = to_sympy(general)
    if not symbols or not expr.is_rational_function(*symbols):
        return None
    top, bottom = sympy.fraction(sympy.together(expr))
    if not bottom.has(*symbols) or any(sympy.Poly(part, *symbols).total_degree() > 1 for part in (top, bottom)):
        return None
    return from_sympy(top, estimates.names), from_sympy(bottom, estimates.names)


def is_by_fieller(result: Result, method: str | None) -> bool:
    if method not in (None, "delta", "fieller"):
        raise ModelError(f"there is no method {method!r}", hint='Write method="delta" or method="fieller".')
    general, link = uncertainty.in_fit(result)
    if method == "delta" or (method is None and link is not None):
        return False
    is_ratio = as_ratio(general, uncertainty.estimates_of(result)) is not None
    if method == "fieller" and not is_ratio:
        raise ModelError("Fieller's set is for a ratio of two linear functions of the estimates")
    return is_ratio


def interval(result: Result, level: float, method: str | None) -> sympy.Set:
    is_fieller = is_by_fieller(result, method)
    estimates = uncertainty.estimates_of(result)
    general, link = in_estimates(result)
    centre = display.value_of(result.answer)
    if method is None and link is not None:
        linear, spread = map(display.value_of, uncertainty.on_fitted_scale(result))
        return _around(linear, spread, level, estimates, link)
    ratio = as_ratio(general, estimates) if is_fieller else None
    if ratio is None:
        return _around(centre, display.value_of(uncertainty.variance(result)), level, estimates)
    # θ is in the set if a - θb does not differ significantly from zero.
    a, b = (sympy.Rational(display.value_of(tree.substitute(part, result.form.values))) for part in ratio)
    slopes = [uncertainty.gradient(result, part) for part in ratio]
    aa, ab, bb = (
        sympy.Rational(display.value_of(uncertainty.covariance(estimates, slopes[j], slopes[k])))
        for j, k in ((0, 0), (0, 1), (1, 1))
    )
    t = sympy.Rational(distributions.critical_value(level, estimates.require_df()))
    return where_negative(
        sympy.Poly((a - _THETA * b) ** 2 - t**2 * (aa - 2 * _THETA * ab + _THETA**2 * bb), _THETA), closed=True
    )


def require_new_observation(result: Result) -> None:
    """Refuse a result that is no prediction at a point, or whose fit has no error variance."""
    estimates = uncertainty.estimates_of(result)
    if not uncertainty.is_mean(result):
        raise ModelError("a prediction interval belongs to a prediction", hint="Call it on what predict() returns.")
    display.value_of(uncertainty.variance(result))
    if estimates.error_variance is None:
        raise ModelError("the variance of a new observation is not known", hint=uncertainty.FOR_A_NEW_OBSERVATION)


def prediction_interval(result: Result, level: float) -> sympy.Set:
    require_new_observation(result)
    spread = display.value_of(uncertainty.variance(result)) + uncertainty.error_variance_in(result.unit, result.form)
    return _around(display.value_of(result.answer), spread, level, uncertainty.estimates_of(result))


def significant_where(slope: Result, moderator: str, level: float) -> sympy.Set:
    """The Johnson-Neyman region: the values of the moderator at which a slope differs significantly from zero."""
    estimates, general = uncertainty.estimates_of(slope), in_estimates(slope)[0]
    if others := [name for name in tree.names(general) if name not in (moderator, *slope.form.coefficients)]:
        raise ModelError(
            f"the slope also depends on {listing(others)}", hint=f"Give a value, as in at={{'{others[0]}': 1}}."
        )
    t = sympy.Rational(distributions.critical_value(level, estimates.require_df()))
    gap = (
        t**2 * to_sympy(_with_rational_constants(uncertainty.variance(slope)))
        - to_sympy(_with_rational_constants(slope.answer)) ** 2
    )
    if not gap.is_polynomial(sympy.Symbol(moderator)):
        raise ModelError(
            f"the slope is no polynomial in {moderator}",
            hint="Fit with the transformed moderator as a column of its own.",
        )
    return where_negative(sympy.Poly(gap, sympy.Symbol(moderator)), closed=False)


def _with_rational_constants(node: Node) -> Node:
    return node.map(_with_rational_constants) if tree.names(node) else tree.number(display.value_of(node))


def printed_range(result: Result) -> sympy.Set:
    """All that the answer could be, if each estimate was rounded to its printed digits."""
    uncertainty.estimates_of(result)
    general = in_estimates(result)[0]
    values = result.form.values
    display.value_of(tree.substitute(general, values))  # a predictor may have dropped out of the answer alone
    ranges: Mapping[str, intervals.Value | None] = {
        name: printed_interval(values[name]) for name in tree.names(general)
    }
    point = {name: value for name, value in ranges.items() if value is not None}
    if len(point) < len(ranges):
        raise ModelError(
            "these estimates have no printed digits",
            hint="Ask this of a model read with from_table(), as it was printed.",
        )
    ends = intervals.ends(display.require_value(general, point))
    is_rational = isinstance(evaluate(result.answer), Fraction)
    return sympy.Interval(*(sympy.Rational(end) if is_rational else _float(end) for end in ends))
