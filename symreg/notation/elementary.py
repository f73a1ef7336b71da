"""The table of smooth functions of one number, which every evaluator, the differentiator and the SymPy bridge read.

A new function is one entry. It needs either a ``definition``, or else ``interval``, ``numpy`` and ``derivative``.
Other libraries' functions are given by name, so that the table loads none of them. The functions with corners or whole
arguments (abs, max, min, factorial and binomial) are not here, since each evaluator treats them in its own way.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from symreg.notation.tree import ONE, TWO, Constant, Function, Negative, Node, Power, Product, Quotient, Sum, difference

HALF = Quotient(ONE, TWO)


@dataclass(frozen=True)
class Elementary:
    definition: Callable[[Node], Node] | None = None  # f(x) in terms of other entries
    derivative: Callable[[Node, Node], Node] | None = None  # of f(x), from x and the derivative of x
    interval: str = ""  # its name in algebra.numeric.intervals
    numpy: str = ""
    scipy: str = ""  # its name in scipy.special, if NumPy lacks it
    sympy: str = ""
    is_a_letter: bool = False  # which has other meanings, so that ``normal.with_normal`` finds it, and not the parser
    takes_angle: bool = False
    is_exponential: bool = False  # working it out for a large argument takes too many digits


def _of(name: str, x: Node) -> Node:
    return Function(name, (x,))


def _exponentials(x: Node) -> tuple[Node, Node]:
    return _of("exp", x), _of("exp", Negative(x))


def _normal_density(x: Node) -> Node:
    return Quotient(_of("exp", Negative(Quotient(Power(x, TWO), TWO))), _of("sqrt", Product((TWO, Constant("pi")))))


ELEMENTARY = {
    "ln": Elementary(derivative=lambda x, dx: Quotient(dx, x), interval="log", numpy="log", sympy="log"),
    "exp": Elementary(
        derivative=lambda x, dx: Product((_of("exp", x), dx)),
        interval="exp",
        numpy="exp",
        sympy="exp",
        is_exponential=True,
    ),
    "sin": Elementary(
        derivative=lambda x, dx: Product((_of("cos", x), dx)),
        interval="sin",
        numpy="sin",
        sympy="sin",
        takes_angle=True,
    ),
    "cos": Elementary(
        derivative=lambda x, dx: Negative(Product((_of("sin", x), dx))),
        interval="cos",
        numpy="cos",
        sympy="cos",
        takes_angle=True,
    ),
    "log": Elementary(lambda x: _of("ln", x), sympy="log"),
    "sqrt": Elementary(lambda x: Power(x, HALF)),
    "tan": Elementary(lambda x: Quotient(_of("sin", x), _of("cos", x)), sympy="tan", takes_angle=True),
    "sinh": Elementary(lambda x: Quotient(difference(*_exponentials(x)), TWO), sympy="sinh", is_exponential=True),
    "cosh": Elementary(lambda x: Quotient(Sum(_exponentials(x)), TWO), sympy="cosh", is_exponential=True),
    "tanh": Elementary(
        lambda x: Quotient(difference(*_exponentials(x)), Sum(_exponentials(x))), numpy="tanh", sympy="tanh"
    ),
    "logit": Elementary(lambda x: _of("ln", Quotient(x, difference(ONE, x)))),
    "expit": Elementary(lambda x: Quotient(ONE, Sum((ONE, _of("exp", Negative(x))))), is_exponential=True),
    "Phi": Elementary(
        derivative=lambda x, dx: Product((_of("phi", x), dx)),
        interval="normal_cdf",
        scipy="ndtr",
        sympy="Phi",
        is_a_letter=True,
    ),
    "phi": Elementary(_normal_density, sympy="phi", is_a_letter=True),
    "probit": Elementary(
        derivative=lambda x, dx: Quotient(dx, _of("phi", _of("probit", x))),
        interval="normal_quantile",
        scipy="ndtri",
        sympy="probit",
    ),
}
OF_ANGLES = frozenset(name for name, entry in ELEMENTARY.items() if entry.takes_angle)


def in_floats(name: str) -> Any:
    """The version of a function that works on arrays of floats, or None if it has only a definition."""
    entry = ELEMENTARY.get(name, Elementary())
    if entry.scipy:
        return getattr(import_module("scipy.special"), entry.scipy)
    return getattr(import_module("numpy"), entry.numpy) if entry.numpy else None


def defined(node: Function) -> Node | None:
    """A function in terms of others, such as sin(x)/cos(x) for tan(x), or None if it has no definition."""
    x, *base = node.arguments
    if node.name == "log" and base:
        return Quotient(_of("ln", x), _of("ln", *base))
    entry = ELEMENTARY.get(node.name)
    return entry.definition(x) if entry and entry.definition else None
