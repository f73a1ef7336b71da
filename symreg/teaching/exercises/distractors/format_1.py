"""How many options a question has in a file of format 1. The draws that follow, and the right letter, depend on it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from symreg.derive.results.result import Result
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.teaching.exercises import choices
from symreg.teaching.exercises.distractors.hiding import could_pass
from symreg.teaching.grading.mistakes import Mistake
from symreg.units import Unit


@lru_cache(maxsize=256)
def _other_units(unit: Unit, response: Unit | None, own: tuple[Unit, ...]) -> tuple[int, bool]:
    """How many other units come from the variables' units, and whether one of them is of another kind."""
    if response is None:
        return 0, False
    ratios = [*(response / each**power for power in (1, 2) for each in own), *(each / response for each in own)]
    others = {each for each in (response, *ratios, *own) if str(each)} - {unit}
    return len(others), any(not each.converts_to(unit) for each in others)


def wrong_units(unit: Unit, form: Form) -> int:
    return min(choices.MOST - 1, _other_units(unit, form.response_unit, tuple(form.predictor_units.values()))[0])


def wrong_answers(result: Result, mistakes: Sequence[Mistake], digits: int) -> int:
    """One for each answer that only one mistake gives, and one if the answer could have a unit of another kind."""
    unit = None if tree.names(result.answer) else result.unit
    form = result.form
    count = int(unit is not None and _other_units(unit, form.response_unit, tuple(form.predictor_units.values()))[1])
    texts: set[str] = set()
    for mistake in mistakes:
        if count + len(texts) >= choices.MOST - 1:
            break
        node = choices.shown(mistake.answer, result, digits)
        rivals = [result.answer, *(other.answer for other in mistakes if other.name != mistake.name)]
        if not any(could_pass(node, rival, digits, as_printed=True) for rival in rivals):
            texts.add(printing.text(node))
    return count + len(texts)
