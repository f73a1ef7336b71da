"""The distributions that a response can have, and the links between its mean and the linear predictor."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from symreg.notation import printing, tree
from symreg.notation.tree import Node


@dataclass(frozen=True)
class LinkFunction:
    of_mean: Callable[[Node], Node]
    inverse: Callable[[Node], Node]


def _applying(name: str) -> Callable[[Node], Node]:
    return lambda argument: tree.Function(name, (argument,))


def _logistic(eta: Node) -> Node:
    return tree.Quotient(tree.ONE, tree.Sum((tree.ONE, tree.Function("exp", (tree.Negative(tree.Group(eta)),)))))


LINKS = {
    "identity": LinkFunction(lambda mean: mean, lambda eta: eta),
    "log": LinkFunction(_applying("log"), _applying("exp")),
    "logit": LinkFunction(_applying("logit"), _logistic),
    "probit": LinkFunction(_applying("probit"), _applying("Phi")),
}


@dataclass(frozen=True)
class Distribution:
    links: tuple[str, ...]  # the canonical one is first
    letter: str  # for its mean
    mean_is: str
    density: str  # of y, where the mean is mu
    law: str  # the same in words
    most: float | None = None  # the largest value, if the response is a count


DISTRIBUTIONS = {
    "gaussian": Distribution(
        ("identity", "log"),
        "mu",
        "the mean",
        "exp(-(y - mu)^2/(2 sigma^2))/sqrt(2 pi sigma^2)",
        "{y} is normal, with mean {mean} and variance sigma^2",
    ),
    "binomial": Distribution(
        ("logit", "probit", "log", "identity"),
        "p",
        "the probability",
        "mu^y (1 - mu)^(1 - y)",
        "{y} is 1 with probability {mean}, and otherwise 0",
        most=1,
    ),
    "poisson": Distribution(
        ("log", "identity"),
        "mu",
        "the rate",
        "mu^y exp(-mu)/y!",
        "{y} is Poisson, with mean {mean}",
        most=math.inf,
    ),
}


@dataclass(frozen=True)
class Family:
    """A form that has one is either on its link's scale, or has the equation on that scale as ``transformed``.

    So ``form.on_fitted_scale.mean`` is the linear predictor, offset included, and ``inverse`` of that is the mean.
    """

    name: str  # a key of DISTRIBUTIONS
    link: str  # a key of LINKS
    observed: Node  # the response that has a value in each row: the y of y ~ x, and of P(y = 1)

    @property
    def distribution(self) -> Distribution:
        return DISTRIBUTIONS[self.name]

    @property
    def is_least_squares(self) -> bool:
        """Whether the likelihood is highest where the squared errors of the equation are least."""
        return (self.name, self.link) == ("gaussian", "identity")

    @property
    def description(self) -> str:
        return f"a {self.name} model of {printing.text(self.observed)} with the {self.link} link"

    @property
    def mean(self) -> Node:
        """The mean in terms of the response: P(y = 1), or E(y)."""
        if self.name != "binomial":
            return tree.Call("E", (self.observed,))
        is_event = isinstance(self.observed, tree.Indicator)
        return tree.Call(
            "P", self.observed.children if is_event else (tree.Comparison((self.observed, tree.ONE), ("=",)),)
        )

    def inverse(self, eta: Node) -> Node:
        """The mean, where the linear predictor is eta."""
        return LINKS[self.link].inverse(eta)
