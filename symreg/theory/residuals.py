"""Two results about residuals: the expected sum of their squares, and the Frisch-Waugh theorem."""

from __future__ import annotations

from dataclasses import replace

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symreg.derive.results.result import Result
from symreg.errors import ModelError
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.notation.tree import Node
from symreg.theory import matrices, sampling
from symreg.theory.error_variances import FIXED, MEAN_ZERO, ErrorVariance, written
from symreg.theory.estimators import Estimator
from symreg.theory.matrices import InMatrices, scaled
from symreg.theory.methods import Method
from symreg.working.steps import Rule, Step, extended


def _require_least_squares(method: Method, result: str) -> None:
    if method.penalty is not None or method.instruments:
        raise ModelError(f"{result} is derived for least squares, with no penalty and no instruments")


def expected_sse(form: Form, model: InMatrices, errors: ErrorVariance) -> Result:
    """(n - p)σ², where the sum of squares is weighted as the method weights it."""
    _require_least_squares(model.method, "E(SSE)")
    if model.is_partial:
        raise ModelError("E(SSE) needs the matrices side by side", hint="Join them into one, as in y = Xβ + ε.")
    spread, weighting = model.spread(errors), model.weighting
    if not spread.is_matched:
        hint = "Weight each row by the reciprocal of its variance, with weights=."
        if errors.matrix is not None or errors.covariance != tree.ZERO:
            hint = 'For correlated errors, give estimators() their matrix, as in covariance="sigma^2 Omega".'
        raise ModelError("E(SSE) is (n - p)σ² only if the errors have the variance that the method assumes", hint=hint)
    sse, count = model.node("SSE"), model.node("p")
    width = written(model.width)
    counted = f"the number of columns of {model.names['X']}, as a trace allows its factors to be rotated"
    steps = [
        Step(Rule.DEFINE, model.node("X beta + epsilon"), model.node("y"), note=model.columns),
        *model.definitions(),
        spread.step,
        Step(Rule.DEFINE, model.node(f"X ({model.gram})^(-1) X^T {weighting}"), model.node("H")),
        Step(Rule.DEFINE, tree.Call("tr", (model.node("H"),)), count, note=counted),
        Step(Rule.DEFINE, model.node(f"(y - H y)^T {weighting} (y - H y)"), sse),
        Step(Rule.COLLECT, model.node(f"epsilon^T {weighting} (I_n - H) epsilon")),
        Step(
            Rule.FORMULA,
            scaled(spread.scale, tree.Call("tr", (model.node("I_n - H"),))),
            tree.Call("E", (sse,)),
            note=MEAN_ZERO,
        ),
        Step(Rule.COLLECT, _times_freedom(count, spread.scale)),
    ]
    if width != count:
        steps.append(Step(Rule.SUBSTITUTE, _times_freedom(width, spread.scale), at=((tree.names(count)[0], width),)))
    is_plain = form.response_unit is not None and not weighting
    unit = form.response_unit**2 if form.response_unit is not None and is_plain else None
    assumptions = (FIXED, MEAN_ZERO, *errors.assumptions, *model.method.assumptions(has_intercept=False))
    return Result(tuple(steps), unit, form, assumptions=assumptions)


def _times_freedom(count: Node, scale: Node) -> Node:
    freedom = tree.Sum((tree.Name("n"), *map(tree.negated, tree.terms_of(count))))
    return freedom if scale == tree.ONE else scaled(tree.Group(freedom), scale)


def frisch_waugh(estimator: Estimator) -> Estimator:
    """The same estimator, as the slope on the part of its term that the other terms do not explain."""
    moments = estimator.solution.moments
    _require_least_squares(moments.method, "the Frisch-Waugh theorem")
    (name, weight), *rest = estimator.contrast
    terms = dict(moments.linear)
    if rest or weight != 1 or estimator.shift != 0 or len(terms) == 1:
        raise ModelError("the Frisch-Waugh theorem gives one coefficient, in its own unit, of a model that has others")
    term = terms.pop(name)
    if moments.is_large:
        return _in_matrices(estimator, term, list(terms.values()))
    size = sympy.Add(*sampling.products_of(estimator, estimator))
    multiples = {letter: sympy.factor(own / size) for letter, own in sampling.weight_of(estimator).items()}
    own = moments.letter_of(term)
    multiples = dict(sorted(multiples.items(), key=lambda item: item[0] != own))
    letter = next(
        each for each in (*moments.form.unused_letters("rdqh"), "rr") if each not in (*moments.columns, moments.weight)
    )
    residual, response = tree.Name(f"{letter}_i"), tree.Name(f"{moments.y}_i")
    formula = sampling.combination(estimator, multiples, lambda part: sampling.part_of(moments, part))
    note = f"the residual of {printing.text(term)} on {' and '.join(map(printing.text, terms.values()))}"
    others = (tree.Name(f"{a}_i") if a else tree.ONE for a in map(moments.letter_of, terms.values()))
    working = [
        *moments.definitions(),
        Step(Rule.DEFINE, formula, residual, note=note),
        *(Step(Rule.COLLECT, tree.ZERO, moments.total(residual, other)) for other in others),
        Step(
            Rule.SOLVE,
            moments.node(sympy.factor(estimator.solution.formulas[name])),
            estimator.label,
            note="by the normal equations",
        ),
    ]
    slope = tree.Quotient(moments.total(residual, response), moments.total(residual, residual))
    return replace(estimator, working=moments.with_statistics(extended(working, Step(Rule.COLLECT, slope))))


def _in_matrices(estimator: Estimator, term: Node, others: list[Node]) -> Estimator:
    whole, form = estimator.solution.moments.in_matrices, estimator.form
    column = term.id if isinstance(term, tree.Name) and term.id in "xtz" else form.unused("x", "t", "q")
    ((name, _),) = estimator.contrast
    own = {**whole.names, "X": column, "beta": name, "betahat": tree.names(estimator.label)[0]}
    meaning = matrices.described(own["Z"], others) + f", and {column} is {printing.text(term)}" * (
        term != tree.Name(column)
    )
    model = InMatrices(whole.method, own, sympy.S.One, others=meaning, other_width=sympy.Integer(len(others)))
    working = (*model.to_the_equations(), model.solved())
    return replace(estimator, working=working, in_sympy=MatrixElement(model.expr(model.estimator), 0, 0))
