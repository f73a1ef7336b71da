"""``symreg grade``, and the exams that it marks."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from symreg.cli import main

# At x = 4 the mean is 57 and the slope 26. Without the square, the mean is 21.
WAIT = """title = "Waits"
model = "y = 1 + 2x + 3x^2"
units = { y = "minutes", x = "hours" }
inputs = { x = 4 }
questions = [{ ask = "fitted_value" }, { ask = "slope", choices = true }]
"""
LINE = 'title = "Lines"\nmodel = "y = 5 - 2x"\ninputs = { x = 7 }\nquestions = [{ ask = "fitted_value" }]'
LONG = "student,variant,question,answer\n"


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Mark some responses against the keys of the named exercises, and give the exit status and all that is printed."""
    monkeypatch.chdir(tmp_path)
    Path("wait.toml").write_text(WAIT)
    Path("line.toml").write_text(LINE)

    def grade(responses, *options, files=("wait.toml",)):
        if not Path("keys").exists():
            assert main(["worksheet", *files, "--format", "json", "--output", "keys"]) == 0
        capsys.readouterr()
        Path("class.csv").write_text(responses, encoding="utf-8")
        return main(["grade", "keys", "class.csv", *options]), "".join(capsys.readouterr())

    return grade


def table(kind, *columns):
    with open(f"class-{kind}.csv", encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    "responses",
    [
        LONG + "007,1,1,57 minutes\n007,1,2,26 minutes per hour\nBo,1,1,21 minutes\nBo,1,2,\n",
        "Quiz 3\n\nSTUDENT;Variant;Q1;Question 2\n007;01;57 minutes;26 minutes per hour\nBo;1;21 minutes;\n",
        "2\t1\tVersion\tStudent ID\n26 minutes per hour\t57 minutes\t1.0\t007\n\t21 minutes\tv1\tBo\n",
    ],
)
def test_long_and_wide_files_get_the_same_marks(grade, responses):
    status, printed = grade(responses)
    assert (status, "square_dropped 1" in printed) == (0, True)
    assert table("marks", "student", "Q1", "Q2", "total", "out of") == [("007", *"1122"), ("Bo", *"0002")]
    assert table("mistakes", "question", "mistake", "students") == [("1", "square_dropped", "1")]
    assert table("review", "student", "question", "status") == [("Bo", "2", "blank")]


def test_a_choice_is_made_by_its_letter(grade):
    grade(LONG + "".join(f"{letter},1,2,({letter.upper()})\n" for letter in "abcz"))
    choices = json.loads(Path("keys/wait-key-01.json").read_text("utf-8"))["questions"][1]["choices"]
    expected = [(own["letter"], "1" if own["text"] == "26 minutes per hour" else "0") for own in choices[:3]]
    assert table("marks", "student", "Q2") == [*expected, ("z", "")]


def test_no_row_is_dropped(grade):
    rows = [
        "A,9,1,57 minutes",
        "B,1,1,57 minutes",
        "b,1,1,21 minutes",
        "C,1,1,57 min",
        "C,1,1,57 min",
        "D,1,7,3",
        ",1,1,3",
    ]
    grade(LONG + "\n".join(rows))
    assert [row for row in table("feedback", "row", "status", "points") if row[0]] == [
        ("2", "unknown variant", ""),
        ("3", "duplicate", ""),
        ("4", "duplicate", ""),
        ("5", "right", "1"),
        ("6", "duplicate", "0"),
        ("7", "unknown question", ""),
        ("8", "no student", ""),
    ]
    assert table("marks", "student", "total") == [("A", "0"), ("B", "0"), ("C", "1"), ("D", "0"), ("", "0")]


@pytest.mark.parametrize(("question", "variant"), [("1.2", "2"), ("2.1", "v2"), ("2.1", "9"), ("2.1", "B")])
def test_a_student_who_names_several_variants_earns_nothing_unseen(grade, question, variant):
    assert main(["worksheet", "wait.toml", "line.toml", "--format", "json", "--output", "keys"]) == 0
    key = json.loads(Path("keys/exam-key-01.json").read_text("utf-8"))
    Path("keys/exam-key-02.json").write_text(json.dumps(key | {"variant": 2}))
    answer = {"1.2": "26 minutes per hour", "2.1": "-9"}[question]
    rows = [
        "A,1,1.1,57 minutes",
        f"A,{variant},{question},{answer}",
        "B,1,1.1,57 minutes",
        f"B,v01,{question},{answer}",
    ]
    grade(LONG + "\n".join(rows))
    assert table("marks", "student", "Q1.1", f"Q{question}", "total") == [("A", "", "", "0"), ("B", "1", "1", "2")]
    assert table("review", "student", "question", "status")[0] == ("A", "1.1", "several variants")


def test_each_worksheet_has_its_own_variant(grade):
    for name in ("wait", "line"):
        assert main(["worksheet", f"{name}.toml", "--format", "json", "--output", "keys"]) == 0
    key = json.loads(Path("keys/line-key-01.json").read_text("utf-8"))
    Path("keys/line-key-02.json").write_text(json.dumps(key | {"variant": 2}))
    grade(LONG + "A,1,wait 1,57 minutes\nA,2,line 1,-9")
    assert table("marks", "total") == [("2",)]


