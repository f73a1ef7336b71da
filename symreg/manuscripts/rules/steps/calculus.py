r"""A derivative, an integral or a value between limits is worked out wrongly.

The function must be written out in the step, and the result must hold the same names. One that is set equal to a
number, as in ∫ cx dx = 1, is an equation to solve. A wrong number is an error, and so is a formula that one change
would mend. Most other faults are warnings.
"""

from __future__ import annotations

from symreg.checking import chain_labels
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.verdicts import Finding, unchecked
from symreg.manuscripts.claims.claim import Claim
from symreg.notation import tree

FAULTY = (
    r"So $\int_0^2 3x^2 \, dx = 12$.",
    r"Then $\frac{\partial}{\partial b} \sum (y_i - b x_i)^2 = -2 \sum (y_i - b x_i)$.",
)
SOUND = (r"We need $\int_0^2 c x \, dx = 1$.", r"The median has $\int_0^m 2x \, dx = \int_m^1 2x \, dx$.")

_OPERATIONS = (tree.Derivative, tree.Integral, tree.At)


def is_worked_here(claim: Claim) -> bool:
    """Whether the step itself shows all that is differentiated or integrated."""
    has_operation = any(tree.contains(side, *_OPERATIONS) for side in claim.sides)
    return has_operation and not claim.has_moments and not claim.link().used


def judge(claim: Claim) -> Finding | None:
    if not is_worked_here(claim):
        return None
    link = claim.link()
    if any(tree.contains(side, tree.Call, *_OPERATIONS) for side in (link.left, link.right)):
        return None
    if is_numeric(link.left) and is_numeric(link.right):
        return link.judged()
    if tree.contains(link.right, tree.Transpose) and not tree.contains(claim.sides[0], tree.Transpose):
        return None  # y' may be the derivative of y
    has_two = all(tree.contains(side, tree.Derivative, tree.Integral) for side in claim.sides)
    has_same_names = chain_labels.stems(link.left) == chain_labels.stems(link.right) != set()
    is_result = has_same_names and not has_two and not any(map(chain_labels.is_simple, claim.sides))
    return claim.as_identity if is_result else None


def left_open(claim: Claim) -> Finding | None:
    """An integral within a longer chain is a step, even where it is not decided."""
    return None if claim.is_alone else unchecked("it rests on a definition or a value that is not given here")
