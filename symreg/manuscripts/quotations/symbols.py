"""A printed formula as arithmetic on symbols, each with the key under which the catalogue lists its spellings."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

ROW = "@"  # starts the key of what has a value for each row of a sum
WEIGHT = ROW + "~p"  # E[...] is a sum over the rows, with this as their probability
_EXPECTED = "E"  # stands for the index of that sum
_PROBABILITY = re.compile(r"(p|pr|f)(_.*)?", re.IGNORECASE)
_ARITHMETIC = (tree.Number, tree.Sum, tree.Negative, tree.Product, tree.Quotient, tree.Power, tree.Transpose)
_OPERATORS = re.compile(r"e|v|var|cov|pr|sd|se|bias", re.IGNORECASE)
_ACCENT_IN_FRONT = re.compile(r"(?:wide)?(hat|bar|overline)(beta|alpha|mu|pi|[a-zA-Z])")
_CAPITAL = re.compile("|".join(sorted(name for name in names.GREEK if name.istitle())))
_IGNORED = re.compile(r"bm|mathbf|boldsymbol|[_{}^,()` ]|\.(?!\d)")


class NotQuotedError(Exception):
    """The formula holds notation that no standard formula has."""


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    def behind(accent: re.Match[str]) -> str:
        return accent[2] + ("hat" if accent[1] == "hat" else "bar")

    head, mark, subscript = text.partition("_")
    text = head + mark + _ACCENT_IN_FRONT.sub(behind, re.sub("mathbf|boldsymbol", "", subscript))
    return _IGNORED.sub("", _CAPITAL.sub(lambda name: f"big{name[0]}", text))


def key_of(node: Node) -> str:
    """As catalogue/data/worlds.toml explains it. Only a probability keeps its condition."""
    match tree.bare(node):
        case tree.Name(name) | tree.Constant(name):
            return _folded(name)
        case tree.Call(head, arguments, given):
            condition = given if head.lower() in ("p", "pr") else ()
            inner = ("".join(map(key_of, part)) for part in (arguments, condition) if part)
            return f"{_folded(head)}:{';'.join(inner)}"
        case tree.Function(name, arguments):
            return key_of(tree.Call(name, arguments))
    return _IGNORED.sub("", printing.text(node))


@dataclass(frozen=True)
class Symbol:
    """``index`` is that of the sum around it, and is empty if no name in the sum has one."""

    node: Node
    index: str | None = None

    @cached_property
    def key(self) -> str:
        if self.index is None:
            return key_of(self.node)
        if isinstance(self.node, tree.Name):
            return _key_in_sum(self.node.id, self.index)
        return key_of(self.node) if _is_expectation(self.node) else ROW + key_of(self.node)


@dataclass
class Symbols:
    """Those of one claim, as they were printed. In the formulas that ``take`` returns, each is a Name with its key."""

    printed: dict[str, Symbol] = field(default_factory=dict)
    has_pi: bool = False  # π is a proportion, not the constant

    def take(self, node: Node, index: str | None = None) -> Node:
        match node := tree.bare(node):
            case tree.Name():
                return self._symbol(node, index)
            case tree.Constant("pi") if self.has_pi:
                return self._symbol(node)
            case tree.Constant("e") if index is not None:
                return self._symbol(node, index)
            case tree.Constant():
                return node
            case tree.Call("hat", (tree.Power(tree.Name(name), exponent),)):
                return self.take(tree.Power(tree.Name(names.with_accent(name, "hat")), exponent), index)
            case tree.Call("Gamma" | "det" as name, arguments):
                return tree.Function(name, tuple(self.take(each, index) for each in arguments))
            case tree.Power(tree.Call("E", (tree.Sum() as inner,), ()), exponent):  # E(X - μ)² is a variance
                return self.take(tree.Call("E", (tree.Power(inner, exponent),)), index)
            case tree.Call("E", (inner,), ()) if index is None and tree.contains(inner, tree.Sum):
                return tree.Series("sum", tree.Product((tree.Name(WEIGHT), self.take(inner, _EXPECTED))))
            case tree.Power(tree.Call(head, (inner,), ()), exponent) if _is_factor(head, inner):
                return self.take(tree.Product((tree.Name(head), tree.Power(inner, exponent))), index)
            case tree.Call(head, (inner,), ()) if _is_factor(head, inner):
                return self.take(tree.Product((tree.Name(head), inner)), index)
            case tree.Cases((value,), _, None | tree.ZERO) | tree.Cases((value, tree.ZERO), _, None):
                return self.take(value, index)  # a density, where it is not 0
            case tree.Call(head) if index is None or _is_expectation(node) or _PROBABILITY.fullmatch(head):
                return self._symbol(node, index)
            case tree.Series("sum", body, "x" | "y", None | tree.ZERO | tree.ONE) if index is None:  # over its values
                return tree.Series("sum", self.take(body, ""))
            case tree.Series("sum", tree.Series("sum", body, str(second)) as within, str(first)) if index is None:
                if not all(map(_runs_over_groups, (node, within))):
                    raise NotQuotedError
                return tree.Series("sum", self.take(body, first + second))
            case tree.Series(body=tree.Product((*factors, tree.Series() as second))) if factors:  # Σa Σb
                return self.take(tree.Product((replace(node, body=tree.multiplied(factors)), second)), index)
            case tree.Series(_, body, own, lower, upper) if index is None and lower in (None, tree.ONE):
                inner = self.take(body, own or _index_in(body))
                return replace(node, body=inner, lower=upper and tree.ONE, upper=upper and self.take(upper))
            case tree.Function(name) if name != "abs" or index is None:  # a sum of sizes is a criterion of its own
                return node.map(lambda child: self.take(child, index))
        if not isinstance(node, _ARITHMETIC):
            raise NotQuotedError
        return node.map(lambda child: self.take(child, index))

    def take_label(self, node: Node) -> Node:
        if isinstance(node, tree.Power) and _is_expectation(node.base):
            return node.map(self.take_label)
        is_whole = isinstance(node, tree.Function) or (
            isinstance(node, tree.Call) and node.head in ("E", "spread", "±")
        )
        return self._symbol(node) if is_whole else self.take(node)

    def _symbol(self, node: Node, index: str | None = None) -> Node:
        symbol = Symbol(node, index)
        self.printed[key := symbol.key] = symbol
        return tree.Name(key)


def _runs_over_groups(series: tree.Series) -> bool:
    """Whether it starts at 1, and ends at something other than the number of all observations."""
    is_to_n = isinstance(series.upper, tree.Name) and series.upper.id.lower() in ("n", "m", "t")
    return series.lower in (None, tree.ONE) and not is_to_n


def _is_expectation(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.head == "E"


def _is_factor(head: str, inner: Node) -> bool:
    """Whether a call is a product, as MSE(1 - h) and σ(X'X) are."""
    is_arithmetic = isinstance(inner, tree.Sum | tree.Quotient) and tree.contains(inner, tree.Number)
    is_arithmetic |= tree.contains(inner, tree.Transpose)
    return is_arithmetic and not _OPERATORS.fullmatch(head) and head[0] not in "tz"


def _index_in(body: Node) -> str:
    subscripts = (names.parts(name).subscript for name in tree.names(body))
    return next((own for own in subscripts if own in ("i", "j", "k", "t")), "")


def _key_in_sum(name: str, index: str) -> str:
    parts = names.parts(name)
    if index == _EXPECTED:
        is_row = len(parts.stem) == 1 and (parts.stem.isupper() or parts.stem in "xy") and not parts.accents
    elif index:
        is_row = index in parts.subscript and len(parts.subscript) <= 2
        parts = replace(parts, subscript=parts.subscript.replace(index, ""))
    else:
        is_row = parts.stem.lower() in ("x", "y", "e", "o", "observed", "expected") and "bar" not in parts.accents
        is_row &= not parts.subscript
    return ROW + _folded(parts.id) if is_row else _folded(name)
