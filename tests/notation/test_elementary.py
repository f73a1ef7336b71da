"""Every entry of the table of functions means the same to each of its readers."""

import math
from fractions import Fraction
from statistics import NormalDist

import pytest

from symreg.algebra.calculus import differentiate
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.intervals import middle
from symreg.checking.mending.probes import Probe
from symreg.data.calculator import Calculator
from symreg.data.columns import Column
from symreg.notation import tree
from symreg.notation.elementary import ELEMENTARY
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.to_sympy import to_sympy

NOT_IN_MATH = {"ln": math.log, "logit": lambda p: math.log(p / (1 - p)), "expit": lambda x: 1 / (1 + math.exp(-x))}
NOT_IN_MATH |= {"Phi": NormalDist().cdf, "phi": NormalDist().pdf, "probit": NormalDist().inv_cdf}
X = Fraction(3, 10)


@pytest.mark.parametrize("name", ELEMENTARY)
def test_each_reader_agrees_with_the_standard_library(name):
    function = NOT_IN_MATH.get(name) or getattr(math, name)
    of_x, of_number = tree.Function(name, (tree.Name("x"),)), tree.Function(name, (tree.number(X),))
    expected = pytest.approx(function(0.3))
    assert FUNCTIONS.get(name) == (None if ELEMENTARY[name].is_a_letter else name)
    assert float(middle(evaluate(of_number))) == expected
    assert Probe(of_number, size=4).values(of_number)[0].item() == expected
    assert Calculator({"x": Column.constant(X)}, 1).floats(of_x).item() == expected
    assert float(to_sympy(of_number)) == expected
    assert float(middle(evaluate(from_sympy(to_sympy(of_x)), {"x": X}))) == expected
    slope = (function(0.3 + 1e-6) - function(0.3 - 1e-6)) / 2e-6
    assert float(middle(evaluate(differentiate(of_x, "x"), {"x": X}))) == pytest.approx(slope)
