"""The coefficients that a document prints together: in a table, in a fitted equation, or as stated values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from symreg.fitting.importers.cells import Figure, figure_in, plain
from symreg.fitting.importers.headings import INTERCEPT, Role
from symreg.fitting.importers.tables import Table
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.formats.documents import Place
from symreg.manuscripts.tables import roles
from symreg.notation import names, numbers, tree
from symreg.notation.tree import Node

CONSTANT = "1"  # the name of an intercept
ESTIMATE, ERROR = "b", "e"  # the names of the two numbers in an interval or a ratio
MOST_TERMS = 40
_TELLING_NUMBER = re.compile(r"\d?[.,]\}?\d\d|\d[.,]\}?\d|\d{3}")
_ERROR_UNDER = re.compile(r"\\underset\s*\{\s*\(([\d.]+)\)\s*\}\s*\{[\s-]*\Z")


class Kind(Enum):
    TABLE = auto()
    EQUATION = auto()
    SUBSTITUTION = auto()  # with numbers for the predictors
    VALUES = auto()  # b_0 = 2.5 and b_1 = 0.3
    INTERVAL = auto()  # an estimate ± a multiple of its standard error
    RATIO = auto()  # an estimate over its standard error


@dataclass(frozen=True)
class Coefficient:
    """In a product of numbers any factor may be the estimate, so there are ``others``."""

    name: str
    estimate: Figure
    others: tuple[Figure, ...] = ()
    error: Figure | None = None
    statistic: Figure | None = None


@dataclass(frozen=True, eq=False)
class Estimates:
    kind: Kind
    coefficients: Sequence[Coefficient]
    place: Place
    formula: Formula | None = None
    response: str = ""


def key_of(label: str) -> str:
    """One spelling for a term, in a table, a formula or a sentence: income3 for I(income^3) and $Income^3$."""
    if INTERCEPT.fullmatch(label := plain(label)):
        return CONSTANT
    return re.sub(r"^i\(|\\times|\\cdot|_[it]\b|[\W_]", "", label.lower())


def _of_table(table: Table, document: Document) -> Iterator[Estimates]:
    found = [
        Coefficient(
            key_of(row.label),
            row.figures[Role.ESTIMATE],
            error=row.figures.get(Role.ERROR),
            statistic=row.figures.get(Role.T) or row.figures.get(Role.Z),
        )
        for row in roles.coefficients(table)
        if Role.ESTIMATE in row.figures
    ]
    if 0 < len(found) <= MOST_TERMS and (place := document.places.of(table.span)):
        yield Estimates(Kind.TABLE, found, place)


def _figure(node: Node, sign: int = 1) -> Figure | None:
    own_sign, number = tree.unsigned(node)
    if not (isinstance(number, tree.Number) and number.span and number.places is not None):
        return None
    return figure_in(numbers.digits_of(sign * own_sign * number.value, max(0, number.places)), number.span)


def _factors(node: Node) -> list[Node]:
    node = tree.bare(node)
    return [each for factor in node.factors for each in _factors(factor)] if isinstance(node, tree.Product) else [node]


def _error_under(estimate: Figure) -> Figure | None:
    span = estimate.span
    found = _ERROR_UNDER.search(span.source, max(0, span.start - 40), span.start)
    return figure_in(found[1], replace(span, start=found.start(1), end=found.end(1))) if found else None


def _term(node: Node) -> Coefficient | None:
    sign, size = tree.unsigned(node)
    factors = _factors(size)
    figures = [figure for factor in factors if (figure := _figure(factor, sign))]
    if not figures:
        return None
    predictors = [factor.span.text for factor in factors if factor.span and tree.names(factor)]
    name = CONSTANT if len(factors) == 1 else key_of(" ".join(predictors))
    return Coefficient(name, figures[0], tuple(figures[1:]), _error_under(figures[0]))


def _of_sum(node: tree.Sum) -> tuple[Kind, list[Coefficient]] | None:
    terms = node.terms[:-1] if isinstance(node.terms[-1], tree.Name) else node.terms  # which is the error
    if len(terms) == 2 and isinstance(terms[1], tree.PlusMinus):
        estimate, margin = _figure(terms[0]), _term(terms[1].operand)
        if not (estimate and margin and len(margin.others) == 1):
            return None
        return Kind.INTERVAL, [
            Coefficient(ESTIMATE, estimate),
            Coefficient(ERROR, margin.others[0], (margin.estimate,)),
        ]
    found = [own for term in terms if (own := _term(term))]
    if not 1 < len(found) == len(terms) <= MOST_TERMS or all(own.name == CONSTANT for own in found):
        return None
    if any(not own.name for own in found):
        return Kind.SUBSTITUTION, [replace(own, name="") if at else own for at, own in enumerate(found)]
    return (Kind.EQUATION, found) if len({own.name for own in found}) == len(found) else None


def _of_node(node: Node) -> tuple[Kind, list[Coefficient]] | None:
    if isinstance(node, tree.Sum):
        return _of_sum(node)
    if isinstance(node, tree.Quotient):
        top = tree.terms_of(tree.bare(node.numerator))
        estimate, error = _figure(top[0]), _figure(node.denominator)
        if estimate and error and len(top) <= 2:
            return Kind.RATIO, [Coefficient(ESTIMATE, estimate), Coefficient(ERROR, error)]
    return None


def _subscript_of_estimate(name: str) -> str:
    """The 1 of b_1 or of a beta_1 with a hat."""
    own = names.parts(name)
    return own.subscript if own.stem == "b" or (own.stem == "beta" and "hat" in own.accents) else ""


def _of_formula(formula: Formula) -> Iterator[Estimates]:
    place = formula.place
    for statement in (own for own in formula.statements if not own.is_hypothesis):
        first, last = statement.sides[0], statement.sides[-1]
        name = first.id if isinstance(first, tree.Name) else ""
        is_stated = all(relation.sign in "=≈" for relation in statement.relations)
        if is_stated and (subscript := _subscript_of_estimate(name)) and last and (value := _figure(last)):
            yield Estimates(Kind.VALUES, [Coefficient(subscript.lower(), value)], place, formula)
        response = key_of(first.span.text) if first and first.span else ""
        for node in (node for side in statement.sides if side for node in tree.walk(side)):
            if found := _of_node(node):
                yield Estimates(*found, place, formula, response)


def _joined(earlier: Estimates, later: Estimates) -> Estimates | None:
    """Values that are stated side by side, for different coefficients."""
    if not (earlier.kind is later.kind is Kind.VALUES and earlier.formula and later.formula):
        return None
    both = [*earlier.coefficients, *later.coefficients]
    is_one_list = later.formula.number - earlier.formula.number <= 3 and len({own.name for own in both}) == len(both)
    return replace(later, coefficients=both) if is_one_list and len(both) <= MOST_TERMS else None


def estimates_in(document: Document) -> list[Estimates]:
    """In the order of the file."""
    found: list[Estimates] = []
    for formula in document.formulas:
        for own in _of_formula(formula) if _TELLING_NUMBER.search(formula.span.text) else ():
            if found and (both := _joined(found[-1], own)):
                found[-1] = both
            else:
                found.append(own)
    found += [own for table in document.tables for own in _of_table(table, document)]
    return sorted(found, key=lambda own: own.place)