@pytest.mark.parametrize(("heading", "points", "left"), [("Q2 answer", "1", "nothing"), ("Slope", "", "2 not in file")])
def test_a_question_whose_column_is_not_found_is_left_open(grade, heading, points, left):
    _, printed = grade(f"student,Q1,{heading}\nA,57 minutes,26 minutes per hour\nB,,26 minutes per hour")
    assert table("marks", "Q1", "Q2") == [("1", points), ("0", points)]
    assert f"To review: {left}\n" in printed


def test_digits_are_refused_for_keys_that_state_them(grade):
    status, printed = grade(LONG + "A,1,1,57 minutes", "--digits", "2")
    assert (status, "their own digits" in printed) == (2, True)


@pytest.mark.parametrize("text", ["=1+1", " +A1", "@SUM(A1)", "-2+A1", "\t=A1", "x;=A1", "x\n=A1", "\x1b[2J=1"])
def test_a_students_text_is_no_formula_and_no_escape(grade, text):
    _, printed = grade(f'student,variant,1,"{text} note"\n"{text}",1,"{text}",x\n')
    written = "".join(Path(f"class-{kind}.csv").read_text("utf-8-sig") for kind in ("marks", "feedback", "review"))
    assert "\x1b" not in printed + written
    for delimiter in ",;":
        cells = [cell.strip() for row in csv.reader(written.splitlines(), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


def test_results_are_not_overwritten_unasked(grade):
    Path("class-review.csv").write_text("mine")
    assert grade(LONG + "A,1,1,57 minutes")[0] == 2
    assert (Path("class-review.csv").read_text(), Path("class-marks.csv").exists()) == ("mine", False)
    assert grade(LONG + "A,1,1,57 minutes", "--overwrite")[0] == 0


@pytest.mark.parametrize(
    "responses",
    [
        "student,Q1.1,Q2.1\nA,57 minutes,-9",
        "student,Waits 1,Lines Q1\nA,57 minutes,-9",
        "student,exercise,question,answer\nA,1,1,57 minutes\nA,Lines,1,-9",
    ],
)
def test_an_exam_is_marked_as_one(grade, responses):
    grade(responses, files=("wait.toml", "line.toml"))
    assert table("marks", "Q1.1", "Q1.2", "Q2.1", "out of") == [("1", "", "1", "3")]


def test_an_exam_is_one_document(grade):
    assert main(["worksheet", "wait.toml", "line.toml", "--title", "Week 3"]) == 0
    headings = [line for line in Path("week-3-questions-01.md").read_text("utf-8").splitlines() if line[:1] == "#"]
    assert headings == ["# Week 3", "## Exercise 1: Waits", "## Exercise 2: Lines"]


def test_the_keys_that_release_0_1_0_wrote_are_marked_against(grade):
    """They are of its examples, by ``symreg worksheet FILE --format json``."""
    shutil.copytree(Path(__file__).parent / "keys_of_format_1", "keys")
    rows, expected = [], []
    for path in sorted(Path("keys").iterdir()):
        for question in json.loads(path.read_text("utf-8"))["questions"]:
            name = f"{path.stem.removesuffix('-key-01')} {question['number']}"
            rows.append(f'typed,1,{name},"{question["answer"]}"')
            expected.append(("typed", name, "right", ""))
            for own in question["choices"]:
                rows.append(f"{own['letter']},1,{name},{own['letter']}")
                expected.append((own["letter"], name, "wrong" if own["mistake"] else "right", own["mistake"] or ""))
    _, printed = grade(LONG + "\n".join(rows))
    assert {row for row in table("feedback", "student", "question", "status", "mistake") if row[2] != "blank"} == set(
        expected
    )
    assert "3 significant digits" in printed


def test_a_key_of_format_1_takes_an_answer_in_another_form(grade):
    def question(number, ask, answer, working=""):
        return {"number": number, "ask": ask, "text": "", "choices": [], "answer": answer, "working": working}

    answers = {
        "fitted_value": ("36.5 minutes", "yhat = 36.5 min", "36.5 hours"),
        "residual": ("-1.57259 minutes", "-1.572589 minutes", "1.57 minutes"),
        "slope": ("1.4 + 0.6 x", "0.6x + 1.4", "1.4"),
        "unit": ("minutes per hour", "min/h", "minutes"),
        "restriction": ("b_2 = 0 and b_3 = 0", "b3 = b2 = 0", "b2 = 0"),
        "line": ("yhat = 42 + 5 x", "y = 5x + 42", "y = 42 - 5x"),
    }
    key = {"title": "Old", "variant": 1, "seed": 1, "model": "yhat = 12 + 1.4 x + 0.3 x^2", "data": {}}
    key["units"] = {"y": "minutes", "x": "hours"}
    key["questions"] = [
        question(number, ask, own[0], r"\approx -1.57259" * (ask == "residual"))
        for number, (ask, own) in enumerate(answers.items(), 1)
    ]
    Path("keys").mkdir()
    Path("keys/old-key-01.json").write_text(json.dumps(key))
    _, right, wrong = map(",".join, zip(*answers.values(), strict=True))
    grade(f"student,1,2,3,4,5,6\nA,{right}\nB,{wrong}")
    assert table("feedback", "status") == [("right",)] * 6 + [("wrong",)] * 6


@pytest.mark.parametrize(
    ("responses", "problem"),
    [("who,1\nA,3", "no column student"), ("student,mark\nA,3", "neither the columns"), (LONG, "no responses")],
)
def test_a_file_that_is_not_understood_is_refused(grade, responses, problem):
    status, printed = grade(responses)
    assert (status, problem in printed) == (2, True)
