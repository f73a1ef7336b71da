"""A fitted value, an expectation or a link is set equal to a model that has an error term.

The error belongs to the response alone. This is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns import models
from symreg.manuscripts.patterns.outline import Tokens, equations, flat, quoted, terms_of
from symreg.notation import names
from symreg.notation.equations import PROBABILITIES
from symreg.notation.reading.tokens import LETTER_KINDS, Kind

FAULTY = (
    r"$$\hat y_i = b_0 + b_1 x_i + e_i$$",
    r"$$E(Y \mid x) = \beta_0 + \beta_1 x + \varepsilon$$",
    r"$$\log\frac{p_i}{1 - p_i} = \beta_0 + \beta_1 x_i + \epsilon_i$$",
)
SOUND = (r"$$y_i = b_0 + b_1 x_i + e_i$$", r"$$\text{logit}(p_{ij}) = \beta_0 + \beta_1 x_{ij} + u_j$$")


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    if not formula.has("+"):
        return
    for left, right in equations(formula.outline):
        terms = terms_of(right.tokens)
        if len(terms) < 2 or not models.is_error(terms[-1]) or len(terms_of(left.tokens)) > 1:
            continue
        error, first = terms[-1].tokens[0], terms[0].tokens
        has_intercept = len(first) == 1 and (
            first[0].kind is Kind.NUMBER or names.looks_like_coefficient(first[0].text)
        )
        is_model = (has_intercept and len(terms) > 2) or (
            len(terms) == 2 and models.stem(first[-1]) == "beta" and len(first) > 1
        )
        if is_model and (what := _without_error(left.tokens, models.stem(error))):
            message = f"{quoted(left.tokens)} is {what}, which has no error term; leave out {quoted([error])}"
            yield suspected(error.span, message)


def _without_error(tokens: Tokens, error: str) -> str | None:
    """What a left side is, if it is not a response."""
    first, *rest = tokens
    is_call = len(rest) == 1 and rest[0].kind is Kind.OPEN and rest[0].text != "^"
    if first.text == "hat" or (not rest and models.has_accent(first, "hat")):
        is_other = models.stem(first) in names.GREEK or models.is_error(terms_of(tokens)[0])
        return None if is_other else "a fitted value"  # an estimate or a residual may be the response of another model
    if is_call and models.stem(first) in ("E", *PROBABILITIES):
        return "an expectation" if models.stem(first) == "E" else "a probability"
    if error == "u":  # a random effect
        return None
    signs = [token.text for token in flat(rest)]
    letters = [token for token in flat(rest) if token.kind in LETTER_KINDS]
    is_of_probability = bool(letters) and models.stem(letters[0]) in ("p", "pi", "theta", *PROBABILITIES)
    is_log_odds = first.text in ("log", "ln") and "1" in signs and "-" in signs
    return "a link" if is_of_probability and (is_log_odds or first.text in ("logit", "probit")) else None
