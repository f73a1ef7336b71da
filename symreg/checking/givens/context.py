"""The definitions and conditions in force where a formula is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from symreg.algebra import operators, samples
from symreg.algebra.assuming import consequences, letters
from symreg.algebra.assuming.assumptions import Assumption, Property, Source
from symreg.checking.givens.block import Block
from symreg.errors import Span
from symreg.notation import equations, names, tree
from symreg.notation.equations import Equation
from symreg.notation.reading.scope import Scope
from symreg.notation.tree import Node
from symreg.units import Unit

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
    assumption: Assumption | None = field(default=None, compare=False)  # set if it is a fact about a conditional mean
    error: str | None = field(default=None, compare=False)  # a model's, which its mean leaves out


def with_pi_as_name(node: Node) -> Node:
    return tree.Name("pi", span=node.span) if node == tree.Constant("pi") else node.map(with_pi_as_name)


def function_key(head: str) -> Node:
    return tree.Call(head, ())


def mean_key(response: Node) -> Node:
    return tree.Call("mean of", (tree.ungrouped(response),))


@dataclass
class Context:
    definitions: dict[Node, list[Definition]] = field(default_factory=dict)
    assumptions: dict[Assumption, None] = field(default_factory=dict)  # a set, in order
    indices: frozenset[str] = frozenset()
    factors: frozenset[str] = frozenset()  # letters that are known to be names, so that HX is a product
    in_sentence: Callable[[], Mapping[str, Node]] = dict  # the values that plainly go with the present formula
    block: Block = field(default_factory=Block)

    def find(self, key: Node, age: int = 0) -> Definition | None:
        """The newest definition, or one so many older where there is one."""
        known = self.definitions.get(key)
        return known[min(age, len(known) - 1)] if known else None

    def just_stated(self, quantity: Node) -> list[Node]:
        """The numbers that the prose has given a quantity shortly before, the latest first."""
        return []

    def assume(self, *assumptions: Assumption) -> None:
        self.assumptions.update(dict.fromkeys(assumptions))

    @property
    def conditions(self) -> list[Assumption]:
        """The relations that were given outright."""
        return [each for each in self.assumptions if each.source is Source.STATED and each.relations]

    @property
    def errors(self) -> list[str]:
        """The names of the given models' error terms, or else the usual one."""
        own = [name for each in self.assumptions if each.property is Property.ERROR for name in each.names]
        return list(dict.fromkeys(own)) or [letters.ERROR]

    @property
    def ones(self) -> frozenset[str]:
        """The σ of σ = 1 and of σ² = 1, and the V of V = I."""
        values = (tree.ONE, tree.Name("I"), tree.Name("I_n"))
        keys = (key for key, known in self.definitions.items() if any(each.formula in values for each in known))
        return frozenset(tree.names(*keys))

    def state_moment(self, moment: Node, value: Node, source: Source) -> Assumption:
        """Record a fact such as Var(X) = s², in place of any earlier one for that moment."""
        moment = tree.ungrouped(moment)
        for old in [each for each in self.assumptions if each.source in (Source.PROSE, source) and each.relations]:
            if old.relations[0].children[0] == moment and getattr(old.relations[0], "relations", ()) == ("=",):
                del self.assumptions[old]
        self.assume(fact := Assumption.that(tree.Comparison((moment, value), ("=",)), source))
        return fact

    def record(self, key: Node, definition: Definition) -> None:
        older = [] if definition.is_firm else self.definitions.get(key, [])
        older = [old for old in older if old.formula != definition.formula]
        self.definitions[key] = [definition, *older[: REMEMBERED - 1]]

    def define(self, label: Node, formula: Node, base: Definition) -> None:
        """Record ``label = formula``. ``base`` supplies all but the formula."""
        formula = samples.with_limits(formula)
        label = with_pi_as_name(label) if label == tree.Constant("pi") else label
        if operators.moment_of(tree.bare(label)):
            fact = self.state_moment(label, formula, Source.STATED if base.is_firm else Source.PROSE)
            base = replace(base, assumption=fact)
        self.assume(*consequences.of_definition(label, formula, Source.IMPLIED if base.is_firm else Source.PROSE))
        equation = equations.take_apart(label, formula)
        is_general = isinstance(label, tree.Call) and bool(equation.parameters)
        if not is_general or (base.is_firm and not _is_function(equation, is_firm=True)):
            self.record(tree.ungrouped(label), replace(base, formula=formula, parameters=_predictors(formula)))
        is_indexed_alone = (
            isinstance(label, tree.Name) and equation.left == label and equation.indices and equation.mean != formula
        )
        if (tree.names(equation.mean) or equation.parameters) and not (is_indexed_alone and equation.error is None):
            self.define_mean(equation, base)

    def define_mean(self, equation: Equation, base: Definition, predictors: tuple[str, ...] = ()) -> None:
        """Record a model or a function: what its left side stands for, and the mean of its response."""
        left = equation.left
        parameters = predictors or equation.parameters or _predictors(equation.mean)
        mean = replace(base, formula=equation.mean, parameters=parameters, is_fitted=equation.is_fitted)
        self.indices |= equation.indices
        if equation.error is not None and base.is_firm:
            self.assume_roles(equation, equation.error, predictors)
        if isinstance(left, tree.Call) and left.head != "hat" and not equations.is_expectation(left):
            is_whole = len(equation.parameters) == len(left.arguments) and not left.given and not left.primes
            if is_whole and (predictors or _is_function(equation, is_firm=base.is_firm)):
                self.record(function_key(left.head), mean)
        elif not equations.is_expectation(left):
            whole = equation.mean if equation.error is None else tree.Sum((equation.mean, equation.error))
            self.record(tree.ungrouped(left), replace(mean, formula=whole))
        if equation.response is not None and not isinstance(left, tree.Derivative):
            error = equation.error.id if isinstance(equation.error, tree.Name) else None
            self.record(mean_key(equation.response), replace(mean, error=error))

    def assume_roles(self, equation: Equation, error: Node, predictors: tuple[str, ...]) -> None:
        """Note which names of a model are its parameters, its predictors and its error."""
        meanings = (known.formula for name in tree.names(equation.mean) if (known := self.find(tree.Name(name))))
        random = letters.DISTURBANCES.union(map(letters.letter, tree.names(equation.left)))  # and a lagged response
        for name in tree.names(equation.mean, *meanings):
            if letters.letter(name) not in random:
                is_parameter = names.looks_like_coefficient(name) and name not in predictors
                self.assume(Assumption.implied(Property.PARAMETER if is_parameter else Property.PREDICTOR, name))
        self.assume(Assumption.implied(Property.ERROR, *tree.names(error)))

    def copy(self) -> Self:
        return replace(
            self,
            definitions=dict(self.definitions),
            assumptions=dict(self.assumptions),
            block=self.block.copy(),
        )

    def scope(self, *, latex: bool = False) -> Scope:
        stated = [each for each in self.assumptions if each.source is Source.STATED]
        values = {name for each in stated for name in (*each.names, *tree.names(*each.relations))}
        functions = set()
        for key, known in self.definitions.items():
            if isinstance(key, tree.Derivative) and not key.variables:
                continue  # the forms of a function, kept only for differentiating it
            if isinstance(key, tree.Call) and not key.arguments:
                functions.add(key.head)
            own = set(tree.names(key, known[0].formula))
            values |= own if known[0].is_firm else own - {"e", "pi", "T", "d"}  # a residual e does not unseat Euler's
        for key, known in self.definitions.items():
            if isinstance(key, tree.Name) and known[0].is_firm:
                functions.discard(key.id)
        return Scope(frozenset((values | self.factors) - functions), frozenset(functions), latex=latex)


def _is_function(equation: Equation, *, is_firm: bool) -> bool:
    """Whether a left side stands for any argument, as in m(x) = 2x, or for one, as in Var(X) = s² and g(a) = 0."""
    left = equation.left
    if not isinstance(left, tree.Call) or not equation.parameters:
        return False
    if equations.is_expectation(left):
        return True
    used = set(equation.parameters) & set(tree.names(equation.mean))
    if left.head in letters.OPERATORS and (is_firm or left.head != "sigma"):
        return (
            is_firm and left.head in letters.ALSO_FUNCTIONS and bool(used) and not operators.has_moments(equation.mean)
        )
    is_constant = len(left.head) == 1 and set(equation.parameters) <= letters.ARGUMENTS
    return (bool(used) or is_constant) if is_firm else used == set(equation.parameters)


def _predictors(formula: Node) -> tuple[str, ...]:
    return tuple(name for name in tree.names(formula) if not names.looks_like_coefficient(name))
