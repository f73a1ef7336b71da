"""The words around a formula can excuse a mismatch. Each excuse is paired with a text that has none."""

import pytest

QUADRATIC = r"The curve is $\hat{y} = 7 + 5x - 2x^2$."
DOUBTS = {
    "a denial": ("It is not true that $12 + 13 = 26$.", "It is not true. But $12 + 13 = 26$."),
    "a tested inequality": (r"Check whether $3 \times 14 < 40$.", r"Clearly $3 \times 14 < 40$."),
    "a supposition": ("Suppose that $(a + b)^2 = a^2 + b^2$.", "Suppose that $12 + 13 = 26$."),
    "a percent sign": ("The share is $18/40 = 45$%.", "The share is $18/40 = 54$%."),
    "a rate without its base": ("It is $1/200 = 5$.", r"It is $1/200 = 5\%$."),
    "a scale": ("It is $3/1500 = 2$ per thousand.", "It is $3/1500 = 7$ per thousand."),
    "odds": ("That is $12/48 = 1$ in 4.", "That is $12/48 = 1$ in all."),
    "a sign in words": ("We sold $40 - 55 = 15$ fewer.", "We sold $40 - 55 = 15$ crates."),
    "arithmetic before": ("We get 10 + $12 + 13 = 35$.", "On day 10, $12 + 13 = 35$."),
    "arithmetic after": ("We get $12 + 13 = 20$ + 5.", "We get $12 + 13 = 20$ and 5."),
    "rounding up": ("We need at least $81/8 = 11$ vans.", "We need at least $81/8 = 13$ vans."),
    "π as a probability": (r"So $1 - \pi = 0.7$.", "So $1 - 0.2 = 0.3$."),
    "an implied rate": (
        r"So $3 \text{ hours} \times 20 \text{ dollars} = 60 \text{ dollars}$.",
        r"So $3 \text{ hours} = 3 \text{ minutes}$.",
    ),
    "thousands": (r"So $40 + 5 = 45000 \text{ dollars}$.", r"So $40 + 5 = 46000 \text{ dollars}$."),
    "a percentage on its way": (r"So $9/20 = 0.45 \times 100 = 45\%$.", r"So $9/20 = 0.3 \times 100 = 30\%$."),
    "a standard error": ("So $30/4 = 7.5 (0.2)$.", "So $30/4 = 9.5 (0.2)$."),
    "a limited domain": ("Let $g(x) = 2x$ for $0 < x < 1$. Then $g(3) = 0$.", "Let $g(x) = 2x$. Then $g(3) = 0$."),
    "the next exercise": (
        "1. Let $g(x) = 2x$.\n2. From the graph, $g(3) = 11$.\n",
        "1. Draw it.\n2. Let $g(x) = 2x$. From the graph, $g(3) = 11$.\n",
    ),
}


@pytest.mark.parametrize("kind", DOUBTS)
def test_an_excuse_lifts_only_the_fault_that_it_explains(faults, kind):
    assert [len(faults(text)) for text in DOUBTS[kind]] == [0, 1]


def test_an_excused_step_is_unchecked_and_a_right_one_stays_right(verdicts):
    assert verdicts("It is not true that $12 + 13 = 26$, or that $12 + 13 = 25$.") == ["unchecked", "exact"]


def test_pieces_with_a_sign_at_the_seam_are_one_formula(verdicts, faults):
    assert verdicts("$10 +$ $12 + 13 = 35$") == ["exact"]
    assert faults("$12 + 13$ $= 26$") == [(1, 12)]
    assert verdicts("$12 + 13 = 25$ $14 + 1 = 15$") == ["exact", "exact"]


@pytest.mark.parametrize(("last", "lines"), [("42", []), ("24", [3])])
def test_each_column_of_a_block_goes_on_down_its_own_column(read, faults, last, lines):
    text = f"\\begin{{align}}\nu &= 12 + 13 & v &= 6 \\times 7 \\\\\n&= 25 & &= {last}\n\\end{{align}}\n"
    assert [line for line, _ in faults(text)] == lines
    assert len(read(text).steps) == 2


