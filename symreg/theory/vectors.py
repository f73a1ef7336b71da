"""The estimator of a whole vector of coefficients, as in y = Xβ + ε, with its moments and its value on data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import sympy

from symreg.derive.general.design import design_of
from symreg.derive.general.matrices import mean_of
from symreg.derive.results.result import Result
from symreg.errors import DataError, ModelError, listing
from symreg.model import regressors
from symreg.model.form import Form
from symreg.model.general import writing_out
from symreg.model.general.form import Block, General, unbold
from symreg.notation import indices, names, printing, tree
from symreg.notation.reading.statements import canonical_name
from symreg.notation.runs import Count, Run
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import in_numbers, matrices, sampling
from symreg.theory.error_variances import ErrorVariance, error_variance
from symreg.theory.estimators import Formula
from symreg.theory.in_numbers import NormalSystem
from symreg.theory.matrices import InMatrices, scaled
from symreg.theory.methods import Method
from symreg.theory.sums import true_names
from symreg.units import Unit
from symreg.working.steps import Rule, Step


@dataclass(frozen=True, eq=False)
class Vector(Formula):
    """The estimator of a vector, or its expectation if ``true_mean`` is set, or its variance if ``errors`` is."""

    model: InMatrices = field(kw_only=True)
    label: Node = field(kw_only=True)
    true_mean: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)  # each matrix with its coefficients
    errors: ErrorVariance | None = field(default=None, kw_only=True)


def _design(block: Block) -> str:
    """The matrix whose rows are the x' of one observation."""
    own = names.parts(block.matrix)
    return replace(own, stem=own.stem.upper()).id if own.stem.isascii() and len(own.stem) == 1 else block.matrix


def in_matrices(general: General, method: Method) -> dict[str, InMatrices]:
    """Each vector of coefficients, by its name."""
    if general.family is not None:
        regressors.require_observed(writing_out.example(general))
    if not is_in_blocks(general):
        return _of_runs(general, method)
    return {block.coefficient: _of_block(general, block, method) for block in general.blocks}


def _names(form: Form, method: Method, settled: dict[str, str], *taken: str) -> dict[str, str]:
    """The letter for each of X, y, β and the rest. Those that are not ``settled`` avoid the method's own."""
    response = {"y": form.outcome} if form.equation.response == tree.Name(form.outcome) else {}
    taken = (*method.parameters, *tree.names(method.matrix or tree.ONE), *taken)
    return matrices.usual_names(replace(form, dropped=taken), **settled, **response, epsilon="epsilon")


def _note_on_response(form: Form, letter: str) -> list[str]:
    """'y is log(wage)', unless the letter is the response's own."""
    response = printing.text(form.equation.response or tree.Name(form.outcome))
    return [] if letter == response else [f"{letter} is {response}"]


def _of_runs(general: General, method: Method) -> dict[str, InMatrices]:
    """A model of degree d, of p predictors or of a basis has one vector, which holds all of its coefficients."""
    if method.instruments:
        raise ModelError("instruments stand in for terms that are named one by one", hint=general.how_to_write_out)
    form, design = general.form, design_of(general)
    settled = {"beta": true_names(form, [design.vector])[design.vector], "betahat": form.hatted(design.vector)}
    own = _names(form, method, settled, *general.sizes)
    if "n" in general.sizes:
        raise ModelError(
            "n counts the observations, so it cannot count the terms", hint="Use another letter, such as p."
        )
    notes = [f"the columns of {own['X']} are {design.columns}", f"{design.vector} holds {design.entries}"]
    notes += _note_on_response(form, own["y"])
    penalised = (tree.ZERO, tree.ONE, tree.Dots(), tree.ONE) if design.has_intercept else ()
    width = to_sympy(general.number_of_parameters.node)
    return {design.vector: InMatrices(method, own, width, "; ".join(notes), penalised)}


def _of_block(general: General, block: Block, method: Method) -> InMatrices:
    """One product of the matrix form. Any other is partialled out."""
    form, others = general.form, [each for each in general.blocks if each != block]
    if len(others) > 1 or (others and (method.penalty or method.instruments)):
        raise ModelError("this estimator needs the matrices side by side", hint="Join them into one, as in y = Xβ + ε.")
    true = true_names(form, [each.coefficient for each in general.blocks])
    settled = {"X": _design(block), "beta": true[block.coefficient], "betahat": form.hatted(block.coefficient)}
    width, other_width = to_sympy(block.columns.node), sympy.S.Zero
    if others:
        settled |= {"Z": _design(others[0]), "delta": true[others[0].coefficient]}
        settled["deltahat"] = form.hatted(others[0].coefficient)
        other_width = to_sympy(others[0].columns.node)
    if method.instruments:
        if len(method.instruments) > 1 or not isinstance(method.instruments[0], tree.Name):
            raise ModelError("a model in matrices takes one matrix of instruments", hint='Write instrument="Z".')
        settled["Z"], other_width = tree.names(*method.instruments)[0], sympy.Symbol(form.unused("q", "m"))
        if settled["Z"] == settled["X"]:
            raise ModelError(f"{settled['X']} is endogenous, so it cannot be its own instrument")
        method = replace(method, endogenous=(settled["X"],))
    if method.weights == tree.Name("W"):
        method = replace(method, weights=tree.Name("w"))
    own = _names(form, method, settled)
    notes = [f"the rows of {own['X']} are the observations of {block.matrix}"] * (own["X"] != block.matrix)
    notes += _note_on_response(form, own["y"])
    instruments = f"{own['Z']} holds the instruments, and any exogenous columns of {own['X']}"
    return InMatrices(method, own, width, ", and ".join(notes), (), instruments * bool(method.instruments), other_width)


