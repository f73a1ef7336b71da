"""Estimators for any n, found by solving the normal equations of their method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.model import coefficient_units, temperatures, terms
from symreg.notation import indices, printing, tree
from symreg.notation.conversion import Conversion
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import matrices
from symreg.theory.normal_equations import NormalEquations
from symreg.theory.sums import Moments
from symreg.units import Unit
from symreg.working import inputs
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point


@dataclass(frozen=True, eq=False)
class Formula(Result):
    """A result whose answer may hold sums and matrices. Those are left as they are, and not collected."""

    def at(self, values: Mapping[object, object]) -> Self:
        if self.in_sympy is None and not tree.contains(self.answer, tree.Series):
            return super().at(values)
        point = {name: each.value for name, each in self.read(values).items()}
        arrays = {own.name for own in self.expr.atoms(sympy.MatrixSymbol)} | set(tree.names(self.answer))
        if several := sorted(
            arrays.intersection(point) - {own.name for own in self.expr.free_symbols if own.is_Symbol}
        ):
            raise ModelError(f"{several[0]} is not one number", hint="Give its values together with the data.")
        steps = [Step(Rule.SUBSTITUTE, with_point(self.answer, point), at=tuple(point.items()))]
        expr = self.expr.xreplace({sympy.Symbol(name): to_sympy(value) for name, value in point.items()})
        if isinstance(expr, sympy.MatrixBase):
            steps.append(Step(Rule.COLLECT, matrices.with_entries(expr)))
        return replace(self, working=extended(self.working, *steps), point=(*self.point, *point.items()), in_sympy=expr)

    def to(self, target: Unit) -> Self:
        if self.in_sympy is None:
            return super().to(target)
        if self.in_sympy.is_Matrix:
            raise ModelError("a whole vector is not converted", hint="Write the model out, and convert one entry.")
        whole = tree.Name("answer")
        named = Result.to(replace(self, working=(Step(Rule.FORMULA, whole),), in_sympy=None), target)
        last = replace(named.working[-1], right=tree.substitute(named.answer, {whole.id: tree.Group(self.answer)}))
        working = (*self.working[:-1], replace(self.working[-1], unit=self.unit), last)
        return replace(named, working=working, in_sympy=named.expr.xreplace({to_sympy(whole): self.in_sympy}))


@dataclass(frozen=True, eq=False)
class Estimator(Formula):
    """A formula in the data. ``contrast`` says how much of each coefficient it estimates, and ``shift`` is added."""

    solution: Solution = field(kw_only=True)
    contrast: tuple[tuple[str, sympy.Expr], ...] = field(kw_only=True)
    label: Node = field(kw_only=True)
    shift: sympy.Expr = field(kw_only=True)

    def to(self, target: Unit) -> Self:
        converted = super().to(target)
        return converted.converted(converted.last_conversion)

    def converted(self, conversion: Conversion) -> Self:
        """With the contrast and the shift of the same estimator in another unit."""
        factor = sympy.Rational(conversion.factor)
        shift = factor * self.shift + sympy.Rational(conversion.offset)
        return replace(self, contrast=tuple((name, factor * w) for name, w in self.contrast), shift=shift)

    def with_penalty(self, values: Mapping[str, object]) -> Estimator:
        """The same estimator, derived again with values for the names in its penalty."""
        moments = self.solution.moments
        solution = Solution(replace(moments, method=moments.method.at(values)))
        again = solution.estimator(
            dict(self.contrast), self.label, self.unit, is_reading=self.is_reading, shift=self.shift
        )
        return replace(again, point=self.point)

    def entry(self, matrix: sympy.MatrixExpr, other: Estimator | None = None) -> sympy.Expr:
        """uᵀ times a vector, or uᵀ times a matrix times the v of another estimator."""
        order = [name for name, _ in self.solution.moments.linear]
        columns = [(order.index(name), weight) for name, weight in other.contrast] if other else [(0, 1)]
        return sympy.Add(
            *(v * w * MatrixElement(matrix, order.index(a), k) for a, v in self.contrast for k, w in columns)
        )

    def meaning(self, vector: str) -> str:
        """What the contrast's vector, u or v, is."""
        moments = self.solution.moments
        (name, weight), *others = self.contrast
        if weight == 1 and not others:
            return f"{moments.in_matrices.names[vector]} picks entry {list(dict(moments.linear)).index(name) + 1}"
        return f"{moments.in_matrices.names[vector]} holds the terms' values"


