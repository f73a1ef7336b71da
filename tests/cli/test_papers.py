"""Pages are the same on any number of cores."""

import pytest

from symreg import DataError, Exercise
from symreg.cli import papers
from symreg.teaching.exercises import drawing

EXERCISE = """
format = 2
model = "y = b0 + b1 x"
coefficients = {{ b0 = {{ from = 5, to = {most} }}, b1 = 3 }}
inputs = {{ x = 4 }}
[[questions]]
ask = "fitted_value"
choices = true
"""


@pytest.fixture(autouse=True)
def small_batches_on_two_cores(monkeypatch):
    monkeypatch.setattr(drawing, "_BATCH", 4)
    monkeypatch.setattr(papers, "cores", lambda: 2)


def pages(exercise, count):
    return papers.Papers(["a.toml"], [exercise], exercise.title, count, 1).pages("markdown", "a").texts


@pytest.mark.parametrize("most", [9000, 18], ids=["batches apart", "batches that draw the same numbers"])
def test_pages_from_several_processes_are_those_of_the_library(most):
    exercise = Exercise.from_toml(EXERCISE.format(most=most))
    expected = [page for variant in exercise.variants(10) for page in (variant.worksheet(), variant.key())]
    assert pages(exercise, 10) == expected


def test_too_few_variants_are_counted_over_all_batches():
    exercise = Exercise.from_toml(EXERCISE.format(most=10))
    with pytest.raises(DataError) as alone:
        exercise.variants(8)
    with pytest.raises(DataError) as shared:
        pages(exercise, 8)
    assert str(shared.value) == str(alone.value)
