"""The few ways in which words alone withdraw a claim. Each looks only at the words that govern the formula."""

from __future__ import annotations

import re

from symreg.manuscripts.claims.claim import EQUALS, Claim, Form
from symreg.manuscripts.claims.options import is_an_option
from symreg.manuscripts.sentences import FORMULA, Sentence
from symreg.notation import tree
from symreg.notation.reading.statements import Statement

_NEAR, _LONGEST_EXERCISE = 160, 8000  # characters
_IN_ITS_CLAUSE = rf"[^,;.{FORMULA}]{{0,80}}"
_FURTHER = rf"(?:{FORMULA}[^\w{FORMULA}]*+(?:(?:and|or)\W+(?:that )?)?)*\W*$"  # other formulas of one list


def _pattern(text: str) -> re.Pattern[str]:
    """A line may break at any space."""
    return re.compile(text.replace(" ", r"\s+"), re.IGNORECASE)


_DENIAL = _pattern(
    r"(?:\bnot|n['’]t|\bnever)[*_}]* (?:\w+ly |always |in general )?(?:true|the case)\b"
    r"|\b(?:(?:is|are|be) (?:false|wrong|incorrect|a mistake)|contradiction|absurd)\b"
    r"|~~|[✗✘❌]|\b(?:wrong|incorrect)\W*:|\bwould (?:require|need|mean|imply)\b"
    rf"|\b(?:mistake|error|tempting|incorrect|wrong)(?: is)? to (?:say|write|think|conclude)\b"
    rf"{_IN_ITS_CLAUSE}{FORMULA}"
)
_QUESTION = re.compile(r"[^,;]*[?\N{FULLWIDTH QUESTION MARK}]\s*")
_POSED = _pattern(
    r"\b(?:true\W+(?:or\W+)?false|which (?:one )?of the following|disprove|counter-?example"
    r"|(?:common|find the|spot the) (?:mistake|error|misconception)s?)\b"
)
_OPTION = _pattern(
    r"(?:\\(?!correct|right|true)[a-z]*choice\b|\\wrong[a-z]*|\\begin\{answerlist\})(?:(?!\\[a-z]*choice|\\end)[\s\S])*$"
    r"|[-*+]\s\[\s\][^\n]*$"  # a box that is not ticked
)
_PREMISE = _pattern(r"\b(?:if|suppos\w+|assum\w+|pretend\w*)\b")
_ITEM = re.compile(r"\\(?:item|(?:sub)?part)\b|(?:^|\n)[ \t>]*\(?\w{1,3}[.)]\s")
_INDENTED = re.compile(r"(?:^|\n)>?[ \t]\s*$")
_BACK_AT_THE_MARGIN = re.compile(r"\n\n(?=\S)")
_EXERCISE = re.compile(r"\\(?:question|(?:sub)*section|chapter)\b|\\end\{(?:problem|exercise)|\n#")
_ANSWER = re.compile(r"(?:\W|\\(?:begin|text\w\w)|solution|answer|\d[\d.]*(?:cm|in))*(?:FALSE|False\W*[.:,]|Falso)")
_CLAUSE_START = r"(?:^\W*|[,;:]\s*|\b(?:we|then|and|to|now|by|first|so)\s+)"
_SUPPOSED = _pattern(
    r"(?:\b(?:iff?|whether|when(?:ever)?|unless|until|suppos\w+|assum\w+|requir\w+|solv\w+|satisf\w+|such that"
    rf"|solutions? (?:of|to)|conditions?|constraints?|restrictions?|hypothes[ie]s)"
    rf"|{_CLAUSE_START}(?:set|setting|equat(?:e|ing)))\b{_IN_ITS_CLAUSE}{_FURTHER}"
)
_TESTED = _pattern(rf"\b(?:check\w*|fail\w*|violat\w+|rank\w*|order\w*)\b{_IN_ITS_CLAUSE}{_FURTHER}")
_FAILS = _pattern(r"\W*(?:which\s+)?(?:is not (?:met|so|satisfied)|does not hold|fails|is violated)\b")
_LEFT_OUT = _pattern(
    r"\b(?:up to (?:an? |the )?(?:\w+ )?(?:constant|term|factor)|normali[sz]ing constant"
    rf"|(?:drop|ignor|omit|neglect|absorb)\w*\b{_IN_ITS_CLAUSE}\b(?:constant|term|factor))s?\b"
)
_IN_THE_LIMIT = _pattern(
    r"\b(?:asymptotically|(?:for|with|in) large|(?:roughly|approximately)(?! normal| distributed)"
    r"|in (?:law|distribution))s?\b"
)
_BY_A_METHOD = _pattern(r"\b(?:stirling|taylor|maclaurin|approximation)")
_ANOTHER_MODEL = _pattern(
    r"\b(?:(?:an)?other|second|new|true|quadratic|full|reduced)(?: \w+)? (?:model|fit|line|equation|regression|curve)"
    r"|\b(?:refit\w*|instead|software|output|unrounded)\b|\b(?:after|without) (?:\w+ing|the|this)\b"
    r"|^\W*(?:for|among) (?!example|instance)[a-z]+,"
)


