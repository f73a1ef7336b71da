"""Questions that a model or a fit answers with a derivation of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction

from symreg.catalogue.quantities import QUANTITIES
from symreg.derive import restrictions
from symreg.errors import DataError, ModelError, listing
from symreg.fitting import diagnostics
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import Fit
from symreg.fronts.model import Model
from symreg.model import terms
from symreg.model.form import Form
from symreg.model.reading.forms import read_form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.tree import Node
from symreg.teaching.exercises.asking.posed import Posed, Solution, variables
from symreg.teaching.exercises.ranges import at_key
from symreg.teaching.exercises.wording import Amount, joined
from symreg.working.grids import Cell, Grid
from symreg.working.steps import Steps


def _where(amounts: Mapping[str, Amount], opening: str) -> Cell:
    return (opening, joined(amount.cell(name) for name, amount in amounts.items())) if amounts else ""


def _name(form: Form) -> Node:
    return form.equation.response or tree.Name(form.outcome)


def unit(posed: Posed) -> Solution:
    question, model = posed.question, posed.model
    coefficient = model.coefficient(question.coefficient(model._form))._worked
    with at_key("of"):
        if coefficient.unit is None or coefficient.subject is None:
            raise ModelError("the unit of this coefficient is unknown", hint="Give each variable a unit in [units].")
    form, name = model._form, coefficient.subject.names[0]
    general = Model._of(replace(form, known=(), estimates=None))
    label: Cell = tree.Name(name)
    reason: Cell = ("The two sides of the model must have the same unit, and so must terms that are added.",)
    if len(general.coefficients) == len(general.terms):
        term = from_sympy(general.terms[form.coefficients.index(name)], form.order)
        label = "the intercept" if term == tree.ONE else ("the coefficient of ", term)
        whole = f", which is in {form.response_unit}" if str(form.response_unit or "") else ""
        subject: Cell = "The intercept" if term == tree.ONE else ("The coefficient times ", term)
        reason = (subject, " must have the unit of ", _name(form), f"{whole}.")
    return Solution(coefficient.unit, ("Give the unit of ", label, "."), remark=reason)


def restriction(posed: Posed) -> Solution:
    question, model = posed.question, posed.model
    general = Model._of(replace(model._form, known=(), estimates=None))
    form = general._form
    with at_key("given" if question.given else "gives"):
        if not form.coefficients:
            raise ModelError("the model has no coefficients to restrict")
        if question.given:
            gaps = restrictions.read_restrictions(form, [question.given])
        else:
            small = Model._of(read_form(question.gives or "", {}, None, is_exercise=True))
            nesting = small.is_nested_in(general)
            if not nesting.restrictions:
                raise ModelError(f"this is no special case of the model: {nesting.reason or 'it is the model itself'}")
            gaps = [each.lhs - each.rhs for each in nesting.restrictions]
        solved = {str(name): value for name, value in restrictions.solve(form, gaps).items()}
        worked = replace(general.predict().at(solved)._worked, subject=None)
    equations = joined(tree.Comparison((tree.Name(name), value), ("=",)) for name, value in worked.point)
    setting: Cell = ("In general, the model is ", general._equation, ".") if model._form.known else ""
    steps = (Steps(replace(step, unit=None) for step in worked.steps),)
    if question.given:
        answer = Derivation(replace(worked, unit=None))
        return Solution(answer, ("Write the model that is left when ", equations, "."), steps, setting=setting)
    request = ("Which restriction on the coefficients gives ", small._equation, "?")
    return Solution(nesting, request, steps, setting=setting)


def _deviations(model: Fit) -> Grid | None:
    """The table from which Sxx and Sxy are summed, where its numbers are short."""
    line = model._fitted.line
    columns = [[value - line.sample.mean(at) for value in line.values(at)] for at in (line.x, line.y)]
    rows = [(dx, dy, dx * dx, dx * dy) for dx, dy in zip(*columns, strict=True)]
    if not all(numbers.is_short(value) for row in rows for value in row):
        return None
    x, y = (tree.difference(line.node(at), tree.Name(line.bar(at))) for at in (line.x, line.y))
    header = (x, y, tree.Power(tree.Group(x), tree.TWO), tree.Product((tree.Group(x), tree.Group(y))))
    return Grid(header, [list(map(tree.number, row)) for row in rows], "rrrr")


def line(posed: Posed) -> Solution:
    model = posed.fit
    fitted = (
        model.coefficient(name)
        for name in sorted(
            model._form.coefficients, key=lambda name: terms.by_coefficient(model._form)[name] == tree.ONE
        )
    )
    working = [model.means, (model.sxx, model.sxy), tuple(fitted)]
    steps = tuple(Steps(step for each in group for step in each.steps) for group in working)
    request = (
        "Find the least-squares line of ",
        _name(model._form),
        " on ",
        joined(map(tree.Name, model._form.predictors)),
        ".",
    )
    return Solution(model.predict(), request, steps, table=_deviations(model))


def _at_inputs(posed: Posed, general: Derivation, subject: Cell, starting: str | None = None) -> Solution:
    """The answer is a number if all of the formula's predictors have values, and the formula if none has."""
    owners = variables(posed.model._form)
    in_formula = dict.fromkeys(owners[name] for name in tree.names(general._worked.answer) if name in owners)
    used = {own: amount for own, amount in posed.inputs.items() if own in in_formula}
    unset = [own for own in in_formula if own not in used]
    if unset and used:
        hint = "Give it in [inputs], or ask with formula = true."
        raise ModelError(f"no value is given for {listing(unset)}", hint=hint)
    answer = general.at({own: amount.as_input for own, amount in used.items()})
    opening = ", starting from " if starting in used else " at "
    ending = (", as a formula in ", joined(map(tree.Name, unset))) if unset else _where(used, opening)
    needs = (*used, "step") if "step" in posed.amounts else tuple(used)
    found = Solution.finding((subject, ending), answer)
    return replace(found, given=posed.model, needs=needs, remark=_remark_on_turn(answer))


