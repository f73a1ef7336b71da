"""Grade a student's answer, and name the mistake behind a wrong one."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy

from symreg.checking import Verdict, check
from symreg.errors import ModelError, NotationError, SymregError, printable
from symreg.model import Derivation, Model
from symreg.model.nesting import Nesting
from symreg.model.subjects import Kind
from symreg.notation import names, numbers, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.teaching.answers import Side, cleaned, printed_places, read_chains, read_unit
from symreg.teaching.mistakes import ADVICE, Mistake, is_same, mistakes_of, value_of
from symreg.teaching.rounding import agreement
from symreg.units import Unit

Target = Derivation | Model | Unit | Nesting
_SLACK = 200  # a step with rounded inputs may be off by one part in so many


@dataclass(frozen=True)
class Grade:
    """It is true if the answer is correct. ``mistake`` is None unless exactly one mistake explains the answer."""

    correct: bool
    mistake: str | None
    feedback: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{self.mistake}: {self.feedback}" if self.mistake else self.feedback


_CORRECT, _WRONG = Grade(True, None, "Correct."), Grade(False, None, "This is not the right answer.")


def _named(name: str, more: str = "") -> Grade:
    return Grade(False, name, f"{ADVICE[name]} {more}".strip())


@dataclass(frozen=True)
class Marker:
    """Marks answers against one derivation."""

    derivation: Derivation
    digits: int

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return mistakes_of(self.derivation)

    @cached_property
    def values(self) -> dict[str, Node]:
        point = {name: tree.Group(value) for name, value in self.derivation.point}
        form = self.derivation.form
        return {**{name: tree.Group(tree.substitute(value, point)) for name, value in form.known}, **point}

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset([*self.derivation.form.order, *self.values, *tree.names(self.derivation.answer)])

    def converted(self, node: Node, unit: Unit | None) -> Node:
        """A result in the student's unit, if it converts."""
        own = self.derivation.unit
        if unit is None or own is None or not own.converts_to(unit):
            return node
        factor, offset = own.factor_to(unit), own.offset_to(unit) if self.derivation.is_reading else 0
        return (
            node
            if factor == 1 and not offset
            else tree.Sum((tree.Product((tree.Group(node), tree.number(factor))), tree.number(offset)))
        )

    def explanations(self, value: Node, unit: Unit | None) -> list[str]:
        found = (each for each in self.mistakes if agreement(value, self.converted(each.answer, unit)) >= self.digits)
        return list(dict.fromkeys(each.name for each in found))

    def result(self, value: Node, unit: Unit | None) -> Grade:
        """The grade of a final answer."""
        right, wanted = self.derivation.answer, self.derivation.unit
        is_number = not tree.names(right)
        is_missing = unit is None and wanted is not None and is_number and wanted != Unit()
        fits = unit is None or wanted is None or wanted.converts_to(unit)
        digits = agreement(value, self.converted(right, unit))
        is_as_asked = self.derivation.places is not None and is_same(value, self.derivation.shown.right)
        if digits >= self.digits or (is_as_asked and self.converted(right, unit) is right):
            return _named("missing_unit") if is_missing else _CORRECT if fits else _named("wrong_unit")
        causes = self.explanations(value, unit)
        if fits and unit is not None and agreement(value, right) >= self.digits:
            causes.append("wrong_unit")
        if not fits and wanted is not None and unit is not None:  # x on y has a unit of its own
            causes = [name for name in causes if name == "variables_swapped" and self._is_of_reversed_line(unit)]
            return _named(causes[0]) if causes else replace(_WRONG, feedback="Neither the value nor the unit is right.")
        if len(causes) == 1:
            return _named(causes[0], "The answer also needs its unit." if is_missing else "")
        if digits and not causes:
            return _named(
                "too_few_digits",
                f"Give at least {self.digits} significant digits" + (", and the unit." if is_missing else "."),
            )
        return _WRONG

    def _is_of_reversed_line(self, unit: Unit) -> bool:
        form, wanted = self.derivation.form, self.derivation.unit
        return (
            form.estimates is not None and wanted is not None and unit in (wanted**-1, *form.predictor_units.values())
        )

    def _is_worked(self, side: Side) -> bool:
        """Whether a side has a value, unlike a label such as ŷ, m(3) or dy/dx."""
        is_label = tree.contains(side.value, tree.Call, tree.Derivative, tree.Unreadable, tree.Series, tree.Quantity)
        return not is_label and self.known.issuperset(tree.names(side.value))

    def _follows(self, before: Node, after: Node) -> bool:
        """Whether a step holds, allowing for a rounded result and for rounded inputs."""
        if agreement(after, before) or agreement(before, after) >= self.digits:
            return True
        one, other = value_of(before), value_of(after)
        if one is None or other is None or abs(one - other) > abs(one) / _SLACK:
            return False
        is_rounded = any(
            isinstance(part, tree.Number)
            and part.places
            and numbers.leading_place(part.value or Fraction(1)) + part.places >= 2
            for node in (before, after)
            if printed_places(node) is None
            for part in tree.walk(node)
        )
        return is_rounded and check(f"{printing.text(before)} ≈ {printing.text(after)}").verdict is not Verdict.WRONG

    def _in_unit_of(self, side: Side, unit: Unit | None) -> Node:
        value, own = tree.substitute(side.value, self.values), side.unit or self.derivation.unit
        if own is None or unit is None or own == unit or not own.converts_to(unit):
            return value
        offset = own.offset_to(unit) if self.derivation.is_reading else 0
        return tree.Sum((tree.Product((tree.Group(value), tree.number(own.factor_to(unit)))), tree.number(offset)))

    def _value_named(self, label: Node) -> Node | None:
        """The mean that a label such as ŷ or m(5) stands for."""
        form, subject = self.derivation.form, self.derivation.subject
        if isinstance(label, tree.Call) and names.without_hat(label.head) == form.outcome and not label.primes:
            if len(label.arguments) == len(form.predictors) == 1 and not tree.names(*label.arguments):
                return tree.substitute(form.mean, {form.predictors[0]: tree.Group(label.arguments[0])})
        elif label == tree.Name(form.outcome) and subject is not None and subject.kind is Kind.RESIDUAL:
            return tree.substitute(form.mean, self.values)
        return None

    def first_wrong_step(self, chains: Sequence[Sequence[Side]], *, is_result_right: bool) -> str | None:
        for chain in chains:
            worked = [side for side in chain if self._is_worked(side)]
            if worked and worked[0] is chain[0] and isinstance(chain[0].value, tree.Name):
                worked = worked[1:]  # x = ... or b1 = ... says what follows
            is_last = chain is chains[-1]
            expected = self.derivation.answer if is_last else self._value_named(chain[0].value)
            if expected is not None and len(worked) > 1 and not is_result_right:
                start = worked[0] if is_last or not tree.names(worked[0].value) else worked[1]
                own = tree.substitute(start.value, self.values)
                if not self._follows(self.converted(expected, start.unit), own):
                    return start.text
            for before, after in itertools.pairwise(worked):
                if not is_last and tree.names(before.value) and not tree.names(after.value):
                    continue  # on the way to the answer, a formula may be worked out at another point
                later = tree.substitute(after.value, self.values)
                is_plain = before.unit is None or after.unit is None  # a side with no unit may be in its neighbour's
                readings = [
                    self._in_unit_of(before, after.unit),
                    *[tree.substitute(before.value, self.values)] * is_plain,
                ]
                if not any(self._follows(earlier, later) for earlier in readings):
                    return f"{before.text} {after.sign} {after.text}"
        return None

    def grade(self, text: str) -> Grade:
        form = self.derivation.form
        is_number = not tree.names(self.derivation.answer)
        chains = read_chains(text, self.known | {form.outcome}, self.derivation.unit, is_number=is_number)
        last = chains[-1][-1]
        if tree.names(last.value) == (form.outcome,) and len(form.predictors) == 1:  # a line of x on y
            swapped = tree.substitute(last.value, {form.outcome: tree.Name(form.predictors[0])})
            return _named("variables_swapped") if "variables_swapped" in self.explanations(swapped, None) else _WRONG
        if unknown := [name for name in tree.names(last.value) if name not in self.known]:
            raise NotationError(f"{unknown[0]} is neither a unit here nor a name in the model")
        if tree.contains(
            last.value, tree.Quantity, tree.Call, tree.Derivative, tree.Tuple, tree.Matrix, tree.PlusMinus
        ):
            raise NotationError("it must end in one number with one unit, or in one formula")
        result = self.result(last.value, last.unit)
        if not result and self.values.keys() & set(tree.names(last.value)):
            if is_same(tree.substitute(last.value, self.values), self.converted(self.derivation.answer, last.unit)):
                return replace(_WRONG, feedback="This is the right formula. Put the values in, and work it out.")
            result = self.result(tree.substitute(last.value, self.values), last.unit)
        is_right = result.correct or result.mistake in ("missing_unit", "wrong_unit", "too_few_digits")
        step = self.first_wrong_step(chains, is_result_right=is_right)
        if step is None:
            return result
        where = f"The first wrong step is {printable(step)}."
        if result.correct:
            return Grade(False, None, f"The final answer is right, but the working is not. {where}")
        return replace(result, feedback=f"{where} {result.feedback}" if result.mistake else where)


