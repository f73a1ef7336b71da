"""What is derived from a general model, as a user meets it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy

from symreg.derive.general import means, ratios
from symreg.derive.general.result import Open
from symreg.errors import ModelError
from symreg.fronts.derivation import Derivation
from symreg.model.general.expressions import expression
from symreg.model.general.form import General


@dataclass(frozen=True, eq=False, repr=False)
class OpenDerivation(Derivation):
    """An answer whose number of terms is left open."""

    _worked: Open

    def interpret(self) -> str:
        problem = "a sentence says what is held fixed, so it needs each of the model's terms"
        raise ModelError(problem, hint=self._worked.model.how_to_write_out)


@dataclass(frozen=True)
class OfGeneral:
    """Each method is that of a ``Model``, once its arguments are read."""

    general: General

    @property
    def terms(self) -> tuple[sympy.Expr, ...]:
        return tuple(map(expression, means.terms_by_coefficient(self.general).values()))

    def coefficient(self, key: object) -> Derivation:
        return OpenDerivation(means.coefficient(self.general, key))

    def term(self, key: object) -> Derivation:
        return OpenDerivation(means.term(self.general, key))

    def predict(self, values: Mapping[object, object]) -> Derivation:
        return OpenDerivation(means.predict(self.general, values))

    def difference(self, predictors: Sequence[object], step: object, order: int, *, central: bool) -> Derivation:
        return OpenDerivation(means.difference(self.general, predictors, step, order, central=central))

    def derivative(self, predictors: Sequence[object], order: int) -> Derivation:
        return OpenDerivation(means.derivative(self.general, predictors, order))

    def odds_ratio(self, predictor: object, step: object) -> Derivation:
        return OpenDerivation(ratios.odds_ratio(self.general, predictor, step))

    def rate_ratio(self, predictor: object, step: object) -> Derivation:
        return OpenDerivation(ratios.rate_ratio(self.general, predictor, step))
