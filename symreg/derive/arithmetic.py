"""Add, subtract, multiply and divide results. The outcome has its unit, its working and its standard error."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from symreg.derive.results.back_transforms import ETA, Link
from symreg.derive.results.from_estimates import in_estimates
from symreg.derive.results.result import NO_MODEL, Result
from symreg.errors import ModelError, UnitError
from symreg.model.families import LINKS
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, options
from symreg.working.collecting import collected, tidied
from symreg.working.formulas import Chain, Formula, value_at
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point
from symreg.working.worked import Worked

_FIRST, _SECOND = tree.Name("#first"), tree.Name("#second")
_EXP = tree.Function("exp", (ETA,))
_OPERATIONS: dict[str, Node] = {
    "sum": tree.Sum((_FIRST, _SECOND)),
    "difference": tree.difference(_FIRST, _SECOND),
    "product": tree.Product((_FIRST, _SECOND)),
    "ratio": tree.Quotient(_FIRST, _SECOND),
    "power": tree.Power(_FIRST, _SECOND),
}

Operand = Result | Node  # a plain number has no working


@dataclass(frozen=True)
class _Operation:
    """The recipe that works each operand, and then combines them."""

    name: str
    first: Operand
    second: Operand
    label: Node
    unit: Unit | None
    is_reading: bool
    ranking: tuple[tuple[str, ...], tuple[str, ...]]

    @property
    def results(self) -> list[Result]:
        return [each for each in (self.first, self.second) if isinstance(each, Result)]

    @property
    def numbers(self) -> Mapping[str, Node]:
        return {name: value for each in self.results if each.recipe for name, value in each.recipe.numbers.items()}

    @property
    def is_tidy(self) -> bool:
        return all(
            display.has_only_tidy_numbers(each.answer) and (each.recipe is None or each.recipe.is_tidy)
            for each in self.results
        )

    def work(self, numbers: Mapping[str, Node]) -> Worked:
        def replayed(each: Result) -> tuple[Step, ...]:
            own = {name: numbers[name] for name in each.recipe.numbers} if each.recipe else {}
            return (each if all(self.numbers[name] is own[name] for name in own) else each.replayed(own)).working

        return self._combined(replayed, "=")

    def rounded(self, digits: int, /) -> Worked:
        with options.printoptions(digits=digits):
            return self._combined(lambda each: replace(each, places=None).steps, "≈")

    def _combined(self, working_of: Callable[[Result], tuple[Step, ...]], sign: str) -> Worked:
        steps: list[Step] = []
        values: dict[str, Node] = {}
        for slot, operand in ((_FIRST, self.first), (_SECOND, self.second)):
            if isinstance(operand, Result):
                *earlier, last = working_of(operand)
                steps += [*earlier, replace(last, unit=operand.unit)]
            values[slot.id] = steps[-1].right if isinstance(operand, Result) else operand
        formula = with_point(_OPERATIONS[self.name], {slot: _enclosed(value) for slot, value in values.items()})
        if tree.names(formula):
            value = tidied(to_sympy(formula), *self.ranking)
        else:
            value = value_at(Formula(self.name, formula), {})
        last_two = extended([Step(Rule.FORMULA, formula, self.label, sign=sign)], Step(Rule.COLLECT, value))
        return Worked((*steps, *last_two), self.unit, is_reading=self.is_reading)


def _enclosed(node: Node) -> Node:
    return tree.Group(node) if isinstance(node, tree.Sum) else node


def combined(name: str, first: Operand, second: Operand) -> Result:
    """``name`` is a key of _OPERATIONS. A plain number that is added takes the other's unit."""
    if name in ("sum", "difference") and isinstance(first, Result) and isinstance(second, Result):
        second = _in_unit_of(first, second)
    results = [each for each in (first, second) if isinstance(each, Result)]
    _require_compatible(results)
    form = max((each.form for each in results), key=lambda own: (own.estimates is not None, own is not NO_MODEL))
    label = tree.Name(form.unused(name))
    unit, is_reading = _unit(name, first, second), _is_reading(name, first, second)
    general = _in_estimates(name, first, second, results)
    recipe = _Operation(name, first, second, label, unit, is_reading, form.ranking)
    worked = replace(recipe.work(recipe.numbers), recipe=recipe)
    is_of_two_numbers = len(results) == 2 and not any(tree.names(each.answer) for each in results)
    if general is not None and name in ("sum", "difference") and is_of_two_numbers:
        worked = _as_a_contrast(general, form, recipe) or worked
    return replace(
        Result.of(worked, form),
        is_exact=all(each.is_exact for each in results),
        assumptions=tuple(dict.fromkeys(own for each in results for own in each.assumptions)),
        step_sizes=tuple(dict.fromkeys(own for each in results for own in each.step_sizes)),
        differentiated=tuple(own for each in results if tree.names(each.answer) for own in each.differentiated),
        provisos=tuple(own for each in results for own in each.provisos),
        general=general,
        link=_link(name, first, second) if general is not None else None,
    )


