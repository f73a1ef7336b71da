"""Draw values and distributions that meet some assumptions and, as far as chance allows, no others."""

import itertools
import math
from fractions import Fraction

import numpy as np

from differential.claims import X, Y, cov, mean, sd, var
from differential.expressions import Evaluator, add, inverse, multiply, name, subtract

VALUES = [Fraction(sixths, 6) for sixths in (-48, -18, -12, -6, -3, -2, 0, 2, 3, 6, 9, 12, 18, 24, 42)]
SCALARS = ("a", "b", "p", "x", "y", "sigma", "mu", "s")


def _matrix(draw, height, width):
    return np.array([[Fraction(draw.randint(-5, 5)) for _ in range(width)] for _ in range(height)])


def unit(size):
    return np.array([[Fraction(j == k) for k in range(size)] for j in range(size)])


def _square(draw, letter, said, size):
    matrix, first, second = _matrix(draw, size, size), _matrix(draw, size, 1), _matrix(draw, size, 1)
    is_symmetric = f"{letter} is symmetric" in said
    if f"{letter} is idempotent" in said:
        second = first if is_symmetric else second
        return first @ second.T * inverse((second.T @ first)[0, 0])
    if f"{letter} is orthogonal" in said:
        mirror, skew = unit(size) - 2 * first @ first.T * inverse((first.T @ first)[0, 0]), matrix - matrix.T
        return mirror if is_symmetric else (unit(size) - skew) @ inverse(unit(size) + skew)
    return matrix + matrix.T if is_symmetric else matrix


def _table(draw, variables, make, outcomes=(2, 4)):
    """Some variables that depend on each other in no particular way."""
    weights = [draw.randint(1, 4) for _ in range(draw.randint(*outcomes))]
    return [(Fraction(weight, sum(weights)), {own: make(own) for own in variables}) for weight in weights]


def _joined(*tables):
    rows = itertools.product(*tables)
    return [(math.prod(p for p, _ in row), {k: x for _, own in row for k, x in own.items()}) for row in rows]


def moment(world, node):
    return Evaluator(world).values(node)[0]


def _changed(world, variable, change):
    return [(p, {**own, variable: change(own)}) for p, own in world]


def _with_mean(world, variable, centre):
    shift = subtract(centre, moment(world, mean(name(variable))))
    return _changed(world, variable, lambda own: add(own[variable], shift))


def _with_spread(world, variable, spread):
    scale = multiply(spread, inverse(moment(world, sd(name(variable)))))
    return _changed(world, variable, lambda own: multiply(own[variable], scale))


def _moments(draw, said, fixed):
    def make(variable):
        if f"{variable} is binary" in said:
            return Fraction(draw.randint(0, 1))
        return Fraction(draw.randint(1 if f"{variable} > 0" in said else -3, 4), draw.choice([1, 1, 2]))

    apart = {"Y": "X and Y are independent" in said, "Z": "Z and X are independent" in said}
    groups = [["X", *(own for own in apart if not apart[own])], [own for own in apart if apart[own]]]
    world = _joined([(1, fixed)], *(_table(draw, group, make, (3, 5)) for group in groups if group))
    if "X and Y are uncorrelated" in said:
        slope = multiply(moment(world, cov(X, Y)), inverse(moment(world, var(X))))
        world = _changed(world, "Y", lambda own: own["Y"] - slope * own["X"])
    if "E(Y) = 0" in said:
        world = _with_mean(world, "Y", Fraction(0))
    if "X is binary" in said:  # it cannot be moved, so the symbols follow it
        own = {"mu": moment(world, mean(X))} if {"E(X) = mu", "X has mean mu"} & said else {}
        own |= {"s": moment(world, sd(X)) * draw.choice([1, -1])} if "Var(X) = s^2" in said else {}
        return [(p, values | own) for p, values in world]
    if "Var(X) = s^2" in said:
        world = _with_spread(world, "X", fixed["s"] or inverse(fixed["s"]))
    for variable in "XYZ":
        if {f"E({variable}) = mu", f"{variable} has mean mu"} & said:
            world = _with_mean(world, variable, fixed["mu"])
    return world


def _samples(draw, said, fixed):
    size = int(fixed["n"])
    errors, predictors = ([f"{letter}_{k + 1}" for k in range(size)] for letter in ("epsilon", "x"))
    loose = [] if "x is fixed" in said else predictors
    groups = [[own] for own in errors] if "the errors are independent" in said else [errors]
    groups[0] = groups[0] + loose
    world = _joined([(1, fixed)], *(_table(draw, own, lambda _: draw.choice(VALUES), (2, 3)) for own in groups))
    for k, error in enumerate(errors, 1):
        if "the errors have variance sigma^2" in said:
            world = _with_spread(world, error, fixed["sigma"])
        elif {"Var(epsilon_i) = sigma_i^2", "the errors have variance sigma_i^2"} & said:
            world = _with_spread(world, error, fixed[f"sigma_{k}"])
        if "the errors have mean 0" in said:
            world = _with_mean(world, error, Fraction(0))
    return world


def drawn(draw, family, said, point):
    """A world with the values in ``point``. Conditions on signs are left to chance. May raise NoValue."""
    sizes = {"numbers": [1, 2, 3, 4, 5], "samples": [2, 3]}.get(family, [1, 2, 3, 4])
    fixed = {own: draw.choice(VALUES) for own in SCALARS} | {"n": Fraction(draw.choice(sizes))}
    positive = [value for value in VALUES if value > 0]
    for letter, k in itertools.product(("x", "y", "c", "sigma"), range(1, 6)):
        fixed[f"{letter}_{k}"] = draw.choice(positive if f"{letter}_i > 0" in said or draw.random() < 0.4 else VALUES)
    if family in ("matrices", "vectors"):
        size = next((len(value) for value in point.values() if np.ndim(value) == 2), draw.randint(2, 3))
        fixed |= {letter: _square(draw, letter, said, size) for letter in "ABC"}
        fixed |= {"u": _matrix(draw, size, 1), "v": _matrix(draw, size, 1), "I": unit(size)}
        if any(np.ndim(point.get(letter, [])) == 0 for letter in "ABC"):  # matrices of order 1
            fixed |= {letter: Fraction(1) for letter in "ABCIuv"}
        elif "A B = B A" in said and draw.random() < 0.8:
            own, other = ("B", "A") if "A is idempotent" in said else ("A", "B")
            fixed[own] = fixed[other] @ fixed[other] * draw.randint(0, 2) + unit(size)
    fixed |= point
    if family == "vectors":
        groups = ["u", "v"] if "u and v are independent" in said else ["uv"]
        return _joined([(1, fixed)], *(_table(draw, own, lambda _: _matrix(draw, size, 1)) for own in groups))
    if family in ("moments", "samples"):
        return (_moments if family == "moments" else _samples)(draw, said, fixed)
    return [(Fraction(1), fixed)]
