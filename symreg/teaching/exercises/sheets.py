"""What a sheet holds: its numbers, its questions and their solutions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symreg.derive.nesting import Nesting
from symreg.errors import SymregError
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits
from symreg.fronts.model import Model
from symreg.notation import tree
from symreg.teaching.exercises.asking.posed import Answer, Solution
from symreg.teaching.exercises.blocks import Block, Markdown
from symreg.teaching.exercises.choices import Choice, mistaken_values, results_in, rounded
from symreg.teaching.exercises.samples import Columns
from symreg.teaching.grading.grade import grade
from symreg.teaching.grading.grades import Grade, chosen
from symreg.teaching.grading.key import Key, Slip
from symreg.teaching.grading.keying import key_of
from symreg.teaching.grading.mistakes import ADVICE, mistakes_of
from symreg.units import Unit
from symreg.working.display import value_of
from symreg.working.documents import Paragraph
from symreg.working.grids import Cell, written
from symreg.working.options import printoptions

LETTERS = "abcd"
_IN_FULL = 20  # significant digits


@dataclass(frozen=True)
class Marking:
    """What a typed answer needs."""

    digits: int = 3
    tolerance: Fraction = Fraction(0)
    require_unit: bool = True
    follow_through: bool = False


def as_blocks(words: tuple[Cell | Markdown, ...]) -> tuple[Block, ...]:
    return tuple(each if isinstance(each, Markdown) else Paragraph(each) for each in words)


@dataclass(frozen=True, repr=False)
class Problem:
    """A question with its numbers. ``right`` is its answer as the key prints it."""

    ask: str
    wording: tuple[Cell | Markdown, ...]
    solution: Solution
    right: Choice
    marking: Marking
    points: Fraction
    earlier: tuple[Answer, ...] = ()  # the answers to the questions before it
    choices: tuple[Choice, ...] = ()
    hides_unit: bool = False  # as another question asks for it

    @property
    def digits(self) -> int:
        return self.marking.digits

    @property
    def statement(self) -> tuple[Block, ...]:
        """All that the student reads, but for the choices and ``expected``."""
        return as_blocks(self.wording)

    @property
    def expected(self) -> str:
        """The digits and unit that a typed answer needs, as a sentence for the sheet."""
        if self.choices or isinstance(self.answer, Unit | Nesting) or self.ask == "restriction":
            return ""
        result = results_in(self.answer)[0]
        digits = f"at least {self.digits} significant digit{'s' * (self.digits > 1)}"
        if tree.names(result.answer):
            return f"If you round a coefficient, keep {digits}."
        if not str(result.unit or ""):
            return f"If you round, keep {digits}."
        if self.hides_unit and self.marking.require_unit:
            return f"Write the unit. If you round, keep {digits}."
        writing = ", and write the unit" if self.marking.require_unit else ""
        return f"Give it in {result.unit}{writing}. If you round, keep {digits}."

    @property
    def working(self) -> tuple[Block, ...]:
        """The worked solution. The model is restated where the working does not open with it."""
        solution = self.solution
        given = None if self.ask in ("fitted_value", "residual", "probability", "original_scale") else solution.given
        restated = [Paragraph(("The model is ", given._equation, "."))] if given else []
        table = [solution.table] if solution.table else []
        remark = [Paragraph(solution.remark)] if solution.remark else []
        return (*restated, *solution.working[:1], *table, *solution.working[1:], *remark)

    @property
    def answer(self) -> Answer:
        return self.solution.answer

    @cached_property
    def key(self) -> Key:
        """All that is needed to mark a typed answer. If it is from rounded cells, the fit's own value is right too."""
        with printoptions(digits="default", estimates="hat"):
            key = self._key_as_worked()
            if self.solution.from_rows is None:
                return key
            try:
                in_full = self.solution.from_rows()
            except SymregError:  # the catalogue's formulas do not lead to it from this fit
                return key
        assert isinstance(in_full, Derivation | Limits)
        ends = [value_of(rounded(each.answer, _IN_FULL)) for each in results_in(in_full)]
        values = (replace(own, carried=(*own.carried, end)) for own, end in zip(key.values, ends, strict=True))
        return replace(key, values=tuple(values))

    def _key_as_worked(self) -> Key:
        marking = self.marking
        follows = {str(number): each for number, each in enumerate(self.earlier, 1)}
        slips = None
        if isinstance(self.answer, Limits):
            found = mistaken_values([mistakes_of(each) for each in results_in(self.answer)])
            slips = [Slip(name, ADVICE[name], values) for name, values in found]
        return key_of(
            self.answer,
            digits=marking.digits,
            tolerance=marking.tolerance,
            require_unit=marking.require_unit,
            mistakes=slips,
            follows=follows if marking.follow_through else None,
            quantity=self.solution.quantity,
        )

    @property
    def letter(self) -> str | None:
        """The letter of the right choice."""
        return next((letter for letter, own in zip(LETTERS, self.choices, strict=False) if own.mistake is None), None)

    def grade(self, answer: object, *, earlier: Mapping[str, Grade] | None = None) -> Grade:
        """Grade a typed answer, or the letter of a choice. ``earlier`` holds the other grades, by question number."""
        lettered = dict(zip(LETTERS, self.choices, strict=False))
        if choice := lettered.get(str(answer).strip(" ().").lower()):
            return chosen(choice.mistake, choice.feedback)
        return grade(answer, self.key, earlier=earlier)

    def __repr__(self) -> str:
        return "\n".join(each.source if isinstance(each, Markdown) else written(each, "text") for each in self.wording)


@dataclass(frozen=True, repr=False)
class Sheet:
    """``model`` is None in an exercise that has only statistics."""

    title: str
    number: int
    seed: int
    text: tuple[Cell | Markdown, ...]
    model: Model | None
    data: Columns | None
    problems: tuple[Problem, ...]
    displays: tuple[Block, ...]
    shown: frozenset[str]  # the names in the exercise's ``show``

    @property
    def opening(self) -> tuple[Block, ...]:
        """All that stands before the first question."""
        return (*as_blocks(self.text), *self.displays)
