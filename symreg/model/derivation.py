"""An answer, with its unit and the steps that lead to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy

from symreg.errors import ModelError, UnitError
from symreg.model import dimensions, display, inputs, piecewise
from symreg.model.collecting import collected
from symreg.model.form import Form, listing
from symreg.model.steps import Rule, Step, Steps, extended, latex_of, markdown_of
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import fraction_of, from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit


@dataclass(frozen=True, eq=False, repr=False)
class Derivation:
    """An exact answer with its unit. The answer is the right side of the last step of ``working``.

    >>> from symreg import Model
    >>> wait = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
    >>> answer = wait.predict(x=3)
    >>> answer, answer.expr, answer.to("hours"), answer.round(1)
    (24.32 minutes, 608/25, ≈ 0.405333 hours, ≈ 24.3 minutes)
    """

    working: tuple[Step, ...]
    unit: Unit | None
    form: Form
    is_reading: bool = False  # a level of the response, so that a temperature converts with its offset
    step_sizes: tuple[tuple[str, str], ...] = ()  # each symbol that stands for a step, with its predictor
    differentiated: tuple[tuple[Node, str], ...] = ()  # each function and variable, to test for knots
    point: tuple[tuple[str, Node], ...] = ()
    places: int | None = None

    @property
    def answer(self) -> Node:
        return self.working[-1].right

    @cached_property
    def expr(self) -> sympy.Expr:
        """The exact answer, as a SymPy expression in plain symbols."""
        return to_sympy(self.answer)

    @property
    def quantity(self) -> Any:
        """The answer as a Pint quantity. Its magnitude is a Fraction, a float if irrational, or a formula."""
        if self.unit is None:
            raise UnitError("the unit of this result is unknown", hint="Give the model units={...}.")
        expr = self.expr
        magnitude = fraction_of(expr) if expr.is_Rational else float(self) if expr.is_number else expr
        return self.unit.quantity(magnitude, reading=self.is_reading)

    @cached_property
    def steps(self) -> Steps:
        """The working, ending in the answer as it is shown, with its unit."""
        shown = display.displayed(self.answer, self.places)
        *earlier, last = self.working
        if printing.text(shown) != printing.text(self.answer):
            sign = "=" if display.is_same_value(self.answer, shown) else "≈"
            earlier, last = [*earlier, last], Step(Rule.ROUND, shown, sign=sign)
        return Steps((*earlier, replace(last, unit=self.unit)))

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Derivation:
        """Put in values for predictors, coefficients or a symbolic step. Units are converted."""
        read = self._read(inputs.keywords(values, named))
        point = {name: each.value for name, each in read.items()}
        whole_point = {**point, **{name: tree.substitute(value, point) for name, value in self.point}}
        order = (*self.form.order, *(name for name, _ in self.step_sizes))
        for function, variable in self.differentiated:
            piecewise.require_derivative(function, variable, _bracketed(whole_point), order)
        used = {name: value for name, value in point.items() if name in tree.names(self.answer)}
        conversions = tuple(step for name in used for step in read[name].conversion)
        steps = evaluation_steps(self.answer, used, self.form.coefficients, order) if used else ()
        return replace(self, working=extended(conversions + self.working, *steps), point=tuple(whole_point.items()))

    def _read(self, values: Mapping[object, object]) -> dict[str, inputs.Input]:
        form, sizes = self.form, dict(self.step_sizes)
        allowed = (*form.predictors, *form.dropped, *form.free, *tree.names(self.answer), *sizes)
        read = {}
        for written, value in values.items():
            name = form.spelled(written)
            if name not in allowed:
                raise ModelError(
                    f"there is no {name} to give a value to", hint=f"The names are {listing(dict.fromkeys(allowed))}."
                )
            if name in read or (name in dict(self.point) and name not in tree.names(self.answer)):
                raise ModelError(f"{name} already has a value")
            units = dimensions.coefficient_units(form) if name in form.coefficients else form.predictor_units
            is_reading = name not in sizes and (name not in form.coefficients or is_intercept(form, name))
            read[name] = inputs.read_input(
                name, value, units.get(sizes.get(name, name)), reading=is_reading, known=frozenset(allowed)
            )
        return read

    def to(self, unit: str | Unit) -> Derivation:
        """The same answer in another unit."""
        target = Unit(unit)
        if self.unit is None:
            raise UnitError(
                f"cannot convert to {target}, as the unit of this result is unknown", hint="Give the model units={...}."
            )
        factor = self.unit.factor_to(target)
        offset = self.unit.offset_to(target) if self.is_reading else 0
        value = collected(
            self.expr * sympy.Rational(factor) + sympy.Rational(offset), self.form.coefficients, self.form.order
        )
        step = inputs.conversion(self.answer, self.unit, value, target, reading=self.is_reading)
        if isinstance(step.left, tree.Quantity):
            step = replace(step, left=None)
        return replace(self, working=(*self.working[:-1], replace(self.working[-1], unit=self.unit), step), unit=target)

    def round(self, places: int = 0) -> Derivation:
        """The same exact answer, shown to so many decimal places, rounded half away from zero."""
        if not isinstance(places, int) or abs(places) > 60:
            raise ModelError(f"cannot round to {places!r} places", hint="Give a whole number from -60 to 60.")
        return replace(self, places=places)

    def latex(self) -> str:
        """The worked steps, as an aligned block without delimiters."""
        return latex_of(self.steps)

    def markdown(self) -> str:
        """The worked steps, as display maths."""
        return markdown_of(self.steps)

    def __repr__(self) -> str:
        last = self.steps[-1]
        return ("≈ " if last.sign == "≈" else "") + printing.text(last.shown)

    def __float__(self) -> float:
        return float(display.value_of(self.answer))

    def __format__(self, spec: str) -> str:
        places = spec[1:-1]
        if spec.startswith(".") and spec.endswith("f") and places.isdigit():
            value = display.value_of(self.answer)
            return numbers.digits_of(value, numbers.visible_places(value, int(places)))
        return format(float(self), spec) if spec[-1:] in tuple("efg%") else format(repr(self), spec)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Derivation):
            return bool(self.expr == other.expr) and self.unit == other.unit
        if isinstance(other, sympy.Expr):
            return bool(self.expr == other)
        value = numbers.exact(other)
        return NotImplemented if value is None else bool(self.expr == sympy.Rational(value))

    def __hash__(self) -> int:
        return hash(fraction_of(self.expr) if self.expr.is_Rational else self.expr)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        return self.markdown()

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    def _latex(self, printer: object) -> str:
        return printing.latex(self.steps[-1].shown)


def is_intercept(form: Form, coefficient: str) -> bool:
    return tree.Name(coefficient) in tree.terms_of(form.equation.mean)


def _bracketed(point: Mapping[str, Node]) -> dict[str, Node]:
    return {name: tree.Group(value) for name, value in point.items()}


def with_point(node: Node, point: Mapping[str, Node]) -> Node:
    """Put values in as a teacher does, in brackets wherever they multiply or are raised: 3(2) - 0.5(2)^2."""

    def put(part: Node, *, bracket: bool) -> Node:
        if isinstance(part, tree.Name) and part.id in point:
            value = point[part.id]
            return (
                tree.Group(value)
                if (bracket and not isinstance(value, tree.Name)) or isinstance(value, tree.Negative)
                else value
            )
        if isinstance(part, tree.Product):
            return tree.Product(tuple(put(factor, bracket=True) for factor in part.factors))
        if isinstance(part, tree.Power):
            return tree.Power(put(part.base, bracket=bracket), put(part.exponent, bracket=False))
        return part.map(lambda child: put(child, bracket=False))

    return put(node, bracket=False)


def evaluation_steps(
    formula: Node, point: Mapping[str, Node], coefficients: tuple[str, ...], order: tuple[str, ...]
) -> tuple[Step, ...]:
    """Substitution, the value of each term, and their sum."""
    substituted = with_point(formula, point)
    values = [to_sympy(term) for term in tree.terms_of(substituted)]
    total = sympy.Add(*values)
    steps = [Step(Rule.SUBSTITUTE, substituted, at=tuple(point.items()))]
    if total.is_number:
        steps.append(Step(Rule.TERMS, tree.summed([from_sympy(value) for value in values])))
    return (
        *steps,
        Step(
            Rule.COLLECT, from_sympy(total, rising=True) if total.is_number else collected(total, coefficients, order)
        ),
    )
