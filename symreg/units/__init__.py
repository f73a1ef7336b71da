"""Unit phrases as authors write them, over Pint's dimensions and exact factors."""

from symreg.units.phrases import is_familiar
from symreg.units.unit import Unit

__all__ = ["Unit", "is_familiar"]
