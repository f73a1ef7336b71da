"""A formula with its values filled in is confirmed only if each quantity has one value, and the right one."""

import pytest

from symreg import check
from symreg.manuscripts.manuscript import check_file


@pytest.fixture(params=["manuscript", "formula"])
def steps_of(request, tmp_path):
    def steps(*rows):
        latex = r"\begin{aligned}" + r" \\ ".join(row.replace("=", "&=", 1) for row in rows) + r"\end{aligned}"
        if request.param == "formula":
            return check(latex).steps
        (path := tmp_path / "working.md").write_text(f"$$\n{latex}\n$$\n", encoding="utf-8")
        return [placed.step for placed in check_file(path).steps]

    return steps


R_SQUARED = r"R^2 = 1 - \frac{SSE}{SST} = 1 - \frac{120}{600} = 0.8"
SLOPE = r"b_1 = \frac{S_{xy}}{S_{xx}} = \frac{70690}{19800} \approx 3.57020"
MEAN = r"\bar{x} = \frac{\sum x}{n} = \frac{1750}{25} = 70 \text{ hours}"
SPREAD = r"s = \sqrt{MSE} = \sqrt{10} \approx 3.162"
SOUND = [
    ([R_SQUARED, r"F = \frac{R^2}{1 - R^2} = \frac{0.8}{1 - 0.8}"], "R^2 = 0.8"),
    ([R_SQUARED, r"F = \frac{R^2}{1 - R^2} = \frac{0.80}{1 - 0.80}"], "R^2 = 0.80"),
    ([SLOPE, MEAN, r"b_0 = \bar{y} - b_1 \bar{x} = 312 - 3.57(70)"], "ybar = 312, b_1 = 3.57, xbar = 70"),
    ([SLOPE, MEAN, r"b_0 = \bar{y} - b_1 \bar{x} = 312 - 70(3.570202)"], "ybar = 312, b_1 = 3.570202, xbar = 70"),
    ([MEAN, r"d = 2 \bar{x} = 2(4200 \text{ minutes})"], "xbar = 4200 minutes"),
    ([SPREAD, r"v = n s^2 = 4(10)"], "n = 4, s^2 = 10"),
    (["x = 1", "x = 2", "y = a + 2x = 5 + 2(1)"], "a = 5, x = 1"),
    ([r"z = \frac{x - m}{s} = \frac{7 - 5}{2}", r"w = \frac{x - m}{s} = \frac{9 - 5}{2}"], "x = 9, m = 5, s = 2"),
    ([SLOPE, "c = b_1 = 3.57020"], "b_1 = 3.57020"),
    (["y = a + b x = 5 - 2(3)"], "a = 5, b = -2, x = 3"),
    ([r"v = Var(a) + 2 Cov(a, b) = 4 + 2(-1)"], "Var(a) = 4, Cov(a, b) = -1"),
]


@pytest.mark.parametrize(("rows", "values"), SOUND)
def test_the_values_are_read_from_their_places(rows, values, steps_of):
    last = steps_of(*rows)[-1]
    assert last.verdict.passes
    assert last.message == f"it is the formula at {values}"


