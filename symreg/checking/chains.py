"""Walk a chain, taking each relation after its label as a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import takewhile

from symreg.algebra import decisions, filled_in, functions, operators, samples
from symreg.algebra.assuming import consequences, letters
from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumption, Assumptions, Property, Source
from symreg.algebra.matrices import roles, shapes
from symreg.algebra.numeric.evaluation import holds
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof import identities
from symreg.checking import chain_labels
from symreg.checking.givens import objectives
from symreg.checking.givens.conditions import bindings
from symreg.checking.givens.context import Context, Definition, with_pi_as_name
from symreg.checking.givens.expansion import Expander, defined_letters
from symreg.checking.judging import ambiguity, conventions, dimensions
from symreg.checking.judging.arithmetic import as_printed, is_numeric
from symreg.checking.judging.filling import Filling, judge_filling
from symreg.checking.judging.links import judge, may_be_another_interval
from symreg.checking.judging.moments import MomentClaim
from symreg.checking.judging.rereadings import rereadings
from symreg.checking.judging.scores import judge_scores
from symreg.checking.judging.substitution import Evaluation, judge_evaluation
from symreg.checking.mending import causes, slips
from symreg.checking.verdicts import CheckedStep, Finding, Verdict, doubted, unchecked
from symreg.errors import LimitError, NotationError, Span, UnitError
from symreg.notation import equations, indices, names, normal, printing, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

CLAIMS = frozenset({"≈", *functions.HOLDS})
_MAX_REPAIRS = 3  # that are put to a proof


@dataclass(frozen=True)
class Link:
    """Two neighbouring sides with definitions put in and moments worked out, and what is assumed of them."""

    left: Node
    right: Node
    sign: str
    assumptions: Assumptions = NO_ASSUMPTIONS
    used: tuple[Definition, ...] = field(default=(), compare=False)
    written: tuple[Node, ...] = field(default=(), compare=False)  # the sides before that
    premises: tuple[Assumption, ...] = field(default=(), compare=False)  # that went into the sides
    moments: MomentClaim | None = field(default=None, compare=False)

    def judged(self) -> Finding:
        finding = judge(self.left, self.right, self.sign, self.assumptions)
        if self.moments and self.moments.reading.reduced == (self.left, self.right):
            finding = self.moments.judged(finding, self.sign)
        if finding.counterexample:
            stated = self.moments.reading.assumptions if self.moments else self.assumptions
            finding = doubted(finding, conventions.why_not_free(self.left, self.right, self.written, stated))
        return finding.assuming(self.premises)

    @property
    def is_defined(self) -> bool:
        """Whether a definition or a stated fact was put in."""
        return bool(self.used) or (
            self.moments is not None and Source.STATED in self.moments.sources and self.moments.is_about_bare_variables
        )

    @property
    def is_differentiated(self) -> bool:
        """Whether the left side is a derivative that was worked out."""
        is_derivative = bool(self.written) and tree.contains(self.written[0], tree.Derivative)
        return is_derivative and not tree.contains(tree.Tuple((self.left, self.right)), tree.Derivative, tree.Call)

    @property
    def ends_in_numbers(self) -> bool:
        """Whether the left side is a formula and the right is arithmetic."""
        return is_numeric(self.right) and not is_numeric(self.left)

    def as_evaluation(self) -> Evaluation | None:
        """The right side as the left with values put in, if it shows any."""
        found = judge_evaluation(self.left, self.right, self.sign, self.assumptions)
        return found and replace(found, finding=found.finding.assuming(self.premises))

    def with_and_without_working(self) -> Iterator[Link]:
        """The link before its moments were worked out, where a slip inside E(...) still shows, and then as it is."""
        if self.moments:
            left, right = self.moments.reading.sides
            of_working = [each for each in self.assumptions if each.relations and each.source is Source.IMPLIED]
            of_working += [each for each in self.assumptions if each.is_about_moments]
            yield replace(self, left=left, right=right, assumptions=self.assumptions.minus(of_working))
        yield self

    def with_identity_as_one(self) -> tuple[Node, Node]:
        """The sides for a test point, at which a matrix is a number."""
        found = roles.roles_in(self.left, self.right, self.assumptions)
        one = {"I": tree.ONE} if found and "I" in found.matrices else {}
        return tree.substitute(self.left, one), tree.substitute(self.right, one)

    @property
    def random(self) -> tuple[str, ...]:
        """The random variables, if their moments stand as they were written."""
        is_unworked = self.moments is not None and self.moments.reading.sides == (self.left, self.right)
        return self.moments.reading.random if self.moments and is_unworked else ()

    @property
    def rests_on_prose(self) -> bool:
        """Whether a moment has the value that the text gave it earlier, which may no longer hold."""
        return self.moments is not None and Source.PROSE in self.moments.sources

    def admits(self, point: Mapping[str, Fraction]) -> bool:
        """Whether a test point is sure to meet the assumptions. It gives moments arbitrary values."""
        known = self.moments.reading.assumptions if self.moments else self.assumptions
        stated = known.stated
        if conventions.constrained(self.left, self.right, self.written, known):
            return False
        if identities.holds_zero_to_zero(point, self.left, self.right):
            return False
        if operators.moments_in(self.left, self.right) and any(each.is_premise for each in stated):
            return False
        with suppress(UndecidedError, UndefinedError):
            return all(holds(condition, point) for condition in self.assumptions.conditions)
        return False

    def excusing(self, finding: Finding) -> Finding:
        """Soften a fault to loose if this link, the same step with its values unrounded, is sound."""
        if self.judged().verdict in (Verdict.WRONG, Verdict.UNCHECKED):
            return finding
        return replace(finding, verdict=Verdict.LOOSE, message=f"{finding.message}; it may come from unrounded values")


class Chain:
    """The rules of ``check()``, under which every relation after the label is a claimed identity."""

    is_firm = True
    reads_normal = False  # whether Φ and φ are the standard normal's functions, and not the author's

    def __init__(self, statement: Statement, context: Context) -> None:
        self.statement, self.context, self.relations = statement, context, statement.relations
        sides = [side or tree.Unreadable(_NO_LEFT) for side in statement.sides]
        if _is_pi_a_variable(statement, context):
            sides = [with_pi_as_name(side) for side in sides]
        size = samples.common_size(*sides)
        self.sides = _index_free([samples.with_limits(side, size) for side in sides], context)
        self.matrices = roles.certain_matrices(*self.sides)
        self.used: tuple[Definition, ...] = ()
        self.sound: set[int] = set()  # the links that were confirmed, or loose
        self.fillings: dict[int, Filling] = {}
        self.links: dict[tuple[int, bool, int, int | None], Link] = {}
        self.written = frozenset(
            part for side in self.sides for part in tree.walk(side) if isinstance(part, tree.Name | tree.Call)
        )

    def link(self, at: int, *, with_names: bool = True, age: int = 0, start: int | None = None) -> Link:
        key = at, with_names, age, start
        if key not in self.links:
            self.links[key] = self.expanded(*key)
        self.used = self.links[key].used
        return self.links[key]

    def expanded(self, at: int, with_names: bool, age: int, start: int | None) -> Link:
        sides = self.sides[at if start is None else start], self.sides[at + 1]
        own = map(Assumption.that, self.relations[at].conditions)
        stated = Assumptions((*self.context.assumptions, *own), is_complete=self.is_firm)
        sample: tuple[Node, ...] = ()
        while True:  # x̄ and Sxx stay plain names unless there turns out to be a sum to compare them with
            expand = Expander(self.context, self.written, with_names, age, sample, frozenset(self.matrices))
            expand.reads_normal = self.reads_normal
            bound, assumptions = bindings(stated, expand)
            left, right = (expand(bound.in_subscripts(side), bound.values) for side in sides)
            if sample or not _is_about_sample(left, right, sides, stated):
                break
            sample = (*self.sides, left, right)
        used = tuple(expand.used)
        in_relation = partial(expand.in_relation, bound=bound.values)
        assumptions = _bearing_on((left, right), sides, assumptions, in_relation)
        matrices = self.matrices | roles.certain_matrices(*(each.formula for each in used))
        assumptions = assumptions.plus(Assumption.implied(Property.ARRAY, name) for name in sorted(matrices))
        if matrices and (found := roles.roles_in(left, right, assumptions)):
            assumptions = assumptions.plus(consequences.of_variances(stated, found.all))
        if not self.is_set_to_zero:
            assumptions = assumptions.plus(Assumption.implied(Property.VARIED, name) for name in sorted(expand.varied))
        if expand.has_gradient:
            left = _in_layout_of(left, right, assumptions)
        premises = bound.used_by(tree.names(*sides, *(each.formula for each in used)))
        premises += tuple(each.assumption for each in used if each.assumption)
        moments = None
        if operators.moments_in(left, right):
            moments = MomentClaim.of((left, right), sides, assumptions, self.sides, in_relation)
            (left, right), assumptions = moments.reading.reduced, moments.reading.for_the_prover
            premises += moments.reading.used
        if start is None and tree.contains(right, tree.Quantity) and not tree.contains(left, tree.Quantity):
            left = self.in_carried_unit(left, at, expand)
        return Link(left, right, self.relations[at].sign, assumptions, used, sides, premises, moments)

    @property
    def is_set_to_zero(self) -> bool:
        """Whether it sets a derivative to zero, so that its other sides need agree only where that is so."""
        return tree.contains(self.sides[0], tree.Derivative) and tree.ZERO in self.sides[2:]

    def in_carried_unit(self, side: Node, at: int, expand: Expander) -> Node:
        """Give a side with no unit that of the nearest side before it that has one."""
        for earlier in reversed(self.sides[:at]):
            found = dimensions.measured(expand(earlier))
            if found.unit is not None:
                is_sure = not found.doubt and (found.is_reading or not found.unit.is_temperature)
                return (
                    tree.Quantity(side, found.unit)
                    if is_sure and all(r.sign in ("=", "≈") for r in self.relations[:at])
                    else side
                )
        return side

    @cached_property
    def has_label(self) -> bool:
        """Whether the first side only names what follows, as the SE of SE = 2/4 = 0.5 does."""
        if not self.relations or self.relations[0].sign == ":=":
            return bool(self.relations)
        link, first = self.link(0), self.sides[0]
        is_value_of_pi = first == tree.Constant("pi") and is_numeric(link.right) and link.sign == "≈"
        if link.sign not in ("=", "≈") or is_value_of_pi or self.is_derivative_of_formula(tree.bare(link.left)):
            return False
        if link.moments and operators.has_moments(first) and operators.has_moments(link.moments.reading.sides[0]):
            is_statement = chain_labels.is_label(*link.moments.reading.sides) and not link.moments.is_claim
            return is_statement and (link.moments.only_gives_a_value or not link.judged().verdict.passes)
        if chain_labels.is_simple(first) and tree.bare(link.left) != tree.bare(first):
            return _is_label_though_expanded(first, link)
        return chain_labels.is_label(link.left, link.right) and not link.judged().verdict.passes

    def is_derivative_of_formula(self, side: Node) -> bool:
        """Whether it differentiates a sum or a matrix product, which is a claim even if we cannot work it out."""
        is_written_out = isinstance(side, tree.Derivative) and not (
            chain_labels.is_simple(side) or tree.contains(side, tree.Call)
        )
        return is_written_out and (bool(self.matrices) or tree.contains(side, tree.Series))

    def judged(self, at: int) -> Finding | None:
        """The verdict on a link, or None if it makes no claim."""
        if at == 0 and self.has_label:
            return None
        is_defined = self.has_label or (chain_labels.is_simple(self.sides[0]) and self.link(0).is_defined)
        return self.claimed(at, is_defined=is_defined)

    @property
    def is_sum_worked_out(self) -> bool:
        """Whether a sum opens the chain as a label would, as in Σx = n x̄ = 25(70)."""
        is_sum = isinstance(self.sides[0], tree.Series) and filled_in.is_named(self.sides[0])
        return (
            is_sum
            and len(self.sides) > 2
            and any(each.is_plain for each in filled_in.readings(self.sides[1], self.sides[2]))
        )

    def filled_or_judged(self, at: int) -> Finding | None:
        """The verdict on a link, which may put values into the formula for the quantity that the chain is about."""
        relation, first = self.relations[at], self.sides[0]
        if at == 0 and self.is_sum_worked_out:
            finding = self.judged(at)
            return finding if finding and finding.verdict is not Verdict.UNCHECKED else None
        is_about_quantity = at > 0 and (filled_in.is_named(first) or chain_labels.is_simple(first))
        if not is_about_quantity or relation.sign not in ("=", "≈") or relation.conditions:
            return self.judged(at)
        filling = judge_filling(self.sides[at], self.sides[at + 1], relation.sign, self.context)
        if filling is None:
            return self.judged(at)
        if filling.finding.verdict.passes:
            self.fillings[at] = filling
            is_new = any(quantity not in self.context.block.found for quantity, _ in filling.values)
            if is_new and at + 2 == len(self.sides) and filled_in.is_value(self.sides[-1]):
                return self.judged(at)  # a fraction that ends the chain is its result
            return filling.finding
        other = self.judged(at)
        if other is None or other.verdict is Verdict.UNCHECKED or (filling.is_decisive and other.verdict.passes):
            self.used = ()
            return filling.finding
        return other

    def claimed(self, at: int, *, is_defined: bool) -> Finding:
        """Judge a link as an identity or, if the chain is about a defined quantity, as its evaluation."""
        link = self.link(at)
        finding = link.judged()
        if finding.verdict.passes or link.sign not in ("=", "≈"):
            return finding
        free = indices.free_names(tree.Tuple((link.left, link.right)))
        if self.context.indices and len(equations.indices_of(*map(tree.Name, free))) > 1:
            return unchecked("it is about several observations, and the model is given for one")
        if at == 0 and is_defined and is_numeric(link.left) and not is_numeric(link.right) and len(self.sides) > 2:
            return self.link(len(self.relations) - 1, start=0).judged()  # a known value, worked out again
        if not is_defined:
            return unchecked("it puts in values that are not given") if self.puts_in_values(link) else finding
        if evaluation := link.as_evaluation():
            return evaluation.finding
        if link.ends_in_numbers and not is_lone_number(link.right):
            return unchecked(f"the working does not show the value of {', '.join(tree.names(link.left))}")
        return finding

    def puts_in_values(self, link: Link) -> bool:
        """Whether the right side is the left at some values: in a longer chain, or as in y - ŷ = 12 - 10.5."""
        evaluation = link.as_evaluation()
        readings = [evaluation] if len(self.sides) > 2 else []
        if link.used and link.ends_in_numbers:
            readings.append(judge_evaluation(link.written[0], link.written[1], link.sign))
        return any(each and each.finding.verdict.passes for each in readings)

    def guarded(self, at: int) -> Finding | None:
        relation = self.relations[at]
        if relation.sign not in CLAIMS:
            return None if relation.sign == ":=" else unchecked(f"symreg does not check '{relation.span.text}'")
        for side in self.sides[at : at + 2]:
            if isinstance(side, tree.Unreadable):
                return unchecked(side.error.problem)
        if words := ambiguity.unread(*self.sides[at : at + 2]):
            return unchecked(f"symreg does not read '{words}' here")
        if operator := ambiguity.of_unclear_reach(*self.sides[at : at + 2]):
            return unchecked(f"put brackets around what {operator} applies to")
        for head in ambiguity.maybe_applied(*self.sides[at : at + 2]):
            if (known := self.context.find(head)) and known.parameters:
                return unchecked(f"{head.id}(...) may be a value of {head.id} or a product; write 'at' or '×'")
        try:
            scores = judge_scores(*self.sides[at : at + 2]) if relation.sign == "=" else None
            return scores or self.filled_or_judged(at)
        except (UnitError, UndecidedError) as error:
            return unchecked(error.problem if isinstance(error, UnitError) else str(error))

    def readings(self, at: int) -> Iterator[Link]:
        """The ways in which a link that makes no clear claim may have been meant."""
        if at or not self.has_label:
            yield from self.link(at).with_and_without_working()

    def slip(self, at: int) -> slips.Slip | None:
        """The fault in a link that one change would confirm."""
        written = self.sides[at], self.sides[at + 1]
        if self.relations[at].sign != "=" or tree.contains(tree.Tuple(written), tree.Unreadable, tree.Quantity):
            return None
        used = self.used
        with suppress(UndecidedError, UnitError, LimitError):
            links = dict.fromkeys(() if all(map(is_numeric, written)) else self.readings(at))
            for link in sorted(links, key=lambda link: link.rests_on_prose):
                expanded, is_alone = link.with_identity_as_one(), len(self.sides) == 2
                suspect = slips.Suspect(written, expanded, bool(link.used), is_alone, link.random, self.context.ones)
                for repair in suspect.repairs()[:_MAX_REPAIRS] if suspect.is_worth_trying() else ():
                    sides = tuple(slips.applied(repair, side) for side in self.sides)
                    mended = type(self)(replace(self.statement, sides=sides), self.context)
                    if (found := mended.guarded(at)) and found.verdict.passes:
                        self.used = mended.used
                        # What the prose said may no longer hold, but a long step does not fit it by chance.
                        is_recalled = any(each.source is Source.PROSE for each in found.assumptions)
                        may_be_new = link.rests_on_prose and is_recalled and not slips.is_long(*written)
                        refutes = not may_be_new and link.admits(dict(repair.point))
                        return slips.Slip(repair, written, refutes, found.assumptions)
        self.used = used
        return None

    def explained(self, finding: Finding, at: int) -> Finding:
        """A fault with its likely cause."""
        used, sides = self.used, finding.sides
        is_short = sides is not None and (not finding.counterexample or not slips.is_long(*sides))
        is_as_written = not tree.contains(tree.Tuple(tuple(self.sides[at : at + 2])), tree.Integral)
        cause = causes.likely_cause(*sides) if sides and is_short and is_as_written else None
        if cause is None and finding.counterexample and (slip := self.slip(at)):
            cause, finding, self.used = slip.cause(), replace(finding, is_slip=not slip.may_be_special), used
        return replace(finding, message=f"{finding.message}; likely cause: {cause}") if cause else finding

    def steps(self, first: int = 0) -> Iterator[CheckedStep]:
        """The steps from one link on. Afterwards the context holds what the label defines."""
        unrounded: int | None = None  # the side before the chain's first rounding
        for at, relation in enumerate(self.relations[first:], first):
            self.used = ()
            finding, is_slip = self.judged_or_slip(at)
            if finding is None:
                continue
            if finding.verdict in (Verdict.WRONG, Verdict.LOOSE):
                finding = doubted(finding, self.why_read_otherwise(finding, at))
            definition = self.definition_used()
            if finding.verdict is Verdict.ROUNDED and unrounded is not None:
                finding = self.against_unrounded(finding, unrounded, at)
            if finding.verdict is Verdict.WRONG and unrounded is not None:
                finding = self.from_unrounded(finding, unrounded, at)
            if finding.verdict is Verdict.ROUNDED or finding.is_coarse:
                unrounded = at if unrounded is None else unrounded
            elif finding.verdict is not Verdict.EXACT or relation.sign not in ("=", "≈"):
                unrounded = None
            if finding.verdict is Verdict.WRONG and not is_slip:
                finding = self.explained(finding, at)
            if finding.verdict not in (Verdict.WRONG, Verdict.UNCHECKED):
                self.sound.add(at)
            left, right = map(source_of, self.sides[at : at + 2])
            yield CheckedStep(left, relation.sign, right, relation.span, finding, definition)
        self.record()

    def judged_or_slip(self, at: int) -> tuple[Finding | None, bool]:
        """The verdict on a link, and whether it comes from a slip in what would otherwise stay in doubt."""
        finding = self.guarded(at)
        if not (finding and finding.verdict.passes):
            finding = self.judged_as_normal(at, finding)
        if finding and self.relations[at].is_cited and not all(map(is_numeric, self.sides[at : at + 2])):
            finding = doubted(finding, "it rests on what is written over the sign")
        is_open = finding is None or finding.verdict is Verdict.UNCHECKED
        if is_open and (slip := self.slip(at)) and slip.refutes:
            return slip.finding(), True
        return finding, False

    def judged_as_normal(self, at: int, finding: Finding | None) -> Finding | None:
        """The verdict on a link that was left open, if Φ and φ are the standard normal's functions.

        Those letters have other meanings. So this reading refutes only a step with Φ that is put to ``check()``.
        """
        heads = normal.heads_in(*self.sides[at : at + 2], *(each.formula for each in self.used))
        if not heads or self.matrices or self.statement.is_hypothesis:
            return finding
        own = defined_letters(self.context)
        sides = tuple(side and normal.with_normal(side, own) for side in self.statement.sides)
        chain = Chain(replace(self.statement, sides=sides), self.context)
        chain.reads_normal, chain.is_firm = True, self.is_firm
        other = chain.guarded(at) if heads - own else None
        if other is None or other.verdict is Verdict.UNCHECKED:
            return finding
        may_define = finding is None and all(isinstance(each, tree.Name) for each in self.sides[at].children)
        if other.verdict.passes or (self.is_firm and not may_define and "Phi" in heads - own):
            self.used = chain.used
            return other
        return finding

    def why_read_otherwise(self, fault: Finding, at: int) -> str | None:
        """A second reading of a link's notation under which it does not fail, or None."""
        left, right = self.sides[at : at + 2]
        if self.relations[at].is_arrow and may_be_another_interval(left, right):
            return "the arrow may lead to an interval on another scale, or to one that is cut off"
        if self.relations[at].is_adrift:
            return "it may go on from another statement in the row above"
        for reading in rereadings(left, right):
            sides = (*self.sides[:at], reading.of(left), reading.of(right), *self.sides[at + 2 :])
            other, _ = type(self)(replace(self.statement, sides=sides), self.context).judged_or_slip(at)
            if doubt := reading.doubt(fault, other):
                return doubt
        return None

    def definition_used(self) -> Span | None:
        return next((used.span for used in self.used if used.span), None)

    def against_unrounded(self, finding: Finding, unrounded: int, at: int) -> Finding:
        link = self.link(at, start=unrounded)
        if not (is_numeric(link.left) and is_lone_number(link.right)) or (direct := link.judged()).verdict.passes:
            return finding
        message = direct.message.split(";")[0].replace("the left side", "the last unrounded value")
        return replace(direct, verdict=Verdict.LOOSE, message=f"it was rounded in stages: {message}")

    def from_unrounded(self, finding: Finding, unrounded: int, at: int) -> Finding:
        """Soften a fault to loose if the result follows from the values before they were rounded."""
        link = self.link(at, start=unrounded, with_names=self.is_firm)
        if link.sign not in ("=", "≈") or not (is_numeric(link.left) and is_numeric(link.right)):
            return finding
        return link.excusing(finding)

    def record(self) -> None:
        """Remember what the label names, for the statements that follow."""
        label = self.sides[0]
        self.record_in_block()
        self.record_objective()
        if not self.relations or self.relations[0].sign not in ("=", ":=") or not chain_labels.is_simple(label):
            return
        formula = self.sides[1]
        if is_numeric(formula) and all(relation.sign in ("=", "≈") for relation in self.relations):
            formula = self.sides[-1] if is_numeric(self.sides[-1]) else formula
        if not self.is_firm and len(self.sides) == 3 and _fills_in_coefficients(*self.sides[1:]):
            formula = self.sides[2]
        is_derived = bool(operators.moment_of(label)) and 0 in self.sound and self.link(0).is_defined
        if not is_derived and self.defines(formula):
            base = Definition(formula, span=self.statement.span, is_firm=self.is_firm)
            indexed, own = self.statement.sides[:2]
            if isinstance(indexed, tree.Name) and indexed != label and own and not self.is_firm:
                self.context.record(indexed, replace(base, formula=own))  # for a sum that holds it
            self.context.define(label, formula, base)

    def record_objective(self) -> None:
        equal = list(takewhile(lambda own: own.sign in ("=", ":=") and not own.conditions, self.relations))
        if equal and not self.statement.is_hypothesis:
            base = Definition(tree.ZERO, span=self.statement.span, is_firm=self.is_firm)
            objectives.record(self.sides[: len(equal) + 1], base, self.context)

    def record_in_block(self) -> None:
        for at, filling in self.fillings.items():
            self.context.block.record_use(self.sides[at], filling.values)
        is_equal = all(relation.sign in ("=", "≈", ":=") for relation in self.relations)
        is_quantity = chain_labels.is_simple(self.sides[0]) or isinstance(self.sides[0], tree.Series)
        if is_equal and is_quantity and not self.statement.is_hypothesis:
            unusable = (tree.Unreadable, tree.PlusMinus, tree.Tuple, tree.Matrix)
            values = [side for side in self.sides[1:] if is_numeric(side) and not tree.contains(side, *unusable)]
            self.context.block.record_result(self.sides[0], values)
            if not values and len(self.sides) > 1 and not isinstance(self.sides[1], tree.Unreadable):
                self.context.block.formulas[filled_in.key(self.sides[0])] = self.sides[1]

    def defines(self, formula: Node) -> bool:
        is_conditional = self.relations[0].conditions and not operators.moment_of(self.sides[0])
        if isinstance(formula, tree.Unreadable) or is_conditional:
            return False
        try:
            return self.has_label
        except (UnitError, UndecidedError):
            return False


