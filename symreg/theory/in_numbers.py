"""A method's solution for some rows of data, exactly: the estimates, their expectation and their covariance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
import sympy

from symreg.algebra.numeric.gram import Gram
from symreg.data.products import sums_of_products
from symreg.data.sources import Rows, read_rows, source_of
from symreg.derive import values
from symreg.errors import DataError, LimitError
from symreg.notation import indices, printing, tree
from symreg.notation.from_sympy import fraction_of
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import methods
from symreg.theory.error_variances import ErrorVariance, constant_and_varying, in_row, written
from symreg.theory.methods import Method

MAX_ROWS = 100  # where the errors' variance is a whole matrix, or holds a symbol for each row
MAX_TERMS = 12  # where the penalty has no value


class SingularError(DataError):
    """The normal equations have no one solution."""


@dataclass(frozen=True)
class NormalSystem:
    """The columns are formulas in the names of ``rows``. ``matrices`` holds each Ω that was given."""

    rows: Rows
    method: Method
    terms: Sequence[Node]
    multipliers: Sequence[Node]
    penalised: Sequence[bool]
    others: Sequence[Node]  # the response, and any further column whose sums are needed
    matrices: Mapping[str, object] = field(default_factory=dict)
    _tables: dict[Node, tuple[sympy.Matrix, bool]] = field(default_factory=dict)

    @cached_property
    def _columns(self) -> list[Node]:
        return list(dict.fromkeys((*self.terms, *self.multipliers, *self.others, tree.ONE)))

    @property
    def is_exact(self) -> bool:
        return all(is_exact for _, is_exact in self._tables.values())

    def _summed(self, weights: Node) -> sympy.Matrix:
        """The sums of products of all the columns, under some weights, in one pass over the rows."""
        if weights not in self._tables:
            calculator, count = values.calculator(self.rows), len(self._columns)
            if weights != tree.ONE and (calculator.value(weights).numerators.signs() < 0).any():
                raise DataError(f"{printing.text(weights)} is negative in some rows, which no weight or variance is")
            weighted = [] if weights == tree.ONE else [tree.Product((weights, each)) for each in self._columns]
            products = sums_of_products(calculator, [*self._columns, *weighted])
            table = sympy.Matrix(count, count, lambda j, k: sympy.Rational(products[int(j), len(weighted) + int(k)]))
            self._tables[weights] = table, products.is_exact
        return self._tables[weights][0]

    def cross(
        self, left: Sequence[Node], right: Sequence[Node], middle: Node | sympy.Matrix | None = None
    ) -> sympy.Matrix:
        """LᵀMR, where M is a matrix or a formula for a diagonal one. It is the method's own unless it is given."""
        middle = self._metric if middle is None else middle
        if isinstance(middle, Node):
            return self._summed(middle).extract(*(list(map(self._columns.index, own)) for own in (left, right)))
        return _product(self._by_row(left).T, middle, self._by_row(right))

    def _by_row(self, columns: Sequence[Node]) -> sympy.Matrix:
        """The values of some columns, as exact as their sums are."""
        self._require_few_rows()
        self._summed(tree.ONE)
        found = [values.calculator(self.rows).value(each) for each in columns]
        entries = [
            [sympy.Rational(own.item(at if len(own) > 1 else 0)) for own in found] for at in range(len(self.rows))
        ]
        return sympy.Matrix(entries)

    def _require_few_rows(self) -> None:
        if len(self.rows) > MAX_ROWS:
            problem = (
                f"with a covariance matrix, or with symbols in each row's variance, data are limited to {MAX_ROWS} rows"
            )
            raise LimitError(problem, hint="Give each row's variance as a column.")

    @cached_property
    def _metric(self) -> Node | sympy.Matrix:
        if self.method.matrix is None:
            return self.method.weights or tree.ONE
        return self._matrix(self.method.matrix, inverted=True)

    def _matrix(self, node: Node, *, inverted: bool = False) -> sympy.Matrix:
        """The value of Ω or of Ω⁻¹, or else of its inverse."""
        self._require_few_rows()
        (name,), size = tree.names(node), len(self.rows)
        if name not in self.matrices:
            raise DataError(
                f"the entries of {name} are needed", hint=f"Give its rows with the data: {name}=[[...], ...]."
            )
        matrix = read_matrix(name, self.matrices[name])
        if matrix.shape != (size, size) or not matrix.is_symmetric():
            raise DataError(f"{name} must be symmetric, with a row and a column for each of the {size} observations")
        inverse = _inverse(matrix)
        if inverse is None:
            raise DataError(f"{name} is not positive definite, so it is no covariance matrix")
        return inverse if isinstance(node, tree.Name) == inverted else matrix

    @cached_property
    def _solver(self) -> sympy.Matrix:
        """What turns the sums of the multipliers times the response into the estimates."""
        moments = self.cross(self.multipliers, self.terms)
        first_stage = sympy.eye(len(self.terms))
        if len(self.multipliers) < len(self.terms):
            problem = f"{len(self.terms)} coefficients need as many instruments, but there are {len(self.multipliers)}"
            raise DataError(problem, hint="Count each exogenous column, such as that of ones, among the instruments.")
        if self.method.instruments:
            first_stage = _product(moments.T, _solved(self.cross(self.multipliers, self.multipliers)))
        gram = _product(first_stage, moments)
        if self.method.penalty is not None:
            size = to_sympy(tree.substitute(self.method.penalty, {"n": tree.number(len(self.rows))}))
            gram += size * sympy.diag(*map(int, self.penalised))
        return _product(_solved(gram), first_stage)

    def require_solution(self) -> None:
        _ = self._solver

    def fitted_to(self, columns: Sequence[Node]) -> sympy.Matrix:
        """The estimates with each of some columns as the response."""
        return _product(self._solver, self.cross(self.multipliers, columns))

    def covariance(self, errors: ErrorVariance) -> sympy.Matrix:
        scale, middle = self._middle(errors)
        return scale * _product(self._solver, self.cross(self.multipliers, self.multipliers, middle), self._solver.T)

    def _middle(self, errors: ErrorVariance) -> tuple[sympy.Expr, Node | sympy.Matrix]:
        """M Var(ε) M, as a constant and the rest."""
        weights = to_sympy(in_row(self.method.weights or tree.ONE))
        scale, varying = constant_and_varying(to_sympy(errors.variance) * weights**2)
        plain = {own: sympy.Symbol(indices.without_index(own.name, frozenset("i"))) for own in varying.free_symbols}
        are_columns = all(own != name and name.name in self.rows.numbers for own, name in plain.items())
        if errors.matrix is None and errors.covariance == tree.ZERO and self.method.matrix is None and are_columns:
            return scale, written(varying.xreplace(plain))
        self._require_few_rows()
        if errors.matrix is not None:
            factor, matrix = methods.scale_and_matrix(errors.matrix)
            scale, spread = to_sympy(factor), self._matrix(matrix)
        else:
            scale, shared = sympy.S.One, to_sympy(errors.covariance)
            spread = sympy.diag(*(own - shared for own in self._in_each_row(errors.variance)))
            spread += shared * sympy.ones(len(self.rows))
        metric = sympy.diag(*self._by_row([self._metric])) if isinstance(self._metric, Node) else self._metric
        return scale, _product(metric, spread, metric)

    def _in_each_row(self, variance: Node) -> list[sympy.Expr]:
        """A name that is no column takes the number of the row: σ_1, σ_2 and so on."""

        def value(name: str, at: int) -> Node:
            column = self.rows.numbers.get(plain := indices.without_index(name, frozenset("i")))
            if column is None or plain == name:
                return tree.Name(indices.renamed(name, "i", str(at + 1)))
            return tree.number(column.item(at))

        points = ({name: value(name, at) for name in tree.names(variance)} for at in range(len(self.rows)))
        return [to_sympy(tree.substitute(variance, point)) for point in points]


