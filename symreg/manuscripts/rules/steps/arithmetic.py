r"""A calculation with numbers does not give its printed result.

A result may be rounded to the digits that it shows, so 5/7 = 0.714 is right. Where one edit would mend the step, the
finding names it: a sign, a decimal point, a zero, swapped digits, brackets, a square, or a fraction upside down. Two
bare numbers that differ by no such edit are a warning, since the sign between them may be short for some words. So is
-3² = 9, which lacks only its brackets.
"""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from symreg.checking.chains import Link, is_lone_number
from symreg.checking.judging import links
from symreg.checking.verdicts import Finding, Verdict, doubted
from symreg.manuscripts.claims.claim import EQUALS, Claim
from symreg.notation import tree
from symreg.notation.tree import Node

_SET = re.compile(r"(?:\\left)?\\\{[^{}]*,[^{}]*\\\}|(?:\\left)?\|\s*\\\{.*", re.DOTALL)

FAULTY = (
    r"The total is $300 + 147 = 474$.",
    r"Since $2.5 < 1.96$, we do not reject.",
    r"So $12 \pm 2(1.5) = (9, 16)$.",
    r"So $p = \sum_{k=1}^3 0.5^k = 0.785$.",
)
SOUND = (r"The share is $5/7 = 0.714$.", r"The share is $18/40 = 45$%.", r"It is not true that $12 + 13 = 26$.")


def judge(claim: Claim) -> Finding:
    link = claim.link()
    finding = link.judged()
    if finding.verdict is not Verdict.WRONG:
        return finding
    if link.sign in EQUALS and not is_lone_number(link.left):
        left = claim.context.with_working(link.left)  # an earlier result, carried on as it was before rounding
        finding = finding if left == link.left else replace(link, left=left).excusing(finding)
    parts = [part for side in claim.sides for part in tree.walk(side)]
    if any(map(_is_set, parts)):
        return doubted(finding, "the braces may hold a set")
    if claim.is_last and _holds_without_exclamation(link):
        return doubted(finding, "it holds if the '!' ends the sentence, and is no factorial")
    if tree.Constant("pi") in parts or (tree.Constant("e") in parts and claim.context.find(tree.Name("e"))):
        return doubted(finding, "π may be a probability here, or e a residual")
    is_label = claim.at == 0 and claim.sign in EQUALS and _is_label(*claim.sides)
    return doubted(finding, "the '=' may only label a value" if is_label else None)


def _holds_without_exclamation(link: Link) -> bool:
    """As 4 × 6 = 24! does. Where the left side has a factorial too, the sign is meant as one."""
    match link.right:
        case tree.Function("factorial", (tree.Number() as number,)):
            parts = tree.walk(link.left)
            is_counting = any(isinstance(part, tree.Function) and part.name == "factorial" for part in parts)
            return not is_counting and replace(link, right=number).judged().verdict.passes
    return False


def _is_set(node: Node) -> bool:
    """Braces may group, but not around a list or alone between bars."""
    return node.span is not None and _SET.fullmatch(node.span.text) is not None


def _is_label(left: Node, right: Node) -> bool:
    """As in '$5 = 1' and '70 = 0', where a value is given a code or a rank. A moved decimal point is a slip instead."""
    if not all(map(is_lone_number, (left, right))) or tree.contains(right, tree.Quantity, tree.Percent):
        return False
    moved = (tree.Product((links.without_units(left), tree.number(factor))) for factor in (10, 100, Fraction(1, 10)))
    return not any(links.judge(each, right, "=").verdict.passes for each in moved)
