"""What a proof may take for granted, and what a counterexample must respect."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

from symreg.algebra import letters, operators
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

ANY_NAME = "*"


class Source(Enum):
    STATED = auto()  # given outright
    PROSE = auto()  # met in the text before, so that it may no longer hold
    DEFAULT = auto()  # what the letters usually mean
    IMPLIED = auto()  # by the notation, or by another assumption; it is never reported


class Property(Enum):
    RANDOM = auto()
    FIXED = auto()
    ERROR = auto()  # a model's error term
    PREDICTOR = auto()
    PARAMETER = auto()
    INDEPENDENT = auto()  # of each other
    SAMPLE = auto()  # independent from one observation to the next
    DEPENDENT = auto()
    IDENTICAL = auto()  # in distribution
    UNEQUAL = auto()  # in variance
    NORMAL = auto()
    BINARY = auto()
    NUMBER = auto()
    VECTOR = auto()
    MATRIX = auto()
    ARRAY = auto()  # a vector or a matrix
    DIAGONAL = auto()


# These say what a name is, or deny a default. A proof must respect them, but does not rest on them.
_DESCRIPTIVE = frozenset(
    Property[name] for name in ("RANDOM", "ERROR", "PREDICTOR", "PARAMETER", "DEPENDENT", "UNEQUAL", "MATRIX", "ARRAY")
)
_OF_SHAPE = frozenset(Property[name] for name in ("NUMBER", "VECTOR", "MATRIX", "ARRAY", "DIAGONAL"))


@dataclass(frozen=True)
class Assumption:
    """A property of some names, or relations such as s > 0, Var(X) = s² and QᵀQ = I."""

    sentence: str
    source: Source = Source.STATED
    property: Property | None = None
    names: tuple[str, ...] = ()
    relations: tuple[Node, ...] = ()

    @staticmethod
    def that(relation: Node, source: Source = Source.STATED) -> Assumption:
        return Assumption(printing.text(relation).replace("`pi`", "pi"), source, relations=(relation,))

    @staticmethod
    def implied(property: Property, *names: str) -> Assumption:
        return Assumption("", Source.IMPLIED, property, names)

    @cached_property
    def is_about_moments(self) -> bool:
        return any(map(operators.has_moments, self.relations))

    @cached_property
    def is_about_chance(self) -> bool:
        """Whether it matters only inside E, Var and Cov."""
        return self.is_about_moments or not (self.relations or self.property in _OF_SHAPE)

    @cached_property
    def is_premise(self) -> bool:
        """Whether a proof can rest on it, so that it is worth trying without."""
        return self.source is not Source.IMPLIED and self.property not in _DESCRIPTIVE

    def covers(self, name: str) -> bool:
        if self.property in _OF_SHAPE:
            return name.replace("bm", "") in (own.replace("bm", "") for own in self.names)
        return any(covers(own, name) for own in self.names)


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """The variable that a name is one observation, the vector or the mean of: x_1 for x_{1i}, and x for x̄."""
    own = names.parts(indices.without_index(name, operators.indices_in(name)))
    subscript = "" if operators.indices_in(own.id) else own.subscript  # that of x_{t-1}
    return names.Parts(own.stem, tuple(a for a in own.accents if a not in ("bm", "bar")), subscript).id


@lru_cache(maxsize=4096)
def covers(subject: str, name: str) -> bool:
    """Whether what is said of one name is said of another. What is said of x or x_i is said of x_1 and x̄."""
    if subject == ANY_NAME or "bar" in names.parts(subject).accents:
        return subject in (ANY_NAME, name)
    own = family(name)
    return family(subject) in (own, replace(names.parts(own), subscript="").id)


@dataclass(frozen=True)
class Assumptions:
    """``is_complete`` is false in prose, which may say more in words, so that a counterexample must be ordinary."""

    all: tuple[Assumption, ...] = ()
    is_complete: bool = True
    may_refute: bool = True

    def __iter__(self) -> Iterator[Assumption]:
        return iter(self.all)

    def plus(self, others: Iterable[Assumption]) -> Assumptions:
        return replace(self, all=tuple(dict.fromkeys((*self.all, *others))))

    def minus(self, others: Iterable[Assumption]) -> Assumptions:
        dropped = set(others)
        return replace(self, all=tuple(each for each in self.all if each not in dropped))

    def where(self, is_kept: Callable[[Assumption], bool]) -> Assumptions:
        return replace(self, all=tuple(filter(is_kept, self.all)))

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(relation for each in self.all for relation in each.relations))

    @cached_property
    def premises(self) -> tuple[Assumption, ...]:
        return tuple(each for each in self.all if each.is_premise)

    @property
    def stated(self) -> tuple[Assumption, ...]:
        return tuple(each for each in self.all if each.source is Source.STATED)

    def saying(self, name: str, *properties: Property) -> Assumption | None:
        """The last assumption that gives a name one of some properties."""
        return next((each for each in reversed(self.all) if each.property in properties and each.covers(name)), None)

    def has(self, name: str, *properties: Property) -> bool:
        return self.saying(name, *properties) is not None

    def is_error(self, name: str) -> bool:
        is_plain = set(names.parts(name).accents) <= {"bm", "bar"}
        return is_plain and (letters.stem(name) == letters.ERROR or self.has(name, Property.ERROR))

    def is_described(self, name: str) -> bool:
        """Whether the author has said what a name is, so that its letter no longer matters."""
        equations = (own for each in self.stated if not each.is_about_moments for own in each.relations)
        return any(each.covers(name) for each in self.stated) or (name[0].isupper() and name in tree.names(*equations))

    def bearing_on(self, *nodes: Node) -> Assumptions:
        """Those about a name in the nodes, or about a name that a relation links to one."""
        if not self.all:
            return self
        variables, kept = set(tree.names(*nodes)), set[Assumption]()
        is_random = any(map(operators.has_moments, nodes))
        while found := [each for each in self.all if each not in kept and _bears(each, variables, is_random)]:
            kept.update(found)
            variables.update(tree.names(*(relation for each in found for relation in each.relations)))
        return self.where(kept.__contains__)

    def needed_for(self, holds: Callable[[Assumptions], bool], among: Iterable[Assumption]) -> tuple[Assumption, ...]:
        """Some premises with which a claim holds, without those that it can spare. Defaults are dropped first."""
        candidates = sorted(among, key=lambda each: each.source is not Source.DEFAULT)
        if not candidates or holds(self.minus(candidates)):
            return ()
        kept = self
        for each in candidates if len(candidates) > 1 else ():
            if holds(weaker := kept.minus([each])):
                kept = weaker
        return tuple(each for each in kept if each in candidates)


def _bears(assumption: Assumption, variables: set[str], is_random: bool) -> bool:
    if assumption.is_about_moments:
        subjects = operators.subjects(*assumption.relations)
        return is_random and not set(map(letters.stem, subjects)).isdisjoint(map(letters.stem, variables))
    if assumption.is_about_chance and not is_random:
        return False
    is_related = not variables.isdisjoint(tree.names(*assumption.relations))
    return is_related or any(map(assumption.covers, variables))


NO_ASSUMPTIONS = Assumptions()
