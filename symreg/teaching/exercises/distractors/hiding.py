"""Whether a variant's numbers would let a mistake pass for the right answer."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symreg.derive.results.result import Result
from symreg.notation import tree
from symreg.teaching.exercises import choices
from symreg.teaching.grading.mistakes import Mistake
from symreg.teaching.grading.rounding import agreement, value_of

_ON_EACH_PIECE = ("linear_coefficient_only", "derivative_for_difference")


def hidden_mistake(derivation: Result, mistakes: Sequence[Mistake], digits: int, tolerance: Fraction) -> str | None:
    """A mistake that these numbers would let pass. Where a term is switched off, ignoring it is no mistake."""
    form, right = derivation.form, derivation.answer
    has_pieces = any(
        isinstance(part, tree.Indicator | tree.Cases)
        or (isinstance(part, tree.Function) and part.name in ("max", "min", "abs"))
        for part in tree.walk(form.mean)
    )
    is_off = any(form.is_indicator(name) and tree.rational(value) == 0 for name, value in derivation.point)
    harmless = (*_ON_EACH_PIECE * has_pieces, *("product_dropped", "linear_coefficient_only") * is_off)
    for mistake in mistakes:
        one, other = value_of(mistake.answer), value_of(right)
        is_tolerated = one is not None and other is not None and 0 < abs(one - other) <= tolerance * abs(other)
        if mistake.name not in harmless and (is_tolerated or could_pass(mistake.answer, right, digits)):
            return mistake.name
    return None


def could_pass(wrong: tree.Node, right: tree.Node, digits: int, *, as_printed: bool = False) -> bool:
    """Whether a wrong answer, in full or rounded as far as is allowed, would be accepted."""
    one, other = value_of(wrong), value_of(right)
    if one is None or other is None:
        return agreement(wrong, right) >= digits
    if abs(one - other) > abs(other) / 10 ** (digits - 1):
        return False
    versions = [wrong, *(choices.rounded(wrong, own) for own in range(digits, digits + 4) if not as_printed)]
    return any(agreement(version, right) >= digits for version in versions)
