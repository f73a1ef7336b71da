"""The tree that a formula is read into, and printed from."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, Self, TypeVar

from symreg.errors import Span, SymregError
from symreg.units import Unit

_Value = TypeVar("_Value")


class _Kept(Generic[_Value]):
    """``functools.cached_property`` without its lock, which in Python 3.11 costs more than these values do."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self.compute, self.name = compute, compute.__name__

    def __get__(self, node: Node, _: type) -> _Value:
        if node is None:
            return self
        value = node.__dict__[self.name] = self.compute(node)
        return value


@dataclass(frozen=True)
class Node:
    """A piece of a formula. Where it was written is no part of its identity."""

    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    @_Kept
    def children(self) -> tuple[Node, ...]:
        found: tuple[Node, ...] = ()
        for name in _CHILD_FIELDS[type(self)]:
            value = getattr(self, name)
            found += value if isinstance(value, tuple) else () if value is None else (value,)
        return found

    @_Kept
    def kinds(self) -> frozenset[type]:
        """The types of this node and of all below it."""
        return frozenset([type(self)]).union(*[child.kinds for child in self.children])

    @_Kept
    def variables_used(self) -> tuple[str, ...]:
        return (self.id,) if isinstance(self, Name) else names(*self.children)

    @_Kept
    def as_rational(self) -> Fraction | None:
        sign, magnitude = unsigned(self)
        match magnitude:
            case Number(value):
                return value if sign > 0 else -value
            case Quotient(Number(top), Number(bottom)) if bottom:
                return top / bottom if sign > 0 else -top / bottom
        return None

    def __getstate__(self) -> dict[str, Any]:
        """The fields alone, as another process hashes text differently."""
        return {name: self.__dict__[name] for name in self.__dataclass_fields__}

    def _copy(self, state: dict[str, Any]) -> Self:
        copy = object.__new__(type(self))
        copy.__dict__.update(state)
        return copy

    def placed(self, span: Span | None) -> Self:
        """The same node, written at another place."""
        return self._copy({**self.__dict__, "span": span})

    def map(self, change: Callable[[Node], Node]) -> Self:
        """A copy with each child changed. If none changes it is the node itself, which keeps what it has cached."""
        changed: dict[str, Any] = {}
        for name in _CHILD_FIELDS[type(self)]:
            value = getattr(self, name)
            if isinstance(value, tuple):
                parts = tuple(map(change, value))
                if not all(map(operator.is_, parts, value)):
                    changed[name] = parts
            elif value is not None and (part := change(value)) is not value:
                changed[name] = part
        return self._copy(self.__getstate__() | changed) if changed else self


_CHILD_FIELDS: dict[type, tuple[str, ...]] = {}
_Kind = TypeVar("_Kind", bound=type)


def _remembered(of_fields: Callable[[Node], int]) -> Callable[[Node], int]:
    """A dataclass's hash would walk the whole tree at each use."""

    def remembered(node: Node) -> int:
        if (known := node.__dict__.get("_hash")) is None:
            known = node.__dict__["_hash"] = of_fields(node)
        return known

    return remembered


def _children(*names: str) -> Callable[[_Kind], _Kind]:
    def register(kind: _Kind) -> _Kind:
        _CHILD_FIELDS[kind] = names
        kind.__hash__ = _remembered(kind.__hash__)  # type: ignore[method-assign, assignment, arg-type]
        return kind

    return register


@_children()
@dataclass(frozen=True)
class Number(Node):
    """A number that is not negative. ``places`` counts its printed decimals; None marks it exact."""

    value: Fraction
    places: int | None = field(default=None, compare=False)


@_children()
@dataclass(frozen=True)
class Name(Node):
    """A variable, by its one canonical spelling."""

    id: str


@_children()
@dataclass(frozen=True)
class Constant(Node):
    """'pi', 'e' or 'infinity'."""

    name: str


@_children()
@dataclass(frozen=True)
class Dots(Node):
    """An ellipsis."""


@_children()
@dataclass(frozen=True)
class Unreadable(Node):
    """A side of a relation that could not be read, with the reason."""

    error: SymregError


@_children("terms")
@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Node, ...]


@_children("operand")
@dataclass(frozen=True)
class Negative(Node):
    operand: Node


@_children("operand")
@dataclass(frozen=True)
class PlusMinus(Node):
    operand: Node


@_children("factors")
@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Node, ...]


@_children("numerator", "denominator")
@dataclass(frozen=True)
class Quotient(Node):
    numerator: Node
    denominator: Node


@_children("base", "exponent")
@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node


@_children("inner")
@dataclass(frozen=True)
class Group(Node):
    """Brackets, as they were written."""

    inner: Node


@_children("arguments")
@dataclass(frozen=True)
class Function(Node):
    """A function whose meaning we know. A second argument of 'log' is its base."""

    name: str
    arguments: tuple[Node, ...]


@_children("arguments", "given")
@dataclass(frozen=True)
class Call(Node):
    """A value of one of the author's functions, such as m(x + h), m'(2) or E(Y | x)."""

    head: str
    arguments: tuple[Node, ...]
    given: tuple[Node, ...] = ()
    primes: int = 0


