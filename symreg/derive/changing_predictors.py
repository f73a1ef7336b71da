"""Which predictors a difference or a derivative is taken in, and how often."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from symreg.errors import LimitError, ModelError, listing
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.tree import Node

MAX_ORDER = 100
MAX_SIZE = 60_000  # parts in the first line of a difference, and operations in a derivative


def counted(form: Form, predictors: Sequence[object], order: int) -> Counter[str]:
    """How often each predictor changes."""
    if not predictors and len(form.predictors) != 1:
        raise ModelError("name the predictor that changes", hint=f"The predictors are {listing(form.predictors)}.")
    require_order(order, len(predictors))
    return Counter(form.predictor(name) for name in predictors or form.predictors for _ in range(order))


def require_order(order: int, count: int) -> None:
    """``count`` is the number of names that change."""
    if not isinstance(order, int) or order < 1:
        raise ModelError(f"the order must be a whole number from 1 up, but got {order!r}")
    if order * max(1, count) > MAX_ORDER:
        raise LimitError(f"the order of a difference or derivative is limited to {MAX_ORDER}")


def weighted(weight: int, node: Node) -> Node:
    """One term of a difference."""
    magnitude = node if abs(weight) == 1 else tree.Product((tree.number(abs(weight)), node))
    return tree.Negative(magnitude) if weight < 0 else magnitude


def switch(form: Form, predictors: Sequence[object], order: int) -> str | None:
    """The indicator or categorical predictor that changes, if that is all that does. Its effect is a difference."""
    named = [form.spelled(name) for name in predictors or form.predictors]
    if not any(map(form.is_indicator, named)) or (not predictors and len(named) > 1):
        return None
    if order != 1 or any(named.count(name) > 1 for name in filter(form.is_indicator, named)):
        raise ModelError("an indicator is 0 or 1, so it has no second difference or derivative")
    return named[0] if len(named) == 1 else None
