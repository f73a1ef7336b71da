"""Tell a formula that was rewritten from an equation that merely holds some unknowns."""

from __future__ import annotations

from dataclasses import replace

from symreg.algebra import decisions
from symreg.algebra.assuming import defaults, letters
from symreg.algebra.assuming.assumptions import NO_ASSUMPTIONS, Assumption, Assumptions, Property, Source
from symreg.algebra.matrices import roles
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.algebra.proof import polynomials, powers
from symreg.checking import chain_labels
from symreg.checking.chains import Link
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.links import judge
from symreg.checking.verdicts import Finding, Verdict, unchecked
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

_FEW_MATRICES, _SMALL = 3, 45  # a longer step seldom holds without what the text has said of its matrices


def judged_kindly(link: Link) -> Finding:
    """Authors seldom say that a standard deviation is positive, or that a probability is below 1."""
    is_slope = link.is_differentiated and chain_labels.stems(link.left) == chain_labels.stems(link.right)
    may_rest_on_more = has_sums_or_matrices(link.left, link.right, link.assumptions) and not is_slope
    if may_rest_on_more and (doubt := _why_no_rewriting_of_sums(link.left, link.right)):
        finding = replace(link, assumptions=replace(link.assumptions, may_refute=False)).judged()
        return finding if finding.verdict.passes else unchecked(doubt)
    finding = link.judged()
    if not finding.counterexample:
        return finding
    roots = [part for side in (link.left, link.right) for part in tree.walk(side) if _is_root(part)]
    signed = letters.SIGNED | powers.between_bars(link.left, link.right)
    variables = [
        tree.Name(name)
        for name in tree.names(*roots)
        if name not in signed and not link.assumptions.has(name, Property.CONSTRAINED, Property.NUMBER)
    ]
    if not variables:
        return finding
    positive = link.assumptions.plus(map(defaults.positive, variables))
    other = judge(link.left, link.right, link.sign, positive)
    if other.verdict.passes:
        return other.assuming(link.premises)
    if other.counterexample and tree.names(link.left) and tree.names(link.right):  # a value is no rewriting in (0, 1)
        shares = (Assumption.that(tree.Comparison((name, tree.ONE), ("<",)), Source.DEFAULT) for name in variables)
        other = judge(link.left, link.right, link.sign, positive.plus(shares))
    return finding if other.counterexample else unchecked("it may hold under conditions that are not stated")


def with_shared_unknowns_named(link: Link) -> Link:
    """Where both sides hold just the same values of different unknown functions, each is one more variable."""
    first, second = (
        {tree.ungrouped(part) for part in chain_labels.outermost_unknowns(side)} for side in (link.left, link.right)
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


def has_sums_or_matrices(left: Node, right: Node, assumptions: Assumptions = NO_ASSUMPTIONS) -> bool:
    return tree.contains(tree.Tuple((left, right)), tree.Series) or roles.roles_in(left, right, assumptions) is not None


def _why_no_rewriting_of_sums(left: Node, right: Node) -> str | None:
    both = tree.Tuple((left, right))
    if (
        chain_labels.stems(left) != chain_labels.stems(right)
        or chain_labels.is_simple(left)
        or chain_labels.is_simple(right)
    ):
        return "it rests on a definition or a value that is not given here"
    bound = set(tree.names(both)) - set(indices.free_names(both))
    if any(names.parts(name).stem not in letters.UNCONSTRAINED and name not in "ijkt" for name in bound):
        return "its terms may be weights or probabilities, with a known sum"
    parts = list(tree.walk(both))
    if any(isinstance(part, tree.Function) and part.name in ("sin", "cos", "tan") for part in parts):
        return "the means of angles may be circular ones"
    if (found := roles.roles_in(left, right)) is None:
        return None
    has_scalars = any(isinstance(part, tree.Call | tree.Function) for part in parts)
    if (
        len(found.all) > _FEW_MATRICES
        or len(parts) > _SMALL
        or has_scalars
        or any(len(set(indices.pieces(n)) & set("ijk")) > 1 for n in bound)
    ):
        return "it may rest on what the text has said of its matrices"
    if len(found.all) > 2 and decisions.is_proved(tree.Transpose(left), right):
        return "it holds if the sides are numbers"
    return None


def _has_one_sign(gap: dict[polynomials.Term, Value]) -> bool:
    """Whether the sides differ only by products that were left out, which no positive values could balance."""
    return len({intervals.sign(value) for value in gap.values()}) == 1 and all(len(term) > 1 for term in gap)


def _is_symmetric(left: Node, right: Node) -> bool:
    """Whether each side treats two variables alike, as a rule does and an equation to solve does not."""
    first, second = tree.names(left)[:2]
    swap = {first: tree.Name(second), second: tree.Name(first)}
    return all(judge(side, tree.substitute(side, swap), "=").verdict is Verdict.EXACT for side in (left, right))


def why_not(left: Node, right: Node, *, is_labelled: bool, is_alone: bool) -> str | None:
    """Why a mismatch between two formulas need be no error, or None if one was meant to rewrite the other."""
    if has_sums_or_matrices(left, right):
        has_estimates = any(
            "hat" in names.parts(name).accents for name in indices.free_names(tree.Tuple((left, right)))
        )
        is_equation = has_estimates and is_alone and not is_labelled
        return "it may be an equation to solve" if is_equation else _why_no_rewriting_of_sums(left, right)
    if set(tree.names(left)) != set(tree.names(right)) or chain_labels.is_simple(left) or chain_labels.is_simple(right):
        return "it rests on a definition or a value that is not given here"
    if _is_collected(left) and _is_collected(right):
        return "it may be an equation to solve"
    if is_labelled:
        return None
    gap = polynomials.like_terms(tree.difference(left, right))
    if gap is not None and polynomials.is_polynomial(gap) and (len(gap) == 1 or _has_one_sign(gap)):
        return None  # as an equation it would have no solution, or only zero
    has_unknown_function = tree.contains(tree.Tuple((left, right)), tree.Call)
    is_rewriting = len(tree.names(left)) > 1 and not has_unknown_function and _is_symmetric(left, right)
    return None if is_rewriting else "it may be an equation to solve"


def _is_collected(side: Node) -> bool:
    """Whether a side is a polynomial with nothing left to expand or collect."""
    terms = None if tree.contains(side, tree.Group, tree.Quotient) else polynomials.like_terms(side)
    is_plain = terms is not None and polynomials.is_polynomial(terms) and len(terms) == len(tree.terms_of(side))
    return is_plain and all(
        sum(map(is_numeric, tree.factors_of(tree.unsigned(own)[1]))) < 2 for own in tree.terms_of(side)
    )
