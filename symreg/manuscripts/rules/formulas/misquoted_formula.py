"""A standard formula that is one slip away from the right one. It is a warning.

The label on the left, the place in an interval or after `~`, or words such as "the sample variance is" must name a
quantity of the [formula sheet](formulas.md). Variables and events may have any names, and every other symbol must be
spelt as books spell those of the same topic. A short formula for a distribution also needs the distribution's name in
the words before it.

A formula that is proved from the sheet is a confirmed step. One that holds under any usual convention is left alone:
n or n - 1, p with or without the intercept, a rate or a scale. SSR and SSE may be either sum, until the file defines
them. A formula is reported if one edit makes it standard (a sign, square, root, inverse, transpose, factor or count, a
fraction upside down, or one symbol for another), or if it is a usual mistake. Anything further off is the author's own.
So is another scale under a label with a tilde or a running index, and another symbol in a chain that goes on to a plain
result, such as 0. A later side of a chain is a quotation only if it is in other symbols than the side before it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symreg.catalogue.printed.spellings import World, announced
from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.errors import SymregError
from symreg.manuscripts import observations
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.quotations import paraphrases, slips
from symreg.manuscripts.quotations.quotes import Place, Quote, as_announced, quotes
from symreg.manuscripts.quotations.readings import Reading, readings
from symreg.notation import names, tree
from symreg.notation.reading.statements import Statement

FAULTY = (
    r"The least-squares slope is $b_1 = r \frac{s_x}{s_y}$.",
    r"$$R^2_{adj} = 1 - (1 - R^2)\frac{n - k - 1}{n - 1}$$",
    r"$$\mathrm{Var}(\hat\beta) = \sigma^2 (X^T X)$$",
    r"The pooled statistic has $t \sim t(n_1 + n_2 - 1)$.",
    r"The limits are $\bar x \pm t_{\alpha/2} \frac{s}{n}$.",
)
SOUND = (
    r"With $p$ coefficients, $R^2_{adj} = 1 - (1 - R^2)\frac{n - 1}{n - p}$.",
    r"With $SSR$ the sum of squared residuals, $R^2 = 1 - SSR/SST$.",
    r"The maximum-likelihood estimate is $\hat\sigma^2 = \frac{1}{n}\sum_i (y_i - \hat y_i)^2$.",
)

_SIGNS = re.compile(r"[=~∼±≤≈]|\\(?:sim|pm|le(?!ft)|approx|equiv)")
_ARITHMETIC = re.compile(r"\\(?:d?frac|sum|sqrt)|\^\{-1|\^\{?(?:T|\\top)|'")
_TWO_LIMITS = re.compile(r"-[^,<]{3,200}[,<][^+]{1,200}\+")
_SPEAKS_FOR_ITSELF, _NEAR = 10, 500  # parts of a formula, and characters before it
_ANNOUNCEMENT = 80  # characters
_ANY_LETTER = re.compile(r"[A-Za-z][ijt]?")
_RUNNING_INDICES = ("i", "j", "k", "t", "g")
_X_ON_Y = re.compile(r"(?:hat ?\{? ?x\}?(?:_\w)? ?=|\bx\W{1,3}on\W{1,3}y\b)", re.IGNORECASE)
_SUM_OF_SQUARES = re.compile(r"SS[A-Z]|[A-Z]SS")


def in_document(document: Document) -> Iterator[CheckedStep]:
    settled: dict[str, str] = {}  # what the file has defined SSR and its like as
    for formula in document.formulas:
        with suppress(SymregError, RecursionError):
            yield from _in_formula(formula, settled)


def _in_formula(formula: Formula, settled: dict[str, str]) -> Iterator[CheckedStep]:
    text = formula.span.text
    has_arithmetic = _ARITHMETIC.search(text)
    named = announced(formula.sentence.lead[-_ANNOUNCEMENT:]) if has_arithmetic and _follows_is(formula) else ""
    if not (named or _SIGNS.search(text) or (has_arithmetic and _TWO_LIMITS.search(text))):
        return
    for at, statement in enumerate(paraphrases.statements(formula)):
        steps = list(_in_chain(quotes(statement), statement, formula, settled))
        if named and at == 0 and not steps:
            steps += _in_chain(as_announced(statement, named), statement, formula, settled)
        yield from steps


def _in_chain(
    found: Iterator[Quote], chain: Statement, formula: Formula, settled: dict[str, str]
) -> Iterator[CheckedStep]:
    for quote in found:
        if step := _judged(quote, chain, formula, settled):
            yield step
            if not step.verdict.passes:
                return  # the rest of the chain may only follow from it


def _follows_is(formula: Formula) -> bool:
    """A quick test for an announcement."""
    start = formula.region.start
    return " is" in formula.passage.text[max(0, start - _ANNOUNCEMENT // 2) : start]


def _judged(quote: Quote, chain: Statement, formula: Formula, settled: dict[str, str]) -> CheckedStep | None:
    label, is_first = quote.keys[0], quote.place is Place.WHOLE
    if is_first:
        settled.pop(label, None)
    possible = [own for own in readings(quote) if _agrees(own, settled)]
    meant = [own for own in possible if _may_be_meant(own, quote) and _is_named(own.world, quote, formula)]
    if not meant:
        return None
    from symreg.manuscripts.quotations import comparing  # it loads NumPy and the formulas

    span = replace(quote.span, source=formula.span.source)  # the quote's may be that of a paraphrase
    verdicts = {step.span: step.verdict for step in formula.steps}
    true = next((own for own in (*meant, *possible) if comparing.is_true(quote, own)), None)
    if true is None:
        wrong = None if Verdict.WRONG in verdicts.values() else comparing.misquotation(quote, meant)
        if wrong is None or _may_be_a_variant(wrong.slip, quote, chain, formula):
            return None
        return observations.suspected(span, wrong.message)
    if not (is_first and true in meant):
        return None
    if _SUM_OF_SQUARES.fullmatch(label) and tree.contains(quote.pairs[0][1], tree.Series):
        settled[label] = true.meanings[label].formula
    if verdicts.get(span, Verdict.UNCHECKED) is not Verdict.UNCHECKED:
        return None
    finding = comparing.confirmation(quote, true)
    return observations.observed(span, finding) if finding else None


def _may_be_a_variant(slip: str, quote: Quote, chain: Statement, formula: Formula) -> bool:
    """Whether the difference may be the author's own scale, a special case, or the regression of x on y."""
    if slip in slips.OF_SYMBOLS:
        has_plain_result = len(chain.sides) > 2 and chain.sides[-1] is not None and not chain.sides[-1].children
        return has_plain_result or _X_ON_Y.search(formula.sentence.lead[-_NEAR:]) is not None
    label = quote.printed[quote.keys[0]].node
    if slip not in slips.OF_SCALE or not isinstance(label, tree.Name):
        return False
    parts = names.parts(label.id)
    return parts.subscript in _RUNNING_INDICES or not {"hat", "bar", "bm"}.issuperset(parts.accents)


def _may_be_meant(reading: Reading, quote: Quote) -> bool:
    return not reading.is_tolerated and reading.world.works_out(reading.meanings[quote.keys[0]])


def _agrees(reading: Reading, settled: dict[str, str]) -> bool:
    return all(settled.get(key, own.formula) == own.formula for key, own in reading.meanings.items())


def _is_named(world: World, quote: Quote, formula: Formula) -> bool:
    """Whether there is evidence that the author means a formula of this world: its size, its symbols, or words."""
    if quote.size >= _SPEAKS_FOR_ITSELF:
        return True
    if not (words := world.listed("words")):
        return not all(map(_ANY_LETTER.fullmatch, quote.keys)) or tree.contains(quote.pairs[0][1], tree.Transpose)
    before = formula.sentence.lead[-_NEAR:] + formula.span.source[formula.span.start : quote.span.start][-_NEAR:]
    return any(word in before.lower() for word in words)
