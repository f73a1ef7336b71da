"""Decide a claimed identity of any kind: among numbers, sums or matrices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.algebra import estimates, identities, intervals, matrices, roles, samples, shapes
from symreg.algebra.outcomes import Outcome, Proved, Refuted, Undecided
from symreg.algebra.sums import SummingForms
from symreg.algebra.words import MatrixForms
from symreg.errors import LimitError
from symreg.notation import indices, tree
from symreg.notation.tree import Node

# Among the conditions, it says that there may be others, unstated, which a counterexample would break.
PROOF_ONLY = tree.Constant("unstated conditions")


def decide(left: Node, right: Node, conditions: Sequence[Node] = ()) -> Outcome:
    found = roles.roles_in(left, right, conditions)
    is_proof_only = PROOF_ONLY in conditions
    conditions = [condition for condition in conditions if not isinstance(condition, tree.Transpose | tree.Constant)]
    if found and found.matrices and (reason := shapes.why_undefined(found, left, right)):
        return Undecided(reason)
    if not (found and found.matrices) and (name := roles.scaled_in_bars(left, right, conditions)):
        return Undecided(f"it depends on whether {name} is a number or a matrix, whose determinant has its own rules")
    if is_proof_only:
        return identities.prove(left, right, conditions, MatrixForms(found, left, right) if found else SummingForms())
    if found is None:
        return _among_numbers(left, right, conditions)
    outcome = identities.prove(left, right, conditions, MatrixForms(found, left, right))
    if found.matrices:
        return outcome if isinstance(outcome, Proved) else matrices.refute(left, right, found) or outcome
    as_numbers = _among_numbers(left, right, conditions)
    if isinstance(as_numbers, Proved) and isinstance(outcome, Proved):
        return outcome
    has_determinant = any(
        isinstance(part, tree.Function) and part.name == "abs" for side in (left, right) for part in tree.walk(side)
    )
    if isinstance(as_numbers, Refuted) and not has_determinant and (as_matrices := matrices.refute(left, right, found)):
        return as_numbers if "I" not in found.unclear else as_matrices
    listed = ", ".join(sorted(found.unclear))
    return Undecided(f"it depends on whether {listed} are numbers or matrices; set matrices in bold, or give 'A > 0'")


def _among_numbers(left: Node, right: Node, conditions: Sequence[Node]) -> Outcome:
    outcome = identities.compare(left, right, conditions)
    if isinstance(outcome, Undecided) and any(tree.contains(side, tree.Series) for side in (left, right)):
        return _on_data(left, right, conditions) or outcome
    return outcome


def _refuted(left: Node, right: Node, *conditions: Node) -> Refuted | None:
    candidates = identities.points(tree.names(left, right, *conditions), count=10)
    return identities.refute(left, right, conditions, candidates, rounded_inputs=True)


def _on_data(left: Node, right: Node, conditions: Sequence[Node]) -> Refuted | Undecided | None:
    """Look for a small data set on which the sides differ."""
    if any(tree.contains(side, tree.Call, tree.Derivative, tree.Dots) for side in (left, right)):
        return None
    if any(map(samples.is_mean, indices.free_names(tree.Tuple((left, right))))):
        return Undecided("it is not known what a mean in it is the mean of")
    for size in (3, 2, 4):
        sizes: dict[str, Fraction] = {}
        try:
            whole = samples.at_size(tree.Tuple((left, right, *conditions)), size, sizes)
        except LimitError:
            continue
        if any(set(indices.pieces(name)) & set("ij") for name in tree.names(*whole.children[2:])):
            return None  # a condition on every observation
        readings = estimates.of_lines(tree.names(whole), size)
        outcomes = [_refuted(*tree.substitute(whole, fitted).children) for fitted in readings]
        if all(outcomes) and (refuted := outcomes[0]):
            point = {**sizes, **dict(sorted(refuted.point.items()))}
            values = (
                f"the left side is {intervals.shown(refuted.left)} and the right is {intervals.shown(refuted.right)}"
            )
            return replace(refuted, point=point, description=f"with {samples.described(point, size)}, {values}")
        if readings[0] and size == 4:
            return Undecided("it may rest on the least-squares equations; give the definitions of the estimates")
    return None
