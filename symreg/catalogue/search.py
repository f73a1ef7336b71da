"""Find the shortest chain of formulas from some quantities to another. It looks at names, and not at values."""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from symreg.catalogue import rearranging
from symreg.catalogue.entries import ENTRIES, Entry, read_formula
from symreg.catalogue.settings import Renames, Setting
from symreg.notation import tree
from symreg.notation.tree import Node


@dataclass(frozen=True, eq=False)
class Move:
    """An entry, solved for one of its quantities. The names are those of a setting."""

    entry: Entry
    place: int  # of the entry in the catalogue
    renames: Mapping[str, str]
    finds: str
    needs: frozenset[str]

    @property
    def is_backwards(self) -> bool:
        return self.finds != self.renames.get(self.entry.quantities[0], self.entry.quantities[0])

    @cached_property
    def sides(self) -> tuple[Node, Node]:
        own = {old: tree.Name(new) for old, new in self.renames.items()}
        left, right = (tree.substitute(side, own) for side in self.entry.sides)
        return left, right

    def mistakes(self) -> dict[str, Node]:
        """The right side under each of the entry's usual mistakes. They are stated only forwards."""
        own = {old: tree.Name(new) for old, new in self.renames.items()}
        stated = {} if self.is_backwards else self.entry.mistakes
        return {name: tree.substitute(read_formula(right), own) for name, right in stated.items()}

    @cached_property
    def solved(self) -> rearranging.Solved | None:
        left, right = self.sides
        return rearranging.solved_for(self.finds, left, right) if self.is_backwards else rearranging.Solved(right)


@lru_cache(maxsize=4096)
def moves_of(name: str, renames: Renames = ()) -> tuple[Move, ...]:
    """An entry forwards, and then backwards for each of its other quantities."""
    entry, renamed, place = ENTRIES[name], dict(renames), list(ENTRIES).index(name)
    own = tuple(dict.fromkeys(renamed.get(each, each) for each in entry.quantities))
    found = own[:1] if entry.is_looked_up or entry.is_forwards_only else own
    return tuple(Move(entry, place, renamed, each, frozenset(own) - {each}) for each in found)


class _Candidate(NamedTuple):
    """A chain that waits in the queue, which is ordered by these fields in turn."""

    cost: tuple[int, int, int]  # its moves, those of them that go backwards, and the place of the last
    finds: str
    arrival: int  # settles a tie, as chains have no order
    chain: tuple[Move, ...]


class Search:
    """The moves that a setting allows, in a problem that names some quantities."""

    def __init__(self, tags: Set[str], renames: Renames, named: Set[str]) -> None:
        self.by_need: dict[str, list[Move]] = defaultdict(list)
        self.moves: list[Move] = []
        for name, entry in ENTRIES.items():
            if entry.where <= tags and entry.unless.isdisjoint(named):
                self.moves += moves_of(name, tuple(pair for pair in renames if pair[0] in entry.quantities))
        for move in self.moves:
            for need in move.needs:
                self.by_need[need].append(move)
        self._remembered = lru_cache(maxsize=256)(self._chains)  # every variant of an exercise asks the same

    def chains(
        self, known: Iterable[str], wanted: str | None = None, banned: Set[Move] = frozenset(), most: int = 40
    ) -> Mapping[str, tuple[Move, ...]]:
        """The shortest chain to each quantity that can be reached, nearest first, up to the one that is wanted.

        Of chains that are as long, it takes the one with the fewest moves backwards, and then the earliest entries.
        """
        return self._remembered(frozenset(known), wanted, frozenset(banned), most)

    def _chains(
        self, known: frozenset[str], wanted: str | None, banned: frozenset[Move], most: int
    ) -> Mapping[str, tuple[Move, ...]]:
        found: dict[str, tuple[Move, ...]] = {}
        queue = [_Candidate((0, 0, 0), name, 0, ()) for name in sorted(known)]
        arrivals = itertools.count(1)
        while queue and wanted not in found:
            _, name, _, chain = heapq.heappop(queue)
            if name in found:
                continue
            found[name] = chain
            for move in self.by_need.get(name, ()):
                if move.finds not in found and move.needs <= found.keys() and move not in banned:
                    needs = sorted(move.needs, key=lambda need: _place(found[need]))
                    own = (*dict.fromkeys(each for need in needs for each in found[need]), move)
                    cost = len(own), sum(each.is_backwards for each in own), move.place
                    if len(own) <= most:
                        heapq.heappush(queue, _Candidate(cost, move.finds, next(arrivals), own))
        return found


def _place(chain: tuple[Move, ...]) -> int:
    """Chains are worked in the order of the catalogue, which is that of a course."""
    return chain[-1].place if chain else 0


_VETOES = frozenset().union(*(entry.unless for entry in ENTRIES.values()))  # the names that switch an entry off
_cached_search = lru_cache(maxsize=64)(Search)


def within(setting: Setting, named: Set[str]) -> Search:
    """The search for a problem. Those that agree in their setting and their vetoes share one."""
    return _cached_search(setting.tags, setting.renames, _VETOES & named)
