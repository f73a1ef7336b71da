"""Least-squares estimators for any n, found by solving the normal equations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symreg.errors import ModelError
from symreg.model import dimensions, inputs, readings, sampling, terms
from symreg.model.derivation import Derivation
from symreg.model.form import Form
from symreg.model.moments import Moments
from symreg.model.normal_equations import NormalEquations, in_matrices, matrix_symbols
from symreg.model.steps import Rule, Step, extended
from symreg.notation import indices, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit


@dataclass(frozen=True, eq=False, repr=False)
class Estimator(Derivation):
    """A formula in the data. ``weights`` says how much of each coefficient it estimates, and ``shift`` is added."""

    solution: Solution = field(kw_only=True)
    weights: tuple[tuple[str, sympy.Expr], ...] = field(kw_only=True)
    label: Node = field(kw_only=True)
    shift: sympy.Expr = field(kw_only=True)

    @property
    def condition(self) -> sympy.Basic:
        """What the data must satisfy for the formula to hold, such as S_xx > 0."""
        return self.solution.determinant > 0

    def at(self, values: Any = None, /, **named: object) -> Derivation:  # type: ignore[override]
        """The estimate from data, given as to ``fit`` or as columns by keyword."""
        from symreg.model import estimates_from_data

        return estimates_from_data.evaluated(
            self, inputs.keywords(values, named) if named or values is None else values
        )

    def to(self, unit: str | Unit) -> Self:
        converted, target = super().to(unit), Unit(unit)
        assert self.unit is not None
        factor = sympy.Rational(self.unit.factor_to(target))
        shift = factor * self.shift + sympy.Rational(self.unit.offset_to(target) if self.is_reading else 0)
        return replace(converted, weights=tuple((name, factor * w) for name, w in self.weights), shift=shift)

    def expectation(self) -> Derivation:
        """The mean over samples, if the errors have mean zero."""
        return sampling.expectation(self)

    def variance(self) -> Derivation:
        """The variance over samples, if the errors are independent, with the common variance σ²."""
        return sampling.covariance(self, self)

    def covariance(self, other: Estimator) -> Derivation:
        if not isinstance(other, Estimator) or other.solution.moments != self.solution.moments:
            raise ModelError("a covariance is between two estimators of one model")
        return sampling.covariance(self, other)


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

    def _tidied(self, expr: sympy.Expr) -> sympy.Expr:
        return self.moments.about_the_means(expr) if self.moments.intercept else expr

    @cached_property
    def determinant(self) -> sympy.Expr:
        if self.moments.is_large:
            design = matrix_symbols(self.moments)["X"]
            return sympy.Determinant(design.T * design)
        whole = self._tidied(self._system[0].det())
        node = self.moments.node(whole / sympy.Symbol("n") if self.moments.intercept and self.moments.slopes else whole)
        return to_sympy(self.moments.reindexed(node))

    @cached_property
    def raw(self) -> dict[str, sympy.Expr]:
        """By Cramer's rule."""
        matrix, right = self._system
        numerators = (sympy.expand(each) for each in matrix.adjugate() * right)
        return {
            name: top / sympy.expand(matrix.det())
            for name, top in zip(self.equations.gradient, numerators, strict=True)
        }

    @cached_property
    def formulas(self) -> dict[str, sympy.Expr]:
        return {name: self._tidied(expr) for name, expr in self.raw.items()}

    def steps_to(self, name: str) -> Iterator[Step]:
        moments = self.moments
        whole = self._tidied(self._system[0].det()) / (sympy.Symbol("n") if moments.intercept and moments.slopes else 1)
        provided = printing.text(moments.node(whole))
        note = "by the normal equations" + (
            ""
            if provided == "n"
            else f", if {provided} > 0"
            if len(provided) < 24 and moments.intercept
            else ", if they have one solution"
        )
        first = Step(Rule.SOLVE, moments.node(self.raw[name]), tree.Name(moments.hatted(name)), note=note)
        if name != moments.intercept or not moments.slopes:
            yield from extended([first], Step(Rule.COLLECT, moments.node(self.formulas[name])))
            return
        for slope in moments.slopes:
            yield from self.steps_to(slope)
        own = self.equations.gradient[name]
        intercept = sympy.expand(moments.about_the_means(sympy.solve(own, sympy.Symbol(name))[0]))
        hats = {slope: tree.Name(moments.hatted(slope)) for slope in moments.slopes}
        fitted, data = intercept.as_independent(moments.mean(moments.y), as_Add=True)
        parts = [term for part in (data, fitted) if part != 0 for term in tree.terms_of(moments.node(part))]
        yield from (first, Step(Rule.COLLECT, tree.substitute(tree.summed(parts), hats)))

    def _element(self, weights: Mapping[str, sympy.Expr]) -> sympy.Expr:
        design, response, _ = matrix_symbols(self.moments).values()
        order = [name for name, _ in self.moments.linear]
        vector = (design.T * design).inverse() * design.T * response
        return sympy.Add(*(weight * MatrixElement(vector, order.index(name), 0) for name, weight in weights.items()))

    def estimator(
        self,
        weights: Mapping[str, sympy.Expr],
        label: Node,
        unit: Unit | None,
        *,
        is_reading: bool,
        shift: sympy.Expr = sympy.S.Zero,
    ) -> Estimator:
        moments, steps = self.moments, list(self.equations.steps)
        if moments.is_large:
            single = next(iter(weights)) if list(weights.values()) == [1] else None
            own = moments.matrix_names
            meaning = (
                f"{own['u']} picks entry {[name for name, _ in moments.linear].index(single) + 1}"
                if single
                else f"{own['u']} holds the terms' values"
            )
            steps.append(
                Step(
                    Rule.SOLVE,
                    in_matrices(moments, "(X^T X)^(-1) X^T y"),
                    tree.Name(own["betahat"]),
                    note=f"if the columns of {own['X']} are independent",
                )
            )
            steps += [
                Step(Rule.DEFINE, sampling.shifted(in_matrices(moments, "u^T betahat"), shift), label, note=meaning),
                Step(Rule.SUBSTITUTE, sampling.shifted(in_matrices(moments, "u^T (X^T X)^(-1) X^T y"), shift)),
            ]
        elif list(weights.values()) == [1] and label == tree.Name(moments.hatted(next(iter(weights)))):
            steps += self.steps_to(next(iter(weights)))
        else:
            steps += [
                step
                for name in ([moments.intercept] if moments.intercept else moments.slopes)
                for step in self.steps_to(name)
            ]
            hats = {name: moments.hatted(name) for name in weights}
            total = sympy.Add(*(sympy.Symbol(hats[name]) * weight for name, weight in weights.items()))
            steps.append(Step(Rule.DEFINE, sampling.shifted(from_sympy(total, tuple(hats.values())), shift), label))
        element = self._element(weights) + shift if moments.is_large else None
        return Estimator(
            moments.reindexed_steps(steps),
            unit,
            moments.form,
            is_reading,
            in_sympy=element,
            solution=self,
            weights=tuple(weights.items()),
            label=label,
            shift=shift,
        )


