r"""A claim about a mean, a variance or a covariance is false.

The text may say more of its variables than symreg can read. So a step is a fault only if one small change would make
it an identity, or if nothing in it is left unknown: by a given comment, by a model, or by a fact just before it. It is
a warning if it rests on a default, such as independent errors, or on a fact from further back.
"""

from __future__ import annotations

from dataclasses import replace

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Source
from symreg.checking import chain_labels
from symreg.checking.chains import Link
from symreg.checking.judging import ambiguity
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.verdicts import Finding, unchecked
from symreg.manuscripts.claims import rewriting
from symreg.manuscripts.claims.claim import EQUALS, Claim
from symreg.notation import tree

FAULTY = (r"So $Var(X) = E(X^2) + E(X)^2$.", r"Let $Var(X) = s^2$. Then $Var(2X) = s^2$.")
SOUND = (r"As they are independent, $Var(X + Y) = Var(X) + Var(Y)$.",)

_NEXT_SENTENCE = 20  # characters between a fact about a moment and a step that it can fault


def judge(claim: Claim) -> Finding | None:
    chain, at = claim.chain, claim.at
    for with_names in (False, True):
        link = chain.link(at, with_names=with_names)
        if link.moments is None or link.sign not in EQUALS:
            return None
        is_label = at == 0 and chain_labels.is_simple(chain.sides[0]) and not link.moments.is_claim
        is_statement = link.moments.only_gives_a_value or is_label
        if not is_statement and (finding := rewriting.judged_kindly(link)).verdict.passes:
            return finding
    return replace(link, moments=None).judged() if _follows_its_facts(claim, link) else _if_settled(claim, link)


def _follows_its_facts(claim: Claim, link: Link) -> bool:
    """As in 'Let Var(X) = s². Then Var(2X) = 4s²', where the facts are too near to be about another X."""
    if link.moments is None or link.moments.is_about_bare_variables or link.used or not link.premises:
        return False
    is_near = all(claim.context.ages.get(each, _NEXT_SENTENCE + 1) <= _NEXT_SENTENCE for each in link.premises)
    is_in_its_terms = set(tree.names(link.right)) <= set(tree.names(link.left))
    is_plain = not operators.moments_in(link.left, link.right) and not ambiguity.why_misread(*link.written)
    return is_near and is_in_its_terms and is_plain


def _if_settled(claim: Claim, link: Link) -> Finding | None:
    assert link.moments is not None
    is_given = bool(link.used) or Source.STATED in link.moments.sources
    is_settled = is_given and link.moments.is_claim and not operators.moments_in(link.left, link.right)
    if not is_settled or not operators.has_moments(claim.sides[0]):
        return None
    if all(definition.is_firm for definition in link.used) and Source.PROSE not in link.moments.sources:
        return claim.chain.claimed(claim.at, is_defined=link.is_defined)
    is_unique = all(len(known) == 1 for known in claim.context.definitions.values() if known[0] in link.used)
    is_estimate = any(map(letters.is_estimated, tree.names(claim.sides[0])))
    is_in_its_terms = set(tree.names(link.right)) <= set(tree.names(link.left)) and not is_numeric(link.right)
    return link.judged() if is_unique and is_estimate and is_in_its_terms else None


def left_open(claim: Claim) -> Finding | None:
    """A moment that can be worked out is no label, so its step is reported even where it is not decided."""
    moments = claim.link().moments
    if moments is None or moments.is_about_bare_variables or chain_labels.is_simple(claim.sides[1]):
        return None
    return unchecked(next(moments.doubts(), "it may rest on what the text says of its variables"))
