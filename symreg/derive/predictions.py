"""Coefficients, terms, fitted values and residuals, each as a derivation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from symreg.derive import logarithms
from symreg.derive.results import provisos
from symreg.derive.results.from_estimates import derived
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.errors import ModelError, listing
from symreg.model import coefficient_units, dimensions, temperatures, terms
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.working import inputs
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import evaluation_steps, with_point


def coefficient(form: Form, key: object) -> Result:
    name = terms.find_coefficient(form, key)
    step = Step(Rule.FORMULA, form.values.get(name, tree.Name(name)), tree.Name(name))
    return Result(
        (step,),
        coefficient_units.of(form).get(name),
        form,
        is_reading=temperatures.is_reading(form, name),
        subject=Subject(Kind.COEFFICIENT, (name,)),
    )


def term(form: Form, key: object) -> Result:
    name = terms.find_coefficient(form, key)
    node = terms.by_coefficient(form.on_link_scale).get(name)
    if node is None:
        raise ModelError(f"{name} multiplies no term, as the model is not linear in it")
    unit = dimensions.unit_of(node, form.predictor_units | coefficient_units.of(form))
    is_reading = isinstance(node, tree.Name) and form.is_level(node.id)
    return Result((Step(Rule.FORMULA, node, node),), unit, form, is_reading=is_reading)


def mean(form: Form) -> Result:
    return Result(
        (Step(Rule.FORMULA, form.mean, form.label),),
        form.response_unit,
        form,
        is_reading=temperatures.is_response_a_reading(form),
        subject=Subject(Kind.MEAN),
        link=logarithms.link_of_prediction(form),
        provisos=provisos.of_square_root(form),
    )


def require_all(form: Form, values: Mapping[object, object]) -> None:
    given = {form.spelled(name) for name in form.with_indicators(values)}
    if unknown := given - {*form.predictors, *form.dropped, *form.free}:
        raise ModelError(
            f"the model has no predictor {min(unknown)}", hint=f"Its predictors are {listing(form.predictors)}."
        )
    for factor in form.factors:
        own = set(map(factor.indicator, factor.levels))
        chosen = [name for name, value in values.items() if form.spelled(name) in own and numbers.exact(value) == 1]
        if len(chosen) > 1:
            raise ModelError(f"{listing(chosen)} cannot be 1 together", hint=f"Give {factor.name} one level.")
    owners = {factor.indicator(level): factor.name for factor in form.factors for level in factor.levels}
    if missing := list(dict.fromkeys(owners.get(name, name) for name in form.predictors if name not in given)):
        hint = (
            f"Give each predictor a number, or a symbol such as {missing[0]}='{missing[0]}' to keep it in the formula."
        )
        raise ModelError(f"no value is given for {listing(missing)}", hint=hint)


def predict(form: Form, values: Mapping[object, object]) -> Result:
    if values:
        require_all(form, values)
    return derived(mean, form).at(values)


def residual(form: Form, values: Mapping[object, object]) -> Result:
    """With a family, it is on the response's scale, as the link of an observed 0 has no value."""
    form = logarithms.original_scale(form) if form.family is not None and form.linked else form
    others = {name: value for name, value in values.items() if form.spelled(name) != form.outcome}
    if len(others) != len(values) - 1:
        raise ModelError("a residual needs the observed response", hint=f"Give it as {form.outcome}=...")
    (value,) = (value for name, value in values.items() if name not in others)
    observed = inputs.read_input(form.outcome, value, form.units.get(form.outcome), reading=form.is_level(form.outcome))
    require_all(form, others)
    fitted = mean(form).at(others)
    response = form.equation.response or tree.Name(form.outcome)
    label = tree.Name(form.unused("residual") if "e" in (*form.order, *form.measured) else "e")
    level = with_point(response, {form.outcome: observed.value})
    gap = tree.difference(
        level, tree.Group(fitted.answer) if isinstance(fitted.answer, tree.Negative) else fitted.answer
    )
    steps = extended((Step(Rule.FORMULA, gap, label),), *evaluation_steps(gap, {}, form.ranking[0], form.order)[-1:])
    return replace(
        fitted,
        working=(*observed.conversion, *fitted.working, *steps),
        is_reading=False,
        link=None,
        subject=Subject(Kind.RESIDUAL, steps=(level,)),
    )


def with_coefficients(form: Form, values: Mapping[object, object]) -> Form:
    form = form.flattened
    known = form.values
    for key, value in values.items():
        name = terms.find_coefficient(form, key)
        unit = coefficient_units.of(form).get(name)
        node = inputs.read_input(name, value, unit, reading=temperatures.is_reading(form, name)).value
        if tree.names(node):
            raise ModelError(
                f"{name} needs a number, but got {value}", hint="To tie it to other coefficients, use restrict()."
            )
        known[name] = node if tree.rational(node) is not None else from_sympy(to_sympy(node))
    changed = replace(
        form,
        estimates=None,
        change=None,
        known=tuple((name, known[name]) for name in form.coefficients if name in known),
    )
    to_sympy(changed.mean)
    return changed
