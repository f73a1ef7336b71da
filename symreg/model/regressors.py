"""What the formulas for any n take for granted: scalar coefficients, independent terms and fixed predictors."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

import sympy

from symreg.errors import LimitError, ModelError, listing
from symreg.model.form import Form
from symreg.notation import equations, indices, names, printing, tree
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working.collecting import like_terms

_TIME = re.compile(r"(?:[ijknst]{1,3}|lag\d*|lagged|prev|previous)(?:[-+]\w+)?(?![^\W\d_])|[-+]\w+")
_LAG_PREFIX = re.compile(r"^(?:lag\d*|lagged|prev|previous)_")
_ONE_AT_A_TIME = "Write one observation, as in y = b0 + b1 x1 + b2 x2 + b3 x3, whose estimators are (X^T X)^(-1) X^T y."


def sample_means(form: Form) -> dict[str, str]:
    """Each name such as x̄ whose variable is in the model too, with that variable."""
    variables = (*form.predictors, *form.measured)
    means = {names.with_accent(name, "bar"): name for name in variables}
    found = {mean: name for mean, name in means.items() if mean in variables}
    if found and (len(form.equation.indices) > 1 or any(_was_indexed(mean, form) for mean in found)):
        hint = "Give a column of group means a name of its own, or use one index for the mean of all rows."
        raise ModelError(f"{min(found)} could be the mean of a group, or of all the observations", hint=hint)
    return found


def _was_indexed(name: str, form: Form) -> bool:
    """Whether x̄ was written as x̄_i. A name loses its span when its index is set aside."""
    written = [part for part in tree.walk(form.equation.mean) if isinstance(part, tree.Name)]
    has_spans = all(part.span for part in written if part.id in form.free)
    return bool(form.equation.indices) and has_spans and any(part.id == name and not part.span for part in written)


def require_observed(form: Form) -> None:
    """Least squares needs a response with a value in each row, which the p of logit(p) does not have."""
    if not form.linked:
        return
    hint = "The estimates have no formula. score() gives the equations that they solve."
    if form.family is None:
        hint = f"If {form.outcome} is observed in each row, say so with an error term: end the equation with + ε."
    problem = f"{form.outcome} is {form.linked} under a link, so the model is fitted by likelihood, not least squares"
    raise ModelError(problem, hint=hint)


def require_scalars(form: Form) -> None:
    """Each coefficient is one number, and the error is the only thing that is not observed."""
    if any({"bm", "vec"} & set(names.parts(name).accents) for name in (*form.order, *form.measured)):
        raise ModelError("the model is written in vectors or matrices", hint=_ONE_AT_A_TIME)
    for summand in tree.terms_of(form.equation.mean):
        factors = [f for f in tree.factors_of(tree.unsigned(summand)[1]) if isinstance(f, tree.Name)]
        if len(factors) == 2 and not form.equation.indices and _is_matrix_product(*factors, form=form):
            matrix, coefficient = (factor.id for factor in factors)
            raise ModelError(
                f"{matrix} could be a design matrix, or one predictor",
                hint=f"For one predictor, write {coefficient} {matrix}. {_ONE_AT_A_TIME}",
            )
        is_unobserved = summand in factors and equations.is_error(factors[0].id) and factors[0].id in form.predictors
        if is_unobserved and form.equation.error:
            hint = "The formulas allow one error. If this is a column of data, give it another name."
            raise ModelError(f"{factors[0].id} could be a second error or a random effect", hint=hint)
    for name in form.free:
        if index := _index_of(name, form):
            hint = "Write an indicator for each group but one, or use fit() with a formula such as y ~ C(group)."
            raise ModelError(f"{name} stands for a different coefficient for each {index}", hint=hint)


def _is_matrix_product(first: tree.Name, second: tree.Name, *, form: Form) -> bool:
    """As in Xβ. Only text has spans, and only there does the order of factors mean anything."""
    stem = names.parts(first.id).stem
    is_capital = len(stem) == 1 and stem.isupper()
    return is_capital and first.span is not None and first.id in form.predictors and second.id in form.free


def _index_of(coefficient: str, form: Form) -> str | None:
    counted, subscript = set(form.equation.indices), names.parts(form.outcome).subscript
    if len(subscript) <= 2 and (counted or len(subscript) == 2):  # the k of y_{ik}, or the g and h of y_{gh}
        counted |= set(filter(str.islower, subscript))
    own = names.parts(coefficient).subscript
    if len(own) > 2 and own.isalpha() and not set(own) <= counted:
        return None  # a word, such as 'int'
    return next((piece for piece in indices.pieces(coefficient) if piece in counted), None)


def require_independent(form: Form, linear: Mapping[str, Node]) -> None:
    """Refuse terms of which one is a combination of the others on all data."""
    involved = list(next(_dependencies(form, linear), {}))
    if len(involved) == 1:
        raise ModelError(f"the term of {involved[0]} is always zero, so it has no estimator", hint="Leave it out.")
    if involved:
        shown = listing(printing.text(linear[each]) for each in involved)
        raise ModelError(
            f"the terms {shown} are collinear, so no data can tell {listing(involved)} apart",
            hint="Leave one of them out, or fix its coefficient with restrict().",
        )


def are_independent(form: Form, columns: Iterable[Node]) -> bool:
    return next(_dependencies(form, {str(at): column for at, column in enumerate(columns)}), None) is None


def combination(form: Form, linear: Mapping[str, Node]) -> dict[str, sympy.Expr] | None:
    """The weight of each term in a combination that is 1 on all data, or None if there is none."""
    found = _dependencies(form, {**linear, "": tree.Negative(tree.ONE)})
    return next((weights for weights in found if weights.pop("", None) is not None), None)


def _dependencies(form: Form, linear: Mapping[str, Node]) -> Iterator[dict[str, sympy.Expr]]:
    """By Gaussian elimination, the weights that make each term and some earlier ones add up to zero."""
    variables = set(form.predictors) - set(sample_means(form))
    basis: list[tuple[sympy.Expr, dict[sympy.Expr, sympy.Expr]]] = []
    tags = {sympy.Dummy(): name for name in linear}  # they record which terms a row is made of
    for tag, name in tags.items():
        row = _monomials(linear[name], form, variables) | {tag: sympy.S.One}
        for pivot, earlier in basis:
            if pivot in row:
                multiple = row[pivot] / earlier[pivot]
                row |= {key: sympy.cancel(row.get(key, 0) - multiple * value) for key, value in earlier.items()}
                row = {key: value for key, value in row.items() if value != 0}
        if left := [key for key in row if key not in tags]:
            basis.append((left[0], row))
        else:
            yield {each: row[key] for key, each in tags.items() if key in row}


def _monomials(term: Node, form: Form, variables: set[str]) -> dict[sympy.Expr, sympy.Expr]:
    """A term as a combination of functions of the variables, after the identities that commonly hide collinearity."""
    expr = sympy.expand_log(to_sympy(term), force=True)
    expr = expr.replace(lambda e: e.is_Pow and isinstance(e.base, sympy.sin) and e.exp == 2, _by_cosine)
    expr = expr.replace(lambda e: isinstance(e, sympy.Piecewise), _by_complement)
    try:
        return like_terms(expr, variables, form.order)
    except LimitError:
        return {expr: sympy.S.One}


def _by_cosine(square: sympy.Pow) -> sympy.Expr:
    return 1 - sympy.cos(square.base.args[0]) ** 2


def _by_complement(cases: sympy.Piecewise) -> sympy.Expr:
    """I(x ≤ 3) is 1 - I(x > 3)."""
    if [value for value, _ in cases.args] != [1, 0] or cases.args[1].cond != sympy.true:
        return cases
    condition = cases.args[0].cond
    if not isinstance(condition, sympy.Le | sympy.Lt | sympy.Ne):
        return cases
    return 1 - sympy.Piecewise((1, ~condition), (0, True))


def _series(name: str) -> tuple[str, str]:
    """What y, ȳ, Δy, y_{t-1} and y_lag have in common."""
    own = names.parts(_LAG_PREFIX.sub("", name.removeprefix(names.CHANGE)))
    return own.stem, "_".join(filter(None, (_TIME.sub("", part) for part in re.split(r"[,_]", own.subscript))))


def require_fixed(form: Form, linear: Mapping[str, Node], response: Node) -> None:
    """Refuse a model in which the errors reach the terms, or in which one error reaches every response."""
    observed = [form.outcome, *(name for name in form.measured if name not in form.predictors)]
    random = set(map(_series, (*observed, *tree.names(form.equation.error or tree.ONE))))
    means = [name for name in tree.names(response) if name in sample_means(form)]
    for name in (*tree.names(*linear.values()), *means):
        if _series(name) in random:
            raise ModelError(
                f"{name} involves the response, so it is not fixed, and the usual expectation and variance do not hold",
                hint="The estimators still minimise the SSE, but they may be biased.",
            )
