"""Rows that are drawn from a model."""

import hashlib
from collections import Counter
from decimal import localcontext
from math import log, sqrt

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from symreg import Exercise, Question
from symreg.teaching.exercises.ranges import Dice, Normal
from symreg.teaching.exercises.simulation import column


def test_normal_draws_are_the_polar_method_on_sha256():
    uniforms = (int(hashlib.sha256(f"5 {at}".encode()).hexdigest(), 16) % 10**15 / 1e15 for at in range(100))
    pairs = [(2 * u - 1, 2 * v - 1) for u, v in zip(uniforms, uniforms, strict=True)]
    normals = [w * sqrt(-2 * log(s) / s) for u, v in pairs if (s := u * u + v * v) < 1 for w in (u, v)]
    with localcontext(prec=3):  # a user's own precision changes nothing
        drawn = column(Normal(50, 10, 4), 20, Dice(5))
    assert list(map(float, drawn)) == [round(50 + 10 * z, 4) for z in normals[:20]]


def test_many_rows_have_the_models_coefficients_and_normal_errors():
    coefficients = {"intercept": 1, "log(x)": 0.5, "g_b": -0.3, "log(x) g_b": 0.2}
    data = {"n": 3000, "x": {"from": 1, "to": 50}, "g": {"one_of": ["a", "b"]}, "noise": {"sd": 0.2, "places": 3}}
    exercise = Exercise("log(y) ~ log(x) * g", coefficients=coefficients, data=data, questions=[Question("sigma")])
    rows = exercise.variants()[0].data
    frame = pd.DataFrame({"g": rows["g"], **{name: [log(each) for each in rows[name]] for name in "xy"}})
    theirs = smf.ols("y ~ x * g", frame).fit()
    assert all(abs(theirs.params - [1, -0.3, 0.5, 0.2]) < 4 * theirs.bse)
    assert sqrt(theirs.mse_resid) == pytest.approx(0.2, rel=0.05)
    assert stats.shapiro(theirs.resid).pvalue > 0.001
    assert Counter(rows["g"]) == {"a": 1500, "b": 1500}


def test_a_binary_response_has_the_models_probability():
    data, coefficients = {"n": 2000, "x": {"one_of": [0, 1]}}, {"intercept": 0, "x": 2}
    exercise = Exercise("w ~ x", family="binomial", coefficients=coefficients, data=data, questions=[Question("n")])
    shares = pd.DataFrame(exercise.variants()[0].data).astype(float).groupby("x")["w"].mean()
    assert list(shares) == pytest.approx([0.5, 0.881], abs=0.05)
