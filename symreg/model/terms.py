"""A model's terms: what each coefficient multiplies."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import sympy

from symreg.errors import ModelError, SymregError, listing
from symreg.model.form import Form
from symreg.notation import names, printing, tree
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_LEVEL = re.compile(r"(?:C\((\w+)[^\[]*\)|(\w+))\[(?:[TS]\.)?([^\]]+)\]")  # group[B], or statsmodels' C(group)[T.B]
_INTERCEPT = ("intercept", "(intercept)", "constant", "const")


def times(coefficient: Node, term: Node) -> Node:
    if term == tree.ONE:
        return coefficient
    if isinstance(term, tree.Quotient):
        return tree.Quotient(times(coefficient, term.numerator), term.denominator)
    return tree.Product((coefficient, *tree.factors_of(term)))


def _without(summand: Node, is_taken: Callable[[Node], bool]) -> tuple[list[Node], Node]:
    """Take some factors out of a product, or out of a quotient's numerator."""
    taken: list[Node] = []
    rest: list[Node] = []
    for factor in tree.factors_of(summand):
        if is_taken(factor):
            taken.append(factor)
        elif isinstance(factor, tree.Quotient):
            inner, numerator = _without(factor.numerator, is_taken)
            taken += inner
            rest.append(tree.Quotient(numerator, factor.denominator))
        else:
            rest.append(factor)
    return taken, tree.bare(tree.multiplied(rest))


def split_number(summand: Node) -> tuple[Node, Node]:
    """A summand's printed number, with its sign, and the term that it multiplies."""
    sign, magnitude = tree.unsigned(summand)
    numbers, term = _without(magnitude, lambda factor: not tree.names(factor))
    if not numbers and isinstance(term, tree.Quotient) and (divisor := tree.rational(term.denominator)):
        numbers, term = [numeral(1 / divisor)], tree.bare(term.numerator)
    inner_sign, value = tree.unsigned(tree.multiplied(numbers))
    return tree.Negative(value) if sign * inner_sign < 0 else value, term


@lru_cache(maxsize=128)
def linear_terms(form: Form) -> dict[str, Node] | None:
    """Each coefficient's term, in written order, or None if the model is not linear in its coefficients."""
    coefficients = set(form.coefficients)
    found: dict[str, list[Node]] = {name: [] for name in form.coefficients}
    for summand in tree.terms_of(form.equation.mean):
        sign, magnitude = tree.unsigned(summand)
        taken, term = _without(magnitude, lambda factor: isinstance(factor, tree.Name) and factor.id in coefficients)
        inside = [name for name in tree.names(summand) if name in coefficients]
        if len(taken) == 1 and not coefficients & set(tree.names(term)):
            found[inside[0]].append(term if sign > 0 else tree.Negative(term))
            continue
        expr = to_sympy(summand)
        for name in inside:
            slope = expr.diff(sympy.Symbol(name))
            is_in_switch = any(
                part.has(sympy.Symbol(name)) for part in expr.atoms(sympy.Piecewise, sympy.Max, sympy.Min, sympy.Abs)
            )
            if is_in_switch or {symbol.name for symbol in slope.free_symbols} & coefficients:
                return None
            found[name].append(from_sympy(slope, form.order))
    return {name: tree.summed(parts) for name, parts in found.items()}


def offset(form: Form) -> Node:
    """What is left of a linear model's mean when every coefficient is zero."""
    zeros = dict.fromkeys(form.coefficients, tree.ZERO)
    kept = []
    for summand in tree.terms_of(form.equation.mean):
        if not zeros.keys() & set(tree.names(summand)):
            kept.append(summand)
        elif (rest := to_sympy(tree.substitute(summand, zeros))) != 0:
            kept.append(from_sympy(rest, form.order))
    return tree.summed(kept)


