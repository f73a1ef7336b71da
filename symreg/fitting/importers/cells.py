"""A cell of a printed table, and the number that it holds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from symreg.errors import Span
from symreg.notation import number_grammar

NUMBER = rf"([-+]?)\s*({number_grammar.IN_TABLE})"
CELL = re.compile(rf"{NUMBER}[\s*†+]*(?:\(\s*{NUMBER}\s*\))?[\s*†]*")
_LONGEST = 200  # characters of a heading or a number, with its markup
_WIDEST_POWER = 60  # of ten, so that a product of several numbers is still a float
_POWER_OF_TEN = re.compile(
    r"(?<=\d) ?(?:[×x*·]|\\times|\\cdot) ?10"
    r"(?:\^\{([-+]?\d+)\}|\^\(([-+]?\d+)\)|(?:\^|\*\*)([-+]?\d+)\^?|<sup>([-+]?\d+)</sup>|([⁻⁺]?[⁰¹²³⁴-⁹]+))"
)
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(?:0,\d|\d+,(?:\d{1,2}|\d{4,})(?![\d,.]))")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{(\d+)\}\s*\{(\d+)\}")
_SIGNS = {
    **dict.fromkeys(("−", "–", "--", "&minus;"), "-"),
    **dict.fromkeys((r"\textless", r"\leq", r"\le", r"\lt", "&lt;", "≤"), "<"),
    **dict.fromkeys((r"\textgreater", r"\geq", r"\ge", r"\gt", "&gt;", "≥"), ">"),
    **dict.fromkeys((r"\textbar", r"\vert", r"\mid", "&#124;"), "|"),
    **dict.fromkeys(("&nbsp;", "~", "<br>", "<br/>", r"\\"), " "),
}
_SIGN = re.compile("|".join(re.escape(sign) + "(?![a-z])" * sign[-1].isalpha() for sign in _SIGNS))
_MARKUP = re.compile(
    r"\\(?:[hv]space\*?|[hv]?phantom|(?:text|cell)?color|label|footnote|tnote|multirow\{[^{}]*\})(?:\[\w*\])?\{[^{}]*\}"
    r"|\\(?:text\w*|math\w*|bm|boldsymbol|bf\w*|it|em|emph|rm|tt|sf|underline|[mf]box|boxed|num|makecell|thead"
    r"|small|footnotesize|scriptsize|q?quad|hfill|left|right|displaystyle)(?![a-zA-Z])"
    r"|\\[,;:! ()\[\]]|\\(?![a-zA-Z])|</?[a-z]+(?: [^<>]*)?>|:math:|\*\*|[{}$`]"
)
_FIGURE = re.compile(
    rf"(?P<bound>[<>]?)=? ?(?P<sign>[-+]?) ?[€£]?(?P<digits>{number_grammar.IN_TABLE})\.?"
    r"(?:/(?P<under>[1-9]\d{0,8}))? ?(?P<percent>%?)[ *†^.]*(?:\([^()]*\)[ *†^]*)?"
)
_BAR = re.compile(r"\\\||> ?\|[tzTZ]\||\|")
_GROUPING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True, slots=True)
class Cell:
    """``text`` is what stands at ``span``, with any macros expanded."""

    text: str
    span: Span

    @classmethod
    def at(cls, source: str, start: int, end: int) -> Cell:
        text = source[start:end].lstrip()
        start, text = end - len(text), text.rstrip()
        return cls(text, Span(source, start, start + len(text)))

    @property
    def plain(self) -> str:
        return plain(self.text[:_LONGEST])


@dataclass(frozen=True, slots=True)
class Figure:
    """A printed number. ``places`` counts its decimals, and is None for a fraction. ``bound`` is '<', '>' or ''."""

    text: str
    value: float
    places: int | None
    span: Span
    bound: str = ""
    is_percent: bool = False

    def __str__(self) -> str:
        return self.text

    @property
    def digits(self) -> str:
        """The significant ones: '310' of 0.0310."""
        return "" if self.places is None else str(round(abs(self.value) * 10.0**self.places)).lstrip("0")


def between_bars(line: Span) -> list[Cell]:
    """The cells of a row in Markdown. The bars of Pr(>|t|) part none."""
    bars = [found.start() for found in _BAR.finditer(line.source, line.start, line.end) if found[0] == "|"]
    cells = [Cell.at(line.source, start + 1, end) for start, end in pairwise([line.start - 1, *bars, line.end])]
    return cells[not cells[0].text : len(cells) - (not cells[-1].text)]


def with_exponent(text: str) -> str:
    """2.5e-3 for 2.5 × 10⁻³, however that is written."""
    return _POWER_OF_TEN.sub(lambda m: "e" + "".join(filter(None, m.groups())).translate(_LOWERED), text)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    r"""Text without the markup of Markdown, HTML and LaTeX.

    >>> plain(r"Pr($>$$|$t$|$)"), plain(r"\textbf{$-2.5 \times 10^{-3}$}")
    ('Pr(>|t|)', '-2.5e-3')
    """
    text = _FRACTION.sub(r"\1/\2", with_exponent(" ".join(text.split())))
    return " ".join(_MARKUP.sub("", _SIGN.sub(lambda sign: _SIGNS[sign[0]], text)).split()).strip("*_ ")


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether some number has a comma that cannot group its digits."""
    return any("," in text and _DECIMAL_COMMA.search(text) for text in texts)


def figure_in(text: str, span: Span, *, decimal_comma: bool = False) -> Figure | None:
    """The number that some plain text consists of, but for stars and a bracket after it."""
    ungrouped = _GROUPING.sub("", text) if "," in text and not decimal_comma else text
    if not (found := _FIGURE.fullmatch(re.sub(r"(?<=\de[-+]) +", "", ungrouped))):  # a tibble pads its exponents
        return None
    mantissa, _, exponent = found["digits"].lower().partition("e")
    mantissa = mantissa.replace(",", "" if "." in mantissa else ".")
    if len(mantissa) > 30 or len(exponent) > 5:
        return None
    power, bound = int(exponent or 0), found["bound"]
    if power < -_WIDEST_POWER and not found["sign"]:
        return Figure(text, 10.0**-_WIDEST_POWER, _WIDEST_POWER, span, "<")
    if abs(power) > _WIDEST_POWER:
        return None
    value = float(f"{found['sign']}{mantissa}e{power}") / int(found["under"] or 1)
    places = None if found["under"] else len(mantissa.partition(".")[2]) - power
    return Figure(text.partition("(")[0].rstrip(" *†^."), value, places, span, bound, bool(found["percent"]))
