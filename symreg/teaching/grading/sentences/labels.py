"""The quantity that a word names, in the answer to one question."""

from __future__ import annotations

from collections.abc import Sequence

from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading import words

Tagged = list[tuple[str, str | None]]  # each word, with the quantity that it names

OF_RESPONSE = ("fitted", "outcome", "probability", "odds", "log_fitted", "log_odds", "observed", "median")
WEAK = ("predictor", "outcome", "fitted", "observed")  # any sentence may mention these
LEVELS = (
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
ALSO = {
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


def tagged(texts: Sequence[str], question: Question) -> Tagged:
    """Each word with the quantity that it names, if any. A label of several words becomes one."""
    labels, found, at = words.labels(question.quantity), [], 0
    while at < len(texts):
        counts = range(min(words.LONGEST_LABEL, len(texts) - at), 1, -1)
        count = next((n for n in counts if all(texts[at : at + n]) and "".join(texts[at : at + n]) in labels), 1)
        word = "".join(texts[at : at + count])
        found.append((word, tag_of(word, question)))
        at += count
    return found


def tag_of(word: str, question: Question) -> str | None:
    """'intercept' for b0, and 'predictor' for x or Δx."""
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
