"""The ways to read a quote's symbols as those of one world. This needs only the spellings, so it is quick."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from math import prod

from symreg.catalogue.printed.spellings import Meaning, World, guesses, is_label, meanings, worlds_with
from symreg.manuscripts.quotations.quotes import Quote
from symreg.manuscripts.quotations.renaming import orders, renamed
from symreg.notation import tree
from symreg.notation.names import Parts

_MOST = 500  # readings


@dataclass(frozen=True)
class Reading:
    world: World
    meanings: Mapping[str, Meaning]
    variables: tuple[Parts, ...]  # those that are read as x and y

    def rivals(self, key: str) -> list[str]:
        """The other meanings that books give a symbol in this world."""
        own = self.meanings[key].formula
        return [each.formula for each in meanings(self.world, key) if each.formula != own and not each.is_tolerated]

    @property
    def is_tolerated(self) -> bool:
        return any(meaning.is_tolerated for meaning in self.meanings.values())


def readings(quote: Quote) -> list[Reading]:
    """Those of the symbols as they are spelt, and then any others with the variables renamed."""
    label, *others = quote.printed.values()
    found = {_identity(own): own for own in _readings(quote, quote.keys, ())}
    for order in orders(label, others):
        if is_label(renamed(label, order).key):
            keys = [renamed(quote.printed[key], order).key if key in quote.printed else key for key in quote.keys]
            found |= {_identity(own): own for own in _readings(quote, keys, order)}
    return list(found.values())


def _identity(reading: Reading) -> tuple[World | Meaning, ...]:
    return reading.world, *reading.meanings.values()


def _readings(quote: Quote, keys: Sequence[str], variables: tuple[Parts, ...]) -> Iterator[Reading]:
    """Two symbols on the right never mean the same. There are none in a world that has too many to try."""
    for world in worlds_with(keys[0]):
        options = list(takewhile(bool, (meanings(world, key) or guesses(world, key, keys[0]) for key in keys)))
        if len(options) < len(keys) or prod(map(len, options)) > _MOST:
            continue
        right = tree.names(*(side for _, side in quote.pairs))
        for chosen in product(*options):
            own = dict(zip(quote.keys, chosen, strict=True))
            if len({own[key].formula for key in right}) == len(right):
                yield Reading(world, own, variables)
