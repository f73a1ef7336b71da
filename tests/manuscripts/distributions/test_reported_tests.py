"""The right p values are from pt, pf, pchisq, pnorm and t.test in R 4.2."""

import pytest

RULE = "reported-test"


@pytest.fixture
def judged(read):
    return lambda *file: [step.step for step in read(*file).entries if step.step.finding.rule == RULE]


# A report with a place for the p value, the right one, and a wrong one.
REPORTS = [
    ("t(17) = 2.31, p @", "= .034", "= .043"),
    ("t(17)=-2.31,p@", "=0.03", "=0.3"),
    ("*t*(17) = −2.31, *p* @", "< .05", "< .01"),
    ("_t_(17) = 2.31; _P_ @", "> .01", "> .05"),
    ("<i>t</i>(17) = 2.31, <i>p</i> @", "&lt; .05", "&lt; .001"),
    ("$t_{17} = 2.31$ ($p @$)", r"\leq 0.05", r"\leq 0.005"),
    (r"$t(17) = 2.31, \text{ p-value} @$", "= 0.034", "= 0.34"),
    ("$t$(17) = 2.31,\n$p$-value $@$", "= 0.034", "= 0.34"),
    ("t(17.4) = 2.31, p @", "= .033", "= .053"),
    ("t(1,204) = 2.31, p @", "= .021", "= .034"),
    ("t(17) = 2,31, p @", "= 0,034", "= 0,34"),
    ("t(17) = 2.31, p @", "= 3.4%", "= 34%"),
    ("t(17) > 2.31, p @", "< .05", "> .05"),
    ("F(2, 41) < 1, p @", "> .05", "< .05"),
    ("One-sided tests came first. A two-sided test gave t(17) = 2.31, p @", "= .034", "= .017"),
    ("t(30) = 7.25, p @", "= 4.5e-8", "= 4.5e-6"),
    ("t(30) = 7.25, $p @$", r"= 4.5 \times 10^{-8}", r"= 4.5 \times 10^{-9}"),
    ("t(30) = 7.25, p @", "= .000", "< .000"),
    ("t(17) = 2.31, d = 0.54, 95% CI [0.04, 1.03], p @", "= .034", "= .34"),
    (r"$T = \frac{4.62}{2} = 2.31$, $df = 18 - 1 = 17$ $\to$ p-value $@$", "= 0.034", "= 0.34"),
    ("t = 2.31 with 17 degrees of freedom gives a p-value @", "of 0.034", "of 0.34"),
    ("F(2, 41) = 4.62, MSE = 1.5, p @", "= .016", "= .008"),
    ("$F_{1,204} = 4.62$, $p @$", "= .033", "= .33"),
    ("F = 4.62, df = 2, 41, p @", "= .016", "= .16"),
    ("F = 4.62 on 2 and 41 df, p @", "= .016", "= .16"),
    ("F = 0.42, num df = 9, denom df = 11, p-value @", "= 0.9", "= 0.09"),
    ("χ²(3, N = 1,090) = 8.13, p @", "= .043", "= .022"),
    (r"$\chi^2_3 = 8.13$, $p @$", "= .043", "= .43"),
    (r"$\chi_{3}^{2} = 8.13$, $p @$", "= .043", "= .43"),
    ("X-squared = 8.13, df = 3, p-value @", "= 0.0434", "= 0.434"),
    ("z = 2.17, p @", "= .030", "= .003"),
    ("r(33) = .41, p @", "= .014", "= .14"),
    ("t(17) = 2.31, two-tailed p @", "= .034", "= .017"),
    ("t(17) = 2.31, p @", "= .034", "= 1.034"),
    ("```\n## t = -1.8608, df = 17.776, p-value @\n```\n", "= 0.07939", "= 0.7939"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), REPORTS)
def test_a_right_p_value_is_confirmed_and_a_wrong_one_is_an_error(judged, findings, text, right, wrong):
    assert [step.verdict for step in judged("We found\n" + text.replace("@", right))] == ["rounded"]
    assert findings("We found\n" + text.replace("@", wrong)) == [(RULE, "error")]


def test_each_report_of_a_sentence_is_placed_at_its_p_value(faults):
    text = r"Both did: \textit{t}(17)~=~2.31, $p = .34$, and \emph{z} = 2.17, \emph{p} = .03."
    assert faults(text, "paper.tex") == [(1, text.index("p = .34") + 1)]


