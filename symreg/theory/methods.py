"""What an estimator minimises, or which moments it sets to zero."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy

from symreg.algebra.assuming import letters
from symreg.errors import ModelError, listing
from symreg.model import regressors
from symreg.model.form import Form
from symreg.notation import indices, names, numbers, printing, tree
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node


@dataclass(frozen=True)
class Method:
    """With no field set, ordinary least squares. Weights and instruments are formulas in columns of the data."""

    weights: Node | None = None
    covariance: Node | None = None  # of the errors, as σ²Ω
    penalty: Node | None = None
    instruments: tuple[Node, ...] = ()
    endogenous: tuple[str, ...] = ()  # the predictors that the instruments stand in for

    @property
    def columns(self) -> tuple[str, ...]:
        return tree.names(self.weights or tree.ONE, *self.instruments)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names in the penalty."""
        return tree.names(self.penalty or tree.ONE)

    @property
    def matrix(self) -> Node | None:
        """The Ω of a covariance σ²Ω."""
        return None if self.covariance is None else scale_and_matrix(self.covariance)[1]

    def is_endogenous(self, term: Node) -> bool:
        return not set(self.endogenous).isdisjoint(tree.names(term))

    def at(self, values: Mapping[str, object]) -> Method:
        """With a user's values for the names in the penalty."""
        point = {name: _formula("penalty", value, frozenset()) for name, value in values.items()}
        return self.with_values(point)

    def with_values(self, point: Mapping[str, Node]) -> Method:
        return replace(self, penalty=self.penalty and _checked_penalty(tree.substitute(self.penalty, point)))

    def assumptions(self, *, has_intercept: bool) -> tuple[str, ...]:
        """What the estimator's formula rests on, in words."""
        found = []
        if self.weights is not None:
            found.append("the weights are known and positive")
        if self.matrix is not None:
            found.append(f"{printing.text(self.matrix)} is known and positive definite")
        if self.penalty is not None:
            found += [f"{printing.text(self.penalty)} ≥ 0"] * bool(self.parameters)
            found.append("the intercept is not penalised" if has_intercept else "every coefficient is penalised")
            found.append("the terms are penalised as they stand, and are not standardised")
        if self.instruments:
            found.append("the instruments, and the terms that they do not replace, are uncorrelated with the errors")
        return (*found, "the normal equations have one solution")


LEAST_SQUARES = Method()


def read_method(form: Form, weights: object, covariance: object, penalty: object, instrument: object) -> Method:
    """The method that a user's options ask for."""
    regressors.require_observed(form)
    if weights is not None and covariance is not None:
        raise ModelError("weights stand for a diagonal covariance, so give only one of them")
    if instrument is not None and (penalty is not None or covariance is not None):
        hint = "For other errors, keep instrument= and pass their variance to variance(given=...)."
        raise ModelError("instruments go with weights, but not with a penalty or a covariance", hint=hint)
    method = Method(
        None if weights is None else _weights(weights, form),
        None if covariance is None else _covariance(covariance, form),
        None if penalty is None else _penalty(penalty, form),
    )
    return method if instrument is None else _with_instruments(method, instrument, form)


def _formula(option: str, value: object, known: frozenset[str]) -> Node:
    if isinstance(value, str):
        node = read_expression(value, Scope(known, units=False))
    elif isinstance(value, sympy.Expr):
        node = from_sympy(value)
    elif not isinstance(value, bool) and (number := numbers.exact(value)) is not None:
        node = numeral(number)
    else:
        hint = "Give a name. Its values go to .at(...), with the data."
        raise ModelError(f"{option}= takes a name or a formula, not this {type(value).__name__}", hint=hint)
    if tree.contains(node, tree.Call, tree.Series, tree.Transpose, tree.Matrix, tree.Tuple, tree.Comparison):
        raise ModelError(f"symreg cannot work with {option}={printing.text(node)}", hint="Give it a name of its own.")
    return tree.ungrouped(node)


def _in_columns(option: str, value: object, form: Form) -> Node:
    """A formula in columns that do not depend on the errors, without the index of the observation."""
    written = _formula(option, value, form.names_in_use)
    counted = form.equation.indices | {"i"}
    plain = {name: letters.unbolded(indices.without_index(name, counted)) for name in tree.names(written)}
    plain = {name: name if name in form.names_in_use else own for name, own in plain.items()}
    node = tree.substitute(written, {name: tree.Name(own) for name, own in plain.items()})
    if not plain:
        raise ModelError(f"{option}= needs a column, but {printing.text(node)} is the same in every row")
    for name, own in plain.items():
        is_constant = name == own and names.parts(name).stem in names.GREEK and not isinstance(node, tree.Name)
        if own in form.coefficients or (is_constant and own not in form.predictors):
            hint = "Leave out a constant factor, and write an index on what varies, as in 1/sigma_i^2."
            raise ModelError(f"{option}= needs known values, but {name} is a parameter", hint=hint)
        if own in form.measured and own not in form.predictors:
            raise ModelError(f"{option}= cannot depend on the response {own}, which holds the errors")
    return node


