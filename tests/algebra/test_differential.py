"""A sample of the generated claims; benchmarks/differential.py runs many more."""

import pytest
from differential import claims, judging
from differential.expressions import name

BATCH = 100


@pytest.mark.parametrize("first", range(0, 6 * BATCH, BATCH))
def test_an_independent_evaluator_agrees_with_every_verdict(first):
    _, verdicts, faults = zip(*map(judging.tried, range(first, first + BATCH)), strict=True)
    assert [fault for fault in faults if fault] == []
    assert verdicts.count("exact") > BATCH / 4 and verdicts.count("wrong") > BATCH / 4


@pytest.mark.parametrize(
    ("family", "left", "right", "needed"),
    [
        ("numbers", claims.sqrt(claims.x**2), claims.x, "x > 0"),
        ("sums", claims.over(claims.size(claims.x_i)), claims.over(claims.x_i), "x_i > 0"),
        ("matrices", claims.A.T, claims.A, "A is symmetric"),
        ("moments", claims.var(claims.X + claims.Y), claims.var(claims.X - claims.Y), "X and Y are independent"),
        (
            "samples",
            claims.var(claims.over(claims.error)),
            claims.over(claims.var(name("epsilon_i"))),
            "the errors are independent",
        ),
    ],
)
def test_the_evaluator_notices_a_hidden_assumption(family, left, right, needed):
    claim = claims.Claim(family, left, right, ())
    without, under = (list(judging.failures(claim, said, {}, 20, seed=0)) for said in (set(), {needed}))
    assert any(without) and under and not any(under)
