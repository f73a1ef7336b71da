"""Compare a quote with the catalogue: in floating point first, and by proof before it is confirmed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Any

from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.catalogue.entries import Entry
from symreg.catalogue.printed import floats
from symreg.catalogue.printed.solved import formula, solved
from symreg.catalogue.printed.spellings import World, meanings
from symreg.catalogue.quantities import QUANTITIES
from symreg.checking.verdicts import Finding, Verdict
from symreg.manuscripts.quotations import slips
from symreg.manuscripts.quotations.quotes import Pair, Place, Quote
from symreg.manuscripts.quotations.readings import Reading
from symreg.notation import printing, tree
from symreg.notation.tree import Node


@dataclass(frozen=True)
class Misquotation:
    """``slip`` is what went wrong, and ``right`` what the standard formula has."""

    entry: Entry
    slip: str
    right: str

    @property
    def message(self) -> str:
        source = f"see {self.entry.name} on the formula sheet"
        return f"the standard formula has {self.right}; likely cause: {self.slip} ({source})"


def is_true(quote: Quote, reading: Reading) -> bool:
    return all(_holds(pair, reading) for pair in quote.pairs)


def _value(node: Node, reading: Reading) -> Any:
    """A twin that the quote lacks has no key, and is named by = and its meaning."""
    world, meanings = solved(reading.world), reading.meanings
    return floats.value(node, lambda key: world.value(meanings[key].formula if key in meanings else key.lstrip("=")))


def _holds(pair: Pair, reading: Reading) -> bool:
    with suppress(*floats.FAILURES):
        return floats.are_close(_value(pair[0], reading), _value(pair[1], reading))
    return False


def _entries(quote: Quote, reading: Reading) -> list[Entry]:
    """Those for what the label names. There are none if the right side only has that again, as in f(x) = P(X = x)."""
    label, *others = (tree.names(formula(reading.meanings[key].formula)) for key in quote.keys)
    if quote.place is not Place.UNLABELLED and label in others:
        return []
    return solved(reading.world).entries(reading.meanings[quote.keys[0]].formula)


def confirmation(quote: Quote, reading: Reading) -> Finding | None:
    """There is one if the quote is proved. It names what the entry assumes, and how ambiguous symbols were read."""
    meant = {key: formula(meaning.formula) for key, meaning in reading.meanings.items()}
    left, right = (_without_roots(tree.substitute(side, meant)) for side in quote.pairs[0])
    entries = _entries(quote, reading)
    if not (entries and _proves(reading.world, left, right)):
        return None
    choices = (key for key in quote.keys if sum(not own.is_tolerated for own in meanings(reading.world, key)) > 1)
    read = (f"{printing.text(quote.printed[key])} is {_in_words(reading.meanings[key].formula)}" for key in choices)
    finding = Finding(Verdict.EXACT, f"it follows from {entries[0].name} on the formula sheet")
    return finding.assuming(Assumption(sentence, Source.DEFAULT) for sentence in (*read, *entries[0].assumes))


def _in_words(meaning: str) -> str:
    is_described = meaning in QUANTITIES and QUANTITIES[meaning].means.startswith("the ")
    return QUANTITIES[meaning].means if is_described else f"the sheet's {printing.text(_in_symbols(formula(meaning)))}"


@lru_cache(maxsize=1024)
def _proves(world: World, left: Node, right: Node) -> bool:
    return solved(world).proves(left, right)


def _without_roots(node: Node) -> Node:
    match node := node.map(_without_roots):
        case tree.Power(tree.Function("sqrt", (inner,)), tree.TWO):
            return inner
    return node


def misquotation(quote: Quote, allowed: Sequence[Reading]) -> Misquotation | None:
    """The one slip, or else the usual mistake, that parts a quote from an entry."""
    named = [reading for reading in allowed if _entries(quote, reading)]
    found = (own for search in (_slips, _mistakes) for reading in named for own in search(quote, reading))
    return next(found, None)


def _slips(quote: Quote, reading: Reading) -> Iterator[Misquotation]:
    false = [pair for pair in quote.pairs if not _holds(pair, reading)]
    if len(quote.pairs) == 3 and false == list(quote.pairs[1:]):
        (first, top), (second, bottom) = false
        if _holds((first, bottom), reading) and _holds((second, top), reading):
            form = f"F({_shown(bottom, quote)}, {_shown(top, quote)})"
            yield Misquotation(_entries(quote, reading)[0], "the degrees of freedom exchanged", form)
    if len(false) != 1:
        return
    ((left, right),) = false
    is_labelled = quote.place is not Place.UNLABELLED
    for slip, pair in _edited(left, right, _leeway(reading), is_labelled=is_labelled):
        if _holds(pair, reading):
            shown = [_shown(side, quote) for side in pair]
            form = " = ".join(shown) if is_labelled else f"{shown[1]} for {_shown(right, quote)}"
            own = solved(reading.world).entries(reading.meanings[tree.names(left)[0]].formula)
            yield Misquotation((own or _entries(quote, reading))[0], slip, form)


@lru_cache(maxsize=64)
def _edited(left: Node, right: Node, leeway: slips.Leeway, *, is_labelled: bool) -> list[tuple[str, Pair]]:
    """The plainest results come first."""
    is_count = not is_labelled and tree.names(left)[0][-1].isdigit()
    sides = slips.of_side(right, leeway, is_count=is_count)
    labels = slips.of_label(left) if is_labelled and not tree.contains(right, tree.Transpose) else ()
    edited = [*((slip, (left, new)) for slip, new in sides), *((slip, (new, right)) for slip, new in labels)]
    return sorted(edited, key=lambda edit: (edit[0] in slips.FAR_FETCHED, tree.size(*edit[1])))


def _leeway(reading: Reading) -> slips.Leeway:
    keys = {meaning.formula: key for key, meaning in reading.meanings.items()}
    pairs = (pair for group in reading.world.listed("twins") for pair in permutations(group, 2))
    twins = tuple((keys[typed], keys.get(meant, f"={meant}")) for typed, meant in pairs if typed in keys)
    return slips.Leeway(twins, keys.get("n"), reading.world.has_fixed_counts)


def _mistakes(quote: Quote, reading: Reading) -> Iterator[Misquotation]:
    world, ((left, right), *others) = solved(reading.world), quote.pairs
    meant = reading.meanings[quote.keys[0]].formula
    for entry, mistake, wrong in world.mistakes(meant) if not others else ():
        with suppress(*floats.FAILURES):
            label = tree.substitute(left, {quote.keys[0]: tree.substitute(formula(meant), wrong)})
            if floats.are_close(floats.value(label, world.value), _value(right, reading)):
                yield Misquotation(entry, mistake, " = ".join(printing.text(_in_symbols(s)) for s in entry.sides))


def _in_symbols(node: Node) -> Node:
    return tree.substitute(node, {name: QUANTITIES[name].node for name in tree.names(node) if name in QUANTITIES})


def _shown(node: Node, quote: Quote) -> str:
    twins: Mapping[str, Node] = {key: _in_symbols(formula(key[1:])) for key in tree.names(node) if key[0] == "="}
    return printing.text(tree.substitute(node, {**quote.printed, **twins}))
