"""Comments that speak to symreg, such as <!-- symreg: skip -->."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symreg.manuscripts.formats.documents import Passage
from symreg.manuscripts.formats.regions import Part, Region

COMMANDS = ("wrong", "skip", "given", "off", "on")
_DIRECTIVE = re.compile(r"[\s%(\"']*symreg\s*:\s*([\w-]*)\s*:?\s*(.*?)\s*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Directive:
    command: str
    start: int
    argument: tuple[int, int]
    line: int | None = None  # set if it stands within a formula, where it marks only its own row


def in_order(passage: Passage) -> Iterator[Region | Directive]:
    """Headings, formulas and directives. A directive within a formula, or after it on its line, goes first."""
    items: list[tuple[int, int, Region | Directive]] = []
    last: Region | None = None
    for region in sorted(passage.scan.regions, key=lambda region: region.start):
        if region.part is not Part.COMMENT:
            items.append((region.start, 1, region))
            shares_line = last is not None and passage.line_of(last.end) == passage.line_of(region.start)
            if not (region.is_undelimited and shares_line and last and not last.is_undelimited):
                last = region if region.part.is_maths else None
        elif match := _DIRECTIVE.fullmatch(passage.text, region.start, min(region.end, region.start + 5000)):
            line, rest = passage.line_of(region.start), passage.text[region.end : region.end + 200].partition("\n")[0]
            is_inside = last is not None and region.start < last.end
            is_trailing = (
                last is not None and passage.line_of(last.end) == line and "$" not in rest and r"\(" not in rest
            )
            is_on_row = is_inside and bool(passage.scan.visible[passage.lines[line - 1] : region.start].strip())
            directive = Directive(match[1].lower(), match.start(1), match.span(2), line if is_on_row else None)
            items.append((last.start if last and (is_inside or is_trailing) else region.start, 0, directive))
    return (item for _, _, item in sorted(items, key=lambda item: item[:2]))
