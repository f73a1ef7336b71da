"""Redo a derivation in each of the wrong ways that students commonly do."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard

from symreg.algebra.calculus import differentiate
from symreg.catalogue import distributions
from symreg.catalogue.entries import ENTRIES, read_formula
from symreg.derive import groups
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.notation.tree import Node
from symreg.teaching.grading.rounding import NO_VALUE, is_same, value_of
from symreg.units import Unit
from symreg.working.formulas import Chain, Formula, value_at
from symreg.working.steps import Rule

ADVICE = {
    "square_dropped": "A square has been lost. Keep the squared term, and square its input before you multiply.",
    "product_dropped": "The product term has been left out.",
    "linear_coefficient_only": "This uses one coefficient alone, but the effect depends on where it is measured.",
    "unscaled_input": "An input is not in the model's unit. Convert it before you substitute.",
    "residual_sign": "The sign is reversed. A residual is the observed value minus the fitted value.",
    "variables_swapped": "Two variables have changed places.",
    "missing_unit": "The number is right, but it needs its unit.",
    "wrong_unit": "The unit is wrong.",
    "derivative_for_difference": "This uses the slope at one point, but the question is about a finite change.",
    "sign_of_square": "A sign that goes with a squared term is wrong.",
    "too_few_digits": "This is rounded too far.",
    "other_value": "This does not follow from what is given.",
    **{name: f"A usual mistake gives this: {name}." for entry in ENTRIES.values() for name in entry.mistakes},
}
_SLOPES = (Kind.DIFFERENCE, Kind.DERIVATIVE)
_MOST_CHANGES = 6  # a difference of a higher order has too many terms to redo
_MOST_PRODUCTS = 7  # that are dropped one at a time


@dataclass(frozen=True)
class Mistake:
    """What a mistake gives, in the derivation's unit."""

    name: str
    answer: Node


def converted(node: Node, own: Unit, other: Unit, *, reading: bool) -> Node:
    """A value in another unit. Where the two are equal it is left as it is, with its printed digits."""
    return Conversion.between(own, other, reading=reading).of_tree(node)


def _put(node: Node, values: Mapping[str, Node]) -> Node:
    return tree.substitute(node, tree.bracketed(values))


@lru_cache(maxsize=256)
def _redone(mean: Node, subject: Subject) -> Node:
    """What the derivation gives for another mean function."""
    if subject.kind is Kind.COEFFICIENT:
        return tree.Name(subject.names[0])
    if subject.kind is Kind.RESIDUAL:
        return tree.difference(subject.steps[0], tree.Group(mean))
    if subject.is_switch:
        first, second = (dict(zip(subject.names, subject.steps[at::2], strict=True)) for at in (0, 1))
        return tree.difference(_put(mean, second), tree.Group(_put(mean, first)))
    for name, step in itertools.zip_longest(subject.names, subject.steps):
        x = tree.Name(name)
        if subject.kind is Kind.DIFFERENCE:
            back = tree.Quotient(step, tree.TWO) if subject.is_central else tree.ZERO
            before = _put(mean, {name: tree.difference(x, back)})
            mean = tree.difference(_put(before, {name: tree.Sum((x, step))}), tree.Group(before))
        else:
            mean = differentiate(mean, name)
        if subject.kind is Kind.TURNING_POINT:
            start, end = (tree.Group(_put(mean, {name: at})) for at in (tree.ZERO, tree.ONE))
            mean = tree.Quotient(start, tree.difference(start, end))
    return mean


def _summands(node: Node) -> list[Node]:
    return list(tree.terms_of(tree.bare(node)))


def _is_square(node: Node, predictors: frozenset[str]) -> TypeGuard[tree.Power]:
    return (
        isinstance(node, tree.Power)
        and tree.rational(node.exponent) == 2
        and not predictors.isdisjoint(tree.names(node))
    )


def _squares_changed(node: Node, predictors: frozenset[str], change: Callable[[tree.Power], Node]) -> Node:
    if _is_square(node, predictors):
        return change(node)
    return node.map(lambda child: _squares_changed(child, predictors, change))