def estimator(form: Form, model: InMatrices, unit: Unit | None = None) -> Vector:
    return Vector(
        (*model.to_the_equations(), model.solved()),
        unit,
        form,
        in_sympy=model.expr(model.estimator),
        assumptions=model.method.assumptions(has_intercept=bool(model.penalised)),
        model=model,
        label=model.node("betahat"),
    )


def with_penalty(vector: Vector, values: Mapping[str, object]) -> Vector:
    return estimator(vector.form, replace(vector.model, method=vector.model.method.at(values)), vector.unit)


def _errors(vector: Vector, under: General | None, given: object, *, for_the_mean: bool = False) -> ErrorVariance:
    form = vector.form
    regressors.require_fixed(form, {name: tree.Name(name) for name in form.predictors}, tree.Name(form.outcome))
    return error_variance(under.form if under else form, vector.model.method, given, for_the_mean=for_the_mean)


def _under(vector: Vector, under: General) -> tuple[InMatrices, dict[str, sympy.Expr]]:
    """The model with the true one's names for its coefficients, and the width of each product of the true mean."""
    model, own = vector.model, vector.model.names
    if not is_in_blocks(under) or under.form.equation.response != vector.form.equation.response:
        raise ModelError(f"the true model must give the mean of {own['y']} in matrices", hint="Write y = Xβ + Zγ + ε.")
    true = true_names(under.form, [block.coefficient for block in under.blocks])
    roles = {own["X"]: ("X", "beta")} | ({own["Z"]: ("Z", "delta")} if model.is_partial else {})
    renamed: dict[str, str] = {}
    widths = {}
    for block in under.blocks:
        matrix, coefficient = roles.get(_design(block), ("U", "gamma"))
        if matrix in renamed:
            raise ModelError("the true model may add only one matrix", hint="Join those that are omitted into one.")
        renamed |= {matrix: _design(block), coefficient: true[block.coefficient]}
        widths[f"{matrix} {coefficient}"] = to_sympy(block.columns.node)
    is_instrument = bool(model.method.instruments) and renamed.get("U") == own["Z"]
    used = tree.names(model.node(model.estimator), *(step.right for step in model.definitions()))
    if renamed.get("U") in used and not is_instrument:
        raise ModelError(f"{renamed['U']} stands for another matrix in this formula", hint="Rename it.")
    return replace(model, names={**own, **renamed}), widths | ({"U gamma": model.other_width} if is_instrument else {})


def expectation(vector: Vector, under: General | None = None, given: object = None) -> Vector:
    model, widths = _under(vector, under) if under else (vector.model, dict.fromkeys(vector.model.mean))
    assumptions = sampling.assumptions_of_mean(model.method, _errors(vector, under, given, for_the_mean=True))
    if under:
        assumptions += (f"the true mean is {printing.text(model.node(' + '.join(widths)))}",)
    steps, terms = model.expectation(tuple(widths))
    width = widths.get("U gamma") or 1
    omitted = {"U": sympy.MatrixSymbol(model.names["U"], matrices.n, width)}
    omitted["gamma"] = sympy.MatrixSymbol(model.names["gamma"], width, 1)
    return replace(
        vector,
        working=steps,
        in_sympy=model.expr(" + ".join(terms), **omitted) if terms else sympy.ZeroMatrix(model.width, 1),
        assumptions=(*assumptions, *vector.assumptions),
        model=model,
        label=tree.Call("E", (vector.label,)),
        true_mean=tuple((model.names[pair.split()[0]], model.names[pair.split()[1]]) for pair in widths),
    )


def variance(vector: Vector, under: General | None = None, given: object = None) -> Vector:
    method, errors = vector.model.method, _errors(vector, under, given)
    is_exact = sampling.has_moments(method, errors)
    if under and not is_exact and "U gamma" in _under(vector, under)[1]:
        raise sampling.omitted_with_instruments(method)
    true_mean = [f"the true mean is {printing.text(mean_of(under))}"] if under and under.blocks else []
    found = vector.model.variance(errors, is_exact=is_exact)
    return replace(
        vector,
        working=found.steps,
        unit=vector.unit and vector.unit**2,
        in_sympy=to_sympy(found.scale) * found.in_sympy,
        assumptions=(*sampling.assumptions_of_variance(method, errors), *true_mean, *vector.assumptions),
        label=tree.Call("Var" if is_exact else "Avar", (vector.label,)),
        errors=errors,
    )


