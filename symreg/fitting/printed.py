"""Read a printed table of coefficients, in Markdown or CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from symreg.errors import DataError, LimitError, NotationError, SymregError
from symreg.fitting.fit import Fit
from symreg.fitting.least_squares import fitted_equation
from symreg.model import reading
from symreg.model.estimates import Estimates
from symreg.notation import names, numbers, tree
from symreg.notation.formula import Formula, read_formula
from symreg.notation.statements import canonical_name
from symreg.notation.tree import Node

MAX_CHARACTERS = 200_000

_ESTIMATE = re.compile(
    r"(?:unstandardi[sz]ed |regression |parameter )?(?:estimates?|coef(?:f"
    r"|ficients?)?|b|beta|β|value)(?: estimate)?(?: \(s ?e\))?"
)
_ERROR = re.compile(r"(?:robust )?(?:s ?e|st(?:d|andard)? ?(?:err|error|errors))(?: ?\(?(?:b|coef)\)?)?")
_INTERCEPT = re.compile(r"\(?(?:intercept|constant|const|_?cons)\)?|1", re.IGNORECASE)
_STATISTIC = re.compile(
    (
        r"(?:n|num\.? ?obs\.?|observations|(?:adj\w*\.? )?r(?:\^?2|²"
        r"|[- ]squared)(?: adj\.?)?|f(?:[- ]stat\w*)?|aic|bic|rmse|residual .*)"
    ),
    re.IGNORECASE,
)
_NUMBER = r"([-+]?)\s*((?:\d{1,3}(?:,\d{3})+\.\d+|\d*[.,]?\d+)(?:[eE][-+]?\d+)?)"
_CELL = re.compile(rf"{_NUMBER}[\s*†+]*(?:\(\s*{_NUMBER}\s*\))?[\s*†]*")


def _rows(text: str) -> list[list[str]]:
    lines = [line for line in text.lstrip("\ufeff").splitlines() if re.search(r"[^\s|:+=,;-]", line)]
    is_markdown = sum(line.lstrip().startswith("|") for line in lines) > 1
    delimiter = "|" if is_markdown else max("|\t;,", key=lambda mark: sum(mark in line for line in lines))
    if delimiter == "|":
        rows = [
            re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|")) for line in lines if "|" in line
        ]
    else:
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise DataError(f"the table cannot be read: {error}") from None
    return [
        [
            re.sub(r"^(\*\*|[`$])(.+)\1$", r"\2", " ".join(cell.split())).replace("−", "-").replace("–", "-")
            for cell in row
        ]
        for row in rows
    ]


def _column(header: list[str], pattern: re.Pattern[str], what: str) -> int | None:
    plain = [" ".join(re.sub(r"[._*-]", " ", cell).lower().split()) for cell in header]
    found = [at for at, cell in enumerate(plain) if at and pattern.fullmatch(cell)]
    found = [at for at in found if plain[at] not in ("beta", "β")] or found  # beside B, Beta is standardised
    if len(found) > 1:
        raise DataError(f"the table has more than one column of {what}", hint="Keep those of one model.")
    return found[0] if found else None


def _number(sign: str, digits: str, place: str, *, decimal_comma: bool) -> Node:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) and not decimal_comma:
        raise DataError(
            f"the comma in {digits}, {place}, could mark decimals or thousands",
            hint="Write it with a point, or with no comma.",
        )
    value, places = numbers.read_decimal(digits.replace(",", "" if "." in digits else "."))
    return tree.number(-value if sign == "-" else value, places)


def _readings(label: str, others: list[str]) -> str | None:
    """What else a row's label may mean, given the labels beside it."""
    for other in others:
        stem = re.escape(other)
        if power := re.fullmatch(rf"{stem}[_. ]?(?:([2-9])|(sq|sqr|sqd)|(cu|cub))", label, re.IGNORECASE):
            return f"{other}^{power[1] or (2 if power[2] else 3)}"
        if re.fullmatch(rf"(?:log|ln|l)[_.]?{stem}", label, re.IGNORECASE):
            return f"log({other})"
        for second in (each for each in others if each != other):
            if re.fullmatch(rf"{stem}[_.]?x?[_.]?{re.escape(second)}", label, re.IGNORECASE):
                return f"{other}*{second}"
    return None


def _term(label: str, others: list[str], given: Mapping[str, str]) -> tuple[Node, ...]:
    if label not in given and _INTERCEPT.fullmatch(label):
        return ()
    if label not in given and (reading_ := _readings(label, others)):
        hint = f'Say which: terms={{"{label}": "{reading_}"}} or terms={{"{label}": "{label}"}}.'
        raise NotationError(f"{label} could be {reading_}, or a predictor of its own", hint=hint)
    text = given.get(label, label)
    if _INTERCEPT.fullmatch(text):
        return ()
    text = (
        re.sub(r"(?i)[ _-]cubed$", "^3", re.sub(r"(?i)[ _-]squared$", "^2", text)).replace("²", "^2").replace("³", "^3")
    )
    text = re.sub(
        r"<sup>(\d+)</sup>|\^\{(\d+)\}|\^(\d+)\^", lambda match: "^" + "".join(filter(None, match.groups())), text
    )
    return tuple(
        _factor(piece, label) for piece in re.split(r"\s*(?:[:×#]|\\times|(?<!\*)\*(?!\*)(?![^(]*\)))\s*|\s+x\s+", text)
    )


