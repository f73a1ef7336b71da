"""A probability or a critical value is not what its distribution gives.

It reads Φ and Φ⁻¹; `P(Z > a)`, `P(|T_{18}| > a)` and the like for F and χ²; `P(a < X ≤ b)` just after X is said to be
normal, binomial or Poisson; R's `pnorm` and `qt` and their like; and critical values such as `z_{α/2}`,
`t_{0.025,18}` and `F(0.95; 2, 10)`. The level may be that of either tail or of both, and may come first or last. The
second argument of `N` may be the variance or the standard deviation.

A value is an error only if it fails under all of these, and neither a rounded argument nor the nearest entries of a
printed table explain it. It is a warning if the distribution or the level comes from an earlier sentence. A `Z` is
faulted only where the text shows it to be a standard normal.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.checking.chains import source_of
from symreg.checking.verdicts import CheckedStep
from symreg.errors import Span
from symreg.manuscripts.distributions import probabilities
from symreg.manuscripts.distributions.comparing import Side, compare, narrowed, side_of
from symreg.manuscripts.distributions.plain_text import plain
from symreg.manuscripts.distributions.surroundings import Surroundings
from symreg.manuscripts.distributions.symbols import plainly
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import observed
from symreg.notation import tree
from symreg.notation.reading.statements import Statement, read_expression

FAULTY = (
    r"For a standard normal $Z$, $P(Z > 1.5) = 0.668$.",
    r"The critical value is $t_{0.025, 12} = 2.719$.",
    r"If $X \sim N(100, 15^2)$, then $P(X < 130) = 0.8413$.",
)
SOUND = (
    r"So $2[1 - \Phi(1.5)] = 13.4\%$.",
    r"Books write $t_{0.025, 12} = 2.179$, $t(0.975; 12) = 2.179$ or $t_{12}(0.05) = 2.179$.",
    r"If $Z$ counts the heads in two tosses, $P(Z > 1) = 0.25$.",
)

_LOOKED_UP = re.compile(
    r"Phi|Φ|chi|χ|[pq](?:norm|t|f|binom|pois)\b|[Pp](?:r|rob)?\}?(?:_\S{1,6})?\s*(?:\\[a-zA-Z]+\s*)?\\?[(\[{]"
    r"|(?<![A-Za-z])[tzfTZF]\}?\s*(?:\^\{?(?:\*|\\star|\\ast)|[_^(][^=]{0,30}?(?:\.\d|0,\d|%|alpha|α|\*|star|ast))"
    r"|^\W*(?:[\d.]+\s*(?:<|\\leq?)\s*)?\|?[ZT]\b"
)
_RESULT = re.compile(r"\d[.,]\}?\d|\.\d|%")
_PERCENT = re.compile(r"\s*~?\s*(?:\\,\s*)?(?:\\?%|per ?cent\b)")
_IS = re.compile(
    r" ?(?:is|equals)(?: equal to)?( about| approximately| roughly)?"
    r" (-?\d{0,3}\.\d{1,9}(?: ?%)?)(?=[.,;]?(?: |¶|$)(?![-+×/]))"
)
_PROBABILITY_OF = re.compile(r"\b[Tt]he probability (?:that|of(?: \w+ing)?) $")
_OPENS_A_CLAUSE = re.compile(r"(?:^|[,:]|\b(?:that|so|and|then|value|quantile|probability))\W*$", re.IGNORECASE)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text, region = formula.span.text, formula.region
    if not _LOOKED_UP.search(text) or not _RESULT.search(text + formula.passage.text[region.end : region.end + 40]):
        return
    near = Surroundings(formula)
    for statement in formula.statements:
        with suppress(UndecidedError, UndefinedError):
            yield from _in_chain(statement, near)
    if len(formula.statements) == 1 and _RESULT.search(text):
        with suppress(UndecidedError, UndefinedError):
            yield from _in_words(formula.statements[0], near)


def _in_chain(statement: Statement, near: Surroundings) -> Iterator[CheckedStep]:
    """Each side is compared with the one before it, or else with the last before it that has a value."""
    if statement.is_hypothesis or not statement.relations:
        return
    sides = [side_of(plainly(side or tree.Dots()), near) for side in statement.sides]
    if statement is near.formula.statements[-1] and sides[-1].is_known and _PERCENT.match(near.formula.sentence.after):
        sides[-1] = Side(tree.Percent(sides[-1].node, span=sides[-1].node.span), sides[-1].lookups)
    known, sign = None, "="
    for before, relation, side in zip(sides, statement.relations, sides[1:], strict=False):
        if before.is_known and not tree.contains(before.node, tree.Unreadable, tree.Dots):
            known, sign = before, "="
        if relation.sign not in ("=", "≈") or relation.is_adrift or relation.conditions:
            known = None
            continue
        sign = "≈" if relation.sign == "≈" else sign
        for earlier in (before, known):
            if earlier and (step := _step(earlier, side, sign, relation.span, near)):
                yield step
                break


def _in_words(statement: Statement, near: Surroundings) -> Iterator[CheckedStep]:
    """As in '$Φ(1.5)$ is about 0.93' and 'the probability that $Z < 1.5$ is 93.3 %'."""
    formula = near.formula
    after = plain(formula.passage.scan.visible[formula.region.end : formula.region.end + 60])[0]
    written = tuple(plainly(side) for side in statement.sides if side is not None)
    if not (said := _IS.match(after)) or not written:
        return
    if len(written) == 1 and _OPENS_A_CLAUSE.search(formula.sentence.before):
        side = side_of(written[0], near)
    elif _PROBABILITY_OF.search(formula.sentence.before):
        event = tree.Comparison(written, tuple(each.sign for each in statement.relations), span=statement.span)
        if not (readings := list(probabilities.of_comparison(event, near))):
            return
        side = Side(event, {event: readings})
    else:
        return
    if step := _step(side, Side(read_expression(said[2]), {}), "≈" if said[1] else "=", statement.span, near):
        yield step


def _step(left: Side, right: Side, sign: str, span: Span, near: Surroundings) -> CheckedStep | None:
    first, second = narrowed(left, right)
    if not (first.is_known and second.is_known):
        return None
    with suppress(UndecidedError, UndefinedError):
        if finding := compare(first, second, sign, near):
            return observed(span, finding, sides=(source_of(left.node), source_of(right.node)))
    return None
