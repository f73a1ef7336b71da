"""Check each formula of a document, in the context of those before it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from symreg.checking.chains import is_lone_number
from symreg.checking.verdicts import CheckedStep, unchecked
from symreg.errors import Span, SymregError
from symreg.fitting.importers.tables import Table
from symreg.manuscripts import merging
from symreg.manuscripts.claims.claim import NoClaim
from symreg.manuscripts.comments import directives
from symreg.manuscripts.comments.directives import Directive
from symreg.manuscripts.comments.marks import Mark
from symreg.manuscripts.decimal_commas import uses_decimal_commas
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.facts import described, values
from symreg.manuscripts.facts.store import InScope, Store, withdrawn
from symreg.manuscripts.formats import documents
from symreg.manuscripts.formats.documents import Passage, Place
from symreg.manuscripts.formats.macros import Macros, expanded
from symreg.manuscripts.formats.preambles import Preambles, read_macros
from symreg.manuscripts.formats.regions import BLANK_LINE, Part, Region
from symreg.manuscripts.judging import Judged
from symreg.manuscripts.manual import RULES
from symreg.manuscripts.observations import observed, why_failed
from symreg.manuscripts.places import Source
from symreg.manuscripts.results import Remark, Result
from symreg.manuscripts.sentences import Sentence
from symreg.manuscripts.settings import Settings
from symreg.manuscripts.survey import survey
from symreg.manuscripts.tables import finding
from symreg.notation import tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import Statement, read_statements

_ADJACENT = 8  # characters between two displays that stand for rows, delimiters included
_NEAR = 300  # characters before a display that opens with '='
_RELATION = re.compile(
    r"[=≈≃≐<>≤≥≠＝]|\\(?:approx|[lg]eq?|[lg]t|neq?|simeq|doteq|cong)(?![a-z]{3})"
    r"|(?:±|\\pm)[^$]{1,200}?(?:[→⇒]|\\to\b|arrow)"  # an interval after an arrow
)


def check_file(path: Path, settings: Settings | None = None, preambles: Preambles | None = None) -> Result:
    """Raises a SymregError only if the file cannot be read. Nothing in it is run."""
    settings = settings or Settings()
    macros = {
        **(preambles or Preambles()).macros_for(path),
        **read_macros(settings.root / name for name in settings.macros),
    }
    return check_passages(path, documents.passages(path, macros), settings, macros)


def check_passages(path: Path, passages: Sequence[Passage], settings: Settings, macros: Macros) -> Result:
    reader = Reader(Result(path), passages, settings, macros)
    reader.read_all()
    merging.enter(reader.result, reader.document, survey(reader.document), reader.comments)
    return reader.result


class Reader:
    def __init__(self, result: Result, passages: Sequence[Passage], settings: Settings, macros: Macros) -> None:
        self.result, self.settings, self.macros = result, settings, dict(macros)
        self.store = Store(settings.given, settings.reach)
        formulas = (each.scan.visible[own.start : own.end] for each in passages for own in each.scan.maths())
        left_out = frozenset(rule for rule in RULES if not settings.reports(rule))
        self.document = Document(passages, uses_decimal_commas(formulas), left_out=left_out)
        self.is_on, self.comments = True, merging.Comments()
        self.marks: list[Mark] = []  # that wait for an equation
        self.maths: list[Region] = []  # of the present passage
        self.tables: list[Table] = []  # likewise
        self.above: tuple[Statement, int] | None = None  # the end of the last display, and its distance

    def read_all(self) -> None:
        tables: list[Table] = []
        for passage in self.document.passages:
            self.read(passage)
            tables += self.tables
        self.document.tables = tables

    def read(self, passage: Passage) -> None:
        visible, at = passage.scan.visible, 0
        pending = sorted(passage.scan.macros, key=lambda macro: -macro.start)
        for text in (visible, passage.text):
            self.document.places.add(Source(text, passage))
        self.maths, self.tables = passage.scan.maths(), finding.tables_in(passage, self.macros)
        descriptions = described.described(visible)[::-1]
        for item in directives.in_order(passage):
            if isinstance(item, Directive):
                self.follow(item, passage)
                continue
            while pending and pending[-1].start < item.end:
                macro = pending.pop()
                self.macros[macro.name] = macro
            self.store.advance(len("".join(visible[at : item.start].split())))
            at = max(at, item.end)
            last = item.end - 1 if item.part in (Part.HEADING, Part.ITEM) else item.end
            while descriptions and descriptions[-1][0] <= last:
                self.store.add(descriptions.pop()[1])
            if item.part is Part.HEADING:
                self.marks = []
                self.document.headings.append(passage.place(item.start, item.start))
                self.store.start_section(item.level)
                self.above = None
            elif item.part is Part.ITEM:
                self.store.start_item()
                self.above = None
            else:
                self.store.start_formula()
                self.formula(item, passage)

    def follow(self, directive: Directive, passage: Passage) -> None:
        place = passage.place(directive.start, directive.start + len(directive.command))
        if directive.command in ("off", "on"):
            if self.is_on and directive.command == "off":
                self.comments.unread.append((place, None))
            elif not self.is_on and directive.command == "on":
                self.comments.unread[-1] = self.comments.unread[-1][0], place
            self.is_on = directive.command == "on"
        elif directive.command in ("wrong", "skip"):
            self.mark(directive, place, passage)
        elif directive.command == "given":
            try:
                self.store.give(self.without_macros(Span(passage.text, *directive.argument), passage))
            except SymregError as error:
                self.result.problems.append(Remark(place, f"cannot read what is given: {error.problem}"))
        else:
            message = f"symreg has no comment {directive.command!r}; the comments are {', '.join(directives.COMMANDS)}"
            self.result.problems.append(Remark(place, message))

    def mark(self, directive: Directive, place: Place, passage: Passage) -> None:
        """A comment waits for an equation, unless it stands just before a table that has none."""
        table_end = finding.end_of_table_after(directive.start, passage, self.tables)
        mark = Mark(directive, place, passage, table_end)
        self.comments.equations[mark] = None
        first, last = (bisect_left(self.maths, at, key=_start) for at in (directive.start, table_end or 0))
        formulas = (passage.scan.visible[own.start : own.end].strip() for own in self.maths[first:last])
        if table_end is None or any(_RELATION.search(text, 1) for text in formulas):
            self.marks.append(mark)

    def without_macros(self, span: Span, passage: Passage) -> Span:
        if not self.macros or "\\" not in span.text:
            return span
        text, origins = expanded(span.text, span.start, self.macros)
        self.document.places.add(Source(text, passage, origins))
        return Span(text, 0, len(text))

    def formula(self, region: Region, passage: Passage) -> None:
        """Record a formula and its steps. One that cannot be checked is a single unchecked step, with the reason."""
        span, formulas = Span(passage.scan.visible, region.start, region.end), self.document.formulas
        scope = Scope(latex=True, decimal_comma=self.document.has_decimal_commas)
        formula = Formula(self.document, len(formulas), passage, region, span, self.store.now(), scope)
        try:
            formula.span = self.without_macros(span, passage)
            if not _RELATION.search(formula.span.text):
                self.above = None if region.part is Part.DISPLAY else self.above
            elif not self.equation(formula):
                return
        except Exception as error:
            formula.steps = [observed(formula.span, unchecked(why_failed(error)))]
        if self.is_on:
            formulas.append(formula)

    def equation(self, formula: Formula) -> bool:
        """Check a formula that holds a relation, under the comments that wait for one. False if they skip it."""
        region, passage = formula.region, formula.passage
        marks: list[Mark] = []
        if self.marks and not self.leaves_comments(region, passage):
            marks, self.marks = self.marks, []
        if not self.is_on or any(mark.skips_whole_formula for mark in marks):
            start, end = (passage.place(at, at + 1) for at in (region.start, region.end))
            self.result.skipped.append(Remark(start, "a comment says to skip it"))
            self.comments.spent.update(marks)
            self.comments.unread += [(start, end)] if self.is_on else []
            self.above = None
            return False
        self.comments.equations |= dict.fromkeys(marks, formula)
        context = formula.moment.in_scope()
        formula.scope = replace(context.scope(latex=True), decimal_comma=self.document.has_decimal_commas)
        formula.statements = read_statements(formula.span, formula.scope, formula.tokens)
        sentence = self.sentence(formula)
        context.in_sentence = cache(lambda: values.in_sentence(sentence))
        is_claimed = any(mark.claims_whole_formula for mark in marks)
        formula.steps = self.judged(formula.statements, context, sentence, is_claimed=is_claimed)
        if marks and not formula.steps and all(map(_is_stated_value, formula.statements)):
            self.marks = marks  # the n = 3 of 'with n = 3, 1 + 1 = 3' is not the equation meant
            self.comments.equations |= dict.fromkeys(marks)
        return True

    def leaves_comments(self, region: Region, passage: Passage) -> bool:
        """Whether an equation has no delimiters, and a later one in its paragraph has. A comment means that one."""
        if not region.is_undelimited:
            return False
        text = passage.scan.visible
        end = found.start() if (found := BLANK_LINE.search(passage.text, region.end)) else len(text)
        first, last = (bisect_left(self.maths, at, key=_start) for at in (region.end, end))
        return any(
            _RELATION.search(text, own.start, own.end) for own in self.maths[first:last] if not own.is_undelimited
        )

    def sentence(self, formula: Formula) -> Sentence:
        """As ``formula.sentence``, but before the later formulas are recorded, so all are read in this one's scope."""
        region, passage, text = formula.region, formula.passage, formula.passage.scan.visible

        def read(own: Region) -> Sequence[Statement]:
            if own is region:
                return formula.statements
            return read_statements(self.without_macros(Span(text, own.start, own.end), passage), formula.scope)

        return Sentence(text, self.maths, bisect_left(self.maths, region.start, key=_start), cache(read), passage.text)

    def judged(
        self, statements: Sequence[Statement], context: InScope, sentence: Sentence, *, is_claimed: bool
    ) -> list[CheckedStep]:
        """The steps of a formula. What it states goes into the store. If a comment claims it, no words withdraw it."""
        is_display, here = sentence.region.part is Part.DISPLAY, self.store.position.distance
        above, distance = (self.above[0], here - self.above[1]) if is_display and self.above else (None, 0)
        judged = Judged(context, None if is_claimed else sentence)
        last = judged.add(statements, above if distance <= _NEAR else None, is_adjacent=distance <= _ADJACENT)
        if is_display:
            self.above = (last, here) if last else None
        self.store.add(*(map(withdrawn, context.learnt) if values.limits_domain(sentence) else context.learnt))
        for span, reason in judged.passed_over:
            remarks = self.result.no_claims if isinstance(reason, NoClaim) or judged.steps else self.result.skipped
            remarks += [Remark(place, str(reason))] if (place := self.document.places.of(span)) else []
        return judged.steps


def _start(region: Region) -> int:
    return region.start


def _is_stated_value(statement: Statement) -> bool:
    sides = statement.sides
    return len(sides) == 2 and isinstance(sides[0], tree.Name) and sides[1] is not None and is_lone_number(sides[1])
