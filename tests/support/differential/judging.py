"""Put a claim to the checker, and try its verdict.

An exact step must hold in every world that meets just the assumptions that it names, so a hidden one is a
disagreement too. A counterexample must meet all that was given, and make the sides differ.
"""

import itertools
import random
import re
from collections import defaultdict
from fractions import Fraction
from functools import cache

import numpy as np
import sympy
from sympy.parsing import sympy_parser

from differential import claims, worlds
from differential.expressions import E, NoValue, differ, name, number, text
from symreg import SymregError, check

WORLDS = {"numbers": 60, "sums": 30}
_READING = (*sympy_parser.standard_transformations, sympy_parser.convert_xor, sympy_parser.implicit_multiplication)
_SYMPY = {sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.Abs: "abs", sympy.log: "log", sympy.exp: "exp"}
_SYMPY |= {sympy.Function(own): own for own in ("max", "min", "sqrt", "abs")}
A, B, X, identity = map(name, "ABXI")
_EQUATIONS = {
    "A is symmetric": (A.T, A),
    "B is symmetric": (B.T, B),
    "A is idempotent": (A * A, A),
    "B is orthogonal": (B.T, claims.inverse(B)),
    "A B = B A": (A * B, B * A),
    "X is binary": (X * X, X),
    "E(X) = mu": (claims.mean(X), name("mu")),
    "Var(X) = s^2": (claims.var(X), name("s") ** 2),
    "E(Y) = 0": (claims.mean(claims.Y) + 1, number(1)),
    "X and Y are uncorrelated": (claims.cov(X, claims.Y) + 1, number(1)),
}


@cache
def _read(formula):
    """A side of a condition that the checker has printed, by SymPy's parser."""
    while "|" in formula:
        formula = re.sub(r"\|([^|]*[\w)])\|", r" abs(\1) ", formula, count=1)
    functions = {own: sympy.Function(own) for own in ("max", "min", "sqrt", "abs")}
    return _converted(sympy_parser.parse_expr(formula, functions, _READING, evaluate=False))


def _converted(expr):
    if expr.is_Symbol or expr.is_Rational:
        return name(expr.name) if expr.is_Symbol else number(Fraction(expr.p, expr.q))
    first, *others = map(_converted, expr.args)
    if expr.is_Pow:
        return E("^", first, others[0] / 1)
    for other in others:
        first = E(_SYMPY[expr.func], first, other)
    return first if others else E(_SYMPY[expr.func], first)


def _are_independent(world, first, second):
    joint, margins = defaultdict(Fraction), (defaultdict(Fraction), defaultdict(Fraction))
    for p, values in world:
        pair = str(values[first]), str(values[second])
        joint[pair] += p
        for margin, own in zip(margins, pair, strict=True):
            margin[own] += p
    return all(joint[a, b] == margins[0][a] * margins[1][b] for a, b in itertools.product(*margins))


def meets(world, sentence):
    """Whether a world meets an assumption. Those that every drawn world meets by construction pass."""
    if sentence in _EQUATIONS:
        return not differ(*_EQUATIONS[sentence], world)
    if match := re.fullmatch(r"(\w) and (\w) are independent", sentence):
        return _are_independent(world, *match.groups())
    if match := re.fullmatch(r"(.+) ([<>]) (.+)", sentence):
        gap = (_read(match[1]) - _read(match[3])) * (1 if match[2] == ">" else -1)
        evaluator = worlds.Evaluator(world)
        return all(
            evaluator.value(gap, values, {"i": j + 1, "j": k + 1}) > 0
            for _, values in world
            for j, k in itertools.product(range(int(values["n"]) if "_" in sentence else 1), repeat=2)
        )
    return True


def failures(claim, said, point, count, seed):
    """For each drawn world that meets the assumptions and gives both sides a value, whether they differ."""
    draw = random.Random(seed)
    for _ in range(count):
        try:
            world = worlds.drawn(draw, claim.family, said, point)
            if all(meets(world, sentence) for sentence in said):
                yield differ(claim.left, claim.right, world)
        except NoValue:
            continue


def _is_counterexample(claim, said, found, seed):
    values = {key: _value(value) for key, value in found.items() if key != "probabilities"}
    if "probabilities" not in found:
        # It leaves out the names that do not matter, and the distribution where the assumptions settle every moment.
        return next(failures(claim, said, values, 400, seed), False)
    random_names = [
        key
        for key in values
        if key in ("X", "Y", "Z", "u", "v") or (isinstance(found[key], tuple) and key not in "ABC")
    ]
    fixed = {key: value for key, value in values.items() if key not in random_names}
    spare = worlds.drawn(random.Random(seed), "sums", set(), fixed)[0][1]
    world = [
        (p, spare | {key: _value(found[key][at]) for key in random_names})
        for at, p in enumerate(found["probabilities"])
    ]
    present = set(world[0][1])
    relevant = (own for own in said if set(re.findall(r"\b[A-Zuv]\b", own)) - {"E"} <= present)
    is_distribution = sum(found["probabilities"]) == 1 and min(found["probabilities"]) > 0
    return is_distribution and all(meets(world, own) for own in relevant) and differ(claim.left, claim.right, world)


def _value(value):
    return np.array(value, dtype=object) if isinstance(value, tuple) else value


def tried(seed):
    """The claim's family, its verdict, and what is amiss with that, or None."""
    claim = claims.claim(seed)
    formula = f"{text(claim.left)} = {text(claim.right)}"
    try:
        steps = check(formula, given=claim.given).steps
    except SymregError:
        return claim.family, "refused", None
    if not steps or steps[0].verdict not in ("exact", "wrong"):
        return claim.family, "undecided", None
    (step,) = steps
    said = set(step.assumptions)
    if step.verdict == "exact":
        outcomes = list(failures(claim, said, {}, WORLDS.get(claim.family, 6), seed))
        is_sound, verdict = not any(outcomes), "exact" if outcomes else "exact, but no world was drawn"
    else:
        said |= {own.replace("Z is independent of X", "Z and X are independent") for own in claim.given}
        try:
            is_sound, verdict = _is_counterexample(claim, said, step.counterexample, seed), "wrong"
        except NoValue:
            is_sound, verdict = False, "wrong"
    return (
        claim.family,
        verdict,
        None if is_sound else f"{seed}: {step!r}, given {claim.given}, with {step.assumptions}",
    )
