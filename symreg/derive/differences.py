"""Finite differences of a mean function."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

import sympy

from symreg.derive import changing_predictors, groups
from symreg.derive.results import provisos
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.errors import LimitError, ModelError
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.working import inputs
from symreg.working.collecting import collected, tidied
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import Input, with_point


def _step_sizes(form: Form, counts: Counter[str], step: object) -> dict[str, Input]:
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


def difference(form: Form, predictors: Sequence[object], step: object, order: int, *, central: bool) -> Result:
    """The sum over k of (-1)^(order - k) C(order, k) m(x + k h), and its like for several predictors."""
    if switch := changing_predictors.switch(form, predictors, order):
        if numbers.exact(step) != 1 or central:
            raise ModelError(f"{switch} is an indicator, so its only change is from 0 to 1")
        return groups.effect(form, switch)
    counts = changing_predictors.counted(form, predictors, order)
    sizes = _step_sizes(form, counts, step)
    if math.prod(count + 1 for count in counts.values()) * tree.size(form.mean) > changing_predictors.MAX_SIZE:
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
        labels.append(changing_predictors.weighted(weight, form.mean_at(point)))
        formulas.append(changing_predictors.weighted(weight, tree.Group(with_point(form.mean, point))))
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
    if not expr.is_polynomial() and expr.is_rational_function():
        result = tidied(expr, form.ranking[0], ranking)
    changing = tuple(counts.elements())
    subject = Subject(Kind.DIFFERENCE, changing, tuple(sizes[name].value for name in changing), is_central=central)
    conversions = tuple(each for size in sizes.values() for each in size.conversion)
    steps = extended(
        (*conversions, Step(Rule.FORMULA, tree.summed(formulas), tree.summed(labels))), Step(Rule.COLLECT, result)
    )
    provided = provisos.of_square_root(form, points)
    return Result(steps, form.response_unit, form, step_sizes=symbols, subject=subject, provisos=provided)
