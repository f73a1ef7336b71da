"""The options of one multiple-choice question."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symreg.derive.nesting import Nesting
from symreg.errors import DataError
from symreg.fronts.inference import Limits
from symreg.model.form import Form
from symreg.notation import tree
from symreg.teaching.exercises import choices
from symreg.teaching.exercises.choices import Choice
from symreg.teaching.exercises.distractors import candidates
from symreg.teaching.exercises.distractors.balance import Tally
from symreg.teaching.exercises.distractors.reach import reach
from symreg.teaching.exercises.ranges import Dice
from symreg.teaching.exercises.sheets import Problem
from symreg.teaching.grading.mistakes import Mistake, mistakes_of
from symreg.units import Unit
from symreg.working.formulas import Chain


def _quantity(problem: Problem) -> str | None:
    """The quantity whose bounds the options must keep to. For limits, that is what they are of."""
    solution = problem.solution
    if not isinstance(solution.answer, Limits):
        return solution.quantity
    if solution.estimate is not None:
        return solution.estimate.quantity
    chain = solution.answer.low._worked.recipe
    return next((name for name in ("r", "phat") if isinstance(chain, Chain) and name in chain.values), None)


def _pool(problem: Problem, form: Form | None, mistakes: Sequence[Mistake] | None, dice: Dice) -> candidates.Pool:
    answer = problem.answer
    assert not isinstance(answer, Nesting)
    if isinstance(answer, Unit):
        assert form is not None
        return candidates.of_unit(answer, form)
    results = choices.results_in(answer)
    of_each = [mistakes_of(each) for each in results] if mistakes is None else [list(mistakes)]
    if tree.names(results[0].answer):
        right, pool = candidates.of_formula(results[0], of_each[0], problem.digits, dice)
        return right, [each for each in pool if not (problem.marking.tolerance and problem.grade(each.text))]
    named = choices.mistaken_values(of_each)
    ranges = [reach(each, problem.marking) for each in results]
    slack = Fraction(5, 10 ** max(problem.digits, 3))

    def is_accepted(values: candidates.Values) -> bool:
        """Whether it could be taken for the right answer, even once it is rounded."""
        return all(
            low - abs(low) * slack <= value <= high + abs(high) * slack
            for value, (low, high) in zip(values, ranges, strict=True)
        )

    return candidates.of_numbers(results, named, _quantity(problem), problem.digits, is_accepted, dice)


def options(
    problem: Problem,
    form: Form | None,
    mistakes: Sequence[Mistake] | None,
    layout: tuple[int, int] | None,
    tally: Tally,
    dice: Dice,
) -> tuple[Choice, ...]:
    """``layout`` fixes the number of options and the place of the right one. ``mistakes`` saves finding them again."""
    right, pool = _pool(problem, form, mistakes, dice)
    if not pool:
        raise DataError("choices: no wrong answer can be made for this question", hint="Ask it without choices.")
    count = min(layout[0] if layout else choices.MOST, len(pool) + 1)
    wrong = tally.chosen(right, pool, count - 1, dice)
    place = layout[1] if layout else tally.place(count, dice)
    return (*wrong[:place], right.choice, *wrong[place:])
