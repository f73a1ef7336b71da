"""A fit by maximum likelihood: its estimates and their covariance, its deviance and its information criteria."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from symreg.catalogue.plans import Plan
from symreg.data import weights as weighting
from symreg.data.bases import Basis, basis_of
from symreg.data.sources import Rows
from symreg.derive import values
from symreg.derive.results.result import Result
from symreg.errors import DataError, ModelError
from symreg.fitting import least_squares, robust
from symreg.fitting.fitted import Fitted
from symreg.fitting.least_squares import Sample
from symreg.fitting.likelihood import means, responses
from symreg.fitting.likelihood.maximum import Point, Problem, in_statsmodels, maximum
from symreg.fitting.likelihood.means import Floats
from symreg.model.estimates import INDEPENDENT_ROWS, LARGE_SAMPLE, Estimates
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.conversion import Conversion
from symreg.notation.from_sympy import numeral
from symreg.units import Unit
from symreg.working.formulas import Formula

QUASI = "quasi-likelihood"  # the kind of covariance whose dispersion is estimated, though the family fixes it

_CERTAIN = 1e-7  # a fitted mean so near to an observed 0 or 1 may be on its way there


@dataclass(frozen=True, eq=False)
class ByLikelihood(Fitted):
    point: Point = field(kw_only=True)  # the maximum
    has_intercept: bool = field(kw_only=True)

    @property
    def family(self) -> Family:
        return self.point.problem.family

    @property
    def n(self) -> int:
        return len(self.point.problem.y)

    @property
    def df(self) -> int:
        return self.n - len(self.point.coefficients)

    @cached_property
    def design(self) -> Sample:
        if len(self.estimates.names) != len(self.point.coefficients):
            raise ModelError("a change of variable has added terms to this fit", hint="Use the fit as it was made.")
        return _linear(self.form.on_link_scale.unfitted, self.require_rows())[1]

    def in_form(self, form: Form, maps: Mapping[str, Conversion] | None) -> Fitted:
        """No change of a predictor changes the likelihood."""
        if maps and self.form.outcome in maps:
            others = {name: own for name, own in maps.items() if name != self.form.outcome}
            return self._with_response_times(maps[self.form.outcome].factor).in_form(form, others)
        changed = super().in_form(form, maps)
        return changed if changed.rows is None else replace(self, outline=form, kept=changed.rows)

    def _with_response_times(self, factor: Fraction) -> ByLikelihood:
        """A normal response in another unit, which under the log link only shifts the linear predictor."""
        problem, rows = self.point.problem, self.require_rows()
        problem = replace(problem, y=problem.y * float(factor), offset=problem.offset + math.log(factor))
        names = {responses.OBSERVED.id, *tree.names(self.family.observed)} & rows.numbers.keys()
        numbers = rows.numbers | {name: rows.numbers[name].affine(factor, Fraction(0)) for name in names}
        return replace(self, kept=replace(rows, numbers=numbers), point=replace(self.point, problem=problem))

    def measure(self, quantity: str) -> Result:
        is_normal = self.family.name == "gaussian"
        unit = self.form.units.get(self.form.outcome) if is_normal else Unit()
        if quantity in ("deviance", "null_deviance"):
            value = self.point.deviance if quantity == "deviance" else self._null_deviance
            model = "the fit" if quantity == "deviance" else "the model with no predictor"
            plan = stated(
                Plan(),
                quantity,
                value,
                f"the deviance of {model}",
                self.estimates.making.weighted(unit and unit**2) if is_normal else unit,
            )
        elif quantity in ("aic", "bic"):
            count = len(self.point.coefficients) + is_normal
            plan = stated(Plan(), "log_likelihood", self.log_likelihood, "the log-likelihood at its maximum")
            plan = plan.given(likelihood_parameters=count, n=self.n).then(f"{quantity}_from_likelihood")
        else:
            return super().measure(quantity)
        return Result.of(replace(plan.worked(is_exact=False), assumptions=_of_the_likelihood(self.family)), self.form)

    @cached_property
    def _null_deviance(self) -> float:
        """As in R, the null model keeps the offset, and the intercept if there is one."""
        problem = self.point.problem
        if self.has_intercept and not problem.offset.any():
            mean = np.full(self.n, np.average(problem.y, weights=problem.weights))
            if self.family.link != "log" or mean[0] > 0:
                return max(0.0, float(problem.weights @ means.deviance(self.family.name, problem.y, mean, 1 - mean)))
        if self.has_intercept:
            return maximum(replace(problem, columns=np.ones((self.n, 1)))).deviance
        with np.errstate(all="ignore"):
            deviance = Point(problem, 0 * self.point.coefficients).deviance
        if self.family.link == "identity" or not math.isfinite(deviance):
            raise ModelError("with no intercept, this link has no null model")
        return deviance

    @property
    def log_likelihood(self) -> float:
        """With all of its constants, as R's logLik() has it."""
        from scipy.special import gammaln, xlogy  # which is slow to load

        if self.estimates.making.covariance == QUASI:
            hint = "Use test() for Wald's test, or fit it with the family's own scale."
            raise ModelError("a quasi-likelihood fit has no likelihood, and so no AIC or BIC", hint=hint)
        y, weights, mean = self.point.problem.y, self.point.problem.weights, self.point.mean
        if self.family.name == "gaussian":
            if not self.df or not self.point.deviance:
                raise ModelError("the model fits every row exactly, so its likelihood has no maximum")
            return float(np.log(weights).sum() - self.n * (math.log(math.tau * self.point.deviance / self.n) + 1)) / 2
        trials = responses.trials(self.require_rows().counted) if self.family.name == "binomial" else np.ones(self.n)
        if not (responses.are_whole(y * trials) & responses.are_whole(trials)).all():
            raise ModelError(f"the counts or the trials are not whole, so they have no {self.family.name} likelihood")
        k, m = np.rint(y * trials), np.rint(trials)
        if self.family.name == "poisson":
            return float(weights @ (xlogy(k, mean) - mean - gammaln(k + 1)))
        if (m == 1).all():
            return -self.point.deviance / 2  # a model that foretold every row would have a likelihood of 1
        ways = gammaln(m + 1) - gammaln(k + 1) - gammaln(m - k + 1)
        return float(weights / m @ (ways + xlogy(k, mean) + xlogy(m - k, self.point.complement)))


