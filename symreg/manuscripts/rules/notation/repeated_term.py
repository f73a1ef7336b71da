"""A model has one coefficient or one predictor twice, or something is added to, listed with or taken from itself.

Such a term has usually been copied and not edited. A coefficient may be repeated where the text has just set two
coefficients equal, and so may anything in the working of a derivation. This is a warning.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.models import Term
from symreg.manuscripts.patterns.outline import (
    Outline,
    Part,
    flat,
    inside_of,
    is_dots,
    is_sign,
    items,
    quoted,
    spelling,
)
from symreg.notation.reading.tokens import LETTER_KINDS, Kind

FAULTY = (
    r"$$wage = \beta_0 + \beta_1 educ + \beta_2 age + \beta_2 tenure + u$$",
    r"$$y = \beta_0 + \beta_1 x + \beta_2 x^2 + \beta_3 x^2 + u$$",
    r"$$P(A \cup B) = P(A) + P(A)$$",
    r"We test whether $\mu_1 - \mu_1$ is large.",
)
SOUND = (
    r"Under $\beta_1 = \beta_2$, the model is $y = \beta_0 + \beta_1 x_1 + \beta_1 x_2 + u$.",
    r"So $E(b_1) - \beta_1 = \beta_1 - \beta_1 = 0$.",
)

_MOST_SUMS = 40
_ON_PURPOSE = re.compile(r"\b(?:twice|same|duplicat|identical)|collinear|identifi", re.IGNORECASE)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not formula.has("+", "-", ","):
        return
    for terms in formula.outline.sums:
        numbered = models.numbered_terms(terms)
        if len(numbered) > 2 or (len(numbered) == 2 and _is_a_line(numbered)):
            yield from _coefficients(numbered, formula)
            yield from (own for own in _predictors(numbered) if not _ON_PURPOSE.search(formula.sentence.words))
    yield from _differences(formula)
    yield from _added_twice(formula.outline)
    yield from _listed_twice(formula.outline)


def _is_a_line(terms: Sequence[Term]) -> bool:
    intercept, slope = terms
    return not intercept.predictor and slope.at == 1 and models.stem(intercept.coefficient) in ("beta", "b")


def _coefficients(terms: Sequence[Term], formula: Formula) -> Iterator[CheckedStep]:
    """The coefficients count up one by one, but for one that has the number of another."""
    odd = [(k, term) for k, term in enumerate(terms) if term.number != terms[0].number + k]
    if not odd or not all(term.predictor for term in terms[1:]):
        return
    (k, term), *later = odd
    twin = next((own for own in terms if own is not term and own.number == term.number), None)
    goes_on_from_it = all(own.number == term.number + j - k for j, own in later) and len(later) == len(terms) - k - 1
    if twin is None or (later and not (goes_on_from_it and twin is terms[k - 1])):
        return
    is_alike = twin.coefficient.text == term.coefficient.text and twin.part.is_negative == term.part.is_negative
    is_plain = all(own.predictor[0].kind is not Kind.NUMBER and own.predictor[0].text != "^" for own in terms[1:])
    has_variables = all(any(token.kind in LETTER_KINDS for token in flat(own.predictor)) for own in terms[1:])
    if not (is_alike and is_plain and has_variables) or _is_multiplied_out(term, terms, formula):
        return
    if not models.is_restricted(formula, term.coefficient):
        name = quoted([term.coefficient])
        message = f"{name} is also the coefficient of {quoted(twin.predictor) if twin.predictor else 'the intercept'}"
        yield suspected(term.part.span, f"{message}; the numbering calls for {terms[0].number + k} here")


def _is_multiplied_out(term: Term, terms: Sequence[Term], formula: Formula) -> bool:
    """Whether its coefficient stands before a sum elsewhere in the formula, as in β_1 (x + c) = β_1 x + β_1 c."""
    others = (own for parts in formula.outline.sums for own in models.numbered_terms(parts) if own not in terms)
    return any(own.number == term.number and any(map(is_sign, flat(own.predictor))) for own in others)


def _predictors(terms: Sequence[Term]) -> Iterator[CheckedStep]:
    is_counted = all(b.number == a.number + 1 and b.at == a.at + 1 for a, b in pairwise(terms))
    if not is_counted or terms[0].predictor or not all(term.predictor for term in terms[1:]):
        return
    if any(token.kind is Kind.NUMBER for term in terms[1:] for token in flat(term.predictor[:1])):
        return  # values have been put in
    seen: dict[tuple[str, ...], Term] = {}
    for term in terms[1:]:
        twin = seen.setdefault(spelling(term.predictor), term)
        is_interaction = term.part.span.source.startswith(":", term.part.span.end)
        if (
            twin is not term
            and not is_interaction
            and any(token.kind in LETTER_KINDS for token in flat(term.predictor))
        ):
            is_in_place = str(term.number) in "".join(spelling(term.predictor))
            right, wrong = (term, twin) if is_in_place else (twin, term)
            yield suspected(
                wrong.part.span, f"{quoted(wrong.predictor)} also has the coefficient {quoted([right.coefficient])}"
            )


def _twins(parts: Sequence[Part]) -> Iterator[Part]:
    """Each that is the same as the one before it, and as no other."""
    if not any(first.tokens[0].text == second.tokens[0].text for first, second in pairwise(parts)):
        return
    spelled = [(part.is_negative, spelling(part.tokens)) for part in parts]
    counts = Counter(spelled)
    yield from (parts[at] for at in range(1, len(parts)) if spelled[at] == spelled[at - 1] and counts[spelled[at]] == 2)


def _added_twice(outline: Outline) -> Iterator[CheckedStep]:
    """The formula has a partner for one of the two, as B is in P(A ∪ B) and n_2 is for n_1. It is no derivation."""
    twins = [twin for terms in outline.sums if not _has_dots(terms) for twin in islice(_twins(terms), 1)]
    if not twins or any(len(sides) > 3 for sides in outline.chains) or len(outline.sums) > _MOST_SUMS:
        return
    letters = [token for token in flat(outline.tokens) if token.kind in LETTER_KINDS]
    for twin in twins:
        if not twin.is_negative and not models.is_coefficient(twin.tokens[0]):
            own = [token for token in flat(twin.tokens) if token.kind in LETTER_KINDS]
            indexed = {token.text: token.subscript for token in own if token.subscript}
            has_partner = any(
                token.subscript not in ("", indexed.get(token.text, token.subscript)) for token in letters
            )
            if len(twin.tokens) == 2 and len(argument := spelling(inside_of(twin.tokens[1]))) == 1:
                joint = ({token.subscripted for token in level if token.text.isupper()} for level in outline.levels[1:])
                has_partner = any(argument[0] in names and len(names) == 2 for names in joint)
            if has_partner or "n" in indexed:
                yield suspected(twin.span, f"{quoted(twin.tokens)} is added to itself")


def _has_dots(terms: Sequence[Part]) -> bool:
    return any(is_dots(term.tokens[0]) for term in terms)


def _listed_twice(outline: Outline) -> Iterator[CheckedStep]:
    """Two parameters. Two that are all of a bracket may be meant, as in Cov(b_1, b_1), and three are a run."""
    if "," not in outline.texts:
        return
    for level in outline.levels:
        listed = items(level)
        if level is not outline.tokens and len(listed) < 3:
            continue
        for twin in _twins(listed):
            first = twin.tokens[0]
            alike = sum(token.text == first.text for token in level)
            if len(twin.tokens) == 1 and models.is_coefficient(first) and alike == 2:
                yield suspected(twin.span, f"{quoted(twin.tokens)} is listed twice")


def _differences(formula: Formula) -> Iterator[CheckedStep]:
    """Those in one plain statement. In a derivation, or beside a 0, one comes of putting something in."""
    outline = formula.outline
    for first, second, *others in outline.sums:
        is_difference = not others and first.sign is None and second.is_negative
        if not is_difference or spelling(first.tokens) != spelling(second.tokens):
            continue
        chains = [sides for sides in outline.chains if len(sides) > 1]
        is_zero = any(spelling(side.tokens) == ("0",) for sides in chains for side in sides)
        if (is_zero or len(chains) > 1) and not any(own.is_hypothesis for own in formula.statements):
            return
        is_worked = any(len(sides) > 2 for sides in chains)
        is_stated = not is_worked or second.span.start < chains[0][1].span.start
        if is_stated and any(token.subscript or token.kind is Kind.SUBSCRIPT for token in flat(second.tokens)):
            yield suspected(second.span, f"{quoted(second.tokens)} is taken from itself")
