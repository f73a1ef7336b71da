"""What the words around a formula say about it. They can only cast doubt, never fault."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.algebra import intervals
from symreg.algebra.evaluation import evaluate
from symreg.checking.doubts import has_sums_or_matrices
from symreg.checking.links import is_numeric
from symreg.checking.verdicts import CheckedStep, Verdict, doubted
from symreg.manuscripts.regions import Part, Region, Scan, blanked

_WINDOW = 160
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n")
_DELIMITER = r"(?:\$\$?|\\?\\[\[\]()]|`)"
_SCALE = re.compile(r"\s*~?\s*(?:\\,\s*)?(?:\\?%|per\b|percent|hundred|thousand|million|billion|cents\b|basis)")
_ODDS = re.compile(r"\s*(?:out of|in|to|:)\s*\$?\d|\s*(?:loss|less|fewer|lower|below|deficit|decrease)\b")
_ARITHMETIC_BEFORE = re.compile(
    rf"(?:\d|{_DELIMITER})\s*{_DELIMITER}?\s*(?:[+×*/÷−]|\\times|\\cdot|-(?=\$))\s*{_DELIMITER}?\s*$"
)
_ARITHMETIC_AFTER = re.compile(rf"[ \t]*{_DELIMITER}?[ \t]*(?:[+×/÷−]|\\times|\\cdot)\s*{_DELIMITER}?\s*\d")
_DENIAL = re.compile(
    r"\b(?:not true|not the case|(?:is|are|be) false|true or false|contradiction|absurd)\b|~~", re.IGNORECASE
)
_TEST = re.compile(
    r"\b(?:if|whether|fail\w*|not|cannot|condition|check\w*|violat\w*|rank\w*|order\w*)\b|\?", re.IGNORECASE
)
_SUPPOSITION = re.compile(
    r"\b(?:if|iff|whether|when|under|suppos\w*|assum\w*|requir\w*|set|setting|equat(?:e|ing)|solv\w*|condition|hypothes\w*"
    r"|null|constraint|restriction|such that)\b",
    re.IGNORECASE,
)
_POSING = re.compile(
    r"\b(?:iff?|whether|when|suppos\w*|assum\w*|requir\w*|set|setting|such|solv\w*|condition|hypothes\w*|constraint)\b"
    r"[^,$]*$",
    re.IGNORECASE,
)
_PROPERTY = re.compile(  # of data or of matrices, under which more identities hold
    r"(?<!\\)\b(?:cent(?:e?r)(?:ed|ing)|de-?meaned|standardi[sz](?:ed|ing)|binary|dumm(?:y|ies)|indicator"
    r"|(?:0|zero)\W{1,3}(?:or|and)\W{1,3}(?:1|one)|(?:1|one)\W{1,3}or\W{1,3}(?:0|zero)"
    r"|(?:sums?|adds? up) to\W{1,3}(?:[01]|zero|one)"
    r"|mean zero|zero mean|symmetric|diagonal|idempotent|orthonormal|orthogonal matri\w+|commut\w+)\b|\\\{0, ?1\\\}",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"\b(?:since|because|as|given|using|provided)\b[^=]{0,60}=\s*(?:[01]|n)\b(?![.,]\d)|\borthogonal\b", re.IGNORECASE
)
_DOMAIN = re.compile(
    r"[\s,]*(?:(?:for|if|when|whenever)\s+\W{1,3}[^$]{0,30}(?:[<>≤≥∈]|\\[lg]e|\\in\b)"
    r"|(?:on|over)\s+(?:the interval\s+)?\W{1,3}[\[(])"
)
_EDGE_SIGN = r"(?:[=≈+×]|\\(?:approx|times|cdot)\b)"
_BETWEEN = re.compile(rf"{_DELIMITER}\s{{0,3}}{_DELIMITER}")


@dataclass(frozen=True)
class Surroundings:
    """The rest of the formula's sentence, on either side."""

    before: str
    after: str
    earlier: str = ""  # what comes just before, whatever sentence it is in

    @staticmethod
    def of(text: str, region: Region) -> Surroundings:
        before = re.sub(rf"{_DELIMITER}$", "", text[max(0, region.start - _WINDOW) : region.start])
        after = re.sub(rf"^{_DELIMITER}", "", text[region.end : region.end + _WINDOW])
        end = _SENTENCE_END.search(after)
        return Surroundings(_SENTENCE_END.split(before)[-1], after[: end.start() + 1] if end else after, before)

    @property
    def limits_domain(self) -> bool:
        """As in 'f(x) = 2x for 0 < x < 1', which does not define f(2)."""
        return _DOMAIN.match(self.after) is not None

    def doubt(self, step: CheckedStep, *, is_first: bool, is_last: bool) -> str | None:
        sentence, sides = f"{self.before} {self.after}", step.finding.sides
        if _DENIAL.search(sentence):
            return "the sentence may deny it"
        if step.relation not in ("=", "≈") and _TEST.search(sentence):
            return "the sentence may only be testing it"
        if (is_first and _ARITHMETIC_BEFORE.search(self.before)) or (is_last and _ARITHMETIC_AFTER.match(self.after)):
            return "the formula goes on outside its delimiters"
        if is_last and (_ODDS.match(self.after) or (_SCALE.match(self.after) and is_rescaled(step))):
            return "the words after it may change its value"
        if is_last and re.search(r"round\w* (?:\w+ )?up|ceiling|at least", sentence) and _is_rounded_up(step):
            return "it may be rounded up on purpose"
        if step.finding.is_slip:
            return "it may be a condition, not an identity" if is_first and _POSING.search(self.before) else None
        is_general = bool(step.finding.counterexample) and sides is not None and has_sums_or_matrices(*sides)
        if is_general and (_PROPERTY.search(f"{self.earlier} {self.after}") or _REASON.search(sentence)):
            return "it may rest on what the text says of its variables"
        is_symbolic = bool(step.finding.counterexample) and step.definition is None and sides is not None
        return (
            "it may be a condition, not an identity"
            if is_symbolic and is_first and _SUPPOSITION.search(self.before)
            else None
        )

    def weighed(self, steps: list[CheckedStep]) -> list[CheckedStep]:
        return [
            replace(
                step, finding=doubted(step.finding, self.doubt(step, is_first=at == 0, is_last=at == len(steps) - 1))
            )
            if step.verdict is Verdict.WRONG
            else step
            for at, step in enumerate(steps)
        ]


