"""What a reader finds in a document. Code and comments are blanked out, so that positions hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from symreg.manuscripts.formats.macros import Macro

COMPUTED = "\N{OBJECT REPLACEMENT CHARACTER}"  # in ``visible``, where inline code would print a value
FILLER = "\x1a"  # stands for a space while delimiters are sought, where a real one would mislead
BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Part(Enum):
    INLINE = auto()
    DISPLAY = auto()
    HEADING = auto()
    ITEM = auto()  # the start of an exercise or of a list item, whose definitions end with it
    COMMENT = auto()

    @property
    def is_maths(self) -> bool:
        return self in (Part.INLINE, Part.DISPLAY)


@dataclass(frozen=True)
class Region:
    part: Part
    start: int
    end: int
    level: int = 0  # of a heading, from 1
    is_open_before: bool = False  # the prose just before it may be part of the formula, as in "1.5 times $4 = 6$"
    is_open_after: bool = False  # and the prose just after it, as in "$12/48 = 1$ in 4"
    is_undelimited: bool = False


@dataclass(frozen=True)
class Scan:
    """``visible`` is as long as the document, and holds only what its reader would see."""

    visible: str
    regions: list[Region]
    macros: Sequence[Macro] = ()  # each change to one, which holds from its start; definitions are blank in ``visible``

    def maths(self) -> list[Region]:
        """Its formulas, in order."""
        return sorted((own for own in self.regions if own.part.is_maths), key=lambda own: own.start)


def blanked(text: str, ranges: list[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in sorted(ranges):
        if end > at:
            start = max(start, at)
            pieces += [text[at:start], "\n".join([" " * len(line) for line in text[start:end].split("\n")])]
            at = end
    return "".join([*pieces, text[at:]])


def overwritten(text: str, changes: list[tuple[int, str]]) -> str:
    pieces, at = [], 0
    for start, new in sorted(changes):
        pieces += [text[at:start], new]
        at = start + len(new)
    return "".join([*pieces, text[at:]])


def computed(code: re.Match[str]) -> str:
    """What stands for inline code, in as many characters."""
    return COMPUTED + re.sub(".", FILLER, code[0][1:])


_BULLETED = ("itemize", "compactitem", "asparaitem", "inparaitem")
_ITEM = re.compile(  # each branch starts with one fixed character, which makes the search quick
    r"\\item\b(?:\s*\[\W{0,3}\w{1,4}\W{0,3}\])?|\\(?:question|(?:sub)?part)\b(?![{*])"
    r"|\\begin\{\w*(?:[Ee]xercise|[Ee]xample|[Pp]roblem|[Qq]uestion)\w*\*?\}|\((?<=\s\()[a-h]\)(?=[\s~])"
    r"|\\(?P<side>begin|end)\{(?P<list>\w*(?:item|itemize|enum|enumerate|description|parts))\*?\}"
    r"|\n[ \t>]*+(?:\d{1,3}[.)](?=\s)|\(?[a-h]\)(?=\s)|[*_]*(?:Exercise|Example|Problem|Question)\b)"
)


def with_items(scan: Scan) -> Scan:
    """Mark exercises, and items that have a number or a letter. Bullets go on with one argument, and are not marked."""
    prose = blanked(scan.visible, [(region.start, region.end) for region in scan.regions])
    items, lists = [], [""]
    for found in _ITEM.finditer("\n" + prose):
        if found["side"] == "begin":
            lists.append(found["list"])
        elif found["side"] == "end":
            del lists[max(1, len(lists) - 1) :]
        elif found[0] != r"\item" or lists[-1] not in _BULLETED:
            at = found.start() if found[0].startswith("\n") else found.start() - 1
            items.append(Region(Part.ITEM, at, at))
    return replace(scan, regions=[*scan.regions, *items])


def equations(text: str, start: int, end: int) -> list[Region]:
    """The displays of Sphinx's math directive, in which a blank line starts another."""
    blocks = re.compile(r"(?:[ \t]*+\S.*\n?)+").finditer(text, start, end)
    return [Region(Part.DISPLAY, *block.span()) for block in blocks]


def line_starts(text: str) -> list[int]:
    """Where each line starts, and then where the text ends."""
    return [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
