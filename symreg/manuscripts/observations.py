"""What a rule can say of a part of a document. ``against`` is the place of whatever it was compared with."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.checking.verdicts import CheckedStep, Finding, Verdict
from symreg.errors import Span, SymregError, excerpt

_LONGEST_SIDE, _LONGEST_MESSAGE = 200, 500  # characters
Found = TypeVar("Found")


def observed(
    span: Span, finding: Finding, *, against: Span | None = None, sides: tuple[str, str] | None = None
) -> CheckedStep:
    """A step with any verdict. If ``span`` is a relation's sign, it takes the place of an unchecked step there."""
    left, right = sides or (excerpt(span.text, _LONGEST_SIDE), "")
    message = excerpt(" ".join(map(excerpt, finding.message.split())), _LONGEST_MESSAGE)  # it may quote any name
    return CheckedStep(left, "=" if right else "", right, span, replace(finding, message=message), against)


def suspected(span: Span, message: str, *, against: Span | None = None) -> CheckedStep:
    """What is very likely a slip, but is not proved false. It is a warning, and no step."""
    return observed(span, Finding(Verdict.WRONG, message, is_suspicion=True), against=against)


def guarded(found: Iterator[Found]) -> Iterator[Found]:
    """What a generator finds in one formula or table, up to any failure."""
    try:
        yield from found
    except Exception as error:
        why_failed(error)


def why_failed(error: Exception) -> str:
    """The reason for leaving a formula unchecked. A fault in symreg costs that formula, and not the whole book."""
    match error:
        case SymregError():
            return error.problem
        case UndecidedError() | UndefinedError():
            return str(error)
        case RecursionError():
            return "it is nested too deeply"
    warnings.warn(f"symreg failed on a formula, and passed over it: {error!r}", RuntimeWarning, stacklevel=2)
    return "symreg failed on it"