_NO_LEFT = NotationError("nothing stands before the sign")


def _in_layout_of(side: Node, other: Node, assumptions: Assumptions) -> Node:
    """Authors differ on whether a gradient is a row or a column, so one side is transposed if that suits the other."""
    found, transposed = roles.roles_in(side, other, assumptions), tree.Transpose(tree.Group(side))
    if found is None or decisions.is_proved(side, other, assumptions):
        return side
    is_turned = shapes.is_row(found, other, side) != shapes.is_row(found, side, other)
    return transposed if is_turned or decisions.is_proved(transposed, other, assumptions) else side


def _is_label_though_expanded(name: Node, link: Link) -> bool:
    """Whether a name was expanded only by default, as x̄ is, or only into an unknown function."""
    is_bare_mean = isinstance(name, tree.Name) and not link.used and not tree.contains(link.right, tree.Series)
    return is_bare_mean or (tree.contains(link.left, tree.Call) and chain_labels.is_label(link.left, link.right))


def _is_pi_a_variable(statement: Statement, context: Context) -> bool:
    """Whether π has a formula or is differentiated in, as a probability and an inflation rate are."""
    known = context.find(tree.Name("pi"))
    sides = (side for side in statement.sides if side and tree.contains(side, tree.Derivative))
    parts = (part for side in sides for part in tree.walk(side) if isinstance(part, tree.Derivative))
    has_formula = known is not None and (known.is_firm or not is_numeric(known.formula))
    return has_formula or any("pi" in part.variables for part in parts)


