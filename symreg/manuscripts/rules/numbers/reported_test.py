"""The p value of a reported test does not follow from its statistic.

It reads tests of t, F, χ², z and r as journals and R print them, in prose, in maths or in both. `ns` means p > .05.
The p value is an error if no statistic that rounds to the printed one gives it. Without degrees of freedom, it is an
error only if it is too small for any.

A one-sided p value is accepted if the file speaks of one-sided tests or states such a hypothesis, and is otherwise a
warning. So is a t or z that is not the `b` before it over its `SE`. A test whose sentence speaks of a correction or of
resampling is not faulted.
"""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import ends
from symreg.checking.judging.arithmetic import Printed
from symreg.checking.verdicts import CheckedStep, Finding, Verdict, unchecked
from symreg.manuscripts.distributions import laws
from symreg.manuscripts.distributions.reports import Figure, Report, reports_in
from symreg.manuscripts.document import Document
from symreg.manuscripts.observations import observed, suspected

FAULTY = (
    "The groups differed, *t*(24) = 1.31, *p* = .002.",
    "There was an interaction ($F_{2,57} = 2.1$, $p < 0.05$).",
    "Age mattered, b = 0.52, SE = 0.10, t(40) = 3.20, p = .003.",
)
SOUND = (
    "The two are associated, χ²(2, N = 90) = 7.4, p = .025.",
    "In a one-sided test, t(24) = 1.90, p = .035.",
    "With Bonferroni's correction, t(24) = 2.50, p = .059.",
)

_ONE_SIDED = re.compile(
    r"(?i:\b(?:one|1|single|left|right|upper|lower)[- ](?:sided|tail)|directional|unilat[eé]ra|einseitig|e[eé]nzijdig"
    r"|alternative\b[^\n]{0,60}(?:greater|less))|H_?\{?(?:[1aA]|\\text\{[aA]\})\b[^$\n=]{0,50}(?:[<>]|\\[lg]t)"
)
_TWO_SIDED = re.compile(r"(?:two|2)[- ](?:sided|tailed)")
_ADJUSTED = re.compile(
    r"(?i:correct(?:ed|ion)|adjust(?:ed|ment)(?! for| R)|bonferroni|tukey|holm\b|scheff|dunn|[sš]id[aá]k|greenhouse"
    r"|huynh|permut|randomi[sz]ation|bootstrap|simulat|monte carlo|\bexact\b|post.hoc)|FDR"
)
Range = tuple[float, float]


def in_document(document: Document) -> Iterator[CheckedStep]:
    is_one_sided = cache(lambda: any(_ONE_SIDED.search(passage.text) for passage in document.passages))
    for passage in document.passages:
        for report in reports_in(passage):
            if (finding := _judged(report, is_one_sided)) is None:
                continue
            if finding.verdict is Verdict.WRONG and _ADJUSTED.search(document.sentence_of(report.span).words):
                finding = unchecked("the sentence says that the p value was adjusted, or found in another way")
            if finding.verdict is not Verdict.WRONG and (message := _against_its_estimate(report)):
                yield suspected(report.span, message)
            else:
                yield observed(report.span, finding)


def _judged(report: Report, is_one_sided: Callable[[], bool]) -> Finding | None:
    p, statistic, family = report.p, report.statistic, report.family
    is_named = len(p.name) > 2 or p.sign != "=" or p.text.startswith(".")
    if not report.df and not (statistic.places > 0 and (is_named or min(p.places, statistic.places) > 1)):
        return None  # z = 1 and p = 0.5 need not be a test
    if family == "r" and report.df and abs(statistic.value) > 1:
        return Finding(Verdict.WRONG, f"a correlation lies between -1 and 1, so it is not {statistic.text}")
    if family in ("t", "chi") and not report.df:
        return _without_df(report)
    if (usual := _p_values(report, report.df)) is None:
        return None
    if not 0 <= p.value <= 1:
        return Finding(Verdict.WRONG, f"a p value lies between 0 and 1, so it is not {p.text}")
    test = f"{_name(report)} {statistic.sign} {statistic.text}"
    gives = f"{test} gives {_shown(usual, p)}"
    if _fits(p, usual) or _is_twice_an_entry(report, usual):
        return Finding(Verdict.ROUNDED, gives)
    if report.is_subscripted and family == "t" and report.df[0] < 5:  # it may number a coefficient
        return _without_df(report)
    message, low, high = f"{gives}, not {_stated(p)}", *usual
    has_direction = family not in ("f", "chi") or report.df[0] == 1
    if has_direction and not _TWO_SIDED.search(report.words):
        if _fits(p, (low / 2, high / 2)):
            one_sided = f"{_shown((low / 2, high / 2), p)} in a one-sided test"
            if is_one_sided():
                return Finding(Verdict.ROUNDED, f"{test} gives {one_sided}")
            return Finding(Verdict.WRONG, f"{message}; if it is {one_sided}, say so", is_suspicion=True)
        if p.sign == "=" and _fits(p, (1 - high / 2, 1 - low / 2)) and is_one_sided():
            return unchecked(f"{gives}; the printed value is that of the other tail")
    if family in ("f", "chi") and p.sign == "=" and _is_of_a_variance(report, usual):
        return unchecked(f"{gives}; the printed value is that of a test of variances")
    return Finding(Verdict.WRONG, message, _shown(usual, p), is_suspicion=p.name == "ns")


