"""Refuse givens that cannot all be true, even as rounded values."""

from __future__ import annotations

from collections.abc import Mapping

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.catalogue.problems import Path, Problem
from symreg.catalogue.quantities import SHARING_A_SIGN
from symreg.errors import ConflictError, ModelError
from symreg.notation import numbers
from symreg.working import display
from symreg.working.formulas import bounds_at

_BOUNDED = ("r", "r_squared", "sse", "sxx", "syy", "df", "phat", "phat_1", "phat_2", "ss_extra", "ss_lack_of_fit")
_NEAR = 2  # moves, within which a bounded quantity is tried


def require_none(problem: Problem) -> None:
    """Work each given out from the others, and the nearest quantities that have bounds from them all."""
    stated = [name for name in problem.givens if name in problem.named or name == "k"]
    signed = [name for name in SHARING_A_SIGN if name in stated and "line" in problem.setting.tags]
    if {intervals.sign(problem.givens[name].possible) for name in signed} >= {1, -1}:
        raise ConflictError(f"the givens conflict: {problem.in_words(signed)} must have one sign")
    for name in reversed(stated):
        if problem.givens[name].formula is not None:
            continue  # it comes from a list, to which the others are held
        others = [other for other in stated if other != name and not problem.givens[other].is_unbounded]
        try:
            path = problem.path_to(name, others)
        except ConflictError:
            continue  # a rounded input may be to blame, and the bounds are tried below
        if path is not None and not _agrees(problem, name, path):
            found = numbers.brief(display.value_of(path.values[name]))
            given = numbers.brief(display.value_of(problem.givens[name].value))
            raise ConflictError(
                f"the givens conflict: {problem.in_words(path.sources)} would make {name} {found}, but it is {given}",
                hint="Correct one of them, or leave it out.",
            )
    near = problem.search.chains(stated, most=_NEAR)
    for name in _BOUNDED:
        if near.get(name):
            problem.path_to(name, stated)


def _agrees(problem: Problem, name: str, path: Path) -> bool:
    """Whether a given could be the value at the end of a path, if all the givens were rounded."""
    given, found = problem.givens[name], display.require_value(path.values[name])
    has_lost_its_sign = not intervals.middle(found) and any(move.solved and move.solved.squared for move in path.moves)
    if path.moves[-1].entry.may_be_replaced or has_lost_its_sign or intervals.overlap(found, given.possible):
        return True
    possible = _with_rounded_inputs(path, {each: problem.givens[each].possible for each in path.sources})
    return possible is None or intervals.overlap(possible, given.possible)


def _with_rounded_inputs(path: Path, possible: Mapping[str, Value]) -> Value | None:
    """All that the end of a path could be. None if that has no bound."""
    values = dict(possible)
    for formula in path.formulas:
        try:
            values[formula.name] = bounds_at(formula, values)
        except ModelError:
            return None
    return values[path.formulas[-1].name]
