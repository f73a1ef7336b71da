"""Exact fractions, and intervals that are certain to hold the values that are not."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.errors import LimitError
from symreg.notation import numbers

PRECISION = 256  # bits
MAX_BITS = 20_000  # about 6,000 digits
EXCUSABLE = Fraction(5, 100)
_MARGIN = Fraction(1, 2**PRECISION)


@dataclass(frozen=True, slots=True)
class Interval:
    low: Fraction
    high: Fraction

    def __add__(self, other: Value) -> Value:
        low, high = ends(other)
        return between(self.low + low, self.high + high)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        low, high = ends(other)
        if self.low.numerator >= 0 and low.numerator >= 0:
            return between(self.low * low, self.high * high)
        corners = [own * end for own in (self.low, self.high) for end in (low, high)]
        return between(min(corners), max(corners))

    __radd__, __rmul__ = __add__, __mul__

    def __abs__(self) -> Value:
        return between(max(Fraction(0), self.low, -self.high), max(self.high, -self.low))


Value = Fraction | Interval


def between(low: Fraction, high: Fraction) -> Value:
    if low == high:
        return low
    if max(_bits(low), _bits(high)) > 8 * PRECISION:  # keep the ends short, rounding outwards
        return _from_mpmath(_to_mpmath(Interval(low, high)))
    return Interval(low, high)


def ends(value: Value) -> tuple[Fraction, Fraction]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def middle(value: Value) -> Fraction:
    return (value.low + value.high) / 2 if isinstance(value, Interval) else value


def sign(value: Value) -> int | None:
    """The sign of a value, or None if its interval holds zero."""
    low, high = ends(value)
    return 1 if low.numerator > 0 else -1 if high.numerator < 0 else 0 if low == high else None


def overlap(first: Value, second: Value) -> bool:
    """Whether two values can be equal. Ends that only touch do not count, as 0.2 is never 0.3."""
    (a, b), (c, d) = ends(first), ends(second)
    return a == c if a == b and c == d else a < d and c < b


def are_close(value: Value, printed: Value) -> bool:
    """Whether a printed result is near enough to a value for rounded inputs to excuse it."""
    return abs(middle(printed) - middle(value)) <= EXCUSABLE * abs(middle(value))


def shown(value: Value) -> str:
    is_exact = isinstance(value, Fraction) and numbers.is_short(value)
    return ("" if is_exact else "about ") + numbers.brief(middle(value))


def _bits(value: Fraction) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def too_large() -> LimitError:
    return LimitError("a value is limited to 6,000 digits", hint="Work with its logarithm, or give it a symbol.")


def bounded(value: Value) -> Value:
    """The value, as an interval if it has grown too long to keep exactly."""
    return _from_mpmath(_to_mpmath(value)) if isinstance(value, Fraction) and _bits(value) > MAX_BITS else value


def shortened(value: Value, bits: int) -> Value:
    """An interval around a value, whose ends have so many significant bits."""
    low, high = ends(value)
    return between(numbers.cut(low, bits), -numbers.cut(-high, bits))


def reciprocal(value: Value) -> Value:
    if (own := sign(value)) == 0:
        raise UndefinedError("it divides by zero")
    if own is None:
        raise UndecidedError("it divides by a value that may be zero")
    return between(value.high**-1, value.low**-1) if isinstance(value, Interval) else value**-1


def exact_root(value: int, degree: int) -> int | None:
    if degree == 2:
        root = math.isqrt(value)
    elif value < 2 or degree >= value.bit_length():
        root = min(value, 1)
    else:
        root = 1 << -(-value.bit_length() // degree)
        while (better := ((degree - 1) * root + value // root ** (degree - 1)) // degree) < root:
            root = better
    return root if root**degree == value else None


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if sign(base) == 0 and sign(exponent) == 1:
        return base
    if sign(base) in (0, -1):
        raise UndefinedError("it takes a root of a negative number" if base else "it divides by zero")
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator < 100:
        top, bottom = (exact_root(part, exponent.denominator) for part in base.as_integer_ratio())
        if top is not None and bottom is not None:
            return _whole_power(Fraction(top, bottom), exponent.numerator)
    if sign(base) is None and sign(exponent) == 1:
        return between(Fraction(0), ends(power(ends(base)[1], exponent))[1])
    if exponent == Fraction(1, 2) and sign(base) == 1:
        return Interval(_square_root(ends(base)[0], 0), _square_root(ends(base)[1], 1))
    return exp(log(base) * exponent)


def _square_root(value: Fraction, upwards: int) -> Fraction:
    """A bound on the root of a positive fraction, from below or above, to PRECISION bits."""
    shift = PRECISION - (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    up, down = max(shift, 0), max(-shift, 0)
    root = math.isqrt((value.numerator << 2 * up) // (value.denominator << 2 * down))
    return Fraction((root + upwards) << down, 1 << up)


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return _whole_power(reciprocal(base), -exponent)
    if isinstance(base, Interval) and exponent:
        low, high = ends(abs(base) if exponent % 2 == 0 else base)
        return between(ends(_whole_power(low, exponent))[0], ends(_whole_power(high, exponent))[1])
    if isinstance(base, Interval) or _bits(base) == 1:  # 0, 1 or -1
        return middle(base) ** min(exponent, 2 + exponent % 2)
    if _bits(base) * exponent <= MAX_BITS:
        return base**exponent
    magnitude = exp(log(abs(base)) * Fraction(exponent))
    return -magnitude if base < 0 and exponent % 2 else magnitude


def exp(value: Value) -> Value:
    if max(map(abs, ends(value))) > MAX_BITS * math.log(2):
        raise too_large()
    return _apply("mpi_exp", value)


def log(value: Value) -> Value:
    if sign(value) is None:
        raise UndecidedError("it takes the logarithm of a value that may be zero")
    if sign(value) != 1:
        raise UndefinedError("it takes the logarithm of a number that is not positive")
    return _apply("mpi_log", value)


def sin(value: Value) -> Value:
    return _apply("mpi_sin", value)


def cos(value: Value) -> Value:
    return _apply("mpi_cos", value)


def normal_cdf(value: Value) -> Value:
    """Φ, which increases, so that its values at the ends bound it."""
    low, high = ends(value)
    if max(-low, high) ** 2 > MAX_BITS:
        raise too_large()
    return between(ends(_normal_cdf_at(low))[0], ends(_normal_cdf_at(high))[1])


def _normal_cdf_at(z: Fraction) -> Value:
    """From the smaller tail, which mpmath works out with far more bits than the margin needs."""
    from mpmath import libmp

    if z == 0:
        return Fraction(1, 2)
    bits = 2 * PRECISION
    scaled = libmp.mpf_sqrt(libmp.from_rational(*(z * z / 2).as_integer_ratio(), bits, "n"), bits)
    top, bottom = libmp.to_rational(libmp.mpf_erfc(scaled, bits))
    tail = Fraction(int(top), 2 * int(bottom)) * Interval(1 - _MARGIN, 1 + _MARGIN)
    return tail if z < 0 else Fraction(1) - tail


def normal_quantile(value: Value) -> Value:
    low, high = ends(value)
    if high <= 0 or low >= 1:
        raise UndefinedError("it takes the probit of a number that is not between 0 and 1")
    if min(low, 1 - high) < 1e-300:
        raise UndecidedError("it takes the probit of a value that may be 0 or 1")
    return between(ends(_normal_quantile_at(low))[0], ends(_normal_quantile_at(high))[1])


def _normal_quantile_at(p: Fraction) -> Value:
    """By Newton's method, each step of which doubles the 50 correct bits that the float starts with."""
    from statistics import NormalDist

    if p >= Fraction(1, 2):
        return -_normal_quantile_at(1 - p) if p > Fraction(1, 2) else Fraction(0)
    z = Fraction(NormalDist().inv_cdf(float(p)))
    for _ in range(3):
        density = middle(exp(-z * z / 2)) / middle(power(Fraction(2) * pi(), Fraction(1, 2)))
        z = round((z - (middle(_normal_cdf_at(z)) - p) / density) / _MARGIN) * _MARGIN
    return Interval(z - 2**16 * _MARGIN, z + 2**16 * _MARGIN)


def pi() -> Value:
    from mpmath.libmp import libmpi

    return _from_mpmath(libmpi.mpi_pi(PRECISION))


# mpmath's low-level functions take their precision as an argument, so no global state is touched.
def _apply(function: str, value: Value) -> Value:
    from mpmath.libmp import libmpi

    return _from_mpmath(getattr(libmpi, function)(_to_mpmath(value), PRECISION))


def _to_mpmath(value: Value) -> tuple[Any, Any]:
    from mpmath.libmp import from_rational

    low, high = ends(value)
    return from_rational(*low.as_integer_ratio(), PRECISION, "f"), from_rational(
        *high.as_integer_ratio(), PRECISION, "c"
    )


def _from_mpmath(pair: tuple[Any, Any]) -> Value:
    found = []
    for is_negative, mantissa, exponent, _ in pair:
        if abs(exponent) > MAX_BITS + PRECISION:
            raise too_large()
        found.append((-1) ** is_negative * int(mantissa) * Fraction(2) ** int(exponent))
    return found[0] if found[0] == found[1] else Interval(*found)
