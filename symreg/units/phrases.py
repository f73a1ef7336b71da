"""Read a unit phrase, such as 'kilowatt-hours per degree-Celsius percentage-point'."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from symreg.errors import Span, UnitError
from symreg.units import vocabulary
from symreg.units.nouns import singular

MAX_LENGTH = 400
MAX_POWER = 1000
LOGARITHM = "log "  # starts the name of an atom such as 'log dollar', which has no dimension

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
# That of 'in dollars'. Before these words it is the inch.
_PREPOSITION = re.compile(r"(?i)^in (?=[\w$€£¥%°])(?!(?:per|of|squared|cubed|hg|h2o|lbf)\b)")
_TOKEN = re.compile(
    r"""\s*(?:
    (?P<power>(?:\^|\*\*)\s*(?:[({]\s*[-−]?\d+(?:/\d+)?\s*[)}]|[-−]?\d+(?:\.\d+)?)|⁻?[⁰¹²³⁴-⁹]+)
    |(?P<symbolic>\^(?:[A-Za-z]\b|\(\d{0,3}[A-Za-z](?:[-+]\d{1,3})?\)))
    |(?P<number>'?\d+(?:[, ]\d{3}(?!\d))*(?:\.\d+)?(?:[eE][-+]?\d+)?(?:'?s\b|[kK]\b)?)
    |(?P<word>[°º]\s?[CF]\b|[$€£¥%°℃℉]|[^\W\d_⁰¹²³⁴-⁹][^\W_⁰¹²³⁴-⁹]*\.?)
    |(?P<sign>[-‐‑–_*·⋅×/()])
    )""",
    re.VERBOSE,
)
_RUN_IN_POWER = re.compile(r"([A-Za-z]{1,3})([23]|[-−][123])(?![\w.])")  # kg/m2 and m s-1
_ORIGINS = ("since", "from", "after", "before", "above", "below")
_SYMBOLS = {symbol: name for name, (_, symbols) in vocabulary.PHYSICAL.items() for symbol in symbols.split()}
_WORDS = {word: name for name, (words, _) in vocabulary.PHYSICAL.items() for word in words.split(",") if word}
_WORDS |= {symbol.lower(): name for symbol, name in _SYMBOLS.items() if symbol in ("kWh", "mmHg", "kg", "km")}
_WORDS |= vocabulary.SYNONYMS | {name: name for name in vocabulary.DERIVED}


@dataclass(frozen=True)
class Meaning:
    """A number times powers of atoms. An atom is Pint's name for a physical unit, or a noun."""

    scale: Fraction = Fraction(1)
    atoms: tuple[tuple[str, Fraction], ...] = ()

    @staticmethod
    def of(scale: Fraction | int, atoms: Iterable[tuple[str, Fraction | int]]) -> Meaning:
        powers: dict[str, Fraction] = {}
        for atom, power in atoms:
            powers[atom] = powers[atom] + power if atom in powers else Fraction(power)
        return Meaning(Fraction(scale), tuple(sorted(item for item in powers.items() if item[1])))

    def __mul__(self, other: Meaning) -> Meaning:
        return Meaning.of(self.scale * other.scale, self.atoms + other.atoms)

    def to_letter(self, letter: str) -> Meaning:
        """To a power that is a symbol. The result converts to nothing else."""
        scale = [(f"({self.scale})", Fraction(1))] if self.scale != 1 else []
        return Meaning.of(1, [(f"{atom}^{letter}", power) for atom, power in (*scale, *self.atoms)])

    def __pow__(self, power: Fraction | int) -> Meaning:
        atoms = [(atom, own * power) for atom, own in self.atoms]
        size = max(self.scale.numerator, self.scale.denominator).bit_length() * abs(Fraction(power))
        if size > 10**5 or any(max(abs(own.numerator), own.denominator) > MAX_POWER for _, own in atoms):
            raise UnitError(f"a unit's power is limited to {MAX_POWER}")
        if power.denominator == 1 or self.scale == 1:
            return Meaning.of(self.scale**power.numerator, atoms)
        # A root of the scale is irrational, so the scale becomes an atom that pint_units knows.
        return Meaning.of(1, [*atoms, (str(self.scale), power)])


@dataclass(frozen=True)
class Phrase:
    """A unit in its author's words."""

    text: str
    singular: str
    meaning: Meaning
    qualifiers: frozenset[str] = frozenset()  # such as the 'study' of 'hours of study'

    def __hash__(self) -> int:
        return hash(self.text)  # as fractions are slow to hash


