"""The public face of a fit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from symreg.data.products import sums_of_products
from symreg.errors import DataError, ModelError, require_mapping
from symreg.fitting import inference, least_squares, lines, preparing, reports
from symreg.fitting.least_squares import Sample
from symreg.model import Derivation, Model, confidence, digits, display, groups, terms, uncertainty, values, writing
from symreg.model.documents import Document
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.model.model import Named
from symreg.model.statistics import statistic
from symreg.model.values import Design, Values
from symreg.notation import numbers, printing, tree
from symreg.units import Unit


def fit(
    model: str | Model | sympy.Basic,
    data: object,
    *,
    units: Mapping[Any, object] | None = None,
    reference: Mapping[Any, object] | None = None,
    missing: str = "error",
    decimal: str | None = None,
) -> Fit:
    """Fit a model that is linear in its coefficients by exact least squares.

    ``data`` is a mapping from names to columns, a data frame, or the path of a CSV or TSV file.
    ``reference`` maps a categorical predictor to its reference level. ``missing="drop"`` leaves out
    incomplete rows. ``decimal`` is "point" or "comma", for a file that leaves its decimal mark unclear.

    >>> f = fit("y ~ x", {"x": [1, 2, 3], "y": [1, 2, 2]})
    >>> f.coefficient("1").expr, f.coefficient("x"), f.r_squared
    (2/3, 0.5, 0.75)
    """
    if missing not in ("error", "drop") or decimal not in (None, "point", "comma"):
        raise DataError('missing must be "error" or "drop", and decimal must be "point" or "comma"')
    require_mapping("units", units)
    require_mapping("reference", reference)
    form, rows = preparing.prepare(model, data, units or {}, reference or {}, drop=missing == "drop", decimal=decimal)
    return Fit(*least_squares.solve(form, rows))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Fit(Model):
    """A model with estimates. It answers whatever a Model does, and each answer has a standard error."""

    sample: Sample | None

    def __init__(self, form: Form, sample: Sample | None = None) -> None:
        object.__setattr__(self, "form", form)
        object.__setattr__(self, "sample", sample)

    @property
    def estimates(self) -> Estimates:
        assert self.form.estimates is not None
        return self.form.estimates

    @property
    def data(self) -> Sample:
        if self.sample is None:
            raise ModelError("this fit does not hold its data", hint="Fit the model to its data with fit().")
        return self.sample

    @property
    def model(self) -> Model:
        """The model that was fitted, with its coefficients free."""
        return Model.of(self.form.unfitted)

    @property
    def n(self) -> int:
        return self.data.n

    @property
    def df(self) -> int | None:
        """The residual degrees of freedom."""
        return self.estimates.df

    @property
    def dropped_rows(self) -> tuple[int, ...]:
        """The rows, counted from 1 or by a file's lines, that were left out for missing values."""
        return self.data.rows.dropped

    @property
    def ranges(self) -> dict[str, tuple[sympy.Rational, sympy.Rational]]:
        """The lowest and highest observed value of each predictor."""
        return {
            name: (sympy.Rational(low), sympy.Rational(high)) for name, (low, high) in self.estimates.ranges.items()
        }

    def coefficient(self, key: object) -> Derivation:
        name = terms.find_coefficient(self.form, key)
        if self.sample is None or not lines.is_line(self.sample) or name not in self.estimates.names:
            return super().coefficient(name)
        return self._line.slope() if self.estimates.names.index(name) == self._line.x else self._line.intercept()

    @property
    def _line(self) -> lines.Line:
        if not lines.is_line(self.data):
            raise ModelError("Sxx, Sxy and Syy belong to a straight line with an intercept")
        return lines.Line(self.form, self.data)

    @property
    def means(self) -> tuple[Derivation, Derivation]:
        """For a straight line, the means of its term and of the response."""
        return self._line.means()

    @property
    def sxx(self) -> Derivation:
        return self._line.sxx()

    @property
    def sxy(self) -> Derivation:
        return self._line.sxy()

    @property
    def syy(self) -> Derivation:
        return self._line.syy()

    @property
    def _squared_unit(self) -> Unit | None:
        return self.form.response_unit and self.form.response_unit**2

    @property
    def sse(self) -> Derivation:
        """The sum of the squared residuals."""
        return statistic(self.form, "SSE", "v", {"v": self.data.sse}, self._squared_unit, named=False)

    def sse_on(self, data: object) -> Derivation:
        """The sum of the squared prediction errors on other data, such as a held-out set."""
        rows = values.rows_for(self.form, data, with_response=True)
        linear, response = terms.regression_of(self.form.unfitted)
        products = sums_of_products(values.calculator(rows), [response, *linear.values()])
        weights = [Fraction(1), *(-display.value_of(self.form.values[name]) for name in linear)]
        total = sum(a * b * products[j, k] for j, a in enumerate(weights) for k, b in enumerate(weights))
        form = self.form if products.is_exact else self.form.approximate()
        return statistic(form, "SSE", "v", {"v": total}, self._squared_unit, named=False)

    @property
    def sigma(self) -> Derivation:
        """The residual standard error."""
        self._require_df()
        sums = {"SSE": self.data.sse, "df": Fraction(self.data.df)}
        return statistic(self.form, "s", "sqrt(SSE/df)", sums, self.form.response_unit)

    @property
    def r_squared(self) -> Derivation:
        """1 - SSE/SST, with SST about the mean, or about zero if the model has no constant."""
        return statistic(self.form, "R^2", "1 - SSE/SST", self._sums(), Unit())

    @property
    def adjusted_r_squared(self) -> Derivation:
        self._require_df()
        counts = {"df": Fraction(self.data.df), "df_T": Fraction(self.n - self.data.has_constant)}
        return statistic(self.form, "R_adj^2", "1 - (SSE/df)/(SST/df_T)", self._sums() | counts, Unit())

    def _sums(self) -> dict[str, Fraction]:
        if not self.data.sst:
            raise ModelError("the response does not vary, so there is no R²")
        return {"SSE": self.data.sse, "SST": self.data.sst}

    def _require_df(self) -> None:
        if not self.data.df:
            raise ModelError(f"the error variance cannot be estimated: {self.estimates.lack}")

    @property
    def covariance(self) -> sympy.ImmutableMatrix:
        """The covariance matrix of the estimated coefficients, in their written order."""
        return uncertainty.covariance_matrix(self.estimates)

    def design(self, data: object = None) -> Design:
        """The design matrix of the fit's own data, or of other data."""
        return values.design(self.form, self.data.rows) if data is None else super().design(data)

    def fitted(self, data: object = None) -> Values:
        """The fitted values of the fit's own data, or of other data."""
        return values.fitted(self.form, self.data.rows) if data is None else super().fitted(data)

    @property
    def residuals(self) -> Values:
        """Observed minus fitted."""
        gap = tree.difference(self.form.equation.response or tree.Name(self.form.outcome), tree.Group(self.form.mean))
        return Values(gap, self.data.rows, self.form.response_unit, self.form.is_exact)

    @property
    def leverage(self) -> Values:
        """The diagonal of the hat matrix: x'(X'X)⁻¹x for each row x of the design."""
        own = self.data.terms
        weighted = [
            tree.summed([tree.Product((tree.number(c), t)) for c, t in zip(row, own, strict=True)])
            for row in self.data.inverse
        ]
        formula = tree.summed([tree.Product(pair) for pair in zip(own, weighted, strict=True)])
        return Values(formula, self.data.rows, None, self.form.is_exact)

    def restrict(self, *equations: object) -> Fit:
        """Fit the restricted model to the same data."""
        return Fit(*least_squares.solve(self.model.restrict(*equations).form, self.data.rows))

    def _in_form(self, form: Form, maps: Mapping[str, tuple[Fraction, Fraction]] | None = None) -> Fit:
        """It keeps its data if the new terms span what the old did, since the fit to them is then the same."""
        is_same_span = len(form.coefficients) == len(self.estimates.names) and not self.form.unfitted.known
        if self.sample is None or maps is None or not is_same_span or terms.offset(self.form) != tree.ZERO:
            return Fit(form)
        rows = self.sample.rows
        columns = {
            name: column.affine(*maps[name]) if name in maps else column for name, column in rows.numbers.items()
        }
        return Fit(form, least_squares.solve(form.unfitted, replace(rows, numbers=columns, units=form.units))[1])

    def _mean_and_deviation(self, predictor: object) -> tuple[Fraction, Fraction]:
        products = sums_of_products(
            values.calculator(self.data.rows), [tree.Name(self.form.predictor(predictor)), tree.ONE]
        )
        mean = products[0, 1] / self.n
        variance = (products[0, 0] - self.n * mean**2) / max(1, self.n - 1)
        return mean, display.value_of(display.shortened(tree.Function("sqrt", (tree.number(variance),)), 30))

    def _usual_values(self, name: str) -> Sequence[object]:
        if len(self.estimates.codes(name)) == 2:
            return groups.levels_of(self.form, name)[1]
        if self.sample is None:
            return ()
        mean, deviation = self._mean_and_deviation(name)
        return [float(mean + k * deviation) for k in (-1, 0, 1)]

    def center(self, values: Named | str = None, /, *more: str, **named: object) -> Fit:
        """As for a Model. Predictors that are only named, as in ``center("x", "z")``, are centred on their means."""
        given = (
            {name: self._mean_and_deviation(name)[0] for name in (values, *more)} if isinstance(values, str) else values
        )
        return super().center(given, **named)

    def standardize(self, values: Named | str = None, /, *more: str, **named: object) -> Fit:
        """As for a Model. Predictors that are only named get their means and sample standard deviations."""
        if not isinstance(values, str):
            return super().standardize(values, **named)
        found = {name: self._mean_and_deviation(name) for name in (values, *more)}
        changed = super().standardize(found, **named)
        is_exact = all(numbers.is_short(size) for _, size in found.values())
        return changed if is_exact else Fit(changed.form.approximate(), changed.sample)

    def johnson_neyman(
        self, predictor: object, *, moderator: object, level: float = 0.95, at: Named = None
    ) -> sympy.Set:
        """The values of a moderator at which the predictor's slope is significant: a set, which may be two rays."""
        return confidence.significant_where(self.derivative(predictor).at(at), self.form.predictor(moderator), level)

    def test(self, *equations: object) -> inference.FTest:
        """The F test of linear restrictions, such as "beta_2 = 0"."""
        return inference.test(self.form, self.sample, equations)

    def compare(self, other: Fit) -> inference.FTest:
        """The F test of two nested models, fitted to the same rows and response."""
        if not isinstance(other, Fit):
            raise ModelError(f"expected a Fit, but got {type(other).__name__}", hint="Fit both models first.")
        return inference.compare((self.form, self.data), (other.form, other.data))

    def anova(self) -> reports.Anova:
        return reports.anova(self)

    def summary(self) -> Document:
        """The table of coefficients and the measures of fit. It has ``.markdown()`` and ``.latex()``."""
        return reports.summary(self)

    def working(self) -> Document:
        """For a line, the means, sums, slope and intercept; otherwise the design and the normal equations."""
        return reports.working(self)

    @cached_property
    def equation(self) -> tree.Node:
        mean = self.form.mean
        shown = digits.shown(mean, self.form, exact=self.form.is_exact)
        is_same = self.form.is_exact and display.is_same_value(mean, shown)
        return tree.Comparison((self.form.equation.left, shown), ("=" if is_same else "≈",))

    def __repr__(self) -> str:
        dropped = len(self.sample.rows.dropped) if self.sample else 0
        notes = [f"{dropped:,} row{'s' * (dropped > 1)} with missing values dropped" if dropped else "", self.note]
        note = f"  # {'; '.join(filter(None, notes))}" if any(notes) else ""
        return printing.text(self.equation, writing.quoted(self.form)) + note
