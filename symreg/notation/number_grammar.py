"""The grammar of a printed number, as regular expressions without capturing groups.

A number is a whole part, perhaps in groups of three digits, then decimals, then an exponent. Formulas, typed values,
printed tables and data files each allow their own choice of these pieces. The sign is left to whoever reads the number.

>>> import re
>>> [bool(re.fullmatch(pattern, "1,5")) for pattern in (IN_FORMULA, IN_TABLE, in_spreadsheet(","))]
[False, True, True]
"""

from __future__ import annotations

from dataclasses import dataclass


def _either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def _optional(pattern: str) -> str:
    return f"(?:{pattern})?"


POINT = r"\."
SPREADSHEET_GAPS = " '’\u00a0\u202f\u2009"  # between groups of digits, whichever the decimal mark is
_TYPESET_MARK = _either(POINT, r"\{[.,]\}")
COMMA = _either(r",(?:\\!)?", r"\{,\}")
_TYPESET_GAP = _either(r"\\,", "~", "[\u202f\u2009]")
_TYPESET_SEPARATOR = _either(COMMA, _TYPESET_GAP)


@dataclass(frozen=True)
class Pieces:
    """The pieces of a number, over one set of digits."""

    digit: str

    @property
    def whole(self) -> str:
        """1234"""
        return f"{self.digit}+"

    def group(self, separator: str) -> str:
        """The ,234 of 1,234."""
        return f"{separator}{self.digit}{{3}}(?!{self.digit})"

    def grouped(self, separator: str, *, may_open_with_zero: bool = False) -> str:
        """1,234,567"""
        first = self.digit if may_open_with_zero else "[1-9]"
        return f"{first}{self.digit}{{0,2}}(?:{self.group(separator)})+"

    def decimals(self, mark: str = POINT, *, may_be_empty: bool = False) -> str:
        """The .5 of 2.5."""
        return f"{mark}{self.digit}{'*' if may_be_empty else '+'}"

    @property
    def exponent(self) -> str:
        """The e-3 of 2.5e-3, or nothing."""
        return _optional(f"[eE][-+]?{self.whole}")


ASCII = Pieces("[0-9]")
ANY_SCRIPT = Pieces(r"\d")
_COMMA_GROUPED = ANY_SCRIPT.grouped(",", may_open_with_zero=True)

# 1{,}234.5, 1\,234, 2{,}5 and .5, but not 5., whose point may end a sentence.
IN_FORMULA = (
    _either(
        ASCII.grouped(_TYPESET_SEPARATOR) + _optional(ASCII.decimals()),
        ASCII.whole + _optional(ASCII.decimals(_TYPESET_MARK)),
        ASCII.decimals(),
    )
    + ASCII.exponent
)

# 1,5, 1{,}125 and 1.000,5, in a text that is known to write decimals so. The 1,2 of 1,2,3 is none.
_BESIDE_COMMA = _either(POINT, r"\{\.\}", _TYPESET_GAP)
WITH_DECIMAL_COMMA = (
    "(?<![0-9],)"
    + _either(ASCII.grouped(_BESIDE_COMMA), ASCII.whole)
    + ASCII.decimals(COMMA)
    + rf"(?![0-9]|{_either(COMMA, POINT)}[0-9]|,\s*(?:\\[lc]?dots|\.\.\.|…))"
)

# After ^ or _ without braces, where a comma or an e belongs to what follows: x^2e-1 is x² e - 1.
IN_SCRIPT = ASCII.whole + _optional(ASCII.decimals())

# 1,234.5 and 1/3, before a unit. Every piece is optional, so the reader checks that there is a digit.
IN_MEASUREMENT = (
    _optional(_either(_COMMA_GROUPED, ANY_SCRIPT.whole))
    + _optional(ANY_SCRIPT.decimals())
    + ANY_SCRIPT.exponent
    + _optional("/" + ANY_SCRIPT.whole)
)

# 1,234.5 and 2,5 in a table of coefficients. Commas group digits only where a point follows.
IN_TABLE = (
    _either(
        _COMMA_GROUPED + ANY_SCRIPT.decimals(),
        _optional(ANY_SCRIPT.whole) + ANY_SCRIPT.decimals("[.,]"),
        ANY_SCRIPT.whole,
    )
    + ANY_SCRIPT.exponent
)

# 5., .5 and 1e-3, as programs write data.
IN_DATA = _either(ASCII.whole + _optional(ASCII.decimals(may_be_empty=True)), ASCII.decimals()) + ASCII.exponent


def in_spreadsheet(mark: str) -> str:
    """The digits before the exponent, where the decimal mark is '.' or ',' and the other one may group them.

    Groups are of three digits, or as in India, 12,34,567. The pattern has no lookahead, which Polars lacks.
    """
    separator = f"[{',' if mark == '.' else '.'}{SPREADSHEET_GAPS}]"
    lakhs = ["[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"] if mark == "." else []
    whole = _either(f"[1-9][0-9]{{0,2}}(?:{separator}[0-9]{{3}})+", *lakhs, ASCII.whole)
    return _either(whole + _optional(ASCII.decimals(f"[{mark}]", may_be_empty=True)), ASCII.decimals(f"[{mark}]"))