@dataclass
class _Token:
    kind: str
    text: str
    span: Span


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.tokens: list[_Token] = []
        self.rewordings: list[tuple[Span, str]] = []  # what changes in the singular
        self.unfamiliar = False
        self.qualifiers: set[str] = set()
        position = 0
        while position < len(text):
            match = _TOKEN.match(text, position)
            if match is None or match.lastgroup is None:
                start = position + (text[position] == " ")
                raise self.error("this is no part of a unit", Span(text, start, start + 1))
            kind, position = match.lastgroup, match.end()
            if match[kind] not in "-‐‑–_":
                word = re.sub(r"^[°º]\s?", "°", match[kind]).rstrip(".")
                span = Span(text, *match.span(kind))
                if kind == "word" and (raised := _RUN_IN_POWER.match(text, span.start)) and raised[1] in _SYMBOLS:
                    self.tokens += [_Token(kind, raised[1], span), _Token("power", raised[2], span)]
                    position = raised.end()
                else:
                    self.tokens.append(_Token(kind, word, span))

    def error(self, problem: str, span: Span | None = None) -> UnitError:
        if span is None:
            end = len(self.text)
            span = self.tokens[self.at].span if self.at < len(self.tokens) else Span(self.text, end, end)
        return UnitError(problem, span, "Write a unit such as 'minutes', 'tens of customers' or 'kg/m^2'.")

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at].text.lower() if at < len(self.tokens) else ""

    def kind(self) -> str:
        return self.tokens[self.at].kind if self.at < len(self.tokens) else ""

    def at_divider(self) -> bool:
        return self.peek() == "/" or (self.peek() == "per" and self.peek(1) != "cent")

    def at_end(self) -> bool:
        return self.peek() in ("", ")") or self.at_divider()

    def ratio(self) -> Meaning:
        meaning = Meaning() if self.at_divider() else self.product()
        while self.at_divider():
            self.at += 1
            kept = len(self.rewordings)
            meaning *= self.product() ** -1
            del self.rewordings[kept:]
        return meaning

    def product(self) -> Meaning:
        meaning = self.factor()
        while not self.at_end():
            if self.peek() in ("*", "·", "⋅", "×"):
                self.at += 1
            elif self.peek() == "of":  # 'hours of study' are hours
                self.qualifiers.add(self.rest_of_words())
                continue
            elif self.peek() in ("unit", "units") and meaning.scale != 1:  # 'ten-customer unit'
                self.at += 1
                continue
            elif self.peek() in _ORIGINS:  # 'years since 1990' convert to no other years
                meaning *= Meaning.of(1, [(self.rest_of_words(), 1)])
                continue
            elif self.peek() == "in" and self.peek(1):  # 'dollars in thousands'
                self.at += 1
            meaning *= self.factor()
        return meaning

    def rest_of_words(self) -> str:
        start = self.at
        while not self.at_end() and self.peek() not in ("×", "("):
            self.at += 1
        return " ".join(singular(token.text.lower()) for token in self.tokens[start : self.at])

    def factor(self) -> Meaning:
        self.depth += 1
        if self.depth > 30:
            raise self.error("this unit is nested too deeply")
        meaning = self.prefixed()
        self.depth -= 1
        if self.kind() == "power":
            digits = re.sub(r"[\^*(){}\s]", "", self.peek().translate(_SUPERSCRIPTS))
            if re.search(r"/0+$", digits):
                raise self.error("a unit's power cannot divide by zero")
            self.at += 1
            return meaning ** Fraction(digits)
        if self.kind() == "symbolic":  # hours^(j-1)
            multiple, letter, shift = re.findall(r"(\d*)([A-Za-z])([-+\d]*)", self.tokens[self.at].text)[0]
            self.at += 1
            return meaning.to_letter(letter) ** int(multiple or 1) * meaning ** int(shift or 0)
        if self.peek() in vocabulary.SUFFIX_POWERS and self.peek(1) in ("", ")", "/", "per", "×"):
            self.at += 1
            return meaning ** vocabulary.SUFFIX_POWERS[self.peek(-1)]
        return meaning

    def prefixed(self) -> Meaning:
        """Read a noun, a scale or a bracket, with any words before it that change its meaning."""
        word, following = self.peek(), self.peek(1)
        if power := self.prefix_power():
            return self.factor() ** power
        if word in ("a", "an") and self.peek(-1) == "of" and following:
            self.at += 1
            return self.factor()
        if re.fullmatch(r"(?:18|19|20)\d\d", word):  # '1996 dollars' are dollars of that year
            self.at += 1
            return Meaning.of(1, [(f"of {word}", 1)]) * (Meaning() if self.at_end() else self.factor())
        if word in ("log", "ln", "log10", "log2") and following not in ("", ")", "/", "per"):
            return self.logarithm()
        if word in ("number", "unit", "units", "count") and following == "of":
            self.reword(singular(self.tokens[self.at].text))
            self.at += 2
            return self.factor()
        if word == "(":
            self.at += 1
            meaning = self.ratio()
            if self.peek() != ")":
                raise self.error("a bracket is left open in this unit")
            self.at += 1
            return meaning
        if self.kind() == "number" or singular(word) in vocabulary.SCALES:
            return self.scaled()
        return self.noun()

    def prefix_power(self) -> Fraction | int | None:
        """Take words such as 'cubic' or 'square root of', and return their power. None if there are none."""
        word, following = self.peek(), self.peek(1)
        if word in ("square", "sq") and following == "root":
            self.at += 3 if self.peek(2) == "of" else 2
            return Fraction(1, 2)
        power = Fraction(1, 2) if word == "sqrt" else vocabulary.PREFIX_POWERS.get(word)
        if power is None or not following:
            return None
        self.at += 1
        return power

    def logarithm(self) -> Meaning:
        """Read 'log dollars' as one atom. In 'log copies/mL' the logarithm is that of the whole ratio."""
        base = self.peek()[len("log") :]
        self.at += 1
        inner = self.factor()
        while self.peek() == "/":
            self.at += 1
            inner *= self.factor() ** -1
        name = " ".join(f"{atom}^{power}".removesuffix("^1") for atom, power in inner.atoms)
        return Meaning.of(1, [(f"{LOGARITHM}{base} {inner.scale} {name}", 1)])

    def scaled(self) -> Meaning:
        """Read 'tens of customers', 'ten customers' or '1000s'."""
        token, word = self.tokens[self.at], self.peek()
        if token.kind == "number":
            one = word.rstrip("'s")
            digits = re.sub(r"^(?=000)", "1", re.sub(r"[', k]", "", one))  # $000s are thousands
            if re.search(r"e[-+]?\d{3}", digits):
                raise self.error("this number is too large for a unit")
            scale = Fraction(digits) * (1000 if one.endswith("k") else 1)
            if scale and self.at + 1 < len(self.tokens) and self.tokens[self.at + 1].kind == "power":
                self.at += 1
                return Meaning(scale)  # 10^3 kg, whose power is read next
            if scale == 0:
                raise self.error("a unit cannot be zero")
        else:
            one = singular(word)
            scale = Fraction(vocabulary.SCALES[one])
        counted = self.peek(1) == "of"
        drops_of = counted and scale >= 1
        self.rewordings.append((token.span.through(self.tokens[self.at + drops_of].span), one))
        self.at += 1 + counted
        if self.at_end() or self.peek() == "×":
            return Meaning(scale)
        kept = len(self.rewordings)
        meaning = Meaning(scale) * self.factor()
        self.rewordings[kept:] = [item for item in self.rewordings[kept:] if item[1] in vocabulary.SCALES]
        return meaning

    def noun(self) -> Meaning:
        if self.kind() != "word" or self.peek() == "of":
            raise self.error("a unit is missing here")
        name = self.known_name()
        if name is None:
            token = self.tokens[self.at]
            self.reword(singular(token.text))
            self.at += 1
            name = token.text
            is_word = len(name) > 3 and (name[1:].islower() or name.isupper()) and not name.endswith("bps")
            name = singular(name.lower() if is_word else name)  # but mSv is not MSv
        self.unfamiliar |= name not in _WORDS.values() and name not in vocabulary.PHYSICAL
        if name in vocabulary.DERIVED:
            scale, atoms = vocabulary.DERIVED[name]
            return Meaning.of(scale, atoms.items())
        meaning = Meaning.of(1, [(name, 1)])
        if self.peek(-1) in vocabulary.CURRENCY_SIGNS:
            if self.peek() in ("k", "m", "bn", "b"):
                self.at += 1
                return meaning * Meaning(Fraction({"k": 10**3, "m": 10**6}.get(self.peek(-1), 10**9)))
            if self.kind() == "number":
                return meaning * self.scaled()
        return meaning

    def known_name(self) -> str | None:
        for length in (3, 2, 1):
            tokens = self.tokens[self.at : self.at + length]
            name = _SYMBOLS.get(tokens[0].text) if length == 1 else None
            lower = " ".join(singular(token.text.lower()) for token in tokens)
            name = name or _WORDS.get(lower) or (lower if lower in vocabulary.FAMILIAR_NOUNS else None)
            if name and len(tokens) == length:
                for token in tokens:
                    self.reword(singular(token.text))
                    self.at += 1
                return name
        return None

    def reword(self, word: str) -> None:
        self.rewordings.append((self.tokens[self.at].span, word))

    def read(self) -> Phrase:
        meaning = self.ratio() if self.tokens else Meaning()
        if self.peek():
            raise self.error("this bracket closes nothing")
        one = self.text
        for span, word in reversed(self.rewordings):
            one = one[: span.start] + word + one[span.end :]
        return Phrase(self.text, one, meaning, frozenset(self.qualifiers))


@lru_cache(maxsize=1024)
def read_phrase(text: str) -> Phrase:
    """Read a unit.

    >>> phrase = read_phrase("tens of customers")
    >>> phrase.singular, phrase.meaning.scale
    ('ten customers', Fraction(10, 1))
    """
    if len(text) > MAX_LENGTH:
        raise UnitError(f"a unit is limited to {MAX_LENGTH} characters")
    return _Reader(_PREPOSITION.sub("", " ".join(text.split()))).read()


@lru_cache(maxsize=4096)
def is_familiar(text: str) -> bool:
    """Whether text is a unit made only of words on our list, and so is unlikely to be a variable."""
    if len(text) > MAX_LENGTH:
        return False
    try:
        reader = _Reader(" ".join(text.split()))
        meaning = reader.read().meaning
    except UnitError:
        return False
    nouns = {atom for atom, _ in meaning.atoms} - vocabulary.PHYSICAL.keys()
    familiar = not reader.unfamiliar or bool(nouns and nouns <= vocabulary.FAMILIAR_NOUNS)
    return familiar and any(token.kind == "word" for token in reader.tokens)
