"""Make the key of any result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from symreg.derive.nesting import Nesting
from symreg.errors import ModelError
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits, Test
from symreg.fronts.model import Model
from symreg.notation import numbers, printing
from symreg.teaching.grading.key import Key, Slip, Value
from symreg.teaching.grading.mistakes import ADVICE, mistakes_of, value_of
from symreg.units import Unit


def key_of(
    result: object,
    *,
    digits: int = 3,
    tolerance: object = 0,
    require_unit: bool = True,
    mistakes: Sequence[Slip] | None = None,
    follows: Mapping[str, object] | None = None,
    quantity: str | None = None,
) -> Key:
    """The key of a Derivation, limits, a test, a number, a Model's equation, a Unit, or a nesting's restrictions.

    ``mistakes`` replaces those that are found by redoing a derivation. ``follows`` holds the results of the earlier
    questions from which a student may follow through, by their numbers. ``quantity`` is the catalogue's name for it.
    """
    from dataclasses import replace

    base = Key("unit", str(result), digits=digits, tolerance=numbers.exact(tolerance) or Fraction(0))
    base = replace(base, require_unit=require_unit)
    result = result.predict() if isinstance(result, Model) else result.statistic if isinstance(result, Test) else result
    if isinstance(result, Unit):
        return replace(base, unit=str(result))
    if isinstance(result, Nesting):
        return replace(base, kind="restriction")
    if (number := numbers.exact(result) if isinstance(result, int | float) else None) is not None:
        return replace(base, kind="number", values=(Value(number),))
    if not isinstance(result, Derivation | Limits):
        raise ModelError(f"cannot grade against {str(result)[:60]}", hint="Pass a result, such as model.predict(x=3).")
    ends = [each._worked for each in (result if isinstance(result, Limits) else [result])]
    values = tuple(Value(own) for end in ends if (own := value_of(end.answer)) is not None)
    if mistakes is None:
        mistakes = [
            Slip(each.name, ADVICE[each.name], (own,))
            for each in mistakes_of(ends[0])
            if (own := value_of(each.answer)) is not None
        ]
    return replace(
        base,
        kind=("formula", "number", "limits")[len(values)],
        values=values,
        formula="" if values else printing.text(ends[0].answer),
        unit=None if ends[0].unit is None else str(ends[0].unit),
        mistakes=tuple(mistakes),
    )
