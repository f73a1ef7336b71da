"""A probability or a critical value is not what its distribution gives.

It reads Φ and Φ⁻¹; `P(Z > a)`, `P(|T_{18}| > a)` and the like for F and χ²; `P(a < X ≤ b)` just after X is said to be
normal, binomial or Poisson; R's `pnorm` and `qt` and their like; and critical values such as `z_{α/2}`,
`t_{0.025,18}` and `F(0.95; 2, 10)`. The level may be that of either tail or of both, and may come first or last. The
second argument of `N` may be the variance or the standard deviation, unless a label or the text says which. R's
functions are also read in prose, and at its console.

A value is an error only if it fails under all of these, and neither a rounded argument nor the nearest entries of a
printed table explain it. It is a warning if the distribution or the level comes from an earlier sentence. A `Z` is
faulted only where the text shows it to be a standard normal.

A confirmed value names the convention that it rests on. One that is right only under a convention that the sentence
speaks against is unchecked. So is a level taken for both tails, unless the sentence speaks of two sides or an interval.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.checking.chains import source_of
from symreg.checking.verdicts import CheckedStep
from symreg.errors import Span, SymregError
from symreg.manuscripts.distributions import probabilities, r_functions
from symreg.manuscripts.distributions.looked_up_values import Side, compare, narrowed, side_of
from symreg.manuscripts.distributions.plain_text import plain
from symreg.manuscripts.distributions.surroundings import Surroundings
from symreg.manuscripts.distributions.symbols import plainly
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.formats.documents import Passage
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
_R_CALL = re.compile(r"[pq](?:norm|t|f|chisq|binom|pois)\([^()\n]{1,80}\)")
_PROMPT = re.compile(r"^[ \t]*(?:R?> )?\Z", re.MULTILINE)
_PRINTED_BY_R = re.compile(r"[ \t]*\n[#> \t]*\[1\] +(-?\d{1,9}\.\d{1,15}(?:e-\d\d)?)[ \t]*$", re.MULTILINE)
_CLAUSE = re.compile(r"(?:^|[,:.] |\b(?:that|so|and|then|is) )\Z", re.MULTILINE)
_STATED = re.compile(r" ?= ?(-?\d{0,9}\.\d{1,15})(?=[.,;](?:\s|$)| [a-z]{2}|$)")
_RESULT = re.compile(r"\d[.,]\}?\d|\.\d|%")
_IS = re.compile(
    r" ?(?:is|equals)(?: equal to)?( about| approximately| roughly)?"
    r" (-?\d{0,3}\.\d{1,9}(?: ?%)?)(?=[.,;]?(?: |¶|$)(?![-+×/]))"
)
_PROBABILITY_OF = re.compile(r"\b[Tt]he probability (?:that|of(?: \w+ing)?) $")
_OPENS_A_CLAUSE = re.compile(r"(?:^|[,:]|\b(?:that|so|and|then|value|quantile|probability))\W*$", re.IGNORECASE)


def in_document(document: Document) -> Iterator[CheckedStep]:
    for passage in document.passages:
        for call in _R_CALL.finditer(passage.text):
            if step := _of_r(call, passage, document):
                yield step


def _of_r(call: re.Match[str], passage: Passage, document: Document) -> CheckedStep | None:
    """A call that stands alone, with the result that R printed or that the prose gives."""
    start, text = max(0, call.start() - 20), passage.text
    result = _PRINTED_BY_R.match(text, call.end()) if _PROMPT.search(text, start, call.start()) else None
    if not result and _CLAUSE.search(text, start, call.start()):
        result = _STATED.match(passage.scan.visible, call.end())
    if not result or document.formula_at(span := Span(text, *result.span(1))):
        return None
    with suppress(SymregError, UndecidedError, UndefinedError):
        node = read_expression(call[0])
        readings = list(r_functions.readings(node))
        if result.re is _PRINTED_BY_R:  # R took the arguments as they are printed, and used no table
            readings = [replace(own, tabled=own.value, possible=own.value) for own in readings]
        if readings:
            finding = compare(Side(node, {node: readings}), Side(read_expression(result[1]), {}), "=", "")
            return observed(span, finding, sides=(call[0], result[1])) if finding else None
    return None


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
    if statement is near.formula.statements[-1] and sides[-1].is_known and near.formula.sentence.has_percent_after:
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
        if finding := compare(first, second, sign, near.words):
            return observed(span, finding, sides=(source_of(left.node), source_of(right.node)))
    return None
