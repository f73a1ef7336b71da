"""Models for a logarithm or for log odds: percent changes, elasticities, odds ratios, and the original scale."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from symreg.derive import derivatives, differences, groups
from symreg.derive.closed_forms import logistic, proportions
from symreg.derive.results import provisos
from symreg.derive.results.back_transforms import ETA, Link
from symreg.derive.results.provisos import Proviso
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.errors import ModelError
from symreg.model.families import LINKS
from symreg.model.form import Form
from symreg.notation import equations, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, inputs
from symreg.working.collecting import collected, tidied
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point

_HUNDRED = tree.number(100)
_LOGGED = re.compile(
    r"(?i:log|ln)(?:10|2|e)?(?:[_.( ]|[A-Z][a-z]|[A-Z]$)|(?:log|Log|ln|Ln)\d*[A-Z]"
    r"|(?i:ln[a-z]|log(?!i[cnst]|g|os?$|s$)[a-z]|.+[_.](?:log|ln)\d*$|l(?:wage|price|salary|sales|income|gdp)$)"
)
Levels = Sequence[object] | None


@dataclass(frozen=True)
class Scale:
    """How the response is transformed. ``base`` is None for natural logarithms."""

    kind: str  # 'level', 'log', 'logit', 'probit' or 'other'
    base: Node | None = None

    def raised(self, node: Node) -> Node:
        return tree.Function("exp", (node,)) if self.base is None else tree.Power(self.base, node)

    def in_natural_logs(self, node: Node) -> Node:
        return node if self.base is None else tree.Product((tree.Function("ln", (self.base,)), tree.Group(node)))


def scale_of(form: Form) -> Scale:
    y = tree.Name(form.outcome)
    match tree.ungrouped(form.equation.response or y):
        case tree.Name() | tree.Indicator():
            return Scale("level")
        case tree.Function("logit" | "probit" as kind, (inner,)) if inner == y:
            return Scale(kind)
        case tree.Function("log" | "ln", (inner, *base)):
            is_odds = inner == tree.Quotient(y, tree.difference(tree.ONE, y))
            return Scale("logit" if is_odds else "log" if inner == y else "other", base[0] if base else None)
    return Scale("other")


def _require_unlogged(form: Form, name: str) -> None:
    """Refuse a percentage of a variable whose unit, or else whose name, says that it is a logarithm."""
    unit = form.units.get(name)
    if _LOGGED.match(name) if unit is None else re.search(r"(?i)\b(?:log|ln)(?:\d*|ged)\b", str(unit)):
        raise ModelError(
            f"{name} could be a logarithm, whose percentages are not those of what was logged",
            hint="Write the logarithm in the model, as in log(wage). If it is none, give its unit in units=.",
        )


def change_in_mean(form: Form, predictor: object, step: object, factor: object, levels: Levels = None) -> Result:
    """The change on the model's own scale, over a step, by a factor, or between two levels."""
    if levels is not None:
        if step is not None or factor is not None or predictor is None:
            raise ModelError("levels= needs the name of a predictor, and neither a step nor a factor")
        return groups.effect(form, predictor, levels)
    if factor is None:
        return differences.difference(
            form, () if predictor is None else (predictor,), 1 if step is None else step, 1, central=False
        )
    if step is not None:
        raise ModelError("give a step or a factor, not both")
    name = form.predictor(
        predictor if predictor is not None else form.predictors[0] if len(form.predictors) == 1 else "?"
    )
    own = form.predictor_units.get(name)
    if own is not None and own._has_offset:
        raise ModelError(f"a multiple of {name} in {own} has no meaning", hint="Give a step, or convert it to kelvin.")
    _require_unlogged(form, name)
    ratio = inputs.read_input("the factor", factor, Unit(), reading=False).value
    if not tree.names(ratio) and display.value_of(ratio) <= 0:
        raise ModelError(
            "a factor must be positive", hint="Write factor=1.5 for a rise of 50 %, or factor=0.9 for a fall of 10 %."
        )
    point = {name: tree.Product((ratio, tree.Name(name)))}
    formula = tree.difference(tree.Group(with_point(form.mean, point)), tree.Group(form.mean))
    gap = to_sympy(formula).replace(sympy.log, lambda inner: _split_log(inner, to_sympy(ratio), sympy.Symbol(name)))
    first = Step(Rule.FORMULA, formula, tree.difference(form.mean_at(point), form.mean_at({})))
    steps = extended([first], Step(Rule.COLLECT, collected(gap, *form.ranking)))
    subject = Subject(Kind.DIFFERENCE, (name,), (ratio,), is_factor=True)
    provided = provisos.of_square_root(form, (point, {}))
    return Result(steps, form.response_unit, form, subject=subject, provisos=provided)


