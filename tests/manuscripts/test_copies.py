"""A text is held to itself: a formula or a number that it repeats must be the same."""

import pytest

from symreg.manuscripts.settings import Settings


@pytest.fixture
def messages(read):
    def messages(rule, text):
        return [own.step.message for own in read(text).entries if own.rule == rule and own.level(Settings())]

    return messages


def stated_twice(first, second, between="**Proof.** After some work we find"):
    return f"**Theorem.** We have\n$${first}.$$\n\n{between}\n$${second}.$$\n"


@pytest.mark.parametrize(
    ("first", "second", "slip"),
    [
        (r"D = \int_0^1 (f(x) - g(x))^2 w(x) dx", r"D = \int_0^1 \left[f(x) - g(x)\right] w(x) \, dx", "a power"),
        (r"W = u' (R V R')^{-1} u", r"W = u^\top (R V R^\top) u", "a power"),
        (r"W = u' (R V R')^{-1} u", r"W = u' (R V R)^{-1} u", "a transpose"),
        (r"U = \frac{(m + k - 2) v}{w}", r"U = (m + k - 1) v / w", "a constant"),
        (r"L = a \log(b) - \frac{1}{2} g(c) + h(d)", r"L = a \log(b) - g(c) + h(d)", "a factor"),
        (r"K = \frac{a - b}{\sqrt{c + d}}", r"K = \frac{a - b}{c + d}", "a root"),
        (r"K = \frac{a - b}{\sqrt{c + d}}", r"K = \frac{a - b}{\sqrt{c - d}}", "a sign"),
        (r"u \sim G(m, v (A' A)^{-1})", r"u \sim G(m, v (A' A))", "a power"),
        (r"\tau^2 = \frac{1}{k} \sum_j w_j (u_j - m)^2", r"\tau = \frac{1}{k} \sum_j w_j (u_j - m)^2", "a power"),
        (r"a = (u - m)' (u - m) / k, \quad m = Q u", r"a = (u - m)' Q (u - m) / k", "a factor"),
    ],
)
def test_a_formula_restated_with_one_slip_is_reported(messages, first, second, slip):
    (message,) = messages("restated-formula", stated_twice(first, second))
    assert slip in message
    assert not messages("restated-formula", stated_twice(first, first))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"v = \frac{1}{n} \sum_i (u_i - m)^2", r"v = \frac{1}{n - 1} \sum_i (u_i - m)^2"),
        (r"v = \frac{1}{n} \sum_i (u_i - m_1)^2", r"v = \frac{1}{n} \sum_i (u_i - m_2)^2"),
        (r"a = (u - m)' Q (u - m) / k", r"a = (u - m)' (u - m) / k"),
        (r"e = (A_1 - A_0)/(2r)", r"e = (A_1 - A_0)/(4r)"),
        (r"y = b_0 + b_1 x + b_2 x^2 + u", r"y = b_0 + b_1 x + b_2 x^3 + u"),
        (r"c = m + z_a s / \sqrt{n}", r"c = m - z_a s / \sqrt{n}"),
        (r"T = E(Y \mid D = 1) - E(Z \mid D = 1)", r"T = E(Y \mid D = 1) - E(Z \mid D = 2)"),
        (r"K = u - \frac{a + b}{c + d}", r"K = u + \frac{-a - b}{c + d}"),
    ],
)
def test_a_variant_is_no_restatement(messages, first, second):
    assert not messages("restated-formula", stated_twice(first, second))


RIGHT, WRONG = (rf"K = \frac{{a - b}}{{\sqrt{{c {sign} d}}}}" for sign in "+-")


@pytest.mark.parametrize("between", ["In the paired case,", "**Proof.** Plain. ∎\n\nIn the paired case,"])
def test_a_formula_outside_the_proof_may_be_a_variant(messages, between):
    assert not messages("restated-formula", stated_twice(RIGHT, WRONG, between))


def test_a_proof_that_reaches_its_theorem_may_also_have_a_variant(messages):
    assert not messages("restated-formula", stated_twice(RIGHT, WRONG) + f"\nBut here $${RIGHT}.$$")


def test_a_form_that_was_worked_out_is_trusted_over_one_that_was_stated(read):
    entries = read(stated_twice(r"u \sim g(m + k - 1)", r"u = a/b \sim g(m + k - 2)")).entries
    assert [own.place.line for own in entries if own.rule == "restated-formula"] == [2]


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        (r"G = \frac{R^2/a}{(1 - R^2)/b}", r"R^2 = \frac{G a}{G a + b}", r"R^2 = \frac{G a}{G a - b}"),
        (r"w = \frac{p}{1 - p}", r"p = \frac{w}{1 + w}", r"p = \frac{1 + w}{w}"),
        (r"c = k \, u / v", r"k = c \, v / u", r"k = c \, u / v"),
        (r"\log(y) = a - b x", r"y = \exp(a - b x)", r"y = \exp(a + b x)"),
        (r"h = g(u) + \frac{\sum_i x_i}{a}", r"g(u) = h - \frac{\sum_i x_i}{a}", r"g(u) = h + \frac{\sum_i x_i}{a}"),
        (r"u = \frac{a - b}{c \, d}", r"u \, c \, d + b = a", r"u \, c \, d - b = a"),
    ],
)
def test_a_formula_solved_for_another_symbol_is_checked(read, messages, formula, right, wrong):
    steps = read(f"We have ${formula}$. Hence ${right}$.").steps
    assert (steps[-1].rule, steps[-1].step.verdict) == ("rearranged", "exact")
    assert len(messages("rearranged", f"We have ${formula}$. Hence ${wrong}$.")) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"We fit $Y = a + b X$, or else $\sqrt{Y} = a + b X$.",
        r"Let $v = u^2 + c$. The lower branch is $u = -\sqrt{v - c}$.",
        r"We have $\mathbf{y} = \mathbf{A} \mathbf{x}$, and $\mathbf{x} = \mathbf{A} \mathbf{y}$.",
        r"With classical errors $W = X + d$, and with Berkson's $X = W + d$.",
        r"We have $c = k u / v$. Take $a$, $b$, $d$ and $e$. In another model, $k = c u / v$.",
        r"Demand is $q = 10 - p$, and supply is $p = 10 + q$.",
    ],
)
def test_another_equation_in_the_same_symbols_is_not_reported(messages, text):
    assert not messages("rearranged", text)


