"""What the prose says that rules out a default, as 'for random x and y' and 'the errors are autocorrelated' do.

These can only withhold a verdict. To add an assumption takes a ``given`` comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import ANY_NAME, Assumption, Property, Source
from symreg.notation.reading.statements import canonical_name

_SIGMA = r"(?:σ|\\sigma)"
_SQUARED = r"(?:\^\{?2\}?|²)"
_CLASSICAL = rf"[^$(]{{0,16}}\(\s*\S{{1,12}}\s*,\s*{_SIGMA}{_SQUARED}\s*(?:\S*I\S*\s*)?(?:\\right)?\)"  # N(0, σ²)
_SYMBOL = r"(?<![\w^_}\\])(\\?[^\W\d_]++(?:_\{?\w\}?)?)"
_LAW = r"\s*(?:\\(?:overset|stackrel)\{[^$]{1,20}?\}\{?)?(?:\\sim(?![a-z])|∼)"

# Words that speak of every variable, or of every predictor.
_GENERAL = [
    (re.compile(pattern, re.IGNORECASE), property, subjects)
    for pattern, property, subjects in (
        (r"(?:auto)?correlated|without replacement|random effect|clustered", Property.DEPENDENT, (ANY_NAME,)),
        (r"(?<=are )(?:dependent|not independent)|(?:AR|MA)\(\w\)|autoregressive", Property.DEPENDENT, (ANY_NAME,)),
        (r"heteros[ck]edastic|unequal variances|non-?constant variance", Property.UNEQUAL, (ANY_NAME,)),
        (rf"{_SIGMA}{_SQUARED}?(?:_\{{?[it](?![a-z])|ᵢ)", Property.UNEQUAL, (ANY_NAME,)),
        (rf"(?:has|have|with) variance \$(?!{_SIGMA}{_SQUARED}\$)", Property.UNEQUAL, (letters.ERROR,)),
        (r"endogenous|correlated with", Property.RANDOM, (*sorted(letters.PREDICTORS), *sorted(letters.DESIGNS))),
    )
]
_ANY_GENERAL = "|".join(pattern.pattern for pattern, _, _ in _GENERAL)
_GENERAL_START = re.compile(rf"(?<![a-z])(?={_ANY_GENERAL})(?<!no )(?<!not )", re.IGNORECASE)
# Maths that speaks of the names in its first group.
_IN_MATHS = [
    (re.compile(r"[$(]([^$=\n(]{1,40}?)(?:\\in|∈)\s*\S{1,14}\s*\^\{[^{}]{1,12}(?:\\times|×)"), Property.MATRIX),
    (re.compile(rf"{_SYMBOL}\s*(?:<|≤|\\leq?|\\lt)\s*(?:0(?![.,]?\d)|-\d)"), Property.CONSTRAINED),
    (re.compile(rf"{_SYMBOL}{_LAW}"), Property.RANDOM),
    (re.compile(rf"((?:ε|\\(?:var)?epsilon)(?:_\{{?\w\}}?)?){_LAW}(?!{_CLASSICAL})"), Property.UNUSUAL),
]
# Words that speak of the names beside them.
_KINDS = {
    "random": Property.RANDOM,
    "stochastic": Property.RANDOM,
    "matrix": Property.MATRIX,
    "matrices": Property.MATRIX,
}
_KINDS |= {"negative": Property.CONSTRAINED, "real": Property.NUMBER}
_KIND = re.compile(rf"(?<![\w\\{{-])({'|'.join(_KINDS)})\b(?![-}}])", re.IGNORECASE | re.ASCII)
_NAME = r"(?:\$[^$\n]{1,60}\$|\\\([^\n]{1,60}?\\\)|:math:`[^`\n]{1,60}`|\b[A-Zb-z]\b(?![-']))"
_NAMES = rf"{_NAME}(?:(?:\s*,\s*|,?\s+and\s+){_NAME}){{0,5}}"
_NAMES_AFTER = re.compile(rf"(?:\s+(?:variable|vector|predictor|regressor|number)s?)?\s+({_NAMES})")
_DESCRIPTION = r"(?:(?!(?:not|of|the|in|for|from|with)\b)(?:[\w-]+,?|\$[^$\n]{1,30}\$)\s+){0,4}"
_NAMES_BEFORE = re.compile(rf"({_NAMES})\s+(?:is|are|be)\s+{_DESCRIPTION}$")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")
_WINDOW = 240  # characters


def described(text: str) -> list[tuple[int, Assumption]]:
    """Each assumption, with the start of its sentence, in order."""
    found = (
        (_sentence_start(text, at), Assumption("", Source.PROSE, property, subjects))
        for at, property, subjects in _statements(text)
        if subjects
    )
    return sorted(found, key=lambda each: each[0])


def _statements(text: str) -> Iterator[tuple[int, Property, tuple[str, ...]]]:
    starts = [match.start() for match in _GENERAL_START.finditer(text)]
    for pattern, property, subjects in _GENERAL:
        yield from ((at, property, subjects) for at in starts if pattern.match(text, at))
    for pattern, property in _IN_MATHS:
        yield from ((match.start(), property, _names(f"${match[1]}$")) for match in pattern.finditer(text))
    for match in _KIND.finditer(text):
        after = _NAMES_AFTER.match(text, match.end())
        before = _NAMES_BEFORE.search(text, max(0, match.start() - _WINDOW), match.start())
        property = _KINDS[match[1].lower()]
        is_of_matrices = property is Property.NUMBER and re.match(
            r"\W+(?:\w+\W+){0,2}(?:matri|vector)", text[match.end() : match.end() + 40]
        )
        if not is_of_matrices:
            yield match.start(), property, _names(" ".join(own[1] for own in (before, after) if own))


def _names(text: str) -> tuple[str, ...]:
    r"""X and Y, from '$X, Y \in R^n$'."""
    pieces = (re.sub(r"^(?:\$|\\\(|:math:`)|(?:\$|\\\)|`)$", "", piece) for piece in re.findall(_NAME, text))
    listed = (each.strip() for piece in pieces for each in re.split(r"=|\\in\b|\\sim\b|∈", piece)[0].split(","))
    return tuple(canonical_name(each) for each in listed if each)


def _sentence_start(text: str, at: int) -> int:
    start = max(0, at - _WINDOW)
    return max((match.end() for match in _SENTENCE_END.finditer(text, start, at)), default=start)
