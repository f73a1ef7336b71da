"""How sure a fault is: an error has all that it rests on in plain sight, and what is only likely is a warning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symreg.algebra.assuming.assumptions import Source
from symreg.checking.chains import is_lone_number, source_of
from symreg.checking.givens.context import Definition
from symreg.checking.judging.ambiguity import neighbouring_factors
from symreg.checking.judging.links import judge
from symreg.checking.mending import edits
from symreg.checking.verdicts import Finding, unchecked
from symreg.manuscripts.claims import rewriting
from symreg.manuscripts.claims.claim import EQUALS, Claim, Form
from symreg.notation import tree
from symreg.notation.tree import Node

_NEXT_SENTENCE, _NEAR = 60, 300  # characters of prose from a fact to a step
_SHORT = 20  # nodes
_UNMISTAKABLE = 3  # numbers or names that a line shares with a definition


@dataclass(frozen=True)
class Evidence:
    """A fault, the definitions that were put in to find it, and whether one small edit would mend it."""

    claim: Claim
    fault: Finding
    used: Sequence[Definition]
    is_mendable: bool

    def weighed(self) -> Finding:
        """The fault as it is, or as a warning, or else unchecked."""
        if self.claim.form is Form.NUMBERS:
            is_sure = (self.is_mendable or not self._is_bare_pair()) and not self._lacks_only_brackets()
        elif not all(map(self._is_in_use, self.used)):
            return unchecked("it differs from what the text said before, but a name may since have been used again")
        elif self.claim.chain.is_set_to_zero and self.claim.at == 0:
            is_sure = False
            if not self.is_mendable:
                return unchecked("it is set to zero, so a factor may have been left out")
        elif self._is_given():
            is_sure = True
        elif not self.fault.counterexample and not self.fault.is_slip:
            is_sure = self._distance <= _NEAR or any(map(self._repeats_numbers, self.used))
        elif self._distance > _NEAR and not (self.is_mendable or any(map(self._repeats_symbols, self.used))):
            return unchecked("it differs from what the text said before, but a name may since have been used again")
        else:
            is_sure = self._distance <= _NEXT_SENTENCE and self._speaks_for_itself()
        return self.fault if is_sure else replace(self.fault, is_suspicion=True)

    def _is_bare_pair(self) -> bool:
        """As in 16.8 = 136.8, where nothing is calculated or converted, and the sign is short for some words."""
        units = {part.unit for side in self.claim.sides for part in tree.walk(side) if isinstance(part, tree.Quantity)}
        return self.claim.sign in EQUALS and all(map(is_lone_number, self.claim.sides)) and len(units) < 2

    def _lacks_only_brackets(self) -> bool:
        """As in -3² = 9, where the author has squared -3, and in 2 × 6 / 3 × 4 = 1."""
        left, right = self.claim.sides
        meant = _with_negative_bases(left), _with_whole_divisors(left)
        return any(own != left and judge(own, right, "≈").verdict.passes for own in meant)

    def _is_in_use(self, definition: Definition) -> bool:
        """Names are used again, so a fault needs a sign that the author is working from this very definition."""
        if definition.is_firm or self._repeats_numbers(definition) or self._repeats_symbols(definition):
            return True
        context, sentence = self.claim.context, self.claim.sentence
        keys = (key for key, known in context.definitions.items() if known[0].span == definition.span)
        back = min((context.formulas_since.get(key, 0) for key in keys), default=None)
        if back is None or sentence is None:
            return False
        if is_lone_number(definition.formula):  # a value, which holds for one case
            return sentence.at - back >= sentence.first
        return sentence.goes_on_from(back)

    def _is_given(self) -> bool:
        """Whether it rests on what a comment or a setting gives, and on nothing from the prose."""
        sources = {each.source for each in self.fault.assumptions}
        is_firm = all(each.is_firm for each in self.used) and Source.PROSE not in sources
        return is_firm and (bool(self.used) or Source.STATED in sources)

    @cached_property
    def _distance(self) -> float:
        """How far back the facts from the prose lie. That of a name with several meanings is not known."""
        context, ages = self.claim.context, [0]
        for definition in (each for each in self.used if not each.is_firm):
            keys = [key for key, known in context.definitions.items() if _is_only_meaning(definition, known)]
            if not keys:
                return float("inf")
            ages.append(min(context.ages.get(key, 0) for key in keys))
        ages += [context.ages.get(each, 0) for each in self.fault.assumptions if each.source is Source.PROSE]
        return max(ages)

    def _repeats_numbers(self, definition: Definition) -> bool:
        """Whether the line has the definition's numbers, term for term."""
        ours, theirs = (tree.terms_of(tree.bare(own)) for own in (definition.formula, self.claim.sides[1]))
        shared = [_numbers(own) & _numbers(other) for own, other in zip(ours, theirs, strict=False)]
        is_whole = len(ours) > 1 and all(shared)
        return len(ours) == len(theirs) and (is_whole or sum(map(len, shared)) >= _UNMISTAKABLE)

    def _repeats_symbols(self, definition: Definition) -> bool:
        """Whether the line has a long sum of the definition's, or has all its names and follows but for one slip."""
        line, own = self.claim.sides[1], set(tree.names(definition.formula))
        sums = {part for part in tree.walk(definition.formula) if isinstance(part, tree.Sum)} & set(tree.walk(line))
        if any(len(tree.names(part)) >= _UNMISTAKABLE for part in sums):
            return True
        return self.is_mendable and len(own) > 1 and own <= set(tree.names(line))

    def _speaks_for_itself(self) -> bool:
        """Whether nothing that the text says in words is likely to make a step with symbols true."""
        sides = self.claim.sides
        if any(each.source is Source.DEFAULT and each.is_about_chance for each in self.fault.assumptions):
            return False
        is_defined = bool(self.used) or any(each.source is Source.PROSE for each in self.fault.assumptions)
        if tree.size(*sides) > _SHORT or tree.contains(tree.Tuple(sides), tree.Integral):
            return self.is_mendable
        if is_defined:
            return self.is_mendable or not rewriting.has_sums_or_matrices(*sides)
        return self.fault.is_slip if self.claim.has_moments else _is_school_algebra(*sides)


