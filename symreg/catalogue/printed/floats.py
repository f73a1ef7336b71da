"""The value of a formula in floating point, where a name is a number, a number for each row, or a matrix."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from symreg.notation import tree
from symreg.notation.tree import Node

Lookup = Callable[[str], Any]
FAILURES = (ArithmeticError, ValueError)  # a formula with no value raises one of these

_CONSTANTS = {"pi": math.pi, "e": math.e}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": math.sqrt,
    "exp": lambda x: _power(math.e, x),
    "ln": math.log,
    "log": math.log,
    "Gamma": math.gamma,
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": lambda n, x: math.gamma(n + 1) / (math.gamma(x + 1) * math.gamma(n - x + 1)),
    "det": lambda matrix: float(np.linalg.det(matrix)),
    "abs": lambda x: float(np.linalg.det(x)) if _is_matrix(x) else abs(x),
}
FUNCTIONS = frozenset(_FUNCTIONS)


def value(node: Node, lookup: Lookup) -> Any:
    with np.errstate(all="raise"):
        return _value(node, lookup, {})


def matching(target: Any, nodes: Sequence[Node], lookup: Lookup) -> list[int]:
    """The places of the nodes whose value is the target. Parts that they share are worked out once."""
    found, known = [], dict[int, Any]()
    with np.errstate(all="raise"):
        for at, node in enumerate(nodes):
            with suppress(*FAILURES):
                if are_close(target, _value(node, lookup, known)):
                    found.append(at)
    return found


def are_close(first: Any, second: Any) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-9)
    return np.shape(first) == np.shape(second) and bool(np.abs(first - second).max() <= 1e-9 * np.abs(first).max())


def _value(node: Node, lookup: Lookup, known: dict[int, Any]) -> Any:
    if id(node) not in known:
        parts = [_value(child, lookup, known) for child in node.children]
        known[id(node)] = lookup(node.id) if isinstance(node, tree.Name) else _of_parts(node, parts)
    return known[id(node)]


def _of_parts(node: Node, parts: list[Any]) -> Any:
    match node:
        case tree.Product():
            return reduce(_times, parts)
        case tree.Sum():
            return reduce(_plus, parts)
        case tree.Power():
            return _power(*parts)
        case tree.Negative():
            return -parts[0]
        case tree.Quotient() if not _is_matrix(parts[1]):
            return parts[0] / parts[1]
        case tree.Number(number):
            return float(number)
        case tree.Group():
            return parts[0]
        case tree.Series(kind) if np.ndim(parts[0]) == 1 and parts[2:] in ([], [len(parts[0])]):
            return float(parts[0].sum() if kind == "sum" else parts[0].prod())
        case tree.Transpose() if _is_matrix(parts[0]):
            return parts[0].T
        case tree.Constant(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case tree.Function(name) if name in _FUNCTIONS and _are_arguments(name, parts):
            return _FUNCTIONS[name](*parts)
    raise ValueError(node)


def _are_arguments(function: str, values: Sequence[Any]) -> bool:
    takes_arrays = function in ("exp", "det", "abs")
    is_counted = len(values) == (2 if function == "binomial" else 1)
    return is_counted and (takes_arrays or all(isinstance(own, float) for own in values))


def _is_matrix(value: Any) -> bool:
    return not isinstance(value, float) and value.ndim == 2


def _plus(first: Any, second: Any) -> Any:
    if (_is_matrix(first) or _is_matrix(second)) and np.shape(first) != np.shape(second):
        raise ValueError("the shapes differ")
    return first + second


def _times(first: Any, second: Any) -> Any:
    if not (_is_matrix(first) and _is_matrix(second)):
        return first * second
    product = first @ second
    return product.item() if product.size == 1 else product


def _power(base: Any, exponent: Any) -> Any:
    if _is_matrix(exponent):
        raise ValueError("a matrix is no exponent")
    if isinstance(base, float) and isinstance(exponent, float):
        return math.pow(base, exponent)
    if not _is_matrix(base):
        return base**exponent
    if exponent not in (-1, 2) or np.linalg.cond(base) > 1e8:
        raise ValueError("it is no inverse or square")
    return np.linalg.matrix_power(base, int(exponent))
