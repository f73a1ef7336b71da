"""Prose and maths as one line of plain text, so that *t*(20) = 1.1 and $t(20)$ = $1.1$ are the same."""

from __future__ import annotations

import re

_SPELLINGS = {
    "²": r"\^\s*(?:2(?![\d.])\^?|\{\s*2\s*\})|<sup>2</sup>",
    "χ": r"\\[cC]hi(?![a-z])|&chi;|[𝜒Χ]",
    "ν": r"\\nu(?![a-z])",
    "β": r"\\beta(?![a-z])",
    "η": r"\\eta(?![a-z])",
    "≤": r"\\le(?:q|qslant)?(?![a-z])|<=|&le;",
    "≥": r"\\ge(?:q|qslant)?(?![a-z])|>=|&ge;",
    "<": r"\\(?:lt|ll|textless|<)(?![a-z])|&lt;",
    ">": r"\\(?:gt|textgreater)(?![a-z])|&gt;",
    "≈": r"\\(?:approx|simeq|doteq)(?![a-z])",
    "×": r"\\(?:times|cdot)(?![a-z])|·|(?<=\d) ?[*x] ?(?=\d)",
    "→": r"\\(?:to|implies|(?:[lL]ong)?[rR]ightarrow)(?![a-z])|⇒",
    "-": r"[−–]|--|&minus;",
    "%": r"\\%",
    "¶": r"\n[ \t]*\n",
    " ": r"(?:[^\S\n]|\n(?![ \t]*\n)|\\[,;: ]|\\q?quad|&nbsp;|~(?!\d)|(?<![\dtF])~)+",
    "": r"\\(?:text\w*|math\w+|bm|boldsymbol|emph|mbox|operatorname|rm|it|em|left|right"
    r"|hat|widehat)(?![a-z])|\\[()[\]!]"
    r"|</?(?:i|b|em|strong|sub)>|[$*_{}~]|(?:\\\\\s*)?&(?=\s*(?:=|\\approx))",
}
_MARKUP = re.compile("|".join(f"({pattern})" for pattern in _SPELLINGS.values()))
_SIGNS = list(_SPELLINGS)


def plain(text: str) -> tuple[str, list[int]]:
    r"""The text without markup, and for each of its characters the place where that was.

    >>> plain(r"$\chi^2_{3} = 8$, *p* \le .05")[0]
    'χ²3 = 8, p ≤ .05'
    """
    kept: list[tuple[str, int]] = []
    at = 0
    for found in _MARKUP.finditer(text):
        kept += zip(text[at : found.start()], range(at, found.start()), strict=True)
        sign, at = _SIGNS[(found.lastindex or 0) - 1], found.end()
        if sign and not (sign == " " and kept and kept[-1][0] == " "):
            kept.append((sign, found.start()))
    kept += zip(text[at:], range(at, len(text)), strict=True)
    return "".join(letter for letter, _ in kept), [place for _, place in kept]
