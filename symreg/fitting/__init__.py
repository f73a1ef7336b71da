"""Exact least squares, and tests."""

from symreg.fitting.fit import Fit, fit
from symreg.fitting.imported import from_statsmodels
from symreg.fitting.printed import from_table

__all__ = ["Fit", "fit", "from_statsmodels", "from_table"]
