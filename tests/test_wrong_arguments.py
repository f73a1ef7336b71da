"""A conversion, a format or an argument of the wrong kind gives a result or a SymregError."""

import math

import pytest
from matplotlib.figure import Figure

from symreg import Exercise, Model, Question, SymregError, Unit, fit, from_table
from symreg.plots import plot_fit, plot_interaction, plot_residuals, plot_slope

DATA = {"x": [1, 2, 3, 4, 5, 6], "z": [2, 1, 4, 3, 7, 5], "y": [2, 7, 6, 13, 11, 19]}
MODEL, FIT = Model("y = 1 + 2x + x z"), fit("y ~ x * z", DATA)
GROWTH = Model("y = exp(x)", units={"y": "metres"})


@pytest.mark.parametrize("convert", [float, complex, math.log, lambda result: result.quantity])
def test_a_result_beyond_a_float_is_refused(convert):
    with pytest.raises(SymregError, match="too large for a float"):
        convert(GROWTH.predict(x=1000))


@pytest.mark.parametrize(
    ("x", "spec", "shown"),
    [
        (1000, ".3e", "1.970e+434"),
        (1000, ">12.3G", "   1.97E+434"),
        (-1000, ".3e", "5.076e-435"),
        (1, ".3e", "2.718e+00"),
        (1, "+.2F", "+2.72"),
    ],
)
def test_a_result_of_any_size_can_be_formatted(x, spec, shown):
    assert format(GROWTH.predict(x=x), spec) == shown


@pytest.mark.parametrize("spec", ["d", "+", ".²f", "..2f", ".999999999f"])
def test_a_format_that_means_nothing_is_refused(spec):
    with pytest.raises(SymregError, match="format"):
        format(GROWTH.predict(x=1), spec)


def test_int_and_round_are_exact():
    half = Model("y = x/2")
    assert (int(half.predict(x=-5)), round(half.predict(x=5)), int(half.predict(x=2 * 10**400))) == (-2, 3, 10**400)
    assert repr(round(half.predict(x=5.35), 2)) == "≈ 2.68"
    with pytest.raises(SymregError, match="depends on x"):
        int(half.predict())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ax: plot_fit(MODEL, "x", ax=ax), "must be a Fit, but got Model"),
        (lambda ax: plot_residuals(MODEL, ax=ax), "must be a Fit"),
        (lambda ax: plot_slope(MODEL, "x", "z", ax=ax), "must be a Fit"),
        (lambda ax: plot_interaction("y = x z", "x", "z", ax=ax), "must be a Model, but got str"),
        (lambda ax: plot_interaction(FIT, "x", "z", 3, ax=ax), "values must be a list"),
        (lambda ax: plot_interaction(FIT, "x", "z", at=3, ax=ax), "at must be a mapping"),
        (lambda ax: plot_slope(FIT, "x", "z", limits=5, ax=ax), "limits must be a list"),
        (lambda ax: plot_slope(FIT, "x", "z", limits=[5], ax=ax), "two ends"),
        (lambda ax: plot_slope(FIT, "x", "z", limits=(5, 1), ax=ax), "below the second"),
        (lambda ax: plot_slope(FIT, "x", "z", limits=(0, 10**400), ax=ax), "too large"),
        (lambda ax: plot_residuals(FIT, ax=ax.figure), "ax must be one Matplotlib Axes"),
    ],
)
def test_a_plot_refuses_the_wrong_kind_of_argument(call, message):
    with pytest.raises(SymregError, match=message):
        call(Figure().subplots())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit("y ~ x", DATA, units="metres"), "units must be a mapping"),
        (lambda: fit("y ~ x", DATA, reference=["a"]), "reference must be a mapping"),
        (lambda: Model("y = a + b x", indicators=3), "indicators must be a list"),
        (lambda: MODEL.effect("z", levels=1), "levels must be a list"),
        (lambda: MODEL.simple_slopes("x", moderator="z", values=1), "values must be a list"),
        (lambda: from_table("term,estimate\nx,1", terms=["x"]), "terms must be a mapping"),
        (lambda: Unit("hours").factor_to("metres"), "convert"),
        (lambda: FIT.summary().render("html"), "no format"),
        (lambda: FIT.anova().render("html"), "no format"),
        (lambda: MODEL.table(x=[1, 2], z=1).differences("2"), "whole number"),
        (lambda: Exercise.read(None), "path must be"),
        (lambda: Exercise.from_toml(b""), "must be text"),
        (lambda: Exercise("y = x^2", questions=[Question("slope")]).variants(progress=True), "must be a function"),
    ],
)
def test_a_method_refuses_the_wrong_kind_of_argument(call, message):
    with pytest.raises(SymregError, match=message):
        call()
