"""One member of a numbered run breaks the pattern of the others.

A run is the terms of a sum, the factors of a product, the items of a list, the rows of a display, or a row or column of
a matrix. The pattern comes from the members that agree. One that is a single slip from what they call for is reported:
a wrong index, power, letter or sign, or a factor that is missing or doubled. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import inside_of, is_dots, is_sign, quoted, spelling
from symreg.manuscripts.patterns.runs import ANY, DOTS, Run, runs_in
from symreg.manuscripts.patterns.series import Series, series_in
from symreg.manuscripts.patterns.slips import Slip, slip_between
from symreg.manuscripts.patterns.templates import Piece, Pieces, pieces_of
from symreg.notation import names
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FAULTY = (
    r"$$y_i = \beta_0 + \beta_1 x_{i1} + \beta_2 x_{i2} + \dots + \beta_p x_{i,p-1}$$",
    r"So $Z_1^2 + Z_2^2 + Z_3^3$ has three degrees of freedom.",
    r"The data are $(x_1, y_1), (x_2, y_1), \dots, (x_n, y_n)$.",
)
SOUND = (
    r"$$y = \beta_0 + \beta_1 x_1 + \beta_2 x_2 + \beta_3 x_1 x_2$$",
    r"Take $x_1, x_3, \dots, x_{2n-1}$.",
)

_SHORTEST = 12  # characters
_DIGIT = re.compile("[0-9]")
_LONGEST_MEMBER = 80  # pieces


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text = formula.span.text
    if len(text) <= _SHORTEST or (text.isascii() and not _DIGIT.search(text)):
        return
    tokens = formula.outline.all
    numbers = [number for token in tokens if (number := _number_in(token))]
    is_long_enough = any(map(is_dots, tokens)) or (len(numbers) > 2 and len(set(numbers)) > 1)
    if not numbers or not is_long_enough:
        return
    found = (step for series in series_in(formula.outline) for step in _in_series(series, formula))
    yield from {step.span.start: step for step in found}.values()


def _number_in(token: Token) -> str:
    """The first digit of a subscript, of the x1 of plain text, or of an exponent in brackets such as ^(1)."""
    match inside_of(token):
        case [bracket] if token.text == "^":
            counted = "".join(spelling(inside_of(bracket)))
        case _:
            counted = token.subscripted if token.kind in (*LETTER_KINDS, Kind.SUBSCRIPT) else ""
    return found[0] if (found := _DIGIT.search(counted)) else ""


def _in_series(series: Series, formula: Formula) -> Iterator[CheckedStep]:
    if len(series) < 3:
        return
    members = [DOTS if all(map(is_dots, part.tokens)) else pieces_of(part.tokens) for part in series]
    if max(map(len, members)) > _LONGEST_MEMBER:
        return
    for run in runs_in(members):
        for at, options in run.misses.items():
            first = series[at].tokens[0]
            for expected in options:
                found = slip_between(members[at], expected, run.template)
                if not (found and _is_telling(*found, Miss(at, run, members, series[at].sign))):
                    continue
                if not (models.is_coefficient(first) and models.is_restricted(formula, first)):
                    message = (
                        f"{quoted(series[at].tokens)} breaks the pattern of {quoted(series[min(run.fits)].tokens)}"
                    )
                    yield suspected(series[at].span, f"{message}: {_advice(*found, members[at], expected)}")
                break
        yield from _odd_sign(run, series, members)


@dataclass(frozen=True)
class Miss:
    """A member that does not fit its run, and the separator before it."""

    at: int
    run: Run
    members: Sequence[Pieces]
    sign: Token | None

    @property
    def is_between(self) -> bool:
        return min(self.run.fits) < self.at < max(self.run.fits)

    @property
    def is_after_dots(self) -> bool:
        return self.at > max(self.run.fits) and self.members[self.at - 1] == DOTS


def _is_telling(slip: Slip, piece: Piece, miss: Miss) -> bool:
    """The fewer members agree, and the nearer to an end this one stands, the more likely that it is meant."""
    fits = len(miss.run.fits)
    is_long = fits > 2 or DOTS in miss.members[max(0, miss.at - 2) : miss.at + 3]
    if miss.is_after_dots and piece.script.isdigit() and DOTS in miss.members[miss.at + 1 : miss.at + 3]:
        return False  # the next row of a grid, as in (a_1, b_1), (a_1, b_2), ..., (a_2, b_1), ...
    if slip is Slip.COUNTER and miss.run.template.count == 1:
        return fits > 1 and _is_stray_repeat(piece, miss, is_long=is_long)
    if slip is Slip.LETTER:
        return fits > 1 and (miss.is_between or miss.is_after_dots) and (is_long or miss.run.template.count > 1)
    if miss.is_between or miss.is_after_dots:
        return True
    if fits < 2:
        return False
    if slip is Slip.COUNTER:
        return miss.at > max(miss.run.fits) and any(piece in miss.members[own] for own in miss.run.fits)
    return slip in (Slip.POWER, Slip.DOUBLED) or (slip is Slip.INDEX and not names.looks_like_coefficient(piece.stem))


def _is_stray_repeat(piece: Piece, miss: Miss, *, is_long: bool) -> bool:
    """With one counter, another number may be meant. So may a repeat, in a short list of data or of outcomes."""
    member, separator = miss.members[miss.at], miss.sign.kind if miss.sign else Kind.TAB
    near = miss.members[max(0, miss.at - 3) : miss.at + 4]
    if near.count(member) != 2 or all(miss.members[own] != member for own in miss.run.fits):
        return False
    if member == (piece,) and names.looks_like_coefficient(piece.stem) and separator in (Kind.COMMA, Kind.RELATION):
        return True
    return miss.is_between and (is_long or separator in (Kind.TAB, Kind.BREAK))


def _advice(slip: Slip, piece: Piece, member: Pieces, expected: Pieces) -> str:
    if slip in (Slip.MISSING, Slip.DOUBLED):
        return f"it lacks {piece}" if slip is Slip.MISSING else f"it has {piece} twice"
    right = next(own for own, written in zip(expected, member, strict=True) if own != written)
    return f"it has {piece} where the run calls for {str(right).replace(ANY, '…')}"


def _odd_sign(run: Run, series: Series, members: Sequence[Pieces]) -> Iterator[CheckedStep]:
    """Where each term has a coefficient of its own, nothing is gained by a sign that differs."""
    places = sorted(run.fits)
    signs = [sign for at in places if (sign := series[at].sign) and is_sign(sign)]
    odd = next((sign for sign in signs if sign.text != signs[0].text), None)
    is_weighted = run.template.count > 1 and names.looks_like_coefficient(run.template.pieces[0].stem)
    if odd and is_weighted and DOTS in members[places[0] : places[-1]]:
        first = quoted(series[places[0]].tokens)
        yield suspected(odd.span, f"the run of {first} changes its sign here, from {signs[0].text} to {odd.text}")
