"""Only equality holds of a whole just when it holds of every part."""

import pytest

from symreg import check


def matrix(*rows):
    return r"\begin{bmatrix}" + r" \\ ".join(map(str, rows)) + r"\end{bmatrix}"


@pytest.mark.parametrize(
    ("left", "sign", "right", "verdict"),
    [
        (matrix(1, 2, 5), "≠", matrix(1, 3, 5), "exact"),
        (matrix(1, 2, 5), "≠", matrix(1, 2, 5), "wrong"),
        (matrix(1, 2), "≠", matrix(1, 2, 5), "exact"),
        (matrix("x", 1), "≠", matrix("y", 1), "unchecked"),
        (matrix(1, 2), "<", matrix(2, 3), "exact"),
        (matrix(1, 2), "<", matrix(1, 3), "unchecked"),
        (matrix(1, 5), "<", matrix(2, 3), "wrong"),
        (matrix("2 & -1", "-1 & 2"), ">", "0", "unchecked"),  # positive definite
        (matrix("1 & 2", "2 & 1"), ">", "0", "unchecked"),  # indefinite
        ("1 ± 2", "≠", "1 ± 3", "unchecked"),
        ("1 ± 3", "<", "2 ± 4", "unchecked"),
    ],
)
def test_an_inequality_is_about_the_whole(left, sign, right, verdict):
    assert [step.verdict for step in check(f"{left} {sign} {right}").steps] == [verdict]
