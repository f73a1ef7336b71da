"""Judge a claimed identity between two sides that hold variables."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symreg.algebra import identities, intervals, polynomials
from symreg.algebra.evaluation import evaluate
from symreg.algebra.identities import Proved, Refuted
from symreg.checking import arithmetic
from symreg.checking.arithmetic import Printed
from symreg.checking.verdicts import Finding, Verdict, unchecked, worst
from symreg.notation import numbers, printing, tree
from symreg.notation.tree import Node

_MAX_SHOWN_TERMS = 12


def judge_identity(left: Node, right: Node, sign: str, conditions: Sequence[Node]) -> Finding:
    if sign not in ("=", "≈"):
        return unchecked("symreg does not prove inequalities between variables")
    outcome = identities.compare(left, right, conditions)
    if isinstance(outcome, Proved):
        return Finding(Verdict.EXACT, "the sides are equal for all values")
    if not isinstance(outcome, Refuted):
        return unchecked(outcome.reason)
    rounding = _judge_coefficients(left, right, sign)
    if rounding is Verdict.ROUNDED:
        return Finding(Verdict.ROUNDED, "the right side rounds each coefficient correctly")
    if sign == "≈" and not _have_like_terms(left, right):
        return unchecked("this approximation is no rounding")
    candidates = iter([outcome.point, *identities.points(tuple(outcome.point))])
    certain = None if rounding else identities.refute(left, right, conditions, candidates, rounded_inputs=True)
    shown = certain or outcome
    expected = _simplest(left)
    is_news = expected and expected != printing.text(tree.bare(left))
    message = (f"the left side is {expected}; " if is_news else "") + describe(shown)
    point = tuple(shown.point.items())
    if certain is None and (rounding or not _has_unexplained_term(left, right)):
        return Finding(
            Verdict.LOOSE, f"{message}; the sides agree only if printed numbers were rounded", expected, point
        )
    return Finding(Verdict.WRONG, message, expected, point)


def describe(refuted: Refuted) -> str:
    place = ", ".join(f"{name} = {numbers.brief(value)}" for name, value in refuted.point.items())
    return (
        f"at {place} the left side is {arithmetic.show(refuted.left)} and the right is {arithmetic.show(refuted.right)}"
    )


def _simplest(node: Node) -> str | None:
    simple = polynomials.simplified(node, exact=False)
    if simple is None or len(tree.terms_of(simple)) > _MAX_SHOWN_TERMS or tree.contains(simple, tree.Cases):
        return None
    return printing.text(simple)


def _have_like_terms(left: Node, right: Node) -> bool:
    first, second = polynomials.like_terms(left), polynomials.like_terms(right)
    return first is not None and second is not None and first.keys() == second.keys()


def _has_unexplained_term(left: Node, right: Node) -> bool:
    """Whether the right side has a term that no rounding of the left's numbers could produce."""
    first, second = polynomials.like_terms(_with_unknown_digits(left)), polynomials.like_terms(right)
    if first is None or second is None or not polynomials.is_polynomial(first | second):
        return False
    possible = {frozenset(p for p in term if not tree.names(p[0])[0].startswith("#")) for term in first}
    return not second.keys() <= possible


def _with_unknown_digits(node: Node) -> Node:
    if isinstance(node, tree.Number) and node.places:
        return tree.Name(f"#{id(node)}")
    return node.map(_with_unknown_digits)


def _judge_coefficients(left: Node, right: Node, sign: str) -> Verdict | None:
    """Compare term by term, where the right side is a sum of printed numbers times unlike terms."""
    true = polynomials.like_terms(left)
    findings = []
    for term in tree.terms_of(tree.bare(right)):
        own = polynomials.like_terms(term)
        if true is None or own is None or len(own) != 1 or not own.keys() <= true.keys():
            return None
        ((like, claimed),) = own.items()
        value = true.pop(like)
        if intervals.sign(value - claimed) == 0:
            continue
        printed = _printed_coefficient(term, claimed)
        verdict = printed and arithmetic.judge_rounding(value, printed, sign)
        if not printed or not (verdict or arithmetic.is_truncation(value, printed)):
            return None
        findings.append(Finding(verdict or Verdict.LOOSE, ""))
    return worst(findings).verdict if findings and not true else None


def _printed_coefficient(term: Node, value: intervals.Value) -> Printed | None:
    factors = tree.factors_of(tree.unsigned(term)[1])
    constant = tree.multiplied([factor for factor in factors if not tree.names(factor)])
    printed = arithmetic.as_printed(constant)
    if printed is None or not isinstance(value, Fraction) or abs(evaluate(constant)) != abs(value):
        return None
    return Printed(value / printed.scale, printed.places, printed.scale)
