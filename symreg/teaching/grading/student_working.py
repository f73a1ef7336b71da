"""Find the answer among the lines of a student's working, and the first step that is wrong."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symreg.checking.check import check_steps
from symreg.checking.verdicts import Verdict
from symreg.derive.closed_forms.logistic import InProbability
from symreg.derive.results.result import Result
from symreg.derive.results.subjects import Kind
from symreg.errors import NotationError, printable
from symreg.model import terms
from symreg.model.form import with_values
from symreg.notation import names, numbers, printing, tree
from symreg.notation.tree import Node
from symreg.teaching.grading.answers import Side, printed_places, read_chains
from symreg.teaching.grading.marking import SEVERAL, WRONG, Grade, Marker, named
from symreg.teaching.grading.mistakes import converted, is_same, value_of
from symreg.teaching.grading.rounding import agreement
from symreg.units import Unit
from symreg.working.steps import Rule

_SLACK = 200  # a step with rounded inputs may be off by one part in so many
_POINTS = (Kind.TURNING_POINT, Kind.CROSSING_POINT)
_ABOUT_FORM = ("missing_unit", "wrong_unit", "too_few_digits")

Chain = Sequence[Side]


def _is_number(side: Side) -> bool:
    return printed_places(side.value) is not None


@dataclass(frozen=True)
class Working:
    marker: Marker

    @property
    def derivation(self) -> Result:
        return self.marker.derivation

    @property
    def kind(self) -> Kind | None:
        return self.derivation.subject.kind if self.derivation.subject else None

    def _label(self, chain: Chain) -> Node | None:
        """What a line is about. In a straight line, 'slope' and 'intercept' name coefficients."""
        first = tree.bare(chain[0].value)
        if len(chain) == 1 or (self._is_worked(chain[0]) and not isinstance(first, tree.Name)):
            return None
        own = terms.by_coefficient(self.derivation.form)
        if isinstance(first, tree.Name) and len(own) == 2 and tree.ONE in own.values():
            words = {"intercept" if term == tree.ONE else "slope": name for name, term in own.items()}
            is_asked = self.kind is not Kind.COEFFICIENT and first.id.lower() == "slope" and self.kind is not Kind.MEAN
            return first if is_asked else tree.Name(words.get(first.id.lower(), first.id))
        return first

    def _is_aside(self, chain: Chain) -> bool:
        """Whether a line's label shows that it is about something else than what was asked."""
        label, form, subject = self._label(chain), self.derivation.form, self.derivation.subject
        if label is None or subject is None:
            return False
        if isinstance(label, tree.Name) and label.id in form.predictors:
            is_line_of_x = tree.names(chain[-1].value) == (form.outcome,)
            return not is_line_of_x and not (self.kind in _POINTS and label.id in subject.names)
        if isinstance(label, tree.Name) and label.id in form.coefficients:
            is_whole_slope = is_same(tree.substitute(label, self.marker.values), self.derivation.answer)
            return (
                label.id not in subject.names
                if self.kind is Kind.COEFFICIENT
                else self.kind is Kind.MEAN or not is_whole_slope
            )
        if not isinstance(label, tree.Name | tree.Function) or tree.names(label) != (form.outcome,):
            return False
        if self.kind is Kind.MEAN:  # wage is not log(wage)
            return isinstance(label, tree.Function) != isinstance(form.equation.response, tree.Function)
        return self.kind in (Kind.RESIDUAL, Kind.COEFFICIENT, *_POINTS)

    def _value_of_aside(self, chain: Chain) -> Node | None:
        """The value that a label such as ŷ, m(5) or b0 must have, where that is certain."""
        label, form = self._label(chain), self.derivation.form
        if isinstance(label, tree.Call):
            return self._mean_at(label)
        if not isinstance(label, tree.Name) or any(side.unit for side in chain[:-1]):
            return None
        if label.id == form.outcome:
            has_working = len(chain) > 2  # with none, it may be the observed value
            is_fitted = self.kind is Kind.RESIDUAL and has_working and form.equation.response == label
            is_in_own_unit = chain[-1].unit in (None, form.response_unit)
            return tree.substitute(form.mean, self.marker.values) if is_fitted and is_in_own_unit else None
        is_certain = label.id in form.coefficients or (self.kind is Kind.MEAN and not self._has_scaled_inputs())
        return self.marker.values.get(label.id) if is_certain and chain[-1].unit is None else None

    def _mean_at(self, label: tree.Call) -> Node | None:
        """The value of a label such as ŷ(5), in a model with one predictor."""
        form = self.derivation.form
        is_mean = names.without_hat(label.head) == form.outcome and not label.primes
        is_at_number = len(label.arguments) == len(form.predictors) == 1 and not tree.names(*label.arguments)
        if not (is_mean and is_at_number):
            return None
        return tree.substitute(form.mean, {form.predictors[0]: tree.Group(label.arguments[0])})

    def _has_scaled_inputs(self) -> bool:
        """Whether an input may be written as either of two numbers, before and after a change of unit."""
        is_converted = any(step.rule is Rule.CONVERT for step in self.derivation.working)
        return is_converted or any(unit.scale != 1 for unit in self.derivation.form.units.values())

    def _is_worked(self, side: Side) -> bool:
        """Whether a side has a value, unlike a label such as ŷ, m(3) or dy/dx."""
        is_label = tree.contains(side.value, tree.Call, tree.Derivative, tree.Unreadable, tree.Series, tree.Quantity)
        return not is_label and self.marker.known.issuperset(tree.names(side.value))

    def _follows(self, before: Node, after: Node) -> bool:
        """Whether a step holds, allowing for a rounded result and for rounded inputs."""
        if agreement(after, before) or agreement(before, after) >= self.marker.digits:
            return True
        one, other = value_of(before), value_of(after)
        if one is None or other is None or abs(one - other) > abs(one) / _SLACK:
            return False
        least = 3 if numbers.is_short(one) else 2  # digits in a number that is likely to have been rounded
        is_rounded = any(
            isinstance(part, tree.Number)
            and part.value
            and part.places
            and numbers.leading_place(part.value) + 1 + part.places >= least
            for node in (before, after)
            if printed_places(node) is None
            for part in tree.walk(node)
        )
        return (
            is_rounded and check_steps(f"{printing.text(before)} ≈ {printing.text(after)}").verdict is not Verdict.WRONG
        )

    def _leads_to(self, before: Side, after: Side, last: Unit | None) -> bool:
        """A side with no unit may be in its neighbour's, the model's or the answer's, or be a proportion."""
        usual = [self.derivation.unit, last, Unit()]
        earlier, later = (tree.substitute(side.value, self.marker.values) for side in (before, after))
        if (before.unit is None or after.unit is None) and self._follows(earlier, later):
            return True
        return any(
            self._follows(converted(earlier, own, other, reading=self.derivation.is_reading), later)
            for own, other in itertools.product(*([side.unit] if side.unit else usual for side in (before, after)))
            if own is not None and other is not None and own.converts_to(other)
        )

    def _wrong_start(self, chain: Chain, worked: Chain, *, is_final: bool) -> str | None:
        """A line's first value, if it is not the answer on the final line, or what the label says on another."""
        if is_final:
            if len(worked) < 2:
                return None
            right = Side(self.derivation.answer, self.derivation.unit, "")
            unknowns = tree.names(tree.substitute(worked[0].value, self.marker.values))
            is_open = bool(unknowns) and not tree.names(right.value)
            return None if is_open or self._leads_to(right, worked[0], chain[-1].unit) else worked[0].text
        expected = self._value_of_aside(chain)
        start = next((side for side in worked if not tree.names(side.value)), None)
        if expected is None or start is None or self._follows(tree.bare(expected), start.value):
            return None
        return f"{chain[0].text} = {start.text}"

    def _first_wrong_step(self, chains: Sequence[Chain], final: Chain) -> str | None:
        for chain in chains:
            is_final = chain is final
            unlabelled = chain if self._label(chain) is None else chain[1:]
            worked = [side for side in unlabelled if self._is_worked(side)]
            if (start := self._wrong_start(chain, worked, is_final=is_final)) is not None:
                return start
            for before, after in itertools.pairwise(worked):
                if not is_final and tree.names(before.value) and not tree.names(after.value):
                    continue  # on the way to the answer, a formula may be worked out at another point
                if not self._leads_to(before, after, chain[-1].unit):
                    return f"{before.text} {after.sign} {after.text}"
        return None

    def _result(self, chain: Chain) -> Grade:
        marker, form, last = self.marker, self.derivation.form, chain[-1]
        if tree.names(last.value) == (form.outcome,) and len(form.predictors) == 1:  # a line of x on y
            swapped = tree.substitute(last.value, {form.outcome: tree.Name(form.predictors[0])})
            return named("variables_swapped") if "variables_swapped" in marker.explanations(swapped, None) else WRONG
        if unknown := [name for name in tree.names(last.value) if name not in marker.known]:
            raise NotationError(f"{unknown[0]} is neither a unit here nor a name in the model")
        is_compound = (
            last.unit is not None
            and re.search(r"\w \d", str(last.unit))
            and not last.unit.converts_to(self.derivation.unit or last.unit)
        )
        if is_compound or tree.contains(
            last.value, tree.Quantity, tree.Call, tree.Derivative, tree.Tuple, tree.Matrix, tree.PlusMinus
        ):
            raise NotationError("it must end in one number with one unit, or in one formula")
        result = marker.result(last.value, last.unit)
        if result.mistake == "too_few_digits" and len(chain) > 1 and _is_number(chain[-2]):
            return marker.result(chain[-2].value, chain[-2].unit or last.unit) or result
        if not result and marker.values.keys() & set(tree.names(last.value)):
            worked_out = tree.substitute(last.value, marker.values)
            if is_same(worked_out, marker.converted(self.derivation.answer, last.unit)):
                return replace(WRONG, feedback="This is the right formula. Put the values in, and work it out.")
            return marker.result(worked_out, last.unit)
        return result

    def _from_coefficients(self, chains: Sequence[Chain]) -> Chain | None:
        """An equation may be given as the values of all its coefficients."""
        form = self.derivation.form
        given = {label.id: chain[-1].value for chain in chains if isinstance(label := self._label(chain), tree.Name)}
        has_all = bool(form.coefficients) and given.keys() >= set(form.coefficients)
        if self.kind is Kind.MEAN and not self.derivation.point and has_all:
            return [Side(with_values(form.equation.mean, {name: given[name] for name in form.coefficients}), None, "")]
        return None

    def _has_rival(self, others: Sequence[Chain], final: Chain) -> bool:
        """Whether another line offers a different number as the answer."""
        rivals = [
            chain[-1]
            for chain in others
            if len(chain) <= 2
            and self._label(chain) in (None, self._label(final))
            and (len(chain) == 1 or self._label(chain))
        ]
        pairs = ((side, final[-1]) for side in rivals if _is_number(side))
        return any(not (self._leads_to(a, b, None) or self._leads_to(b, a, None)) for a, b in pairs)

    def _definitions(self) -> dict[str, Node]:
        """The p in which a logistic slope is displayed."""
        if not isinstance(self.derivation, InProbability) or self.derivation.changes:
            return {}
        step = self.derivation.in_p[0]
        return dict.fromkeys(tree.names(step.left or tree.ZERO), tree.Group(step.right))

    def _written_out(self, side: Side, defined: dict[str, Node]) -> Side:
        is_label = isinstance(side.value, tree.Name | tree.Derivative | tree.Call)
        return side if is_label or not defined else replace(side, value=tree.substitute(side.value, defined))

    def grade(self, text: str) -> Grade:
        known, is_number = self.marker.known | {self.derivation.form.outcome}, not tree.names(self.derivation.answer)
        defined = self._definitions()
        read = read_chains(text, known.union(defined), self.derivation.unit, is_number=is_number)
        chains = [[self._written_out(side, defined) for side in chain] for chain in read]
        asked: list[Chain] = [chain for chain in chains if not self._is_aside(chain)]
        final = asked.pop() if asked else self._from_coefficients(chains)
        if final is None:
            return replace(WRONG, feedback=f"This gives {printable(chains[-1][0].text)}, which is not what was asked.")
        result = self._result(final)
        if self._has_rival(asked, final):
            return SEVERAL
        step = self._first_wrong_step(chains, final)
        if step is None:
            return result
        where = f"The first wrong step is {printable(step)}."
        if result.correct or result.mistake in _ABOUT_FORM:
            end = "answer" if result else "number"
            return Grade(False, None, f"The final {end} is right, but the working is not. {where}")
        return replace(result, feedback=f"{where} {result.feedback}" if result.mistake else where)
