"""Read a chain in prose, where '=' also defines, hypothesises and poses equations.

A false alarm costs an author more than a miss does, so doubt never gives ``wrong``.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from symreg.algebra import samples
from symreg.algebra.evaluation import rounding_places
from symreg.checking import doubts, labels
from symreg.checking.chains import Chain, Link, is_lone_number
from symreg.checking.context import REMEMBERED
from symreg.checking.links import is_numeric, judge, without_units
from symreg.checking.substitution import judge_evaluation
from symreg.checking.verdicts import Finding, Verdict, doubted, unchecked
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_EQUALS = ("=", "≈")
_SENTENCE = 40  # characters within which a stated value belongs to a formula


def _is_statistic(node: Node) -> bool:
    own = tree.names(node)
    return tree.contains(node, tree.Series) or any(samples.is_mean(n) or samples.centred_letters(n) for n in own)


def _data(*nodes: Node) -> frozenset[str]:
    """The letters of the variables, with x for x_i and x̄, and both x and y for Sxy."""
    own = (samples.centred_letters(name) or [names.parts(name).stem] for name in tree.names(*nodes))
    return frozenset(stem for stems in own for stem in stems) - set("nNij")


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
        if finding and finding.counterexample:
            finding = doubted(finding, self.constraint_on(sides))
        return None if sign not in _EQUALS and finding and finding.verdict is Verdict.UNCHECKED else finding

    def readings(self, at: int) -> Iterator[Link]:
        if self.statement.is_hypothesis:
            return
        yield self.link(at, with_names=False)
        if self.context.definitions:
            yield (newest := self.link(at))
            has_older = any(len(known) > 1 and known[0] in newest.used for known in self.context.definitions.values())
            yield from (self.link(at, age=age) for age in range(1, REMEMBERED if has_older else 1))

    def constraint_on(self, sides: list[Node]) -> str | None:
        """After Σx = 0 or x̄ = 0, the x are no longer any numbers."""
        stems = _data(*sides)
        is_bound = any(map(_is_statistic, sides)) and any(own <= stems for _, own in self.context.constraints)
        return "it may rest on the value that the text has given to a sum or a mean" if is_bound else None

    def record(self) -> None:
        super().record()
        self.record_result()
        if [relation.sign for relation in self.relations] != ["="]:
            return
        side, value = self.sides
        if (is_lone_number(value) or value == samples.N) and _is_statistic(side) and (stems := _data(side)):
            finding = self.guarded(0)
            if finding is None or not finding.verdict.passes:
                self.context.constraints += ((self.context.place, stems),)

    def record_result(self) -> None:
        """A later line may use the value that this one rounded, or the one before its inputs were rounded."""
        if len(self.sides) < 2 or any(relation.sign not in _EQUALS for relation in self.relations):
            return
        result = tree.unsigned(without_units(self.sides[-1]))[1]
        if not isinstance(result, tree.Number) or rounding_places(result) is None:
            return
        at = len(self.sides) - 1
        while at > 0 and (at - 1) in self.sound and is_numeric(self.sides[at - 1]):
            at -= 1
        kinds = (tree.Quantity, tree.Percent, tree.PlusMinus, tree.Tuple, tree.Matrix)
        if at < len(self.sides) - 1 and not tree.contains(self.sides[at], *kinds):
            self.context.record_result(result, tree.Function("abs", (self.sides[at],)))

    def from_earlier_result(self, finding: Finding, link: Link) -> Finding:
        if finding.verdict is not Verdict.WRONG or link.sign not in _EQUALS or is_lone_number(link.left):
            return finding
        left = self.context.with_working(link.left)
        if left == link.left or replace(link, left=left).judged().verdict in (Verdict.WRONG, Verdict.UNCHECKED):
            return finding
        return replace(finding, verdict=Verdict.LOOSE, message=f"{finding.message}; it may come from unrounded values")

    def judged(self, at: int) -> Finding | None:
        left, right = self.sides[at : at + 2]
        if is_numeric(left) and is_numeric(right):
            finding = self.of_numbers(at)
            return (self.of_unlabelled_line() if at == 0 and finding and finding.verdict.passes else None) or finding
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
        link = self.link(at, with_names=False)
        finding = self.from_earlier_result(link.judged(), link)
        return doubted(finding, self.shorthand(at, finding) if finding.verdict is Verdict.WRONG else None)

    def shorthand(self, at: int, finding: Finding) -> str | None:
        """The habit of writing, if any, under which a false line of arithmetic says something true."""
        left, right = self.sides[at : at + 2]
        parts = [part for side in (left, right) for part in tree.walk(side)]
        if tree.Constant("pi") in parts or (tree.Constant("e") in parts and self.context.find(tree.Name("e"))):
            return "π may be a probability here, or e a residual"
        plain = [without_units(side) for side in (left, right)]
        if finding.is_about_units:
            units = {part.unit for part in tree.walk(left) if isinstance(part, tree.Quantity)}
            is_plain = len(units) == 1 or (
                all(unit.is_physical for unit in units) and tree.contains(left, tree.Quotient)
            )
            return (
                None
                if is_plain and judge(plain[0], plain[1], "=").verdict.passes
                else "a rate or a 'per' may be implied"
            )
        has_unit = [tree.contains(side, tree.Quantity, tree.Percent) for side in (left, right)]
        if (
            is_lone_number(left)
            and has_unit == [False, True]
            and doubts.is_multiple(plain[0], plain[1], (10**3, 10**6, 10**9))
        ):
            return "the left side may be in thousands or millions"
        if len(self.sides) == 2 and all(map(is_lone_number, (left, right))) and has_unit == [True, False]:
            return (
                None
                if doubts.is_multiple(plain[0], plain[1], (10, 100, Fraction(1, 10)))
                else "the '=' may only label a value"
            )
        if any(tree.contains(side, tree.Percent) for side in self.sides[at + 2 :]) and doubts.is_multiple(
            left, right, (100,)
        ):
            return "it may be on its way to a percentage"
        last = tree.factors_of(right)[-1]
        is_aside = (
            isinstance(last, tree.Group) and isinstance(last.inner, tree.Number) and len(tree.factors_of(right)) == 2
        )
        if is_aside and judge(left, tree.factors_of(right)[0], "=").verdict is not Verdict.WRONG:
            return "the number in brackets may be a label or a standard error"
        return None

    def of_unlabelled_line(self) -> Finding | None:
        """A line such as 12 + 3(4) - 0.5(4) = 22, which has just the coefficients of a model above it."""
        findings = []
        for key, known in self.context.definitions.items() if isinstance(self.sides[0], tree.Sum) else ():
            for definition in known if isinstance(key, tree.Call) else ():
                found = judge_evaluation(definition.formula, self.sides[0], "=")
                if found and found.is_whole and not found.disagreements and found.agreements >= 3:
                    findings.append((found.finding, definition))
        if not findings or any(finding.verdict is not Verdict.WRONG for finding, _ in findings):
            return None
        self.used = (findings[-1][1],)
        return findings[-1][0]

    def confirmed(self, at: int) -> Finding | None:
        """A link that is a step only if it happens to be an identity."""
        link = self.link(at, with_names=False)
        if not labels.stems(link.left) & labels.stems(link.right):
            return None
        finding = doubts.judged_kindly(link)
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
            isinstance(left, tree.Call) and not doubts.is_general(left)
        )
        if not is_numeric(newest.left) and is_numeric(right) and (finding := self.at_stated_values(newest)):
            return finding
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

    def at_stated_values(self, link: Link) -> Finding | None:
        """As in 'at x = 4, ŷ = 14', where the same sentence gives every predictor of a fitted equation."""
        variables = tree.names(link.left)
        stated = self.context.stated(variables, _SENTENCE)
        if len(stated) < len(variables):
            return None
        finding = replace(link, left=tree.substitute(link.left, stated)).judged()
        is_only_model = link.used[0].is_fitted and len(self.context.definitions.get(self.sides[0], ())) == 1
        if not (finding.verdict.passes or (is_only_model and is_lone_number(link.right))):
            return None
        self.used = link.used
        place = ", ".join(f"{name} = {printing.text(tree.bare(value))}" for name, value in stated.items())
        return replace(finding, message=f"at {place}, {finding.message}")

    def against_definition(self, link: Link, *, is_value: bool) -> Finding | None:
        if is_numeric(link.left) and not is_value:
            return None  # the name had a value, and now has another
        finding = doubts.judged_kindly(link)
        if finding.verdict.passes or (is_numeric(link.left) and is_numeric(link.right)):
            return finding
        if evaluation := judge_evaluation(link.left, link.right, link.sign, link.conditions):
            return doubts.if_evident(evaluation, needs=2)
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
        link = doubts.with_shared_unknowns_named(self.link(at, with_names=False))
        finding = doubts.judged_kindly(link)
        if finding.verdict.passes or link.sign not in _EQUALS:
            return finding if finding.verdict.passes else None
        for other in dict.fromkeys(self.link(at, age=age) for age in range(REMEMBERED if link.used else 1)):
            if other != link and (found := doubts.judged_kindly(other)).verdict.passes:
                self.used = other.used
                return found
        self.used = link.used
        is_labelled = at > 0 and (self.has_label or tree.contains(self.sides[0], tree.Call))
        if len(self.sides) > 2 and (evaluation := judge_evaluation(link.left, link.right, link.sign, link.conditions)):
            evident = doubts.if_evident(evaluation, needs=1 if is_labelled else 2)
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
        if (
            doubt := doubts.why_no_rewriting(
                link.left, link.right, is_labelled=is_labelled, is_alone=len(self.sides) == 2
            )
        ) is None:
            return finding
        is_label = at == 0 and labels.is_label(link.left, link.right)
        if is_label or len(self.sides) == 2 or labels.is_simple(self.sides[at + 1]):
            return None
        return finding if finding.verdict is Verdict.UNCHECKED else unchecked(doubt)

    def defines(self, formula: Node) -> bool:
        if self.statement.is_hypothesis or isinstance(formula, tree.Unreadable):
            return False
        label = tree.bare(self.sides[0])
        if isinstance(label, tree.Call) and not doubts.is_general(label):
            return False
        if set(tree.names(label)) & set(tree.names(formula)) and isinstance(label, tree.Name):
            return False
        known = self.context.find(tree.ungrouped(label))
        return not (known and (known.is_firm or (is_numeric(formula) and not is_numeric(known.formula))))
