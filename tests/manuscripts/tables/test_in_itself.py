"""A table is held against itself. The output is that of R 4.2 on mtcars, and of statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from r_output import SUMMARY
from statsmodels.stats.anova import anova_lm

ANOVA = """
Analysis of Variance Table

Response: mpg
          Df Sum Sq Mean Sq  F value   Pr(>F)
wt         1 847.73  847.73 110.1904 2.17e-11 ***
I(hp^2)    1  55.22   55.22   7.1773  0.01204 *
Residuals 29 223.11    7.69
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
"""
NESTED = """
Analysis of Variance Table

Model 1: mpg ~ wt
Model 2: mpg ~ wt + I(hp^2)
  Res.Df    RSS Df Sum of Sq      F  Pr(>F)
1     30 278.32
2     29 223.10  1    55.217 7.1773 0.01204 *
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
"""
LOGISTIC = """
            Estimate Std. Error z value Pr(>|z|)
(Intercept)  12.0404     4.5097  2.6699 0.007588 **
wt           -4.0240     1.4364 -2.8014 0.005088 **
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
"""


def table(*rows):
    lines = ["| " + " | ".join(row.split(";")) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count(";") + 1) + "|", *lines[1:]])


@pytest.fixture
def culprits(read):
    return lambda text: [own.place.excerpt.text for own in read(text).entries if own.step.verdict == "wrong"]


@pytest.mark.parametrize(("output", "rows"), [(SUMMARY, 4), (ANOVA, 3), (NESTED, 1), (LOGISTIC, 2)])
def test_the_output_of_r_is_confirmed(verdicts, output, rows):
    assert verdicts(f"```\n{output}\n```") == ["rounded"] * rows


@pytest.mark.parametrize("seed", range(6))
def test_the_output_of_statsmodels_is_confirmed(verdicts, seed):
    generator = np.random.default_rng(seed)
    data = pd.DataFrame(generator.normal(size=(25, 3)) * 10.0 ** generator.integers(-1, 3, 3), columns=[*"xyz"])
    model = smf.ols("y ~ x + z", data)
    outputs = [model.fit().summary(), model.fit(cov_type="HC1").summary(), anova_lm(model.fit(), typ=2)]
    found = verdicts("".join(f"```\n{output}\n```\n\n" for output in outputs))
    assert set(found) == {"rounded"}
    assert len(found) >= 8


@pytest.mark.parametrize(
    ("output", "right", "wrong"),
    [
        (SUMMARY, "-7.261", "-7.621"),
        (SUMMARY, "0.012", "0.021"),
        (SUMMARY, "0.8019", "0.8091"),
        (SUMMARY, "0.7882", "0.7828"),
        (SUMMARY, "58.68", "56.88"),
        (SUMMARY, "6.395e-11", "6.395e-10"),
        (ANOVA, "7.69", "7.96"),
        (ANOVA, "110.1904", "101.1904"),
        (ANOVA, "0.01204", "0.1204"),
        (NESTED, "0.01204", "0.02104"),
    ],
)
def test_a_changed_number_in_output_is_the_culprit(culprits, output, right, wrong):
    assert right in output
    assert culprits(f"```\n{output.replace(right, wrong)}\n```") == [wrong]


FIRST = "a;4.00;2.00;2.00"
LIMITS = ("Term;Estimate;SE;Lower;Upper", "a;4.00;1.00;1.90;6.10")
ANALYSIS = ("Source;df;SS;MS;F", "A;2;84;42;8.4", "Error;12;60;5;")
COUNTS = (";Yes;No;Total", "Men;14;36;50", "Women;22;41;63")


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (table("Term;B;SE;t", FIRST, "b;-3.00;1.00;3.00"), ["3.00"]),
        (table("Term;B;SE;t", FIRST, "b;-3.00;1.00;3.00", "c;-1.00;1.00;1.00"), []),  # sizes
        (table("Term;B;SE;t", FIRST, "b;1.30;0.10;3.00"), []),  # tested against 1
        (table("Term;B;SE;t", "a;4.00;2.00;7.00", "b;3.00;1.00;5.00"), []),  # some other t
        (table("Term;B;SE;t", FIRST, "b;0.02;0.01;1.20"), []),
        (table("Term;Schätzung;Fehler;t-Wert;p-Wert", "a;4,00;2,00;2,00;0,06", "b;3,0;1,0;4,30;0,01"), ["4,30"]),
        (table("Term;B;SE;z;p", FIRST + ";.046", "b;1.0;1.0;1.00;.159"), []),  # one-sided
        (table("Term;B;SE;z;Pr(>|z|)", FIRST + ";.046", "b;1.0;1.0;1.00;.159"), [".159"]),
        (table("Term;B;SE;t;p", FIRST + ";.073", "b;3.0;1.0;3.00;.13"), []),
        (table("Term;B;SE;t;p", FIRST + ";.073", "b;3.0;1.0;3.00;.13") + "\n\nTable: With df = 10.", [".13"]),
        (table("Term;B;SE;p", "a;4.00;2.00;.073", "b;1.00;1.00;< .001"), ["< .001"]),
        (table(*LIMITS, "b;1.00;1.00;-1.10;3.10"), []),
        (table(*LIMITS, "b;1.00;1.00;1.10;3.10"), ["1.10"]),
        (table(*LIMITS, "b;1.00;1.00;-0.70;3.60"), []),  # from a profile
        (table("Term;B;95% CI", "a;4.0;(1.9, 6.1)", "b;2.0;(-3.1, -0.9)"), ["2.0"]),
        (table(*ANALYSIS, "Total;14;154;;"), ["154"]),
        (table(*ANALYSIS, "Total;15;144;;"), ["15"]),
        (table(*ANALYSIS, "Total;19;210;;"), []),  # a row is left out
        (table("Fonte;GL;SQ;QM;F", "A;2;84;48;8.4", ANALYSIS[2]), ["48"]),
        (table("Source;df;SS;MS;F", "A;2;84;42;2.1", "A:B;4;80;20;4.0", ANALYSIS[2]), []),  # B is random
        (table(*COUNTS, "Total;36;77;113"), []),
        (table(*COUNTS, "Total;63;77;113"), ["113", "63"]),
        (table(*COUNTS, "Total;36;77;113").replace("| 14", "| 140"), ["36", "50"]),
        (table(*COUNTS, "Both;?;20;70"), []),
        (table("Group;n;Mean", "A;10;4.2", "B;30;5.0", "Total;40;4.8"), []),
        (table("Year;A;B;Total", "2001;14;36;50", "2002;22;41;63", "2003;20;40;66"), ["66"]),
        (table("x;0;1;Total", "0;1/8;3/8;1/2", r"1;$\frac{1}{4}$;1/4;5/8"), ["5/8"]),
        (table(";A;B;Total", "a;1,200;900;2,100", "b;1,450;300;1,570"), ["1,570"]),
        (table("Term;B;SE;z;Sig. (2-tailed)", FIRST + ";.046", "b;1.0;1.0;1.00;.159"), [".159"]),
        (table("Term;B;SE;t", FIRST, "b;-3.00;1.00;3.00") + "\n\nThe t values are absolute.", []),
        ("Type III sums:\n\n" + table(*ANALYSIS, "Total;14;154;;"), []),
        (table("Part;n;Var;Spread", "a;1;25;5", "b;1;144;12", "Total;2;169;13"), []),
        (table("Age;Ill;Well;Lift", "a;10;12;1.1", "b;30;20;1.4", "Total;40;32;1.9"), []),
        (table("Age;Cost;Tax;Odds ratio", "a;1.5;1.2;1.1", "b;3.1;2.0;1.4", "Total;4.6;3.2;1.9"), []),
        (table("Age;Cost;Tax;Fee", "a;1.5;1.2;1.1", "b;3.1;2.0;1.4", "Total;4.6;3.2;2.9"), ["2.9"]),
        (table("a;n;Angle", "b;10;10 × 6 = 60", "c;20;120", "d;30;180", "Total;60;360"), []),
    ],
)
def test_a_written_table(culprits, text, wrong):
    assert sorted(culprits(text)) == wrong


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        (table("Term;B;SE;t;p", "a;10.0;1.00;10.0;.06"), [".06"]),
        (table("Term;B;SE;t;p", FIRST + ";.073") + "\n\nTable: With df = 10.", []),
        (table("Term;B;SE;z;p", FIRST + ";.023"), [".023"]),
        (table("Term;B;SE;z;p", FIRST + ";.977"), [".977"]),
        (table("Term;B;SE;z;p (one-sided)", FIRST + ";.023"), []),
        (table("Term;B;SE;z;p (one-sided)", FIRST + ";.046"), [".046"]),
        (table("Term;B;95% CI", "a;4.0;(3.9, 600)"), ["4.0"]),
        (table("Term;B;SE;Lower 95%;Upper 95%", "a;4.00;1.00;3.50;4.50", "b;2.00;1.00;1.50;2.50"), ["3.50", "1.50"]),
        (table("Term;B;SE;Lower 95%;Upper 95%", "a;4.00;1.00;2.04;5.96", "b;2.00;1.00;0.04;3.96"), []),
        (table("Term;B;SE;Lower 90%;Upper 90%", "a;4.00;1.00;2.04;5.96", "b;2.00;1.00;0.04;3.96"), ["2.04", "0.04"]),
        (table("Source;df;SS;MS;F", "A;2;84;42;2.1", "B;4;80;20;4.0", ANALYSIS[2]), ["2.1"]),
    ],
)
def test_what_is_only_possible_is_not_confirmed(read, text, unchecked):
    result = read(text)
    assert result.entries or unchecked
    assert [remark.place.excerpt.text for remark in result.no_claims if "defines" not in remark.message] == unchecked
    assert {own.step.verdict for own in result.entries} <= {"rounded"}


@pytest.mark.parametrize(
    ("words", "count"), [("We found", 1), ("With Scheffé's correction,", 0), ("By permutation,", 0)]
)
def test_the_same_words_excuse_a_sentence_and_a_table(findings, words, count):
    rows = table("Term;B;SE;z;p", FIRST + ";.046", "b;3.00;1.00;3.00;.13")
    assert len(findings(f"{words} z = 3.00, p = .13.")) == len(findings(f"{words} these:\n\n{rows}")) == count


def test_a_lone_total_gets_a_warning_only_if_it_is_near_the_sum(findings):
    assert findings(table("A;B;C;Total", "14;36;27;71")) == [("table-total", "warning")]
    assert findings(table("A;B;C;Total", "14;36;27;150")) == []


@pytest.mark.parametrize(
    ("header", "is_read"),
    [("Source;Sum of Squares (SS);Degrees of Freedom(df);Mean Squares(MS);F", True), ("Quelle;QS;FG;MQ;F", False)],
)
def test_whole_sums_of_squares_are_not_taken_for_degrees_of_freedom(verdicts, header, is_read):
    assert set(verdicts(table(header, "A;150;4;37.5;3.75", "Error;200;20;10;"))) == ({"rounded"} if is_read else set())
