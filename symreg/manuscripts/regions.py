"""What a reader finds in a document. Code and comments are blanked out, so that positions hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from symreg.manuscripts.macros import Macro


class Part(Enum):
    INLINE = auto()
    DISPLAY = auto()
    HEADING = auto()
    COMMENT = auto()


@dataclass(frozen=True)
class Region:
    part: Part
    start: int
    end: int
    level: int = 0  # of a heading, from 1


@dataclass(frozen=True)
class Scan:
    """``visible`` is as long as the document, and holds only what its reader would see."""

    visible: str
    regions: list[Region]
    macros: Sequence[Macro] = ()  # those defined outside its formulas


def blanked(text: str, ranges: list[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in sorted(ranges):
        if end > at:
            start = max(start, at)
            pieces += [text[at:start], re.sub(r"[^\n]+", lambda run: " " * len(run[0]), text[start:end])]
            at = end
    return "".join([*pieces, text[at:]])


def line_starts(text: str) -> list[int]:
    """Where each line starts, and then where the text ends."""
    return [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
