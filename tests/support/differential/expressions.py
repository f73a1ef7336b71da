"""Expressions as nested tuples: their text, and their value over a finite distribution.

A world is a list of (probability, values by name). Numbers are fractions until a root or a logarithm makes them floats
of 50 digits. A matrix is a NumPy array of fractions.
"""

from fractions import Fraction

import mpmath
import numpy as np
import sympy

MP = mpmath.mp.clone()
MP.dps = 50
LARGEST_LOG = 20_000
NOISE = MP.mpf(10) ** -30


class NoValue(Exception):
    pass


class E(tuple):
    """An expression, built with Python's operators."""

    def __new__(cls, *parts):
        return super().__new__(
            cls, (E("number", Fraction(p)) if at and type(p) is int else p for at, p in enumerate(parts))
        )

    def __getnewargs__(self):
        return tuple(self)

    def __add__(self, other):
        return E("+", self, other)

    def __radd__(self, other):
        return E("+", other, self)

    def __sub__(self, other):
        return E("-", self, other)

    def __rsub__(self, other):
        return E("-", other, self)

    def __mul__(self, other):
        return E("*", self, other)

    def __rmul__(self, other):
        return E("*", other, self)

    def __truediv__(self, other):
        return E("/", self, other)

    def __rtruediv__(self, other):
        return E("/", other, self)

    def __pow__(self, other):
        return E("^", self, other)

    def __neg__(self):
        return E("negative", self)

    @property
    def T(self):
        return E("transpose", self)


def name(text):
    return E("name", text)


def number(value):
    return E("number", Fraction(value))


def names(node):
    if node[0] == "name":
        return {node[1]}
    return set().union(*(names(part) for part in node[1:] if isinstance(part, E)))


def text(node):
    kind, *parts = node
    if kind in ("name", "number"):
        return str(parts[0]) if kind == "name" or (parts[0] >= 0 and parts[0].denominator == 1) else f"({parts[0]})"
    own = [text(part) if isinstance(part, E) else part for part in parts]
    if kind in "+-*/":
        return f"({own[0]} {kind} {own[1]})"
    if kind.endswith("|"):
        return f"{kind[:-1]}({', '.join(own[:-1])} | {own[-1]})"
    forms = {
        "^": "({})^({})",
        "negative": "(-{})",
        "transpose": "({})^T",
        "inverse": "({})^(-1)",
        "sum": "(Σ_{{{1}=1}}^n ({0}))",
        "product": "(∏_{{{1}=1}}^n ({0}))",
    }
    return forms[kind].format(*own) if kind in forms else f"{kind}({', '.join(own)})"


def real(value):
    return MP.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def is_matrix(value):
    return isinstance(value, np.ndarray)


def _alike(a, b):
    return (a, b) if isinstance(a, Fraction) and isinstance(b, Fraction) else (real(a), real(b))


def add(a, b):
    if is_matrix(a) or is_matrix(b):
        if np.shape(a) != np.shape(b):
            raise NoValue
        return a + b
    a, b = _alike(a, b)
    return Fraction(0) if abs(real(a + b)) <= NOISE * abs(real(a)) and not isinstance(a, Fraction) else a + b


def multiply(a, b):
    if not (is_matrix(a) and is_matrix(b)):
        a, b = (a, b) if is_matrix(a) or is_matrix(b) else _alike(a, b)
        return a * b
    if a.shape[1] != b.shape[0]:
        raise NoValue
    return (a @ b)[0, 0] if (a.shape[0], b.shape[1]) == (1, 1) else a @ b


def subtract(a, b):
    return add(a, multiply(Fraction(-1), b))


def transpose(value):
    return value.T if is_matrix(value) else value


def inverse(value):
    if not is_matrix(value):
        if value == 0:
            raise NoValue
        return 1 / value
    matrix = sympy.Matrix(value.tolist()).to_DM().to_field()
    if value.shape[0] != value.shape[1] or matrix.det() == 0:
        raise NoValue
    return np.array([[Fraction(int(own.p), int(own.q)) for own in row] for row in matrix.inv().to_Matrix().tolist()])