def _split_log(inner: sympy.Expr, ratio: sympy.Expr, x: sympy.Symbol) -> sympy.Expr:
    return sympy.log(ratio) + sympy.log(x) if inner == ratio * x and ratio != 1 else sympy.log(inner)


def _about(change: Result, kind: Kind, *, is_approximation: bool = False) -> Subject:
    assert change.subject is not None
    return replace(change.subject, kind=kind, is_approximation=is_approximation)


def _following(change: Result, label: str, formulas: Sequence[Node], unit: Unit, subject: Subject) -> Result:
    """A second chain through some formulas. It goes on to their value if that is a number or a multiple of a name."""
    first = Step(Rule.FORMULA, formulas[0], tree.Name(change.form.unused(label)))
    value = to_sympy(formulas[-1])
    simplest = [from_sympy(value, change.form.order)] if value.as_coeff_Mul()[1].is_Symbol or value.is_Rational else []
    steps = extended([first], *(Step(Rule.COLLECT, each) for each in (*formulas[1:], *simplest)))
    return replace(change, working=(*change.working, *steps), unit=unit, subject=subject)


def _ratios(scale: Scale, change: Result) -> list[Node]:
    """A change in a logarithm as a ratio: exp(b log(1.1)), and then 1.1^b if a factor made it."""
    assert change.subject is not None
    ratios = [scale.raised(change.answer)]
    if change.subject.is_factor and (log_factor := sympy.log(to_sympy(change.subject.steps[0]))) != 0:
        power = to_sympy(scale.in_natural_logs(change.answer)) / log_factor
        if not power.has(sympy.log):
            ratios.append(proportions.raised(change.subject.steps[0], collected(power, *change.form.ranking)))
    return ratios


def _in_percent(ratio: Node) -> Node:
    return tree.Product((_HUNDRED, tree.Group(tree.difference(ratio, tree.ONE))))


def _percent_scale(form: Form) -> Scale:
    scale = scale_of(form)
    if scale.kind not in ("log", "level"):
        hint = (
            "Use odds_ratio(), or original_scale() for the probability."
            if scale.kind == "logit"
            else "Use original_scale() first."
        )
        raise ModelError("this needs a model for the response or for its logarithm", hint=hint)
    if scale.kind == "level":
        _require_unlogged(form, form.outcome)
    if scale.kind == "level" and form.response_unit is not None and form.response_unit._has_offset:
        raise ModelError(
            f"a percentage of a temperature in {form.response_unit} has no meaning",
            hint="Convert the response to kelvin.",
        )
    return scale


def _in_logs(form: Form) -> Form:
    """A log model whose transformation was undone has the percent changes that it had before."""
    return form.on_fitted_scale if scale_of(form.on_fitted_scale).kind == "log" else form


def _from_positive(change: Result, start: Node) -> Result:
    """A percentage of a negative mean has the opposite sign to the change."""
    problem = "the mean starts at {}, and a percentage of it has a meaning only if it is positive"
    proviso = Proviso(start, problem, "Use difference() or derivative().")
    return replace(change, provisos=(*change.provisos, proviso))


def percent_change(form: Form, predictor: object, step: object, factor: object, levels: Levels = None) -> Result:
    """100(e^Δ - 1) for a log response, and 100 Δ/m(x) for the response itself."""
    form = _in_logs(form)
    scale, change = _percent_scale(form), change_in_mean(form, predictor, step, factor, levels)
    subject = _about(change, Kind.PERCENT_CHANGE)
    if scale.kind == "log":
        change = replace(change, link=Link(change.answer, _in_percent(scale.raised(ETA))))
        formulas = list(map(_in_percent, _ratios(scale, change)))
    else:
        start = _starting_mean(form, subject)
        change, formulas = (
            _from_positive(change, start),
            [tree.Product((_HUNDRED, tree.Quotient(change.answer, start)))],
        )
        if (ratio := _cancelled_ratio(form, subject)) is not None:
            before, after = (with_point(form.mean, point) for point in _ends(form, subject))
            formulas = [_in_percent(tree.Quotient(after, before)), _in_percent(ratio)]
            change = replace(change, working=tuple(step for step in change.working if step.rule is Rule.CONVERT))
    return _following(change, "change", formulas, Unit("percent"), subject)


