"""Work a formula out in floating point, at many points and with many small changes, all at once.

A probe takes any formula, by choosing a special case of it: sums are short, a named matrix is a number, a vector whose
entries appear is a short column, a random variable has three outcomes, and an unknown function is an arbitrary one. So
it can refute, and it can suggest what is worth proving, but it proves nothing.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
from symreg.algebra.matrices import roles
from symreg.algebra.matrices.matrix_forms import entry_of
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.algebra.operators import Moment
from symreg.errors import Span
from symreg.notation import elementary, indices, names, printing, tree
from symreg.notation.tree import Node

Values = NDArray[np.float64]  # by point, change, row and column
Changes = Mapping[tuple[type, Span | None], Callable[[Values], Values]]  # to what was written at some places
Counters = Mapping[str, int]

POINTS = 12
_MAX_WORK = 20_000  # nodes
_MAX_POWER = 16  # of a matrix
_NOISE = 1e-10  # what is left of terms that cancel
_RANGES = ((0.1, 0.9), (5.1, 9.0), (1.1, 3.0))
_CHANCES = (0.2, 0.35, 0.45)  # of the outcomes
_OUTCOME = "#"  # counts them
_SPECIAL = {("Gamma", 1): "gamma", ("B", 2): "beta", ("erf", 1): "erf", ("Phi", 1): "ndtr", ("psi", 1): "digamma"}
_DISTRIBUTIONS = frozenset({"N", "Ncal", "t", "Gam", "Gamma", "Bin", "Bet", "Beta", "Poiss", "Poisson"})


@lru_cache(maxsize=4096)
def _drawn(name: str) -> Values:
    """All names are small at the first point, all large at the second, and so on. Later points mix the sizes."""
    generator = random.Random(name)
    ranges = [*_RANGES, *_RANGES, *generator.choices(_RANGES, (3, 2, 1), k=POINTS - 2 * len(_RANGES))]
    return np.array([round(generator.uniform(*own), 3) for own in ranges]).reshape(POINTS, 1, 1, 1)


def _constant(value: float) -> Values:
    return np.full((1, 1, 1, 1), value, dtype=float)


def _is_number(values: Values) -> bool:
    return values.shape[2:] == (1, 1)


def _special(name: str, *arguments: Values) -> Values:
    from scipy import special

    return np.asarray(getattr(special, name)(*arguments))


def total(terms: Collection[Values]) -> Values:
    """A sum that is exactly zero where its terms cancel."""
    whole = reduce(np.add, terms)
    return np.where(abs(whole) < _NOISE * reduce(np.add, map(abs, terms)), 0.0, whole)


def condensed(values: Values) -> Values:
    """One number for a whole matrix, which changes if any entry does."""
    weights = np.sqrt(np.arange(1.0, 1 + values.shape[2] * values.shape[3])).reshape(values.shape[2:])
    return values if _is_number(values) else (values * weights).sum(axis=(2, 3), keepdims=True)


def _product(first: Values, second: Values) -> Values:
    return first * second if _is_number(first) or _is_number(second) else first @ second


def _power(base: Values, exponent: Values, whole: int | None) -> Values:
    if _is_number(base):
        return base**exponent
    if whole is None or abs(whole) > _MAX_POWER:
        raise UndecidedError("it takes a root of a matrix")
    if exponent.size == 1 and exponent.item() == whole:
        return _matrix_power(base, whole)
    powers = np.full(base.shape, np.nan)  # the exponent is among what is changed
    for k in (int(k) for k in np.unique(exponent) if k.is_integer() and abs(k) <= _MAX_POWER):
        powers = np.where(exponent == k, _matrix_power(base, k), powers)
    return powers


def _matrix_power(base: Values, whole: int) -> Values:
    if whole < 0:
        is_regular = (abs(np.linalg.det(base)) > _NOISE)[..., None, None]
        base = np.where(is_regular, np.linalg.inv(np.where(is_regular, base, np.eye(base.shape[2]))), np.nan)
    return np.linalg.matrix_power(base, abs(whole))


def _mean(outcomes: list[Values]) -> Values:
    return total([chance * value for chance, value in zip(_CHANCES, outcomes, strict=True)])


def _covariance(first: list[Values], second: list[Values]) -> Values:
    centres = _mean(first), _mean(second)
    pairs = zip(first, second, strict=True)
    return _mean([total([x, -centres[0]]) * total([y, -centres[1]]).swapaxes(2, 3) for x, y in pairs])


def _is_faithful(call: tree.Call) -> bool:
    """Whether other arguments give another value. Corr(2X, Y) is Corr(X, Y), and P(X < 2) may be P(X < 1.5)."""
    return (call.head, len(call.arguments)) in _SPECIAL or call.head in _DISTRIBUTIONS or call.head.split("_")[0] == "E"


class Probe:
    """``size`` is that of a sample. The names in ``redrawn`` get other values than usual.

    A moment of a name in ``random`` is worked out. Any other is an unknown function.
    """

    def __init__(self, *sides: Node, size: int, redrawn: Collection[str] = (), random: Collection[str] = ()) -> None:
        self.size, self.redrawn, self.random, self.work = size, redrawn, frozenset(random), 0
        self.changes: Changes = {}
        self.is_arbitrary = False  # whether it has met an unknown function
        self.point: dict[str, Values] = {}  # the names met so far
        self.free: dict[int, tuple[Node, set[str]]] = {}  # the indices that each sum depends on
        self.sums: dict[tuple[int, object], Values] = {}
        parts = [part for side in sides for part in tree.walk(side)]
        series = [part for part in parts if isinstance(part, tree.Series)]
        counted = [p for p in parts if isinstance(p, tree.Function) and p.name in ("factorial", "binomial")]
        self.sample = samples.common_size(*sides)
        self.counts = self.counted(counted, series)
        present = tree.names(*sides)
        self.vectors = _vectors(sides, parts)
        if self.vectors:
            self.counts |= dict.fromkeys(map(_stem, tree.names(self.sample)), size)
        self.order = next(filter(str.isalpha, (names.parts(n).subscript for n in present if roles.is_identity(n))), "")

    def counted(self, counted: list[tree.Function], series: list[tree.Series]) -> dict[str, int]:
        """Whole numbers for the letters that must have them, so that the n of 'n choose k' is the larger."""
        uppers = tree.names(*(part.upper for part in series if part.upper))
        lowers = tree.names(*(part.lower for part in series if part.lower))
        counts = {_stem(name): self.size - 2 for name in (*tree.names(*counted), *lowers)}
        counts |= {_stem(name): self.size + 3 for name in tree.names(*counted)[:1] if not {"n", "N"} & counts.keys()}
        is_nested = any(tree.contains(part.body, tree.Series) for part in series)
        counts |= {_stem(name): self.size - 1 - is_nested for name in uppers}
        return counts | {stem: self.size + 3 * bool(counted) for stem in "nN" if stem in counts}

    def values(self, *nodes: Node, changes: Changes | None = None) -> list[Values]:
        """Where a node has no value, it is not finite."""
        self.changes, self.work, self.sums = changes or {}, 0, {}
        try:
            with np.errstate(all="ignore"):
                return [self.of(node, {}) for node in nodes]
        except ValueError:
            raise UndecidedError("the shapes of its matrices do not conform") from None

    def of(self, node: Node, counters: Counters) -> Values:
        self.work += 1
        if self.work > _MAX_WORK:
            raise UndecidedError("it is too long to try")
        change = self.changes.get((type(node), node.span))
        return change(self.unchanged(node, counters)) if change else self.unchanged(node, counters)

    def as_written(self, node: Node, counters: Counters) -> Values:
        """With no change anywhere within it."""
        changes, self.changes = self.changes, {}
        values = self.of(node, counters)
        self.changes = changes
        return values

    def unchanged(self, node: Node, counters: Counters) -> Values:
        match node:
            case tree.Number(value) if value < 10**300:
                return _constant(float(value))
            case tree.Constant("pi" | "e" as name):
                return _constant(getattr(np, name))
            case tree.Name(name):
                return self.variable(name, counters)
            case tree.Series():
                return self.remembered(node, counters)
            case tree.Call(given=()) if operators.moment_of(node) and self.random.intersection(tree.names(node)):
                return self.moment(node, counters)
            case tree.Call() | tree.Derivative() | tree.Indicator() | tree.Cases():
                return self.unknown(node, counters)
            case tree.Function() if definition := elementary.defined(node):
                return self.of(definition, counters)
        return self.operation(node, [self.of(child, counters) for child in node.children])

    def operation(self, node: Node, parts: list[Values]) -> Values:
        match node:
            case tree.Group() | tree.PlusMinus():
                return parts[0]
            case tree.Negative():
                return -parts[0]
            case tree.Percent():
                return parts[0] / 100
            case tree.Sum():
                return total(parts)
            case tree.Product():
                return reduce(_product, parts)
            case tree.Quotient():
                return parts[0] / parts[1]
            case tree.Power(_, exponent):
                return _power(parts[0], parts[1], tree.whole_number(exponent))
            case tree.Transpose():
                return parts[0].swapaxes(2, 3)
            case tree.Matrix() | tree.Tuple() if all(map(_is_number, parts)):
                entries = np.concatenate(np.broadcast_arrays(*parts), axis=3)
                return entries.reshape(*entries.shape[:2], -1, node.columns if isinstance(node, tree.Matrix) else 1)
            case tree.Function("abs") if not _is_number(parts[0]):
                return np.asarray(np.linalg.det(parts[0]))[..., None, None]
            case tree.Function("max" | "min" as name):
                return reduce(np.maximum if name == "max" else np.minimum, parts)
            case tree.Function("factorial"):
                return _special("gamma", parts[0] + 1)
            case tree.Function("binomial"):
                return _special("binom", *parts)
            case tree.Function("abs"):
                return np.abs(parts[0])
            case tree.Function("ln"):
                return np.log(np.where(parts[0] > 0, parts[0], np.nan))  # as -inf, exp would turn it into a value
            case tree.Function(name):
                return np.asarray(elementary.in_floats(name)(parts[0]))
        raise UndecidedError("it holds something that has no value")

    def variable(self, name: str, counters: Counters) -> Values:
        if name in counters:
            return _constant(counters[name])
        if name == "e" or (roles.is_identity(name) and name != "I"):
            return _constant(np.e if name == "e" else 1)
        if name in self.vectors:
            own = [entry_of(name, str(k + 1)) for k in range(self.size)]
            entries = [self.number(entry, is_redrawn=name in self.redrawn) for entry in own]
            return np.ones((1, 1, self.size, 1)) if roles.is_ones(name) else np.concatenate(entries, axis=2)
        value = self.number(_at(name, counters), is_redrawn=name in self.redrawn)
        if name in self.random and _OUTCOME in counters:
            return value * np.sqrt(_drawn(f"{_at(name, counters)}{_OUTCOME}{counters[_OUTCOME]}")[-1:])
        return value

    def number(self, name: str, *, is_redrawn: bool) -> Values:
        count = self.counts.get(_stem(name))
        self.point[name] = _drawn(name + "'" * is_redrawn) if count is None else _constant(count)
        return self.point[name]

    def remembered(self, node: tree.Series, counters: Counters) -> Values:
        """The mean in Σ(x_i - x̄)² is the same in every term."""
        if id(node) not in self.free:
            own = {piece for name in indices.free_names(node) for piece in (name, *indices.pieces(name))}
            self.free[id(node)] = node, own | ({_OUTCOME} if self.random.intersection(tree.names(node)) else set())
        key = id(node), tuple(item for item in counters.items() if item[0] in self.free[id(node)][1])
        if key not in self.sums:
            self.sums[key] = self.series(node, counters)
        return self.sums[key]

    def series(self, node: tree.Series, counters: Counters) -> Values:
        if node.index is None or node.lower is None or node.upper is None:
            raise UndecidedError("the index or the limits of a sum are not known")
        first, last = (float(self.as_written(limit, counters).flat[0]) for limit in (node.lower, node.upper))
        if not (first.is_integer() and last.is_integer() and 0 <= last - first < _MAX_WORK):
            raise UndecidedError("the limits of a sum are not whole numbers")
        terms = [self.of(node.body, {**counters, node.index: k}) for k in range(int(first), int(last) + 1)]
        return total(terms) if node.kind == "sum" else reduce(_product, terms)

    def moment(self, call: tree.Call, counters: Counters) -> Values:
        self.is_arbitrary = True
        outcomes = [{**counters, _OUTCOME: k} for k in range(len(_CHANCES))]
        variables = [[self.of(argument, outcome) for outcome in outcomes] for argument in call.arguments]
        first, last = variables[0], variables[-1]
        match operators.moment_of(call):
            case Moment.MEAN:
                return _mean(first)
            case Moment.VARIANCE | Moment.COVARIANCE:
                return _covariance(first, last)
            case Moment.DEVIATION:
                return np.sqrt(_covariance(first, first))
            case Moment.CORRELATION:
                return _covariance(first, last) / np.sqrt(_covariance(first, first) * _covariance(last, last))
        return self.unknown(call, counters)

    def unknown(self, node: Node, counters: Counters) -> Values:
        if not isinstance(node, tree.Call) or tree.contains(node, tree.Comparison, tree.Dots):
            self.is_arbitrary = True
            return _drawn(printing.text(tree.ungrouped(node)) + "".join(_at(n, counters) for n in tree.names(node)))
        read = self.of if _is_faithful(node) or roles.is_trace(node) else self.as_written
        parts = [read(child, counters) for child in node.children]
        if roles.is_trace(node):
            rows = self.variable(self.order, {}) if self.order and _is_number(parts[0]) else 1
            return np.asarray(np.trace(parts[0], axis1=2, axis2=3)[..., None, None] * rows)
        if (special := _SPECIAL.get((node.head, len(parts)))) and not node.primes:
            return _special(special, *parts)
        self.is_arbitrary = True
        weights = [_drawn(f"{node.head}{node.primes} {at}")[:1] for at in range(len(parts) + 1)]
        terms = [weight * np.arcsinh(condensed(part)) / 2 for weight, part in zip(weights[1:], parts, strict=True)]
        return np.asarray(np.exp(sum(terms, weights[0])))


def _vectors(sides: tuple[Node, ...], parts: list[Node]) -> set[str]:
    """The matrices that cannot be numbers. If X and y were, a fit would leave no residual."""
    present, matrices = tree.names(*sides), roles.certain_matrices(*sides)
    found = {name for name in matrices if roles.is_ones(name) or entry_of(name, "i") in present}
    if any(map(roles.is_ones, matrices)):
        found |= {name for name in matrices if names.parts(name).stem in letters.OBSERVED_VECTORS}
    inverted = [part for part in parts if roles.is_inverse(part) and tree.contains(part, tree.Transpose)]
    if any(names.parts(name).stem == "X" for name in tree.names(*inverted)):
        data = (name for name in present if names.parts(name).stem in ("X", "Y", "y") and not letters.is_mean(name))
        found |= {name for name in data if set(indices.pieces(name)).isdisjoint("ij")}
    return found


@lru_cache(maxsize=4096)
def _stem(name: str) -> str:
    own = names.parts(name)
    return own.stem + "".join(own.accents)


def _at(name: str, counters: Counters) -> str:
    for index, value in counters.items():
        name = indices.renamed(name, index, str(value))
    return name
