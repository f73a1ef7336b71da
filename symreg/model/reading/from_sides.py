"""Make a form from the two sides of an equation: find its response, predictors and coefficients."""

from __future__ import annotations

import re
from dataclasses import replace

from symreg.errors import LimitError, ModelError, NotationError, UnsupportedNotationError, listing
from symreg.model import piecewise, terms
from symreg.model.form import Form
from symreg.notation import equations, indices, names, normal, tree
from symreg.notation.equations import Equation
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

EXAMPLE = "Write an equation such as y = b0 + b1*x, or a formula such as y ~ x."
_FUNCTION_LETTERS = ("f", "g", "s", "m", "phi", "Phi", "Gamma", "B")
_OPENS_WITH_SUM_SIGN = re.compile(r"[^A-Za-z]{0,2}(?:sum(?![A-Za-z])|[∑Σ])")  # as \sum and (∑ do


def form_of_sides(left: Node | None, right: Node, listed: tuple[str, ...] | None, variables: frozenset[str]) -> Form:
    """``listed`` holds the coefficients, if the user has listed them, and ``variables`` names that are none."""
    declared, observed = variables.union(listed or ()), None
    right = normal.with_normal(right, declared if _has_normal(left, right) else declared | {"phi"})
    if left is not None:
        left = normal.with_normal(left, declared | {"phi"})
        if tree.Constant("pi") in tree.walk(left):
            left, right = _with_pi_as_name(left), _with_pi_as_name(right)
        observed, left = _observed_in(left), _with_plain_parameter(left, tree.names(right))
    right = piecewise.with_indicators(as_products(indices.written_out(right), declared))
    right = tree.bare(_with_series_spread(right))
    equation = _with_event(equations.take_apart(left or tree.Call("m", ()), right, keep=declared))
    equation = replace(equation, observed=observed)
    coefficients = _coefficients(equation, listed, variables)
    others = (name for name in tree.names(equation.mean) if name not in coefficients)
    predictors = tuple(dict.fromkeys((*equation.parameters, *others)))
    if left is None:
        equation = replace(equation, left=tree.Call("m", tuple(map(tree.Name, predictors))))
    return validated(_with_numbers_named(Form(equation, predictors, coefficients)))


def _has_normal(*sides: Node | None) -> bool:
    """Whether Φ is applied. Only then is φ its density, and not a basis function."""
    parts = (part for side in sides if side is not None for part in tree.walk(side))
    return any(isinstance(part, tree.Call) and part.head == "Phi" for part in parts)


def _observed_in(left: Node) -> Node | None:
    """The response whose mean is under a link: Y for logit(P(Y_i = 1)), and for log(E(Y))."""
    mean = next(filter(equations.is_expectation, tree.walk(left)), None)
    return None if mean is None else _with_event(equations.take_apart(mean, tree.ZERO)).response


def _coefficients(equation: Equation, listed: tuple[str, ...] | None, variables: frozenset[str]) -> tuple[str, ...]:
    """Those that are listed; or else all but x in m(x) = ...; or else the names that look like coefficients."""
    present = tree.names(equation.mean)
    if listed is not None:
        if absent := [name for name in listed if name not in present]:
            hint = f"Its names are {listing(present)}."
            raise ModelError(f"the coefficient {absent[0]} is not in the model", hint=hint)
        return tuple(name for name in present if name in listed)
    candidates = tuple(name for name in present if name not in (*equation.parameters, *variables))
    is_function = equation.response is None and bool(equation.parameters)
    return candidates if is_function else tuple(filter(names.looks_like_coefficient, candidates))


def _with_series_spread(side: Node) -> Node:
    """A sum under a sum sign is written out in brackets. Make each of its terms a term of the side."""
    if not isinstance(side, tree.Sum):
        return side
    spread: list[Node] = []
    for term in side.terms:
        is_series = isinstance(term, tree.Group) and term.span and _OPENS_WITH_SUM_SIGN.match(term.span.text)
        spread += tree.terms_of(tree.bare(term)) if is_series else [term]
    return replace(side, terms=tuple(spread))


def as_products(node: Node, declared: frozenset[str]) -> Node:
    """A model defines no function, so k(x + 1) is a product. What looks like a function is refused."""
    if isinstance(node, tree.Power) and isinstance(node.base, tree.Call):  # k(x + 1)^2
        *head, last = tree.factors_of(as_products(node.base, declared))
        return tree.Product((*head, tree.Power(last, as_products(node.exponent, declared))))
    node = node.map(lambda child: as_products(child, declared))
    if isinstance(node, tree.Product):
        return replace(node, factors=tuple(part for factor in node.factors for part in tree.factors_of(factor)))
    if isinstance(node, tree.Dots | tree.Series):
        hint = "Give the last term a number, as in b_0 + b_1 x + ... + b_5 x^5, or write every term."
        raise UnsupportedNotationError("the number of terms is not known", node.span, hint)
    if not isinstance(node, tree.Call):
        return node
    own = names.parts(node.head)
    is_tight = node.span is None or not re.match(r"[^(\[]*\s[(\[]", node.span.text)
    looks_like_function = (
        own.stem in _FUNCTION_LETTERS or (own.stem == "h" and bool(own.subscript)) or (not own.is_letter and is_tight)
    )
    if len(node.children) > 1 or node.primes or (looks_like_function and node.head not in declared):
        hint = f"Write the function out, or write {node.head}*(...) for a product."
        raise NotationError(f"symreg does not know the function {node.head}", node.span, hint)
    return tree.Product((tree.Name(node.head), tree.Group(node.arguments[0])), span=node.span)


