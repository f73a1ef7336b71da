"""Evaluate an estimator's formula on columns of data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from symreg.data import headings
from symreg.data.products import sums_of_products
from symreg.data.sources import source_of
from symreg.derive import values
from symreg.derive.results.result import Result, statistic
from symreg.errors import DataError, ModelError
from symreg.notation import printing, tree
from symreg.notation.from_sympy import fraction_of, from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory.estimators import Estimator
from symreg.theory.in_numbers import NormalSystem, SingularError
from symreg.theory.sampling import SamplingMoment
from symreg.theory.sums import Moments
from symreg.working.collecting import collected
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point


@dataclass(frozen=True)
class _Data:
    moments: Moments
    sample: NormalSystem
    means: Mapping[str, Node]  # those that the model itself names
    response: Node

    def column(self, node: Node) -> Node:
        return self.response if node == self.moments.response else tree.substitute(node, self.means)

    @property
    def known(self) -> dict[sympy.Symbol, sympy.Expr]:
        """The value of each mean and sum that a formula may hold."""
        moments = self.moments
        found = {sympy.Symbol(name): to_sympy(value) for name, value in self.means.items()}
        found[sympy.Symbol("n")] = sympy.Integer(len(self.sample.rows))
        if moments.is_large:
            return found
        columns = [*map(self.column, moments.columns.values()), tree.ONE]
        table, place = self.sample.cross(columns, columns), list(moments.columns).index
        found[moments.raw("")] = size = table[-1, -1]
        for at, letter in enumerate(moments.columns):
            found |= {moments.raw(letter): table[at, -1], moments.mean(letter): table[at, -1] / size}
        for pair in moments.pairs:
            j, k = map(place, pair)
            centred = table[j, k] - table[j, -1] * table[k, -1] / size
            found |= {moments.raw(pair): table[j, k], moments.centred(pair): centred}
        return found


def _read(
    moments: Moments,
    data: object,
    matrices: Mapping[str, object],
    *,
    with_response: bool,
    optional: tuple[str, ...] = (),
) -> _Data:
    """Where the response is not needed it is not read, and counts as zero. ``optional`` columns may be absent."""
    form, response = moments.form, moments.response if with_response else tree.ZERO
    if unknown := [name for name in tree.names(*moments.omitted) if name in moments.parameters]:
        raise ModelError(f"the true mean is not linear in {unknown[0]}", hint="Give it a value in the true model.")
    needed = (*form.predictors, *moments.method.columns, *tree.names(*moments.omitted, response))
    wanted = tuple(dict.fromkeys(moments.sample_means.get(name, name) for name in needed))
    if optional:
        data = source = source_of(data, wanted)
        wanted += tuple(name for name in optional if name not in wanted and headings.matching(name, source.headings))
    rows, means = values.rows_for(replace(form, predictors=wanted), data), {}
    for mean in (mean for mean in moments.sample_means if mean in needed):
        own = sums_of_products(values.calculator(rows), [tree.Name(moments.sample_means[mean]), tree.ONE])
        means[mean] = tree.number(own[0, 1] / own[1, 1])
    terms, multipliers, others = (
        [tree.substitute(column, means) for column in own]
        for own in (dict(moments.linear).values(), moments.multipliers, (response, *moments.omitted))
    )
    penalised = [name != moments.intercept for name, _ in moments.linear]
    sample = NormalSystem(rows, moments.method, terms, multipliers, penalised, others, matrices)
    try:
        sample.require_solution()
    except SingularError:
        raise DataError(f"the formula does not hold for these data, in which {_fault(moments)}") from None
    return _Data(moments, sample, means, others[0])


def _fault(moments: Moments) -> str:
    if moments.method.instruments:
        return "the instruments are collinear, or are unrelated to the terms that they replace"
    where = " in the rows with positive weight" * bool(moments.weight)
    if len(moments.slopes) != 1:
        return f"the terms are collinear{where}"
    return f"{printing.text(dict(moments.linear)[moments.slopes[0]])} has no spread{where}"


def _row(estimator: Estimator) -> sympy.Matrix:
    return sympy.Matrix([[dict(estimator.contrast).get(name, 0) for name, _ in estimator.solution.moments.linear]])


def moment(formula: SamplingMoment, data: object, matrices: Mapping[str, object]) -> Result:
    """An expectation or a covariance for the predictors in some data. σ and the true coefficients stay symbols."""
    moments, (first, *others) = formula.truth.moments, formula.estimators
    point = {name: value for name, value in formula.point if name in moments.method.parameters}
    moments = replace(moments, method=moments.method.with_values(point))
    read = _read(moments, data, matrices, with_response=False, optional=formula.errors.columns)
    known, sample = read.known, read.sample
    given = {sympy.Symbol(name): to_sympy(value) for name, value in formula.point}
    if twice := sorted(symbol.name for symbol in given if symbol in known):
        raise ModelError(f"{twice[0]} already has a value, so it cannot come from the data")
    if tree.contains(formula.answer, tree.Series, tree.Transpose):
        if others:
            (total,) = _row(first) * sample.covariance(formula.errors) * _row(others[0]).T
        else:
            terms = tuple(dict(formula.truth.parts))
            fitted = _row(first) * sample.fitted_to([read.column(term) for term in terms])
            total = first.shift + fitted.dot(formula.truth.coefficients(terms))
        total = total.xreplace(given).xreplace(known)
        steps = [Step(Rule.FORMULA, from_sympy(total), formula.label)]
    else:
        total = to_sympy(formula.answer).xreplace(known)
        point = {k.name: from_sympy(v) for k, v in known.items() if k.name in tree.names(formula.answer)}
        steps = [Step(Rule.DEFINE, formula.answer, formula.label)]
        if point:
            steps.append(Step(Rule.SUBSTITUTE, with_point(formula.answer, point), at=tuple(point.items())))
    working = extended(steps, Step(Rule.COLLECT, from_sympy(total)))
    result = Result(working, formula.unit, formula.form, is_reading=formula.is_reading, is_exact=sample.is_exact)
    return replace(result, assumptions=formula.assumptions)


def evaluated(estimator: Estimator, data: object, matrices: Mapping[str, object]) -> Result:
    moments, form = estimator.solution.moments, estimator.form
    read = _read(moments, data, matrices, with_response=True)
    estimates, known = read.sample.fitted_to([read.response]), read.known
    total = (estimator.shift + _row(estimator).dot(estimates)).xreplace(known)
    is_polynomial = total.free_symbols and not moments.method.parameters
    answer = collected(total, (), ()) if is_polynomial else from_sympy(total)
    result = Result(
        (Step(Rule.FORMULA, answer, estimator.label),), estimator.unit, form, is_reading=estimator.is_reading
    )
    named = {symbol.name: value for symbol, value in known.items()}
    named |= {moments.hatted(name): value for (name, _), value in zip(moments.linear, estimates, strict=True)}
    are_numbers = all(name in named and named[name].is_Rational for name in tree.names(estimator.answer))
    if are_numbers and total.is_Rational and not tree.contains(estimator.answer, tree.Series, tree.Transpose):
        used: dict[str, Fraction] = {name: fraction_of(named[name]) for name in tree.names(estimator.answer)}
        formula = printing.text(estimator.answer)
        result = statistic(form, estimator.label, formula, used, estimator.unit, is_reading=estimator.is_reading)
    return replace(result, is_exact=read.sample.is_exact, assumptions=estimator.assumptions)
