"""Give each response its mark, or the reason why a person must look at it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from symreg.errors import excerpt, listing
from symreg.teaching.grading.grade import grade
from symreg.teaching.grading.grades import Grade, chosen, review
from symreg.teaching.marks.responses import Response
from symreg.teaching.marks.stored_keys import Keys, StoredQuestion, StoredSolution

_VARIANT = re.compile(r"(?:variant|version|v)?[ #]*(\d{1,9})(?:[.,]0+)?", re.IGNORECASE)
_LETTER = re.compile(r"(?:(?:option|choice|answer):? )?\(?([a-z])(?:[.)]+(?: +(.+))?)?", re.IGNORECASE)
_grade_alone = lru_cache(maxsize=4096)(grade)  # many in a class give the same answer


class Status(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    UNCLEAR = "needs review"
    DUPLICATE = "duplicate"
    SEVERAL_VARIANTS = "several variants"
    NOT_IN_FILE = "not in file"
    NO_STUDENT = "no student"
    UNKNOWN_VARIANT = "unknown variant"
    UNKNOWN_QUESTION = "unknown question"


@dataclass(frozen=True)
class Mark:
    """``points`` is None until a person has decided."""

    response: Response
    question: StoredQuestion | None
    solution: StoredSolution | None
    status: Status
    points: Fraction | None = None
    mistake: str | None = None
    feedback: str = ""
    grade: Grade | None = None


def _held(mark: Mark, status: Status, reason: str) -> Mark:
    """The mark left open, with what it would have been."""
    feedback = f"{reason} This one's status would be: {mark.status}."
    return Mark(mark.response, mark.question, mark.solution, status, feedback=feedback)


def _variant(response: Response) -> int | None:
    found = _VARIANT.fullmatch(response.variant)
    return int(found[1]) if found else None


def _grade(answer: str, solution: StoredSolution, earlier: Mapping[str, Grade]) -> Grade:
    """A choice is made by its letter, its text or both. Any other answer is marked against the key."""
    typed = " ".join(answer.split())
    lettered = _LETTER.fullmatch(typed)
    for option in solution.options:
        by_letter = lettered and lettered[1].lower() == option.letter and lettered[2] in (None, option.text)
        if by_letter or typed == option.text:
            return chosen(option.mistake, option.feedback)
    if lettered and solution.options:
        return review("it is not one of the choices")
    return grade(answer, solution.key, earlier=earlier) if solution.key.earlier else _grade_alone(answer, solution.key)


def _marked(response: Response, question: StoredQuestion, keys: Keys, earlier: Mapping[str, Grade]) -> Mark:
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
    is_blank = all(each.status is Status.BLANK for each in marks)
    if is_blank or len({(_variant(each.response), each.response.answer.strip()) for each in marks}) == 1:
        note = f"The same answer is in rows {rows}, and counts once."
        copies = (replace(each, status=Status.DUPLICATE, points=Fraction(0), mistake=None) for each in marks[1:])
        return [marks[0], *(replace(each, feedback=note) for each in copies)]
    return [_held(each, Status.DUPLICATE, f"Rows {rows} differ, so none counts.") for each in marks]


def _of_student(
    responses: Sequence[Response], keys: Keys, in_file: Collection[StoredQuestion | None]
) -> Iterator[Mark]:
    """The marks for every question of each paper that the student took."""
    given: dict[StoredQuestion | None, list[Response]] = {}
    for response in responses:
        given.setdefault(keys.find(response.question), []).append(response)
    taken = {question.paper: own[0] for question, own in given.items() if question}
    earlier: dict[tuple[str, int, int | None], dict[str, Grade]] = {}  # the grades so far in a variant of an exercise
    for question in (question for question in keys.solutions if question.paper in taken):
        own = given.get(question) or [replace(taken[question.paper], row=None, question=question.label, answer="")]
        if question not in in_file:
            problem = "No row or column of the file is for this question."
            yield Mark(own[0], question, None, Status.NOT_IN_FILE, feedback=problem)
            continue
        so_far = earlier.setdefault((question.paper, question.exercise, _variant(own[0])), {})
        marks = [_marked(response, question, keys, so_far) for response in own]
        marks = _repeated(marks) if len(marks) > 1 else marks
        if marks[0].grade is not None:
            so_far[str(question.number)] = marks[0].grade
        yield from marks
    for response in given.get(None, ()):
        problem = f"No one question of the keys is named so. Write it as in {next(iter(keys.solutions)).label}."
        yield Mark(response, None, None, Status.UNKNOWN_QUESTION, feedback=problem)


def _of_one_variant(marks: Sequence[Mark]) -> list[Mark]:
    """No answer counts in a paper for which a student names several variants, as one could pick the key that suits."""
    variants: dict[str, dict[int | str, None]] = {}
    for each in marks:
        if each.question and each.response.variant:
            variants.setdefault(each.question.paper, {})[_variant(each.response) or each.response.variant] = None

    def checked(mark: Mark) -> Mark:
        own = variants.get(mark.question.paper, {}) if mark.question else {}
        if len(own) < 2 or mark.status not in (Status.RIGHT, Status.WRONG, Status.UNCLEAR):
            return mark
        named = excerpt(listing(own), 60)
        return _held(mark, Status.SEVERAL_VARIANTS, f"Variants {named} are given under this student's name.")

    return list(map(checked, marks))


def _nameless(marks: Sequence[Mark]) -> list[Mark]:
    return [_held(each, Status.NO_STUDENT, "The row names no student.") for each in marks if each.response.row]


def mark_class(responses: Sequence[Response], keys: Keys, progress: Callable[[int, int], None]) -> list[list[Mark]]:
    """Each student's marks, in the order of the file. A row that names no student stands alone."""
    students: dict[object, list[Response]] = {}
    for response in responses:
        students.setdefault(" ".join(response.student.casefold().split()) or response.row, []).append(response)
    in_file = set(map(keys.find, {response.question for response in responses}))
    marked = []
    for own in students.values():
        marks = _of_one_variant(list(_of_student(own, keys, in_file)))
        marked.append(marks if own[0].student else _nameless(marks))
        progress(len(marked), len(students))
    return marked
