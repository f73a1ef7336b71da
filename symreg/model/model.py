"""The public face of a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import sympy

from symreg.errors import ModelError
from symreg.model import changes, misreadings, nesting, prediction, reading, restrictions, tables, terms
from symreg.model.derivation import Derivation, derived
from symreg.model.estimators import Estimators
from symreg.model.form import Form
from symreg.model.inputs import keywords
from symreg.model.moments import Moments
from symreg.model.normal_equations import NormalEquations
from symreg.notation import names, printing, tree
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit

if TYPE_CHECKING:
    from symreg.model.values import Design, Values

Named = Mapping[Any, object] | None


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Model:
    """A mean function, read from LaTeX, Unicode, plain text, an R-style formula or a SymPy equation.

    ``units`` maps the response and the predictors to their units. Greek letters and a, b and c are
    coefficients, unless ``coefficients`` lists others. Wherever values are passed as keywords, a
    mapping works too.

    >>> m = Model("y = b0 + b1 x + b2 x^2", units={"y": "minutes", "x": "hours"})
    >>> m.coefficient("x^2").unit
    Unit('minutes per squared hour')
    >>> m.difference("x", step="h")
    b_1 h + b_2 (2 x h + h^2)  [minutes]
    """

    form: Form

    def __init__(
        self, equation: str | sympy.Basic, *, units: Named = None, coefficients: Iterable[object] | None = None
    ) -> None:
        if isinstance(equation, Model) and coefficients is None:
            form = reading.with_units(replace(equation.form, estimates=None), units or {})
        else:
            form = reading.read_form(equation, units or {}, coefficients)
        object.__setattr__(self, "form", form)

    @staticmethod
    def of(form: Form) -> Model:
        model = object.__new__(Model)
        object.__setattr__(model, "form", form)
        return model

    @cached_property
    def mean(self) -> sympy.Expr:
        """The mean function, without the index and the error, and with any known coefficients put in."""
        return to_sympy(self.form.mean)

    @property
    def response(self) -> sympy.Expr | None:
        """Such as y or log(wage). A model written as m(x) = ... has none."""
        response = self.form.equation.response
        return None if response is None else to_sympy(response)

    @property
    def predictors(self) -> tuple[sympy.Symbol, ...]:
        return tuple(map(sympy.Symbol, self.form.predictors))

    @property
    def coefficients(self) -> tuple[sympy.Symbol, ...]:
        """The coefficients' symbols. Printed numbers are beta_0, beta_1 and so on."""
        return tuple(map(sympy.Symbol, self.form.coefficients))

    @property
    def terms(self) -> tuple[sympy.Expr, ...]:
        return tuple(map(to_sympy, terms.terms(self.form)))

    @property
    def units(self) -> dict[str, Unit]:
        return self.form.units

    def coefficient(self, key: object) -> Derivation:
        """A coefficient and its unit, by its name ("beta_2") or by its term ("x^2", or "1" for the intercept)."""
        return derived(partial(prediction.coefficient, key=key), self.form)

    def term(self, key: object) -> Derivation:
        """A term and its unit, found as in ``coefficient``."""
        return prediction.term(self.form, key)

    def with_coefficients(self, values: Named = None, /, **named: object) -> Model:
        """The model with numbers for some or all of its coefficients."""
        return Model.of(prediction.with_coefficients(self.form, keywords(values, named)))

    def predict(self, values: Named = None, /, **named: object) -> Derivation:
        """The mean at a value of each predictor: a number, a quantity such as "30 customers", or a symbol."""
        return prediction.predict(self.form, keywords(values, named))

    def residual(self, values: Named = None, /, **named: object) -> Derivation:
        """The observed response minus the fitted one."""
        return derived(partial(prediction.residual, values=keywords(values, named)), self.form)

    def difference(self, *predictors: object, step: object = 1, order: int = 1, central: bool = False) -> Derivation:
        """m(x + step) - m(x), or m(x + step/2) - m(x - step/2) if ``central``, taken ``order`` times.

        Several predictors give the mixed difference. ``step`` may map each to a step of its own.
        """
        return derived(
            partial(changes.difference, predictors=predictors, step=step, order=order, central=central), self.form
        )

    def second_difference(self, *predictors: object, step: object = 1, central: bool = False) -> Derivation:
        """m(x + 2 step) - 2 m(x + step) + m(x)."""
        return self.difference(*predictors, step=step, order=2, central=central)

    def derivative(self, *predictors: object, order: int = 1) -> Derivation:
        """The derivative of the mean. Several predictors give the mixed derivative."""
        return derived(partial(changes.derivative, predictors=predictors, order=order), self.form)

    def restrict(self, *equations: object) -> Model:
        """The special case in which equations such as "beta_2 = 0" or "beta_1 + beta_2 = 1" hold."""
        solution = restrictions.solve(self.form, restrictions.read_restrictions(self.form, equations))
        return Model.of(restrictions.restricted(self.form, solution))

    def is_nested_in(self, other: Model) -> nesting.Nesting:
        """Whether restricting the other model gives this one, whatever their coefficients are called."""
        if not isinstance(other, Model):
            raise ModelError(f"expected a Model, but got {type(other).__name__}", hint="Write Model(...) around it.")
        return nesting.nesting(self.form.unfitted, other.form.unfitted)

    def normal_equations(self) -> NormalEquations:
        """The equations that minimise the sum of squared errors of any n observations, with their derivation."""
        return NormalEquations(Moments.of(self.form.unfitted))

    def estimators(self) -> Estimators:
        """Each coefficient's least-squares formula, for any n.

        >>> slope = Model("y = b0 + b1 x").estimators()["b1"]
        >>> slope, slope.variance(), slope.at({"x": [1, 2, 3], "y": [1, 2, 2]})
        (S_xy/S_xx, sigma^2/S_xx, 0.5)
        """
        return Estimators(self.form.unfitted)

    def table(self, values: Named = None, /, **named: object) -> tables.Table:
        """Fitted values at a list of values of one predictor, with their first and second differences."""
        return tables.table(self.form, keywords(values, named))

    def design(self, data: object) -> Design:
        """The column of each term, for data given as columns by name."""
        from symreg.model import values

        return values.design(self.form, values.rows_for(self.form, data))

    def fitted(self, data: object) -> Values:
        """The fitted values for data. Indexing gives exact numbers, and ``numpy.asarray`` gives floats."""
        from symreg.model import values

        return values.fitted(self.form, values.rows_for(self.form, data))

    @property
    def equation(self) -> tree.Node:
        """The equation as it prints."""
        equation, mean = self.form.equation, self.form.mean
        right = tree.Sum((*tree.terms_of(mean), equation.error)) if equation.error else mean
        return tree.Comparison((equation.left, right), ("=",))

    def latex(self) -> str:
        return printing.latex(self.equation, self._unusual())

    def markdown(self) -> str:
        return f"$$\n{self.latex()}\n$$"

    def __str__(self) -> str:
        return printing.text(self.equation, self._unusual())

    def _unusual(self) -> frozenset[str]:
        """The predictors that would be taken for a coefficient, a product or the error, unless they are quoted."""
        usual = (n for n in self.form.predictors if names.looks_like_coefficient(n) or n in ("e", "u"))
        return frozenset([*usual, *misreadings.joined_words(self.form)])

    def __repr__(self) -> str:
        form, arguments = self.form, [repr(str(self))]
        if form.given_units:
            arguments.append(f"units={ {name: str(unit) for name, unit in self._own_units()} }")
        if not all(map(names.looks_like_coefficient, form.free)):
            arguments.append(f"coefficients={list(form.free)}")
        return f"Model({', '.join(arguments)})"

    def _own_units(self) -> tuple[tuple[str, Unit], ...]:
        return tuple(item for item in self.form.given_units if item[0] not in self.form.dropped)

    def _identity(self) -> tuple[object, ...]:
        return self.response, self.mean, frozenset(self.form.predictors), frozenset(self._own_units())

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Model) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity()[:3])

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        return self.markdown()

    def _sympy_(self) -> sympy.Expr:
        return self.mean

    def _latex(self, printer: object) -> str:
        return self.latex()
