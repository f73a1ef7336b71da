"""Make the key of any result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import sympy

from symreg.catalogue import distributions
from symreg.catalogue.entries import ENTRIES
from symreg.catalogue.quantities import QUANTITIES
from symreg.derive.nesting import Nesting
from symreg.derive.results.result import NO_MODEL, Result
from symreg.derive.results.subjects import Kind
from symreg.derive.turning_points import Zero
from symreg.errors import ModelError, SymregError
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits, Test
from symreg.fronts.model import Model
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.tree import Node
from symreg.teaching.grading import carrying
from symreg.teaching.grading.carrying import Route
from symreg.teaching.grading.key import Key, Slip, Topic, Value
from symreg.teaching.grading.mistakes import ADVICE, mistakes_of
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.rounding import line_of, value_of
from symreg.units import Unit
from symreg.working.formulas import Chain

_KEPT_DIGITS = 40  # of a value that is no short fraction
_QUANTITIES = {Kind.DIFFERENCE: "change", Kind.DERIVATIVE: "slope", Kind.AVERAGE_SLOPE: "slope"}


def key_of(
    result: object,
    *,
    digits: int = 3,
    tolerance: object = 0,
    require_unit: bool = True,
    mistakes: Sequence[Slip] | None = None,
    follows: Mapping[str, object] | None = None,
    quantity: str | None = None,
) -> Key:
    """The key of a Derivation, limits, a test, a number, a Model's equation, a Unit, or a nesting's restrictions.

    ``mistakes`` replaces those that are found by redoing a derivation. ``follows`` holds the results of the earlier
    questions from which a student may follow through, by their numbers. ``quantity`` is the catalogue's name for it.
    """
    if (share := numbers.exact(tolerance)) is None:
        raise ModelError(f"tolerance must be a number, but got {str(tolerance)[:40]!r}", hint="Write 0.01 for 1 %.")
    key = Key("unit", "", digits=digits, tolerance=share, require_unit=require_unit)
    target = _asked_of(result)
    key = replace(key, answer=str(target).removeprefix("≈ "))
    if isinstance(target, Unit):
        key = replace(key, unit=str(target))
    elif isinstance(target, Nesting) and target.restrictions:
        key = _of_restrictions(key, target)
    elif isinstance(target, Derivation | Limits):
        ends = [each._worked for each in (target if isinstance(target, Limits) else [target])]
        key = _of_results(key, ends, follows or {})
        key = replace(key, mistakes=_slips_of_all(ends)) if mistakes is None else key
    elif isinstance(target, sympy.Interval) and target.measure.is_finite:
        limits = tuple(Value(Fraction(str(end))) for end in (target.inf, target.sup))
        key = replace(key, kind="limits", values=limits, topic=Topic("confidence_limits"))
    elif isinstance(target, int | float | Fraction) and (value := numbers.exact(target)) is not None:
        is_p = isinstance(target, float) and 0 <= target <= 1  # symreg returns only p bare, and counts
        key = replace(
            key,
            kind="number",
            values=(Value(value),),
            topic=Topic("p_value" if is_p else "df" if isinstance(target, int) else ""),
        )
    else:
        raise ModelError(f"cannot grade against {str(result)[:60]}", hint="Pass a result, such as model.predict(x=3).")
    topic = key.topic
    if isinstance(result, Test):
        counts = zip(("df", "df_2"), result.df if isinstance(result.df, tuple) else (result.df,), strict=False)
        others = {name: Fraction(df) for name, df in counts if df} | {"p_value": numbers.of_float(result.p_value)}
        stated = {name: value for name, value in topic.others if name != "one_sided_p"}
        topic = replace(topic, others=tuple((stated | others).items()))
    if quantity and topic.quantity in ("", "p_value", "df") and key.kind != "limits":
        topic = replace(topic, quantity=quantity)
    return replace(key, topic=topic, mistakes=key.mistakes if mistakes is None else tuple(mistakes))


def _of_restrictions(key: Key, nesting: Nesting) -> Key:
    sides = [[from_sympy(side) for side in each.args] for each in nesting.restrictions]
    equations = [" = ".join(map(printing.text, pair)) for pair in sides]
    names = tree.names(*(side for pair in sides for side in pair))
    return replace(key, kind="restriction", answer=", ".join(equations), formula="; ".join(equations), names=names)


def _kept(value: Fraction) -> Fraction:
    return value if value.denominator < 10**_KEPT_DIGITS else carrying.rounded(value, _KEPT_DIGITS)


def _text(node: Node) -> str:
    """A formula as text that reads back the same. A long constant is cut."""
    value = None if tree.names(node) else value_of(node)
    return printing.text(node) if value is None else str(_kept(value))


def _slips(result: Result) -> tuple[Slip, ...]:
    values = ((each, value_of(each.answer)) for each in mistakes_of(result))
    return tuple(
        Slip(each.name, ADVICE[each.name], *(((), _text(each.answer)) if value is None else ((_kept(value),),)))
        for each, value in values
    )


def _slips_of_all(ends: Sequence[Result]) -> tuple[Slip, ...]:
    """A mistake in limits is one that both ends have."""
    if len(ends) == 1:
        return _slips(ends[0])
    lows, highs = ({each.name: each for each in _slips(end)} for end in ends)
    return tuple(replace(low, values=low.values + highs[name].values) for name, low in lows.items() if name in highs)


def _of_results(key: Key, ends: Sequence[Result], follows: Mapping[str, object]) -> Key:
    first = ends[0]
    exact = [value for end in ends if (value := value_of(end.answer)) is not None]
    routes = [carrying.routes(end) for end in ends] if exact else [[]]
    topic = _topic(first, routes[0], is_limit=len(ends) > 1)
    is_pure = topic.quantity == "probability" and first.unit is None
    unit = "" if is_pure else None if first.unit is None else str(first.unit)
    key = replace(key, unit=unit, is_reading=first.is_reading, places=first.places, topic=topic)
    if not exact:
        return _of_formula(key, first)
    earlier = [(f"a_{at}", *each) for at, each in enumerate(_earlier_values(follows))]
    values, used = [], set()
    for value, own in zip(exact, routes, strict=True):
        formula, calls = _following(own, {name: right for name, _, _, right in earlier})
        used |= set(tree.names(formula or tree.ZERO, *calls.values()))
        look_ups = tuple((name, call.head, *map(printing.text, call.arguments)) for name, call in calls.items())
        carried = sorted({each for route in own for each in route.carried(key.digits)})
        values.append(Value(_kept(value), tuple(carried), printing.text(formula) if formula else "", look_ups))
    kept = tuple(each for each in earlier if each[0] in used)
    return replace(key, kind="number" if len(ends) == 1 else "limits", values=tuple(values), earlier=kept)


def _of_formula(key: Key, result: Result) -> Key:
    if (
        key.topic.quantity in ("coefficient", "intercept")
        and isinstance(result.answer, tree.Name)
        and key.unit is not None
    ):
        return replace(key, answer=key.unit)  # all that can be said of a coefficient with no value
    general, rounded = carrying.in_coefficients(result), []
    for way in carrying.estimates(result.form, key.digits)[1:] if general else ():
        point = {name: tree.Group(tree.number(_kept(value))) for name, value in way.items()}
        rounded.append(printing.text(tree.substitute(general or tree.ZERO, point)))
    own = tuple(dict.fromkeys(rounded[-8:]))
    return replace(key, kind="formula", formula=_text(result.answer), rounded=own, names=tree.names(result.answer))


def _asked_of(result: object) -> object:
    """A model stands for its equation, and a test for its statistic."""
    if isinstance(result, Model):
        return result.predict()
    return result.statistic if isinstance(result, Test) else result


def _earlier_values(follows: Mapping[str, object]) -> list[tuple[str, int, Fraction]]:
    """Each number that an earlier question asks for. Those of a straight line are its intercept and its slope."""
    found = []
    for question, result in follows.items():
        own = _asked_of(result)
        parts = list(own) if isinstance(own, Limits) else [own]
        nodes = [each._worked.answer for each in parts if isinstance(each, Derivation)]
        if len(names := tree.names(*nodes)) == 1:
            values: Sequence[Fraction | None] = line_of(nodes[0], names[0])
        else:
            values = [value_of(node) for node in nodes]
        found += [(str(question), at, _kept(value)) for at, value in enumerate(values) if value is not None]
    return found


def _following(routes: Sequence[Route], earlier: Mapping[str, Fraction]) -> tuple[Node | None, dict[str, tree.Call]]:
    for route in routes:
        names = {own: name for name, value in earlier.items() if (own := route.name_of(value))}
        if names and (found := route.in_terms_of(names)) is not None:
            return found
    return None, {}


def _quantity(result: Result, symbol: str, *, is_limit: bool) -> str:
    subject, form = result.subject, result.form
    formulas = result.recipe.formulas if isinstance(result.recipe, Chain) else ()
    if is_limit:
        of_one = [entry.sides[1] for name, entry in ENTRIES.items() if name.startswith("se_prediction")]
        is_new = any(each.right in of_one or "se_prediction" in tree.names(each.right) for each in formulas)
        return "prediction_limits" if is_new else "confidence_limits"
    if subject is None:
        name = formulas[-1].name if formulas else ""
        return name if name in QUANTITIES else words.labels("").get(words.folded(symbol), "")
    if subject.kind is Kind.COEFFICIENT:
        return "intercept" if terms.by_coefficient(form).get(subject.names[0]) == tree.ONE else "coefficient"
    return _response(form) if subject.kind is Kind.MEAN else _QUANTITIES.get(subject.kind, subject.kind.name.lower())


def _response(form: Form) -> str:
    if isinstance(response := form.equation.response, tree.Function):
        return {"logit": "log_odds"}.get(response.name, "log_fitted" if response.name.startswith("l") else "fitted")
    fitted_as = printing.text(form.transformed.left) if form.transformed else ""
    return "probability" if fitted_as.startswith(("logit", "probit")) else "fitted"


def _tested(result: Result, values: Mapping[str, Fraction]) -> tuple[str, ...]:
    """The coefficient that a standard error, a t or a limit is of."""
    estimates, error = result.form.estimates, values.get("standard_error")
    if estimates is None or not error:
        return ()
    with suppress(SymregError):
        variances = ((name, estimates.covariance_of(name, name)) for name in estimates.names)
        return tuple(name for name, variance in variances if abs(variance / error**2 - 1) < Fraction(1, 10**9))
    return ()


def _on_the_way(result: Result, routes: Sequence[Route]) -> dict[str, Fraction]:
    """The values that a student may mention beside the answer."""
    form, subject = result.form, result.subject
    found = {name: value for route in routes for name, value in route.values.items() if name not in form.coefficients}
    found.pop(routes[0].formulas[-1].name if routes else "", None)
    point = tree.bracketed(dict(result.point))
    nodes: dict[str, Node] = {}
    if subject is not None and subject.kind is Kind.RESIDUAL:
        nodes["observed"] = subject.steps[0]
    elif isinstance(result, Zero) and subject is not None:
        nodes["fitted"] = tree.substitute(form.mean, {**point, subject.names[0]: tree.Group(result.answer)})
    elif subject is not None and subject.steps and not subject.is_switch:
        nodes["step"] = subject.steps[0]
        nodes["end"] = tree.Sum((point.get(subject.names[0], tree.Name("?")), subject.steps[0]))
    found |= {name: value for name, node in nodes.items() if (value := value_of(node)) is not None}
    if routes and routes[0].formulas[-1].name == "t" and (df := found.get("df")):
        t = abs(routes[0].values["t"])
        found["p_value"] = numbers.of_float(2 * distributions.upper_tail_of_t(t, int(df)))
        found["one_sided_p"] = found["p_value"] / 2  # a bare statistic does not say which test it is for
    if "level" in found:
        found |= {"alpha": 1 - found["level"], "tail": (1 - found["level"]) / 2}
    return found


def _topic(result: Result, routes: Sequence[Route], *, is_limit: bool) -> Topic:
    form, subject = result.form, result.subject
    symbol = next((printing.text(step.left) for step in reversed(result.working) if step.left is not None), "")
    others = _on_the_way(result, routes)
    topic = Topic(
        _quantity(result, symbol, is_limit=is_limit),
        symbol=symbol,
        others=tuple((name, carrying.rounded(value, 15)) for name, value in others.items()),
    )
    if form is NO_MODEL:
        return topic
    point, units, own = tree.bracketed(dict(result.point)), form.predictor_units, terms.by_coefficient(form)
    given = {**{name: tree.substitute(value, point) for name, value in form.known}, **point}
    named = (own.get(name, tree.Name(name)) for name in (subject.names if subject else ()))
    changed = [name for name in tree.names(*named) if name in form.predictors]
    return replace(
        topic,
        of=subject.names if subject else _tested(result, routes[0].values if routes else {}),
        outcome=form.outcome,
        response=_response(form),
        mean=printing.text(form.equation.mean),
        predictors=tuple((name, str(units.get(name) or "")) for name in form.predictors),
        coefficients=tuple((name, printing.text(own[name]) if name in own else "") for name in form.coefficients),
        given=tuple((name, _text(value)) for name, value in given.items()),
        is_switch=subject is not None and (subject.is_switch or any(map(form.is_indicator, changed))),
        extreme=(result.kind or "") if isinstance(result, Zero) else "",
        is_iterated=form.estimates is not None and form.family is not None and not form.family.is_least_squares,
    )
