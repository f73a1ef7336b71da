"""Find the numbered runs in a series, and the members that stand where a run calls for something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symreg.manuscripts.patterns.templates import Pieces, Shift, Template, guessed_template, template_of
from symreg.notation import names

DOTS: Pieces = ()
ANY = "?"  # the count after dots, where the member there suggests none
_REACH = 6  # members on either side of the one that gives the template


@dataclass
class Run:
    """The places of the members that fit a template, and what it calls for where one does not."""

    template: Template
    fits: set[int] = field(default_factory=set)
    misses: dict[int, list[Pieces]] = field(default_factory=dict)


def runs_in(members: Sequence[Pieces]) -> list[Run]:
    """The best runs that share no member. A member that fits one of them is no miss of another."""
    has_dots = DOTS in members

    def merit(run: Run) -> tuple[int, int, int]:
        """In a sum that is written out, as z_1^2 + z_2^2 + z_3^3 is, a power is more likely fixed than counted."""
        return len(run.fits), run.template.subscripts, run.template.count if has_dots else 0

    runs, taken = [], set[int]()
    for run in sorted(_candidates(members), key=merit, reverse=True):
        if taken.isdisjoint(run.fits):
            runs.append(run)
            taken |= run.fits if len(run.fits) > 1 else set()
    for run in runs:
        run.misses = {at: expected for at, expected in run.misses.items() if at not in taken}
    return runs


def _candidates(members: Sequence[Pieces]) -> Iterator[Run]:
    for at, first in enumerate(members):
        if not any(letter.isdigit() for piece in first if piece.stem != "#" for letter in piece.script):
            continue
        guess = _guessed(members, at) if list(members[at + 1 : at + 2]) == [DOTS] else None
        yield from [guess] if guess else []
        for other in range(at + 1, min(at + 4, len(members))):
            if not (found := template_of(first, members[other])):
                continue
            template, shift = found
            if DOTS not in members[at:other]:
                if not shift.symbol and abs(shift.offset) == other - at:
                    yield _followed(template, members, at, shift.offset // (other - at))
            elif not (guess and _is_one_term_of_a_model(guess.template) and template.count < 2):
                yield from (_followed(template, members, at, step) for step in (1, -1))


def _guessed(members: Sequence[Pieces], at: int) -> Run | None:
    """The run of a member before dots, if it is the first, or the one before it or a second subscript agrees."""
    for number in (1, 2, 3):
        if (template := guessed_template(members[at], number)).count:
            run = _followed(template, members, at, 1)
            if number == 1 or at - 1 in run.fits or template.subscripts > 1:
                return run
    return None


def _is_one_term_of_a_model(template: Template) -> bool:
    """As β_1 x_1 is, where nobody means one of the two subscripts to stay 1."""
    if len(template.pieces) != 2 or any(piece.script != "1" for piece in template.pieces):
        return False
    return [names.looks_like_coefficient(piece.stem) for piece in template.pieces] == [True, False]


def _followed(template: Template, members: Sequence[Pieces], start: int, step: int) -> Run:
    """Go both ways from the member that gave the template, up to the second member that does not fit."""
    run = Run(template, {start})
    for way in (1, -1):
        shifts, misses = [Shift("", 0)], 0
        for at in range(start + way, start + way * _REACH, way):
            if not 0 <= at < len(members) or (members[at] == DOTS and way < 0):
                break
            if members[at] == DOTS:
                continue
            is_free = way > 0 and members[at - 1] == DOTS
            shifts = template.shifts_to(members[at]) if is_free else [own.moved(way * step) for own in shifts]
            expected = {own: member for own in shifts if (member := template.at(own))}
            if fitting := [own for own, member in expected.items() if member == members[at]]:
                run.fits.add(at)
                shifts = fitting
                continue
            misses += 1
            is_past_the_end = not is_free and any(own.symbol for own in shifts)  # as after x_n
            if misses > 1 or is_past_the_end:
                break
            is_unknown = is_free and not expected
            run.misses[at] = (
                [template.at(Shift(ANY, -_first_number(template))) or ()] if is_unknown else [*expected.values()]
            )
    return run


def _first_number(template: Template) -> int:
    return next(own.number for own in template.counters if own)
