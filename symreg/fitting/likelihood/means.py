"""The inverse of each link over many rows, with its first two derivatives, and each family's variance."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def under(link: str, eta: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, dμ/dη and d²μ/dη²."""
    from scipy.special import expit, ndtr  # which is slow to load

    match link:
        case "logit":
            p, q = expit(eta), expit(-eta)
            return p, p * q, p * q * (q - p)
        case "probit":
            density = np.exp(-(eta**2) / 2) / math.sqrt(math.tau)
            return ndtr(eta), density, -eta * density
        case "log":
            mean = np.exp(eta)
            return mean, mean, mean
        case "identity":
            return eta, np.ones_like(eta), np.zeros_like(eta)
    raise NotImplementedError(link)


def variance(family: str, mean: Floats) -> Floats:
    """That of one observation, but for the dispersion. It is negative where no such mean can be."""
    match family:
        case "binomial":
            return mean * (1 - mean)
        case "poisson":
            return mean
        case "gaussian":
            return np.ones_like(mean)
    raise NotImplementedError(family)
