"""The public face of a model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

import sympy

from symreg.derive import (
    derivatives,
    differences,
    groups,
    logarithms,
    nesting,
    predictions,
    restrictions,
    scales,
    tables,
    turning_points,
)
from symreg.derive.results.from_estimates import derived
from symreg.derive.results.result import Result
from symreg.errors import ModelError, require_list, require_mapping
from symreg.fronts.by_value import ByValue, table_of_slopes
from symreg.fronts.derivation import Derivation, Named, PercentChange, Point
from symreg.model import terms, writing
from symreg.model.change_of_variable import Change
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.model.general import writing_out
from symreg.model.general.form import General
from symreg.model.reading import forms, links
from symreg.notation import printing, tree
from symreg.notation.conversion import Conversion
from symreg.notation.to_sympy import to_sympy
from symreg.units import Unit
from symreg.working.grids import Cell, Grid, in_brackets
from symreg.working.inputs import keywords

if TYPE_CHECKING:  # these load on first use, as most programs need none of them
    from symreg.derive.values import Design, Values
    from symreg.fronts import likelihoods
    from symreg.fronts.estimators import Estimators, VectorEstimators
    from symreg.fronts.general import OfGeneral
    from symreg.theory.normal_equations import Equations


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Model:
    """A mean function, read from LaTeX, Unicode, plain text, an R-style formula or a SymPy equation.

    ``units`` maps the response and the predictors to their units. Greek letters and a, b and c are
    coefficients, unless ``coefficients`` lists others. ``indicators`` are predictors that are 0 or 1.
    ``family`` is "gaussian", "binomial" or "poisson". An equation shows its link, and a formula has the family's
    canonical one, unless ``link`` is "identity", "log", "logit" or "probit".
    Wherever values are passed as keywords, a mapping works too.

    >>> m = Model("y = b0 + b1 x + b2 x^2", units={"y": "minutes", "x": "hours"})
    >>> m.coefficient("x^2").unit
    Unit('minutes per squared hour')
    >>> m.difference("x", step="h")
    b_1 h + b_2 (2 x h + h^2)  [minutes]
    """

    _general: General | None = field(
        default=None, init=False
    )  # if the number of terms is a symbol, or the model is in matrices

    def __init__(
        self,
        equation: str | sympy.Basic,
        *,
        units: Named = None,
        coefficients: Iterable[object] | None = None,
        indicators: Iterable[object] = (),
        family: str | None = None,
        link: str | None = None,
    ) -> None:
        require_mapping("units", units)
        for name, listed in (("coefficients", coefficients), ("indicators", indicators)):
            require_list(name, [listed] if isinstance(listed, str) else listed)
        form: Form | General
        if not isinstance(equation, Model) or coefficients is not None:
            form = forms.read_model(equation, units or {}, coefficients, family, link)
        elif equation._general:
            form = forms.with_settings(equation._general, units or {}, family, link)
        else:
            form = forms.with_units(
                links.with_family(replace(equation._form, estimates=None), family, link), units or {}
            )
        switches = () if indicators is None else indicators
        if isinstance(form, General):
            object.__setattr__(self, "_general", replace(form, form=forms.with_indicators(form.form, switches)))
        else:
            object.__setattr__(self, "_form", forms.with_indicators(form, switches))

    @staticmethod
    def _of(form: Form | General) -> Model:
        model = object.__new__(Model)
        object.__setattr__(model, "_general" if isinstance(form, General) else "_form", form)
        return model

    @cached_property
    def _form(self) -> Form:
        """An ordinary model is given its own. So whatever needs each term refuses a general one."""
        assert self._general is not None
        raise self._general.refusal()

    @cached_property
    def _open(self) -> OfGeneral:
        from symreg.fronts.general import OfGeneral

        assert self._general is not None
        return OfGeneral(self._general)

    @property
    def _outline(self) -> Form:
        """The names and units of either kind of model."""
        return self._general.form if self._general else self._form

    @property
    def _family(self) -> Family | None:
        return (self._general or self._form).family

    def _derived(self, derive: Callable[[Form], Result], general: tree.Node | None = None) -> Derivation:
        return Derivation(derived(derive, self._form, general))

    @cached_property
    def mean(self) -> sympy.Expr:
        """The mean function, without the index and the error, and with any known coefficients put in."""
        if self._general:
            return self._open.predict({}).expr
        return to_sympy(self._form.mean)

    @property
    def response(self) -> sympy.Expr | None:
        """Such as y or log(wage). A model written as m(x) = ... has none."""
        response = self._outline.equation.response
        return None if response is None else to_sympy(response)

    @property
    def predictors(self) -> tuple[sympy.Symbol, ...]:
        return tuple(map(sympy.Symbol, self._outline.predictors))

    @property
    def coefficients(self) -> tuple[sympy.Symbol, ...]:
        """The coefficients' symbols. Printed numbers are beta_0, beta_1 and so on."""
        return tuple(map(sympy.Symbol, self._outline.coefficients))

    @property
    def number_of_parameters(self) -> sympy.Expr:
        """How many coefficients the mean has, the intercept included: d + 1 for a polynomial of degree d."""
        if self._general:
            return to_sympy(self._general.number_of_parameters.node)
        return sympy.Integer(len(self._form.flattened.coefficients))

    def written_out(self, values: Named = None, /, **named: object) -> Model:
        """The ordinary model at given sizes, or with a list of the functions of a basis or the columns of a matrix.

        >>> Model("y = b0 + b1 x + ... + b_d x^d").written_out(d=2)
        Model('y = b_0 + b_1 x + b_2 x^2')
        """
        choices = keywords(values, named)
        if self._general:
            return Model._of(writing_out.written_out(self._general, choices))
        if choices:
            raise ModelError(f"the model has no size or function {next(iter(choices))}", hint="It is written out.")
        return self

    @property
    def terms(self) -> tuple[sympy.Expr, ...]:
        if self._general:
            return self._open.terms
        return tuple(map(to_sympy, terms.terms(self._form)))

    @property
    def units(self) -> dict[str, Unit]:
        return self._outline.units

    @property
    def family(self) -> str | None:
        return self._family.name if self._family else None

    @property
    def link(self) -> str | None:
        """The link of a model that has a family."""
        return self._family.link if self._family else None

    def coefficient(self, key: object) -> Derivation:
        """A coefficient and its unit, by its name ("beta_2") or by its term ("x^2", or "1" for the intercept)."""
        if self._general:
            return self._open.coefficient(key)
        return self._derived(partial(predictions.coefficient, key=key))

    def term(self, key: object) -> Derivation:
        """A term and its unit, found as in ``coefficient``."""
        if self._general:
            return self._open.term(key)
        return Derivation(predictions.term(self._form, key))

    def with_coefficients(self, values: Named = None, /, **named: object) -> Model:
        """The model with numbers for some or all of its coefficients."""
        return Model._of(predictions.with_coefficients(self._form, keywords(values, named)))

    def predict(self, values: Named = None, /, **named: object) -> Derivation:
        """The mean at a value of each predictor: a number, a quantity such as "30 customers", or a symbol."""
        if self._general:
            return self._open.predict(keywords(values, named))
        return Derivation(predictions.predict(self._form, keywords(values, named)))

    def residual(self, values: Named = None, /, **named: object) -> Derivation:
        """The observed response minus the fitted one."""
        return self._derived(partial(predictions.residual, values=keywords(values, named)))

    def difference(self, *predictors: object, step: object = 1, order: int = 1, central: bool = False) -> Derivation:
        """m(x + step) - m(x), or m(x + step/2) - m(x - step/2) if ``central``, taken ``order`` times.

        Several predictors give the mixed difference. ``step`` may map each to a step of its own.
        """
        if self._general:
            return self._open.difference(predictors, step, order, central=central)
        return self._derived(
            partial(differences.difference, predictors=predictors, step=step, order=order, central=central)
        )

    def second_difference(self, *predictors: object, step: object = 1, central: bool = False) -> Derivation:
        """m(x + 2 step) - 2 m(x + step) + m(x)."""
        return self.difference(*predictors, step=step, order=2, central=central)

    def derivative(self, *predictors: object, order: int = 1) -> Derivation:
        """The derivative of the mean. Several names give the mixed derivative, and each may be a coefficient's."""
        if self._general:
            return self._open.derivative(predictors, order)
        general = derivatives.slope_in_estimates(self._form, predictors, order)
        return self._derived(partial(derivatives.derivative, predictors=predictors, order=order), general)

    def restrict(self, *equations: object) -> Model:
        """The special case in which equations such as "beta_2 = 0" or "beta_1 + beta_2 = 1" hold."""
        if self._general:
            from symreg.derive.general import restrictions as general_restrictions

            return Model._of(general_restrictions.restricted(self._general, equations))
        if self._form.transformed is not None:
            return Model._of(self._form.on_fitted_scale).restrict(*equations).original_scale()
        form = replace(self._form.flattened, change=None)
        return Model._of(
            restrictions.restricted(form, restrictions.solve(form, restrictions.read_restrictions(form, equations)))
        )

    def is_nested_in(self, other: Model) -> nesting.Nesting:
        """Whether restricting the other model gives this one, whatever their coefficients are called."""
        if not isinstance(other, Model):
            raise ModelError(f"expected a Model, but got {type(other).__name__}", hint="Write Model(...) around it.")
        if self._general or other._general:
            from symreg.derive.general import nesting as general_nesting

            return general_nesting.nesting(*(each._general or each._form.unfitted for each in (self, other)))
        return nesting.nesting(self._form.unfitted, other._form.unfitted)

    def turning_points(self, predictor: object = None) -> tuple[Point, ...]:
        """Each value at which the slope changes sign. One has ``.kind`` and ``.in_range``."""
        return tuple(map(Point, turning_points.turning_points(self._form, predictor)))

    def turning_point(self, predictor: object = None) -> Point:
        """The one turning point.

        >>> peak = Model("y = 12 + 3x - 0.5x^2").turning_point("x")
        >>> peak, peak.kind
        (3, 'maximum')
        """
        found = turning_points.turning_points(self._form, predictor)
        return Point(turning_points.the_one(found, "turning point", "Use turning_points()."))

    def effect(self, indicator: object, *, levels: Sequence[object] | None = None) -> Derivation:
        """The mean at the second of two levels minus that at the first: by default a fit's own two, or 0 and 1."""
        name, *pair = groups.switch_of(self._form, indicator, levels)
        return self._derived(partial(groups.effect, written=name, levels=pair))

    def crossing_point(self, predictor: object, *, between: object, levels: Sequence[object] | None = None) -> Point:
        """The predictor's value at which two groups, of an indicator or a categorical predictor, have one mean."""
        return Point(turning_points.crossing_point(self._form, predictor, between, levels))

    def groups(self, indicator: object) -> ByValue[Model]:
        """Each group's own equation, by the indicator's value or the categorical predictor's level."""
        name, levels = groups.levels_of(self._form, indicator)
        found: dict[object, Model] = {
            level: self._in_form(groups.in_group(self._form, name, level)) for level in levels
        }
        rows: list[list[Cell]] = [[str(level), model._equation] for level, model in found.items()]
        return ByValue(found, Grid([tree.Name(name), "equation"], rows, "ll"))

    def simple_slopes(
        self, predictor: object, *, moderator: object, values: Iterable[object] | None = None
    ) -> ByValue[Derivation]:
        """The slope at each of some values of a moderator: by default its levels, or for a fit its mean ± SD."""
        require_list("values", values)
        name = groups.name_of(self._form, moderator)
        if values is None:
            values = (
                groups.levels_of(self._form, name)[1] if self._form.is_indicator(name) else self._usual_values(name)
            )
        chosen = list(values)
        if not chosen:
            raise ModelError(f"give the values of {name}", hint="Write values=[1, 2, 3].")
        slope = self.derivative(predictor)
        heading = (tree.Name(name), in_brackets(self._form.predictor_units.get(name)))
        return table_of_slopes(heading, {value: slope.at({name: value}) for value in chosen})

    def _usual_values(self, name: str) -> Sequence[object]:
        return ()

    def _in_form(self, form: Form, maps: Mapping[str, Conversion] | None = None) -> Self:
        """The same kind of object in another form. ``maps`` takes old values to new, if the data still suit it."""
        return Model._of(form)  # type: ignore[return-value]

    def center(self, values: Named = None, /, **named: object) -> Self:
        """The same mean function in terms of x - c. See ``change`` for the map between the coefficients.

        >>> Model("y = 12 + 3x - 0.5x^2").center(x=2)
        Model('y = 16 + (x - 2) - 0.5(x - 2)^2')
        """
        pairs = {name: (centre, None) for name, centre in keywords(values, named).items()}
        return self._in_form(scales.standardized(self._form, pairs), {})

    def standardize(self, values: Named = None, /, **named: object) -> Self:
        """The same mean function in terms of (x - c)/s, given x=(c, s)."""
        pairs = keywords(values, named)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs.values()):
            raise ModelError("each predictor needs a centre and a scale", hint="Write standardize(x=(50, 4)).")
        return self._in_form(scales.standardized(self._form, pairs), {})  # type: ignore[arg-type]

    def convert(self, units: Named = None, /, **named: object) -> Self:
        """The same mean function with predictors, or the response, in other units."""
        return self._in_form(*scales.converted(self._form, keywords(units, named)))

    @property
    def change(self) -> Change | None:
        """After a change of variable, its ``.map`` from the old coefficients and its ``.new_terms``."""
        return self._form.change

    def percent_change(
        self,
        predictor: object = None,
        *,
        step: object = None,
        factor: object = None,
        levels: Sequence[object] | None = None,
    ) -> PercentChange:
        """The exact percent change for a step (1 by default), a factor or two levels.

        ``.approximation`` is the usual one.

        >>> change = Model("log(wage) = 2 - 0.361 D").percent_change("D")
        >>> change.round(1), change.approximation
        (≈ -30.3 percent, -36.1 percent)
        """
        exact, usual = (
            derived(partial(derive, predictor=predictor, step=step, factor=factor, levels=levels), self._form)
            for derive in (logarithms.percent_change, logarithms.usual_percent_change)
        )
        return PercentChange(exact, usual)

    def elasticity(self, predictor: object = None) -> Derivation:
        """(x/y) dy/dx, whether the model is for y or for its logarithm."""
        return self._derived(partial(logarithms.elasticity, predictor=predictor))

    def odds_ratio(
        self,
        predictor: object = None,
        *,
        step: object = None,
        factor: object = None,
        levels: Sequence[object] | None = None,
    ) -> Derivation:
        """In a model for the log odds, the ratio of the odds over a step (1 by default), a factor or two levels."""
        if self._general and factor is None and levels is None:
            return self._open.odds_ratio(predictor, step)
        return self._derived(
            partial(logarithms.odds_ratio, predictor=predictor, step=step, factor=factor, levels=levels)
        )

    def rate_ratio(
        self,
        predictor: object = None,
        *,
        step: object = None,
        factor: object = None,
        levels: Sequence[object] | None = None,
    ) -> Derivation:
        """Under a log link, the ratio of the means over a step (1 by default), a factor or two levels.

        >>> Model("log(mu) = b0 + b1 x", family="poisson").rate_ratio("x", step=10)
        exp(10 b_1)
        """
        if self._general and factor is None and levels is None:
            return self._open.rate_ratio(predictor, step)
        return self._derived(
            partial(logarithms.rate_ratio, predictor=predictor, step=step, factor=factor, levels=levels)
        )

    def original_scale(self) -> Self:
        """The model with its link or transformation undone. A back-transformed log(y) is a median, and not a mean."""
        return self._in_form(logarithms.original_scale(self._form))

    @property
    def note(self) -> str:
        """What a reader of the equation should be told."""
        return "; ".join(self._general.assumptions) if self._general else writing.note(self._form)

    def normal_equations(
        self, *, weights: object = None, covariance: object = None, penalty: object = None, instrument: object = None
    ) -> Equations:
        """The equations that ``estimators`` solves for any n observations, with their derivation."""
        from symreg.fronts.estimators import equations_of

        return equations_of(self._general or self._form, weights, covariance, penalty, instrument)

    def estimators(
        self, *, weights: object = None, covariance: object = None, penalty: object = None, instrument: object = None
    ) -> Estimators | VectorEstimators:
        """Each coefficient's formula, for any n. With no option it is that of ordinary least squares.

        ``weights`` is a column or a formula such as "1/x", and ``covariance`` the errors' matrix, as "sigma^2 Omega".
        ``penalty`` multiplies the sum of the squared slopes: the intercept is not penalised. ``instrument`` is a
        column or a list of them, or a mapping from each endogenous predictor to those.

        >>> line = Model("y = b0 + b1 x")
        >>> slope = line.estimators()["b1"]
        >>> slope, slope.variance(), slope.at({"x": [1, 2, 3], "y": [1, 2, 2]})
        (S_xy/S_xx, sigma^2/S_xx, 0.5)
        >>> line.estimators(penalty="lambda")["b1"], line.estimators(instrument="z")["b1"]
        (S_xy/(S_xx + lambda), S_zy/S_zx)
        """
        from symreg.fronts.estimators import estimators_of

        return estimators_of(self._general or self._form, weights, covariance, penalty, instrument)

    @property
    def _unweighted(self) -> Form:
        """The form for a likelihood, in which every row counts alike."""
        return self._form

    def log_likelihood(self) -> likelihoods.SumOverRows:
        """That of n independent observations, from the family's density.

        >>> Model("logit(p) = b x", family="binomial").log_likelihood().at(x=[1, 2], y=[0, 1], b=0)
        ≈ -1.38629
        """
        from symreg.fronts import likelihoods

        return likelihoods.log_likelihood(self._unweighted)

    def score(self) -> likelihoods.ByCoefficient:
        """The derivative of the log-likelihood in each coefficient.

        >>> Model("logit(p) = b0 + b1 x", family="binomial").score()["b1"]
        Σ_{i=1}^n (y_i - p_i) x_i
        """
        from symreg.fronts import likelihoods

        return likelihoods.score(self._unweighted)

    def information(self, *, observed: bool = False) -> likelihoods.ByCoefficient:
        """The expected value of minus the log-likelihood's second derivatives, or if ``observed`` those themselves.

        >>> Model("log(mu) = b0 + b1 x", family="poisson").information()["b0", "b1"]
        Σ_{i=1}^n mu_i x_i
        """
        from symreg.fronts import likelihoods

        return likelihoods.information(self._unweighted, observed=observed)

    def table(self, values: Named = None, /, **named: object) -> tables.Table:
        """Fitted values at a list of values of one predictor, with their first and second differences."""
        return tables.table(self._form, keywords(values, named))

    def design(self, data: object) -> Design:
        """The column of each term, for data given as columns by name."""
        from symreg.derive import values

        return values.design(self._form, values.rows_for(self._form, data))

    def fitted(self, data: object) -> Values:
        """The fitted values for data. Indexing gives exact numbers, and ``numpy.asarray`` gives floats."""
        from symreg.derive import values

        return values.fitted(self._form, values.rows_for(self._form, data))

    @property
    def _equation(self) -> tree.Node:
        """The equation as it prints."""
        return tree.Comparison(self._general.written, ("=",)) if self._general else writing.equation(self._form)

    @property
    def _quoted(self) -> frozenset[str]:
        return frozenset() if self._general else writing.quoted(self._form)

    def latex(self) -> str:
        return printing.latex(self._equation, self._quoted)

    def markdown(self) -> str:
        return f"$$\n{self.latex()}\n$$"

    def __str__(self) -> str:
        return printing.text(self._equation, self._quoted)

    def __repr__(self) -> str:
        return writing.general_call(self._general, str(self)) if self._general else writing.call(self._form, str(self))

    def _identity(self) -> tuple[object, ...]:
        predictors, units = frozenset(self._outline.predictors), frozenset(writing.own_units(self._outline))
        return self.response, self.mean, predictors, units, self._family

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
