"""Read a LaTeX command and its arguments."""

from __future__ import annotations

import re
from dataclasses import replace

from symreg.errors import Span
from symreg.notation import names
from symreg.notation.reading.lexing import environments, spelling, text_commands, variables
from symreg.notation.reading.lexing.scanner import COMMAND, Scanner
from symreg.notation.reading.tokens import (
    FRACTIONS,
    FUNCTIONS,
    LAYOUT,
    LETTER_KINDS,
    SIGNS,
    TEXT_COMMANDS,
    TRANSPARENT,
    Kind,
    Token,
)

_ROW_OPTION = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_GAP = re.compile(  # after a number: before the next of several statements, or an equation's number
    r"(?:\\[;: ]\s*){2,}(?=\\?\w+(?:_\{\w+\})?\s*=)"
    r"|(?:(?:\\[;: ]\s*){3,20}|\\hspace\*?\{[1-9][0-9.]*(?:cm|em|in)\}\s*)(?=[0-9]|\([0-9.]+\))"
)
_DEFINING_NOTE = re.compile(r"!|\?|def|\\Delta|\\triangle|set\b")
_OTHER_RELATION = re.compile(r"(?:mathcal|mathscr|\+)?[A-Za-z]|law|dist\w*\.?|asy\w*\.?")
_CAPTION = re.compile(
    r"\A(?:\\left)?[(\[]|\\times|×|\\text|\\mbox|=|\A\Z"
)  # a standard error, a size, words or a value
_ONE_LETTER = re.compile(rf"\s*\{{\s*(?:[A-Za-z]|\\(?:{'|'.join(names.GREEK_COMMANDS)}))\s*\}}")
_ROOT_DEGREE = re.compile(r"\[([^\]]*)\]")
_BAR = re.compile(r"\||\\vert\b")
_BRACED_BRACKET = re.compile(r"\{\s*(?:[()\[\]|/]|\\[{}|]|\\[lr]?[vV]ert)\s*\}")
_OPENER = re.compile(r"[(\[]|\\\{")


def command(scanner: Scanner, at: int, end: int) -> int:
    """Read from the backslash at a position. A command that symreg does not know becomes an unknown token."""
    match = COMMAND.match(scanner.text, at, end)
    if match is None:
        return end
    word, after = match[1], match.end()
    if word in ("eqno", "leqno"):
        return end
    if scanner.last_kind is Kind.NUMBER and (gap := _GAP.match(scanner.text, at, end)):
        return scanner.emit(Kind.BREAK, "gap", at, gap.end())
    if word in LAYOUT:
        return _layout(scanner, word, after, end)
    if match[0] in SIGNS:
        return scanner.emit(*SIGNS[match[0]], at, after)
    if word in names.GREEK_COMMANDS or word == "ell":
        return variables.name(scanner, Kind.NAME, names.GREEK_COMMANDS.get(word, word), at, after, end)
    if word in FRACTIONS or word == "binom":
        scanner.emit(Kind.COMMAND, "binomial" if word == "binom" else "fraction", at, after)
        return scanner.group(scanner.group(after, end), end)
    if word in FUNCTIONS and word != "sqrt":
        return variables.name(scanner, Kind.FUNCTION, FUNCTIONS[word], at, after, end)
    if word == "underline" and _ONE_LETTER.match(scanner.text, after, end):  # as a vector is written by hand
        return _accent(scanner, "bm", at, after, end)
    if word in TRANSPARENT:
        return scanner.unwrapped(after, end)
    if word in TEXT_COMMANDS:
        return text_commands.text_command(scanner, word, at, after + scanner.text.startswith("*", after), end)
    if word in names.ACCENT_COMMANDS:
        return _accent(scanner, names.ACCENT_COMMANDS[word], at, after, end)
    return _with_own_rule(scanner, word, at, after, end)


def _with_own_rule(scanner: Scanner, word: str, at: int, after: int, end: int) -> int:
    """A command that is in none of the tables. It runs from ``at`` to ``after``."""
    text = scanner.text
    match word:
        case "left" | "right":
            return _sized_bracket(scanner, word, at, after, end)
        case "\\":
            option = _ROW_OPTION.match(text, after, end)
            return scanner.emit(Kind.BREAK, "row", at, option.end() if option else after)
        case "sqrt":
            degree = _ROOT_DEGREE.match(text, after, end)
            scanner.emit(Kind.FUNCTION, "sqrt", at, after, degree[1].strip() if degree else "")
            return scanner.group(degree.end() if degree else after, end)
        case "begin" | "end":
            return environments.environment(scanner, word, at, after, end)
        case "Pr" | "det":
            return scanner.emit(Kind.NAME, word, at, after)
        case "underbrace" | "overbrace":  # whose caption is skipped
            after = scanner.group(after, end)
            script = scanner.skip_space(after, end)
            return scanner.argument(script + 1, end)[2] if text.startswith(("_", "^"), script) else after
        case "overset" | "underset" | "stackrel":
            return _stacked(scanner, word, at, after, end)
        case "*":  # escaped for Markdown
            return scanner.emit(Kind.OPERATOR, "*", at, after)
        case "not":
            sign = "≠" if text.startswith("=", scanner.skip_space(after, end)) else "~"
            return scanner.emit(Kind.RELATION, sign, at, scanner.argument(after, end)[2])
        case "intertext" | "shortintertext":
            return scanner.emit(Kind.BREAK, "row", at, scanner.argument(after, end)[2])
    return scanner.emit(Kind.UNKNOWN, "\\" + word, at, after)


