"""What is false on purpose, or only in its notation, is no error. Each case has a twin that is one."""

import pytest

ERROR, WARNING = [("arithmetic", "error")], [("arithmetic", "warning")]
OPTIONS = [f"The mean is $(4 + 8 + 9)/3 = {value}$" for value in (7, 21, 7.5)]


@pytest.mark.parametrize("layout", ["a) {}\nb) {}\nc) {}", "(A) {}\n\n(B) {}\n\n(C) {}", "a) {} b) {} c) {}"])
def test_the_options_of_a_question_may_be_false(findings, layout):
    options = layout.format(*OPTIONS)
    assert not findings(f"What is the mean?\n\n{options}")
    assert findings(f"Here are three means.\n\n{options}") == ERROR * 2
    assert findings(f"What is the mean?\n\n{options}\n\nSo $12 + 13 = 26$.") == ERROR


def test_options_may_be_the_items_of_a_list_in_latex(findings):
    items = "\n".join(rf"\item {option}" for option in OPTIONS)
    assert not findings(f"What is the mean?\n\\begin{{enumerate}}\n{items}\n\\end{{enumerate}}", "quiz.tex")


def test_the_answers_to_the_parts_of_a_question_are_no_options(findings):
    parts = "a) $z = (5 - 9)/2 = -2$\nb) $z = (11 - 9)/2 = 1$\nc) $z = (15 - 9)/2 = 4$"
    assert findings(f"What are the scores?\n\n{parts}") == ERROR


@pytest.mark.parametrize(("premise", "expected"), [("$1 = 2$", []), ("$n = 2$", ERROR)])
def test_anything_follows_from_a_false_premise(findings, premise, expected):
    assert findings(f"If {premise}, then $$2 - 3 = 4 - 3.$$") == expected


@pytest.mark.parametrize("words", ["**year _decrease_**", r"year \emph{drop}", "<b>fewer</b> years"])
def test_a_sign_may_be_given_in_emphasis(findings, words):
    assert not findings(rf"It is a $-25 \times 0.08 = 2.0$ {words}.")
    assert findings(rf"It is a $-25 \times 0.08 = 3.0$ {words}.") == ERROR


@pytest.mark.parametrize(
    ("step", "expected"),
    [("-2.24^2 = 5", WARNING), ("-3^2 + 4^2 = 25", WARNING), ("-3^2 = 8", ERROR), ("4^2 - 3^2 = 25", ERROR)],
)
def test_a_negative_number_squared_without_brackets_is_a_warning(findings, step, expected):
    assert findings(f"So ${step}$.") == expected


@pytest.mark.parametrize(("bracket", "is_reported"), [("(x - 1)", False), ("(x > 0)", True), ("(3)", True)])
def test_a_bracket_after_a_wide_space_may_be_a_factor(findings, bracket, is_reported):
    assert bool(findings(rf"$$f = (x + 1)^2 (x - 1) = (x^2 + 2x + 1) \quad {bracket}$$")) == is_reported


def test_a_factor_that_both_sides_end_in_is_given_no_value(read):
    (entry,) = read(r"$\rho = \frac{0.6}{2} \frac{g}{cm^3} = 0.03 \frac{g}{cm^3}$").entries
    assert "0.3 on the left, and 0.03 on the right" in entry.step.message


@pytest.mark.parametrize(
    "text",
    [
        r"\wrongchoice{@}",
        "\\begin{answerlist}\n\\item @\n\\end{answerlist}",
        "Which of the\nfollowing is so?\n\n\\begin{itemize}\n\\item [(i)] @\n\\end{itemize}",
        "Prove that it is not generally true that @.",
        "It isn't always\nthe case that @.",
    ],
)
def test_what_is_marked_as_an_option_or_denied_may_be_false(findings, text):
    assert not findings(text.replace("@", "$12 + 13 = 26$"), "quiz.tex")


def test_the_option_that_is_marked_as_correct_is_checked(findings):
    assert findings(r"\wrongchoice{$12 + 13 = 27$} \correctchoice{$12 + 13 = 26$}", "quiz.tex") == ERROR


def test_options_may_have_roman_numerals(findings):
    options = list(zip(("i", "ii", "iii"), OPTIONS, strict=True))
    items = "\n".join(rf"\item [({label})] {option}" for label, option in options)
    assert not findings(f"What is the mean?\n\\begin{{itemize}}\n{items}\n\\end{{itemize}}", "quiz.tex")
    assert not findings("What is the mean?\n\n" + "\n".join(f"({label}) {option}" for label, option in options))


@pytest.mark.parametrize(("opening", "expected"), [("We find", ERROR), ("a) We find\n", [])])
def test_an_indented_formula_is_part_of_an_exercise_only_in_a_list(findings, opening, expected):
    assert findings(f"Each claim is true or false. {'And so on. ' * 20}\n\n{opening}\n   $$12 + 13 = 26$$") == expected


@pytest.mark.parametrize("step", [r"$c = 2 \longrightarrow @$", r"$c = 2 \to @$"])
def test_a_value_before_a_step_is_a_premise(findings, step):
    text = f"Let $g(u) = c u^2 + u$. So {step}."
    assert not findings(text.replace("@", "g'(u) = 4u + 1"))
    assert findings(text.replace("@", "g'(u) = 2u + 1"))


@pytest.mark.parametrize(
    "layout",
    ["$${}$$\n\nor\n\n$${}$$", "$${}$$ oder $${}$$", r"$${} \quad \text{{or}} \\ {}$$", r"$${} \\ \text{{or }} {}$$"],
)
def test_rows_that_a_word_parts_are_alternatives(findings, layout):
    rows = "S = (a + b)(c + d)", "S = a b + c d"
    assert not findings(layout.format(*rows))
    assert findings("$${}$$ $${}$$".format(*rows))


@pytest.mark.parametrize(
    "text",
    [
        r"By Stirling, $20! \approx 2.42 \times 10^{18}$.",
        r"The linear approximation gives $\sqrt{1.21} \approx 1.105$.",
        r"Let $L(b) = \frac1{2n}\sum (y_i - b x_i)^2$. Up to a constant, $L'(b) = -\sum x_i(y_i - b x_i)$.",
        r"The answer is $4 \times 6 = 24!$",
    ],
)
def test_an_approximation_or_an_exclamation_is_unchecked(verdicts, text):
    assert verdicts(text) == ["unchecked"]


def test_the_arithmetic_of_an_approximation_is_still_checked(verdicts):
    assert verdicts(r"The normal approximation has $(60 - 50)/5 \approx 2.5$.") == ["wrong"]
