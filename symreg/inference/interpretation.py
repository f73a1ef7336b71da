"""One plain sentence for a result. It speaks of the mean, says what is held fixed, and claims no cause."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from symreg.derive import logarithms
from symreg.derive.closed_forms.logistic import InProbability
from symreg.derive.logarithms import scale_of
from symreg.derive.results.from_estimates import derived
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind, Subject
from symreg.derive.turning_points import Zero
from symreg.errors import ModelError, listing
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display
from symreg.working.substitution import Input

_PERCENT = re.compile(r"(?<!log )(?:\bper ?cent(?:age)?s?\b|%)(?![ -]points?\b)")
_IS_A_DERIVATIVE = "this is a derivative, not a finite change"
_ONE_PERCENT_MORE = Fraction(101, 100)
_CHANGES = (Kind.DIFFERENCE, Kind.DERIVATIVE, Kind.AVERAGE_SLOPE, Kind.RESIDUAL, Kind.COEFFICIENT)


def _words(unit: Unit, *, singular: bool, is_change: bool) -> str:
    """A change in a percentage is in percentage points: '2 percent higher' would be read as a relative change."""
    words = unit.wording(singular=singular)
    if not is_change:
        return words
    return _PERCENT.sub(lambda m: "percentage point" + "s" * (not singular and "per " not in words[: m.start()]), words)


def _amount(node: Node, unit: Unit | None, *, exact: bool = True, is_change: bool = False) -> str:
    shown = display.displayed(node, exact=exact)
    about = "" if exact and display.is_same_value(node, shown) else "about "
    if unit is None or not str(unit):
        return about + printing.text(shown)
    words = _words(unit, singular=tree.unsigned(shown)[1] == tree.ONE, is_change=is_change)
    return f"{about}{printing.text(shown)} {words}"


def _linked(form: Form) -> str:
    """What the link is applied to. A Poisson mean that holds an exposure is a count, and no rate."""
    is_poisson = form.family is not None and form.family.name == "poisson"
    has_exposure = is_poisson and tree.names(terms.offset(form.on_link_scale))
    return "the expected count" if has_exposure else form.linked or ""


def _the_mean(form: Form) -> str:
    response, scale = form.equation.response, scale_of(form)
    if form.is_median:
        return f"the median of {form.outcome} (not its mean)"
    if scale.kind == "logit":
        return "the log odds"
    if scale.kind == "probit":
        return "the probit"
    if response is None:
        return _linked(form) or "the mean"
    if isinstance(response, tree.Indicator) and len(response.conditions) == 1:
        return f"the probability that {printing.text(response.conditions[0])}"
    if form.linked and form.family is not None and scale.kind == "log":
        return _linked(form).replace("the", "the log", 1)
    if form.linked:
        return _linked(form) if scale.kind == "level" else f"the linear predictor {printing.text(response)}"
    return f"the mean of {printing.text(response)}"


def _what_changes_in_percent(form: Form) -> str:
    if scale_of(form).kind != "log":
        return _the_mean(form)
    return _linked(form) or f"the geometric mean of {form.outcome}"


@dataclass(frozen=True)
class _Sentence:
    result: Result
    subject: Subject

    @property
    def form(self) -> Form:
        return self.result.form

    def value(self, *, signed: bool = True) -> str:
        shown = self.result.shown
        node = shown.right if signed or tree.names(shown.right) else tree.unsigned(shown.right)[1]
        text, unit = printing.text(node), shown.unit
        is_change = self.subject.kind in _CHANGES and not self.result.is_reading
        words = _words(unit, singular=node == tree.ONE, is_change=is_change) if unit is not None else ""
        words = "" if f"the {words}" == self.form.linked else words  # the sentence itself names the probability
        return (
            f"{'about ' * (shown.sign == '≈')}{f'({text})' if isinstance(node, tree.Sum) and words else text} {words}"
        ).strip()

    def more_or_less(self) -> str:
        answer = self.result.answer
        if tree.names(answer):
            return f"differs by {self.value()}"
        size = display.value_of(answer)
        return f"is {self.value(signed=False)} {'higher' if size > 0 else 'lower'}" if size else "is the same"

    def owner(self, name: str) -> str:
        return next((f.name for f in self.form.factors if name in map(f.indicator, f.levels)), name)

    def setting(self, name: str) -> str | None:
        point = dict(self.result.point)
        for factor in (factor for factor in self.form.factors if factor.name == name):
            own = {level: point[factor.indicator(level)] for level in factor.levels if factor.indicator(level) in point}
            return next((level for level, value in own.items() if value == tree.ONE), factor.reference) if own else None
        return _amount(point[name], self.form.predictor_units.get(name)) if name in point else None

    def where(self, names: list[str]) -> str:
        return listing(f"{name} = {self.setting(name)}" for name in names)

    def held(self) -> str:
        others = [
            name for name in dict.fromkeys(map(self.owner, self.form.predictors)) if name not in self.subject.names
        ]
        parts = [f"{name} held {f'at {value}' if (value := self.setting(name)) else 'fixed'}" for name in others]
        return f", with {listing(parts)}" if parts else ""

    def comparison(self) -> str:
        """The two places that a finite change compares."""
        subject, name = self.subject, self.subject.names[0]
        if subject.is_switch:
            first, second = (tree.names(level)[0] for level in subject.steps)
            return f"where {name} = {second} than where {name} = {first}"
        start, step = self.setting(name), tree.substitute(subject.steps[0], dict(self.result.point))
        if subject.is_factor:
            return f"where {name} is {_amount(step, None)} times {start or 'as large'}"
        is_fall = tree.unsigned(step)[0] < 0
        size = _amount(tree.unsigned(step)[1], self.form.predictor_units.get(name) or Unit("units"), is_change=True)
        place = (f", centred on {start}" if subject.is_central else f" than {start}") if start else ""
        return f"where {name} is {size} {'lower' if is_fall else 'higher'}{place}"

    @property
    def mean(self) -> str:
        return _the_mean(self.form)

    @property
    def opening(self) -> str:
        """'At x = 3, ', where each predictor that changes has a value."""
        own = list(dict.fromkeys(self.subject.names))
        is_placed = bool(own) and all(map(self.setting, own)) and not self.subject.is_switch
        return f"At {self.where(own)}, " if is_placed else ""

    @property
    def place(self) -> str:
        """' at x = 3 and z = 1', for every predictor that has a value."""
        placed = [name for name in dict.fromkeys(map(self.owner, self.form.predictors)) if self.setting(name)]
        return f" at {self.where(placed)}" if placed else ""

    def text(self) -> str:
        return _SENTENCES[self.subject.kind](self)

    @property
    def meaning_of_p(self) -> str:
        """', where p = ...', for a value that is shown in p."""
        if not isinstance(self.result, InProbability) or self.result.changes:
            return ""
        return f", where {self.result.steps[0]!r}"

    def of_mean(self) -> str:
        is_centre = not self.form.linked or self.mean == "the mean"
        scatter = "; single observations vary around it" if is_centre else ""
        return f"The model gives {self.value()} for {self.mean}{self.place}{scatter}"

    def of_residual(self) -> str:
        return f"Compared with {self.mean} that the model gives{self.place}, the observed value {self.more_or_less()}"

    def of_derivative(self) -> str:
        names, value = self.subject.names, f"{self.value()}{self.held()}{self.meaning_of_p}"
        if len(names) == 1:
            return f"{self.opening}{self.mean} has a slope in {names[0]} of {value}; {_IS_A_DERIVATIVE}"
        return f"{self.opening}the derivative of {self.mean} in {' and then '.join(names)} is {value}"

    def of_average_slope(self) -> str:
        family, opening = self.form.family, f"On average over the fit's rows, {self.mean}"
        if family is not None and self.mean == "the probability" and isinstance(family.observed, tree.Name):
            opening += f" that {printing.text(family.observed)} = 1"
        if self.subject.is_switch:
            return f"{opening} {self.more_or_less()} {self.comparison()}; this is a finite change, not a derivative"
        return f"{opening} has a slope in {self.subject.names[0]} of {self.value()}; {_IS_A_DERIVATIVE}"

    def of_difference(self) -> str:
        if len(self.subject.names) == 1:
            change = f"{self.more_or_less()} {self.comparison()}{self.held()}"
            return f"{self.mean} {change}; this is a finite change, not a derivative"
        sizes = listing(
            f"{_amount(step, self.form.predictor_units.get(name), is_change=True)} in {name}"
            for name, step in zip(self.subject.names, self.subject.steps, strict=True)
        )
        return (
            f"{self.opening}the finite difference of {self.mean} over steps of {sizes} is {self.value()}{self.held()}"
        )

    def of_percent_change(self) -> str:
        how = "a finite change, computed exactly"
        if self.subject.is_approximation:
            how = "the usual approximation to a finite change"
        what = _what_changes_in_percent(self.form)
        return f"{what} {self.more_or_less()} {self.comparison()}{self.held()}; this is {how}"

    def of_odds_ratio(self) -> str:
        compared = self.comparison().replace(" than where", " as where")
        return (
            f"The modelled odds are {self.value()} times as high {compared}{self.held()}; "
            f"this is a finite change in the {'log odds' if self.form.linked else 'mean log odds'}"
        )

    def of_rate_ratio(self) -> str:
        compared = self.comparison().replace(" than where", " as where")
        return f"{_linked(self.form)} is {self.value()} times as high {compared}{self.held()}; this is a finite change"

    def of_elasticity(self) -> str:
        return (
            f"{self.opening}{_what_changes_in_percent(self.form)} differs by {self.value()} percent per percent of "
            f"{self.subject.names[0]}{self.held()}{self.meaning_of_p}; {_IS_A_DERIVATIVE}"
        )

    def of_special_point(self) -> str:
        assert isinstance(self.result, Zero)
        inside, place = self.result.in_range, f"{self.subject.names[0]} = {self.value()}"
        seen = "" if inside is None else f", {'inside' if inside else 'outside'} the observed range"
        if self.subject.kind is Kind.CROSSING_POINT:
            return f"{self.mean} is the same in both groups at {place}{seen}"
        kind = self.result.kind or "turning point"
        return f"{self.mean} has a {kind} at {place}, where its derivative is zero{self.held()}{seen}"


_SENTENCES = {
    Kind.MEAN: _Sentence.of_mean,
    Kind.RESIDUAL: _Sentence.of_residual,
    Kind.DERIVATIVE: _Sentence.of_derivative,
    Kind.AVERAGE_SLOPE: _Sentence.of_average_slope,
    Kind.DIFFERENCE: _Sentence.of_difference,
    Kind.PERCENT_CHANGE: _Sentence.of_percent_change,
    Kind.ODDS_RATIO: _Sentence.of_odds_ratio,
    Kind.RATE_RATIO: _Sentence.of_rate_ratio,
    Kind.ELASTICITY: _Sentence.of_elasticity,
    Kind.TURNING_POINT: _Sentence.of_special_point,
    Kind.CROSSING_POINT: _Sentence.of_special_point,
}


def _exact_reading(coefficient: Result, predictor: str, **change: Any) -> str:
    """What a change in a predictor does to a logged response or to the odds. Empty if that has no meaning."""
    form = coefficient.form
    is_for_odds = scale_of(form).kind == "logit" or form.linked == "the odds"
    derive: Callable[..., Result] = logarithms.odds_ratio if is_for_odds else logarithms.percent_change
    if scale_of(form).kind == "level":
        derive = logarithms.change_in_mean
    try:
        result = derived(partial(derive, predictor=predictor, **{"step": None, "factor": None} | change), form)
    except ModelError:
        return ""
    assert result.subject is not None
    values = {name: Input(value) for name, value in coefficient.point if name in form.coefficients}
    sentence = _Sentence(result.with_values(values), result.subject)
    compared = "where " + predictor + " is 1 percent higher" if "factor" in change else sentence.comparison()
    if is_for_odds:
        return f"the modelled odds are {sentence.value()} times as high {compared.replace(' than where', ' as where')}"
    return f"{_what_changes_in_percent(form)} {sentence.more_or_less()} {compared}"


def _with_exact_reading(text: str, coefficient: Result, predictor: str, **change: Any) -> str:
    is_transformed = scale_of(coefficient.form).kind in ("log", "logit")
    reading = _exact_reading(coefficient, predictor, **change) if is_transformed else ""
    return f"{text}; on the original scale, {reading}" if reading else text


def _of_logarithm(result: Result, term: Node) -> str | None:
    """The coefficient of log(x), where x is in no other term. None for any other term."""
    form, scale = result.form, scale_of(result.form)
    match tree.ungrouped(term):
        case tree.Function("log" | "ln", (tree.Name(name), *base)) if scale.kind != "other":
            reading = _exact_reading(result, name, factor=_ONE_PERCENT_MORE)
        case _:
            return None
    if not reading:
        return None
    opening = f"The coefficient of {printing.text(term)}"
    value = _Sentence(result, Subject(Kind.COEFFICIENT)).value()
    held = _Sentence(result, Subject(Kind.DERIVATIVE, (name,))).held()
    bases = {None if own == tree.Constant("e") else own for own in (scale.base, base[0] if base else None)}
    if scale.kind == "log" and len(bases) == 1:
        value = _Sentence(replace(result, unit=None), Subject(Kind.COEFFICIENT)).value()
        return f"{opening}, {value}, is the elasticity of {form.outcome} with respect to {name}: {reading}{held}"
    return f"{opening} is {value}: {reading}{held}"


def _of_coefficient(result: Result, name: str) -> str:
    form, sentence = result.form, _Sentence(result, Subject(Kind.COEFFICIENT))
    if form.on_link_scale is not form:
        return _of_coefficient(replace(result, form=form.on_link_scale), name)
    own = terms.by_coefficient(form)
    term = own.get(name)
    if term is None or terms.linear_terms(form) is None:
        return (
            f"The coefficient {name} is {sentence.value()}; the mean is "
            f"not linear in it, so it is no change in the mean"
        )
    if term == tree.ONE:
        return f"The intercept, {sentence.value()}, is {_the_mean(form)} where every other term is zero"
    others = [*(other for key, other in own.items() if key != name), terms.offset(form)]
    sharing = not set(tree.names(term)).isdisjoint(tree.names(*others))
    if not sharing and (text := _of_logarithm(result, term)):
        return text
    if isinstance(term, tree.Name) and not sharing:
        owner = sentence.owner(term.id)
        for factor in (factor for factor in form.factors if factor.name == owner):
            if factor.indicator(factor.reference) not in form.predictors:
                levels = (
                    factor.reference,
                    next(level for level in factor.levels if factor.indicator(level) == term.id),
                )
                text = _Sentence(
                    replace(result, unit=form.response_unit),
                    Subject(Kind.DIFFERENCE, (owner,), tuple(map(tree.Name, levels)), is_switch=True),
                ).text()
                return _with_exact_reading(text, result, owner, levels=levels)
        if owner == term.id:
            held = _Sentence(result, Subject(Kind.DERIVATIVE, (owner,))).held()
            text = (
                f"{_the_mean(form)} has a slope in {owner} of {sentence.value()}{held}; "
                f"it is both the derivative and the change over one unit"
            )
            return _with_exact_reading(text, result, owner)
    shown = printing.text(display.displayed(term))
    return (
        f"The coefficient of {shown} is {sentence.value()}; it is one part of {_the_mean(form)}, and on its "
        f"own neither a derivative nor a finite change in {listing(tree.names(term), 'or')}"
    )


def interpret(result: Result) -> str:
    subject = result.subject
    if subject is None:
        raise ModelError(
            "only a coefficient, a prediction, a residual, a change or a special point has an interpretation"
        )
    text = (
        _of_coefficient(result, subject.names[0])
        if subject.kind is Kind.COEFFICIENT
        else _Sentence(result, subject).text()
    )
    return f"{text[0].upper()}{text[1:]}."
