"""Choose distractors so that, over an exercise's variants, no rule of form finds the right option more than by chance.

A rule of form measures each option, by its length for example, and picks the one of some rank. Each question keeps
count of how far every such rule is ahead of chance, and takes the set of distractors that best evens the counts.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from symreg.teaching.exercises.choices import MOST, Choice
from symreg.teaching.exercises.ranges import Dice

_WHOLE = 12  # a rule's one pick, which any tie divides exactly
_SLACK = 4 * _WHOLE**2  # sets whose costs are this close are equally good
_NAMED = _WHOLE**2 // 3  # the cost that a named mistake is worth, for each variant so far
_HEAD_START = 20  # variants, so that the first few prefer named mistakes too
_MOST_AHEAD, _STEEPNESS = 25, 400  # a rule that is off by more than one pick in 25 variants costs steeply
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Candidate:
    """``size`` is its value: for limits their width, and for a formula its value at some point."""

    choice: Choice
    text: str
    size: float = 0.0
    is_named: bool = False


def _own_measures(each: Candidate) -> list[float]:
    written = _NUMBER.findall(each.text)
    digits = [own.replace(".", "") for own in written]
    return [
        each.size,
        abs(each.size),
        len(each.text),
        len(each.text.split()),
        sum(map(len, digits)),
        sum(len(own.strip("0")) for own in digits),
        sum(len(own.partition(".")[2]) for own in written),
        sum(own[-1] in "05" for own in written),
    ]


def _shared(sets: Sequence[set[str]]) -> NDArray[np.float64]:
    return np.array([[len(one & other) for other in sets] for one in sets], dtype=float)


def _resemblance(texts: Sequence[str]) -> NDArray[np.float64]:
    """The percentage of their pairs of adjacent characters that each two texts share."""
    shared = _shared([set(map("".join, itertools.pairwise(f" {text} "))) for text in texts])
    own: NDArray[np.float64] = shared.diagonal()
    return 200 * shared // (own[:, None] + own)


@lru_cache(maxsize=64)
def _resemblance_of_words(texts: Sequence[str]) -> NDArray[np.float64]:
    """The same for units, in which order counts. It is slower, but every variant has the same units."""
    return np.array([[100 * SequenceMatcher(None, one, other).ratio() // 1 for other in texts] for one in texts])


def _measures(pool: Sequence[Candidate], sets: NDArray[np.intp]) -> NDArray[np.float64]:
    """Each measure of each option of each set. Some are of the option alone, and some compare it with the others."""
    own = np.array([_own_measures(each) for each in pool])[sets]
    sizes = np.array([each.size for each in pool])
    gaps = np.abs(sizes[:, None] - sizes)
    ratios = gaps / np.maximum(np.abs(sizes[:, None]) + np.abs(sizes), 1e-300)
    likenesses = [
        _shared([set(_NUMBER.findall(each.text)) for each in pool]),
        _shared([set(re.findall(r"[^\W\d]+", each.text)) for each in pool]),
        _shared([set(re.findall(r"\d", each.text)) for each in pool]),
        (_resemblance if sizes.any() else _resemblance_of_words)(tuple(each.text for each in pool)),
        (np.sign(sizes[:, None]) == np.sign(sizes)).astype(float),
    ]
    if not sizes.any():  # units, whose hyphenated words count as one too
        likenesses.append(_shared([set(each.text.split()) for each in pool]))
    pairs, is_other = (sets[:, :, None], sets[:, None, :]), ~np.eye(sets.shape[1], dtype=bool)
    compared = [(table[pairs] * is_other).sum(axis=2) for table in likenesses]
    compared += [np.where(is_other, table[pairs], np.inf).min(axis=2) for table in (gaps, ratios)]
    total = sum(sizes[column] for column in sets.T)  # in this order, on every platform
    compared.append(np.abs(sets.shape[1] * sizes[sets] - np.asarray(total)[:, None]))
    return np.concatenate([own, np.stack(compared, axis=2)], axis=2)


@dataclass
class Tally:
    """How far each rule, a measure and a rank, is ahead of chance in one question."""

    ahead: dict[int, NDArray[np.int64]] = field(default_factory=dict)  # by the number of options
    places: Counter[int] = field(default_factory=Counter)  # of the right option
    variants: int = 0

    def place(self, size: int, dice: Dice) -> int:
        """Any place for the right option, but for one that is well ahead of another."""
        fewest = min(self.places[at] for at in range(size))
        open_places = [at for at in range(size) if self.places[at] <= fewest + 2]
        place = open_places[dice.below(len(open_places))]
        self.places[place] += 1
        return place

    def chosen(self, right: Candidate, others: Sequence[Candidate], count: int, dice: Dice) -> list[Choice]:
        """So many of the others, in a random order."""
        pool, size = [right, *others], min(count, MOST - 1) + 1
        sets = np.array([(0, *each) for each in itertools.combinations(range(1, len(pool)), size - 1)])
        measures = _measures(pool, sets)
        below = (measures < measures[:, :1]).sum(axis=1)[:, :, None]
        tied = (measures == measures[:, :1]).sum(axis=1)[:, :, None]
        ranks = np.arange(size)
        gains = np.where((below <= ranks) & (ranks < below + tied), _WHOLE // tied, 0) - _WHOLE // size
        ahead = self.ahead.get(size, np.zeros_like(gains[0]))
        excess = np.maximum(0, np.abs(ahead + gains) - _WHOLE * (_HEAD_START + self.variants) // _MOST_AHEAD)
        # The square of the gain itself is left out, or sets would be favoured merely for their ties.
        unevenness = (2 * ahead * gains + _STEEPNESS * excess**2).sum(axis=(1, 2))
        named = np.array([each.is_named for each in pool])[sets].sum(axis=1)
        costs = unevenness - _NAMED * (_HEAD_START + self.variants) * named
        best = np.flatnonzero(costs <= costs.min() + _SLACK)
        self.variants += 1
        at = best[dice.below(len(best))]
        self.ahead[size] = ahead + gains[at]
        left = [pool[own].choice for own in sets[at][1:]]
        return [left.pop(dice.below(len(left))) for _ in range(len(left))]
