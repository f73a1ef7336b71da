"""Write a class's marks as tables that are safe to open in a spreadsheet, and sum them up."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from symreg.errors import printable
from symreg.notation import numbers
from symreg.teaching.marks.marking import Mark, Status
from symreg.teaching.marks.stored_keys import Keys
from symreg.working.grids import Grid

# A spreadsheet that parts cells at semicolons starts one after each, and after each line break, even inside quotes.
_FORMULA = re.compile(
    r"""(?:^|(?<=;))(?=[^\S\n]*["\u200b-\u200f\ufeff ]*[-=+@＝＋－＠])(?! *-[0-9.,]+\)?$)""", re.MULTILINE
)
_ANSWER_COLUMNS = ("student", "variant", "question", "row", "answer", "status", "points", "mistake", "feedback", "key")
_SETTLED = (Status.RIGHT, Status.WRONG)

Class = Sequence[Sequence[Mark]]  # the marks of each student
Row = Sequence[object]


def _cell(value: object) -> str:
    """Text that could start a formula gets an apostrophe before it.

    >>> print(_cell("=1+1"), _cell("-3.5"), _cell("-3 + A1"))
    '=1+1 -3.5 '-3 + A1
    """
    text = "" if value is None else numbers.digits_of(value) if isinstance(value, Fraction) else str(value)
    return _FORMULA.sub("'", "\n".join(map(printable, text.split("\n"))))


def _csv(header: Row, rows: Iterable[Row]) -> str:
    """It opens with the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (header, *rows))
    return "\N{BYTE ORDER MARK}" + text.getvalue()


def _answer(mark: Mark) -> Row:
    given, question = mark.response, mark.question.label if mark.question else mark.response.question
    right = mark.solution.key.answer if mark.solution else None
    place = given.student, given.variant, question, given.row
    return *place, given.answer, mark.status, mark.points, mark.mistake, mark.feedback, right


def _student(marks: Sequence[Mark], keys: Keys) -> Row:
    """A question's cell is empty while its mark is open."""
    first = {mark.question: mark for mark in reversed(marks)}
    points = [first[question].points if question in first else None for question in keys.solutions]
    total = sum(filter(None, points), Fraction(0))
    most = sum((next(iter(keys.solutions[question].values())).points for question in first if question), Fraction(0))
    variants = " / ".join(dict.fromkeys(mark.response.variant for mark in marks))
    return marks[0].response.student, variants, *points, total, most, sum(mark.points is None for mark in marks)


def _mistakes(marks: Iterable[Mark]) -> list[tuple[str, str, int]]:
    """Each question's mistakes, with how many students made them, commonest first."""
    wrong = (mark for mark in marks if mark.status is Status.WRONG)
    counts = Counter((mark.question.label, mark.mistake or "unexplained") for mark in wrong if mark.question)
    return [(*mistake, count) for mistake, count in counts.most_common()]


def tables(students: Class, keys: Keys) -> dict[str, str]:
    """The text of each CSV file, by its kind."""
    marks = [mark for own in students for mark in own]
    unsettled = [mark for mark in marks if mark.status not in _SETTLED]
    unsettled.sort(key=lambda mark: mark.points is not None)
    header = ["student", "variant", *(f"Q{question.label}" for question in keys.solutions), "total", "out of", "open"]
    return {
        "marks": _csv(header, (_student(own, keys) for own in students)),
        "feedback": _csv(_ANSWER_COLUMNS, map(_answer, marks)),
        "review": _csv(_ANSWER_COLUMNS, map(_answer, unsettled)),
        "mistakes": _csv(["question", "mistake", "students"], _mistakes(marks)),
    }


def summary(students: Class, keys: Keys) -> str:
    """A table of the questions, and a count of what there is to review. It holds none of the students' text."""
    marks = [mark for own in students for mark in own]
    rows = []
    for question in keys.solutions:
        own = [mark for mark in marks if mark.question == question]
        counts = [sum(mark.status is status for mark in own) for status in (*_SETTLED, Status.BLANK)]
        named = ", ".join(f"{name} {count}" for _, name, count in _mistakes(own))
        rows.append([question.label, *map(str, counts), str(sum(mark.points is None for mark in own)), named])
    table = Grid(["question", "right", "wrong", "blank", "open", "mistakes"], rows, "lrrrrl").render("text")
    unsettled = Counter(mark.status for mark in marks if mark.points is None)
    return f"{table}\n\nTo review: {', '.join(f'{n} {status}' for status, n in unsettled.items()) or 'nothing'}"
