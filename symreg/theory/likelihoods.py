"""The log-likelihood of n independent observations, its score and its information, from a family's density.

All three are sums over the rows. One row's log density is differentiated in its linear predictor η, and the chain
rule brings in ∂η/∂β, which is a coefficient's term if η is linear.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from symreg.algebra import samples
from symreg.errors import ModelError
from symreg.model import coefficient_units, regressors
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.model.reading import links
from symreg.notation import indices, names, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import likelihoods_of_one_row as one_row
from symreg.theory.likelihoods_of_one_row import COMPLEMENT, ETA, LOG_FACTORIAL, MEAN, RESIDUAL, RESPONSE, OneRow
from symreg.units import Unit
from symreg.working.steps import Rule, Step, extended

Chain = tuple[Step, ...]


@dataclass(frozen=True)
class Total:
    """A sum over the rows, with the chains of steps that lead to it."""

    chains: tuple[Chain, ...]
    term: Node  # what one row adds, in the letters of OneRow and the model's own names
    unit: Unit | None
    assumptions: tuple[str, ...]

    @property
    def label(self) -> Node:
        return self.chains[-1][0].left or tree.ZERO


@dataclass(frozen=True)
class Likelihood:
    form: Form  # on the scale of its link, with the coefficients as symbols
    family: Family
    values: tuple[tuple[str, Node], ...]  # those that the coefficients have, unless others are given

    @staticmethod
    def of(model: Form) -> Likelihood:
        """The coefficients are those that a fit estimated, or that have no value, or else all of them."""
        form = model.on_fitted_scale
        form = links.with_evident_family(form.unfitted, is_fitted=form.estimates is not None).on_fitted_scale
        assert form.family is not None
        regressors.require_scalars(form)
        _require_independent_rows(form, form.family.observed)
        values = tuple(item for item in (form.known if not form.free else model.known) if not tree.names(item[1]))
        likelihood = Likelihood(form if form.free else replace(form, known=()), form.family, values)
        if likelihood.row.has_variance and form.departures:
            problem = f"the model states {form.departures[0][0]}, but the likelihood is for errors from N(0, σ²)"
            raise ModelError(problem, hint="Write ε ~ N(0, σ²), or leave the statement out, if that is what is meant.")
        if likelihood.row.has_variance and "sigma" in form.names_in_use:
            raise ModelError("the likelihood needs sigma, which is a name in the model", hint="Rename it in the model.")
        return likelihood

    @property
    def row(self) -> OneRow:
        return one_row.of(self.family.name, self.family.link)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The names that have a value in each row."""
        return tuple(dict.fromkeys((*tree.names(self.family.observed), *self.form.predictors)))

    def _unused(self, *candidates: str) -> str:
        """The first letter that is no variable or coefficient. That of the mean is free, as it has no column."""
        taken = {*self.variables, *self.form.order}
        return next((each for each in candidates if each not in taken), None) or self.form.unused(candidates[0])

    @cached_property
    def _index(self) -> str:
        return self._unused("i", "j", "k", "t")

    @cached_property
    def _size(self) -> tree.Name:
        return tree.Name(self._unused("n", "N", "m"))

    @cached_property
    def _ell(self) -> tree.Name:
        return tree.Name(self._unused("ell", "L"))

    @cached_property
    def _letters(self) -> dict[str, Node]:
        """What one row's response, mean and linear predictor are called in the working."""
        own = [self.form.outcome] * (self.form.outcome in ("p", "mu", "lambda", "theta"))
        mean = tree.Name(self._unused(*own, self.family.distribution.letter, "theta", "nu"))
        observed = self.family.observed
        response = observed if isinstance(observed, tree.Name) else tree.Name(self._unused("y", "z", "v"))
        eta = mean if self.family.link == "identity" else tree.Name(self._unused("eta", "zeta", "xi"))
        return {RESPONSE: response, MEAN: mean, ETA: eta}

    def in_row(self, node: Node) -> Node:
        """A formula in the letters of OneRow and the model's own names, as it is printed for row i."""
        named = tree.substitute(one_row.in_full(node), self._letters)
        return indices.with_index(named, {*self.variables, *tree.names(*self._letters.values())}, self._index)

    def summed(self, term: Node) -> Node:
        body = self.in_row(term)
        is_bracketed = isinstance(body, tree.Sum | tree.Negative)
        return samples.total(tree.Group(body) if is_bracketed else body, self._index, self._size)

    def spelled_out(self, term: Node) -> Node:
        """A row's term in the data and the coefficients alone. Only LOG_FACTORIAL is left as a letter."""
        eta, response = self.form.mean, tree.Group(self.family.observed)
        mean = tree.Group(self.family.inverse(eta))
        parts = {
            RESPONSE: response,
            MEAN: mean,
            ETA: tree.Group(eta),
            RESIDUAL: tree.Group(tree.difference(response, mean)),
        }
        return tree.substitute(term, parts | {COMPLEMENT: tree.Group(tree.difference(tree.ONE, mean))})

    def of_one_row(self, term: Node) -> sympy.Expr:
        log_factorial = sympy.log(sympy.factorial(to_sympy(self.family.observed)))
        return to_sympy(self.spelled_out(term)).xreplace({sympy.Symbol(LOG_FACTORIAL): log_factorial})

    def in_sympy(self, total: Total) -> sympy.Expr:
        index = sympy.Symbol(self._index)
        columns = {sympy.Symbol(name): sympy.IndexedBase(name)[index] for name in self.variables}
        return sympy.Sum(self.of_one_row(total.term).xreplace(columns), (index, 1, to_sympy(self._size)))

    @cached_property
    def _definitions(self) -> tuple[Chain, ...]:
        meanings = [
            (RESPONSE, self.family.observed),
            (ETA, self.form.mean),
            (MEAN, self.family.inverse(tree.Name(ETA))),
        ]
        pairs = ((self.in_row(tree.Name(letter)), self.in_row(tree.ungrouped(node))) for letter, node in meanings)
        return tuple((Step(Rule.DEFINE, right, left),) for left, right in pairs if left != right)

    @cached_property
    def assumptions(self) -> tuple[str, ...]:
        response, mean = (printing.text(self.in_row(tree.Name(letter))) for letter in (RESPONSE, MEAN))
        law = self.family.distribution.law.format(y=response, mean=mean)
        return law, "the observations are independent", "the predictors are fixed"

    def log_likelihood(self) -> Total:
        row, note = self.row, "the observations are independent"
        first = Step(Rule.DEFINE, self.summed(tree.Function("log", (row.density,))), self._ell, note=note)
        in_eta = row.log_density_in_eta
        spelled = tree.substitute(one_row.in_full(in_eta), {MEAN: self.family.inverse(tree.Name(ETA))})
        forms = (row.log_density, in_eta, tree.substitute(spelled, {ETA: tree.Group(self.form.mean)}))
        chain = extended([first], *(Step(Rule.COLLECT, self.summed(each)) for each in forms))
        return Total((*self._definitions, chain), in_eta, Unit(), self.assumptions)

    @cached_property
    def _opening(self) -> tuple[Chain, ...]:
        """The definitions, and the log-likelihood in terms of the mean."""
        return *self._definitions, (Step(Rule.DEFINE, self.summed(self.row.log_density), self._ell),)

    def _slope(self, *coefficients: str) -> sympy.Expr:
        """The derivative of the linear predictor."""
        slope = self._linear_predictor.diff(*map(sympy.Symbol, coefficients))
        if slope.has(sympy.Heaviside, sympy.DiracDelta, sympy.Derivative) or self._switches & set(coefficients):
            raise ModelError(f"the likelihood is not smooth in {coefficients[0]}", hint="Give it a value first.")
        return slope

    @cached_property
    def _linear_predictor(self) -> sympy.Expr:
        return to_sympy(self.form.mean)

    @cached_property
    def _switches(self) -> set[str]:
        """The names that place a knot or a jump."""
        parts = self._linear_predictor.atoms(sympy.Abs, sympy.Max, sympy.Min, sympy.core.relational.Relational)
        return {symbol.name for part in parts for symbol in part.free_symbols}

    def _written(self, term: sympy.Expr) -> Node:
        return from_sympy(term, (*one_row.LETTERS, *self.form.order))

    def _unit(self, *coefficients: str) -> Unit | None:
        units, unit = coefficient_units.of(self.form), Unit()
        for name in coefficients:
            if name not in units:
                return None
            unit /= units[name]
        return unit

    def _derivative(self, *coefficients: str) -> Node:
        return tree.Derivative(self._ell, coefficients, is_partial=True)

    def score(self, coefficient: str) -> Total:
        """∂ℓ/∂β, by the chain rule through the mean and the linear predictor."""
        slope = self._slope(coefficient)
        links_of_chain = (*self.row.chain_rule, self._written(slope))
        factors = [factor for each in links_of_chain if each != tree.ONE for factor in _as_factors(each)]
        by_chain_rule = self.summed(tree.multiplied(factors))
        term = self._written(self.row.score * slope)
        chain = extended(
            [Step(Rule.DIFFERENTIATE, by_chain_rule, self._derivative(coefficient))],
            Step(Rule.COLLECT, self.summed(term)),
        )
        return Total((*self._opening, chain), term, self._unit(coefficient), self.assumptions)

    def information(self, first: str, second: str, *, observed: bool) -> Total:
        """-∂²ℓ/∂β∂β', or its expectation. They differ by a multiple of y - μ, whose mean is zero."""
        row, product = self.row, self._slope(first) * self._slope(second)
        expected = self._written(row.weight * product)
        rest = (row.weight_of_residual * product, -row.score * self._slope(first, second))
        whole = tree.summed([expected, *(self._written(each) for each in rest if each != 0)])
        score = Step(Rule.DIFFERENTIATE, self.summed(self.score(first).term), self._derivative(first))
        curvature = tree.Negative(self._derivative(first, second))
        kind = "both observed and expected" if whole == expected else "observed"
        chains = [*self._opening, (score,), (Step(Rule.DIFFERENTIATE, self.summed(whole), curvature, note=kind),)]
        if not observed and whole != expected:
            mean, response = (self.in_row(tree.Name(letter)) for letter in (MEAN, RESPONSE))
            label = tree.Name(names.with_subscript(self._unused("J", "K"), f"{first},{second}".replace("_", "")))
            note = f"expected, as ${printing.text(response)}$ has the mean ${printing.text(mean)}$"
            chains.append((Step(Rule.FORMULA, self.summed(expected), label, note=note),))
        which = f"it is the {'observed' if observed else 'expected'} information"
        return Total(
            tuple(chains), whole if observed else expected, self._unit(first, second), (*self.assumptions, which)
        )


def _as_factors(node: Node) -> tuple[Node, ...]:
    return (tree.Group(node),) if isinstance(node, tree.Sum | tree.Quotient | tree.Negative) else tree.factors_of(node)


def _require_independent_rows(form: Form, observed: Node) -> None:
    """Refuse a mean that depends on other rows, through a lagged response or a sample mean."""
    lagged = [lag for lag, name in form.lags.items() if name in tree.names(observed)]
    if shared := [*lagged, *regressors.sample_means(form)]:
        raise ModelError(
            f"{shared[0]} comes from other rows, but the likelihood is for independent observations",
            hint="To take it as given, make it a column with a name of its own.",
        )
