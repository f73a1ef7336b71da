"""What authors write and mean. Each sound passage has a twin with a real error, which is still found."""

import pytest

LINE = r"The line is $\hat w = 4 + 3t$. "
PLANE = r"The plane is $\hat w = 4 + 3t + 7u$. "

# A passage, what belongs in its gap, and a slip.
READ = {
    "a value before": (LINE + r"At $t = 6$, $\hat w = @$.", "22", "25"),
    "a value after": (LINE + r"We get $\hat w = @$ when $t = 6$.", "22", "25"),
    "values after": (PLANE + r"We get $\hat w = @$ for $t = 6$ and $u = 2$.", "36", "33"),
    "values put in the wrong places": (
        PLANE + r"At $t = 6$, $u = 2$, $\hat w = @$.",
        "4 + 3(6) + 7(2)",
        "4 + 3(2) + 7(6)",
    ),
    "an indexed line": (r"$\hat w_i = 4 + 3t_i$. At $t_i = 6$, $\hat w_i = @$.", "22", "25"),
    "a line after its general form": (r"$\hat w = b_0 + b_1 t = 4 + 3t$. At $t = 6$, $\hat w = @$.", "22", "25"),
    "a conditional mean": (r"$E(W \mid T = t) = 4 + 3t$. So $E(W \mid T = 6) = @$.", "22", "25"),
    "values in a formula": (r"With $m = 36$ and $s = 12$, $SE = s/\sqrt{m} = @$.", "2", "3"),
    "a score": (r"$P(Z > \frac{58 - 50}{5}) = P(Z > @)$", "1.6", "1.06"),
    "two scores": (r"$P(\frac{44 - 50}{5} < Z < \frac{58 - 50}{5}) = P(@ < Z < 1.6)$", "-1.2", "1.2"),
    "a standardised variable": (r"$P(\frac{X - \mu}{\sigma} < \frac{58 - 50}{5}) = P(Z < @)$", "1.6", "2.6"),
    "a rate": (r"$\frac{18}{6000} = @ \text{ per 1000 person-years}$", "3", "0.003"),
    "a rate with its base in maths": (r"$\frac{18}{6000} = @ \text{ per } 100,000$", "300", "380"),
    "a cell that opens with a minus": (r"$$\begin{array}{cc} 7 & -4 + 3(7) = @ \end{array}$$", "17", "19"),
    "a cell that opens with a bracket": (r"$$\begin{array}{cc} -3 & (-3)^2 = @ \end{array}$$", "9", "6"),
    "a sign repeated on the next row": (r"\begin{align} d &= 20 - 3 - \\ &- 4 = @ \end{align}", "13", "21"),
    "a p-value after a result": (r"$t = 4.2/0.6 = @ \; (p < 0.001)$", "7.0", "9.0"),
    "an interval in words": (r"$20 \pm 3.5 = 16.5 \text{ to } @$", "23.5", "25.3"),
    "an interval as a list": (r"$20 \pm 3.5 = 16.5, @$", "23.5", "25.3"),
    "an interval without a space": (r"$130 \pm 20 = (110,@)$", "150", "160"),
    "a margin": (r"$2(1.25) = \pm @$", "2.5", "3.5"),
    "a result outside the maths": (r"The score is $(58 - 50)/5$ = @.", "1.6", "2.6"),
    "a result after the sign": (r"The score is $(58 - 50)/5 =$ @ in all.", "1.6", "2.6"),
    "a result in a box": (r"$150/6 = \fbox{@}$", "25", "35"),
    "a result in words": (r"$150/6 = \mbox{@ weeks}$", "25", "35"),
    "an equation number": (r"$$150/6 = @ \eqno(2.4)$$", "25", "35"),
    "statements set apart by spaces": (r"$$a = 150/6 = @ \;\; b = 2$$", "25", "35"),
    "combinations": (r"${}_{9}C_2 = @$", "36", "72"),
    "a lettered item": ("a. Find it.\n\n    $150/6 = @$\n", "25", "35"),
    "a lettered item within a numbered one": ("1. Do this.\n\n    (a) Find it.\n\n        $150/6 = @$\n", "25", "35"),
    "a rate in words": (r"That is $18/6000 = @$ deaths per 1000.", "3", "0.003"),
    "a percentage outside the maths": (r"That is $18/40$ = @%.", "45", "54"),
    "a score and Φ": (r"$P(Z \le \frac{58 - 50}{5}) = \Phi(@)$", "1.6", "2.6"),
    "a root that is chosen": (r"$r = \pm\sqrt{0.49} = @$", "-0.7", "-0.9"),
    "a binomial as a column": (r"$\begin{pmatrix} 6 \\ 2 \end{pmatrix} (0.5)^6 = @$", "0.234375", "2.34375"),
    "chains side by side": (
        r"$$\begin{array}{rclrcl} a &=& 6+3 & b &=& 4 \times 7 \\ &=& 9 & &=& @ \end{array}$$",
        "28",
        "9",
    ),
    "chains in cells": (r"$$\begin{array}{ll} a = 6+3 & b = 4 \times 7 \\ = 9 & = @ \end{array}$$", "28", "9"),
    "a minus in a cell": (r"$$\begin{array}{rcrcr} 90 & - & 20 & = & @ \end{array}$$", "70", "60"),
    "a row that goes on": (r"\begin{eqnarray} y &=& 20 - 6 \\ && - 2 \times 3 = @ \end{eqnarray}", "8", "6"),
    "code on an item's line": ("a. ```{r}\n   x <- 1\n   ```\nb. Then $150/6 = @$.", "25", "35"),
    "a lost factor": (r"$Var(U+W) = Var(U) + Var(W) + @Cov(U,W)$", "2", ""),
    "a sign in an exponent": (r"$q = 1 - \frac{1}{1 + e^{-z}} = \frac{1}{1 + e^{@z}}$", "", "-"),
}
SOUND = [
    LINE + r"We get $\hat w = 22$ when $t = 6$, and $\hat w = 25$ when $t = 7$.",
    LINE + r"For $t = 6$ and $t = 7$, $\hat w = 22$ and $\hat w = 25$.",
    LINE + "\n\n- $\\hat w = 22$ for $t = 6$\n- $\\hat w = 25$ for $t = 7$",
    LINE + "\n\n| a | b |\n|-|-|\n| $\\hat w = 22$ | $t = 6$ |\n| $\\hat w = 25$ | $t = 7$ |",
    LINE + r"Predict it at $t = 6$, and say what happens when $\hat w = 40$.",
    LINE + r"The other model gives, at $t = 6$, $\hat w = 23.5$.",
    LINE + r"At $t = 6000$, $\hat w = 22$, as $t$ is in thousands.",
    r"$4 + 3(6) = \$22,000$",
    r"Sales are in thousands. Then $4 + 3(6) = 22,000$.",
    r"$45/60 = 0.75 \ (75\%)$",
    r"$0.5/0.2 = 2.5 \ (1.1-5.2)$",
    r"$52 \pm 4\% = (48\%, 56\%)$",
    r"$\$900 + \$50(4 \text{ years}) = \$1100$",
    r"$df = 4 - 1, 40 - 4 = 3, 36$",
    r"$\$300 - \$450 = (\$150)$",
    r"$3\frac14\% = 0.0325$",
    r"$2\cdot5 \times 1\cdot2 = 3\cdot0$",
    r"It is $(40 - 55)/5 = 3$ standard deviations below the mean.",
    r"\begin{aligned} 0.8m &= 50 \\ m &= 63 \end{aligned}",
    r"$P(\frac{40 - 50}{5} < Z < 0) = P(0 < Z < 2)$",
    r"$P(X \geq 7/2) = P(X \geq 4)$",
    r"Which of the following is true? (a) $150/6 = 35$",
    r"$V = \sigma^2 \mathbf{H}\mathbf{H} = \sigma^2 \mathbf{H}$",
    r"$V = 2W^2 Y + W = 2W Y + W$",
    r"Since $z^2 = z$, $$(z - m)^2 = z - 2zm + m^2.$$",
    r"$g = |1 - e^{-iw}|^2 = (1 - e^{-iw})(1 - e^{iw})$",
    r"$s = \cos(2\pi k(t + 1)) = \cos(2\pi k t)$",
    r"$L = -(m - a)^2 + C = -m^2 + 2am + C$",
    r"Up to a constant, $$L = -(m - a)^2 = -m^2 + 2am.$$",
    r"$b = a - (Z + o_p(1)) = a - Z + o_p(1)$",
    r"$v = \operatorname{plim} \frac{S}{n - 1} = \operatorname{plim} \frac{S}{n}$",
    r"$v = p^2 q + q^2 p = p q$",
    r"$v = \frac{1}{x_i} Var(\varepsilon_i) = \frac{1}{x_i} \sigma^2 x_i$",
    r"$S = \sum x_i u_i - \bar u \sum x_i - \bar x \sum u_i + n \bar x \bar u = \sum x_i u_i$, as $\bar u = 0$.",
    r"For centred data, $S = \sum w_i^2 - 2n \bar w^2 + n \bar w^2 = \sum w_i^2$.",
    r"The rate per 1000 is $18/6000 = 3$.",
    r"EBM = (1.5)$\frac{3}{\sqrt{36}}$ = 0.75",
    r"So 1 – $\frac{1}{5}$ = 0.8.",
    r"The square root of $36 + 64$ = 10.",
    r"$0.96 \pm 2(0.03) = (0.90, 1.00)$",
    r"$300 \pm 10\% = (270, 330)$",
    r"As they are independent, $Var(aU - bW) = Var(aU + bW)$.",
    LINE + r"After dropping the outlier, $\hat w = 20$ at $t = 6$.",
    r"In deviation form, $$\sum (x_i - \bar x)^2 = \sum x_i^2.$$",
    r"We have $J(\sigma) = 2/\sigma^2$, but $J(\sigma^2) = 1/(2\sigma^4)$.",
]
FALSE = [
    r"$c = |2\pi\Sigma|^{1/2} = (2\pi)^{1/2} |\Sigma|^{1/2}$",
    r"$Q = \Sigma_1 \Sigma_2 = \Sigma_2 \Sigma_1$",
    r"With $m = e^h$, $$s = \frac{\partial}{\partial h}(y h - m) = y.$$",
    r"The series is autocorrelated. $$v = Var(\sum_t y_t) = \sum_t Var(y_t)$$",
    r"$c = \sqrt{\rho^2 \sigma^2} = \rho\sigma$",
    r"$c = \operatorname{erf}^{-1}(2t) = 2 \operatorname{erf}^{-1}(t)$",
]


