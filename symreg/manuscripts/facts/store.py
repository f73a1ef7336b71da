"""All that a file states, in order. What holds at a place is a query, so nothing is ever taken out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.algebra import operators
from symreg.algebra.assuming.assumptions import Assumption
from symreg.checking.givens.context import REMEMBERED, Context, Definition
from symreg.checking.givens.given import add_given, add_text
from symreg.checking.judging.arithmetic import is_numeric
from symreg.errors import Span
from symreg.notation import tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

if TYPE_CHECKING:
    from symreg.checking.givens.given import Given

_MOST_IN_SCOPE, _MOST_MODELS = 300, 6
_JUST_STATED = 400  # characters of prose


@dataclass(frozen=True)
class Position:
    distance: int = 0  # characters of prose from the start of the file, without spaces
    section: int = 0
    item: int = 0  # the exercise or numbered item. It is 0 before the first of a section.
    formulas: int = 0  # from the start of the file


@dataclass(frozen=True)
class Defined:
    """With no definition, it withdraws the earlier ones."""

    key: Node
    definition: Definition | None
    indices: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Rounded:
    """A printed result, and the arithmetic that gave it."""

    value: Fraction
    working: Node


Content = Defined | Rounded | Assumption | Statement  # a statement is a relation such as QᵀQ = I


@dataclass(frozen=True)
class Fact:
    position: Position
    content: Content


@dataclass
class InScope(Context):
    """The facts that hold at one formula. What the formula itself states collects in ``learnt``."""

    ages: dict[Node | Assumption, int] = field(default_factory=dict)  # characters since a key or an assumption
    formulas_since: dict[Node, int] = field(default_factory=dict)  # a key was last defined
    relations: list[Statement] = field(default_factory=list)
    results: dict[Fraction, Node] = field(default_factory=dict)
    models: Sequence[Defined] = ()  # the latest fitted equations, from anywhere before
    learnt: list[Content] = field(default_factory=list)

    def record(self, key: Node, definition: Definition) -> None:
        super().record(key, definition)
        self.ages[key] = self.formulas_since[key] = 0
        self.learnt.append(Defined(key, definition, self.indices))

    def assume(self, *assumptions: Assumption) -> None:
        super().assume(*assumptions)
        self.ages.update(dict.fromkeys(assumptions, 0))
        self.learnt += assumptions

    def record_result(self, result: Rounded) -> None:
        self.results[result.value] = result.working
        self.learnt.append(result)

    def record_relation(self, statement: Statement) -> None:
        self.relations.insert(0, statement)
        self.learnt.append(statement)

    def copy(self) -> InScope:
        own = super().copy()
        own.ages, own.formulas_since = dict(own.ages), dict(own.formulas_since)
        return replace(own, relations=list(own.relations), results=dict(own.results), learnt=[])

    def with_working(self, node: Node) -> Node:
        """A node with each recent result replaced by the arithmetic that gave it."""
        if isinstance(node, tree.Number) and node.value in self.results:
            return tree.Group(self.results[node.value])
        return node.map(self.with_working)

    def just_stated(self, quantity: Node) -> list[Node]:
        if self.ages.get(quantity, 0) > _JUST_STATED:
            return []
        return [own.formula for own in self.definitions.get(quantity, ()) if is_numeric(own.formula)]

    def values_within(self, characters: int, variables: Sequence[str]) -> dict[str, Node]:
        """The numbers that some variables have just been given."""
        near = {
            name: self.find(tree.Name(name)) for name in variables if self.ages.get(tree.Name(name), 0) <= characters
        }
        return {name: tree.Group(own.formula) for name, own in near.items() if own and not tree.names(own.formula)}

    def _recall(self, content: Content, age: int, formulas: int) -> None:
        """Facts are recalled from the latest back, so one yields to those that are here already."""
        match content:
            case Defined(key, Definition() as definition):
                known = self.definitions.get(key, [])
                is_new = all(not own.is_firm and own.formula != definition.formula for own in known)
                if is_new and len(known) < REMEMBERED:
                    self.definitions[key] = [*known, definition]
                    self.ages.setdefault(key, age)
                    self.formulas_since.setdefault(key, formulas)
                self.indices |= content.indices
            case Rounded(value, working):
                self.results.setdefault(value, working)
            case Statement():
                self.relations.append(content)
            case Assumption():
                self.ages.setdefault(content, age)


@dataclass(frozen=True)
class Moment:
    """A store as it stood at one place, when it had ``count`` of its facts."""

    facts: Sequence[Fact] = field(repr=False)
    count: int
    position: Position
    reach: int
    given: Context
    models: Sequence[Defined]

    def _in_reach(self) -> Iterator[Fact]:
        """Those of this section, but for other exercises, from the latest back."""
        here = self.position
        for fact in reversed(self.facts[max(0, self.count - _MOST_IN_SCOPE) : self.count]):
            if fact.position.section != here.section or here.distance - fact.position.distance > self.reach:
                return
            if fact.position.item in (0, here.item):
                yield fact

    def in_scope(self) -> InScope:
        given = self.given
        found = InScope(dict(given.definitions), indices=given.indices, factors=given.factors, models=self.models)
        withdrawn: set[Node] = set()
        for fact in self._in_reach():
            if isinstance(own := fact.content, Defined) and (own.definition is None or own.key in withdrawn):
                withdrawn.add(own.key)
            else:
                here, there = self.position, fact.position
                found._recall(own, here.distance - there.distance, here.formulas - there.formulas)
        assumed = [each for each in found.ages if isinstance(each, Assumption)]
        latest = {_moment_of(each) or each: each for each in (*reversed(assumed), *given.assumptions)}
        found.assumptions = dict.fromkeys((*given.assumptions, *latest.values()))
        return found


class Store:
    def __init__(self, given: Given, reach: int) -> None:
        self.reach, self.always_given = reach, given
        self.position = Position()
        self.facts: list[Fact] = []
        self.models: list[Defined] = []
        self.level = 0  # of the present section
        self.comments: list[tuple[int, Span]] = []  # what they give, each with the level of its section
        self.given = self._given()

    def _given(self) -> Context:
        add_given(self.always_given, context := Context())
        for _, span in self.comments:
            add_text(span, context, latex=False)
        return context

    def advance(self, characters: int) -> None:
        self.position = replace(self.position, distance=self.position.distance + characters)

    def start_formula(self) -> None:
        self.position = replace(self.position, formulas=self.position.formulas + 1)

    def start_section(self, level: int) -> None:
        self.level, self.position = level, replace(self.position, section=self.position.section + 1, item=0)
        if (kept := [each for each in self.comments if each[0] < level]) != self.comments:
            self.comments = kept
            self.given = self._given()

    def start_item(self) -> None:
        self.position = replace(self.position, item=self.position.item + 1)

    def give(self, span: Span) -> None:
        """What a comment gives holds for the rest of its section, and for that section's subsections."""
        add_text(span, given := self.given.copy(), latex=False)
        self.given = given
        self.comments.append((self.level, span))

    def add(self, *contents: Content) -> None:
        self.facts += [Fact(self.position, content) for content in contents]
        models = [each for each in contents if isinstance(each, Defined) and _is_fitted_model(each)]
        self.models = [*models, *self.models][:_MOST_MODELS]

    def now(self) -> Moment:
        return Moment(self.facts, len(self.facts), self.position, self.reach, self.given, self.models)


def withdrawn(content: Content) -> Content:
    """A definition that holds on only part of the line is not used, and nor is any older one of its name."""
    return replace(content, definition=None) if isinstance(content, Defined) else content


def _moment_of(assumption: Assumption) -> Node | None:
    """The Var(X) of Var(X) = s², which a later value replaces."""
    match assumption.relations:
        case [tree.Comparison((left, _), ("=",))] if operators.moment_of(left):
            return left
    return None


def _is_fitted_model(fact: Defined) -> bool:
    formula = fact.definition and fact.definition.formula
    return isinstance(fact.key, tree.Call) and isinstance(formula, tree.Sum) and tree.contains(formula, tree.Number)
