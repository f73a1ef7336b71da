"""What a result comes to from earlier results that were rounded, or from a student's own."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symreg.catalogue.tables import TABLES
from symreg.derive.results.from_estimates import in_estimates
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.errors import SymregError
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.tree import Node
from symreg.teaching.grading.rounding import value_of
from symreg.working.formulas import Chain, Formula, value_at

_MOST_WAYS = 64  # of rounding the inputs of one formula. Beyond them, all inputs are rounded alike.
_SPARE_DIGITS = 5
_TABLE_PLACES = 3
_GIVEN = ("x_0", "level", "null")  # a question states them, so they are never rounded


def rounded(value: Fraction, digits: int) -> Fraction:
    return numbers.round_half_away(value, numbers.significant_places(value, digits)) if value else value


def _roundings(value: Fraction, digits: int) -> list[Fraction]:
    return list(dict.fromkeys([value, rounded(value, digits), rounded(value, digits + 1)]))


def _ways(options: Mapping[str, list[Fraction]]) -> list[dict[str, Fraction]]:
    own = list(options.values())
    if math.prod(map(len, own)) <= _MOST_WAYS:
        return [dict(zip(options, way, strict=True)) for way in itertools.product(*own)]
    alike = range(max(map(len, own)))
    return [{name: each[min(at, len(each) - 1)] for name, each in options.items()} for at in alike]


def estimates(form: Form, digits: int) -> list[dict[str, Fraction]]:
    """Each set of a fit's coefficients that a student may have. A line's intercept may come from its rounded slope."""
    if form.estimates is None:
        return [{}]
    exact = {name: value for name, node in form.known if (value := value_of(node)) is not None}
    found = _ways({name: _roundings(value, digits) for name, value in exact.items()})
    own = terms.by_coefficient(form)
    if len(own) == 2 and tree.ONE in own.values() and own.keys() <= exact.keys() and form.estimates.least_squares:
        intercept, slope = sorted(own, key=lambda name: own[name] != tree.ONE)
        if form.estimates.df and (variance := form.estimates.covariance_of(slope, slope)):
            x_mean = -form.estimates.covariance_of(intercept, slope) / variance
            for b in _roundings(exact[slope], digits)[1:]:
                through_means = exact[intercept] + (exact[slope] - b) * x_mean
                found += [{intercept: a, slope: b} for a in _roundings(through_means, digits)]
    return found


def _value(formula: Formula, values: Mapping[str, Fraction]) -> Fraction | None:
    point = {name: tree.number(values[name]) for name in tree.names(formula.right)}
    try:
        return value_of(
            value_at(formula, point) if formula.look_up else tree.substitute(formula.right, tree.bracketed(point))
        )
    except SymregError:
        return None


@dataclass(frozen=True)
class Route:
    """One way to a result. Each formula uses the ``numbers``, a fit's coefficients, and the formulas before it."""

    result: Result
    numbers: Mapping[str, Fraction]
    formulas: tuple[Formula, ...]

    @cached_property
    def values(self) -> dict[str, Fraction]:
        """The exact value of each name. It is empty unless the route ends in the result."""
        found = dict(self.numbers)
        for formula in self.formulas:
            value = _value(formula, found) if found.keys() >= set(tree.names(formula.right)) else None
            if value is None:
                return {}
            found[formula.name] = value
        right = value_of(self.result.answer)
        return found if right is not None and abs(found[self.formulas[-1].name] - right) <= abs(right) / 10**9 else {}

    def _from_the_line(self, digits: int) -> list[Fraction]:
        """The prediction at the centre of some limits, from the rounded line."""
        form = self.result.form
        if len(form.predictors) != 1 or not {"x_0", "estimate"} <= self.numbers.keys():
            return []
        mean = Formula("", form.equation.mean)
        points = ({**way, form.predictors[0]: self.numbers["x_0"]} for way in estimates(form, digits))
        found = [_value(mean, point) for point in points if point.keys() >= set(tree.names(mean.right))]
        own = [value for value in found if value is not None]
        return own[1:] if own[:1] == [self.numbers["estimate"]] else []

    def carried(self, digits: int) -> set[Fraction]:
        """The result from each way of rounding the values before it."""
        form, exact = self.result.form, self.values
        sets = estimates(form, digits)
        options: dict[str, list[Fraction]] = {}
        for name, value in self.numbers.items():
            is_given = form.estimates is None or name in _GIVEN or value.denominator == 1
            options[name] = [value] if is_given else _roundings(value, digits)
        for formula in self.formulas:
            names = tree.names(formula.right)
            if sets[0] and sets[0].keys() >= set(names):
                ways = sets
            else:
                ways = _ways({name: options[name] for name in names}) if names else [{}]
            if "estimate" in names and (centres := self._from_the_line(digits)):
                ways += _ways({name: centres if name == "estimate" else options[name][:4] for name in names})
            found = [exact[formula.name], *(each for way in ways[1:] if (each := _value(formula, way)) is not None)]
            if formula is not self.formulas[-1]:
                table = [numbers.round_half_away(found[0], _TABLE_PLACES)] if formula.look_up else []
                own = [*_roundings(found[0], digits), *table, *(rounded(one, digits) for one in found), *found[1:]]
                found = own if found[0].denominator > 1 or len(found) > 1 else found
            kept = list({rounded(value, digits + _SPARE_DIGITS): None for value in found[1:]})
            is_product = formula.name == "margin"  # which is seldom written down, so all its values count
            options[formula.name] = [found[0], *kept[: None if is_product or formula is self.formulas[-1] else 3]]
        last = self.formulas[-1].name
        return set(options[last][1:]) - {rounded(exact[last], digits + _SPARE_DIGITS)}

    def in_terms_of(self, names: Mapping[str, str]) -> tuple[Node, dict[str, tree.Call]] | None:
        """The result as a formula in some of its values, which take new names, and in what must be looked up."""
        known: dict[str, Node] = {name: tree.number(value) for name, value in self.values.items()}
        known |= {name: tree.Name(new) for name, new in names.items()}
        look_ups: dict[str, tree.Call] = {}
        for formula in (each for each in self.formulas if each.name not in names):
            node = tree.substitute(formula.right, tree.bracketed(known))
            if not tree.names(node):
                node = tree.number(rounded(self.values[formula.name], 20))
            known[formula.name] = _with_look_ups_apart(node, look_ups)
        last = known[self.formulas[-1].name]
        return None if tree.contains(last, tree.Call) else (last, look_ups)

    def name_of(self, value: Fraction) -> str | None:
        """The name of the one value on the way that an earlier answer gives."""
        used = set(tree.names(*(formula.right for formula in self.formulas))) - set(_GIVEN)
        found = [name for name in used if abs(self.values[name] - value) <= abs(value) / 10**12]
        return found[0] if len(found) == 1 else None


