"""Residuals, influence and collinearity, by the catalogue's formulas and as R computes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.algebra.numeric import intervals, surds
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.in_floats import plain_values
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.catalogue.plans import Plan
from symreg.derive.results.result import Result
from symreg.derive.values import Values
from symreg.errors import ModelError
from symreg.fitting.fitted import Fitted
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.working import display, stand_ins
from symreg.working.formulas import Formula

_WRITTEN_OUT = 12  # rows, up to which each term of PRESS is shown
_EXACT = 100  # rows, up to which PRESS is exact. Its denominator grows with each.
_EXACT_BITS = 50_000  # in those of all the leverages, of which its own has about twice as many

# The entries that lead from a row's residual and leverage to each diagnostic.
_ENTRIES = {
    "standardized_residual": ("standardized_residual",),
    "studentized_residual": ("standardized_residual", "studentized_residual"),
    "cooks_distance": ("standardized_residual", "cooks_distance"),
    "deleted_residual": ("deleted_residual",),
}

_ONE_LESS_LEVERAGE = tree.difference(tree.ONE, tree.Name("leverage"))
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

    def _residual(self, row: int) -> Fraction:
        """From the columns as they were fitted."""
        sums = self.fit.require_sums()
        if sums.is_made_perfect:
            return Fraction(0)
        response, *x = self.fit.leverage.calculator.in_rows([sums.response, *sums.terms], np.array([row]))
        return response.item(0) - sums.gram.between({j: own.item(0) for j, own in enumerate(x)}, sums.with_response)

    def worked(self, row: int) -> Result:
        row = range(self.fit.n)[row]
        residual, (leverage,) = self._residual(row), self.fit.leverage.exactly([row])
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

    def printed(self, row: int) -> Node:
        """The value as it is shown. Raises ModelError where there is none."""
        row = range(self.fit.n)[row]
        if not self.fit.require_sums().gram.is_small and (found := self._stand_in(row, stand_ins.bits() + 60)):
            return display.rounded_number(found)
        return self.worked(row).shown.right

    def _stand_in(self, row: int, bits: int) -> Fraction | None:
        plan, weights = self._plan, self._residuals.rows.weights
        root = intervals.power(Fraction(1) if weights is None else weights.item(row), Fraction(1, 2))
        point = {name: intervals.shortened(display.value_of(own), bits) for name, own in plan.numbers.items()}
        point["residual"] = intervals.shortened(self._residual(row), bits) * root
        point["leverage"] = self.fit.leverage.within([row], bits)[0]
        try:
            for formula in plan.formulas:
                point[formula.name] = evaluate(formula.right, point)
        except (UndefinedError, UndecidedError):
            return None
        return None if isinstance(found := point[self.name], Fraction) else stand_ins.printed(found)

    def floats(self) -> NDArray[Any]:
        """In floating point, but for the rows where a difference in the formulas would lose digits."""
        plan, (leverage, rest) = self._plan, self.fit.leverage.in_floats
        power = math.frexp(np.abs(self.fit.weighted_residuals).max())[1]  # of a unit in which no square overflows
        exact = {name: display.value_of(own) for name, own in plan.numbers.items()}
        exact["mse"] /= Fraction(4) ** power
        point: dict[str, Any] = {name: display.as_float(own) for name, own in exact.items()}
        point |= {"residual": np.ldexp(self.fit.weighted_residuals, -power), "leverage": leverage}
        with np.errstate(all="ignore"):
            for formula in plan.formulas:
                point[formula.name] = plain_values(formula.right, point, {_ONE_LESS_LEVERAGE: rest})
            found = np.where(rest > 0, point[self.name], np.nan)
            if self.name == "studentized_residual":
                for row in np.flatnonzero(point["standardized_residual"] ** 2 > 0.999 * point["df"]):
                    found[row] = self.value(int(row))
        return np.ldexp(found, power) if self.name == "deleted_residual" else found


def press(fit: Fitted) -> Result:
    deleted, n = ByRow(fit, "deleted_residual"), fit.require_sums().n
    if np.isnan(floats := deleted.floats()).any():
        raise ModelError("a row has a leverage of 1, so it has no deleted residual and the fit has no PRESS")
    is_exact = fit.form.is_exact and n <= _EXACT and n * fit.require_sums().gram.bits <= _EXACT_BITS
    is_written_out = n <= _WRITTEN_OUT and not fit.require_sums().is_weighted
    own = [deleted.worked(row).answer for row in range(n)] if is_exact or is_written_out else []
    note = "each term is the square of a deleted residual"
    if is_written_out:
        squares = tree.summed([tree.Power(tree.Name(f"d_{row}"), tree.TWO) for row in range(n)])
        plan = Plan().given(**{f"d_{row}": value for row, value in enumerate(own)})
        plan = plan.followed_by(Formula("press", squares, fit.squared_unit, note, shows_names=False))
    else:
        exact = sum((abs(surds.signed_square(value) or Fraction(0)) for value in own), Fraction(0))
        total = exact if own else numbers.of_float(math.hypot(*floats.tolist())) ** 2
        note = f"the sum of the squared deleted residuals over {n:,} rows"
        plan = Plan((Formula("press", numeral(total), fit.squared_unit, note, is_stated=True),))
    return Result.of(plan.worked(is_exact=is_exact), fit.form)


def vif(fit: Fitted, term: object) -> Result:
    sums, j = fit.require_sums(), _place_of(fit, term)
    return _vif(fit.form, sums.gram.between(sums.gram.units[j], sums.gram.units[j]) * sums.centred(j, j))


def nearly_vif(fit: Fitted, term: object) -> Result | None:
    """A stand-in for that of a wide fit."""
    sums, j = fit.require_sums(), _place_of(fit, term)
    if sums.gram.is_small:
        return None
    (entry,) = sums.gram.squares_within([sums.gram.units[j]], stand_ins.LASTING_BITS)
    return None if (found := stand_ins.lasting(entry * sums.centred(j, j))) is None else _vif(fit.outline, found)


def _vif(form: Form, inflation: Fraction) -> Result:
    """The j-th diagonal entry of the inverse of X'X is 1/(S_jj (1 - R_j²)), which gives R_j² with no further fit."""
    stated = Formula("r_squared_j", numeral(1 - 1 / inflation), note="of this term on the others", is_stated=True)
    return Result.of(Plan((stated,)).then("vif").worked(is_exact=form.is_exact), form)


def _place_of(fit: Fitted, term: object) -> int:
    sums, form = fit.require_sums(), fit.outline
    for factor in (factor for factor in form.factors if factor.name == form.spelled(term)):
        term = form.predictor(factor.name)
    name, names = terms.find_coefficient(form, term), fit.outlined.names
    if tree.ONE not in sums.terms:
        raise ModelError("a variance inflation factor needs a model with an intercept")
    if name not in names or sums.terms[j := names.index(name)] == tree.ONE:
        raise ModelError("only an estimated coefficient besides the intercept has a variance inflation factor")
    return j
