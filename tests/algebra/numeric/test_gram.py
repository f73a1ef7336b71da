"""Exact solutions and the bounds on them, against elimination in Python's fractions."""

import pickle
import random
from fractions import Fraction

import pytest
from in_fractions import dot, inverse, times

from symreg.algebra.numeric import gram as module
from symreg.algebra.numeric.gram import Gram
from symreg.algebra.numeric.intervals import ends
from symreg.errors import LimitError


def columns_of(kind, draw):
    def column(size=10**17):
        return [Fraction(draw.randrange(-size, size), 10**15) for _ in range(14)]

    if kind == "powers of years":
        return [[Fraction(2000 + at) ** k for at in range(14)] for k in range(8)]
    if kind == "nearly collinear":
        first = column(10**60)
        return [[a + b for a, b in zip(first, column(10), strict=True)] for _ in range(5)]
    if kind == "orthogonal":
        return [[Fraction(2 * (at == k)) for at in range(14)] for k in range(5)]
    return [column(10 ** draw.choice([1, 17, 200] if kind == "of many sizes" else [17])) for _ in range(6)]


def holds(bounds, value, width):
    low, high = ends(bounds)
    return low <= value <= high and high - low <= width


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["plain", "of many sizes", "powers of years", "nearly collinear", "orthogonal"])
def test_bounds_are_narrow_and_hold_the_exact_values(kind, seed, monkeypatch):
    monkeypatch.setattr(module, "_SMALL_COST", -1)
    draw = random.Random(seed)
    columns = columns_of(kind, draw)
    sums = [[dot(u, v) for v in columns] for u in columns]
    gram, expected = Gram.of_sums(sums), inverse(sums)
    v = [Fraction(draw.randint(1, 99), draw.randint(1, 9)) for _ in columns]
    vector, solution = dict(enumerate(v)), times(expected, v)
    square, share = dot(v, solution), Fraction(1, 2**75)
    assert (gram.solved(vector), gram.between(vector, vector)) == (solution, square)
    assert list(map(list, gram.inverse())) == expected

    entries, total = gram.solved_within(vector, 80)
    assert holds(total, square, square * share)
    assert holds(gram.squares_within([vector], 80)[0], square, square * share)
    for j, bounds in enumerate(gram.squares_within(gram.units, 80)):
        assert holds(bounds, expected[j][j], expected[j][j] * share)
        assert holds(entries[j], solution[j], (expected[j][j] + square) * share)
        assert 1 <= gram.most_inflations[j] / (expected[j][j] * sums[j][j]) <= 4
    for count, bounds in enumerate(gram.leading_squares_within(vector)):
        corner = inverse([row[:count] for row in sums[:count]])
        assert holds(bounds, dot(v[:count], times(corner, v[:count])), square * share)

    weights = [Fraction(draw.randint(1, 9), 7) for _ in columns[0]]
    middle = [[dot(u, list(map(Fraction.__mul__, weights, w))) for w in columns] for u in columns]
    sandwich = dot(solution, times(middle, solution))
    assert gram.between(vector, vector, Gram.of_sums(middle)) == sandwich
    assert holds(gram.squares_within([vector], 90, Gram.of_sums(middle))[0], sandwich, sandwich * share)


@pytest.mark.parametrize(
    ("matrix", "is_positive"),
    [([[2, 1], [1, 1]], True), ([[1, 1], [1, 1]], False), ([[0, 1], [1, 0]], False), ([[-1, 0], [0, -1]], False)],
)
def test_a_matrix_is_positive_definite_if_its_leading_minors_are_positive(matrix, is_positive):
    assert Gram.of_sums(matrix).is_positive_definite == is_positive


def test_a_multiple_of_the_trial_prime_is_not_singular():
    assert not Gram.of_sums([[2**61 - 1]]).is_singular


def test_it_pickles_once_it_has_been_used():
    gram = Gram.of_sums([[2, 1], [1, 1]])
    assert gram.solved({0: Fraction(1)}) == [1, -1]
    assert pickle.loads(pickle.dumps(gram)) == gram


def test_a_long_exact_inverse_is_refused():
    whole = tuple(tuple(2**400 * (j == k) + 1 for k in range(150)) for j in range(150))
    with pytest.raises(LimitError, match="would take too long"):
        Gram(whole, (1,) * 150).inverse()