def power(base, exponent, *, is_fraction=True):
    """A negative number has whole powers, and odd roots where the exponent is written as a fraction."""
    if is_matrix(base):
        return base if exponent == 1 else multiply(base, power(base, exponent - 1))
    if (base == 0 and exponent <= 0) or (base and abs(real(exponent) * MP.log(abs(real(base)))) > LARGEST_LOG):
        raise NoValue
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        base = base if abs(exponent) < 1000 else real(base)
        return base ** int(exponent)
    if base >= 0:
        size = MP.power(real(base), real(exponent))
        guess = Fraction(str(MP.nstr(size, 20))).limit_denominator(1000) if 1e-3 < size < 1e9 else Fraction(0)
        return guess if abs(real(guess) - size) <= NOISE * size else size
    if not (is_fraction and isinstance(exponent, Fraction) and exponent.denominator % 2):
        raise NoValue
    return multiply(Fraction((-1) ** (exponent.numerator % 2)), power(-base, exponent))


def _has_fraction(node):
    if node[0] == "number":
        return node[1].denominator > 1
    return node[0] == "/" or any(_has_fraction(part) for part in node[1:] if isinstance(part, E))


def total(values):
    first, *others = values
    for other in others:
        first = add(first, other)
    return first


def _log(value):
    if value <= 0:
        raise NoValue
    return Fraction(0) if abs(real(value) - 1) < NOISE else MP.log(real(value))


def _exp(value):
    if abs(value) > LARGEST_LOG:
        raise NoValue
    return MP.exp(real(value)) if value else Fraction(1)


_FUNCTIONS = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": lambda a, b: multiply(a, inverse(b)),
    "negative": lambda a: -a,
    "transpose": transpose,
    "inverse": inverse,
    "tr": lambda a: a if not is_matrix(a) else a.trace() if len(a) == len(a.T) else _no_value(),
    "abs": abs,
    "sqrt": lambda a: power(a, Fraction(1, 2)),
    "log": _log,
    "exp": _exp,
    "max": lambda a, b: max(a, b, key=real),
    "min": lambda a, b: min(a, b, key=real),
}


def _no_value():
    raise NoValue


class Evaluator:
    def __init__(self, world):
        self.world, self.known = world, {}

    def values(self, node):
        return [self.value(node, own, {}) for _, own in self.world]

    def value(self, node, values, counters):
        kind, *parts = node
        if kind == "number":
            return parts[0]
        if kind == "name":
            stem, _, index = parts[0].partition("_")
            if stem.endswith("bar"):
                size = int(values["n"])
                return total(values[f"{stem[:-3]}_{k + 1}"] for k in range(size)) / size
            return values[f"{stem}_{counters[index]}" if index in counters else parts[0]]
        if kind in ("sum", "product"):
            terms = [self.value(parts[0], values, {**counters, parts[1]: k + 1}) for k in range(int(values["n"]))]
            return total(terms) if kind == "sum" else _product(terms)
        if kind.rstrip("|") in ("E", "Var", "Cov", "SD", "Corr"):
            given = parts.pop()[1] if kind.endswith("|") else None
            key = node, tuple(counters.items()), given and values[given]
            if key not in self.known:
                world = [(p, own) for p, own in self.world if given is None or own[given] == values[given]]
                self.known[key] = self.moment(kind.rstrip("|"), parts, world, counters)
            return self.known[key]
        own = [self.value(part, values, counters) for part in parts]
        return power(*own, is_fraction=_has_fraction(parts[1])) if kind == "^" else _FUNCTIONS[kind](*own)

    def moment(self, kind, parts, world, counters):
        weights = [p / sum(q for q, _ in world) for p, _ in world]

        def mean(column):
            return total(multiply(p, value) for p, value in zip(weights, column, strict=True))

        def covariance(first, second):
            deviations = (
                [subtract(own, centre) for own in each] for each in (first, second) for centre in [mean(each)]
            )
            return mean([multiply(a, transpose(b)) for a, b in zip(*deviations, strict=True)])

        first, second = ([self.value(part, own, counters) for _, own in world] for part in (parts[0], parts[-1]))
        if kind in ("E", "Var", "Cov"):
            return mean(first) if kind == "E" else covariance(first, second)
        spreads = [power(covariance(own, own), Fraction(1, 2)) for own in (first, second)]
        return spreads[0] if kind == "SD" else multiply(covariance(first, second), inverse(multiply(*spreads)))


def _product(values):
    return values[0] if len(values) == 1 else multiply(values[0], _product(values[1:]))


def differ(left, right, world):
    """Whether two expressions differ at some outcome. Raises NoValue if either has none."""
    evaluator = Evaluator(world)
    for a, b in zip(evaluator.values(left), evaluator.values(right), strict=True):
        if is_matrix(a) or is_matrix(b):
            if np.shape(a) != np.shape(b) or (a != b).any():
                return True
        elif abs(real(a) - real(b)) > 10**6 * NOISE * (abs(real(a)) + abs(real(b))):
            return True
    return False
