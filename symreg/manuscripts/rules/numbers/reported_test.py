"""The p value of a reported test does not follow from its statistic.

It reads tests of t, F, χ², z and r as journals and R print them, in prose, in maths or in both. `ns` means p > .05,
or the level just stated. The p value is an error if no statistic that rounds to the printed one gives it. Without
degrees of freedom, it is an error only if it is too small for any.

A test is taken for two-sided. A one-sided p value is confirmed if the sentence, or the text shortly before it, last
spoke of a one-sided test or hypothesis. It is an error if the sentence calls the test two-sided, and a warning if it is
the wrong tail for the sentence's hypothesis, or if nothing in the file is one-sided. So is a t or z that is not the `b`
before it over its `SE`. A test whose sentence names another distribution, as a correction or resampling does, is not
faulted.
"""

from __future__ import annotations

import math
import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import ends
from symreg.checking.judging.arithmetic import Printed
from symreg.checking.verdicts import CheckedStep, Finding, Verdict, doubted, unchecked
from symreg.errors import Span
from symreg.manuscripts.distributions import conventions, laws
from symreg.manuscripts.distributions.conventions import Tail, confirmed
from symreg.manuscripts.distributions.plain_text import plain
from symreg.manuscripts.distributions.reports import Item, Report, reports_in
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

_NEARBY = 1500  # characters
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])(?!H[01aA]\b)|¶")
_LEVEL = re.compile(r"(?:α|alpha) ?= ?(0?\.\d{1,4})|(?<![\d.])(0?\.\d{1,4}|\d\d?(?:\.\d)? ?%) (?:significance )?level")
_OTHER_CORRELATION = re.compile(r"(?:ρ|rho)0? ?[=<>≤≥≠] ?-?0?\.0*[1-9]")
_OF_A_PROPORTION = re.compile(r"(?i:sample (?:proportion|size)|\bmargin\b)|\\(?:wide)?hat\W{0,2}p\b")
_CRITICAL_Z = frozenset(map(Fraction, ("1.28", "1.64", "1.645", "1.65", "1.96", "2.33", "2.575", "2.576", "2.58")))
_USUAL_NULLS = (Fraction(0), Fraction(1), Fraction(-1))
Range = tuple[float, float]


@dataclass(frozen=True)
class _Context:
    """The text around a report, without markup. ``lead`` comes before its sentence, in its section."""

    lead: str
    before: str
    after: str
    file_has_one_side: Callable[[], bool]

    @property
    def sentence(self) -> str:
        return self.before + self.after


def in_document(document: Document) -> Iterator[CheckedStep]:
    @cache
    def has_one_side() -> bool:
        return any(Tail.NEAR in conventions.tails_in(passage.text) for passage in document.passages)

    for passage in document.passages:
        for report in reports_in(passage):
            context = _context_of(report.span, document, has_one_side)
            if (finding := _judged(_with_level(report, context), context)) is None:
                continue
            if finding.verdict is Verdict.WRONG and _may_be_a_proportion(report, context):
                continue
            if _has_another_distribution(report, context):
                finding = doubted(finding, "the sentence says that the p value was adjusted, or found in another way")
            if finding.verdict is not Verdict.WRONG and (message := _against_its_estimate(report)):
                yield suspected(report.span, message)
            else:
                yield observed(report.span, finding)


