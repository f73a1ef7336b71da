"""Which predictors a difference or a derivative is taken in, and how often."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from symreg.errors import LimitError, ModelError, listing
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working.inputs import read_input
from symreg.working.substitution import Input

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


def step_sizes(
    counts: Counter[str], step: object, spelled: Callable[[object], str], unit_of: Callable[[str], Unit | None]
) -> dict[str, Input]:
    """The step in each predictor that changes. ``step`` is one for them all, or maps each to its own."""
    given = (
        {spelled(name): size for name, size in step.items()}
        if isinstance(step, Mapping)
        else dict.fromkeys(counts, step)
    )
    if extra := given.keys() - counts.keys():
        raise ModelError(f"a step is given for {min(extra)}, which does not change")
    return {
        name: read_input(f"the step in {name}", given.get(name, 1), unit_of(name), reading=False) for name in counts
    }


def step_symbols(sizes: Mapping[str, Input], is_taken: Callable[[str], object]) -> tuple[tuple[str, str], ...]:
    """Each letter in a step, with the predictor that it changes."""
    symbols = tuple((symbol, name) for name, size in sizes.items() for symbol in tree.names(size.value))
    if taken := [symbol for symbol, _ in symbols if is_taken(symbol)]:
        raise ModelError(
            f"the step holds {min(taken)}, which is already a name in the model", hint="Use another letter."
        )
    return symbols


def weighted_shifts(counts: Counter[str], *, central: bool) -> Iterator[tuple[int, dict[str, Fraction]]]:
    """Each term of a difference: its weight (-1)^(order - k) C(order, k), and by how many steps each name is moved."""
    for shifts in itertools.product(*(range(count, -1, -1) for count in counts.values())):
        weight, moves = 1, {}
        for (name, count), k in zip(counts.items(), shifts, strict=True):
            weight *= (-1) ** (count - k) * math.comb(count, k)
            if multiple := k - Fraction(count if central else 0, 2):
                moves[name] = multiple
        yield weight, moves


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
