"""Write the objective and differentiate it, or write the moment conditions, for any n."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from symreg.algebra import samples
from symreg.notation import indices, tree
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory.matrices import AT_MINIMUM, MOMENT_CONDITION, InMatrices, scaled
from symreg.theory.sums import Moments
from symreg.working.grids import Rendered
from symreg.working.steps import Rule, Step, Steps, extended, latex_of, markdown_of


class Equations(Rendered, Sequence[sympy.Eq]):
    """SymPy equations, with the ``steps`` that derive them."""

    expr: sympy.Tuple
    steps: Steps
    shown: Steps
    assumptions: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.expr)

    def __getitem__(self, at: Any) -> Any:
        return self.expr.args[at]

    def render(self, format: str) -> str:
        if format == "text":
            return repr(self.shown)
        return {"markdown": markdown_of, "latex": latex_of}[format]((*self.steps, *self.shown))


class MatrixEquations(Equations):
    """One equation for each vector of coefficients."""

    def __init__(self, model: InMatrices) -> None:
        pairs = model.equations
        self.expr = sympy.Tuple(*(sympy.Eq(*map(model.expr, pair), evaluate=False) for pair in pairs))
        self.steps, self.shown = Steps(model.to_the_equations(is_joint=True)), _shown_in(model)
        self.assumptions = model.method.assumptions(has_intercept=bool(model.penalised))[:-1]


def normal_equations(moments: Moments) -> Equations:
    """One equation for each coefficient, wherever sums over the observations can state it."""
    has_sums = moments.method.matrix is None and len(moments.multipliers) == len(moments.linear)
    return NormalEquations(moments) if has_sums else MatrixEquations(moments.in_matrices)


@dataclass(frozen=True, repr=False)
class NormalEquations(Equations):
    """One SymPy equation for each coefficient."""

    moments: Moments

    @property
    def assumptions(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.moments.method.assumptions(has_intercept=bool(self.moments.intercept))[:-1]

    @cached_property
    def residual(self) -> sympy.Expr:
        """In the letters of the terms and the response."""
        moments = self.moments
        slopes = sum(sympy.Symbol(name) * sympy.Symbol(moments.letter(name)) for name in moments.slopes)
        return sympy.Symbol(moments.y) - slopes - (sympy.Symbol(moments.intercept) if moments.intercept else 0)

    @cached_property
    def multipliers(self) -> dict[str, sympy.Expr]:
        """What multiplies the residual in each coefficient's equation."""
        moments, coefficients = self.moments, [name for name, _ in self.moments.linear]
        if not moments.method.instruments:
            return {name: -self.residual.diff(sympy.Symbol(name)) for name in coefficients}
        letters = map(moments.letter_of, moments.multipliers)
        return {name: sympy.Symbol(a) if a else sympy.S.One for name, a in zip(coefficients, letters, strict=True)}

    @cached_property
    def gradient(self) -> dict[str, sympy.Expr]:
        """What each coefficient's equation sets to zero: the derivative of the objective over -2, or a moment."""
        moments = self.moments
        penalty = to_sympy(moments.method.penalty or tree.ZERO) * sum(sympy.Symbol(b) ** 2 for b in moments.slopes)
        return {
            name: moments.summed(sympy.expand(multiplier * self.residual)) - penalty.diff(sympy.Symbol(name)) / 2
            for name, multiplier in self.multipliers.items()
        }

    @cached_property
    def sides(self) -> list[tuple[Node, Node]]:
        """Each equation, in the model's own terms."""
        moments = self.moments

        def total(first: Node, second: Node) -> Node:
            factors = [tree.Power(first, tree.TWO)] if first == second != tree.ONE else [first, second]
            own = [each for each in (moments.method.weights or tree.ONE, *factors) if each != tree.ONE]
            body = indices.with_index(scaled(tree.ONE, *own), moments.variables, "i")
            return moments.reindexed(samples.total(body)) if own else samples.N

        def times(name: str, factor: Node) -> Node:
            estimate = tree.Name(moments.hatted(name))
            return tree.Product((estimate, factor)) if isinstance(factor, tree.Series) else scaled(factor, estimate)

        found = []
        for (own, _), multiplier in zip(moments.linear, moments.multipliers, strict=True):
            fitted = [times(name, total(multiplier, term)) for name, term in moments.linear]
            if moments.method.penalty is not None and own != moments.intercept:
                fitted.append(times(own, moments.method.penalty))
            found.append((tree.summed(fitted), total(multiplier, moments.response)))
        return found

    def __len__(self) -> int:
        return len(self.moments.linear)

    @cached_property
    def expr(self) -> sympy.Tuple:
        return sympy.Tuple(*(sympy.Eq(*map(to_sympy, pair), evaluate=False) for pair in self.sides))

    @cached_property
    def steps(self) -> Steps:  # type: ignore[override]
        moments = self.moments
        if moments.is_large:
            return Steps(moments.in_matrices.to_the_equations())
        return Steps(moments.reindexed_steps(self.in_sums))

    @property
    def shown(self) -> Steps:  # type: ignore[override]
        return _shown_in(self.moments.in_matrices) if self.moments.is_large else _shown(self.sides)

    @cached_property
    def in_sums(self) -> tuple[Step, ...]:
        return tuple(self._in_sums())

    def _in_sums(self) -> Iterator[Step]:
        moments, penalty = self.moments, self.moments.method.penalty
        terms = [
            tree.Negative(moments.observed(sympy.Symbol(name) * -self.residual.diff(sympy.Symbol(name))))
            for name, _ in moments.linear
        ]
        residual = tree.Group(tree.Sum((tree.Name(f"{moments.y}_i"), *terms)))
        objective = moments.in_matrices.node("SSE" if penalty is None else "Q")
        yield from moments.definitions()
        if not moments.method.instruments:
            yield self._objective(moments.total(residual, residual), objective)
        for name, half in self.gradient.items():
            inside = moments.total(moments.observed(self.multipliers[name]), residual)
            data, fitted = half.as_independent(*(sympy.Symbol(each) for each in self.gradient), as_Add=True)
            by_linearity = tree.Sum((moments.node(data), *tree.terms_of(moments.node(fitted))))
            if moments.method.instruments:
                yield Step(Rule.COLLECT, by_linearity, inside, note=MOMENT_CONDITION)
                continue
            slope = _minus_twice(inside)
            if penalty is not None and name != moments.intercept:
                slope = tree.Sum((scaled(tree.TWO, _bracketed(penalty), tree.Name(name)), slope))
            yield from extended(
                [Step(Rule.DIFFERENTIATE, slope, tree.Derivative(objective, (name,), is_partial=True))],
                Step(Rule.COLLECT, _minus_twice(tree.Group(by_linearity)), note=AT_MINIMUM),
            )

    def _objective(self, squares: Node, label: Node) -> Step:
        """A penalty goes first, where it cannot be taken for a part of the sum."""
        moments, penalty = self.moments, self.moments.method.penalty
        note = "the intercept is not penalised" if penalty is not None and moments.intercept else ""
        if penalty is not None and moments.slopes:
            size = tree.summed([tree.Power(tree.Name(name), tree.TWO) for name in moments.slopes])
            squares = tree.Sum((scaled(penalty, size), squares))
        return Step(Rule.DEFINE, squares, label, note=note)


def _shown(pairs: Sequence[tuple[Node, Node]]) -> Steps:
    return Steps(Step(Rule.SOLVE, right, left) for left, right in pairs)


def _shown_in(model: InMatrices) -> Steps:
    return _shown([(model.node(left), model.node(right)) for left, right in model.equations])


def _bracketed(node: Node) -> Node:
    return node if isinstance(node, tree.Name) else tree.Group(node)


def _minus_twice(node: Node) -> Node:
    return tree.Negative(tree.Product((tree.TWO, node)))