def _as_a_contrast(general: Node, form: Form, operation: _Operation) -> Worked | None:
    """A weighted sum of a fit's estimates is worked as one, and not as two predictions."""
    if tree.contains(general, tree.Function, tree.Cases) or not set(tree.names(general)) <= form.values.keys():
        return None
    weighted = collected(to_sympy(general), *form.ranking)
    if not (names := tree.names(weighted)) or not display.has_only_tidy_numbers(weighted):
        return None
    formula = Formula("#contrast", weighted, operation.unit)
    symbols = {formula.name: operation.label} | {name: tree.Name(form.hatted(name)) for name in names}
    return Chain((formula,), form.values, symbols, is_reading=operation.is_reading).worked()


def _in_unit_of(first: Result, second: Result) -> Result:
    if first.unit is None or second.unit is None:
        if str(first.unit or second.unit or ""):
            raise UnitError(f"one result is in {first.unit or second.unit}, and the other's unit is unknown")
        return second
    return second if second.unit == first.unit else second.to(first.unit)


def _require_compatible(results: list[Result]) -> None:
    """Refuse a formula in sums or matrices, and a name that has different units in the two results."""
    if any(each.in_sympy is not None or tree.contains(each.answer, tree.Series) for each in results):
        raise ModelError(
            "a formula in sums or matrices takes no arithmetic", hint="Use .expr, or put data in with .at()."
        )
    for name in tree.names(*(each.answer for each in results)):
        units = [
            each.form.units[name] for each in results if name in each.form.units and name in tree.names(each.answer)
        ]
        if len(units) == 2 and units[0] != units[1]:
            raise UnitError(f"{name} is in {units[0]} in one result, and in {units[1]} in the other")


def _unit(name: str, first: Operand, second: Operand) -> Unit | None:
    own, other = (each.unit if isinstance(each, Result) else Unit() for each in (first, second))
    if name in ("sum", "difference"):
        return own if isinstance(first, Result) else other
    if own is None or other is None:
        return None
    if name == "power":
        exponent = second.answer if isinstance(second, Result) else second
        if str(other) or (str(own) and tree.rational(exponent) is None):
            raise UnitError("an exponent must be a plain number")
        return own ** (tree.rational(exponent) or Fraction(1)) if tree.rational(exponent) != 0 else Unit()
    return (own * other if name == "product" else own / other)._reduced()


def _is_reading(name: str, first: Operand, second: Operand) -> bool:
    """Whether the outcome is a reading, as 20 °C is, and not a difference, as a rise of 5 °C is.

    On a scale whose zero is a convention, a reading may only have a difference added, or a result subtracted.
    """
    own, other = (isinstance(each, Result) and each.is_reading for each in (first, second))
    is_meaningful = (name == "sum" and own != other) or (name == "difference" and own and isinstance(second, Result))
    for each in (first, second):
        has_offset = isinstance(each, Result) and each.is_reading and each.unit and each.unit._has_offset
        if has_offset and not is_meaningful:
            hint = "Subtract one reading from another, or convert them to kelvin first."
            raise UnitError(f"this {name} with a reading in {each.unit} has no one meaning", hint=hint)  # type: ignore[union-attr]
    return own != other if name == "difference" else own or other


def _link(name: str, first: Operand, second: Operand) -> Link | None:
    """The outcome as a monotone function of one linear result, whose limits give its own. None if it is not one."""
    if isinstance(first, Result) and isinstance(second, Result):
        return _on_log_scale(name, first, second) if name in ("product", "ratio") else None
    result, number = (first, second) if isinstance(first, Result) else (second, first)
    assert isinstance(result, Result) and isinstance(number, Node)
    general, link = in_estimates(result)
    if not (value := tree.rational(number)):
        return None
    if link is None and name == "power" and _is_linear(general, result.form):
        if result is first:
            return _power_of_linear(general, result.answer, value)
        link = Link(general, ETA)
    if link is None or (name == "power" and result is second and (value < 0 or value == 1)):
        return None
    if name == "power" and result is first:
        return _power_of_link(link, value)
    if name == "ratio" and result is second and not _sign_of(link):
        return None
    own, other = (_FIRST, _SECOND) if result is first else (_SECOND, _FIRST)
    inverse = tree.substitute(_OPERATIONS[name], tree.bracketed({own.id: link.inverse, other.id: number}))
    return replace(link, inverse=inverse)


