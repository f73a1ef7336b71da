"""A printed formula as arithmetic on symbols, each with the key under which the catalogue lists its spellings."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

ROW = "@"  # starts the key of what has a value for each row of a sum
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


@dataclass
class Symbols:
    """Those of one claim, as they were printed. In the formulas that ``take`` returns, each is a Name with its key."""

    printed: dict[str, Node] = field(default_factory=dict)
    has_pi: bool = False  # π is a proportion, not the constant

    def take(self, node: Node, index: str | None = None) -> Node:
        """``index`` is that of the sum around the node, and is empty if no name in the sum has one."""
        match node := tree.bare(node):
            case tree.Name(name):
                return self._symbol(node, _key_in_sum(name, index))
            case tree.Constant("pi") if self.has_pi:
                return self._symbol(node, "pi")
            case tree.Constant("e") if index is not None:
                return self._symbol(node, ROW + "e")
            case tree.Constant():
                return node
            case tree.Call("hat", (tree.Power(tree.Name(name), exponent),)):
                return self.take(tree.Power(tree.Name(names.with_accent(name, "hat")), exponent), index)
            case tree.Call("Gamma" | "det" as name, arguments):
                return tree.Function(name, tuple(self.take(each, index) for each in arguments))
            case tree.Power(tree.Call(head, (inner,), ()), exponent) if _is_factor(head, inner):
                return self.take(tree.Product((tree.Name(head), tree.Power(inner, exponent))), index)
            case tree.Call(head, (inner,), ()) if _is_factor(head, inner):
                return self.take(tree.Product((tree.Name(head), inner)), index)
            case tree.Cases((value,), _, None | tree.ZERO) | tree.Cases((value, tree.ZERO), _, None):
                return self.take(value, index)  # a density, where it is not 0
            case tree.Call() if index is None:
                return self._symbol(node, key_of(node))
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
        return self._symbol(node, key_of(node)) if isinstance(node, tree.Function) else self.take(node)

    def _symbol(self, node: Node, key: str) -> Node:
        self.printed[key] = node
        return tree.Name(key)


def _is_factor(head: str, inner: Node) -> bool:
    """Whether a call is a product, as MSE(1 - h) and σ(X'X) are."""
    is_arithmetic = isinstance(inner, tree.Sum | tree.Quotient) and tree.contains(inner, tree.Number)
    is_arithmetic |= tree.contains(inner, tree.Transpose)
    return is_arithmetic and not _OPERATORS.fullmatch(head) and head[0] not in "tz"


def _index_in(body: Node) -> str:
    subscripts = (names.parts(name).subscript for name in tree.names(body))
    return next((own for own in subscripts if own in ("i", "j", "k", "t")), "")


def _key_in_sum(name: str, index: str | None) -> str:
    parts = names.parts(name)
    if index:
        is_row = parts.subscript == index
    else:
        is_row = (
            index is not None
            and parts.stem.lower() in ("x", "y", "e", "o", "observed", "expected")
            and "bar" not in parts.accents
        )
        is_row &= not parts.subscript
    return ROW + _folded(replace(parts, subscript="").id) if is_row else _folded(name)
