"""Make a fitted model from a printed table of coefficients."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symreg.errors import DataError, LimitError, Span, require_mapping, wrong_kind
from symreg.fitting.importers import brackets as bracketed
from symreg.fitting.importers import printed_models
from symreg.fitting.importers.cells import CELL, NUMBER, has_decimal_commas
from symreg.fitting.importers.footers import without_footer
from symreg.fitting.importers.headings import INTERCEPT
from symreg.fitting.importers.printed_models import PrintedModel
from symreg.fitting.importers.row_labels import Labels
from symreg.fitting.importers.table_rows import Row, read_rows, reference_rows
from symreg.model.estimates import LARGE_SAMPLE, Estimates
from symreg.model.families import DISTRIBUTIONS, LINKS
from symreg.model.form import Form
from symreg.model.reading import forms, links
from symreg.notation import numbers, tree
from symreg.notation.formulas.formula import Formula, read_formula
from symreg.notation.formulas.formula_variables import read_code
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node

MAX_CHARACTERS = 200_000


def _number(sign: str, digits: str, place: str, *, decimal_comma: bool) -> Node:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) and not decimal_comma:
        raise DataError(
            f"the comma in {digits}, {place}, could mark decimals or thousands",
            hint="Write it with a point, or with no comma.",
        )
    value, places = numbers.read_decimal(digits.replace(",", "" if "." in digits else "."))
    return tree.number(-value if sign == "-" else value, places)


def _bracket(row: Row, estimate: Node, *, decimal_comma: bool) -> bracketed.Bracket | None:
    """The bracket under or beside a row's estimate."""
    found = re.search(rf"\(\s*{NUMBER}\s*\)", row.under or row.estimate)
    if found is None:
        return None
    value = _number(found[1], found[2], f"for {row.label}", decimal_comma=decimal_comma)
    places = getattr(tree.unsigned(value)[1], "places", None) or 0
    return bracketed.Bracket(
        row.label,
        tree.rational(estimate) or Fraction(0),
        tree.rational(value) or Fraction(0),
        stars=(row.estimate + row.under).count("*"),
        rounding=numbers.unit_in_place(places) / 2,
        is_intercept=bool(INTERCEPT.fullmatch(row.label)),
    )


def _numbers(body: list[Row], stated: set[str]) -> tuple[list[Node], list[Fraction | None]]:
    """Each row's estimate and standard error. ``stated`` is what the brackets are said to hold."""
    has_commas = has_decimal_commas(cell for row in body for cell in (row.estimate, row.error, row.under))
    estimates: list[Node] = []
    errors: list[Fraction | None] = []
    brackets: dict[int, bracketed.Bracket] = {}
    for at, row in enumerate(body):
        cell, own = CELL.fullmatch(row.estimate), CELL.fullmatch(row.error.strip("() "))
        if not cell or not row.label or (not own and re.search(r"\d", row.error)):
            raise DataError(
                f"the row {row.label!r} has no readable estimate and standard error",
                hint="Correct the row, or remove it.",
            )
        estimates.append(_number(cell[1], cell[2], f"for {row.label}", decimal_comma=has_commas))
        errors.append(own and tree.rational(_number(own[1], own[2], f"for {row.label}", decimal_comma=has_commas)))
        if not own and (row.under or stated) and (bracket := _bracket(row, estimates[-1], decimal_comma=has_commas)):
            brackets[at] = bracket
    if brackets:
        kind = bracketed.kind_of(list(brackets.values()), stated)
        for at, bracket in brackets.items():
            errors[at] = bracketed.standard_error(bracket, kind)
    for row, error in zip(body, errors, strict=True):
        if error is not None and error < 0:
            hint = 'Correct it. For t statistics in brackets, write brackets="t".'
            raise DataError(f"the standard error of {row.label} is negative", hint=hint)
    return estimates, errors


