"""Lay out a table of text and maths for a terminal, Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from symreg.errors import ModelError, is_invisible, printable
from symreg.notation import printing
from symreg.notation.latex_words import in_prose
from symreg.notation.tree import Node
from symreg.units import Unit

Cell = str | Node | tuple["Cell", ...]


@lru_cache(maxsize=1024)
def markdown_text(words: str) -> str:
    """Someone's words, escaped so that Markdown shows them as they are."""
    escaped = re.sub(r"[\\`*_\[\]<>|$&#~^@{}]", r"\\\g<0>", printable(words))
    return re.sub(r"^(\s*\d*)([-+=:]|(?<=\d)[.)](?=\s|$))(?!\d)", r"\1\\\2", escaped)


def in_brackets(unit: Unit | None) -> str:
    """A unit as it follows a heading."""
    return f" ({unit})" if unit is not None and str(unit) else ""


def require_format(format: object) -> None:
    if not isinstance(format, str) or format not in ("text", "markdown", "latex"):
        raise ModelError(f"there is no format {str(format)[:40]!r}", hint="Use 'text', 'markdown' or 'latex'.")


def written(cell: Cell, format: str) -> str:
    if isinstance(cell, tuple):
        return "".join(written(part, format) for part in cell)
    if isinstance(cell, str):
        return markdown_text(cell) if format == "markdown" else {"text": printable, "latex": in_prose}[format](cell)
    if format == "text":
        return printing.text(cell)
    maths = printing.latex(cell)
    return "$" + maths.replace(r"\left|", r"\lvert ").replace(r"\right|", r"\rvert ").rstrip() + "$"


def _length(cell: str) -> int:
    return len(cell) if cell.isascii() else len(cell) - sum(map(is_invisible, cell))


def _padded(cell: str, width: int, alignment: str) -> str:
    space = " " * (width - _length(cell))
    return cell + space if alignment == "l" else space + cell


@dataclass(frozen=True)
class Grid:
    """``alignment`` has an 'l' or an 'r' for each column."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    alignment: str

    def render(self, format: str) -> str:
        require_format(format)
        table = [[written(cell, format) for cell in row] for row in (self.header, *self.rows)]
        if format == "latex":
            header, *rows = (" & ".join(re.sub(r"^[\[*]", r"{\g<0>}", cell) for cell in row) + r" \\" for row in table)
            return "\n".join(
                [
                    rf"\begin{{tabular}}{{{self.alignment}}}",
                    r"\hline",
                    header,
                    r"\hline",
                    *rows,
                    r"\hline",
                    r"\end{tabular}",
                ]
            )
        widths = [max(3 if format == "markdown" else 1, *map(_length, column)) for column in zip(*table, strict=True)]
        padded = [[_padded(*each) for each in zip(row, widths, self.alignment, strict=True)] for row in table]
        if format == "text":
            return "\n".join("  ".join(row).rstrip() for row in padded)
        rule = [
            ":" + "-" * (w - 1) if a == "l" else "-" * (w - 1) + ":"
            for w, a in zip(widths, self.alignment, strict=True)
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in (padded[0], rule, *padded[1:]))


class Rendered:
    """Something that shows as text in a terminal, as Markdown in a notebook, and as LaTeX on request."""

    def render(self, format: str) -> str:
        raise NotImplementedError

    def markdown(self) -> str:
        return self.render("markdown")

    def latex(self) -> str:
        return self.render("latex")

    def __repr__(self) -> str:
        return self.render("text")

    def _repr_markdown_(self) -> str:
        return self.markdown()
