"""Cut LaTeX, Unicode or plain text into tokens. What it does not know becomes a token too."""

from __future__ import annotations

import re
from collections.abc import Callable

from symreg.errors import LimitError, Span
from symreg.notation import names, number_grammar
from symreg.notation.reading.lexing import commands, spelling, variables
from symreg.notation.reading.lexing.scanner import Scanner
from symreg.notation.reading.limits import MAX_CHARACTERS
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.tokens import LETTER_KINDS, SIGNS, Kind, Token

_SIGN = re.compile("|".join(sorted((re.escape(s) for s in SIGNS if s[0] != "\\"), key=len, reverse=True)))
_NUMBER = re.compile(number_grammar.IN_FORMULA)
_WITH_DECIMAL_COMMA = re.compile(number_grammar.WITH_DECIMAL_COMMA + number_grammar.ASCII.exponent)
_GROUPED = re.compile(number_grammar.ASCII.grouped(number_grammar.COMMA))
_TYPESET_EXPONENT = re.compile(r"\s?\\(?:text|mathrm)\{[eE](?:([-+]?[0-9]+)\}|\}\{([-+][0-9]+)\})")
_COLON_IN_NUMBERS = re.compile(r"(?<=\d):\d|(?<=\d ): \d")
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻⁺ⁿ]+")
_FROM_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ", "0123456789-+n")
_VULGAR = {"½": "12", "¼": "14", "¾": "34", "⅓": "13", "⅔": "23"}
_BOOKDOWN_LABEL = re.compile(r"\(\\?#eq:[^()]*\)")
_COMBINATIONS = re.compile(r"(?:\{\})?[_^](\d|\{\d+\})(?:C|\\(?:mathrm|text)\{C\})_(\d(?!\d)|\{\d+\})")
_STARTS_FACTOR = re.compile(r"[\w(]|\\(?:overline|bar|dot|[dt]?frac|sqrt)(?![a-z])")


def tokenize(span: Span, scope: Scope) -> list[Token]:
    if span.end - span.start > MAX_CHARACTERS:
        raise LimitError(f"a formula is limited to {MAX_CHARACTERS:,} characters", hint="Split it into several.")
    scanner = Scanner(span, scope, _step)
    scanner.scan(0, len(scanner.text))
    return scanner.tokens


def _step(scanner: Scanner, at: int, end: int) -> int:
    """Read what stands at a position by the first rule that fits. A rule that does not fit returns None."""
    letter = scanner.text[at]
    if letter.isspace() or (letter == "~" and scanner.latex):
        if letter == "\n" and not scanner.latex:
            scanner.emit(Kind.BREAK, "row", at, at + 1)
        scanner.spaced = True
        return at + 1
    rule = _RULES_BY_FIRST_CHARACTER.get(letter)
    return (
        (rule(scanner, at, end) if rule else None)
        or _sign(scanner, at, end)
        or variables.word(scanner, at, end)
        or _punctuation(scanner, at, end)
        or _small_characters(scanner, at, end)
        or scanner.emit(Kind.UNKNOWN, letter, at, at + 1)
    )


def _number(scanner: Scanner, at: int, end: int) -> int | None:
    """A number, whose token holds plain digits: 1234.5 for 1{,}234.5, and 2.5 for 2{,}5."""
    text = scanner.text
    if scanner.scope.decimal_comma and (number := _WITH_DECIMAL_COMMA.match(text, at, end)):
        digits = re.sub(r"\\,|[^-+0-9,eE]", "", number[0]).replace(",", ".")
        return scanner.emit(Kind.NUMBER, digits, at, number.end())
    number = _NUMBER.match(text, at, end)
    if number is None:
        return None
    if text[at] == "." and text[at - 1 : at].isalnum():
        return scanner.emit(Kind.UNKNOWN, ".", at, number.end())  # x1.5 or 1.2.3
    digits = number[0] if _GROUPED.match(number[0]) or number[0].count(",") > 1 else number[0].replace("{,}", ".")
    digits = re.sub(r"[^-+0-9.eE]", "", digits)
    if "e" not in digits.lower() and (exponent := _TYPESET_EXPONENT.match(text, number.end(), end)):
        return scanner.emit(Kind.NUMBER, f"{digits}e{exponent[1] or exponent[2]}", at, exponent.end())
    return scanner.emit(Kind.NUMBER, digits, at, number.end())


def _equation_label(scanner: Scanner, at: int, end: int) -> int | None:
    """Skip bookdown's (#eq:name)."""
    label = _BOOKDOWN_LABEL.match(scanner.text, at, end)
    return label.end() if label else None


def _brace_or_script(scanner: Scanner, at: int, end: int) -> int | None:
    """A superscript, the combinations {}_5C_2, or braces that mean nothing."""
    text = scanner.text
    if (choice := _COMBINATIONS.match(text, at, end)) and not text[at - 1 : at].isalnum():
        scanner.emit(Kind.COMMAND, "binomial", at, at + 1)
        scanner.group(choice.start(1), end)
        return scanner.group(choice.start(2), end)
    if text.startswith(("^{}", "_{}"), at):
        return at + 3
    if text[at] == "^":
        return _superscript(scanner, at, end)
    if text.startswith("{}", at):
        return at + 2
    if text.startswith("{(", at) and scanner.last_kind in LETTER_KINDS:
        return scanner.unwrapped(at, end) if at in scanner.closing else at + 1  # Var{(X)}
    return None


