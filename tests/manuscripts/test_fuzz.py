"""Whatever a file holds, its reader finishes, and places each finding inside the file."""

import itertools
import json
import random

import pytest

from symreg.manuscripts.judging import Judged

MARKUP = r"""
$ $ $ $$ $$ \( \) \[ \] { } ` `` ``` ```{math} ```{note} :::{math} ::: {math}` <!-- --> <pre> </pre> % \% \$ \ \\ & # >
--- ==== :math:` :: >>> <<a>>= @ \begin{align} \end{align} \begin{verbatim} \end{verbatim} \verb| \iffalse \fi
\section{A} \ensuremath{ \newcommand{\m}[1]{#1+#2} \def\k{\m} \newcommand{\z}{} \m \k \z é 😀
""".split()  # noqa: SIM905
MARKUP += ["\n", "\n", "\n\n", "\n    ", "\t", "\f", "\u2028", "\n.. math:: ", "\n.. ", "\n# "]
MARKUP += [
    comment.format(command)
    for comment in ("<!-- symreg: {} -->", "% symreg: {}\n", "\n.. symreg: {}\n")
    for command in ("wrong", "skip", "given", "given g(x) = 2x")
]
OPERANDS = r"12 0 0.5 x x y g(x) g(2) g'(x) \hat{y} (x+1)^2 \frac{1}{x} \sum_i{x_i} X^T 3\% \m{2} \z \dots ( {".split()  # noqa: SIM905
OPERATORS = ["=", "=", "=", "+", "-", "/", "^", "<", ",", " ", r"\approx ", r"\pm ", r"\\", r"\\ &="]


def text_from(generator):
    def piece():
        if generator.random() < 0.6:
            return generator.choice(MARKUP)
        maths = "".join(generator.choice(OPERANDS) + generator.choice(OPERATORS) for _ in range(generator.randrange(4)))
        return generator.choice(["${}$ ", "$${}$$", "{}", ":math:`{}`"]).format(maths + generator.choice(OPERANDS))

    return "".join(piece() for _ in range(generator.randrange(40)))


@pytest.mark.parametrize("suffix", ["md", "tex", "Rnw", "rst", "txt", "ipynb"])
def test_any_text_is_read_and_every_place_lies_in_it(read, suffix):
    generator, places = random.Random(suffix), 0
    for _ in range(150):
        text = text_from(generator)
        if suffix == "ipynb":
            text = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(True)}]}, indent=1)
        result, lines = read(text, f"a.{suffix}"), text.split("\n")
        for found in (*result.steps, *result.skipped, *result.problems):
            places += 1
            assert 1 <= found.place.column <= len(lines[found.place.line - 1]) + 1, text
        assert all(placed.described("a").count("\n") == 2 for placed in result.steps), text
    assert places > 50


def test_a_fault_in_the_checker_costs_one_formula_and_is_not_hidden(verdicts, monkeypatch):
    calls, add = itertools.count(), Judged.add
    monkeypatch.setattr(Judged, "add", lambda *given, **named: 1 / next(calls) and add(*given, **named))
    with pytest.warns(RuntimeWarning, match="ZeroDivisionError"):
        assert verdicts("So $1 + 1 = 2$.\n\nAnd $12 + 13 = 26$.") == ["unchecked", "wrong"]
