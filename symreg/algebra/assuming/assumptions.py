"""What a proof may take for granted, and what a counterexample must respect."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache, partial

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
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
    EXOGENOUS = auto()  # what holds of an error holds given the predictors
    UNUSUAL = auto()  # something is said of it that may contradict any default
    CONSTRAINED = auto()  # something is said of it that a counterexample might break
    IMPLICIT = auto()  # it follows from what is given, as r does from r², in a way that test points miss
    VARIED = auto()  # a coefficient in a derivative, which is therefore not at its least-squares value
    NORMAL = auto()
    BOUNDED = auto()
    BINARY = auto()
    NUMBER = auto()
    VECTOR = auto()
    MATRIX = auto()
    ARRAY = auto()  # a vector or a matrix
    SQUARE = auto()
    INVERTIBLE = auto()
    DIAGONAL = auto()


# These say what a name is, or deny a default. A proof must respect them, but does not rest on them.
_DESCRIPTIVE = frozenset(
    {Property.RANDOM, Property.ERROR, Property.PREDICTOR, Property.PARAMETER, Property.MATRIX, Property.ARRAY}
    | {Property.DEPENDENT, Property.UNEQUAL, Property.UNUSUAL, Property.CONSTRAINED, Property.IMPLICIT}
)
_OF_SHAPE = frozenset(
    {
        Property.NUMBER,
        Property.VECTOR,
        Property.MATRIX,
        Property.ARRAY,
        Property.SQUARE,
        Property.INVERTIBLE,
        Property.DIAGONAL,
    }
)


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
        sentence = printing.text(relation).replace("`pi`", "pi")
        return Assumption(sentence, source, None, operators.subjects(relation), (relation,))

    @staticmethod
    def implied(property: Property, *names: str) -> Assumption:
        return Assumption("", Source.IMPLIED, property, names)

    @cached_property
    def is_about_moments(self) -> bool:
        return any(map(operators.has_moments, self.relations))

    @cached_property
    def is_about_chance(self) -> bool:
        """Whether it matters only inside E, Var and Cov."""
        of_values = (*_OF_SHAPE, Property.CONSTRAINED, Property.IMPLICIT, Property.VARIED)
        return self.is_about_moments or not (self.relations or self.property in of_values)

    @cached_property
    def is_premise(self) -> bool:
        """Whether a proof can rest on it, so that it is worth trying without."""
        return self.source is not Source.IMPLIED and self.property not in _DESCRIPTIVE

    def changed(self, change: Callable[[Node], Node]) -> Assumption:
        """With each relation changed, and the same sentence."""
        return replace(self, relations=tuple(map(change, self.relations))) if self.relations else self

    def covers(self, name: str) -> bool:
        if self.property in _OF_SHAPE:
            return letters.unbolded(name) in map(letters.unbolded, self.names)
        if self.property is Property.CONSTRAINED and (pair := samples.centred_letters(name)):
            return any(covers(own, each) for own in self.names for each in (name, *pair))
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
    if subject == ANY_NAME or letters.is_mean(subject):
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
        if self.has(name, Property.VARIED):
            return True
        equations = (own for each in self.stated if not each.is_about_moments for own in each.relations)
        return any(each.covers(name) and not each.is_about_moments for each in self.stated) or (
            name[0].isupper() and name in tree.names(*equations)
        )

    def restated_for(self, variables: Sequence[str]) -> Assumptions:
        """With each range that is stated for x_i, or for all of x, repeated for such names as x_1 and x_j."""
        found = []
        for each in (each for each in self.all if len(tree.names(*each.relations)) == 1 and not each.is_about_moments):
            (subject,) = tree.names(*each.relations)
            if each.property in (Property.BOUNDED, Property.BINARY) or operators.indices_in(subject):
                others = (name for name in variables if covers(subject, name) and not letters.is_mean(name))
                found += [each.changed(partial(tree.substitute, values={subject: tree.Name(name)})) for name in others]
        return self.plus(found)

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
    if assumption.property is Property.DEPENDENT and ANY_NAME not in assumption.names:
        return not set(map(letters.stem, assumption.names)).isdisjoint(map(letters.stem, variables))
    is_related = not variables.isdisjoint(tree.names(*assumption.relations))
    return is_related or any(map(assumption.covers, variables))


def shown(name: str) -> str:
    return "observations" if name == ANY_NAME else printing.text(tree.Name(name))


NO_ASSUMPTIONS = Assumptions()
