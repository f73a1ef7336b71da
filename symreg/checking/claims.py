"""Read a chain in prose, where '=' also defines, hypothesises and poses equations.

A false alarm costs an author more than a miss does, so doubt never gives ``wrong``.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from symreg.algebra import polynomials
from symreg.checking import causes, labels
from symreg.checking.chains import Chain, Link, is_lone_number
from symreg.checking.context import REMEMBERED
from symreg.checking.links import is_numeric, judge
from symreg.checking.substitution import Evaluation, judge_evaluation
from symreg.checking.verdicts import Finding, Verdict, doubted, unchecked
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_EQUALS = ("=", "≈")


class ProseChain(Chain):
    is_firm = False

    @cached_property
    def has_label(self) -> bool:
        return bool(self.relations) and labels.is_simple(self.sides[0])

    def guarded(self, at: int) -> Finding | None:
        sides, sign = self.sides[at : at + 2], self.relations[at].sign
        if self.statement.is_hypothesis and not all(map(is_numeric, sides)):
            return None
        is_readable = not any(isinstance(side, tree.Unreadable) for side in sides)
        if not is_readable and (
            sign not in _EQUALS
            or any(map(labels.is_simple, sides))
            or self.statement.sides[at] is None
            or (at == 0 and is_lone_number(sides[1]))
        ):
            return None
        if any(tree.contains(side, tree.Dots) for side in sides) and any(map(labels.is_simple, sides)):
            return None
        finding = super().guarded(at)
        return None if sign not in _EQUALS and finding and finding.verdict is Verdict.UNCHECKED else finding

    def judged(self, at: int) -> Finding | None:
        left, right = self.sides[at : at + 2]
        if is_numeric(left) and is_numeric(right):
            return self.of_numbers(at)
        if labels.is_simple(left) and (at == 0 or not self.link(at, with_names=False).used):
            return self.of_named(at)
        if labels.is_simple(right) and not self.link(at, with_names=False).used:
            return self.confirmed(at)
        return self.of_formulas(at)

    def of_numbers(self, at: int) -> Finding | None:
        sides = self.sides[at : at + 2]
        if at == 0 and tree.Constant("pi") == sides[0]:
            return None
        if (
            all(isinstance(side, tree.Number) and side.value < 10 and not side.places for side in sides)
            and sides[0] != sides[1]
        ):
            return None if len(self.sides) == 2 else self.link(at).judged()  # a code, or a contradiction on purpose
        finding = self.link(at, with_names=False).judged()
        has_pi = any(tree.Constant("pi") in tree.walk(side) for side in sides)
        return doubted(finding, "π may be a probability here" if has_pi else None)

    def confirmed(self, at: int) -> Finding | None:
        """A link that is a step only if it happens to be an identity."""
        link = self.link(at, with_names=False)
        if not set(tree.names(link.left)) & set(tree.names(link.right)):
            return None
        finding = _judged_kindly(link)
        return finding if finding.verdict.passes else None

    def subject(self, at: int, age: int) -> Link | None:
        """The link with its left side's own definition put in, but no values from the prose."""
        link = self.link(at, with_names=False, age=age)
        if link.used and not tree.contains(link.left, tree.Call, tree.Derivative):
            return link
        definition = self.context.find(tree.ungrouped(self.sides[at]), age)
        if definition is None and isinstance(self.sides[at], tree.Name) and self.link(at, age=age).used:
            definition = self.used[0]  # ŷ, where the model was written for y
        return replace(link, left=tree.Group(definition.formula), used=(definition,)) if definition else None

    def of_named(self, at: int) -> Finding | None:
        """A name, function value, mean or derivative on the left is a claim only if it has a definition."""
        left, right = tree.bare(self.sides[at]), self.sides[at + 1]
        newest = self.subject(at, 0) if self.relations[at].sign in _EQUALS else None
        if newest is None:
            return self.confirmed(at)
        if all(definition.is_firm for definition in newest.used):
            return self.claimed(at, is_defined=True)
        is_value = isinstance(left, tree.Derivative | tree.At) or (
            isinstance(left, tree.Call) and not _is_general(left)
        )
        if not is_value and (not is_numeric(right) or is_lone_number(right)):
            return None  # a new definition, or a value
        links = dict.fromkeys(filter(None, [newest, *(self.subject(at, age) for age in range(1, REMEMBERED))]))
        findings = [(self.against_definition(link, is_value=is_value), link) for link in links]
        for acceptable in ((Verdict.EXACT, Verdict.ROUNDED), (Verdict.LOOSE,), tuple(Verdict)):
            for finding, link in findings[: 1 if Verdict.WRONG in acceptable else None]:
                if finding and finding.verdict in acceptable:
                    self.used = link.used
                    return finding
        return None

    def against_definition(self, link: Link, *, is_value: bool) -> Finding | None:
        if is_numeric(link.left) and not is_value:
            return None  # the name had a value, and now has another
        finding = _judged_kindly(link)
        if finding.verdict.passes or (is_numeric(link.left) and is_numeric(link.right)):
            return finding
        if evaluation := judge_evaluation(link.left, link.right, link.sign, link.conditions):
            return _if_evident(evaluation, needs=2)
        if is_numeric(link.right) or not is_value:
            return None
        return doubted(finding, None if self.is_about_definition(link) else "its names are not the definition's")

    def is_about_definition(self, link: Link) -> bool:
        """Whether the right side speaks of what the definition does, and of nothing else."""
        defined = set(tree.names(link.left, *(used.formula for used in link.used)))
        missing = set(tree.names(link.left)) - set(tree.names(*self.sides))
        missing -= {name for used in link.used for name in used.parameters}
        return set(tree.names(link.right)) <= defined and all(map(names.looks_like_coefficient, missing))

    def of_formulas(self, at: int) -> Finding | None:
        link = _with_shared_unknowns_named(self.link(at, with_names=False))
        finding = _judged_kindly(link)
        if finding.verdict.passes or link.sign not in _EQUALS:
            return finding if finding.verdict.passes else None
        for other in dict.fromkeys(self.link(at, age=age) for age in range(REMEMBERED if link.used else 1)):
            if other != link and (found := _judged_kindly(other)).verdict.passes:
                self.used = other.used
                return found
        self.used = link.used
        is_labelled = at > 0 and (self.has_label or tree.contains(self.sides[0], tree.Call))
        if len(self.sides) > 2 and (evaluation := judge_evaluation(link.left, link.right, link.sign, link.conditions)):
            evident = _if_evident(evaluation, needs=1 if is_labelled else 2)
            if evident and (evident.verdict.passes or is_labelled):
                return evident
        if is_numeric(link.left) != is_numeric(link.right):
            return None  # values that are not given here, or an equation to solve
        is_resolved = bool(link.used) and not any(
            tree.contains(s, tree.Call, tree.Derivative) for s in (link.left, link.right)
        )
        is_one_sided = not tree.contains(self.sides[at + 1], tree.Call, tree.Derivative)
        if is_resolved and (is_numeric(link.left) or (is_one_sided and self.is_about_definition(link))):
            return finding
        if (doubt := _why_no_rewriting(link.left, link.right, is_labelled=is_labelled)) is None:
            return finding
        is_label = at == 0 and labels.is_label(link.left, link.right)
        if is_label or len(self.sides) == 2 or labels.is_simple(self.sides[at + 1]):
            return None
        return finding if finding.verdict is Verdict.UNCHECKED else unchecked(doubt)

    def defines(self, formula: Node) -> bool:
        if self.statement.is_hypothesis or isinstance(formula, tree.Unreadable):
            return False
        label = tree.bare(self.sides[0])
        if isinstance(label, tree.Call) and not _is_general(label):
            return False
        if set(tree.names(label)) & set(tree.names(formula)) and isinstance(label, tree.Name):
            return False
        known = self.context.find(tree.ungrouped(label))
        return not (known and (known.is_firm or (is_numeric(formula) and not is_numeric(known.formula))))


