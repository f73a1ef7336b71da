"""Find maths between delimiters and in environments, passing over code spans and prices."""

from __future__ import annotations

import re

from symreg.manuscripts.formats.macros import end_of_group
from symreg.manuscripts.formats.regions import BLANK_LINE, FILLER, Part, Region, Scan, blanked

ENVIRONMENTS = (
    "equation|align|aligned|alignat|alignedat|flalign|gather|gathered|multline|split|eqnarray|displaymath|math|dmath"
    "|IEEEeqnarray"
)
_MATHS = rf"\\begin\s*\{{(?P<environment>(?:{ENVIRONMENTS})\*?)\}}|\$\$|\$"
_IN_TEX = re.compile(rf"{_MATHS}|\\[(\[]|\\ensuremath\s*\{{|\\.", re.DOTALL)
_IN_MARKDOWN = re.compile(
    rf"{_MATHS}|<!--|\]\([^()\s]*://[^()\s]*\)|<(?P<tag>code|pre|script|style)\b|(?:\{{math\}})?`+|\\\\?[(\[]|\\.",
    re.DOTALL,
)
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "<!--": "-->"}
_TO_DOLLAR = re.compile(
    r"(?:[^$\\\n]|\\(?:text|mbox)\w*\{(?:[^{}$\n]|\$[^$\n]*\$)*\}|\\.|\n(?![ \t]*\n))*+\$", re.DOTALL
)
_PROSE = re.compile(r"(?<![\\{\w])[A-Za-z]{2,},?\s[a-z]{2,}\s")
_MAX_DISPLAY = 30_000  # characters; an opener with no closer so near is taken to be a stray


def find_maths(text: str, *, tex: bool = False) -> Scan:
    """In a TeX file every dollar sign is a delimiter. Elsewhere one may be a price's."""
    finder = _Finder(text, tex=tex)
    openers, at = _IN_TEX if tex else _IN_MARKDOWN, 0
    while opener := openers.search(text, at):
        at = finder.read(opener)
    return Scan(blanked(text, finder.hidden).replace(FILLER, " "), finder.regions)


class _Finder:
    """Each method that takes an opener records what it opens, and returns the position at which to search on."""

    def __init__(self, text: str, *, tex: bool) -> None:
        self.text, self.tex = text, tex
        self.regions: list[Region] = []
        self.hidden: list[tuple[int, int]] = []
        self.absent: dict[str, int] = {}  # closers that do not occur before a position

    def read(self, opener: re.Match[str]) -> int:
        sign = opener[0]
        if opener["environment"]:
            return self.environment(opener)
        if sign == "$":
            return self.dollar(opener)
        if sign.endswith("`"):
            return self.backticks(opener)
        if sign.startswith(r"\ensuremath"):
            end = max(opener.end(), end_of_group(self.text, opener.end()))
            self.regions.append(Region(Part.INLINE, opener.end(), end))
            return end
        if sign.startswith("<"):
            return self.html(opener)
        if sign in _CLOSERS:
            return self.pair(opener)
        return opener.end()  # a link's address, or an escaped character

    def closing(self, closer: str, start: int, reach: int = _MAX_DISPLAY) -> int | None:
        """Where a closer next stands, if it is within reach."""
        if self.absent.get(closer, 0) < start + reach // 2:
            if (found := self.text.find(closer, start, start + reach)) >= 0:
                return found
            self.absent[closer] = start + reach
        return None

    def environment(self, opener: re.Match[str]) -> int:
        closer = rf"\end{{{opener['environment']}}}"
        end = self.closing(closer, opener.end())
        if end is None:
            return opener.end()
        self.regions.append(Region(Part.DISPLAY, opener.start(), end + len(closer)))
        return end + len(closer)

    def dollar(self, opener: re.Match[str]) -> int:
        start = opener.end()
        body = _TO_DOLLAR.match(self.text, start)
        if body is None:
            return start
        end = body.end() - 1
        if not (self.tex or _is_maths(self.text, start, end)):
            return start
        inside = self.text[start:end]
        if len(inside) > 1 and inside[0] == inside[-1] == "`":  # GitHub's $`x`$
            start, end = start + 1, end - 1
        self.regions.append(Region(Part.INLINE, start, end))
        return body.end()

    def backticks(self, opener: re.Match[str]) -> int:
        """A code span, or MyST's {math}`x`."""
        start, ticks = opener.end(), opener[0].removeprefix("{math}")
        end = self.closing(ticks, start)
        if end is None or BLANK_LINE.search(self.text, start, end):
            return start
        if ticks == opener[0]:
            self.hidden.append((opener.start(), end + len(ticks)))
        else:
            self.regions.append(Region(Part.INLINE, start, end))
        return end + len(ticks)

    def html(self, opener: re.Match[str]) -> int:
        """A comment, or an element that holds code."""
        start, closer = opener.end(), _CLOSERS.get(opener[0]) or f"</{opener['tag']}>"
        end = self.closing(closer, start, len(self.text) * 2)
        if end is None:
            return start
        if opener[0] == "<!--":
            self.regions.append(Region(Part.COMMENT, start, end))
        self.hidden.append((opener.start(), end + len(closer)))
        return end + len(closer)

    def pair(self, opener: re.Match[str]) -> int:
        r"""Maths in $$, \[ or \(. What opens within a sentence must close in the same paragraph."""
        text, start, closer = self.text, opener.end(), _CLOSERS[opener[0]]
        end = self.closing(closer, start)
        if end is None:
            return start
        is_inline = opener[0].endswith("(")
        is_after_words = bool(text[max(0, opener.start() - 2) : opener.start()].strip())
        is_in_sentence = opener[0] == "$$" and not self.tex and is_after_words and text.startswith(" ", start)
        if (is_inline or is_in_sentence) and BLANK_LINE.search(text, start, end):
            return start
        self.regions.append(Region(Part.INLINE if is_inline else Part.DISPLAY, start, end))
        return end + len(closer)


def _is_maths(text: str, start: int, end: int) -> bool:
    """Pandoc's rule tells maths from prices. MathJax also allows spaces just inside both dollars."""
    body = text[start:end]
    if not body.strip() or text[end + 1 : end + 2].isdigit():
        return False
    if not body[0].isspace() and not body[-1].isspace():
        return not (body[0].isdigit() and _PROSE.search(body) and "\\" not in body)
    is_padded = body[0].isspace() and not text[max(0, start - 2) : start - 1].isdigit()
    return (is_padded or not body[0].isdigit()) and re.search(r"[=\\]", body) is not None and not _PROSE.search(body)
