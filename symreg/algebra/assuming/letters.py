"""The tables of what each letter usually stands for.

These are defaults: whatever an author states in ``Assumptions`` wins. A table holds stems, so 'x' covers x_i and x̄.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from symreg.notation import indices, names

# Random or fixed
ERROR = "epsilon"
DISTURBANCES = frozenset({ERROR, "u", "e", "eta", "xi", "zeta"})  # no predictors, even within a model
CONSTANTS = frozenset("abckmnij") | (frozenset(filter(str.islower, names.GREEK)) - DISTURBANCES)
CONSTANT_MATRICES = frozenset({"A", "B", "C", "I", "1", "Sigma", "Omega", "Lambda", "Psi"})
PREDICTORS = frozenset("xz")
PREDICTORS_BESIDE_ERRORS = frozenset("XZD")  # elsewhere these are the usual names of random variables
USUALLY_FIXED = frozenset("wtdhpqrlN")
USUALLY_FIXED_MATRICES = frozenset("HMPQRLWVDJK")
FIXED_FUNCTIONS = frozenset({"f", "g", "h", "m", "mu", "phi", "Phi", "Gamma", "B", "tr", "trace", "Tr", "det", "diag"})
MOMENT_NAMES = frozenset({"mu", "sigma", "rho", "m", "s"})  # may stand for a mean, a spread or a correlation
CORRELATION = "rho"
INDICES, TIME = frozenset("ijklst"), "t"  # in a subscript
NEW_OBSERVATIONS = frozenset({"0", "new", "*", "n+1"})  # subscripts of an observation outside the sample

# Operators act on a variable as a whole, so what is said of one argument says nothing of another.
MEANS, VARIANCES, COVARIANCES = ("E",), ("Var", "var", "V", "Cov", "cov"), ("Cov", "cov")
DEVIATIONS, CORRELATIONS = ("SD", "sd", "sigma"), ("Corr", "corr", "Cor", "cor")
OPERATORS = frozenset(
    {*MEANS, *VARIANCES, *DEVIATIONS, *CORRELATIONS, "P", "Pr", "p", "SE", "se", "tr", "mean", "median", "mode"}
)
NEVER_NAMES = frozenset({"Var", "Cov", "Corr", "var", "cov"})
PREFIXES = frozenset({"det", "rank", "diag", "vec", "vech", "sign", "sgn", "tr", "trace", "sd", "se"})  # as in det A
BINDERS = frozenset({"argmin", "argmax", "arg", "sup", "inf", "lim", "plim", "limsup", "liminf"})  # bind a variable
OPERATOR_LETTERS = frozenset("ED")
USUALLY_FUNCTIONS = frozenset({*"fgFGE", "phi", "Phi", "psi", "Gamma", "Lambda", *NEVER_NAMES})
ALSO_FUNCTIONS = frozenset({"P", "p", "V", "sigma"})  # a profit, a polynomial, a volume or a sigmoid
ARGUMENTS = frozenset("xtz")  # f(x) = 3 defines a function, whereas f(a) = 3 gives one of its values

# Signs and values
POSITIVE = frozenset({"sigma", "n", "N", "df"})
_SPREADS = re.compile(r"(?:SS|MS)_?[A-Za-z]|[A-Z](?:SS|MS)|SE|SD|S{1,2}_?([a-zA-Z])\1|s_[A-Za-z]+")
LOST_FREEDOM = ("k", "p")  # in n - k - 1
SIGNED = frozenset({"n", "N", "i", "j", "rho"})  # under a root in prose, not taken to be positive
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
JOINED = frozenset("ABHMPQWXZbeuvxy")  # written side by side for a product, as in HX and Xb
ONES = frozenset("J")
ORDERS = frozenset("nNpkm")  # the number of a matrix's rows or columns

# Data, and what is worked out from them
DATA = frozenset("xyzuvXYZ")
SUMMED = DATA | {"w", "e"}  # data, where a sum shows no index
UNCONSTRAINED = frozenset({*"xyzXYZeu", ERROR})  # summed letters that are no weights or probabilities
RESPONSES = frozenset("yY")
LAGS = frozenset("LB")  # operators, beside y_{t-1}
OBSERVED_VECTORS = frozenset({"x", "y", "e", ERROR})
ARBITRARY = frozenset("ABCc")
WEIGHTS = frozenset({"w", "f", "p", "h", "n", "pi"})
SIZES = frozenset("nNmT")
COEFFICIENTS = ("b", "bhat", "betahat")
INTERCEPTS = ("a", "ahat", "alphahat")
FITTED = ("yhat", "Yhat")
RESIDUALS = ("e", "ehat", "uhat", "epsilonhat")

_DISTRIBUTIONS = frozenset({"z", "Z", "t", "T", "F", "chi", "q"})


def stem(name: str) -> str:
    return names.parts(name).stem


def letter(name: str) -> str:
    """A name without its subscript and its bold face: 'betahat' for a bold β̂₁."""
    own = names.parts(name)
    return own.stem + "".join(accent for accent in own.accents if accent != "bm")


@lru_cache(maxsize=4096)
def unbolded(name: str) -> str:
    own = names.parts(name)
    return replace(own, accents=tuple(accent for accent in own.accents if accent != "bm")).id


def is_mean(name: str) -> bool:
    return "bar" in names.parts(name).accents


def looks_random(name: str) -> bool:
    """Whether V(name) is a variance, and σ{name} a standard deviation."""
    return name[0].isupper() or is_estimated(name) or stem(name) in (*RESPONSES, ERROR, "u", "e")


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
    """Whether a name is that of a covariance, such as σ_xy, s_xy or σ_12, which may be negative."""
    own = names.parts(name)
    pair = own.subscript.replace(",", "")
    return own.stem in ("sigma", "s") and (len(set(pair)) == len(pair) == 2 or "," in own.subscript)


def is_critical_value(name: str) -> bool:
    """True of z_{0.025} and F_{0.95,3,20}, whose level fixes their value."""
    own = names.parts(name)
    return own.stem.removesuffix("star") in _DISTRIBUTIONS and re.search(r"(?<!\d)0?\.\d|%", own.subscript) is not None