def _linear_term(summands: list[Node], predictors: frozenset[str], name: str) -> Node | None:
    """The term b x that a student takes for all of x's effect. If x has one term, such as b log(x), it is that b."""
    own = [each for each in summands if predictors & set(tree.names(each)) == {name}]
    linear = [each for each in own if is_same(differentiate(differentiate(each, name), name), tree.ZERO)]
    if linear:
        return linear[0]
    if len(own) != 1:
        return None
    sign, product = tree.unsigned(own[0])
    factors = [factor for factor in tree.factors_of(product) if name not in tree.names(factor)]
    return tree.Product((tree.number(sign), *factors, tree.Name(name))) if factors else None


def _wrong_formulas(mean: Node, predictors: frozenset[str], subject: Subject) -> Iterator[tuple[str, Node]]:
    """Where two mistakes always give the same formula, the one that comes first here names it."""
    summands = _summands(mean)
    unsquared = _squares_changed(mean, predictors, lambda square: tree.Group(square.base))
    squares = [each for each in summands if _squares_changed(each, predictors, lambda _: tree.ONE) != each]
    products = [each for each in summands if len(predictors & set(tree.names(each))) > 1]

    def without(dropped: list[Node]) -> Node:
        return _redone(tree.summed([each for each in summands if each not in dropped]), subject)

    if subject.kind is Kind.RESIDUAL:
        yield "residual_sign", tree.Negative(tree.Group(_redone(mean, subject)))
    if subject.kind in _SLOPES and len(subject.names) == 1:
        line = _linear_term(summands, predictors, subject.names[0])
        if line is not None:
            yield "linear_coefficient_only", _redone(line, subject)
    if subject.kind is Kind.DIFFERENCE and len(subject.names) == 1 and not subject.is_switch:
        yield "derivative_for_difference", tree.Product((differentiate(mean, subject.names[0]), subject.steps[0]))
    if products:
        yield "product_dropped", without(products)
        for product in products[:_MOST_PRODUCTS]:
            yield "product_dropped", without([product])
    if squares and subject.kind is not Kind.TURNING_POINT:
        yield "square_dropped", _redone(unsquared, subject)
        yield "square_dropped", without(squares)


@lru_cache(maxsize=256)
def _formulas(mean: Node, predictors: frozenset[str], subject: Subject) -> tuple[tuple[str, Node], ...]:
    """The right formula, named '', and then each wrong one that differs from all before it."""
    found = [("", _redone(mean, subject))]
    if subject.kind is not Kind.COEFFICIENT:
        for name, formula in _wrong_formulas(mean, predictors, subject):
            if not any(is_same(formula, other) for _, other in found):
                found.append((name, formula))
    return tuple(found)


def _wrong_signs(mean: Node, predictors: frozenset[str], subject: Subject, values: Mapping[str, Node]) -> list[Node]:
    """(-2)² taken as -4, and a negative coefficient's sign lost inside its square."""

    def signed(square: tree.Power) -> Node:
        return tree.Product((tree.Group(square.base), tree.Function("abs", (square.base,))))

    right = _redone(mean, subject)
    bases = [node.base for node in tree.walk(right) if _is_square(node, predictors)]
    if subject.kind is not Kind.TURNING_POINT and any((value_of(_put(base, values)) or 0) < 0 for base in bases):
        return [_squares_changed(right, predictors, signed)]

    def flipped(summand: Node) -> Node:
        coefficient = _squares_changed(summand, predictors, lambda _: tree.ONE)
        is_negative = coefficient != summand and (value_of(_put(coefficient, values)) or 0) < 0
        is_square = coefficient != summand and subject.kind is Kind.TURNING_POINT
        return tree.Negative(summand) if is_negative or is_square else summand

    changed = [flipped(summand) for summand in _summands(mean)]
    return [] if changed == _summands(mean) else [_redone(tree.summed(changed), subject)]