def why_withdrawn(claim: Claim, *, is_defined: bool) -> str | None:
    """Why the author need not hold a false step to be true."""
    if (sentence := claim.sentence) is None:
        return None
    if reason := why_disowned(sentence):
        return reason
    is_supposed = (claim.at == 0 or claim.sign not in EQUALS) and _SUPPOSED.search(sentence.before)
    if claim.sign not in EQUALS and (is_supposed or _TESTED.search(sentence.before)):
        return "the sentence only tests it"
    if _follows_false_premise(claim, sentence):
        return "it follows from a premise that is plainly false"
    if claim.form is Form.NUMBERS:
        is_one_function = isinstance(claim.sides[0], tree.Function | tree.Power)
        is_approximated = claim.sign == "≈" and is_one_function and _BY_A_METHOD.search(sentence.words)
        return "the sentence names a method that only approximates it" if is_approximated else None
    if _LEFT_OUT.search(sentence.words) and (tree.names(claim.sides[1]) or not is_defined):
        return "the sentence says that something is left out"
    if is_defined:
        return None
    if _IN_THE_LIMIT.search(sentence.words):
        return "the sentence says that something is left out"
    return "the sentence makes it a condition" if is_supposed else None


def why_disowned(sentence: Sentence) -> str | None:
    """Why the author need not stand by a formula, whatever it says."""
    if _DENIAL.search(sentence.words) or _FAILS.match(sentence.after):
        return "the sentence denies it"
    if _QUESTION.fullmatch(sentence.after):
        return "the sentence asks whether it is true"
    return "it is offered as a choice or a mistake, or to be proved or disproved" if _is_posed(sentence) else None


def _is_posed(sentence: Sentence) -> bool:
    """The words that pose it stand just before it or open the exercise that it is a part of, or an answer follows."""
    text, region = sentence.text, sentence.region
    near = sentence.lead[-_NEAR:]
    if _POSED.search(near) or _OPTION.search(near) or _ANSWER.match(text, region.end, region.end + _NEAR):
        return True
    if is_an_option(text, region.start):
        return True
    paragraph = _BACK_AT_THE_MARGIN.split(sentence.lead)[-1] if _INDENTED.search(near) else near.rsplit("\n\n", 1)[-1]
    if not _ITEM.search(paragraph):
        return False
    return _POSED.search(_EXERCISE.split(text[max(0, region.start - _LONGEST_EXERCISE) : region.start])[-1]) is not None


def _follows_false_premise(claim: Claim, sentence: Sentence) -> bool:
    """As the rows do after 'if 1 = 2, then'."""
    if not _PREMISE.search(sentence.before + sentence.text[sentence.region.start : sentence.region.end]):
        return False
    opening = (own for own in sentence.statements(sentence.at)[:1] if own.sides != claim.chain.statement.sides)
    return any(map(_is_plainly_false, (*sentence.stated(sentence.first, sentence.at - 1), *opening)))


def _is_plainly_false(statement: Statement) -> bool:
    numbers = {side.value for side in statement.sides if isinstance(side, tree.Number) and not side.places}
    return len(numbers) == 2 and [own.sign for own in statement.relations] == ["="]


def is_about_another_model(sentence: Sentence) -> bool:
    return _ANOTHER_MODEL.search(sentence.words) is not None
