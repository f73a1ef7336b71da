"""Reading an exercise, and drawing its variants."""

import hashlib
import json
import random
import re
from fractions import Fraction

import pytest

from symreg import Exercise, OneOf, Question, Range
from symreg.errors import DataError, SymregError
from symreg.teaching.exercises.ranges import Dice

KEYS = {
    "model": '"y = b0 + b1 x + b2 x^2"',
    "units": '{ y = "minutes", x = "hours" }',
    "coefficients": "{ b0 = { from = 1, to = 9 }, b1 = { from = 1.1, to = 2.9 }, b2 = { one_of = [3, 4] } }",
    "inputs": "{ x = { from = 3, to = 8 } }",
    "questions": '[{ ask = "fitted_value", choices = true }]',
}
FIXED = {"coefficients": "{ b0 = 7, b1 = 11, b2 = -2 }", "inputs": "{ x = 4 }"}
LINE = {"model": '"y = b0 + b1 x"', "coefficients": None, "questions": '[{ ask = "line" }]'}


def toml(**changes):
    return "".join(f"{key} = {value}\n" for key, value in (KEYS | changes).items() if value is not None)


def variants(count=1, seed=1, **changes):
    return Exercise.from_toml(toml(**changes)).variants(count, seed=seed)


def keys(found):
    return [variant.key() for variant in found]


def second(question):
    return {"questions": f'[{{ ask = "slope" }}, {{ {question} }}]'}


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"model": None}, "model:"),
        ({"model": "3"}, "model:"),
        ({"model": '"y = b0 + * x"'}, "model:"),
        ({"title": "3"}, "title:"),
        ({"text": '"At {w}."'}, "text: {w}"),
        ({"format": "3"}, "format:"),
        ({"digits": "0"}, "digits:"),
        ({"digits": "true"}, "digits:"),
        ({"imputs": "3"}, "no key imputs"),
        ({"units": '"minutes"'}, "units:"),
        ({"units": '{ w = "minutes" }'}, "units.w:"),
        ({"units": '{ y = "minutes per" }'}, "units.y:"),
        ({"units": "{ y = 3 }"}, "units.y:"),
        ({"indicators": '["D"]'}, "indicators:"),
        ({"coefficients": "{ b0 = 1, b1 = 2 }"}, "coefficients.b2:"),
        ({"coefficients": "{ b0 = 1, b1 = 2, b2 = 3, b7 = 4 }"}, "coefficients.b7:"),
        *[
            ({"coefficients": f"{{ b0 = 1, b1 = {value}, b2 = 3 }}"}, "coefficients.b1:")
            for value in ("[1, 5]", "true", "nan", "inf", "1e300", "1979-05-27", '"1 + f(2)"', "{ one_of = [] }")
        ],
        *[
            ({"inputs": f"{{ x = {{ {value} }} }}"}, "inputs.x:")
            for value in (
                "from = 5, to = 1",
                "from = 1",
                "from = 1, to = 5, step = 0",
                "from = 1, to = 5, by = 2",
                'from = 1, to = 5, unit = "kilograms"',
            )
        ],
        ({"inputs": "{ w = 3 }"}, "inputs.w:"),
        ({"inputs": None}, "question 1: no value is given for x"),
        ({"questions": None}, "questions:"),
        ({"questions": "[]"}, "questions:"),
        ({"questions": '{ ask = "slope" }'}, "questions:"),
        ({"questions": "[3]"}, "question 1:"),
        (second('text = "Why?"'), "question 2: ask:"),
        (second('ask = "essay"'), "question 2: ask:"),
        (second('ask = "unit"'), "question 2: of:"),
        (second('ask = "unit", of = "b9"'), "question 2: of:"),
        (second('ask = "slope", of = "w"'), "question 2: of:"),
        (second('ask = "slope", step = 2'), "question 2: step:"),
        (second('ask = "slope", choices = "yes"'), "question 2: choices:"),
        (second('ask = "slope", at = { w = 1 }'), "question 2: at.w:"),
        (second('ask = "slope", text = "At {w}?"'), "question 2: text:"),
        (second('ask = "difference", order = 9'), "question 2: order:"),
        (second('ask = "difference", step = { one_of = [1], unit = "kg" }'), "question 2: the step in x"),
        (second('ask = "restriction", given = "b9 = 0"'), "question 2: given:"),
        (second('ask = "restriction", given = ""'), "question 2: given:"),
        (second('ask = "restriction", gives = "y = b0 + b1 log(x)"'), "question 2: gives:"),
        (second('ask = "line"'), "question 2: a line question needs a [data]"),
        (LINE | {"data": "{ x = [1, 2, 3], y = [1, 2] }"}, "data:"),
        (LINE | {"data": "{ x = [1, 2, 3] }"}, "data: there is no column for y"),
        (LINE | {"data": '{ x = [1, 2, 3], y = [1, 2, "a"] }'}, "data.y:"),
        (LINE | {"data": "{ x = [1, 2, 3], y = [1, 2, 4], w = [1, 2, 3] }"}, "data.w:"),
        (LINE | {"data": "{ x = [2, 2, 2], y = [1, 2, 4] }"}, "data:"),
    ],
    ids=str,
)
def test_an_error_names_its_key(changes, place):
    with pytest.raises(SymregError, match=re.escape(place)):
        variants(**FIXED | changes)


