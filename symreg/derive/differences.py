"""Finite differences of a mean function."""

from __future__ import annotations

import math
from collections.abc import Sequence

import sympy

from symreg.algebra.proof import polynomials
from symreg.derive import changing_predictors, groups
from symreg.derive.results import provisos
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.errors import LimitError, ModelError
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_number, to_sympy
from symreg.notation.tree import Node
from symreg.working.collecting import collected, tidied
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point


def difference(form: Form, predictors: Sequence[object], step: object, order: int, *, central: bool) -> Result:
    """The sum over k of (-1)^(order - k) C(order, k) m(x + k h), and its like for several predictors."""
    if switch := changing_predictors.switch(form, predictors, order):
        if numbers.exact(step) != 1 or central:
            raise ModelError(f"{switch} is an indicator, so its only change is from 0 to 1")
        return groups.effect(form, switch)
    counts = changing_predictors.counted(form, predictors, order)
    sizes = changing_predictors.step_sizes(counts, step, form.predictor, form.predictor_units.get)
    taken = {*form.coefficients, form.outcome, *form.predictors}
    symbols = changing_predictors.step_symbols(sizes, lambda name: name in taken)
    if math.prod(count + 1 for count in counts.values()) * tree.size(form.mean) > changing_predictors.MAX_SIZE:
        raise LimitError(
            "this difference has too many terms to write out", hint="Use a lower order, or fewer predictors."
        )
    ranking = (*form.order, *(symbol for symbol, _ in symbols))
    labels, formulas, points = [], [], []
    for weight, moves in changing_predictors.weighted_shifts(counts, central=central):
        point = {}
        for name, multiple in moves.items():
            shift = to_sympy(sizes[name].value) * to_number(multiple)
            if shift != 0:
                point[name] = tree.Sum((tree.Name(name), *tree.terms_of(from_sympy(shift, ranking))))
        points.append(point)
        labels.append(changing_predictors.weighted(weight, form.mean_at(point)))
        formulas.append(changing_predictors.weighted(weight, tree.Group(with_point(form.mean, point))))
    result = form.mean
    for name, count in counts.items():  # one difference at a time keeps the expansion small
        size = sizes[name].value
        ahead = tree.Quotient(size, tree.TWO) if central else size
        after = tree.Sum((tree.Name(name), ahead))
        before = tree.difference(tree.Name(name), ahead) if central else tree.Name(name)
        for _ in range(count):
            result = collected(_change(result, name, before, after), form.ranking[0], ranking)
    if tree.contains(result, tree.Quotient):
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


def _change(formula: Node, name: str, before: Node, after: Node) -> Node | sympy.Expr:
    """f(after) - f(before). SymPy tidies what is no polynomial, such as sqrt(4x), before the values go in."""
    moving = tree.summed([term for term in tree.terms_of(formula) if name in tree.names(term)])
    if polynomials.is_written_as_polynomial(moving):
        return tree.difference(tree.substitute(moving, {name: after}), tree.substitute(moving, {name: before}))
    expr, symbol = to_sympy(moving), sympy.Symbol(name)
    return expr.xreplace({symbol: to_sympy(after)}) - expr.xreplace({symbol: to_sympy(before)})
