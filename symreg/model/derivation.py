"""An answer, with its unit and the steps that lead to it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

import sympy

from symreg.errors import ModelError, UnitError
from symreg.model import digits, dimensions, display, inputs, piecewise, readings
from symreg.model.collecting import collected
from symreg.model.form import Form, listing
from symreg.model.links import Link
from symreg.model.provisos import Proviso
from symreg.model.steps import Rule, Step, Steps, approximated, extended, latex_of, markdown_of
from symreg.model.subjects import Kind, Subject
from symreg.model.working import evaluation_steps, with_point
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import fraction_of
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit

_DIGITS = (6, 8, 10, 12, 15, 20, 30, 45, 70, 110)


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
    general: Node | None = None  # for a fit, the answer with symbols in place of its estimates
    rough: Callable[[int], Derivation] | None = None  # the same, from long estimates cut to so many digits
    is_exact: bool = True
    subject: Subject | None = None
    in_sympy: sympy.Expr | None = None  # for an answer with matrices, whose shapes its tree does not know
    link: Link | None = None
    provisos: tuple[Proviso, ...] = ()

    def __post_init__(self) -> None:
        for proviso in self.provisos:
            proviso.require()

    @property
    def answer(self) -> Node:
        return self.working[-1].right

    @cached_property
    def expr(self) -> sympy.Expr:
        """The answer, as a SymPy expression in plain symbols. An approximate one holds Floats."""
        if self.in_sympy is not None:
            return self.in_sympy
        return to_sympy(self.answer) if self.is_exact else display.as_floats(self.answer)

    @property
    def quantity(self) -> Any:
        """The answer as a Pint quantity. Its magnitude is a Fraction, a float if irrational, or a formula."""
        if self.unit is None:
            raise UnitError("the unit of this result is unknown", hint="Give the model units={...}.")
        expr = self.expr
        magnitude = fraction_of(expr) if expr.is_Rational else float(self) if expr.is_number else expr
        return self.unit.quantity(magnitude, reading=self.is_reading)

    @cached_property
    def _digits(self) -> int:
        """The significant digits that are shown. A coefficient has those that it needs in its equation."""
        if self.subject is not None and self.subject.kind is Kind.COEFFICIENT:
            return digits.for_estimates(self.form)
        return digits.for_formula(self.answer, self.form, exact=self.is_exact)

    @cached_property
    def shown(self) -> Step:
        """The answer as it is displayed, with its unit, after '=' or '≈'."""
        node = display.displayed(self.answer, self.places, exact=self.is_exact, digits=self._digits)
        is_same = self.is_exact and display.is_same_value(self.answer, node)
        return Step(Rule.ROUND, node, unit=self.unit, sign="=" if is_same else "≈")

    @cached_property
    def steps(self) -> Steps:
        """The working, ending in the answer as it is shown.

        Estimates that are too long to print appear with the fewest digits that give that answer.
        """
        *earlier, last = self.working if self.rough is None else self._rough_working(self.rough)
        if printing.text(self.shown.right) == printing.text(last.right):
            return Steps((*earlier, replace(last, unit=self.unit)))
        if earlier and last.left is None and not last.at and display.is_long_fraction(last.right):
            *earlier, last = earlier
        sign = "=" if display.is_same_value(last.right, self.shown.right) else "≈"
        return Steps((*earlier, last, replace(self.shown, sign=sign)))

    def _rough_working(self, rough: Callable[[int], Derivation]) -> tuple[Step, ...]:
        wanted = display.displayed(self.answer, self.places, exact=False, digits=self._digits)
        if tree.names(wanted) and self.shown.right != wanted:
            return self.working  # the answer shows some numbers in full, which rounded estimates cannot lead to
        for count in sorted({max(count, self._digits) for count in _DIGITS}):
            try:
                attempt = rough(count)
            except ModelError:
                continue  # too few digits can leave a formula with no value
            if display.displayed(attempt.answer, self.places, exact=False, digits=self._digits) == wanted:
                return approximated(attempt.working)
        label = next(step.left for step in reversed(self.working) if step.left is not None)
        return (replace(self.shown, left=label, unit=None),)

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Self:
        """Put in values for predictors, coefficients or a symbolic step. Units are converted."""
        read = self._read(self.form.with_indicators(inputs.keywords(values, named)))
        for name, each in read.items():
            if self.form.is_indicator(name) and not tree.names(each.value) and tree.rational(each.value) not in (0, 1):
                raise ModelError(f"{name} is an indicator, so it is 0 or 1")
            if self.form.estimates and not tree.names(each.value):
                self.form.estimates.warn_outside(name, *[display.value_of(each.value)] * 2)
        return self._at(read)

    def _at(self, read: Mapping[str, inputs.Input]) -> Self:
        point = {name: each.value for name, each in read.items()}
        whole_point = {**point, **{name: tree.substitute(value, point) for name, value in self.point}}
        order = (*self.form.order, *(name for name, _ in self.step_sizes))
        for function, variable in self.differentiated:
            piecewise.require_derivative(function, variable, tree.bracketed(whole_point), order)
        used = {name: value for name, value in point.items() if name in tree.names(self.answer)}
        conversions = tuple(step for name in used for step in read[name].conversion)
        steps = evaluation_steps(self.answer, used, self.form.ranking[0], order) if used else ()
        return replace(
            self,
            working=extended(conversions + self.working, *steps),
            point=tuple(whole_point.items()),
            general=self.general and with_point(self.general, point),
            rough=self.rough and partial(_then, self.rough, Derivation._at, read),
            link=self.link and replace(self.link, linear=with_point(self.link.linear, point)),
            provisos=tuple(proviso.at(point) for proviso in self.provisos),
        )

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
            is_level = readings.is_reading(form, name) if name in form.coefficients else form.is_level(name)
            is_reading = is_level and name not in sizes
            read[name] = inputs.read_input(
                name, value, units.get(sizes.get(name, name)), reading=is_reading, known=frozenset(allowed)
            )
        return read

    def to(self, unit: str | Unit) -> Self:
        """The same answer in another unit."""
        target = Unit(unit)
        if self.unit is None:
            raise UnitError(
                f"cannot convert to {target}, as the unit of this result is unknown", hint="Give the model units={...}."
            )
        factor = self.unit.factor_to(target)
        offset = self.unit.offset_to(target) if self.is_reading else 0
        value = collected(to_sympy(self.answer) * sympy.Rational(factor) + sympy.Rational(offset), *self.form.ranking)
        step = inputs.conversion(self.answer, self.unit, value, target, reading=self.is_reading)
        if isinstance(step.left, tree.Quantity):
            step = replace(step, left=None)

        def converted(node: Node) -> Node:
            return tree.Sum((tree.Product((node, tree.number(factor))), tree.number(offset)))

        return replace(
            self,
            working=(*self.working[:-1], replace(self.working[-1], unit=self.unit), step),
            unit=target,
            general=self.general and converted(self.general),
            link=self.link and replace(self.link, inverse=converted(self.link.inverse)),
            rough=self.rough and partial(_then, self.rough, Derivation.to, target),
        )

    @cached_property
    def standard_error(self) -> Derivation:
        """The square root of g'Σg, where g is the answer's gradient in the estimates and Σ their covariance."""
        from symreg.model import uncertainty

        return uncertainty.standard_error(self)

    @property
    def t_value(self) -> Derivation:
        """The answer over its standard error. For an odds ratio or a log model's percent change, on the log scale."""
        from symreg.model import uncertainty

        return uncertainty.t_value(self)

    @property
    def p_value(self) -> float:
        """The two-sided p value for the hypothesis that the answer is zero, or that an odds ratio is 1."""
        from symreg.model import uncertainty

        return uncertainty.p_value(self)

    def interval(self, level: float = 0.95, *, method: str | None = None) -> sympy.Set:
        """A confidence set, in the answer's unit: Fieller's for a ratio, and otherwise the delta method's.

        An odds ratio, a log model's percent change and a back-transformed prediction take the ends of the interval
        on the fitted scale. ``method="delta"`` always gives the symmetric interval.
        """
        from symreg.model import confidence

        return confidence.interval(self, level, method)

    def prediction_interval(self, level: float = 0.95) -> sympy.Set:
        """The interval for one new observation."""
        from symreg.model import confidence

        return confidence.prediction_interval(self, level)

    def printed_range(self) -> sympy.Set:
        """For a model from a table, all the values that its printed digits allow."""
        from symreg.model import confidence

        return confidence.printed_range(self)

    def interpret(self) -> str:
        """One plain sentence, with the values and their units."""
        from symreg.model import interpretation

        return interpretation.interpret(self)

    def round(self, places: int = 0) -> Self:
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
        return ("≈ " if self.shown.sign == "≈" else "") + printing.text(self.shown.shown)

    def __float__(self) -> float:
        return display.as_float(display.value_of(self.answer))

    def __int__(self) -> int:
        return int(display.value_of(self.answer))

    def __round__(self, places: int | None = None) -> int | Self:
        return int(numbers.round_half_away(display.value_of(self.answer), 0)) if places is None else self.round(places)

    def __format__(self, spec: str) -> str:
        try:
            if spec.endswith(tuple("eEfFgGn%")):
                return display.formatted(display.value_of(self.answer), spec)
            return format(repr(self), spec)
        except ModelError:
            raise
        except ValueError:
            raise ModelError(f"a result has no format {spec[:40]!r}", hint="Write .2f, .3e or >20, say.") from None

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Derivation):
            return bool(self.expr == other.expr) and self.unit == other.unit
        if isinstance(other, sympy.Expr):
            return bool(self.expr == other)
        value = numbers.exact(other)
        return NotImplemented if value is None else bool(self.expr == sympy.Rational(value))

    def _compared(self, other: object, relation: Callable[[Fraction, Fraction], bool]) -> bool:
        if isinstance(other, Derivation):
            other = display.value_of((other.to(self.unit) if self.unit and other.unit else other).answer)
        value = numbers.exact(other)
        return NotImplemented if value is None else relation(display.value_of(self.answer), value)

    def __lt__(self, other: object) -> bool:
        return self._compared(other, operator.lt)

    def __le__(self, other: object) -> bool:
        return self._compared(other, operator.le)

    def __gt__(self, other: object) -> bool:
        return self._compared(other, operator.gt)

    def __ge__(self, other: object) -> bool:
        return self._compared(other, operator.ge)

    def __hash__(self) -> int:
        return hash(fraction_of(self.expr) if self.expr.is_Rational else self.expr)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        return self.markdown()

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    def _latex(self, printer: object) -> str:
        return printing.latex(self.shown.shown)


def _then(
    rough: Callable[[int], Derivation], method: Callable[..., Derivation], argument: object, count: int
) -> Derivation:
    return method(rough(count), argument)


def _from_rounded(derive: Callable[[Form], Derivation], form: Form, count: int) -> Derivation:
    known = digits.estimates_to(max(count, digits.for_estimates(form)), form)
    return derive(replace(form, known=known, estimates=None))


def derived(derive: Callable[[Form], Derivation], form: Form, general: Node | None = None) -> Derivation:
    """Derive something from a form, and keep what a fit needs for its standard error and its display.

    ``general`` is the answer in the fit's coefficients, if that is known without deriving it again.
    """
    derivation = derive(form)
    if form.estimates is None:
        return derivation
    is_long = not form.estimates.is_exact or not all(display.is_tidy(value) for _, value in form.known)
    rough = partial(_from_rounded, derive, form) if is_long else None
    link = None
    if general is None:
        symbolic = derive(form.unfitted)
        general, link = symbolic.answer, symbolic.link
    return replace(derivation, general=general, link=link, rough=rough, is_exact=form.estimates.is_exact)
