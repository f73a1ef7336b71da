"""The series in a formula: the terms of a sum, the items of a list, rows, and the rows and columns of a matrix."""

from __future__ import annotations

from collections.abc import Iterator

from symreg.manuscripts.patterns import outline
from symreg.manuscripts.patterns.outline import Outline, Part, Tokens, is_dots
from symreg.notation.reading.tokens import Kind

_JOINERS = ("*", r"\cup", r"\cap", r"\otimes", r"\oplus")


Series = list[Part]  # in which dots are a member of their own


def series_in(formula: Outline) -> Iterator[Series]:
    yield from map(_with_dots_apart, formula.sums)
    for level in formula.levels:
        if len(level) > 4:
            yield from _lists(level)
    yield outline.rows_of(formula.tokens)
    for token in outline.flat(formula.tokens):
        if token.is_(Kind.OPEN, "matrix"):
            yield from _lines(outline.inside_of(token))


def _lists(level: Tokens) -> Iterator[Series]:
    """Those joined by commas, by relations, and by signs such as × and ∪."""
    for clause in outline.clauses(level):
        items = outline.items(clause)
        chains = [outline.sides_of(item.tokens) for item in items]
        if sum(len(sides) > 1 for sides in chains) > 1:
            yield _with_dots_apart(items)
        elif len(items) > 1:
            ends = [token.kind in (Kind.RELATION, Kind.BAR) for token in clause]
            yield from (_with_dots_apart(outline.items(side.tokens)) for side in outline.split(clause, ends))
        for sides in chains:
            if any(is_dots(side.tokens[0]) for side in sides) or all(len(side.tokens) == 1 for side in sides):
                yield _with_dots_apart(sides)
            for side in sides:
                if len(outline.terms_of(side.tokens)) == 1 and any(map(is_dots, side.tokens[1:-1])):
                    yield _with_dots_apart(_factors(side.tokens))


def _factors(tokens: Tokens) -> list[Part]:
    """Without signs between them, each factor ends with a bracket, as in f(x_1) f(x_2)."""
    if len(joined := outline.split(tokens, [token.text in _JOINERS for token in tokens])) > 2:
        return joined
    factors = [Part(None)]
    for token in tokens:
        if token.text != "^" and any(each.text in ("(", "[") for each in factors[-1].tokens[-2:]):
            factors.append(Part(None))
        factors[-1].tokens.append(token)
    return factors if len(factors) > 1 else []


def _lines(matrix: Tokens) -> Iterator[Series]:
    rows = [row.tokens for row in outline.rows_of(matrix)]
    cells = [outline.split(row, [token.kind is Kind.TAB for token in row]) for row in rows]
    yield from cells
    width = max(map(len, cells), default=0)
    gaps = [all(is_dots(cell.tokens[0]) for cell in row) for row in cells]
    if all(len(row) == width or (row and is_gap) for row, is_gap in zip(cells, gaps, strict=True)):
        for column in range(width):
            yield [row[0 if is_gap else column] for row, is_gap in zip(cells, gaps, strict=True)]


def _with_dots_apart(parts: list[Part]) -> list[Part]:
    """Authors often leave out a separator beside dots, as in x_1, ... x_n."""
    members = []
    for part in parts:
        tokens = part.tokens
        if len(tokens) > 1 and is_dots(tokens[0]):
            members += [Part(part.sign, tokens[:1]), Part(None, tokens[1:])]
        elif len(tokens) > 1 and is_dots(tokens[-1]):
            members += [Part(part.sign, tokens[:-1]), Part(None, tokens[-1:])]
        else:
            members.append(part)
    return members
