"""Second readings of prose that symreg cannot try, so that a mismatch under the first shows nothing.

Those that hold even for a formula put to ``check()`` are in ``checking.judging.ambiguity``.
"""

from __future__ import annotations

from collections.abc import Sequence

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.checking.chains import is_lone_number
from symreg.checking.judging.ambiguity import neighbouring_factors, operands
from symreg.manuscripts.claims.claim import EQUALS, Claim
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_OPERATORS = ("E", "D", "plim", "lim", "Lim")


def why_shorthand(claim: Claim) -> str | None:
    """Notation that has a meaning, but that authors more often use to save writing."""
    for part in tree.walk(tree.Tuple(claim.sides)):
        if isinstance(part, tree.Integral) and part.children[0] is tree.ONE:
            return "its integrand may be left out"
        if isinstance(part, tree.Comparison) and "=" in part.relations and not tree.names(part):
            return "the '=' in its brackets may note a partial result"
    has_no_subject = claim.chain.statement.sides[0] is None and claim.at == 1
    is_listed = has_no_subject and claim.sign not in EQUALS and all(map(is_lone_number, claim.sides))
    return "it may list two conditions" if is_listed else None


def why_unread(left: Node, right: Node) -> str | None:
    """Letters that may be no plain variables, as the p of p(2) and the C of x² + C."""
    parts = list(tree.walk(tree.Tuple((left, right))))
    if head := _applied(left, right, parts):
        return f"{head} may be a function"
    if operator := next((name for name in _OPERATORS if operands(left, name) and operands(right, name)), None):
        return f"{operator} may be an operator"
    first, second = operands(left, "d"), operands(right, "d")
    ratios = (part.children for part in parts if isinstance(part, tree.Quotient))
    is_derivative = any("d" in tree.names(top) and operands(bottom, "d") for top, bottom in ratios)
    if is_derivative or (first and second and first != second):
        return "it may hold differentials"
    angles = [part for part in parts if isinstance(part, tree.Function) and part.name in ("sin", "cos", "tan")]
    if any(tree.Constant("pi") in tree.walk(angle) and len(tree.names(angle)) > 1 for angle in angles):
        return "it may hold at whole numbers of periods"
    if all(map(_ends_in_constant, (left, right))) and not {"A", "B"} & set(tree.names(left, right)):
        return "C may be a constant that absorbs the difference"
    if _has_variance_of_error(left) != _has_variance_of_error(right):
        return "the errors' variance may not be σ²"
    return None


def _applied(left: Node, right: Node, parts: Sequence[Node]) -> str | None:
    """The p of p(2) or p(x), and the f of a whole side f(x + 1), if f is always before a bracket."""
    applied = [
        (head, own)
        for head, own in neighbouring_factors(left, right)
        if isinstance(head, tree.Name | tree.Constant) and isinstance(own, tree.Group)
    ]
    heads = [head for head, _ in applied]
    for head, bracket in applied:
        is_side = (head, bracket) in (tuple(tree.factors_of(side)) for side in (left, right))
        is_lone = isinstance(tree.unsigned(bracket.inner)[1], tree.Name | tree.Number)
        takes_values = isinstance(head, tree.Name) and names.looks_like_coefficient(head.id)
        if (is_lone and (is_side or not takes_values)) or (is_side and heads.count(head) == parts.count(head)):
            return printing.text(head)
    return None


def _ends_in_constant(side: Node) -> bool:
    lasts = [tree.unsigned(part.terms[-1])[1] for part in tree.walk(side) if isinstance(part, tree.Sum)]
    return tree.Name("C") in lasts and list(tree.walk(side)).count(tree.Name("C")) == 1


def _has_variance_of_error(side: Node) -> bool:
    subjects = (call.arguments[0] for call in operators.moments_in(side) if call.head != "E")
    return any(isinstance(own, tree.Name) and letters.stem(own.id) == letters.ERROR for own in subjects)
