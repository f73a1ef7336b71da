"""Numbers and units as another country's or program's habits would have them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from symreg.checking.judging.rereadings.rereading import Rereading, written
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.units import Unit, vocabulary

_GROUP_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}\{?([.,])\}?[0-9]{3}")
_SCALES = {"percent": -2, "thousandths": -3, "thousands": 3, "millions": 6, "billions": 9}


def with_other_marks(parts: Sequence[Node]) -> Iterator[Rereading]:
    """1,125 and 1.125 may each be thousands or a decimal, unless another number shows a decimal point."""
    others = (part for part in parts if isinstance(part, tree.Number) and part.places)
    if not any("." in text and not _GROUP_OR_DECIMALS.fullmatch(text) for text in map(written, others)):
        for marks in (",", ".", ",."):
            yield Rereading("the marks for decimals and thousands are the other way round", partial(_remarked, marks))


def _remarked(marks: str, node: Node) -> Node:
    found = _GROUP_OR_DECIMALS.fullmatch(written(node))
    if not (isinstance(node, tree.Number) and found and found[1] in marks):
        return node
    return tree.Number(node.value * 1000, 0) if node.places else tree.Number(node.value / 1000, 3)


def with_short_exponents(_: Sequence[Node]) -> Iterator[Rereading]:
    yield Rereading("an exponent without braces is one digit, as in TeX", _with_one_digit_raised)


def _with_one_digit_raised(node: Node) -> Node:
    """Read the x^26 of x^26x as x² × 6."""
    if not (isinstance(node, tree.Power) and isinstance(node.base, tree.Name) and node.span):
        return node
    digits = re.search(r"\^([0-9])([1-9][0-9]{0,8})$", node.span.text)
    if digits is None or not re.match(r"[A-Za-z(]", node.span.source[node.span.end : node.span.end + 1]):
        return node
    return tree.Product((tree.Power(node.base, tree.number(int(digits[1]))), tree.number(int(digits[2]))))


def on_other_scales(_: Sequence[Node]) -> Iterator[Rereading]:
    yield Rereading("the units are imperial and not US ones", _in_imperial_units)
    yield Rereading("the e marks a power of ten", _with_power_of_ten)
    for word, power in _SCALES.items():
        yield Rereading(f"the word after the number means {word}", partial(_scaled, power))


def _with_power_of_ten(node: Node) -> Node:
    """Read 2e^{-3} as 2e-3."""
    factors = list(tree.factors_of(node))
    for at, (first, second) in enumerate(itertools.pairwise(factors), 1):
        if isinstance(first, tree.Number) and isinstance(second, tree.Power) and second.base == tree.Constant("e"):
            factors[at] = tree.Power(tree.number(10), second.exponent) if tree.whole_number(second.exponent) else second
    return tree.multiplied(factors)


def _scaled(power: int, node: Node) -> Node:
    """Read a word that is no known unit and no English plural, such as Prozent, as a power of ten."""
    if not isinstance(node, tree.Quantity) or node.unit.is_familiar or str(node.unit).endswith("s"):
        return node
    return tree.Product((node.value, tree.Power(tree.number(10), tree.number(power))))


def _in_imperial_units(node: Node) -> Node:
    if not isinstance(node, tree.Quantity):
        return node
    words = vocabulary.as_imperial(str(node.unit))
    return node if words == str(node.unit) else replace(node, unit=Unit(words))
