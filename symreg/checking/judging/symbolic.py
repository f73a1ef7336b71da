"""Judge a claimed identity between two sides that hold variables."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symreg.algebra import decisions
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Assumptions
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate, rounding_places
from symreg.algebra.proof import identities, polynomials
from symreg.algebra.proof.identities import Proved, Refuted
from symreg.checking.judging import arithmetic
from symreg.checking.judging.arithmetic import Printed
from symreg.checking.verdicts import Finding, Verdict, unchecked, worst
from symreg.notation import numbers, printing, tree
from symreg.notation.tree import Node

_MAX_SHOWN_TERMS = 12
_POINTS = 8


def judge_identity(left: Node, right: Node, sign: str, assumptions: Assumptions) -> Finding:
    if sign not in ("=", "≈"):
        return unchecked("symreg does not prove inequalities between variables")
    outcome = decisions.decide(left, right, assumptions)
    if isinstance(outcome, Proved):
        return Finding(Verdict.EXACT, "the sides are equal for all values", assumptions=outcome.assumptions)
    if not isinstance(outcome, Refuted):
        return unchecked(outcome.reason)
    put_in = set(tree.names(left)) ^ set(tree.names(right))
    if critical := sorted(filter(letters.is_critical_value, put_in)):
        return unchecked(f"{critical[0]} is a critical value, and no variable; give its value to check this step")
    finding = _judge_mismatch(
        left, right, sign, outcome, (*assumptions.conditions, *Assumptions(outcome.assumptions).conditions)
    )
    return finding if finding.verdict is Verdict.ROUNDED else finding.assuming(outcome.assumptions)


def _judge_mismatch(left: Node, right: Node, sign: str, outcome: Refuted, conditions: Sequence[Node]) -> Finding:
    if outcome.description:
        finding = Finding(Verdict.WRONG, outcome.description, None, tuple(outcome.point.items()))
        return finding if sign == "=" else unchecked("this approximation is no rounding")
    rounding = _judge_coefficients(left, right, sign)
    if rounding is Verdict.ROUNDED or arithmetic.rounds_piece_by_piece(left, right, sign):
        message = "the right side rounds each coefficient correctly"
        if (
            rounding is Verdict.ROUNDED
            or not _has_like_terms_to_add(right)
            or _is_mostly_close(left, right, conditions)
        ):
            return Finding(Verdict.ROUNDED, message)
        return Finding(Verdict.LOOSE, f"{message}, but {describe(outcome)}", is_coarse=True)
    if sign == "≈" and not _have_like_terms(left, right):
        return unchecked("this approximation is no rounding")
    candidates = iter([outcome.point, *identities.points(tuple(outcome.point))])
    certain = None if rounding else identities.refute(left, right, conditions, candidates, rounded_inputs=True)
    shown = certain or outcome
    expected = _simplest(left)
    is_news = expected and sorted(expected) != sorted(printing.text(tree.bare(left)))
    message = (f"the left side is {expected}; " if is_news else "") + describe(shown)
    message = _of_coefficients(left, right) or message
    point = tuple(shown.point.items())
    if certain is None and (rounding or _may_come_from_rounding(left, right, conditions)):
        return Finding(
            Verdict.LOOSE, f"{message}; the sides agree only if printed numbers were rounded", expected, point
        )
    return Finding(Verdict.WRONG, message, expected, point)


def describe(refuted: Refuted) -> str:
    place = ", ".join(f"{name} = {numbers.brief(value)}" for name, value in refuted.point.items())
    return (
        f"at {place} the left side is {intervals.shown(refuted.left)} and the right is {intervals.shown(refuted.right)}"
    )


def _of_coefficients(left: Node, right: Node) -> str | None:
    """How two sides differ that are numbers times one and the same factor, which may be a unit such as g/cm³."""
    (first, *shared), (second, *others) = tree.factors_of(left), tree.factors_of(right)
    if not shared or shared != others or tree.names(first, second):
        return None
    own, claimed = (intervals.shown(evaluate(each)) for each in (first, second))
    return (
        f"the number before {printing.text(tree.multiplied(shared))} is {own} on the left, and {claimed} on the right"
    )


def _simplest(node: Node) -> str | None:
    simple = polynomials.simplified(node, exact=False)
    if simple is None or len(tree.terms_of(simple)) > _MAX_SHOWN_TERMS or tree.contains(simple, tree.Cases):
        return None
    return printing.text(simple)


def _has_like_terms_to_add(node: Node) -> bool:
    """Whether two terms are alike, so that their roundings can cancel.

    Otherwise how far rounding moves the value depends on the variables' scale.
    """
    own = [polynomials.like_terms(term) for term in tree.terms_of(tree.bare(node))]
    kinds = [kind for each in own for kind in each or ()]
    return len(set(kinds)) < len(kinds)


def _have_like_terms(left: Node, right: Node) -> bool:
    first, second = polynomials.like_terms(left), polynomials.like_terms(right)
    return first is not None and second is not None and first.keys() == second.keys()


def _may_come_from_rounding(left: Node, right: Node, conditions: Sequence[Node]) -> bool:
    """Whether rounded inputs explain the gap.

    Polynomials are compared coefficient by coefficient, since near a root any gap is a large share.
    """
    ranges, terms = list(map(_coefficient_ranges, (left, right))), list(map(polynomials.like_terms, (left, right)))
    if None in ranges or None in terms:
        return _is_mostly_close(left, right, conditions)
    for term in {*(ranges[0] or ()), *(ranges[1] or ())}:
        widened, printed = ([(side or {}).get(term, Fraction(0)) for side in own] for own in (ranges, terms))
        if not (intervals.overlap(*widened) and intervals.are_close(*printed)):
            return False
    return True


def _is_mostly_close(left: Node, right: Node, conditions: Sequence[Node]) -> bool:
    points = identities.points(tree.names(left, right, *conditions), count=_POINTS)
    gaps = [identities.refute(left, right, conditions, iter([point])) for point in points]
    votes = [intervals.are_close(gap.left, gap.right) for gap in gaps if gap]
    return 2 * sum(votes) >= len(votes)


def _coefficient_ranges(node: Node) -> dict[polynomials.Term, intervals.Value] | None:
    ranges: dict[Node, intervals.Value] = {}

    def with_unknown_digits(part: Node) -> Node:
        if isinstance(part, tree.Number) and rounding_places(part) is not None:
            ranges[name := tree.Name(f"#{len(ranges)}")] = evaluate(part, rounded_inputs=True)
            return name
        return (
            tree.Power(with_unknown_digits(part.base), part.exponent)
            if isinstance(part, tree.Power)
            else part.map(with_unknown_digits)
        )

    terms = polynomials.like_terms(with_unknown_digits(node))
    if terms is None or not polynomials.is_polynomial(terms):
        return None
    found: dict[polynomials.Term, intervals.Value] = {}
    for term, value in terms.items():
        kept = frozenset(power for power in term if power[0] not in ranges)
        for name, exponent in term - kept:
            value = value * intervals.power(ranges[name], Fraction(exponent))
        found[kept] = found.get(kept, Fraction(0)) + value
    return found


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