def _unscaled(derivation: Result, values: Mapping[str, Node], owners: Mapping[str, str]) -> list[dict[str, Node]]:
    """Inputs as they were given before conversion, or else without their scale: 30 for 3 tens."""
    given = {
        (step.unit, step.right): step.left.value
        for step in derivation.working
        if step.rule is Rule.CONVERT and isinstance(step.left, tree.Quantity)
    }
    found: dict[str, Node] = {}
    for name, owner in owners.items():
        if (unit := derivation.form.predictor_units.get(owner)) is not None and not tree.names(values[name]):
            if (unit, values[name]) in given:
                found[name] = given[unit, values[name]]
            elif unit.scale > 1:
                found[name] = tree.Product((tree.Group(values[name]), tree.number(unit.scale)))
    return [found, *({name: value} for name, value in found.items() if len(found) > 1)]


def _reversed_line(form: Form) -> dict[str, Node]:
    """The coefficients of x on y, from those of a fitted line of y on x. Its slope is R²/b₁."""
    estimates, own = form.estimates, terms.linear_terms(form) or {}
    if estimates is None or estimates.df is None or not estimates.ranges or len(own) != 2:
        return {}
    intercept, slope = sorted(own, key=lambda name: own[name] != tree.ONE)
    a, b = (value_of(form.values.get(name, tree.Name(name))) for name in (intercept, slope))
    if own[intercept] != tree.ONE or a is None or not b or len(estimates.names) != 2:
        return {}
    variance = estimates.covariance_of(slope, slope) if estimates.df and estimates.error_variance else 0
    other = b / (b * b + estimates.df * variance)
    x_mean = -estimates.covariance_of(intercept, slope) / variance if variance else Fraction(0)
    return {slope: tree.number(other), intercept: tree.number(x_mean - other * (a + b * x_mean))}


def _in_final_unit(node: Node, derivation: Result) -> Node:
    own = next((step.unit for step in derivation.working if step.unit and step.rule is not Rule.CONVERT), None)
    if own is None or derivation.unit is None:
        return node
    return converted(node, own, derivation.unit, reading=derivation.is_reading)


def mistakes_of(derivation: Result) -> list[Mistake]:
    """Each mistake that changes the formula. With unlucky numbers, one can still give the right answer."""
    subject = derivation.subject
    kinds = (Kind.COEFFICIENT, Kind.MEAN, Kind.RESIDUAL, Kind.TURNING_POINT, *_SLOPES)
    try:
        found = [*_along_chain(derivation), *_of_odds(derivation)]
        if subject is None or subject.kind not in kinds or subject.is_factor or len(subject.names) > _MOST_CHANGES:
            return found
        return [*_mistakes(derivation, subject), *found]
    except NO_VALUE:
        return []


def _along_chain(derivation: Result) -> Iterator[Mistake]:
    """Each mistake that the catalogue lists for a formula of the working, carried through the formulas after it."""
    chain, estimates = derivation.recipe, derivation.form.estimates
    if not isinstance(chain, Chain) or tree.names(derivation.answer):
        return
    size = {"n": tree.number(estimates.least_squares.n)} if estimates and estimates.least_squares else {}
    for at, formula in reversed(list(enumerate(chain.formulas))):
        for name, right in formula.mistakes().items():
            values = {**size, **chain.values}
            if not values.keys() >= set(tree.names(right)):
                continue
            look_up = distributions.looked_up if tree.contains(right, tree.Call) else None
            changed = {formula.name}
            with suppress(*NO_VALUE):
                values[formula.name] = value_at(Formula(formula.name, right, look_up=look_up), values)
                for later in chain.formulas[at + 1 :]:
                    if not changed.isdisjoint(tree.names(later.right)):
                        values[later.name] = value_at(later, values)
                        changed.add(later.name)
                answer = values[chain.formulas[-1].name]
                for change in derivation.changes:
                    answer = change.outside(answer)
                if chain.formulas[-1].name in changed and (value := value_of(answer)) is not None:
                    yield Mistake(name, tree.number(value))


