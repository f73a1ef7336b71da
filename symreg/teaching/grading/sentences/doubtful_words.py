"""The words around a value that could change its meaning in a way that we cannot follow.

Each rule yields the words that it doubts, and its docstring is an answer in which it finds one.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from symreg.teaching.grading.question import CHANGES, RATIOS, Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.statements import BOUNDS, EQUALS
from symreg.teaching.grading.sentences.labels import LEVELS, OF_RESPONSE, WEAK, Tagged
from symreg.teaching.grading.sentences.meaning import Meaning
from symreg.units import nouns

_USUAL_LEVEL = Fraction(1, 20)
_LONGEST_NUMBER = 20  # characters
_STEM = 4  # letters that 'smoker' and 'smoking' share


def _qualifier(meaning: Meaning, question: Question) -> Iterator[str]:
    """'at most 24.3', but not 'negative 6.7' or 'the least squares slope'."""
    harmless = {*meaning.statement.before[-1:]} & (words.NEGATIVE | ({"under", "over"} if meaning.bound else set()))
    if meaning.concludes and "not" not in meaning.lead:
        harmless.add("not")
    if "squares" in meaning.said:
        harmless.add("least")
    if question.key.values and question.key.values[0].exact < 0:
        harmless.add("negative")
    yield from (word for word in meaning.said if word in words.QUALIFYING and word not in harmless)


def _wrong_conclusion(meaning: Meaning, question: Question) -> Iterator[str]:
    """'p = 0.30, so we reject H0'"""
    if not meaning.concludes:
        return
    p = question.key.values[0].exact if question.quantity == "p_value" else question.values.get("p_value")
    denies = any(map(words.denies_conclusion, meaning.said))
    if p is None or any((own < _USUAL_LEVEL) == denies for own in (p, question.values.get("one_sided_p", p))):
        yield "the conclusion"


def _stray_direction(meaning: Meaning, question: Question) -> Iterator[str]:
    """'a rise of 3 less', or 'the standard error falls by 0.3'."""
    has_direction = question.quantity in (*CHANGES, *RATIOS, "residual", "") or question.key.kind == "limits"
    if len(meaning.ways) > 1 or (meaning.way and not has_direction):
        yield next(filter(words.way, meaning.said), "the direction")


def _or_beyond(meaning: Meaning, question: Question) -> Iterator[str]:
    """'24.3 or more'"""
    if meaning.answer.has_alternatives:
        yield from (word for remark in meaning.remarks for word, _ in remark if words.way(word))


def _opposite_group(meaning: Meaning, question: Question) -> Iterator[str]:
    """'nonsmokers pay 30 more', but not '30 more than nonsmokers'."""
    said = meaning.said[: meaning.said.index("than")] if "than" in meaning.said else meaning.said
    if "compared" not in said:
        yield from (word for word in said if word.startswith("non"))


def _other_than(meaning: Meaning, question: Question) -> Iterator[str]:
    """'anything other than 24.3'"""
    if meaning.statement.before[-1:] == ["than"] and not meaning.bound and not meaning.way:
        yield "than"


def _cost_in_kind(meaning: Meaning, question: Question) -> Iterator[str]:
    """'each hour costs 3 points', which is a loss, but not 'each km costs $3'."""
    if question.quantity in CHANGES and not meaning.way and not words.MONEY.search(question.key.unit or ""):
        yield from (word for word in meaning.statement.before[-1:] if word in ("cost", "costs"))


def _factor(meaning: Meaning, question: Question) -> Iterator[str]:
    """'3.8 times', for a slope."""
    if meaning.is_factor and question.quantity not in RATIOS:
        yield "times"


def _destination(meaning: Meaning, question: Question) -> Iterator[str]:
    """'it rises to 3.8', for a change."""
    is_change = question.quantity in CHANGES and question.key.kind != "limits"
    if is_change and meaning.way and meaning.statement.before[-1:] == ["to"]:
        yield "to"


def _range(meaning: Meaning, question: Question) -> Iterator[str]:
    """'up to 24.3', or 'between 24.3 and 25'."""
    before = meaning.statement.before[-2:]
    if before == ["up", "to"] or (question.key.kind == "number" and meaning.lead[-1:] == ["between"]):
        yield " ".join(before)


def _other_scale(meaning: Meaning, question: Question) -> Iterator[str]:
    """'the change in the odds is 0.4', for a coefficient of the log odds."""
    if question.quantity in (*CHANGES, *RATIOS) and question.key.kind == "number" and question.key.topic.outcome:
        for word, tag in meaning.around:
            if tag in OF_RESPONSE and tag not in WEAK and not meaning.is_on_scale(tag):
                yield word


def _share_of_something(meaning: Meaning, question: Question) -> Iterator[str]:
    """'96 % of the data', for R²."""
    if question.quantity.endswith("r_squared") and meaning.head is None and "of" in meaning.trail:
        yield " ".join(meaning.trail)


def _unknown_label(meaning: Meaning, question: Question) -> Iterator[str]:
    """'allegedly 24.3'. Further from the value, such a word may name the response, as in 'the delay is 24.3'."""
    before = meaning.statement.before
    unknown = [word for word, tag in meaning.label if tag is None and not _is_known(word, meaning)]
    yield from (word for word in unknown if not word[:1].isalpha() or [word] == before[-1:])
    has_verb = meaning.way or meaning.is_factor
    is_named = has_verb or meaning.head is not None or meaning.names_extreme or question.key.kind != "number"
    if not is_named and (question.quantity not in LEVELS or "by" in meaning.lead):
        yield from _unknown(meaning.label, meaning)
    if before[-1:] == ["by"] and not has_verb:  # 'worsens by' has a direction
        yield from (word for word in before[-2:-1] if word in unknown)


def _reversed_groups(meaning: Meaning, question: Question) -> Iterator[str]:
    """'men earn 3 more', for the coefficient of female."""
    if not (question.key.topic.is_switch and meaning.way):
        return
    of_a_group = {word for (word, _), (after, _) in pairwise(meaning.around) if after == "of"}
    order = [
        word
        for word, tag in meaning.around
        if _is_group(word, question)
        or word in ("than", "compared", *words.SAME_GROUP)
        or (tag is None and not _is_known(word, meaning) and word not in of_a_group)
    ]
    if order and order != ["than"] and not _is_group(order[0], question):
        yield order[0]


def _other_predictor(meaning: Meaning, question: Question) -> Iterator[str]:
    """'the slope of age is 3.8', for that of hours."""
    subjects = question.key.topic.of
    if not subjects or question.quantity in LEVELS or not words.CONDITIONS.isdisjoint(set(meaning.lead) - {"for"}):
        return
    objects = (own for (first, _), own in pairwise(meaning.after) if first in ("for", "of", "on"))
    named = {question.scanner.name(word) for word, tag in (*meaning.label, *objects) if tag == "predictor"} - {None}
    own = {*subjects, *map(question.terms.get, subjects)}
    if named.isdisjoint(own):
        yield from (name for name in named if name and not any(name in (term or "") for term in own))


def _unknown_sequel(meaning: Meaning, question: Question) -> Iterator[str]:
    """'3.8 points forfeited'"""
    for part in (meaning.after, *meaning.remarks):
        yield from _unknown(part, meaning)


def _label_in_remark(meaning: Meaning, question: Question) -> Iterator[str]:
    """'24.3, which is the residual', for a prediction."""
    if meaning.head is None:
        for remark in meaning.remarks:
            yield from (word for word, tag in remark if tag not in WEAK and not meaning.suits(tag))


def _other_df(meaning: Meaning, question: Question) -> Iterator[str]:
    """'t(5) = 2.6', with 4 degrees of freedom."""
    if question.quantity in ("t", "F"):
        df = str(question.values.get("df_2", question.values.get("df")))
        for word in meaning.statement.lead:
            if word.text in ("t", "f") and word.numbers and word.numbers[-1] != df:
                yield word.numbers[-1]


def _other_argument(meaning: Meaning, question: Question) -> Iterator[str]:
    """'y(4) = 24.3', for the prediction at 3."""
    for own in (own for word in meaning.statement.lead for own in word.numbers):
        if len(own) > _LONGEST_NUMBER or "e" in own.lower() or Fraction(own) not in (1, *question.values.values()):
            yield own


_RULES = (
    _qualifier,
    _wrong_conclusion,
    _stray_direction,
    _or_beyond,
    _opposite_group,
    _other_than,
    _cost_in_kind,
    _factor,
    _destination,
    _range,
    _other_scale,
    _share_of_something,
    _unknown_label,
    _reversed_groups,
    _other_predictor,
    _unknown_sequel,
    _label_in_remark,
    _other_df,
    _other_argument,
)


def doubts(meaning: Meaning) -> Iterator[str]:
    """The reasons for a review, the first of which the student is told."""
    for rule in _RULES:
        yield from (f"we cannot tell what '{word}' means here" for word in rule(meaning, meaning.question))


def _is_known(word: str, meaning: Meaning) -> bool:
    question = meaning.question
    if word in ("", ":", *EQUALS) or words.is_listed(word) or _is_group(word, question):
        return True
    if word in BOUNDS:
        return question.key.kind == "limits" or bool(meaning.bound)
    if question.quantity == "residual" and (word in ("too", "high", "low") or words.is_miss(word)):
        return True
    is_conclusion = word in words.OF_CONCLUSIONS and meaning.concludes
    return is_conclusion or nouns.singular(word) in question.scanner.unit_words.own


def _is_group(word: str, question: Question) -> bool:
    """True of 'smokers' and 'smoking', in a question about the predictor smoker."""
    own = (question.terms.get(name, name) for name in question.key.topic.of)
    return words.SAME_GROUP.get(word, nouns.singular(word))[:_STEM] in {words.folded(name)[:_STEM] for name in own}


def _unknown(part: Tagged, meaning: Meaning) -> Iterator[str]:
    """The words that we do not know, but for those after a preposition, which only say what it is all about."""
    is_governed = False
    for word, tag in part:
        is_comparative = part is meaning.after and word in words.COMPARATIVES
        is_event = word == "that" and meaning.head == "probability"  # the chance that a patient recovers
        governs = is_comparative or is_event or word in words.PREPOSITIONS
        is_governed = governs or (is_governed and word not in words.COPULAS)
        if tag is None and not _is_known(word, meaning) and not (word[:1].isalpha() and is_governed):
            yield word
