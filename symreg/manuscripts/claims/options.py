"""Recognise the options of a multiple-choice question, which are no claims."""

from __future__ import annotations

import re
from collections import Counter

_LONGEST_QUESTION = 2500  # characters
_FEWEST_OPTIONS, _MOST_OPTIONS = 3, 8
_ALIKE = 0.75  # the share of their words and numbers that two options have in common
_WHICH = re.compile(r"\bwhich\b[^.?]{0,200}\?\W*\Z", re.IGNORECASE)  # it shows that even two items are a choice
_FIRST_LETTER = re.compile(
    r"^[ \t>*-]{0,12}\(?[aAi][.)]\**\s|\\begin\{enumerate\}|\\begin\{itemize\}(?=\s*\\item\s*\[)", re.MULTILINE
)
_LETTER = re.compile(
    r"^[ \t>*-]{0,12}\(?(?:[a-hA-H]|[iv]{1,4})[.)]\**\s| \(?[b-h]\) |\\item\b(?: ?\[[^\]]{0,8}\])?", re.MULTILINE
)
_END_OF_LIST = re.compile(
    rf"{_FIRST_LETTER.pattern}|\\end\{{(?:enumerate|itemize)\}}|^\W{{0,4}}\d+[.)]\s|^#", re.MULTILINE
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")


def is_an_option(text: str, at: int) -> bool:
    """Whether a place is in a lettered list under a question, most of whose items are nearly the same as another."""
    openings = list(_FIRST_LETTER.finditer(text, max(0, at - _LONGEST_QUESTION), at))
    if not openings:
        return False
    first, limit = openings[-1], at + _LONGEST_QUESTION
    question = _BLANK_LINE.split(text[max(0, first.start() - _LONGEST_QUESTION) : first.start()].rstrip())[-1]
    end = found.start() if (found := _END_OF_LIST.search(text, first.end(), limit)) else limit
    if end < at or not ("?" in question or "\N{FULLWIDTH QUESTION MARK}" in question):
        return False
    own = _LETTER.split(text[first.start() : at])[-1]
    items = _LETTER.split(text[first.start() : end])[1:]
    fewest = 2 if _WHICH.search(question) else _FEWEST_OPTIONS
    if _BLANK_LINE.search(own) or not fewest <= len(items) <= _MOST_OPTIONS:
        return False
    options = [Counter(_PIECE.findall(_BLANK_LINE.split(item)[0])) for item in items]
    alike = [one for one in options if any(one is not other and _are_alike(one, other) for other in options)]
    return 2 * len(alike) > len(options)


def _are_alike(first: Counter[str], second: Counter[str]) -> bool:
    return 2 * (first & second).total() > _ALIKE * (first.total() + second.total())
