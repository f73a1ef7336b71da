"""Read a chain in prose, where '=' also defines, hypothesises and poses equations.

A false alarm costs an author more than a miss does, so doubt never gives ``wrong``.
"""

from __future__ import annotations

from functools import cached_property

from symreg.algebra import polynomials
from symreg.checking import labels
from symreg.checking.chains import Chain, Link, is_lone_number
from symreg.checking.context import REMEMBERED
from symreg.checking.links import is_numeric, judge
from symreg.checking.substitution import Evaluation, judge_evaluation
from symreg.checking.verdicts import Finding, Verdict, doubted, unchecked
from symreg.notation import names, tree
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
            sign not in _EQUALS or any(map(labels.is_simple, sides)) or self.statement.sides[at] is None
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
            return self.confirmed(at, with_names=False)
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

    def confirmed(self, at: int, *, with_names: bool) -> Finding | None:
        finding = _judged_kindly(self.link(at, with_names=with_names))
        return finding if finding.verdict.passes else None

    def of_named(self, at: int) -> Finding | None:
        """A name, function value, mean or derivative on the left is a claim only if it has a definition."""
        left, right = tree.bare(self.sides[at]), self.sides[at + 1]
        link = self.link(at)
        if link.left == self.sides[at] or tree.bare(link.left) == left or link.sign not in _EQUALS:
            return self.confirmed(at, with_names=False)
        if link.used and all(definition.is_firm for definition in link.used):
            return self.claimed(at, is_defined=True)
        is_value = isinstance(left, tree.Derivative | tree.At) or (
            isinstance(left, tree.Call) and not _has_plain_arguments(left)
        )
        if not is_value and (not is_numeric(right) or is_lone_number(right)):
            return None  # a new definition, or a value
        findings = []
        for age in range(REMEMBERED):
            finding = self.against_definition(
                self.link(at, age=age), self.link(at, with_names=False, age=age), is_value=is_value
            )
            if finding and finding.verdict.passes:
                return finding
            findings.append((finding, self.used))
        finding, self.used = next(
            (each for each in findings if each[0] and each[0].verdict is Verdict.LOOSE), findings[0]
        )
        return finding

    def against_definition(self, link: Link, plain: Link, *, is_value: bool) -> Finding | None:
        formula = plain.left if plain.used else self.formula_of_name(plain, link)
        right = plain.right
        self.used = plain.used or link.used[:1]
        if is_numeric(formula) and not is_value:
            return None  # the name had a value, and now has another
        finding = _judged_kindly(Link(formula, right, link.sign, link.conditions))
        if finding.verdict.passes or (is_numeric(formula) and is_numeric(right)):
            return finding
        if evaluation := judge_evaluation(formula, right, link.sign, link.conditions):
            return _if_evident(evaluation, needs=2)
        if is_numeric(right) or not is_value:
            return None
        is_about_it = set(tree.names(right)) <= set(tree.names(formula, *(used.formula for used in self.used)))
        return doubted(finding, None if is_about_it else "it holds names that the definition does not")

    def formula_of_name(self, plain: Link, link: Link) -> Node:
        """A name's own formula, without the values that the prose has given to the names in it."""
        return link.used[0].formula if link.used else plain.left

    def of_formulas(self, at: int) -> Finding | None:
        link = self.link(at, with_names=False)
        finding = _judged_kindly(link)
        if finding.verdict.passes or link.sign not in _EQUALS:
            return finding if finding.verdict.passes else None
        for age in range(REMEMBERED if link.used else 1):
            if (other := _judged_kindly(self.link(at, age=age))).verdict.passes:
                return other
        self.used = link.used
        is_labelled = at > 0 and (self.has_label or tree.contains(self.sides[0], tree.Call))
        if (evaluation := judge_evaluation(link.left, link.right, link.sign, link.conditions)) and len(self.sides) > 2:
            found = _if_evident(evaluation, needs=1 if is_labelled else 2)
            if found and (found.verdict.passes or is_labelled):
                return found
        if link.used and is_numeric(link.left) and is_numeric(link.right):
            return finding
        if link.used and tree.names(link.right) and set(tree.names(link.right)) <= set(tree.names(link.left)):
            is_function_of_it = not any(
                tree.contains(side, tree.Call, tree.Derivative) for side in (link.left, link.right)
            )
            if is_function_of_it and not tree.contains(self.sides[at + 1], tree.Call):
                return finding
        if (doubt := _why_no_rewriting(link.left, link.right, is_labelled=is_labelled)) is None:
            return finding
        is_label = at == 0 and labels.is_label(link.left, link.right)
        if is_label or len(self.sides) == 2 or is_lone_number(link.right) or labels.is_simple(self.sides[at + 1]):
            return None
        return finding if finding.verdict is Verdict.UNCHECKED else unchecked(doubt)

    def defines(self, formula: Node) -> bool:
        if self.statement.is_hypothesis or isinstance(formula, tree.Unreadable):
            return False
        label = tree.bare(self.sides[0])
        if isinstance(label, tree.Call) and not _has_plain_arguments(label):
            return False
        if set(tree.names(label)) & set(tree.names(formula)) and isinstance(label, tree.Name):
            return False
        known = self.context.find(tree.ungrouped(label))
        return not (known and (known.is_firm or (is_numeric(formula) and not is_numeric(known.formula))))


def _has_plain_arguments(call: tree.Call) -> bool:
    """Whether a function is written as it would be in its definition, as m(x) is and m(2) is not."""
    arguments = call.given or call.arguments
    return not call.primes and all(isinstance(argument, tree.Name) for argument in arguments)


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


def _is_root(node: Node) -> bool:
    is_fractional = isinstance(node, tree.Power) and tree.whole_number(node.exponent) is None
    return is_fractional or (isinstance(node, tree.Function) and node.name == "sqrt")


def _if_evident(evaluation: Evaluation, *, needs: int) -> Finding | None:
    """A line is faulted as a substitution only if it is plainly one into this very formula."""
    if evaluation.finding.verdict.passes:
        return evaluation.finding
    if evaluation.is_whole and evaluation.disagreements <= 1 and evaluation.agreements >= needs:
        return evaluation.finding
    return None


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
    return "it may be an equation to solve"