def is_in_blocks(general: General) -> bool:
    """Whether the mean is made of products such as Xβ, and of nothing else."""
    return len(general.blocks) == len(tree.terms_of(general.mean))


def evaluated(vector: Vector, data: Mapping[object, object]) -> Result:
    """The value for matrices that are given by their rows. True coefficients stay symbols: β_1, β_2 and so on."""
    model, own, method = vector.model, vector.model.names, vector.model.method
    method = method.with_values({name: value for name, value in vector.point if name in method.parameters})
    given = {indices.without_index(unbold(canonical_name(str(name))), frozenset("i")): v for name, v in data.items()}
    if "W" in given and method.weights is not None and own["W"] == "W":
        given["w"] = _diagonal(given.pop("W"))
    if vector.true_mean and not _is_numbered_from_one(vector):
        raise ModelError("the true coefficients are not numbered as the columns are", hint="Write the model out.")
    is_estimate = not vector.true_mean and vector.errors is None
    tables = [own["X"], *[own["Z"]] * (model.other_width != 0), *(matrix for matrix, _ in vector.true_mean)]
    vectors = [*[own["y"]] * is_estimate, *tree.names(method.weights or tree.ONE)]
    if missing := [name for name in dict.fromkeys((*tables, *vectors)) if name not in given]:
        hint = f"Give a matrix as a list of rows or an array, as in {own['X']}=[[1, 2], [1, 3], [1, 5]]."
        raise DataError(f"the data have no {listing(missing, 'or')}", hint=hint)
    vectors += [name for name in (vector.errors.columns if vector.errors else ()) if name in given]
    columns = {name: in_numbers.columns_of(name, given[name]) for name in tables}
    flat = {key: column for each in columns.values() for key, column in each.items()}
    rows = in_numbers.numeric_rows(flat | {name: _one_column(name, given[name]) for name in vectors})
    nodes = {name: list(map(tree.Name, each)) for name, each in columns.items()}
    terms, width = [*nodes[own["X"]], *(nodes[own["Z"]] if model.is_partial else ())], len(nodes[own["X"]])
    if model.penalised and any(end != 1 for end in rows.numbers[next(iter(columns[own["X"]]))].extremes()):
        problem = f"the model has an intercept, but the first column of {own['X']} is not all ones"
        raise DataError(problem, hint=f"Give one column for each coefficient: {model.columns}.")
    penalised = [at > 0 or not model.penalised for at in range(len(terms))]
    means = [column for matrix, _ in vector.true_mean for column in nodes[matrix]]
    others = [tree.Name(own["y"])] if is_estimate else means
    sample = NormalSystem(
        rows, method, terms, nodes[own["Z"]] if method.instruments else terms, penalised, others, given
    )
    if vector.errors is not None:
        total = sample.covariance(vector.errors)[:width, :width]
    else:
        entries = [_entry(b, at) for matrix, b in vector.true_mean for at in range(len(nodes[matrix]))]
        total = (sample.fitted_to(others) * sympy.Matrix(entries or [1]))[:width, :]
    total = sympy.ImmutableMatrix(total.xreplace({sympy.Symbol(name): to_sympy(v) for name, v in vector.point}))
    return Formula(
        (Step(Rule.FORMULA, scaled(tree.ONE, matrices.with_entries(total)), vector.label),),
        vector.unit,
        vector.form,
        is_exact=sample.is_exact,
        in_sympy=total if sample.is_exact else total.evalf(),
        assumptions=vector.assumptions,
    )


def _is_numbered_from_one(vector: Vector) -> bool:
    """Whether the k-th entry of each vector is the model's β_k, as it is not where there is a β_0."""
    found = [Run.of(term) for term in tree.terms_of(vector.form.equation.mean)]
    is_plain = all(run and run.lower == Count(1) for run in found)
    return is_plain and len(vector.form.coefficients) == 1 + vector.model.is_partial


def _entry(vector: str, at: int) -> sympy.Symbol:
    own = names.parts(vector)
    return sympy.Symbol(replace(own, subscript=",".join(filter(None, (own.subscript, str(at + 1))))).id)


def _one_column(name: str, values: object) -> object:
    column, *others = in_numbers.columns_of(name, values).values()
    if others:
        raise DataError(f"{name} must have one value for each observation")
    return column


def _diagonal(weights: object) -> object:
    """Weights may be given as the matrix W, or as its diagonal."""
    matrix = in_numbers.read_matrix("W", weights)
    if matrix.cols > 1 and not (matrix.is_square and matrix.is_diagonal()):
        raise DataError("W must be diagonal", hint="For correlated errors, use covariance=.")
    return np.asarray(matrix if matrix.cols == 1 else matrix.diagonal().T)
