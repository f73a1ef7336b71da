"""All that a model knows, as one frozen value."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from symreg.errors import ModelError, listing
from symreg.model.change_of_variable import Change
from symreg.model.dimensions import unit_of_response
from symreg.model.estimates import Estimates, Factor
from symreg.model.families import Family
from symreg.notation import equations, indices, names, tree
from symreg.notation.equations import Equation
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node
from symreg.units import Unit

# The usual names for a parameter of the response's distribution, which nobody observes.
_PARAMETERS = {"mu": "the mean", "lambda": "the mean rate", "pi": "the probability", "odds": "the odds"}


@dataclass(frozen=True)
class Form:
    """``equation.mean`` names every coefficient, even those whose values are known."""

    equation: Equation
    predictors: tuple[str, ...]
    coefficients: tuple[str, ...]
    known: tuple[tuple[str, Node], ...] = ()
    given_units: tuple[tuple[str, Unit], ...] = ()
    dropped: tuple[str, ...] = ()  # predictors that a restriction took out, which may still be given values
    factors: tuple[Factor, ...] = ()
    estimates: Estimates | None = None
    indicators: tuple[str, ...] = ()  # predictors that are 0 or 1, besides those of factors
    change: Change | None = field(default=None, compare=False)  # how it came from another by a change of variable
    transformed: Equation | None = None  # after original_scale(), the equation that was undone
    departures: tuple[tuple[str, bool], ...] = ()  # see stated_errors
    states_common_variance: bool = False
    family: Family | None = None

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """After a change of variable, the old symbolic coefficients in which the new ones are written."""
        return tuple(sorted(tree.names(*self.values.values()), key=lambda name: (len(name), name)))

    @cached_property
    def flattened(self) -> Form:
        """The same mean function, with those old coefficients as its own."""
        if not self.parameters:
            return self
        return replace(self, equation=self.equation_with_values(), coefficients=self.parameters, known=(), change=None)

    def is_indicator(self, name: str) -> bool:
        return name in self._indicator_names

    @cached_property
    def _indicator_names(self) -> frozenset[str]:
        return frozenset(self.indicators).union(*((f.name, *map(f.indicator, f.levels)) for f in self.factors))

    def in_one_coding(self, node: Node) -> Node:
        """Write each factor's first level as one minus the others, whatever its reference level."""
        firsts: dict[str, Node] = {}
        for factor in self.factors:
            first, *others = (factor.indicator(level) for level in sorted(factor.levels))
            firsts[first] = tree.Group(tree.difference(tree.ONE, tree.summed([tree.Name(name) for name in others])))
        return tree.substitute(node, firsts)

    @cached_property
    def linked(self) -> str | None:
        """What a link function is applied to, as in logit(p) and log(μ). None if the response is observed.

        It is observed if the model has an error term or was fitted to data, whatever it is called.
        """
        if self.family is not None:
            return None if self.family.is_least_squares else self.family.distribution.mean_is
        equation, estimates = self.transformed or self.equation, self.estimates
        is_observed = equation.error is not None or self.is_median or (estimates is not None and estimates.saw_data)
        if is_observed or equation.response is None or isinstance(equation.response, tree.Name):
            return None
        parts = list(tree.walk(tree.ungrouped(equation.response)))
        is_of_probability = any(isinstance(part, tree.Function) and part.name in ("logit", "probit") for part in parts)
        if is_of_probability or tree.difference(tree.ONE, tree.Name(self.outcome)) in parts:
            return "the probability"
        return _PARAMETERS.get(names.parts(self.outcome).stem)

    @property
    def is_median(self) -> bool:
        return isinstance(self.equation.left, tree.Call) and self.equation.left.head == "median"

    @cached_property
    def names_in_use(self) -> frozenset[str]:
        error = tree.names(self.equation.error) if self.equation.error else ()
        return frozenset((*self.order, *self.measured, *self.dropped, *error, *(f.name for f in self.factors)))

    def unused(self, *candidates: str, besides: Iterable[str] = ()) -> str:
        """The first candidate that is no name in the model, or else the first with a number for a subscript."""
        taken = self.names_in_use.union(besides)
        numbered = (names.with_subscript(candidates[0], str(k)) for k in range(1, len(taken) + 2))
        return next(name for name in itertools.chain(candidates, numbered) if name not in taken)

    def hatted(self, coefficient: str) -> str:
        """The name of a coefficient's estimate: β̂ estimates β, while b is its own estimate."""
        own = names.parts(coefficient)
        if own.stem not in names.GREEK or own.accents:
            return coefficient
        return self.unused(*(names.with_accent(coefficient, accent) for accent in ("hat", "tilde")))

    def unused_letters(self, letters: Iterable[str]) -> list[str]:
        """Those that no name in the model has as its stem, so that they can take any subscript or accent."""
        stems = {names.parts(name).stem for name in self.names_in_use}
        return [letter for letter in letters if letter not in stems]

    @cached_property
    def unfitted(self) -> Form:
        """The model that was fitted, with its estimated coefficients free again."""
        if self.estimates is None:
            return self.flattened
        known = tuple(item for item in self.known if item[0] not in self.estimates.names)
        return replace(self, known=known, estimates=None)

    @property
    def on_fitted_scale(self) -> Form:
        """The model as it was before its response's transformation was undone."""
        return self if self.transformed is None else replace(self, equation=self.transformed, transformed=None)

    @property
    def on_link_scale(self) -> Form:
        """A model whose family has a link, as the equation for its linear predictor. Any other is unchanged."""
        return self.on_fitted_scale if self.family is not None and self.linked else self

    @property
    def is_exact(self) -> bool:
        return self.estimates is None or self.estimates.is_exact

    def is_level(self, name: str) -> bool:
        """Whether a variable is a level, so that a temperature converts with its offset. Δx is a change."""
        return not name.startswith(names.CHANGE)

    def approximate(self) -> Form:
        """The same fit, marked so that what is derived from it prints as a decimal."""
        return replace(self, estimates=self.estimates and replace(self.estimates, is_exact=False))

    @property
    def ranking(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The arguments that ``collected`` needs."""
        return self.parameters or self.coefficients, self.order

    def with_indicators(self, values: Mapping[object, object]) -> dict[object, object]:
        """Turn each categorical predictor's level into values for its indicators."""
        factors = {factor.name: factor for factor in self.factors}
        found: dict[object, object] = {}
        for name, value in values.items():
            if factor := factors.get(self.spelled(name)):
                chosen = factor.level(value)
                own = {factor.indicator(level): int(level == chosen) for level in factor.levels}
                found.update({key: each for key, each in own.items() if key in self.predictors + self.dropped})
            else:
                found[name] = value
        return found

    @property
    def values(self) -> dict[str, Node]:
        return dict(self.known)

    @property
    def units(self) -> dict[str, Unit]:
        return dict(self.given_units)

    @cached_property
    def free(self) -> tuple[str, ...]:
        """The coefficients that have no value."""
        return self.parameters or tuple(name for name in self.coefficients if name not in self.values)

    @cached_property
    def mean(self) -> Node:
        return with_values(self.equation.mean, self.values)

    def equation_with_values(self) -> Equation:
        return replace(self.equation, mean=self.mean)

    @property
    def outcome(self) -> str:
        """The name of what is measured: wage for log(wage), and m for m(x)."""
        left, response = self.equation.left, self.equation.response
        return left.head if response is None and isinstance(left, tree.Call) else tree.names(response or left)[0]

    @property
    def measured(self) -> tuple[str, ...]:
        """All the names in the response: y and z for y/z."""
        return tree.names(self.equation.response or tree.Name(self.outcome))

    @property
    def predictor_units(self) -> dict[str, Unit]:
        return {name: unit for name, unit in self.given_units if name not in self.measured}

    @cached_property
    def lags(self) -> dict[str, str]:
        """Each lag or lead, such as x_{t-1}, with the variable that it shifts."""
        found = {}
        for name in self.predictors:
            own = names.parts(name)
            if shifted := re.fullmatch(r"(.*([ijkntT]))[-+]\w+", own.subscript):
                present = replace(own, subscript=shifted[1]).id
                plain = indices.without_index(present, self.equation.indices | {shifted[2]})
                found[name] = present if present in (*self.measured, *self.predictors) else plain
        return found

    def units_of_lags(self) -> dict[str, Unit]:
        """A lag with no unit of its own has its variable's."""
        units = self.units
        return {lag: units[name] for lag, name in self.lags.items() if name in units and lag not in units}

    @cached_property
    def response_unit(self) -> Unit | None:
        units = self.units
        if units and self.family is not None and self.family.name != "gaussian":
            units.setdefault(self.outcome, Unit(self.family.distribution.mean_is.removeprefix("the ")))
        return unit_of_response(self.equation.response or tree.Name(self.outcome), units)

    @property
    def order(self) -> tuple[str, ...]:
        """The order in which names are written within a term."""
        return self.parameters + self.coefficients + self.predictors

    def spelled(self, written: object) -> str:
        """The model's own spelling of a name that a user gives as text or as a symbol."""
        text = str(getattr(written, "name", written))
        own = (self.outcome, *self.order, *self.dropped, *(factor.name for factor in self.factors))
        name = text if text in own else canonical_name(text)
        for candidate in (name, indices.without_index(name, self.equation.indices | {"i"})):
            if candidate in own:
                return candidate
            if names.without_hat(candidate) == self.outcome:
                return self.outcome
            if self.family is not None and tree.Name(candidate) == self.family.observed:  # it has its mean's unit
                return self.outcome
        return name

    def predictor(self, written: object) -> str:
        name = self.spelled(written)
        for factor in (factor for factor in self.factors if factor.name == name):
            own = [factor.indicator(level) for level in factor.levels if factor.indicator(level) in self.predictors]
            if len(own) != 1:
                raise ModelError(f"{name} is categorical", hint=f"Name one of its indicators: {listing(own, 'or')}.")
            return own[0]
        if name not in self.predictors + self.dropped:
            raise ModelError(
                f"the model has no predictor {name}", hint=f"Its predictors are {listing(self.predictors)}."
            )
        return name

    def only_predictor(self) -> str:
        if len(self.predictors) != 1:
            raise ModelError("name the predictor", hint=f"The predictors are {listing(self.predictors)}.")
        return self.predictors[0]

    def mean_at(self, arguments: Mapping[str, Node]) -> Node:
        """What a textbook calls the mean at some arguments: m(x + h), ŷ(x + h) or E(Y | x + h)."""
        left, response = self.equation.left, self.equation.response
        listed = tuple(arguments.get(name, tree.Name(name)) for name in self.predictors)
        if self.family is not None and self.linked and isinstance(response, tree.Function) and listed:
            return tree.Call(self.unused("eta", "zeta"), listed)  # the linear predictor
        if self.family is not None and self.linked and isinstance(left, tree.Call) and equations.is_expectation(left):
            return replace(left, given=listed)
        if response is None or (self.transformed is not None and self.linked and listed):
            return tree.Call(self.outcome, listed)
        is_fitted = self.equation.is_fitted or (
            not self.free and self.equation.left == response and not self.equation.error
        )
        if is_fitted and isinstance(response, tree.Name) and listed and not names.looks_like_coefficient(response.id):
            return tree.Call(names.with_accent(response.id, "hat"), listed)
        if isinstance(left, tree.Call) and equations.is_expectation(left):
            return replace(left, given=listed)
        return tree.Call("E", (response,), listed)

    @property
    def label(self) -> Node:
        """What the mean is called."""
        return self.mean_at({}) if self.equation.error else self.equation.left


def with_values(node: Node, values: Mapping[str, Node]) -> Node:
    """Put numbers in for coefficients as a textbook does: 12 + 3x - 0.5x^2, and never '+ -'."""
    if not values:
        return node
    match node:
        case tree.Name(name):
            return values.get(name, node)
        case tree.Negative(operand):
            return tree.negated(with_values(operand, values))
        case tree.Quotient(numerator, denominator):
            top = with_values(numerator, values)
            quotient = tree.Quotient(
                top.operand if isinstance(top, tree.Negative) else top, with_values(denominator, values)
            )
            return tree.Negative(quotient) if isinstance(top, tree.Negative) else quotient
        case tree.Product((first, *rest)):
            lead = with_values(first, values)
            magnitude = lead.operand if isinstance(lead, tree.Negative) else lead
            others = [with_values(factor, values) for factor in rest]
            product = tree.multiplied(others if magnitude == tree.ONE and first != tree.ONE else [magnitude, *others])
            return tree.Negative(product) if isinstance(lead, tree.Negative) else product
    return node.map(lambda child: with_values(child, values))
