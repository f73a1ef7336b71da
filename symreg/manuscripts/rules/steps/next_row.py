r"""A row does not follow from the row above it.

Two kinds of row are compared: one that repeats the label above it and is simpler, and one that solves a linear
equation further. Rows that a word such as "or" parts are alternatives.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.proof import identities, polynomials
from symreg.checking import chain_labels
from symreg.checking.chains import is_lone_number, source_of
from symreg.checking.judging.arithmetic import is_numeric, is_rounded_up
from symreg.checking.judging.links import judge
from symreg.checking.verdicts import CheckedStep, Verdict
from symreg.manuscripts.claims.claim import EQUALS
from symreg.notation import tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

FAULTY = (r"\begin{align} 3x + 4 &= 40 \\ 3x &= 44 \end{align}", r"$$T = 6 \cdot 7 + 8$$ $$T = 58$$")
SOUND = (r"\begin{align} x + y &= 10 \\ x - y &= 2 \end{align}",)


def steps(above: Statement, row: Statement, judged: Callable[[Statement], Iterable[CheckedStep]]) -> list[CheckedStep]:
    """``judged`` gives the steps of a chain that stands on its own."""
    first, second = ([side for side in each.sides if side is not None] for each in (above, row))
    is_read = not any(side is None or isinstance(side, tree.Unreadable) for side in above.sides + row.sides)
    are_equations = all(own.sign in EQUALS and not own.conditions for own in above.relations + row.relations)
    if above.is_hypothesis or not (is_read and are_equations and above.relations and row.relations):
        return []
    if first[0] == second[0] and chain_labels.is_simple(first[0]):
        link = Statement((first[-1], second[1]), row.relations[:1], row.span)
        found = list(judged(link)) if _is_simpler(first[-1], second[1]) else []
    else:
        found = list(filter(None, [_solved_further(first, second, row, above)])) if len(first) == 2 else []
    return [replace(step, definition=above.span, finding=replace(step.finding, rule="next-row")) for step in found]


def _is_simpler(earlier: Node, later: Node) -> bool:
    if is_numeric(earlier) and is_numeric(later):
        return not is_lone_number(earlier) and _size(later) < _size(earlier)
    terms = polynomials.like_terms(earlier)
    is_untidy = terms is not None and (len(terms) != len(tree.terms_of(earlier)) or tree.contains(earlier, tree.Group))
    return is_untidy and set(tree.names(earlier)) == set(tree.names(later))


def _size(node: Node) -> int:
    return sum(isinstance(part, tree.Number) for part in tree.walk(node))


def _solved_further(first: list[Node], second: list[Node], row: Statement, above: Statement) -> CheckedStep | None:
    """Two linear equations in one and the same unknown, one under the other, must have one solution."""
    unknowns = tree.names(*first)
    parts = (*first, *second[:2])
    if len(unknowns) != 1 or tree.names(*second[:2]) != unknowns or any(map(chain_labels.is_simple, first)):
        return None
    if any(
        tree.contains(side, tree.Call, tree.Derivative, tree.Series, tree.Quantity, tree.PlusMinus) for side in parts
    ):
        return None
    before, after = (identities.solve_for_one(own[0], own[1], unknowns) for own in (first, second))
    if before is None or after is None:
        return None
    is_solved = isinstance(second[0], tree.Name) and is_numeric(second[1])
    finding = judge(before[1], second[1] if is_solved else after[1], row.relations[0].sign)
    count = tree.whole_number(second[1]) if is_solved and finding.verdict is Verdict.WRONG else None
    if count and is_rounded_up(intervals.middle(evaluate(before[1])), count):
        finding = replace(finding, verdict=Verdict.LOOSE, message=f"{finding.message}; the result was rounded up")
    if finding.verdict is Verdict.EXACT:
        message = "it has the same solution as the equation above"
    else:
        message = finding.message.replace("the left side", f"{unknowns[0]} in the equation above").replace(
            "the right side", "here it"
        )
    finding = replace(finding, message=message, sides=None)
    return CheckedStep(source_of(second[0]), "=", source_of(second[1]), row.relations[0].span, finding, above.span)