def _ends(form: Form, subject: Subject) -> tuple[dict[str, Node], dict[str, Node]]:
    """The point before a change, and the point after it."""
    name = subject.names[0]
    if subject.is_switch:
        levels = (tree.names(step)[0] for step in subject.steps)
        before, after = (groups.point_of(form, name, Fraction(k) if name in form.predictors else k) for k in levels)
        return before, after
    x, step = tree.Name(name), subject.steps[0]
    return {}, {name: tree.Product((step, x)) if subject.is_factor else tree.Sum((x, step))}


def _cancelled_ratio(form: Form, subject: Subject) -> Node | None:
    """The ratio of the mean after a change to that before it, for a power law or an exponential."""
    if subject.is_factor and (power := proportions.power_of(form, subject.names[0])) is not None:
        return proportions.raised(subject.steps[0], power)
    return proportions.exponential_ratio(form, *_ends(form, subject))


def _starting_mean(form: Form, subject: Subject) -> Node:
    if not subject.is_switch:
        return form.mean
    return collected(to_sympy(with_point(form.mean, _ends(form, subject)[0])), *form.ranking)


def usual_percent_change(form: Form, predictor: object, step: object, factor: object, levels: Levels = None) -> Result:
    """100 Δ in natural logs for a step, and the elasticity times the predictor's percent change for a factor."""
    form = _in_logs(form)
    scale, change = _percent_scale(form), change_in_mean(form, predictor, step, factor, levels)
    subject = _about(change, Kind.PERCENT_CHANGE, is_approximation=True)
    if subject.is_factor:
        change = _elasticity(form, subject.names[0])
        share: Node = tree.Product((tree.Group(change.answer), tree.Group(tree.difference(subject.steps[0], tree.ONE))))
    elif scale.kind == "log":
        share = tree.Group(scale.in_natural_logs(change.answer))
    else:
        start = _starting_mean(form, subject)
        share, change = tree.Quotient(change.answer, start), _from_positive(change, start)
    return _following(change, "change", [tree.Product((_HUNDRED, *tree.factors_of(share)))], Unit("percent"), subject)


def elasticity(form: Form, predictor: object) -> Result:
    """(x/y) dy/dx, for y on its original scale. That of a logistic curve is displayed as β₁ x (1 - p)."""
    result = _elasticity(form, predictor)
    assert result.subject is not None
    name = result.subject.names[0]
    if scale_of(form).kind != "level" or (curve := logistic.curve_of(form, name)) is None:
        return result
    slope = curve.times(curve.height * curve.rate, curve.p)
    mean = curve.p if curve.height == 1 else tree.Product((from_sympy(curve.height, form.order), curve.p))
    formula = tree.Quotient(tree.Product((tree.Name(name), tree.Group(slope))), mean)
    steps = (
        result.working[0],
        Step(Rule.DIFFERENTIATE, slope),
        Step(Rule.FORMULA, formula, tree.Name(form.unused("elasticity"))),
        Step(Rule.COLLECT, curve.times(curve.rate * sympy.Symbol(name))),
    )
    return logistic.InProbability.along(result, curve, *steps)


def _elasticity(form: Form, predictor: object) -> Result:
    slope = derivatives.in_predictors(form, () if predictor is None else (predictor,), 1)
    assert slope.subject is not None
    name = slope.subject.names[0]
    own = form.predictor_units.get(name)
    if slope.subject.is_switch or (own is not None and own._has_offset):
        raise ModelError(f"a percentage of {name} has no meaning", hint="Use percent_change() for a step.")
    _require_unlogged(form, name)
    scale, product = _percent_scale(form), tree.Product((tree.Name(name), tree.Group(slope.answer)))
    formula = scale.in_natural_logs(product) if scale.kind == "log" else tree.Quotient(product, form.mean)
    if scale.kind == "log":
        simplest = tidied(to_sympy(formula), *form.ranking)
    else:
        simplest, slope = proportions.elasticity(form, name) or formula, _from_positive(slope, form.mean)
    steps = extended([Step(Rule.FORMULA, formula, tree.Name(form.unused("elasticity")))], Step(Rule.COLLECT, simplest))
    return replace(slope, working=(*slope.working, *steps), unit=Unit(), subject=Subject(Kind.ELASTICITY, (name,)))


def require_log_odds(form: Form) -> None:
    scale = scale_of(form)
    is_log_odds = scale.kind == "log" and form.outcome.lower() == "odds"
    if scale.kind == "probit":
        hint = "Use original_scale().difference() for the change in the probability."
        raise ModelError("a probit model has no one odds ratio, as it depends on where the change starts", hint=hint)
    if scale.kind == "log" and form.linked and not is_log_odds:
        raise ModelError(f"the model is for the logarithm of {form.linked}, not of the odds", hint="Use rate_ratio().")
    if scale.kind != "logit" and not is_log_odds:
        raise ModelError(
            "an odds ratio needs a model for the log odds", hint="Write the left side as logit(p) or log(p/(1-p))."
        )


