"""Derive regression formulas exactly, with units, and check the ones that people print."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symreg.checking.verdicts import Report, Verdict
    from symreg.data.data_file import DataFile
    from symreg.errors import (
        DataError,
        ExtrapolationWarning,
        LimitError,
        ModelError,
        NotationError,
        SymregError,
        UnitError,
    )
    from symreg.fronts.catalogue import formulas, work_out
    from symreg.fronts.derivation import Derivation
    from symreg.fronts.fit import Fit, fit, from_statsmodels, from_summary, from_table
    from symreg.fronts.model import Model
    from symreg.manuscripts.lone_formula import check
    from symreg.teaching.exercises.exercise import Exercise
    from symreg.teaching.exercises.questions import Question
    from symreg.teaching.exercises.ranges import OneOf, Range
    from symreg.teaching.grading.grade import grade
    from symreg.teaching.grading.grades import Grade
    from symreg.units import Unit
    from symreg.working.options import printoptions, set_printoptions

__version__ = "0.2.0"
__all__ = [
    "DataError",
    "DataFile",
    "Derivation",
    "Exercise",
    "ExtrapolationWarning",
    "Fit",
    "Grade",
    "LimitError",
    "Model",
    "ModelError",
    "NotationError",
    "OneOf",
    "Question",
    "Range",
    "Report",
    "SymregError",
    "Unit",
    "UnitError",
    "Verdict",
    "check",
    "fit",
    "formulas",
    "from_statsmodels",
    "from_summary",
    "from_table",
    "grade",
    "printoptions",
    "set_printoptions",
    "work_out",
]

# Names load on first use, because pytest imports our plugin at every start.
_HOMES = {
    "checking.verdicts": ("Report", "Verdict"),
    "data.data_file": ("DataFile",),
    "manuscripts.lone_formula": ("check",),
    "fronts.derivation": ("Derivation",),
    "fronts.fit": ("Fit", "fit", "from_statsmodels", "from_summary", "from_table"),
    "fronts.catalogue": ("formulas", "work_out"),
    "working.options": ("printoptions", "set_printoptions"),
    "fronts.model": ("Model",),
    "teaching.exercises.exercise": ("Exercise",),
    "teaching.exercises.questions": ("Question",),
    "teaching.exercises.ranges": ("OneOf", "Range"),
    "teaching.grading.grade": ("grade",),
    "teaching.grading.grades": ("Grade",),
    "units": ("Unit",),
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'symreg' has no attribute {name!r}")
    home = next((home for home, names in _HOMES.items() if name in names), "errors")
    value = globals()[name] = getattr(import_module(f"symreg.{home}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
