"""Set someone's words in LaTeX, so that they stay words."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Callable

from symreg.errors import printable
from symreg.notation import names

_ESCAPES = {letter: "\\" + letter for letter in "#$%&_{}"}
# Each as it is set in text, and in maths. Pandoc, MathJax and KaTeX do not all know the commands for text.
_RESERVED = {
    "\\": (r"\textbackslash{}", r"\backslash"),
    "^": (r"\textasciicircum{}", r"\hat{\ }"),
    "~": (r"\textasciitilde{}", r"\sim"),
    "<": (r"\textless{}", "<"),
    ">": (r"\textgreater{}", ">"),
    "|": (r"\textbar{}", r"\vert"),
    "`": (r"\textasciigrave{}", r"\grave{\ }"),
}
_RELATIONS = {"≈": r"\approx", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∈": r"\in"}
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True))
# The signs that pdflatex has only in maths.
_SIGNS = (
    _RELATIONS
    | {letter: "\\" + name for letter, name in names.GREEK_LETTERS.items() if name != "omicron"}
    | dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True))
    | {"−": "-", "∞": r"\infty", "√": r"\surd", "∑": r"\sum", "∂": r"\partial", "⋅": r"\cdot"}
    | {"′": "{}'", "″": "{}''", "⁺": "{}^+", "ŷ": r"\hat{y}", "ȳ": r"\bar{y}"}
    | {"℃": r"{}^\circ\mathrm{C}", "℉": r"{}^\circ\mathrm{F}"}
    | {letter: f"{{}}_{{{plain}}}" for letter, plain in names.SUBSCRIPTS.items()}
    | {letter: f"{{}}^{plain}" for letter, plain in _RAISED.items()}
)
_SIGNS_IN_MATHS = _SIGNS | {letter: maths for letter, (_, maths) in _RESERVED.items()}
_IN_UNITS = {"°": r"{}^\circ", "×": r"\times", "µ": r"\mu", "μ": r"\mu"}
_COUNT = r"[0-9]*[A-Za-z](?:[-+][0-9]+)?"  # a power that is a symbol, such as j-1
_EXPONENT = rf"\^(?:-?[0-9]+|\(-?[0-9]+/[0-9]+\)|[A-Za-z]\b|\({_COUNT}\))|[{''.join(_RAISED)}]+"
_SET_SIGNS = {f"{{{maths}}}": letter for letter, maths in reversed(_SIGNS_IN_MATHS.items())}
_SET_SIGNS |= {maths: letter for letter, maths in reversed(_IN_UNITS.items())}
_PIECE = re.compile(
    r"\\text\{(?P<text>(?:\\.|[^\\{}]|\{\})*)\}|"
    + rf"(?:\{{\}})?\^\{{(?P<power>[-/0-9]+|{_COUNT})\}}|"
    + "|".join(map(re.escape, _SET_SIGNS))
)


def latex_sign(sign: str) -> str:
    return r"\sim" if sign == "~" else _RELATIONS.get(sign, sign)


def _letters(words: str) -> str:
    """The text with each accent composed with its letter, since pdflatex has no combining accents."""
    return unicodedata.normalize("NFC", printable(words))


def in_prose(words: str) -> str:
    r"""Words outside maths.

    >>> print(in_prose("5% < α"))
    5\% \textless{} $\alpha$
    """

    def shown(letter: str) -> str:
        if letter in _SIGNS:
            return f"${_SIGNS[letter]}$"
        return _RESERVED[letter][0] if letter in _RESERVED else _ESCAPES.get(letter, letter)

    return "".join(map(shown, _letters(words)))


def in_maths(words: str) -> str:
    r"""A name or a unit inside maths.

    >>> print(in_maths("µg/m^3"))
    \mu\text{g/m}^{3}
    """
    pieces = [""]
    for piece in re.findall(f"{_EXPONENT}|.", _letters(words)):
        if re.fullmatch(_EXPONENT, piece):
            base = "" if pieces[-1].startswith(r"\text{") else "{}"
            pieces.append(base + "^{" + piece.strip("^()").translate(str.maketrans(_RAISED)) + "}")
        elif piece in _IN_UNITS:
            pieces.append(_IN_UNITS[piece])
        elif piece in _SIGNS_IN_MATHS:
            pieces.append(f"{{{_SIGNS_IN_MATHS[piece]}}}")
        else:
            opening = pieces.pop()[:-1] if pieces[-1].startswith(r"\text{") else r"\text{"
            pieces.append(opening + _ESCAPES.get(piece, piece) + "}")
    return "".join(pieces)


def from_maths(shown: str) -> str:
    r"""The words that ``in_maths`` set.

    >>> from_maths(r"\text{age\_}{<}\text{5 m}^{2}")
    'age_<5 m^2'
    """

    def plain(piece: re.Match[str]) -> str:
        if piece["text"] is not None:
            return re.sub(r"\\([#$%&_{}])", r"\1", piece["text"])
        if power := piece["power"]:
            return f"^{power}" if re.fullmatch(r"-?[0-9]+|.", power) else f"^({power})"
        return _SET_SIGNS[piece[0]]

    return _PIECE.sub(plain, shown)


def is_in_maths(shown: str) -> bool:
    """Whether ``in_maths`` could have set some LaTeX."""
    return bool(shown) and not _PIECE.sub("", shown)


def as_note_rows(words: str, letters: int, symbol: Callable[[str], str] = str) -> list[str]:
    r"""A remark beside a step, in rows of at most so many letters. Its brackets tell a reader where it ends.

    A row is all one \text, so that no sign in it can be taken for part of the step.

    >>> print(*as_note_rows("if $n$ > 2", 20))
    \text{(if \(n\) \(>\) 2)}
    """
    rows = textwrap.wrap(f"({printable(words)})", letters, break_long_words=False) if words else []
    split = (enumerate(re.split(r"\$([\w'+]+)\$", row, flags=re.ASCII)) for row in rows)
    set_rows = ("".join(rf"\({symbol(own)}\)" if at % 2 else _as_text(own) for at, own in parts) for parts in split)
    return [rf"\text{{{row}}}" for row in set_rows]


def _as_text(words: str) -> str:
    shown = (
        rf"\({_SIGNS_IN_MATHS[letter]}\)" if letter in _SIGNS_IN_MATHS else _ESCAPES.get(letter, letter)
        for letter in _letters(words)
    )
    return "".join(shown)
