"""What the words around a value say of it: which quantity it is, which way it goes, and whether we can be sure."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symreg.teaching.grading.question import CHANGES, POINTS, RATIOS, SLOPES, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Word
from symreg.teaching.grading.reading.statements import BOUNDS, EQUALS, Answer, Statement
from symreg.units import nouns

_OF_RESPONSE = ("fitted", "outcome", "probability", "odds", "log_fitted", "log_odds", "observed", "median")
_WEAK = ("predictor", "outcome", "fitted", "observed")
_LEVELS = (
    "",
    "fitted",
    "probability",
    "log_fitted",
    "log_odds",
    "odds",
    "intercept",
    "median_response",
    "mean_response",
)
# Labels that suit a quantity beside its own.
_ALSO = {
    "fitted": ("outcome",),
    "median_response": ("outcome", "fitted", "median"),
    "mean_response": ("outcome", "fitted"),
    "probability": ("outcome", "fitted"),
    "odds": ("fitted",),
    "log_fitted": ("fitted",),
    "log_odds": ("fitted",),
    "slope": ("change", "coefficient", "slope_at", "marginal_effect"),
    "coefficient": ("change", "slope"),
    "intercept": ("coefficient",),
    "percent_change": ("change",),
    "change_in_fitted": ("change",),
    "mean_difference": ("change",),
    "marginal_effect": ("change", "slope"),
    "slope_at": ("change", "slope"),
    "turning_point": ("predictor",),
    "crossing_point": ("predictor",),
    **dict.fromkeys(("lower", "upper"), ("limit", "confidence_limits", "prediction_limits")),
    **dict.fromkeys(("se_slope", "se_intercept", "se_fit", "se_prediction", "se_xbar"), ("standard_error",)),
}
_LONGEST_SYMBOL = 3  # letters of a label that could also be a unit
_USUAL_LEVEL = Fraction(1, 20)


def _texts(own: Sequence[Word]) -> list[str]:
    return [word.text for word in own]


def _way(word: str) -> int:
    return (word in words.UP) - (word in words.DOWN)


def tagged(texts: Sequence[str], question: Question) -> list[tuple[str, str | None]]:
    """Each word with the quantity that it names, if any. A label of several words becomes one."""
    labels, found, at = words.labels(question.quantity), [], 0
    while at < len(texts):
        counts = range(min(words.LONGEST_LABEL, len(texts) - at), 1, -1)
        count = next((n for n in counts if all(texts[at : at + n]) and "".join(texts[at : at + n]) in labels), 1)
        word = "".join(texts[at : at + count])
        found.append((word, _tag(word, question)))
        at += count
    return found


def _tag(word: str, question: Question) -> str | None:
    topic = question.key.topic
    stem = word.removesuffix("hat").removesuffix("*")
    name = question.scanner.name(word) or question.scanner.name(stem)
    if name in question.terms or (stem[:1] == "b" and stem[1:].isdigit()):
        return "intercept" if question.terms.get(name or "", str(int(stem == "b0"))) == "1" else "coefficient"
    if name in question.predictors or (word.startswith("δ") and question.scanner.name(word[1:])):
        return "predictor"
    if topic.outcome and stem == words.folded(topic.outcome):
        return "fitted" if stem != word or stem == "y" else "outcome"
    if word.startswith(("δ", "delta")):
        return "change"
    labels = words.labels(question.quantity)
    if tag := labels.get(word) or labels.get(word.removesuffix("value")):
        return tag
    is_own = word == words.folded(topic.symbol) and word and not words.is_listed(word)
    return question.quantity if is_own else "predictor" if stem == "x" else None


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
        texts = _texts(own)
        if right is not None and right is not self.statement and self.question.key.kind != "limits":
            if (right.is_labelled and texts[-1] in EQUALS) or (
                len(texts) > 1 and _way(texts[-2]) > 0 and texts[-1] in ("by", "from", "of")
            ):
                texts = texts[:-2]
            elif left is None and texts[-1:] == ["by"] and self._is_input(right):  # raising the price by $1
                texts = [text for text in texts if _way(text) <= 0]
            if left is self.statement and not self._is_input(right):
                texts = texts[: next((at for at, text in enumerate(texts) if not _way(text)), len(texts))]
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
    def _label(self) -> list[tuple[str, str | None]]:
        """The words that lead to the value. Those after a first '=', as in 't = b/SE =', are a formula."""
        signs = [at for at, text in enumerate(self.lead) if text in EQUALS]
        own = self.lead[: signs[0] + 1] if len(signs) > 1 and any(self.lead[: signs[0]]) else self.lead
        return tagged(own, self.question)

    @cached_property
    def _after(self) -> list[tuple[str, str | None]]:
        return tagged(self.trail, self.question)

    @cached_property
    def _remarks(self) -> list[list[tuple[str, str | None]]]:
        return [tagged(_texts(remark), self.question) for remark in self.answer.remarks]

    @cached_property
    def _words(self) -> list[str]:
        """All that are not part of a label, here and in the remarks."""
        return [word for part in (self._label, self._after, *self._remarks) for word, tag in part if tag is None]

    @cached_property
    def head(self) -> str | None:
        """The quantity that its words name."""
        tags = [tag for _, tag in self._label if tag and tag != "predictor"]
        tags += [tag for _, tag in self._after if tag and tag not in _WEAK]
        if self.question.quantity in POINTS and any(
            word in own for word in self._words for own in words.EXTREMES.values()
        ):
            tags += [self.question.quantity] * ((self.lead[-2:-1] != ["y"] and "at" in self.lead[-3:]) or not tags)
        is_of_predictor = self.statement.is_labelled and [tag for _, tag in self._label[-2:-1]] == ["predictor"]
        if is_of_predictor and (not tags or self.statement.is_condition or self.question.quantity in POINTS):
            is_about = self.lead[-3:-2] in (["for"], ["of"], ["on"]) and self.lead[-1] != "="
            if not (is_about and tags):
                return "predictor"
        return max(tags, key=words.rank, default=None)

    @cached_property
    def coefficient(self) -> str | None:
        """The coefficient that its words name."""
        terms = self.question.terms
        for word, tag in (*self._label, *self._after):
            slopes = [name for name, term in terms.items() if term != "1"]
            if (name := self.question.scanner.name(word.removesuffix("hat"))) in terms:
                return name
            if tag == "intercept":
                return next((name for name in terms if name not in slopes), None)
            if word == "slope" and len(slopes) == 1 and terms[slopes[0]] in self.question.predictors:
                return slopes[0]
        return None

    @cached_property
    def is_factor(self) -> bool:
        return not words.FACTORS.isdisjoint(self._words)

    @cached_property
    def is_negated(self) -> bool:
        """True of 'negative 6.7'."""
        return not words.NEGATIVE.isdisjoint(self.statement.before[-1:])

    @cached_property
    def _ways(self) -> set[int]:
        """1 for each word such as 'rises', and -1 for each such as 'lower'. A high prediction is a low residual."""
        own = [word for part in (self._label, self._after) for word, tag in part if tag is None]
        if self.bound:
            return set()
        if self.question.quantity in (*CHANGES, "residual"):
            own += [word for remark in self._remarks if remark[0][0] not in words.PREPOSITIONS for word, _ in remark]
        ways = {_way(word) for word in own}
        if self.question.quantity != "residual":
            return ways - {0}
        ways |= {{"high": 1, "low": -1}.get(word, 0) for word in own}
        subjects = [
            tag for word, tag in self._label if tag in ("fitted", "observed", "residual") or word in ("model", "line")
        ]
        if subjects and subjects[0] in ("fitted", None) and self.lead[:1] not in (["below"], ["above"]):
            ways = {-way for way in ways}
        misses = {word.startswith("under") - word.startswith("over") for word in own if _is_miss(word)}
        return (ways | misses) - {0}

    @property
    def way(self) -> int:
        """1 or -1 if the words say which way the value goes, and otherwise 0. In 'rises to 24' they do not."""
        is_destination = self.statement.before[-1:] == ["to"] and self.question.key.kind != "limits"
        return 0 if is_destination and self.question.quantity in _LEVELS else sum(self._ways)

    @cached_property
    def bound(self) -> str | None:
        """'<' for '< 0.001' and for 'less than 0.001'."""
        before = self.statement.before
        if self.question.key.kind == "limits" or not before:
            return None
        if before[-1] in BOUNDS:
            return {"≤": "<", "≥": ">"}.get(before[-1], before[-1])
        word = before[-2] if before[-1] == "than" and len(before) > 1 else before[-1]
        is_bound = before[-1] in ("than", "below", "above", "under", "over")
        return {1: ">", -1: "<"}.get(_way(word) or {"over": 1, "under": -1}.get(word, 0)) if is_bound else None

    def _is_on_scale(self, tag: str) -> bool:
        """Whether it names what changes. A coefficient of a logistic model is no change in the odds."""
        asked, response = self.question.quantity, self.question.key.topic.response
        if asked in (*RATIOS, "percent_change", "elasticity"):
            return tag in (("odds",) if response == "log_odds" or asked == "odds_ratio" else ()) + _WEAK
        return tag in (response, "observed", *_ALSO.get(response, ())) or (tag == "outcome" and self._names(response))

    def _names(self, quantity: str) -> bool:
        return any(tag == quantity for _, tag in (*self._label, *self._after))

    def _suits(self, tag: str | None) -> bool:
        asked, key = self.question.quantity, self.question.key
        if tag is None or tag == asked or tag in _ALSO.get(asked, ()):
            return True
        if key.kind == "limits":
            return words.rank(tag) < words.rank("standard_error") and tag != "predictor"
        if not asked:
            return tag != "predictor" and words.rank(tag) <= words.rank("change")
        if tag in _OF_RESPONSE and asked in (*CHANGES, *RATIOS, "residual"):
            return self._is_on_scale(tag) and (bool(self.way) or self.is_factor or key.kind == "formula")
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
        return not self._suits(self.head) or self.is_of_another_coefficient

    @property
    def is_plainly_aside(self) -> bool:
        """Whether a short label says so, with no sentence that we could have misread."""
        content = [word for word, tag in (*self._label, *self._after) if tag or word not in words.NEUTRAL]
        is_akin = self.head in CHANGES and self.question.quantity in CHANGES and not self.is_of_another_coefficient
        is_akin |= self.question.quantity in ("", "df")  # a bare number does not say what it is
        tags = [tag for _, tag in self._label if tag]
        is_overruled = bool(tags) and self.head not in tags  # by later words, as in 't = 2.6 with 4 df'
        is_formula = any(word[:1].isdigit() for word, tag in self._label if tag is None)  # 2P(T > 2.6)
        is_plain = len(content) <= 3 and not (is_akin or is_overruled or is_formula)
        return self.is_aside and self.statement.is_labelled and is_plain

    def _is_known(self, word: str) -> bool:
        if word in ("", ":", *EQUALS) or words.is_listed(word) or self._is_group(word):
            return True
        if word in BOUNDS:
            return self.question.key.kind == "limits" or bool(self.bound)
        if self.question.quantity == "residual" and (word in ("too", "high", "low") or _is_miss(word)):
            return True
        is_conclusion = word in words.OF_CONCLUSIONS and not words.CONCLUSIONS.isdisjoint(self._words)
        return is_conclusion or nouns.singular(word) in self.question.scanner.unit_words.own

    def _is_group(self, word: str) -> bool:
        """True of 'smokers' and 'smoking', in a question about the predictor smoker."""
        own = (self.question.terms.get(name, name) for name in self.question.key.topic.of)
        return words.SAME_GROUP.get(word, nouns.singular(word))[:4] in {words.folded(name)[:4] for name in own}

    def _unknown(self, part: Sequence[tuple[str, str | None]]) -> list[str]:
        """The words that we do not know, but for those after a preposition, which only say what it is all about."""
        found, is_governed = [], False
        for word, tag in part:
            is_comparative = part is self._after and word in (
                "higher",
                "lower",
                "more",
                "less",
            )  # higher blood pressure
            is_event = word == "that" and self.head == "probability"  # the chance that a patient recovers
            governs = is_comparative or is_event or word in words.PREPOSITIONS
            is_governed = governs or (is_governed and word not in words.COPULAS)
            if tag is None and not self._is_known(word) and not (word[:1].isalpha() and is_governed):
                found.append(word)
        return found

    def doubts(self) -> Iterator[str]:
        """Each word that could change the meaning in a way that we cannot follow."""
        asked = self.question.quantity
        concludes = not words.CONCLUSIONS.isdisjoint(self._words)
        harmless = {*self.statement.before[-1:]} & (words.NEGATIVE | ({"under", "over"} if self.bound else set()))
        harmless |= {"not"} if concludes and "not" not in self.lead else set()
        harmless |= {"least"} if "squares" in self._words else set()
        harmless |= {"negative"} if self.question.key.values[:1] and self.question.key.values[0].exact < 0 else set()
        yield from (word for word in self._words if word in words.QUALIFYING - harmless)
        if concludes and not self._is_right_conclusion():
            yield "the conclusion"
        if len(self._ways) > 1 or (
            self.way and asked not in (*CHANGES, *RATIOS, "residual", "") and self.question.key.kind != "limits"
        ):
            yield next((word for word in self._words if _way(word)), "the direction")
        if self.answer.has_alternatives:
            yield from (word for remark in self._remarks for word, _ in remark if _way(word))
        said = self._words[: self._words.index("than")] if "than" in self._words else self._words
        yield from (word for word in said if word.startswith("non") and "compared" not in said)
        if self.statement.before[-1:] == ["than"] and not self.bound and not self.way:
            yield "than"
        if asked in CHANGES and not self.way and self._is_paid_in_kind():
            yield self.statement.before[-1]
        if self.is_factor and asked not in RATIOS:
            yield "times"
        if (
            asked in CHANGES
            and self.statement.before[-1:] == ["to"]
            and self.way
            and self.question.key.kind != "limits"
        ):
            yield "to"
        if self.statement.before[-2:] == ["up", "to"] or (
            self.question.key.kind == "number" and "between" in self.lead[-1:]
        ):
            yield " ".join(self.statement.before[-2:])
        if asked in (*CHANGES, *RATIOS) and self.question.key.kind == "number" and self.question.key.topic.outcome:
            tags = (
                (word, tag) for word, tag in (*self._label, *self._after) if tag in _OF_RESPONSE and tag not in _WEAK
            )
            yield from (word for word, tag in tags if tag and not self._is_on_scale(tag))
        if asked.endswith("r_squared") and self.head is None and "of" in self.trail:
            yield " ".join(self.trail)
        yield from self._doubts_of_subject()
        for part in (self._after, *self._remarks):
            yield from self._unknown(part)
        if self.head is None:
            yield from (
                word for remark in self._remarks for word, tag in remark if tag not in _WEAK and not self._suits(tag)
            )
        residual_df = self.question.values.get("df_2", self.question.values.get("df"))
        counts = (word.numbers for word in self.statement.lead if word.text in ("t", "f") and word.numbers)
        yield from (own[-1] for own in counts if asked in ("t", "F") and own[-1] != str(residual_df))
        known = {*self.question.values.values(), Fraction(1)}
        yield from (
            own
            for word in self.statement.lead
            for own in word.numbers
            if len(own) > 20 or "e" in own.lower() or Fraction(own) not in known
        )

    def _is_paid_in_kind(self) -> bool:
        """True of 'each hour costs 3 points', which is a loss, and false of 'each km costs $3'."""
        is_money = re.search(r"dollar|euro|sterling|cent\b|[$€£¥]", self.question.key.unit or "")
        return self.statement.before[-1:] in (["cost"], ["costs"]) and not is_money

    def _doubts_of_subject(self) -> Iterator[str]:
        """A word that we do not know may name the response, as in 'the wait is'. It may not stand next to the value."""
        asked, topic = self.question.quantity, self.question.key.topic
        unknown = [word for word, tag in self._label if tag is None and not self._is_known(word)]
        yield from (word for word in unknown if not word[:1].isalpha() or [word] == self.statement.before[-1:])
        is_named = (
            self.head is not None
            or self.way
            or self.is_factor
            or self._names_extreme()
            or self.question.key.kind != "number"
        )
        if not is_named and (asked not in _LEVELS or "by" in self.lead):
            yield from self._unknown(self._label)
        if self.statement.before[-1:] == ["by"] and not (self.way or self.is_factor):  # its verb may give a direction
            yield from (word for word in self.statement.before[-2:-1] if word in unknown)
        everything = [*self._label, *self._after]
        if topic.is_switch and self.way:  # 'men earn more' says the opposite of 'women earn more'
            of_a_group = {word for (word, _), (after, _) in itertools.pairwise(everything) if after == "of"}
            order = [
                word
                for word, tag in everything
                if self._is_group(word)
                or word in ("than", "compared")
                or word in words.SAME_GROUP
                or (tag is None and not self._is_known(word) and word not in of_a_group)
            ]
            yield from (word for word in order[:1] if not self._is_group(word) and order != ["than"])
        named = {self.question.scanner.name(word) for word, tag in self._label if tag == "predictor"} - {None}
        objects = (
            word
            for (first, _), (word, tag) in itertools.pairwise(self._after)
            if first in ("for", "of", "on") and tag == "predictor"
        )
        named |= {self.question.scanner.name(word) for word in objects} - {None}
        own = {*topic.of, *(self.question.terms.get(name) for name in topic.of)}
        if (
            named
            and topic.of
            and asked not in _LEVELS
            and named.isdisjoint(own)
            and words.CONDITIONS.isdisjoint(set(self.lead) - {"for"})
        ):
            yield from (name for name in named if name and not any(name in (term or "") for term in own))

    @property
    def hints_at_unit(self) -> bool:
        """Whether words that were not read as its unit may belong to it, as in 'the wait in minutes is 24'."""
        own = (*self.question.scanner.unit_words.own, "each", "every", "per")
        return any(nouns.singular(word) in own for word in self._words)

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
        is_label = len(own[0]) > _LONGEST_SYMBOL and _tag(own[0], self.question) is not None
        return None if is_label else own[0] or "the rest"

    def _names_extreme(self) -> bool:
        return any(word in own for word in self._words for own in words.EXTREMES.values())

    @property
    def wrong_extreme(self) -> str | None:
        """'minimum', if it is called that and is not one."""
        named = (kind for kind, own in words.EXTREMES.items() if not own.isdisjoint(self._words))
        return next((kind for kind in named if kind != self.question.key.topic.extreme), None)

    def _is_right_conclusion(self) -> bool:
        key = self.question.key
        p = key.values[0].exact if self.question.quantity == "p_value" else self.question.values.get("p_value")
        denies = any(word in ("not", "no", "cannot", "dont") or word.startswith("fail") for word in self._words)
        return p is not None and all(
            (own < _USUAL_LEVEL) != denies for own in (p, self.question.values.get("one_sided_p", p))
        )


def _is_miss(word: str) -> bool:
    """True of 'overpredicted' and 'underestimates'."""
    return word.startswith(("over", "under")) and any(stem in word for stem in ("predict", "estimat"))
