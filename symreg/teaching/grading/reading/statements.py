"""The grammar of an answer.

answer    = clauses, parted by punctuation and conjunctions
clause    = words, with statements among them
statement = [label =] amount {= amount}
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.scanning import Amount, Item, Word
from symreg.teaching.grading.rounding import printed_places

EQUALS = ("=", "≈")
BOUNDS = ("<", ">", "≤", "≥", "≠")
_STOPS = (",", ";", ".", "\n", "\\\\", "&", "!", "?", "-")
_BRACKETS = ("(", ")", "[", "]", "{", "}")
_SKIPPED = ("~", "∈", "'")


@dataclass(frozen=True, eq=False)
class Statement:
    """A chain of amounts. ``lead`` and ``trail`` are the words and signs between it and its neighbours in a clause."""

    sides: tuple[Amount, ...]
    clause: int
    lead: tuple[Word, ...]
    trail: tuple[Word, ...] = ()

    @property
    def last(self) -> Amount:
        return self.sides[-1]

    @property
    def before(self) -> list[str]:
        """The words that lead to it, without those such as 'about'."""
        return [word.text for word in self.lead if word.text not in words.HEDGES]

    @property
    def is_labelled(self) -> bool:
        before = self.before
        return len(before) > 1 and (before[-1] in (*EQUALS, ":") or before[-1] in words.COPULAS)

    @property
    def is_condition(self) -> bool:
        """Whether it is the number in 'at x = 3' or 'for 30 customers'."""
        opener = self.before[-3:-2] if self.is_labelled else self.before[-1:]
        is_number = self.last.value is not None and printed_places(self.last.value) is not None
        return is_number and len(self.sides) == 1 and not words.CONDITIONS.isdisjoint(opener)


@dataclass(frozen=True)
class Answer:
    """``remarks`` are the clauses that hold no amount."""

    statements: tuple[Statement, ...]
    remarks: tuple[tuple[Word, ...], ...]
    has_alternatives: bool


def _clauses(items: list[Item]) -> list[list[Amount | Word]]:
    """A bracket that holds an amount is a clause of its own, and the clause around it goes on afterwards."""
    clauses: list[list[Amount | Word]] = [[]]
    current = clauses[0]
    brackets = []  # for each that is open, the clause around it and the first clause in it
    for at, item in enumerate(items):
        text = item.text if isinstance(item, Word) else item if isinstance(item, str) else None
        if text in _BRACKETS[::2]:
            outer = current
            end = next((end for end in range(at, len(items)) if items[end] in _BRACKETS[1::2]), len(items))
            is_value = not current or (
                isinstance(current[-1], Word) and current[-1].text in (*EQUALS, ":", *words.COPULAS)
            )
            if any(isinstance(each, Amount) for each in items[at:end]) and not is_value:
                clauses.append(current := [])
            brackets.append((outer, current))
        elif text in _BRACKETS:
            current, inner = brackets.pop() if brackets else (current, current)
            if inner is not current and not any(isinstance(each, Amount) for each in current):
                inner[:0], current[:] = list(current), []  # as in '95% CI (3.06, 4.57)'
        elif text in _STOPS or text in words.CONJUNCTIONS:
            clauses.append(current := [])
        elif text not in _SKIPPED:
            current.append(Word(item) if isinstance(item, str) else item)
    return [clause for clause in clauses if clause]


def _statements(clause: list[Amount | Word], number: int) -> list[Statement]:
    found: list[Statement] = []
    gap: list[Word] = []
    for item in clause:
        if isinstance(item, Word):
            gap.append(item)
            continue
        between = [word.text for word in gap if word.text not in words.HEDGES and word.text]
        if (
            found
            and between
            and set(between) <= set(EQUALS)
            and not found[-1].is_condition
            and not found[-1].last.is_step
        ):
            found[-1] = replace(found[-1], sides=(*found[-1].sides, item))
        else:
            found[-1:] = [replace(each, trail=tuple(gap)) for each in found[-1:]]
            found.append(Statement((item,), number, tuple(gap)))
        gap = []
    return [*found[:-1], *(replace(each, trail=tuple(gap)) for each in found[-1:])]


def parsed(items: list[Item]) -> Answer:
    clauses = _clauses(items)
    statements = [each for number, clause in enumerate(clauses) for each in _statements(clause, number)]
    remarks = [
        tuple(item for item in clause if isinstance(item, Word))
        for clause in clauses
        if not any(isinstance(item, Amount) for item in clause)
    ]
    return Answer(tuple(statements), tuple(remarks), Word("or") in items)
