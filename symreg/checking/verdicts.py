"""Verdicts, and the reports that hold them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.errors import Span, printable
from symreg.notation.tree import Node


class Verdict(StrEnum):
    """From worst to best. Each compares equal to its name in lower case."""

    WRONG = "wrong"
    LOOSE = "loose"
    UNCHECKED = "unchecked"
    ROUNDED = "rounded"
    EXACT = "exact"

    @property
    def passes(self) -> bool:
        return self in (Verdict.EXACT, Verdict.ROUNDED)

    @property
    def rank(self) -> int:
        return _RANKS[self]

    def __repr__(self) -> str:
        return repr(self.value)


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


@dataclass(frozen=True)
class Finding:
    """A verdict with its reason, before it is tied to a place."""

    verdict: Verdict
    message: str
    expected: str | None = None
    counterexample: tuple[tuple[str, Any], ...] = ()
    sides: tuple[Node, Node] | None = field(default=None, compare=False)  # as judged, to look for a cause
    is_about_units: bool = False
    is_slip: bool = False  # one change would make the step an identity, so it was meant as one
    is_coarse: bool = False  # each piece is rounded correctly, but the whole moves far
    is_observed: bool = False  # by a rule that looks at more than the step
    is_suspicion: bool = False  # very likely a slip, but not proved false
    assumptions: tuple[Assumption, ...] = ()
    rule: str = field(default="", compare=False)  # that judged it, in a manuscript

    def assuming(self, assumptions: Iterable[Assumption]) -> Finding:
        """The finding with more assumptions that it rests on. An unchecked step lists none."""
        own = tuple(dict.fromkeys((*assumptions, *self.assumptions)))
        return self if own == self.assumptions or self.verdict is Verdict.UNCHECKED else replace(self, assumptions=own)


def worst(findings: Iterable[Finding]) -> Finding:
    """The least favourable of some findings. If all pass, it rests on the assumptions of them all."""
    own = list(findings)
    found = min(own, key=lambda finding: finding.verdict.rank)
    return found.assuming(each for finding in own for each in finding.assumptions) if found.verdict.passes else found


def best(findings: Iterable[Finding]) -> Finding:
    """The first of the findings that are kindest to the author."""
    order = (Verdict.EXACT, Verdict.ROUNDED, Verdict.LOOSE, Verdict.UNCHECKED, Verdict.WRONG)
    return min(findings, key=lambda finding: order.index(finding.verdict))


def unchecked(reason: str) -> Finding:
    return Finding(Verdict.UNCHECKED, reason)


def doubted(finding: Finding, reason: str | None) -> Finding:
    """A fault becomes unchecked if there is a reason for doubt. A confirmed step stays confirmed."""
    return unchecked(reason) if reason and finding.verdict in (Verdict.WRONG, Verdict.LOOSE) else finding


@dataclass(frozen=True)
class CheckedStep:
    """One relation between two sides, with its verdict.

    ``span`` is the relation's sign. ``expected`` is the right value, at the printed precision, of a
    step that is wrong or loose. ``definition`` is the place of a definition that the verdict rests on.
    """

    left: str
    relation: str
    right: str
    span: Span
    finding: Finding
    definition: Span | None = None

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def message(self) -> str:
        return self.finding.message

    @property
    def expected(self) -> str | None:
        return self.finding.expected

    @property
    def counterexample(self) -> Mapping[str, Any]:
        """The value of each name at which the sides differ: a Fraction, or a matrix as rows of them.

        A random variable has a tuple, with one value for each of the outcomes in ``"probabilities"``.
        """
        return dict(self.finding.counterexample)

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the verdict rests on, as sentences that ``given=`` accepts. Empty if it holds with none."""
        return _sentences(each for each in self.finding.assumptions if each.source is not Source.IMPLIED)

    @property
    def caveat(self) -> str:
        """The assumptions that nobody gave, as in 'assuming sigma > 0', or ''."""
        unstated = (each for each in self.finding.assumptions if each.source in (Source.DEFAULT, Source.PROSE))
        return f"assuming {'; '.join(own)}" if (own := _sentences(unstated)) else ""

    def __repr__(self) -> str:
        lines = [f"{self.verdict}: {self.left} {self.relation} {self.right}"]
        lines += ["" if self.verdict is Verdict.EXACT else self.message, self.caveat]
        return "\n  ".join(map(printable, filter(None, lines)))


def _sentences(assumptions: Iterable[Assumption]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.sentence for each in assumptions if each.sentence))


@dataclass(frozen=True)
class Report:
    """The steps of a formula. It is true only if there is a step and every step is exact or rounded.

    ``warnings`` describes each likely slip that is not proved false.
    """

    steps: tuple[CheckedStep, ...]
    warnings: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return worst(step.finding for step in self.steps).verdict if self.steps else Verdict.UNCHECKED

    def __bool__(self) -> bool:
        return self.verdict.passes

    def __repr__(self) -> str:
        lines = [*map(repr, self.steps), *(printable(f"warning: {each}") for each in self.warnings)]
        return "\n".join(lines) or "unchecked: there is no step, only a definition or an expression"
