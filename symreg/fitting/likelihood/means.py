"""The inverse of each link over many rows, with its first two derivatives."""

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
    return eta, np.ones_like(eta), np.zeros_like(eta)
