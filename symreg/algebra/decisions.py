"""Decide a claimed identity of any kind: among numbers, sums or matrices."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from symreg.algebra import small_samples
from symreg.algebra.assuming import defaults, letters
from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumption, Assumptions, Property
from symreg.algebra.matrices import estimates, roles, shapes, small_matrices
from symreg.algebra.matrices.matrix_forms import MatrixForms
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.outcomes import Outcome, Proved, Refuted, Undecided
from symreg.algebra.proof import identities, powers
from symreg.algebra.proof.factoring import FactoringNormalForms
from symreg.algebra.proof.field import MAX_WORK
from symreg.algebra.proof.normal_form import NormalForms
from symreg.algebra.proof.sums import SummingForms
from symreg.errors import LimitError
from symreg.notation import indices, tree
from symreg.notation.tree import Node


def decide(left: Node, right: Node, stated: Assumptions = NO_ASSUMPTIONS) -> Outcome:
    """A proof with the premises that it needs, or a counterexample that meets all of them."""
    signs = defaults.signs((left, right), stated)
    assumptions = stated.plus(signs)
    outcome = _decided(left, right, assumptions)
    if signs and isinstance(outcome, Undecided) and outcome.reason == identities.NO_VALUES:
        return _with_premises(_decided(left, right, stated), left, right, stated, [])
    if stated.conditions and isinstance(outcome, Undecided) and _is_stuck(outcome):  # on a condition, perhaps
        plain = stated.where(lambda each: not each.relations)
        if _holds(left, right, plain):
            return _with_premises(Proved(), left, right, plain, [])
    return _with_premises(outcome, left, right, assumptions, signs)


def _is_stuck(outcome: Undecided) -> bool:
    """Whether a proof stopped at something that it does not understand."""
    return outcome.case is None and not outcome.reason.startswith((identities.NO_VALUE, identities.NO_VALUES))


def is_proved(left: Node, right: Node, assumptions: Assumptions = NO_ASSUMPTIONS) -> bool:
    """Whether there is a short proof."""
    return _holds(left, right, assumptions.plus(defaults.signs((left, right), assumptions)), MAX_WORK // 10)


@lru_cache(maxsize=256)
def _holds(left: Node, right: Node, assumptions: Assumptions, budget: int = MAX_WORK) -> bool:
    with suppress(LimitError):
        return isinstance(_decided(left, right, replace(assumptions, may_refute=False), budget), Proved)
    return False


def _with_premises(
    outcome: Outcome, left: Node, right: Node, assumptions: Assumptions, signs: list[Assumption]
) -> Outcome:
    """An outcome with the assumptions that it needs. The usual signs are all named, or none is."""

    def holds(weaker: Assumptions) -> bool:
        return _holds(left, right, weaker) and not _doubtful_bases(left, right, weaker)

    if isinstance(outcome, Refuted):
        return replace(outcome, assumptions=(*assumptions.stated, *signs))
    if isinstance(outcome, Undecided):
        is_signed = powers.has_bases(left, right) and outcome.reason.startswith(identities.NO_VALUE)
        return powers.decide(left, right, assumptions) or outcome if is_signed else outcome
    if bases := _doubtful_bases(left, right, assumptions):
        can_fail = assumptions.may_refute and (assumptions.is_complete or powers.between_bars(left, right))
        if can_fail and (refuted := powers.refute(left, right, assumptions)):
            return replace(refuted, assumptions=(*assumptions.stated, *signs))
        return Proved((*assumptions.premises, *map(defaults.positive, bases)))
    kept = assumptions.minus(signs) if signs and holds(assumptions.minus(signs)) else assumptions
    needed = kept.needed_for(holds, (each for each in kept.premises if each not in signs))
    return Proved((*needed, *(each for each in signs if each in kept.all)))


def _doubtful_bases(left: Node, right: Node, assumptions: Assumptions) -> list[Node]:
    has_bases = powers.has_bases(left, right)
    return powers.doubtful_bases(left, right, *_forms(left, right, assumptions)) if has_bases else []


def _forms(left: Node, right: Node, assumptions: Assumptions) -> tuple[NormalForms, Sequence[Node]]:
    """The normal forms that suit a claim, and the conditions that they have not taken in."""
    found = roles.roles_in(left, right, assumptions)
    if found is None:
        return SummingForms(), assumptions.conditions
    equations, conditions = found.parted(assumptions.conditions)
    return MatrixForms(found, equations, left, right), conditions


def _decided(left: Node, right: Node, assumptions: Assumptions, budget: int = MAX_WORK) -> Outcome:
    """Decide a claim as one about numbers, about matrices, or about names that could be either."""
    found = roles.roles_in(left, right, assumptions)
    if found and found.matrices:
        if reason := shapes.why_undefined(found, left, right):
            return Undecided(reason)
    elif name := roles.scaled_in_bars(left, right, assumptions):
        return Undecided(f"it depends on whether {name} is a number or a matrix, whose determinant has its own rules")
    if found is None and assumptions.may_refute:
        return _among_numbers(left, right, assumptions)
    forms, conditions = _forms(left, right, assumptions)
    forms.budget = budget
    outcome = identities.prove(left, right, conditions, forms)
    if found is None and isinstance(outcome, Undecided) and identities.may_factor(left, right, outcome):
        return identities.prove(left, right, conditions, FactoringNormalForms(budget))
    if found is None or not assumptions.may_refute:
        return outcome
    has_matrices = found.matrices or ("I" in found.unclear and found.parted(assumptions.conditions)[0])
    if not has_matrices:
        return _under_both_readings(left, right, assumptions, found, as_matrices=outcome)
    return outcome if isinstance(outcome, Proved) else small_matrices.refute(left, right, found, assumptions) or outcome


def _under_both_readings(
    left: Node, right: Node, assumptions: Assumptions, found: roles.Roles, *, as_matrices: Outcome
) -> Outcome:
    """Names that may be numbers or matrices need a proof for both, or a counterexample for both."""
    as_numbers = _among_numbers(left, right, assumptions)
    if isinstance(as_numbers, Proved) and isinstance(as_matrices, Proved):
        return as_matrices
    has_determinant = any(map(roles.is_determinant, tree.walk(tree.Tuple((left, right)))))
    is_refuted = isinstance(as_numbers, Refuted) and not has_determinant
    if is_refuted and (counterexample := small_matrices.refute(left, right, found, assumptions)):
        return counterexample if "I" in found.unclear else as_numbers
    listed = ", ".join(sorted(found.unclear))
    return Undecided(f"it depends on whether {listed} are numbers or matrices; give '{listed} are matrices' or numbers")


def _among_numbers(left: Node, right: Node, assumptions: Assumptions) -> Outcome:
    found = identities.compare(left, right, assumptions.conditions)
    if isinstance(found, Undecided) and any(tree.contains(side, tree.Series) for side in (left, right)):
        return _on_data(left, right, assumptions) or found
    return found


def _refuted(left: Node, right: Node, *conditions: Node) -> Refuted | None:
    candidates = identities.points(tree.names(left, right, *conditions), count=10)
    return identities.refute(left, right, conditions, candidates, rounded_inputs=True)


def _on_data(left: Node, right: Node, assumptions: Assumptions) -> Refuted | Undecided | None:
    """Look for a small data set on which the sides differ."""
    if any(tree.contains(side, tree.Call, tree.Derivative, tree.Dots) for side in (left, right)):
        return None
    if any(map(letters.is_mean, indices.free_names(tree.Tuple((left, right))))):
        return Undecided("it is not known what a mean in it is the mean of")
    for size in (3, 2, 4):
        sizes: dict[str, Fraction] = {}
        try:
            whole = small_samples.at_size(
                tree.Tuple((left, right, *small_samples.for_each(assumptions.conditions, size))), size, sizes
            )
        except LimitError:
            continue
        readings = estimates.of_lines(
            [own for own in tree.names(whole) if not assumptions.has(own, Property.VARIED)], size
        )
        outcomes = [_refuted(*tree.substitute(whole, fitted).children) for fitted in readings]
        if all(outcomes) and (refuted := outcomes[0]):
            fitted = {
                name: intervals.middle(evaluate(value, refuted.point))
                for name, value in readings[0].items()
                if set(tree.names(value)) <= refuted.point.keys()
            }
            return small_samples.on_data(replace(refuted, point={**refuted.point, **fitted}), sizes, size)
        if readings[0] and size == 4:
            return Undecided("it may rest on the least-squares equations; give the definitions of the estimates")
    return None
