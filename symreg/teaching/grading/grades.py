"""The outcome of marking one answer."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction

from symreg.errors import printable

_ADVICE = {
    "missing_unit": "The number is right, but it needs its unit.",
    "wrong_unit": "The unit is wrong.",
    "too_few_digits": "This is rounded too far.",
}


@dataclass(frozen=True)
class Grade:
    """It is true if the answer is correct. ``mistake`` is None unless exactly one mistake explains the answer.

    If it ``needs_review``, it is neither right nor wrong. ``values`` are the student's numbers, in the key's unit.
    """

    correct: bool
    mistake: str | None
    feedback: str
    needs_review: bool = False
    values: tuple[Fraction, ...] = field(default=(), compare=False)
    is_possible: bool = field(default=True, compare=False)  # false of such values as a negative standard error

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{self.mistake}: {self.feedback}" if self.mistake else self.feedback


CORRECT = Grade(True, None, "Correct.")
FOLLOWED_THROUGH = Grade(True, None, "Correct, given your earlier answer.")
WRONG = Grade(False, None, "This is not the right answer.")
SEVERAL = Grade(False, None, "This offers more than one answer. Give one.")


def wrong(feedback: str) -> Grade:
    return Grade(False, None, printable(feedback))


def named(name: str, more: str = "") -> Grade:
    """A mistake in the unit or the digits."""
    return Grade(False, name, f"{_ADVICE[name]} {more}".strip())


def chosen(mistake: str | None, feedback: str) -> Grade:
    """That of an option, which is right if it stands for no mistake."""
    return Grade(mistake is None, mistake, feedback or CORRECT.feedback)


def review(reason: str) -> Grade:
    return Grade(False, None, printable(f"Your teacher will look at this answer: {reason}."), needs_review=True)


def unreadable(reason: str, *, needs_review: bool = True) -> Grade:
    """A student has no use for the sentence of an error that points to the manual."""
    reason = re.sub(r"(?:(?<=\. )|^)(?:(?!\. ).)*docs/\S+\.md.*", "", reason).replace(
        "symreg does not read", "we do not read"
    )
    return Grade(False, None, printable(f"The answer cannot be read: {reason}").strip(), needs_review)
