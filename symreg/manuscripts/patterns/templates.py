"""What two members of a numbered run have in common, and so what any other member should be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from symreg.manuscripts.patterns.outline import Group, Tokens, flat
from symreg.notation.reading.tokens import Kind

_BRACKETED_LAG = re.compile(r"-\((\w+)([-+])(\d)\)")
_DIGITS = re.compile(r"(?<![0-9])[1-9][0-9]{1,3}(?![0-9])")
_COUNT = re.compile(r"(?P<symbol>.*?)(?P<offset>(?:^|[-+])[0-9]{1,4})?")
_LONGEST_SCRIPT = 16  # characters


class Piece(NamedTuple):
    """A name with its subscript, a sign, a number (the stem '#') or an exponent (the stem '^')."""

    stem: str
    script: str = ""

    @property
    def is_indexed(self) -> bool:
        """Whether it is a name with a subscript."""
        return bool(self.script) and self.stem not in ("#", "^")

    def __str__(self) -> str:
        if self.stem == "#" or not self.script:
            return self.script or self.stem
        script = self.script if len(self.script) == 1 else f"{{{self.script}}}"
        return f"^{script}" if self.stem == "^" else f"{self.stem}_{script}"


Pieces = tuple[Piece, ...]


class Shift(NamedTuple):
    """How far one member is from another: ('', 1) from x_1 to x_2, and ('p', -2) from x_1 to x_{p-1}."""

    symbol: str
    offset: int

    def moved(self, steps: int) -> Shift:
        return Shift(self.symbol, self.offset + steps)


class Counter(NamedTuple):
    """The number in a script that counts the members, and the text on either side of it."""

    before: str
    number: int
    after: str

    def at(self, shift: Shift) -> str:
        number = self.number + shift.offset
        if not shift.symbol:
            return f"{self.before}{number}{self.after}"
        number = -number if self.before.endswith("-") else number  # t - (p - 1) is t - p + 1
        return f"{self.before}{shift.symbol}{f'{number:+}' if number else ''}{self.after}"


@dataclass(frozen=True)
class Template:
    """One member, with the counters in its pieces."""

    pieces: Pieces
    counters: tuple[Counter | None, ...]

    @property
    def count(self) -> int:
        return len(self.counters) - self.counters.count(None)

    @property
    def subscripts(self) -> int:
        """How many of its counters are in subscripts."""
        return sum(own is not None and piece.is_indexed for piece, own in zip(self.pieces, self.counters, strict=True))

    def at(self, shift: Shift) -> Pieces | None:
        """The member that is a shift away, unless a counter would be negative there."""
        if not shift.symbol and any(own and own.number + shift.offset < 0 for own in self.counters):
            return None
        pairs = zip(self.pieces, self.counters, strict=True)
        return _plain([Piece(piece.stem, own.at(shift)) if own else piece for piece, own in pairs])

    def shifts_to(self, member: Pieces) -> list[Shift]:
        """Those that any script in a member suggests, with the ones in symbols first."""
        counters = [own for own in self.counters if own]
        found = (_shift(own, piece.script) for own in counters for piece in member if piece.script)
        return sorted(dict.fromkeys(filter(None, found)), key=lambda shift: not shift.symbol)


def pieces_of(tokens: Tokens) -> Pieces:
    return _plain(list(_pieces(tokens)))


def _pieces(tokens: Tokens) -> Iterator[Piece]:
    for token in tokens:
        if not isinstance(token, Group):
            if token.kind is Kind.NUMBER:
                yield Piece("#", token.text)
            elif token.kind is Kind.SUBSCRIPT:
                yield Piece("", _script(token.text))
            elif token.kind is Kind.WORD and len(token.text) == 2:
                yield from (Piece(token.text[0]), Piece(token.text[1], _script(token.subscript)))
            elif token.text not in ("*", ".", ",", "gap"):
                subscript, _, label = token.subscript.partition("^")
                yield Piece(token.text, _script(subscript))
                yield from [Piece("^", f"({_script(label)})")] if label else []
        elif token.text == "^" and not any(each.subscript for each in flat(token.inside)):
            script = _script("".join(each.text for each in flat(token.inside) if each.kind is not Kind.OPEN))
            yield Piece("^", f"({script})" if [each.text for each in token.inside] == ["("] else script)
        else:
            yield from (Piece("("), *_pieces(token.inside), Piece(")"))


def _script(text: str) -> str:
    """Without the commas and brackets that authors put in only where they are needed: 'ip-1' for 'i,(p-1)'."""
    if text.isalnum() or not text:
        return text
    text = _BRACKETED_LAG.sub(lambda lag: f"-{lag[1]}{'+' if lag[2] == '-' else '-'}{lag[3]}", text)
    return re.sub(r"[\s,(){}]", "", text)


def _plain(pieces: list[Piece]) -> Pieces:
    """With x for x^1, and x_t for x_{t-0}."""
    return tuple(
        Piece(piece.stem, piece.script[:-2]) if piece.script.endswith(("-0", "+0")) else piece
        for piece in pieces
        if piece != ("^", "1")
    )


def template_of(first: Pieces, second: Pieces) -> tuple[Template, Shift] | None:
    """That of two members whose scripts all differ by one shift, which is from the first."""
    if len(first) != len(second) or any(a.stem != b.stem for a, b in zip(first, second, strict=True)):
        return None
    options = [_readings(a.script, b.script) if a != b else None for a, b in zip(first, second, strict=True)]
    differing = [own for own in options if own is not None]
    if not differing:
        return None
    for shift in differing[0]:
        if all(shift in own for own in differing):
            return Template(first, tuple(own[shift] if own else None for own in options)), shift
    return None


def guessed_template(member: Pieces, number: int) -> Template:
    """That of one member alone, in which a certain number is taken for the counter wherever it stands."""
    found = ([own for own in _counters(piece.script) if own.number == number and piece.stem != "#"] for piece in member)
    return Template(member, tuple(own[0] if len(own) == 1 else None for own in found))


@lru_cache(maxsize=4096)
def _readings(first: str, second: str) -> dict[Shift, Counter]:
    found: dict[Shift, Counter] = {}
    for counter in _counters(first):
        if shift := _shift(counter, second):
            found.setdefault(shift, counter)
    return found


def _counters(script: str) -> list[Counter]:
    """Each digit may be one, as in x_{12}, and so may a whole number, as in x_{1995}."""
    if len(script) > _LONGEST_SCRIPT or "." in script:
        return []
    places = [(at, at + 1) for at, letter in enumerate(script) if letter in "0123456789"]
    places += [number.span() for number in _DIGITS.finditer(script)]
    return [Counter(script[:start], int(script[start:end]), script[end:]) for start, end in places]


def _shift(counter: Counter, script: str) -> Shift | None:
    if len(script) > _LONGEST_SCRIPT or not (script.startswith(counter.before) and script.endswith(counter.after)):
        return None
    count = _COUNT.fullmatch(script[len(counter.before) : len(script) - len(counter.after)])
    if not (count and count[0]) or count["symbol"].startswith("-"):
        return None
    if count["symbol"] and counter.number > 9:  # the 12 of x_12 is two subscripts, if the run ends in a letter
        return None
    offset = int(count["offset"] or 0)
    is_lag = count["symbol"] and counter.before.endswith("-")
    return Shift(count["symbol"], (-offset if is_lag else offset) - counter.number)
