"""What a fitted model knows beyond its equation: its covariance, its levels and the range of its data."""

from __future__ import annotations

import itertools
import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symreg.errors import ExtrapolationWarning, ModelError
from symreg.model.covariances import Covariance
from symreg.notation import names, numbers
from symreg.units import Unit

_PACKAGE = str(Path(__file__).parent.parent)

INDEPENDENT_ROWS = "the rows are independent"
LARGE_SAMPLE = "the sample is large enough for the normal approximation"
WEIGHTED_ERRORS = "the errors are independent, with variances in inverse proportion to the weights"


class Shares(NamedTuple):
    """Numbers from 0 to 1, over one denominator."""

    numerators: Sequence[int]
    denominator: int


@dataclass(frozen=True)
class LineSums:
    """The names of a straight line's coefficients, and the mean and the sum of squares of its term."""

    intercept: str
    slope: str
    xbar: Fraction
    sxx: Fraction


@dataclass(frozen=True)
class LeastSquares:
    """The sums in the textbook's formulas for a standard error, which hold for no robust covariance."""

    n: int
    sse: Fraction
    line: LineSums | None = None


@dataclass(frozen=True)
class Making:
    """How a fit was made. With no field set: by its model's usual method, with every row alike.

    It stays with the estimates when the rows do not, as in a printed table or the line of one group.
    """

    is_weighted: bool = False
    weights_unit: Unit | None = field(default_factory=Unit)  # None where it is unknown
    covariance: str = ""  # the kind of one that does not follow from the model, such as HC1 or cluster
    estimator: str = ""  # one that symreg lacks, such as GEE
    program: str = ""  # the one that made it, if that is not symreg
    is_refined: bool = False  # whether a term such as log x needed more digits than a float has

    def weighted(self, unit: Unit | None, power: Fraction = Fraction(1)) -> Unit | None:
        """The unit of a quantity times a power of its weight."""
        if unit is None or self.weights_unit is None:
            return None
        return unit * self.weights_unit**power if str(self.weights_unit) else unit


@dataclass(frozen=True, eq=False)
class Estimates:
    """``covariance`` follows the order of ``names``. Where it or an entry is None, ``lack`` says why."""

    names: tuple[str, ...]
    covariance: Covariance | tuple[tuple[Fraction | None, ...], ...] | None
    df: int | None = None  # None where the normal distribution stands in for t
    error_variance: Fraction | None = None  # that of a new observation, if all have the same
    ranges: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
    is_exact: bool = True
    lack: str = ""
    is_df_known: bool = True
    least_squares: LeastSquares | None = None
    # For a predictor with few values, where each lies in its range, from 0 to 1. A change of unit keeps these.
    positions: Mapping[str, tuple[Fraction, ...]] = field(default_factory=dict)
    # For each predictor, where it lies in its range in a few of the rows, at which printed equations are tried.
    some_rows: Mapping[str, Shares] = field(default_factory=dict)
    making: Making = field(default_factory=Making)
    is_covariance_exact: bool = True  # False if it is approximate, even where the estimates are exact
    assumptions: tuple[str, ...] = ()  # on which the covariance rests, if not those of ordinary least squares
    is_outline: bool = False  # whether the estimates' values are stand-ins, which are fit only to be printed

    @property
    def robust(self) -> str:
        """What a covariance that does not follow from the model is called. It is empty for one that does."""
        kind, program = self.making.covariance, self.making.program
        return f"{program}' {kind}" if kind and program else kind

    def under_covariance(self, kind: str, assumptions: tuple[str, ...]) -> Estimates:
        """The estimates, without all that rests on one error variance which the residuals estimate."""
        making = replace(self.making, covariance=kind)
        return replace(self, making=making, assumptions=assumptions, error_variance=None, least_squares=None)

    @property
    def letter(self) -> str:
        """That of an estimate over its standard error."""
        return "z" if self.df is None and self.is_df_known else "t"

    @property
    def has_exact_errors(self) -> bool:
        return self.is_exact and self.is_covariance_exact

    @property
    def saw_data(self) -> bool:
        """False for estimates that were read from a printed table."""
        return bool(self.ranges) or self.error_variance is not None

    def codes(self, name: str) -> tuple[Fraction, ...]:
        """The values that a predictor takes in the data, if they are few."""
        if name not in self.ranges:
            return ()
        low, high = self.ranges[name]
        return tuple(low + share * (high - low) for share in self.positions.get(name, ()))

    def require_df(self) -> int | None:
        if not self.is_df_known:
            raise ModelError("the residual degrees of freedom are not known", hint="Give them as df=.")
        return self.df

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    def by_position(self, weights: Mapping[str, Fraction]) -> dict[int, Fraction]:
        return {self._positions[name]: weight for name, weight in weights.items()}

    def covariance_of(self, first: str, second: str) -> Fraction:
        return self.covariance_of_sums({first: Fraction(1)}, {second: Fraction(1)})

    def covariance_of_sums(self, first: Mapping[str, Fraction], second: Mapping[str, Fraction]) -> Fraction:
        """The covariance of two weighted sums of the estimates."""
        matrix, left, right = self.covariance, self.by_position(first), self.by_position(second)
        if isinstance(matrix, Covariance):
            return matrix.between(left, right)
        total = Fraction(0)
        for (j, v), (k, w) in itertools.product(left.items(), right.items()):
            if not isinstance(entry := matrix and matrix[j][k], Fraction):
                raise ModelError(f"there is no standard error: {self.lack}")
            total += v * w * entry
        return total

    def covariance_among(self, sums: Sequence[Mapping[str, Fraction]]) -> Sequence[Sequence[Fraction]]:
        if isinstance(self.covariance, Covariance):
            return self.covariance.among(list(map(self.by_position, sums)))
        return [[self.covariance_of_sums(first, second) for second in sums] for first in sums]

    def warn_outside(self, name: str, low: Fraction, high: Fraction) -> None:
        """Warn, at the caller's line, if values from low to high leave the observed range."""
        if name not in self.ranges or (self.ranges[name][0] <= low and high <= self.ranges[name][1]):
            return
        first, last = self.ranges[name]
        value = numbers.brief(low if low < first else high)
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
            level, frame = level + 1, frame.f_back
        message = f"{name} = {value} is outside the observed range, {numbers.brief(first)} to {numbers.brief(last)}"
        warnings.warn(message, ExtrapolationWarning, stacklevel=level)


@dataclass(frozen=True)
class Factor:
    """A categorical predictor. Each level stands in the model as a predictor that is 0 or 1."""

    name: str
    levels: tuple[str, ...]
    reference: str
    omitted: str | None = None  # where the levels' effects sum to zero, the one whose effect follows from the others

    def indicator(self, level: str) -> str:
        return f"{self.name}_{names.from_words(level)}"

    @property
    def is_logical(self) -> bool:
        return sorted(map(str.casefold, self.levels)) == ["false", "true"]

    def level(self, written: object) -> str:
        wanted = names.from_words(str(int(written) if isinstance(written, float) and written.is_integer() else written))
        if self.is_logical:
            wanted = {"0": "false", "1": "true"}.get(wanted, wanted)
        for same in (str, str.casefold):
            found = [level for level in self.levels if same(names.from_words(level)) == same(wanted)]
            if len(found) == 1:
                return found[0]
        raise ModelError(
            f"{self.name} has no level {str(written)[:40]!r}", hint=f"Its levels are {', '.join(self.levels)}."
        )
