"""Tables are found in every format, with the place of each cell, and comments apply to them."""

import json
import random
import subprocess
import sys

import pytest

ROWS = [
    ["", "Estimate", "Std. Error", "t value"],
    ["Constant", "12.40", "2.00", "6.20"],
    ["dose", "3.15", "0.50", "3.60"],
]
FAULT = [("coefficient-table", "error")]


def lines(between, before="", after="", width=0):
    return [before + between.join(cell.rjust(width) for cell in row) + after for row in ROWS]


def ruled(rows, rule, edge=None):
    return "\n".join(filter(None, [edge, rows[0], rule, *rows[1:], edge]))


PIPES = ruled(lines(" | ", "| ", " |"), "|:--|--:|--:|--:|")
OUTPUT = "\n".join(lines(" ", width=10))
TABULAR = "\\begin{tabular}{l@{}rrr}\\toprule\n" + ruled(lines(" & ", after=r" \\"), r"\hline") + "\n\\end{tabular}"
LISTED = "\n".join("   * - " + "\n     - ".join(row) for row in ROWS)
GRID = "+" + "------------+" * 4
FORMATS = [
    ("a.md", PIPES),
    ("a.md", "\n".join("> " + line for line in PIPES.splitlines())),
    ("a.md", PIPES.replace("| 3.15", "| **3.15**").replace("t value", "$t$").replace("3.60", "$3.60^{***}$")),
    ("a.md", ruled(lines("  ", width=10), "  ".join(["-" * 10] * 4))),
    ("a.md", ruled(lines(" | ", "| ", " |", 10), GRID.replace("-", "="), GRID)),
    ("a.md", "<table>\n" + "\n".join(lines("</td><td>", "<tr><td>", "</td></tr>")) + "\n</table>"),
    ("a.md", f"$$\n{TABULAR.replace('tabular', 'array')}\n$$"),
    ("a.md", f"```\n{OUTPUT}\n```"),
    ("a.txt", ruled([f"{row[:10]} |{row[10:]}" for row in OUTPUT.splitlines()], "-" * 11 + "+" + "-" * 33, "-" * 45)),
    ("a.Rmd", "```{r}\n" + "\n".join(lines(" ", "#> ", width=10)) + "\n```"),
    ("a.rst", ruled(lines("  ", width=10), *["  ".join(["=" * 10] * 4)] * 2)),
    ("a.rst", f".. list-table:: Fit\n   :header-rows: 1\n\n{LISTED}\n"),
    ("a.tex", TABULAR),
    ("a.tex", TABULAR.replace("tabular}{", "tabularx}{\\textwidth}{", 1).replace("end{tabular}", "end{tabularx}")),
    ("a.tex", TABULAR.replace("Estimate", r"\multicolumn{1}{c}{\textbf{Estimate}}")),
    ("a.tex", "\\newcommand{\\slope}{3.15}\n" + TABULAR.replace("& 3.15", r"& \slope{}")),
    ("a.tex", f"\\begin{{verbatim}}\n{OUTPUT}\n\\end{{verbatim}}"),
]


def notebook(output):
    return json.dumps({"cells": [{"cell_type": "code", "source": ["fit"], "outputs": [output]}]}, indent=1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *FORMATS,
        ("a.ipynb", notebook({"output_type": "stream", "text": OUTPUT.splitlines(keepends=True)})),
        ("a.ipynb", notebook({"output_type": "execute_result", "data": {"text/plain": OUTPUT}})),
    ],
)
def test_a_fault_is_placed_at_its_cell(read, name, text):
    right, wrong = (step for step in read(text, name).steps if step.rule == "coefficient-table")
    assert (right.step.verdict, wrong.step.verdict, wrong.step.expected) == ("rounded", "wrong", "6.30")
    assert text.splitlines()[wrong.place.line - 1][wrong.place.column - 1 :].lstrip("$").startswith("3.60")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"<!--\n{PIPES}\n-->"),
        ("a.tex", "\n".join("% " + line for line in f"{TABULAR}\n{OUTPUT}".splitlines())),
    ],
)
def test_a_table_in_a_comment_is_not_read(read, name, text):
    assert read(text, name).steps == []


@pytest.mark.parametrize("command", ["skip", "wrong", "skip coefficient-table"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"<!-- symreg: COMMAND -->\n{PIPES}"),
        ("a.md", f"<!-- symreg: COMMAND -->\n\n```\nCall:\nlm(y ~ dose)\n\n{OUTPUT}\n\n{OUTPUT}\n```"),
        ("a.tex", f"% symreg: COMMAND\n\\begin{{table}}\n\\caption{{A\nfit}}\n\n{TABULAR}\n\\end{{table}}"),
        ("a.tex", "% symreg: COMMAND\n" + TABULAR.replace("Constant", "Age $>$ 3")),
    ],
)
def test_a_comment_is_spent_on_the_table_after_it(read, findings, name, text, command):
    text = text.replace("COMMAND", command) + "\n\nSo $12 + 13 = 26$."
    assert findings(text, name) == [("arithmetic", "error")]
    assert read(text, name).problems == []


def test_a_comment_is_spent_on_a_table_of_words(read, findings):
    text = "<!-- symreg: skip -->\n| a | b |\n|---|---|\n| c | d |\n\nSo $12 + 13 = 26$."
    assert (findings(text), read(text).problems) == ([("arithmetic", "error")], [])


@pytest.mark.parametrize(
    "text", ["<!-- symreg: skip -->\nSo $12 + 13 = 26$.\n\n", "So $12 + 13 = 26$. <!-- symreg: skip -->\n\n"]
)
def test_a_comment_on_an_equation_leaves_the_next_table_alone(findings, text):
    assert findings(text + PIPES) == FAULT


def test_a_comment_before_a_table_with_an_equation_means_that_equation(findings):
    assert findings("<!-- symreg: skip -->\n| a | b |\n|---|---|\n| c | $12 + 13 = 26$ |") == []


def test_any_table_gives_a_result(read):
    generator = random.Random(0)
    pieces = [
        *"|&\n{}-0<,(",
        r"\\",
        "Total",
        "1e999",
        "1e-400",
        "9" * 400,
        "df",
        "F",
        "p",
        "SS",
        "<td colspan=0>",
        "1/3",
    ]
    for _ in range(300):
        name, text = generator.choice(FORMATS)
        for _ in range(generator.randint(1, 6)):
            at = generator.randrange(len(text) + 1)
            text = text[:at] + generator.choice(pieces) + text[at + generator.choice([0, 1, 4, 8]) :]
        assert all(step.place.line <= text.count("\n") + 1 for step in read(text, name).entries)


def test_checking_a_table_loads_neither_sympy_nor_pint(write):
    program = (
        "import sys, pathlib; from symreg.manuscripts.manuscript import check_file;"
        "steps = check_file(pathlib.Path(sys.argv[1])).steps;"
        "print(len(steps), {'sympy', 'pint', 'scipy'} & sys.modules.keys())"
    )
    finished = subprocess.run([sys.executable, "-c", program, write(PIPES)], capture_output=True, text=True)
    assert finished.stdout.strip() == "2 set()", finished.stderr