def _context_of(span: Span, document: Document, has_one_side: Callable[[], bool]) -> _Context:
    text, section = document.places.passage_of(span).text, document.section_of(span)
    starts = range(max(0, span.start - _NEARBY), span.start)
    start = starts.start + bisect_left(starts, section, key=lambda at: document.section_of(Span(text, at, at + 1)))
    *lead, before = _SENTENCE_END.split(plain(text[start : span.start])[0])
    after = _SENTENCE_END.split(plain(text[span.start : span.end + _NEARBY // 5])[0])[0]
    return _Context("\n".join(lead), before, after, has_one_side)


def _with_level(report: Report, context: _Context) -> Report:
    """One whose 'ns' is at the level that was last stated."""
    if report.p.name != "ns" or not (stated := _LEVEL.findall(context.lead + context.sentence)):
        return report
    text = "".join(stated[-1])
    level = Fraction(text.rstrip(" %")) / (100 if "%" in text else 1)
    return replace(report, p=replace(report.p, value=level)) if 0 < level <= Fraction(1, 10) else report


def _may_be_a_proportion(report: Report, context: _Context) -> bool:
    """A critical z and a proportion p are also the inputs of a margin of error."""
    if report.family != "z" or (report.p.name, report.p.sign) != ("p", "="):
        return False
    is_critical = report.statistic.value in _CRITICAL_Z and not report.p.text.startswith(".")
    span = report.span
    return is_critical or bool(
        _OF_A_PROPORTION.search(context.sentence + span.source[max(0, span.start - 10) : span.end])
    )


def _has_another_distribution(report: Report, context: _Context) -> bool:
    is_against_another_value = report.family == "r" and _OTHER_CORRELATION.search(context.sentence) is not None
    return is_against_another_value or conventions.names_another_distribution(context.sentence)


def _judged(report: Report, context: _Context) -> Finding | None:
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
    finding = _by_its_tail(report, usual, context)
    if finding.verdict is Verdict.WRONG and report.is_subscripted and family == "t" and report.df[0] < 5:
        return _without_df(report)  # the subscript may number a coefficient
    if finding.verdict.passes and not _follows_from_bound(report):
        return unchecked(f"{finding.message}, so a bound on the statistic does not settle {_stated(p)}")
    return finding


def _by_its_tail(report: Report, usual: Range, context: _Context) -> Finding:
    p, is_symmetric = report.p, report.family not in ("f", "chi")
    test = f"{_name(report)} {report.statistic.sign} {report.statistic.text}"
    gives = f"{test} gives {_shown(usual, p)}"
    fault = Finding(Verdict.WRONG, f"{gives}, not {_stated(p)}", _shown(usual, p), is_suspicion=p.name == "ns")
    sign = report.statistic.value if is_symmetric else 0
    own = conventions.tails_in(report.words)[:1] or conventions.tails_in(context.before, sign)[-1:]
    said = [*own, *conventions.tails_in(context.after, sign), *reversed(conventions.tails_in(context.lead, sign))]
    is_usual = _fits(p, usual) or _is_twice_an_entry(report, usual)
    if is_usual and not is_symmetric:
        return confirmed(gives)
    if is_symmetric or report.df[0] == 1:
        if said and said[0] is not Tail.BOTH and _fits(p, _in_tail(usual, said[0])) and (own or not is_usual):
            one_sided = f"{test} gives {_shown(_in_tail(usual, said[0]), p)} in a one-sided test"
            return confirmed(one_sided, "" if own else f"the test is {said[0]}")
        if is_usual and own in ([], [Tail.BOTH]):
            return confirmed(gives, "" if own else f"the test is {Tail.BOTH}")
        if is_usual:
            return unchecked(f"{gives} if it is two-sided, but the sentence speaks of one side")
        is_only_two_sided = own == [Tail.BOTH] and Tail.NEAR not in conventions.tails_in(context.sentence)
        if not is_only_two_sided and (finding := _in_unstated_tail(report, usual, fault, own, context)):
            return finding
    if not is_symmetric and p.sign == "=" and _is_of_a_variance(report, usual):
        return unchecked(f"{gives}; the printed value is that of a test of variances")
    return fault


def _in_unstated_tail(
    report: Report, usual: Range, fault: Finding, own: list[Tail], context: _Context
) -> Finding | None:
    """For a p value that is right in one tail, though the text does not say so. ``own`` is the sentence's tail."""
    p, near, far = report.p, _in_tail(usual, Tail.NEAR), _in_tail(usual, Tail.FAR)
    if _fits(p, near) and own == [Tail.FAR]:
        message = f"the statistic lies against the alternative, which gives {_shown(far, p)}, not {_stated(p)}"
        return Finding(Verdict.WRONG, message, _shown(far, p), is_suspicion=True)
    if _fits(p, near) and not context.file_has_one_side():
        message = f"{fault.message}; if it is {_shown(near, p)} in a one-sided test, say so"
        return Finding(Verdict.WRONG, message, is_suspicion=True)
    if _fits(p, near) or (p.sign == "=" and _fits(p, far) and context.file_has_one_side()):
        return unchecked(f"{fault.message}; that is the area of one tail, which the text here does not name")
    return None


def _in_tail(two_sided: Range, tail: Tail) -> Range:
    low, high = sorted(tail.area(end / 2) for end in two_sided)
    return low, high


def _follows_from_bound(report: Report) -> bool:
    """Whether p is bounded as the statistic is, if that is: t(17) > 2.31 settles p < .05, but not p = .001."""
    statistic, p = report.statistic, report.p
    if statistic.sign in "=≈":
        return True
    at_the_bound = _p_values(replace(report, statistic=replace(statistic, sign="=")), report.df)
    return p.sign in (">≥" if _is_at_most(statistic) else "<≤") and at_the_bound is not None and _fits(p, at_the_bound)


def _is_at_most(statistic: Item) -> bool:
    """Whether a bound is an upper one on its size."""
    return (statistic.sign in "<≤") == (statistic.value >= 0)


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
    return (low, 1) if _is_at_most(statistic) else (0, high)


def _fits(p: Item, possible: Range) -> bool:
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
    ratios = (abs(estimate.unrounded - null) * intervals.reciprocal(error.unrounded) for null in _USUAL_NULLS)
    if any(intervals.overlap(ratio, abs(report.statistic.unrounded)) for ratio in ratios):
        return None
    shown = intervals.shown(estimate.value / error.value)
    return (
        f"the estimate over its standard error, {estimate.text}/{error.text}, is {shown}, not {report.statistic.text}"
    )


def _name(report: Report) -> str:
    letter = {"f": "F", "chi": "χ²"}.get(report.family, report.family)
    return f"{letter}({', '.join(f'{float(df):.10g}' for df in report.df)})" if report.df else letter


def _stated(p: Item) -> str:
    return f"ns, which is p > {float(p.value):g}" if p.name == "ns" else f"p {p.sign} {p.text}"


def _shown(possible: Range, like: Item) -> str:
    digits = min(max(2, Printed(like.value, like.places).significant), 6)
    low, high = (f"{each:.{digits}g}" for each in possible)
    return f"p = {low}" if low == high else f"p from {low} to {high}"
