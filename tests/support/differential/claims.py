"""Generate claims: a law, true or only often believed, filled with random parts and sometimes changed in one place."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from differential.expressions import E, name, number

sqrt, log, exp, size, largest, least, trace, inverse = (
    partial(E, kind) for kind in ("sqrt", "log", "exp", "abs", "max", "min", "tr", "inverse")
)
mean, var, cov, sd, corr = (partial(E, kind) for kind in ("E", "Var", "Cov", "SD", "Corr"))
mean_given, var_given = partial(E, "E|"), partial(E, "Var|")
a, b, n, p, x, y, sigma, xbar, X, Y, Z = map(name, ["a", "b", "n", "p", "x", "y", "sigma", "xbar", "X", "Y", "Z"])
x_i, y_i, c_i, error = map(name, ("x_i", "y_i", "c_i", "epsilon_i"))
A, B, C, u, v, identity = map(name, "ABCuvI")
third, half = number(Fraction(1, 3)), number(Fraction(1, 2))


def over(body, index="i"):
    return E("sum", body, index)


def times(body):
    return E("product", body, "i")


def at_j(node):
    if node[0] == "name":
        return name(node[1].replace("_i", "_j"))
    return E(node[0], *(at_j(part) if isinstance(part, E) else part for part in node[1:]))


@dataclass(frozen=True)
class Claim:
    family: str
    left: E
    right: E
    given: tuple


def _scalar(draw, leaves, depth):
    if depth <= 0 or draw.random() < 0.3:
        return draw.choice(leaves)
    f, g, k = _scalar(draw, leaves, depth - 1), _scalar(draw, leaves, depth - 1), draw.randint(1, 3)
    forms = [f + g, f - g, f * g, f / g, f + k, k - f, k * f, -f, f**2, f**3]
    return draw.choice([*forms, *forms, size(f), sqrt(f), log(f), exp(f), f**third, largest(f, g)])


def _linear(draw, leaves, constants):
    f, g, c, d = draw.choice(leaves), draw.choice(leaves), draw.choice(constants), draw.choice(constants)
    return draw.choice([f, f, f, c * f, c * f + d, f + g, f - g, c * f + d * g, f * g, f**2, -f, (f - c) / 2])


def numbers(draw):
    f, g = (_scalar(draw, [x, x, y, a, sigma], draw.randint(0, 2)) for _ in range(2))
    r, s = (draw.choice([p, b, n, number(2), number(3), third, half, 1 / p, 2 * p, p + 1, -p, 2 * third]) for _ in "rs")
    laws = [
        ((f**r) ** s, f ** (r * s)),
        ((f**r) ** (1 / r), f),
        ((f**r) ** (1 / r), size(f)),
        (f**r * f**s, f ** (r + s)),
        ((f * g) ** r, f**r * g**r),
        ((f / g) ** r, f**r / g**r),
        ((-f) ** r, -(f**r)),
        (size(f**r), size(f) ** r),
        (size(f**r), f**r),
        (f**r, exp(r * log(size(f)))),
        (sqrt(f**2), f),
        (sqrt(f**2), size(f)),
        (sqrt(f**2 * g), f * sqrt(g)),
        (sqrt(f * g), sqrt(f) * sqrt(g)),
        (sqrt(f**2 / n), f / sqrt(n)),
        (sqrt(f) ** 2, f),
        (log(f * g), log(f) + log(g)),
        (log(f**2), 2 * log(f)),
        (log(f**r), r * log(size(f))),
        (log(f + g), log(f) + log(g)),
        (exp(log(f)), size(f)),
        (exp(f + g), exp(f) * exp(g)),
        (size(f * g), size(f) * size(g)),
        (size(f + g), size(f) + size(g)),
        (size(f / g), size(f) / g),
        (largest(f, g), (f + g + size(f - g)) / 2),
        (largest(f, g) * least(f, g), f * g),
        (largest(a * f, a * g), a * largest(f, g)),
        ((f + g) ** 2, f**2 + 2 * f * g + g**2),
        (1 / f + 1 / g, (f + g) / (f * g)),
    ]
    return laws, ["x > 0", "x < 0", "y > 0", "x > y", "a > 0", "p > 1", "sigma < 0"]


def sums(draw):
    f, g = (_scalar(draw, [x_i, x_i, y_i, a], draw.randint(0, 1)) for _ in range(2))
    r = draw.choice([p, number(3), third, number(2)])
    laws = [
        (over(f + g), over(f) + over(g)),
        (over(a * f + b), a * over(f) + n * b),
        (over(f * g), over(f) * over(g)),
        (over(over(f * at_j(g), "j")), over(f) * over(g)),
        (over(over((f - at_j(f)) ** 2, "j")), 2 * n * over(f**2) - 2 * over(f) ** 2),
        (over((x_i - xbar) * f), over(x_i * f) - xbar * over(f)),
        (over((x_i - xbar) ** 2), over(x_i**2) - n * xbar**2),
        (over(size(f)), size(over(f))),
        (over(size(a * f)), a * over(size(f))),
        (over(sqrt(f**2)), over(f)),
        (over(sqrt(f**2)), over(size(f))),
        (over((f**r) ** (1 / r)), over(size(f))),
        (over(log(f**2)), 2 * over(log(size(f)))),
        (over(log(f * g)) + over(size(f)), over(log(f * g)) + over(f)),
        (over(sqrt(f * g)) + over(size(g)), over(sqrt(f * g)) + over(g)),
        (over(largest(f, g)), largest(over(f), over(g))),
        (log(times(f)), over(log(size(f)))),
        (times(a * f), a**n * times(f)),
        (times(a * f), size(a) ** n * times(f)),
        (times(exp(f)), exp(over(f))),
        (times(f**2), times(f) ** 2),
        (sqrt(times(f**2)), times(f)),
        (size(times(f)), times(f)),
        (times(a**f), a ** over(f)),
    ]
    return laws, ["a > 0", "x_i > 0", "a < 0"]


def matrices(draw):
    def part():
        f, g = draw.choice([A, B, C]), draw.choice([A, B, C])
        return draw.choice([f, f, f, f, f.T, f * g, f + g, 2 * f, inverse(f), identity - f])

    f, g, h = part(), part(), part()
    laws = [
        ((f * g).T, g.T * f.T),
        ((f * g).T, f.T * g.T),
        ((f * g).T, g * f),
        (inverse(f * g), inverse(g) * inverse(f)),
        (inverse(f + g), inverse(f) + inverse(g)),
        (inverse(f).T, inverse(f.T)),
        (inverse(f), f.T),
        (f * g, g * f),
        ((f + g) ** 2, f**2 + 2 * f * g + g**2),
        ((f + g) * (f - g), f**2 - f * g + g * f - g**2),
        (f * f * g, f * g),
        (f.T * f * g, g),
        (f * inverse(f.T * f) * f.T * f, f),
        (trace(f * g * h), trace(h * f * g)),
        (trace(f * g * h), trace(g * f * h)),
        (trace(f * g), trace(f) * trace(g)),
        (u.T * f * v, v.T * f.T * u),
        (u.T * f * v, v.T * f * u),
        (u.T * f * u, trace(f * u * u.T)),
        ((u - f * v).T * (u - f * v), u.T * u - 2 * u.T * f * v + v.T * f.T * f * v),
    ]
    return laws, ["A is symmetric", "B is symmetric", "A is idempotent", "B is orthogonal", "A B = B A"]


def moments(draw):
    f, g, h = (_linear(draw, [X, X, Y, Z], [a, b, number(2), number(-3)]) for _ in range(3))
    bent = draw.choice([size(f), exp(f), 1 / f, sqrt(f), largest(f, g), log(f)])
    laws = [
        (mean(f + g), mean(f) + mean(g)),
        (mean(f * g), mean(f) * mean(g)),
        (mean(f * g), mean(f) * mean(g) + cov(f, g)),
        (var(f), mean(f**2) - mean(f) ** 2),
        (var(f), mean((f - mean(f)) ** 2)),
        (var(f), mean(f) * (1 - mean(f))),
        (var(a * f + b), a**2 * var(f)),
        (var(f + g), var(f) + var(g)),
        (var(f - g), var(f) + var(g) - 2 * cov(f, g)),
        (cov(f + g, h), cov(f, h) + cov(h, g)),
        (var(X * Y), var(X) * var(Y) + var(X) * mean(Y) ** 2 + var(Y) * mean(X) ** 2),
        (mean((X - mean(X)) ** 3), mean(X**3) - 3 * mean(X) * var(X) - mean(X) ** 3),
        (sd(a * f + b), size(a) * sd(f)),
        (sd(a * f), a * sd(f)),
        (sd(f + g), sd(f) + sd(g)),
        (corr(a * f, g), corr(f, g)),
        (corr(f, g) * sd(f) * sd(g), cov(f, g)),
        (mean(size(f)), size(mean(f))),
        (var(size(f)), var(f)),
        (mean(largest(f, g)) * mean(least(f, g)), mean(f) * mean(g)),
        (var(bent + g), var(bent) + var(g) + 2 * cov(bent, g)),
        (mean(bent * Z), mean(bent) * mean(Z)),
        (mean(mean_given(f, Z)), mean(f)),
        (var(f), mean(var_given(f, Z)) + var(mean_given(f, Z))),
        (mean_given(Z * f, Z), Z * mean_given(f, Z)),
        (mean_given(f, Z), mean(f)),
        (cov(Z, mean_given(f, Z)), cov(Z, f)),
        (var(a * X + b), a**2 * name("s") ** 2),
        (mean(X**2), name("s") ** 2 + name("mu") ** 2),
        (mean((X - name("mu")) ** 2), var(X)),
    ]
    facts = ["X and Y are independent", "X and Y are uncorrelated", "X is binary", "E(X) = mu", "Var(X) = s^2"]
    return laws, [*facts, "E(Y) = 0", "Z is independent of X", "Y > 0"]


def samples(draw):
    f, g = (draw.choice([c_i, x_i, number(1), x_i - xbar, a * c_i]) for _ in range(2))
    noise, line = over(f * error), a + b * x_i + error
    laws = [
        (mean(noise), number(0)),
        (mean(over(f * line)), over(f * (a + b * x_i))),
        (var(noise), sigma**2 * over(f**2)),
        (var(noise), sigma**2 * over(f) ** 2),
        (var(noise), over(f**2 * var(error))),
        (var(noise), over(f**2 * name("sigma_i") ** 2)),
        (var(noise), over(over(f * at_j(f) * cov(error, at_j(error)), "j"))),
        (cov(noise, over(g * line)), sigma**2 * over(f * g)),
        (mean(noise**2), sigma**2 * over(f**2)),
        (mean(over((error - name("epsilonbar")) ** 2)), (n - 1) * sigma**2),
        (var(name("epsilonbar")), sigma**2 / n),
        (over(over(cov(error, at_j(error)), "j")), over(var(error))),
    ]
    return laws, [
        "Var(epsilon_i) = sigma_i^2",
        "x is random",
        "the errors are correlated",
        "x is correlated with epsilon",
    ]


def vectors(draw):
    f, g = (draw.choice([u, v, A * u, u + v, B * v - u, 2 * u]) for _ in range(2))
    laws = [
        (mean(A * f + g), A * mean(f) + mean(g)),
        (var(A * f), A * var(f) * A.T),
        (var(A * f), A * var(f) * A),
        (var(f + g), var(f) + var(g) + 2 * cov(f, g)),
        (var(f + g), var(f) + var(g) + cov(f, g) + cov(g, f)),
        (var(f + g), var(f) + var(g)),
        (cov(f, g), cov(g, f)),
        (cov(A * f, B * g), A * cov(g, f).T * B.T),
        (mean(f * g.T), cov(f, g) + mean(f) * mean(g).T),
        (mean(f.T * A * g), trace(A * cov(g, f)) + mean(f).T * A * mean(g)),
        (mean(f.T * A * g), trace(A * cov(f, g)) + mean(f).T * A * mean(g)),
        (var(f), mean((f - mean(f)) * (f - mean(f)).T)),
    ]
    return laws, ["A is symmetric", "u and v are independent"]


FAMILIES = [numbers] * 8 + [sums] * 3 + [matrices] * 3 + [moments] * 4 + [samples, vectors]
ALWAYS = {
    "matrices": ("A, B, C are matrices", "u, v are vectors"),
    "vectors": ("A, B are fixed matrices", "u, v are random vectors"),
}


def _changes(node):
    """Each expression that differs in one sign or one number."""
    kind, *parts = node
    if kind in ("+", "-"):
        yield E("-" if kind == "+" else "+", *parts)
    elif kind == "number" and parts[0].denominator == 1:
        yield number(parts[0] + 1)
    elif kind in ("negative", "abs", "transpose"):
        yield parts[0]
    for at, part in enumerate(parts):
        for changed in _changes(part) if isinstance(part, E) else ():
            yield E(kind, *parts[:at], changed, *parts[at + 1 :])


def claim(seed):
    draw = random.Random(seed)
    family = draw.choice(FAMILIES)
    laws, optional = family(draw)
    left, right = draw.choice(laws)
    if draw.random() < 0.25 and (changes := list(_changes(right))):
        right = draw.choice(changes)
    given = draw.sample(optional, draw.choice([0, 0, 1, 1, 2]))
    if {"x > 0", "x < 0"} <= set(given) or {"a > 0", "a < 0"} <= set(given):
        given = given[:1]
    return Claim(family.__name__, left, right, (*ALWAYS.get(family.__name__, ()), *given))
