"""Say what else would have to be given for a wanted quantity to follow."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping

from symreg.catalogue.quantities import QUANTITIES
from symreg.catalogue.search import Move, Search
from symreg.errors import listing

_MOST_SUGGESTIONS = 4


def what_would_do(search: Search, given: Collection[str], wanted: str) -> str:
    """A hint: the quantities that would each complete a chain, or else what the formulas for the wanted one lack."""
    reached = _reachable(search, given)
    single = [name for name in QUANTITIES if name not in {*reached, wanted} and name in search.by_need]
    single.sort(key=lambda name: -len(search.by_need[name]))  # the most usual first
    useful = (name for name in single if wanted in _reachable(search, [*given, name], wanted))
    if first := list(itertools.islice(useful, _MOST_SUGGESTIONS)):
        return f"It would with {listing(first, 'or')}."
    own = (move for move in search.moves if move.finds == wanted and not move.is_backwards)
    lacking = sorted(dict.fromkeys(listing(sorted(move.needs - reached.keys())) for move in own), key=len)
    if not lacking:
        return f"No formula gives it in this kind of problem. `symreg formulas {wanted}` shows those that hold it."
    return f"It would with {'; or with '.join(lacking[:_MOST_SUGGESTIONS])}."


def _reachable(search: Search, known: Iterable[str], wanted: str | None = None) -> Mapping[str, tuple[Move, ...]]:
    """As ``Search.chains``, without the moves whose equations cannot be solved."""
    banned: set[Move] = set()
    while True:
        chains = search.chains(known, wanted, banned)
        relevant = chains.values() if wanted is None else [chains.get(wanted, ())]
        unsolved = {move for chain in relevant for move in chain if move.solved is None}
        if not unsolved:
            return chains
        banned |= unsolved
