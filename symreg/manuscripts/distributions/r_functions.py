"""The values of R's pnorm, qt and their like."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from symreg.algebra.numeric.tails import Binomial, Counts, Normal, Poisson
from symreg.manuscripts.distributions import laws
from symreg.manuscripts.distributions.critical_values import quantile
from symreg.manuscripts.distributions.laws import Law, value_of
from symreg.manuscripts.distributions.lookups import Lookup
from symreg.manuscripts.distributions.probabilities import Event, area
from symreg.manuscripts.distributions.surroundings import Evidence
from symreg.notation import tree
from symreg.notation.tree import Node

_PARAMETERS = {
    "norm": ("mean", "sd"),
    "t": ("df",),
    "chisq": ("df",),
    "f": ("df1", "df2"),
    "binom": ("size", "prob"),
    "pois": ("lambda",),
}
_NAME = re.compile(f"([pq])({'|'.join(_PARAMETERS)})")


def readings(node: Node) -> Iterator[Lookup]:
    if not isinstance(node, tree.Call) or not (name := _NAME.fullmatch(node.head)):
        return
    kind, family = name.groups()
    first = "q" if kind == "p" else "p"
    if (arguments := _bound(node.arguments, (first, *_PARAMETERS[family]))) is None or first not in arguments:
        return
    is_upper = arguments.pop("lower.tail", None) in (tree.Name("FALSE"), tree.Name("F"))
    values = {key: value for key, each in arguments.items() if (value := value_of(each)) is not None}
    if len(values) < len(arguments) or (law := _law(family, values)) is None:
        return
    if kind == "p":
        yield area(Event(((">" if is_upper else "≤", arguments[first]),)), law, Evidence.SURE)
    elif 0 < values[first] < 1 and not isinstance(law.distribution, Counts):
        yield quantile(law, values[first] if is_upper else 1 - values[first], Fraction(0), Evidence.SURE)


def _bound(arguments: tuple[Node, ...], parameters: tuple[str, ...]) -> dict[str, Node] | None:
    """By name, and then in order, as R binds them. None if there is one that we do not know."""
    labelled = [each for each in arguments if isinstance(each, tree.Comparison)]
    named = {"".join(tree.names(each.sides[0])).replace("_", ""): each.sides[-1] for each in labelled}
    others = [each for each in arguments if each not in labelled]
    free = [name for name in parameters if name not in named]
    if len(others) > len(free) or not named.keys() <= {*parameters, "lower.tail"}:
        return None
    return named | dict(zip(free, others, strict=False))


def _law(family: str, values: dict[str, Fraction]) -> Law | None:
    match family, [values.get(name) for name in _PARAMETERS[family]]:
        case "norm", [mean, sd] if sd is None or sd > 0:
            return Law(Normal(), mean or Fraction(0), sd or Fraction(1))
        case "binom", [Fraction() as size, Fraction() as prob] if size.denominator == 1:
            return Law(Binomial(size, prob))
        case "pois", [Fraction() as mean]:
            return Law(Poisson(mean))
        case "t" | "f" | "chisq", df if distribution := laws.of_family(family.removesuffix("sq"), df):
            return Law(distribution)
    return None
