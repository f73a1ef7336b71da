"""A number is repeated with two digits swapped, a digit lost or changed, or its point moved.

The two must have the same role: they are values of one name within an example; or one is a result, and the other
carries it on; or one is stated, and the other stands in the arithmetic that follows; or one is a share, and the other
its percentage. They must have so many digits that chance is unlikely, and nothing else in the file, not even its code,
may give the second. This is a warning.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache

from symreg.checking.verdicts import CheckedStep
from symreg.errors import Span
from symreg.manuscripts.copies import values
from symreg.manuscripts.copies.digits import Figure, Miss, miss_between
from symreg.manuscripts.copies.values import Value
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.rules.numbers import stated_value
from symreg.notation import names, printing, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

FAULTY = (
    r"So $SE = 1.93/\sqrt{25} = 0.386$. The margin is $2 \times 0.368 = 0.736$.",
    r"We test $H_0: p = 0.0602$ against $H_1: p < 0.602$.",
    r"The share is $37/300 = 0.123$, or 13.2%.",
)
SOUND = (r"The heights are 1.39 and 1.93, and $1.93 - 1.39 = 0.54$.",)

_EXAMPLE, _NEXT, _AT_ONCE = 1200, 500, 100  # characters: for one name, for a number carried on, for a percentage
_CROWD = 8  # among more numbers than this, a near miss may be chance
_FEWEST = 3  # digits
_PERCENT = re.compile(r"[\s$}]{0,3}(?:\\,)?\\?%")
_MINUS, _SIGN_WITHIN = re.compile(r"[$|&=(]\s*[-−] ?\Z|\s[-−]\Z"), 12  # characters
_RELATION = re.compile(r"[=<>≈≠]|\\(?:approx|ne)")
_SYMMETRIC = frozenset("zZtT")  # statistics that are quoted with either sign

# The digits that make each miss evident. A result that was just worked out is far likelier to be repeated.
_NEEDED = {Miss.SWAP: 3, Miss.POINT: 3, Miss.LOST: 4, Miss.DIGIT: 5}
_NEEDED_OF_RESULT = {Miss.SWAP: 3, Miss.POINT: 3, Miss.LOST: 3, Miss.DIGIT: 4, Miss.SIGN: 3}
_NEEDED_IN_WORKING = {Miss.SWAP: 3, Miss.LOST: 4, Miss.DIGIT: 5}

Printed = tuple[Figure, Span]
IsAlone = Callable[[Figure], bool]


class _Role(Enum):
    RESULT = auto()
    OPERAND = auto()
    GIVEN = auto()  # as the value of something, or by the line before
    OTHER = auto()


def in_document(document: Document) -> Iterator[CheckedStep]:
    @cache
    def counts() -> Counter[Figure]:
        texts = (passage.text for passage in document.passages)
        return Counter(figure for text in texts for figure, _ in _printed(text, document))

    def is_alone(figure: Figure) -> bool:
        return counts()[replace(figure, is_negative=False)] <= 1

    found = [*_carried_on(document, is_alone), *_of_one_name(document, is_alone)]
    reported = {document.places.of(step.span) for step in stated_value.in_document(document)} if found else set()
    for step in found:
        formulas = (document.formula_at(span) for span in (step.span, step.definition) if span)
        if (place := document.places.of(step.span)) not in reported and not any(
            own and own.is_faulted for own in formulas
        ):
            reported.add(place)
            yield step


def _printed(text: str, document: Document) -> Iterator[Printed]:
    return values.printed(text, 0, len(text), decimal_comma=document.has_decimal_commas, shortest=_FEWEST)


def _evident_miss(first: Figure, second: Figure, needed: dict[Miss, int]) -> Miss | None:
    miss = miss_between(first, second)
    return miss if miss in needed and min(first.significant, second.significant) >= needed[miss] else None


def _of_one_name(document: Document, is_alone: IsAlone) -> Iterator[CheckedStep]:
    latest: dict[Node, Value] = {}
    for formula in document.formulas:
        for statement in formula.statements if _RELATION.search(formula.span.text) else ():
            if not (value := values.value_of(statement, formula)):
                continue
            earlier, latest[value.quantity] = latest.get(value.quantity), value
            if earlier and (miss := _miss_of_name(earlier, value, is_alone)):
                message = f"{printing.text(value.quantity)} is {earlier.figure} above, and {value.figure} here: {miss}"
                yield suspected(value.span, message, against=earlier.span)


def _miss_of_name(earlier: Value, later: Value, is_alone: IsAlone) -> Miss | None:
    there, here = earlier.formula.moment.position, later.formula.moment.position
    if (there.section, there.item) != (here.section, here.item) or earlier.distance_to(later.formula) > _EXAMPLE:
        return None
    if later.is_worked_out and earlier.is_worked_out:
        return None
    miss = _evident_miss(earlier.figure, later.figure, _NEEDED_OF_RESULT if earlier.is_worked_out else _NEEDED)
    if miss is Miss.SIGN:
        return (
            miss
            if isinstance(later.quantity, tree.Name) and names.parts(later.quantity.id).stem not in _SYMMETRIC
            else None
        )
    return miss if miss and (is_alone(later.figure) or is_alone(earlier.figure)) else None


def _carried_on(document: Document, is_alone: IsAlone) -> Iterator[CheckedStep]:
    for passage in document.passages:
        recent: deque[Printed] = deque(maxlen=_CROWD + 1)
        for figure, span in _printed(passage.scan.visible, document):
            if figure.significant < _FEWEST:
                continue
            while recent and span.start - recent[0][1].end > _NEXT:
                recent.popleft()
            if _PERCENT.match(span.source, span.end):
                found = _as_percentage(recent[-1], (figure, span), is_alone) if recent else None
            else:
                found = _as_copy(recent, (figure, span), document, is_alone) if len(recent) <= _CROWD else None
            if found:
                yield found
            recent.append((figure, span))


def _as_percentage(share: Printed, percentage: Printed, is_alone: IsAlone) -> CheckedStep | None:
    (figure, there), (shown, here) = share, percentage
    between = here.source[there.end : here.start]
    if len(between) > _AT_ONCE or re.search(r"[0-9%&|]|\n\s*\n", between) or figure.value >= 1:
        return None
    as_share = replace(shown, places=shown.places + 2)
    if as_share.agrees_with(figure) or not (miss := miss_between(figure, as_share)) or not is_alone(shown):
        return None
    if miss is Miss.DIGIT and figure.digits[0] != shown.digits[0]:
        return None
    right = replace(figure, places=max(0, figure.places - 2))
    return suspected(here, f"{figure} is {right}%, not {shown}%: {miss}", against=there)


def _as_copy(recent: Sequence[Printed], copy: Printed, document: Document, is_alone: IsAlone) -> CheckedStep | None:
    figure, span = copy
    for original, there in recent:
        if not _evident_miss(original, figure, _NEEDED_OF_RESULT):
            continue
        if sum(own == original for own, _ in recent) > 1 and _role(there, document) is _Role.RESULT:
            continue  # it was carried on already
        miss = _evident_miss(original, figure, _needed(there, span, document))
        if miss and is_alone(figure) and not _is_beside(original, span, document):
            return suspected(span, f"{figure} may be the {original} above, miscopied: {miss}", against=there)
    return None


def _needed(original: Span, copy: Span, document: Document) -> dict[Miss, int]:
    """The misses that count between two numbers, by their roles."""
    if document.section_of(original) != document.section_of(copy):
        return {}
    match _role(original, document), _role(copy, document):
        case _Role.RESULT, _Role.OPERAND:
            return _NEEDED_OF_RESULT
        case _Role.RESULT, _Role.OTHER if _is_negative(original) or not _is_negative(copy):
            return _NEEDED
        case _Role.GIVEN | _Role.OTHER, _Role.OPERAND:
            return _NEEDED_IN_WORKING
    return {}


def _is_negative(span: Span) -> bool:
    """A negative number is no copy of a positive one, as a deviation of -28.2 is none of its mean of 82.2."""
    return _MINUS.search(span.source, max(0, span.start - _SIGN_WITHIN), span.start) is not None


def _role(span: Span, document: Document) -> _Role:
    if not (statement := _statement_at(span, document)):
        return _Role.OTHER
    side = next((own for own in statement.sides if own and _covers(own.span, span, document)), None)
    workings = [own for own in statement.sides if own and values.is_working(own)]
    if any(side is own for own in workings):  # the numbers of a later line come from the line before it
        return _Role.OPERAND if side is workings[0] and statement.sides[0] else _Role.GIVEN
    if side and side is statement.sides[-1] and statement.relations and Figure.of(side):
        return _Role.RESULT if values.is_worked_out(statement) else _Role.GIVEN
    return _Role.OTHER


def _is_beside(original: Figure, copy: Span, document: Document) -> bool:
    """Whether the statement that holds a copy holds the original too."""
    statement = _statement_at(copy, document)
    return statement is not None and any(own == original for own, _ in _printed(statement.span.text, document))


def _statement_at(span: Span, document: Document) -> Statement | None:
    statements = formula.statements if (formula := document.formula_at(span)) else ()
    return next((own for own in statements if _covers(own.span, span, document)), None)


def _covers(whole: Span | None, part: Span, document: Document) -> bool:
    """Whether a piece of a formula, whose macros may have been expanded, covers a span of the passage."""
    if whole is None:
        return False
    first, last = (document.places.of(Span(whole.source, at, at + 1)) for at in (whole.start, whole.end - 1))
    return bool(first and last and first.excerpt.start <= part.start <= last.excerpt.start)
