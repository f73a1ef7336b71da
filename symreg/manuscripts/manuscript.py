"""Check each formula of a document, in the context of those before it."""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from symreg.checking.claims import ProseChain
from symreg.checking.context import Context
from symreg.checking.verdicts import CheckedStep, unchecked
from symreg.errors import Span, SymregError
from symreg.files import read_text
from symreg.manuscripts import markdown
from symreg.manuscripts.delimiters import find_maths
from symreg.manuscripts.regions import Part, line_starts
from symreg.notation.statements import read_statements

MAX_BYTES = 20 * 2**20
REACH = 2000  # characters of visible text, without spaces, for which a definition holds


@dataclass(frozen=True)
class PlacedStep:
    step: CheckedStep
    line: int
    column: int
    excerpt: Span


def check_file(path: Path) -> Iterator[PlacedStep]:
    text = read_text(path, MAX_BYTES)
    scan = find_maths(text) if path.suffix.lower() == ".txt" else markdown.scan(text)
    starts, context, at = line_starts(text)[:-1], Context(), 0
    for region in sorted(scan.regions, key=lambda region: region.start):
        context.place += len("".join(scan.visible[at : region.start].split()))
        at = region.start
        context.forget(context.place + 1 if region.part is Part.HEADING else context.place - REACH)
        if region.part not in (Part.INLINE, Part.DISPLAY):
            continue
        span = Span(scan.visible, region.start, region.end)
        try:
            statements = read_statements(span, context.scope(latex=True))
            steps = [step for statement in statements for step in ProseChain(statement, context).steps()]
        except SymregError as error:
            steps = [CheckedStep("", "", "", span, unchecked(error.problem))]
        for step in steps:
            line = bisect.bisect_right(starts, step.span.start)
            yield PlacedStep(
                step, line, step.span.start - starts[line - 1] + 1, Span(text, step.span.start, step.span.end)
            )