def _with_pi_as_name(node: Node) -> Node:
    """Where π is the response, it is no constant, and π(x) is a function's value."""
    match node:
        case tree.Constant("pi"):
            return tree.Name("pi", span=node.span)
        case tree.Product((tree.Constant("pi"), tree.Group(argument))):
            return tree.Call("pi", (argument,), span=node.span)
    return node.map(_with_pi_as_name)


def _with_event(equation: Equation) -> Equation:
    """P(Y = 1) is the mean of Y, but P(Y = 0) and P(Y > 2) are the means of indicators."""
    match equation.left:
        case tree.Call(_, (tree.Comparison(sides, relations) as event,)) if equations.is_expectation(equation.left):
            is_success = relations == ("=",) and (sides[1] == tree.ONE or isinstance(sides[1], tree.Name))
            return equation if is_success else replace(equation, response=tree.Indicator((event,)))
    return equation


def _with_plain_parameter(left: Node, taken: tuple[str, ...]) -> Node:
    """logit(p(x)) and logit(P(Y = 1)) are logit(p), and log(E(Y)) is log(μ)."""
    means = {tree.ungrouped(part) for part in tree.walk(left) if equations.is_expectation(part)}

    def plain(node: Node) -> Node:
        if isinstance(node, tree.Call) and equations.is_expectation(node) and len(means) == 1:
            name = "p" if node.head in equations.PROBABILITIES else "mu"
            is_general = all(isinstance(each, tree.Name) for each in node.given) and node.head != "median"
            return tree.Name(name, span=node.span) if is_general and name not in taken else node
        if isinstance(node, tree.Call) and names.parts(node.head).stem in ("p", "pi", "mu", "lambda"):
            is_of_predictors = not node.given and all(isinstance(each, tree.Name) for each in node.arguments)
            return tree.Name(node.head, span=node.span) if is_of_predictors else node
        return node.map(plain)

    return plain(left) if isinstance(left, tree.Function) else left


def _with_numbers_named(form: Form) -> Form:
    """Name the printed numbers beta_0, for the intercept, and beta_1 onwards in written order."""
    written: list[Node] = []
    known, count = [], 0
    taken = set(form.order)
    for summand in tree.terms_of(form.equation.mean):
        value, term = terms.split_number(summand)
        is_intercept = not set(tree.names(summand)) & set(form.predictors) and len(written) == count
        count += not is_intercept
        name = f"beta_{0 if is_intercept else count}"
        is_offset = form.coefficients and tree.unsigned(value)[1] is tree.ONE
        if name in taken or is_offset or set(tree.names(summand)) & set(form.coefficients):
            written.append(summand)
        else:
            written.append(terms.times(tree.Name(name), term))
            known.append((name, value))
    mean = tree.summed(written)
    coefficients = tuple(name for name in tree.names(mean) if name not in form.predictors)
    return replace(form, equation=replace(form.equation, mean=mean), coefficients=coefficients, known=tuple(known))


def validated(form: Form) -> Form:
    """The form, unless it has too many terms, no response, or its response among its predictors."""
    equation = form.equation
    if len(tree.terms_of(equation.mean)) > indices.MAX_TERMS:
        raise LimitError(f"a model is limited to {indices.MAX_TERMS} terms")
    if equation.response is None:
        if not isinstance(equation.left, tree.Call) or len(equation.parameters) != len(equation.left.children):
            raise ModelError(
                "the left side must list the predictors by name", equation.left.span, "Write it as m(x) = ..."
            )
        outcomes: tuple[str, ...] = (form.outcome,)
    else:
        to_sympy(equation.response)
        outcomes = tree.names(equation.response)
        if not outcomes:
            raise ModelError("the left side names no response", equation.left.span, EXAMPLE)
    for part in tree.walk(equation.mean):
        if isinstance(part, tree.Name) and names.without_hat(part.id) == outcomes[0]:
            hint = "Keep the response on the left. A lagged response needs a name of its own, such as y_{t-1}."
            raise ModelError(f"the response {outcomes[0]} is among its own predictors", part.span, hint)
    for term in tree.terms_of(form.mean):
        for factor in tree.factors_of(tree.unsigned(term)[1]):
            if not isinstance(factor, tree.Name | tree.Number):
                to_sympy(factor)  # which refuses what has no value, or is too large
    return form
