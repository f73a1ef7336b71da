"""Second readings of notation that has two. A step is a fault only if it fails under each.

Each rule takes all the parts of the two sides as they were written, and yields the readings that it finds plausible.
"""

from __future__ import annotations

from collections.abc import Iterator

from symreg.checking.judging.rereadings import of_names, of_numbers, of_reach
from symreg.checking.judging.rereadings.rereading import Rereading
from symreg.notation import tree
from symreg.notation.tree import Node

_RULES = (
    *(of_names.as_functions, of_names.as_operators, of_names.as_sums, of_names.with_labels, of_names.with_transposes),
    *(of_reach.reaches, of_numbers.with_other_marks, of_numbers.on_other_scales, of_numbers.with_short_exponents),
)


def rereadings(left: Node, right: Node) -> Iterator[Rereading]:
    """The second readings that change a step."""
    parts = [*tree.walk(left), *tree.walk(right)]
    for rule in _RULES:
        yield from (each for each in rule(parts) if (each.of(left), each.of(right)) != (left, right))
