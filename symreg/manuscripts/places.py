"""Lead a span back to the file, from a passage's text or from a formula whose macros were expanded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symreg.errors import Span
from symreg.manuscripts.formats.documents import Passage, Place


@dataclass(frozen=True)
class Source:
    """A text that spans point into. ``origins`` has the passage's offset for each character, if they differ."""

    text: str
    passage: Passage
    origins: Sequence[int] | None = None

    def place(self, span: Span) -> Place:
        if self.origins is None:
            return self.passage.place(span.start, span.end)
        start, length = self.origins[min(span.start, len(self.origins) - 1)], span.end - span.start
        is_written = self.origins[span.start : span.end] == list(range(start, start + length))
        return self.passage.place(start, start + (length if is_written else 1))


class Places:
    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self.sources = {id(source.text): source for source in sources}  # equal texts may stand in different places

    def add(self, source: Source) -> None:
        self.sources[id(source.text)] = source

    def of(self, span: Span | None) -> Place | None:
        return self.sources[id(span.source)].place(span) if span and id(span.source) in self.sources else None

    def passage_of(self, span: Span) -> Passage:
        return self.sources[id(span.source)].passage
