"""The ways to read a quote's symbols as those of one world. This needs only the spellings, so it is quick."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod

from symreg.catalogue.printed.spellings import Meaning, World, meanings, worlds
from symreg.manuscripts.quotations.quotes import Quote

_MOST = 2000  # readings


@dataclass(frozen=True)
class Reading:
    world: World
    meanings: Mapping[str, Meaning]

    @property
    def is_tolerated(self) -> bool:
        return any(meaning.is_tolerated for meaning in self.meanings.values())


def readings(quote: Quote) -> Iterator[Reading]:
    """Two symbols on the right never mean the same. There are none if there would be too many to try."""
    known = _worlds_with(quote.keys[0])
    for key in quote.keys[1:]:
        known = tuple(world for world in known if meanings(world, key))
    if sum(prod(len(meanings(world, key)) for key in quote.keys) for world in known) > _MOST:
        return
    right = {key for _, side in quote.pairs for key in side.variables_used}
    for world in known:
        for chosen in product(*(meanings(world, key) for key in quote.keys)):
            own = dict(zip(quote.keys, chosen, strict=True))
            if len({own[key].formula for key in right}) == len(right):
                yield Reading(world, own)


@lru_cache(maxsize=4096)
def _worlds_with(key: str) -> tuple[World, ...]:
    return tuple(world for world in worlds().values() if meanings(world, key))
