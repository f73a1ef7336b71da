"""A tree as a sum of like terms, each with the value of its coefficient."""

from __future__ import annotations

from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import Value
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof.field import MAX_WORK
from symreg.algebra.proof.normal_form import NormalForms
from symreg.errors import LimitError
from symreg.notation import names, numbers, tree
from symreg.notation.tree import Node

Term = frozenset[tuple[Node, int]]  # powers of variables, and of whatever else is no polynomial
_POLYNOMIAL = (tree.Name, tree.Number, tree.Sum, tree.Product, tree.Negative, tree.Group, tree.Percent)


def expanded(node: Node, budget: int = MAX_WORK) -> dict[Term, Fraction]:
    """Multiply out and collect. Irrational numbers stay in the terms."""
    stand_ins: dict[Node, str] = {}

    def masked(part: Node) -> Node:
        if _keeps_polynomials(part):
            return part.map(masked)
        if not tree.names(part) and isinstance(value := evaluate(part), Fraction):
            return tree.number(value)
        if isinstance(part, tree.Quotient) and part.numerator != tree.ONE:
            return tree.Product((masked(part.numerator), masked(tree.Quotient(tree.ONE, part.denominator))))
        return tree.Name(stand_ins.setdefault(tree.ungrouped(part), f"#part {len(stand_ins)}"))

    forms = NormalForms(budget)
    terms = forms.terms(forms.of(masked(node)))
    originals = {name: part for part, name in stand_ins.items()}
    parts = {atom: originals.get(name) or tree.Name(name) for atom, name in forms.variables.items()}
    return {frozenset((parts[atom], int(power)) for atom, power in term.powers): term.content for term in terms}


def like_terms(node: Node) -> dict[Term, Value] | None:
    """As ``expanded``, with irrational numbers in the coefficients. None unless it takes little work."""
    collected: dict[Term, Value] = {}
    try:
        for term, content in expanded(node, MAX_WORK // 20).items():
            coefficient: Value = content
            kept = frozenset(power for power in term if tree.names(power[0]))
            for part, exponent in term - kept:
                coefficient = coefficient * intervals.power(evaluate(part), Fraction(exponent))
            collected[kept] = collected.get(kept, Fraction(0)) + coefficient
    except (LimitError, UndecidedError, UndefinedError):
        return None
    return collected


def is_written_as_polynomial(node: Node) -> bool:
    return all(map(_keeps_polynomials, tree.walk(node)))


def _keeps_polynomials(node: Node) -> bool:
    """Whether a node is a polynomial if its children are."""
    if isinstance(node, tree.Power):
        return (power := tree.whole_number(node.exponent)) is not None and power >= 0
    return isinstance(node, _POLYNOMIAL)


def is_polynomial(terms: dict[Term, Value]) -> bool:
    return all(isinstance(part, tree.Name) for term in terms for part, _ in term)


def simplified(node: Node, *, exact: bool = True) -> Node | None:
    """A tree multiplied out, lowest degree first. Unless ``exact``, long coefficients are rounded."""
    terms = like_terms(node)
    if terms is None or (exact and not all(isinstance(value, Fraction) for value in terms.values())):
        return None
    order = {part: at for at, part in reversed(list(enumerate(tree.walk(tree.ungrouped(node)))))}

    def rank(power: tuple[Node, int]) -> tuple[bool, int, int]:
        """The 1/b that came of a/b was not written, so its divisor's place breaks a tie."""
        part = power[0]
        is_coefficient = isinstance(part, tree.Name) and names.looks_like_coefficient(part.id)
        divisor = order.get(part.denominator, 0) if isinstance(part, tree.Quotient) else 0
        return not is_coefficient, order.get(part, 0), divisor

    written = []
    for term in sorted(terms, key=lambda term: (sum(e for _, e in term), sorted((rank(p), -p[1]) for p in term))):
        value = intervals.middle(terms[term])
        factors = [part if k == 1 else tree.Power(part, tree.number(k)) for part, k in sorted(term, key=rank)]
        if abs(value) != 1 or not factors:
            places = None if exact or numbers.is_short(value) else numbers.significant_places(value)
            factors.insert(0, tree.Number(abs(value), places))
        written.append(tree.Negative(tree.multiplied(factors)) if value < 0 else tree.multiplied(factors))
    return tree.summed(written)
