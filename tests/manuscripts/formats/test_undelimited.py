"""Arithmetic with no delimiters is checked where it is whole and can be nothing else."""

import pytest

CHECKED = [  # a text, with its right result and a wrong one
    ("The total is 12 + 13 = @.", "25", "26"),
    ("At four hours, ŷ = 12 + 3(4) − 0.5(16) = @ points.", "16", "18"),
    ("The mean = (1 + 2 + 6)/3 = @ (see above).", "3", "4"),
    ("SE = 10/√25 = @, and that is small.", "2", "5"),
    ("R² = 1 − 20/100 = @", "0.8", "0.7"),
    ("So df = 20-1 = @.", "19", "18"),
    ("The odds (0.6/0.4=@) are good.", "1.5", "2.5"),
    ("The share is 18/40 = @%.", "45", "54"),
    ("It costs €1,200 + €300 = €@ in all.", "1,500", "1,600"),
    ("We get 3 x 4 = **@**.", "12", "13"),
    ("- **5 - 8 = @**", "-3", "-4"),
    ("That gives 100 +\n12 + 13\n= @.", "125", "25"),
    ("Then exp(0) + 2^3 ≈ @.", "9", "12"),
    ("Let g(x) = 4 + 3x, so that g(5) = @.", "19", "21"),
    ("The curve is ŷ = 12 + 3x − 0.5x². At x = 4, ŷ = @.", "16", "18"),
    (r"b_1=\frac{12\,\mathrm{m\,s}}{4\,\mathrm{s^2}}=@\,\mathrm{m/s}", "3", "2"),
    (r"xˉ=1+2+63=3 s.\bar{x}=\frac{1+2+6}{3}=@\,\mathrm{s}.", "3", "4"),  # as copied from a web page
    (r"e=5 m−3 m=2 me=5\,\mathrm{m}-3\,\mathrm{m}=@\,\mathrm{m}.", "2", "8"),
]
NO_ARITHMETIC = {
    "codings": "1 = male, 1-5 = low, 10-19 = 2, 18 - 24 = 1, 5.0-5.9 = 2, 10%-20% = 3, 100-90 = 4, 3/4 = 2",
    "dates": "1982-84 = 100, 2019/20 = 3.5, 2020-11-15 = 3, 1/2/2020 = 4",
    "times, versions and ratios": "10:30 + 1 = 11:30, v1.2.3 + 1 = 2, 3 + 1 = 8:2, 12 : 4 + 1 = 4",
    "reported values": "F(2, 20) = 3.1, n = 20, t = -8.3, p-value = 2.2e-16, F(2, 20 + 1) = 3",
    "labels": "Items 3 + 4 = 12 points.",
    "addresses and options": 'https://a.org/1+2=4 a.org/b?c=1+2=4 <a x="1+2=4"> [x=1+2=4] {1+2=4} 1+2==4',
    "cells and columns": "| 1 + 2 | = 4 |\n\n1     -2 = 4",
    "a term in words": "age + 3 + 4 = 12; age - 3 + 4 = 12; pnorm(2) - 0.5 = 0.47; 2 + 3 = 1 + 2 age",
    "an operation in words": "1.5 times 4 + 2 = 9, 20 % von 40 + 10 = 10; the square root of 36 + 64 = 10",
    "a result that goes on": "7 + 8 = 3 (mod 12); 30 + 45 = 1 hour 15; 2 + 1.5 = 3 1/2; 900 + 100 = 1k",
    "spaced digits": "1 200 + 300 = 1 500; 1, 200 + 300 = 1, 500",
    "code or its value": "`x` + 1 + 2 = 7; 2 `*` 3 + 1 = 7; \ufffc + 1 + 2 = 7",
    "a line that may go on": "12 + 13 = 25\n-3 + 4 = 1\n\nSo 100\n+ 12 + 13 = 125.",
    "a quotation or a question": 'He wrote "2 + 2 = 5". Is 2 + 2 = 5?',
    "a formula shown twice": "12+13=2512+13=25",
}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.rst"])
@pytest.mark.parametrize(("text", "right", "wrong"), CHECKED)
def test_it_is_confirmed_and_a_changed_result_caught(verdicts, text, right, wrong, name):
    assert verdicts(text.replace("@", right), name) == ["exact"]
    assert verdicts(text.replace("@", wrong), name) == ["wrong"]


@pytest.mark.parametrize("kind", NO_ARITHMETIC)
def test_what_may_be_something_else_gives_no_step(verdicts, kind):
    assert verdicts(NO_ARITHMETIC[kind]) == []


def test_each_line_and_each_item_is_its_own_equation(faults):
    assert faults("12 + 13 = 26\n14 + 1 = 15\n\n- 3 × 4 = 12\n- 3 × 5 = 12\n") == [(1, 9), (5, 9)]


def test_the_prose_of_latex_is_read(verdicts):
    assert verdicts(r"\item So 100\% - 97.5\% = 2.5\% are left. % 1 + 1 = 3", "a.tex") == ["exact"]


def test_a_model_is_not_used_once_an_unread_one_may_have_replaced_it(faults):
    assert len(faults("First ŷ = 5 + 2x. At x = 2, ŷ = 11.")) == 1
    assert faults("First ŷ = 5 + 2x. Then ŷ = 5 + 3 age. At x = 2, ŷ = 11.") == []
