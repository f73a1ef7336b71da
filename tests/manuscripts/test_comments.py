"""Comments that speak to symreg."""

import pytest

from symreg.manuscripts.settings import Settings

WRONG, RIGHT = "$17 + 25 = 52$", "$17 + 25 = 42$"
STYLES = [
    ("a.md", "<!-- symreg: {} -->"),
    ("a.md", "[//]: # (symreg: {})"),
    ("a.myst", "% symreg: {}"),
    ("a.tex", "% symreg: {}"),
    ("a.rst", ".. symreg: {}"),
]


@pytest.mark.parametrize(("name", "comment"), STYLES)
@pytest.mark.parametrize("command", ["wrong", "skip"])
def test_a_comment_excuses_only_the_next_formula(faults, name, comment, command):
    assert faults(f"{comment.format(command)}\n\nFor $x$, {WRONG}\n\n{WRONG}", name) == [(5, 10)]


@pytest.mark.parametrize(("name", "comment"), STYLES)
def test_a_comment_gives_a_definition(verdicts, name, comment):
    text = comment.format("given g(x) = 4 + 3x") + "\n\n$g(5) = 19$ and $g(5) = 21$"
    assert verdicts(text, name) == ["exact", "wrong"]


def test_a_comment_after_a_formula_on_its_line_is_about_that_formula(faults):
    assert faults(f"{WRONG} <!-- symreg: wrong -->\n{WRONG}") == [(2, 10)]


@pytest.mark.parametrize("command", ["wrong", "skip"])
def test_a_comment_on_a_row_is_about_that_row(faults, command):
    text = f"\\begin{{align}}\n6 \\cdot 7 + 8 &= 40 + 8 \\\\ % symreg: {command}\n&= 58\n\\end{{align}}"
    assert faults(text, "a.tex") == [(3, 2)]


def test_a_deliberate_error_that_is_right_fails(read):
    [placed] = read(f"<!-- symreg: wrong -->\n{RIGHT}").steps
    assert placed.fails(Settings())
    assert "deliberate" in placed.message


def test_marking_an_error_makes_a_claim_of_what_could_be_an_equation(read):
    [placed] = read("<!-- symreg: wrong -->\n$3(x + 2) = 11$").steps
    assert placed.is_deliberate
    assert not placed.fails(Settings(strict=True))


def test_a_skipped_formula_defines_nothing(faults):
    assert faults("<!-- symreg: skip -->\n$g(x) = 4 + 3x$, so $g(5) = 21$") == []


def test_off_holds_across_headings_until_on(faults):
    assert faults(f"<!-- symreg: off -->\n{WRONG}\n# Next\n{WRONG}\n<!-- symreg: on -->\n{WRONG}") == [(6, 10)]


def test_a_comment_gives_a_condition(verdicts):
    assert verdicts("<!-- symreg: given s < 0 -->\n$|s| + 3s = 2s$") == ["exact"]


def test_what_is_given_holds_in_subsections_and_ends_with_its_section(faults):
    text = f"## One\n<!-- symreg: given g(x) = 3x -->\n{'word ' * 900}\n### Within\n$g(5) = 21$\n## Two\n$g(5) = 21$"
    assert faults(text) == [(5, 7)]


def test_a_comment_shown_in_code_is_not_followed(faults):
    assert faults(f"`<!-- symreg: off -->`\n```\n<!-- symreg: off -->\n```\n{WRONG}") == [(5, 10)]


@pytest.mark.parametrize(
    ("comment", "problem"),
    [("skp -->", "no comment 'skp'"), ("given g(x) = * -->", "cannot read"), ("skip -->\n# Next", "no equation")],
)
def test_a_comment_that_cannot_be_followed_is_a_problem_and_excuses_nothing(read, comment, problem):
    result = read(f"Text.\n<!-- symreg: {comment}\n{WRONG}")
    [remark] = result.problems
    assert (remark.place.line, remark.place.column) == (2, 14)
    assert problem in remark.message
    assert [placed.fails(Settings()) for placed in result.steps] == [True]


@pytest.mark.parametrize("command", ["wrong", "skip"])
@pytest.mark.parametrize(
    "text",
    [
        f"@\nAs 12 + 13 = 25, so {WRONG}.",
        f"@\nThe line y = 3 + 2x gives {WRONG}.",
        f"So {WRONG}, and the total is 12 + 13 = 25. @",
        f"@\nThe total is 12 + 13 = 26.\n\n{RIGHT}",
    ],
)
def test_a_comment_means_an_equation_without_delimiters_only_if_none_beside_it_has_them(read, command, text):
    result = read(text.replace("@", f"<!-- symreg: {command} -->"))
    assert not result.problems and not any(step.fails(Settings()) for step in result.steps)
    assert sum(step.is_deliberate for step in result.steps) == (command == "wrong")


def test_no_words_withdraw_a_row_that_is_marked_as_wrong(read):
    (step,) = read("$$T = 6 \\cdot 7 + 8$$\n\n<!-- symreg: wrong -->\n$$= 51$$ is a mistake.").steps
    assert step.is_deliberate


@pytest.mark.parametrize("command", ["wrong", "skip hypotheses"])
def test_a_comment_on_the_first_of_a_pair_covers_the_pair(findings, command):
    pair = r"Test $H_0: \mu = 5$ against $H_0: \mu \ne 5$."
    assert findings(f"<!-- symreg: {command} -->\n{pair}") == []
    assert findings(f"<!-- symreg: {command} -->\n{pair}\n\n# Again\n\n{'Words. ' * 40}{pair}") == [
        ("hypotheses", "warning")
    ]


def test_a_reported_test_that_is_marked_wrong_but_is_right_fails(findings):
    text = "<!-- symreg: wrong -->\nThe groups differed, t(24) = 2.50, p = .020."
    assert findings(text) == [("deliberate-error", "error")]
