"""The right values are from pnorm, qt and their like in R 4.2."""

import subprocess
import sys

import pytest

from symreg import check

RULE = "distribution-value"


@pytest.fixture
def judged(read):
    return lambda text: [step.step for step in read(text).entries if step.step.finding.rule == RULE]


# A text with a place for the value, the right value, and a wrong one.
VALUES = [
    (r"$\Phi(1.25) = @$", "0.8944", "0.8494"),
    (r"$1 - \Phi(1.25) = @$", "0.1056", "0.8944"),
    (r"$\Phi(1.25) - \Phi(-0.5) \approx @$", "0.586", "0.203"),
    (r"$\Phi(-5.0) = @$", r"2.9 \times 10^{-7}", r"2.9 \times 10^{-5}"),
    (r"$\Phi(1.25) = @$", r"89.4\%", r"0.894\%"),
    (r"$\Phi(1.25) = @$ %", "89.4", "84.9"),
    (r"$\Phi^{-1}(0.9) = @$", "1.28", "1.64"),
    (r"With $Z \sim N(0, 1)$, $P(Z > 1.25) = @$", "0.106", "0.894"),
    (r"For a standard normal, $\Pr(|Z| \ge 1.75) = @$", "0.080", "0.040"),
    (r"For a standard normal, $2P(Z < -1.75) = @$", "0.080", "0.040"),
    (r"For a standard normal, $\mathbb{P}[-0.5 < Z \le 1.25] = @$", "0.5858", "0.5588"),
    (r"For a standard normal, $P(1.25 < Z) = @$", r"1 - \Phi(1.25)", r"\Phi(1.25)"),
    (r"For a standard normal, $P(Z > 1.25) = @$", "1 - 0.8944", "1 - 0.1056"),
    (r"$P(W < 55) = P(Z < \frac{55 - 50}{4}) = G(1.25) = @$", "0.8944", "0.1056"),
    (r"For a standard normal, the probability that $Z < 1.25$ is about @.", "0.89", "0.11"),
    (r"So $\Phi(1.25)$ is $@$.", "0.894", "0.849"),
    (r"$P(T_{14} > 2.50) = @$", "0.0127", "0.0254"),
    (r"With 14 degrees of freedom, $P(t > 2.5) = @$", "0.013", "0.006"),
    (r"If $T \sim t_{14}$, $P(T \le -2.5) = @$", "0.013", "0.987"),
    (r"$P(F_{3,12} > 3.5) = @$", "0.050", "0.150"),
    (r"$P(\chi^2_4 > 9.2) = @$", "0.056", "0.944"),
    (r"$P(\chi^2(4) > 9.2) = @$", "0.056", "0.026"),
    (r"If $X \sim N(50, 16)$, $P(X < 56) = @$", "0.9332", "0.8413"),
    (r"If $X \sim \mathcal{N}(50, 4)$, $P(X < 56) = @$", "0.9332", "0.0668"),
    (r"If $X \sim N(50, 4)$, $P(X < 56) = @$", "0.9987", "0.9772"),
    (r"If $X \sim \text{Bin}(12, 0.4)$, $P(X < 3) = @$", "0.0834", "0.2253"),
    (r"If $X \sim B(12, 0.4)$, $P(X = 3) = @$", "0.1419", "0.2253"),
    (r"If $Y \sim \text{Poisson}(2.5)$, $P(Y \ge 5) = @$", "0.1088", "0.0420"),
    (r"$\texttt{qt(0.975, 14)} = @$", "2.145", "1.761"),
    (r"$\text{qnorm}(0.9, 50, sd = 4) = @$", "55.13", "52.56"),
    (r"$1 - pchisq(9.2, df = 4) = @$", "0.056", "0.944"),
    (r"$pnorm(1.25, lower.tail = FALSE) = @$", "0.106", "0.894"),
    (r"$z_{0.005} = @$", "2.576", "2.326"),
    (r"$z_{0.1} = @$", r"\pm 1.28", r"\pm 1.96"),
    (r"With $\alpha = 0.01$, $z_{1-\alpha/2} = @$", "2.58", "1.96"),
    (r"With $n = 15$ and $\alpha = 0.05$, $t_{\alpha/2, n-1} = @$", "2.145", "2.131"),
    (r"With $df = 14$, $t_{0.025} = @$", "2.145", "1.761"),
    (r"$t_{14, 0.975} = @$", "2.145", "2.415"),
    (r"$t_{0.025, 14} = @$", "-2.145", "-1.761"),
    (r"$t(0.975; 14) = @$", "2.145", "1.96"),
    (r"In a two-sided test, $t_{14}(0.05) = @$", "2.145", "2.624"),
    (r"$t_{14}^{0.95} = @$", "1.761", "1.671"),
    (r"$t^{14}_{0.975} = @$", "2.145", "2.415"),
    (r"$t^{(14)}_{0.975} = @$", "2.145", "2.415"),
    (r"$F^{3, 12}_{0.95} = @$", "3.49", "3.94"),
    (r"$t_{0.05(2), 14} = @$", "2.145", "2.977"),
    (r"$t_{0,025; 14} = @$", "2{,}14", "2{,}41"),
    (r"$t_{0.1, \infty} = @$", "1.282", "1.822"),
    (r"$\bar x \pm t_{0.025,14} \cdot s = \bar x \pm @ \cdot s$", "2.145", "2.415"),
    (r"$F_{0.05; 3, 12} = @$", "3.49", "8.74"),
    (r"$F(0.95; 3, 12) = @$", "3.49", "3.94"),
    (r"$\chi^2_{0.05, 4} = @$", "9.49", "7.81"),
    (r"If $X \sim N(\mu = 50, \sigma^2 = 4)$, $P(X < 56) = @$", "0.9987", "0.9332"),
    (r"If $X \sim N(50, \text{sd} = 4)$, $P(X < 56) = @$", "0.9332", "0.9987"),
    (r"If $X \sim N(50, 4)$, with $\sigma^2 = 4$, $P(X < 56) = @$", "0.9987", "0.9332"),
    (r"If $X \sim N(50, 4)$ has standard deviation 4, $P(X < 56) = @$", "0.9332", "0.9987"),
    (r"With $\alpha = 0.05$, $z_{\alpha/2} = @$", "1.96", "2.24"),
    (r"$t_{0.975, 14} = @$", "2.145", "2.510"),
    ("In R, qt(0.95, 14) = @.", "1.761", "2.145"),
    ("```r\n> pnorm(-1.25)\n[1] @\n```", "0.1056498", "0.1065498"),
    (r"$\chi_{4}^{2}(0.05) = @$", "0.711", "1.711"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), VALUES)
