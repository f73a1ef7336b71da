"""Take a regression equation apart: its response, its mean, and the index and error to set aside."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from symreg.notation import indices, names, tree
from symreg.notation.tree import Node

EXPECTATIONS = ("E", "Ehat", "Ebm", "Ecal", "median")
PROBABILITIES = ("P", "Pr", "Phat")
_INDICES = frozenset("ijt")
ERRORS = ("epsilon", "e", "u", "error", "eps", "Error")


@dataclass(frozen=True)
class Equation:
    left: Node  # as written, but for the index
    response: Node | None  # without its hat, or what the expectation is taken of; None for m(x)
    mean: Node
    error: Node | None = None
    indices: frozenset[str] = frozenset()
    observed: Node | None = field(default=None, compare=False)  # the Y of a logit(P(Y = 1)) that is read as logit(p)

    @property
    def is_fitted(self) -> bool:
        return self.response is not None and not is_expectation(self.left) and self.left != self.response

    def as_fitted(self) -> Equation:
        """The same equation with a hat on its response, and no error."""
        if self.response is None or is_expectation(self.left):
            return replace(self, error=None)
        if isinstance(self.response, tree.Name):
            return replace(self, left=tree.Name(names.with_accent(self.response.id, "hat")), error=None)
        return replace(self, left=tree.Call("hat", (self.response,)), error=None)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The predictors that the left side lists, as in m(x) and E(Y | x)."""
        if not isinstance(self.left, tree.Call) or (self.is_fitted and self.left.head == "hat"):
            return ()
        listed = self.left.given if is_expectation(self.left) else self.left.arguments
        listed = tuple(item.sides[-1] if isinstance(item, tree.Comparison) else item for item in listed)
        return tuple(item.id for item in listed if isinstance(item, tree.Name))


def is_expectation(node: Node) -> bool:
    if not isinstance(node, tree.Call) or len(node.arguments) != 1:
        return False
    return (
        node.head in EXPECTATIONS
        or (node.head == "mu" and bool(node.given))
        or (node.head in PROBABILITIES and isinstance(node.arguments[0], tree.Comparison))
    )


def indices_of(*nodes: Node) -> frozenset[str]:
    """The letters in subscripts that count observations."""
    variables = [name for name in tree.names(*nodes) if not names.looks_like_coefficient(name) or is_error(name)]
    found = (indices.pieces(name) for name in variables)
    return frozenset(piece for own in found if not {"+", "-"} & set(own) for piece in own) & _INDICES


def index_free_names(variables: tuple[str, ...], counted: frozenset[str]) -> dict[str, Node]:
    """Each name without the indices, unless it would then be the same as another."""
    stripped = {
        name: name
        if names.looks_like_coefficient(name) and not is_error(name)
        else indices.without_index(name, counted)
        for name in variables
    }
    taken = list(stripped.values())
    return {name: tree.Name(new) for name, new in stripped.items() if new != name and taken.count(new) == 1}


def unhatted(node: Node) -> Node:
    if isinstance(node, tree.Call) and node.head == "hat":
        return node.arguments[0]
    if isinstance(node, tree.Name):
        return tree.Name(names.without_hat(node.id), span=node.span)
    return node.map(unhatted)


def is_error(name: str) -> bool:
    own = names.parts(name)
    return own.stem in ERRORS and set(indices.pieces(name)) <= {*_INDICES, ","}


def take_apart(left: Node, right: Node, *, keep: frozenset[str] = frozenset()) -> Equation:
    """An equation's parts. ``keep`` holds names that are known not to be the error."""
    *terms, last = tree.terms_of(right)
    has_error = bool(terms) and isinstance(last, tree.Name) and is_error(last.id) and last.id not in keep
    has_error = has_error and (last == tree.Name("e") or not set(tree.names(last)) & set(tree.names(*terms)))
    counted = indices_of(left, *([last] if has_error else [])) | (indices_of(right) & {"i"})
    renaming = {} if tree.contains(right, tree.Series) else index_free_names(tree.names(left, right), counted)

    def plain(node: Node) -> Node:
        return tree.substitute(node, renaming)

    left = tree.bare(plain(left))
    mean = plain(tree.Sum(tuple(terms), span=right.span) if len(terms) > 1 else terms[0]) if has_error else plain(right)
    return Equation(left, _response(left), mean, plain(last) if has_error else None, counted)


def _response(left: Node) -> Node | None:
    if not isinstance(left, tree.Call) or left.head == "hat":
        return unhatted(left)
    if is_expectation(left):
        inner = left.arguments[0]
        return inner.sides[0] if isinstance(inner, tree.Comparison) else inner
    return tree.Name(names.without_hat(left.head)) if "hat" in names.parts(left.head).accents else None