def test_a_one_sided_p_value_is_a_warning_unless_the_file_speaks_of_a_direction(findings):
    report = "We found t(17) = 1.91, p = .037."
    assert findings(report) == [(RULE, "warning")]
    assert findings(f"{report}\n\nAll tests are one-tailed.") == []
    assert findings(f"We test $H_1: \\mu > 0$.\n\n{report}") == []


@pytest.mark.parametrize(
    ("text", "verdict", "assumptions"),
    [
        ("We found t(17) = 1.91, p = .073.", "rounded", ("the test is two-sided",)),
        ("In a one-sided test, t(17) = 1.91, p = .037.", "rounded", ()),
        ("In a one-sided test, t(17) = 1.91, p = .073.", None, ()),
        ("Tests are one-tailed. We found t(17) = 1.91, p = .037.", "rounded", ("the test is one-sided",)),
        ("Light is directional.\n\n# Next\n\nWe found t(17) = 1.91, p = .037.", None, ()),
        ("One was one-sided. The rest are two-sided. We found t(17) = 1.91, p = .037.", None, ()),
        ("For $H_1: \\mu < 5$, t(17) = -1.91, p = .037.", "rounded", ()),
        ("For $H_1: \\mu > 5$, t(17) = -1.91, p = .963.", "rounded", ()),
        ("For $H_1: \\mu > 5$, t(17) = -1.91, p = .037.", "wrong", ()),
        ("We found t(17) > 2.31, p = .00001.", None, ()),
        ("We found t(17) < 2.31, p < .08.", None, ()),
    ],
)
def test_a_p_value_is_confirmed_only_in_the_tail_that_the_text_gives(judged, text, verdict, assumptions):
    assert [(step.verdict, step.assumptions) for step in judged(text)] == ([(verdict, assumptions)] if verdict else [])


def test_ns_is_a_p_value_above_five_percent(findings):
    assert findings("They did not differ, t(17) = 1.91, ns.") == []
    assert findings("They did not differ, t(17) = 2.31, *n.s.*") == [(RULE, "warning")]


def test_without_degrees_of_freedom_a_p_value_can_only_be_too_small(findings):
    assert findings("It is, t = 2.17, p = .20.") == []
    assert findings("It is, t = 2.17, p < .001.") == [(RULE, "error")]


def test_a_correlation_above_one_is_an_error(findings):
    assert findings("It is r(33) = 4.1, p = .014.") == [(RULE, "error")]


def test_a_statistic_is_its_estimate_over_its_standard_error(findings):
    assert findings("It is b = 0.46, SE = 0.20, t(17) = 2.31, p = .034.") == []
    assert findings("It is b = 0.64, SE = 0.20, t(17) = 2.31, p = .034.") == [(RULE, "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "t(17) = 2.31 exceeds the critical value at p = .05.",
        "It was t(17) = 2.31. For women, p = .5.",
        "t(17) = 2.31, W = 0.93, p = .25",
        "| t(17) = 2.31 | p = .5 |",
        "t(17) = 2.31, p = `r 0.5`",
        "t(17) = 2.31, $p = 2 \\times 0.017$",
        "After Tukey's adjustment, t(17) = 2.31, p = .08.",
        "The variances are alike, F(9, 11) = 0.42, p = .20.",
        "A Games-Howell comparison gave t(17) = 2.31, p = .08.",
        "Against ρ = .3, r(33) = .41, p = .48.",
        "At the 1% level it is not reliable, t(17) = 2.31, ns.",
        "Against a slope of one, b = 1.46, SE = 0.20, t(17) = 2.31, p = .034.",
        "Take $z = 2.576$, $p = 0.15$.",
        r"We have $z = 2.17$, $\hat p = 0.65$.",
        "At $z = 1.5$, $p = 0.82$.",
        "For the second slope, $t_2 = 7.25$, $p < .001$.",
        "<!-- t(17) = 2.31, p = .5 -->",
        "t(0) = 2.31, p = .5, and F(2) = 4.62, p = .5, and t(17) = 1e300, p = 1e-399",
    ],
)
def test_what_is_no_report_or_has_an_explanation_is_no_fault(findings, text):
    assert findings(text) == []