def _on_log_scale(name: str, first: Result, second: Result) -> Link | None:
    """A product or a ratio of two results that are always positive is exp of the sum or difference of their logs.

    That is linear for odds ratios and rates. For probabilities it is the usual scale of a risk ratio.
    """
    logs = []
    for each in (first, second):
        link = in_estimates(each)[1] if each.form.estimates is not None else None
        if link is None or link.floor is not None or _sign_of(link) < 1:
            return None
        is_exp = tree.ungrouped(link.inverse) == _EXP
        logs.append(link.linear if is_exp else tree.Function("log", (in_estimates(each)[0],)))
    slots = tree.bracketed({_FIRST.id: logs[0], _SECOND.id: logs[1]})
    return Link(tree.substitute(_OPERATIONS["sum" if name == "product" else "difference"], slots), _EXP)


def _is_linear(general: Node, form: Form) -> bool:
    present = set(tree.names(general)) & set(form.coefficients)
    expr, symbols = to_sympy(general), list(map(sympy.Symbol, present))
    return bool(symbols) and not any(expr.diff(symbol).has(*symbols) for symbol in symbols)


def _raised(base: Node, exponent: Fraction) -> Node:
    return tree.substitute(_OPERATIONS["power"], tree.bracketed({_FIRST.id: base, _SECOND.id: numeral(exponent)}))


def _power_of_linear(linear: Node, answer: Node, exponent: Fraction) -> Link | None:
    """A positive odd power is monotone. Any other is a monotone function of the result's size, which stops at 0."""
    if abs(exponent) == 1:
        return None  # it is linear, or a ratio
    if exponent > 0 and exponent % 2 == 1:
        return Link(linear, _raised(ETA, exponent))
    is_positive = not tree.names(answer) and display.value_of(answer) > 0
    size = linear if is_positive or exponent.denominator > 1 else tree.Function("abs", (linear,))
    if is_positive or exponent % 2 != 1:
        return Link(size, _raised(ETA, exponent), Fraction(0))
    return None if tree.names(answer) else Link(size, tree.Negative(_raised(ETA, exponent)), Fraction(0))


def _power_of_link(link: Link, exponent: Fraction) -> Link | None:
    sign, is_odd = _sign_of(link), exponent % 2 == 1
    if sign < 0:
        size = _raised(tree.Negative(tree.Group(link.inverse)), exponent)
        return replace(link, inverse=tree.Negative(size) if is_odd else size)
    return replace(link, inverse=_raised(link.inverse, exponent)) if sign or (is_odd and exponent > 0) else None


def _sign_of(link: Link) -> int:
    """1 or -1 if a back-transformation has that sign everywhere, and otherwise 0."""
    eta = sympy.Dummy(real=True) if link.floor is None else sympy.Dummy(positive=True) + sympy.Rational(link.floor)
    return _sign(link.inverse, {ETA.id: eta})


def is_never_zero(general: Node) -> bool:
    """Whether a formula has one sign whatever its names stand for, as a sum of odds ratios has."""
    return tree.contains(general, tree.Function) and bool(_sign(general, {}))


def _sign(node: Node, known: Mapping[str, sympy.Expr]) -> int:
    def as_logistic(part: Node) -> Node:
        """Φ has the same range, which SymPy knows only of the logistic function."""
        is_normal = isinstance(part, tree.Function) and part.name == "Phi"
        return tree.Group(LINKS["logit"].inverse(part.children[0])) if is_normal else part.map(as_logistic)

    reals = {sympy.Symbol(name): known.get(name, sympy.Dummy(real=True)) for name in tree.names(node)}
    expr = to_sympy(as_logistic(node)).xreplace(reals)
    for each in (expr, sympy.together(expr)):
        if each.is_positive or each.is_negative:
            return 1 if each.is_positive else -1
    return 0


def _identity(form: Form) -> object:
    """What is the same in two views of one fit, such as two calls of original_scale()."""
    assert form.estimates is not None
    return form.known, form.estimates.covariance, form.estimates.ranges


def _in_estimates(name: str, first: Operand, second: Operand, results: list[Result]) -> Node | None:
    """The outcome in the coefficients of one fit. None if an operand varies with the data in any other way."""
    fitted = [each.form for each in results if each.form.estimates is not None]
    if not fitted or any(_identity(form) != _identity(fitted[0]) for form in fitted):
        return None
    parts = {}
    for slot, operand in ((_FIRST, first), (_SECOND, second)):
        if not isinstance(operand, Result):
            parts[slot.id] = operand
        elif operand.form.estimates is None:
            if operand.form is NO_MODEL or set(tree.names(operand.answer)) & set(fitted[0].coefficients):
                return None
            parts[slot.id] = operand.answer
        else:
            try:
                parts[slot.id] = in_estimates(operand)[0]
            except ModelError:
                return None
    return tree.substitute(_OPERATIONS[name], tree.bracketed(parts))
