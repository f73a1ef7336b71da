"""Models, and what can be derived from them. ``Model`` is a thin front for the modules beside it."""

from symreg.model.derivation import Derivation
from symreg.model.model import Model

__all__ = ["Derivation", "Model"]
