"""Catch a slip in a step that would otherwise stay in doubt.

A false step may be an equation to solve, or rest on what the text has said. But if one change, such as another number
or sign, turns it into an identity that can be proved, then it was meant as that identity. The changes that a true step
can be one away from, such as dropping a covariance that is zero, do not count.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Assumption
from symreg.algebra.matrices import roles
from symreg.algebra.numeric.evaluation import describe
from symreg.checking import chain_labels
from symreg.checking.judging import ambiguity
from symreg.checking.mending import edits
from symreg.checking.verdicts import Finding, Verdict
from symreg.notation import indices, names, numbers, printing, tree
from symreg.notation.tree import Node

if TYPE_CHECKING:
    from symreg.checking.mending.repairs import Mismatch, Repair

_MAX_SHOWN = 6  # names of a counterexample
_USUAL_ORDERS = frozenset({2, 3, 4})  # of moments
_TELLING, _UNMISTAKABLE = 20, 40  # nodes that fit together by design, not by chance


@dataclass(frozen=True)
class Suspect:
    """A step that is not confirmed: its sides as written, and with their definitions put in."""

    written: tuple[Node, Node]
    expanded: tuple[Node, Node]
    is_defined: bool  # a definition was put in
    is_alone: bool  # it is its chain's only link
    random: tuple[str, ...] = ()  # the variables whose moments are still to be worked out
    ones: frozenset[str] = frozenset()  # the names that the text has set to 1

    @cached_property
    def parents(self) -> list[tuple[Node, Node]]:
        """Each part that was written, with the nearest one around it that is no bracket or sign."""

        def below(node: Node, parent: Node) -> Iterator[tuple[Node, Node]]:
            yield node, parent
            for child in node.children:
                yield from below(child, parent if isinstance(node, tree.Group | tree.Negative) else node)

        return [pair for side in self.written for pair in below(side, tree.Dots()) if pair[0].span]

    @cached_property
    def is_redefinition(self) -> bool:
        return self.is_defined and _is_plain(tree.bare(self.written[0]))

    @cached_property
    def size(self) -> int:
        return tree.size(*self.expanded)

    @cached_property
    def counters(self) -> frozenset[str]:
        parts = (part for side in self.expanded for part in tree.walk(side))
        return frozenset("ijkt").union(part.index for part in parts if isinstance(part, tree.Series) and part.index)

    def plain(self, name: str) -> str:
        """One spelling for x_i, x_j and the vector x."""
        return indices.without_index(name, self.counters).replace("bm", "")

    def is_worth_trying(self) -> bool:
        if self.is_redefinition and not self.is_restatement():
            return False
        return (
            not (self.has_stray_name() or self.states_a_value())
            and (self.size >= _TELLING or not (self.is_defined and self.is_alone))  # after μ1 = μ2, μ1 - μ2 = 5
            and not ambiguity.why_misread(*self.written)
        )

    def is_restatement(self) -> bool:
        """Whether a second formula for a defined name is long enough to be the first one, derived again.

        A long density may be, whereas a second equation for ŷ may well differ in one number.
        """
        parts = [part for side in self.expanded for part in tree.walk(side)]
        is_fitted = any(isinstance(part, tree.Number) and part.places for part in parts)
        is_line = not tree.contains(self.expanded[0], tree.Function, tree.Call, tree.Series, tree.Quotient)
        return self.size >= _UNMISTAKABLE and not (is_fitted or is_line)

    def has_stray_name(self) -> bool:
        """Whether some name is written only once, and so has nothing to cancel with."""
        parts = [part for side in self.expanded for part in tree.walk(side)]
        counts = Counter(self.plain(part.id) for part in parts if isinstance(part, tree.Name))
        variables = {self.plain(name) for side in self.expanded for name in chain_labels.stems(side)} - {"e", "I"}
        has_exceptions = tree.ZERO in parts or any(map(roles.is_identity, tree.names(*self.expanded)))
        return (
            not has_exceptions and all(map(tree.names, self.expanded)) and any(counts[name] == 1 for name in variables)
        )

    def states_a_value(self) -> bool:
        """Whether the step only gives a value, as x = 2y and Var(ε) = 2σ² do. Var(2ε) and x̄ are worked out."""
        first, second = (set(operators.subjects(side)) for side in self.written)
        return not (self.is_defined or first & second) and any(
            _is_plain(side) and (isinstance(side, tree.Call) or side == tree.bare(expanded))
            for side, expanded in zip(map(tree.bare, self.written), self.expanded, strict=True)
        )

    def repairs(self) -> list[Repair]:
        """The changes that seem to make the sides equal, and that no true step is likely to be so close to."""
        from symreg.checking.mending.repairs import Mismatch

        mismatch = Mismatch(*self.expanded, self.random)
        first, second = (set(map(self.plain, tree.names(side))) for side in self.expanded)
        one_sided = [name for name in tree.names(*self.expanded) if self.plain(name) not in first & second]
        is_uncancelled = bool(one_sided) and not self.is_defined and mismatch.depends_on(one_sided)
        if is_uncancelled:  # the name may be zero, unless all that keeps it from cancelling is a power
            return self.repairs_of_powers(mismatch, one_sided) if self.ones.isdisjoint(one_sided) else []
        printed = [part for part, _ in self.parents if isinstance(part, tree.Number)]
        found = mismatch.repairs(printed, self.edits_to_try())
        if not all(map(self.leaves_a_rewriting, found)):
            return []  # nothing is rewritten in E(X) = -E(X), so it says what it means
        return sorted(filter(self.is_telling, found), key=self.oddity)

    def edits_to_try(self) -> list[edits.Edit]:
        """The sign of any term, side or exponent, twice a cross product, and the square of a factor."""
        parts = [part for part, _ in self.parents]
        terms = _with_variables(term for part in parts if isinstance(part, tree.Sum) for term in part.terms)
        exponents = (part.exponent for part in parts if isinstance(part, tree.Power))
        crossed = [term for term in terms if len(own := tree.names(term)) > 1 and not any(map(letters.is_mean, own))]
        return [
            *edits.SIGN.at(*terms, *_with_variables((*self.written, *exponents))),
            *edits.LOST_FACTOR.at(*crossed),
            *edits.LOST_SQUARE.at(*self.factors()),
        ]

    def repairs_of_powers(self, mismatch: Mismatch, bases: list[str]) -> list[Repair]:
        """The changes of a high power, as of σ⁴ to σ² in (u/σ⁴)/(v/σ²) = u/v. A square may be that of a σ of 1."""
        exponents = [
            part
            for part, parent in self.parents
            if isinstance(part, tree.Number) and part.value > 2 and isinstance(parent, tree.Power)
            if not set(bases).isdisjoint(tree.names(parent.base))
            if (tree.whole_number(parent.exponent) or 0) < 0 or not _may_be_idempotent(parent.base)
        ]
        found = mismatch.repairs(exponents) if exponents and self.size >= _TELLING else []
        return sorted((each for each in found if each.new != tree.ZERO), key=self.oddity)

    def oddity(self, repair: Repair) -> tuple[bool, bool, bool]:
        """A key that sorts the likeliest slips first: those that made a number larger, in a sign, and on the right."""
        old, new = repair.part, repair.new
        is_raised = isinstance(old, tree.Number) and isinstance(new, tree.Number) and old.value < new.value
        return is_raised, isinstance(old, tree.Number), Slip(repair, self.written).side == 0

    def factors(self) -> list[Node]:
        """The factors that may have lost a square. None beside a ∏, whose reach is too often left to the reader."""
        if any(isinstance(part, tree.Series) and part.kind == "product" for part, _ in self.parents):
            return []
        return [
            part
            for part, parent in self.parents
            if isinstance(part, tree.Name | tree.Group)
            and isinstance(parent, tree.Product | tree.Quotient | tree.Sum | tree.Series)
            and not _may_be_idempotent(part)
        ]

    def is_telling(self, repair: Repair) -> bool:
        parent = next(parent for part, parent in self.parents if part is repair.part)
        is_idle = (
            isinstance(parent, tree.Power)
            and tree.bare(parent.exponent) is repair.part
            and (repair.new == tree.ZERO or (repair.new == tree.ONE and _may_be_idempotent(parent.base)))
        )
        if is_idle or repair.drops_a_term:
            return False  # the power may really change nothing, and the term vanish
        return self.size >= _UNMISTAKABLE or not self.trades_usual_moments(repair)

    def trades_usual_moments(self, repair: Repair) -> bool:
        """Whether it only turns one of the usual moments into another. A Poisson's second and third are equal."""
        moments = operators.moments_in(*self.written)
        powers = (part for call in moments for part in tree.walk(call) if isinstance(part, tree.Power))
        is_order = any(tree.bare(power.exponent) is repair.part for power in powers)
        return is_order and {tree.whole_number(repair.part), tree.whole_number(repair.new)} <= _USUAL_ORDERS

    def leaves_a_rewriting(self, repair: Repair) -> bool:
        sides = self.expanded if self.is_redefinition else self.written
        left, right = (_without_ones(applied(repair, side)) for side in sides)
        is_copied = isinstance(repair.part, tree.Number) and self.size >= _UNMISTAKABLE and not self.is_defined
        return left != right or is_copied


