"""Set a variant of one exercise, or of an exam of several, as a worksheet or a key."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from symreg.errors import DataError, is_invisible, listing
from symreg.notation import numbers
from symreg.teaching.exercises.sheets import LETTERS, Problem, Sheet
from symreg.teaching.exports import records
from symreg.teaching.exports.setting import Setter

_UNSETTABLE = re.compile("[^\n -\u017fȘșȚț–—‘’‚“”„‹›…€•†‡‰™№]")  # beyond the T1 and TS1 font encodings
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath,amssymb}
\usepackage[margin=1in]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\renewcommand{\arraystretch}{1.3}"""
_LABEL = "Variant ([0-9]{1,9})(?:, seed (-?[0-9]+))?"
_HEADINGS = {
    "markdown": rf"\A# (.*)\n\n\*{_LABEL}\*\n",
    "latex": rf"\\begin\{{document\}}\n\n\\section\*\{{(.*)\}}\n\n\\emph\{{{_LABEL}\}}\n",
    "json": r'\A\{\n  "title": "(.*)",\n  "variant": ([0-9]{1,9}),\n(?:  "format": .*\n)?(?:  "seed": (-?[0-9]+),)?',
}


class Heading(NamedTuple):
    """The title is as it is written. Only a key has a seed."""

    title: str
    variant: int
    seed: str | None


def heading(page: str, format: str) -> Heading | None:
    r"""The heading, if some text opens as one of our pages.

    >>> heading("# Queues: key\n\n*Variant 3, seed 1*\n", "markdown")
    Heading(title='Queues: key', variant=3, seed='1')
    """
    found = re.search(_HEADINGS[format], page)
    return Heading(found[1], int(found[2]), found[3]) if found else None


def _preamble(body: str) -> str:
    """It declares the joiners and marks in the text, which pdflatex would stop at. Other scripts are refused."""
    lines = [_PREAMBLE, *[r"\usepackage{graphicx,pict2e}"] * (r"\begin{picture}" in body)]
    for letter in dict.fromkeys(_UNSETTABLE.findall(body)):
        if not is_invisible(letter):
            raise DataError(f"pdflatex cannot set the character {letter}", hint="Reword the text, or write Markdown.")
        if letter != "\N{ZERO WIDTH NON-JOINER}":  # which LaTeX knows, as the break in a ligature
            lines.append(rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{}}")
    return "\n".join([*lines, r"\begin{document}"])


def _answer(problem: Problem, setter: Setter) -> list[str]:
    """The working, the answer, and what is wrong with each other choice."""
    letter = f"({problem.letter}) " if problem.letter else ""
    letters: dict[str, list[str]] = {}
    for own, choice in zip(LETTERS, problem.choices, strict=False):
        if choice.feedback:
            letters.setdefault(choice.feedback, []).append(f"({own})")
    notes = [f"Not {listing(own, 'or')}: {advice[0].lower()}{advice[1:]}" for advice, own in letters.items()]
    answer = f"{setter.bold('Answer:')} {letter}{setter.words(problem.right.cell)}."
    return [setter.blocks(problem.working), answer, setter.words(" ".join(notes))]


def _problem(problem: Problem, setter: Setter, *, is_key: bool, shows_points: bool) -> str:
    points = f"({numbers.digits_of(problem.points)} point{'s' * (problem.points != 1)})" if shows_points else ""
    expected = "" if is_key else problem.expected
    parts = [setter.blocks(problem.statement), setter.words(f"{expected} {points}".strip())]
    options = [setter.words(choice.cell) for choice in problem.choices]
    if options and setter.format == "latex":
        parts.append("\n".join([r"\begin{enumerate}", *(rf"\item{{}} {each}" for each in options), r"\end{enumerate}"]))
    elif options:
        parts.append("\n\n".join(f"({letter}) {each}" for letter, each in zip(LETTERS, options, strict=False)))
    return "\n\n".join(filter(None, [*parts, *(_answer(problem, setter) if is_key else [])]))


def _numbered(problems: Sequence[str], format: str) -> list[str]:
    if format == "latex":
        return [r"\begin{enumerate}", *(rf"\item{{}} {each}" for each in problems), r"\end{enumerate}"]
    return [f"{number}.".ljust(4) + textwrap.indent(each, "    ").lstrip() for number, each in enumerate(problems, 1)]


def _body(sheets: Sequence[Sheet], setter: Setter, *, is_key: bool) -> list[str]:
    shows_points = any(problem.points != 1 for sheet in sheets for problem in sheet.problems)
    body = []
    for number, sheet in enumerate(sheets, 1):
        if len(sheets) > 1:
            title = setter.words(f"Exercise {number}: {sheet.title}")
            body.append(rf"\subsection*{{{title}}}" if setter.format == "latex" else f"## {title}")
        body.append(setter.blocks(sheet.opening))
        problems = [_problem(each, setter, is_key=is_key, shows_points=shows_points) for each in sheet.problems]
        body += _numbered(problems, setter.format)
    return list(filter(None, body))


def page(sheets: Sequence[Sheet], title: str, setter: Setter, *, is_key: bool) -> str:
    """One whole document, with a sheet of each exercise."""
    if setter.format == "json":
        return records.record(sheets, title, is_key=is_key)
    if setter.format not in ("markdown", "latex"):
        raise DataError(f"there is no format {setter.format!r}", hint="Use 'markdown', 'latex' or 'json'.")
    title = setter.words(f"{title}: key" if is_key else title)
    label = f"Variant {sheets[0].number}" + f", seed {sheets[0].seed}" * is_key
    body = _body(sheets, setter, is_key=is_key)
    if setter.format == "markdown":
        return "\n\n".join([f"# {title}", f"*{label}*", *body]) + "\n"
    body = [rf"\section*{{{title}}}", rf"\emph{{{label}}}", *body]
    document = "\n\n".join([_preamble("".join(body)), *body, r"\end{document}"]).replace("\n\n\\[", "\n\\[")
    return (
        re.sub(r"(?s)\\begin\{tabular\}.*?\\end\{tabular\}", r"\\begin{center}\n\g<0>\n\\end{center}", document) + "\n"
    )


def render(variant: Sheet, format: str, *, is_key: bool) -> str:
    return page([variant], variant.title, Setter(format, variant.number), is_key=is_key)
