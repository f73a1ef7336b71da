"""Which parts of a formula are random, and which of them are independent, under some assumptions."""

from __future__ import annotations

import itertools
from collections.abc import Sequence, Set

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Assumption, Assumptions, Property, covers
from symreg.algebra.matrices import roles
from symreg.algebra.moments import observations
from symreg.algebra.moments.observations import Position
from symreg.notation import equations, names, tree
from symreg.notation.tree import Node

Given = tuple[Node, ...]  # what stands after the bar of a conditional moment


def is_constant_letter(name: str, matrices: Set[str]) -> bool:
    """Whether the notation alone makes a name a constant, as it does the a and b of Var(aX + b)."""
    if letters.is_estimated(name) or letters.is_unit_effect(name):
        return False
    is_constant_matrix = name in matrices and letters.stem(name) in letters.CONSTANT_MATRICES
    return is_constant_matrix or letters.stem(name) in letters.CONSTANTS or name.startswith("1")


class Randomness:
    """``used`` gathers the assumptions that its answers rested on."""

    def __init__(self, assumptions: Assumptions, matrices: Set[str]) -> None:
        self.assumptions, self.matrices = assumptions, matrices
        self.used: dict[Assumption, None] = {}
        self.known: dict[str, bool] = {}

    def use(self, assumption: Assumption) -> None:
        self.used[assumption] = None

    def is_random_name(self, name: str) -> bool:
        if name not in self.known:
            said = self.assumptions.saying(name, Property.RANDOM, Property.FIXED)
            if operators.is_private(name):
                self.known[name] = False
            elif said is not None:
                self.use(said)
                self.known[name] = said.property is Property.RANDOM
            else:
                is_parameter = self.assumptions.has(name, Property.PARAMETER)
                self.known[name] = not (is_parameter or is_constant_letter(name, self.matrices))
        return self.known[name]

    def is_random(self, node: Node, given: Given = ()) -> bool:
        """Whether a node still varies once some things are given."""
        if given and _is_known(node, given):
            return False
        if isinstance(node, tree.Name):
            return self.is_random_name(node.id)
        if not (given or tree.contains(node, tree.Call)):
            return any([self.is_random_name(name) for name in tree.names(node)])  # noqa: C419 (each is noted as used)
        if not isinstance(node, tree.Call):
            return any(self.is_random(child, given) for child in node.children)
        if node.head == observations.DELTA:
            return False
        if operators.moment_of(node) or node.head in equations.PROBABILITIES:
            values = (each.sides[-1] if isinstance(each, tree.Comparison) else each for each in node.given)
            return any(self.is_random(value, given) for value in values)
        return not _is_fixed_function(node) or any(self.is_random(child, given) for child in node.children)

    def is_matrix(self, node: Node) -> bool:
        return not self.matrices.isdisjoint(tree.names(node)) or roles.holds_diagonal(node)

    def sources(self, node: Node) -> frozenset[str] | None:
        """The random names that a node is a function of, or None if it may vary with something else."""
        for part in tree.walk(node) if tree.contains(node, tree.Call) else ():
            if isinstance(part, tree.Call) and not (operators.moment_of(part) or _is_fixed_function(part)):
                return None
        return frozenset(filter(self.is_random_name, tree.names(node)))

    def are_apart(self, groups: Sequence[Node]) -> bool:
        """Whether some nodes fall into two sets that are stated to be independent of each other."""
        sources = [self.sources(node) for node in groups]
        for assumption in (each for each in self.assumptions if each.property is Property.INDEPENDENT):
            members = [_members(own, assumption) for own in sources]
            found = [own for own in members if own is not None]
            is_within_one = all(map(operators.indices_in, assumption.names)) and _has_one_subscript(assumption.names)
            if is_within_one and not _has_one_subscript([name for own in sources for name in own or ()]):
                continue  # that x_t is independent of u_t says nothing of x_{t+1}
            if len(found) == len(members) and _is_split(found):
                self.use(assumption)
                return True
        return False

    def is_sampled(self, name: str) -> bool:
        """Whether x_1 is an observation of x."""
        unnumbered = names.Parts(letters.stem(name), names.parts(name).accents).id
        return self.assumptions.is_error(name) or any(
            covers(subject, unnumbered) and operators.indices_in(subject)
            for each in self.assumptions
            for subject in (*each.names, *operators.subjects(*each.relations))
        )

    def position(self, node: Node) -> Position:
        """The one observation that a node varies with, or () if there is no such."""
        sources = None if tree.contains(node, tree.Series) else self.sources(node)
        if not sources or any(name in self.matrices or letters.is_mean(name) for name in sources):
            return ()
        found = {observations.position(name, is_sampled=self.is_sampled(name)) for name in sources}
        return found.pop() if len(found) == 1 else ()

    def sample_of(self, factors: Sequence[Node]) -> Assumption | None:
        """The assumption by which factors from different observations are independent."""
        sources = list(itertools.chain.from_iterable(self.sources(factor) or () for factor in factors))
        samples = (each for each in self.assumptions if each.property is Property.SAMPLE)
        return next((each for each in samples if all(map(each.covers, sources))), None)

    def is_about_predictors(self, given: Given) -> bool:
        """The classical assumptions hold given the predictors, and say nothing once a response is given."""
        own = tree.names(*(each.sides[0] if isinstance(each, tree.Comparison) else each for each in given))
        usual = letters.PREDICTORS | letters.PREDICTORS_BESIDE_ERRORS
        return all(letters.letter(name) in usual or self.assumptions.has(name, Property.PREDICTOR) for name in own)


def _is_fixed_function(call: tree.Call) -> bool:
    return letters.stem(call.head) in letters.FIXED_FUNCTIONS and not letters.is_estimated(call.head)


def _is_known(node: Node, given: Given) -> bool:
    """Whether the conditions fix a name. Given x, every x_i is known; given x_i, only that one is."""
    if node in given or not isinstance(node, tree.Name):
        return node in given
    wholes = [each.id for each in given if isinstance(each, tree.Name) and not names.parts(each.id).subscript]
    is_observation = bool(operators.indices_in(node.id)) or letters.is_mean(node.id)
    return is_observation and any(covers(whole, node.id) for whole in wholes)


def _members(sources: frozenset[str] | None, assumption: Assumption) -> set[str] | None:
    """Which of the independent variables some names belong to, or None if one belongs to none."""
    owners = [[own for own in assumption.names if _belongs(name, own, assumption)] for name in sources or ()]
    return {own[0] for own in owners} if owners and all(len(own) == 1 for own in owners) else None


def _belongs(name: str, subject: str, assumption: Assumption) -> bool:
    """In 'X_i and X_j are independent' each name stands for itself alone."""
    return name == subject or (name not in assumption.names and covers(subject, name))


def _has_one_subscript(variables: Sequence[str]) -> bool:
    return len({observations.position(name, is_sampled=True) for name in variables}) == 1


def _is_split(members: list[set[str]]) -> bool:
    joined = set(members[0])
    for _ in members:
        joined.update(*(own for own in members if own & joined))
    return any(own.isdisjoint(joined) for own in members)