def _with_variables(parts: Iterable[Node]) -> list[Node]:
    """The parts that were written, and that hold a name."""
    return [part for part in parts if part.span and tree.names(part)]


def applied(repair: Repair, node: Node) -> Node:
    is_part = type(node) is type(repair.part) and node.span == repair.part.span
    return repair.new if is_part else node.map(lambda child: applied(repair, child))


@dataclass(frozen=True)
class Slip:
    """A change to a step's written sides, with which the step is confirmed."""

    repair: Repair
    written: tuple[Node, Node]
    refutes: bool = True  # its test point meets the assumptions; otherwise it only names a cause
    assumptions: tuple[Assumption, ...] = ()  # under which the changed step holds

    @property
    def side(self) -> int:
        return int(any(part is self.repair.part for part in tree.walk(self.written[1])))

    def cause(self) -> str:
        part, side = self.repair.part, ("left", "right")[self.side]
        place = ""
        if self.repair.kind is edits.OTHER_NUMBER:
            around = [node for node in tree.walk(self.written[self.side]) if any(p is part for p in tree.walk(node))]
            place = next((f" in {describe(node)}" for node in reversed(_with_variables(around))), "")
        if place and self.repair.new == tree.ZERO:
            return f"the {describe(part)}{place}, which only the {side} has"
        return f"{self.repair.cause}{place}, on the {side}"

    @property
    def may_be_special(self) -> bool:
        """Whether the step may hold in a special case: of a variable that is 0 or 1, or of a mean that is zero."""
        parts = (part for side in self.written for part in tree.walk(side) if isinstance(part, tree.Power))
        is_stray = self.repair.new == tree.ONE and any(part.exponent is self.repair.part for part in parts)
        is_lost = self.repair.kind in (edits.LOST_SQUARE, edits.LOST_FACTOR)
        first, second = (set(filter(letters.is_mean, tree.names(side))) for side in self.written)
        return is_stray or is_lost or first != second

    def finding(self) -> Finding:
        point, values = self.repair.point, self.repair.values
        message = "the sides differ, and one change would make them equal"
        if values and 0 < len(point) <= _MAX_SHOWN:
            place = ", ".join(f"{name} = {numbers.brief(value)}" for name, value in point)
            message = "at {} the left side is about {:.6g} and the right is about {:.6g}".format(place, *values)
        expected = printing.text(applied(self.repair, self.written[1])) if self.side else None
        message += f"; likely cause: {self.cause()}"
        return Finding(
            Verdict.WRONG,
            message,
            expected,
            point,
            self.written,
            is_slip=not self.may_be_special,
            assumptions=self.assumptions,
        )


