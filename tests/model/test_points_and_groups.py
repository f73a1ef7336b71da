"""Turning points, groups and crossings, on models small enough to solve by hand."""

import math

import pytest
import sympy

from symreg import Model, ModelError, Unit, fit

b1, b2, b3, x, z = sympy.symbols("b_1 b_2 b_3 x z")
LINES = Model("y = 1 + 2x + 6D - 1.5 x D", indicators=["D"])
# The lines 1 + x, 5 - x and 3x.
THREE = {"x": [0, 1, 3] * 3, "g": [*"aaabbbccc"], "y": [1, 2, 4, 5, 4, 2, 0, 3, 9]}


def test_the_vertex_of_a_parabola():
    vertex = Model("y = b0 + b1 x + b2 x^2").turning_point()
    assert (vertex.expr, vertex.kind, vertex.in_range) == (-b1 / (2 * b2), None, None)
    assert (vertex.at(b1=3, b2=-0.5), vertex.at(b1=3, b2=-0.5).kind) == (3, "maximum")


@pytest.mark.parametrize(
    ("mean", "expected"),
    [
        ("1 - 4x + x^2", {2: "minimum"}),
        ("x^3 - 3x", {-1: "maximum", 1: "minimum"}),
        ("x^3 - 6x", {-math.sqrt(2): "maximum", math.sqrt(2): "minimum"}),
        ("x^4 - 4x^2", {-math.sqrt(2): "minimum", 0: "maximum", math.sqrt(2): "minimum"}),
        ("x^4", {0: "minimum"}),
        ("x^3", {}),
        ("x^3 + x", {}),
        ("1 + 2x", {}),
        ("4 log(x) - (log(x))^2", {math.exp(2): "maximum"}),
        ("6 sqrt(x) - x", {9: "maximum"}),
        ("6 sqrt(x) + x", {}),
        ("x + 4/x", {-2: "maximum", 2: "minimum"}),
        ("8 log(x) - x^2", {2: "maximum"}),
    ],
)
def test_a_turning_point_is_where_the_slope_changes_sign(mean, expected):
    points = Model(f"y = {mean}").turning_points("x")
    assert [float(point) for point in points] == pytest.approx(list(expected))
    assert [point.kind for point in points] == list(expected.values())


def test_two_turning_points_that_merge_are_neither_maximum_nor_minimum():
    assert [point.at(b1=0).kind for point in Model("y = b1 x + x^3").turning_points("x")] == [None, None]


def test_a_turning_point_may_move_with_another_predictor():
    ridge = Model("y = 2x - x^2 + 4 x z").turning_point("x")
    assert (sympy.expand(ridge.expr), ridge.kind, ridge.at(z=1)) == (1 + 2 * z, "maximum", 3)


def test_a_turning_point_has_its_predictors_unit():
    peak = Model("y = 12 + 3x - 0.5x^2", units={"x": "hours"}).turning_point()
    assert (peak.unit, peak.to("minutes")) == (Unit("hours"), 180)
    assert Model("y = 40T - T^2", units={"T": "°C"}).turning_point().to("°F") == 68


@pytest.mark.parametrize(("xs", "inside"), [([0, 1, 2, 4], True), ([-1, 0, 1, 2], False)])
def test_a_turning_point_knows_whether_the_data_reach_it(xs, inside):
    peak = fit("y ~ x + I(x^2)", {"x": xs, "y": [6 * v - v**2 for v in xs]}, units={"x": "hours"}).turning_point()
    assert (peak, peak.in_range, peak.to("minutes").in_range) == (3, inside, inside)


@pytest.mark.parametrize(("mean", "problem"), [("1 + 2x", "no turning point"), ("x^3 - 3x", "2 turning points")])
def test_the_turning_point_must_be_the_only_one(mean, problem):
    with pytest.raises(ModelError, match=problem):
        Model(f"y = {mean}").turning_point("x")


def test_the_effect_of_an_indicator_is_a_difference():
    assert sympy.expand(Model("y = b0 + b1 x + b2 D + b3 x D").effect("D").expr) == b2 + b3 * x
    assert Model("y = 1 + 2D + 3D^2", indicators=["D"]).effect("D") == 5


def test_an_indicator_is_zero_or_one():
    with pytest.raises(ModelError, match="0 or 1"):
        LINES.predict(x=1, D=2)


def test_each_group_has_its_own_equation():
    assert {level: line.mean for level, line in LINES.groups("D").items()} == {0: 1 + 2 * x, 1: 7 + x / 2}
    lines = fit("y ~ x * g", THREE).groups("g")
    assert {level: line.mean for level, line in lines.items()} == {"a": 1 + x, "b": 5 - x, "c": 3 * x}


def test_two_lines_cross_where_their_gap_is_zero():
    assert Model("y = b0 + b1 x + b2 D + b3 x D").crossing_point("x", between="D").expr == -b2 / b3
    assert LINES.crossing_point("x", between="D") == 4
    assert fit("y ~ x * g", THREE).crossing_point("x", between="g", levels=("b", "c")) == 1.25


def test_a_crossing_may_move_with_another_predictor():
    assert sympy.expand(Model("y = x + 6D - 2 x D + 4 z D").crossing_point("x", between="D").expr) == 3 + 2 * z


def test_parallel_lines_do_not_cross():
    with pytest.raises(ModelError, match="no crossing point"):
        Model("y = 1 + 2x + 3D").crossing_point("x", between="D")


def test_three_levels_need_a_choice_of_two():
    with pytest.raises(ModelError, match="Name two"):
        fit("y ~ x * g", THREE).effect("g")


def test_simple_slopes_at_levels_or_at_given_values():
    assert dict(LINES.simple_slopes("x", moderator="D")) == {0: 2, 1: 0.5}
    assert dict(fit("y ~ x * g", THREE).simple_slopes("x", moderator="g")) == {"a": 1, "b": -1, "c": 3}
    assert dict(Model("y = 2x + 3 x z").simple_slopes("x", moderator="z", values=[-1, 2])) == {-1: -1, 2: 8}
    with pytest.raises(ModelError, match="give the values of z"):
        Model("y = 2x + 3 x z").simple_slopes("x", moderator="z")


def test_a_fit_takes_simple_slopes_a_standard_deviation_from_the_mean():
    xs, zs = [0, 1, 0, 1, 3], [3, 3, 7, 7, 5]  # z has mean 5 and standard deviation 2
    f = fit("y ~ x * z", {"x": xs, "z": zs, "y": [a * (2 + 3 * b) for a, b in zip(xs, zs, strict=True)]})
    assert dict(f.simple_slopes("x", moderator="z")) == {3: 11, 5: 17, 7: 23}
