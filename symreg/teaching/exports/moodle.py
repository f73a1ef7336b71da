"""Write an exam as Moodle XML, in which the parts of a variant make one question with embedded answers."""

from __future__ import annotations

import base64
import math
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symreg.errors import printable
from symreg.teaching.exercises.sheets import Problem, Sheet
from symreg.teaching.exports.boxes import Exam, alone, boxes, decimal, instruction, is_by_hand, labels, solution
from symreg.teaching.exports.setting import Setter
from symreg.teaching.exports.tolerances import Range

_FILES = "@@PLUGINFILE@@/"


def _inert(html: str) -> str:
    """With nothing that Moodle would take for an embedded answer, {1:NM:=2}, or for the place of one, {#1}."""
    return re.sub(r"\{(?=[0-9]*:|#)", "&#123;", html)


def _embedded(html: str) -> str:
    """As it is written inside an embedded answer, whose entities Moodle decodes once."""
    return re.sub("[{}~#]", lambda found: f"&#{ord(found[0])};", html).replace("&", "&amp;")


def _around(ends: Range) -> str:
    """A range as its middle and half its width."""
    low, high = ends
    return f"{decimal((low + high) / 2)}:{decimal((high - low) / 2)}"


def _shares(problem: Problem) -> Fraction:
    """The points of each of a problem's fields."""
    return problem.points / (len(labels(problem)) or 1)


def _fields(problem: Problem, weight: int, setter: Setter) -> str:
    """Moodle takes the first alternative that fits, and shows the first that is right as the answer."""
    if problem.choices:
        options = (
            f"{'%0%' if each.mistake else '='}{_embedded(setter.words(each.cell))}"
            + (f"#{_embedded(setter.words(each.feedback))}" if each.feedback else "")
            for each in problem.choices
        )
        return f"<div>{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}</div>"
    lines, own = [], boxes(problem)
    for box in own:
        right = (f"={_around(ends)}" for ends in box.accepted)
        wrong = (f"%0%{_around(ends)}#{_embedded(setter.words(advice))}" for ends, advice in box.mistakes)
        field = f"{{{weight}:NUMERICAL:{'~'.join([f'={box.shown}:0', *right, *wrong])}}}"
        lines.append(f"<p>{box.label}: {field}</p>")
    return f"<p>{_inert(instruction(own[0], setter))}</p>{''.join(lines)}"


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _question(quiz: Element, kind: str, name: str, texts: Mapping[str, str], setter: Setter) -> Element:
    """Each text carries the files to which it links."""
    question = SubElement(quiz, "question", type=kind)
    _text(question, "name", printable(name))
    for tag, html in texts.items():
        element = _text(question, tag, html, format="html")
        for file, content in setter.files.items():
            if _FILES + file in html:
                attached = SubElement(element, "file", name=file, path="/", encoding="base64")
                attached.text = base64.b64encode(content.encode()).decode()
    return question


def _cloze(quiz: Element, sheet: Sheet, setter: Setter) -> None:
    """Weights are whole numbers, in the ratio of the points."""
    scale = math.lcm(*(_shares(problem).denominator for problem in sheet.problems if not is_by_hand(problem)))
    parts, working = [], []
    for number, problem in enumerate(sheet.problems, 1):
        if is_by_hand(problem):
            fields = "<p><em>This part is asked in a question of its own.</em></p>"
        else:
            fields = _fields(problem, int(_shares(problem) * scale), setter)
            working.append(f'<li value="{number}">{solution(problem, setter)}</li>')
        parts.append(f"<li>{_inert(setter.blocks(problem.statement))}{fields}</li>")
    texts = {
        "questiontext": f"{_inert(setter.blocks(sheet.opening))}<ol>{''.join(parts)}</ol>",
        "generalfeedback": f"<ol>{''.join(working)}</ol>",
    }
    _question(quiz, "cloze", f"{sheet.title}, variant {sheet.number}", texts, setter)


def _essay(quiz: Element, sheet: Sheet, number: int, setter: Setter) -> None:
    problem = sheet.problems[number - 1]
    wording = next(islice(alone(sheet, setter), number - 1, None))
    asked = f"{wording}<p>{setter.words(problem.expected)}</p>"
    worked = solution(problem, setter)
    texts = {"questiontext": asked, "generalfeedback": worked, "graderinfo": worked}
    question = _question(quiz, "essay", f"{sheet.title}, question {number}, variant {sheet.number}", texts, setter)
    settings = {"defaultgrade": decimal(problem.points), "responseformat": "plain", "responsefieldlines": "5"}
    for tag, value in settings.items():
        SubElement(question, tag).text = value


def _category(quiz: Element, *names: str) -> None:
    """It holds the questions that follow. A slash in a name is doubled, and kept apart from those of the path."""
    path = "/".join(re.sub("^/|/$", r" \g<0> ", printable(name)).replace("/", "//") for name in names)
    _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")


def moodle(exam: Exam, title: str, *, together: bool = False) -> bytes:
    """A category is a pool to draw one question from or, with ``together``, all the questions of one variant."""
    quiz = Element("quiz")
    for place, sheets in enumerate(exam, 1):
        problems = sheets[0].problems
        by_hand = [n for n in range(1, len(problems) + 1) if is_by_hand(problems[n - 1])]
        marked = [problem.points for problem in problems if not is_by_hand(problem)]
        pools = {0: f"{place} {sheets[0].title} (points: {decimal(sum(marked, Fraction(0)))})"} if marked else {}
        pools |= {n: f"{place}.{n} {sheets[0].title} (points: {decimal(problems[n - 1].points)})" for n in by_hand}
        for number, pool in pools.items():
            for sheet in sheets:
                if together or sheet is sheets[0]:
                    _category(quiz, title, f"Variant {sheet.number:02}" if together else pool)
                setter = Setter("html", sheet.number, f"exercise-{place}", _FILES)
                if number:
                    _essay(quiz, sheet, number, setter)
                else:
                    _cloze(quiz, sheet, setter)
    indent(quiz)
    return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True)) + b"\n"
