"""A file once it has been read, for the rules that look at more than one step."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.errors import Span, SymregError
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.facts.store import InScope, Moment
from symreg.manuscripts.formats.documents import Passage, Place
from symreg.manuscripts.formats.regions import Part, Region
from symreg.manuscripts.patterns.outline import Outline, outline_of, spellings_of
from symreg.manuscripts.places import Places
from symreg.manuscripts.sentences import Sentence
from symreg.notation.reading.lexing.lexer import tokenize
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement, read_statements
from symreg.notation.reading.tokens import Token


@dataclass(eq=False)
class Formula:
    """One piece of maths, with or without a relation. ``span`` is its text, with the macros expanded."""

    document: Document
    number: int  # in ``document.formulas``
    passage: Passage
    region: Region
    span: Span
    moment: Moment
    scope: Scope
    steps: list[CheckedStep] = field(default_factory=list)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        """Raises a SymregError if it cannot be cut up."""
        return tokenize(self.span, self.scope)

    @cached_property
    def statements(self) -> Sequence[Statement]:
        """There are none if it cannot be read. Most formulas without a relation are never asked, for speed."""
        try:
            return read_statements(self.span, self.scope, self.tokens)
        except (SymregError, RecursionError):
            return ()

    @cached_property
    def outline(self) -> Outline:
        """It is empty if the formula cannot be cut into tokens."""
        try:
            return outline_of(self.tokens)
        except (SymregError, RecursionError):
            return Outline(())

    def has(self, *texts: str) -> bool:
        """Whether one of some tokens, such as 'sum' or '+', stands in it under any spelling."""
        text = self.span.text
        if text.isascii() and not any(map(text.__contains__, spellings_of(texts))):
            return False
        return not self.outline.texts.isdisjoint(texts)

    @property
    def is_faulted(self) -> bool:
        """Whether a step of it is reported as wrong."""
        wrong = (step for step in self.steps if step.verdict is Verdict.WRONG)
        return any(step.finding.rule not in self.document.left_out for step in wrong)

    @cached_property
    def facts(self) -> InScope:
        """Those that hold just before it."""
        return self.moment.in_scope()

    @cached_property
    def sentence(self) -> Sentence:
        return self.document.sentence_at(self.passage, self.region)

    @property
    def place(self) -> Place:
        """That of its first character."""
        return self.passage.place(self.region.start, self.region.start + 1)

    @property
    def is_display(self) -> bool:
        return self.region.part is Part.DISPLAY

    @property
    def section(self) -> int:
        return self.moment.position.section

    def earlier(self, most: int) -> Iterator[Formula]:
        """Some formulas before it, from the latest back, in whatever section."""
        return reversed(self.document.formulas[max(0, self.number - most) : self.number])


@dataclass(eq=False)
class Document:
    """``formulas`` lacks those that a comment skips. A span of ``passage.text`` or ``.scan.visible`` has a place."""

    passages: Sequence[Passage]
    has_decimal_commas: bool = False
    places: Places = field(default_factory=Places)
    formulas: list[Formula] = field(default_factory=list)
    headings: list[Place] = field(default_factory=list)
    tables: Sequence[Table] = ()
    left_out: frozenset[str] = frozenset()  # the rules that are not reported

    def section_of(self, span: Span) -> int:
        """How many headings come before a span."""
        place = self.places.of(span)
        return bisect_right(self.headings, place) if place else 0

    def formula_at(self, span: Span) -> Formula | None:
        """The one that holds the start of a span."""
        if (place := self.places.of(span)) is None:
            return None
        formulas, at = self._in_passage.get(id(self.places.passage_of(span)), []), place.excerpt.start
        before = bisect_right(formulas, at, key=lambda formula: formula.region.start)
        return formulas[before - 1] if before and at < formulas[before - 1].region.end else None

    def sentence_of(self, span: Span) -> Sentence:
        """That of a formula, or of some words."""
        if formula := self.formula_at(span):
            return formula.sentence
        return self.sentence_at(self.places.passage_of(span), Region(Part.INLINE, span.start, span.end))

    def sentence_at(self, passage: Passage, region: Region) -> Sentence:
        formulas = self._in_passage.get(id(passage), [])
        at = bisect_right(formulas, region.start, key=lambda formula: formula.region.start)
        near = {each.region: each for each in formulas[max(0, at - Sentence.REACH - 2) : at + Sentence.REACH + 1]}
        apart = (own for own in near if own.end <= region.start or own.start >= region.end)
        regions = sorted({region, *apart}, key=lambda own: own.start)
        return Sentence(
            passage.scan.visible,
            regions,
            regions.index(region),
            lambda own: near[own].statements if own in near else (),
            passage.text,
        )

    @cached_property
    def _in_passage(self) -> dict[int, list[Formula]]:
        found: dict[int, list[Formula]] = {}
        for formula in self.formulas:
            found.setdefault(id(formula.passage), []).append(formula)
        return found
