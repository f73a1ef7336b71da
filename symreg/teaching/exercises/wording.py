"""Put a variant's values into the author's words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symreg.errors import DataError, LimitError, listing
from symreg.notation import numbers, printing, tree
from symreg.teaching.exercises.blocks import Markdown
from symreg.units import Unit
from symreg.working.grids import Cell, written

MAX_CHARACTERS = 20_000

_PLACEHOLDER = re.compile(r"\{\{(?P<kept>\w+)\}\}|\{(?P<name>\w+)\}")
_MATHS = r"\$\$(?:\\.|[^$\\])+\$\$|\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d)"
_IN_MARKDOWN = re.compile(rf"\\.|`[^`]+`|(?P<maths>{_MATHS})|{_PLACEHOLDER.pattern}", re.DOTALL)
_VALUE = re.compile(r"\\value\{(\w+)\}")


@dataclass(frozen=True)
class Amount:
    """A drawn value in the unit in which the student is given it, or a factor's level."""

    value: Fraction | str
    unit: Unit | None = None

    @property
    def as_input(self) -> object:
        if isinstance(self.value, str) or not str(self.unit or ""):
            return self.value
        return f"{numbers.digits_of(self.value)} {self.unit}"

    def cell(self, name: str | tree.Node | None = None) -> Cell:
        label = tree.Name(name) if isinstance(name, str) else name
        if isinstance(self.value, str):
            return self.value if label is None else (label, f" = {self.value}")
        number = tree.number(self.value)
        maths = number if label is None else tree.Comparison((label, number), ("=",))
        words = self.unit.wording(singular=self.value == 1) if self.unit else ""
        return (maths, f" {words}") if words else maths


def read_words(value: object) -> str:
    if not isinstance(value, str):
        raise DataError(f"expected text in quotes, but got {str(value)[:40]}")
    if len(value) > MAX_CHARACTERS:
        raise LimitError(f"a text is limited to {MAX_CHARACTERS:,} characters")
    return value.strip()


@dataclass(frozen=True)
class Wording:
    """How an exercise's texts are read. ``spelled`` gives the name that a placeholder stands for."""

    spelled: Callable[[str], str]
    is_markdown: bool = False

    def mentioned(self, words: str) -> set[str]:
        found = (_IN_MARKDOWN if self.is_markdown else _PLACEHOLDER).finditer(words)
        in_maths = (name for each in _IN_MARKDOWN.finditer(words) for name in _VALUE.findall(each["maths"] or ""))
        return set(
            map(
                self.spelled, [*filter(None, (each["name"] for each in found)), *(in_maths if self.is_markdown else ())]
            )
        )

    def filled(self, words: str, amounts: Mapping[str, Amount]) -> list[Cell | Markdown]:
        """The paragraphs of a text, with {x} replaced by the value of x and its unit. {{x}} stands for {x} itself."""
        if self.is_markdown:
            return [Markdown(_IN_MARKDOWN.sub(lambda found: self._in_markdown(found, amounts), words))] if words else []
        paragraphs: list[Cell | Markdown] = []
        for paragraph in filter(None, (" ".join(each.split()) for each in re.split(r"\n\s*\n", words))):
            pieces: list[Cell] = []
            end = 0
            for found in _PLACEHOLDER.finditer(paragraph):
                own = f"{{{found['kept']}}}" if found["kept"] else self._amount(found["name"], amounts).cell()
                pieces += [paragraph[end : found.start()], own]
                end = found.end()
            paragraphs.append((*pieces, paragraph[end:]))
        return paragraphs

    def _in_markdown(self, found: re.Match[str], amounts: Mapping[str, Amount]) -> str:
        r"""In maths, braces are LaTeX's, and \value{x} is the number alone."""

        def number(name: re.Match[str]) -> str:
            value = self._amount(name[1], amounts).value
            if isinstance(value, str):
                raise DataError(f"{name[1]} is a level, and no number", hint=f"Write {{{name[1]}}} outside the maths.")
            return printing.latex(tree.Group(tree.number(value)) if value < 0 else tree.number(value))

        if found["name"]:
            return written(self._amount(found["name"], amounts).cell(), "markdown")
        if found["maths"]:
            return _VALUE.sub(number, found[0])
        return f"{{{found['kept']}}}" if found["kept"] else found[0]

    def _amount(self, name: str, amounts: Mapping[str, Amount]) -> Amount:
        if (own := self.spelled(name)) not in amounts:
            hint = f"The names with values are {listing(amounts)}. For the braces themselves, write {{{{{name}}}}}."
            raise DataError(f"{{{name}}} has no value", hint=hint)
        return amounts[own]


def joined(cells: Iterable[Cell]) -> Cell:
    """a, b and c."""
    *most, last = cells
    separated = [piece for cell in most for piece in (cell, ", ")][:-1]
    return (*separated, " and ", last) if most else last
