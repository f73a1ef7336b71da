"""Confirm the working of every key, without proving for each variant what all of them share."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

from symreg.algebra.calculus import differentiate
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.numeric.rounding import rounded_at
from symreg.checking.check import check_steps
from symreg.fronts.model import Model
from symreg.notation import tree
from symreg.working.steps import Rule, Steps, as_claims


@dataclass
class Confirmer:
    """The checker reads the first working of each shape back from its LaTeX.

    Working that differs from that only in its numbers has each line evaluated, and goes to the checker if one fails.
    """

    shapes: set[Hashable] = field(default_factory=set)

    def doubt(self, steps: Steps, given: Model | None, *, is_quoted: bool = False) -> str | None:
        """The first step that is not confirmed.

        Formulas that are quoted from the catalogue need only their arithmetic to hold: R = sqrt(R^2) is no identity.
        """
        shape = tuple((step.rule, step.sign, str(step.unit), _shape(step.left), _shape(step.right)) for step in steps)
        if shape in self.shapes and _lines_agree(steps):
            return None
        for step in check_steps(as_claims(steps), given=given).steps:
            if not (step.verdict.passes or step.finding.is_coarse or (is_quoted and _lines_agree(steps))):
                return f"{step.left} {step.relation} {step.right}"
        self.shapes.add(shape)
        return None


def _shape(node: tree.Node | None) -> Hashable:
    """A formula without its numbers, their signs and their brackets."""
    if node is None or not tree.names(node):
        return None
    return node.id if isinstance(node, tree.Name) else (type(node), *map(_shape, node.children))


def _lines_agree(steps: Steps) -> bool:
    """Whether each line has the value of the line above, at the step's values or else at an arbitrary point."""
    try:
        for before, step in itertools.pairwise(steps):
            is_stated = before.rule is Rule.DEFINE and step.rule is Rule.SUBSTITUTE and not step.at
            if step.left is not None or is_stated:
                continue  # it starts a chain, or takes its values from earlier ones
            above = before.right
            if isinstance(above, tree.Derivative) and not above.squared:
                above = reduce(differentiate, above.variables, above.operand)
            above = tree.substitute(above, tree.bracketed(dict(step.at)))
            point = {name: Fraction(101 + 36 * at, 67) for at, name in enumerate(tree.names(above, step.right))}
            value, own = evaluate(above, point), evaluate(step.right, point)
            printed = tree.unsigned(step.right)[1]
            if step.sign == "≈" and isinstance(printed, tree.Number) and isinstance(own, Fraction):
                if rounded_at(own, value, printed.places or 0) is None:
                    return False
            elif not intervals.overlap(value, own):
                return False
    except (UndefinedError, UndecidedError):
        return False
    return True
