"""The parts of a sheet, as plain values that a writer sets in its own format."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass

from symreg.notation.tree import Node
from symreg.working.documents import Paragraph
from symreg.working.grids import Grid
from symreg.working.steps import Steps


@dataclass(frozen=True)
class Markdown:
    """An author's words in CommonMark, with maths between dollar signs, and with the variant's values put in."""

    source: str


@dataclass(frozen=True)
class Plot:
    """A scatter plot. ``line`` holds the points that a line joins, if there is one.

    ``name`` suits a file, has no suffix, and is different for each plot of a variant.
    """

    name: str
    description: str
    x_label: str
    y_label: str
    points: tuple[tuple[float, float], ...]
    line: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class DataFile:
    """Rows that are handed out as a file of their own. The writer names the file, and says so on the sheet."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self.header, *self.rows])
        return text.getvalue()


# A Node is displayed maths, and Steps are working. A cell that is left blank in a Grid holds a label, such as "(A)".
Block = Paragraph | Markdown | Node | Steps | Grid | Plot | DataFile
