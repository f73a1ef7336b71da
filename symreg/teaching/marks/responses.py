"""Read a file of responses, with a row for each answer (long) or for each student (wide)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symreg.data.data_file import DataFile
from symreg.data.headings import matching
from symreg.data.tables.reading import read_as_typed
from symreg.errors import DataError, excerpt
from symreg.teaching.marks.stored_keys import Keys, spelling

_HEADINGS = {  # the first that a file has is used
    "student": ("student_id", "student_number", "student", "username", "email", "email_address", "id_number", "id",
                "student_name", "name"),
    "variant": ("variant", "variant_number", "version"),
    "exercise": ("exercise", "worksheet"),
    "question": ("question", "question_number", "problem", "part", "item"),
    "answer": ("answer", "response"),
}  # fmt: skip


@dataclass(frozen=True)
class Response:
    """One answer, with all its cells as they were typed. ``row`` is None for an answer that the file lacks."""

    row: int | None
    student: str
    variant: str
    question: str
    answer: str


def _column(role: str, headings: Sequence[str]) -> int | None:
    found = next(filter(None, (matching(name, headings) for name in _HEADINGS[role])), [])
    alike = [at for at, heading in enumerate(headings) if found and heading.casefold() == headings[found[0]].casefold()]
    if len({*found, *alike}) > 1:
        raise DataError(f"more than one column could be the {role}", hint="Give the columns different headings.")
    return found[0] if found else None


def read_responses(file: DataFile, keys: Keys) -> tuple[list[Response], list[str]]:
    """The answers, and the headings of the filled columns that were not read."""
    headings, rows = read_as_typed(file, [name for names in _HEADINGS.values() for name in names])
    columns = {role: at for role in _HEADINGS if (at := _column(role, headings)) is not None}
    variants = {variant for own in keys.solutions.values() for variant in own}
    shown = f"The columns are: {excerpt(', '.join(headings), 300)}."
    for role in ["student", *["variant"] * (len(variants) > 1)]:
        if role not in columns:
            raise DataError(f"{file.path} has no column {role}", hint=shown)
    is_long = "question" in columns and "answer" in columns
    numbered = [at for at, heading in enumerate(headings) if keys.find(heading) or "".join(spelling(heading)).isdigit()]
    answers = [columns["answer"]] if is_long else numbered
    if not answers:
        problem = f"{file.path} has neither the columns question and answer, nor one for each question"
        raise DataError(problem, hint=f"Head those as in Q{next(iter(keys.solutions)).label}. {shown}")
    if not rows:
        raise DataError(f"{file.path} holds no responses")
    responses = []
    for line, row in rows.items():
        cells = {role: row[at].strip() for role, at in columns.items()}
        variant = cells.get("variant", str(min(variants)))
        for at in answers:
            question = cells["question"] if is_long else headings[at]
            in_exercise = f"{cells.get('exercise', '')} {question}".strip()
            is_whole = keys.find(question) is not None and keys.find(in_exercise) is None
            responses.append(Response(line, cells["student"], variant, question if is_whole else in_exercise, row[at]))
    unread = set(range(len(headings))) - {*columns.values(), *answers}
    filled = (at for at in sorted(unread) if any(row[at].strip() for row in rows.values()))
    return responses, [headings[at] or f"column {at + 1}" for at in filled]