def _is_general(call: tree.Call) -> bool:
    """Whether a function is written as it would be in its definition, as m(x) is and m(2) is not."""
    arguments = call.given or call.arguments
    return call.head == "hat" or (not call.primes and all(isinstance(argument, tree.Name) for argument in arguments))


def _judged_kindly(link: Link) -> Finding:
    """Authors seldom say that a standard deviation is positive, or that a probability is below 1."""
    finding = link.judged()
    if finding.counterexample and any(
        tree.contains(side, tree.Function, tree.Power) for side in (link.left, link.right)
    ):
        roots = [part for side in (link.left, link.right) for part in tree.walk(side) if _is_root(part)]
        variables = [tree.Name(name) for name in tree.names(*roots)]
        for bounds in ((tree.ZERO,), (tree.ZERO, tree.ONE)) if variables else ():
            usual = [tree.Comparison((bounds[0], name, *bounds[1:]), ("<",) * len(bounds)) for name in variables]
            other = judge(link.left, link.right, link.sign, (*link.conditions, *usual))
            if other.verdict.passes and len(bounds) == 1:
                return Finding(other.verdict, f"the sides are equal where {', '.join(tree.names(*roots))} > 0")
            if not other.counterexample:
                return unchecked("it may hold under conditions that are not stated")
    return finding


