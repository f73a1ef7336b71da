"""The slope of a fit's mean on the response's scale, or its difference between two levels, averaged over the rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from symreg.algebra.calculus import differentiate
from symreg.catalogue.plans import Plan
from symreg.data.calculator import Calculator
from symreg.data.products import sums_of_products
from symreg.data.sources import Rows
from symreg.derive import groups, logarithms
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.derive.values import Values, calculator
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.fitting.likelihood import means
from symreg.fitting.likelihood.means import Floats
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import display
from symreg.working.formulas import Formula

_AT_A_KNOT = tree.Name("#knot")
_OFFSET = "#offset"  # stands for the coefficient 1 of all that is fixed

Point = Mapping[str, Node]


@dataclass(frozen=True)
class _Average:
    """``gradient`` is in the estimates. It is None where the average is ``formula``, which is then linear in them."""

    formula: Node
    parts: Sequence[Formula] = ()  # the means over the rows that it holds
    gradient: Mapping[str, Fraction] | None = None
    is_exact: bool = False


_CANCELLING = 1e4  # terms this large lose digits to cancellation, so the linear predictor is formed exactly


def average_slope(fit: Fitted, predictor: object, levels: Sequence[object] | None) -> Result:
    form, linear = fit.form, fit.form.on_fitted_scale
    link, predictor = _link(form), form.only_predictor() if predictor is None else predictor
    scale = form if link == "identity" else logarithms.original_scale(linear)
    unit, name = scale.response_unit, form.spelled(predictor)
    if levels is not None or form.is_indicator(name) or fit.estimates.codes(name) == (Fraction(0), Fraction(1)):
        name, *pair = groups.switch_of(form, predictor, levels)
        average = _difference(fit, link, [groups.point_of(form, name, level) for level in pair])
        subject = Subject(Kind.AVERAGE_SLOPE, (name,), tuple(tree.Name(str(level)) for level in pair), is_switch=True)
    else:
        name = form.predictor(predictor)
        average, subject = _slope(fit, link, name), Subject(Kind.AVERAGE_SLOPE, (name,))
        own = form.predictor_units.get(name)
        unit = None if unit is None or own is None else unit / own
    used = [name for name in tree.names(average.formula) if name in form.values]
    estimates = [Formula(name, form.values[name], is_stated=True) for name in used]
    plan = Plan((*estimates, *average.parts, Formula("AME", average.formula, unit)))
    plan = plan.written(**{name: form.hatted(name) for name in used})
    worked = plan.worked(is_exact=form.is_exact and average.is_exact)
    general = tree.substitute(average.formula, {part.name: tree.Group(part.right) for part in average.parts})
    if average.gradient is not None:  # a formula with the average's value and gradient at the estimates
        steps = (
            tree.Product((tree.number(slope), tree.Group(tree.difference(tree.Name(b), tree.Group(form.values[b])))))
            for b, slope in average.gradient.items()
        )
        general = tree.Sum((worked.answer, *steps))
    return replace(Result.of(worked, scale), general=general, subject=subject)


def _link(form: Form) -> str:
    """What lies between the linear predictor and the response."""
    if form.family is not None and not form.family.is_least_squares:
        return form.family.link
    if form.transformed is None and not form.linked:
        return "identity"
    scale = logarithms.scale_of(form.on_fitted_scale)
    if (
        scale.base is not None
        or scale.kind == "other"
        or (scale.kind != "log" and str(form.units.get(form.outcome, "")))
    ):
        hint = "Take it on the scale on which the model was fitted, or take derivative() at some values."
        raise ModelError("an average slope is back-transformed only from a natural log, a logit or a probit", hint=hint)
    return scale.kind


def _terms(fit: Fitted) -> dict[str, Node]:
    """The linear predictor, as the term of each estimate and the offset."""
    linear, response = terms.regression_of(fit.form.on_fitted_scale.unfitted)
    match response:
        case tree.Sum((_, tree.Negative(tree.Group(offset)))) if response != fit.form.on_fitted_scale.equation.response:
            return linear | {_OFFSET: offset}
    return linear | {_OFFSET: tree.ZERO}


def _times(coefficient: str, mean: Node) -> Node:
    return mean if coefficient == _OFFSET else terms.times(tree.Name(coefficient), mean)


def _rows(fit: Fitted) -> Rows:
    return fit.require_rows().counted


def _calculator(fit: Fitted) -> Calculator:
    """For a fit that is not exact, no time is spent on exact roots and ratios."""
    rows = _rows(fit)
    columns = {name: replace(own, is_exact=own.is_exact and fit.form.is_exact) for name, own in rows.numbers.items()}
    return calculator(replace(rows, numbers=columns))


def _stated(fit: Fitted, values: Sequence[Fraction], notes: Sequence[str]) -> list[Formula]:
    stem = next(iter(fit.form.unused_letters("makc")), "mean")
    return [
        Formula(f"{stem}_{at}", numeral(value), note=note.replace("{", "{{").replace("}", "}}"), is_stated=True)
        for at, (value, note) in enumerate(zip(values, notes, strict=True), 1)
    ]


def _linear(fit: Fitted, changes: Mapping[str, Node], what: str) -> _Average:
    """The sum of each estimate times the mean of its term's change. Only a change that varies needs the rows."""
    varying = {name: change for name, change in changes.items() if tree.names(change)}
    fixed = {name: display.value_of(change) for name, change in changes.items() if name not in varying}
    found: dict[str, Node] = {name: numeral(value) for name, value in fixed.items() if value}
    is_exact = all(isinstance(display.require_value(changes[name]), Fraction) for name in fixed)
    parts = []
    if varying:
        products, count = sums_of_products(_calculator(fit), [tree.ONE, *varying.values()]), len(_rows(fit))
        totals = [products[0, at + 1] / count for at in range(len(varying))]
        parts = _stated(fit, totals, [_note(fit, what, name) for name in varying])
        found |= {name: tree.Name(part.name) for name, part in zip(varying, parts, strict=True)}
        is_exact &= products.is_exact
    summands = []
    for name in (name for name in changes if name in found):
        sign, size = tree.unsigned(found[name])
        summand = _times(name, size) if tree.names(size) or name == _OFFSET else _scaled(size, name)
        summands.append(summand if sign > 0 else tree.Negative(summand))
    return _Average(tree.summed(summands), parts, is_exact=is_exact)