def _values(step: CheckedStep) -> tuple[Fraction, Fraction] | None:
    sides = step.finding.sides
    if sides is None or not all(map(is_numeric, sides)):
        return None
    return intervals.middle(evaluate(sides[0])), intervals.middle(evaluate(sides[1]))


def is_rescaled(step: CheckedStep) -> bool:
    values = _values(step)
    scales = (Fraction(10) ** power for power in range(-12, 13) if abs(power) > 1)
    return values is None or any(
        abs(values[0] * scale - values[1]) <= max(abs(values[1]) / 100, Fraction(1, 2)) for scale in scales
    )


def _is_rounded_up(step: CheckedStep) -> bool:
    values = _values(step)
    return values is not None and values[1].denominator == 1 and 0 < values[1] - values[0] < 1


def with_pieces_joined(scan: Scan) -> Scan:
    """Make one formula of '$3 + 4$ $= 7$', where a sign at the seam shows that the pieces belong together."""
    text, seams = scan.visible, []
    regions: list[Region] = []
    for region in sorted(scan.regions, key=lambda region: region.start):
        last = regions[-1] if regions else region
        is_maths = {last.part, region.part} <= {Part.INLINE, Part.DISPLAY}
        if is_maths and last.end < region.start and _BETWEEN.fullmatch(text, last.end, region.start):
            opens, closes = text[region.start : region.end].lstrip(), text[last.start : last.end].rstrip()
            if re.match(_EDGE_SIGN, opens) or re.search(f"(?:{_EDGE_SIGN}|-)$", closes[-9:]) or opens.strip() == "-":
                seams.append((last.end, region.start))
                regions[-1] = replace(last, end=region.end)
                continue
        regions.append(region)
    return replace(scan, visible=blanked(text, seams), regions=regions) if seams else scan
