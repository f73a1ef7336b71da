"""What the text near a formula says of its variables and levels, and how far that can be trusted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property

from symreg.algebra.numeric.intervals import middle, power
from symreg.manuscripts.distributions import plain_text
from symreg.manuscripts.distributions.laws import value_of
from symreg.manuscripts.distributions.symbols import plainly
from symreg.manuscripts.document import Formula
from symreg.notation import tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

_FORMULAS_BACK = 30
_JUST_SAID, NEARBY, _IN_REACH = 300, 600, 3000  # characters
_DF = re.compile(
    r"\b(?:d\.?f\.?|ν) ?= ?(?:[^=,;.]{1,20}= ?)?(\d{1,6})(?:, ?(\d{1,6}))?(?! ?[-+*/(\d]|\.\d)"
    r"|(?<![-+\w.{])(?<![-+_] )(\d{1,6})(?: and (\d{1,6}))? (?:d\.?f\b|degrees? of freedom)"
)
_SUPPOSED = re.compile(r"\b(?:if|when|under|suppos\w+|assum\w+|instead)\b", re.IGNORECASE)
_LEVEL = re.compile(
    r"(?<![\d.])([89]\d(?:\.\d)?) ?%(?=(?:,? (?:and |or )?\d\d ?%){0,3}[ -]?(?:\S+ )?(?:[CcKk]onf|CI|[Ii]nterval))"
    r"|[Cc]onfi\w+ (?:\w+ ){0,3}([89]\d(?:\.\d)?) ?%"
)
_SPREAD = re.compile(
    r"(?:(?P<variance>varian[cz]\w?)|standard deviation) (?:is |of )?\$?(?P<value>\d{1,9}(?:\.\d{1,9})?)(?![\d^/])"
)


class Evidence(IntEnum):
    """For a reading. A value that fails under a sure one is an error, and under a likely one a warning."""

    GUESSED = 0
    LIKELY = 1
    SURE = 2


@dataclass(frozen=True)
class Said:
    """``name sign sides[0] ...``, as in X ~ N(0, 1) or n = 20 - 1 = 19."""

    sign: str
    sides: tuple[Node, ...]
    evidence: Evidence


@dataclass
class Surroundings:
    formula: Formula

    def mention(self, pattern: re.Pattern[str], within: int) -> bool:
        """Whether something is written in the formula's sentence, or so many characters before it."""
        region, text = self.formula.region, self.formula.passage.scan.visible
        return bool(pattern.search(text, max(0, region.start - within), region.end) or pattern.search(self.words))

    def latest(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The last match in reach, up to the formula's end."""
        region, text = self.formula.region, self.formula.passage.scan.visible
        return [None, *pattern.finditer(text, max(0, region.start - _IN_REACH), region.end)][-1]

    @cached_property
    def words(self) -> str:
        """The sentence with its formulas, and without markup."""
        sentence = self.formula.sentence
        pieces = [sentence.before.partition("□")[0]]
        for at in range(sentence.first, sentence.last + 1):
            region = sentence.formulas[at]
            pieces.append(sentence.text[region.start : region.end])
            pieces.append(sentence.gap(at + 1) if at < sentence.last else sentence.after.rpartition("□")[2])
        return plain_text.plain("".join(pieces))[0]

    def degrees_of_freedom(self) -> list[tuple[list[Fraction], Evidence]]:
        own = [([Fraction(df) for df in found if df], Evidence.SURE) for found in _DF.findall(self.words)]
        return own or [([df], evidence) for df, evidence in self.values("df")]

    def tails(self) -> list[Fraction]:
        """The 0.05 of 95 % confidence in the sentence."""
        return [1 - Fraction(before or after) / 100 for before, after in _LEVEL.findall(self.words)]

    def deviations(self) -> list[Fraction]:
        """The standard deviations that the text has lately given, in symbols or in words, or by their squares."""
        plain = [value for value, _ in self.values("sigma")]
        squared = [value for value, _ in self.values(tree.Power(tree.Name("sigma"), tree.TWO))]
        if found := self.latest(_SPREAD):
            (squared if found["variance"] else plain).append(Fraction(found["value"]))
        return plain + [middle(power(value, Fraction(1, 2))) for value in squared if value > 0]

    def values(self, name: str | Node) -> list[tuple[Fraction, Evidence]]:
        said = (each for each in self.said_of(name) if each.sign == "=")
        return [(value, each.evidence) for each in said if (value := value_of(each.sides[-1])) is not None]

    def said_of(self, name: str | Node) -> list[Said]:
        """All that the sentence says of a name, or else the latest that its section does."""
        subject = tree.Name(name) if isinstance(name, str) else name
        sentence, here = self.formula.sentence, self.formula.moment.position
        own = sentence.stated(sentence.first, sentence.last)
        if found := [said for each in own for said in _said(subject, each, Evidence.SURE)]:
            return found
        may_have_changed = _SUPPOSED.search(sentence.before) is not None
        asked = {each.sides[0] for each in self.formula.statements}
        for earlier in self.formula.earlier(_FORMULAS_BACK):
            there = earlier.moment.position
            if there.section != here.section or here.distance - there.distance > _IN_REACH:
                break
            is_fresh = here.distance - there.distance <= _JUST_SAID and there.item in (0, here.item)
            evidence = Evidence.LIKELY if is_fresh and not may_have_changed else Evidence.GUESSED
            if found := [said for each in earlier.statements for said in _said(subject, each, evidence)]:
                return found
            is_named_again = any(each.sides == (subject,) for each in earlier.statements)
            may_have_changed |= is_named_again or any(each.sides[0] in asked for each in earlier.statements)
        return []


def _said(subject: Node, statement: Statement, evidence: Evidence) -> Iterator[Said]:
    if statement.sides[0] != subject or statement.is_hypothesis:
        return
    signs = [relation.sign for relation in statement.relations]
    sides = tuple(side for side in statement.sides[1:] if side is not None)
    if "~" in signs:
        yield Said("~", tuple(map(plainly, sides[signs.index("~") :])), evidence)
    elif signs and set(signs) <= {"=", "≈", ":="}:
        yield Said("=", sides, evidence)