def by_coefficient(form: Form) -> dict[str, Node]:
    """As ``linear_terms``. In a nonlinear model, only the coefficients that are factors of a summand have terms."""
    if (linear := linear_terms(form)) is not None:
        return linear
    found = {}
    for summand in tree.terms_of(form.equation.mean):
        sign, magnitude = tree.unsigned(summand)
        for name in (name for name in tree.names(summand) if name in form.coefficients):
            taken, term = _without(magnitude, partial(operator.eq, tree.Name(name)))
            if taken:
                found[name] = term if sign > 0 else tree.Negative(term)
                break
    return found


def terms(form: Form) -> tuple[Node, ...]:
    return tuple(by_coefficient(form.on_link_scale).values())


def find_coefficient(form: Form, key: object) -> str:
    """A coefficient's name, from that name or from its term."""
    name = form.spelled(key)
    if name in form.coefficients:
        return name
    for alias in (names.with_accent(name, "hat"), names.without_hat(name)):
        if alias in form.coefficients:
            return alias
    own = by_coefficient(form.on_link_scale)
    wanted = _term_from(key, form)
    matches = [each for each, term in own.items() if wanted is not None and _is_same(to_sympy(term), wanted)]
    omitted = {factor.indicator(factor.omitted): tree.ZERO for factor in form.factors if factor.omitted is not None}
    if not matches and omitted and wanted is not None:  # the effect of a level is the coefficient of g_a - g_c
        matches = [each for each, term in own.items() if to_sympy(tree.substitute(term, omitted)) == wanted]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ModelError(f"{listing(matches)} all multiply {key}", hint="Ask for one of them by name.")
    shown = listing(map(printing.text, own.values()))
    hint = f"Its coefficients are {listing(form.coefficients)}, and its terms are {shown}."
    raise ModelError(f"the model has no coefficient or term {key}", hint=hint)


def _is_same(first: sympy.Expr, second: sympy.Expr) -> bool:
    return bool(first == second or (first.free_symbols == second.free_symbols and sympy.signsimp(first - second) == 0))


def _term_from(key: object, form: Form) -> sympy.Expr | None:
    try:
        if isinstance(key, sympy.Basic):
            node = from_sympy(key, form.order)
        elif str(key).lower() in _INTERCEPT and form.spelled(key) not in form.predictors:
            node = tree.ONE
        elif form.spelled(key) in form.predictors:
            node = tree.Name(form.spelled(key))
        else:
            text = _LEVEL.sub(lambda match: f"`{match[1] or match[2]}_{match[3]}`", str(key))
            text = re.sub(r"\b(?:np|numpy)\.", "", text).replace(":", "*")
            is_wrapped = text.startswith("I(") and not any(sign in text for sign in "<>=≤≥")
            node = read_expression(text[is_wrapped:], Scope(frozenset(form.order), units=False))
        return to_sympy(tree.substitute(node, {name: tree.Name(form.spelled(name)) for name in tree.names(node)}))
    except SymregError:
        return None


def regression_of(form: Form) -> tuple[dict[str, Node], Node]:
    """The term of each free coefficient, and the response less all that is fixed."""
    if not form.free:
        hint = "Leave at least one coefficient as a symbol, as in y = b0 + b1 x, or write a formula such as y ~ x."
        raise ModelError("the model has no coefficient to fit", hint=hint)
    free = replace(form, equation=form.equation_with_values(), coefficients=form.free, known=())
    linear = linear_terms(free)
    if linear is None:
        own = by_coefficient(free)
        inside = [
            name for name in form.free if name not in own or any(name in tree.names(term) for term in own.values())
        ]
        problem = f"the model is not linear in {listing(inside or form.free)}, so least squares has no exact solution"
        hint = "Fix it with restrict(), or transform the response. If it is a predictor, list coefficients=[...]."
        raise ModelError(problem, hint=hint)
    response, fixed = form.equation.response or tree.Name(form.outcome), offset(free)
    return linear, response if fixed == tree.ZERO else tree.difference(response, tree.Group(fixed))
