"""The inverse of each link over many rows, with its first two derivatives, and each family's variance and deviance."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def under(link: str, eta: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, dμ/dη and d²μ/dη²."""
    match link:
        case "logit":
            odds = np.exp(np.clip(eta, -690, 690))
            p = odds * (q := 1 / (1 + odds))
            return p, p * q, p * q * (q - p)
        case "probit":
            from scipy.special import ndtr  # which is slow to load

            density = np.exp(-(eta**2) / 2) / math.sqrt(math.tau)
            return ndtr(eta), density, -eta * density
        case "log":
            mean = np.exp(eta)
            return mean, mean, mean
        case "identity":
            return eta, np.ones_like(eta), np.zeros_like(eta)
    raise NotImplementedError(link)


def variance(family: str, mean: Floats, complement: Floats) -> Floats:
    """That of one observation, but for the dispersion. It is negative where no such mean can be."""
    match family:
        case "binomial":
            return mean * complement
        case "poisson":
            return mean
        case "gaussian":
            return np.ones_like(mean)
    raise NotImplementedError(family)


def deviance(family: str, y: Floats, mean: Floats, complement: Floats) -> Floats:
    """That of each observation, if its weight is 1."""
    match family:
        case "binomial":
            return 2 * (_times_log_ratio(y, mean) + _times_log_ratio(1 - y, complement))
        case "poisson":
            return 2 * (_times_log_ratio(y, mean) - (y - mean))
    return (y - mean) ** 2


def _times_log_ratio(y: Floats, mean: Floats) -> Floats:
    """y ln(y/μ), which is 0 where y is."""
    is_zero = y == 0
    return np.asarray(y * np.log((y + is_zero) / (mean + is_zero)))
