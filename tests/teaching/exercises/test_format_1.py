"""A file of format 1 draws what it drew in release 0.1.0, whose examples and output are in format_1/."""

import json
import runpy
from pathlib import Path

import pytest

from symreg import Exercise

FOLDER = Path(__file__).parent / "format_1"
RELEASED = json.loads((FOLDER / "drawn.json").read_text(encoding="utf-8"))
drawn = runpy.run_path(str(FOLDER / "record.py"))["drawn"]


@pytest.mark.parametrize("case", RELEASED)
def test_a_seed_gives_the_released_numbers_answers_and_letters(case):
    name, seed = case.split()
    assert drawn(Exercise.read(FOLDER / f"{name}.toml"), int(seed)) == RELEASED[case]


def test_a_file_that_states_format_1_draws_the_same():
    text = "format = 1\n" + (FOLDER / "quadratic.toml").read_text(encoding="utf-8")
    assert drawn(Exercise.from_toml(text), 7) == RELEASED["quadratic 7"]