def _weights(value: object, form: Form) -> Node:
    node = _in_columns("weights", value, form)
    if tree.unsigned(node)[0] < 0:
        raise ModelError(f"weights are positive, so they cannot be {printing.text(node)}")
    return node


def is_matrix_name(name: str, form: Form) -> bool:
    """Whether a name in a variance is a matrix, as Ω, Σ, V and I are unless the model has such a predictor."""
    own = names.parts(name)
    is_usual = own.stem in letters.SYMMETRIC | {"I", "C"} and own.subscript in ("", "n", "N", "T", "0")
    return (is_usual or "bm" in own.accents) and name not in form.predictors


def scale_and_matrix(variance: Node) -> tuple[Node, Node]:
    """The σ² and the Ω of σ²Ω, whose last factor is the matrix."""
    *scale, matrix = tree.factors_of(variance)
    return tree.multiplied(scale), matrix


def checked_matrix(node: Node, form: Form) -> Node:
    """A variance that is a number times one matrix or its inverse, with the matrix last."""
    factors = tree.factors_of(tree.ungrouped(node))
    matrices = [own for own in factors if any(is_matrix_name(name, form) for name in tree.names(own))]
    numbers = [own for own in factors if own not in matrices]
    match matrices:
        case [tree.Name() | tree.Power(tree.Name(), tree.Negative(tree.ONE))] if all(map(_is_constant, numbers)):
            (name,) = tree.names(*matrices)
            return tree.multiplied([*numbers, tree.substitute(matrices[0], {name: tree.Name(letters.unbolded(name))})])
    hint = "Write it as Omega, sigma^2 Omega or sigma^2 V^(-1). For a variance in each row, use weights=."
    raise ModelError(f"{printing.text(node)} is not a number times one covariance matrix", hint=hint)


def _is_constant(node: Node) -> bool:
    return not any(indices.has_index(name, "i") for name in tree.names(node))


def _covariance(value: object, form: Form) -> Node:
    node = checked_matrix(_formula("covariance", value, form.names_in_use), form)
    if letters.stem(tree.names(scale_and_matrix(node)[1])[0]) == "I":
        raise ModelError("that covariance gives ordinary least squares", hint="Leave covariance= out.")
    return node


def _penalty(value: object, form: Form) -> Node:
    node = _formula("penalty", value, frozenset())
    if isinstance(value, str) and value.strip().lower() in ("ridge", "lasso", "l1", "l2", "elasticnet"):
        hint = 'Write penalty="lambda" for ridge regression. The lasso has no formula.'
        raise ModelError(f"penalty= takes the size of the penalty, not the word {value.strip()}", hint=hint)
    if clash := [name for name in tree.names(node) if name in form.names_in_use or "hat" in names.parts(name).accents]:
        hint = 'Give only what multiplies the sum of the squared slopes, as in penalty="lambda".'
        raise ModelError(f"the penalty cannot hold {clash[0]}, which belongs to the model", hint=hint)
    return _checked_penalty(node)


def _checked_penalty(node: Node) -> Node:
    size = to_sympy(node)
    if size.is_number and size.is_negative:
        raise ModelError(f"a penalty cannot be negative, as {printing.text(node)} is")
    return node


def _with_instruments(method: Method, value: object, form: Form) -> Method:
    """``value`` maps each endogenous predictor to its instruments. With one predictor, the instruments will do."""
    if not isinstance(value, Mapping):
        variables = [name for name in form.predictors if name not in regressors.sample_means(form)]
        if len(variables) > 1:
            hint = f'Name it, as in instrument={{"{variables[0]}": "z"}}. The others are then exogenous controls.'
            raise ModelError(f"the instrument could stand in for {listing(variables, 'or')}", hint=hint)
        value = dict.fromkeys(variables, value)
    endogenous = tuple(form.predictor(name) for name in value)
    found = (_in_columns("instrument", each, form) for own in value.values() for each in _listed(own))
    instruments = tuple(dict.fromkeys(found))
    if not instruments:
        raise ModelError("instrument= needs a predictor to stand in for, and a column to do so")
    if own := [name for name in tree.names(*instruments) if name in endogenous]:
        raise ModelError(f"{own[0]} is endogenous, so it cannot be part of an instrument")
    return replace(method, instruments=instruments, endogenous=endogenous)


def _listed(value: object) -> Iterable[object]:
    return value if isinstance(value, list | tuple) else [value]
