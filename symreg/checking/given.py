"""Read what a check may take as given: definitions, models and conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from symreg.checking import labels
from symreg.checking.context import Context, Definition
from symreg.errors import NotationError, Span
from symreg.notation import numbers, tree
from symreg.notation.statements import Statement, read_statements, whole

if TYPE_CHECKING:
    from symreg.model import Model

    Given = str | Model | Mapping[str, object] | Iterable["Given"] | None

_HINT = "Give a definition such as 'm(x) = 5 + 2x', a condition such as 's > 0', or a Model."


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


def add_text(span: Span, context: Context, *, latex: bool = False) -> None:
    statements = read_statements(span, context.scope(latex=latex))
    for statement in statements:
        _add_statement(statement, context)


def _add_statement(statement: Statement, context: Context) -> None:
    sides = tuple(side for side in statement.sides if side is not None)
    for side in sides:
        if isinstance(side, tree.Unreadable):
            raise side.error
    signs = tuple(relation.sign for relation in statement.relations)
    if not signs or len(sides) < len(statement.sides):
        raise NotationError("this is neither a definition nor a condition", statement.span, _HINT)
    if "~" in signs:
        raise NotationError("a '~' formula or a distribution cannot be given as text", statement.span, _HINT)
    context.conditions += [condition for relation in statement.relations for condition in relation.conditions]
    is_circular = isinstance(sides[0], tree.Name) and sides[0].id in tree.names(sides[1])
    if not set(signs) <= {"=", ":=", "≈"} or not labels.is_simple(sides[0]) or is_circular:
        context.conditions.append(tree.Comparison(sides, signs, span=statement.span))
    elif all(isinstance(side, tree.Name) for side in sides[:-1]):  # a = b = 0
        for side in sides[:-1]:
            context.define(side, sides[-1], Definition(sides[-1], span=statement.span))
    else:
        context.define(sides[0], sides[1], Definition(sides[1], span=statement.span))


def _add_model(model: Model, context: Context) -> None:
    from symreg.model import Model

    if not isinstance(model, Model):
        raise NotationError(f"a {type(model).__name__} cannot be given", hint=_HINT)
    form = model.form
    base = Definition(form.equation.mean, unit=form.response_unit, units=form.predictor_units)
    context.define_mean(form.equation_with_values(), base, form.predictors)
    for name, value in form.values.items():
        context.record(tree.Name(name), Definition(value))
