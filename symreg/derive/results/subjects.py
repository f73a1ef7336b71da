"""What a derivation is about, which its interpretation, its intervals and its likely mistakes depend on."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from symreg.notation.tree import Node


class Kind(Enum):
    COEFFICIENT = auto()
    MEAN = auto()
    RESIDUAL = auto()
    DIFFERENCE = auto()
    DERIVATIVE = auto()
    AVERAGE_SLOPE = auto()
    TURNING_POINT = auto()
    CROSSING_POINT = auto()
    PERCENT_CHANGE = auto()
    ELASTICITY = auto()
    ODDS_RATIO = auto()
    RATE_RATIO = auto()


@dataclass(frozen=True)
class Subject:
    kind: Kind
    names: tuple[str, ...] = ()  # the coefficient, or each predictor that changes, as often as it does
    steps: tuple[Node, ...] = ()  # the size of each change, or the observed response
    is_central: bool = False
    is_factor: bool = False  # the predictor is multiplied by its step
    is_switch: bool = False  # the steps name two levels, such as an indicator's 0 and 1
    is_approximation: bool = False
