"""What a column of a printed table holds, by its heading."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from symreg.fitting.importers.cells import plain

COEFFICIENT = r"\\?(?:b|β|beta)_?\{?"
INTERCEPT = re.compile(
    rf"\(?(?:(?:y[- ])?intercept[oe]?|interc|[ck]on?stante?|const|_?cons|achsenabschnitt|schnittpunkt)\.?(?: term)?\)?"
    rf"(?:,? ?\(?(?:{COEFFICIENT}[0₀]\}}?|a|α|alpha)\)?)?|{COEFFICIENT}[0₀]\}}?|1",
    re.IGNORECASE,
)
_VALUE = r"val(?:ue|or|eur)?|wert|värde|waarde"
_STATISTIC = rf"(?: ?(?:{_VALUE}|stat|statistic|ratio|score|obs|calc|cal|test|0)s?)?"
_LEVEL = r"(?:\d\d(?: \d)? ?% ?)?"
_LIMIT = rf"(?: ?{_LEVEL}(?:c ?[il]|limit|bound)?)"
_GLOSSED = re.compile(r"([^()]+)\(([^()]+)\)")  # Sum of Squares (SS)
_SQUARES = r"(?: of)? ?sq(?:uares?)?"


class Role(Enum):
    """Each has the pattern of its headings, in lower case and with spaces for punctuation."""

    ESTIMATE = (
        r"(?:unstandardi[sz]ed |regression |parameter )?(?:estimates?|coef(?:f|ficients?)?|b|beta|β|value)"
        r"(?: estimate)?(?: \((?:s ?e|[tzp](?: (?:stat\w*|value|ratio))?) ?\))?"
    )
    ERROR = r"(?:robust )?(?:s ?e|st(?:d|andard)? ?(?:err|error|errors))(?: ?\(?(?:b|coef)\)?)?"
    T = rf"(?:valor )?t{_STATISTIC}"
    Z = rf"(?:wald )?z{_STATISTIC}"
    STATISTIC = r"(?:test )?statistic"
    P = rf"p(?: ?(?:{_VALUE})s?)?|valor p|sig|prob|p(?:r|rob)? ?\(? ?> ?\|? ?[tzf] ?\|? ?\)?"
    LOW = rf"{_LEVEL}(?:conf |ci )?(?:low|lower|lwr){_LIMIT}|lcl|2 5 ?%|\[0 0\d+|\[\d\d% conf"
    HIGH = rf"{_LEVEL}(?:conf |ci )?(?:high|upper|upr){_LIMIT}|ucl|97 5 ?%|0 9\d+\]|interval\]"
    INTERVAL = rf"{_LEVEL}(?:c ?i|conf(?:idence)? int(?:erval)?)"
    DF = r"(?:num ?)?d ?f|degrees? of freedom|g ?l"
    RESIDUAL_DF = r"(?:den|res|resid) ?df"
    RESIDUAL_SS = r"rss"
    SS = rf"(?:seq )?ss|sums?{_SQUARES}"
    ADJUSTED_SS = rf"(?:adj|partial|type i{{2,3}}) (?:ss|sum{_SQUARES})"
    MS = rf"(?:adj )?ms|mean(?: sum)?{_SQUARES}"
    F = rf"f{_STATISTIC}"


_PATTERNS = {role: re.compile(role.value) for role in Role}


def _words(heading: str) -> str:
    return " ".join(re.sub(r"[._*-]", " ", plain(heading[:200])).lower().split())


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    """
    >>> [role_of(heading).name for heading in ("Std. Error", "$t$-value", "P>|z|", "Sum of Squares")]
    ['ERROR', 'T', 'P', 'SS']
    """
    words = _words(heading)
    if (glossed := _GLOSSED.fullmatch(words)) and (role := role_of(glossed[1])) and role is role_of(glossed[2]):
        return role
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def columns_of(role: Role, header: Sequence[str]) -> list[int]:
    """The columns that have a role, after the first, which holds the labels. Beside B, Beta is standardised."""
    found = [at for at, heading in enumerate(header) if at and role_of(heading) is role]
    return [at for at in found if _words(header[at]) not in ("beta", "β")] or found
