"""What authors mean by arithmetic that is false as it stands."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.checking.chains import is_lone_number, source_of
from symreg.checking.judging.links import judge, without_units
from symreg.checking.judging.other_readings import without_percent
from symreg.errors import SymregError
from symreg.manuscripts.claims.claim import Claim
from symreg.manuscripts.readings.reading import Reading
from symreg.notation import tree
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node

_NEAR = 160  # characters
_SCALES = {"index": 2, "percent": 2, "cent": 2, "hundred": 2, "thousand": 3, "million": 6, "billion": 9, "basi": 4}
_SCALE_WORD = re.compile(rf"\b({'|'.join(_SCALES)})(?:s|ages?)?\b", re.IGNORECASE | re.ASCII)
_WORD = re.compile(r"\s*~?\s*(?:\\,\s*)?(?:\\?%|‰|[^\W\d_])")  # in any language, it may be a scale
_EMPHASIS = re.compile(r"[*_{}]|\\(?:emph|text\w\w|underline|alert)\b|</?\w+>")
_LOWER = re.compile(
    r"\s*(?:[A-Za-z]+\s+){0,3}"
    r"(?:less|fewer|lower|below|under|shorter|smaller|loss|deficit|decrease|decline|drop|fall|reduction)\b"
)
_FALL = re.compile(r"\b(?:absolute|loss|(?:fell|falls?|drop\w*|decreas\w+|declin\w+|reduc\w+) (?:by|of))\b")
_ROUNDING_UP = re.compile(r"round\w* (?:\w+ )?up|ceiling|at least|sample size", re.IGNORECASE)
_RAISED_POINT = re.compile(r"(?<=\d)(?:\\cdot ?|·|\{\\cdot\})(?=\d)")
_ENDS_OF_A_SHARE = (tree.ZERO, tree.Percent(tree.ZERO)), (tree.ONE, tree.Percent(tree.number(100)))


def readings(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    """The sides are numbers: those that were written, or what a definition made of them."""
    plain = without_units(left), without_units(right)
    for power in dict.fromkeys(_powers_of_ten(claim, left, right)):
        factor = Fraction(10) ** power
        yield Reading("the sides are on different scales", (_times(plain[0], factor), plain[1]))
    for reading in (
        _in_words,
        _leading_on,
        _with_signs_left_off,
        _cut_off,
        _as_order_of_magnitude,
        _with_brackets_as_marks,
        _with_raised_points,
    ):
        yield from reading(claim, left, right)


def _times(node: Node, factor: Fraction | int) -> Node:
    return tree.Product((tree.Group(node), tree.number(factor)))


def _is_share(node: Node) -> bool:
    return isinstance(node, tree.Quotient) and 0 < (tree.rational(node) or 0) < 1


def _may_be_in_percent(node: Node) -> bool:
    """A mean of percentages is. In 18/40 = 0.45% and 0.45 = 0.45%, a share has not been multiplied."""
    is_plain = isinstance(node, tree.Number | tree.Quotient) and (tree.rational(node) or 0) < 1
    return not is_plain


def _powers_of_ten(claim: Claim, left: Node, right: Node) -> Iterator[int]:
    """Those that something suggests: a word, a sign after the result, a unit on one side, or a share."""
    if tree.contains(right, tree.Percent):
        return  # it has its scale
    if (sentence := claim.sentence) is not None:
        for word in _SCALE_WORD.findall(sentence.around(_NEAR)):
            yield from (_SCALES[word.lower()], -_SCALES[word.lower()])
        if claim.is_last and _WORD.match(sentence.after):
            yield from (*range(2, 7), *range(-9, -2))
    if tree.contains(right, tree.Quantity) and not tree.contains(left, tree.Quantity, tree.Percent):
        yield from (3, 6, 9)
    if any(tree.contains(side, tree.Percent) for side in claim.chain.sides[claim.at + 2 :]):
        yield 2
    if _is_share(left):
        yield from (3, 4, 5, 6)


def _in_words(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    if claim.sentence is None or not claim.is_last:
        return
    after, words = (_EMPHASIS.sub("", text) for text in (claim.sentence.after, claim.sentence.words))
    if _LOWER.match(after) or _FALL.search(words):
        yield Reading("the words give its sign", (tree.Negative(tree.Group(left)), right))
    is_size = claim.at > 0 and claim.chain.sides[0] in (tree.Name("n"), tree.Name("N"))
    if (is_size or _ROUNDING_UP.search(claim.sentence.words)) and tree.whole_number(right):
        with suppress(UndecidedError, UndefinedError):
            yield Reading("it is rounded up", (tree.number(math.ceil(intervals.middle(evaluate(left)))), right))


def _leading_on(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    """'=' may lead on to the next operation, as on a calculator, or to the normal table."""
    later = claim.chain.sides[claim.at + 2 : claim.at + 3]
    if later and not is_lone_number(right) and not tree.names(later[0]) and judge(right, later[0], "=").verdict.passes:
        first = next((part for part in tree.walk(right) if isinstance(part, tree.Number)), right)
        yield Reading("the '=' leads on to the next operation", (left, first))
    if isinstance(score := tree.unsigned(left)[1], tree.Number) and score.value < 5:
        tail = Fraction(math.erfc(score.value / math.sqrt(2)) / 2)
        for area in (tail, 1 - tail, 2 * tail, 1 - 2 * tail):
            yield Reading("the '=' leads from a score to its area", (tree.number(area), right))


def _with_signs_left_off(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    terms = tree.terms_of(tree.bare(left))
    if len(terms) > 1 and any(tree.contains(own, tree.Product) and tree.contains(own, tree.Quantity) for own in terms):
        yield Reading("a rate or a 'per' is implied", (without_units(left), without_units(right)))
    if isinstance(tree.unsigned(right)[1], tree.Percent) and not tree.contains(left, tree.Percent):
        yield Reading("the percentage is the change that a ratio makes", (tree.difference(left, tree.ONE), right))
    if tree.contains(right, tree.Percent) and not tree.contains(left, tree.Percent) and _may_be_in_percent(left):
        yield Reading("the percent sign names the unit", (left, without_percent(right)))
    if len({tree.contains(term, tree.Percent) for term in terms}) == 2 and tree.contains(right, tree.Percent):
        yield Reading("a percent sign was left off", (without_percent(left), without_percent(right)))


def _cut_off(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    centre, margin = left.terms if isinstance(left, tree.Sum) and len(left.terms) == 2 else (left, left)
    if not isinstance(margin, tree.PlusMinus) or not isinstance(right, tree.Tuple) or len(right.items) != 2:
        return
    if isinstance(margin.operand, tree.Percent) and not tree.contains(centre, tree.Percent):
        for centred, width in (
            (centre, tree.Product((centre, margin.operand))),
            (tree.Percent(centre), margin.operand),
        ):
            yield Reading("the margin is a share of the centre", (tree.Sum((centred, tree.PlusMinus(width))), right))
    ends = tree.difference(centre, margin.operand), tree.Sum((centre, margin.operand))
    kept = tuple(
        printed if printed in limits and judge(end, printed, beyond).verdict.passes else end
        for end, printed, limits, beyond in zip(ends, right.items, _ENDS_OF_A_SHARE, "<>", strict=True)
    )
    if kept != ends:
        yield Reading("the interval is cut off where a proportion ends", (tree.Tuple(kept), right))


def _as_order_of_magnitude(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    if claim.sign == "≈" and isinstance(right, tree.Power) and right.base == tree.number(10):
        bounds = (_times(right, Fraction(1, 10)), ">"), (_times(right, 10), "<")
        if all(judge(left, bound, sign).verdict.passes for bound, sign in bounds):
            yield Reading("a bare power of ten is an order of magnitude", (right, right))


def _with_brackets_as_marks(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    sign, size = tree.unsigned(right)
    first, *rest = tree.factors_of(size)
    if len(rest) == 1 and isinstance(rest[0], tree.Group):
        result = first if sign > 0 else tree.Negative(first)
        yield Reading("what is in brackets is a remark, such as a standard error", (left, result))
    if isinstance(right, tree.Group) and isinstance(right.inner, tree.Quantity):
        yield Reading("brackets mark a negative amount", (left, tree.Negative(right)))


def _with_raised_points(claim: Claim, left: Node, right: Node) -> Iterator[Reading]:
    texts = [source_of(side) for side in (left, right)]
    if "." not in "".join(texts) and any(map(_RAISED_POINT.search, texts)):
        with suppress(SymregError):
            first, second = (read_expression(_RAISED_POINT.sub(".", text)) for text in texts)
            yield Reading("a raised dot is a decimal point", (first, second))


def is_share_in_percent(claim: Claim) -> bool:
    """As in '$18/40 = 0.45$ %', which is right only as far as the delimiter."""
    has_sign = claim.is_last and claim.sentence is not None and claim.sentence.has_percent_after
    return has_sign and _is_share(claim.sides[0]) and not tree.contains(claim.sides[1], tree.Percent)


def without_remark(sides: list[Node]) -> Node:
    """The last side of a calculation, without a (p < 0.01) or an interval after its result."""
    sign, last = tree.unsigned(sides[-1])
    if len(sides) < 2 or tree.names(sides[-2]) or not isinstance(last, tree.Product) or len(last.factors) != 2:
        return sides[-1]
    result, remark = last.factors
    if not (is_lone_number(result) and isinstance(remark, tree.Indicator | tree.Tuple)):
        return sides[-1]
    return result if sign > 0 else tree.Negative(result)