@pytest.mark.parametrize("kind", READ)
def test_it_is_confirmed_and_its_slip_found(verdicts, kind):
    text, *parts = READ[kind]
    right, slipped = (verdicts(text.replace("@", part)) for part in parts)
    assert set(right) == {"exact"} and slipped.count("wrong") == 1


@pytest.mark.parametrize("kind", [kind for kind, (text, *_) in READ.items() if "\n" not in text])
def test_other_spaces_and_minus_signs_change_nothing(verdicts, kind):
    text = READ[kind][0].replace("@", READ[kind][2])
    assert verdicts(text.replace(" ", "\N{NO-BREAK SPACE}")) == verdicts(text)
    assert verdicts(text.replace(" -", " \N{MINUS SIGN}")) == verdicts(text)


@pytest.mark.parametrize("text", SOUND)
def test_sound_text_raises_no_alarm(faults, text):
    assert faults(text) == []


@pytest.mark.parametrize("text", FALSE)
def test_a_false_step_is_not_confirmed(verdicts, text):
    assert not any(verdict.passes for verdict in verdicts(text))


def test_a_book_may_have_its_own_environment_for_displays(faults):
    preamble = r"\newenvironment{working}{\begin{align*}}{\end{align*}}"
    assert faults(preamble + "\n" + r"\begin{working} t &= 4.2/1.2 \\ &= 3.9 \end{working}", "a.tex") == [(2, 34)]


def test_only_the_correct_choice_must_be_right(faults):
    text = "\\begin{choices}\n\\choice $9/3 = 6$\n\\CorrectChoice $9/3 = 5$\n\\end{choices}"
    assert [line for line, _ in faults(text, "a.tex")] == [3]


def test_code_under_a_paragraph_is_still_code(verdicts):
    assert verdicts("Run this.\n\n    $150/6 = 35$\n") == []
