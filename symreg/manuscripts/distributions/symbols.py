"""A letter with its indices, wherever they are written: t_{0.025,18}, t(0.025; 18), t_{18}(0.025), t_{18}^{0.025}."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from symreg.errors import SymregError
from symreg.notation import names, tree
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node

DEGREES = {"z": 0, "t": 1, "chi": 1, "f": 2}  # how many degrees of freedom each family has
_SQUARED_CHI = re.compile(r"(?:\\chi|χ)\s*+(_\s*(?:\w|\{[^{}]*\}))?\s*(?:\^\s*(?:2|\{\s*2\s*\})|²)")
_CODE = re.compile(r"\\(?:texttt|mathtt|text|mathrm|mbox)\s*\{([^{}]{0,80}\b[pq][a-z]{1,5}\([^{}]{1,80})\}")
_SIDES = re.compile(r"(?<=\d)\([12]\)(?=[,;])")  # Zar's t_{0.05(2),18}
_LIST_IN_BRACKETS = re.compile(r"(?:^|(?<=[\d,;]))\(([^()]*)\)$")
_DECIMAL_COMMA = re.compile(r"(?<![\d.])0,(?=\d\d|\d;)")


@dataclass(frozen=True)
class Symbol:
    letter: str  # as it is written
    indices: tuple[Node, ...] = ()
    is_starred: bool = False

    @property
    def family(self) -> str:
        return self.letter.lower()


def plainly(side: Node) -> Node:
    """A side with χ² as the one letter χ, which can take indices, and with R's functions out of their typeface."""
    if side.span is None:
        return side
    written = side.span.text
    text = _CODE.sub(r"{\1}", _SQUARED_CHI.sub(lambda chi: f" χ{chi[1] or ''}", written))
    return side if text == written else replace(_read(text), span=side.span)


def symbol_of(node: Node) -> Symbol | None:
    match node:
        case tree.Name(name):
            return _named(name)
        case tree.Call(head, arguments, (), 0) if symbol := _named(head.replace("^-1", "")):
            return _with(symbol, *arguments)
        case tree.Product((tree.Name(name), tree.Group() | tree.Tuple() as more)) if symbol := _named(name):
            return _with(symbol, *more.children) if symbol.family == "chi" else None
        case tree.Power(tree.Name(name), exponent) if exponent != tree.TWO and (symbol := _named(name)):
            above = exponent.items if isinstance(exponent, tree.Tuple) else [exponent]
            return _with(symbol, *above) if symbol.indices else None
    return None


def may_have_index_above(node: Node) -> bool:
    """Only a 2 on a symbol that has all its indices is surely a power. That of t_{0.975}^2 may be its df."""
    if not (isinstance(node, tree.Power) and isinstance(node.base, tree.Name) and (symbol := _named(node.base.id))):
        return False
    return node.exponent != tree.TWO or len(symbol.indices) <= DEGREES[symbol.family]


def _with(symbol: Symbol, *more: Node) -> Symbol:
    return replace(symbol, indices=(*symbol.indices, *map(unlabelled, more)))


def unlabelled(argument: Node) -> Node:
    """The 18 of df = 18."""
    is_labelled = isinstance(argument, tree.Comparison) and argument.relations == ("=",)
    return argument.children[1] if is_labelled else argument


@lru_cache(maxsize=1024)
def _named(name: str) -> Symbol | None:
    parts = names.parts(name)
    if parts.stem.lower() not in DEGREES or parts.accents not in ((), ("star",)):
        return None
    written = parts.subscript.replace("^(", ",(")  # t_{0.975}^{(18)}
    listed = _LIST_IN_BRACKETS.sub(r",\1", _SIDES.sub("", _DECIMAL_COMMA.sub("0.", written)))
    indices = (_read(item.rpartition("=")[2]) for item in re.split("[,;]", listed) if item)
    return Symbol(parts.stem, tuple(indices), bool(parts.accents))


def _read(text: str) -> Node:
    try:
        return read_expression(r"\infty" if text in ("infty", "∞") else text)
    except SymregError as error:
        return tree.Unreadable(error)
