"""Estimate how wide some of our own LaTeX is when it is set, in points of 10-point Computer Modern."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = re.compile(r"\\text\{(?:\\.|[^\\{}]|\{\})*\}|\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_LIMITS = re.compile(r"(?:(?<=\\sum)|(?<=\\prod))_\{[^{}]{1,4}\}(?:\^\{?\w\}?)?")  # which stand under and over the sign
_SCRIPT, _IN_TEXT, _CAPITAL, _OTHER = 0.75, 4.7, 7.9, 5.6
_WIDTHS = {
    token: points
    for tokens, points in (
        (r"\hat \bar \tilde \widehat \widetilde \overline \mathit \operatorname \boldsymbol \mathcal", 0.0),
        (r"\left \right \, \;", 2.5),
        (r". , | ' [ ] \( \)", 3.0),
        ("( )", 3.9),
        ("0 1 2 3 4 5 6 7 8 9 /", 5.0),
        (r"\cdot", 7.3),
        (r"\quad \sqrt \ln m", 10.0),
        (r"+ - \pm \times", 12.3),
        (r"= < > \approx \le \ge \ne \sim \in \log \cdots", 13.4),
        (r"\sum \prod \exp \max \min", 17.0),
        (r"\qquad", 20.0),
    )
    for token in tokens.split()
}
_AROUND_ROWS = {r"\begin{pmatrix}": 18.0, r"\begin{cases}": 10.0}


@lru_cache(maxsize=1024)
def width(latex: str) -> float:
    r"""A fraction is as wide as its wider line, and a matrix as its widest row.

    >>> round(width("12 + 3"))
    27
    """
    return _of_rows(iter(_TOKEN.findall(_LIMITS.sub("", latex))), gap=0)


def _of_rows(tokens: Iterator[str], gap: float) -> float:
    """Up to the end of the present group or environment. ``gap`` is the space between columns."""
    columns, column, cell = [0.0], 0, 0.0
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token in ("&", r"\\"):
            column, cell = column + 1 if token == "&" else 0, 0.0
            columns += [0.0] * (column == len(columns))
        else:
            cell += _of_piece(token, tokens)
            columns[column] = max(columns[column], cell)
    return sum(columns) + gap * (len(columns) - 1)


def _of_piece(token: str, tokens: Iterator[str]) -> float:
    def argument() -> float:
        return _of_piece(next(tokens, ""), tokens)

    if token == "{":
        return _of_rows(tokens, gap=0)
    if token.startswith(r"\begin"):
        return _of_rows(tokens, gap=10 * (token in _AROUND_ROWS)) + _AROUND_ROWS.get(token, 0)
    if token.startswith(r"\text{"):
        return _IN_TEXT * len(re.sub(r"\\\(.*?\\\)", "==", token[len(r"\text{") : -1]))
    if token in ("^", "_"):
        return _SCRIPT * argument()
    if token in (r"\frac", r"\binom"):
        return max(argument(), argument()) + 2.4
    if token == r"\overset":
        return max(_SCRIPT * argument(), argument())
    return _WIDTHS.get(token, _CAPITAL if token.isupper() else _OTHER)
