"""Draw variants of an exercise until each is tidy, tells right from wrong, and passes the checker."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symreg.algebra.numeric.evaluation import evaluate
from symreg.checking.check import check_steps
from symreg.errors import DataError, ExtrapolationWarning, ModelError
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import fit
from symreg.fronts.model import Model
from symreg.notation import numbers, tree
from symreg.teaching.exercises import choices
from symreg.teaching.exercises.questions import Question
from symreg.teaching.exercises.ranges import Dice, Source, at_key, draw
from symreg.teaching.exercises.samples import TIDY, Columns
from symreg.teaching.exercises.sheets import Problem
from symreg.teaching.exercises.solutions import Solution, solve
from symreg.teaching.exercises.specification import Specification
from symreg.teaching.exercises.variants import Variant
from symreg.teaching.exercises.wording import Amount, filled, joined, mentioned
from symreg.teaching.grading.marking import Marker
from symreg.teaching.grading.mistakes import value_of
from symreg.teaching.grading.rounding import agreement
from symreg.units import Unit
from symreg.working.grids import Cell
from symreg.working.options import printoptions
from symreg.working.steps import as_claims

ATTEMPTS = 300  # for each variant; a draw that repeats an earlier one counts a tenth
_ON_EACH_PIECE = ("linear_coefficient_only", "derivative_for_difference")


class _UnsuitableError(Exception):
    """This draw will not do, but another may."""


@dataclass(frozen=True)
class _Draw:
    coefficients: Mapping[str, Fraction]
    data: Columns | None
    shared: Mapping[str, Amount]
    own: tuple[Mapping[str, Amount], ...]  # for each question

    def identity(self, mentions: set[str]) -> tuple[object, object]:
        """The model or data, and the inputs that a sheet could show."""
        amounts = [*self.own, {name: each for name, each in self.shared.items() if name in mentions}]
        numbers = self.data or self.coefficients
        return tuple(numbers.items()), tuple(tuple(each.value for each in own.values()) for own in amounts)


def _draw(exercise: Specification, dice: Dice) -> _Draw:
    form = exercise.model._form

    def amount(source: Source, name: str) -> Amount:
        return Amount(draw(source, dice), source.unit or form.units.get(name))

    coefficients = {name: draw(source, dice) for name, source in exercise.coefficients.items()}
    for name, value in coefficients.items():
        if not value and exercise.coefficients[name].count > 1:
            raise _UnsuitableError(f"{name} is 0")
    data = exercise.data.sample(form, coefficients, dice) if exercise.data else None
    if exercise.data and data is None:
        raise _UnsuitableError("data: no sample has tidy means and a tidy line")
    shared = {name: amount(source, name) for name, source in exercise.inputs.items()}
    own = []
    for number, question in enumerate(exercise.questions, 1):
        with at_key(f"question {number}"):
            at = {form.spelled(name): source for name, source in question.at.items()}
            names = [name for name in question.inputs(form) if name in at or name in shared]
            amounts = {name: amount(at[name], name) if name in at else shared[name] for name in names}
            own.append(amounts | ({"step": amount(question.step, question.predictor(form))} if question.step else {}))
    return _Draw(coefficients, data, shared, tuple(own))


def _hidden_mistake(marker: Marker) -> str | None:
    """A mistake that these numbers would let pass. Where a term is switched off, ignoring it is no mistake."""
    derivation = marker.derivation
    form, right = derivation.form, derivation.answer
    has_pieces = any(
        isinstance(part, tree.Indicator | tree.Cases)
        or (isinstance(part, tree.Function) and part.name in ("max", "min", "abs"))
        for part in tree.walk(form.mean)
    )
    is_off = any(form.is_indicator(name) and tree.rational(value) == 0 for name, value in derivation.point)
    harmless = (*_ON_EACH_PIECE * has_pieces, *("product_dropped", "linear_coefficient_only") * is_off)
    for mistake in marker.mistakes:
        if mistake.name not in harmless and _could_pass(mistake.answer, right, marker.digits):
            return mistake.name
    return None


def _could_pass(wrong: tree.Node, right: tree.Node, digits: int) -> bool:
    """Whether a wrong answer, in full or rounded as far as is allowed, would be accepted."""
    one, other = value_of(wrong), value_of(right)
    if one is None or other is None:
        return agreement(wrong, right) >= digits
    if abs(one - other) > abs(other) / 10 ** (digits - 1):
        return False
    versions = [wrong, *(choices.rounded(wrong, own) for own in range(digits, digits + 4))]
    return any(agreement(version, right) >= digits for version in versions)


def _vetted(solution: Solution, digits: int, *, is_random: bool) -> Marker | None:
    if not isinstance(solution.answer, Derivation):
        return None
    answer = solution.answer._worked
    value = None if tree.names(answer.answer) else evaluate(answer.answer)
    if is_random and answer.is_exact and isinstance(value, Fraction) and not numbers.is_short(value, TIDY):
        raise _UnsuitableError(f"the answer is no decimal of at most {TIDY} digits")
    marker = Marker(answer, digits)
    if mistake := _hidden_mistake(marker):
        raise _UnsuitableError(f"the mistake {mistake} gives the right answer")
    return marker


def _options(
    solution: Solution, marker: Marker | None, model: Model, right: choices.Choice, dice: Dice
) -> list[choices.Choice]:
    answer = solution.answer
    wrong = (
        choices.unit_distractors(answer, model._form)
        if isinstance(answer, Unit)
        else choices.distractors(marker)
        if marker
        else []
    )
    if not wrong and not (marker and marker.mistakes):
        raise DataError("choices: none of the known mistakes applies to this question", hint="Ask it without choices.")
    if not wrong:
        raise _UnsuitableError("choices: no mistake gives a distractor")
    options = [right, *wrong]
    return [options.pop(dice.below(len(options))) for _ in range(len(options))]


def _wording(
    question: Question, solution: Solution, amounts: Mapping[str, Amount], told: set[str], model: Model
) -> list[Cell]:
    """The author's words, with whatever they leave out that the student needs."""
    opening = [solution.setting] if solution.setting else []
    if not question.text:
        return [(solution.setting, " ", solution.request) if opening else solution.request]
    with at_key("text"):
        *paragraphs, last = filled(question.text, amounts, model._form)
    untold = [name for name in solution.needs if name not in told | mentioned(question.text, model._form)]
    cells = [("a step of ", amounts[name].cell()) if name == "step" else amounts[name].cell(name) for name in untold]
    facts = (" Use ", joined(cells), ".") if cells else (" ", solution.request) if question.ask == "restriction" else ""
    return [*opening, *paragraphs, (last, facts)]


