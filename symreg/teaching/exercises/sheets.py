"""What a sheet holds: its numbers, its questions and their solutions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from symreg.derive.nesting import Nesting
from symreg.fronts.derivation import Derivation
from symreg.fronts.model import Model
from symreg.notation import tree
from symreg.teaching.exercises.blocks import Block
from symreg.teaching.exercises.choices import Choice
from symreg.teaching.exercises.samples import Columns
from symreg.teaching.exercises.solutions import Solution
from symreg.teaching.exercises.wording import joined
from symreg.teaching.grading.grade import grade
from symreg.teaching.grading.marking import Grade
from symreg.units import Unit
from symreg.working.documents import Paragraph
from symreg.working.grids import Cell, Grid, written

LETTERS = "abcd"


@dataclass(frozen=True, repr=False)
class Problem:
    """A question with its numbers. ``right`` is its answer as the key prints it."""

    ask: str
    wording: tuple[Cell, ...]
    solution: Solution
    right: Choice
    choices: tuple[Choice, ...]
    digits: int
    points: Fraction = Fraction(1)
    expected: str = ""  # the digits and unit that a typed answer needs, as a sentence for the sheet

    @property
    def statement(self) -> tuple[Block, ...]:
        """All that the student reads, but for the choices and ``expected``."""
        return tuple(map(Paragraph, self.wording))

    @property
    def working(self) -> tuple[Block, ...]:
        """The worked solution. The model is restated where the working does not open with it."""
        solution = self.solution
        given = None if self.ask in ("fitted_value", "residual") else solution.given
        restated = [Paragraph(("The model is ", given._equation, "."))] if given else []
        table = [solution.table] if solution.table else []
        remark = [Paragraph(solution.remark)] if solution.remark else []
        return (*restated, *solution.working[:1], *table, *solution.working[1:], *remark)

    @property
    def answer(self) -> Derivation | Unit | Nesting:
        return self.solution.answer

    @property
    def letter(self) -> str | None:
        """The letter of the right choice."""
        return LETTERS[self.choices.index(self.right)] if self.choices else None

    def grade(self, answer: object) -> Grade:
        """Grade a typed answer, or the letter of a choice."""
        lettered = dict(zip(LETTERS, self.choices, strict=False))
        choice = lettered.get(str(answer).strip(" ().").lower())
        return grade(choice.text if choice else answer, self.answer, digits=self.digits)

    def __repr__(self) -> str:
        return "\n".join(written(paragraph, "text") for paragraph in self.wording)


@dataclass(frozen=True, repr=False)
class Sheet:
    title: str
    number: int
    seed: int
    text: tuple[Cell, ...]
    model: Model
    data: Columns | None
    problems: tuple[Problem, ...]

    @property
    def shows_model(self) -> bool:
        """A line that the student must fit is not given away."""
        return all(problem.ask != "line" for problem in self.problems)

    @property
    def opening(self) -> tuple[Block, ...]:
        """All that stands before the first question."""
        form = self.model._form
        blocks: list[Block] = [Paragraph(paragraph) for paragraph in self.text]
        if self.data:
            (header, *rows) = ([tree.Name(name), *map(tree.number, column)] for name, column in self.data.items())
            blocks.append(Grid(header, rows, "l" + "r" * (len(header) - 1)))
        if self.shows_model:
            blocks.append(self.model._equation)
        units = [
            (tree.Name(name), f" is in {form.units[name]}")
            for name in (*form.measured, *form.predictors)
            if str(form.units.get(name, ""))
        ]
        logs = (part for part in tree.walk(self.model._equation) if isinstance(part, tree.Function))
        is_natural = any(part.name == "log" and len(part.arguments) == 1 for part in logs)
        notes: list[Cell] = [("Here ", joined(units), "." + " " * is_natural)] if units else []
        notes += ["Logarithms are natural."] * is_natural
        return (*blocks, Paragraph(tuple(notes))) if notes else tuple(blocks)