def _remark_on_turn(answer: Derivation) -> str:
    kind = getattr(answer, "kind", None)
    if not kind:
        return ""
    return f"It is a {kind}, because the slope {'falls' if kind == 'maximum' else 'rises'} through zero."


def _size_of_step(posed: Posed, name: str) -> Cell:
    step, unit = posed.amounts.get("step"), posed.model._form.predictor_units.get(name)
    if not step and unit and unit.scale != 1:
        return f"one unit ({unit.wording(singular=True)})"
    return (step or Amount(Fraction(1), unit)).cell()


def _change_in(posed: Posed, name: str) -> Cell:
    """Such as 'when x rises by 2 hours'."""
    form, levels = posed.model._form, posed.question.levels
    levels = levels or next((factor.levels for factor in form.factors if factor.name == name), None)
    if levels:
        return " when ", tree.Name(name), f" goes from {levels[0]} to {levels[1]}"
    if form.is_indicator(name):
        return " when ", tree.Name(name), " goes from ", tree.ZERO, " to ", tree.ONE
    return " when ", tree.Name(name), " rises by ", _size_of_step(posed, name)


def difference(posed: Posed) -> Solution:
    model, order, step = posed.model, posed.question.order, posed.amounts.get("step")
    name, y = posed.question.predictor(model._form), _name(model._form)
    general = model.difference(name, step=step.as_input if step else 1, order=order)
    subject: Cell = ("the change in the mean of ", y, _change_in(posed, name))
    if order > 1:
        ordinal, size = {2: "second", 3: "third", 4: "fourth"}[order], _size_of_step(posed, name)
        subject = (f"the {ordinal} difference of the mean of ", y, " for steps in ", tree.Name(name), " of ", size)
    return _at_inputs(posed, general, subject, starting=name)


def over_a_change(words: str, derive: Callable[..., Derivation], posed: Posed) -> Solution:
    """An odds ratio or the like, over a step or between two levels."""
    name, step = posed.question.predictor(posed.model._form), posed.amounts.get("step")
    general = derive(posed.model, name, levels=posed.question.levels, **({"step": step.as_input} if step else {}))
    return _at_inputs(posed, general, (_worded(words, posed, name), _change_in(posed, name)), starting=name)


