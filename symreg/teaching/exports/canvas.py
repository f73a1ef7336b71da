"""Write an exam as a QTI 1.2 package for Canvas, in which a question takes one answer."""

from __future__ import annotations

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symreg.errors import printable
from symreg.notation import numbers
from symreg.teaching.exercises.sheets import LETTERS, Problem, Sheet
from symreg.teaching.exports.boxes import Box, Exam, alone, boxes, decimal, instruction, solution
from symreg.teaching.exports.setting import Setter

_PLACES = 4  # Canvas rounds a typed number to so many decimal places
_RESPONSE = "response1"


@dataclass(frozen=True)
class _Item:
    name: str
    variant: int
    element: Element


def _ident(*contents: str) -> str:
    """Canvas takes an import with a known identifier for an update, so other contents need another."""
    return "i" + hashlib.sha256(repr(contents).encode()).hexdigest()[:32]


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Nested new elements, as in 'material/mattext'. The last takes the text and attributes, and is returned."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def _html(parent: Element, path: str, html: str) -> None:
    _add(parent, f"{path}/mattext", html, texttype="text/html")


def _in_places(box: Box) -> Box:
    """A small number is asked for in thousandths, say, so that Canvas keeps the digits that are needed."""
    power = numbers.significant_places(box.exact, box.digits) - _PLACES
    if power <= 0:
        return box
    factor = 10**power
    unit = f"units of {decimal(Fraction(1, factor))}" + f" ({box.unit})" * bool(box.unit)
    accepted = tuple((low * factor, high * factor) for low, high in box.accepted)
    return replace(box, unit=unit, exact=box.exact * factor, accepted=accepted)


