"""Judge one link of a chain, once its definitions have been put in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumptions
from symreg.algebra.matrices import roles
from symreg.algebra.matrices.entries import Entries, shape
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.other_readings import Fault
from symreg.checking.judging.quantities import judge_quantities
from symreg.checking.verdicts import Finding, Verdict, best, doubted, unchecked, worst
from symreg.notation import tree
from symreg.notation.tree import Node

_ORDERS = {"<": "≤", "≤": "≤", ">": "≥", "≥": "≥"}  # each with its weak form


def judge(left: Node, right: Node, sign: str, assumptions: Assumptions = NO_ASSUMPTIONS) -> Finding:
    if any(tree.contains(side, tree.PlusMinus, tree.Tuple) for side in (left, right)):
        return _judge_several(left, right, sign, assumptions)
    try:
        if any(tree.contains(side, tree.Matrix) for side in (left, right)):
            return _judge_entries(left, right, sign, assumptions)
        finding = judge_quantities(left, right, sign, assumptions)
        is_settled = finding.verdict.passes or finding.verdict is Verdict.UNCHECKED
        return finding if is_settled else Fault(finding, left, right, sign, assumptions).reconsidered()
    except UndefinedError as error:
        return unchecked(f"a side has no value: {error}")
    except UndecidedError as error:
        return unchecked(str(error))


def _judge_entries(left: Node, right: Node, sign: str, assumptions: Assumptions) -> Finding:
    """Matrices that are written out are compared entry by entry."""
    if (found := roles.roles_in(left, right, assumptions)) and not found.matrices.isdisjoint(tree.names(left, right)):
        return unchecked("it mixes matrices that are written out with ones that are only named")
    counts = _with_binomials(left), _with_binomials(right)
    is_count = not any(tree.contains(side, tree.Matrix, tree.Transpose) for side in counts)
    if is_count and tree.contains(left, tree.Matrix) != tree.contains(right, tree.Matrix):
        columns = [part for side in (left, right) for part in tree.walk(side) if isinstance(part, tree.Matrix)]
        if not all(column.has_round_brackets for column in columns):
            return unchecked("the column could be a vector or a binomial coefficient")
        return judge(*counts, sign, assumptions)
    entries = Entries(exact=False)
    first, second = entries.of(left), entries.of(right)
    first, second = entries.like(first, second), entries.like(second, first)
    if shape(first) != shape(second):
        both = " and the right is ".join("{} × {}".format(*shape(rows)) for rows in (first, second))
        is_certain = is_numeric(left) and is_numeric(right)
        verdict = Verdict.EXACT if sign == "≠" else Verdict.WRONG
        return Finding(verdict, f"the left side is {both}") if is_certain else unchecked("a name may be a matrix")
    if sign in _ORDERS and shape(first)[0] == shape(first)[1] > 1:
        return unchecked("square matrices may be ordered entry by entry, or by whether their difference is definite")
    findings = [
        replace(
            finding, message=finding.message if finding.verdict.passes else f"in row {j}, column {k}, {finding.message}"
        )
        for j, rows in enumerate(zip(first, second, strict=True), 1)
        for k, pair in enumerate(zip(*rows, strict=True), 1)
        for finding in [judge(*pair, sign, assumptions)]
    ]
    whole = best(findings) if sign == "≠" else worst(findings)
    if sign == "≠" and whole.verdict is Verdict.WRONG:
        whole = replace(whole, message="the two sides are equal in every entry")
    if sign in ("<", ">") and any(own.verdict.passes for own in findings):
        is_weakly_so = _judge_entries(left, right, _ORDERS[sign], assumptions).verdict.passes
        whole = doubted(whole, "it may mean that only some entries differ" if is_weakly_so else None)
    return doubted(whole, "a name may be a matrix" if any(map(roles.is_capital, tree.names(left, right))) else None)


def _with_binomials(node: Node) -> Node:
    """Read a column of two whole numbers as 'n choose k', which some authors type so."""
    if isinstance(node, tree.Matrix) and (node.columns, len(node.entries)) == (1, 2):
        total, chosen = map(tree.whole_number, node.entries)
        return tree.Function("binomial", node.entries) if total and chosen in range(total + 1) else node
    return node.map(_with_binomials)


def without_units(node: Node) -> Node:
    return without_units(node.value) if isinstance(node, tree.Quantity) else node.map(without_units)


def _with_sign(node: Node, sign: int) -> Node:
    if isinstance(node, tree.PlusMinus):
        return node.operand if sign > 0 else tree.Negative(node.operand)
    return node.map(lambda child: _with_sign(child, sign))


def _members(node: Node) -> list[Node] | None:
    """The values that an interval, a pair or a ± stands for."""
    inner = tree.bare(node.value if isinstance(node, tree.Quantity) else node)
    ends = re.fullmatch(r"(\d{1,3}),(\d{3}(?:\.\d+)?)", inner.span.text) if inner.span else None
    if ends and isinstance(node, tree.Group):  # (105,145) is no number in the thousands here
        members: list[Node] = [tree.Number(Fraction(end), len(end.partition(".")[2])) for end in ends.groups()]
    elif isinstance(inner, tree.Tuple):
        members = [replace(node, value=item) if isinstance(node, tree.Quantity) else item for item in inner.items]
    elif sum(isinstance(part, tree.PlusMinus) for part in tree.walk(node)) == 1:
        members = [_with_sign(node, -1), _with_sign(node, 1)]
    else:
        return None
    return None if any(tree.contains(member, tree.PlusMinus, tree.Tuple) for member in members) else members


def may_be_another_interval(margin: Node, interval: Node) -> bool:
    """Whether the ends after an arrow need not be those of the ± before it: neither is, or one stops at 0 or 1."""
    firsts, seconds = _members(margin) or [], _members(interval) or []
    missed = [end for own, end in zip(firsts, seconds, strict=False) if judge(own, end, "≈").verdict is Verdict.WRONG]
    bounds = (tree.ZERO, tree.ONE, tree.Negative(tree.ONE), tree.Percent(tree.ZERO), tree.Percent(tree.number(100)))
    return len(missed) > 1 or any(end in bounds for end in missed)


def _centre_and_margin(node: Node) -> list[Node] | None:
    *centre, margin = tree.terms_of(tree.bare(node))
    return [tree.summed(centre), margin.operand] if isinstance(margin, tree.PlusMinus) and _members(node) else None


def _judge_several(left: Node, right: Node, sign: str, assumptions: Assumptions) -> Finding:
    def pairwise(firsts: list[Node], seconds: list[Node], labels: Sequence[str]) -> Finding:
        findings = [judge(first, second, sign, assumptions) for first, second in zip(firsts, seconds, strict=True)]
        found = worst(findings)
        return (
            found
            if found.verdict.passes
            else replace(
                found, message=f"{labels[[each.verdict for each in findings].index(found.verdict)]}: {found.message}"
            )
        )

    if sign not in ("=", "≈"):
        return unchecked("a side has several values")
    if (firsts := _centre_and_margin(left)) and (seconds := _centre_and_margin(right)):
        return pairwise(firsts, seconds, ("the centre", "the margin"))
    margins = [side.operand if isinstance(side, tree.PlusMinus) else side for side in (left, right)]
    if all(is_numeric(side) and not tree.contains(side, tree.PlusMinus, tree.Tuple) for side in margins):
        sizes = tree.Function("abs", (margins[0],)), tree.unsigned(margins[1])[1]
        return judge(*sizes, sign)
    firsts, seconds = _members(left), _members(right)
    if firsts is None or seconds is None or len(firsts) != len(seconds):
        return unchecked("the sides do not stand for the same number of values")
    if not any(tree.contains(side, tree.PlusMinus) for side in (left, right)):
        return pairwise(firsts, seconds, [f"value {k + 1}" for k in range(len(firsts))])
    labels = ("the lower end", "the upper end")
    finding = pairwise(firsts, seconds, labels)
    return finding if finding.verdict.passes else best([finding, pairwise(firsts, seconds[::-1], labels)])
