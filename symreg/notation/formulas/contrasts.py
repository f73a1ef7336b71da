"""Turn the terms of a '~' formula into columns, by the rules of R's terms.formula and model.matrix."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symreg.errors import LimitError
from symreg.notation import tree
from symreg.notation.formulas.formula_variables import Variable
from symreg.notation.indices import MAX_TERMS
from symreg.notation.tree import Node

Term = tuple[Node, ...]  # the factors of a product, which one coefficient multiplies


@dataclass(frozen=True)
class Effect:
    """A main effect or an interaction, which R calls a term. ``written`` puts effects in written order."""

    variables: tuple[Variable, ...]
    written: int

    @property
    def label(self) -> Node:
        """The product of its variables, with a polynomial as the list of its powers."""
        return tree.multiplied([tree.Tuple(v.columns) if v.columns[1:] else v.columns[0] for v in self.variables])


@dataclass(frozen=True)
class Coding:
    """The columns of a variable. A factor has one for each level, and its contrasts leave out ``reference``.

    If its effects sum to zero, each contrast is the column of a level less that of ``reference``.
    """

    columns: tuple[Node, ...]
    reference: Node | None = None
    sums_to_zero: bool = False

    @property
    def contrasts(self) -> tuple[Node, ...]:
        others = tuple(column for column in self.columns if column != self.reference)
        if self.reference is None or not self.sums_to_zero:
            return others
        return tuple(tree.Group(tree.difference(column, self.reference)) for column in others)

    @staticmethod
    def of_logical(truth: Node) -> Coding:
        """A factor whose levels are false and true."""
        falsity = tree.Group(tree.difference(tree.ONE, truth))
        return Coding((falsity, truth), falsity)

    @staticmethod
    def without_data(variable: Variable) -> Coding:
        return Coding.of_logical(variable.columns[0]) if variable.is_comparison else Coding(variable.columns)


def require_few(count: int) -> None:
    if count > MAX_TERMS:
        raise LimitError(f"a model is limited to {MAX_TERMS} terms", hint="Leave out the highest interactions.")


def columns_of(
    effects: Sequence[Effect], codings: Mapping[Variable, Coding], *, has_intercept: bool
) -> dict[Effect, list[Term]]:
    """The columns of each effect, given effects by degree and codings in order of first mention.

    Within an effect, a factor is coded by contrasts if an earlier effect holds all of the effect's other variables.
    Otherwise it has an indicator for every level, as the very first factor does when there is no intercept.
    A repeated column is left out.
    """
    found: dict[Effect, list[Term]] = {}
    earlier: list[set[Variable]] = [set()]
    seen = set()
    lacks_constant = not has_intercept
    for effect in effects:
        own = set(effect.variables)
        factors = [variable for variable, coding in codings.items() if coding.reference and variable in own]
        contrasted = {factor for factor in factors if any(own - {factor} <= other for other in earlier)}
        if factors and lacks_constant:
            contrasted.discard(factors[0])
            lacks_constant = False
        choices = [
            codings[each].contrasts if each in contrasted else codings[each].columns for each in effect.variables
        ]
        require_few(math.prod(map(len, choices)))
        found[effect] = []
        for product in itertools.product(*reversed(choices)):  # the first variable's columns vary fastest
            if (powers := frozenset(Counter(product).items())) not in seen:
                seen.add(powers)
                found[effect].append(product[::-1])
        require_few(len(seen))
        earlier.append(own)
    return found


def in_written_order(columns: Mapping[Effect, list[Term]], *, has_intercept: bool) -> tuple[Term, ...]:
    """The terms as they were written. The intercept is the empty term, and comes first."""
    terms = (term for effect in sorted(columns, key=lambda effect: effect.written) for term in columns[effect])
    return ((), *terms) if has_intercept else tuple(terms)