def stated(plan: Plan, name: str, value: float, note: str, unit: Unit | None = None) -> Plan:
    return plan.followed_by(Formula(name, numeral(numbers.of_float(value)), unit, note=note, is_stated=True))


def _of_the_likelihood(family: Family) -> tuple[str, ...]:
    law = {"gaussian": "normal", "poisson": "Poisson"}.get(family.name, family.name)
    return INDEPENDENT_ROWS, f"the response is {law}"


def _linear(form: Form, rows: Rows) -> tuple[Form, Sample]:
    """Least squares on the same terms, which refuses collinear ones and gives their sums of products."""
    equation = replace(form.equation, left=responses.OBSERVED, response=responses.OBSERVED)
    return least_squares.from_rows(replace(form, equation=equation, family=None), rows)


def fitted(form: Form, rows: Rows, covariance: str | None) -> ByLikelihood:
    assert form.family is not None
    in_statsmodels(form.family)
    linear, sample = _linear(form, rows)
    counted = rows.counted
    calculator = values.calculator(counted)
    basis = basis_of(sample.terms, sample.gram, sample.total_weight)
    columns = np.concatenate(list(basis.chunks(calculator)), axis=1).T
    (offset,) = calculator.arrays([tree.difference(responses.OBSERVED, tree.Group(sample.response))])
    problem = Problem(form.family, responses.proportions(counted), columns, offset, weighting.as_floats(counted))
    point = maximum(problem, partial(_require_no_separation, form, counted))
    found = dict(zip(form.free, basis.in_terms([list(map(numbers.of_float, point.coefficients))])[0], strict=True))
    known = tuple((name, numeral(found[name]) if name in found else form.values[name]) for name in form.coefficients)
    assert linear.estimates is not None
    estimates = _estimates(linear.estimates, point, basis, counted, covariance)
    form = replace(form, known=known, estimates=estimates)
    return ByLikelihood(form, kept=rows, point=point, has_intercept=tree.ONE in sample.terms)


def _require_no_separation(form: Form, rows: Rows, point: Point) -> None:
    """Under separation, some rows come to be fitted with certainty, and the others do not determine the estimates."""
    family, y = point.problem.family, point.problem.y
    is_at_an_end = (y == 0) | ((y == 1) & (family.name == "binomial") & (family.link != "log"))
    is_certain = is_at_an_end & (np.abs(y - point.mean) < _CERTAIN)
    if family.name == "gaussian" or family.link == "identity" or not is_certain.any():
        return
    hint = "Leave out or merge the terms that foretell the response, or use a penalised method."
    if is_certain.all():
        problem = "the data show complete separation: the terms foretell every response, so the estimates are infinite"
        raise DataError(problem, hint=hint)
    try:
        _linear(form, rows.only(~is_certain))
    except DataError as error:
        count, first = int(is_certain.sum()), rows.row_numbers[int(is_certain.argmax())]
        problem = (
            f"the data show quasi-complete separation: the terms foretell the response in {count:,} of "
            f"{len(rows):,} rows, such as row {first}, so an estimate is infinite"
        )
        raise DataError(problem, hint=f"In the other rows, {error.problem}. {hint}") from None


def _inverse_information(point: Point, df: int) -> Floats:
    """φ (R'R)⁻¹, where the dispersion φ is estimated for a normal response, and is otherwise 1."""
    root = np.linalg.inv(point.root)
    dispersion = point.pearson @ point.pearson / df if point.problem.family.name == "gaussian" else 1.0
    return np.asarray(root @ root.T * dispersion)


def _sandwich(point: Point, kind: str, rows: Rows, df: int) -> Floats:
    """R⁻¹ (Σ c e² q q') R⁻ᵀ, for Pearson's residuals e and the rows q of Q. The factor c is as for least squares."""
    q, r = np.linalg.qr(point.weighted_columns)
    rest = 1 - (q**2).sum(axis=1)
    scores = q.T * point.pearson * robust.inflation(kind, np.where(rest < 1e-10, 0, rest), rows)
    bread, meat = np.linalg.inv(r), scores @ scores.T
    return np.asarray(bread @ meat @ bread.T * float(robust.correction(kind, len(rows), df)))


def _estimates(linear: Estimates, point: Point, basis: Basis, rows: Rows, covariance: str | None) -> Estimates:
    """As in R, a normal response has its variance estimated, and so has t where the other families have z."""
    family, df = point.problem.family, len(rows) - len(linear.names)
    estimates = replace(
        linear,
        covariance=None,
        df=df if family.name == "gaussian" else None,
        error_variance=None,
        least_squares=None,
        is_exact=False,
        is_outline=False,
        assumptions=(*_of_the_likelihood(family), LARGE_SAMPLE),
    )
    if covariance:
        estimates = estimates.under_covariance(covariance, robust.ASSUMED)
    if not df and (covariance or family.name == "gaussian"):
        return estimates
    matrix = _sandwich(point, covariance, rows, df) if covariance else _inverse_information(point, df)
    once = basis.in_terms([list(map(numbers.of_float, row)) for row in (matrix + matrix.T) / 2])
    return replace(estimates, covariance=basis.in_terms(list(zip(*once, strict=True))))
