"""The catalogue as it is printed: one entry, or the whole formula sheet."""

from __future__ import annotations

from collections.abc import Iterator, Set
from itertools import groupby

import sympy

from symreg.catalogue.entries import ENTRIES, Entry
from symreg.catalogue.quantities import QUANTITIES, SETTINGS
from symreg.errors import ModelError
from symreg.notation import printing, tree
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.working.documents import Block, Document, Heading
from symreg.working.formulas import in_symbols
from symreg.working.grids import Cell, Grid

_IN_MATRICES = {"X": ("n", "p"), "y": ("n", 1), "H": ("n", "n"), "betahat": ("p", 1), "x_0": ("p", 1)}
_IN_MATRICES |= {"Z": ("n", "p"), "P": ("n", "n"), "Omega": ("n", "n"), "S": ("d", "d"), "x": ("d", 1), "mu": ("d", 1)}
_SPECIAL = {"Gamma": sympy.gamma, "factorial": sympy.factorial}


def equation(entry: Entry) -> Node:
    symbols = {name: QUANTITIES[name].node for name in entry.quantities}
    if "z" in entry.where:
        symbols["critical"] = tree.Name("zstar")
    return tree.Comparison(tuple(_as_in_a_table(in_symbols(side, symbols)) for side in entry.sides), ("=",))


def _as_in_a_table(node: Node) -> Node:
    """A tail as a probability, and a quantile as its distribution's letter with the tail and the degrees of freedom."""
    node = node.map(_as_in_a_table)
    if not isinstance(node, tree.Call):
        return node
    letter, _, kind = node.head.rpartition("_")
    value, *df = node.arguments
    variable = {"t": "T", "z": "Z", "f": "F", "range": "q", "chi_squared": "chisq"}.get(letter, "")
    if kind in ("tail", "below"):
        statistic = tree.Call(variable, tuple(df)) if df else tree.Name(variable)
        return tree.Call("P", (tree.Comparison((statistic, value), (">" if kind == "tail" else "<",)),))
    if kind == "beyond":
        return tree.Call(letter if len(letter) == 1 else variable, (tree.difference(tree.ONE, value), *df))
    return tree.Call(variable, node.arguments) if variable else node


def latex(entry: Entry) -> str:
    return printing.latex(equation(entry))


def assumptions(entry: Entry) -> tuple[str, ...]:
    return (*(SETTINGS["holds_if"][tag] for tag in sorted(entry.where) if tag in SETTINGS["holds_if"]), *entry.assumes)


def in_sympy(entry: Entry) -> sympy.Expr:
    right = entry.sides[1]
    if entry.in_own_symbols:
        is_in_matrices = tree.contains(right, tree.Transpose) or "H" in tree.names(right)
        return _with_matrices(right) if is_in_matrices else _in_scalars(right)
    calls = [part for part in tree.walk(right) if isinstance(part, tree.Call)]

    def masked(node: Node) -> Node:
        return tree.Name(f"#{node.head}") if isinstance(node, tree.Call) else node.map(masked)

    values = {
        sympy.Symbol(f"#{call.head}"): sympy.Function(call.head)(*map(to_sympy, call.arguments)) for call in calls
    }
    return to_sympy(masked(right)).xreplace(values)


def _in_scalars(node: Node) -> sympy.Expr:
    """Sums run over n rows, and E(X) and its like are symbols with that name."""
    special: dict[sympy.Expr, sympy.Expr] = {}

    def plain(part: Node) -> Node:
        match part:
            case tree.Series(kind, body):
                return tree.Series(kind, plain(body), "i", tree.ONE, tree.Name("n"))
            case tree.Call(name) | tree.Function(name) if name in _SPECIAL or isinstance(part, tree.Call):
                if name in _SPECIAL:
                    special[sympy.Symbol(printing.text(part))] = _SPECIAL[name](*map(to_sympy, part.children))
                return tree.Name(printing.text(part))
        return part.map(plain)

    return to_sympy(plain(node)).xreplace(special)


def _with_matrices(node: Node) -> sympy.Expr:
    parts = list(map(_with_matrices, node.children))
    match node:
        case tree.Name("I"):
            return sympy.Identity(sympy.Symbol("n"))
        case tree.Name("I_p"):
            return sympy.Identity(sympy.Symbol("p"))
        case tree.Name(name) if name in _IN_MATRICES:
            return sympy.MatrixSymbol(name, *(sympy.Symbol(n) if n != 1 else 1 for n in _IN_MATRICES[name]))
        case tree.Name() | tree.Number() | tree.Constant():
            return to_sympy(node)
        case tree.Call("det"):
            return sympy.Determinant(parts[0])
        case tree.Function("exp"):
            return sympy.exp(parts[0][0, 0])
        case tree.Function("sqrt"):
            return sympy.sqrt(parts[0])
        case tree.Quotient():
            return parts[0] / parts[1]
        case tree.Group():
            return parts[0]
        case tree.Transpose():
            return parts[0].T
        case tree.Negative():
            return -parts[0]
        case tree.Power():
            return parts[0] ** parts[1]
        case tree.Product():
            return sympy.prod(parts)
        case tree.Sum():
            return sum(parts[1:], parts[0])
    raise ModelError("this formula has no form in SymPy")


def document(wanted: Set[str] = frozenset()) -> Document:
    """Every entry by section and then every quantity, or only the entries that hold a wanted quantity."""
    entries = [entry for entry in ENTRIES.values() if not wanted or not wanted.isdisjoint(entry.quantities)]
    return Document([*_sections(entries), Heading("Quantities"), _glossary(entries, is_whole=not wanted)])


def _sections(entries: list[Entry]) -> Iterator[Block]:
    for section, own in groupby(entries, key=lambda entry: entry.section):
        rows: list[list[Cell]] = [[entry.name, entry.title, equation(entry), _remarks(entry)] for entry in own]
        yield from (Heading(section), Grid(["name", "what it gives", "formula", "notes"], rows, "llll"))


def _remarks(entry: Entry) -> str:
    assumed = "; ".join(assumptions(entry))
    return " ".join(filter(None, [assumed and f"If {assumed}.", entry.convention]))


def _glossary(entries: list[Entry], *, is_whole: bool) -> Grid:
    used = {name for entry in entries for name in entry.quantities}
    own = (each for each in QUANTITIES.values() if is_whole or each.name in used)
    rows: list[list[Cell]] = [[each.name, each.node, each.means, ", ".join(each.labels)] for each in own]
    return Grid(["name", "symbol", "meaning", "other names"], rows, "llll")