def _of_unit(text: str, wanted: Unit) -> Grade:
    return _CORRECT if read_unit(cleaned(text)) == wanted else _named("wrong_unit")


def _of_restrictions(text: str, wanted: Nesting) -> Grade:
    """Restrictions are right if they are equivalent to those wanted: each set is linear, and spans the other."""
    right = [each.lhs - each.rhs for each in wanted.restrictions]
    symbols = sorted(set().union(*(gap.free_symbols for gap in right)), key=str)
    chains = read_chains(text, frozenset(map(str, symbols)), None)
    for side in (side for chain in chains for side in chain):
        if isinstance(side.value, tree.Unreadable):
            raise side.value.error
    own = [
        to_sympy(tree.difference(a.value, tree.Group(b.value)))
        for chain in chains
        for a, b in itertools.pairwise(chain)
    ]
    if not own:
        raise NotationError("a restriction is an equation, such as b2 = 0")

    def implies(first: list[sympy.Expr], second: list[sympy.Expr]) -> bool:
        zero = dict.fromkeys(symbols, sympy.Integer(0))
        lines = [gap.xreplace(zero) + sum(gap.diff(each).xreplace(zero) * each for each in symbols) for gap in first]
        if not all(
            line.free_symbols <= set(symbols) and is_same(from_sympy(line), from_sympy(gap))
            for line, gap in zip(lines, first, strict=True)
        ):
            return set(second) <= {*first, *(-gap for gap in first)}
        solutions = sympy.solve(lines, symbols, dict=True)
        return bool(solutions) and all(is_same(from_sympy(gap.xreplace(solutions[0])), tree.ZERO) for gap in second)

    return _CORRECT if implies(own, right) and implies(right, own) else _WRONG