def _fills_in_coefficients(general: Node, fitted: Node) -> bool:
    """Whether one side is another with numbers for its coefficients, as 10 + 2x is b_0 + b_1 x."""
    predictors = {name for name in tree.names(general) if not names.looks_like_coefficient(name)}
    return bool(predictors) and set(tree.names(fitted)) == predictors != set(tree.names(general))


def is_lone_number(node: Node) -> bool:
    node = tree.unsigned(node)[1]
    return as_printed(node.value if isinstance(node, tree.Quantity) else node) is not None


def source_of(side: Node) -> str:
    if isinstance(side, tree.Unreadable) and side.span is None:
        return ""
    return " ".join(side.span.text.split()) if side.span else printing.text(side)


def _index_free(sides: list[Node], context: Context) -> list[Node]:
    """Drop the index from a statement about a model that was defined without it, or with another."""
    if not context.definitions or any(tree.contains(side, tree.Series) for side in sides):
        return sides
    if len({equations.indices_of(tree.Name(name)) for name in tree.names(*sides)} - {frozenset()}) > 1:
        return sides
    renaming = equations.index_free_names(tree.names(*sides), equations.indices_of(*sides))
    known = context.scope().values
    is_known = [name in known for name in renaming]
    is_about_mean = any(equations.is_expectation(part) for side in sides for part in tree.walk(side))
    if not any(tree.names(new)[0] in known for new in renaming.values()) or (any(is_known) and not is_about_mean):
        return sides
    return [replace(tree.substitute(side, renaming), span=side.span) for side in sides]


