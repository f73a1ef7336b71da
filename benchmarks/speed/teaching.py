"""Worksheets, exports and marks."""

import csv
import json
import tomllib
from functools import cache, partial
from pathlib import Path

import sympy
from math_verify import parse, verify
from timing import Case, command

from symreg import Exercise, Model, grade

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))
STUDENTS, VARIANTS, QUESTIONS = 200, 30, 5
MANNERS = ("{}", "{}.", "The answer is {}", "I get {}")


def responses(generator, folder):
    """A fifth of the answers are another variant's, and the rest are typed in several manners."""
    keys = [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*-key-*.json"))]
    for student in range(STUDENTS):
        own = keys[student % VARIANTS]
        for at in range(QUESTIONS):
            answer = (generator.choice(keys) if generator.random() < 0.2 else own)["questions"][at]["answer"]
            yield student, own["variant"], at + 1, generator.choice(MANNERS).format(answer)


def of_example(generator, folder, path):
    def worksheet(count, format="markdown"):
        options = "--seed", generator.integers(10**6), "--variants", count, "--format", format
        command("worksheet", path, *options, "--output", folder / format, "--overwrite")()

    @cache
    def handed_in():
        worksheet(VARIANTS, "json")
        with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
            rows = responses(generator, folder / "json")
            csv.writer(file).writerows([("student", "variant", "question", "answer"), *rows])
        return ()

    yield Case(f"`symreg worksheet`: 100 variants of {path.stem}", partial(worksheet, 100), target=7)
    marking = command("grade", folder / "json", folder / "class.csv", "--output", folder, "--overwrite")
    yield Case(f"`symreg grade`: 1,000 answers to {path.stem}", marking, draw=handed_in, target=5)
    if path.stem == "quadratic":
        yield Case("`symreg worksheet`: one variant", partial(worksheet, 1))
        for format in ("moodle", "canvas"):
            yield Case(f"`symreg worksheet`: 30 variants for {format.title()}", partial(worksheet, 30, format))
        yield Case("`Exercise.variants`: 100, with keys", lambda: [v.key() for v in Exercise.read(path).variants(100)])


def of_answers(generator):
    def case(work, ask):
        def draw():
            a, b, c = generator.uniform(1, 9, 3).round(2)
            result = ask(Model(f"y = {a} + {b} x + {c} x^2"))
            return result, parse(f"${sympy.latex(result.expr)}$"), repr(result)

        return Case(
            f"`grade`: {work}",
            lambda result, _, answer: int(grade(answer, result).correct),
            "Math-Verify",
            lambda _, right, answer: int(verify(right, parse(f"${answer}$"))),
            draw,
            agree=1e-9,
        )

    yield case("a number", lambda model: model.predict(x=3))
    yield case("a formula", lambda model: model.derivative("x"))


def cases(generator, folder):
    yield from of_answers(generator)
    for path in EXAMPLES:
        if len(tomllib.loads(path.read_text("utf-8"))["questions"]) == QUESTIONS:
            (folder / path.stem).mkdir()
            yield from of_example(generator, folder / path.stem, path)
