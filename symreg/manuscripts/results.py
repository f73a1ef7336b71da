"""What checking a file finds, placed by line and column."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.errors import printable
from symreg.manuscripts.formats.documents import Place
from symreg.manuscripts.settings import Settings


@dataclass(frozen=True)
class PlacedStep:
    step: CheckedStep
    place: Place
    definition: Place | None = None
    is_deliberate: bool = False  # wrong, and marked as a mistake that the text shows on purpose

    @property
    def is_suspicion(self) -> bool:
        return self.step.finding.is_suspicion

    @property
    def is_step(self) -> bool:
        """A wrong step is one even if it is only a warning, but what a rule suspects of a document is none."""
        return not (self.is_suspicion and self.step.finding.is_observed)

    @property
    def title(self) -> str:
        return "warning" if self.is_suspicion else str(self.step.verdict)

    @property
    def rule(self) -> str:
        """The one under which it is reported, if it does not pass."""
        verdict = self.step.verdict
        return str(verdict) if verdict in (Verdict.LOOSE, Verdict.UNCHECKED) else self.step.finding.rule or "identity"

    def level(self, settings: Settings) -> str | None:
        """'error' or 'warning'. None if it is no finding."""
        if self.is_deliberate or self.step.verdict.passes or not settings.reports(self.rule):
            return None
        if settings.strict:
            return "error"
        if self.is_suspicion or self.step.verdict is Verdict.LOOSE:
            return "warning"
        return "error" if self.step.verdict is Verdict.WRONG else None

    def fails(self, settings: Settings) -> bool:
        return self.level(settings) in ("error", settings.fail_on)

    @property
    def message(self) -> str:
        is_observed = self.step.finding.is_observed
        how = "compare line" if is_observed else "using the definition on line"
        used = f" ({how} {self.definition.line})" if self.definition else ""
        return self.step.message + used + (f" ({self.step.caveat})" if self.step.caveat else "")

    def described(self, path: str) -> str:
        """The place, the verdict and its reason, then the source line with a caret."""
        return described(path, self.place, f"{self.title}: {self.message} [{self.rule}]")


def described(path: str, place: Place, message: str) -> str:
    cell = f" (cell {place.cell})" if place.cell else ""
    source, carets = (line[4:] for line in place.excerpt.underlined().split("\n"))
    return printable(f"{path}:{place.line}:{place.column}: {message}{cell}") + f"\n  | {source}\n  | {carets}"


@dataclass(frozen=True)
class Remark:
    """A comment that could not be followed, or a formula that was passed over."""

    place: Place
    message: str


@dataclass
class Result:
    path: Path
    formulas: list[list[PlacedStep]] = field(default_factory=list)  # with a step or a warning
    skipped: list[Remark] = field(default_factory=list)
    no_claims: list[Remark] = field(default_factory=list)  # definitions, hypotheses and the like
    problems: list[Remark] = field(default_factory=list)

    @property
    def entries(self) -> list[PlacedStep]:
        return [step for formula in self.formulas for step in formula]

    @property
    def steps(self) -> list[PlacedStep]:
        return [step for step in self.entries if step.is_step]
