"""The steps of a derivation, which print as text, LaTeX and Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from symreg.errors import printable
from symreg.notation import printing, tree
from symreg.notation.latex_words import latex_sign
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working.aligned import rows_of


class Rule(StrEnum):
    """What a step does."""

    FORMULA = "formula"
    DEFINE = "definition"
    CONVERT = "convert"
    SUBSTITUTE = "substitute"
    TERMS = "term values"
    DIFFERENTIATE = "differentiate"
    COLLECT = "collect"
    SOLVE = "solve"
    ROUND = "round"


@dataclass(frozen=True)
class Step:
    """``left = right``. A step with no left side goes on from the step before.

    ``at`` holds the values that the step puts in, and ``note`` the assumption that it uses. A symbol in a note stands
    between dollar signs.
    """

    rule: Rule
    right: Node
    left: Node | None = None
    at: tuple[tuple[str, Node], ...] = ()
    unit: Unit | None = None
    sign: str = "="
    note: str = ""

    @property
    def shown(self) -> Node:
        return self.right if self.unit is None else tree.Quantity(self.right, self.unit)

    @property
    def conditions(self) -> list[Node]:
        return [tree.Comparison((tree.Name(name), value), ("=",)) for name, value in self.at]

    def __repr__(self) -> str:
        left = "" if self.left is None else printing.text(self.left) + " "
        point = f"  at {', '.join(map(printing.text, self.conditions))}" if self.at else ""
        note = f"  # {printable(self.note).replace('$', '')}" if self.note else ""
        return f"{left}{self.sign} {printing.text(self.shown)}{point}{note}"

    def latex(self) -> str:
        """Its rows of an aligned block."""
        return rows_of([self])


class Steps(tuple[Step, ...]):
    """A tuple of steps that prints as working, with its signs in line."""

    def __repr__(self) -> str:
        lines, indent = [], 0
        for step in self:
            if step.left is not None:
                width = len(printing.text(step.left)) + 1
                indent = width if width <= 24 else 4
            lines.append(("" if step.left is not None else " " * indent) + repr(step))
        return "\n".join(lines)

    def latex(self) -> str:
        """An aligned block, without delimiters."""
        return latex_of(self)

    def markdown(self) -> str:
        return markdown_of(self)

    def _repr_markdown_(self) -> str:
        return self.markdown()


def latex_of(steps: Sequence[Step]) -> str:
    return f"\\begin{{aligned}}\n{rows_of(steps)}\n\\end{{aligned}}"


def as_claims(steps: Sequence[Step]) -> str:
    """The steps for the checker and not for the page: a row each, with all of its values over its sign."""

    def row(step: Step) -> str:
        left, sign = "" if step.left is None else printing.latex(step.left), latex_sign(step.sign)
        if step.at:
            sign = rf"\overset{{{', '.join(map(printing.latex, step.conditions))}}}{{{sign}}}"
        return f"{left} &{sign} {printing.latex(step.shown)}"

    return " \\\\\n".join(map(row, steps))


def markdown_of(steps: Sequence[Step]) -> str:
    return f"$$\n{latex_of(steps)}\n$$"


def conversion_step(old: Node, old_unit: Unit, new: Node, new_unit: Unit, *, reading: bool) -> Step:
    left: Node = tree.Quantity(old, old_unit)
    if not reading and old_unit.offset_to(new_unit):  # on its own, 9 °F would be taken for a reading
        left = tree.difference(left, tree.Quantity(tree.ZERO, old_unit))
    return Step(Rule.CONVERT, new, left, unit=new_unit)


def approximated(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Write '≈' where rounded numbers first enter each chain."""
    follows_definition = [False, *(step.rule is Rule.DEFINE for step in steps)]
    return tuple(
        replace(step, sign="≈") if step.rule is Rule.FORMULA or after else step
        for step, after in zip(steps, follows_definition, strict=False)
    )


def extended(steps: Sequence[Step], *more: Step) -> tuple[Step, ...]:
    """Add steps, but none that would repeat the line above."""
    result = list(steps)
    for step in more:
        if not (result and step.left is None and _print_alike(step.right, result[-1].right)):
            result.append(step)
    return tuple(result)


def _print_alike(first: Node, second: Node) -> bool:
    """Long fractions are slow to print, and most lines already differ in their names or their numbers."""
    if set(tree.names(first)) != set(tree.names(second)) or _integers(first) != _integers(second):
        return False
    return printing.text(tree.bare(first)) == printing.text(tree.bare(second))


def _integers(node: Node) -> set[int]:
    values = (part.value for part in tree.walk(node) if isinstance(part, tree.Number))
    return {1}.union(*(value.as_integer_ratio() for value in values))
