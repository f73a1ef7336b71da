"""The standard error of anything derived from a fit, from its gradient in the estimates."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import sympy

from symreg.algebra.calculus import differentiate
from symreg.algebra.evaluation import evaluate
from symreg.errors import ModelError
from symreg.model import display, distributions
from symreg.model.collecting import collected
from symreg.model.derivation import Derivation
from symreg.model.estimates import Estimates
from symreg.model.statistics import statistic
from symreg.model.steps import Rule, Step
from symreg.model.subjects import Kind
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit


def estimates_of(derivation: Derivation) -> tuple[Estimates, Node]:
    estimates = derivation.form.estimates
    if estimates is None:
        raise ModelError("only what is derived from a fit has a standard error", hint="Use fit() on data.")
    if derivation.general is None:
        raise ModelError("this is no function of the estimates, so it has no standard error here")
    return estimates, derivation.general


def gradient(derivation: Derivation, general: Node) -> dict[str, Node]:
    """The derivatives of a formula in the estimates, at their values, without those that are zero."""
    estimates, values = estimates_of(derivation)[0], derivation.form.values
    present = [name for name in tree.names(general) if name in estimates.names]
    slopes = {name: tree.substitute(differentiate(general, name), values) for name in present}
    return {name: slope for name, slope in slopes.items() if tree.names(slope) or evaluate(slope) != 0}


def covariance(estimates: Estimates, first: dict[str, Node], second: dict[str, Node]) -> Node:
    """g'Σh for two gradients. It is a formula if they hold a variable or an irrational number."""
    slopes = [*first.values(), *second.values()]
    exact = {
        slope: value for slope in slopes if not tree.names(slope) and isinstance(value := evaluate(slope), Fraction)
    }
    pairs = [(g, h, estimates.covariance_of(a, b)) for a, g in first.items() for b, h in second.items()]
    if exact.keys() >= set(slopes):
        return numeral(sum((exact[g] * exact[h] * entry for g, h, entry in pairs), Fraction(0)))
    return tree.summed([tree.Product((tree.number(entry), g, h)) for g, h, entry in pairs])


def variance(derivation: Derivation) -> Node:
    estimates, general = estimates_of(derivation)
    slopes = gradient(derivation, general)
    return covariance(estimates, slopes, slopes)


def standard_error(derivation: Derivation) -> Derivation:
    form, spread = derivation.form, variance(derivation)
    if (value := tree.rational(spread)) is not None:
        error = statistic(form, "SE", "sqrt(v)", {"v": value}, derivation.unit, named=False)
        return replace(error, is_exact=derivation.is_exact)
    root = tree.Function("sqrt", (collected(to_sympy(spread), *form.ranking),))
    step = Step(Rule.FORMULA, root, tree.Name("SE"))
    return Derivation((step,), derivation.unit, form, step_sizes=derivation.step_sizes, is_exact=derivation.is_exact)


def on_fitted_scale(derivation: Derivation) -> tuple[Node, Node]:
    """The answer and its variance, or those of the quantity that it is a back-transformation of."""
    if derivation.link is None:
        return derivation.answer, variance(derivation)
    linear = derivation.link.linear
    slopes = gradient(derivation, linear)
    return tree.substitute(linear, derivation.form.values), covariance(estimates_of(derivation)[0], slopes, slopes)


def _squared_t(derivation: Derivation) -> Fraction:
    centre, spread = map(display.value_of, on_fitted_scale(derivation))
    if derivation.link and derivation.subject and derivation.subject.kind is Kind.MEAN:
        raise ModelError(
            "a back-transformed prediction has no test against zero",
            hint="Use interval(), or test the prediction on the scale on which it was fitted.",
        )
    if not spread:
        raise ModelError("the standard error is 0, so there is no t or p value")
    return centre**2 / spread


def t_value(derivation: Derivation) -> Derivation:
    _squared_t(derivation)
    parts = on_fitted_scale(derivation)
    values = dict(zip("bv", map(display.value_of, parts), strict=True))
    is_exact = derivation.is_exact and all(isinstance(evaluate(part), Fraction) for part in parts)
    return replace(statistic(derivation.form, "t", "b/sqrt(v)", values, Unit(), named=False), is_exact=is_exact)


def p_value(derivation: Derivation) -> float:
    return distributions.upper_tail_of_f(_squared_t(derivation), 1, estimates_of(derivation)[0].require_df())


def covariance_matrix(estimates: Estimates) -> sympy.ImmutableMatrix:
    rows = [[sympy.Rational(estimates.covariance_of(a, b)) for b in estimates.names] for a in estimates.names]
    return sympy.ImmutableMatrix(rows) if estimates.is_exact else sympy.ImmutableMatrix(rows).evalf(15)
