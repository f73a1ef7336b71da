"""Sum-to-zero coding, and nesting. test_weighted_and_glm_against_r.py holds their fits to R's."""

import pytest

from symreg import Model, NotationError, fit

DATA = {"g": list("aabbcc"), "x": [1, 2, 4, 3, 5, 9], "y": [1, 3, 4, 6, 10, 12]}  # the means are 2, 5 and 11


@pytest.mark.parametrize("coding", ["sum", "Sum", "Sum()", "contr.sum", "'contr.sum'", "contr = contr.sum"])
def test_the_intercept_is_the_mean_of_the_means(coding):
    fitted = fit(f"y ~ C(g, {coding})", DATA)
    assert [fitted.coefficient(name) for name in fitted.coefficients] == [6, -4, -1]
    assert fitted.predict(g="c") == 11


def test_another_level_can_be_left_out():
    fitted = fit("y ~ C(g, Sum(omit='a'))", DATA)
    assert [fitted.coefficient(name) for name in fitted.coefficients] == [6, -1, 5]


def test_the_coding_changes_no_test_or_effect():
    summed, treated = fit("y ~ C(g, sum) + x", DATA), fit("y ~ C(g, contr.treatment) + x", DATA)
    assert summed.test("g").statistic == treated.test("g").statistic == summed.compare(fit("y ~ x", DATA)).statistic
    assert summed.effect("g_c").standard_error == treated.coefficient("g[c]").standard_error


def test_centring_keeps_the_contrasts():
    centred = fit("y ~ C(g, sum) * x", DATA | {"g": list("aaabbb")}).center(x=4)
    refitted = fit("y ~ C(g, sum) * x", DATA | {"g": list("aaabbb"), "x": [x - 4 for x in DATA["x"]]})
    assert (centred.coefficient("g[a]"), centred.covariance) == (refitted.coefficient("beta_1"), refitted.covariance)
    assert centred.r_squared == refitted.r_squared


def test_in_nests_without_data():
    assert Model("y ~ a + b %in% a") == Model("y ~ a + a:b")


@pytest.mark.parametrize("make", [Model, lambda text: fit(text, DATA | {"z": DATA["x"]})])
def test_a_slash_between_numbers_could_be_a_ratio(make):
    with pytest.raises(NotationError, match="does not divide") as caught:
        make("y ~ x/z")
    assert caught.value.span.text == "/"