def in_a_predictor(words: str, derive: Callable[..., Derivation], posed: Posed) -> Solution:
    """A slope, a turning point or the like."""
    question = posed.question
    name = question.predictor(posed.model._form)
    options = {key: value for key in ("between", "levels") if (value := getattr(question, key))}
    found = _at_inputs(posed, derive(posed.model, name, **options), _worded(words, posed, name))
    return replace(found, terms=f" Compare {listing(question.levels)}.") if question.levels else found


def _worded(words: str, posed: Posed, predictor: str) -> Cell:
    """The words, with the predictor for {x}, the response for {y}, and the groups' variable for {g}."""
    form = posed.model._form
    names = {"{x}": tree.Name(predictor), "{y}": _name(form), "{outcome}": tree.Name(form.outcome)}
    names["{g}"] = tree.Name(posed.question.between or "")
    return tuple(names.get(piece, piece) for piece in re.split(r"(\{\w+\})", words))


def _at_a_point(posed: Posed, subject: Cell, derive: Callable[..., Derivation], *more: str) -> Solution:
    needed = dict.fromkeys([*variables(posed.model._form).values(), *more])
    if missing := [name for name in needed if name not in posed.inputs]:
        hint = "Give it in [inputs], or in the question's at."
        raise ModelError(f"no value is given for {listing(missing)}", hint=hint)
    answer = derive({name: amount.as_input for name, amount in posed.inputs.items()})
    return replace(Solution.finding(subject, answer), given=posed.model, needs=tuple(posed.inputs))


def fitted_value(posed: Posed) -> Solution:
    subject = ("the fitted value of ", _name(posed.model._form), _where(posed.inputs, " at "))
    return _at_a_point(posed, subject, posed.model.predict)


def residual(posed: Posed) -> Solution:
    subject = _where(posed.inputs, "the residual of an observation with ")
    return _at_a_point(posed, subject, posed.model.residual, posed.model._form.outcome)


def on_original_scale(posed: Posed) -> Solution:
    """The fitted value with its link or transformation undone, such as a probability."""
    model = posed.model.original_scale()
    subject = ("the fitted value of ", tree.Name(model._form.outcome), _where(posed.inputs, " at "))
    return replace(_at_a_point(posed, subject, model.predict), given=model)


def probability(posed: Posed) -> Solution:
    left = posed.model._form.equation.response
    if not (isinstance(left, tree.Function) and left.name in ("logit", "probit")):
        raise DataError("a probability needs a model for logit(p) or probit(p)", hint="Ask for original_scale.")
    return replace(on_original_scale(posed), quantity="probability")


def coefficient_in_words(form: Form, name: str) -> Cell:
    term = terms.by_coefficient(form.on_link_scale).get(name)
    return tree.Name(name) if term is None else "the intercept" if term == tree.ONE else ("the coefficient of ", term)


def coefficient(posed: Posed) -> Solution:
    form = posed.model._form
    name = posed.question.coefficient(form)
    return Solution.finding(coefficient_in_words(form, name), posed.model.coefficient(name))


def vif(posed: Posed) -> Solution:
    name = posed.question.coefficient(posed.fit._form)
    subject = ("the variance inflation factor of ", terms.by_coefficient(posed.fit._form)[name])
    return replace(Solution.finding(subject, posed.fit.vif(name)), quantity="vif")


def press(posed: Posed) -> Solution:
    return replace(Solution.finding("PRESS", posed.fit.press), quantity="press")


def of_a_row(quantity: str, posed: Posed) -> Solution:
    row, fit = posed.question.row or 1, posed.fit
    if row > fit.n:
        raise DataError(f"row: the data have only {fit.n:,} rows")
    subject = f"{QUANTITIES[quantity].means.partition(',')[0]} of row {row}"
    answer = Derivation(diagnostics.ByRow(fit._fitted, quantity).worked(row - 1))
    return replace(Solution.finding(subject, answer), quantity=quantity)