def test_bad_toml_is_given_its_line():
    with pytest.raises(DataError, match="line 2"):
        Exercise.from_toml('title = "A"\nmodel = y\n')


def test_a_file_runs_no_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran', 'w')"
    for changes in ({"model": f'"y = {code}"'}, {"inputs": f'{{ x = "{code}" }}'}):
        with pytest.raises(SymregError):
            variants(**changes)
    (variant,) = variants(text=f'"{{x.real}} {{{code}}}"')
    assert json.loads(variant.worksheet("json"))["text"] == f"{{x.real}} {{{code}}}"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("x", [0, 1])
def test_ranges_in_which_a_mistake_is_always_right_are_refused(x):
    with pytest.raises(DataError, match=r"no valid variant: question 1: the mistake square_dropped"):
        variants(coefficients="{ b0 = { from = 1, to = 5 }, b1 = 2, b2 = 3 }", inputs=f"{{ x = {x} }}")


def test_ranges_with_no_tidy_answer_are_refused():
    with pytest.raises(DataError, match="no valid variant: question 1"):  # -1/6 or -1/3
        variants(coefficients="{ b0 = 1, b1 = { from = 1, to = 2 }, b2 = 3 }", questions='[{ ask = "turning_point" }]')


def test_ranges_with_too_few_variants_say_how_many_they_have():
    with pytest.raises(DataError, match="only 3 different"):
        variants(4, coefficients="{ b0 = 1, b1 = 2, b2 = 5 }", inputs="{ x = { from = 3, to = 5 } }")


def test_numbers_that_hide_a_mistake_are_passed_over():
    found = variants(2, coefficients="{ b0 = 1, b1 = 2, b2 = 5 }", inputs="{ x = { from = 0, to = 3 } }")
    assert sorted(each.problems[0].right.text for each in found) == ["25 minutes", "52 minutes"]  # x = 2 and x = 3


@pytest.mark.parametrize(("count", "seed"), [(0, 1), (1001, 1), (1.5, 1), (1, "1"), (1, None)])
def test_count_and_seed_must_be_whole_numbers(count, seed):
    with pytest.raises(SymregError):
        variants(count, seed)


@pytest.mark.parametrize(
    ("source", "values"),
    [
        (Range(1, 3), "1 2 3"),
        (Range(0.1, 0.3), "0.1 0.2 0.3"),
        (Range(-0.02, 0), "-0.02 -0.01 0"),
        (Range(0, 1, 0.4), "0 0.4 0.8"),
        (OneOf(0.1, 5, 0.1), "0.1 5"),
    ],
)
def test_a_range_holds_exact_decimals(source, values):
    assert [source[at] for at in range(source.count)] == list(map(Fraction, values.split()))


def test_dice_are_sha256_of_the_seed_and_a_counter():
    dice = Dice(1, 1)  # printf '1 1 0' | sha256sum, and then '1 1 1'
    assert dice.below(2**256) == 0xB8D40BD75B3D39E965BD6BD5704D5453892ED155B447746CE4758E1F9AEFDA77
    assert dice.below(1000) == 0xC413F845FBE90B262337E1C7F973D9AFD3B4816DD7CDB77C3E6C4ABCE0891A62 % 1000


@pytest.mark.parametrize("seed", [0, -7, 10**30])
def test_a_variant_follows_from_sha256(seed):
    ranges = {"b0": Range(1, 90), "b1": Range(1, 90)}
    exercise = Exercise("y = b0 + b1 x", coefficients=ranges, inputs={"x": 100}, questions=[Question("fitted_value")])
    for number, variant in enumerate(exercise.variants(3, seed=seed), 1):
        b0, b1 = (1 + int(hashlib.sha256(f"{seed} {number} {at}".encode()).hexdigest(), 16) % 90 for at in (0, 1))
        assert float(variant.problems[0].answer) == b0 + 100 * b1


def test_more_variants_keep_the_earlier_ones():
    assert keys(variants(6, seed=5))[:3] == keys(variants(3, seed=5))


def test_variants_differ_within_a_seed_and_between_seeds():
    one, other = ([each.worksheet().partition("$$")[2] for each in variants(6, seed)] for seed in (1, 2))
    assert len(set(one)) == 6
    assert one != other


def test_worksheets_differ_even_if_a_drawn_number_is_not_shown():
    changes = {"coefficients": "{ b0 = 1, b1 = 2, b2 = 5 }", "questions": '[{ ask = "difference", order = 2 }]'}
    with pytest.raises(DataError, match="only 1 different"):  # the second difference is 10 at any x
        variants(2, **changes)