def shifted(node: Node, shift: sympy.Expr) -> Node:
    return node if shift == 0 else tree.Sum((*tree.terms_of(node), *tree.terms_of(from_sympy(shift))))


def _determinant(matrix: sympy.Matrix) -> sympy.Expr:
    return sympy.expand(matrix.det(method="laplace"))


def _by_cramers_rule(matrix: sympy.Matrix, right: sympy.Matrix) -> list[sympy.Expr]:
    replaced = (sympy.Matrix.hstack(matrix[:, :at], right, matrix[:, at + 1 :]) for at in range(matrix.cols))
    determinant = _determinant(matrix)
    return [_determinant(each) / determinant for each in replaced]


@dataclass(frozen=True)
class Solution:
    """The normal equations, solved. With an intercept, the formulas are in means and centred sums."""

    moments: Moments

    @cached_property
    def equations(self) -> NormalEquations:
        return NormalEquations(self.moments)

    @cached_property
    def _system(self) -> tuple[sympy.Matrix, sympy.Matrix]:
        unknowns = [sympy.Symbol(name) for name in self.equations.gradient]
        return sympy.linear_eq_to_matrix([-half for half in self.equations.gradient.values()], unknowns)  # type: ignore[no-any-return]

    @cached_property
    def _of_slopes(self) -> tuple[sympy.Matrix, sympy.Matrix]:
        """The equations of the slopes, once the intercept's has been used to take it out of them."""
        matrix, right = self._system
        moments, order = self.moments, list(self.equations.gradient)
        if not moments.intercept:
            return matrix, right
        whole, at = moments.about_the_means(matrix.row_join(right)), order.index(moments.intercept)
        reduced = (whole - whole[:, at] * whole[at, :] / whole[at, at]).applyfunc(sympy.expand)
        kept = list(map(order.index, moments.slopes))
        return reduced.extract(kept, kept), reduced.extract(kept, [len(order)])

    @cached_property
    def _determinant(self) -> Node:
        moments = self.moments
        return moments.node(sympy.factor(_determinant(self._of_slopes[0])) if moments.slopes else moments.raw(""))

    @cached_property
    def condition(self) -> sympy.Basic:
        if self.moments.is_large:
            return self.moments.in_matrices.condition
        determinant = to_sympy(self.moments.reindexed(self._determinant))
        return sympy.Ne(determinant, 0, evaluate=False) if self.moments.method.instruments else determinant > 0

    @cached_property
    def raw(self) -> dict[str, sympy.Expr]:
        return dict(zip(self.equations.gradient, _by_cramers_rule(*self._system), strict=True))

    @cached_property
    def formulas(self) -> dict[str, sympy.Expr]:
        moments = self.moments
        if not moments.intercept:
            return self.raw
        solved = _by_cramers_rule(*self._of_slopes)
        slopes = {name: sympy.factor(expr) for name, expr in zip(moments.slopes, solved, strict=True)}
        intercept = self._intercept.xreplace({sympy.Symbol(name): expr for name, expr in slopes.items()})
        return {name: slopes.get(name, intercept) for name in self.equations.gradient}

    @cached_property
    def _intercept(self) -> sympy.Expr:
        """From its own equation, in the slopes."""
        unknown = sympy.Symbol(str(self.moments.intercept))
        equation = self.moments.about_the_means(self.equations.gradient[unknown.name])
        return sympy.expand(unknown - equation / equation.diff(unknown))

    def steps_to(self, name: str) -> Iterator[Step]:
        moments, provided = self.moments, printing.text(self._determinant)
        note = "by the normal equations"
        if moments.slopes:
            is_short = len(provided) < 24 and moments.intercept
            sign = "≠" if moments.method.instruments else ">"
            note += f", if {provided} {sign} 0" if is_short else ", if they have one solution"
        first = Step(Rule.SOLVE, moments.node(self.raw[name]), tree.Name(moments.hatted(name)), note=note)
        if name != moments.intercept or not moments.slopes:
            yield from extended([first], Step(Rule.COLLECT, moments.node(self.formulas[name])))
            return
        for slope in moments.slopes:
            yield from self.steps_to(slope)
        hats = {slope: tree.Name(moments.hatted(slope)) for slope in moments.slopes}
        fitted, data = self._intercept.as_independent(moments.mean(moments.y), as_Add=True)
        parts = [term for part in (data, fitted) if part != 0 for term in tree.terms_of(moments.node(part))]
        yield from (first, Step(Rule.COLLECT, tree.substitute(tree.summed(parts), hats)))

    def estimator(
        self,
        weights: Mapping[str, sympy.Expr],
        label: Node,
        unit: Unit | None,
        *,
        is_reading: bool,
        shift: sympy.Expr = sympy.S.Zero,
    ) -> Estimator:
        moments = self.moments
        estimator = Estimator(
            (),
            unit,
            moments.form,
            is_reading=is_reading,
            assumptions=moments.method.assumptions(has_intercept=bool(moments.intercept)),
            solution=self,
            contrast=tuple(weights.items()),
            label=label,
            shift=shift,
        )
        if moments.is_large:
            model = moments.in_matrices
            steps = [
                *model.to_the_equations(),
                model.solved(),
                Step(Rule.DEFINE, shifted(model.node("u^T betahat"), shift), label, note=estimator.meaning("u")),
                Step(Rule.SUBSTITUTE, shifted(model.node(f"u^T {model.estimator}"), shift)),
            ]
            in_sympy = estimator.entry(model.expr(model.estimator)) + shift
            return replace(estimator, working=tuple(steps), in_sympy=in_sympy)
        steps = list(self.equations.in_sums)
        if list(weights.values()) == [1] and label == tree.Name(moments.hatted(next(iter(weights)))):
            steps += self.steps_to(next(iter(weights)))
        else:
            steps += [
                step
                for name in ([moments.intercept] if moments.intercept else moments.slopes)
                for step in self.steps_to(name)
            ]
            hats = {name: moments.hatted(name) for name in weights}
            total = sympy.Add(*(sympy.Symbol(hats[name]) * weight for name, weight in weights.items()))
            steps.append(Step(Rule.DEFINE, shifted(from_sympy(total, tuple(hats.values())), shift), label))
        return replace(estimator, working=moments.with_statistics(steps))

    def of_coefficient(self, key: object) -> Estimator:
        moments = self.moments
        name = terms.find_coefficient(moments.form, key)
        if name not in dict(moments.linear):
            raise ModelError(f"{name} has a fixed value, so it has no estimator")
        label, unit = tree.Name(moments.hatted(name)), coefficient_units.of(moments.form).get(name)
        return self.estimator({name: sympy.S.One}, label, unit, is_reading=temperatures.is_reading(moments.form, name))

    def of_mean(self, values: Mapping[object, object]) -> Estimator:
        """A predictor that is given no value stands at x_0, z_0 and so on."""
        moments = self.moments
        form = moments.form
        point: dict[str, Node] = {}
        for name in (name for name in form.predictors if name not in moments.sample_means):
            marked = (tree.names(indices.with_index(tree.Name(name), [name], mark))[0] for mark in ("0", "h"))
            point[name] = tree.Name(form.unused(*marked, besides=tree.names(*point.values())))
        for written, value in form.with_indicators(values).items():
            name = form.predictor(written)
            if name in moments.sample_means:
                raise ModelError(f"{name} is the mean of {moments.sample_means[name]}, so it comes from the data")
            point[name] = inputs.read_input(
                name, value, form.predictor_units.get(name), reading=form.is_level(name)
            ).value
        weights = {name: to_sympy(tree.substitute(term, point)) for name, term in moments.linear}
        estimator = self.estimator(
            weights,
            tree.Name(next(iter(form.unused_letters(("mu", "eta", "theta"))), "mean") + "hat"),
            form.response_unit,
            is_reading=temperatures.is_response_a_reading(form),
            shift=to_sympy(tree.substitute(moments.offset, point)),
        )
        return replace(estimator, point=tuple(point.items()))
