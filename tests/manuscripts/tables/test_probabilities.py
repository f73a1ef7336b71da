"""Probabilities add up to 1, and a column to its total."""

import pytest

WARNING = [("table-total", "warning")]


def table(*rows):
    return "\\begin{tabular}{cccc}\n" + " \\\\\n".join(" & ".join(row.split()) for row in rows) + "\n\\end{tabular}"


@pytest.mark.parametrize(
    ("heading", "last", "expected"),
    [("P(X=x)", "0.05", []), ("P(X=x)", "0.5", WARNING), ("P(X=x)", "0.15", []), ("F(x)", "0.5", [])],
)
def test_a_moved_point_in_a_distribution_is_reported(findings, heading, last, expected):
    assert findings(table(f"x {heading}", "0 0.35", "1 0.6", f"2 {last}"), "a.tex") == expected


@pytest.mark.parametrize(("total", "expected"), [("0.15", []), ("0.55", WARNING)])
def test_the_only_wrong_total_is_reported_however_far_it_is(findings, total, expected):
    rows = ("case prior joint posterior", "one 0.2 0 0", "two 0.3 0.06 0.4", "three 0.5 0.09 0.6")
    assert findings(table(*rows, f"Total 1 {total} 1"), "a.tex") == expected


def test_a_distribution_that_is_asked_about_is_not_reported(findings):
    assert findings("Is this valid?\n\n" + table("x p(x)", "0 0.35", "1 0.6", "2 0.5"), "a.tex") == []
