"""What the prose says that rules out a default, as 'for random x and y' and 'the errors are autocorrelated' do.

These can only withhold a confirmation. To add an assumption takes a ``given`` comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symreg.algebra.assumptions import ANY_NAME, Assumption, Property, Source
from symreg.notation.statements import canonical_name

_NAME = r"(?:\$[^$\n]{1,60}\$|\\\([^\n]{1,60}?\\\)|:math:`[^`\n]{1,60}`|\b[A-Zb-z]\b(?![-']))"
_NAMES = rf"{_NAME}(?:(?:\s*,\s*|,?\s+and\s+){_NAME}){{0,5}}"
_KIND = re.compile(r"(?<![\w\\{-])(?:(?P<RANDOM>(?i:random|stochastic))|(?P<MATRIX>(?i:matri(?:x|ces))))\b(?![-}])")
_NAMES_AFTER = re.compile(rf"(?:\s+(?:variable|vector|predictor|regressor|matrix|matrice)s?)?\s+({_NAMES})")
_DESCRIPTION = r"(?:(?!(?:not|of|the|in|for|from|with)\b)(?:[\w-]+,?|\$[^$\n]{1,30}\$)\s+){0,4}"
_NAMES_BEFORE = re.compile(rf"({_NAMES})\s+(?:is|are|be)\s+{_DESCRIPTION}$")
_DENIAL = re.compile(
    r"(?<!no )(?<!not )\b(?:(?P<DEPENDENT>(?:auto|serially )?correlated|without replacement|random effect)"
    r"|(?P<UNEQUAL>heteros[ck]edastic|unequal variances|non-?constant variance))"
    r"|(?P<BY_OBSERVATION>(?:σ|\\sigma)(?:\^\{?2\}?|²)?(?:_\{?[it](?![a-z])|ᵢ))",
    re.IGNORECASE,
)
_IN_SPACE = re.compile(r"[$(]([^$=\n(]{1,40}?)(?:\\in|∈)\s*\S{1,14}\s*\^\{[^{}]{1,12}(?P<MATRIX>\\times|×)")
_PROPERTIES = {**Property.__members__, "BY_OBSERVATION": Property.UNEQUAL}
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")
_WINDOW = 240  # characters


def described(text: str) -> list[tuple[int, Assumption]]:
    """Each assumption, with the start of its sentence, in order."""
    found = [(match.start(), _assumption(match, (ANY_NAME,))) for match in _DENIAL.finditer(text)]
    for match in _IN_SPACE.finditer(text) if re.search(r"\\in\b|∈", text) else ():
        found.append((match.start(), _assumption(match, tuple(_names(f"${match[1]}$")))))
    for match in _KIND.finditer(text):
        after = _NAMES_AFTER.match(text, match.end())
        before = _NAMES_BEFORE.search(text, max(0, match.start() - _WINDOW), match.start())
        if subjects := tuple(name for own in (before, after) if own for name in _names(own[1])):
            found.append((match.start(), _assumption(match, subjects)))
    return sorted(((_sentence_start(text, at), each) for at, each in found), key=lambda each: each[0])


def _assumption(match: re.Match[str], subjects: tuple[str, ...]) -> Assumption:
    return Assumption("", Source.PROSE, _PROPERTIES[str(match.lastgroup)], subjects)


def _names(text: str) -> Iterator[str]:
    r"""X and Y, from '$X, Y \in R^n$'."""
    for piece in re.findall(_NAME, text):
        listed = re.split(r"=|\\in\b|\\sim\b|∈", re.sub(r"^(?:\$|\\\(|:math:`)|(?:\$|\\\)|`)$", "", piece))[0]
        yield from (canonical_name(each.strip()) for each in listed.split(",") if each.strip())


def _sentence_start(text: str, at: int) -> int:
    start = max(0, at - _WINDOW)
    return max((match.end() for match in _SENTENCE_END.finditer(text, start, at)), default=start)
