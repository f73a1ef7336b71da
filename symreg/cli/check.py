"""``symreg check``: report on the maths in manuscripts."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from symreg.checking.verdicts import Verdict
from symreg.cli.progress import Progress
from symreg.cli.workers import cores, results
from symreg.errors import SymregError, printable
from symreg.manuscripts import manual
from symreg.manuscripts.formats import documents
from symreg.manuscripts.formats.preambles import Preambles
from symreg.manuscripts.manuscript import check_file
from symreg.manuscripts.report import FileReport, report_of
from symreg.manuscripts.settings import Settings, settings_for

_BYTES_FOR_A_WORKER = 100_000
_NAMED = 10  # files in which nothing was checked, unless all are asked for


def _files(names: list[str], *, force_exclude: bool) -> dict[Path, Settings]:
    in_folder = cache(settings_for)
    found: dict[Path, tuple[Path, Settings]] = {}
    for path in map(Path, names):
        if force_exclude and not path.is_dir() and not documents.is_walked(Path(os.path.abspath(path)), Path.cwd()):
            continue
        for file in documents.walk(path) if path.is_dir() else [path]:
            if not (settings := in_folder(file.resolve().parent)).excludes(file):
                found.setdefault(file.resolve(), (file, settings))
    return dict(found.values())


def _chosen(settings: Settings, options: argparse.Namespace) -> Settings:
    """--select replaces the setting, and --ignore adds to it."""
    select = manual.known(options.select) if options.select else None
    ignore = (*(rule for rule in settings.ignore if rule not in (select or ())), *manual.known(options.ignore))
    fail_on, strict = options.fail_on or settings.fail_on, options.strict or settings.strict
    return replace(settings, select=select or settings.select, ignore=ignore, fail_on=fail_on, strict=strict)


def _report(path: Path, settings: Settings, format: str, shown: set[str], preambles: Preambles) -> FileReport:
    try:
        return report_of(check_file(path, settings, preambles), settings, format, shown)
    except SymregError as error:
        return FileReport(errors=[str(error)])


@cache
def _preambles_of_a_worker() -> Preambles:
    return Preambles()


def _in_a_worker(path: Path, settings: Settings, format: str, shown: set[str]) -> FileReport:
    return _report(path, settings, format, shown, _preambles_of_a_worker())


def _reports(files: dict[Path, Settings], format: str, shown: set[str]) -> Iterator[FileReport]:
    """In the order of the files. Another process pays only if it has enough text to check."""
    sizes = [path.stat().st_size for path in files if path.is_file()]
    workers = min(cores(), len(sizes), 1 + (sum(sizes) - max(sizes, default=0)) // _BYTES_FOR_A_WORKER)
    if workers < 2:
        return map(partial(_report, format=format, shown=shown, preambles=Preambles()), files, files.values())
    return results((partial(_in_a_worker, path, settings, format, shown) for path, settings in files.items()), workers)


def _summary(reports: dict[Path, FileReport], shown: set[str]) -> Iterator[str]:
    empty = [path for path, report in reports.items() if report.is_empty]
    named = empty if Verdict.UNCHECKED in shown else empty[:_NAMED]
    yield from (printable(f"nothing was checked in {path}") for path in named)
    if len(named) < len(empty):
        yield f"nothing was checked in {len(empty) - len(named):,} more files; --show unchecked names them"
    total = sum((report.counts for report in reports.values()), Counter[str]())
    counts = [f"{total[verdict]:,} {verdict}" for verdict in reversed(Verdict)]
    counts += [f"{total['warning']:,} warning{'s' * (total['warning'] != 1)}"] if total["warning"] else []
    counts += [f"{total['deliberate']:,} deliberate"] if total["deliberate"] else []
    yield f"{len(reports):,} file{'s' * (len(reports) != 1)}: {', '.join(counts)}"


def _as_json(reports: dict[Path, FileReport]) -> str:
    def joined(key: str) -> list[object]:
        return [each for report in reports.values() for each in getattr(report, key)]

    empty = [str(path) for path, report in reports.items() if report.is_empty]
    own = {
        "steps": joined("steps"),
        "nothing_checked": empty,
        "errors": joined("errors"),
        "findings": joined("findings"),
    }
    return json.dumps(own, indent=1)


def run(options: argparse.Namespace) -> int:
    manual.known([*options.select, *options.ignore])
    found = _files(options.paths, force_exclude=options.force_exclude)
    if options.force_exclude and not found:
        return 0
    files = {path: _chosen(settings, options) for path, settings in found.items()}
    shown = set(map(str, Verdict)) if "all" in options.show else set(options.show)
    progress = Progress("files checked")
    reports: dict[Path, FileReport] = {}
    for path, report in zip(files, _reports(files, options.format, shown), strict=True):
        reports[path] = report
        if report.lines or report.errors:
            progress.clear()
        for line in report.lines:
            print(line)
        for message in report.errors:
            print(f"symreg: {message}", file=sys.stderr)
        progress(len(reports), len(files))
    progress.clear()
    print(_as_json(reports) if options.format == "json" else "\n".join(_summary(reports, shown)))
    if any(report.errors for report in reports.values()):
        return 2
    is_strict = options.strict or any(settings.strict for settings in files.values())
    is_empty = all(report.is_empty for report in reports.values())
    return int(any(report.has_failed for report in reports.values()) or (is_strict and is_empty))
