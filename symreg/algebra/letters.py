"""What each letter usually stands for. Every guess that the checker makes from a name comes from this file.

These are defaults: whatever an author states in ``Assumptions`` wins. A table holds stems, so 'x' covers x_i and x̄.
"""

from __future__ import annotations

import re

from symreg.notation import indices, names

# Random or fixed
ERROR = "epsilon"
CONSTANTS = frozenset("abckmnNij") | (frozenset(filter(str.islower, names.GREEK)) - {ERROR, "eta", "xi", "zeta"})
CONSTANT_MATRICES = frozenset({"A", "B", "C", "I", "1", "Sigma", "Omega", "Lambda", "Psi"})
PREDICTORS = frozenset("xz")
PREDICTORS_BESIDE_ERRORS = frozenset("XZD")  # elsewhere these are the usual names of random variables
USUALLY_FIXED = frozenset("wtdhpqrsl")
USUALLY_FIXED_MATRICES = frozenset("HMPQRLWVDJK")
FIXED_FUNCTIONS = frozenset({"f", "g", "h", "m", "mu", "phi", "Phi", "Gamma", "B", "tr", "trace", "Tr", "det"})
MOMENT_NAMES = frozenset({"mu", "sigma", "rho", "m", "s"})  # may stand for a mean, a spread or a correlation
NEW_OBSERVATIONS = frozenset({"0", "new", "*", "n+1"})  # subscripts of an observation outside the sample

# Operators act on a variable as a whole, so what is said of one argument says nothing of another.
MEANS, VARIANCES, COVARIANCES = ("E",), ("Var", "var", "V", "Cov", "cov"), ("Cov", "cov")
DEVIATIONS, CORRELATIONS = ("SD", "sd"), ("Corr", "corr", "Cor", "cor")
OPERATORS = frozenset(
    {*MEANS, *VARIANCES, *DEVIATIONS, *CORRELATIONS, "P", "Pr", "p", "SE", "se", "tr", "mean", "median", "mode"}
)
ALSO_FUNCTIONS = frozenset({"P", "p", "V"})  # a profit, a polynomial or a volume
ARGUMENTS = frozenset("xtz")  # f(x) = 3 defines a function, whereas f(a) = 3 gives one of its values

# Signs and values
POSITIVE = frozenset({"sigma", "n", "N", "df"})
_SPREADS = re.compile(r"(?:SS|MS)_?[A-Za-z]|[A-Z](?:SS|MS)|SE|SD|S{1,2}_?([a-zA-Z])\1|s_[A-Za-z]+")
WHOLE = frozenset("nNmkij")
ZERO_OR_ONE = frozenset("DHMPQW")  # indicators and projections
IMAGINARY = ("i", "j")

# Numbers or matrices
NUMBERS = frozenset({"n", "N", "p", "k", "m", "s", "sigma", "tau", "lambda", "pi", "rho", "nu", "alpha"})
COVARIANCE_MATRICES = frozenset({"Sigma", "Omega", "Lambda", "Psi"})
MATRICES = frozenset("ABCHM") | COVARIANCE_MATRICES
SQUARE = frozenset("ARV") | COVARIANCE_MATRICES  # whose bars may be a determinant's
SYMMETRIC = frozenset("VWSDKRQ") | COVARIANCE_MATRICES
PROJECTIONS = frozenset("HPM")
DESIGNS = frozenset("XZ")
ONES = frozenset("J")
ORDERS = frozenset("nNpkm")  # the number of a matrix's rows or columns

# Data, and what is worked out from them
DATA = frozenset("xyzuvXYZ")
SUMMED = DATA | {"w", "e"}  # data, where a sum shows no index
UNCONSTRAINED = frozenset({*"xyzXYZeu", ERROR})  # summed letters that are no weights or probabilities
RESPONSES = frozenset("yY")
OBSERVED_VECTORS = frozenset({"x", "y", "e", ERROR})
ARBITRARY = frozenset("ABCc")
WEIGHTS = frozenset({"w", "f", "p", "h", "n", "pi"})
SIZES = frozenset("nNmT")
COEFFICIENTS = ("b", "bhat", "betahat")
INTERCEPTS = ("a", "ahat", "alphahat")
FITTED = ("yhat", "Yhat")
RESIDUALS = ("e", "ehat", "uhat", "epsilonhat")


def stem(name: str) -> str:
    return names.parts(name).stem


def letter(name: str) -> str:
    """A name without its subscript and its bold face: 'betahat' for a bold β̂₁."""
    own = names.parts(name)
    return own.stem + "".join(accent for accent in own.accents if accent != "bm")


def is_estimated(name: str) -> bool:
    """Whether a name is that of an estimate, as β̂, β̃ and b₁ are."""
    own = names.parts(name)
    return "hat" in own.accents or "tilde" in own.accents or (own.stem == "b" and own.subscript.isdigit())


def is_unit_effect(name: str) -> bool:
    """Whether a name is like the α_i of a panel, which may be fixed or random."""
    is_greek = stem(name) in names.GREEK and stem(name) not in (ERROR, "sigma", "mu", "pi", "lambda")
    return is_greek and not set(indices.pieces(name)).isdisjoint("it")


def is_positive(name: str) -> bool:
    """Whether a name is that of a size, a standard deviation or a sum of squares."""
    is_size_or_spread = stem(name) in POSITIVE or _SPREADS.fullmatch(name) is not None
    return is_size_or_spread and not _is_covariance(name)


def _is_covariance(name: str) -> bool:
    """σ_xy, s_xy and σ_12 may be negative."""
    own = names.parts(name)
    pair = own.subscript.replace(",", "")
    return own.stem in ("sigma", "s") and (len(set(pair)) == len(pair) == 2 or "," in own.subscript)
