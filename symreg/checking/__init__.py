"""Chains of relations, the context in which they are read, and verdicts on their steps."""

from symreg.checking.check import check
from symreg.checking.verdicts import CheckedStep, Report, Verdict

__all__ = ["CheckedStep", "Report", "Verdict", "check"]
