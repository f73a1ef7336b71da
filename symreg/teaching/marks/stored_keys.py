"""Read the JSON keys that ``symreg worksheet`` wrote."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any
from unicodedata import normalize

from symreg.errors import DataError, SymregError
from symreg.files import read_text
from symreg.teaching.grading.key import Key
from symreg.teaching.marks.printed_keys import advice, printed_key

FORMAT = 2  # a key with no format is of format 1
MAX_BYTES = 64 * 2**20
_FILE_NAME = re.compile(r"(.*)-key-[0-9]+")
_FILLER = {"q", "question", "answer", "response", "problem", "part", "item", "ex", "exercise", "no"}


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    mistake: str | None
    feedback: str


@dataclass(frozen=True)
class StoredQuestion:
    """What every variant shares. ``paper`` names the files of the keys, and ``exercise`` is its place in them."""

    paper: str
    exercise: int
    number: int
    label: str


@dataclass(frozen=True)
class StoredSolution:
    key: Key
    points: Fraction
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Keys:
    """``spellings`` holds the questions that each ``spelling`` may mean. ``assumes_digits`` is for format 1."""

    solutions: Mapping[StoredQuestion, Mapping[int, StoredSolution]]
    spellings: Mapping[tuple[str, ...], set[StoredQuestion]]
    assumes_digits: bool

    def find(self, written: str) -> StoredQuestion | None:
        """The one question that a heading or a cell names. Its wording may follow a colon, or be in brackets."""
        for text in (written, re.split(r"[:(\[]", written)[0]):
            if found := self.spellings.get(spelling(text)):
                return next(iter(found)) if len(found) == 1 else None
        return None


def spelling(text: str) -> tuple[str, ...]:
    """The words and numbers that name a question.

    >>> spelling("Question 02"), spelling("Q1.2"), spelling("queue_q3"), spelling("Q1a"), spelling("Q2 answer")
    (('2',), ('1', '2'), ('queue', '3'), ('1', 'a'), ('2',))
    """
    text = re.sub(r"(?<=\d)[\W_]*(?:answer|response)\W*$", "", normalize("NFKC", text).casefold())
    found = re.findall(r"(\d+)|([^\W\d_]+)(?=[\W_]*(\d)?)", text)
    kept = (number.lstrip("0") or word for number, word, digit in found if not (digit and word in _FILLER))
    return tuple(filter(None, kept))


def _solutions(exercise: Mapping[str, Any], digits: int) -> Iterator[tuple[int, StoredSolution]]:
    """The number and the solution of each question. Format 1 has no details, so they are made from what it prints."""
    for at, question in enumerate(exercise["questions"]):
        if "details" in exercise:
            details = exercise["details"]["questions"][at]
            key, points, feedback = Key.from_json(details["key"]), Fraction(details["points"]), details["feedback"]
        else:
            key, points = printed_key(question, exercise, digits), Fraction(1)
            feedback = {own["letter"]: advice(own["mistake"]) for own in question["choices"]}
        options = (
            Option(own["letter"], own["text"], own["mistake"], feedback[own["letter"]]) for own in question["choices"]
        )
        yield int(question["number"]), StoredSolution(key, points, tuple(options))


def _documents(source: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The keys among the JSON files. Only a key holds a seed."""
    for path in sorted(source.glob("*.[jJ][sS][oO][nN]")) if source.is_dir() else [source]:
        if path.name.startswith(".") and path != source:
            continue
        try:
            document = json.loads(read_text(path, MAX_BYTES))
        except (json.JSONDecodeError, RecursionError):
            raise DataError(f"{path} is not JSON", hint="Write the keys with symreg worksheet --format json.") from None
        if isinstance(document, dict) and {"seed", "variant"} <= document.keys():
            if document.get("format", 1) not in (1, FORMAT):
                raise DataError(f"{path} is of a format that this version cannot read", hint="Upgrade symreg.")
            yield path, document


def _entries(
    paper: str, document: Mapping[str, Any], digits: int, *, is_alone: bool
) -> Iterator[tuple[StoredQuestion, list[str], StoredSolution]]:
    """Each question of one key, with the ways to name it."""
    exercises = document.get("exercises", [document])
    for place, exercise in enumerate(exercises, 1):
        if ("details" in exercise) != (document.get("format", 1) == FORMAT):
            raise KeyError("details")
        for number, solution in _solutions(exercise, digits):
            own = f"{place}.{number}" if len(exercises) > 1 else str(number)
            names = [own, f"{paper} {own}", f"{document['title']} {own}", f"{exercise['title']} {number}"]
            label = own if is_alone else names[1]
            yield StoredQuestion(paper, place, number, label), names, solution


def read_keys(source: Path, *, digits: int = 3) -> Keys:
    """The keys in a folder, or one key. ``digits`` is for those of format 1, which state none."""
    documents = dict(_documents(source))
    if not documents:
        raise DataError(f"{source} holds no JSON key", hint="symreg worksheet --format json writes them.")
    papers = {
        path: named[1] if (named := _FILE_NAME.fullmatch(path.stem)) else str(document.get("title"))
        for path, document in documents.items()
    }
    solutions: dict[StoredQuestion, dict[int, StoredSolution]] = {}
    spellings: dict[tuple[str, ...], set[StoredQuestion]] = {}
    for path, document in documents.items():
        try:
            entries = list(_entries(papers[path], document, digits, is_alone=len(set(papers.values())) == 1))
            variant = int(document["variant"])
        except SymregError as error:
            raise DataError(f"{path}: {error.problem}", hint=error.hint) from None
        except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
            raise DataError(f"{path} is not a key that symreg wrote", hint="Use the JSON key unchanged.") from None
        for question, names, solution in entries:
            if solutions.setdefault(question, {}).setdefault(variant, solution) != solution:
                raise DataError(f"{path} is a second key for variant {variant}", hint="Keep the one that was used.")
            for name in names:
                spellings.setdefault(spelling(name), set()).add(question)
    return Keys(solutions, spellings, any(each.get("format", 1) == 1 for each in documents.values()))
