"""A standard formula that is one slip away from the right one. It is a warning.

The label on the left, the place in an interval or after `~`, or words such as "the sample variance is" must name a
quantity of the [formula sheet](formulas.md). Variables and events may have any names, and every other symbol must be
spelt as books spell those of the same topic. A short formula for a distribution also needs the distribution's name in
the words before it.

A formula that holds under any usual convention is not reported: n or n - 1, p with or without the intercept, a rate or
a scale. SSR and SSE may be either sum, until a formula, the words beside them or a `given` comment defines them. It is
a confirmed step if it is proved from the sheet, under a convention that it names and that the text does not contradict.

A formula is reported if one edit makes it standard (a sign, square, root, inverse, transpose, factor or count, a
fraction upside down, or one symbol for another), or if it is a usual mistake. Anything further off is the author's own.
So is another scale under a label with a tilde or a running index, another symbol in a chain that goes on to a plain
result, and any chain that ends in 0 or 1. A later side of a chain is a quotation only if it is in other symbols than
the side before it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symreg.catalogue.printed.spellings import World, announced
from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.errors import Span
from symreg.manuscripts import observations
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.quotations import paraphrases
from symreg.manuscripts.quotations.conventions import Conventions
from symreg.manuscripts.quotations.misprints import OF_SCALE, OF_SYMBOLS, Misprint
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
_MODIFIED = re.compile(r"\b(?:modified|variant)\b", re.IGNORECASE)
_FEWER_ESTIMATES = re.compile(r"\b(?:known|origin|(?:no|without(?: an| the)?) (?:intercept|constant))\b", re.IGNORECASE)


def in_document(document: Document) -> Iterator[CheckedStep]:
    """A symbol may be defined later in the sentence, so all definitions are read first."""
    conventions = Conventions(document)
    quoting = [own for formula in document.formulas for own in observations.guarded(_chains(formula, conventions))]
    for chain in quoting:
        yield from observations.guarded(_steps(chain, conventions))


@dataclass(frozen=True)
class _Chain:
    """``announced`` is what the words before it make of it, for when its own label shows nothing."""

    formula: Formula
    statement: Statement
    quotes: list[Quote]
    announced: list[Quote]


def _chains(formula: Formula, conventions: Conventions) -> Iterator[_Chain]:
    text = formula.span.text
    has_arithmetic = _ARITHMETIC.search(text)
    named = announced(formula.sentence.lead[-_ANNOUNCEMENT:]) if has_arithmetic and _follows_is(formula) else ""
    if not (named or _SIGNS.search(text) or (has_arithmetic and _TWO_LIMITS.search(text))):
        return
    for at, statement in enumerate(paraphrases.statements(formula)):
        own = list(quotes(statement))
        in_words = list(as_announced(statement, named)) if named and at == 0 else []
        for quote in own:
            conventions.learn(quote, formula)
        if own or in_words:
            yield _Chain(formula, statement, own, in_words)


def _steps(chain: _Chain, conventions: Conventions) -> Iterator[CheckedStep]:
    for found in (chain.quotes, chain.announced):
        steps = []
        for step in filter(None, (_judged(quote, chain, conventions) for quote in found)):
            steps.append(step)
            if not step.verdict.passes:
                break  # the rest of the chain may only follow from it
        if steps:
            yield from steps
            return


def _follows_is(formula: Formula) -> bool:
    """A quick test for an announcement."""
    start = formula.region.start
    return " is" in formula.passage.text[max(0, start - _ANNOUNCEMENT // 2) : start]


def _judged(quote: Quote, chain: _Chain, conventions: Conventions) -> CheckedStep | None:
    formula = chain.formula
    possible = [own for own in readings(quote) if conventions.allow(own, quote, formula)]
    meant = [own for own in possible if _may_be_meant(own, quote) and _is_named(own.world, quote, formula)]
    if not meant:
        return None
    from symreg.manuscripts.quotations import against_catalogue  # it loads NumPy and the formulas

    span = replace(quote.span, source=formula.span.source)  # the quote's may be that of a paraphrase
    if not any(against_catalogue.is_true(quote, own) for own in possible):
        wrong = None if formula.is_faulted else against_catalogue.misquotation(quote, meant)
        if wrong is None or _may_be_a_variant(wrong.slip, quote, chain.statement, formula):
            return None
        return observations.suspected(span, wrong.message)
    is_decided = any(step.span == span and step.verdict is not Verdict.UNCHECKED for step in formula.steps)
    if quote.place is not Place.WHOLE or is_decided:
        return None
    true = (own for own in meant if against_catalogue.is_true(quote, own))
    reading = next((own for own in true if conventions.support(own, quote, formula)), None)
    finding = reading and against_catalogue.confirmation(quote, reading)
    return observations.observed(span, finding, sides=_sides(chain.statement, span)) if finding else None


def _sides(chain: Statement, sign: Span) -> tuple[str, str]:
    """The two beside a relation's sign, as they were typed and not as they were paraphrased."""
    at = next(at for at, relation in enumerate(chain.relations) if relation.span.start == sign.start)
    spans = (side.span if side and side.span else sign for side in chain.sides[at : at + 2])
    left, right = (" ".join(replace(own, source=sign.source).text.split()) for own in spans)
    return left, right


def _may_be_a_variant(slip: str, quote: Quote, chain: Statement, formula: Formula) -> bool:
    """Whether the difference may be the author's own scale, a special case, or the regression of x on y."""
    if _MODIFIED.search(formula.sentence.before) or (len(chain.sides) > 2 and chain.sides[-1] in (tree.ZERO, tree.ONE)):
        return True
    if slip is Misprint.COUNT and _FEWER_ESTIMATES.search(formula.sentence.words):
        return True
    if slip in (*OF_SYMBOLS, Misprint.UPSIDE_DOWN) and _X_ON_Y.search(formula.sentence.lead[-_NEAR:]):
        return True
    if slip in OF_SYMBOLS:
        return len(chain.sides) > 2 and chain.sides[-1] is not None and not chain.sides[-1].children
    label = quote.printed[quote.keys[0]].node
    if slip not in OF_SCALE or not isinstance(label, tree.Name):
        return False
    parts = names.parts(label.id)
    return parts.subscript in _RUNNING_INDICES or not {"hat", "bar", "bm"}.issuperset(parts.accents)


def _may_be_meant(reading: Reading, quote: Quote) -> bool:
    return not reading.is_tolerated and reading.world.works_out(reading.meanings[quote.keys[0]])


def _is_named(world: World, quote: Quote, formula: Formula) -> bool:
    """Whether there is evidence that the author means a formula of this world: its size, its symbols, or words."""
    if quote.size >= _SPEAKS_FOR_ITSELF:
        return True
    if not (words := world.listed("words")):
        return not all(map(_ANY_LETTER.fullmatch, quote.keys)) or tree.contains(quote.pairs[0][1], tree.Transpose)
    before = formula.sentence.lead[-_NEAR:] + formula.span.source[formula.span.start : quote.span.start][-_NEAR:]
    return any(word in before.lower() for word in words)