def _factor(text: str, label: str) -> Node:
    words = re.fullmatch(r"([^\W\d][\w. -]*?(?:\[.*\]| \([^()]*\))?)(\^\d+)?", text)
    try:
        if words and not re.search(r" - ", text):
            name = tree.Name(
                canonical_name(re.sub(r" \(.*", "", words[1]))
                if "[" not in text
                else names.from_words(re.sub(r"\[(?:T\.)?(.*)\]", r"_\1", words[1]))
            )
            return tree.Power(name, tree.number(int(words[2][1:]))) if words[2] else name
        return tree.multiplied(read_formula(f"y ~ {text if text.startswith('I(') else f'I({text})'}").terms[-1])
    except (SymregError, ValueError) as error:
        raise NotationError(
            f"cannot read the term {label}", hint=f'Say what it is, as in terms={{"{label}": "x^2"}}.'
        ) from error


def from_table(
    text: str,
    *,
    response: str = "y",
    terms: Mapping[str, str] | None = None,
    units: Mapping[Any, object] | None = None,
    df: int | None = None,
) -> Fit:
    """A model from a table with a column of terms, one of estimates and perhaps one of standard errors.

    ``terms`` says what a row's label means. Intervals and p values need ``df``, the residual degrees of freedom.

    >>> from_table("term,estimate,SE\\n(Intercept),2.5,0.4\\nx,-1.20,0.3")
    yhat = 2.5 - 1.20 x
    """
    if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
        raise LimitError(f"a table is text of at most {MAX_CHARACTERS:,} characters")
    if df is not None and (not isinstance(df, int) or df < 1):
        raise DataError(f"df must be a positive whole number, but got {df!r}")
    rows, given = _rows(text), {" ".join(str(label).split()): str(term) for label, term in (terms or {}).items()}
    start = next((at for at, row in enumerate(rows) if _column(row, _ESTIMATE, "estimates")), None)
    if start is None:
        raise DataError(
            "the table has no column of estimates", hint="Head it Estimate or Coefficient, after a column of terms."
        )
    header, body = rows[start], rows[start + 1 :]
    first, second = _column(header, _ESTIMATE, "estimates") or 0, _column(header, _ERROR, "standard errors")
    body = [
        row
        for row in body
        if len(row) > 1
        and not (
            _STATISTIC.fullmatch(row[0]) and row[0] not in given and not (second and "".join(row[second : second + 1]))
        )
    ]
    has_commas = any(
        re.search(r"(?<![\d,])(?:0,\d|\d+,(?:\d{1,2}|\d{4,})(?![\d,.]))", cell) for row in body for cell in row[1:]
    )
    labels: list[str] = []
    estimates: list[Node] = []
    errors: list[Node | None] = []
    for row in body:
        if "".join(row[len(header) :]):
            raise DataError(
                f"the row {row[0]} has more cells than the header", hint="Put quotes around a cell that holds a comma."
            )
        row += [""] * len(header)
        below = re.fullmatch(rf"\(\s*{_NUMBER}\s*\)", row[first]) if not row[0] and errors else None
        cell, own = _CELL.fullmatch(row[first]), _CELL.fullmatch(row[second].strip("()")) if second else None
        if below:
            errors[-1] = _number(below[1], below[2], f"under {labels[-1]}", decimal_comma=has_commas)
        elif cell and row[0] and (own or not second or not re.search(r"\d", row[second])):
            labels.append(row[0])
            estimates.append(_number(cell[1], cell[2], f"for {row[0]}", decimal_comma=has_commas))
            digits = own[2] if own else cell[4] if re.search(r"(?i)\(s\.?e\.?\)", header[first]) else None
            errors.append(_number("", digits, f"for {row[0]}", decimal_comma=has_commas) if digits else None)
        else:
            raise DataError(
                f"the row {row[0]!r} has no readable estimate and standard error", hint="Correct the row, or remove it."
            )
    if unknown := given.keys() - set(labels):
        raise DataError(
            f"terms names {min(unknown)}, which is no row of the table", hint=f"The rows are {', '.join(labels)}."
        )
    found = [_term(label, [other for other in labels if other != label], given) for label in labels]
    if not found or len(set(map(frozenset, found))) < len(found):
        raise DataError("the table has no rows, or has one term twice")
    order = sorted(range(len(found)), key=lambda at: bool(found[at]))
    outcome = (
        read_formula(f"{response} ~ 1").response
        if re.search(r"[(/]", response)
        else tree.Name(canonical_name(response))
    )
    form = reading.with_units(reading.form_of_formula(Formula(outcome, tuple(found[at] for at in order))), units or {})
    variances = [None if (error := errors[at]) is None else (tree.rational(error) or 0) ** 2 for at in order]
    covariance = tuple(tuple(own if j == k else None for k in range(len(order))) for j, own in enumerate(variances))
    lack = "a table gives no covariances, and only the standard errors that it prints"
    carried = Estimates(form.coefficients, covariance, df, lack=lack, is_df_known=df is not None)  # type: ignore[arg-type]
    known = tuple(zip(form.coefficients, (estimates[at] for at in order), strict=True))
    return Fit(replace(form, equation=fitted_equation(form.equation), known=known, estimates=carried))
