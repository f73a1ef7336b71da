"""Working whose shape the checker has confirmed is still held to its own numbers."""

from dataclasses import replace

import pytest

from symreg import Model
from symreg.notation import tree
from symreg.teaching.exercises.confirming import Confirmer
from symreg.working.steps import Steps


@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_wrong_line_is_found_in_a_shape_that_is_known(line):
    confirmer, first, second = Confirmer(), Model("y = 1 + 2x + 3x^2"), Model("y = 5 + 4x + 7x^2")
    assert confirmer.doubt(first.predict(x=4).steps, first) is None
    steps = list(second.predict(x=3).steps)
    assert confirmer.doubt(Steps(steps), second) is None
    steps[line] = replace(steps[line], right=tree.Sum((steps[line].right, tree.ONE)))
    assert confirmer.doubt(Steps(steps), second)
