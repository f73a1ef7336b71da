"""Collect and differentiate a formula with sums. SymPy sees one term of each, and never the sum."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import sympy

from symreg.derive.changing_predictors import MAX_ORDER
from symreg.errors import ModelError
from symreg.model import piecewise
from symreg.model.general.form import Atoms, General
from symreg.notation import runs, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.runs import Count, Run
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working import collecting


def differentiated(node: Node, variable: str) -> Node:
    """By the chain rule, through each sum and each unnamed function."""
    atoms = Atoms()
    expr = to_sympy(atoms.hidden(node))

    def slope(name: str) -> Node:
        return tree.Group(
            atoms.shown(
                from_sympy(piecewise.derivative(expr, sympy.Symbol(name)), tree.names(node, *map(tree.Name, atoms)))
            )
        )

    terms = [slope(variable)]
    for name, atom in atoms.items():
        if variable in tree.names(atom):
            terms.append(tree.Product((slope(name), _of_atom(atom, variable))))
    return tree.summed(terms)


def _of_atom(atom: Node, variable: str) -> Node:
    if isinstance(atom, tree.Series):
        return replace(atom, body=differentiated(atom.body, variable))
    assert isinstance(atom, tree.Call)
    if len(atom.arguments) > 1:
        raise ModelError(
            f"{atom.head} has several arguments, so its derivative has no name", hint="Write it out first."
        )
    inner = tree.Group(differentiated(atom.arguments[0], variable))
    return tree.Product((replace(atom, primes=atom.primes + 1), inner))


def tidied(general: General, node: Node) -> Node:
    """Collected by coefficient, with the sums over one range joined, and without terms that are zero."""
    atoms = Atoms()
    hidden = atoms.hidden(node)
    others, bodies = [], defaultdict(list)
    for term in sympy.Add.make_args(to_sympy(hidden)):
        multiple, rest = term.as_coeff_Mul()
        if rest.is_Symbol and (run := Run.of(atoms.get(rest.name, tree.ONE))):
            bodies[run.index, run.lower, run.upper].append(tree.Product((from_sympy(multiple), tree.Group(run.body))))
        else:
            others.append(term)
    sums = [Run(tree.summed(terms), *limits).node for limits, terms in bodies.items()]
    joined = tree.summed([atoms.shown(from_sympy(sympy.Add(*others), tree.names(hidden))), *sums])
    return _collected(general, runs.with_runs(joined, lambda run: _shortened(general, run)))


def _shortened(general: General, run: Run) -> list[Node]:
    """The run with its term collected, and without its first terms if they are zero."""
    *first, last = replace(run, body=_collected(general, run.body, run.index)).without_powers_of_zero()
    run = Run.of(last) or run
    run = replace(run, body=_collected(general, run.body, run.index))
    if run.body == tree.ZERO:
        return first
    for _ in range(MAX_ORDER):
        if _collected(general, run.term(run.lower)) != tree.ZERO:
            break
        run = replace(run, lower=run.lower + 1)
    return [*first, run.node]


def _collected(general: General, node: Node, index: str | None = None) -> Node:
    atoms = Atoms()
    hidden = atoms.hidden(node)
    present = tree.names(hidden)
    expr = to_sympy(hidden).replace(sympy.exp, lambda exponent: sympy.exp(sympy.expand_mul(exponent)))
    coefficients = [name for name in present if general.stands_for(name) in general.form.coefficients]
    coefficients.sort(key=lambda name: _rank(general, name))
    predictors = [name for name in present if general.stands_for(name) in general.form.predictors]
    counters = [name for name in present if name in (index, *general.sizes, *"jklm") and not general.stands_for(name)]
    order = (*counters, *coefficients, *predictors, *present)
    found = collecting.tidied(expr, coefficients, order)
    if counters and (product := _as_product(expr, counters)) is not None:
        found = _in_order(from_sympy(product, order), counters, coefficients)
    elif counters:
        found = min(found, collecting.collected(expr, coefficients, order), key=tree.size)
    return atoms.shown(found)


def _as_product(expr: sympy.Expr, counters: list[str]) -> sympy.Expr | None:
    """j (j - 1) β_j x^(j - 2), if the terms of an expression differ only in their powers of the index."""
    symbols = [sympy.Symbol(name) for name in counters]
    counts, rests = [], set()
    for term in sympy.Add.make_args(sympy.expand_mul(expr, deep=False) if expr.is_Mul else expr):
        own, rest = sympy.sift(
            sympy.Mul.make_args(term), lambda factor: factor.free_symbols <= set(symbols), binary=True
        )
        counts.append(sympy.Mul(*own))
        rests.add(sympy.powsimp(sympy.Mul(*rest), combine="exp"))
    total = sympy.Add(*counts)
    return sympy.factor(total) * rests.pop() if len(rests) == 1 and total.is_polynomial(*symbols) else None


def _in_order(node: Node, counters: list[str], coefficients: list[str]) -> Node:
    """A product with its counts first, the largest leading, and then its coefficients."""
    if isinstance(node, tree.Negative):
        return tree.Negative(_in_order(node.operand, counters, coefficients))

    def rank(factor: Node) -> tuple[int, int]:
        own, count = set(tree.names(factor)), Count.of(factor)
        if count is not None and own <= set(counters):
            return int(bool(own)), -count.constant
        return 3 - (own <= set(coefficients)), 0

    return tree.multiplied(sorted(tree.factors_of(node), key=rank))


def _rank(general: General, coefficient: str) -> tuple[int, int, str]:
    return general.form.coefficients.index(general.stands_for(coefficient)), len(coefficient), coefficient
