"""A formula is read with the definitions before it, for as long as they reach."""

import pytest

CURVE = "Let $g(x) = 4 + 3x + 0.5x^2$.\n\n"  # g(2) = 12, g(6) = 40
FITTED = "The fit is $\\hat{y} = 30 + 5x - 0.25x^2$.\n\n"  # 51 at x = 6


@pytest.mark.parametrize(
    ("before", "formula", "right", "wrong"),
    [
        (CURVE, "g(2) = @", "12", "14"),
        (CURVE, "g(6) - g(2) = @", "28", "20"),
        (CURVE, "g'(x) = 3 + @", "x", "0.5x"),
        (CURVE, "g(x + 1) - g(x) = @ + x", "3.5", "6.5"),
        (FITTED, r"\frac{d\hat{y}}{dx} = 5 - @x", "0.5", "0.25"),
        (FITTED, r"\hat{y} = 30 + 5(6) - 0.25@", "(6^2) = 51", "(6) = 58.5"),
    ],
)
def test_a_formula_is_checked_against_the_definition_that_it_points_at(read, before, formula, right, wrong):
    assert {s.step.verdict for s in read(f"{before}${formula.replace('@', right)}$").steps} == {"exact"}
    [fault] = [s for s in read(f"{before}${formula.replace('@', wrong)}$").steps if s.step.verdict != "exact"]
    assert (fault.step.verdict, fault.place.line, fault.definition.line) == ("wrong", 3, 1)


@pytest.mark.parametrize(
    ("name", "heading"), [("a.md", "## Next"), ("a.tex", r"\section{Next}"), ("a.rst", "Next\n----")]
)
def test_a_definition_ends_at_a_heading(faults, name, heading):
    assert faults(f"{CURVE}Next,\n$g(2) = 14$", name) == [(4, 7)]
    assert faults(f"{CURVE}{heading}\n$g(2) = 14$", name) == []


def test_a_definition_ends_at_an_underlined_markdown_heading(faults):
    assert faults(f"{CURVE}Next\n====\n\n$g(2) = 14$") == []


@pytest.mark.parametrize(("words", "found"), [(450, ["unchecked"]), (550, [])])
def test_a_definition_reaches_two_thousand_characters(verdicts, words, found):
    assert verdicts(f"{CURVE}{'word ' * words}\n\n$g(2) = 14$") == found


def test_code_does_not_use_up_the_reach(verdicts):
    assert verdicts(f"{CURVE}```\n{'word ' * 900}\n```\n$g(2) = 14$") == ["wrong"]


def test_either_of_two_rival_definitions_may_be_meant(verdicts):
    text = CURVE + "Or let $g(x) = 10x$. Then $g(2) = 20$, or $g(2) = 12$, but never $g(2) = 17$."
    assert verdicts(text) == ["exact", "exact", "wrong"]


@pytest.mark.parametrize(
    "text",
    [
        "Take $n = 20$. Now take $n = 35$.",
        "Take $k = 3 + 4$. Now take $k = 5 + 6$.",
        FITTED + r"For another town, $\hat{y} = 11 + 7(3) = 32$.",
        FITTED + r"Without the square, $\hat{y} = 32 + 4x$.",
        "Take $x = 2$. Solve $3x + 1 = 16$.",
    ],
)
def test_a_name_may_be_reused(faults, text):
    assert faults(text) == []


@pytest.mark.parametrize(
    ("value", "false"),
    [
        (r"\beta_2=0", r"\beta_1 x + \beta_2 (x + 1)^2 = \beta_1 x + \beta_2 (x^2 + 1)"),
        (r"\beta_2=0", r"\beta_2 (x + h)^2 - \beta_2 x^2 = \beta_2 h^2"),
        (r"\beta_2=0", r"\beta_1 + 2\beta_2 x = \beta_1 + \beta_2 x"),
        ("h=1", "(x + h)^2 = x^2 + 2xh + h"),
        ("x=0", "(x + 3)^2 = x^2 + 9"),
    ],
)
def test_a_value_in_the_prose_never_confirms_a_false_identity(verdicts, value, false):
    assert not {"exact", "rounded"} & set(verdicts(f"Suppose first that ${value}$. In general, $${false}$$"))


@pytest.mark.parametrize(
    ("rows", "right", "wrong"),
    [
        ("$$T = 6 \\cdot 7 + 8$$\n$$= @$$", "50", "58"),
        ("$$T = 6 \\cdot 7 + 8$$ which is\n$$= @$$", "50", "58"),
        ("$$T = 6 \\cdot 7 + 8$$\n$$T = @$$", "50", "58"),
        ("\\begin{align} w &= 2 + 3(x + 4) \\\\\n w &= @ + 3x \\end{align}", "14", "6"),
        ("\\begin{align} 3x + 4 &= 40 \\\\\n 3x &= @ \\end{align}", "36", "44"),
        ("\\begin{align} 3x + 4 &= 40 \\\\\n x &= @ \\end{align}", "12", "15"),
    ],
)
def test_a_row_is_checked_against_the_row_above(read, rows, right, wrong):
    for value, verdict in ((right, "exact"), (wrong, "wrong")):
        assert [(s.place.line, s.step.verdict) for s in read(rows.replace("@", value)).steps] == [(2, verdict)]


@pytest.mark.parametrize(
    "text",
    [
        "$$3x + 4 = 40$$ A second exercise follows. $$2x = 10$$",
        r"\begin{align} x + y &= 10 \\ x - y &= 2 \end{align}",
        r"\begin{align} w &= 2 + 3x \\ w &= 5 + 4x \end{align}",
    ],
)
def test_rows_that_do_not_follow_from_each_other_are_left_alone(faults, text):
    assert faults(text) == []
