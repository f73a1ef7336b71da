"""Turn what was typed or pasted into plain text, with one spelling for each sign and number."""

from __future__ import annotations

import html
import re
import unicodedata
from functools import cache
from html.parser import HTMLParser

from symreg.errors import LimitError
from symreg.notation.number_grammar import ANY_SCRIPT

MAX_CHARACTERS = 5000

_HAS_TAGS = re.compile(r"</\w+>|<(?:br|p|div|span)\b[^<>]*>", re.IGNORECASE)
_AROUND = {"sup": ("^(", ")"), "sub": ("_", ""), "td": (" ", " ")}
_AROUND |= dict.fromkeys(("p", "div", "br", "li", "tr"), ("\n", "\n"))
_AROUND |= dict.fromkeys(("s", "del", "strike"), (" not ", " "))
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("’′", "'")
    | dict.fromkeys('\u200b\ufeff`"“”', "")
    | {"÷": "/", "⁄": "/", "½": ".5", "º": "°", "≅": "≈", "≃": "≈", "β": "beta", "∂": "d", "∆": "Δ", "∴": " so "}
)
_COMMANDS = {"approx": "≈", "times": "*", "cdot": "*", "div": "/", "pm": "±", "lt": "<", "gt": ">", "sim": "~"}
_COMMANDS |= {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "partial": "d", "Delta": "Δ"}
_COMMANDS |= dict.fromkeys(("left", "right", "displaystyle"), "") | dict.fromkeys(("quad", "qquad"), " ")
_COMMANDS |= dict.fromkeys(("to", "rightarrow", "Rightarrow", "implies", "therefore"), " so ")
_COMMANDS |= {"beta": "beta", "ln": "ln", "log": "log", "exp": "exp", "chi": "chi", "mid": "|"}
_IN_ORDER = [
    (re.compile(pattern, re.DOTALL), replacement)
    for pattern, replacement in (
        (r"\$\$(.+?)\$\$", r" \1 "),
        (r"(?<![\\\d])\$(?=[^\s/)]|\s\\)((?:\\\$|[^$])+?)(?<![\s(\\])\$(?![\d.]?\d)", r"\1"),  # Pandoc's rule
        (r"(?<!\\)\\[()\[\]]|\\(?:begin|end)\{(?:align|equation|gather)\w*\*?\}|&(?=\s*(?:[=≈]|\\approx))", " "),
        (r"(?<![\w)])\*\*(\S.*?)\*\*", r"\1"),
        (r"\^\s*\{?\\circ\}?\s*", "°"),
        (r"\\[dt]?frac\s*\{\\(?:text|mathrm)\{([^{}]*)\}\}\s*\{\\(?:text|mathrm)\{([^{}]*)\}\}", r" \1/(\2)"),
        (r"\\(?:text|mathrm|textrm|textbf|mathbf|mbox|operatorname)\s*\{([^{}]*)\}", r" \1"),
        (r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1"),
        (r"\\(?:wide)?hat\s*(?:\{\s*\\?(\w+)\}|\\?([A-Za-z]+))", r"\1\2hat"),
        (r"(?<!\\)\\[,;:! ]|\{\}", " "),
        (r"\\([%$])|\{(,)\}", r"\1\2"),
        (r"_\{\s*(\w+)\}", r"_\1"),
        (r"\^[({](\d+)[)}]", r"^\1"),
        (r"(?<=\d) ?\*{1,3}$", ""),  # stars of significance
        (r"\*\*", "^"),
        (r"(?i)\+\s?/\s?-|\+-(?= )|∓|\bplus (?:or )?minus\b", "±"),
        (r"[-=]+>|[→⇒⟹]", " so "),
        (r"<=", "≤"),
        (r">=", "≥"),
        (r"!=|=/=|<>", "≠"),
        (r"~=|=~|≈≈", "≈"),
        (r":=|==", "="),
        (r"\n *(?=[=≈])", " "),
        (r"(?i)\bi\.e\.", " so "),
        (r"(?i)\b(approx|adj|sq|std|est|avg|ca|vs|coeff?|prob|ans|crit)\.(?!\d)", r"\1 "),
        (r"(?i)\b([cdps])\.([efipd])\b\.?", r"\1\2"),
        (r"(?i)\bsq(?=ft|m\b)", "sq "),
        (r"(?i)\bper cent\b|\bpct\b", "percent"),
        (r"\bUS ?\$", "$"),
        (r"([$€£]) ?(?:1,?000'?s|'?000'?s?)\b", r"thousand \1"),
        (r"(?<![\d.])1,?000'?s\b", "thousands"),
        (r"(?i)((?:per|(?<=[a-z])/|each|every)(?: additional| extra)?) ?([$€£])([\d,]*\dk?)\b", r"\1 \3 \2"),
        (r"(?i)\bmm Hg\b|\bmillimet\w+ of mercury", "mmHg"),
        (r"(?i)\bnon[- ](?=[a-z])", "non"),
        ("R\u0304", "adjusted R"),
        (r"\b([tF])_?\{?([1-9]\d*(?:, ?\d+)?)\}?(?= ?[=≈])", r"\1(\2)"),
        (r"(?<=\d)\.\.(?=-?\d)", " to "),
        (r"^\s*(?:\(?[a-d]\)|(?:Q|Question |Part )\d+[a-d]?[:.)])\s+(?=\S)", ""),
        # A remark on the rounding, such as 'to 3 s.f.'
        (r"(?i)(?<![\w.])(?:\d|one|two|three|four) ?(?:dp|sf|decimals?(?: places?)?|sig\w*\.? ?(?:fig|dig)\w*)\b", ""),
        (r"(?i)\bnearest (?:whole )?\w+", ""),
    )
]
_GAPPED = ANY_SCRIPT.grouped("[ ']")
_FIGURE = re.compile(rf"(?P<call>(?<![\w.])(?:F|max|min)_?[({{]\d+,\d+[)}}])|(?<![\w.])(?:{_GAPPED}|\d+)(?:[.,]\d+)*")


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append(_AROUND.get(tag, ("", ""))[0])

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(_AROUND.get(tag, ("", ""))[1])

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def _without_html(text: str) -> str:
    if not _HAS_TAGS.search(text):
        return html.unescape(text)
    parser = _Text()
    parser.feed(text.replace("<![", "["))  # a marked section that is not SGML stops the parser
    parser.close()
    return "".join(parser.parts)


def plain(text: str) -> str:
    """Without HTML, maths delimiters, and the LaTeX that only sets type.

    >>> plain("<p>R<sup>2</sup>&nbsp;= 0.96</p>")
    'R^2 = 0.96'
    """
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"an answer is limited to {MAX_CHARACTERS:,} characters")
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), _without_html(text))
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS))
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
    for pattern, replacement in _IN_ORDER:
        text = pattern.sub(replacement, text)
    text = re.sub(r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), text)
    return text.strip()