def is_long(*sides: Node) -> bool:
    return tree.size(*sides) >= _UNMISTAKABLE


def _is_plain(side: Node) -> bool:
    """Whether a side only names a quantity, as σ² and Var(ε) do, and E[(X - μ)²] and E(x̄) do not."""
    if isinstance(side, tree.Call):
        return all(map(chain_labels.is_simple, side.arguments)) and not any(map(letters.is_mean, tree.names(side)))
    return chain_labels.is_simple(side) and not isinstance(side, tree.Function)


def _may_be_idempotent(base: Node) -> bool:
    """A projection, an indicator and a certain event's probability are their own squares."""

    def may_be(name: str) -> bool:
        own = names.parts(name)
        is_observed = own.stem in ("d", "y") or (
            own.stem not in ("x", letters.ERROR) and not set(indices.pieces(name)).isdisjoint("ijt")
        )
        return (roles.is_capital(name) or is_observed) and set(own.accents) <= {"bm", "tilde"}

    return tree.contains(base, tree.Call, tree.Indicator) or all(map(may_be, tree.names(base)))


def _without_ones(node: Node) -> Node:
    """A node with no brackets, and no factor, divisor or exponent of 1, and no term of 0."""
    match node := tree.bare(node).map(_without_ones):
        case tree.Product(factors):
            return tree.multiplied([own for factor in factors for own in tree.factors_of(factor) if own != tree.ONE])
        case tree.Sum(terms):
            return tree.summed([term for term in terms if tree.unsigned(term)[1] != tree.ZERO])
        case tree.Quotient(top, bottom) if top == bottom and isinstance(top, tree.Number):
            return tree.ONE
        case tree.Quotient(first, tree.ONE) | tree.Power(first, tree.ONE):
            return first
    return node
