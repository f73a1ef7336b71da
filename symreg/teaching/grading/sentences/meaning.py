"""What the words around a value say of it: which quantity it is, and which way it goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symreg.teaching.grading.question import CHANGES, POINTS, RATIOS, SLOPES, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Word
from symreg.teaching.grading.reading.statements import BOUNDS, EQUALS, Answer, Statement
from symreg.teaching.grading.sentences import labels
from symreg.teaching.grading.sentences.labels import Tagged
from symreg.units import nouns

_LONGEST_SYMBOL = 3  # letters of a label that could also be a unit
_LONGEST_LABEL = 3  # words that carry meaning, in a label that cannot be misread


@dataclass(frozen=True)
class Meaning:
    """Of one statement in an answer."""

    question: Question
    answer: Answer
    statement: Statement

    @cached_property
    def _clause(self) -> list[Statement]:
        return [each for each in self.answer.statements if each.clause == self.statement.clause]

    def _is_input(self, other: Statement) -> bool:
        """Whether a neighbour is only a value or step of a predictor, or a level, so that words reach past it."""
        is_input = other.last.is_step or other.is_condition or self.question.mentions(other.last)
        return self.question.key.kind == "limits" or is_input or self.question.number(other.last) == 1

    def _free(self, own: Sequence[Word], left: Statement | None, right: Statement | None) -> list[str]:
        """The words between two statements, without those that belong to a neighbour: 'x =', or 'x rises by'."""
        texts = [word.text for word in own]
        if right is not None and right is not self.statement and self.question.key.kind != "limits":
            if (right.is_labelled and texts[-1] in EQUALS) or (
                len(texts) > 1 and words.way(texts[-2]) > 0 and texts[-1] in ("by", "from", "of")
            ):
                texts = texts[:-2]
            elif left is None and texts[-1:] == ["by"] and self._is_input(right):  # raising the price by $1
                texts = [text for text in texts if words.way(text) <= 0]
            if left is self.statement and not self._is_input(right):
                texts = texts[: next((at for at, text in enumerate(texts) if not words.way(text)), len(texts))]
        if left is not None and left is not self.statement:  # a $1 price increase
            reach = 1 + (bool(texts) and self.question.scanner.name(texts[0]) in self.question.predictors)
            return [text for at, text in enumerate(texts) if at >= reach or text not in words.STEP_UP]
        return texts

    @cached_property
    def lead(self) -> list[str]:
        at = self._clause.index(self.statement)
        found: list[str] = []
        for own in range(at, -1, -1):
            left = self._clause[own - 1] if own else None
            found[:0] = self._free(self._clause[own].lead, left, self._clause[own])
            if left is not None and not self._is_input(left):
                break
        return found

    @cached_property
    def trail(self) -> list[str]:
        found = []
        for own in range(self._clause.index(self.statement), len(self._clause)):
            right = self._clause[own + 1] if own + 1 < len(self._clause) else None
            found += self._free(self._clause[own].trail, self._clause[own], right)
            if right is not None and not self._is_input(right):
                break
        return found

    @cached_property
    def label(self) -> Tagged:
        """The words that lead to the value. Those after a first '=', as in 't = b/SE =', are a formula."""
        signs = [at for at, text in enumerate(self.lead) if text in EQUALS]
        own = self.lead[: signs[0] + 1] if len(signs) > 1 and any(self.lead[: signs[0]]) else self.lead
        return labels.tagged(own, self.question)

    @cached_property
    def after(self) -> Tagged:
        return labels.tagged(self.trail, self.question)

    @property
    def around(self) -> Tagged:
        return [*self.label, *self.after]

    @cached_property
    def remarks(self) -> list[Tagged]:
        return [labels.tagged([word.text for word in remark], self.question) for remark in self.answer.remarks]

    @cached_property
    def said(self) -> list[str]:
        """All that are not part of a label, here and in the remarks."""
        return [word for part in (self.label, self.after, *self.remarks) for word, tag in part if tag is None]

    @cached_property
    def head(self) -> str | None:
        """The quantity that its words name."""
        tags = [tag for _, tag in self.label if tag and tag != "predictor"]
        tags += [tag for _, tag in self.after if tag and tag not in labels.WEAK]
        if self.question.quantity in POINTS and self.names_extreme:
            tags += [self.question.quantity] * ((self.lead[-2:-1] != ["y"] and "at" in self.lead[-3:]) or not tags)
        is_of_predictor = self.statement.is_labelled and [tag for _, tag in self.label[-2:-1]] == ["predictor"]
        if is_of_predictor and (not tags or self.statement.is_condition or self.question.quantity in POINTS):
            is_about = self.lead[-3:-2] in (["for"], ["of"], ["on"]) and self.lead[-1] != "="
            if not (is_about and tags):
                return "predictor"
        return max(tags, key=words.rank, default=None)

    @cached_property
    def coefficient(self) -> str | None:
        """The coefficient that its words name."""
        terms = self.question.terms
        slopes = [name for name, term in terms.items() if term != "1"]
        for word, tag in self.around:
            if (name := self.question.scanner.name(word.removesuffix("hat"))) in terms:
                return name
            if tag == "intercept":
                return next((name for name in terms if name not in slopes), None)
            if word == "slope" and len(slopes) == 1 and terms[slopes[0]] in self.question.predictors:
                return slopes[0]
        return None

    @cached_property
    def is_factor(self) -> bool:
        return not words.FACTORS.isdisjoint(self.said)

    @cached_property
    def is_negated(self) -> bool:
        """True of 'negative 6.7'."""
        return not words.NEGATIVE.isdisjoint(self.statement.before[-1:])

    @cached_property
    def ways(self) -> set[int]:
        """1 for each word such as 'rises', and -1 for each such as 'lower'. A high prediction is a low residual."""
        own = [word for word, tag in self.around if tag is None]
        if self.bound:
            return set()
        if self.question.quantity in (*CHANGES, "residual"):
            own += [word for remark in self.remarks if remark[0][0] not in words.PREPOSITIONS for word, _ in remark]
        ways = {words.way(word) for word in own}
        if self.question.quantity != "residual":
            return ways - {0}
        ways |= {{"high": 1, "low": -1}.get(word, 0) for word in own}
        subjects = [
            tag for word, tag in self.label if tag in ("fitted", "observed", "residual") or word in ("model", "line")
        ]
        if subjects and subjects[0] in ("fitted", None) and self.lead[:1] not in (["below"], ["above"]):
            ways = {-way for way in ways}
        misses = {word.startswith("under") - word.startswith("over") for word in own if words.is_miss(word)}
        return (ways | misses) - {0}

    @property
    def way(self) -> int:
        """1 or -1 if the words say which way the value goes, and otherwise 0. In 'rises to 24' they do not."""
        is_destination = self.statement.before[-1:] == ["to"] and self.question.key.kind != "limits"
        return 0 if is_destination and self.question.quantity in labels.LEVELS else sum(self.ways)

    @cached_property
    def bound(self) -> str | None:
        """'<' for '< 0.001' and for 'less than 0.001'."""
        before = self.statement.before
        if self.question.key.kind == "limits" or not before:
            return None
        if before[-1] in BOUNDS:
            return {"≤": "<", "≥": ">"}.get(before[-1], before[-1])
        word = before[-2] if before[-1] == "than" and len(before) > 1 else before[-1]
        is_bound = before[-1] in words.BOUNDING
        return {1: ">", -1: "<"}.get(words.way(word) or {"over": 1, "under": -1}.get(word, 0)) if is_bound else None

    def is_on_scale(self, tag: str) -> bool:
        """Whether it names what changes. A coefficient of a logistic model is no change in the odds."""
        asked, response = self.question.quantity, self.question.key.topic.response
        if asked in (*RATIOS, "percent_change", "elasticity"):
            return tag in (("odds",) if response == "log_odds" or asked == "odds_ratio" else ()) + labels.WEAK
        if tag in (response, "observed", *labels.ALSO.get(response, ())):
            return True
        return tag == "outcome" and any(own == response for _, own in self.around)

    def suits(self, tag: str | None) -> bool:
        """Whether the answer may be labelled so: a slope as a change, but not as a standard error."""
        asked, key = self.question.quantity, self.question.key
        if tag is None or tag == asked or tag in labels.ALSO.get(asked, ()):
            return True
        if key.kind == "limits":
            return words.rank(tag) < words.rank("standard_error") and tag != "predictor"
        if not asked:
            return tag != "predictor" and words.rank(tag) <= words.rank("change")
        if tag in labels.OF_RESPONSE and asked in (*CHANGES, *RATIOS, "residual"):
            return self.is_on_scale(tag) and (bool(self.way) or self.is_factor or key.kind == "formula")
        if asked in CHANGES and tag in SLOPES:  # a unit step along a straight line
            return bool(key.values) and key.values[0].exact in [
                self.question.values.get(own) for own in self.question.terms
            ]
        return (
            asked in RATIOS
            and tag in ("change", "percent_change")
            and (self.is_factor or self.statement.last.unit is not None)
        )

    @cached_property
    def is_of_another_coefficient(self) -> bool:
        key, name = self.question.key, self.coefficient
        if name is None or name in key.topic.of or words.rank(self.question.quantity) < words.rank("change"):
            return False
        if self.question.quantity in CHANGES:
            return not key.values or self.question.values.get(name) != key.values[0].exact
        return not self.question.terms.keys().isdisjoint(key.topic.of)

    @property
    def is_aside(self) -> bool:
        """Whether it is about something else than what was asked."""
        return not self.suits(self.head) or self.is_of_another_coefficient

    @property
    def is_plainly_aside(self) -> bool:
        """Whether a short label says so, with no sentence that we could have misread."""
        content = [word for word, tag in self.around if tag or word not in words.NEUTRAL]
        is_akin = self.head in CHANGES and self.question.quantity in CHANGES and not self.is_of_another_coefficient
        is_akin |= self.question.quantity in ("", "df")  # a bare number does not say what it is
        tags = [tag for _, tag in self.label if tag]
        is_overruled = bool(tags) and self.head not in tags  # by later words, as in 't = 2.6 with 4 df'
        is_formula = any(word[:1].isdigit() for word, tag in self.label if tag is None)  # 2P(T > 2.6)
        is_misspelt = any(tag is None and word.isalpha() and not words.is_listed(word) for word, tag in self.label)
        is_plain = len(content) <= _LONGEST_LABEL and not (is_akin or is_overruled or is_formula or is_misspelt)
        return self.is_aside and self.statement.is_labelled and is_plain

    @property
    def hints_at_unit(self) -> bool:
        """Whether words that were not read as its unit may belong to it, as in 'the wait in minutes is 24'."""
        own = (*self.question.scanner.unit_words.own, "each", "every", "per")
        return any(nouns.singular(word) in own for word in self.said)

    @property
    def unread_unit(self) -> str | None:
        """What follows the value and could be its unit, or the rest of it, but is none that we know."""
        own, unit = [word.text for word in self.statement.trail], self.statement.last.unit
        if own[:1] in (["per"], ["/"]) or (own[:1] == ["in"] and unit is None and self.question.key.unit):
            own = own[1:]
        elif unit is not None and self.question.scale(unit) is not None:
            return None
        if not own or own[0] in (":", *EQUALS, *BOUNDS) or words.is_listed(own[0]):
            return None
        is_label = len(own[0]) > _LONGEST_SYMBOL and labels.tag_of(own[0], self.question) is not None
        return None if is_label else own[0] or "the rest"

    @property
    def names_extreme(self) -> bool:
        return not words.OF_EXTREMES.isdisjoint(self.said)

    @property
    def concludes(self) -> bool:
        """True of 'so we reject H0'."""
        return not words.CONCLUSIONS.isdisjoint(self.said)

    @property
    def wrong_extreme(self) -> str | None:
        """'minimum', if it is called that and is not one."""
        named = (kind for kind, own in words.EXTREMES.items() if not own.isdisjoint(self.said))
        return next((kind for kind in named if kind != self.question.key.topic.extreme), None)
