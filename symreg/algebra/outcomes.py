"""How a claim is decided, and the ways in which evaluating or proving can stop short."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symreg.algebra.signs import Case

if TYPE_CHECKING:
    from symreg.algebra.assumptions import Assumption
    from symreg.algebra.intervals import Value


@dataclass(frozen=True)
class Proved:
    assumptions: tuple[Assumption, ...] = ()  # that the proof needs


@dataclass(frozen=True)
class Refuted:
    point: Mapping[str, Any]
    left: Value
    right: Value
    description: str = ""  # of a data set, of matrices or of a distribution
    assumptions: tuple[Assumption, ...] = ()  # that the point meets


@dataclass(frozen=True)
class Undecided:
    reason: str
    case: Case | None = None  # where the proof failed


Outcome = Proved | Refuted | Undecided


class UndefinedError(Exception):
    """An expression has no real value here, as when it divides by zero."""


class UndecidedError(Exception):
    """An expression holds something whose value we do not know."""
