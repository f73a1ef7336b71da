"""Linear algebra in Python's fractions, which shares no code with symreg."""

from fractions import Fraction


def dot(first, second):
    return sum((a * b for a, b in zip(first, second, strict=True)), Fraction(0))


def times(matrix, vector):
    return [dot(row, vector) for row in matrix]


def inverse(matrix):
    """That of a positive definite matrix, by Gauss and Jordan."""
    count = len(matrix)
    rows = [[*map(Fraction, row), *(Fraction(j == k) for k in range(count))] for j, row in enumerate(matrix)]
    for k in range(count):
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return [row[count:] for row in rows]