def test_a_right_value_is_confirmed_and_a_wrong_one_is_an_error(judged, findings, text, right, wrong):
    assert {step.verdict for step in judged(text.replace("@", right))} == {"rounded"}
    assert findings(text.replace("@", wrong)) == [(RULE, "error")]


@pytest.mark.parametrize(
    ("text", "conventions"),
    [
        (r"If $X \sim N(50, 4^2)$, $P(X < 56) = 0.9332$", []),
        (r"If $X \sim N(50, 4)$, $P(X < 56) = 0.9332$", ["standard deviation 4"]),
        (r"If $X \sim N(50, 4)$, $P(X < 56) = 0.9987$", ["standard deviation 2"]),
        (r"If $X \sim B(12, 0.4)$, $P(X = 3 \mid p = 0.4) = 0.1419$", ["binomial(12, 0.4)"]),
        (r"$P(Z > 1.25) = 0.1056$", ["the standard normal"]),
        (r"$\chi^2_{0.05, 4} = 0.711$", ["area below"]),
        (r"For a 95% interval, $z_{0.05} = 1.96$", ["both tails"]),
        (r"With 95% confidence, $z^* = 1.960$", ["both tails", "0.05"]),
        (r"For 90% or 99% confidence, $z_{0.05} = 1.645$", ["area above"]),
    ],
)
def test_a_confirmed_value_names_its_conventions(judged, text, conventions):
    (step,) = judged(text)
    assert step.verdict == "rounded"
    assert all(words in own for words, own in zip(conventions, step.assumptions, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        r"$z_{0.05} = 1.96$",
        r"$t_{0.95, 14} = 2.145$",
        r"For a 90% interval, $z_{0.05} = 1.96$.",
        r"For a 95% two-sided interval, $t_{0.05, 14} = 1.761$.",
        r"The upper 5% point is $\chi^2_{0.05, 4} = 0.711$.",
        r"With Bonferroni's adjustment for three tests, $t_{0.05, 14} = 2.718$.",
        r"Let $X \sim Poisson(2.5)$ count a day's calls. Over two days, $P(X = 0) = 0.0067$.",
        r"$Z$ is uniform. $P(Z > 1.25) = 0.1056$",
        r"With $Z \sim U(0, 2)$, $P(Z > 1.25) = 0.1056$",
        "<!-- symreg: given Z is binary -->\n\n$P(Z > 1.25) = 0.1056$",
        r"If $X \sim N(50, 4^2)$, $P(X < 56 \mid Y = 1) = 0.9332$.",
        "So 1 - pt(2.5, 14) = 0.0127.",
    ],
)
def test_a_reading_that_only_excuses_confirms_nothing(judged, text):
    assert {step.verdict for step in judged(text)} <= {"unchecked"}