def _confirm(solution: Solution) -> None:
    for steps in solution.working:
        for step in check_steps(as_claims(steps), given=solution.given).steps:
            if not (step.verdict.passes or step.finding.is_coarse):
                raise _UnsuitableError(f"the checker does not confirm {step.left} {step.relation} {step.right}")


def _variant(exercise: Specification, drawn: _Draw, number: int, seed: int, dice: Dice) -> Variant:
    form = exercise.model._form
    with at_key("data" if drawn.data else "coefficients"):
        try:
            model = (
                fit(exercise.model, drawn.data) if drawn.data else exercise.model.with_coefficients(drawn.coefficients)
            )
        except ModelError as error:
            raise _UnsuitableError(f"{'data' if drawn.data else 'coefficients'}: {error.problem}") from None
    solved = []
    for at, (question, amounts) in enumerate(zip(exercise.questions, drawn.own, strict=True), 1):
        sources = [*exercise.coefficients.values(), *exercise.inputs.values(), *question.at.values()]
        varies = not exercise.data.is_fixed if exercise.data else any(source.count > 1 for source in sources)
        try:
            with at_key(f"question {at}"):
                solution = solve(question, model, amounts)
                solved.append((question, amounts, solution, _vetted(solution, exercise.digits, is_random=varies)))
        except ModelError as error:
            raise _UnsuitableError(error.problem, error) from None
        except _UnsuitableError as error:
            raise _UnsuitableError(f"question {at}: {error}") from None
    visible = {
        **drawn.shared,
        **({} if drawn.data else {name: Amount(value) for name, value in drawn.coefficients.items()}),
    }
    with at_key("text"):
        text = filled(exercise.text, visible, form)
    problems = []
    for at, (question, amounts, solution, marker) in enumerate(solved, 1):
        told = {name for name in mentioned(exercise.text, form) if amounts.get(name) == visible[name]}
        right = choices.right_answer(solution.answer, exercise.digits)
        try:
            with at_key(f"question {at}"):
                wording = _wording(question, solution, {**visible, **amounts}, told, model)
                options = _options(solution, marker, model, right, dice) if question.choices else []
                _confirm(solution)
        except _UnsuitableError as error:
            raise _UnsuitableError(f"question {at}: {error}") from None
        problems.append(Problem(question.ask, tuple(wording), solution, right, tuple(options), exercise.digits))
    return Variant(exercise.title, number, seed, tuple(text), model, drawn.data, tuple(problems))


def _next_variant(exercise: Specification, number: int, seed: int, seen: set[object]) -> Variant:
    dice, effort = Dice(seed, number), 0.0
    mentions = mentioned(" ".join([exercise.text, *(each.text for each in exercise.questions)]), exercise.model._form)
    reasons: Counter[str] = Counter()
    errors: dict[str, ModelError] = {}
    while effort < ATTEMPTS:
        try:
            drawn = _draw(exercise, dice)
            if (identity := drawn.identity(mentions)) in seen:
                effort += 0.1
                continue
            seen.add(identity)
            variant = _variant(exercise, drawn, number, seed, dice)
            sheet = (identity[0], variant.text, *(problem.wording for problem in variant.problems))
            if sheet not in seen:  # a question may use only some of its inputs
                seen.add(sheet)
                return variant
            effort += 1
        except _UnsuitableError as error:
            effort += 1
            reasons[error.args[0]] += 1
            if error.args[1:]:
                errors[error.args[0]] = error.args[1]
    reason = reasons.most_common(1)[0][0] if reasons else ""
    if number > 1:
        problem = f"the ranges gave only {number - 1} different valid variant{'s' * (number > 2)}"
        raise DataError(f"{problem}; most often, {reason}" if reason else problem, hint="Widen them, or ask for fewer.")
    if reason in errors:
        raise errors[reason]
    raise DataError(f"the ranges allow no valid variant: {reason}", hint="Widen them, or change their steps.")


def variants(
    exercise: Specification, count: int, seed: int, progress: Callable[[int, int], None] | None
) -> list[Variant]:
    found: list[Variant] = []
    seen: set[object] = set()
    with warnings.catch_warnings(), printoptions(digits="default"):  # which draws are kept depends on what is printed
        # The author chose the inputs, and may mean to extrapolate.
        warnings.simplefilter("ignore", ExtrapolationWarning)
        for number in range(1, count + 1):
            found.append(_next_variant(exercise, number, seed, seen))
            if progress:
                progress(number, count)
    return found
