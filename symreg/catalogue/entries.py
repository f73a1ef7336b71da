"""The formulas, as they are read from data/formulas/."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from symreg.catalogue.quantities import DATA, QUANTITIES, read_data
from symreg.notation import tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node

# distributions.py gives their values. It loads SymPy, which reading an entry does not need.
FUNCTIONS = frozenset(
    {"t_tail", "z_tail", "f_tail", "chi_squared_tail", "f_below", "chi_squared_below", "ceiling"}
    | {"t_beyond", "z_beyond", "chi_squared_beyond", "f_quantile", "range_quantile"}
)
_WORD = re.compile(r"[A-Za-z]\w*")
_OWN_SYMBOLS = Scope(
    frozenset({"MSE", "SSE", "SSR", "SST", "PRESS", "I", "p", "n"}),
    frozenset({"f", "F", "M", "Bias", "Gamma"}),
    units=False,
)


@dataclass(frozen=True, eq=False)
class Entry:
    """One formula. Its ``equation`` is in the names of quantities.

    It holds only in a setting with all the tags in ``where``, and not if a quantity in ``unless`` is in the problem.
    ``note`` stands beside it in working. One ``in_own_symbols`` is about rows, matrices or random variables, and no
    search uses it. ``mistakes`` maps each usual one to the right side that it gives.
    """

    name: str
    section: str
    title: str
    equation: str
    where: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()
    assumes: tuple[str, ...] = ()
    note: str = ""
    convention: str = ""
    in_own_symbols: bool = False
    needs_true_zero: bool = False  # it divides by a level, so a temperature must be in kelvin
    needs_positive: str = ""  # a formula in its quantities, where their own ranges allow too much
    is_forwards_only: bool = False  # its left side does not show that it holds, as n does not show equal groups
    may_be_replaced: bool = False  # books use other values too, so one that is given is no conflict
    mistakes: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def quantities(self) -> tuple[str, ...]:
        """The one that it defines, and then the others."""
        words = () if self.in_own_symbols else _WORD.findall(self.equation)
        return tuple(dict.fromkeys(word for word in words if word in QUANTITIES))

    @cached_property
    def is_looked_up(self) -> bool:
        return not FUNCTIONS.isdisjoint(_WORD.findall(self.equation))

    @cached_property
    def sides(self) -> tuple[Node, Node]:
        left, right = self.equation.split(" = ")
        if self.in_own_symbols:
            return read_expression(left, _OWN_SYMBOLS), read_expression(right, _OWN_SYMBOLS)
        return tree.Name(left), read_formula(right)


@lru_cache(maxsize=512)
def read_formula(text: str) -> Node:
    """The tree of a formula in the names of quantities, which would otherwise be read as letters with subscripts."""
    words = [word for word in dict.fromkeys(_WORD.findall(text)) if word in QUANTITIES or word in FUNCTIONS]
    stand_ins = {word: f"f_{at}" if word in FUNCTIONS else f"v_{at}" for at, word in enumerate(words)}
    originals = {own: word for word, own in stand_ins.items()}

    def restored(node: Node) -> Node:
        if isinstance(node, tree.Call):
            return replace(node.map(restored), head=originals.get(node.head, node.head))
        return tree.Name(originals.get(node.id, node.id)) if isinstance(node, tree.Name) else node.map(restored)

    plain = _WORD.sub(lambda word: stand_ins.get(word[0], word[0]), text)
    values = _OWN_SYMBOLS.values | {own for own in originals if own[0] == "v"}
    return restored(read_expression(plain, replace(_OWN_SYMBOLS, values=values)))


def _entry(name: str, section: str, fields: dict[str, Any]) -> Entry:
    sets = {key: frozenset(fields.get(key, ())) for key in ("where", "unless")}
    own: dict[str, Any] = {**fields, **sets, "assumes": tuple(fields.get("assumes", ()))}
    return Entry(name, section, **own)


ENTRIES = {
    name: _entry(name, page["section"], fields)
    for page in map(read_data, sorted((DATA / "formulas").glob("*.toml")))
    for name, fields in page["formulas"].items()
}
