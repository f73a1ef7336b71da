"""Φ, φ and Φ⁻¹ as SymPy functions. They differentiate, evaluate and lambdify, and ``rewrite(erf)`` spells them out."""

from __future__ import annotations

import math
from typing import Any

import sympy

from symreg.notation.elementary import in_floats


class _Normal(sympy.Function):  # type: ignore[misc]
    nargs = 1

    def spelled_out(self) -> sympy.Expr:
        raise NotImplementedError

    def _eval_rewrite_as_erf(self, *arguments: sympy.Expr, **hints: object) -> sympy.Expr:
        return self.func(*arguments).spelled_out()

    def _eval_evalf(self, bits: int) -> sympy.Expr | None:
        return self.spelled_out().evalf(bits // 3 + 5) if self.args[0].is_number else None

    def _eval_is_extended_real(self) -> bool | None:
        return True if self.args[0].is_number else None


class Phi(_Normal):
    """The distribution function."""

    _imp_ = staticmethod(lambda z: in_floats("Phi")(z))

    @classmethod
    def eval(cls, z: sympy.Expr) -> sympy.Expr | None:
        return sympy.S.Half if z == 0 else z.args[0] if isinstance(z, probit) else None

    def spelled_out(self) -> sympy.Expr:
        return sympy.erfc(-self.args[0] / sympy.sqrt(2), evaluate=False) / 2

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return phi(self.args[0])


class phi(_Normal):
    """The density."""

    _imp_ = staticmethod(lambda z: math.e ** (-z * z / 2) / math.sqrt(math.tau))

    def spelled_out(self) -> sympy.Expr:
        return sympy.exp(-(self.args[0] ** 2) / 2) / sympy.sqrt(2 * sympy.pi)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return -self.args[0] * self


class probit(_Normal):
    """The inverse of the distribution function."""

    _imp_ = staticmethod(lambda p: in_floats("probit")(p))

    @classmethod
    def eval(cls, p: sympy.Expr) -> sympy.Expr | None:
        if p.is_Rational and not 0 < p < 1:
            return sympy.nan
        return sympy.S.Zero if p == sympy.S.Half else p.args[0] if isinstance(p, Phi) else None

    def spelled_out(self) -> sympy.Expr:
        return sympy.sqrt(2) * sympy.erfinv(2 * self.args[0] - 1)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return 1 / phi(self)


def named(name: str) -> Any:
    """SymPy's function of a name, or one of these."""
    return {"Phi": Phi, "phi": phi, "probit": probit}.get(name) or getattr(sympy, name)