def _bearing_on(
    sides: Sequence[Node], written: Sequence[Node], stated: Assumptions, expand: Callable[[Node], Node]
) -> Assumptions:
    """The assumptions that matter to two sides, with their definitions put in."""
    is_random = bool(operators.moments_in(*sides))
    stated = stated.restated_for(tree.names(*sides))
    near = stated.bearing_on(*sides, *written).all
    kept = (
        each
        for each in stated
        if each in near or (is_random and each.source is not Source.PROSE) or not each.is_about_chance
    )
    return replace(stated, all=tuple(each.changed(expand) for each in kept)).bearing_on(*sides)


def _is_about_sample(left: Node, right: Node, written: tuple[Node, Node], stated: Assumptions) -> bool:
    """Whether x̄ and Sxx must be written as sums. A mean whose own moments are stated can stay as it is."""
    own = tree.names(left, right)
    has_sums = any(tree.contains(side, tree.Series, tree.Transpose) for side in (left, right))
    had_sums = any(tree.contains(side, tree.Series) for side in written)  # those with numbers as limits are gone
    if has_sums or samples.are_related(own):
        return True
    statistics = {name for name in own if letters.is_mean(name) or samples.centred_letters(name)}
    if had_sums or not statistics:
        return bool(statistics)
    firm = stated.where(lambda each: each.source is Source.STATED)
    return bool(operators.moments_in(left, right)) and not statistics <= set(operators.subjects(*firm.conditions))