def _with_look_ups_apart(node: Node, look_ups: dict[str, tree.Call]) -> Node:
    node = node.map(lambda child: _with_look_ups_apart(child, look_ups))
    if not (isinstance(node, tree.Call) and node.head in TABLES):
        return node
    name = f"c_{len(look_ups)}"
    look_ups[name] = node
    return tree.Name(name)


def _with_exponentials_apart(node: Node, before: list[Formula]) -> Node:
    """A student writes down an exponent, and then its exponential."""
    node = node.map(lambda child: _with_exponentials_apart(child, before))
    if not (isinstance(node, tree.Function) and node.name == "exp"):
        return node
    exponent, power = f"exponent {len(before)}", f"power {len(before)}"
    before += [Formula(exponent, node.arguments[0]), Formula(power, tree.Function("exp", (tree.Name(exponent),)))]
    return tree.Name(power)


def in_coefficients(result: Result) -> Node | None:
    """A fit's result as a formula in its coefficients."""
    try:
        return in_estimates(result)[0] if result.form.estimates is not None else None
    except SymregError:
        return None


def _routes(result: Result) -> Iterator[tuple[Mapping[str, Node], tuple[Formula, ...]]]:
    form, subject = result.form, result.subject
    if isinstance(result.recipe, Chain):
        last: Node = tree.Name(result.recipe.formulas[-1].name)
        for change in result.changes:
            last = change.outside(last)
        yield result.recipe.numbers, (*result.recipe.formulas, *[Formula("result", last)] * bool(result.changes))
        return
    point = tree.bracketed(dict(result.point))
    if subject is not None and subject.kind is Kind.RESIDUAL:
        fitted = Formula("fitted", tree.substitute(form.equation.mean if form.estimates else form.mean, point))
        yield form.values, (fitted, Formula("result", tree.difference(subject.steps[0], tree.Name("fitted"))))
    if (
        subject is not None
        and subject.kind is Kind.DIFFERENCE
        and len(subject.names) == 1
        and subject.names[0] in point
    ):
        mean, x = form.equation.mean if form.estimates else form.mean, subject.names[0]
        ends = {"before": point, "after": {**point, x: tree.Group(tree.Sum((point[x], subject.steps[0])))}}
        means = (Formula(name, tree.substitute(mean, at)) for name, at in ends.items())
        yield form.values, (*means, Formula("result", tree.difference(tree.Name("after"), tree.Name("before"))))
    before: list[Formula] = []
    last = _with_exponentials_apart(in_coefficients(result) or result.answer, before)
    if len(before) >= 2:  # a probability may come from the odds
        for exponent in (before[0].right, tree.Negative(tree.Group(before[0].right))):
            odds = Formula("odds", tree.Function("exp", (tree.Name("log_odds"),)))
            share = tree.Quotient(tree.Name("odds"), tree.Group(tree.Sum((tree.ONE, tree.Name("odds")))))
            yield form.values, (Formula("log_odds", exponent), odds, Formula("result", share))
    is_power = before and last == tree.Name(before[-1].name)
    yield form.values, (*before, *[Formula("result", last)] * (not is_power))


def routes(result: Result) -> list[Route]:
    found = (
        Route(result, {name: value for name, node in given.items() if (value := value_of(node)) is not None}, formulas)
        for given, formulas in _routes(result)
    )
    return [route for route in found if route.values]
