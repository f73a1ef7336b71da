"""What is reported of one file, as plain data that can come back from another process."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path

from symreg.checking.verdicts import Verdict
from symreg.errors import printable
from symreg.manuscripts.formats.documents import Place
from symreg.manuscripts.results import PlacedStep, Result, described
from symreg.manuscripts.settings import Settings

Record = dict[str, object]


@dataclass
class FileReport:
    """``lines`` are for the terminal or for GitHub, and ``steps`` and ``findings`` for JSON."""

    counts: Counter[str] = field(default_factory=Counter)
    steps: list[Record] = field(default_factory=list)
    findings: list[Record] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_empty: bool = False  # it was read, and no step was decided
    has_failed: bool = False


def report_of(result: Result, settings: Settings, format: str, shown: Set[str]) -> FileReport:
    """``shown`` holds the verdicts to list besides the findings."""
    path, report = result.path, FileReport()
    listed: list[tuple[Place, str, str, str]] = []
    for placed in result.entries:
        verdict, level = placed.step.verdict, placed.level(settings)
        report.counts["deliberate" if placed.is_deliberate else placed.title] += 1
        report.steps += [_record(path, placed)] if placed.is_step else []
        report.has_failed |= placed.fails(settings)
        if level:
            where = {"path": str(path), "line": placed.place.line, "column": placed.place.column}
            report.findings.append({"rule": placed.rule, "level": level, **where, "message": placed.message})
            listed.append((placed.place, level, placed.title, f"{placed.message} [{placed.rule}]"))
        elif verdict in shown and verdict not in (Verdict.WRONG, Verdict.LOOSE):
            listed.append((placed.place, "notice", str(verdict), placed.message))
    if Verdict.UNCHECKED in shown:
        listed += [
            (remark.place, "notice", "skipped", remark.message) for remark in (*result.skipped, *result.no_claims)
        ]
    for place, level, title, message in sorted(listed, key=lambda line: (line[0].line, line[0].column)):
        if format == "github":
            report.lines.append(_annotation(level, path, place, title, message))
        elif format == "text":
            report.lines.append(described(str(path), place, f"{title}: {message}"))
    report.errors = [described(str(path), remark.place, remark.message) for remark in result.problems]
    report.is_empty = all(placed.step.verdict is Verdict.UNCHECKED for placed in result.entries)
    return report


def _annotation(level: str, path: Path, place: Place, title: str, message: str) -> str:
    """A workflow command, escaped so that a manuscript's text cannot end it or start another."""

    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(letter):02X}" if letter in "%" + also else letter for letter in printable(text))

    where = f"file={escaped(path.as_posix(), ':,')},line={place.line},col={place.column}"
    return f"::{level} {where},title=symreg%3A {title}::{escaped(message)}"


def _record(path: Path, placed: PlacedStep) -> dict[str, object]:
    step, definition = placed.step, placed.definition
    return {
        "path": str(path),
        "line": placed.place.line,
        "column": placed.place.column,
        "verdict": step.verdict,
        "left": step.left,
        "right": step.right,
        "message": placed.message,
        "expected": step.expected,
        "definition": definition and {"line": definition.line, "column": definition.column},
        "deliberate": placed.is_deliberate,
        "assumptions": step.assumptions,
    }
