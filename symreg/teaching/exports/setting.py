"""Set the blocks of a sheet in one format, and collect the files to which they refer."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote

from symreg.errors import printable
from symreg.teaching.exercises.blocks import Block, DataFile, Markdown, Plot
from symreg.teaching.exports import figures, markup
from symreg.working.documents import Document
from symreg.working.grids import Cell, written


@dataclass
class Setter:
    """Sets one variant in 'markdown', 'latex', 'text' or 'html'. ``files`` gains the text of each plot and data file.

    Their names start with ``stem``. With none, Markdown holds its plots within itself. ``base`` goes before each
    name in a link.
    """

    format: str
    variant: int
    stem: str = ""
    base: str = ""
    files: dict[str, str] = field(default_factory=dict)

    def words(self, cell: Cell) -> str:
        if self.format == "html":
            return markup.html_of(written(cell, "markdown"), is_inline=True)
        return written(cell, self.format)

    def bold(self, words: str) -> str:
        around = {"markdown": "**{}**", "latex": r"\textbf{{{}}}", "html": "<strong>{}</strong>"}
        return around[self.format].format(self.words(words))

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def _block(self, block: Block) -> str:
        if isinstance(block, Plot):
            return self._plot(block)
        if isinstance(block, DataFile):
            return self._data_file(block)
        if self.format == "html":
            return markup.html_of(block.source if isinstance(block, Markdown) else Document([block]).markdown())
        if isinstance(block, Markdown):
            return markup.latex_of(block.source) if self.format == "latex" else block.source.strip("\n")
        return Document([block]).render(self.format)

    def _plot(self, plot: Plot) -> str:
        if self.format == "text":
            return printable(plot.description)
        if self.format == "latex":
            return figures.picture(plot)
        drawing = figures.svg(plot)
        if self.stem:
            address = self.base + quote(self._attached("plot", "svg", drawing))
        else:
            address = f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"
        if self.format == "html":
            return f'<p><img src="{address}" alt="{html.escape(printable(plot.description))}" width="500"></p>'
        return f"![{self.words(plot.description)}]({address})"

    def _data_file(self, data: DataFile) -> str:
        name = self._attached("data", "csv", data.csv())
        shown, address = self.words(name), self.base + quote(name)
        link = {"html": f'<a href="{address}">{shown}</a>', "markdown": f"[{shown}]({address})"}.get(self.format, shown)
        sentence = f"Your {len(data.rows):,} rows of data are in the file {link}."
        return f"<p>{sentence}</p>" if self.format == "html" else sentence

    def _attached(self, kind: str, suffix: str, text: str) -> str:
        """The name of the file with this text, such as queue-data-01.csv, or queue-data-01-2.csv for a second."""
        own = {content: name for name, content in self.files.items() if name.endswith(suffix)}
        parts = [self.stem, kind, f"{self.variant:02}", str(len(own) + 1) if own else ""]
        name = own.get(text, f"{'-'.join(filter(None, parts))}.{suffix}")
        self.files[name] = text
        return name