@pytest.mark.parametrize(
    ("line", "verdict"),
    [("7 + 5(3) - 2(3^2) = 4", "exact"), ("7 + 5(3) - 2(3) = 16", "wrong"), ("8 + 6(3) - 2(3) = 20", "exact")],
)
def test_an_unlabelled_line_with_the_models_coefficients_is_a_substitution(verdicts, line, verdict):
    assert verdicts(f"{QUADRATIC} We find ${line}$.") == [verdict]


@pytest.mark.parametrize(("value", "verdict"), [(4, "exact"), (16, "wrong")])
def test_a_fitted_value_is_checked_at_the_stated_predictor(verdicts, value, verdict):
    assert verdicts(rf"{QUADRATIC} At $x = 3$, $\hat{{y}} = {value}$.") == [verdict]


@pytest.mark.parametrize(
    "text",
    [
        rf"{QUADRATIC} At $x = 3$ we stop. {'Much else then happens. ' * 4} Later, $\hat{{y}} = 16$.",
        rf"{QUADRATIC} Another is $\hat{{y}} = 1 + x$. At $x = 3$, $\hat{{y}} = 16$.",
        r"The plane is $\hat{y} = 7 + 5x + 2z$. At $x = 3$, $\hat{y} = 16$.",
    ],
    ids=["a distant value", "two models", "a missing predictor"],
)
def test_a_fitted_value_at_an_uncertain_point_raises_no_alarm(faults, text):
    assert faults(text) == []


