"""In prose, '=' claims, but it also defines, hypothesises and poses equations."""

import pytest

SOUND = {
    "a rounded result": r"5/7 = 0.714",
    "unrounded inputs": r".048/.0031 = 15.372",
    "a large rounded integer": r"4,321 \times 8,765 = 37,900,000",
    "a rounded coefficient": r"0.0183x - 0.052x = -0.034x",
    "a definition": r"w = 3 + 4t",
    "a value": r"n = 40",
    "a hypothesis": r"H_0: \beta_1 + \beta_2 = 2\beta_1 - \beta_2",
    "a bare hypothesis": r"\beta_1 = \beta_2 = 0",
    "an equation to solve": r"0.36 - 0.012 \text{dose} = 0",
    "an unknown on each side": r"3x + 4 = 5x - 10",
    "a quadratic to solve": r"x^2 + 6 = 5x",
    "two lines that cross": r"a + bx = c + dx",
    "a constraint": r"p + q = 1",
    "a silent substitution": r"(t^k + 2)/k = (t^3 + 2)/3",
    "a condition in a mean": r"E[W \mid D = 1] - E[W \mid D = 0]",
    "a subscript": r"F_{df=12}",
    "named arguments": r"N(\mu = 5, \sigma = 2)",
    "a brace": r"\underbrace{3 + 4}_{=k} + 10 = 17",
    "a range": r"j = 1, \ldots, m",
    "a code": r"1 = \text{yes}, 0 = \text{no}",
    "a percent in a name": r"\%\Delta w = 100 b_1",
    "reused indices": r"\sum_i (x_i - \frac{1}{n}\sum_i x_i) = 0",
}


@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_formula_raises_no_alarm(faults, kind):
    assert faults(f"$${SOUND[kind]}$$") == []


@pytest.mark.parametrize("formula", ["w = 3 + 4t", "n = 40", r"H_0: \mu_1 = \mu_2", "3x + 4 = 19"])
def test_what_claims_nothing_is_no_step(verdicts, formula):
    assert verdicts(f"${formula}$") == []


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        (r"\hat{w} = 3 + 4(6) = @", "27", "37"),
        (r"(x + 3)^2 = x^2 + @x + 9", "6", "3"),
        (r"2(a + b) - b = 2a @ b", "+", "-"),
        (r"5/7 \approx @", "0.71", "0.81"),
        (r"12 \pm 2(1.5) = (9, @)", "15", "16"),
        (r"18/40 = @\%", "45", "54"),
        (r"3.2 \times 4 @ 13", "<", ">"),
        (r"1.5 \text{ hours} = @ \text{ minutes}", "90", "150"),
        (r"\text{12,480} + 20 = @", "12,500", "13,500"),
        (r"-\$12.50 + \$20.00 = \$@", "7.50", "8.50"),
        (r"\underset{(1.25)}{40.5} - \underset{(0.3)}{2.5} \times 4 = @", "30.5", "35.5"),
        (r"{\color{blue} 14} \times 3 = @", "42", "45"),
        (r"k = 2, \qquad 14 \times 3 = @", "42", "45"),
        (r"\begin{aligned} u &= 10 + 1 = 11 && v = 14 \times 3 = @ \end{aligned}", "42", "45"),
    ],
)
def test_a_claim_is_confirmed_or_caught(verdicts, formula, right, wrong):
    assert set(verdicts(f"$${formula.replace('@', right)}$$")) in ({"exact"}, {"rounded"})
    assert verdicts(f"$${formula.replace('@', wrong)}$$").count("wrong") == 1


def test_inline_code_inside_a_formula_is_not_taken_for_nothing(faults):
    assert faults("$$12 + `r extra` + 3 = 20$$ and $12 + `r d$x` = 20$", "a.Rmd") == []


def test_a_percent_sign_starts_a_comment_in_latex(verdicts):
    assert verdicts("\\[ 14 \\times 3 % = 45\n = 42 \\]", "a.tex") == ["exact"]
