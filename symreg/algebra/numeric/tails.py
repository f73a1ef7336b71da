"""Tail areas and quantiles of z, t, F and χ². These are floats, from SciPy, which loads only when one is needed.

Each distribution has ``above(x)`` and ``below(x)``, the areas on either side of x, and ``beyond(tail)``, the x that
has that area above it. Where there is no such value, as with no degrees of freedom, it is NaN.

>>> round(2 * StudentT(18).above(2.101), 3), round(ChiSquared(3).beyond(0.05), 2)
(0.05, 7.81)
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

Real = float | Fraction
_LARGEST = 10**300


def _special(name: str, *arguments: Real) -> float:
    from scipy import special

    return float(getattr(special, name)(*(float(min(max(each, -_LARGEST), _LARGEST)) for each in arguments)))


@dataclass(frozen=True)
class Normal:
    """The standard one."""

    def above(self, x: Real) -> float:
        return self.below(-x)

    def below(self, x: Real) -> float:
        return _special("ndtr", x)

    def beyond(self, tail: Real) -> float:
        return -_special("ndtri", tail)


@dataclass(frozen=True)
class StudentT:
    df: Real

    def above(self, x: Real) -> float:
        return self.below(-x)

    def below(self, x: Real) -> float:
        return _special("stdtr", self.df, x)

    def beyond(self, tail: Real) -> float:
        return -_special("stdtrit", self.df, tail)


@dataclass(frozen=True)
class ChiSquared:
    df: Real

    def above(self, x: Real) -> float:
        return _special("chdtrc", self.df, x)

    def below(self, x: Real) -> float:
        return _special("chdtr", self.df, x)

    def beyond(self, tail: Real) -> float:
        return _special("chdtri", self.df, tail)


@dataclass(frozen=True)
class FisherF:
    df: Real
    residual_df: Real

    def above(self, x: Real) -> float:
        return _special("fdtrc", self.df, self.residual_df, x)

    def below(self, x: Real) -> float:
        return _special("fdtr", self.df, self.residual_df, x)

    def beyond(self, tail: Real) -> float:
        return _special("fdtri", self.df, self.residual_df, 1 - tail)


@dataclass(frozen=True)
class Binomial:
    """Like ``Poisson``, it has no quantiles, and its areas are for an x that lies between two counts."""

    n: Real
    p: Real

    def above(self, x: Real) -> float:
        return _special("betainc", x // 1 + 1, self.n - x // 1, self.p) if 0 < x < self.n else float(x < 0)

    def below(self, x: Real) -> float:
        return Binomial(self.n, 1 - self.p).above(self.n - x)


@dataclass(frozen=True)
class Poisson:
    mean: Real

    def above(self, x: Real) -> float:
        return _special("pdtrc", x // 1, self.mean) if x > 0 else 1.0

    def below(self, x: Real) -> float:
        return _special("pdtr", x // 1, self.mean) if x > 0 else 0.0


Distribution = Normal | StudentT | ChiSquared | FisherF
Counts = Binomial | Poisson
