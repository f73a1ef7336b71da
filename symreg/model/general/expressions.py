"""The SymPy expression for a formula with runs and unnamed functions, or with matrices."""

from __future__ import annotations

from dataclasses import replace

import sympy

from symreg.model.general.form import Atoms, Block
from symreg.notation import names, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node


def expression(node: Node, index: str | None = None) -> sympy.Expr:
    """Within a Sum, β_j is beta[j], y_{t-j} is y[t - j], and φ_j(x) is phi(j, x). Other names are plain symbols."""
    atoms = Atoms()
    plain = atoms.hidden(node)
    entries = {name: _of_atom(atom, index) for name, atom in atoms.items()}
    for name in tree.names(plain):
        if index and (place := runs.place_of(name, index)):
            label = replace(names.parts(name), subscript=(place[0] + place[2]).strip(",")).id
            entries[name] = sympy.IndexedBase(label)[to_sympy(place[1].node)]
    return to_sympy(plain).xreplace({sympy.Symbol(name): entry for name, entry in entries.items()})


def _of_atom(atom: Node, index: str | None) -> sympy.Expr:
    if run := Run.of(atom):
        limits = (sympy.Symbol(run.index), to_sympy(run.lower.node), to_sympy(run.upper.node))
        return sympy.Sum(expression(run.body, run.index), limits)
    assert isinstance(atom, tree.Call)
    own, arguments = names.parts(atom.head), [expression(argument, index) for argument in atom.arguments]
    number = Count.read(own.subscript)
    function = sympy.Function(replace(own, subscript="").id if number else atom.head)
    first = [to_sympy(number.node)] if number else []
    if not atom.primes:
        return function(*first, *arguments)
    (argument,) = arguments
    if argument.is_Symbol:
        return sympy.Derivative(function(*first, argument), (argument, atom.primes))
    variable = sympy.Symbol("xi")
    return sympy.Subs(sympy.Derivative(function(*first, variable), (variable, atom.primes)), variable, argument)


def in_matrices(node: Node, shapes: dict[str, tuple[sympy.Expr, sympy.Expr]]) -> sympy.Expr:
    """A sum of products. A product for one observation is a number, so that numbers can be added to it."""
    match node:
        case tree.Name(name) if name in shapes:
            return sympy.MatrixSymbol(name, *shapes[name])
        case tree.Transpose(operand):
            return in_matrices(operand, shapes).T
        case tree.Product(factors) if not shapes.keys().isdisjoint(tree.names(node)):
            product = sympy.MatMul(*(in_matrices(factor, shapes) for factor in factors))
            return (
                sympy.matrices.expressions.matexpr.MatrixElement(product, 0, 0) if product.shape == (1, 1) else product
            )
        case tree.Sum((first, *others)):
            return sum((in_matrices(term, shapes) for term in others), in_matrices(first, shapes))
    return to_sympy(node)


def shapes_of(block: Block) -> dict[str, tuple[sympy.Expr, sympy.Expr]]:
    """The rows and columns of a product's two names. In x'β the x is a column, and in xβ a row."""
    one, columns = sympy.S.One, to_sympy(block.columns.node)
    is_column = tree.contains(block.term, tree.Transpose)
    matrix = (columns, one) if is_column else (one if block.is_row else sympy.Symbol("n"), columns)
    return {block.matrix: matrix, block.coefficient: (columns, one)}
