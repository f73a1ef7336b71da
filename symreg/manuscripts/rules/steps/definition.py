r"""A value, a difference or a derivative does not follow from the function or the model that the text has defined.

The finding gives the line of the definition. Where a name has been defined more than once, a step may agree with any
of its last three definitions. Names are soon used again, so a fault is reported only if the definition is in a
comment, or in the same or the previous sentence or display with no new case between, or if the line repeats it term
for term. It is a warning if the name has several meanings, or if a step in symbols is not just after it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from symreg.checking.chains import Link, is_lone_number
from symreg.checking.givens.context import REMEMBERED, Definition
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.verdicts import Finding, Verdict, doubted
from symreg.manuscripts.claims import rewriting
from symreg.manuscripts.claims.claim import Claim
from symreg.manuscripts.rules.steps import substitution
from symreg.notation import names, tree
from symreg.notation.tree import Node

FAULTY = (r"Let $g(x) = 4 + 3x$, so that $g(5) = 21$.", r"Let $g(x) = 3x^2$. Then $g'(x) = 3x$.")
SOUND = (r"Let $g(x) = 2x$ for $0 < x < 1$. Then $g(3) = 0$.", r"Take $k = 3 + 4$. Now take $k = 5 + 6$.")


def subject(claim: Claim, age: int = 0) -> Link | None:
    """The link with its left side's own definition put in. None if it has no definition."""
    link, left = claim.link(age), claim.sides[0]
    if link.used and not tree.contains(link.left, tree.Call, tree.Derivative):
        return link
    definition = claim.context.find(tree.ungrouped(left), age)
    if definition is None and isinstance(left, tree.Name):  # ŷ, where the model was written for y
        definition = next(iter(claim.chain.link(claim.at, age=age).used), None)
    return replace(link, left=tree.Group(definition.formula), used=(definition,)) if definition else None


def judge_name(claim: Claim, newest: Link) -> Finding | None:
    """A name, a function's value, a mean or a derivative that has a definition."""
    left, right = tree.bare(claim.sides[0]), claim.sides[1]
    if all(definition.is_firm for definition in newest.used):
        return claim.chain.claimed(claim.at, is_defined=True)
    if not is_numeric(newest.left) and is_numeric(right) and (finding := substitution.at_stated_values(claim, newest)):
        return finding
    is_value = isinstance(left, tree.Derivative | tree.At) or (isinstance(left, tree.Call) and not is_general(left))
    if isinstance(left, tree.Call) and _is_in_other_terms(left, newest.used):
        return None
    if not is_value and (not is_numeric(right) or is_lone_number(right)):
        return None  # a new definition, or a value
    is_stated_again = is_value and claim.context.find(tree.ungrouped(left)) in newest.used
    is_gradient = isinstance(left, tree.Derivative) and tree.contains(right, tree.Transpose)
    if is_gradient and (found := rewriting.judged_kindly(claim.chain.link(claim.at))).verdict.passes:
        return found  # with its matrices put in, which may show them to be symmetric
    links = dict.fromkeys(filter(None, [newest, *(subject(claim, age) for age in range(1, REMEMBERED))]))
    findings = [(_against(claim, link, is_value=is_value), link) for link in links]
    for acceptable in ((Verdict.EXACT, Verdict.ROUNDED), (Verdict.LOOSE,), tuple(Verdict))[: 3 - is_stated_again]:
        for finding, link in findings[: 1 if Verdict.WRONG in acceptable else None]:
            if finding and finding.verdict in acceptable:
                claim.chain.used = link.used
                return finding
    return None


def judge_formula(claim: Claim) -> Finding | None:
    """A formula in defined functions, such as g(6) - g(2)."""
    link = claim.named
    if not link.used or is_numeric(link.left) != is_numeric(link.right):
        return None
    claim.chain.used = link.used
    is_resolved = not any(tree.contains(side, tree.Call, tree.Derivative) for side in (link.left, link.right))
    is_one_sided = not tree.contains(claim.sides[1], tree.Call, tree.Derivative)
    is_claim = is_resolved and (is_numeric(link.left) or (is_one_sided and _is_in_its_names(claim, link)))
    return claim.as_identity if is_claim else None


def _against(claim: Claim, link: Link, *, is_value: bool) -> Finding | None:
    if is_numeric(link.left) and not is_value:
        return None  # the name had a value, and now has another
    finding = rewriting.judged_kindly(link)
    if finding.verdict.passes or (is_numeric(link.left) and is_numeric(link.right)):
        return finding
    if evaluation := link.as_evaluation():
        return substitution.if_evident(claim, evaluation, link, needs=2)
    if is_numeric(link.right) or not is_value:
        return None
    parts = (part for used in link.used for part in tree.walk(used.formula))
    if any(isinstance(part, tree.Function) and part.name == "abs" for part in parts):
        return doubted(finding, "it may be meant for one side of zero")
    return doubted(finding, None if _is_in_its_names(claim, link) else "its names are not the definition's")


def _is_in_its_names(claim: Claim, link: Link) -> bool:
    """Whether the right side speaks of what the definition does, and of nothing else."""
    defined = set(tree.names(link.left, *(used.formula for used in link.used)))
    missing = set(tree.names(link.left)) - set(tree.names(*claim.chain.sides))
    missing -= {name for used in link.used for name in used.parameters}
    return set(tree.names(link.right)) <= defined and all(map(names.looks_like_coefficient, missing))


def is_general(call: tree.Call) -> bool:
    """Whether a function is written as it would be in its definition, as m(x) is and m(2) is not."""
    arguments = call.given or call.arguments
    values = (argument.sides[-1] if _is_equation(argument) else argument for argument in arguments)
    return call.head == "hat" or (not call.primes and all(isinstance(value, tree.Name) for value in values))


def _is_equation(node: Node) -> TypeGuard[tree.Comparison]:
    return isinstance(node, tree.Comparison) and node.relations == ("=",)


def _is_in_other_terms(call: tree.Call, used: Sequence[Definition]) -> bool:
    """After I(σ), statisticians write I(σ²) for another function."""
    parameters = (name for each in used for name in each.parameters if name in names.GREEK)
    squares = [tree.Power(tree.Name(name), tree.TWO) for name in parameters]
    return any(argument in squares for argument in call.arguments)
