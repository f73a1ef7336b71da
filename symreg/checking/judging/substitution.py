"""Recognise a formula with values put in, such as 12 + 3(4) - 0.5(4^2) for 12 + 3x - 0.5x^2."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumption, Assumptions
from symreg.algebra.numeric.evaluation import holds
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof import polynomials
from symreg.checking.judging import dimensions
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.links import judge
from symreg.checking.verdicts import Finding, Verdict, unchecked
from symreg.errors import UnitError
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_MAX_ATTEMPTS = 27
_UNWRITTEN = tree.Number(Fraction(1))  # the coefficient of a bare x


@dataclass
class _Match:
    """What was learnt by laying a formula over a line of working."""

    wanted: frozenset[str]
    values: dict[str, list[Node]] = field(default_factory=dict)
    agreements: int = 0  # printed numbers that both have in the same place
    disagreements: int = 0
    is_whole: bool = True  # every term has a partner
    is_mirrored: bool = True  # and so has every factor and name, in a piece of the same shape

    def bind(self, name: str, value: Node) -> None:
        if tree.ungrouped(value) not in map(tree.ungrouped, self.values.setdefault(name, [])):
            self.values[name].append(value)

    def lay(self, formula: Node, working: Node) -> None:
        formula, working = tree.bare(formula), tree.bare(working)
        if isinstance(formula, tree.Name) and formula.id in self.wanted:
            self.is_mirrored &= is_numeric(working)
            if is_numeric(working):
                self.bind(formula.id, working)
        elif isinstance(formula, tree.Number) and isinstance(working, tree.Number):
            self.agreements += _weight(formula) * (formula == working)
            self.disagreements += formula != working
        elif isinstance(formula, tree.Sum) and isinstance(working, tree.Sum):
            self.lay_terms(list(formula.terms), list(working.terms))
        elif any(isinstance(side, tree.Product | tree.Negative) for side in (formula, working)):
            self.lay_factors(formula, working)
        elif isinstance(formula, tree.Power) and isinstance(working, tree.Power):
            self.lay(formula.base, working.base)
            if tree.names(formula.exponent):
                self.lay(formula.exponent, working.exponent)
        elif _are_alike(formula, working):
            for pair in zip(formula.children, working.children, strict=True):
                self.lay(*pair)
        else:
            self.is_mirrored = False
            self.is_whole &= not isinstance(formula, tree.Sum) or isinstance(working, tree.Number)

    def lay_terms(self, terms: list[Node], partners: list[Node]) -> None:
        self.is_whole &= len(terms) == len(partners)
        by_coefficient = [next((p for p in partners if _lead(p) == _lead(t) is not None), None) for t in terms]
        by_variable = [[p for p in partners if tree.names(p) == self.kept(t)] for t in terms]
        if tree.names(*partners) and all(len(own) == 1 for own in by_variable) and len(terms) == len(partners):
            partners = [own[0] for own in by_variable]  # as for b_0 + b_1 x and -2x + 5
        is_reordered = None not in by_coefficient and len(set(map(id, by_coefficient))) == len(terms)
        for term, partner in zip(
            terms, partners if len(terms) == len(partners) and not is_reordered else by_coefficient, strict=True
        ):
            if partner is not None:
                self.lay(term, partner)

    def kept(self, term: Node) -> tuple[str, ...]:
        return tuple(name for name in tree.names(term) if name not in self.wanted)

    def lay_factors(self, formula: Node, working: Node) -> None:
        (sign, factors), (other_sign, partners) = _signed_factors(formula), _signed_factors(working)
        has_own_coefficient = any(isinstance(factor, tree.Number) for factor in factors)
        self.strike_shared(factors, partners)
        if not partners and len(factors) == 1 and (is_numeric(working) or _is_coefficient(factors[0])):
            partners = [_UNWRITTEN]
        if len(factors) != len(partners):
            self.is_mirrored = False
            return
        for at, (factor, partner) in enumerate(zip(factors, partners, strict=True)):
            if at == 0 and sign != other_sign and not has_own_coefficient:
                partner = tree.Negative(partner) if isinstance(factor, tree.Name) else partner  # b = -0.5
            if factor == formula and partner == working:
                return
            self.lay(factor, partner)
        if not all(isinstance(factor, tree.Name | tree.Number) for factor in factors):
            self.bind_in_any_order(factors, partners)

    def strike_shared(self, factors: list[Node], partners: list[Node]) -> None:
        """Remove from both lists the factors that were copied from the formula unchanged."""
        for factor in [factor for factor in factors if self.wanted.isdisjoint(tree.names(factor))]:
            same = next((p for p in partners if tree.ungrouped(p) == tree.ungrouped(factor)), None)
            if same is not None:
                self.agreements += _weight(factor)
                factors.remove(factor)
                partners.remove(same)

    def bind_in_any_order(self, factors: list[Node], partners: list[Node]) -> None:
        """Note each number of a product as a possible value of each of its wanted names."""
        for factor, partner in itertools.product(factors, partners):
            if isinstance(factor, tree.Name) and factor.id in self.wanted and isinstance(partner, tree.Number):
                self.bind(factor.id, partner)


def _is_coefficient(node: Node) -> bool:
    return isinstance(node, tree.Name) and names.looks_like_coefficient(node.id)


def _signed_factors(node: Node) -> tuple[int, list[Node]]:
    sign, magnitude = tree.unsigned(node)
    factors = [tree.bare(factor) for factor in tree.factors_of(magnitude)]
    if isinstance(factors[0], tree.Product | tree.Negative):
        inner_sign, inner = _signed_factors(factors[0])
        return sign * inner_sign, [*inner, *factors[1:]]
    return sign, factors


def _weight(node: Node) -> int:
    """How much a shared number says: two models may both hold a 5, but seldom both a 41.3."""
    if not isinstance(node, tree.Number):
        return 0
    return 1 + (len(str(node.value * 10 ** (node.places or 0)).strip("0")) > 1 and node.value not in range(25))


def _are_alike(formula: Node, working: Node) -> bool:
    """Whether two nodes are one operation on as many operands. ln may stand for log."""
    called = {own.name.replace("ln", "log") for own in (formula, working) if isinstance(own, tree.Function)}
    return type(formula) is type(working) and len(formula.children) == len(working.children) and len(called) < 2


def _lead(term: Node) -> Node | None:
    first = _signed_factors(term)[1][0]
    return first if isinstance(first, tree.Number) else None


@dataclass(frozen=True)
class Evaluation:
    finding: Finding
    agreements: int
    disagreements: int
    is_whole: bool
    is_mirrored: bool
    point: dict[str, Node]


def judge_evaluation(
    formula: Node, working: Node, sign: str, assumptions: Assumptions = NO_ASSUMPTIONS
) -> Evaluation | None:
    """Judge ``working`` as ``formula`` at the values that it seems to use, if it shows any."""
    evaluations = []
    for match in _matches(formula, working):
        finding, point = _judge_at_values(formula, working, sign, assumptions, match.values)
        evaluations.append(
            Evaluation(finding, match.agreements, match.disagreements, match.is_whole, match.is_mirrored, point)
        )
        if finding.verdict.passes:
            return evaluations[-1]
    return max(evaluations, key=lambda each: each.agreements - each.disagreements, default=None)


def agreements(formula: Node, working: Node) -> int:
    """The most that an Evaluation of them can have. This is far quicker than judging them."""
    return max((match.agreements for match in _matches(formula, working)), default=0)


def _matches(formula: Node, working: Node) -> Iterator[_Match]:
    """Of the formula as it is written, and then of its simplest form."""
    wanted = frozenset(tree.names(formula)) - frozenset(tree.names(working))
    try:
        bare_formula = dimensions.measured(formula).number
        shown = working.value if isinstance(working, tree.Quantity) else working
    except UnitError:
        return
    is_lone_name = isinstance(tree.unsigned(bare_formula)[1], tree.Name)
    is_lone_number = tree.rational(shown) is not None and isinstance(tree.unsigned(shown)[1], tree.Number)
    if not wanted or is_lone_name or is_lone_number:
        return
    for shape in (bare_formula, polynomials.simplified(bare_formula)):
        if shape is not None and (match := _matched(shape, shown, wanted)):
            yield match


def _matched(formula: Node, working: Node, wanted: frozenset[str]) -> _Match | None:
    """The formula laid over the working, or None unless that shows a value for each of its wanted names."""
    match = _Match(wanted)
    match.lay(formula, working)
    if not match.values or set(match.values) != wanted & set(tree.names(formula)):
        return None
    is_unwritten = all(tree.unsigned(own[0])[1] is _UNWRITTEN for own in match.values.values())
    return None if is_unwritten and not is_numeric(working) else match  # in a x = x, no value was put in


def _judge_at_values(
    formula: Node, working: Node, sign: str, assumptions: Assumptions, candidates: dict[str, list[Node]]
) -> tuple[Finding, dict[str, Node]]:
    """The best verdict and its values if any choice of them passes, and otherwise those of the first choice."""
    choices = []
    for values in itertools.islice(itertools.product(*candidates.values()), _MAX_ATTEMPTS):
        point = dict(zip(candidates, values, strict=True))
        finding = judge(tree.substitute(formula, tree.bracketed(point)), working, sign, assumptions)
        broken = next((each for each in assumptions.stated if _is_broken(each, point)), None)
        finding = unchecked(f"it is not true that {broken.sentence}") if broken else finding
        choices.append((_at(point, finding), point))
    passing = [choice for choice in choices if choice[0].verdict.passes]
    return max(passing, key=lambda choice: choice[0].verdict.rank, default=choices[0])


def _is_broken(assumption: Assumption, point: dict[str, Node]) -> bool:
    with suppress(UndecidedError, UndefinedError):
        at_point = (tree.substitute(relation, tree.bracketed(point)) for relation in assumption.relations)
        return not all(holds(relation, {}) for relation in at_point if is_numeric(relation))
    return False


def _at(point: dict[str, Node], finding: Finding) -> Finding:
    place = ", ".join(f"{name} = {printing.text(value)}" for name, value in point.items())
    if finding.verdict is Verdict.EXACT:
        return replace(finding, message=f"it is the formula at {place}")
    return replace(finding, message=f"at {place}, {finding.message}")