@pytest.mark.parametrize(
    ("stated", "working", "words"),
    [
        ("$k = 25$ and $u = 1.39$", r"1.93/\sqrt{25}", "swapped"),
        ("$k = 25$ and $u = 1.39$", r"13.9/\sqrt{25}", "decimal point"),
        ("$k = 25$ and $u = -1.39$", r"1.39/\sqrt{25}", "sign"),
        ("$k = 250$ and $u = 2 + 1.4 = 3.4$", r"3.7/\sqrt{250}", "one digit"),
    ],
)
def test_another_value_put_in_is_reported(messages, stated, working, words):
    for text in (
        rf"Here {stated}. So $w = u/\sqrt{{k}} = {working}$.",
        f"Let $w = u/\\sqrt{{k}}$.\n\n# An example\n\nHere {stated}. So $w = {working}$.",
    ):
        (message,) = messages("stated-value", text)
        assert words in message


@pytest.mark.parametrize(
    "text",
    [
        r"Here $k = 25$ and $u = 1.387$. So $w = u/\sqrt{k} = 1.39/\sqrt{25}$.",
        r"Here $k = 25$ and $u = 1.39$. Had it been 1.93, $w = u/\sqrt{k} = 1.93/\sqrt{25}$.",
        r"Here $k = 25$ and $u = 1.39$. In percent, $w = u/\sqrt{k} = 139/\sqrt{25}$.",
        r"Here $k = 25$ and $u = 1.39$. Next, $w = u/\sqrt{k} = 1.93/\sqrt{40}$.",
        r"Here $a = 2.5$ and $b = 5.2$. So $w = a b = 5.2 \times 2.5$.",
    ],
)
def test_a_rounded_value_or_that_of_another_case_may_be_put_in(messages, text):
    assert not messages("stated-value", text)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("So $w = 1.93/5 = 0.386$. The error is thus # metres.", "0.386", "0.368"),
        ("So $w = 1.93/5 = 0.386$. Twice that is $2 \\times #$.", "0.386", "0.0386"),
        ("So $w = 17.29/4 = 4.322$. We report $w = #$.", "4.322", "4.325"),
        ("So $b = -1.93/5 = -0.386$. We report $b = #$.", "-0.386", "0.386"),
        ("The total is 24,319 dollars. The mean is $#/50$.", "24{,}319", "24{,}139"),
        ("A share of 0.123 (#%) said so.", "12.3", "1.23"),
        ("Es gilt $w = 1{,}93/5 = 0{,}386$ und $v = 2{,}5$. Also ist $u = 2 \\cdot #$.", "0{,}386", "0{,}368"),
    ],
)
def test_a_number_that_is_carried_on_must_keep_its_digits(messages, text, right, wrong):
    assert len(messages("miscopied-number", text.replace("#", wrong))) == 1
    assert not messages("miscopied-number", text.replace("#", right))


@pytest.mark.parametrize(
    "text",
    [
        "So $w = 1.93/5 = 0.386$, and $v = 1.84/5 = 0.368$.",
        "So $w = 1.93/5 = 0.386$. The other is 0.368.\n\n```\n[1] 0.368\n```\n",
        "So $t = -7.29/3 = -2.43$. By symmetry we use $t = 2.43$.",
        "The sum is $S = 1271$, and the mean is $m = 127.1$.",
        "For $t = 1982$ and $t = 1988$ it holds.",
        "So $w = 1.93/5 = 0.386$, about 0.39 or 38.6%.",
    ],
)
def test_a_number_with_a_source_or_a_role_of_its_own_is_no_copy(messages, text):
    assert not messages("miscopied-number", text)


@pytest.mark.parametrize(
    ("stated", "working", "count"),
    [
        ("$u^2 = 36$ and $k = 25$", r"u/\sqrt{k} = 36/\sqrt{25}", 1),
        ("$u^2 = 36$ and $k = 25$", r"u/\sqrt{k} = 6/\sqrt{25}", 0),
        ("$u^2 = 1$ and $k = 25$", r"u/\sqrt{k} = 1/\sqrt{25}", 0),
        ("$s = 6$ and $k = 25$", r"\sqrt{s^2/k} = \sqrt{6/25}", 1),
        ("$u = 3$ and $v = 8$", "u/v = 8/3", 1),
        ("$u = 3$ and $v = 8$", r"u v = 8 \cdot 3", 0),
        ("$u = 2$ hours, $v = 90$ minutes and $k = 5$", "(u - v)/k = (120 - 90)/5", 0),
    ],
)
def test_a_value_put_in_for_its_root_or_for_another_symbol_is_reported(messages, stated, working, count):
    assert len(messages("stated-value", f"Here {stated}. So $w = {working}$.")) == count


@pytest.mark.parametrize(("mean", "cell", "count"), [("", "-28.2", 0), ("", "28.2", 1), ("-", "-28.2", 1)])
def test_a_negative_number_is_no_copy_of_a_positive_result(messages, mean, cell, count):
    text = f"The mean is $m = {mean}411/5 = {mean}82.2$.\n\n| d |\n|---|\n| ${cell}$ |\n"
    assert len(messages("miscopied-number", text)) == count
