"""Find where a likelihood is highest, by Fisher's scoring, and make sure that it is."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symreg.errors import DataError
from symreg.fitting.likelihood import means
from symreg.fitting.likelihood.means import Floats
from symreg.model.families import Family

_LEAST = 1e-300  # mean, under a link that cannot reach 0
_MOST_ITERATIONS = 100
_CLOSE = 1e-6  # standard errors, from the maximum
_MOST_HALVINGS = 30
_OVERSHOOT = 0.5  # how steeply the likelihood may fall at the end of a step, as a share of its rise at the start
_SETTLED = 1e-8  # the fall in the deviance that a step promises. It gets so small even under separation.
_STILL = 1e-14  # for a step that changes nothing, in the linear predictor or as a share of it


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

    @cached_property
    def score(self) -> Floats:
        return self.pearson @ self.weighted_columns

    @cached_property
    def step(self) -> Floats:
        return _solved(self.weighted_columns, self.score)

    @property
    def is_possible(self) -> bool:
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
        """Whether one more step would be negligible beside the standard errors, or beside the response itself."""
        if not self.is_possible or self._is_at_an_edge:
            return False
        spread, size = np.sqrt(np.mean(self.pearson**2)), np.linalg.norm(self.problem.y * self._precision)
        return bool(np.linalg.norm(np.linalg.solve(self.root.T, self.score)) <= _CLOSE * spread + 1e-11 * size)

    @cached_property
    def deviance(self) -> float:
        problem = self.problem
        return max(
            0.0, float(problem.weights @ means.deviance(problem.family.name, problem.y, self.mean, self.complement))
        )


def maximum(problem: Problem, require_finite: Callable[[Point], None] = lambda point: None) -> Point:
    """``require_finite`` is shown each point at which the iteration stops, to refuse one that is on its way to ∞."""
    with np.errstate(all="ignore"), contextlib.suppress(np.linalg.LinAlgError):
        point, was_shown, size = _start(problem), False, np.inf
        for _ in range(_MOST_ITERATIONS):
            if not point.is_possible:
                break
            if not was_shown and point.step @ point.score < _SETTLED * problem.weights.mean():
                require_finite(point)
                was_shown = True
            unit = np.abs(point.coefficients).max() if problem.family.link == "identity" else 1
            last, size = size, np.abs(point.step).max() / unit
            if size < _STILL or last <= size < _SETTLED:  # all that is left is rounding
                break
            point = _toward(point, point.step)
        if point.is_possible:
            require_finite(point)
        if size < _CLOSE and point.is_maximum:
            return point
    canonical = problem.family.distribution.links[0]
    hint = "Look for extreme values, or use fewer terms."
    if problem.family.link not in (canonical, "probit"):
        hint = f"The best fit may have means that the family cannot have. Try the {canonical} link."
    raise DataError(f"the {problem.family.name} fit did not converge to a maximum of the likelihood", hint=hint)


def _solved(columns: Floats, products: Floats) -> Floats:
    """The normal equations. What they lose only slows the iteration, which ends where the score is zero."""
    return np.asarray(np.linalg.solve(columns.T @ columns, products))


def _start(problem: Problem) -> Point:
    """From means halfway between each response and their middle, the first step whose means the family can have."""
    family, y, columns = problem.family, problem.y, problem.columns
    middle = 0.5 if family.name == "binomial" else float(np.average(y, weights=problem.weights))
    if family.link == "log" and not middle > 0:
        middle = float(np.abs(y).max()) or 1.0
    mean = (y + middle) / 2
    mean = np.where(mean > 0, mean, middle) if family.link == "log" else mean
    eta = means.link(family.link, mean)
    for _ in range(_MOST_ITERATIONS):
        mean, slope, _ = means.under(family.link, eta)
        roots = slope * np.sqrt(problem.weights / np.abs(means.variance(family.name, mean, 1 - mean)))
        weighted, working = columns * roots[:, np.newaxis], eta - problem.offset + (y - mean) / slope
        if (found := Point(problem, _solved(weighted, (working * roots) @ weighted))).is_possible:
            break
        eta = columns @ found.coefficients + problem.offset
    return found


def _toward(point: Point, step: Floats) -> Point:
    """The step is halved while it leads to a mean that the family cannot have, or far past the highest point."""
    for count in range(_MOST_HALVINGS):
        found = Point(point.problem, point.coefficients + step / 2**count)
        if found.is_possible and step @ found.score >= -_OVERSHOOT * (step @ point.score):
            return found
    return point
