r"""The numbers of a step agree, but its units do not.

A step is left unchecked where a rate may be implied, as the "per hour" is in 3 hours × 20 dollars = 60 dollars.
"""

from __future__ import annotations

from symreg.checking.judging import links
from symreg.notation import tree
from symreg.notation.tree import Node

FAULTY = (r"So $3 \text{ hours} = 3 \text{ metres}$.",)
SOUND = (r"So $3 \text{ hours} \times 20 \text{ dollars} = 60 \text{ dollars}$.",)


def is_evident(left: Node, right: Node) -> bool:
    """Whether no unit can have been left out."""
    units = {part.unit for part in tree.walk(left) if isinstance(part, tree.Quantity)}
    is_plain = len(units) == 1 or (all(unit.is_physical for unit in units) and tree.contains(left, tree.Quotient))
    return is_plain and links.judge(links.without_units(left), links.without_units(right), "=").verdict.passes
