"""What a manuscript says of its variables, in comments and in prose."""

import json

import pytest

from symreg.cli import main

SUM = r"$$Var(\sum c_i \varepsilon_i) = \sigma^2 \sum c_i^2$$"
FIXED, SQUARE = "$Var(x + y) = Var(y)$", "$(X+Y)^2 = X^2 + 2XY + Y^2$"


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("For random x and y, {}.", FIXED),
        ("Let $x$ and $y$ be two discrete random variables. Then {}.", FIXED),
        ("We have {}, where $x, y$ are random.", FIXED),
        (r"Let $Var(\varepsilon_i) = \sigma_i^2$. {}", SUM),
        (r"Let $Var(\varepsilon_i) = \sigma^2/w_i$. {}", SUM),
        ("Let Var(ε_i) = σ_i². {}", SUM),
        (r"Suppose $Cov(\varepsilon_i, \varepsilon_j) = \rho$. {}", SUM),
        (r"Let $\varepsilon_i \sim N(0, 2\sigma^2)$. {}", SUM),
        ("The errors are not independent. {}", SUM),
        ("For $x < 0$, {}.", "$v = \\sqrt{x^2} = x$"),
        ("The errors are heteroskedastic. {}", SUM),
        ("For matrices X and Y, {}.", SQUARE),
        (r"Let $X$ and $Y$ be $n \times n$ matrices. Then {}.", SQUARE),
        (r"Let $X, Y \in \mathbb{R}^{n \times n}$. Then {}.", SQUARE),
    ],
)
def test_the_prose_switches_a_default_off_for_its_section(verdicts, words, formula):
    assert "exact" not in verdicts(words.replace("{}", formula))
    assert verdicts(words.replace("{}", "so") + f"\n\n# Next\n\n{formula}") == ["exact"]


@pytest.mark.parametrize(
    ("given", "right", "slip"),
    [
        ("Var(X) = s^2", "Var(2X) = 4s^2", "Var(2X) = s^2"),
        ("X, Y are matrices", "(X+Y)^2 = X^2 + XY + YX + Y^2", "(X+Y)^2 = X^2 + 2XY + Y^2"),
        (
            r"y = X\beta + \varepsilon, \hat\beta = (X^T X)^{-1} X^T y",
            r"E(\hat\beta) = \beta",
            r"E(\hat\beta) = 2\beta",
        ),
    ],
)
def test_a_comment_states_an_assumption(verdicts, given, right, slip):
    assert verdicts(f"<!-- symreg: given {given} -->\n\nSo ${right}$, and ${slip}$.") == ["exact", "wrong"]


@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("Let $Var(X) = s^2$. Then $Var(2X) = s^2$.", []),
        (r"$$\mathrm{Var}(X) = E(X^2) + E(X)^2$$", []),
        (r"With $y = X\beta + \varepsilon$ and $\hat\beta = (X^T X)^{-1} X^T y$, $E(\hat\beta) = 2\beta$.", ["exact"]),
    ],
)
def test_a_false_claim_needs_no_comment(verdicts, text, before):
    assert verdicts(text) == [*before, "wrong"]


def test_a_name_between_bars_is_not_taken_to_be_positive(verdicts):
    assert verdicts(r"So $v = \sqrt[3]{x^3} = |x|$, and $w = \sqrt{x^2} = x$.")[-2:].count("exact") == 1


def test_stating_a_default_confirms_nothing(verdicts):
    assert verdicts(r"Assume $E(\varepsilon_i) = 0$ and $Var(\varepsilon_i) = \sigma^2$.") == []


def test_the_report_names_the_assumptions(write, capsys):
    path = str(write(SUM))
    main(["check", path, "--format", "json"])
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    assert step["assumptions"] == ["the errors have variance sigma^2", "the errors are independent"]
    main(["check", path, "--show", "exact"])
    assert "(assuming the errors have variance sigma^2; the errors are independent)" in capsys.readouterr().out
