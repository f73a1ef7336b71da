"""The working of a standard error: by the textbook's formula where there is one, and otherwise from the covariances."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.catalogue.plans import Plan
from symreg.derive.results.result import Result
from symreg.inference import uncertainty
from symreg.model.estimates import Estimates, LeastSquares
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display
from symreg.working.collecting import collected
from symreg.working.formulas import Formula
from symreg.working.steps import Rule, Step

_MOST_WRITTEN_OUT = 3  # estimates, whose variances and covariances each get a term


@dataclass(frozen=True)
class Linearised:
    """A number that is derived from a fit, as a weighted sum of the estimates. ``weights`` is its gradient."""

    form: Form
    weights: dict[str, Fraction]
    unit: Unit | None
    is_exact: bool

    @staticmethod
    def of(result: Result, general: Node, unit: Unit | None) -> Linearised:
        slopes = uncertainty.gradient(result, general)
        weights = {name: display.value_of(slope) for name, slope in slopes.items()}
        is_rational = all(isinstance(display.require_value(each), Fraction) for each in slopes.values())
        is_exact = result.is_exact and is_rational and uncertainty.estimates_of(result).is_covariance_exact
        return Linearised(result.form, weights, unit, is_exact)

    @property
    def estimates(self) -> Estimates:
        assert self.form.estimates is not None
        return self.form.estimates

    @property
    def variance(self) -> Fraction:
        return self.estimates.covariance_of_sums(self.weights, self.weights)

    def plan(self, *, of_a_mean: bool = False, of_new_observation: bool = False) -> Plan:
        """It ends in the quantity standard_error."""
        plan = self._plan(of_a_mean=of_a_mean, of_new_observation=of_new_observation)
        return replace(plan, assumptions=self.estimates.assumptions or plan.assumptions)

    def _plan(self, *, of_a_mean: bool, of_new_observation: bool) -> Plan:
        variance, sums = self.variance, self.estimates.least_squares
        is_in_own_unit = str(self.unit) == str(self.form.response_unit)
        is_mean = of_a_mean and is_in_own_unit
        if sums is not None and sums.sse and (plan := self._by_a_formula(sums, is_mean, of_new_observation)):
            return plan
        if not of_new_observation:
            return self._from_covariances(variance)
        plan = Plan().given(mse=uncertainty.error_variance_in(self.unit, self.form), se_fit=_root(variance))
        return plan.then("se_prediction_from_se_fit", self.unit, se_prediction="standard_error")

    def _by_a_formula(self, sums: LeastSquares, is_mean: bool, is_new: bool) -> Plan | None:
        squared = self.estimates.making.weighted(self.form.response_unit and self.form.response_unit**2)
        plan = Plan().given(sse=sums.sse, df=self.estimates.df or 0).then("mse", squared)
        name, line = "se_prediction" if is_new else "se_fit", sums.line
        is_one_estimate = list(self.weights.values()) == [1] and not is_new
        if line is not None:
            plan = plan.given(n=sums.n, xbar=line.xbar, sxx=line.sxx)
            if is_one_estimate and not is_mean:
                name = "se_slope" if line.slope in self.weights else "se_intercept"
            elif not is_mean or self.weights.get(line.intercept) != 1:
                return None
            return plan.given(x_0=self.weights.get(line.slope, 0)).then(name, self.unit, **{name: "standard_error"})
        share = self.variance * (self.estimates.df or 0) / sums.sse
        if is_mean and not self.estimates.making.is_weighted:
            plan = _looked_up(plan, "leverage", share, "the leverage of this point").written(leverage="h_0")
            return plan.then(f"{name}_from_leverage", self.unit, **{name: "standard_error"})
        if is_one_estimate:
            matrix = "X'WX" if self.estimates.making.is_weighted else "X'X"
            plan = _looked_up(plan, "c_jj", share, f"its diagonal entry of the inverse of ${matrix}$")
            return plan.then("standard_error", self.unit)
        return None

    def _from_covariances(self, variance: Fraction) -> Plan:
        note = f"from {self.estimates.robust} covariance" if self.estimates.robust else ""
        if len(self.weights) > _MOST_WRITTEN_OUT or not self.weights:
            plan = _looked_up(Plan(), "v", variance, "$g'Vg$, for the gradient $g$ and the estimates' covariance $V$")
            return plan.followed_by(
                Formula("standard_error", tree.Function("sqrt", (tree.Name("v"),)), self.unit, note)
            )
        plan, terms = Plan(), []
        pairs = sorted(itertools.combinations_with_replacement(self.weights, 2), key=lambda pair: pair[0] != pair[1])
        weights = {name: f"g_{self.estimates.names.index(name)}" for name in self.weights}
        for first, second in pairs:
            hats = tuple(tree.Name(self.form.hatted(name)) for name in dict.fromkeys((first, second)))
            moment = f"{first} with {second}"
            plan = plan.given(**{moment: self.estimates.covariance_of(first, second)})
            plan = plan.written(**{moment: tree.Call("Var" if first == second else "Cov", hats)})
            factors: list[Node] = [tree.Name(weights[name]) for name in (first, second) if self.weights[name] != 1]
            if first == second:
                factors = [tree.Power(factor, tree.TWO) for factor in factors[:1]]
            else:
                factors = [tree.TWO, *factors]
            terms.append(tree.multiplied([*factors, tree.Name(moment)]))
        for name, weight in self.weights.items():
            if weight != 1:
                plan = _looked_up(plan, weights[name], weight, f"the weight of ${self.form.hatted(name)}$")
        return plan.followed_by(
            Formula("standard_error", tree.Function("sqrt", (tree.summed(terms),)), self.unit, note)
        )


def _root(variance: Fraction) -> Node:
    return tree.Function("sqrt", (numeral(variance),))


def _looked_up(plan: Plan, name: str, value: Fraction, meaning: str) -> Plan:
    """State a number that comes from a matrix, with what it is."""
    return plan.followed_by(
        Formula(name, numeral(value), note=meaning.replace("{", "{{").replace("}", "}}"), is_stated=True)
    )


def standard_error(result: Result) -> Result:
    form, general = result.form, uncertainty.in_fit(result)[0]
    if tree.names(*uncertainty.gradient(result, general).values()):
        root = tree.Function("sqrt", (collected(to_sympy(uncertainty.variance(result)), *form.ranking),))
        step = Step(Rule.FORMULA, root, tree.Name("SE"))
        estimates = uncertainty.estimates_of(result)
        found = Result((step,), result.unit, form, step_sizes=result.step_sizes, assumptions=estimates.assumptions)
        return replace(found, is_exact=result.is_exact and estimates.is_covariance_exact)
    linearised = Linearised.of(result, general, result.unit)
    worked = linearised.plan(of_a_mean=uncertainty.is_mean(result)).worked(is_exact=linearised.is_exact)
    return replace(Result.of(worked, form), unit=result.unit)