def _product(*factors: sympy.Matrix) -> sympy.Matrix:
    """In a field of fractions, where SymPy multiplies fast and cancels as it goes."""
    first, *others = factors[0].to_DM().to_field().unify(*(each.to_DM() for each in factors[1:]))
    for other in others:
        first = first * other
    return first.to_Matrix()


def _inverse(matrix: sympy.Matrix) -> sympy.Matrix | None:
    """That of a symmetric matrix of numbers, or None if it is not positive definite."""
    gram = Gram.of_sums([[fraction_of(entry) for entry in row] for row in matrix.tolist()])
    return sympy.Matrix(gram.inverse()) if gram.is_positive_definite else None


def _solved(gram: sympy.Matrix) -> sympy.Matrix:
    if all(entry.is_Rational for entry in gram):
        inverse = _inverse(gram)
    elif gram.rows > MAX_TERMS:
        raise LimitError(f"a penalty with no value is limited to {MAX_TERMS} terms", hint="Give it one with the data.")
    else:
        exact = gram.to_DM().to_field()
        inverse = exact.inv().to_Matrix() if exact.det() else None
    if inverse is None:
        raise SingularError("the formula does not hold for these data, in which the terms are collinear")
    return inverse


def columns_of(name: str, matrix: object) -> dict[str, object]:
    """The columns of a matrix that is given by its rows, under the names X_1, X_2 and so on."""
    cells = np.asarray(matrix.tolist() if isinstance(matrix, sympy.MatrixBase) else matrix, dtype=object)
    cells = cells[:, np.newaxis] if cells.ndim == 1 and not any(np.ndim(cell) for cell in cells) else cells
    if cells.ndim != 2 or not cells.size:
        raise DataError(f"{name} must be a matrix", hint="Give a list of rows of one length, or an array.")
    return {f"{name}_{at + 1}": list(cells[:, at]) for at in range(cells.shape[1])}


def numeric_rows(columns: Mapping[str, object]) -> Rows:
    rows = read_rows(source_of(columns, list(columns)), list(columns), {})
    if rows.levels:
        raise DataError(f"column {next(iter(rows.levels))} holds words, but the formula needs numbers")
    return rows


def read_matrix(name: str, matrix: object) -> sympy.Matrix:
    rows = numeric_rows(columns_of(name, matrix))
    entries: list[list[Fraction]] = [[own.item(at) for own in rows.numbers.values()] for at in range(len(rows))]
    return sympy.Matrix(entries)
