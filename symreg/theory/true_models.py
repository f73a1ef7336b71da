"""The true mean of a response, in the terms of the model that is fitted to it and in those that this omits."""

from __future__ import annotations

from dataclasses import dataclass, replace

import sympy

from symreg.errors import ModelError
from symreg.model import regressors
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory.sums import Moments, true_names


@dataclass(frozen=True)
class Truth:
    """``moments`` is the fitted model's, with a letter for each omitted term."""

    moments: Moments
    form: Form  # of the true model, which may say more of its errors
    parts: tuple[tuple[Node, sympy.Expr], ...]  # each term of the true mean, with what multiplies it

    def coefficients(self, terms: tuple[Node, ...]) -> sympy.ImmutableMatrix:
        return sympy.ImmutableMatrix([dict(self.parts).get(term, 0) for term in terms])


def truth(moments: Moments, under: Form | None) -> Truth:
    """With no other model, the fitted one is true."""
    if under is None:
        own = true_names(moments.form, dict(moments.linear))
        return Truth(moments, moments.form, tuple((term, sympy.Symbol(own[name])) for name, term in moments.linear))
    _require_comparable(moments, under)
    renamed = {name: tree.Name(own) for name, own in true_names(under, under.free).items()}
    variables = list(map(sympy.Symbol, (*under.predictors, *moments.form.predictors)))
    known = {}
    for term in (*moments.multipliers, *dict(moments.linear).values()):
        factor, shape = to_sympy(term).as_independent(*variables, as_Add=False)
        known[shape] = term, factor
    parts: dict[Node, sympy.Expr] = {}
    summands = (*tree.terms_of(tree.substitute(under.mean, renamed)), *map(tree.negated, tree.terms_of(moments.offset)))
    for summand in filter(None, map(to_sympy, summands)):
        coefficient, shape = summand.as_independent(*variables, as_Add=False)
        term, factor = known.get(shape) or (from_sympy(shape, under.order), 1)
        parts[term] = parts.get(term, 0) + coefficient / factor
    parts = {term: coefficient for term, coefficient in parts.items() if coefficient != 0} or {tree.ONE: sympy.S.Zero}
    omitted = tuple(term for term in parts if term not in dict(moments.linear).values())
    regressors.require_fixed(under, {printing.text(term): term for term in omitted}, moments.response)
    wider = moments.avoiding(*under.predictors, *tree.names(*renamed.values()))
    form = replace(wider.form, factors=(*under.factors, *wider.form.factors))
    form = replace(form, given_units=tuple((under.units | form.units).items()))
    parameters = tree.names(*renamed.values())
    return Truth(replace(wider, form=form, omitted=omitted, parameters=parameters), under, tuple(parts.items()))


def _require_comparable(moments: Moments, under: Form) -> None:
    regressors.require_observed(under)
    regressors.require_scalars(under)
    own, other = (form.equation.response or tree.Name(form.outcome) for form in (moments.form, under))
    if to_sympy(own) != to_sympy(other) or under.is_median:
        raise ModelError(f"the true model must give the mean of {printing.text(own)}, which is what is fitted")
    if means := sorted(regressors.sample_means(under).keys() - moments.sample_means.keys()):
        raise ModelError(f"the true mean depends on the sample, through {means[0]}", hint="Multiply that term out.")
    if clash := {"n", "sigma", *moments.method.parameters} & set(under.order):
        raise ModelError(f"the formulas need {min(clash)}, which is a name in the true model", hint="Rename it there.")
    for name in sorted(moments.form.units.keys() & under.units.keys()):
        if moments.form.units[name] != under.units[name]:
            raise ModelError(f"the two models measure {name} in different units", hint="Convert one with convert().")
