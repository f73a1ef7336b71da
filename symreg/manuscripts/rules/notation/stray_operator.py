"""An operator or a relation sign is doubled, has nothing to act on, or is missing.

This covers a + between a coefficient and its predictor, two terms of a model with no + between them, a sum that
goes on in the next row without its sign, and a name followed by its value with no = between them. A sign that ends one
row may be repeated at the start of the next, and one that touches a name may be part of it, as in LR+. This is a
warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models, outline
from symreg.manuscripts.patterns.outline import Part, Tokens, is_sign, quoted
from symreg.notation.equations import ERRORS, PROBABILITIES
from symreg.notation.reading.tokens import LETTER_KINDS, Kind, Token

FINDS_TYPOS = True
FAULTY = (
    r"$$y = \beta_0 + \beta_1 x + + u$$",
    r"$$y = \beta_0 + \beta_1 + x_1 + \beta_2 x_2 + u$$",
    r"$$y = \beta_0 + \beta_1 x_1 \beta_2 x_2 + u$$",
    r"We test $H_0: \mu 550$.",
)
SOUND = (r"The line is $\hat y = 12 + -3x$.", r"\begin{align} y &= a + b + \\ &+ c \end{align}")

_TIMES = (r"\times", r"\cdot", "×", "·", "⋅")  # a star may be part of a name
_COMPARISONS = ("≈", "≤", "≥", "≠")
_DISTRIBUTED = (r"\sim", "∼")
_LONGEST_VALUE = 40  # characters of a name and its value
_SIGNS = (Kind.OPERATOR, Kind.RELATION)
_OPERANDS = (*LETTER_KINDS, Kind.NUMBER, Kind.OPEN, Kind.SUBSCRIPT)
_OPENERS = (*_OPERANDS, Kind.COMMAND, Kind.FUNCTION)


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text = formula.span.text
    if " " in text and len(text) < _LONGEST_VALUE and text.rstrip(". ")[-1:].isalnum():
        yield from _without_relation(formula.outline.tokens)
    if not (formula.has("+", "-", "*") or text.count("=") > 1 or ("=" in text and formula.has("~", *_COMPARISONS))):
        return
    own = formula.outline
    yield from _without_operand(own.tokens, is_bracket=False)
    for group in own.groups:
        yield from _without_operand(group.inside, is_bracket=group.text in ("(", "["))
    for terms in own.sums:
        yield from _split_terms(terms)
        yield from _joined_terms(terms)
    if {"+", "row"} <= own.texts:
        yield from _at_breaks(own.tokens)


def _without_operand(tokens: Tokens, *, is_bracket: bool) -> Iterator[CheckedStep]:
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        if token.kind not in _SIGNS or before.kind not in _OPERANDS:
            continue
        may_end_name = (
            token.text in ("+", "-") and before.kind in LETTER_KINDS and not (token.spaced or before.subscript)
        )
        match tokens[at + 1 : at + 3]:
            case [] if is_bracket and token.text == "+" and not may_end_name:
                is_sum = any(is_sign(sign) and term.kind in _OPENERS for sign, term in pairwise(tokens[1:at]))
                if is_sum:  # the + of P(D and +) is an event, and that of f(2 +) a limit
                    yield suspected(token.span, "nothing follows this +")
            case [second, operand] if second.kind in _SIGNS and operand.kind in _OPENERS:
                if _cannot_follow(token, second, operand) and (
                    not may_end_name or (is_sign(second) and not second.spaced)
                ):
                    yield suspected(token.span, f"nothing stands between {quoted([token])} and {quoted([second])}")


def _cannot_follow(first: Token, second: Token, operand: Token) -> bool:
    """Whether two signs cannot stand side by side. They can in a + -3, x += 1 and 2 × +3."""
    if "\\\\" in first.span.source[first.span.end : second.span.start]:
        return False  # a sign that ends one row may open the next
    is_times = second.span.text in _TIMES
    if first.text in ("+", "-"):
        return second.text in ("+", "±") or is_times or (second.text == "=" and second.spaced)
    if first.span.text in _TIMES:
        return is_times or second.text == "=" or (second.text == "+" and operand.kind is not Kind.NUMBER)
    if first.text == "=":
        return is_times or second.text in ("=", *_COMPARISONS) or second.span.text in _DISTRIBUTED
    return first.text in _COMPARISONS and second.text == "="


def _without_relation(tokens: Tokens) -> Iterator[CheckedStep]:
    """All that is stated is a parameter, an estimate or a probability, and then a value."""
    if not (clauses := outline.clauses(tokens)):
        return
    *name, value = clauses[-1]
    match name:
        case [own] if own.kind is Kind.NAME and own.text.islower() and not own.subscript.endswith("dot"):
            is_named = value.kind is Kind.NUMBER
        case [own, bracket] if own.text in (*PROBABILITIES, "E", "Var") and bracket.text in ("(", "["):
            is_named = value.kind is Kind.NUMBER or (own.text[0] == "P" and value.text == "p")
        case _:
            is_named = False
    if is_named and value.spaced:
        yield suspected(
            value.span, f"a sign such as = seems to be missing between {quoted(name)} and {quoted([value])}"
        )


def _split_terms(terms: Sequence[Part]) -> Iterator[CheckedStep]:
    """A slope stands alone after the intercept, and the term after it has no coefficient."""
    for before, term in pairwise(models.numbered_terms(terms)):
        following = terms[term.at + 1 : term.at + 2]
        if term.predictor or not following or (term.number, term.at) != (before.number + 1, before.at + 1):
            continue
        (predictor,) = following
        first = predictor.tokens[0]
        is_predictor = first.kind in LETTER_KINDS and not any(map(models.is_parameter, predictor.tokens))
        may_be_error = models.is_error(predictor) or (predictor is terms[-1] and first.text.lower() != "x")
        is_mean = first.text == "E" or models.has_accent(first, "bar")
        if is_predictor and not (may_be_error or is_mean or predictor.is_negative) and predictor.sign:
            names = f"{quoted([term.coefficient])} and {quoted(predictor.tokens)}"
            yield suspected(predictor.sign.span, f"this sign parts {names}, which look like one term")


def _joined_terms(terms: Sequence[Part]) -> Iterator[CheckedStep]:
    """A term holds the next coefficient too, which has no term of its own, or it ends with the error."""
    numbered = models.numbered_terms(terms)
    numbers = [term.number for term in numbered]
    if not numbered or numbers[0] > 1 or numbers != sorted(set(numbers)) or numbered[0].at:
        return
    for term in numbered:
        tokens = term.part.tokens
        for at, token in enumerate(tokens[1:], 1):
            is_next = models.is_coefficient(token) and token.text == term.coefficient.text
            is_next = is_next and int(token.subscript) == term.number + 1 and term.number + 1 not in numbers
            has_predictors = at + 1 < len(tokens) and (at > 1 or term.number == 0)
            is_last = term.at == len(terms) - 1 and at == len(tokens) - 1 and at > 1
            is_error = is_last and token.text in ERRORS and models.is_linear_model(terms)
            if tokens[at - 1].kind is not Kind.OPERATOR and (is_error or (is_next and has_predictors)):
                yield suspected(
                    token.span, f"a + seems to be missing between {quoted(tokens[:at])} and {quoted([token])}"
                )


def _at_breaks(tokens: Tokens) -> Iterator[CheckedStep]:
    """A row without a relation opens as the last two terms above it do."""
    for above, row in pairwise(outline.rows_of(tokens)):
        sides = outline.sides_of(above.tokens)
        is_plain = not any(token.kind in (Kind.RELATION, Kind.STOP, Kind.TAB) for token in row.tokens[:-1])
        if len(sides) < 2 or not is_plain or is_sign(row.tokens[0]):
            continue
        *earlier, last = outline.terms_of(sides[-1].tokens) or [above]
        first = row.tokens[0]
        is_next_term = first.text == last.tokens[0].text and first.kind is not Kind.OPEN
        if earlier and last.tokens[-1].kind is not Kind.STOP and (is_next_term or first.text == "epsilon"):
            yield suspected(first.span, "this row carries on the sum above it, but no sign joins them")
