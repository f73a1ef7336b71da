"""What words say of how a p value or a critical value was found. Sentences, tables and formulas all ask here."""

from __future__ import annotations

import re
from enum import StrEnum

from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.algebra.numeric.tails import Real
from symreg.checking.verdicts import Finding, Verdict

_SIDES = re.compile(
    r"(?P<both>(?i:\b(?:two|2)[- ](?:sided|tail(?:ed)?)|non-?directional|\bbilat[eé]ral|zweiseitig|tweezijdig))"
    r"|(?i:\b(?:one|1|single|left|right|upper|lower)[- ](?:sided|tail(?:ed)?)|directional|unilat[eé]ra|einseitig"
    r"|e[eé]nzijdig)"
    r"|(?i:alternative\b[^\n]{0,60}?(?P<word>greater|less))"
    r"|H_?\{?(?:[1aA]|\\text\{[aA]\})\b[^$\n=]{0,50}?(?:(?P<sign>[<>]|\\[lg]t)|(?P<unequal>≠|\\neq?\b))"
)
_ANOTHER_DISTRIBUTION = re.compile(
    r"(?i:correct(?:ed|ion)|adjust(?:ed|ment)(?! for (?!\w+ (?:test|compar))| R)|bonferroni|tukey|holm\b|scheff|dunn"
    r"|[sš]id[aá]k|games.{1,2}howell|newman|duncan|hochberg|studenti[sz]ed range|family.?wise|post.hoc"
    r"|greenhouse|huynh|permut|randomi[sz]ation|bootstrap|simulat|monte carlo|\bexact\b"
    r"|spearman|kendall|dickey|unit.root|mixture|non-?central|\bfdr\b)"
)


class Tail(StrEnum):
    BOTH = "two-sided"
    NEAR = "one-sided"  # the tail in which the statistic lies
    FAR = "one-sided, against the sign of its statistic"

    def area(self, beyond: float) -> float:
        """The p value of a symmetric statistic, from the area beyond its size."""
        return {Tail.BOTH: 2 * beyond, Tail.NEAR: beyond, Tail.FAR: 1 - beyond}[self]


def tails_in(text: str, sign: Real = 0) -> list[Tail]:
    """Those that a text speaks of, in order. With the sign of the statistic, a hypothesis tells near from far.

    >>> [tail.name for tail in tails_in("not two-tailed, but one-sided, with H1: m > 5", -1)]
    ['BOTH', 'NEAR', 'FAR']
    """
    return [_tail(found, sign) for found in _SIDES.finditer(text)]


def _tail(found: re.Match[str], sign: Real) -> Tail:
    if found["both"] or found["unequal"]:
        return Tail.BOTH
    direction = (found["sign"] or found["word"] or "").lower()
    is_against = sign < 0 if direction in (">", r"\gt", "greater") else sign > 0
    return Tail.FAR if direction and is_against else Tail.NEAR


def without_tails(heading: str) -> str:
    """The Sig. of 'Sig. (2-tailed)'."""
    return _SIDES.sub("", heading).replace("()", "").strip(" ,")


def names_another_distribution(text: str) -> bool:
    """As a correction for many tests does, or resampling, or a statistic with tables of its own."""
    return _ANOTHER_DISTRIBUTION.search(text) is not None


def confirmed(message: str, *conventions: str) -> Finding:
    """A right rounding, with the conventions that it rests on. Empty ones are dropped."""
    return Finding(Verdict.ROUNDED, message).assuming(
        Assumption(own, source=Source.DEFAULT) for own in conventions if own
    )
