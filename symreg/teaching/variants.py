"""One variant of an exercise: its numbers, its questions and their solutions."""

from __future__ import annotations

from dataclasses import dataclass

from symreg.model import Derivation, Model
from symreg.model.grids import Cell, written
from symreg.model.nesting import Nesting
from symreg.teaching import pages
from symreg.teaching.choices import Choice
from symreg.teaching.grading import grade
from symreg.teaching.marking import Grade
from symreg.teaching.questions import Solution
from symreg.teaching.samples import Columns
from symreg.units import Unit


@dataclass(frozen=True, repr=False)
class Problem:
    """A question with its numbers. ``right`` is its answer as the key prints it."""

    ask: str
    wording: tuple[Cell, ...]
    solution: Solution
    right: Choice
    choices: tuple[Choice, ...]
    digits: int

    @property
    def answer(self) -> Derivation | Unit | Nesting:
        return self.solution.answer

    @property
    def letter(self) -> str | None:
        """The letter of the right choice."""
        return pages.LETTERS[self.choices.index(self.right)] if self.choices else None

    def grade(self, answer: object) -> Grade:
        """Grade a typed answer, or the letter of a choice."""
        lettered = dict(zip(pages.LETTERS, self.choices, strict=False))
        choice = lettered.get(str(answer).strip(" ().").lower())
        return grade(choice.text if choice else answer, self.answer, digits=self.digits)

    def __repr__(self) -> str:
        return "\n".join(written(paragraph, "text") for paragraph in self.wording)


@dataclass(frozen=True, repr=False)
class Variant:
    title: str
    number: int
    seed: int
    text: tuple[Cell, ...]
    model: Model
    data: Columns | None
    problems: tuple[Problem, ...]

    def worksheet(self, format: str = "markdown") -> str:
        """The questions, as a whole document in 'markdown', 'latex' or 'json'."""
        return pages.render(self, format, is_key=False)

    def key(self, format: str = "markdown") -> str:
        """The questions with their worked answers."""
        return pages.render(self, format, is_key=True)

    def __repr__(self) -> str:
        return f"<variant {self.number} of {self.title!r}, seed {self.seed}>"

    def _repr_markdown_(self) -> str:
        return self.worksheet()
