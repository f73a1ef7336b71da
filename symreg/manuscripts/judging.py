"""Take each relation of a formula through the rules, and let a fault stand only if nothing explains it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from symreg.algebra.numeric.evaluation import rounding_places
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.checking import chain_labels
from symreg.checking.chains import Chain, Link, is_lone_number
from symreg.checking.givens.context import REMEMBERED, function_key
from symreg.checking.judging.ambiguity import neighbouring_factors
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.links import without_units
from symreg.checking.mending import slips
from symreg.checking.verdicts import CheckedStep, Finding, Verdict, doubted, unchecked
from symreg.errors import Span, UnitError
from symreg.manuscripts.claims import stance
from symreg.manuscripts.claims.claim import EQUALS, Claim, Form
from symreg.manuscripts.claims.evidence import Evidence
from symreg.manuscripts.facts import relations
from symreg.manuscripts.facts.store import Defined, InScope, Rounded
from symreg.manuscripts.readings import of_numbers, of_symbols, untried
from symreg.manuscripts.readings.reading import excuse
from symreg.manuscripts.rules.steps import (
    arithmetic,
    calculus,
    definition,
    identity,
    moments,
    next_row,
    substitution,
    units,
)
from symreg.manuscripts.sentences import Sentence
from symreg.notation import indices, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

_SHORT = 16  # nodes
_WORD = re.compile(r"(?<!\\)\b(?![Ss]o\b)[^\W\d_]")


def _by(rule: str, finding: Finding | None) -> Finding | None:
    return finding and (finding if finding.rule else replace(finding, rule=rule))


def _by_the_rules(claim: Claim) -> Finding | None:
    if claim.form is Form.NUMBERS:
        finding = arithmetic.judge(claim)
        used = claim.chain.used
        if finding.verdict.passes and (fault := substitution.into_a_model(claim)):
            return _by("substitution", fault)
        claim.chain.used = used
        return finding
    if claim.has_moments:
        return _by("moments", moments.judge(claim)) or _of_symbols(claim) or moments.left_open(claim)
    return _of_symbols(claim)


def _of_symbols(claim: Claim) -> Finding | None:
    if finding := substitution.with_values_over_the_sign(claim):
        return _by("substitution", finding)
    if claim.form is Form.NAME_FIRST and claim.sign in EQUALS and (subject := definition.subject(claim)):
        return _by("definition", definition.judge_name(claim, subject))
    if (finding := identity.confirm(claim)) or claim.form is not Form.FORMULAS or claim.sign not in EQUALS:
        return finding
    if tree.contains(tree.Tuple(claim.sides), tree.Integral):
        return _by("calculus", calculus.judge(claim)) or calculus.left_open(claim)
    return (
        (None if claim.has_moments else relations.confirm(claim))
        or _by("calculus", calculus.judge(claim))
        or _by("substitution", substitution.judge(claim))
        or _by("definition", definition.judge_formula(claim))
        or identity.judge(claim)
    )


def _rule_of(claim: Claim, step: CheckedStep) -> str:
    """That of a finding which the chain itself made, such as a slip."""
    if step.finding.is_about_units:
        return "units"
    if not step.finding.rule and calculus.is_worked_here(claim):
        return "calculus"
    if step.finding.rule or not indices.free_names(tree.Tuple(claim.sides)):
        return step.finding.rule or "arithmetic"
    if claim.has_moments:
        return "moments"
    if step.definition:
        return "definition"
    return "identity" if step.finding.counterexample or step.finding.is_slip else "substitution"


def _why_no_fault(claim: Claim, step: CheckedStep) -> str | None:
    """A fault needs evidence: the whole formula was read, the author holds it true, and no reading makes it so."""
    finding, region = step.finding, claim.sentence and claim.sentence.region
    may_carry_more = claim.at == 0 or all(map(is_lone_number, claim.sides))
    if region and ((may_carry_more and region.is_open_before) or (claim.is_last and region.is_open_after)):
        return "the formula may go on outside its delimiters"
    if reason := stance.why_withdrawn(claim, is_defined=step.definition is not None) or untried.why_shorthand(claim):
        return reason
    if claim.sign not in EQUALS:
        return None
    if claim.form is Form.NUMBERS:
        if finding.is_about_units and not units.is_evident(*claim.sides):
            return "a rate or a 'per' may be implied"
        return None if finding.rule == "substitution" else excuse(claim, of_numbers.readings(claim, *claim.sides))
    if finding.sides and all(map(is_numeric, finding.sides)):
        return excuse(claim, of_numbers.readings(claim, *finding.sides))
    return excuse(claim, of_symbols.readings(claim), is_slip=finding.is_slip)


class ProseChain(Chain):
    """A chain in prose, where '=' also defines, hypothesises and poses equations."""

    is_firm = False
    context: InScope

    def __init__(self, statement: Statement, context: InScope, sentence: Sentence | None = None) -> None:
        super().__init__(statement, context)
        self.sides[-1] = of_numbers.without_remark(self.sides)
        self.judged_links: set[int] = set()
        self.mendable: set[int] = set()  # the links that one small edit would make true
        self.claims = [Claim(self, at, context, sentence) for at in range(len(self.relations))]

    @cached_property
    def has_label(self) -> bool:
        return bool(self.relations) and chain_labels.is_simple(self.sides[0])

    def guarded(self, at: int) -> Finding | None:
        claim = self.claims[at]
        finding = None if claim.evident_role() else super().guarded(at)
        if finding is None or finding.verdict is Verdict.UNCHECKED:
            finding = (None if self.statement.is_hypothesis else substitution.in_another_shape(claim)) or finding
        if finding and finding.counterexample:
            finding = doubted(finding, untried.why_unread(*claim.sides))
        return None if claim.sign not in EQUALS and finding and finding.verdict is Verdict.UNCHECKED else finding

    def judged(self, at: int) -> Finding | None:
        return _by_the_rules(self.claims[at])

    def judged_as_normal(self, at: int, finding: Finding | None) -> Finding | None:
        """This only confirms. A value of Φ that it does not is left to the rule that knows how tables are read."""
        other = super().judged_as_normal(at, finding)
        is_value = other is not finding and not tree.names(*self.sides[at : at + 2])
        return _by("distribution-value", other) if is_value else other

    def slip(self, at: int) -> slips.Slip | None:
        """Names are soon used again, so a short step that is near an earlier definition shows nothing."""
        found = super().slip(at)
        if found is None or untried.why_unread(*found.written):
            return None
        is_recalled = not all(each.is_firm or each.assumption for each in self.used)
        may_be_chance = tree.size(*found.written) <= _SHORT or self.claims[at].has_moments
        return None if is_recalled and may_be_chance and not slips.is_long(*found.written) else found

    def judged_or_slip(self, at: int) -> tuple[Finding | None, bool]:
        """Once a slip shows that a step was meant as an identity, its own counterexample is the plainer evidence."""
        finding, is_slip = super().judged_or_slip(at)
        claim, used = self.claims[at], self.used
        if is_slip:
            self.mendable.add(at)
        if is_slip and not used and claim.form is Form.FORMULAS and not claim.has_moments:
            own, self.used = claim.as_identity, used
            return (own, False) if own.verdict is Verdict.WRONG and own.counterexample else (finding, True)
        return finding, is_slip

    def explained(self, finding: Finding, at: int) -> Finding:
        if (found := super().explained(finding, at)) != finding:
            self.mendable.add(at)
        return found

    def readings(self, at: int) -> Iterator[Link]:
        if self.statement.is_hypothesis:
            return
        yield from self.link(at, with_names=False).with_and_without_working()
        if self.context.definitions:
            yield from (newest := self.link(at)).with_and_without_working()
            has_older = any(len(known) > 1 and known[0] in newest.used for known in self.context.definitions.values())
            yield from (self.link(at, age=age) for age in range(1, REMEMBERED if has_older else 1))

    def steps(self, first: int = 0) -> Iterator[CheckedStep]:
        for step in super().steps(first):
            claim = next(own for own in self.claims[first:] if self.relations[own.at].span is step.span)
            self.judged_links.add(claim.at)
            try:
                yield step if step.verdict is Verdict.UNCHECKED else self._weighed(claim, step)
            except (UnitError, UndecidedError) as error:
                yield replace(step, finding=doubted(step.finding, str(error)))

    def _weighed(self, claim: Claim, step: CheckedStep) -> CheckedStep:
        finding, rule, used = step.finding, _rule_of(claim, step), self.used
        is_symbolic = bool(finding.counterexample) or finding.is_slip
        if claim.sign == "=" and finding.verdict is Verdict.WRONG and is_symbolic:
            finding = relations.reconsidered(claim, finding)
        if finding.verdict is Verdict.WRONG:
            finding = doubted(finding, _why_no_fault(claim, step))
        elif finding.verdict.passes and of_numbers.is_share_in_percent(claim):
            finding = unchecked("it holds only without the percent sign that follows it")
        if finding.verdict is Verdict.WRONG and claim.sentence is not None:
            finding = Evidence(claim, finding, used, claim.at in self.mendable).weighed()
        return replace(step, finding=replace(finding, rule=rule))

    def record(self) -> None:
        super().record()
        self._record_result()
        self._withdraw_if_unread()
        if relations.is_relation(self.statement) and not self.sound and not self._is_faulted():
            self.context.record_relation(self.statement)

    def _withdraw_if_unread(self) -> None:
        """A function that is defined anew, by what cannot be read, has lost its earlier meaning."""
        match self.sides:
            case [tree.Call(head) as label, tree.Unreadable(), *_] if definition.is_general(label):
                if self.relations[0].sign in ("=", ":=") and self.context.find(function_key(head)):
                    self.context.learnt.append(Defined(function_key(head), None))

    def _is_faulted(self) -> bool:
        return 0 in self.judged_links and (own := self.guarded(0)) is not None and own.verdict is Verdict.WRONG

    def _record_result(self) -> None:
        """A later line may use the value that this one rounded, or the one before its inputs were rounded."""
        if len(self.sides) < 2 or any(relation.sign not in EQUALS for relation in self.relations):
            return
        result = tree.unsigned(without_units(self.sides[-1]))[1]
        if not isinstance(result, tree.Number) or rounding_places(result) is None:
            return
        at = len(self.sides) - 1
        while at > 0 and (at - 1) in self.sound and is_numeric(self.sides[at - 1]):
            at -= 1
        kinds = (tree.Quantity, tree.Percent, tree.PlusMinus, tree.Tuple, tree.Matrix)
        if at < len(self.sides) - 1 and not tree.contains(self.sides[at], *kinds):
            self.context.record_result(Rounded(result.value, tree.Function("abs", (self.sides[at],))))

    def defines(self, formula: Node) -> bool:
        if (
            self.statement.is_hypothesis
            or isinstance(formula, tree.Unreadable)
            or tree.contains(formula, tree.Integral)
        ):
            return False
        label = tree.bare(self.sides[0])
        if isinstance(label, tree.Call) and not definition.is_general(label):
            return False
        if _is_circular(label, formula):
            return False
        known = self.context.find(tree.ungrouped(label))
        return not (known and (known.is_firm or (is_numeric(formula) and not is_numeric(known.formula))))


def _is_circular(label: Node, formula: Node) -> bool:
    """Whether a formula holds its own label. There, f(x) may have been read as a product."""
    if isinstance(label, tree.Call) and len(label.arguments) == 1:
        as_product = tree.Name(label.head), tree.Group(label.arguments[0])
        return label in tree.walk(formula) or as_product in neighbouring_factors(formula)
    return isinstance(label, tree.Name) and label.id in tree.names(formula)


@dataclass
class Judged:
    """The steps of one formula, and the reason why each of its other relations is none."""

    context: InScope
    sentence: Sentence | None
    steps: list[CheckedStep] = field(default_factory=list)
    passed_over: list[tuple[Span, str]] = field(default_factory=list)

    def add(self, statements: Sequence[Statement], above: Statement | None, *, is_adjacent: bool) -> Statement | None:
        """``above`` ends the display before, if this formula may go on from it. Returns the end of this one."""
        for at, statement in enumerate(statements):
            is_next_row = statement.after in ("row", "⇒") if at else is_adjacent and not self._follows_a_word()
            if above and statement.sides[0] is None:
                relations = above.relations + statement.relations
                joined = replace(above, sides=above.sides + statement.sides[1:], relations=relations)
                self.steps += self._of_chain(joined, len(above.relations))
                above = joined
                continue
            own = self._of_chain(statement)
            if above and is_next_row and not any(step.span == statement.relations[0].span for step in own):
                self.steps += next_row.steps(above, statement, lambda link: ProseChain(link, InScope()).steps())
            self.steps += own
            above = statement
        judged = {step.span for step in self.steps}
        self.passed_over = [each for each in self.passed_over if each[0] not in judged]
        return above

    def _follows_a_word(self) -> bool:
        """Any but 'so' may offer an alternative, as 'or' does."""
        return self.sentence is not None and bool(_WORD.search(self.sentence.gap(self.sentence.at)))

    def _of_chain(self, statement: Statement, first: int = 0) -> list[CheckedStep]:
        chain = ProseChain(statement, self.context, self.sentence)
        steps = list(chain.steps(first))
        for claim in (own for own in chain.claims[first:] if own.at not in chain.judged_links):
            unread = [side for side in claim.sides if isinstance(side, tree.Unreadable) and side.span]
            span = chain.relations[claim.at].span
            self.passed_over.append(
                (span, unread[0].error.problem if unread and claim.sign in EQUALS else claim.role())
            )
        return steps
