"""Write a variant as JSON: for other programs, and as the key that ``symreg grade`` marks against."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from symreg.notation import numbers
from symreg.teaching.exercises.blocks import Block, DataFile, Plot
from symreg.teaching.exercises.samples import as_text
from symreg.teaching.exercises.sheets import LETTERS, Problem, Sheet, as_blocks
from symreg.teaching.exports.setting import Setter
from symreg.teaching.marks.stored_keys import FORMAT


def _blocks(blocks: Iterable[Block], variant: int) -> list[dict[str, object]]:
    def entry(block: Block) -> dict[str, object]:
        if isinstance(block, Plot):
            return {"plot": asdict(block)}
        if isinstance(block, DataFile):
            return {"data_file": block.header}
        return {"markdown": Setter("markdown", variant).blocks([block])}

    return list(map(entry, blocks))


def _question(problem: Problem, number: int, variant: int, *, is_key: bool) -> dict[str, object]:
    choices = [
        {"letter": letter, "text": choice.text} | ({"mistake": choice.mistake} if is_key else {})
        for letter, choice in zip(LETTERS, problem.choices, strict=False)
    ]
    entry: dict[str, object] = {
        "number": number,
        "ask": problem.ask,
        "text": Setter("text", variant).blocks(problem.statement),
        "choices": choices,
    }
    if is_key:
        working = Setter("markdown", variant).blocks(problem.working)
        entry |= {"answer": problem.right.text, "letter": problem.letter, "working": working}
    return entry


def _details(problem: Problem, variant: int, *, is_key: bool) -> dict[str, object]:
    entry: dict[str, object] = {
        "points": numbers.digits_of(problem.points),
        "expected": problem.expected,
        "blocks": _blocks(problem.statement, variant),
    }
    if is_key:
        feedback = {letter: choice.feedback for letter, choice in zip(LETTERS, problem.choices, strict=False)}
        entry |= {"key": problem.key.to_json(), "feedback": feedback}
    return entry


def _exercise(sheet: Sheet, *, is_key: bool) -> dict[str, object]:
    data = sheet.data if is_key or sheet.shown & {"data", "file"} else None
    return {
        "text": Setter("text", sheet.number).blocks(as_blocks(sheet.text)),
        "model": str(sheet.model) if sheet.model and (is_key or "model" in sheet.shown) else None,
        "units": {name: str(unit) for name, unit in (sheet.model._form.given_units if sheet.model else ())},
        "data": {name: list(map(as_text, column)) for name, column in (data or {}).items()},
        "questions": [
            _question(problem, number, sheet.number, is_key=is_key) for number, problem in enumerate(sheet.problems, 1)
        ],
        "details": {
            "blocks": _blocks(sheet.opening, sheet.number),
            "questions": [_details(problem, sheet.number, is_key=is_key) for problem in sheet.problems],
        },
    }


def record(sheets: Sequence[Sheet], title: str, *, is_key: bool) -> str:
    first = sheets[0]
    document = {"title": title, "variant": first.number, "format": FORMAT, **({"seed": first.seed} if is_key else {})}
    if len(sheets) == 1:
        document |= _exercise(first, is_key=is_key)
    else:
        document["exercises"] = [{"title": sheet.title} | _exercise(sheet, is_key=is_key) for sheet in sheets]
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"
