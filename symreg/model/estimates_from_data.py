"""Evaluate an estimator's formula on columns of data."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

import sympy

from symreg.data.products import sums_of_products
from symreg.errors import DataError
from symreg.model import values
from symreg.model.collecting import collected
from symreg.model.derivation import Derivation
from symreg.model.moments import Moments
from symreg.model.statistics import statistic
from symreg.model.steps import Rule, Step
from symreg.notation import printing, tree
from symreg.notation.from_sympy import fraction_of, from_sympy

if TYPE_CHECKING:
    from symreg.model.estimators import Estimator


def evaluated(estimator: Estimator, data: object) -> Derivation:
    solution, form = estimator.solution, estimator.form
    moments = solution.moments
    rows = values.rows_for(form, data, with_response=True)
    count = len(moments.linear)
    products = sums_of_products(
        values.calculator(rows), [*(term for _, term in moments.linear), moments.response, tree.ONE]
    )
    table = sympy.Matrix(count + 2, count + 2, lambda j, k: sympy.Rational(products[int(j), int(k)]))
    gram = table[:count, :count].to_DM(sympy.QQ)
    if gram.rank() < count:
        condition = (
            "the terms are collinear"
            if moments.is_large or len(moments.slopes) != 1
            else f"{printing.text(dict(moments.linear)[moments.slopes[0]])} has no spread"
        )
        raise DataError(f"the formula does not hold for these data, in which {condition}")
    if moments.is_large:
        estimates = gram.lu_solve(table[:count, count].to_DM(sympy.QQ)).to_Matrix()
        by_name = dict(zip((name for name, _ in moments.linear), estimates, strict=True))
    else:
        known = _statistics(moments, table)
        by_name = {name: formula.xreplace(known) for name, formula in solution.formulas.items()}
    total = sympy.Add(*(weight * by_name[name] for name, weight in estimator.weights))
    answer = collected(total, (), ()) if total.free_symbols else from_sympy(total)
    result = Derivation((Step(Rule.FORMULA, answer, estimator.label),), estimator.unit, form, estimator.is_reading)
    if not moments.is_large and not tree.contains(estimator.answer, tree.Series) and total.is_Rational:
        named = {symbol.name: value for symbol, value in known.items()} | {
            moments.hatted(k): v for k, v in by_name.items()
        }
        used: dict[str, Fraction] = {name: fraction_of(named[name]) for name in tree.names(estimator.answer)}
        worked = statistic(form, estimator.label, printing.text(estimator.answer), used, estimator.unit)
        result = replace(worked, is_reading=estimator.is_reading)
    return replace(result, is_exact=products.is_exact)


def _statistics(moments: Moments, table: sympy.Matrix) -> dict[sympy.Symbol, sympy.Expr]:
    order = [name for name, _ in moments.linear]
    place = {moments.letter(name): order.index(name) for name in moments.slopes} | {moments.y: len(order)}
    size = table[-1, -1]
    found = {moments.raw(""): size}
    for letter, at in place.items():
        found |= {moments.raw(letter): table[at, -1], moments.mean(letter): table[at, -1] / size}
    for pair in moments.pairs:
        j, k = place[pair[0]], place[pair[1]]
        found |= {
            moments.raw(pair): table[j, k],
            moments.centred(pair): table[j, k] - table[j, -1] * table[k, -1] / size,
        }
    return found
