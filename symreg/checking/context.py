"""The definitions and conditions in force where a formula is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symreg.algebra import samples
from symreg.errors import Span
from symreg.notation import equations, names, tree
from symreg.notation.equations import Equation
from symreg.notation.scope import Scope
from symreg.notation.tree import Node
from symreg.units import Unit

# What the prose says of one argument of these says nothing of another.
_OPERATORS = frozenset(
    {"P", "Pr", "p", "E", "Var", "var", "V", "Cov", "cov", "SE", "se", "SD", "sd", "tr", "mean", "median", "mode"}
)
REMEMBERED = 3  # definitions of one name, for prose that compares models


@dataclass(frozen=True)
class Definition:
    formula: Node
    parameters: tuple[str, ...] = ()
    span: Span | None = None
    is_firm: bool = True  # given outright, and not merely met in the prose before
    is_fitted: bool = False
    unit: Unit | None = None
    units: Mapping[str, Unit] = field(default_factory=dict)
    place: int = 0


def function_key(head: str) -> Node:
    return tree.Call(head, ())


def mean_key(response: Node) -> Node:
    return tree.Call("mean of", (tree.ungrouped(response),))


@dataclass
class Context:
    """``place`` says where the reader is, in whatever measure the caller likes."""

    definitions: dict[Node, list[Definition]] = field(default_factory=dict)
    conditions: list[Node] = field(default_factory=list)
    indices: frozenset[str] = frozenset()
    fixed: frozenset[str] = frozenset()  # the predictors of a given model, which are not random
    place: int = 0
    constraints: tuple[tuple[int, frozenset[str]], ...] = ()  # where the prose gave a value to a sum, and of what
    results: dict[Fraction, tuple[int, Node]] = field(default_factory=dict)  # where and how each was worked out
    in_sentence: Callable[[], Mapping[str, Node]] = dict  # the values that plainly go with the present formula

    def find(self, key: Node, age: int = 0) -> Definition | None:
        """The newest definition, or one so many older where there is one."""
        known = self.definitions.get(key)
        return known[min(age, len(known) - 1)] if known else None

    def record(self, key: Node, definition: Definition) -> None:
        older = [] if definition.is_firm else self.definitions.get(key, [])
        older = [old for old in older if old.formula != definition.formula]
        self.definitions[key] = [replace(definition, place=self.place), *older[: REMEMBERED - 1]]

    def define(self, label: Node, formula: Node, base: Definition) -> None:
        """Record ``label = formula``. ``base`` supplies all but the formula."""
        formula = samples.with_limits(formula)
        equation = equations.take_apart(label, formula)
        if not isinstance(label, tree.Call) or not equation.parameters:
            self.record(tree.ungrouped(label), replace(base, formula=formula, parameters=_predictors(formula)))
        is_indexed_alone = (
            isinstance(label, tree.Name) and equation.left == label and equation.indices and equation.mean != formula
        )
        if (tree.names(equation.mean) or equation.parameters) and not (is_indexed_alone and equation.error is None):
            self.define_mean(equation, base)

    def define_mean(self, equation: Equation, base: Definition, predictors: tuple[str, ...] = ()) -> None:
        left = equation.left
        parameters = predictors or equation.parameters or _predictors(equation.mean)
        mean = replace(base, formula=equation.mean, parameters=parameters, is_fitted=equation.is_fitted)
        self.indices |= equation.indices
        if equation.error is not None and base.is_firm:
            meanings = (known.formula for name in tree.names(equation.mean) if (known := self.find(tree.Name(name))))
            self.fixed |= frozenset(tree.names(equation.mean, *meanings))
        if isinstance(left, tree.Call) and left.head != "hat" and not equations.is_expectation(left):
            is_function = base.is_firm or (
                set(equation.parameters) <= set(tree.names(equation.mean)) and left.head not in _OPERATORS
            )
            if is_function and len(equation.parameters) == len(left.arguments) and not left.given and not left.primes:
                self.record(function_key(left.head), mean)
        elif not equations.is_expectation(left):
            whole = equation.mean if equation.error is None else tree.Sum((equation.mean, equation.error))
            self.record(tree.ungrouped(left), replace(mean, formula=whole))
        if equation.response is not None and not isinstance(left, tree.Derivative):
            self.record(mean_key(equation.response), mean)

    def copy(self) -> Context:
        return replace(
            self, definitions=dict(self.definitions), conditions=list(self.conditions), results=dict(self.results)
        )

    def forget_since(self, place: int) -> None:
        for key, known in list(self.definitions.items()):
            self.definitions[key] = [
                definition for definition in known if definition.is_firm or definition.place < place
            ]
        self.forget(0)

    def record_result(self, result: tree.Number, working: Node) -> None:
        self.results.pop(result.value, None)
        self.results[result.value] = self.place, working

    def with_working(self, node: Node) -> Node:
        """A node with each recent result replaced by the arithmetic that gave it."""
        if isinstance(node, tree.Number) and node.value in self.results:
            return tree.Group(self.results[node.value][1])
        return node.map(self.with_working)

    def stated(self, variables: tuple[str, ...], within: int) -> dict[str, Node]:
        """The numbers that the prose has just given to some variables."""
        found = {name: self.find(tree.Name(name)) for name in variables}
        near = {name: each for name, each in found.items() if each and self.place - each.place <= within}
        return {name: tree.Group(each.formula) for name, each in near.items() if not tree.names(each.formula)}

    def forget(self, before: int) -> None:
        """Drop what the prose defined before a place."""
        while self.results and next(iter(self.results.values()))[0] < before:
            del self.results[next(iter(self.results))]
        self.constraints = tuple(each for each in self.constraints if each[0] >= before)
        for key, known in list(self.definitions.items()):
            known[:] = [definition for definition in known if definition.is_firm or definition.place >= before]
            if not known:
                del self.definitions[key]

    def scope(self, *, latex: bool = False) -> Scope:
        values: set[str] = set(tree.names(*self.conditions))
        functions = set()
        for key, known in self.definitions.items():
            if isinstance(key, tree.Call) and not key.arguments:
                functions.add(key.head)
            own = set(tree.names(key, known[0].formula))
            values |= own if known[0].is_firm else own - {"e", "pi", "T", "d"}  # a residual e does not unseat Euler's
        for key, known in self.definitions.items():
            if isinstance(key, tree.Name) and known[0].is_firm:
                functions.discard(key.id)
        return Scope(frozenset(values - functions), frozenset(functions), latex=latex)


def _predictors(formula: Node) -> tuple[str, ...]:
    return tuple(name for name in tree.names(formula) if not names.looks_like_coefficient(name))
