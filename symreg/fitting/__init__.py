"""Exact least squares, and tests."""

from symreg.fitting.fit import Fit, fit

__all__ = ["Fit", "fit"]