def read_table(
    text: str,
    response: str,
    terms: Mapping[str, str] | None,
    units: Mapping[Any, object] | None,
    df: int | None,
    brackets: str | None,
    *,
    family: object = None,
    link: object = None,
) -> Form:
    """The arguments are those of ``from_table``."""
    _require_arguments(text, response, terms, units, df, brackets)
    given = {" ".join(str(label).split()): str(term) for label, term in (terms or {}).items()}
    printed = printed_models.printed_in(text).told(family, link)
    rows, header = read_rows(text)
    rows = rows[:-1] if rows and rows[-1].label == printed.dispersion else rows
    references = reference_rows(rows)
    body = without_footer([row for row in rows if row not in references], given)
    labels = [row.label for row in body]
    estimates, errors = _numbers(body, {brackets} if brackets else bracketed.stated_in(header.of_estimates, text))
    if unknown := given.keys() - set(labels):
        raise DataError(
            f"terms names {min(unknown)}, which is no row of the table", hint=f"The rows are {', '.join(labels)}."
        )
    declared = {canonical_name(str(name)): unit for name, unit in (units or {}).items()}
    found = list(map(Labels(labels, [row.label for row in references], given, declared).term, labels))
    if not found or len(set(map(frozenset, found))) < len(found):
        raise DataError("the table has no rows, or has one term twice")
    order = sorted(range(len(found)), key=lambda at: bool(found[at]))  # the intercept first
    offsets = tuple(map(_read_offset, printed.offsets))
    formula = Formula(_read_response(response), tuple(found[at] for at in order), offsets)
    if printed.link is None and isinstance(formula.response, tree.Name) and (printed.has_link or header.has_z):
        hint = 'Give link="logit", "probit" or "log", or link="identity" for a linear model.'
        raise DataError("the estimates could be of the response's mean, or on the scale of a link", hint=hint)
    form = _form(formula, printed)
    form = forms.with_units(form, units or {})
    known = tuple(zip(form.coefficients, (estimates[at] for at in order), strict=True))
    carried = replace(_uncertainty(form, [errors[at] for at in order], df or header.df), making=printed.making)
    if df is None and header.has_z and not header.has_t:
        carried = replace(carried, is_df_known=True, is_covariance_exact=False, assumptions=(LARGE_SAMPLE,))
    equation = form.equation if form.family else form.equation.as_fitted()
    return replace(form, equation=equation, known=known, estimates=carried)


def _read_offset(code: str) -> Node:
    return read_code(Span(code, 0, len(code)), is_pi_a_name=False)


def _form(formula: Formula, printed: PrintedModel) -> Form:
    """The model under the link that the output names. A response such as logit(p) is already on the link's scale."""
    form, family, link = forms.form_of_formula(formula), printed.family, printed.link
    if link is None and isinstance(formula.response, tree.Function) and family != "gaussian":
        link = formula.response.name
    if link is None or (link == "identity" and family in (None, "gaussian")):
        return form
    family = family or ("binomial" if link in ("logit", "probit") else None)
    is_known = family in DISTRIBUTIONS and link in DISTRIBUTIONS[str(family)].links
    if not isinstance(formula.response, tree.Name):
        mean = replace(form, equation=replace(form.equation, error=None))
        return links.with_family(mean, family, link) if is_known else form
    if is_known:
        return links.with_family(form, family, link, is_formula=True)
    if link not in LINKS:
        hint = 'Say what the table is a model for, as in response="1/mu" or response="log(-log(1 - p))".'
        raise DataError(f"the output is of a model with the {link} link, which symreg lacks", hint=hint)
    mean_is = tree.Name(form.unused("mu", "lambda") if link == "log" else form.unused("p", "pi"))
    return (
        form if link == "identity" else forms.form_of_formula(replace(formula, response=LINKS[link].of_mean(mean_is)))
    )


def _require_arguments(
    text: object, response: object, terms: object, units: object, df: object, brackets: object
) -> None:
    if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
        raise LimitError(f"a table is text of at most {MAX_CHARACTERS:,} characters")
    require_mapping("terms", terms)
    require_mapping("units", units)
    if not isinstance(response, str):
        raise wrong_kind("response", "text", response)
    if df is not None and (not isinstance(df, int) or df < 1):
        raise DataError(f"df must be a positive whole number, but got {df!r}")
    if brackets not in (None, *bracketed.KINDS):
        raise DataError(f'brackets must be "se", "t" or "p", but got {brackets!r}')


def _read_response(text: str) -> Node:
    """A name, which may hold spaces, or an expression such as log(wage)."""
    return read_formula(f"{text} ~ 1").response if re.search(r"[(/]", text) else tree.Name(canonical_name(text))


def _uncertainty(form: Form, errors: list[Fraction | None], df: int | None) -> Estimates:
    """Of the coefficients' covariance matrix, a table gives at most the diagonal."""
    variances = [None if error is None else error**2 for error in errors]
    covariance = tuple(tuple(own if j == k else None for k in range(len(errors))) for j, own in enumerate(variances))
    lack = "a table gives no covariances, and only the standard errors that it prints"
    return Estimates(form.coefficients, covariance, df, lack=lack, is_df_known=df is not None)