def _p_values(report: Report, df: tuple[Fraction, ...]) -> Range | None:
    """The least and the greatest that the statistic can give, two-sided for t, z and r."""
    statistic, family = report.statistic, report.family
    if (distribution := laws.of_family("t" if family == "r" else family, df)) is None:
        return None
    sizes = [float(min(size, Fraction(10**100))) for size in ends(abs(statistic.unrounded))]
    if family == "r":
        sizes = [r * math.sqrt(df[0] / (1 - r * r)) if r < 1 else math.inf for r in sizes]
    high, low = (distribution.above(size) * (1 if family in ("f", "chi") else 2) for size in sizes)
    if statistic.sign in "=≈":
        return low, high
    is_smaller = (statistic.sign in "<≤") == (statistic.value >= 0)
    return (low, 1) if is_smaller else (0, high)


def _fits(p: Figure, possible: Range) -> bool:
    low, high = possible[0], max(possible[1], sys.float_info.min)  # a float cannot hold the tails beyond
    if p.sign in "<≤":
        return low < p.value
    if p.sign in ">≥":
        return high > p.value
    slack = Fraction(5, 4) if p.sign == "≈" else 1
    return p.unrounded.low / slack <= high and low <= p.unrounded.high * slack


def _without_df(report: Report) -> Finding | None:
    """No t has lighter tails than the normal, and no χ² than that with one degree of freedom."""
    lightest = _p_values(report, (laws.INFINITE if report.family == "t" else Fraction(1),))
    least = lightest[0] / 2 if lightest else 0
    if report.p.value > 1 or _fits(report.p, (least, 1)):
        return None
    test = f"{report.statistic.name} {report.statistic.sign} {report.statistic.text}"
    message = f"with any degrees of freedom, and even on one side, {test} gives p ≥ {least:.2g}"
    return Finding(Verdict.WRONG, f"{message}, not {_stated(report.p)}")


def _is_twice_an_entry(report: Report, usual: Range) -> bool:
    """Of a table of z, which has four decimals."""
    is_tabled = report.family == "z" and report.p.places == 4 and report.p.sign == "="
    return is_tabled and _fits(report.p, (2 * round(usual[0] / 2, 4), 2 * round(usual[1] / 2, 4)))


def _is_of_a_variance(report: Report, usual: Range) -> bool:
    """Such a test takes the lower tail, or twice the smaller one."""
    low, high = usual
    others = (1 - high, 1 - low), (2 * low, 2 * high), (2 - 2 * high, 2 - 2 * low)
    around = report.span.source[max(0, report.span.start - 600) : report.span.end + 200]
    return any(_fits(report.p, each) for each in others) and bool(
        re.search(r"(?i)(?<!of )varian|sigma|σ|deviation", around)
    )


def _against_its_estimate(report: Report) -> str | None:
    if report.family not in ("t", "z") or report.statistic.sign != "=" or len(report.others) < 2:
        return None
    estimate, error = report.others[-2:]
    if estimate.name.lower() not in ("b", "estimate") or error.name.lower() != "se" or error.unrounded.low <= 0:
        return None
    ratio = abs(estimate.unrounded) * intervals.reciprocal(error.unrounded)
    if intervals.overlap(ratio, abs(report.statistic.unrounded)):
        return None
    shown = intervals.shown(estimate.value / error.value)
    return (
        f"the estimate over its standard error, {estimate.text}/{error.text}, is {shown}, not {report.statistic.text}"
    )


def _name(report: Report) -> str:
    letter = {"f": "F", "chi": "χ²"}.get(report.family, report.family)
    return f"{letter}({', '.join(f'{float(df):.10g}' for df in report.df)})" if report.df else letter


def _stated(p: Figure) -> str:
    return "ns, which is p > .05" if p.name == "ns" else f"p {p.sign} {p.text}"


def _shown(possible: Range, like: Figure) -> str:
    digits = min(max(2, Printed(like.value, like.places).significant), 6)
    low, high = (f"{each:.{digits}g}" for each in possible)
    return f"p = {low}" if low == high else f"p from {low} to {high}"