class Estimators(Mapping[str, Estimator]):
    """Each coefficient's estimator, by the coefficient's name or by its term."""

    def __init__(self, form: Form) -> None:
        self.solution = Solution(Moments.of(form))

    def __getitem__(self, key: object) -> Estimator:
        moments = self.solution.moments
        name = terms.find_coefficient(moments.form, key)
        if name not in self:
            raise ModelError(f"{name} has a fixed value, so it has no estimator")
        label, unit = tree.Name(moments.hatted(name)), dimensions.coefficient_units(moments.form).get(name)
        is_reading = readings.is_reading(moments.form, name)
        return self.solution.estimator({name: sympy.S.One}, label, unit, is_reading=is_reading)

    def __contains__(self, key: object) -> bool:
        return self.solution.moments.form.spelled(key) in dict(self.solution.moments.linear)

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.solution.moments.linear)

    def __len__(self) -> int:
        return len(self.solution.moments.linear)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {estimator!r}" for name, estimator in self.items()) + "}"

    def fitted_mean(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Estimator:
        """The fitted mean at a point. A predictor that is given no value stands at x_0, z_0 and so on."""
        moments = self.solution.moments
        form = moments.form
        point: dict[str, Node] = {}
        for name in (name for name in form.predictors if name not in moments.sample_means):
            marked = (tree.names(indices.with_index(tree.Name(name), [name], mark))[0] for mark in ("0", "h"))
            point[name] = tree.Name(form.unused(*marked, besides=tree.names(*point.values())))
        for written, value in form.with_indicators(inputs.keywords(values, named)).items():
            name = form.predictor(written)
            if name in moments.sample_means:
                raise ModelError(f"{name} is the mean of {moments.sample_means[name]}, so it comes from the data")
            point[name] = inputs.read_input(
                name, value, form.predictor_units.get(name), reading=form.is_level(name)
            ).value
        weights = {name: to_sympy(tree.substitute(term, point)) for name, term in moments.linear}
        estimator = self.solution.estimator(
            weights,
            tree.Name(next(iter(form.unused_letters(("mu", "eta", "theta"))), "mean") + "hat"),
            form.response_unit,
            is_reading=readings.is_response_a_reading(form),
            shift=to_sympy(tree.substitute(moments.offset, point)),
        )
        return replace(estimator, point=tuple(point.items()))
