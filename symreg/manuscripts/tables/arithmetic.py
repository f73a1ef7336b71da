"""Compare a printed number with what others give, allowing for the rounding of them all."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product

from symreg.checking.verdicts import CheckedStep, Finding, Verdict, unchecked
from symreg.fitting.importers.cells import Figure
from symreg.manuscripts.distributions.conventions import confirmed
from symreg.manuscripts.observations import observed

Range = tuple[float, float]
_FLOAT_ERROR = 1e-9  # relative, and far more than the arithmetic here can lose
_SMALLEST = 1e-100
_LEAST_P = 1e-15
_SURE_DIGITS = 3  # zeros that end a longer number may only fill it out


class Agreement(IntEnum):
    """NEAR is agreement once the numbers may have been cut short or rounded twice. It proves nothing either way.

    POSSIBLE is agreement under something that the table does not give, such as some degrees of freedom or other. It
    shows what a column holds, but confirms no number.
    """

    DIFFERS = 0
    NEAR = 1
    POSSIBLE = 2
    AGREES = 3


def before_rounding(figure: Figure, *, is_lax: bool = False) -> Range:
    """All that a printed number can stand for. A lax reading allows a whole unit in its last sure place."""
    half = 0.0 if figure.places is None else 10.0**-figure.places / 2
    if is_lax:
        digits = figure.digits
        zeros = max(0, len(digits) - max(_SURE_DIGITS, len(digits.rstrip("0"))))
        half *= 10.0**zeros if zeros else 1.98
    low, high = figure.value - half, figure.value + half
    return {"<": (0.0, high), ">": (low, 1 / _SMALLEST)}.get(figure.bound, (low, high))


def exact(count: Figure) -> Figure:
    """A number that is not rounded if it is whole, as degrees of freedom are not."""
    return replace(count, places=None) if count.places == 0 else count


def quotient(top: float, bottom: float) -> float:
    """By what cannot be negative, though its rounding may reach below zero."""
    return max(-1 / _SMALLEST, min(top / max(bottom, _SMALLEST), 1 / _SMALLEST))


def reach(function: Callable[..., float], inputs: Sequence[Figure], *, is_lax: bool = False) -> Range:
    """The least and the most of a function that only rises or only falls in each of a few inputs."""
    values = [function(*corner) for corner in product(*(before_rounding(own, is_lax=is_lax) for own in inputs))]
    return (-math.inf, math.inf) if any(map(math.isnan, values)) else (min(values), max(values))


def overlap(first: Range, second: Range) -> bool:
    low, high = max(first[0], second[0]), min(first[1], second[1])
    return low <= high + _FLOAT_ERROR * abs(high)


def shown(value: float, like: Figure) -> str:
    """A value in the manner of the number that it should replace."""
    if like.places is None and value.is_integer():
        return f"{value:.15g}"
    is_visible = like.places is not None and (value == 0 or 10.0**-like.places <= abs(value) < 1e15)
    if like.places is None or "e" in like.text.lower() or not is_visible:
        return f"{value:.3g}"
    return f"{value:.{max(0, like.places)}f}"


@dataclass(frozen=True)
class Comparison:
    """``printed`` is the number that ``name`` calls it, and ``formula`` gives ``expected``, or the range of those."""

    name: str
    printed: Figure
    formula: str
    expected: str
    agreement: Agreement
    convention: str = ""  # that agreement rests on
    doubt: str = ""  # why it is only possible

    def only_possible(self, doubt: str) -> Comparison:
        return replace(self, agreement=Agreement.POSSIBLE, doubt=doubt) if self.agrees else self

    def excused(self) -> Comparison:
        return replace(self, agreement=Agreement.NEAR) if self.differs else self

    @property
    def agrees(self) -> bool:
        return self.agreement >= Agreement.POSSIBLE

    @property
    def differs(self) -> bool:
        return self.agreement is Agreement.DIFFERS

    @property
    def fault(self) -> str:
        return f"{self.name} is {self.printed}, but {self.formula} gives {self.expected}"

    def as_step(self, finding: Finding) -> CheckedStep:
        return observed(self.printed.span, finding, sides=(self.formula, self.printed.text))


def within(name: str, printed: Figure, formula: str, possible: Callable[[bool], Range], value: float) -> Comparison:
    """``possible`` gives the range of the formula, under the strict reading of its inputs or the lax one."""
    agreement = Agreement.AGREES
    if not overlap(possible(False), before_rounding(printed)):
        is_near = overlap(possible(True), before_rounding(printed, is_lax=True))
        agreement = Agreement.NEAR if is_near else Agreement.DIFFERS
    return Comparison(name, printed, formula, shown(value, printed), agreement)


def compared(name: str, printed: Figure, formula: str, function: Callable[..., float], *inputs: Figure) -> Comparison:
    """``formula`` has a {} for each input."""
    value = function(*(own.value for own in inputs))
    return within(name, printed, formula.format(*inputs), lambda is_lax: reach(function, inputs, is_lax=is_lax), value)


def p_value(printed: Figure, formula: str, tails: Sequence[Callable[..., float]], *inputs: Figure) -> Comparison:
    """It may lie anywhere between what several ``tails`` give. Programs print any that is smaller as 2e-16."""
    if 0 < printed.value < _LEAST_P:
        printed = replace(printed, value=_LEAST_P, places=None, bound="<")

    def possible(is_lax: bool) -> Range:
        ends = [end for tail in tails for end in reach(tail, inputs, is_lax=is_lax)]
        return min(ends), max(ends)

    values = sorted(tail(*(own.value for own in inputs)) for tail in tails)
    own = within("p", printed, formula.format(*inputs), possible, values[0])
    return replace(own, expected=" to ".join(dict.fromkeys(shown(value, printed) for value in values)))


def added(name: str, total: Figure, parts: Sequence[Figure]) -> Comparison:
    def as_added(part: Figure) -> Figure:
        """It may have been rounded to the places of the total first."""
        return (
            part
            if part.places is None or total.places is None
            else replace(part, places=min(part.places, total.places))
        )

    has_decimals = any(part.places for part in parts)
    terms = [exact(part) if has_decimals and not part.value else part for part in parts]  # a bare 0 is no rounded 0.4

    def possible(is_lax: bool) -> Range:
        lows, highs = zip(*(before_rounding(as_added(part) if is_lax else part) for part in terms), strict=True)
        return math.fsum(lows), math.fsum(highs)

    written = [part.text for part in parts]
    formula = " + ".join(written if len(written) < 7 else [*written[:3], "…", written[-1]])
    return within(name, total, formula, possible, math.fsum(part.value for part in parts))


def kindest(readings: Iterable[Comparison]) -> Comparison:
    """The first of those that agree best."""
    return max(readings, key=lambda own: own.agreement)


def is_established(comparisons: Sequence[Comparison]) -> bool:
    """Whether a table bears a relation out: it holds somewhere, and as often as it fails."""
    return sum(own.agrees for own in comparisons) >= max(1, sum(own.differs for own in comparisons))


def steps(rows: Iterable[Sequence[Comparison]], proofs: Container[Comparison | None]) -> Iterator[CheckedStep]:
    """For each row, its first fault that is among the ``proofs``, or else what of it is confirmed and what is not."""
    for row in filter(None, rows):
        if fault := next((own for own in row if own.differs and own in proofs), None):
            yield fault.as_step(Finding(Verdict.WRONG, fault.fault, fault.expected))
        elif all(own.agrees for own in row):
            if sure := [own for own in row if own.agreement is Agreement.AGREES]:
                message = "; ".join(f"{own.name} agrees with {own.formula}" for own in sure)
                yield sure[0].as_step(confirmed(message, *(own.convention for own in sure)))
            yield from (own.as_step(unchecked(own.doubt)) for own in row if own.agreement is Agreement.POSSIBLE)