def test_an_error_gives_the_value_and_the_reading(judged):
    (step,) = judged("$t_{0.025,14} = 2.415$")
    assert step.expected == "2.145"
    assert "t(14) with 0.025 above it" in step.message


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X \sim N(50, 4^2)$. Then $P(X < 56) = 0.8413$.",
        r"For a 95% confidence interval, $t^*_{14} = 1.671$.",
        r"$\Phi(-1) = 0.8413$",
        r"Here $df = 14$. So $P(T > 2.5) = 0.127$.",
    ],
)
def test_what_rests_on_the_words_or_an_earlier_sentence_is_a_warning(findings, text):
    assert findings(text) == [(RULE, "warning")]


@pytest.mark.parametrize(
    "text",
    [
        r"$\Phi(1/3) = 0.6293$",
        r"$t_{0.025, 47} = 2.021$",
        r"$t_{0.025, 47} = 1.96$",
        r"With $n_{1}$ degrees of freedom, $t_{0.975} = 2.048$",
        r"With $n_1$ degrees of freedom, $t_{0.975} = 2.048$",
        r"With $df = 14$ or 2, $t^2_{0.975} = 4.303$",
        r"$z_{0.05} = 1.65$ and $\Phi^{-1}(0.95) \approx 1.65$",
        r"For a standard normal, $P(Z > 2) = 0.025$.",
        r"$\Phi(1.25) = 0.3944$",
        r"$\Phi(1.25) = 89.44$",
        r"$t_{0,025; 14} = 2{,}145$",
        r"If $X \sim B(12, 0.4)$, $P(X \le 3) \approx 0.14$.",
    ],
)
def test_tables_and_rules_of_thumb_are_no_faults(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$P(Z > 1.25) = 0.25$",
        r"Errors are normal, but $Z$ is uniform, so $P(Z < 0.25) = 0.25$.",
        r"Let $X$ and $Y$ be standard normal, and $Z = X + Y$. Then $P(Z > 1.25) = 0.188$.",
        r"With $Z \sim U(0, 2)$ and a standard normal $X$, $P(Z > 1.25) = 0.375$.",
        r"The lag polynomial has $\Phi(1) = 0.25$.",
        r"The half-life is $t_{0.5} = 5.73$, and the path has $z(0.1) = 4.25$ and $T_3(0.05) = -0.15$.",
        r"$Z_{0.9} = \frac{0.9 - 0.8}{0.02} = 5$",
        r"The statistic is $t^*_{14} = 4.25$, or $t_{14} = 4.25$.",
        r"The third arrival has $P(T_3 > 2) = 0.677$.",
        r"Let $X \sim N(50, 4)$. Now let $X$ be a weight. Then $P(X < 56) = 0.25$.",
        r"Let $X \sim B(12, 0.4)$. If we draw without replacement, $P(X = 3) = 0.115$.",
        "Let $X \\sim N(50, 4)$.\n\n# Next\n\nThen $P(X < 56) = 0.25$.",
        r"If $X \sim N(50, 4)$, $P(X < 56 \mid Y = 1) = 0.25$.",
        r"Is $\Phi(1.25) = 0.25$?",
        r"$t_{0.025, 0} = 2.15$, $\Phi^{-1}(1.5) = 2.15$ and $\Phi(1/0) = 0.25$",
    ],
)
def test_a_fault_needs_evidence_of_the_distribution(findings, text):
    assert [found for found in findings(text) if found[0] == RULE] == []


def test_sympy_is_not_loaded(write):
    code = "import sys, pathlib; from symreg.manuscripts.manuscript import check_file as check;"
    code += "print(len(check(pathlib.Path(sys.argv[1])).steps), 'sympy' in sys.modules)"
    path = write(r"$t_{0.025,14} = 2.145$, and t(17) = 2.31, p = .034.")
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).split() == ["2", "False"]


def test_check_says_why_a_value_is_left_undecided():
    (step,) = check("t_{0.975,14} = 2.144").steps  # R's qt(0.975, 14) is 2.144787
    assert step.verdict == "unchecked"
    assert "the value is 2.145; rounding or a printed table may explain" in step.message
