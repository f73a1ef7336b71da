"""What an aside such as ε ~ N(0, σ²) or Var(ε_i) = σ²/w_i says of the errors, and whether that is the usual."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.errors import ModelError
from symreg.model.form import Form
from symreg.notation import equations, names, tree
from symreg.notation.reading.statements import Statement

_INDEPENDENT = r"(?:,?\(?(?:i\.?i\.?d|ind(?:ep(?:endent(?:ly)?)?)?)\.?\)?)?"
_CENTRED = rf"{_INDEPENDENT}(?:mathcal|mathscr)?(?:N|Normal|NID|NIID|IN|IID|WN)?[(\[](?:mathbf)?0[,;]"
_SPREAD = r"sigma(?:\^2(?:_(?:e|u|epsilon))?|_(?:e|u|epsilon)\^2)(?:(?:mathbf)?I(?:_n)?)?"
_CLASSICAL = re.compile(rf"{_CENTRED}{_SPREAD}[)\]]{_INDEPENDENT}", re.IGNORECASE)


def is_moment_of_errors(aside: Statement) -> bool:
    """Whether it gives a value to a moment such as E(ε), Var(ε_i | x_i) or Cov(ε_i, ε_j)."""
    moment = aside.sides[0]
    if not (isinstance(moment, tree.Call) and operators.moment_of(moment) and len(aside.sides) == 2):
        return False
    return aside.relations[0].sign == "=" and all(map(_is_error, tree.names(*moment.arguments)))


def _is_error(name: str) -> bool:
    return equations.is_error(letters.unbolded(name))


def _of_moment(aside: Statement) -> list[tuple[str, bool]]:
    moment, value = aside.sides
    assert isinstance(moment, tree.Call)
    is_mean = operators.moment_of(moment) is operators.Moment.MEAN and isinstance(moment.arguments[0], tree.Name)
    is_variance = not is_mean and len(tree.names(*moment.arguments)) == 1
    is_usual = re.fullmatch(_SPREAD, _after_sign(aside), re.IGNORECASE) if is_variance else value == tree.ZERO
    return [] if is_usual else [(aside.span.text, not is_mean)]


def _after_sign(aside: Statement) -> str:
    written = aside.span.source[aside.relations[0].span.end : aside.span.end]
    return names.tidy_subscript(written.replace("²", "^2"))


def with_asides(form: Form, asides: Sequence[Statement]) -> Form:
    """A form with what is stated of its errors."""
    usual = (aside for aside in asides if not _departures([aside]))
    is_common = any(re.search(_SPREAD, _after_sign(aside), re.IGNORECASE) for aside in usual if aside.relations)
    return replace(form, departures=_departures(asides), states_common_variance=is_common)


def _departures(asides: Iterable[Statement]) -> tuple[tuple[str, bool], ...]:
    """Each stated distribution or moment that is not the classical one, with whether the errors' mean is still zero."""
    found = []
    for aside in asides:
        if is_moment_of_errors(aside):
            found += _of_moment(aside)
        if not any(relation.sign == "~" for relation in aside.relations):
            continue
        subject = aside.sides[0]
        own = tree.names(subject)[:1] if subject else ()
        is_of_error = bool(own) and _is_error(own[0])
        law = _after_sign(aside)
        if not (is_of_error and _CLASSICAL.fullmatch(law)):
            found.append((aside.span.text, is_of_error and re.match(_CENTRED, law, re.IGNORECASE) is not None))
    return tuple(found)


def require_classical(form: Form, *, mean_only: bool = False) -> None:
    for stated, is_centred in form.departures:
        if not (mean_only and is_centred):
            needed = "a mean of zero" if mean_only else "a mean of zero, no correlation and one unknown variance σ²"
            raise ModelError(
                f"the model states {stated}, but the formulas are for fixed predictors and errors with {needed}",
                hint="Write ε ~ N(0, σ²), or leave the statement out, if that is what is meant.",
            )