_RULES_BY_FIRST_CHARACTER: dict[str, Callable[[Scanner, int, int], int | None]] = {
    "\\": commands.command,
    "(": _equation_label,
    **dict.fromkeys("0123456789.", _number),
    **dict.fromkeys("{_^", _brace_or_script),
}


def _superscript(scanner: Scanner, at: int, end: int) -> int:
    """A degree sign, a prime, a positive part, or a power sign with any exponent that must end after one piece."""
    start, stop, after = scanner.argument(at + 1, end)
    content = scanner.text[start:stop].strip()
    if content in (r"\circ", r"\degree"):
        return scanner.emit(Kind.OPERATOR, "°", at, after)
    if content == r"\prime":
        return scanner.emit(Kind.OPERATOR, "'", at, after)
    if content == "+" and (stop < after or scanner.latex or not re.match(r"[\w(.]", scanner.text[after:end])):
        return scanner.emit(Kind.SUBSCRIPT, "+", at, after)  # the positive part
    scanner.emit(Kind.OPERATOR, "^", at, at + 1)
    word = re.match(r"(?!T|ln)[A-Za-z]{2}\b", scanner.text[start : start + 3])
    if word and not scanner.latex and stop == after and word[0] not in scanner.scope.values | names.GREEK:
        return scanner.emit(Kind.UNKNOWN, word[0], start, start + 2)  # e^bx may be e^b x
    if stop == after and content.isalpha() and (scanner.latex or content == "T"):
        return scanner.emit(Kind.NAME, names.GREEK_LETTERS.get(content, content), start, stop)
    if stop == after and content.isdigit():  # so that x^2e-1 and (x^2,100) keep their exponent
        start, stop, after = scanner.script(start, end)
        return scanner.emit(Kind.NUMBER if content.isascii() else Kind.UNKNOWN, scanner.text[start:stop], start, stop)
    return at + 1


def _sign(scanner: Scanner, at: int, end: int) -> int | None:
    """A sign from the table, unless its neighbours give it another meaning."""
    text = scanner.text
    sign = _SIGN.match(text, at, end)
    if sign is None:
        return None
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    match sign[0]:
        case "!=" if scanner.latex or before.isdigit():  # 5!=120
            return scanner.emit(Kind.OPERATOR, "!", at, at + 1)
        case "&" if not scanner.latex and before.isalpha() and after.isalpha():  # R&D
            return scanner.emit(Kind.UNKNOWN, "&", at, at + 1)
        case "&" if scanner.environments[-1:] == ["table"]:
            return scanner.emit(Kind.TAB, "cell", at, at + 1)
        case ":" if _COLON_IN_NUMBERS.match(text, at, end):  # a ratio, a division or a time of day
            return scanner.emit(Kind.UNKNOWN, ":", at, at + 1)
    return scanner.emit(*SIGNS[sign[0]], at, sign.end())


def _punctuation(scanner: Scanner, at: int, end: int) -> int | None:
    """A comment, a percent sign, a tilde, a full stop, a name in backticks, or a subscript that is on no name."""
    text = scanner.text
    match text[at]:
        case "%" if scanner.latex and text[at - 1 : at] not in tuple("0123456789)"):
            return text.find("\n", at, end) + 1 or end  # a comment, with its line's end
        case "%":
            return scanner.emit(Kind.OPERATOR, "%", at, at + 1)
        case "#" if not scanner.latex and text[at - 1 : at + 2] == " # ":
            return line_end if (line_end := text.find("\n", at, end)) >= 0 else end  # a comment
        case "~":
            return scanner.emit(Kind.RELATION, "~", at, at + 1)
        case "." if not _STARTS_FACTOR.match(text[at + 1 : at + 12]):
            may_be_times = text[at - 1 : at] == " " and re.match(r" +[\w(]", text[at + 1 : at + 5])
            return scanner.emit(Kind.UNKNOWN if may_be_times else Kind.STOP, ".", at, at + 1)
        case "`":
            return variables.in_backticks(scanner, at, end)
        case "_" if after := variables.after_braces(scanner, at, end):
            return after
        case "_":
            start, stop, after = scanner.script(at + 1, end)
            scanner.emit(Kind.SUBSCRIPT, text[start:stop].strip(), start, stop)
            return after
    return None


def _small_characters(scanner: Scanner, at: int, end: int) -> int | None:
    """Unicode's ₁, ⁻² and ½, as the tokens of their LaTeX."""
    text = scanner.text
    if lowered := spelling.lowered_at(text, at, end):
        return scanner.emit(Kind.SUBSCRIPT, lowered[0], at, lowered[1])
    if raised := _RAISED.match(text, at, end):
        place = at, raised.end()
        scanner.emit(Kind.OPERATOR, "^", *place)
        scanner.emit(Kind.OPEN, "{", *place)
        for piece in re.findall(r"\d+|.", raised[0].translate(_FROM_RAISED)):
            kind = Kind.NUMBER if piece.isdigit() else Kind.NAME if piece == "n" else Kind.OPERATOR
            scanner.emit(kind, piece, *place)
        return scanner.emit(Kind.CLOSE, "}", *place)
    if text[at] in _VULGAR:
        scanner.emit(Kind.COMMAND, "fraction", at, at + 1)
        for digit in _VULGAR[text[at]]:
            for kind, piece in ((Kind.OPEN, "{"), (Kind.NUMBER, digit), (Kind.CLOSE, "}")):
                scanner.emit(kind, piece, at, at + 1)
        return at + 1
    return None
