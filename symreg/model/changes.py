"""Differences and derivatives of a mean function."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

import sympy

from symreg.algebra.calculus import differentiate
from symreg.errors import LimitError, ModelError
from symreg.model import groups, inputs, piecewise, provisos
from symreg.model.collecting import collected, tidied
from symreg.model.derivation import Derivation
from symreg.model.form import Form, listing
from symreg.model.steps import Rule, Step, extended
from symreg.model.subjects import Kind, Subject
from symreg.model.working import with_point
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

MAX_ORDER = 100
_MAX_SIZE = 60_000  # parts in the first line of a difference, and operations in a derivative


def _counted(form: Form, predictors: Sequence[object], order: int) -> Counter[str]:
    if not predictors and len(form.predictors) != 1:
        raise ModelError("name the predictor that changes", hint=f"The predictors are {listing(form.predictors)}.")
    if not isinstance(order, int) or order < 1:
        raise ModelError(f"the order must be a whole number from 1 up, but got {order!r}")
    if order * max(1, len(predictors)) > MAX_ORDER:
        raise LimitError(f"the order of a difference or derivative is limited to {MAX_ORDER}")
    return Counter(form.predictor(name) for name in predictors or form.predictors for _ in range(order))


def _switch(form: Form, predictors: Sequence[object], order: int) -> str | None:
    """The indicator or categorical predictor that changes, if that is all that does. Its effect is a difference."""
    named = [form.spelled(name) for name in predictors or form.predictors]
    if not any(map(form.is_indicator, named)) or (not predictors and len(named) > 1):
        return None
    if order != 1 or any(named.count(name) > 1 for name in filter(form.is_indicator, named)):
        raise ModelError("an indicator is 0 or 1, so it has no second difference or derivative")
    return named[0] if len(named) == 1 else None


def _step_sizes(form: Form, counts: Counter[str], step: object) -> dict[str, inputs.Input]:
    given = (
        {form.predictor(name): size for name, size in step.items()}
        if isinstance(step, Mapping)
        else dict.fromkeys(counts, step)
    )
    if extra := given.keys() - counts.keys():
        raise ModelError(f"a step is given for {min(extra)}, which does not change")
    sizes = {
        name: inputs.read_input(
            f"the step in {name}", given.get(name, 1), form.predictor_units.get(name), reading=False
        )
        for name in counts
    }
    for size in sizes.values():
        if taken := set(tree.names(size.value)) & {*form.coefficients, form.outcome, *form.predictors}:
            raise ModelError(
                f"the step holds {min(taken)}, which is already a name in the model", hint="Use another letter."
            )
    return sizes


def difference(form: Form, predictors: Sequence[object], step: object, order: int, *, central: bool) -> Derivation:
    """The sum over k of (-1)^(order - k) C(order, k) m(x + k h), and its like for several predictors."""
    if switch := _switch(form, predictors, order):
        if numbers.exact(step) != 1 or central:
            raise ModelError(f"{switch} is an indicator, so its only change is from 0 to 1")
        return groups.effect(form, switch)
    counts = _counted(form, predictors, order)
    sizes = _step_sizes(form, counts, step)
    if math.prod(count + 1 for count in counts.values()) * tree.size(form.mean) > _MAX_SIZE:
        raise LimitError(
            "this difference has too many terms to write out", hint="Use a lower order, or fewer predictors."
        )
    symbols = tuple((symbol, name) for name, size in sizes.items() for symbol in tree.names(size.value))
    ranking = (*form.order, *(symbol for symbol, _ in symbols))
    labels, formulas, points = [], [], []
    for shifts in itertools.product(*(range(count, -1, -1) for count in counts.values())):
        weight, point = 1, {}
        for (name, count), k in zip(counts.items(), shifts, strict=True):
            weight *= (-1) ** (count - k) * math.comb(count, k)
            shift = to_sympy(sizes[name].value) * sympy.Rational(k - (Fraction(count, 2) if central else 0))
            if shift != 0:
                point[name] = tree.Sum((tree.Name(name), *tree.terms_of(from_sympy(shift, ranking))))
        points.append(point)
        labels.append(_weighted(weight, form.mean_at(point)))
        formulas.append(_weighted(weight, tree.Group(with_point(form.mean, point))))
    expr = to_sympy(form.mean)
    for name, count in counts.items():  # one difference at a time keeps the expansion small
        symbol, size = sympy.Symbol(name), to_sympy(sizes[name].value)
        for _ in range(count):
            back = size / 2 if central else 0
            result = collected(
                expr.xreplace({symbol: symbol + size - back}) - expr.xreplace({symbol: symbol - back}),
                form.ranking[0],
                ranking,
            )
            expr = to_sympy(result)
    changing = tuple(counts.elements())
    subject = Subject(Kind.DIFFERENCE, changing, tuple(sizes[name].value for name in changing), is_central=central)
    conversions = tuple(each for size in sizes.values() for each in size.conversion)
    steps = extended(
        (*conversions, Step(Rule.FORMULA, tree.summed(formulas), tree.summed(labels))), Step(Rule.COLLECT, result)
    )
    provided = provisos.of_square_root(form, points)
    return Derivation(steps, form.response_unit, form, step_sizes=symbols, subject=subject, provisos=provided)


def _weighted(weight: int, node: Node) -> Node:
    magnitude = node if abs(weight) == 1 else tree.Product((tree.number(abs(weight)), node))
    return tree.Negative(magnitude) if weight < 0 else magnitude


def derivative(form: Form, predictors: Sequence[object], order: int) -> Derivation:
    if switch := _switch(form, predictors, order):
        return groups.effect(form, switch)
    variables = tuple(_counted(form, predictors, order).elements())
    unit, result, stages = form.response_unit, form.mean, []
    for name in variables:
        stages.append((result, name))
        if tree.size(result) > _MAX_SIZE // 10:
            raise LimitError("this derivative has too many terms to write out", hint="Use a lower order.")
        result = tidied(piecewise.derivative(to_sympy(result), sympy.Symbol(name)), form.ranking[0], form.order)
        own = form.predictor_units.get(name)
        unit = None if unit is None or own is None else unit / own
    label, is_partial = form.label, len(form.predictors) > 1
    if (
        isinstance(label, tree.Call)
        and form.equation.response is None
        and form.predictors == variables[:1]
        and len(variables) < 4
    ):
        left: Node = tree.Call(label.head, label.arguments, primes=len(variables))
    else:
        left = tree.Derivative(
            label if isinstance(label, tree.Name | tree.Call) else form.mean_at({}), variables, is_partial
        )
    steps = (
        Step(Rule.FORMULA, tree.Derivative(form.mean, variables, is_partial), left),
        Step(Rule.DIFFERENTIATE, result),
    )
    subject, provided = Subject(Kind.DERIVATIVE, variables), provisos.of_square_root(form)
    return Derivation(steps, unit, form, differentiated=tuple(stages), subject=subject, provisos=provided)


def slope_in_estimates(form: Form, predictors: Sequence[object], order: int) -> Node | None:
    """Σ b ∂t/∂x over the terms b t of a fitted polynomial, which needs no collecting. None for anything else."""
    if form.estimates is None or len(predictors) != 1 or order != 1 or form.parameters:
        return None
    name, mean = form.spelled(predictors[0]), form.unfitted.mean
    if name not in form.predictors or form.is_indicator(name) or not piecewise.is_polynomial(mean):
        return None
    slopes: list[Node] = []
    for term in (term for term in tree.terms_of(mean) if name in tree.names(term)):
        head, *rest = tree.factors_of(term)
        if not isinstance(head, tree.Name) or set(tree.names(term)) & set(form.coefficients) != {head.id}:
            return None
        slopes.append(tree.Product((head, tree.Group(differentiate(tree.multiplied(rest), name)))))
    used = [tree.names(slope)[0] for slope in slopes]
    return tree.summed(slopes) if len(set(used)) == len(used) else None
