"""Read a file in its format, as passages whose positions lead back to the file's lines."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from symreg.errors import DataError, Span
from symreg.files import read_text
from symreg.fitting.importers import program_output
from symreg.manuscripts.formats import latex, markdown, notebooks, restructured
from symreg.manuscripts.formats.delimiters import find_maths
from symreg.manuscripts.formats.layout import without_layout
from symreg.manuscripts.formats.macros import Macro, Macros, definitions_in
from symreg.manuscripts.formats.regions import Scan, blanked, line_starts, with_items
from symreg.manuscripts.formats.scopes import in_force
from symreg.manuscripts.formats.seams import with_pieces_joined, with_prose_joined
from symreg.manuscripts.formats.undelimited import with_undelimited

MAX_BYTES = 50 * 2**20
_TEX = (".tex", ".ltx", ".rnw")
SUFFIXES = (*_TEX, ".md", ".markdown", ".myst", ".qmd", ".rmd", ".rst", ".ipynb", ".txt")
_LEFT_OUT = (
    *(".*", "build", "dist", "node_modules", "venv", "*.egg", "CVS", "_darcs", "{arch}"),  # which pytest never enters
    *("_build", "_book", "_site", "_freeze", "site-packages", "__pycache__"),
)


@dataclass(frozen=True, order=True)
class Place:
    """``line`` and ``column`` are the file's, counted from 1. ``excerpt`` lies in that line, or in a cell's."""

    line: int
    column: int
    excerpt: Span = field(compare=False)
    cell: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Passage:
    """A whole file, or one cell of a notebook or its output, for which ``offsets`` leads into the file."""

    text: str
    scan: Scan
    file_lines: Sequence[int]
    offsets: Sequence[int] | None = None
    cell: int | None = None

    @cached_property
    def lines(self) -> Sequence[int]:
        return self.file_lines if self.offsets is None else line_starts(self.text)[:-1]

    def line_of(self, at: int) -> int:
        return bisect.bisect_right(self.lines, at)

    def place(self, start: int, end: int) -> Place:
        at = start if self.offsets is None else self.offsets[min(start, len(self.offsets) - 1)]
        line = bisect.bisect_right(self.file_lines, at)
        return Place(line, at - self.file_lines[line - 1] + 1, Span(self.text, start, end), self.cell)


def passages(path: Path, macros: Macros) -> list[Passage]:
    text, suffix = read_text(path, MAX_BYTES), path.suffix.lower()
    lines = line_starts(text)[:-1]
    if suffix == ".ipynb":
        try:
            return list(_cells(text, lines, dict(macros)))
        except DataError as error:
            raise DataError(f"cannot read {path}: {error.problem}", hint=error.hint) from None
    if suffix in _TEX:
        return [Passage(text, _finished(_typeset(latex.scan(text, macros), macros, tex=True)), lines)]
    scanner = {".rst": restructured.scan, ".txt": find_maths}.get(suffix, markdown.scan)
    return [Passage(text, _finished(_typeset(scanner(text), macros)), lines)]


def _cells(text: str, lines: Sequence[int], macros: dict[str, Macro]) -> Iterator[Passage]:
    for cell in notebooks.cells(text, lambda output: bool(program_output.tables_in(output))):
        if cell.is_output:
            yield Passage(
                cell.text, Scan(blanked(cell.text, [(0, len(cell.text))]), []), lines, cell.offsets, cell.number
            )
            continue
        scan = _finished(_typeset(markdown.scan(cell.text), macros))
        macros |= {macro.name: macro for macro in scan.macros}
        yield Passage(cell.text, scan, lines, cell.offsets, cell.number)


def _typeset(scan: Scan, macros: Macros, *, tex: bool = False) -> Scan:
    """Follow the commands that print nothing: definitions, overlays and options."""
    written = scan.macros if tex else list(definitions_in(scan.visible))
    visible = blanked(scan.visible, [(macro.start, macro.end) for macro in written])
    changes = in_force(visible, written, macros, scan.maths(), tex=tex)
    own = {*macros, *(macro.name for macro in written)}
    return replace(scan, visible=without_layout(visible, own), macros=changes)


def _finished(scan: Scan) -> Scan:
    scan = replace(scan, visible=scan.visible.replace("\N{NO-BREAK SPACE}", " "))
    return with_items(with_undelimited(with_prose_joined(with_pieces_joined(scan))))


def walk(folder: Path) -> Iterator[Path]:
    """The manuscripts in a folder, in order, without hidden folders, environments and built copies."""
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_entered(Path(root, name)))
        paths = (Path(root, name) for name in sorted(files))
        yield from (path for path in paths if _is_manuscript(path) and (path.is_file() or path.is_symlink()))


def is_walked(path: Path, folder: Path) -> bool:
    """Whether ``walk(folder)`` would give a file. This is for pytest and pre-commit, which find the files."""
    between = takewhile(lambda parent: not folder.is_relative_to(parent), path.parents)
    return _is_manuscript(path) and all(map(_is_entered, between))


def _is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "requirements"))


def _is_entered(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta/history"))
    return not (is_environment or os.path.islink(folder) or any(fnmatchcase(folder.name, each) for each in _LEFT_OUT))