def test_python_and_toml_give_the_same_variants():
    exercise = Exercise(
        "y = b0 + b1 x + b2 x^2",
        units={"y": "minutes", "x": "hours"},
        coefficients={"b2": OneOf(3, 4), "b1": Range(1.1, 2.9), "b0": Range(1, 9)},
        inputs={"x": Range(3, 8)},
        questions=[Question("fitted_value", choices=True)],
    )
    assert keys(exercise.variants(2)) == keys(variants(2))


@pytest.mark.parametrize(
    ("question", "answer"),
    [  # y = 7 + 11x - 2x², at x = 4
        ('ask = "unit", of = "b2"', "minutes/hour^2"),
        ('ask = "fitted_value"', "19 minutes"),
        ('ask = "residual", at = { y = 25 }', "6 minutes"),
        ('ask = "difference"', "-7 minutes"),  # 12 - 19
        ('ask = "difference", step = { one_of = [120], unit = "minutes" }', "-18 minutes"),  # 1 - 19
        ('ask = "difference", order = 2', "-4 minutes"),
        ('ask = "difference", formula = true', "9 - 4x"),
        ('ask = "slope"', "-5 minutes per hour"),
        ('ask = "turning_point"', "2.75 hours"),
        ('ask = "restriction", given = "b1 = 0"', "y = b0 + b2 x^2"),
        ('ask = "restriction", gives = "y = b0 + b1 x"', "b2 = 0"),
    ],
)
def test_each_kind_of_question(question, answer):
    (problem,) = variants(questions=f"[{{ {question} }}]", **FIXED)[0].problems
    assert problem.grade(answer)
    assert not problem.grade("123 minutes")


@pytest.mark.parametrize(("y", "x"), [("$", "hours"), ("hours", "$"), ("%", "hours"), ("minutes", "%"), ("€", "m^2")])
def test_a_unit_may_be_a_sign(y, x):
    questions = '[{ ask = "slope" }, { ask = "fitted_value" }]'
    (variant,) = variants(units=f'{{ y = "{y}", x = "{x}" }}', questions=questions, **FIXED)
    for problem, answer in zip(variant.problems, [f"-5 {y} per {x}", f"19 {y}"], strict=True):
        assert problem.grade(answer), answer
        assert problem.grade(problem.right.text), problem.right


VALUES = [
    *("0", "-1", "0.5", "1e15", "1e-15", "nan", "true", "12:00:00", "[]", "[1, 2]", "[[1]]", "{}", "{ x = 1 }"),
    *('""', '"x"', '"b1"', '"y"', '"°C"', '"{x}"', '"1/0"', '"y = 3"', '"y ~ x"', '"y = b0 x^b1"', '"b1 = b2"'),
    *('"line"', '"unit"', '"residual"', '"turning_point"', '"restriction"', '"log(y) = b0 + b1/x + b2 x"'),
]
STARTS = [
    toml(
        coefficients="{ b0 = 7, b1 = 11, b2 = -2 }",
        inputs="{ x = { from = 3, to = 4, step = 1 } }",
        questions='[{ ask = "difference", of = "x", step = 2, text = "At {x}?", choices = true }]',
    ),
    toml(**LINE, inputs=None, data="{ n = 3, x = [1, 2, 3], y = [2, 3, 7] }"),
    toml(coefficients=None, inputs=None, questions='[{ ask = "restriction", given = "b2 = 0" }]'),
]


@pytest.mark.parametrize("start", STARTS, ids=["difference", "line", "restriction"])
def test_any_text_gives_variants_or_an_error_of_ours(start):
    generator, outcomes = random.Random(0), set()
    values = [found.span(1) for found in re.finditer(r'(?:= |, )("[^"]*"|[-\d.]+|true)', start)]
    for _ in range(40):
        if generator.random() < 0.8:
            (begin, end), new = generator.choice(values), generator.choice(VALUES)
        else:
            begin = generator.randrange(len(start))
            end, new = begin + generator.randint(0, 2), generator.choice(["", *'x0^-("{=\\\n\0'])
        text = start[:begin] + new + start[end:]
        try:
            (variant,) = Exercise.from_toml(text).variants(1)
            outcomes.add(all(variant.key(format) for format in ("markdown", "latex", "json")))
        except SymregError:
            outcomes.add(False)
        except Exception as error:
            error.add_note(text)
            raise
    assert outcomes == {True, False}


def test_letters_with_ranges_are_coefficients_even_where_no_other_is():
    exercise = Exercise.from_toml(
        'model = "y = V x/(K + x)"\ncoefficients = { V = 30, K = 4 }\ninputs = { x = 2 }\n'
        'questions = [{ ask = "fitted_value" }]'
    )
    assert exercise.variants()[0].problems[0].answer == 10  # 60/6


@pytest.mark.parametrize(
    ("text", "cause"),
    [('title =\xa0"Queues"', "no-break space"), ("title = “Queues”", "quotation mark"), ("\n", "is empty")],
)
def test_a_file_from_a_word_processor_or_an_empty_one_is_refused_with_the_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        Exercise.from_toml(text)