def _layout(scanner: Scanner, word: str, after: int, end: int) -> int:
    """Skip a command that changes only the look, with its arguments. What a colour or a size applies to is read."""
    if LAYOUT[word] and scanner.text.startswith("*", after):
        after += 1
    for _ in range(LAYOUT[word]):
        after = scanner.argument(after, end)[2]
    scanner.spaced |= word in ",;: "
    has_argument = "color" in word or (word.lower().startswith("big") and _BRACED_BRACKET.match(scanner.text, after))
    return scanner.unwrapped(after, end) if has_argument and after in scanner.closing else after


def _sized_bracket(scanner: Scanner, word: str, at: int, after: int, end: int) -> int:
    r"""\left or \right, which tells whether a bar opens or closes. The bar of \right|_{x=1} does neither."""
    text, after = scanner.text, scanner.skip_space(after, end)
    bar = _BAR.match(text, after, end)
    if word == "left":
        scanner.blank_brackets.append(len(scanner.tokens) if text.startswith(".", after) else None)
    elif scanner.blank_brackets and (first := scanner.blank_brackets.pop()) is not None and bar:
        _enclose(scanner, first, at)
    if bar and not text.startswith("_", bar.end()):
        return scanner.emit(Kind.OPEN if word == "left" else Kind.CLOSE, "|", at, bar.end())
    if word == "left" and (opener := _OPENER.match(text, after, end)):
        return scanner.emit(*SIGNS[opener[0]], at, opener.end())
    return after + text.startswith(".", after)


def _enclose(scanner: Scanner, first: int, at: int) -> None:
    r"""Put braces round the tokens between \left. and the \right| at a position, which are all that the bar reaches."""
    inside = scanner.tokens[first:]
    is_one_expression = not any(token.kind in (Kind.RELATION, Kind.BREAK, Kind.TAB) for token in inside)
    if inside and is_one_expression and "|_" in scanner.text[at : at + 12].replace(r"\vert", "|"):
        scanner.tokens.insert(first, Token(Kind.OPEN, "{", inside[0].span, inside[0].spaced))
        scanner.emit(Kind.CLOSE, "}", at, at + len(r"\right"))


def _accent(scanner: Scanner, accent: str, at: int, after: int, end: int) -> int:
    """An accent over one name makes a new name. Over an expression it is a command, unless it is bold type."""
    start, stop, after = scanner.argument(after, end)
    kept, spaced = len(scanner.tokens), scanner.spaced
    scanner.scan(start, stop)
    inside = scanner.tokens[kept:]
    if inside and all(token.kind in LETTER_KINDS for token in inside):
        is_phrase = all(token.spaced and len(token.text) > 1 for token in inside[1:])
        if len(inside) == 1 or (is_phrase and accent == "hat"):
            del scanner.tokens[kept:]
            scanner.spaced = spaced
            stem = "_".join(spelling.name_of_text(token.text) for token in inside)
            whole = names.with_accent(names.with_subscript(stem, inside[-1].subscript), accent)
            own = names.parts(whole)
            return variables.name(scanner, Kind.NAME, replace(own, subscript="").id, at, after, end, own.subscript)
    if accent == "bm" and len(inside) == 1 and inside[0].text == "1":
        scanner.tokens[kept:] = [Token(Kind.FUNCTION, "indicator", scanner.span(at, after), spaced)]
    elif accent != "bm":
        here = scanner.span(at, start)
        scanner.tokens[kept:kept] = [Token(Kind.COMMAND, accent, here, spaced), Token(Kind.OPEN, "{", here)]
        scanner.emit(Kind.CLOSE, "}", stop, after)
    return after


def _stacked(scanner: Scanner, word: str, at: int, after: int, end: int) -> int:
    """One thing over another: an accent, a note on a relation, a limit or a caption. Any other on a name is unknown."""
    first, last, middle = scanner.argument(after, end)
    note = scanner.text[first:last].strip()
    if word != "underset" and note in (r"\sim", r"\wedge"):
        return _accent(scanner, "tilde" if note == r"\sim" else "hat", at, middle, end)
    kept = len(scanner.tokens)
    after = scanner.unwrapped(middle, end)
    base = scanner.tokens[kept:]
    if len(base) == 1 and base[0].kind is Kind.RELATION:
        _annotate(base[0], scanner.span(first, last))
    elif base and base[0].is_(Kind.COMMAND, "sum", "product") and all(each.kind is Kind.SUBSCRIPT for each in base[1:]):
        if word == "underset":
            scanner.emit(Kind.SUBSCRIPT, note, first, last)
        else:
            scanner.emit(Kind.OPERATOR, "^", first, first)
            scanner.emit(Kind.OPEN, "{", first, first)
            scanner.scan(first, last)
            scanner.emit(Kind.CLOSE, "}", last, after)
    elif base and all(each.kind in (*LETTER_KINDS, Kind.FUNCTION) for each in base) and not _CAPTION.search(note):
        del scanner.tokens[kept:]
        scanner.emit(Kind.UNKNOWN, word, at, after)
    return after


def _annotate(sign: Token, note: Span) -> None:
    """A note may make = a definition or, as the d of equality in distribution does, another relation."""
    words = names.tidy_subscript(note.text)
    if sign.text == "=" and _DEFINING_NOTE.match(words):
        sign.text = ":="
    elif sign.text == "=" and _OTHER_RELATION.fullmatch(words):
        sign.text = "~"
    else:
        sign.note = note