def _of_odds(derivation: Result) -> Iterator[Mistake]:
    """The catalogue's mistakes for an odds ratio or a probability that is derived from a model."""
    subject, fitted_as = derivation.subject, derivation.form.transformed
    if subject is None or not (value := value_of(derivation.answer)) or value < 0:
        return
    left = fitted_as.response if fitted_as else None
    if subject.kind is Kind.ODDS_RATIO:
        step = value_of(subject.steps[0]) if subject.steps and not (subject.is_switch or subject.is_factor) else None
        change, logarithm = tree.number(step or 1), tree.Function("log", (tree.number(value),))
        entry = "odds_ratio" if change == tree.ONE else "odds_ratio_over_a_step"
        values: dict[str, Node] = {"slope": tree.Quotient(logarithm, change), "change": change}
    elif subject.kind is Kind.MEAN and isinstance(left, tree.Function) and left.name == "logit" and value < 1:
        entry, values = "probability", {"log_odds": tree.Function("log", (tree.number(value / (1 - value)),))}
    else:
        return
    for name, right in ENTRIES[entry].mistakes.items():
        if (wrong := value_of(_put(read_formula(right), values))) is not None:
            yield Mistake(name, tree.number(wrong))


def _by_indicator(form: Form, subject: Subject) -> Subject:
    """A change of group, as the value of each indicator before and after it."""
    (name,) = subject.names
    levels: list[object] = [tree.names(step)[0] for step in subject.steps]
    if name in form.predictors:
        levels = [Fraction(str(level)) for level in levels]
    start, end = (groups.point_of(form, name, level) for level in levels)
    return replace(subject, names=tuple(end), steps=tuple(point[each] for each in end for point in (start, end)))


def _wrong_values(
    derivation: Result, subject: Subject, values: Mapping[str, Node]
) -> Iterator[tuple[str, dict[str, Node]]]:
    """Each mistake that puts other values into the right formula, with those values. The steps are names here."""
    form, point = derivation.form, dict(derivation.point)
    inputs = [name for name in form.predictors if name in point]
    owners = {name: name for name in inputs}  # the predictor in whose unit each value is
    if subject.kind is Kind.DIFFERENCE and not subject.is_switch:
        steps = zip(tree.names(*subject.steps), subject.names, strict=True)
        owners |= {step: name for step, name in steps if values[step] != tree.ONE}
    for changed in _unscaled(derivation, values, owners):
        yield "unscaled_input", changed
    measured = [name for name in inputs if not form.is_indicator(name)][:_MOST_CHANGES]
    for first, second in itertools.combinations(measured, 2):
        yield "variables_swapped", {first: point[second], second: point[first]}
    yield "variables_swapped", _reversed_line(form)


def _mistakes(derivation: Result, subject: Subject) -> list[Mistake]:
    form, point = derivation.form, dict(derivation.point)
    mean, predictors = form.equation.mean, frozenset(form.predictors)
    if subject.is_switch:
        subject = _by_indicator(form, subject)
    steps = {f"step {at}": _put(step, point) for at, step in enumerate(subject.steps)}
    subject = replace(subject, steps=tuple(map(tree.Name, steps)))  # so that all values share the formulas
    values = {**{name: _put(value, point) for name, value in form.values.items()}, **point, **steps}
    (_, right), *wrong = _formulas(mean, predictors, subject)
    if not is_same(_in_final_unit(_put(right, values), derivation), derivation.answer):
        return []
    found = [(name, _put(formula, values)) for name, formula in wrong]
    found += [("sign_of_square", _put(each, values)) for each in _wrong_signs(mean, predictors, subject, values)]
    for name, changed in _wrong_values(derivation, subject, values):
        if changed and _depends_on(right, tuple(changed), is_swap=name == "variables_swapped"):
            found.append((name, _put(right, {**values, **changed})))
    answers = ((name, _in_final_unit(node, derivation)) for name, node in found)
    return [
        Mistake(name, node if value is None else tree.number(value))
        for name, node in answers
        if (value := value_of(node)) is not None or tree.names(node)
    ]


@lru_cache(maxsize=256)
def _depends_on(formula: Node, names: tuple[str, ...], *, is_swap: bool) -> bool:
    others = names[::-1] if is_swap else [f"other {name}" for name in names]
    return not is_same(formula, _put(formula, dict(zip(names, map(tree.Name, others), strict=True))))