def _with_negative_bases(node: Node) -> Node:
    """(-3)² for each -3² in which the minus sign does not subtract."""
    if found := edits.NEGATIVE_BASE.at(node):
        return found[0].new
    if isinstance(node, tree.Sum):
        first, *others = node.terms
        return replace(node, terms=(_with_negative_bases(first), *(own.map(_with_negative_bases) for own in others)))
    return node.map(_with_negative_bases)


def _with_whole_divisors(node: Node) -> Node:
    """ab/(cd) for each a × b / c × d."""
    match node:
        case tree.Product((tree.Quotient(tree.Product() as above, below) as first, *rest)):
            if "/" in source_of(first) and "frac" not in source_of(first):
                return tree.Quotient(above, tree.Product((below, *rest)))
    return node.map(_with_whole_divisors)


def _is_only_meaning(definition: Definition, known: Sequence[Definition]) -> bool:
    return all(each.span == definition.span for each in known)


def _numbers(node: Node) -> set[tree.Number]:
    return {part for part in tree.walk(node) if isinstance(part, tree.Number)} - {tree.ONE, tree.TWO}


def _is_school_algebra(left: Node, right: Node) -> bool:
    """Whether both sides hold the same plain variables, and none of those may be a function, as the p of p(-1) may."""
    both = tree.Tuple((left, right))
    if set(tree.names(left)) != set(tree.names(right)) or rewriting.has_sums_or_matrices(left, right):
        return False
    pairs = neighbouring_factors(both)
    may_be_applied = any(isinstance(first, tree.Name) and isinstance(second, tree.Group) for first, second in pairs)
    return not (may_be_applied or tree.contains(both, tree.Call))
