"""Evaluate a log-likelihood, a score or an information on columns of data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy

from symreg.data.calculator import Calculator
from symreg.data.columns import Column
from symreg.data.products import sums_of_products
from symreg.data.sources import Rows
from symreg.derive import values
from symreg.derive.results.result import Result
from symreg.errors import DataError, ModelError, listing
from symreg.model import coefficient_units
from symreg.notation import printing, tree
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory.likelihoods import Likelihood, Total
from symreg.theory.likelihoods_of_one_row import COMPLEMENT, ETA, LOG_FACTORIAL, MEAN, RESPONSE
from symreg.working import display, inputs
from symreg.working.steps import Rule, Step

MAX_WRITTEN_ROWS = 50  # for a sum that is left in symbols


@dataclass(frozen=True)
class LikelihoodData:
    """Data that the family allows, with values for some or all of the parameters."""

    likelihood: Likelihood
    rows: Rows
    point: Mapping[str, Node]

    @staticmethod
    def of(likelihood: Likelihood, data: object, given: Mapping[object, object]) -> LikelihoodData:
        form, observed = likelihood.form, tree.names(likelihood.family.observed)
        units = {name: unit for name in observed if (unit := form.units.get(form.spelled(name))) is not None}
        columns = replace(form, predictors=likelihood.variables, given_units=tuple((form.units | units).items()))
        sample = LikelihoodData(likelihood, values.rows_for(columns, data), _point(likelihood, given))
        sample._require_possible_responses()
        return sample

    @cached_property
    def _calculator(self) -> Calculator:
        return values.calculator(self.rows)

    def _at_point(self, term: Node) -> Node:
        return tree.substitute(self.likelihood.spelled_out(term), tree.bracketed(self.point))

    def _floats(self, letter: str) -> np.ndarray:
        return np.broadcast_to(self._calculator.value(self._at_point(tree.Name(letter))).floats(), len(self.rows))

    def _require(self, is_allowed: np.ndarray, found: np.ndarray, what: str, needed: str) -> None:
        if len(bad := np.flatnonzero(~is_allowed)):
            place = f"{found[bad[0]]:g} in row {self._calculator.row_numbers[bad[0]]}"
            raise DataError(f"{what} is {place}, but in a {self.likelihood.family.name} model it is {needed}")

    def _require_possible_responses(self) -> None:
        family, found = self.likelihood.family, self._floats(RESPONSE)
        if (most := family.distribution.most) is not None:
            is_count = (found >= 0) & (found <= most) & (found == np.round(found))
            self._require(is_count, found, printing.text(family.observed), "0 or 1" if most == 1 else "a count")

    def _require_possible_means(self) -> None:
        """The identity link, and the log link of a probability, can leave the range."""
        family = self.likelihood.family
        if (most := family.distribution.most) is not None and family.link not in ("logit", "probit"):
            found, needed = self._floats(MEAN), "between 0 and 1" if most == 1 else "positive"
            self._require((found > 0) & (found < most), found, family.distribution.mean_is, needed)

    def evaluated(self, total: Total) -> Result:
        free = [
            name for name in tree.names(self._at_point(total.term)) if name not in (*self.rows.numbers, LOG_FACTORIAL)
        ]
        answer, is_exact = (self._in_symbols(total.term, free), True) if free else self._in_numbers(total.term)
        step = Step(Rule.FORMULA, answer, total.label)
        return Result((step,), total.unit, self.likelihood.form, is_exact=is_exact, assumptions=total.assumptions)

    def _in_numbers(self, term: Node) -> tuple[Node, bool]:
        likelihood, calculator = self.likelihood, self._calculator
        if set(self.point).issuperset(likelihood.form.free):
            self._require_possible_means()
        if likelihood.family.link in ("logit", "probit"):  # in floats, 1 - p would lose the digits of a small tail
            term = self._with_logs_of_tails(term)
            term = tree.substitute(
                term, {COMPLEMENT: likelihood.family.inverse(tree.Negative(tree.Group(likelihood.form.mean)))}
            )
        if LOG_FACTORIAL in tree.names(term):
            from scipy.special import gammaln

            calculator.known[tree.Name(LOG_FACTORIAL)] = Column.approximating(gammaln(self._floats(RESPONSE) + 1))
        sums = sums_of_products(calculator, [self._at_point(term), tree.ONE])
        return numeral(sums[0, 1]), sums.is_exact

    def _with_logs_of_tails(self, node: Node) -> Node:
        """The logarithm of a probability is worked out whole, as the probability may be too small for a float."""
        from scipy.special import log_ndtr

        match tree.ungrouped(node), self.likelihood.family.link:
            case tree.Function("log", (tree.Name(letter),)), "probit" if letter in (MEAN, COMPLEMENT):
                floats = log_ndtr(self._floats(ETA) if letter == MEAN else -self._floats(ETA))
            case tree.Function("log", (inner,)), "logit" if to_sympy(inner) == 1 + sympy.exp(sympy.Symbol(ETA)):
                floats = np.logaddexp(0, self._floats(ETA))
            case _:
                return node.map(self._with_logs_of_tails)
        name = tree.Name(f"#{printing.text(node)}")
        self._calculator.known[name] = Column.approximating(floats)
        return name

    def _in_symbols(self, term: Node, free: list[str]) -> Node:
        if len(self.rows) > MAX_WRITTEN_ROWS:
            problem = f"a sum over more than {MAX_WRITTEN_ROWS} rows needs a value for {listing(free)}"
            raise ModelError(problem, hint=f"Write at(data, {free[0]}=...).")
        formula = self.likelihood.of_one_row(self._at_point(term))
        columns = {sympy.Symbol(name): column for name, column in self.rows.numbers.items()}
        rows = ({name: sympy.Rational(own.item(at)) for name, own in columns.items()} for at in range(len(self.rows)))
        total = sympy.Add(*(formula.xreplace(row) for row in rows))
        if total.has(sympy.nan, sympy.zoo, sympy.I):
            raise DataError("the model has no value in some row", hint="Leave out such rows, or change the term.")
        return from_sympy(total, self.likelihood.form.order)


def _point(likelihood: Likelihood, given: Mapping[object, object]) -> dict[str, Node]:
    form = likelihood.form
    units = coefficient_units.of(form) | {"sigma": form.units.get(form.outcome, form.response_unit)}
    allowed = (*form.free, *("sigma",) * likelihood.row.has_variance)
    point = {name: value for name, value in likelihood.values if name in allowed}
    for written, value in given.items():
        if (name := form.spelled(written)) not in allowed:
            raise ModelError(f"there is no {name} to give a value to", hint=f"The parameters are {listing(allowed)}.")
        point[name] = inputs.read_input(name, value, units.get(name), reading=False).value
        if tree.names(point[name]):
            raise ModelError(f"the value of {name} must be a number", hint="Leave it out to keep it as a symbol.")
    if "sigma" in point and display.value_of(point["sigma"]) <= 0:
        raise ModelError("sigma must be positive")
    return point
