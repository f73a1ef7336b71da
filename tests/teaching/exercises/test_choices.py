"""No choice can be picked by its form. benchmarks/keys.py tries more rules, on more variants."""

import re
from collections import Counter
from pathlib import Path

import pytest

from symreg import Exercise, Question, Range

SUMS = {"n": Range(10, 40), "sse": Range(50, 200), "sst": Range(300, 900)}


def sizes(problem):
    return [float(re.match(r"-?[\d.]+", choice.text)[0]) for choice in problem.choices]


def test_the_right_number_has_each_rank_and_letter_about_as_often():
    exercise = Exercise(format=2, statistics=SUMS, questions=[Question("r_squared", choices=True)])
    problems = [variant.problems[0] for variant in exercise.variants(60)]
    ranks = Counter(sorted(sizes(each)).index(sizes(each)["abcd".index(each.letter)]) for each in problems)
    letters = Counter(each.letter for each in problems)
    assert all(10 <= count <= 20 for count in (*map(ranks.get, range(4)), *map(letters.get, "abcd")))
    assert all(0 < size < 1 for each in problems for size in sizes(each))
    assert any(choice.mistake == "this is the unexplained share" for each in problems for choice in each.choices)


def test_the_right_number_is_not_the_one_that_is_repeated():
    found = Exercise.read(Path(__file__).parent / "format_1" / "least-squares.toml").variants(30)
    picked = 0
    for problem in (variant.problems[3] for variant in found):  # a residual, whose sign is often reversed
        own = list(map(abs, sizes(problem)))
        most = [
            letter for letter, size in zip("abcd", own, strict=False) if own.count(size) == max(map(own.count, own))
        ]
        picked += (problem.letter in most) / len(most) - 1 / len(own)
    assert picked / len(found) < 0.1


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        (Question("slope", formula=True, choices=True), {"model": "y = 4 + 3x + 2x^2"}),
        (Question("fitted_value", choices=True), {"model": "y = 2x - 6", "inputs": {"x": 3}}),
        # The slope, 1.46, is also what 20.26 - 18.76 gives once the latter is rounded.
        (Question("difference", choices=True), {"model": "y = 16 + 1.3x + 0.04x^2", "inputs": {"x": 2}}),
        (Question("multiple_r", choices=True), {"statistics": {"r_squared": 0.4}}),
        (Question("r_squared", choices=True), {"statistics": {"sse": 5, "sst": 5}}),
        (Question("df", choices=True), {"statistics": {"n": 3, "k": 1}}),
        (Question("r", choices=True), {"statistics": {"sxx": 10, "syy": 11, "sxy": -10.4}}),
    ],
)
def test_there_are_four_options_and_one_is_right(question, keys):
    (problem,) = Exercise(format=2, questions=[question], **keys).variants()[0].problems
    assert len({choice.text for choice in problem.choices}) == 4
    assert [bool(problem.grade(each.text)) for each in problem.choices] == [own == problem.letter for own in "abcd"]


def test_choices_change_no_number_in_format_2():
    def answers(choices):
        exercise = Exercise(format=2, statistics=SUMS, questions=[Question("r_squared", choices=choices)])
        return [variant.problems[0].right.text for variant in exercise.variants(5)]

    assert answers(True) == answers(False)
