r"""A formula is rewritten as one that is not equal to it.

Two formulas that differ may be an equation to solve, or rest on something that the text has said. So a step is a
fault only if one small change would make it an identity, or if it opens a bracket wrongly and could not be an
equation. It is tried first under the relations that the section has stated, such as QᵀQ = I.

It is an error in a long step that one change would mend, and in a short one among plain variables. Any other is a
warning, since words may have said what a matrix, a sum or a function is.
"""

from __future__ import annotations

from symreg.algebra.proof import polynomials
from symreg.checking import chain_labels
from symreg.checking.givens.context import REMEMBERED
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.verdicts import Finding, Verdict, unchecked
from symreg.manuscripts.claims import rewriting
from symreg.manuscripts.claims.claim import EQUALS, Claim, Form
from symreg.notation import tree
from symreg.notation.tree import Node

_SHORT = 24  # nodes

FAULTY = (r"Expanding gives $(x + 3)^2 = x^2 + 3x + 9$.", r"So $(AB)^T = A^T B^T$.")
SOUND = (r"Solve $3x + 4 = 5x - 10$.", r"We have $Q^T Q = I$. So $Q S Q^T Q = Q S$.", r"The curve is $uv = u + v$.")


def confirm(claim: Claim) -> Finding | None:
    """Whatever a relation was meant as, it is a step if it happens to be an identity."""
    if claim.form is Form.FORMULAS:
        return _confirm_formulas(claim)
    chain, at = claim.chain, claim.at
    is_end_of_working = at > 0 and bool(claim.context.definitions) and not chain_labels.is_simple(claim.sides[0])
    is_of_function = isinstance(claim.sides[0], tree.Derivative) and tree.contains(claim.sides[1], tree.Series)
    for with_names in (False, True)[: 1 + (is_end_of_working or is_of_function)]:
        link = chain.link(at, with_names=with_names)
        is_related = chain_labels.stems(link.left) & chain_labels.stems(link.right)
        is_statement = link.moments is not None and link.moments.only_gives_a_value
        if is_related and not is_statement and (finding := rewriting.judged_kindly(link)).verdict.passes:
            return finding
    return None


def _confirm_formulas(claim: Claim) -> Finding | None:
    """Under any of the definitions that are remembered."""
    if claim.as_identity.verdict.passes:
        claim.chain.used = claim.named.used
        return claim.as_identity
    others = (claim.chain.link(claim.at, age=age) for age in range(REMEMBERED if claim.named.used else 1))
    for other in dict.fromkeys(others if claim.sign in EQUALS else ()):
        if other != claim.named and (found := rewriting.judged_kindly(other)).verdict.passes:
            claim.chain.used = other.used
            return found
    return None


def judge(claim: Claim) -> Finding | None:
    link, finding = claim.named, claim.as_identity
    claim.chain.used = link.used
    if is_numeric(link.left) != is_numeric(link.right):
        return None
    if (doubt := claim.why_no_rewriting()) is None:
        is_evident = not finding.counterexample or _is_evident(claim)
        return finding if is_evident else unchecked("it may rest on what the text says of its variables")
    is_label = claim.at == 0 and chain_labels.is_label(link.left, link.right)
    if is_label or claim.is_alone or chain_labels.is_simple(claim.sides[1]):
        return None
    return finding if finding.verdict is Verdict.UNCHECKED else unchecked(doubt)


def _is_evident(claim: Claim) -> bool:
    """Any other step that differs rests more often on something unread than on an error."""
    parts = list(tree.walk(tree.Tuple(claim.sides)))
    if claim.has_moments or any(isinstance(part, tree.Function) and part.name in ("min", "max") for part in parts):
        return False  # a mean may be known, and a range may decide which value is the smaller
    if not any(map(_has_bracket_to_open, parts)):
        return False
    if tree.size(*claim.sides) <= _SHORT:
        return True
    left, right = claim.named.left, claim.named.right
    terms, gap = polynomials.like_terms(left), polynomials.like_terms(tree.difference(left, right))
    return terms is not None and gap is not None and 2 * len(gap) <= len(terms)


def _has_bracket_to_open(node: Node) -> bool:
    """As (a + b)², 2(a + b), log(a + b), (Σx)², (AB)ᵀ and (AB)⁻¹ have."""
    is_inverse = isinstance(node, tree.Power) and tree.whole_number(node.exponent) == -1
    reverses = is_inverse or isinstance(node, tree.Transpose)
    kinds = (tree.Sum, tree.Series, tree.Product) if reverses else (tree.Sum, tree.Series)
    if not (reverses or isinstance(node, tree.Power | tree.Product | tree.Quotient | tree.Function | tree.Negative)):
        return False
    return any(isinstance(own, kinds) and tree.names(own) for own in map(tree.bare, node.children))
