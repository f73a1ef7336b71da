"""A fitted model with its sums, and the measures that follow from them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from symreg.algebra.numeric import intervals
from symreg.catalogue.plans import Plan
from symreg.data import weights as weighting
from symreg.data.products import sums_of_products
from symreg.data.sources import Rows
from symreg.derive import predictions, values
from symreg.derive.results.from_estimates import derived
from symreg.derive.results.result import Result, statistic
from symreg.errors import ModelError
from symreg.fitting import lines
from symreg.fitting.least_squares import STAND_IN_DIGITS, Sample, completed, from_rows
from symreg.fitting.leverage import Leverage
from symreg.fitting.likelihood import responses
from symreg.model import digits, terms
from symreg.model.estimates import WEIGHTED_ERRORS, Estimates
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.conversion import Conversion
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, stand_ins
from symreg.working.formulas import Formula
from symreg.working.options import KeptForEachOption

# The entry that gives each measure from a fit's sums.
_MEASURES = {name: name for name in ("mse", "sigma", "r_squared", "aic", "bic")}
_MEASURES["adjusted_r_squared"] = "adjusted_r_squared_from_sums"


@dataclass(frozen=True, eq=False)
class Fitted:
    """``sums`` is None for a fit that is not our own least squares, or whose terms have changed since.

    Such a fit may still have its rows, in ``kept``. ``outline`` is the form, but that of a wide fit may have stand-ins
    for its estimates, until the exact ones are first asked for.
    """

    outline: Form
    sums: Sample | None = None
    kept: Rows | None = None

    @property
    def _is_outline(self) -> bool:
        return self.outline.estimates is not None and self.outline.estimates.is_outline

    @cached_property
    def form(self) -> Form:
        return completed(self.outline, self.design) if self._is_outline else self.outline

    @property
    def printed(self) -> Form:
        """The outline, unless it needs nearly as many digits to be printed as its stand-ins have."""
        is_enough = self._is_outline and digits.for_estimates(self.outline) < STAND_IN_DIGITS - 5
        return self.outline if is_enough else self.form

    @property
    def rows(self) -> Rows | None:
        return self.kept if self.sums is None else self.sums.rows

    @property
    def estimates(self) -> Estimates:
        assert self.form.estimates is not None
        return self.form.estimates

    @property
    def outlined(self) -> Estimates:
        """The outline's estimates, which differ from the exact ones only in their values and what follows from SSE."""
        assert self.outline.estimates is not None
        return self.outline.estimates

    @property
    def n(self) -> int:
        return self.require_sums().n if self.rows is None else len(self.rows.counted)

    @property
    def df(self) -> int | None:
        return self.outlined.df

    @property
    def robust(self) -> str:
        return self.outlined.robust

    @property
    def dropped(self) -> tuple[int, ...]:
        return () if self.rows is None else self.rows.dropped

    @property
    def is_by_likelihood(self) -> bool:
        return self.outline.family is not None and not self.outline.family.is_least_squares

    @property
    def design(self) -> Sample:
        """The terms and their sums of products, whichever method they were fitted by."""
        if self.is_by_likelihood:
            raise _no_data()
        return self.require_sums()

    @property
    def squared_unit(self) -> Unit | None:
        """That of a sum of squares, which holds the weights."""
        return self._in_weighted_unit(2)

    def _in_weighted_unit(self, power: int) -> Unit | None:
        """That of a power of a residual, with the root of its weight."""
        unit = self.outline.response_unit
        return self.outlined.making.weighted(unit and unit**power, Fraction(power, 2))

    def require_least_squares(self) -> None:
        if self.is_by_likelihood:
            hint = "It has deviance, null_deviance, aic and bic, and compare() for a likelihood-ratio test."
            raise ModelError("this belongs to least squares, but the model was fitted by likelihood", hint=hint)

    def require_sums(self) -> Sample:
        self.require_least_squares()
        if self.sums is None:
            raise _no_data()
        return self.sums

    def require_rows(self) -> Rows:
        return self.design.require_rows() if self.rows is None else self.rows

    @KeptForEachOption
    def equation(self) -> Node:
        """The fitted equation, rounded to the digits with which it still gives the fit's values."""
        form = self.printed
        shown = digits.shown(form.mean, form, exact=form.is_exact)
        is_same = form.is_exact and display.is_same_value(form.mean, shown)
        return tree.Comparison((form.equation.left, shown), ("=" if is_same else "≈",))

    @property
    def line(self) -> lines.Line:
        if self.require_sums().slope is None:
            raise ModelError("Sxx, Sxy and Syy belong to an unweighted straight line with an intercept")
        return lines.Line(self.form, self.require_sums())

    def coefficient(self, key: object) -> Result:
        """A coefficient's estimate. For a straight line, it comes with its working from the sums."""
        name = terms.find_coefficient(self.form, key)
        if name not in self.estimates.names:
            return derived(partial(predictions.coefficient, key=name), self.form, tree.Name(name))
        if self.sums is not None and self.sums.slope is not None:
            return self.line.estimate(self.estimates.names.index(name))
        return derived(partial(_estimate, name=name, label=self.form.hatted(name)), self.form, tree.Name(name))

    def measure(self, quantity: str) -> Result:
        """One of the catalogue's quantities: sse, a deviance, a line's sums and means, or a key of _MEASURES."""
        if quantity in ("xbar", "ybar"):
            return self.line.means()[quantity == "ybar"]
        if quantity in ("sxx", "sxy", "syy"):
            return {"sxx": self.line.sxx, "sxy": self.line.sxy, "syy": self.line.syy}[quantity]()
        sums = self.design if quantity in ("deviance", "null_deviance", "aic", "bic") else self.require_sums()
        return self._from_sse(quantity, self.form, sums, sums.sse)

    @property
    def _wide(self) -> Sample | None:
        """The sums, if bounds on what follows from them are quicker than its exact value, and SSE is not 0."""
        sums = self.sums
        return sums if sums and not sums.gram.is_small and intervals.sign(sums.within[1]) == 1 else None

    def nearly_measure(self, quantity: str) -> Result | None:
        """A stand-in for a measure of a wide fit. Each rises or falls with SSE, so two bounds on that enclose it."""
        if (sums := self._wide) is None or quantity not in ("sse", *_MEASURES):
            return None
        ends = [self._from_sse(quantity, self.outline, sums, end) for end in intervals.ends(sums.within[1])]
        values = [end for own in ends for end in intervals.ends(display.require_value(own.answer))]
        return ends[0] if stand_ins.lasting(intervals.Interval(min(values), max(values))) else None

    def nearly_coefficient(self, key: object) -> Result | None:
        if not self._is_outline:
            return None
        name = terms.find_coefficient(self.outline, key)
        return replace(predictions.coefficient(self.outline, name), is_exact=self.outline.is_exact)

    def nearly_standard_error(self, key: object) -> Result | None:
        """That of a coefficient of an outline."""
        sums, names, name = self._wide, self.outlined.names, terms.find_coefficient(self.outline, key)
        if sums is None or name not in names:
            return None
        (square,) = sums.gram.squares_within([sums.gram.units[names.index(name)]], stand_ins.LASTING_BITS)
        root = stand_ins.lasting(intervals.power(square * sums.within[1] * Fraction(1, sums.df), Fraction(1, 2)))
        unit = predictions.coefficient(self.outline, name).unit
        return None if root is None else statistic(self.outline, "SE", "v", {"v": root}, unit, shows_names=False)

    def _from_sse(self, quantity: str, form: Form, sums: Sample, sse: Fraction) -> Result:
        if quantity in ("sse", "deviance"):
            return _sum_of_squares(form, sse, self.squared_unit)
        if quantity == "null_deviance":
            return _sum_of_squares(form, sums.sst, self.squared_unit, "SST")
        plan = Plan().then(_MEASURES[quantity], self._in_weighted_unit(1 if quantity == "sigma" else 2))
        needs = tree.names(plan.formulas[0].right)
        if "df" in needs and not sums.df:
            raise ModelError(f"the error variance cannot be estimated: {self.estimates.lack}")
        if "sst" in needs and not sums.sst:
            raise ModelError("the response does not vary, so there is no R²")
        if quantity in ("aic", "bic") and not sse:
            raise ModelError("the model fits every row exactly, so its likelihood has no maximum")
        counts = {"n": sums.n, "k": len(sums.terms) - 1, "df": sums.df, "df_total": sums.n - sums.has_constant}
        plan = plan.given(sse=sse, sst=sums.sst, **counts)
        if quantity in ("aic", "bic") and sums.is_weighted:
            return Result.of(_less_log_weights(plan, sums.require_rows().counted).worked(is_exact=False), form)
        return Result.of(plan.worked(is_exact=form.is_exact), form)

    def in_form(self, form: Form, maps: Mapping[str, Conversion] | None) -> Fitted:
        """The same fit after a change of variable. ``maps`` takes old values to new, if the rows still suit it.

        The sums are formed again only if the new terms span what the old did, so that the fit to them is the same.
        """
        if form is self.form:
            return self
        if self._is_undone_in(form):
            return Fitted(form, kept=self.rows)
        rows = self.rows
        if rows is None or maps is None or not maps.keys() <= rows.numbers.keys():
            return Fitted(form)
        changed = {name: rows.numbers[name].affine(own.factor, own.offset) for name, own in maps.items()}
        rows = replace(rows, numbers=rows.numbers | changed, units=form.units)
        is_same_span = len(form.coefficients) == len(self.estimates.names) and not self.form.unfitted.known
        has_lost_offset = terms.offset(self.form) != tree.ZERO and terms.offset(form) == tree.ZERO
        return self._on(form, rows) if is_same_span and not has_lost_offset else Fitted(form, kept=rows)

    def _is_undone_in(self, form: Form) -> bool:
        """Whether a form is this one on its original scale."""
        return form.transformed == self.form.equation

    def _on(self, form: Form, rows: Rows) -> Fitted:
        """The same fit, in terms that span the same."""
        if self.sums is None:
            return Fitted(form, kept=rows)
        refitted = Fitted(*from_rows(form.unfitted, rows))
        assert form.estimates is not None
        if form.is_exact and refitted.outline.is_exact and not form.estimates.robust:
            form = replace(form, estimates=replace(form.estimates, least_squares=refitted.estimates.least_squares))
        return Fitted(form, refitted.sums)

    def sse_on(self, data: object) -> Result:
        self.require_least_squares()
        rows = values.rows_for(self.form, data, with_response=True)
        linear, response = terms.regression_of(self.form.unfitted)
        products = sums_of_products(
            values.as_fitted(rows, list(linear.values()), response), [response, *linear.values()]
        )
        weights = [Fraction(1), *(-display.value_of(self.form.values.get(name, tree.Name(name))) for name in linear)]
        total = products.of_combinations([dict(enumerate(weights))])[0, 0]
        unit = self.form.response_unit and self.form.response_unit**2
        return _sum_of_squares(self.form if products.is_exact else self.form.approximate(), total, unit)

    def fitted_values(self, data: object = None) -> values.Values:
        """On the fit's own rows or on others. Under a link they are means, as in R."""
        if data is None:
            return values.means(self.form, self.require_rows())
        return values.fitted(self.form, values.rows_for(self.form, data))

    def residuals(self) -> values.Values:
        fitted, form = self.fitted_values(), self.form
        if self.sums and self.sums.is_made_perfect and self.n == len(fitted) and not self.is_by_likelihood:
            return replace(fitted, formula=tree.ZERO)
        observed = form.family.observed if form.family else form.equation.response or tree.Name(form.outcome)
        observed = responses.formula(fitted.rows) if self.is_by_likelihood else observed
        return replace(fitted, formula=tree.difference(observed, tree.Group(fitted.formula)))

    @cached_property
    def weighted_residuals(self) -> NDArray[np.float64]:
        """√w times each residual, in the rows whose weight is not zero."""
        rows = self.require_rows().counted
        return np.asarray(np.asarray(replace(self.residuals(), rows=rows)) * np.sqrt(weighting.as_floats(rows)))

    @cached_property
    def leverage(self) -> Leverage:
        self.require_sums().require_rows()
        return Leverage(self.require_sums(), self.outline.is_exact)

    def mean_and_deviation(self, predictor: object) -> tuple[Fraction, Fraction]:
        """A predictor's mean, and its sample standard deviation to 30 digits. Each row counts once."""
        columns, rows = [tree.Name(self.form.predictor(predictor)), tree.ONE], self.require_rows().counted
        products, n = sums_of_products(values.calculator(rows), columns), len(rows)
        mean = products[0, 1] / n
        variance = (products[0, 0] - n * mean**2) / max(1, n - 1)
        return mean, display.value_of(display.shortened(tree.Function("sqrt", (tree.number(variance),)), 30))


def _estimate(form: Form, name: str, label: str) -> Result:
    result = predictions.coefficient(form, name)
    return replace(result, working=(replace(result.working[0], left=tree.Name(label)),))


def _no_data() -> ModelError:
    hint = "Fit the model to its data with fit(). If a change of variable changed its terms, ask the original fit."
    return ModelError("this fit does not hold its data", hint=hint)


def _less_log_weights(criterion: Plan, rows: Rows) -> Plan:
    """Each row's variance is σ²/w, which adds half of ln w to the log-likelihood."""
    total = numeral(numbers.of_float(np.log(weighting.as_floats(rows)).sum()))
    logs = Formula("L_w", total, note="the sum of the logarithms of the weights", is_stated=True)
    (formula,) = criterion.formulas
    right = tree.Sum((*tree.terms_of(formula.right), tree.Negative(tree.Name(logs.name))))
    assumed = (*criterion.assumptions, WEIGHTED_ERRORS)
    return replace(criterion, formulas=(logs, replace(formula, right=right)), assumptions=assumed)


def _sum_of_squares(form: Form, total: Fraction, unit: Unit | None, label: str = "SSE") -> Result:
    return statistic(form, label, "v", {"v": total}, unit, shows_names=False)
