"""One observation's log density and its derivatives in the linear predictor, for any family and link."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import sympy

from symreg.model.families import DISTRIBUTIONS, LINKS, LinkFunction
from symreg.notation import tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

# Letters that no model has. SymPy would multiply y - μ and 1 - μ out, and trees know no factorial, so they are letters.
LETTERS = "#r", "#y", "#s", "#mu", "#q", "#eta", "#log y!"
RESIDUAL, RESPONSE, _FAILURE, MEAN, COMPLEMENT, ETA, LOG_FACTORIAL = LETTERS
_r, _y, _s, _mu, _q, _eta = map(sympy.Symbol, LETTERS[:6])
_MEANINGS: dict[str, Node] = {
    RESIDUAL: tree.Group(tree.difference(tree.Name(RESPONSE), tree.Name(MEAN))),
    COMPLEMENT: tree.Group(tree.difference(tree.ONE, tree.Name(MEAN))),
    _FAILURE: tree.Group(tree.difference(tree.ONE, tree.Name(RESPONSE))),
    LOG_FACTORIAL: tree.Function("log", (tree.Function("factorial", (tree.Name(RESPONSE),)),)),
}


def in_full(node: Node) -> Node:
    """A formula in the response, the mean and the linear predictor alone."""
    return tree.substitute(node, _MEANINGS)


def _in_short(node: Node) -> Node:
    letter = next(
        (each for each in (RESIDUAL, COMPLEMENT, LOG_FACTORIAL) if tree.bare(_MEANINGS[each]) == tree.bare(node)), None
    )

    return node.map(_in_short) if letter is None else tree.Name(letter)


@dataclass(frozen=True)
class OneRow:
    density: Node
    link: LinkFunction

    @property
    def has_variance(self) -> bool:
        return "sigma" in tree.names(self.density)

    @cached_property
    def log_density(self) -> Node:
        return _in_short(tree.summed(_logarithms(self.density)))

    @cached_property
    def log_density_in_eta(self) -> Node:
        """With the link put in, if its inverse is rational in exp(η): y η - log(1 + exp(η)) for the logit."""
        growth = sympy.Dummy(positive=True)
        mean = to_sympy(self.link.inverse(tree.Name(ETA))).xreplace({_eta: sympy.log(growth)})
        if not mean.is_rational_function(growth) or self.has_variance:
            return self.log_density
        density = to_sympy(self.log_density).xreplace({_mu: mean, _q: 1 - mean})
        density = sympy.expand(density.replace(sympy.log, lambda inner: sympy.log(sympy.cancel(inner))))
        return _as_sum(sympy.Add.make_args(density.xreplace({growth: sympy.exp(_eta), sympy.log(growth): _eta})))

    @cached_property
    def _slope_of_mean(self) -> sympy.Expr:
        """dμ/dη, which is 1/g'(μ)."""
        link = to_sympy(self.link.of_mean(tree.Name(MEAN)))
        slope = sympy.factor(1 / link.diff(_mu))
        return slope if link == _mu else slope.xreplace({link: _eta})

    def _in_eta(self, expr: sympy.Expr) -> sympy.Expr:
        """The derivative in η of a formula in both η and μ."""
        return expr.diff(_mu) * self._slope_of_mean + expr.diff(_eta)

    @cached_property
    def _slope_in_mean(self) -> sympy.Expr:
        return to_sympy(self.log_density).xreplace({_r: _y - _mu, _q: 1 - _mu}).diff(_mu)

    @cached_property
    def chain_rule(self) -> tuple[Node, Node]:
        """dℓ/dμ and dμ/dη."""
        return _as_sum(map(_factored, sympy.Add.make_args(self._slope_in_mean))), from_sympy(
            _factored(self._slope_of_mean), LETTERS
        )

    @cached_property
    def score(self) -> sympy.Expr:
        """dℓ/dη."""
        return _factored(self._slope_in_mean * self._slope_of_mean)

    @cached_property
    def _curvature(self) -> sympy.Expr:
        """-d²ℓ/dη², which is linear in the response."""
        return -self._in_eta(self.score.xreplace({_r: _y - _mu, _q: 1 - _mu}))

    @cached_property
    def weight(self) -> sympy.Expr:
        """The expected value of -d²ℓ/dη²."""
        return _factored(self._curvature.xreplace({_y: _mu}))

    @cached_property
    def weight_of_residual(self) -> sympy.Expr:
        """The rest of -d²ℓ/dη², which is zero under a canonical link."""
        return _r * _factored(self._curvature.diff(_y))


@cache
def of(family: str, link: str) -> OneRow:
    density = read_expression(DISTRIBUTIONS[family].density, Scope(frozenset({"y", "mu", "sigma"}), units=False))
    return OneRow(tree.substitute(density, {"y": tree.Name(RESPONSE), "mu": tree.Name(MEAN)}), LINKS[link])


def _logarithms(node: Node) -> list[Node]:
    """The terms of the logarithm of a product."""
    match tree.bare(node):
        case tree.Product(factors):
            return [term for factor in factors for term in _logarithms(factor)]
        case tree.Quotient(numerator, denominator):
            return [*_logarithms(numerator), *map(tree.negated, _logarithms(denominator))]
        case tree.Power(base, exponent):
            multiple = tree.Group(tree.bare(exponent)) if isinstance(tree.bare(exponent), tree.Sum) else exponent
            return [tree.Product((multiple, term)) for term in _logarithms(base)]
        case tree.Function("exp", (exponent,)):
            return [exponent]
        case tree.Function("sqrt", (square,)):
            return [tree.Quotient(tree.Function("log", (square,)), tree.TWO)]
    return [tree.Function("log", (tree.bare(node),))]


def _as_sum(terms: Iterable[sympy.Expr]) -> Node:
    """With what is added first, and the constant last."""
    written = [from_sympy(term, LETTERS, rising=True) for term in terms]
    return tree.summed(
        sorted(written, key=lambda term: (isinstance(term, tree.Negative), LOG_FACTORIAL in tree.names(term)))
    )


def _factored(expr: sympy.Expr) -> sympy.Expr:
    """In factors, with y - μ, 1 - μ and 1 - y the right way round."""
    turned = {_mu - 1: -_q, _y - 1: -_s, _mu - _y: -_r, _y - _mu: _r, 1 - _mu: _q}
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(expr)))
    return sympy.Mul(*(turned.get(base, base) ** exponent for base, exponent in powers))
