"""Give each response its mark, or the reason why a person must look at it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from symreg.errors import listing
from symreg.teaching.grading.grade import grade
from symreg.teaching.grading.grades import Grade, review
from symreg.teaching.marks.responses import Response
from symreg.teaching.marks.stored_keys import Keys, Question, Solution

_VARIANT = re.compile(r"(?:variant|version|v)?[ #]*(\d{1,9})(?:[.,]0+)?", re.IGNORECASE)
_LETTER = re.compile(r"(?:(?:option|choice|answer):? )?\(?([a-z])(?:[.)]+(?: +(.+))?)?", re.IGNORECASE)
_grade_alone = lru_cache(maxsize=4096)(grade)  # many in a class give the same answer


class Status(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    UNCLEAR = "needs review"
    DUPLICATE = "duplicate"
    NO_STUDENT = "no student"
    UNKNOWN_VARIANT = "unknown variant"
    UNKNOWN_QUESTION = "unknown question"


@dataclass(frozen=True)
class Mark:
    """``points`` is None until a person has decided."""

    response: Response
    question: Question | None
    solution: Solution | None
    status: Status
    points: Fraction | None = None
    mistake: str | None = None
    feedback: str = ""
    grade: Grade | None = None


def _variant(response: Response) -> int | None:
    found = _VARIANT.fullmatch(response.variant)
    return int(found[1]) if found else None


def _grade(answer: str, solution: Solution, earlier: Mapping[str, Grade]) -> Grade:
    """A choice is made by its letter, its text or both. Any other answer is marked against the key."""
    typed = " ".join(answer.split())
    lettered = _LETTER.fullmatch(typed)
    for option in solution.options:
        by_letter = lettered and lettered[1].lower() == option.letter and lettered[2] in (None, option.text)
        if by_letter or typed == option.text:
            return Grade(option.mistake is None, option.mistake, option.feedback or "Correct.")
    if lettered and solution.options:
        return review("it is not one of the choices")
    return grade(answer, solution.key, earlier=earlier) if solution.key.earlier else _grade_alone(answer, solution.key)


def _marked(response: Response, question: Question, keys: Keys, earlier: Mapping[str, Grade]) -> Mark:
    solution = keys.solutions[question].get(_variant(response) or 0)
    if solution is None:
        problem = f"There is no key for variant {response.variant}." if response.variant else "The variant is blank."
        return Mark(response, question, None, Status.UNKNOWN_VARIANT, feedback=problem)
    if not response.answer.strip():
        feedback = "No answer was given." if response.row else "The file holds no answer to this question."
        return Mark(response, question, solution, Status.BLANK, Fraction(0), feedback=feedback)
    found = _grade(response.answer, solution, earlier)
    if found.needs_review:
        return Mark(response, question, solution, Status.UNCLEAR, feedback=found.feedback)
    status, points = (Status.RIGHT, solution.points) if found else (Status.WRONG, Fraction(0))
    return Mark(response, question, solution, status, points, found.mistake, found.feedback, found)


def _repeated(marks: Sequence[Mark]) -> list[Mark]:
    """Copies of one answer count once. None of several different answers counts, since any may be the one meant."""
    rows = listing(dict.fromkeys(each.response.row for each in marks))
    if len({(_variant(each.response), each.response.answer.strip()) for each in marks}) == 1:
        note = f"The same answer is in rows {rows}, and counts once."
        copies = (replace(each, status=Status.DUPLICATE, points=Fraction(0), mistake=None) for each in marks[1:])
        return [marks[0], *(replace(each, feedback=note) for each in copies)]
    note = f"Rows {rows} differ, so none counts. This one's status would be: "
    return [
        Mark(each.response, each.question, each.solution, Status.DUPLICATE, feedback=f"{note}{each.status}.")
        for each in marks
    ]


def _of_student(responses: Sequence[Response], keys: Keys) -> Iterator[Mark]:
    """The marks for every question of each paper that the student took."""
    given: dict[Question | None, list[Response]] = {}
    for response in responses:
        given.setdefault(keys.find(response.question), []).append(response)
    taken = {question.paper: own[0] for question, own in given.items() if question}
    earlier: dict[tuple[str, int, int | None], dict[str, Grade]] = {}  # the grades so far in a variant of an exercise
    for question in (question for question in keys.solutions if question.paper in taken):
        own = given.get(question) or [replace(taken[question.paper], row=None, question=question.label, answer="")]
        so_far = earlier.setdefault((question.paper, question.exercise, _variant(own[0])), {})
        marks = [_marked(response, question, keys, so_far) for response in own]
        marks = _repeated(marks) if len(marks) > 1 else marks
        if marks[0].grade is not None:
            so_far[str(question.number)] = marks[0].grade
        yield from marks
    for response in given.get(None, ()):
        problem = f"No one question of the keys is named so. Write it as in {next(iter(keys.solutions)).label}."
        yield Mark(response, None, None, Status.UNKNOWN_QUESTION, feedback=problem)


def _doubting_variants(marks: Sequence[Mark]) -> list[Mark]:
    """Where a student gives two variants for one exercise, a wrong answer may be a mistyped variant."""
    variants: dict[tuple[str, int], set[int | None]] = {}
    for each in marks:
        if each.question and each.solution and each.response.row:
            variants.setdefault((each.question.paper, each.question.exercise), set()).add(_variant(each.response))
    note = "This is wrong for this variant, but the student also gave another variant."
    mixed = {exercise for exercise, own in variants.items() if len(own) > 1}
    return [
        Mark(each.response, each.question, each.solution, Status.UNCLEAR, feedback=note)
        if each.status is Status.WRONG and each.question and (each.question.paper, each.question.exercise) in mixed
        else each
        for each in marks
    ]


def _nameless(marks: Sequence[Mark]) -> list[Mark]:
    note = "The row names no student. Its status would be: "
    return [
        Mark(each.response, each.question, each.solution, Status.NO_STUDENT, feedback=f"{note}{each.status}.")
        for each in marks
        if each.response.row
    ]


def mark_class(responses: Sequence[Response], keys: Keys, progress: Callable[[int, int], None]) -> list[list[Mark]]:
    """Each student's marks, in the order of the file. A row that names no student stands alone."""
    students: dict[object, list[Response]] = {}
    for response in responses:
        students.setdefault(" ".join(response.student.casefold().split()) or response.row, []).append(response)
    marked = []
    for own in students.values():
        marks = _doubting_variants(list(_of_student(own, keys)))
        marked.append(marks if own[0].student else _nameless(marks))
        progress(len(marked), len(students))
    return marked
