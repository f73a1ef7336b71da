"""A polynomial at many points at once, in floating point, with a bound on what that loses."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symreg.notation import tree
from symreg.notation.tree import Node

_LOST = 1e-13  # at most, as a share of the sum of the terms' sizes
_OPERATIONS: dict[type[Node], Callable[..., Any]] = {
    tree.Group: np.asarray,
    tree.Negative: np.negative,
    tree.Sum: lambda *terms: sum(terms),
    tree.Product: lambda *factors: math.prod(factors),
    tree.Quotient: np.divide,
    tree.Power: np.power,
}


class _NoPolynomialError(Exception):
    pass


def values_with_error(node: Node, columns: Mapping[str, Any]) -> tuple[Any, float] | None:
    """The values and the most that any is off by. None unless it is a polynomial in the names and their logarithms."""
    try:
        with np.errstate(all="raise"):
            values, sizes = _with_sizes(node, columns)
            return values, float(np.max(sizes)) * _LOST
    except (_NoPolynomialError, ArithmeticError):
        return None


def plain_values(node: Node, columns: Mapping[str, Any], known: Mapping[Node, Any]) -> Any:
    """Those of arithmetic and square roots, with no bound on their error. Parts that are ``known`` are looked up."""
    if node in known:
        return known[node]
    parts = [plain_values(child, columns, known) for child in node.children]
    match node:
        case tree.Number(value):
            return float(value)
        case tree.Name(name):
            return columns[name]
        case tree.Function("sqrt"):
            return np.sqrt(*parts)
    return _OPERATIONS[type(node)](*parts)


def _with_sizes(node: Node, columns: Mapping[str, Any]) -> tuple[Any, Any]:
    """The values, and what they would be if nothing in them cancelled."""
    if (number := tree.rational(node)) is not None:
        if not (value := np.float64(float(number))) and number:
            raise _NoPolynomialError
        return value, abs(value)
    match node:
        case tree.Name(name):
            return columns[name], np.abs(columns[name])
        case tree.Function("log" | "ln", (tree.Name(name),)):
            return (logarithms := np.log(columns[name])), np.abs(logarithms) + 1
        case tree.Group(inner):
            return _with_sizes(inner, columns)
        case tree.Negative(inner):
            values, sizes = _with_sizes(inner, columns)
            return -values, sizes
        case tree.Power(base, exponent) if 0 < (power := tree.whole_number(exponent) or 0) < 30:
            values, sizes = _with_sizes(base, columns)
            return values**power, sizes**power
        case tree.Sum() | tree.Product():
            combine = sum if isinstance(node, tree.Sum) else math.prod
            of_values, of_sizes = zip(*(_with_sizes(child, columns) for child in node.children), strict=True)
            return combine(of_values), combine(of_sizes)
    raise _NoPolynomialError
