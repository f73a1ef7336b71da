"""Runs of like terms whose number is a symbol: count along one, and find the sum that an ellipsis stands for."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

_COUNT = re.compile(r"-?(?:[A-Za-z]|0|[1-9][0-9]{0,8})(?:[-+](?:[A-Za-z]|[0-9]{1,9}))*")
_SIGNS = ("+", "-")


@dataclass(frozen=True)
class Count:
    """A whole number such as 3, p - 1 or k + j. Each letter stands for one from 1 up.

    >>> str(Count.read("p-1") + 2), Count(2).is_at_most(Count.read("p+1"))
    ('p+1', True)
    """

    constant: int = 0
    letters: tuple[tuple[str, int], ...] = ()  # each with its multiple

    @staticmethod
    def letter(name: str) -> Count:
        return Count(0, ((name, 1),))

    @staticmethod
    def read(subscript: str) -> Count | None:
        if not _COUNT.fullmatch(subscript):
            return None
        total = Count()
        for sign, part in re.findall(r"([-+]?)(\w+)", subscript):
            total += (Count(int(part)) if part.isdigit() else Count.letter(part)) * (-1 if sign == "-" else 1)
        return total

    @staticmethod
    def of(node: Node | None) -> Count | None:
        if (whole := tree.whole_number(node)) is not None:
            return Count(whole)
        if isinstance(node, tree.Name):
            return Count.letter(node.id)
        if not isinstance(node, tree.Sum | tree.Negative | tree.Group | tree.Product):
            return None
        parts = [part for part in map(Count.of, node.children) if part is not None]
        if len(parts) < len(node.children):
            return None
        if not isinstance(node, tree.Product):
            return sum(parts, Count()) * (-1 if isinstance(node, tree.Negative) else 1)
        *numbers, last = sorted(parts, key=lambda part: bool(part.letters))
        return None if any(part.letters for part in numbers) else last * math.prod(part.constant for part in numbers)

    def __add__(self, other: Count | int) -> Count:
        other = Count(other) if isinstance(other, int) else other
        multiples = Counter(dict(self.letters))
        multiples.update(dict(other.letters))
        ordered = sorted(multiples.items(), key=lambda item: (item[1] < 0, item[0] == "j", item[0]))
        return Count(self.constant + other.constant, tuple(item for item in ordered if item[1]))

    def __mul__(self, factor: int) -> Count:
        return Count() + Count(self.constant * factor, tuple((name, k * factor) for name, k in self.letters))

    def __sub__(self, other: Count | int) -> Count:
        return self + other * -1

    def is_at_most(self, other: Count) -> bool:
        """Whether it is so whatever the letters stand for."""
        gap = other - self
        multiples = [k for _, k in gap.letters]
        return min(multiples, default=0) >= 0 and gap.constant + sum(multiples) >= 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.letters)

    @property
    def node(self) -> Node:
        terms = []
        for name, k in self.letters:
            size = tree.Name(name) if abs(k) == 1 else tree.Product((tree.number(abs(k)), tree.Name(name)))
            terms.append(size if k > 0 else tree.Negative(size))
        return tree.summed([*terms, tree.number(self.constant)] if self.constant else terms)

    def __str__(self) -> str:
        terms = [{1: "+", -1: "-"}.get(k, f"{k:+}") + name for name, k in self.letters]
        return ("".join(terms) + (f"{self.constant:+}" if self.constant or not terms else "")).lstrip("+")


def place_of(name: str, index: str) -> tuple[str, Count, str] | None:
    """The count in a subscript that holds an index, with what stands before and after it: t - j in x_{1,t-j}."""
    pieces = indices.pieces(name)
    if index not in pieces:
        return None
    start = end = pieces.index(index)
    while start > 1 and pieces[start - 1] in _SIGNS:
        start -= 2
    while end + 2 < len(pieces) and pieces[end + 1] in _SIGNS:
        end += 2
    count = Count.read("".join(pieces[start : end + 1]))
    return None if count is None else ("".join(pieces[:start]), count, "".join(pieces[end + 1 :]))


def name_at(name: str, index: str, value: Count) -> str:
    if (place := place_of(name, index)) is None:
        return name
    before, count, after = place
    middle = str(count + (value - Count.letter(index)) * dict(count.letters).get(index, 0))
    if not middle.isalnum():
        before, after = before + "," * before[-1:].isalnum(), "," * after[:1].isalnum() + after
    return replace(names.parts(name), subscript=before + middle + after).id


def position(general: str, index: str, name: str) -> Count | None:
    """The value of the index at which one name becomes another: 2, for x_{t-j} and x_{t-2}."""
    own, other = names.parts(general), names.parts(name)
    if (own.stem, own.accents) != (other.stem, other.accents) or (place := place_of(general, index)) is None:
        return None
    before, count, after = place
    middle = re.fullmatch(f"{re.escape(before)},?(.+?),?{re.escape(after)}", other.subscript)
    found, sign = middle and Count.read(middle[1]), dict(count.letters).get(index)
    if not found or sign not in (1, -1):
        return None
    value = (found - count) * sign + Count.letter(index)
    return None if "t" in count.names and "t" in value.names and index != "t" else value  # x_2 is no lag


def at(node: Node, index: str, value: Count) -> Node:
    """A general term at one value of its index, as it would be written: β_1 x, and not β_1 x^1."""

    def put(part: Node) -> Node:
        if isinstance(part, tree.Name):
            return value.node if part.id == index else tree.Name(name_at(part.id, index, value))
        part = part.map(put)
        return replace(part, head=name_at(part.head, index, value)) if isinstance(part, tree.Call) else part

    return _folded(put(node))


def _folded(node: Node) -> Node:
    node = node.map(_folded)
    match node:
        case tree.Power(base, exponent) if (count := Count.of(exponent)) is not None:
            return {Count(0): tree.ONE, Count(1): base}.get(count) or tree.Power(base, count.node)
        case tree.Group(inner) if (whole := Count.of(inner)) and not whole.letters and whole.constant >= 0:
            return whole.node
        case tree.Product(factors):
            others = [factor for factor in factors if not isinstance(factor, tree.Number)]
            value = math.prod(factor.value for factor in factors if isinstance(factor, tree.Number))
            return tree.multiplied(others if value == 1 else [tree.number(value), *others]) if value else tree.ZERO
    return node


@dataclass(frozen=True)
class Run:
    """A sum with an index, whose limits are counts."""

    body: Node
    index: str
    lower: Count
    upper: Count

    @staticmethod
    def of(node: Node) -> Run | None:
        if not isinstance(node, tree.Series) or node.kind != "sum" or node.index is None:
            return None
        lower, upper = Count.of(node.lower), Count.of(node.upper)
        return None if lower is None or upper is None else Run(node.body, node.index, lower, upper)

    @property
    def node(self) -> Node:
        return tree.Series("sum", self.body, self.index, self.lower.node, self.upper.node)

    @property
    def length(self) -> Count:
        return self.upper - self.lower + 1

    @property
    def indexed(self) -> tuple[str, ...]:
        """The names that change from term to term."""
        return tuple(name for name in tree.names(self.body) if self.index in indices.pieces(name))

    def term(self, value: Count) -> Node:
        return at(self.body, self.index, value)

    def with_index(self, index: str) -> Run:
        return replace(self, body=self.term(Count.letter(index)), index=index)

    def without_powers_of_zero(self) -> list[Node]:
        """The same sum without 0^j. The first terms, in which that is 0^0 or has no value, stand alone."""
        for power in tree.walk(self.body):
            if isinstance(power, tree.Power) and tree.bare(power.base) == tree.ZERO:
                exponent, start = Count.of(power.exponent), Count.of(at(power.exponent, self.index, self.lower))
                is_rising = exponent is not None and dict(exponent.letters).get(self.index, 0) > 0
                if is_rising and start and not start.letters and start.constant >= 0:
                    first = [] if start.constant else [self.term(self.lower)]
                    rest = replace(self, body=_as_zero(self.body, power), lower=self.lower + len(first))
                    return [*first, *rest.without_powers_of_zero()]
        return [self.node]

    def positions(self, name: str) -> list[Count]:
        """Each value of the index, not plainly outside the limits, at which a term holds a name."""
        found = dict.fromkeys(position(general, self.index, name) for general in self.indexed)
        return [v for v in found if v and not (v + 1).is_at_most(self.lower) and not (self.upper + 1).is_at_most(v)]


def _as_zero(node: Node, part: Node) -> Node:
    return tree.ZERO if node == part else node.map(lambda child: _as_zero(child, part))


def runs_in(node: Node) -> list[Run]:
    return [run for run in map(Run.of, tree.walk(node)) if run]


def with_runs(node: Node, change: Callable[[Run], Sequence[Node]]) -> Node:
    """Put some terms in the place of each run."""
    if not tree.contains(node, tree.Series):
        return node
    if run := Run.of(node):
        return tree.summed(change(run))
    if not isinstance(node, tree.Sum):
        return node.map(lambda child: with_runs(child, change))
    changed = (tree.terms_of(with_runs(term, change)) for term in node.terms)
    return tree.summed([term for terms in changed for term in terms if term != tree.ZERO])


def spare_index(*nodes: Node) -> str:
    heads = [part.head for node in nodes for part in tree.walk(node) if isinstance(part, tree.Call)]
    used = {piece for name in (*tree.names(*nodes), *heads) for piece in (name, *indices.pieces(name))}
    return next((letter for letter in "jklmsrq" if letter not in used), "J")


def with_sums(node: Node, plain: Callable[[Node], Node] = lambda term: term) -> Node:
    """Write as a sum each ellipsis whose neighbours determine it. Terms are compared after ``plain``."""
    if not tree.contains(node, tree.Dots):
        return node
    node = node.map(lambda child: with_sums(child, plain))
    if not isinstance(node, tree.Sum):
        return node
    finder = _Finder(spare_index(node), plain)
    done, waiting = list[Node](), list(node.terms)
    while waiting:
        term = waiting.pop(0)
        if tree.unsigned(term)[1] == tree.Dots() and done and waiting:
            if found := finder.joined(done, waiting):
                done, term, waiting = found
            elif found := finder.joined(waiting[::-1], done[::-1]):  # from the highest power down
                done, term, waiting = found[2][::-1], found[1], found[0][::-1]
        done.append(term)
    return tree.summed(done)


@dataclass(frozen=True)
class _Finder:
    index: str
    plain: Callable[[Node], Node]

    def is_same(self, first: Node, second: Node) -> bool:
        one, other = (tree.unsigned(_folded(tree.ungrouped(self.plain(term)))) for term in (first, second))
        return one[0] == other[0] and Counter(tree.factors_of(one[1])) == Counter(tree.factors_of(other[1]))

    def candidates(self, first: Node, last: Node) -> Iterator[Run]:
        """The runs that end in the last term, and of which one name starts as in the first."""
        for name in tree.names(last):
            for size in filter(str.isalpha, indices.pieces(name)):
                if (place := place_of(name, size)) is None:
                    continue
                shift = place[1].constant if place[1].names == (size,) else 0  # β_{p-1} is β_j at j = p - 1
                body = at(last, size, Count.letter(self.index) - shift)
                for start in filter(None, (position(name, size, other) for other in tree.names(first))):
                    yield Run(body, self.index, start + shift, Count.letter(size) + shift)

    def joined(self, before: list[Node], after: list[Node]) -> tuple[list[Node], Node, list[Node]] | None:
        """The run across an ellipsis, between the terms that it leaves on each side."""
        earlier = Run.of(before[-1])  # as in x_1 + ... + x_j + ... + x_p
        first = earlier.term(earlier.upper) if earlier else before[-1]
        fitting = (run for run in self.candidates(first, after[0]) if self.is_same(run.term(run.lower), first))
        run = next((run for run in fitting if not run.upper.is_at_most(run.lower - 1)), None)
        if run is None or (earlier and not self.is_same(earlier.body, run.body)):
            return None
        lower, upper, before, after = earlier.lower if earlier else run.lower, run.upper, before[:-1], after[1:]
        while before and self.is_same(before[-1], run.term(lower - 1)):
            lower, before = lower - 1, before[:-1]
        while after and self.is_same(after[0], run.term(upper + 1)):
            upper, after = upper + 1, after[1:]
        if before and any(self.is_same(before[-1], run.term(lower - step)) for step in range(2, 6)):
            return None  # it may count in steps
        return before, replace(run, lower=lower, upper=upper).node, after
