"""Expectations, variances and covariances of what is linear in errors or responses.

The errors ε have mean zero and the variance σ², and observations are independent. The predictors
are fixed. Anything else that may be random keeps its own E, Var and Cov, as an unknown.
"""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace

from symreg.algebra import roles
from symreg.notation import equations, indices, names, tree
from symreg.notation.tree import Node

SIGMA_SQUARED = tree.Power(tree.Name("sigma"), tree.TWO)
_VARIANCES, _COVARIANCES = ("Var", "var", "V"), ("Cov", "cov")
_INDEPENDENT = ("epsilon", "y", "Y")
_NEW = ("0", "new", "*", "n+1")  # subscripts of an observation outside the sample


@dataclass(frozen=True)
class _Part:
    """weight × source, or the sum of that over a series's index."""

    weight: Node
    source: tree.Name
    series: tree.Series | None = None

    def over(self, body: Node) -> Node:
        return body if self.series is None else replace(self.series, body=body)


def is_operator(node: Node) -> bool:
    if not isinstance(node, tree.Call) or tree.contains(tree.Tuple(node.arguments), tree.Comparison, tree.Transpose):
        return False
    return node.head in (
        _COVARIANCES if len(node.arguments) == 2 else ("E", *_VARIANCES) if len(node.arguments) == 1 else ()
    )


def _is_error(name: str) -> bool:
    return names.parts(name).stem == "epsilon" and not names.parts(name).accents


def _is_fixed(name: str) -> bool:
    own = names.parts(name)
    if "hat" in own.accents or "bm" in own.accents:
        return False
    is_weight = own.stem in ("a", "c", "k", "w") or (own.stem == "b" and not own.subscript.isdigit())
    return is_weight or own.stem in ("x", "z", "n", "t", "alpha", "beta", "gamma", "mu", "sigma") or name in ("i", "j")


def _linear(node: Node, fixed: frozenset[str]) -> tuple[Node, list[_Part]] | None:
    """A node as a fixed part plus weighted random sources, or None if it is not linear in them."""
    if tree.contains(node, tree.Call):
        return None
    if all(_is_fixed(name) or indices.without_index(name, frozenset("ij")) in fixed for name in tree.names(node)):
        return node, []
    if isinstance(node, tree.Name):
        return tree.ZERO, [_Part(tree.ONE, node)]
    children = [_linear(child, fixed) for child in node.children]
    found = [child for child in children if child is not None]
    random = [at for at, (_, parts) in enumerate(found) if parts]
    if len(found) < len(children):
        return None
    if isinstance(node, tree.Sum):
        return tree.Sum(tuple(constant for constant, _ in found)), [part for _, parts in found for part in parts]
    if isinstance(node, tree.Series) and node.kind == "sum" and node.index and random == [0]:
        return _summed(node, found[0])
    is_scaling = isinstance(node, tree.Product | tree.Negative | tree.Group) or (
        isinstance(node, tree.Quotient) and random == [0]
    )
    if not is_scaling or len(random) != 1:
        return None

    def scaled(inner: Node) -> Node:
        return tree.with_children(node, [inner if at == random[0] else child for at, child in enumerate(node.children)])

    constant, parts = found[random[0]]
    parts = [_apart_from(part, node) for part in parts]
    return scaled(constant), [replace(part, weight=scaled(part.weight)) for part in parts]


def _apart_from(part: _Part, node: Node) -> _Part:
    """Rename a part's own index if it is also free in the factors that are about to join its weight."""
    index = part.series and part.series.index
    if not index or not any(indices.has_index(name, index) for name in indices.free_names(node)):
        return part
    return _reindexed(
        part, next(k for k in "jklmpq" if not any(indices.has_index(name, k) for name in tree.names(node)))
    )


def _reindexed(part: _Part, index: str) -> _Part:
    assert part.series is not None and part.series.index is not None
    old = part.series.index
    source = tree.Name(indices.renamed(part.source.id, old, index))
    return _Part(indices.at_index(part.weight, old, tree.Name(index)), source, replace(part.series, index=index))


def _summed(node: tree.Series, body: tuple[Node, list[_Part]]) -> tuple[Node, list[_Part]]:
    """The body may hold another sum over the same letter, as that of Σ(y_i - ȳ) does."""
    parts = []
    for part in body[1]:
        if part.series is None and indices.has_index(part.source.id, str(node.index)):
            parts.append(replace(part, series=node))
        else:
            inner = _reindexed(part, "m") if part.series and part.series.index == node.index else part
            parts.append(replace(inner, weight=replace(node, body=inner.weight)))
    return replace(node, body=body[0]), parts


def _covariance(
    first: _Part, second: _Part, given: tuple[Node, ...], vectors: Set[str], *, has_model: bool
) -> Node | None:
    sources = first.source, second.source
    is_ordered = any(source.id in vectors for source in sources)  # Cov(y, x) is the transpose of Cov(x, y)
    if first.series is None and second.series is not None:
        first, second = second, first
    own = [replace(names.parts(part.source.id), subscript="").id for part in (first, second)]
    is_independent = own[0] == own[1] and own[0] in _INDEPENDENT
    if first.series is not None:
        if not is_independent:
            return None
        if second.series is not None:
            if (first.series.lower, first.series.upper) != (second.series.lower, second.series.upper):
                return None
            first, second = _reindexed(first, "q"), _reindexed(second, "q")
        elif names.parts(second.source.id).subscript in _NEW:
            return tree.ZERO
        elif (index := names.parts(second.source.id).subscript) in ("i", "j"):
            first = replace(_reindexed(first, index), series=None)
        if first.source != second.source:
            return None
    if first.source == second.source:
        spread = SIGMA_SQUARED if _is_error(first.source.id) else tree.Call("Var", (first.source,), given)
    elif has_model and all(_is_error(each.id) and names.parts(each.id).subscript.isdigit() for each in sources):
        return tree.ZERO
    else:
        spread = tree.Call("Cov", sources if is_ordered else tuple(sorted(sources, key=lambda name: name.id)), given)
    return first.over(tree.Product((first.weight, second.weight, spread)))


def reduced(node: Node, fixed: frozenset[str] = frozenset(), matrices: Set[str] = frozenset()) -> Node:
    """Work out each E, Var and Cov that the rules reach. ``fixed`` names a given model's predictors."""
    if not tree.contains(node, tree.Call):
        return node
    node = node.map(lambda child: reduced(child, fixed, matrices))
    if not isinstance(node, tree.Call) or not is_operator(node):
        return node
    match tree.ungrouped(node.arguments[0]):
        case tree.Power(tree.Name(name), tree.Number(2)) if _is_error(name) and equations.is_expectation(node):
            return SIGMA_SQUARED
    forms = [form for form in (_linear(argument, fixed) for argument in node.arguments) if form is not None]
    if len(forms) < len(node.arguments) or not all(
        parts or fixed or not tree.names(constant) for constant, parts in forms
    ):
        return node  # with no model to go by, the x of E(x) may be random after all
    if equations.is_expectation(node):
        constant, parts = forms[0]
        means = [
            p.over(tree.Product((p.weight, replace(node, arguments=(p.source,)))))
            for p in parts
            if not _is_error(p.source.id)
        ]
        return tree.Group(tree.Sum((constant, *means)), span=node.span)
    vectors = {*matrices, *roles.certain_matrices(node)}
    terms = [
        _covariance(first, second, node.given, vectors, has_model=bool(fixed))
        for first in forms[0][1]
        for second in forms[-1][1]
    ]
    found = [term for term in terms if term is not None]
    return node if None in terms else tree.Group(tree.summed(found), span=node.span)