def odds_ratio(form: Form, predictor: object, step: object, factor: object, levels: Levels = None) -> Result:
    form = _on_link_scale(form)
    require_log_odds(form)
    return _as_ratio(change_in_mean(form, predictor, step, factor, levels), "OR", Kind.ODDS_RATIO)


def require_log_link(form: Form) -> None:
    kind = scale_of(form).kind
    if kind == "logit" or form.linked == "the odds":
        raise ModelError("the model is for the log odds, not for the logarithm of a rate", hint="Use odds_ratio().")
    if kind != "log" or not form.linked:
        hint = 'Write the left side as log(μ), or give family="poisson". For a logged response, use percent_change().'
        raise ModelError("a rate ratio needs a model with a log link", hint=hint)


def rate_ratio(form: Form, predictor: object, step: object, factor: object, levels: Levels = None) -> Result:
    """The ratio of two means under a log link: of two rates, or of two probabilities."""
    form = _on_link_scale(form)
    require_log_link(form)
    return _as_ratio(change_in_mean(form, predictor, step, factor, levels), "RR", Kind.RATE_RATIO)


def _on_link_scale(form: Form) -> Form:
    """A model whose link was undone, or is written as its inverse, has the ratios that it has under the link."""
    return form.on_fitted_scale if form.linked else form


def _as_ratio(change: Result, label: str, kind: Kind) -> Result:
    """A change in a logarithm, as a ratio."""
    scale = scale_of(change.form)
    change = replace(change, link=Link(change.answer, scale.raised(ETA)))
    return _following(change, label, _ratios(scale, change), Unit(), _about(change, kind))


def original_scale(form: Form) -> Form:
    """Undoing a link gives the probability or the mean itself.

    A monotone transformation of an observed response keeps medians, so undoing that gives the median if the errors
    are symmetric.
    """
    form = form.flattened
    if scale_of(form).kind == "level":
        return form
    under_link = next(filter(equations.is_expectation, form.equation.left.children), None)
    y, inverse = tree.Name(form.outcome), _undone(form, form.equation.mean)
    left: Node = y if form.linked else tree.Call("median", (y,), tuple(map(tree.Name, form.predictors)))
    response: Node = y
    if under_link is not None and form.family is not None:
        left, response = under_link, form.family.observed
    estimates = form.estimates and replace(form.estimates, error_variance=None, least_squares=None)
    return replace(
        form,
        equation=replace(form.equation, left=left, response=response, mean=inverse, error=None),
        estimates=estimates,
        change=None,
        transformed=form.equation,
    )


def link_of_prediction(form: Form) -> Link | None:
    """None unless the prediction is back-transformed. That of 1/y is a ratio, for which there is Fieller's set."""
    if form.transformed is None:
        return None
    fitted = form.on_fitted_scale
    if isinstance(tree.ungrouped(form.transformed.response or tree.ZERO), tree.Quotient):
        return None
    return Link(fitted.mean, _undone(fitted, ETA), Fraction(0) if provisos.of_square_root(form) else None)


def _undone(form: Form, mean: Node) -> Node:
    scale, y = scale_of(form), tree.Name(form.outcome)
    if scale.kind in ("logit", "probit"):
        unit = form.units.get(form.outcome)
        certainty = tree.number(Unit().factor_to(unit)) if unit and Unit().converts_to(unit) else tree.ONE
        if scale.kind == "probit":
            share = LINKS["probit"].inverse(mean)
            return share if certainty == tree.ONE else tree.Product((certainty, share))
        return tree.Quotient(certainty, tree.Sum((tree.ONE, scale.raised(tree.Negative(tree.Group(mean))))))
    if scale.kind == "log":
        return scale.raised(mean)
    match tree.ungrouped(form.equation.response or y):
        case tree.Function("sqrt", (inner,)) if inner == y:
            return tree.Power(tree.Group(mean), tree.TWO)
        case tree.Quotient(tree.Number(1), inner) if inner == y:
            return tree.Quotient(tree.ONE, mean)
        case tree.Function(
            "log" | "ln", (tree.Sum((inner, tree.Number() as shift) | (tree.Number() as shift, inner)),)
        ) if inner == y:
            return tree.difference(tree.Function("exp", (mean,)), shift)
    raise ModelError(
        "symreg cannot undo this transformation",
        hint="It undoes log(y), log(y + c), logit(p), probit(p), sqrt(y) and 1/y.",
    )