def _scaled(size: Node, name: str) -> Node:
    return tree.Name(name) if tree.rational(size) == 1 else tree.Product((size, tree.Name(name)))


def _note(fit: Fitted, what: str, name: str) -> str:
    owner = "the offset" if name == _OFFSET else f"the term of ${fit.form.hatted(name)}$"
    return f"the mean over {len(_rows(fit)):,} rows of {what} {owner}"


def _at(fit: Fitted, own: Iterable[Node], link: str, point: Point) -> tuple[Floats, tuple[Floats, Floats, Floats]]:
    """The terms' columns with some predictors set, and the mean there with its derivatives in the linear predictor."""
    design, coefficients = _calculator(fit).arrays([tree.substitute(term, point) for term in own]).T, _coefficients(fit)
    eta = design @ coefficients
    size_of_terms = np.maximum(design.max(axis=0), -design.min(axis=0)) @ np.abs(coefficients)
    if size_of_terms > _CANCELLING:
        eta = np.asarray(Values(tree.substitute(fit.form.on_fitted_scale.mean, point), _rows(fit)))
    return design, means.under(link, eta)


def _coefficients(fit: Fitted) -> Floats:
    return np.array([*(float(display.value_of(fit.form.values[name])) for name in fit.estimates.names), 1.0])


def _fractions(values: Floats) -> list[Fraction]:
    if not np.isfinite(values).all():
        raise ModelError("the fitted means are too large to average")
    return [numbers.of_float(value) for value in values.tolist()]


def _difference(fit: Fitted, link: str, points: Sequence[Point]) -> _Average:
    own = _terms(fit)
    if link == "identity":
        changes = {
            name: tree.difference(*(tree.Group(tree.substitute(term, point)) for point in reversed(points)))
            for name, term in own.items()
            if not points[0].keys().isdisjoint(tree.names(term))
        }
        return _linear(fit, changes, "the change in")
    fitted, gradients = [], []
    for point in points:
        design, (mean, slope, _) = _at(fit, own.values(), link, point)
        fitted.append(mean.mean())
        gradients.append(slope @ design / len(slope))
    note = f"the mean over {len(_rows(fit)):,} rows of the fitted value at the {{}} level"
    before, after = _stated(fit, _fractions(np.array(fitted)), [note.format(each) for each in ("first", "second")])
    gradient = dict(zip(fit.estimates.names, _fractions(gradients[1] - gradients[0]), strict=False))
    return _Average(tree.difference(tree.Name(after.name), tree.Name(before.name)), (before, after), gradient)


def _slope(fit: Fitted, link: str, x: str) -> _Average:
    """The mean of μ'(η) ∂η/∂x. Its derivative in the estimate of a term t is the mean of μ'' t ∂η/∂x + μ' ∂t/∂x."""
    own = _terms(fit)
    slopes = {name: _slope_of(fit, term, x) for name, term in own.items() if x in tree.names(term)}
    if link == "identity":
        return _linear(fit, slopes, "the slope of")
    design, (_, first, second) = _at(fit, own.values(), link, {})
    changes = _calculator(fit).arrays([slopes.get(name, tree.ZERO) for name in own]).T
    direct = first @ changes / len(first)
    gradient = direct + (second * (changes @ _coefficients(fit))) @ design / len(first)
    what = "the inverse link's slope times the slope of"
    totals = [total for name, total in zip(own, _fractions(direct), strict=True) if name in slopes]
    parts = _stated(fit, totals, [_note(fit, what, name) for name in slopes])
    formula = tree.summed([_times(name, tree.Name(part.name)) for name, part in zip(slopes, parts, strict=True)])
    return _Average(formula, parts, dict(zip(fit.estimates.names, _fractions(gradient), strict=False)))


def _slope_of(fit: Fitted, term: Node, x: str) -> Node:
    """A term's derivative, as arithmetic on indicators. It is refused if some row lies at a corner or a jump."""
    slope = _without_cases(differentiate(term, x))
    if _AT_A_KNOT.id not in tree.names(slope):
        return slope
    slope, other = (tree.substitute(slope, {_AT_A_KNOT.id: value}) for value in (tree.ZERO, tree.ONE))
    (gaps,) = _calculator(fit).arrays([tree.difference(slope, tree.Group(other))])
    if gaps.any():
        row = _rows(fit).row_numbers[int(np.flatnonzero(gaps)[0])]
        problem = f"{printing.text(term)} has no slope in row {row}, where {x} is at its knot"
        raise ModelError(problem, hint="Give levels=(a, b) for the average difference between two values.")
    return slope


def _without_cases(node: Node) -> Node:
    node = node.map(_without_cases)
    if not isinstance(node, tree.Cases):
        return node
    switches = [tree.Indicator((condition,)) for condition in node.conditions]
    elsewhere = tree.Group(tree.difference(tree.ONE, tree.Group(tree.summed(switches))))
    pairs = zip((*node.values, node.otherwise or _AT_A_KNOT), (*switches, elsewhere), strict=True)
    return tree.Group(tree.summed([tree.Product((tree.Group(value), switch)) for value, switch in pairs]))