@_children("value")
@dataclass(frozen=True)
class Quantity(Node):
    value: Node
    unit: Unit


@_children("operand")
@dataclass(frozen=True)
class Percent(Node):
    operand: Node


@_children("sides")
@dataclass(frozen=True)
class Comparison(Node):
    """Relations inside brackets, such as 2 < x <= 5. They make a condition, not a claim."""

    sides: tuple[Node, ...]
    relations: tuple[str, ...]


@_children("conditions")
@dataclass(frozen=True)
class Indicator(Node):
    """1 where all of the conditions hold, and 0 elsewhere."""

    conditions: tuple[Node, ...]


@_children("values", "conditions", "otherwise")
@dataclass(frozen=True)
class Cases(Node):
    """The value beside the first condition that holds. With none, ``otherwise``, or undefined."""

    values: tuple[Node, ...]
    conditions: tuple[Node, ...]
    otherwise: Node | None = None


@_children("operand")
@dataclass(frozen=True)
class Derivative(Node):
    operand: Node
    variables: tuple[str, ...]
    is_partial: bool = field(default=False, compare=False)
    squared: tuple[str, ...] = ()  # the variables in whose squares it is taken, as in ∂ℓ/∂σ²


@_children("body", "lower", "upper")
@dataclass(frozen=True)
class Integral(Node):
    body: Node
    variable: str
    lower: Node
    upper: Node


@_children("operand", "values")
@dataclass(frozen=True)
class At(Node):
    """An expression evaluated at a point, as written with a bar."""

    operand: Node
    variables: tuple[str, ...]
    values: tuple[Node, ...]


@_children("body", "lower", "upper")
@dataclass(frozen=True)
class Series(Node):
    """A 'sum' or a 'product' over an index. Whatever the author left out is None."""

    kind: str
    body: Node
    index: str | None = None
    lower: Node | None = None
    upper: Node | None = None


@_children("operand")
@dataclass(frozen=True)
class Transpose(Node):
    operand: Node


@_children("entries")
@dataclass(frozen=True)
class Matrix(Node):
    """Entries, row by row. Only a column in round brackets can also be a binomial coefficient."""

    entries: tuple[Node, ...]
    columns: int
    has_round_brackets: bool = field(default=False, compare=False)


@_children("items")
@dataclass(frozen=True)
class Tuple(Node):
    items: tuple[Node, ...]


ZERO, ONE, TWO = (Number(Fraction(value)) for value in range(3))


def walk(node: Node) -> Iterator[Node]:
    """A node and all below it, in written order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children[::-1]


def size(*nodes: Node) -> int:
    """How many parts some nodes have, themselves included."""
    return sum(1 for node in nodes for _ in walk(node))


def contains(node: Node, *kinds: type) -> bool:
    return not node.kinds.isdisjoint(kinds)


def names(*nodes: Node) -> tuple[str, ...]:
    """The variables in some nodes, once each, in written order."""
    if len(nodes) == 1:
        return nodes[0].variables_used
    return tuple({name: None for node in nodes for name in node.variables_used})


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace variables, all at once."""
    if isinstance(node, Name):
        return values.get(node.id, node)
    if values.keys().isdisjoint(node.variables_used):
        return node
    return node.map(lambda child: substitute(child, values))


def bracketed(values: Mapping[str, Node]) -> dict[str, Node]:
    """Values in brackets, ready to be substituted."""
    return {name: Group(value) for name, value in values.items()}


def with_children(node: Node, children: Sequence[Node]) -> Node:
    remaining = iter(children)
    return node.map(lambda _: next(remaining))


def bare(node: Node) -> Node:
    """A node without the brackets around it."""
    while isinstance(node, Group):
        node = node.inner
    return node


def ungrouped(node: Node) -> Node:
    """A node without any of the brackets that its structure makes redundant."""
    return bare(node).map(ungrouped) if Group in node.kinds else node


def number(value: Fraction | int, places: int | None = None) -> Node:
    exact = value if type(value) is Fraction else Fraction(value)
    return Negative(Number(-exact, places)) if exact.numerator < 0 else Number(exact, places)


def negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negative) else Negative(node)


def summed(terms: Sequence[Node]) -> Node:
    return Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def multiplied(factors: Sequence[Node]) -> Node:
    return Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def difference(left: Node, right: Node) -> Node:
    return Sum((left, Negative(right)))


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Sum) else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Product) else (node,)


def unsigned(node: Node) -> tuple[int, Node]:
    """A node's sign, and what is left without it and without brackets."""
    sign = 1
    while isinstance(node, (Group, Negative)):
        sign, node = (sign, node.inner) if isinstance(node, Group) else (-sign, node.operand)
    return sign, node


def rational(node: Node) -> Fraction | None:
    """The value of a number as people write one: digits or a fraction, with any sign."""
    return node.as_rational


def whole_number(node: Node | None) -> int | None:
    value = None if node is None else rational(node)
    return value.numerator if value is not None and value.denominator == 1 else None
