"""One variant of an exercise, which writes its own worksheet and key."""

from __future__ import annotations

from dataclasses import dataclass

from symreg.teaching.exercises.sheets import Sheet
from symreg.teaching.exports import pages
from symreg.working.options import printoptions


@dataclass(frozen=True, repr=False)
class Variant(Sheet):
    def worksheet(self, format: str = "markdown") -> str:
        """The questions, as a whole document in 'markdown', 'latex' or 'json'."""
        with printoptions(digits="default"):
            return pages.render(self, format, is_key=False)

    def key(self, format: str = "markdown") -> str:
        """The questions with their worked answers."""
        with printoptions(digits="default"):
            return pages.render(self, format, is_key=True)

    def __repr__(self) -> str:
        return f"<variant {self.number} of {self.title!r}, seed {self.seed}>"

    def _repr_markdown_(self) -> str:
        return self.worksheet()
