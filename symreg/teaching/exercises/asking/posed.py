"""A question with one variant's numbers, and its solution."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from symreg.derive.nesting import Nesting
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import Fit
from symreg.fronts.inference import Limits
from symreg.fronts.model import Model
from symreg.model import terms
from symreg.model.form import Form
from symreg.teaching.exercises.ranges import Input, Source, at_key
from symreg.teaching.exercises.wording import Amount
from symreg.units import Unit
from symreg.working.grids import Cell, Grid
from symreg.working.steps import Steps

Answer = Derivation | Limits[Derivation] | Unit | Nesting
Place = tuple[str, str]  # a quantity of the catalogue, and the coefficient that it is of, or ""
_ROUNDING = Fraction(1, 10**4)  # the share by which a value may move when it is worked from printed ones


@dataclass(frozen=True)
class Asked:
    """The keys of a question. Those that are None have the exercise's value."""

    ask: str
    text: str = ""
    choices: bool = False
    points: Fraction = Fraction(1)
    digits: int | None = None
    tolerance: Fraction | None = None
    require_unit: bool | None = None
    follow_through: bool | None = None
    about: str | None = None
    of: str | None = None
    at: Mapping[str, Input] = field(default_factory=dict)
    statistics: Mapping[str, Source] = field(default_factory=dict)
    step: Source | None = None
    order: int = 1
    formula: bool = False
    given: str | None = None
    gives: str | None = None
    levels: tuple[str, ...] | None = None
    between: str | None = None
    row: int | None = None
    level: Fraction | None = None
    against: Source | None = None
    alternative: str | None = None
    pooled: bool | None = None

    def coefficient(self, form: Form) -> str:
        """The coefficient that it is about."""
        with at_key("of"):
            return find_coefficient(form, self.of or form.only_predictor())

    def predictor(self, form: Form) -> str:
        """The predictor or factor that it is about."""
        if any(factor.name == self.of for factor in form.factors):
            return str(self.of)
        with at_key("of"):
            return form.predictor(self.of or form.only_predictor())


@dataclass(frozen=True)
class Posed:
    """``amounts`` holds the question's own numbers, and ``shown`` the statistics that the student can read."""

    question: Asked
    _model: Model | None
    amounts: Mapping[str, Amount]
    shown: Mapping[Place, Amount]
    shows_rows: bool
    axes: Mapping[str, Unit]  # the units of x and y, where there is no model

    @property
    def model(self) -> Model:
        assert self._model is not None
        return self._model

    @property
    def fit(self) -> Fit:
        assert isinstance(self._model, Fit)
        return self._model

    @property
    def inputs(self) -> dict[str, Amount]:
        """The values of the model's variables."""
        return {name: each for name, each in self.amounts.items() if name not in ("step", "against")}


@dataclass(frozen=True)
class Solution:
    """``working`` may rest on the model ``given``. ``needs`` names the values that the student must be told."""

    answer: Answer
    request: Cell
    working: tuple[Steps, ...] = ()
    given: Model | None = None
    needs: tuple[str, ...] = ()
    remark: Cell = ""
    table: Grid | None = None  # stands after the first part of the working
    setting: Cell = ""  # what the student must be told first
    terms: Cell = ""  # and last, whatever the wording: a level, a hypothesis, or a value that the sheet does not show
    subject: Cell = ""  # what is to be found, as in "the slope at x = 3"
    quantity: str | None = None  # its name in the catalogue
    estimate: Solution | None = None  # what a standard error, a test or some limits are of, if its value is needed
    from_rows: Callable[[], Answer] | None = None  # gives it in full, where the answer is from rounded cells

    @staticmethod
    def finding(subject: Cell, answer: Derivation | Limits[Derivation]) -> Solution:
        return Solution(answer, ("Find ", subject, "."), (answer.steps,), subject=subject)


def is_same(one: Fraction, other: Fraction) -> bool:
    return abs(one - other) <= abs(other) * _ROUNDING


def find_coefficient(form: Form, key: str | None) -> str:
    """A coefficient's name, from that name, from its term, or from the word 'intercept'."""
    return terms.find_coefficient(form, "1" if key == "intercept" and key not in form.predictors else key)


def variables(form: Form) -> dict[str, str]:
    """The variable that gives each predictor its value: itself, or the factor of which it is a level."""
    factors = {factor.indicator(level): factor.name for factor in form.factors for level in factor.levels}
    return {name: factors.get(name, name) for name in form.predictors}
