"""A coefficient is held against the table or the equation that gave it."""

import pytest

TABLE = """| | Estimate | SE |
|---|---|---|
| (Intercept) | 24.319 | 1.291 |
| income | -0.0431 | 0.0108 |
| age | 1.762 | 0.354 |

"""
EQUATION = r"We fit $\widehat{aid} = 24.319 - \underset{(0.0108)}{0.0431} \times income + 1.762 \times age$." + "\n\n"


@pytest.fixture
def suspects(read):
    return lambda text: [own.place.excerpt.text for own in read(text).entries if own.rule == "copied-coefficient"]


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (r"$\hat y = 24.32 - 0.043 x_1 + 1.76 x_2$", []),
        (r"$\hat y = 24.32 + 0.043 x_1 + 1.76 x_2$", ["0.043"]),
        (r"$\hat y = 24.32 - 0.43 x_1 + 1.76 x_2$", ["0.43"]),
        (r"$\hat y = 1.67\,\text{age} - 0.043\,\text{income} + 24.32$", ["1.67"]),
        (r"$\hat y = 24.32 - 0.0431\,\text{age} + 1.762\,\text{income}$", ["0.0431"]),
        (r"$\hat y = 34.32 - 0.043(50) + 1.76(20)$", ["34.32"]),
        (r"$\hat y = 24.31 - 0.043(50) + 1.76(20)$", []),  # cut short
        (r"$\hat y = 26.08 - 0.043\,\text{income}$", []),  # at an age of 1
        (r"$\hat y = 21.07 - 0.034 x_1 + 1.67 x_2$", []),  # another model
        (r"With income in thousands, $\hat y = 24.32 - 43.1 x_1 + 1.76 x_2$", []),
        (r"$b_0 = 24.319$ and $b_1 = -0.0481$", ["0.0481"]),
        (r"$\hat\beta_2 = 1.672$", ["1.672"]),
        (r"$\hat\beta_2 = 1.862$", []),
        (r"$-0.0431 \pm 2.01 \times 0.0108$", []),
        (r"$0.0431 \pm 2.01 \times 0.0108$", ["0.0431"]),
        (r"$-0.0431 \pm 2.01 \times 0.354$", ["0.354"]),
        (r"$t = \frac{1.762 - 0}{0.534}$", ["0.534"]),
        (r"$t = 0.0431/0.0108$", []),
        ("The coefficient of age is 1.672.", ["1.672"]),
        ("The standard error for `age` is 0.354.", []),
    ],
)
def test_a_use_after_a_table(suspects, text, wrong):
    assert suspects(TABLE + text) == wrong


def test_an_equation_before_its_table(suspects):
    assert suspects(EQUATION.replace("1.762", "1.726") + TABLE) == ["1.726"]


def test_an_equation_that_has_a_table_of_its_own_is_no_copy(suspects):
    assert suspects(TABLE + (TABLE + EQUATION).replace("1.762", "1.726")) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (r"So $\widehat{aid}_{new} = 24.319 - 0.0431 \cdot 50 + 1.162 \cdot 20$.", ["1.162"]),
        (r"For men $\widehat{aid} = 27.319 - 0.0431 \times income + 1.762 \times age$.", []),
        (r"Its slope is $-0.0431 + 1.762(2 \times 9 + 1)$.", []),
        ("The $t$-statistic on $income$ is $-3.99$.", []),
        ("The $t$-statistic on $income$ is $-3.89$.", ["-3.89"]),
    ],
)
def test_a_use_after_an_equation(suspects, text, wrong):
    assert suspects(EQUATION + text) == wrong


@pytest.mark.parametrize(
    ("changes", "count"),
    [
        ({}, 0),
        ({"0.354": "0.345"}, 1),
        ({"24.319": "24319", "1.291": "1291"}, 1),
        ({"-0.0431": "-43.1", "0.0108": "10.8"}, 0),  # income in thousands
        ({"24.319": "19.935", "1.291": "0.676", "1.762": "1.801"}, 0),
    ],
)
def test_a_table_printed_twice(findings, changes, count):
    again = TABLE
    for old, new in changes.items():
        again = again.replace(old, new)
    assert findings(TABLE + again) == [("repeated-table", "warning")] * count