def _condition(scoring: Element, *, feedback: str = "", is_right: bool = False) -> Element:
    """A new rule. Its empty test is returned."""
    rule = _add(scoring, "respcondition", **{"continue": "No" if is_right else "Yes"})
    test = _add(rule, "conditionvar")
    if is_right:
        _add(rule, "setvar", "100", action="Set", varname="SCORE")
    if feedback:
        _add(rule, "displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return test


def _choices(problem: Problem, shown: Element, scoring: Element, setter: Setter) -> dict[str, str]:
    options = _add(_add(shown, "response_lid", ident=_RESPONSE, rcardinality="Single"), "render_choice")
    feedback = {}
    for letter, choice in zip(LETTERS, problem.choices, strict=False):
        _html(_add(options, "response_label", ident=letter), "material", setter.words(choice.cell))
        if choice.feedback:
            feedback[f"{letter}_fb"] = setter.words(choice.feedback)
            _add(_condition(scoring, feedback=f"{letter}_fb"), "varequal", letter, respident=_RESPONSE)
    _add(_condition(scoring, is_right=True), "varequal", problem.letter, respident=_RESPONSE)
    return feedback


def _number(box: Box, shown: Element, scoring: Element, setter: Setter) -> dict[str, str]:
    """Canvas gives full marks for every range that is listed, so mistakes go in the feedback for a wrong answer."""
    field = _add(_add(shown, "response_str", ident=_RESPONSE, rcardinality="Single"), "render_fib", fibtype="Decimal")
    _add(field, "response_label", ident="answer1")
    for low, high in box.accepted:
        test = _condition(scoring, is_right=True)
        _add(test, "vargte", decimal(min(low, numbers.round_half_away(low, _PLACES))), respident=_RESPONSE)
        _add(test, "varlte", decimal(max(high, numbers.round_half_away(high, _PLACES))), respident=_RESPONSE)
    if not box.mistakes:
        return {}
    _add(_condition(scoring, feedback="general_incorrect_fb"), "other")
    notes = []
    for ends, advice in box.mistakes:
        middle = sum(ends, Fraction(0)) / 2
        about = numbers.digits_of(middle, numbers.significant_places(middle, box.digits))
        notes.append(f"<p>{setter.words(f'If you got about {about}: {advice}')}</p>")
    return {"general_incorrect_fb": "".join(notes)}


def _items(sheet: Sheet, place: int, number: int, wording: str, setter: Setter) -> Iterator[_Item]:
    """One for a question, but two for a line or a pair of limits."""
    problem = sheet.problems[number - 1]
    own: Sequence[Box | None] = [_in_places(box) for box in boxes(problem)] or [None]
    worked, points = solution(problem, setter), numbers.round_half_away(problem.points / len(own), _PLACES)
    for box in own:
        label = box.label if box and len(own) > 1 else ""
        name = printable(f"{place}.{number} {sheet.title}" + f": {label.lower()}" * bool(label))
        how = instruction(box, setter) if box else setter.words(problem.expected)
        asked = f"{wording}<p>{f'{label} only. ' * bool(label)}{how}</p>"
        kind = "numerical" if box else "multiple_choice" if problem.choices else "essay"
        title = f"{name}, variant {sheet.number}"
        item = Element("item", ident=_ident(title, asked, worked), title=title)
        metadata = _add(item, "itemmetadata/qtimetadata")
        for key, value in {"question_type": f"{kind}_question", "points_possible": decimal(points)}.items():
            field = _add(metadata, "qtimetadatafield")
            _add(field, "fieldlabel", key)
            _add(field, "fieldentry", value)
        shown, scoring = _add(item, "presentation"), _add(item, "resprocessing")
        _html(shown, "material", f"<div>{asked}</div>")
        _add(scoring, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
        _add(_condition(scoring, feedback="general_fb"), "other")
        feedback = {"general_fb": worked}
        if box:
            feedback |= _number(box, shown, scoring, setter)
        elif problem.choices:
            feedback |= _choices(problem, shown, scoring, setter)
        else:
            response = _add(shown, "response_str", ident=_RESPONSE, rcardinality="Single")
            _add(response, "render_fib/response_label", ident="answer1", rshuffle="No")
        for ident, html in feedback.items():
            _html(_add(item, "itemfeedback", ident=ident), "flow_mat/material", html)
        yield _Item(name, sheet.number, item)


def _quiz(title: str, items: Sequence[_Item]) -> tuple[str, Element]:
    """Its identifier, and a quiz in which the variants of each question are a group from which one is drawn.

    Canvas gives a group the points that its items share. Its own element for them is not in the DTD.
    """
    ident = _ident(title, *(item.element.attrib["ident"] for item in items))
    root = Element("questestinterop")
    whole = _add(_add(root, "assessment", ident=ident, title=printable(title)), "section", ident="root_section")
    groups: dict[str, Element] = {}
    for item in items:
        if item.name not in groups:
            groups[item.name] = _add(whole, "section", ident=_ident(ident, item.name), title=item.name)
            _add(groups[item.name], "selection_ordering/selection/selection_number", "1")
        groups[item.name].append(item.element)
    return ident, root


def _manifest(quizzes: Sequence[str], files: Sequence[str]) -> Element:
    root = Element("manifest", identifier=_ident(*quizzes), xmlns="http://www.imsglobal.org/xsd/imscp_v1p1")
    _add(root, "organizations")
    resources = _add(root, "resources")
    kinds = {f"{ident}.xml": "imsqti_xmlv1p2" for ident in quizzes} | dict.fromkeys(files, "webcontent")
    for path, kind in kinds.items():
        _add(_add(resources, "resource", identifier=_ident(path), type=kind, href=path), "file", href=path)
    return root


def _zipped(documents: Mapping[str, Element], files: Mapping[str, str]) -> bytes:
    """Its entries have a fixed date, so that a seed always gives the same bytes."""
    for root in documents.values():
        indent(root)
    contents = {name: tostring(root, encoding="UTF-8", xml_declaration=True) for name, root in documents.items()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in {**contents, **files}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def canvas(exam: Exam, title: str, *, together: bool = False) -> bytes:
    """One quiz of pools or, with ``together``, one quiz for each variant."""
    items: list[_Item] = []
    files: dict[str, str] = {}
    for place, sheets in enumerate(exam, 1):
        for sheet in sheets:
            folder = f"files/{_ident(title, sheet.title, str(sheet.seed))[:9]}/"
            setter = Setter("html", sheet.number, f"exercise-{place}", folder)
            for number, wording in enumerate(alone(sheet, setter), 1):
                items += _items(sheet, place, number, wording, setter)
            files |= {folder + name: text for name, text in setter.files.items()}
    papers: dict[str, list[_Item]] = {}
    for item in items:
        papers.setdefault(f"{title}, variant {item.variant}" if together else title, []).append(item)
    quizzes = dict(_quiz(name, own) for name, own in papers.items())
    documents = {f"{ident}.xml": root for ident, root in quizzes.items()}
    return _zipped({"imsmanifest.xml": _manifest(list(quizzes), list(files)), **documents}, files)
