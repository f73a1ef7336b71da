"""Estimators for any n, as a user meets them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import sympy

from symreg.errors import DataError, ModelError, listing
from symreg.fronts.derivation import Derivation, Named
from symreg.model.form import Form
from symreg.model.general.form import General, unbold
from symreg.notation import names
from symreg.notation.reading.statements import canonical_name
from symreg.theory import estimators, on_data, residuals, sampling, vectors
from symreg.theory.error_variances import error_variance
from symreg.theory.matrices import InMatrices
from symreg.theory.methods import Method, read_method
from symreg.theory.normal_equations import Equations, MatrixEquations, normal_equations
from symreg.theory.sums import Moments
from symreg.working.inputs import keywords

Given = str | list[str] | tuple[str, ...] | None


@dataclass(frozen=True, eq=False, repr=False)
class Estimator(Derivation):
    """A formula in the data."""

    _worked: estimators.Estimator

    @property
    def condition(self) -> sympy.Basic:
        """What the data must satisfy for the formula to hold, such as S_xx > 0."""
        return self._worked.solution.condition

    def at(self, values: Any = None, /, **named: object) -> Derivation:  # type: ignore[override]
        """The estimate from data, given as to ``fit`` or as columns by keyword, with any penalty or matrix Ω."""
        given = _Inputs.of(values, named, self._worked.solution.moments.method)
        estimator = self._worked.with_penalty(given.penalty) if given.penalty else self._worked
        if given.penalty and given.table is None and not (given.columns or given.scalars):
            return Estimator(estimator)
        if given.table is not None and (others := [*given.columns, *given.scalars]):
            raise ModelError(f"there is no {others[0]} to give a value to", hint="Put every column in the data.")
        data = given.columns | given.scalars if given.table is None else given.table
        return Derivation(on_data.evaluated(estimator, data, given.matrices))

    def expectation(self, *, under: object = None, given: Given = None) -> SamplingMoment:
        """The mean over samples, if the errors have mean zero. ``under`` is the true model, if that is another.

        >>> from symreg import Model
        >>> Model("y = b0 + b1 x").estimators()["b1"].expectation(under=Model("y = b0 + b1 x + b2 z"))
        beta_1 + beta_2 S_xz/S_xx
        """
        return SamplingMoment(sampling.expectation(self._worked, _true_form(under), given))

    def variance(self, *, under: object = None, given: Given = None) -> SamplingMoment:
        """The variance over samples. What is ``given`` of the errors replaces what the model or the method says.

        >>> from symreg import Model
        >>> Model("y = b x").estimators(weights="1/x")["b"].variance(given="Var(ε_i) = σ^2 x_i").at(x=[1, 2, 5])
        0.125 sigma^2
        """
        return self.covariance(self, under=under, given=given)

    def covariance(self, other: Estimator, *, under: object = None, given: Given = None) -> SamplingMoment:
        if type(other) is not Estimator or other._worked.solution.moments != self._worked.solution.moments:
            raise ModelError("a covariance is between two estimators of one model, by one method")
        return SamplingMoment(sampling.covariance(self._worked, other._worked, _true_form(under), given))

    def frisch_waugh(self) -> Estimator:
        """The same estimator, as the slope on the residuals of its own term on the other terms."""
        return Estimator(residuals.frisch_waugh(self._worked))


@dataclass(frozen=True, eq=False, repr=False)
class _Moment(Derivation):
    """One that holds only in large samples shows as an approximation."""

    @property
    def is_exact(self) -> bool:
        return self._worked.is_exact and sampling.STRONG_INSTRUMENTS not in self.assumptions

    def __repr__(self) -> str:
        text = super().__repr__()
        return f"≈ {text.removeprefix('≈ ')}" if sampling.STRONG_INSTRUMENTS in self.assumptions else text


@dataclass(frozen=True, eq=False, repr=False)
class SamplingMoment(_Moment):
    """The expectation of one estimator, or the covariance of two."""

    _worked: sampling.SamplingMoment | vectors.Vector

    def at(self, values: Any = None, /, **named: object) -> Derivation:  # type: ignore[override]
        """Put in data, given as to ``fit`` or as columns by keyword, or values for names such as sigma, or both."""
        formula = self._worked
        method = formula.model.method if isinstance(formula, vectors.Vector) else formula.truth.moments.method
        given = _Inputs.of(values, named, method)
        method.at(given.penalty)  # which refuses a negative one
        if given.table is None and not (given.columns or given.matrices):
            return super().at(given.scalars | given.penalty)
        formula = formula.at(given.penalty) if given.penalty else formula
        if isinstance(formula, vectors.Vector):
            result = _Moment(vectors.evaluated(formula, given.arrays))
        else:
            result = _Moment(
                on_data.moment(formula, given.columns if given.table is None else given.table, given.matrices)
            )
        scalars = given.scalars if given.table is None else given.scalars | given.columns
        return result.at(scalars) if scalars else result


@dataclass(frozen=True, eq=False, repr=False)
class VectorEstimator(Derivation):
    """A formula for a whole vector of coefficients. Its methods are those of an ``Estimator``."""

    _worked: vectors.Vector

    @property
    def condition(self) -> sympy.Basic:
        return self._worked.model.condition

    def at(self, values: Any = None, /, **named: object) -> Derivation:  # type: ignore[override]
        """The estimates from matrices, each a list of rows or an array, as in ``at(X=[[1, 2], ...], y=[3, ...])``."""
        given = _Inputs.of(values, named, self._worked.model.method)
        vector = vectors.with_penalty(self._worked, given.penalty) if given.penalty else self._worked
        if given.scalars:
            raise ModelError(f"there is no number {next(iter(given.scalars))} to give a value to")
        is_bare = given.penalty and not given.arrays
        return VectorEstimator(vector) if is_bare else Derivation(vectors.evaluated(vector, given.arrays))

    def expectation(self, *, under: object = None, given: Given = None) -> SamplingMoment:
        return SamplingMoment(vectors.expectation(self._worked, _true_matrices(under), given))

    def variance(self, *, under: object = None, given: Given = None) -> SamplingMoment:
        """The matrix of variances and covariances."""
        return SamplingMoment(vectors.variance(self._worked, _true_matrices(under), given))

    def covariance(self, other: object, *, under: object = None, given: Given = None) -> SamplingMoment:
        if not isinstance(other, VectorEstimator) or other != self:
            raise ModelError(
                "a covariance is within one vector", hint="Join the matrices into one, and use variance()."
            )
        return self.variance(under=under, given=given)

    def frisch_waugh(self) -> VectorEstimator:
        if not self._worked.model.is_partial:
            raise ModelError("there are no other terms to partial out", hint="Write y = X_1 β_1 + X_2 β_2 + ε.")
        return self


def _true_form(under: Any) -> Form | None:
    if under is not None and not hasattr(under, "_general"):
        raise ModelError(f"under= takes a Model, not this {type(under).__name__}")
    return None if under is None else under._form


def _true_matrices(under: Any) -> General | None:
    if under is not None and getattr(under, "_general", None) is None:
        raise ModelError("under= takes a Model in matrices", hint="Write y = Xβ + Zγ + ε, or write both models out.")
    return None if under is None else under._general


@dataclass(frozen=True)
class _Inputs:
    """The arguments of ``at``, by their kind."""

    table: object  # data that are no mapping, such as a frame or a path
    columns: dict[object, object]
    matrices: dict[str, object]
    penalty: dict[Any, object]
    scalars: dict[object, object]

    @staticmethod
    def of(values: Any, named: Mapping[str, object], method: Method) -> _Inputs:
        table = None if isinstance(values, Mapping) else values
        found = _Inputs(table, {}, {}, {}, {})
        for key, value in keywords(values if table is None else None, named).items():
            name, dimensions = unbold(canonical_name(str(key).removesuffix("_"))), _dimensions(value)
            if dimensions == 0 and name in method.parameters:
                found.penalty[name] = value
            elif dimensions == 2 and names.parts(name).is_letter and name[0].isupper():
                found.matrices[name] = value
            else:
                (found.columns if dimensions else found.scalars)[key] = value
        return found

    @property
    def arrays(self) -> dict[object, object]:
        if self.table is not None:
            raise DataError("a model in matrices takes them by name", hint="Write at(X=[[1, 2], ...], y=[3, ...]).")
        return {**self.columns, **self.matrices}  # type: ignore[dict-item]


def _dimensions(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 2 if value and isinstance(value[0], list | tuple | np.ndarray) else 1
    return 2 if isinstance(value, sympy.MatrixBase) else int(np.ndim(value))


class _ByName(Mapping[str, Any]):
    _names: list[str]
    _form: Form
    _whole: InMatrices

    def __contains__(self, key: object) -> bool:
        return unbold(self._form.spelled(key)) in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {estimator!r}" for name, estimator in self.items()) + "}"

    def expected_sse(self, *, given: Given = None) -> Derivation:
        """The expectation of the sum of squared residuals, weighted as the method weights it.

        >>> from symreg import Model
        >>> Model("y = b0 + b1 x").estimators().expected_sse()
        (n - 2) sigma^2
        """
        errors = error_variance(self._form, self._whole.method, given)
        return Derivation(residuals.expected_sse(self._form, self._whole, errors))


class Estimators(_ByName):
    """Each coefficient's estimator, by the coefficient's name or by its term."""

    def __init__(self, form: Form, method: Method) -> None:
        self._solution = estimators.Solution(Moments.of(form, method))
        self._form, self._names = form, [name for name, _ in self._solution.moments.linear]

    @property
    def _whole(self) -> InMatrices:  # type: ignore[override]
        sampling.require_fixed(self._solution.moments)
        return self._solution.moments.in_matrices

    def __getitem__(self, key: object) -> Estimator:
        return Estimator(self._solution.of_coefficient(key))

    def fitted_mean(self, values: Named = None, /, **named: object) -> Estimator:
        """The fitted mean at a point. A predictor that is given no value stands at x_0, z_0 and so on."""
        return Estimator(self._solution.of_mean(keywords(values, named)))


class VectorEstimators(_ByName):
    """The estimator of each vector of coefficients, by its name."""

    def __init__(self, form: Form, models: Mapping[str, InMatrices]) -> None:
        self._form, self._models, self._names = form, models, list(models)
        self._whole = next(iter(models.values()))

    def __getitem__(self, key: object) -> VectorEstimator:
        if key not in self:
            hint = f"Ask for {listing(self._names, 'or')}, or write the model out."
            raise ModelError(f"the model has no vector of coefficients {key}", hint=hint)
        return VectorEstimator(vectors.estimator(self._form, self._models[unbold(self._form.spelled(key))]))

    def fitted_mean(self, values: Named = None, /, **named: object) -> NoReturn:
        raise ModelError(
            "a fitted mean needs each of the model's terms", hint="Write it out first, with written_out()."
        )


def equations_of(model: Form | General, *options: object) -> Equations:
    """``options`` are the weights, the covariance, the penalty and the instrument."""
    if isinstance(model, General):
        return MatrixEquations(next(iter(vectors.in_matrices(model, read_method(model.form, *options)).values())))
    return normal_equations(Moments.of(model.unfitted, read_method(model, *options)))


def estimators_of(model: Form | General, *options: object) -> Estimators | VectorEstimators:
    """``options`` are as for ``equations_of``."""
    if isinstance(model, General):
        return VectorEstimators(model.form, vectors.in_matrices(model, read_method(model.form, *options)))
    return Estimators(model.unfitted, read_method(model, *options))
