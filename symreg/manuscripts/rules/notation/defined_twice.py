"""A list of definitions gives one name twice.

The other names must be numbered in a run that calls for another number, or the name is given two plain numbers. This
is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import Part, quoted, spelling
from symreg.manuscripts.patterns.templates import pieces_of, template_of
from symreg.notation.reading.tokens import Kind

FAULTY = (
    r"\begin{align} A_1 &= I - H \\ A_2 &= H - J \\ A_2 &= J \end{align}",
    r"The groups have $n_1 = 12, n_1 = 15$.",
)
SOUND = (r"\begin{align} a_1 &= 3 \\ a_2 &= a_1 + c \\ a_2 &= 3 + c \end{align}",)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if formula.span.text.count("=") < 2 or len(formula.outline.chains) < 2:
        return
    outline = formula.outline
    has_stops = any(token.kind is Kind.STOP and token.text != "." for token in outline.tokens)
    if has_stops or any(
        sides[0].tokens[0].kind is Kind.TEXT and not sides[0].tokens[0].subscript for sides in outline.chains
    ):
        return  # they may be hypotheses, cases or solutions
    chains = [sides for sides in outline.chains if len(sides) > 1]
    if not all(sides[1].sign and sides[1].sign.text in ("=", ":=") for sides in chains):
        return
    defined = [spelling(sides[0].tokens) for sides in chains]
    if len(set(defined)) != len(defined) - 1:
        return
    for at, (first, second) in enumerate(pairwise(chains)):
        if defined[at] != defined[at + 1] or len(first[0].tokens) > 2 or len(first) != len(second):
            continue
        if not any(token.subscript or token.text == "^" for token in first[0].tokens):
            continue  # x = 1, x = 2 may be two solutions
        are_two_values = _is_number(first) and _is_number(second) and _spelled(first) != _spelled(second)
        if are_two_values or (_is_in_a_run(chains, at) and not _may_be_worked_out(first, second, defined)):
            yield suspected(
                second[0].span, f"{quoted(second[0].tokens)} has just been defined as {quoted(first[1].tokens)}"
            )


def _spelled(sides: list[Part]) -> tuple[str, ...]:
    return spelling(sides[1].tokens)


def _is_number(sides: list[Part]) -> bool:
    return len(sides) == 2 and [token.kind for token in sides[1].tokens if token.text != "-"] == [Kind.NUMBER]


def _is_in_a_run(chains: list[list[Part]], at: int) -> bool:
    name = pieces_of(chains[at][0].tokens)
    others = [*chains[max(0, at - 1) : at], *chains[at + 2 : at + 3]]
    return any(template_of(pieces_of(sides[0].tokens), name) for sides in others)


def _may_be_worked_out(first: list[Part], second: list[Part], defined: list[tuple[str, ...]]) -> bool:
    """Whether the second row may be the first with something put in, or the two are equations to solve."""
    used = [{name for name in defined if name[0] in _spelled(sides)} for sides in (first, second)]
    is_circular = spelling(first[0].tokens) in used[0] | used[1]
    return is_circular or _is_number(second) or bool(used[0]) != bool(used[1])
