"""The public face of a fit, and the functions that make one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import sympy

from symreg.catalogue.measures import units_of_axes
from symreg.data.data_file import with_options
from symreg.derive import groups, values
from symreg.derive.values import Design, Values
from symreg.errors import DataError, ModelError, require_mapping
from symreg.fitting import (
    average_slopes,
    diagnostics,
    estimating,
    preparing,
    robust,
    summary,
    summary_statistics,
    worked_solution,
)
from symreg.fitting.fitted import Fitted
from symreg.fitting.hypotheses import comparing, wald
from symreg.fitting.importers import printed_tables, statsmodels_fits
from symreg.fitting.leverage import Leverage
from symreg.fronts.anova import Anova
from symreg.fronts.by_row import Diagnostic
from symreg.fronts.derivation import Derivation, Named, deferred, public_test
from symreg.fronts.estimators import Estimators, VectorEstimators
from symreg.fronts.inference import Test
from symreg.fronts.model import Model
from symreg.inference import confidence, uncertainty
from symreg.model import writing
from symreg.model.form import Form
from symreg.notation import numbers, printing, tree
from symreg.notation.conversion import Conversion
from symreg.theory.normal_equations import Equations
from symreg.working.documents import Document
from symreg.working.inputs import keywords


def fit(
    model: str | Model | sympy.Basic,
    data: object,
    *,
    units: Mapping[Any, object] | None = None,
    reference: Mapping[Any, object] | None = None,
    missing: str = "error",
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    weights: object = None,
    covariance: str | None = None,
    family: str | None = None,
    link: str | None = None,
) -> Fit:
    """Fit a model that is linear in its coefficients: by exact least squares or, with a ``family``, by likelihood.

    ``data`` is a mapping from names to columns, a data frame, or the path of a CSV, workbook or Parquet file.
    ``reference`` maps a categorical predictor to its reference level. ``missing="drop"`` leaves out
    incomplete rows. ``sheet``, ``encoding`` and ``decimal`` say how to read a file, as for a DataFile.
    ``weights`` is a column's name, a formula such as "1/x", or a value for each row. ``covariance`` is "HC0" to "HC3".
    ``family`` and ``link`` are as for a Model, and need statsmodels.

    >>> f = fit("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]})
    >>> f.coefficient("1").expr, f.coefficient("x"), f.r_squared
    (2/3, 0.5, 0.75)
    """
    if missing not in ("error", "drop") or decimal not in (None, "point", "comma"):
        raise DataError('missing must be "error" or "drop", and decimal must be "point" or "comma"')
    require_mapping("units", units)
    require_mapping("reference", reference)
    source, kind = model._form if isinstance(model, Model) else model, robust.read_kind(covariance)
    given = preparing.Data(with_options(data, sheet, encoding, decimal), weights, drop=missing == "drop")
    form, rows = preparing.prepare(source, given, units or {}, reference or {}, family=family, link=link)
    return Fit(estimating.fitted(form, rows, kind))


def from_summary(values: Named = None, /, *, units: Named = None, **named: object) -> Fit:
    """The line of y on x, from any statistics that determine its slope. It answers all that they determine.

    >>> line = from_summary(n=5, xbar=2, ybar=2.8, sxx=10, sxy=10, syy=10.8)
    >>> line, line.sse
    (yhat = 0.8 + x, 0.8)
    """
    statistics = {str(name): value for name, value in keywords(values, named).items()}
    return Fit(summary_statistics.summarised(statistics, units_of_axes(units)))


def from_table(
    text: str,
    *,
    response: str = "y",
    terms: Mapping[str, str] | None = None,
    units: Mapping[Any, object] | None = None,
    df: int | None = None,
    brackets: str | None = None,
    family: str | None = None,
    link: str | None = None,
) -> Fit:
    """A model from a table with a column of terms, one of estimates and perhaps one of standard errors.

    ``terms`` says what a row's label means. Intervals and p values need ``df``, the residual degrees of freedom.
    ``brackets`` says what those under or beside the estimates hold: "se", "t" or "p". ``family`` and ``link``
    say what scale the estimates are on, where the text does not.

    >>> from_table("term,estimate,SE\\n(Intercept),2.5,0.4\\nx,-1.20,0.3")
    yhat = 2.5 - 1.20 x
    """
    return Fit(Fitted(printed_tables.read_table(text, response, terms, units, df, brackets, family=family, link=link)))


def from_statsmodels(results: Any, *, units: Mapping[Any, object] | None = None) -> Fit:
    """A fit from OLS, WLS, GLM, Logit, Probit or Poisson, with its own covariance and degrees of freedom."""
    return Fit(statsmodels_fits.read_results(results, units))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Fit(Model):
    """A model with estimates. It answers whatever a Model does, and each answer has a standard error."""

    _fitted: Fitted

    def __init__(self, fitted: Fitted) -> None:
        object.__setattr__(self, "_fitted", fitted)

    @cached_property
    def _form(self) -> Form:
        return self._fitted.form

    @property
    def model(self) -> Model:
        """The model that was fitted, with its coefficients free."""
        return Model._of(self._form.unfitted)

    @property
    def n(self) -> int:
        return self._fitted.n

    @property
    def df(self) -> int | None:
        """The residual degrees of freedom."""
        return self._fitted.df

    @property
    def dropped_rows(self) -> tuple[int, ...]:
        """The rows, counted from 1 or by a file's lines, that were left out for missing values."""
        return self._fitted.require_rows().dropped if self._fitted.sums is None else self._fitted.dropped

    @property
    def ranges(self) -> dict[str, tuple[sympy.Rational, sympy.Rational]]:
        """The lowest and highest observed value of each predictor."""
        return {
            name: (sympy.Rational(low), sympy.Rational(high))
            for name, (low, high) in self._fitted.estimates.ranges.items()
        }

    @property
    def coefficients(self) -> tuple[sympy.Symbol, ...]:
        return Model._of(self._fitted.outline).coefficients

    def coefficient(self, key: object) -> Derivation:
        fitted = self._fitted
        error = partial(fitted.nearly_standard_error, key)
        return deferred(partial(fitted.coefficient, key), fitted.nearly_coefficient(key), error)

    def _measure(self, quantity: str) -> Derivation:
        return deferred(partial(self._fitted.measure, quantity), self._fitted.nearly_measure(quantity))

    @property
    def means(self) -> tuple[Derivation, Derivation]:
        """For a straight line, the means of its term and of the response."""
        return self._measure("xbar"), self._measure("ybar")

    @property
    def sxx(self) -> Derivation:
        return self._measure("sxx")

    @property
    def sxy(self) -> Derivation:
        return self._measure("sxy")

    @property
    def syy(self) -> Derivation:
        return self._measure("syy")

    @property
    def sse(self) -> Derivation:
        """The sum of the squared residuals."""
        return self._measure("sse")

    def sse_on(self, data: object) -> Derivation:
        """The sum of the squared prediction errors on other data, such as a held-out set."""
        return Derivation(self._fitted.sse_on(data))

    @property
    def sigma(self) -> Derivation:
        """The residual standard error."""
        return self._measure("sigma")

    @property
    def r_squared(self) -> Derivation:
        """1 - SSE/SST, with SST about the mean, or about zero if the model has no constant."""
        return self._measure("r_squared")

    @property
    def adjusted_r_squared(self) -> Derivation:
        return self._measure("adjusted_r_squared")

    @property
    def mse(self) -> Derivation:
        """SSE over its degrees of freedom."""
        return self._measure("mse")

    @property
    def aic(self) -> Derivation:
        """As R's AIC(): with the likelihood's constants, and with the variance among the parameters."""
        return self._measure("aic")

    @property
    def bic(self) -> Derivation:
        """As R's BIC()."""
        return self._measure("bic")

    @property
    def deviance(self) -> Derivation:
        """As R's deviance(). For least squares it is SSE."""
        return self._measure("deviance")

    @property
    def null_deviance(self) -> Derivation:
        """The deviance with no predictor, but with any offset. For least squares it is SST."""
        return self._measure("null_deviance")

    def average_slope(self, predictor: object = None, *, levels: Sequence[object] | None = None) -> Derivation:
        """The slope on the response's scale, averaged over the fit's rows, each of which counts once.

        For a factor, a predictor that is 0 or 1, or two ``levels``, it is the average difference.

        >>> fit("y ~ x + I(x^2)", {"x": [0, 1, 2, 3], "y": [0, 1, 4, 9]}).average_slope("x")
        3
        """
        return Derivation(average_slopes.average_slope(self._fitted, predictor, levels))

    @property
    def press(self) -> Derivation:
        """The sum of the squared errors with which each row is predicted from the others."""
        return Derivation(diagnostics.press(self._fitted))

    def vif(self, term: object) -> Derivation:
        """The variance inflation factor of one term."""
        return deferred(partial(diagnostics.vif, self._fitted, term), diagnostics.nearly_vif(self._fitted, term))

    @property
    def standardized_residuals(self) -> Diagnostic:
        """R's rstandard()."""
        return Diagnostic(diagnostics.ByRow(self._fitted, "standardized_residual"))

    @property
    def studentized_residuals(self) -> Diagnostic:
        """R's rstudent()."""
        return Diagnostic(diagnostics.ByRow(self._fitted, "studentized_residual"))

    @property
    def cooks_distance(self) -> Diagnostic:
        """R's cooks.distance()."""
        return Diagnostic(diagnostics.ByRow(self._fitted, "cooks_distance"))

    @property
    def covariance(self) -> sympy.ImmutableMatrix:
        """The covariance matrix of the estimated coefficients, in their written order."""
        if (sums := self._fitted.sums) is not None:
            sums.gram.require_quick_inverse()
        return uncertainty.covariance_matrix(self._fitted.estimates)

    def design(self, data: object = None) -> Design:
        """The design matrix of the fit's own data, or of other data."""
        form = self._form.on_link_scale
        return values.design(form, self._fitted.require_rows() if data is None else values.rows_for(form, data))

    def fitted(self, data: object = None) -> Values:
        """The fitted values of the fit's own data, or of other data. Under a link they are means, as in R."""
        return self._fitted.fitted_values(data)

    @property
    def residuals(self) -> Values:
        """Observed minus fitted. Under a link, both are on the response's scale."""
        return self._fitted.residuals()

    @property
    def leverage(self) -> Leverage:
        """The diagonal of the hat matrix: w x'(X'WX)⁻¹x for each row x of the design."""
        return self._fitted.leverage

    def restrict(self, *equations: object) -> Fit:
        """Fit the restricted model to the same data."""
        restricted = Fit(estimating.again(self._fitted, self.model.restrict(*equations)._form))
        return restricted if self._form.transformed is None else restricted.original_scale()

    def _in_form(self, form: Form, maps: Mapping[str, Conversion] | None = None) -> Fit:
        return Fit(self._fitted.in_form(form, maps))

    def _usual_values(self, name: str) -> Sequence[object]:
        if len(self._fitted.estimates.codes(name)) == 2:
            return groups.levels_of(self._form, name)[1]
        if self._fitted.rows is None:
            return ()
        mean, deviation = self._fitted.mean_and_deviation(name)
        return [float(mean + k * deviation) for k in (-1, 0, 1)]

    def center(self, values: Named | str = None, /, *more: str, **named: object) -> Fit:
        """As for a Model. Predictors that are only named, as in ``center("x", "z")``, are centred on their means."""
        given = (
            {name: self._fitted.mean_and_deviation(name)[0] for name in (values, *more)}
            if isinstance(values, str)
            else values
        )
        return super().center(given, **named)

    def standardize(self, values: Named | str = None, /, *more: str, **named: object) -> Fit:
        """As for a Model. Predictors that are only named get their means and sample standard deviations."""
        if not isinstance(values, str):
            return super().standardize(values, **named)
        found = {name: self._fitted.mean_and_deviation(name) for name in (values, *more)}
        changed = super().standardize(found, **named)
        is_exact = all(numbers.is_short(size) for _, size in found.values())
        return changed if is_exact else Fit(replace(changed._fitted, outline=changed._form.approximate()))

    def johnson_neyman(
        self, predictor: object, *, moderator: object, level: float = 0.95, at: Named = None
    ) -> sympy.Set:
        """The values of a moderator at which the predictor's slope is significant: a set, which may be two rays."""
        slope = self.derivative(predictor).at(at)
        return confidence.significant_where(slope._worked, self._form.predictor(moderator), level)

    def test(self, *equations: object) -> Test[Derivation]:
        """The test of linear restrictions, such as "beta_2 = 0": F, or with a family Wald's chi-squared."""
        return public_test(wald.of_restrictions(self._fitted, equations))

    def compare(self, other: Fit) -> Test[Derivation]:
        """The test of two nested models on the same rows: F, the likelihood ratio, or if robust Wald's."""
        if not isinstance(other, Fit):
            raise ModelError(f"expected a Fit, but got {type(other).__name__}", hint="Fit both models first.")
        return public_test(comparing.compare(self._fitted, other._fitted))

    def estimators(
        self, *, weights: object = None, covariance: object = None, penalty: object = None, instrument: object = None
    ) -> Estimators | VectorEstimators:
        """As for a Model. A weighted fit must be told what its weights are called."""
        model = self._for_formulas(weights, covariance)
        return model.estimators(weights=weights, covariance=covariance, penalty=penalty, instrument=instrument)

    def normal_equations(
        self, *, weights: object = None, covariance: object = None, penalty: object = None, instrument: object = None
    ) -> Equations:
        model = self._for_formulas(weights, covariance)
        return model.normal_equations(weights=weights, covariance=covariance, penalty=penalty, instrument=instrument)

    def _for_formulas(self, weights: object, covariance: object) -> Model:
        has_weights = weights is not None or covariance is not None
        return Model._of(estimating.for_least_squares(self._fitted, has_weights=has_weights))

    @property
    def _unweighted(self) -> Form:
        return estimating.for_likelihood(self._fitted)

    def anova(self) -> Anova:
        return Anova._of(self._fitted)

    def summary(self) -> Document:
        """The table of coefficients and the measures of fit. It has ``.markdown()`` and ``.latex()``."""
        return summary.summary(self._fitted)

    def working(self) -> Document:
        """For a line, the means, sums, slope and intercept; otherwise the design and the normal equations."""
        return worked_solution.working(self._fitted)

    @property
    def _equation(self) -> tree.Node:
        return self._fitted.equation

    def __repr__(self) -> str:
        dropped = len(self._fitted.dropped)
        notes = [f"{dropped:,} row{'s' * (dropped > 1)} with missing values dropped" if dropped else "", self.note]
        note = f"  # {'; '.join(filter(None, notes))}" if any(notes) else ""
        return printing.text(self._equation, writing.quoted(self._fitted.outline)) + note
