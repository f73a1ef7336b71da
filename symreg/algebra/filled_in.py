"""Read a line of arithmetic as a formula with its values filled in, and nothing else changed."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations

from symreg.algebra import operators
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

_QUOTED_SQUARED = frozenset({"R", "r", "s", "S", "sigma", "chi", "tau", "rho", "eta", "omega"})
_STANDARD_ERRORS = frozenset({"SE", "se", "s"})
_PROBABILITIES = frozenset({"P", "Pr", "Pbm"})
_MOST_REORDERED, _MOST_READINGS = 4, 48
_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Reading:
    """Each quantity of the formula with what stands in its place, once for each time that it occurs.

    ``slips`` counts the other differences: a number, a sign, a power or a root. ``mistake`` names one that no
    working in the head could explain.
    """

    values: tuple[tuple[Node, Node], ...] = ()
    slips: int = 0
    mistake: str = ""

    def __add__(self, other: Reading) -> Reading:
        return Reading(self.values + other.values, self.slips + other.slips, self.mistake or other.mistake)

    @property
    def is_plain(self) -> bool:
        """Whether the line shows each value as a number, and differs in nothing else."""
        return not self.slips and all(is_value(value) for _, value in self.values)


_SLIP = Reading(slips=1)


def readings(formula: Node, working: Node, known: Collection[Node] = ()) -> list[Reading]:
    """The ways to lay a formula over a line with at most one slip, in written order first.

    A power in ``known`` is one quantity, as R^2 always is.
    """
    shown = working.value if isinstance(working, tree.Quantity) else working
    whole = tree.unsigned(formula)[1]
    is_lone_quantity = isinstance(whole, tree.Name) or (_is_quantity(whole, known) and is_value(shown))
    is_result = is_value(shown) and not isinstance(tree.unsigned(shown)[1], tree.Quotient)
    if is_lone_quantity or is_result or tree.contains(shown, tree.Name, tree.Call, tree.Matrix):
        return []
    return [each for each in islice(_laid(formula, shown, known), _MOST_READINGS) if each.values]


def key(quantity: Node) -> Node:
    """One form for each quantity, so that Cov(a, b) is Cov(b, a)."""
    quantity = tree.ungrouped(quantity)
    if isinstance(quantity, tree.Call) and operators.moment_of(quantity):
        return tree.Call(quantity.head, tuple(sorted(quantity.arguments, key=repr)), quantity.given)
    return quantity


def is_value(node: Node) -> bool:
    """Whether it is a number as people write one: 12, -3/4, 5%, 2 hours or 3 × 10^-4."""
    match tree.unsigned(node)[1]:
        case tree.Quantity(inner) | tree.Percent(inner) | tree.Product((inner, tree.Power(tree.Number(10)))):
            return is_value(inner)
    return tree.rational(node) is not None


def is_named(side: Node) -> bool:
    """Whether the first side of a chain says what is being worked out, as R^2, Σx, dy/dx and m(x + h) - m(x) do."""
    base = side.base if isinstance(side, tree.Power) else side
    return isinstance(base, tree.Name) or _is_quantity(side, ()) or tree.contains(side, tree.Call, tree.Derivative)


def _is_quantity(node: Node, known: Collection[Node]) -> bool:
    """Whether a book would give its value outright, as it does for R^2, Σxy, P(A) and Var(b_1), but not x^2 or m(3)."""
    match node:
        case tree.Power(tree.Name(name), tree.Number(2)):
            stem = names.parts(name).stem
            is_residual = stem == "r" and bool(operators.indices_in(name))
            return node in known or (stem in _QUOTED_SQUARED and not is_residual)
        case tree.Series("sum", body, index):
            return any(index is None or (name != index and indices.has_index(name, index)) for name in tree.names(body))
        case tree.Call(head, arguments):
            is_summary = operators.moment_of(node) is not None or head in _STANDARD_ERRORS
            bases = (own.base if isinstance(own, tree.Power) else own for own in arguments)
            return _is_probability(node) or (is_summary and all(isinstance(own, tree.Name) for own in bases))
    return False


def _is_probability(node: Node) -> bool:
    """That of a named event. One with a number in it, such as P(Z < 1.5), is worked out instead."""
    return isinstance(node, tree.Call) and node.head in _PROBABILITIES and not tree.contains(node, tree.Number)


def _is_square(node: Node) -> bool:
    return isinstance(node, tree.Power) and node.exponent == tree.TWO


def _with_other_sign(formula: Node, working: Node, known: Collection[Node]) -> Iterator[Reading]:
    """A term against one of the other sign. No value can make up for that in a square or a probability."""
    is_positive = _is_probability(formula) or (_is_square(formula) and _is_square(working))
    mistake = f"the sign before {printing.text(formula)}" if is_positive and tree.unsigned(working)[0] > 0 else ""
    return _with_slip(_laid(formula, working, known), mistake)


def _with_other_root(formula: Node, working: Node, known: Collection[Node], mistake: str) -> Iterator[Reading]:
    """What stands under a root on one side alone. The root of a quotient may have been taken in the head."""
    return _with_slip(_laid(formula, working, known), mistake if isinstance(tree.bare(formula), tree.Sum) else "")


def _laid(formula: Node, working: Node, known: Collection[Node]) -> Iterator[Reading]:
    formula, working = _as_power(formula), _as_power(working)
    if _is_probability(formula) and (tree.rational(working) or 0) > 1:
        return  # a count, as in P(A ∩ B)/P(B) = 45/116
    if _is_probability(formula) and isinstance(working, tree.Negative):
        yield from _with_other_sign(formula, working.operand, known)
    elif isinstance(formula, tree.Name) or (_is_quantity(formula, known) and is_value(working)):
        yield Reading(((key(formula), working),))
    elif isinstance(formula, tree.Series | tree.Call | tree.Derivative):
        return
    elif tree.rational(formula) is not None and tree.rational(working) is not None:
        yield Reading() if tree.rational(formula) == tree.rational(working) else _SLIP
    elif isinstance(formula, tree.Number):
        return
    elif isinstance(formula, tree.Product | tree.Negative):
        yield from _factors_laid(formula, working, known)
    elif isinstance(working, tree.Negative) and not isinstance(formula, tree.Power):
        yield from _with_slip(_laid(formula, working.operand, known))
    elif isinstance(formula, tree.Sum) and isinstance(working, tree.Sum):
        yield from _in_any_order(formula.terms, working.terms, known)
    elif formula.map(lambda _: tree.ZERO) == working.map(lambda _: tree.ZERO):
        yield from _in_order(formula.children, working.children, known)
    elif isinstance(formula, tree.Sum) and _is_root(working):
        yield from _with_other_root(formula, working.children[0], known, "a root that the formula lacks")
    elif _is_root(formula):
        yield from _with_other_root(formula.children[0], working, known, "a lost root")
    elif isinstance(formula, tree.Power):
        yield from _with_slip(_laid(formula.base, working, known))


def _is_root(node: Node) -> bool:
    return isinstance(node, tree.Power) and node.exponent == tree.Number(_HALF)


def _as_power(node: Node) -> Node:
    """A node without its brackets, and with a root as a power."""
    node = tree.bare(node)
    is_root = isinstance(node, tree.Function) and node.name == "sqrt"
    return tree.Power(node.children[0], tree.Number(_HALF)) if is_root else node


def _factors_laid(formula: Node, working: Node, known: Collection[Node]) -> Iterator[Reading]:
    """A minus sign before a product may belong to its first value, as b x is - 2(3) for b = -2."""
    has_minus = [isinstance(side, tree.Negative) for side in (formula, working)]
    own, shown = (tree.bare(side.operand) if isinstance(side, tree.Negative) else side for side in (formula, working))
    factors = tree.factors_of(own)
    partners = tree.factors_of(shown) if len(factors) > 1 else (shown,)
    if has_minus[0] == has_minus[1]:
        yield from _in_any_order(factors, partners, known)
    elif has_minus[1] or isinstance(factors[0], tree.Name):
        yield from _in_any_order(factors, (tree.negated(tree.bare(partners[0])), *partners[1:]), known)
    elif len(factors) == 1:
        yield from _with_other_sign(own, shown, known)
    else:
        yield from _with_slip(_in_order(factors, partners, known))


def _with_slip(found: Iterator[Reading], mistake: str = "") -> Iterator[Reading]:
    return (each + Reading(slips=1, mistake=mistake) for each in found if not each.slips)


def _in_any_order(parts: Sequence[Node], partners: Sequence[Node], known: Collection[Node]) -> Iterator[Reading]:
    """Parts are only tried in another order where they hold no sums, which keeps the search short."""
    is_flat = len(parts) <= _MOST_REORDERED and not any(tree.contains(part, tree.Sum) for part in parts)
    for order in permutations(partners) if is_flat and len(parts) == len(partners) else [partners]:
        yield from _in_order(parts, order, known)


def _in_order(parts: Sequence[Node], partners: Sequence[Node], known: Collection[Node]) -> Iterator[Reading]:
    found = [Reading()] if len(parts) == len(partners) else []
    for part, partner in zip(parts, partners, strict=False):
        own = list(islice(_laid(part, partner, known), _MOST_READINGS)) if found else []
        longer = (first + second for first in found for second in own if first.slips + second.slips <= 1)
        found = list(islice(longer, _MOST_READINGS))
    return iter(found)