FAULTY = {
    "two values for a name": [r"a = \frac{n - 1}{n - k - 1} = \frac{25 - 1}{26 - 3 - 1}"],
    "two values for a square": [r"F = \frac{R^2}{1 - R^2} = \frac{0.8}{1 - 0.7}"],
    "two values for a sum": [r"q = \sum x + \frac{(\sum x)^2}{n} = 15 + \frac{16^2}{5}"],
    "two values for a covariance": ["v = Cov(a, b) + 2 Cov(b, a) = 1 + 2(3)"],
    "a square that is not its base's": [r"q = s + \frac{s^2}{n} = 3 + \frac{3}{5}"],
    "a lost square on a known value": [SPREAD, r"v = \frac{s^2}{n} = \frac{3.162}{4}"],
    "a square put on a square": ["R^2 = 0.36", r"u = 1 - R^2 = 1 - 0.36^2"],
    "a lost root": ["R^2 = 0.36", r"u = 1 - \sqrt{R^2} = 1 - 0.36"],
    "another square than was found": [R_SQUARED, r"F = \frac{R^2}{1 - R^2} = \frac{0.9}{1 - 0.9}"],
    "another slope than was found": [SLOPE, r"b_0 = \bar{y} - b_1 \bar{x} = 312 - 3.75(70)"],
    "another sign than was found": [SLOPE, r"b_0 = \bar{y} - b_1 \bar{x} = 312 + 3.57(70)"],
    "another mean than was found": [MEAN, r"d = x - \bar{x} = 80 - 71"],
    "another unit than was found": [MEAN, r"d = 2 \bar{x} = 2(70 \text{ minutes})"],
    "another value than was stated": [r"t^* \approx 2.06866", r"ME = t^* \cdot SE \approx 1.96(0.35)"],
    "a sum that is not its formula": [r"\sum x = 2 n \bar{x} = 2(25)(70)"],
    "another value for a name alone": [SLOPE, "c = b_1 = 3.75"],
    "values exchanged": [SLOPE, r"t = \frac{b_1}{SE} = \frac{0.35}{3.57}"],
    "another sum than was found": [r"\sum x = 1 + 2 + 3 = 6", r"m = \frac{\sum x}{n} = \frac{7}{3}"],
    "a contradiction beside arithmetic": [SLOPE, r"b_0 = \bar{y} - b_1 \bar{x} = (300 + 12) - 3.75(70)"],
    "a contradiction in a shorter line": [SLOPE, r"y = (2 + 3) b_1 + x = 5(3.75) + 4"],
}
DOUBTFUL = {
    "a lost square on a sum": [r"q = \sum x^2 - \frac{(\sum x)^2}{n} = 142300 - \frac{1750}{25}"],
    "a lost square on a residual": [r"D = \frac{r_i^2 h_i}{p} = \frac{2(0.2)}{4}"],
    "a lost square on a number": ["v = Var(a) + 6^2 Var(b) = 0.1 + 6(0.02)"],
    "a lost root": [r"e = \sqrt{\frac{s^2}{n}} = \frac{9}{4}"],
    "another sign": [r"q = \sum x^2 - \frac{(\sum x)^2}{n} = 142300 + \frac{1750^2}{25}"],
    "another number": [r"a = (n - 1) s^2 = (25 - 2)(9)"],
    "values that break a formula above": ["k = 2x", "u = 3 k + x = 3(5) + 1"],
    "another size than was used": [MEAN, r"v = \frac{s^2}{n} = \frac{9}{24}"],
    "a lost square on a value that was used": [r"e = \frac{s}{2} = \frac{3}{2}", r"v = \frac{s^2}{n} = \frac{3}{4}"],
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_wrong_substitution_is_wrong(name, steps_of):
    assert "wrong" in [step.verdict for step in steps_of(*FAULTY[name])]


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_substitution_that_may_be_wrong_is_reported_and_not_confirmed(name, steps_of):
    assert not steps_of(*DOUBTFUL[name])[-1].verdict.passes


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("u = 1 - R^2 = 1 - 0.8", "R^2 = 0.7"),
        ("u = 1 - R^2 = 1 - 0.8", "R = 0.8"),
        ("u = 1 + 2x = 1 + 2(-3)", "x > 0"),
        ("v = 4 Var(X) = 4(5)", "Var(X) = 4"),
        ("d = m(3) - m(2) = 10 - 7", "m(x) = 2x"),
        (r"a = (\sum_{i=1}^3 i)/n = 7/3", None),
    ],
)
def test_what_has_a_value_cannot_be_given_another(formula, given):
    assert not check(formula, given=given)


def test_a_line_of_any_shape_is_confirmed_from_the_values_found_above(steps_of):
    assert steps_of(R_SQUARED, r"F = \frac{R^2}{1 - R^2} = 4")[-1].verdict == "exact"


def test_a_stated_value_is_no_substitution(tmp_path):
    (path := tmp_path / "stated.md").write_text(r"$v = \sigma^2 = 5$, $m = (\sum y)/n = 1/2$, $s = \sqrt{k} = 8.66$")
    assert check_file(path).steps == []


def test_another_display_may_be_about_another_case(tmp_path):
    (path := tmp_path / "two.md").write_text(f"$${R_SQUARED}$$\n\nElsewhere,\n\n$$u = 1 - R^2 = 1 - 0.5 = 0.5$$\n")
    assert [placed.step.verdict for placed in check_file(path).steps] == ["exact"] * 5
