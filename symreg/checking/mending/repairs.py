"""Find the single changes, such as another number or sign, under which two unequal sides seem to agree."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from symreg.algebra.matrices import roles
from symreg.algebra.numeric.evaluation import rounding_places
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.checking.mending.edits import OTHER_NUMBER, SIGN, Edit
from symreg.checking.mending.probes import POINTS, Probe, Values, condensed, total
from symreg.errors import Span
from symreg.notation import numbers, tree
from symreg.notation.tree import Node

_SIZES = (4, 9)  # of a sample; the second serves where the first leaves a side without a value
_CLEAR = 1e-6  # a relative difference that floating point cannot explain
_MOST = 0.6  # of the points
_MAX_PARTS = 200
_TRIED = 7  # whole numbers, from zero
_NUDGES = (1.37, 2.71)


@dataclass(frozen=True)
class Repair(Edit):
    """An edit that seems to make two sides equal. ``point`` is one at which they differ without it."""

    point: tuple[tuple[str, Fraction], ...]
    values: tuple[float, float] | None  # of the sides there, if the point alone settles them
    drops_a_term: bool  # that holds a variable


@dataclass(frozen=True)
class _Trial:
    """The value v of a part becomes scale × v^exponent + shift."""

    part: Node
    scale: float = 1
    shift: float = 0
    exponent: int = 1
    edit: Edit | None = None  # None if it is only there to be measured


def _number_trials(number: tree.Number, others: Sequence[Fraction]) -> Iterator[_Trial]:
    """First the nudges, then a unit in the last place if the number may be rounded, and then other values."""
    yield from (_Trial(number, shift=nudge) for nudge in _NUDGES)
    places = rounding_places(number)
    yield _Trial(number, shift=0 if places is None else float(numbers.unit_in_place(places)))
    for value in dict.fromkeys([*map(Fraction, range(_TRIED)), *others]):
        if value != number.value:
            yield _Trial(number, 0, float(value), edit=Edit(OTHER_NUMBER, number, _printed(value)))


def _trials(printed: Sequence[tree.Number], edits: Sequence[Edit]) -> list[_Trial]:
    others = list(dict.fromkeys(number.value for number in printed if number.value >= _TRIED))[:_TRIED]
    of_numbers = [trial for number in printed for trial in _number_trials(number, others)]
    return of_numbers + [_Trial(edit.part, edit.kind.scale, 0, edit.kind.exponent, edit) for edit in edits]


def _printed(value: Fraction) -> tree.Number:
    return tree.Number(value, numbers.terminating_places(value))


def _changed(trials: Sequence[_Trial], own: Sequence[int], values: Values) -> Values:
    scale, shift, exponent = np.ones(len(trials)), np.zeros(len(trials)), np.ones(len(trials))
    for at in own:
        scale[at], shift[at], exponent[at] = trials[at].scale, trials[at].shift, trials[at].exponent
    values = values ** exponent[:, None, None] if exponent.max() > 1 else values
    return values * scale[:, None, None] + shift[:, None, None]


def _gaps(left: Values, right: Values) -> Values:
    """By point and change."""
    if left.shape[2:] != right.shape[2:] and (1, 1) not in (left.shape[2:], right.shape[2:]):
        raise UndecidedError("the sides have different shapes")
    with np.errstate(all="ignore"):
        return np.repeat(gap := condensed(total([left, -right]))[:, :, 0, 0], POINTS // len(gap), axis=0)


def _is_constant(values: Values) -> bool:
    return bool(np.ptp(values) <= _CLEAR * abs(values).max())


def _root(number: tree.Number, gaps: Values) -> tree.Number | None:
    """The value that closes the gap at every point, if the gap is a ratio of linear functions of the number."""
    at = float(number.value) + np.array([0, *_NUDGES])
    with np.errstate(all="ignore"):
        ratio = gaps[:, 1] * (gaps[:, 0] - gaps[:, 2]) / (gaps[:, 2] * (gaps[:, 0] - gaps[:, 1]))
        ratio *= (at[0] - at[1]) / (at[0] - at[2])
        roots = (at[1] - ratio * at[2]) / (1 - ratio)
    if not (np.isfinite(roots).all() and roots.min() > _CLEAR and _is_constant(roots)):
        return None
    value = Fraction(f"{roots[0]:.6g}")
    return _printed(value) if value.denominator == 1 or number.places else None


class Mismatch:
    """Two sides that clearly differ at two points or more, and nowhere clearly agree."""

    def __init__(self, left: Node, right: Node, random: Collection[str] = ()) -> None:
        self.sides = left, right
        self.brackets = {part.span for part in tree.walk(tree.Tuple(self.sides)) if isinstance(part, tree.Group)}
        for size in _SIZES:
            self.probe = Probe(left, right, size=size, random=random)
            first, second = self.values = self.probe.values(left, right)
            self.gaps = _gaps(first, second)[:, 0]
            sizes = _gaps(abs(first), -abs(second))[:, 0]
            self.usable = np.flatnonzero(np.isfinite(sizes) & (abs(self.gaps) > _CLEAR * sizes))
            if len(self.usable) > 1 and not (self.gaps[sizes > 0][:1] == 0).any():
                return
            if not self.probe.counts or (self.gaps == 0).any():
                break
        raise UndecidedError("found no point at which the sides differ")

    def place_of(self, part: Node) -> tuple[type, Span | None]:
        """The type and span by which to find a written part in the sides.

        Once Var(2X) is worked out, its span belongs to the bracket that holds the result.
        """
        return tree.Group if isinstance(part, tree.Call) and part.span in self.brackets else type(part), part.span

    def depends_on(self, variables: Collection[str]) -> bool:
        other = Probe(*self.sides, size=self.probe.size, redrawn=variables, random=self.probe.random)
        gaps = _gaps(*other.values(*self.sides))[self.usable, 0]
        return bool((abs(gaps - self.gaps[self.usable]) > _CLEAR * abs(gaps)).any())

    def repairs(self, printed: Sequence[tree.Number], edits: Sequence[Edit] = ()) -> list[Repair]:
        """Those of some edits that close the gap, and the other values of some printed numbers that do."""
        printed = [number for number in printed if number.value < 10**15]
        if len(printed) + sum(edit.kind is not SIGN for edit in edits) > _MAX_PARTS:
            return []
        unique = {(type(edit.part), edit.part.span, edit.new): edit for edit in self.closing(printed, edits)}
        if not unique:
            return []
        point, values = self.counterexample()
        varies = not _is_constant(self.gaps[self.usable])
        return [
            Repair(edit.kind, edit.part, edit.new, point, values, varies and self.drops_a_term(edit.part, edit.new))
            for edit in unique.values()
        ]

    def closing(self, printed: Sequence[tree.Number], edits: Sequence[Edit]) -> list[Edit]:
        """The edits after which the sides agree at most points. There are none if rounding explains the gap."""
        trials = _trials(printed, edits)
        places: dict[tuple[type, Span | None], list[int]] = {}
        for at, trial in enumerate(trials):
            places.setdefault(self.place_of(trial.part), []).append(at)
        changes = {place: partial(_changed, trials, own) for place, own in places.items()}
        before = self.gaps[self.usable]
        after = _gaps(*self.probe.values(*self.sides, changes=changes))[self.usable]  # by point and trial
        if after.shape[1] != len(trials):
            return []
        nudged = [places[tree.Number, number.span][0] for number in printed]
        last_digit = [at + len(_NUDGES) for at in nudged]
        reach_of_rounding = abs(after[:, last_digit] - before[:, None]).sum(axis=1)
        if (abs(before) <= reach_of_rounding).all():
            return []
        agreements = (after == 0).sum(axis=0)
        is_closed = (agreements > 1) & (agreements > np.isfinite(after).sum(axis=0) * _MOST)
        found = [trial.edit for trial, closes in zip(trials, is_closed, strict=True) if closes and trial.edit]
        for number, at in zip(printed, nudged, strict=True):
            if root := _root(number, np.column_stack([before, after[:, at : at + len(_NUDGES)]])):
                found.append(Edit(OTHER_NUMBER, number, root))
        return found

    def counterexample(self) -> tuple[tuple[tuple[str, Fraction], ...], tuple[float, float] | None]:
        """The first point at which the sides differ, and their values there if the point alone settles them."""
        first = self.usable[0]
        point = tuple((name, numbers.of_float(v.flat[first % len(v)])) for name, v in self.probe.point.items())
        is_plain = not (self.probe.is_arbitrary or roles.roles_in(*self.sides) or self.values[0].shape[2:] != (1, 1))
        left, right = (float(side.flat[first % len(side)]) for side in self.values)
        return point, (left, right) if is_plain else None

    def drops_a_term(self, part: Node, new: Node) -> bool:
        """Whether a change makes some product or sum over an index vanish."""
        change = {self.place_of(part): lambda _: Probe(new, size=self.probe.size).values(new)[0]}
        around = [
            node
            for side in self.sides
            for node in tree.walk(side)
            if isinstance(node, tree.Product | tree.Quotient | tree.Series)
            and tree.names(node)
            and any(own.span == part.span for own in tree.walk(node))
        ]
        with suppress(UndecidedError):
            return any(not np.nan_to_num(value).any() for value in self.probe.values(*around, changes=change))
        return True
