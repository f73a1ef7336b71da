"""Read what a check may take as given: definitions, models, conditions, properties and facts about moments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from symreg.algebra import operators, samples
from symreg.algebra.assuming import consequences, letters, properties
from symreg.algebra.assuming.assumptions import Assumption
from symreg.checking import chain_labels
from symreg.checking.givens import objectives
from symreg.checking.givens.context import Context, Definition, with_pi_as_name
from symreg.errors import NotationError, Span
from symreg.notation import numbers, tree
from symreg.notation.reading.statements import Statement, read_statements, whole
from symreg.notation.tree import Node

if TYPE_CHECKING:
    from symreg.fronts.model import Model

    Given = str | Model | Mapping[str, object] | Iterable["Given"] | None

_HINT = "Give a definition such as 'm(x) = 5 + 2x', a condition such as 's > 0' or 'x is random', or a Model."


def add_given(given: Given, context: Context) -> None:
    if isinstance(given, str):
        add_text(whole(given), context)
    elif isinstance(given, Mapping):
        for name, value in given.items():
            exact = numbers.exact(value)
            add_given(f"{name} = {value if exact is None else f'({exact})'}", context)
    elif isinstance(given, Iterable):
        for each in given:
            add_given(each, context)
    elif given is not None:
        _add_model(given, context)


def factors_in(*texts: str) -> frozenset[str]:
    """The letters of words such as HX and Xb, where each is a usual matrix or vector that also stands alone."""
    words = set(re.findall(r"(?<![\\\w])[A-Za-z]{1,3}(?![A-Za-z])", " ".join(texts)))
    products = (word for word in words if len(word) > 1 and word[0].isupper() and set(word) <= letters.JOINED)
    return frozenset(letter for word in products if set(word) - letters.DESIGNS <= words for letter in word)


def texts_of(given: Given) -> list[str]:
    if isinstance(given, list | tuple):
        return [text for each in given for text in texts_of(each)]
    return [given] if isinstance(given, str) else []


def add_text(span: Span, context: Context, *, latex: bool = False) -> None:
    """Formulas, or sentences."""
    context.factors |= factors_in(span.text)
    for part in properties.parts_of(span):
        if properties.is_sentence(part.text):
            context.assume(*properties.read_sentence(part, context.scope(latex=latex), context.errors))
        else:
            for statement in read_statements(part, context.scope(latex=latex)):
                add_statement(statement, context)


def _checked_sides(statement: Statement) -> tuple[Node, ...]:
    """The sides of a given statement, which must be a relation that was read in full."""
    sides = tuple(side for side in statement.sides if side is not None)
    for side in sides:
        if isinstance(side, tree.Unreadable):
            raise side.error
    if not statement.relations or len(sides) < len(statement.sides):
        raise NotationError("this is neither a definition nor a condition", statement.span, _HINT)
    return sides


def add_statement(statement: Statement, context: Context) -> None:
    """Record a statement as a distribution, as definitions, or else as a condition."""
    sides, signs = _checked_sides(statement), tuple(relation.sign for relation in statement.relations)
    if "~" in signs:
        return context.assume(*properties.of_distribution(sides[0], sides[-1], statement.span))
    if set(tree.names(*map(with_pi_as_name, sides))) == {"pi"} or sides[0] == tree.Constant("pi"):
        sides = tuple(map(with_pi_as_name, sides))  # nobody gives the constant a value or a range
    context.assume(*(Assumption.that(each) for relation in statement.relations for each in relation.conditions))
    pairs = _definitions(sides, signs)
    forms, base = [samples.with_limits(side) for side in sides], Definition(sides[1], span=statement.span)
    is_function = set(signs) <= {"=", ":="} and objectives.record(forms, base, context)
    if is_function and not pairs and isinstance(sides[0], tree.Function):
        return None  # log L(μ) = ... is no condition on μ
    if not pairs:
        signs = tuple("=" if sign == ":=" else sign for sign in signs)
        relation = samples.with_limits(tree.Comparison(sides, signs, span=statement.span))
        return context.assume(Assumption.that(relation), *consequences.of_condition(relation))
    for label, formula in pairs:
        context.define(label, formula, Definition(formula, span=statement.span))
    return None


def _definitions(sides: tuple[Node, ...], signs: tuple[str, ...]) -> list[tuple[Node, Node]]:
    """Each label that a chain defines, with its formula. a = b = 0 defines two, and a condition none."""
    if not set(signs) <= {"=", ":=", "≈"}:
        return []
    if all(isinstance(side, tree.Name) or operators.moment_of(side) for side in sides[:-1]):
        pairs = [(side, sides[-1]) for side in sides[:-1]]
    else:
        pairs = [(sides[0], sides[1])] if chain_labels.is_simple(sides[0]) else []
    return [] if pairs and _is_condition(*sides[:2]) else pairs


def _is_condition(label: Node, formula: Node) -> bool:
    """Whether an equation constrains a name without defining it, as x = 2x - 3, 1/y = 2, i = j and H² = H do."""
    is_of_indices = all(isinstance(own, tree.Name) and own.id in letters.INDICES for own in (label, formula))
    if isinstance(label, tree.Quotient) or is_of_indices:
        return True
    is_about_name = isinstance(label, tree.Name | tree.Transpose | tree.Power)
    return is_about_name and not set(tree.names(label)).isdisjoint(tree.names(formula))


def _add_model(model: Model, context: Context) -> None:
    from symreg.fronts.model import Model

    if not isinstance(model, Model):
        raise NotationError(f"a {type(model).__name__} cannot be given", hint=_HINT)
    form = model._form
    base = Definition(form.equation.mean, unit=form.response_unit, units=form.predictor_units)
    context.define_mean(form.equation_with_values(), base, form.predictors)
    for name, value in form.values.items():
        context.record(tree.Name(name), Definition(value))
