"""Residuals, influence and collinearity, by the catalogue's formulas and as R computes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.algebra.numeric import surds
from symreg.catalogue.plans import Plan
from symreg.data import weights as weighting
from symreg.data.calculator import Calculator
from symreg.data.cells import Cells
from symreg.derive.results.result import Result
from symreg.derive.values import Values
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.model import terms
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import display
from symreg.working.formulas import Formula

_WRITTEN_OUT = 12  # rows, up to which each term of PRESS is shown
_EXACT = 100  # rows, up to which PRESS is exact. Its denominator grows with each.

# The entries that lead from a row's residual and leverage to each diagnostic.
_ENTRIES = {
    "standardized_residual": ("standardized_residual",),
    "studentized_residual": ("standardized_residual", "studentized_residual"),
    "cooks_distance": ("standardized_residual", "cooks_distance"),
    "deleted_residual": ("deleted_residual",),
}


_WEIGHTED = Formula(
    "residual",
    tree.Product((tree.Function("sqrt", (tree.Name("w_i"),)), tree.Name("e_i"))),
    note="the weighted residual",
)


@dataclass(frozen=True)
class ByRow:
    """One diagnostic of a fit. Where it has no value, as at a leverage of 1, that is NaN, as in R.

    In a weighted fit it starts from √w times the residual, and leaves out the rows whose weight is zero.
    """

    fit: Fitted
    name: str

    def __post_init__(self) -> None:
        sums = self.fit.require_sums()
        sums.require_rows()
        least_df = 2 if self.name == "studentized_residual" else 1  # leaving the row out takes one
        if self.name != "deleted_residual" and not (sums.sse and sums.df >= least_df):
            raise ModelError("the fit leaves too little residual variation for this diagnostic", hint="Use more rows.")

    @property
    def _plan(self) -> Plan:
        sums = self.fit.require_sums()
        plan = Plan().given(mse=sums.sse / (sums.df or 1), df=sums.df, k=len(sums.terms) - 1)
        for entry in _ENTRIES[self.name]:
            plan = plan.then(entry, self.fit.estimates.making.weighted(self.fit.form.response_unit, Fraction(1, 2)))
        return plan

    @property
    def _residuals(self) -> Values:
        return replace(self.fit.residuals(), rows=self.fit.require_rows().counted)

    def worked(self, row: int) -> Result:
        residual, leverage = (display.value_of(each.node(row)) for each in (self._residuals, self.fit.leverage()))
        plan = self._plan.given(leverage=leverage)
        if (weights := self._residuals.rows.weights) is None:
            plan = plan.given(residual=residual)
        else:
            plan = replace(plan, formulas=(_WEIGHTED, *plan.formulas)).written(residual="u_i")
            plan = plan.given(w_i=weights.item(row), e_i=residual)
        try:
            worked = plan.worked(is_exact=self.fit.form.is_exact)
        except ModelError:
            cause = "its leverage is 1" if leverage == 1 else "the other rows fit exactly"
            raise ModelError(f"this row has no {self.name.replace('_', ' ')}, because {cause}") from None
        return Result.of(worked, self.fit.form)

    def value(self, row: int) -> sympy.Expr:
        try:
            return self.worked(row).expr
        except ModelError:
            return sympy.nan

    def floats(self) -> NDArray[Any]:
        plan, count = self._plan, self.fit.require_sums().n
        meanings: dict[str, Node] = {
            name: tree.number(Fraction(repr(float(display.value_of(own))))) for name, own in plan.numbers.items()
        }
        for formula in plan.formulas:
            meanings[formula.name] = tree.substitute(formula.right, tree.bracketed(meanings))
        residuals = np.asarray(self._residuals) * np.sqrt(weighting.as_floats(self._residuals.rows))
        arrays = {"residual": residuals, "leverage": np.asarray(self.fit.leverage())}
        columns = {name: Cells(name, own, range(count)).of_floats(own)[0] for name, own in arrays.items()}
        with np.errstate(all="ignore"):
            return np.asarray(Calculator(columns, count).floats_or_gaps(meanings[self.name]))


def press(fit: Fitted) -> Result:
    deleted, n = ByRow(fit, "deleted_residual"), fit.require_sums().n
    if np.isnan(floats := deleted.floats()).any():
        raise ModelError("a row has a leverage of 1, so it has no deleted residual and the fit has no PRESS")
    is_exact = fit.form.is_exact and n <= _EXACT
    is_written_out = n <= _WRITTEN_OUT and not fit.require_sums().is_weighted
    own = [deleted.worked(row).answer for row in range(n)] if is_exact or is_written_out else []
    note = "each term is the square of a deleted residual"
    if is_written_out:
        squares = tree.summed([tree.Power(tree.Name(f"d_{row}"), tree.TWO) for row in range(n)])
        plan = Plan().given(**{f"d_{row}": value for row, value in enumerate(own)})
        plan = plan.followed_by(Formula("press", squares, fit.squared_unit, note, shows_names=False))
    else:
        exact = sum((abs(surds.signed_square(value) or Fraction(0)) for value in own), Fraction(0))
        total = exact if own else Fraction(repr(math.fsum(floats**2)))
        note = f"the sum of the squared deleted residuals over {n:,} rows"
        plan = Plan((Formula("press", numeral(total), fit.squared_unit, note, is_stated=True),))
    return Result.of(plan.worked(is_exact=is_exact), fit.form)


def vif(fit: Fitted, term: object) -> Result:
    """The j-th diagonal entry of the inverse of X'X is 1/(S_jj (1 - R_j²)), which gives R_j² with no further fit."""
    sums, form = fit.require_sums(), fit.form
    for factor in (factor for factor in form.factors if factor.name == form.spelled(term)):
        term = form.predictor(factor.name)
    name = terms.find_coefficient(form, term)
    if tree.ONE not in sums.terms:
        raise ModelError("a variance inflation factor needs a model with an intercept")
    if name not in fit.estimates.names or sums.terms[j := fit.estimates.names.index(name)] == tree.ONE:
        raise ModelError("only an estimated coefficient besides the intercept has a variance inflation factor")
    share = 1 - 1 / (sums.inverse[j][j] * sums.centred(j, j))
    stated = Formula("r_squared_j", numeral(share), note="of this term on the others", is_stated=True)
    return Result.of(Plan((stated,)).then("vif").worked(is_exact=form.is_exact), form)
