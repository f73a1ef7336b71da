"""A formula is solved wrongly for another of its symbols.

An equation with just the symbols of one shortly before it is confirmed if it follows from that one. It is reported if
it does not, but would after one edit: a fraction upside down, a sign, a square, a root, two symbols exchanged, or
a product for a quotient. For that it must come straight after the first, and one of the two must have a fraction, a
power or a function: a linear formula is as likely another model. This is a warning.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symreg.algebra.outcomes import Proved
from symreg.checking.verdicts import CheckedStep, Finding, Verdict
from symreg.errors import Span
from symreg.manuscripts.claims import stance
from symreg.manuscripts.copies import solving
from symreg.manuscripts.copies.solving import Equation
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.observations import guarded, observed, suspected
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

FAULTY = (
    r"The margin is $m = z s / \sqrt{n}$. So we need $n = z s^2 / m^2$.",
    r"Since $u = (x - a)/b$, we have $x = a + u/b$.",
)
SOUND = (r"The margin is $m = z s / \sqrt{n}$. So we need $n = (z s / m)^2$.",)

_REMEMBERED = 12  # equations
_STRAIGHT_AFTER = 3  # formulas
_LARGEST = 50  # parts of an equation
_ALGEBRA = frozenset(
    {tree.Name, tree.Number, tree.Constant, tree.Group, tree.Sum, tree.Negative, tree.Product, tree.Quotient}
    | {tree.Power, tree.Function, tree.Call, tree.Series}
)


@dataclass(frozen=True)
class _Stated:
    formula: Formula
    sign: Span
    left: Node
    right: Node
    variables: frozenset[str]
    chain: Span

    @cached_property
    def equation(self) -> Equation:
        return solving.in_symbols(self.left, self.right)


def in_document(document: Document) -> Iterator[CheckedStep]:
    recent: deque[_Stated] = deque(maxlen=_REMEMBERED)
    for formula in document.formulas:
        if recent and recent[0].formula.section != formula.section:
            recent.clear()
        yield from guarded(_in_formula(formula, recent))


def _in_formula(formula: Formula, recent: deque[_Stated]) -> Iterator[CheckedStep]:
    for stated in _stated(formula):
        alike = [own for own in recent if own.variables == stated.variables and own.chain is not stated.chain]
        recent.appendleft(stated)
        if alike and (found := _judged(stated, alike)):
            yield found


def _stated(formula: Formula) -> Iterator[_Stated]:
    """The first side of each chain with each later one, where both are the algebra of numbers."""
    if "=" not in formula.span.text:
        return
    for statement in formula.statements:
        left, *others = statement.sides
        for relation, right in zip(statement.relations, others, strict=True):
            if relation.sign != "=" or relation.conditions or statement.is_hypothesis or not (left and right):
                break
            if left.kinds | right.kinds <= _ALGEBRA and (left.children or right.children):
                variables = frozenset(tree.names(left, right))
                if len(variables) > 1:
                    yield _Stated(formula, relation.span, left, right, variables, statement.span)


def _judged(stated: _Stated, alike: Sequence[_Stated]) -> CheckedStep | None:
    if tree.size(stated.left, stated.right) > _LARGEST or _may_hold_matrices(stated):
        return None
    apart = []
    others = (own for own in alike if own.left != stated.left and own.right != stated.right)
    for earlier in (own for own in others if tree.size(own.left, own.right) <= _LARGEST):
        original, copy = earlier.equation, stated.equation
        if original.symbols != copy.symbols or original.left == copy.left or original.right == copy.right:
            continue
        match solving.agree(original, copy):
            case True:
                proof = solving.proof(original, copy)
                return _confirmed(stated, earlier, proof) if proof else None
            case False:
                apart.append(earlier)
    return _faulted(stated, apart[0]) if apart else None


def _may_hold_matrices(stated: _Stated) -> bool:
    """Whether a name is bold, or a capital has an inverse."""
    if any({"bm", "vec"} & set(names.parts(name).accents) for name in stated.variables):
        return True
    powers = (part for side in (stated.left, stated.right) for part in tree.walk(side) if isinstance(part, tree.Power))
    inverted = tree.names(*(power.base for power in powers if tree.rational(power.exponent) == -1))
    return any(name[0].isupper() for name in inverted)


def _confirmed(stated: _Stated, earlier: _Stated, proof: Proved) -> CheckedStep:
    finding = Finding(Verdict.EXACT, "it is an earlier formula, rearranged").assuming(proof.assumptions)
    sides = printing.text(stated.left), printing.text(stated.right)
    return observed(stated.sign, finding, against=earlier.sign, sides=sides)


def _faulted(stated: _Stated, earlier: _Stated) -> CheckedStep | None:
    original, copy = earlier.equation, stated.equation
    is_linear = not any(tree.contains(own.right, tree.Quotient, tree.Power, tree.Function) for own in (original, copy))
    is_far = stated.formula.number - earlier.formula.number > _STRAIGHT_AFTER
    if is_linear or is_far or stance.why_disowned(earlier.formula.sentence):
        return None
    if not (found := solving.mended(original, copy)):
        return None
    edit, right = found
    form = f"{printing.text(right.left)} = {printing.text(right.right)}".replace("`", "")
    message = f"it disagrees with an earlier formula, which gives {form}; likely cause: {edit.cause}"
    return suspected(stated.sign, message, against=earlier.sign)