UNREAD = {
    "braces that do not print": r"$$700 - {\frac{1}{9}(72)}^2 = 124$$",
    "superscripts of pandoc": "It has (2^n^-1) = (2^2^-1) = 3 parts.",
    "shapes": r"$$(1 \times K) = (1 \times K) + (1 \times K)$$",
    "two fonts": r"$$\mathbb{X}'\mathbb{X} = \sum_i \mathbf{X}_i'\mathbf{X}_i$$",
    "coded levels": r"The fit is $\hat y = 81.5 + 2.5 u + 3.5 v + 1.5 u v$. With v low, $81.5 + 2.5 - 3.5 - 1.5 = 79$.",
    "a set": r"These are equal: $\{1, 2\} = \{2, 1\}$.",
    "the size of a set": r"So $|\{25\}| \times 1/37 = 1/37$.",
    "a mass function": r"It has $p(-1) = 1 - p$.",
    "a polynomial with its coefficient's name": r"Write $\beta(B) = 1 + \beta B$.",
    "a prior": r"Take $\pi(\theta) = 3(1 - \theta)^2$.",
    "a function in words": r"We find qnorm$(1 - 0.01/2) \approx 2.58$.",
    "the sizes of groups": r"$$v = n_1 \frac{n_0^2}{n^2} + n_0 \frac{n_1^2}{n^2} = \frac{n_0 n_1}{n}$$",
    "a mean that is known to be zero": r"$$v = a^2 + 2a E[Z] + E[Z^2] = a^2 + Var(Z) + E(Z)^2$$",
    "a value of a random variable": r"Let $z = \sqrt{n}$ rarely. So $E[(z - 0)^2] = n \cdot 1/n + 0 \cdot (1 - 1/n)$.",
    "a unit as a factor": r"So $S = \sqrt{0.024 [\rm cm]^2} = 0.155 [\rm cm]$.",
    "a vector that is not always bold": r"$$v = (A y)^T A y = \mathbf{y}^T A^T A \mathbf{y}$$",
    "a complement in a definition": r"Let $M(t) = p^r (1 - q e^t)^{-r}$. Then $M'(0) = rq/(1 - q)$.",
    "a mean of percentages": r"So $\bar x = 336/8 = 42\%$.",
    "a colour around terms": r"$$v = 2a - b + c = 2a - {\color{red} b + c}$$",
    "a modulus": r"$$v = |z| = \sqrt{0.3^2 + 0.4^2}$$",
    "a scale in another language": r"Son $200 \times 150 = 30$ mil. Anteil: $18/40 = 45$ Prozent.",
    "a running equals sign": r"So $P = 1 - 0.9772 = 0.0228 \times 2 = 0.0456$.",
    "a look-up": r"So $z = (70 - 60)/5 = 2 = 0.9772$.",
    "a sample size": r"So $n = 384.16 = 385$.",
    "a fall": r"The mean fell by $60 - 70 = 10$.",
    "an operation in another language": r"El 5% de $200 = 10$.",
    "a mistake on show": "## Common mistakes\n\n$$(a + b)^2 = a^2 + b^2$$\n\n## Next\n\n**Wrong:** $1/2 + 1/3 = 2/5$",
    "a ratio of fractions": "So $P = 2/36 / 6/36 = 1/3$.",
    "a power function": r"It has $\beta_\phi(\theta - \delta) = \beta_\phi(\theta + \delta) = \alpha$.",
    "an idempotent matrix": r"So $x'Ax = (Ax)'(Ax)$.",
    "a name used again": r"Here $m = \frac{1}{n}\sum -X_i$. Next, $m = \frac{1}{n}\sum a X_i = a m$.",
    "an upright d": r"Let $l(q) = \log(q) + 2\log(1-q)$. Then $l'(q) = \frac{\rm d}{{\rm d}q} l(q) = 1/q - 2/(1-q)$.",
    "one side of zero": r"Let $g(x) = |x| - x^2/2$. Dado $x > 0$, $g'(x) = -x + 1$.",
    "units that cannot be followed": r"So $2^{3 \text{ kg}} = y = 8 \text{ kg}$.",
    "a projection": r"$$v = (M y)^T M y = y^T M y$$",
    "a change from an earlier prediction": r"The line is $\hat y = 4814.1 - 101.4 x$. Next, $\hat y = 3800.1 - 101.4$.",
    "a running total": r"It takes $120$, plus $0.28 \times 60 = 16.8$ = $136.8$.",
    "a ratio as a change": r"So $1.01^{-1.615} = 0.984 \approx -1.6\%$.",
    "a rounded exponent": r"So $e^{-0.8801} 10^{0.5945} = 1.6302$.",
}


@pytest.mark.parametrize("kind", UNREAD)
def test_what_has_another_plausible_meaning_is_no_fault(faults, kind):
    assert faults(UNREAD[kind]) == []


def test_an_exercise_poses_all_of_its_parts_and_none_of_the_next(faults):
    part, filler = "\\part $(a + b)^2 = a^2 + b^2$\n", "\\part Some other statement.\n" * 60
    text = f"\\question Mark these as True or False.\n{filler}{part}\\question Read this.\n{filler}{part}"
    assert [line for line, _ in faults(text, "a.tex")] == [124]


def test_dots_and_lengths_after_a_fault_are_searched_without_backtracking(verdicts):
    assert verdicts("$12 + 13 = 26$ " + "....1cm" * 22) == ["wrong"]


def test_a_share_is_not_confirmed_as_so_many_percent(verdicts):
    assert verdicts("So $18/40 = 0.45$%, and $18/40 = 0.45$ of all.") == ["unchecked", "exact"]


@pytest.mark.parametrize(
    "text",
    [
        r"So $f(y) = \int_0^y dx = 6(y - y^2)$.",
        r"So $\bar y = \frac{1}{2}(21 + 27 = 48) = 24$.",
        r"In both forms ($= 0, \neq 0$) it is clear.",
        r"A t test is alike. Here $P(T^*_2 \ge 11) = 0.9462$.",
    ],
)
def test_shorthand_is_no_fault(findings, text):
    assert findings(text) == []
