r"""Values are put into a formula or a fitted model wrongly.

The formula may stand in the same chain, or in the sentence or display before. One from further back counts only for a
line that repeats its numbers term for term, and from an earlier section that takes three coefficients. A value such as
"at x = 6" must stand in the same sentence. The fault is a warning if the values are only read off the line. So is a
line that differs from its formula in a root, or in the sign before a square or a probability. A line whose values
contradict those that the text has just stated is never confirmed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symreg.algebra import filled_in
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.checking import chain_labels
from symreg.checking.chains import Link
from symreg.checking.givens.context import Definition
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.filling import doubt_from_text
from symreg.checking.judging.substitution import Evaluation, agreements, judge_evaluation
from symreg.checking.verdicts import Finding, Verdict
from symreg.manuscripts.claims import stance
from symreg.manuscripts.claims.claim import EQUALS, Claim
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

FAULTY = (
    r"The fit is $\hat y = 30 + 5x - 0.25x^2$. So $\hat y = 30 + 5(6) - 0.25(6) = 58.5$.",
    r"The line is $\hat y = 10 + 2x$. At $x = 4$, $\hat y = 19$.",
)
SOUND = (r"The line is $\hat y = 10 + 2x$. For another town, $\hat y = 11 + 7(3) = 32$.",)

_OTHER_SCALE = 50  # a result that is off by such a factor may be in thousands, or in percent
_JUST_BEFORE = 40  # characters within which a stated value can confirm a step
_UNMISTAKABLE = 3  # coefficients that a line shares with a model


def judge(claim: Claim) -> Finding | None:
    """A formula, and then the same with numbers, in one chain."""
    link = claim.named
    claim.chain.used = link.used
    if claim.is_labelled and not link.used and link.ends_in_numbers and (stated := at_stated_values(claim, link)):
        return stated
    evaluation = None if claim.is_alone else link.as_evaluation()
    evident = evaluation and if_evident(claim, evaluation, link, needs=1 if claim.is_labelled else 2)
    return evident if evident and (evident.verdict.passes or claim.is_labelled) else None


def in_another_shape(claim: Claim) -> Finding | None:
    """A line that is its formula with numbers in it, but for a root, or the sign of a square or a probability."""
    formula, line = claim.sides
    if claim.sign not in EQUALS or is_numeric(formula) or not is_numeric(line):
        return None
    readings = filled_in.readings(formula, line)
    evident = [own for own in readings if own.mistake and len(own.values) > 1]
    if not evident or not all(own.slips for own in readings):
        return None
    message = f"the numbers are put into another formula than the one before; likely cause: {evident[0].mistake}"
    return Finding(Verdict.WRONG, message, rule="substitution", is_suspicion=True)


def with_values_over_the_sign(claim: Claim) -> Finding | None:
    """As in F = t² = 3² at t = 3."""
    left, right = claim.sides
    if claim.at > 0 and claim.chain.relations[claim.at].conditions and chain_labels.is_simple(left):
        link = claim.link()
        return link.judged() if is_numeric(right) and is_numeric(link.left) and not link.used else None
    return None


def if_evident(claim: Claim, evaluation: Evaluation, link: Link, *, needs: int) -> Finding | None:
    """A line is faulted as a substitution only if it is plainly one into this very formula.

    Without a definition, the values are only read off the line, and the fault is a warning.
    """
    if evaluation.finding.verdict.passes:
        doubt = doubt_from_text(link.left, link.right, evaluation.point, claim.context)
        return doubt or replace(evaluation.finding, rule="substitution")
    is_guess = evaluation.finding.verdict is Verdict.WRONG and not link.used
    finding = replace(evaluation.finding, rule="substitution", is_suspicion=is_guess)
    line, has_new_names = link.right, not set(tree.names(link.right)) <= set(tree.names(link.left))
    is_like = (evaluation.agreements >= needs and _shows_values(line)) or (needs == 1 and evaluation.is_mirrored)
    is_evident = evaluation.is_whole and evaluation.disagreements <= 1 and is_like and not has_new_names
    return finding if is_evident else None


def _shows_values(line: Node) -> bool:
    """In 81.5 + 2.5 - 3.5, the values have been multiplied out already."""
    return sum(isinstance(tree.unsigned(term)[1], tree.Number) for term in tree.terms_of(line)) <= 1


def _models(claim: Claim) -> Iterator[Definition]:
    for key, known in claim.context.definitions.items():
        yield from known if isinstance(key, tree.Call) else ()
    yield from filter(None, (each.definition for each in claim.context.models))


def into_a_model(claim: Claim) -> Finding | None:
    """A line such as 12 + 3(4) - 0.5(4) = 22, which has just the coefficients of a model above it."""
    line, first = claim.sides[0], claim.chain.sides[0]
    opens_working = claim.at == 0 or (claim.at == 1 and chain_labels.is_simple(first) and not claim.chain.link(0).used)
    if not (opens_working and isinstance(line, tree.Sum) and _shows_values(line)):
        return None
    findings = []
    for definition in _models(claim):
        if agreements(definition.formula, line) < _UNMISTAKABLE:
            continue
        found = judge_evaluation(definition.formula, line, "=")
        if found and found.is_whole and not found.disagreements and found.agreements >= _UNMISTAKABLE:
            findings.append((found.finding, definition))
    if not findings or any(finding.verdict is not Verdict.WRONG for finding, _ in findings):
        return None
    claim.chain.used = (findings[0][1],)
    return findings[0][0]


def at_stated_values(claim: Claim, link: Link) -> Finding | None:
    """As in 'at x = 4, ŷ = 14'. Any value just before can confirm a step, but only the sentence's can fault it."""
    if tree.contains(link.left, tree.Call, tree.Derivative, tree.Series):
        return None
    variables, given = tree.names(link.left), claim.context.in_sentence()
    plain = {indices.without_index(name, frozenset("i")): value for name, value in given.items()} | dict(given)
    certain = {name: tree.Group(plain[name]) for name in variables if name in plain}
    stated = claim.context.values_within(_JUST_BEFORE, variables) | certain
    if len(stated) < len(variables):
        return None
    finding = replace(link, left=tree.substitute(link.left, stated)).judged()
    if not (finding.verdict.passes or (len(certain) == len(variables) and _is_only_reading(claim, link, finding))):
        return None
    claim.chain.used = link.used
    place = ", ".join(f"{name} = {printing.text(tree.bare(value))}" for name, value in stated.items())
    return replace(finding, message=f"at {place}, {finding.message}", rule="substitution")


def _is_only_reading(claim: Claim, link: Link, finding: Finding) -> bool:
    """Whether no other model, and no other scale, could explain a result."""
    if claim.sentence is None or stance.is_about_another_model(claim.sentence):
        return False
    if finding.sides is None or not all(map(is_numeric, finding.sides)):
        return finding.verdict is Verdict.LOOSE
    sizes = sorted(abs(intervals.middle(evaluate(side))) for side in finding.sides)
    if sizes[1] > _OTHER_SCALE * sizes[0] or tree.contains(link.right, tree.Percent):
        return False
    models = [known for known in claim.context.definitions.values() if link.used and link.used[0] in known]
    has_hat = any("hat" in names.parts(name).accents for name in tree.names(claim.chain.sides[0]))
    is_computed = not link.used or link.used[0].is_fitted or has_hat or len(tree.names(link.left)) > 1
    return is_computed and all(len(known) == 1 for known in models)
