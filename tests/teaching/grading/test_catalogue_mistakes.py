"""The mistakes that the catalogue lists, carried through the working of a result."""

from math import exp, log, sqrt

import pytest

from symreg import Model, from_summary, work_out
from symreg.teaching.grading.mistakes import mistakes_of
from symreg.teaching.grading.rounding import value_of

LINE = from_summary(n=12, xbar=2, ybar=5, sxx=10, sxy=20, syy=80)  # the slope is 2, SSE 40 and MSE 4
LOGIT = Model("logit(p) = -2 + 0.5 x")


@pytest.mark.parametrize(
    ("result", "name", "value"),
    [
        (work_out("r_squared", sse=120, sst=600), "this is the unexplained share", 0.2),
        (LINE.coefficient("x").standard_error, "the root is left out", 0.4),
        (LINE.coefficient("x").standard_error, "n stands for df", sqrt(40 / 12 / 10)),
        (LINE.coefficient("x").confidence_limits().high, "z stands for t", 2 + 1.959964 * sqrt(0.4)),
        (LOGIT.odds_ratio("x"), "this is its logarithm", log(exp(0.5))),
        (LOGIT.odds_ratio("x", step=3), "the ratio is multiplied by the step", 3 * exp(0.5)),
        (LOGIT.original_scale().predict(x=2), "these are the odds", exp(-1)),
    ],
)
def test_a_mistake_has_the_value_that_it_leads_to(result, name, value):
    found = {each.name: float(value_of(each.answer)) for each in mistakes_of(result._worked)}
    assert found[name] == pytest.approx(value)
