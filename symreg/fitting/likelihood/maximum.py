"""Have statsmodels find where a likelihood is highest, and make sure that it did."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symreg.errors import DataError, SymregError
from symreg.fitting.likelihood import means
from symreg.fitting.likelihood.means import Floats
from symreg.model.families import Family

_LEAST = 1e-300  # mean, under a link that cannot reach 0
_MOST_ITERATIONS = 100
_CLOSE = 1e-6  # standard errors, from the maximum
# The deviance settles even under separation, which is then found early. The coefficients settle to more digits.
_STAGES = ({"tol_criterion": "deviance", "atol": 1e-8}, {"tol_criterion": "params", "atol": 1e-10, "rtol": 1e-10})


def in_statsmodels(family: Family) -> Any:
    try:
        from statsmodels.genmod import families
    except ImportError:
        hint = "Run pip install statsmodels, or install symreg with its glm extra."
        raise SymregError(f"a {family.name} fit with the {family.link} link needs statsmodels", hint=hint) from None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return getattr(families, family.name.title())(getattr(families.links, family.link.title())())


@dataclass(frozen=True, eq=False)
class Problem:
    """Every weight is positive, and the columns are well conditioned."""

    family: Family
    y: Floats
    columns: Floats
    offset: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Point:
    """Some values of the coefficients, and the weighted least squares that the likelihood is like near them."""

    problem: Problem
    coefficients: Floats

    @cached_property
    def _eta(self) -> Floats:
        return self.problem.columns @ self.coefficients + self.problem.offset

    @cached_property
    def _curve(self) -> tuple[Floats, Floats, Floats]:
        return means.under(self.problem.family.link, self._eta)

    @cached_property
    def mean(self) -> Floats:
        mean = self._curve[0]
        return mean if self.problem.family.link == "identity" else np.maximum(mean, _LEAST)

    @cached_property
    def complement(self) -> Floats:
        """1 less the mean, with all of its digits even where the mean rounds to 1."""
        link = self.problem.family.link
        if link not in ("logit", "probit"):
            return 1 - self.mean
        return np.maximum(self._curve[1] / self.mean if link == "logit" else means.under(link, -self._eta)[0], _LEAST)

    @cached_property
    def _precision(self) -> Floats:
        """One over each row's standard deviation, but for the dispersion. It is NaN where no such mean can be."""
        variances = means.variance(self.problem.family.name, self.mean, self.complement)
        return np.sqrt(self.problem.weights) / np.sqrt(variances)

    @cached_property
    def pearson(self) -> Floats:
        y = self.problem.y
        is_binomial = self.problem.family.name == "binomial"
        return (y * self.complement - (1 - y) * self.mean if is_binomial else y - self.mean) * self._precision

    @cached_property
    def weighted_columns(self) -> Floats:
        return self.problem.columns * (self._curve[1] * self._precision)[:, np.newaxis]

    @cached_property
    def root(self) -> Floats:
        """The upper triangular R for which R'R is the expected information, but for the dispersion."""
        return np.asarray(np.linalg.qr(self.weighted_columns, mode="r"))

    @property
    def _is_possible(self) -> bool:
        """Whether the family has such means, and none is too far from its response for a float to tell."""
        return bool(np.abs(self.pearson).max() < _LEAST**-0.4)

    @property
    def _is_at_an_edge(self) -> bool:
        """Whether the link has let a mean reach 0 or 1, where the score need not vanish and no standard error holds."""
        family, mean = self.problem.family, self.mean
        is_at_one = family.name == "binomial" and family.link in ("log", "identity") and mean.max() > 1 - _CLOSE
        return bool(is_at_one or (family.link == "identity" and mean.min() < _CLOSE * mean.max()))

    @property
    def is_maximum(self) -> bool:
        """Whether one more step would be negligible beside the standard errors, or beside the response itself.

        statsmodels keeps means from 0 and 1, which can move its estimates. These means are not so kept.
        """
        if not self._is_possible or self._is_at_an_edge:
            return False
        spread, size = np.sqrt(np.mean(self.pearson**2)), np.linalg.norm(self.problem.y * self._precision)
        step = np.linalg.solve(self.root.T, self.pearson @ self.weighted_columns)
        return bool(np.linalg.norm(step) <= _CLOSE * spread + 1e-11 * size)

    @cached_property
    def deviance(self) -> float:
        problem = self.problem
        return max(
            0.0, float(problem.weights @ means.deviance(problem.family.name, problem.y, self.mean, self.complement))
        )


def maximum(problem: Problem, require_finite: Callable[[Point], None] = lambda point: None) -> Point:
    """``require_finite`` is shown each point at which the iteration stops, to refuse one that is on its way to ∞."""
    family, point = in_statsmodels(problem.family), None
    from statsmodels.genmod.generalized_linear_model import GLM

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # the outcome is judged here
        weights = problem.weights / problem.weights.mean()
        model = GLM(problem.y, problem.columns, family, problem.offset, var_weights=weights, hasconst=False)
        for stage in _STAGES:
            start = None if point is None else point.coefficients
            try:
                point = Point(problem, model.fit(start, maxiter=_MOST_ITERATIONS, **stage).params)
            except (ValueError, np.linalg.LinAlgError):  # from weights that are not finite
                break
            require_finite(point)
        with contextlib.suppress(np.linalg.LinAlgError):
            if point is not None and point.is_maximum:
                return point
    canonical = problem.family.distribution.links[0]
    hint = "Look for extreme values, or use fewer terms."
    if problem.family.link not in (canonical, "probit"):
        hint = f"The best fit may have means that the family cannot have. Try the {canonical} link."
    raise DataError(f"the {problem.family.name} fit did not converge to a maximum of the likelihood", hint=hint)
