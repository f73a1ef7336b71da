"""Compare a quote with the catalogue: in floating point first, and by proof before it is confirmed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations
from typing import Any

from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.algebra.assuming.letters import unbolded
from symreg.catalogue.entries import Entry, read_formula
from symreg.catalogue.printed import floats
from symreg.catalogue.printed.solved import formula, solved, step
from symreg.catalogue.printed.spellings import World
from symreg.catalogue.quantities import QUANTITIES
from symreg.checking.verdicts import Finding, Verdict
from symreg.manuscripts.quotations import misprints
from symreg.manuscripts.quotations.quotes import Pair, Place, Quote
from symreg.manuscripts.quotations.readings import Reading
from symreg.manuscripts.quotations.renaming import restored, with_names
from symreg.manuscripts.quotations.symbols import ROW, WEIGHT
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_UNION = re.compile(r"\b((?:P|Pr)\([^()=<>≤≥+]+) \+ ")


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


def _lookup(reading: Reading) -> floats.Lookup:
    """A twin that the quote lacks has no key, and is named by = and its meaning."""
    world, meanings = solved(reading.world), reading.meanings
    return lambda key: world.value(meanings[key].formula if key in meanings else key.lstrip("="))


def _value(node: Node, reading: Reading) -> Any:
    return floats.value(node, _lookup(reading))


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


def _closest(entries: Sequence[Entry], reading: Reading) -> Entry:
    """The first whose symbols are all in the quote, or else the first."""
    used = set(tree.names(*(formula(meaning.formula) for meaning in reading.meanings.values())))
    return next((entry for entry in entries if used.issuperset(tree.names(step(entry.name).right))), entries[0])


def confirmation(quote: Quote, reading: Reading) -> Finding | None:
    """There is one if the quote is proved. It names what the entry assumes, and how ambiguous symbols were read."""
    meant = {key: formula(meaning.formula) for key, meaning in reading.meanings.items()}
    left, right = (_without_roots(tree.substitute(side, meant)) for side in quote.pairs[0])
    entries = _entries(quote, reading)
    if not (entries and _proves(reading.world, left, right)):
        return None
    choices = (key for key in quote.keys if reading.rivals(key))
    read = (
        f"{_shown(tree.Name(key), quote, reading)} is {_in_words(reading.meanings[key].formula)}" for key in choices
    )
    finding = Finding(Verdict.EXACT, f"it follows from {_closest(entries, reading).name} on the formula sheet")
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
    """The one slip, or else the usual mistake, that parts a false quote from an entry."""
    named = [reading for reading in allowed if _entries(quote, reading) and not _has_own_decimals(quote, reading)]
    found = (own for search in (_slips, _mistakes) for reading in named for own in search(quote, reading))
    return next(found, None)


def _has_own_decimals(quote: Quote, reading: Reading) -> bool:
    """Whether it has a decimal that no entry has. -2.1 + 0.59x is fitted, and can match a world only by chance."""

    def decimals(sides: Iterable[Node]) -> set[Node]:
        parts = (part for side in sides for part in tree.walk(side))
        return {part for part in parts if isinstance(part, tree.Number) and part.value.denominator > 2}

    standard = decimals(side for entry in _entries(quote, reading) for side in entry.sides)
    return not decimals(side for _, side in quote.pairs) <= standard


def _slips(quote: Quote, reading: Reading) -> Iterator[Misquotation]:
    false = [pair for pair in quote.pairs if len(quote.pairs) == 1 or not _holds(pair, reading)]
    if len(quote.pairs) == 3 and false == list(quote.pairs[1:]):
        (first, top), (second, bottom) = false
        if _holds((first, bottom), reading) and _holds((second, top), reading):
            form = f"F({_shown(bottom, quote, reading)}, {_shown(top, quote, reading)})"
            yield Misquotation(_entries(quote, reading)[0], "the degrees of freedom exchanged", form)
    if len(false) != 1:
        return
    ((left, right),) = false
    is_labelled = quote.place is not Place.UNLABELLED
    if mended := _mended((left, right), quote, reading):
        slip, pair = min(mended, key=lambda edit: (edit[0] in misprints.FAR_FETCHED, tree.size(*edit[1])))
        shown = [_shown(side, quote, reading) for side in pair]
        form = " = ".join(shown) if is_labelled else f"{shown[1]} for {_shown(right, quote, reading)}"
        own = solved(reading.world).entries(reading.meanings[tree.names(left)[0]].formula)
        yield Misquotation(_closest(own or _entries(quote, reading), reading), slip, form)


def _mended(pair: Pair, quote: Quote, reading: Reading) -> list[tuple[misprints.Misprint, Pair]]:
    """Each slip without which an equation holds, with the equation as it would then be."""
    left, right = pair
    is_labelled = quote.place is not Place.UNLABELLED
    is_count = not is_labelled and tree.names(left)[0][-1].isdigit()
    edits = misprints.of_side(right, _leeway(quote, reading), is_count=is_count)
    edits += misprints.of_symbols(right, _twins(reading))
    mended = []
    with suppress(*floats.FAILURES):
        places = floats.matching(_value(left, reading), [new for _, new in edits], _lookup(reading))
        mended = [(edits[at][0], (left, edits[at][1])) for at in places]
    if is_labelled and not tree.contains(right, tree.Transpose):
        label = quote.printed[quote.keys[0]].node
        labels = misprints.of_label(left, is_letter=isinstance(label, tree.Name) and names.parts(label.id).is_letter)
        mended += [(slip, (new, right)) for slip, new in labels if _holds((new, right), reading)]
    return mended


def _twins(reading: Reading) -> tuple[tuple[str, str], ...]:
    """Pairs of a symbol and one that it may have been typed for."""
    keys = {meaning.formula: key for key, meaning in reading.meanings.items()}
    pairs = (pair for group in reading.world.listed("twins") for pair in permutations(group, 2))
    return tuple((keys[typed], keys.get(meant, f"={meant}")) for typed, meant in pairs if typed in keys)


def _leeway(quote: Quote, reading: Reading) -> misprints.Leeway:
    world, keys = reading.world, {meaning.formula: key for key, meaning in reading.meanings.items()}
    is_in_rows = any(key.startswith(ROW) for key in quote.keys)
    size = keys.get("n", "=n" if is_in_rows else None)
    factors, divisors = (
        tuple(f"={own}" for own in world.listed(f) if own not in keys) for f in ("factors", "divisors")
    )
    return misprints.Leeway(size, is_in_rows, world.has_fixed_counts, factors, divisors)


def _mistakes(quote: Quote, reading: Reading) -> Iterator[Misquotation]:
    world, ((left, right), *others) = solved(reading.world), quote.pairs
    meant = reading.meanings[quote.keys[0]].formula
    if others:
        return
    for entry, mistake, wrong in world.mistakes(meant):
        with suppress(*floats.FAILURES):
            label = tree.substitute(left, {quote.keys[0]: tree.substitute(formula(meant), wrong)})
            if floats.are_close(floats.value(label, world.value), _value(right, reading)):
                yield Misquotation(entry, mistake, " = ".join(printing.text(_in_symbols(s)) for s in entry.sides))


def _in_symbols(node: Node) -> Node:
    return tree.substitute(node, {name: QUANTITIES[name].node for name in tree.names(node) if name in QUANTITIES})


def _shown(node: Node, quote: Quote, reading: Reading) -> str:
    """In the author's symbols, without bold type. One that the quote lacks is the sheet's."""
    lacking = (key for key in tree.names(node) if key[0] == "=")
    added = {key: restored(_in_symbols(read_formula(key[1:])), reading.variables) for key in lacking}
    printed = {key: symbol.node for key, symbol in quote.printed.items()}
    added = {key: _in_their_groups(node, quote, reading) for key, node in added.items()}
    taken = (key for key, node in added.items() if node in printed.values() and key[1:] in QUANTITIES)
    added |= {key: tree.Name(key[1:]) for key in taken}  # the author's SSR need not be the sheet's
    return _UNION.sub(r"\1 or ", printing.text(_as_printed(tree.substitute(node, printed | added))))


def _in_their_groups(node: Node, quote: Quote, reading: Reading) -> Node:
    """The sheet's s_2 is s_B where its n_2 is printed n_B."""
    pairs = ((formula(reading.meanings[key].formula), own.node) for key, own in quote.printed.items())
    groups = {
        names.parts(ours.id).subscript: names.parts(theirs.id).subscript
        for ours, theirs in pairs
        if isinstance(ours, tree.Name) and isinstance(theirs, tree.Name) and ours.id.endswith(("_1", "_2"))
    }
    return with_names(node, lambda own: replace(own, subscript=groups.get(own.subscript) or own.subscript))


def _as_printed(node: Node) -> Node:
    match node := node.map(_as_printed):
        case tree.Series(body=tree.Product((tree.Name(weight), inner))) if weight == WEIGHT:
            return tree.Call("E", (inner,))
        case tree.Name(name):
            return tree.Name(unbolded(name))
    return node