def _with_shared_unknowns_named(link: Link) -> Link:
    """Where both sides hold just the same values of different unknown functions, each is one more variable."""
    first, second = (
        {tree.ungrouped(part) for part in labels.outermost_unknowns(side)} for side in (link.left, link.right)
    )
    heads = {part.head for part in first if isinstance(part, tree.Call)}
    if (
        not first
        or first != second
        or len(heads) < len(first)
        or tree.contains(tree.Sum((link.left, link.right)), tree.Series)
    ):
        return link

    def named(node: Node) -> Node:
        return tree.Name(printing.text(node)) if isinstance(node, tree.Call) else node.map(named)

    left, right = (named(tree.ungrouped(side)) for side in (link.left, link.right))
    inside = set(tree.names(*first))
    return link if inside & set(tree.names(left, right)) else replace(link, left=left, right=right)


def _is_root(node: Node) -> bool:
    is_fractional = isinstance(node, tree.Power) and tree.whole_number(node.exponent) is None
    return is_fractional or (isinstance(node, tree.Function) and node.name == "sqrt")


def _if_evident(evaluation: Evaluation, *, needs: int) -> Finding | None:
    """A line is faulted as a substitution only if it is plainly one into this very formula."""
    if evaluation.finding.verdict.passes:
        return evaluation.finding
    is_like = evaluation.agreements >= needs or (needs == 1 and evaluation.is_mirrored)
    return evaluation.finding if evaluation.is_whole and evaluation.disagreements <= 1 and is_like else None


def _why_no_rewriting(left: Node, right: Node, *, is_labelled: bool) -> str | None:
    """Why a mismatch between two formulas need be no error, or None if one was meant to rewrite the other."""
    if set(tree.names(left)) != set(tree.names(right)) or labels.is_simple(left) or labels.is_simple(right):
        return "it rests on a definition or a value that is not given here"
    if is_labelled:
        return None
    gap = polynomials.like_terms(tree.difference(left, right))
    unknowns = [name for name in tree.names(left) if not names.looks_like_coefficient(name)]
    if gap is not None and polynomials.is_polynomial(gap) and (len(gap) == 1 or len(unknowns) > 2):
        return None  # as an equation it would have no solution, or only zero
    return None if causes.is_one_edit_from_identity(left, right) else "it may be an equation to solve"