def grade(answer: object, derivation: Target, *, digits: int = 3) -> Grade:
    """Grade a number, a formula or a whole chain, typed in plain text or LaTeX, in any convertible unit.

    It is correct if exact, or correctly rounded to at least ``digits`` significant digits. In place of a
    Derivation, a Model asks for its equation, a Unit for that unit, and ``is_nested_in`` for its restrictions.

    >>> wait = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
    >>> grade("24.3 min", wait.predict(x=3)).correct
    True
    >>> grade("128 minutes", wait.predict(x=3)).mistake
    'unscaled_input'
    """
    if not isinstance(digits, int) or not 1 <= digits <= 30:
        raise ModelError(f"digits must be a whole number from 1 to 30, but got {digits!r}")
    target = derivation.predict() if isinstance(derivation, Model) else derivation
    if not isinstance(target, Derivation | Unit | Nesting) or (isinstance(target, Nesting) and not target.restrictions):
        raise ModelError(
            f"cannot grade against {str(derivation)[:60]}", hint="Pass a result, such as model.predict(x=3)."
        )
    text = "" if answer is None else str(answer)
    try:
        if not text.strip():
            raise NotationError("the answer is empty")
        if isinstance(target, Unit):
            return _of_unit(text, target)
        if isinstance(target, Nesting):
            return _of_restrictions(text, target)
        if _asks_for_unit(text, target) and target.unit is not None:
            return _of_unit(text, target.unit)
        return Marker(target, digits).grade(text)
    except SymregError as error:
        return Grade(False, None, printable(f"The answer cannot be read: {error.problem}. {error.hint}").strip())


def _asks_for_unit(text: str, target: Derivation) -> bool:
    """All that can be said of a coefficient with no value is its unit."""
    is_coefficient = target.subject is not None and target.subject.kind is Kind.COEFFICIENT
    return (
        is_coefficient
        and isinstance(target.answer, tree.Name)
        and target.form.spelled(cleaned(text)) != target.answer.id
    )
