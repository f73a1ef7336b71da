"""Odds ratios and rate ratios of a general model that is written on the scale of its link."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from symreg.derive import logarithms
from symreg.derive.general import means
from symreg.derive.general.result import Open
from symreg.model.form import Form
from symreg.model.general import writing_out
from symreg.model.general.form import General
from symreg.notation import tree
from symreg.units import Unit
from symreg.working.steps import Rule, Step


def odds_ratio(general: General, predictor: object, step: object) -> Open:
    return _ratio(general, predictor, step, "OR", logarithms.require_log_odds)


def rate_ratio(general: General, predictor: object, step: object) -> Open:
    return _ratio(general, predictor, step, "RR", logarithms.require_log_link)


def _ratio(general: General, predictor: object, step: object, label: str, require: Callable[[Form], None]) -> Open:
    """The exponential of a difference in the linear predictor."""
    example = writing_out.example(general)
    if example.on_fitted_scale.mean != writing_out.example(replace(general, family=None)).mean:
        raise general.refusal()
    require(example)
    written = () if predictor is None else (predictor,)
    change = means.difference(general, written, 1 if step is None else step, 1, central=False)
    if change.in_sympy is not None:
        raise general.refusal()
    ratio = Step(Rule.FORMULA, logarithms.scale_of(example).raised(change.answer), tree.Name(label))
    return replace(change, working=(*change.working, ratio), unit=Unit())