@cache
def _with_marks(group: str, point: str) -> str:
    """The pattern of 1,234.5, 1 234 and 12.5, under one choice of marks."""
    grouped, decimals = ANY_SCRIPT.grouped(f"[{group} ']"), ANY_SCRIPT.decimals(f"[{point}]")
    return f"{grouped}(?:{decimals})?|{ANY_SCRIPT.whole}{decimals}"


def with_points(text: str, *, prefers_comma: bool = False) -> str:
    """Each number with a decimal point and no grouping. 1,234 is above 1.234, unless it ``prefers_comma``.

    >>> with_points("24,32 and 259.900,00 and 1,234 and (3.06,4.57)")
    '24.32 and 259900.00 and 1234 and (3.06,4.57)'
    """

    def rewritten(figure: re.Match[str]) -> str:
        for group, point in (".,", ",.") if prefers_comma else (",.", ".,"):
            if not figure["call"] and re.fullmatch(_with_marks(group, point), figure[0]):
                return re.sub(f"[{group} ']", "", figure[0]).replace(",", ".")
        return figure[0]

    return _FIGURE.sub(rewritten, text)


def other_readings(text: str) -> dict[str, str]:
    """What else a plain text could mean, each with the reason for the doubt."""
    usual = with_points(text)
    found = {
        with_points(text, prefers_comma=True): "its comma or point could mark either thousands or decimals",
        re.sub(r"(?<![\d.])(\d+)\*(?=\d)", r"\1.", usual): "its dot could be a decimal point",
        re.sub(r"([*xX] ?10) ?(?=-\d)", r"\1^", usual): "an exponent may have lost its place",
    }
    return {reading: reason for reading, reason in found.items() if reading != usual}
