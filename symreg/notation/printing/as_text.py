"""Print a tree as plain text, with the brackets and signs that it needs to read back."""

from __future__ import annotations

import itertools
import re
from functools import lru_cache

from symreg.errors import SymregError, printable
from symreg.notation import names, tree
from symreg.notation.numbers import digits_of, terminating_places
from symreg.notation.reading.lexing.lexer import tokenize
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import whole
from symreg.notation.reading.words import resolve_words
from symreg.notation.tree import Node
from symreg.units import Unit, is_familiar

_PLAIN_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!="}


@lru_cache(maxsize=4096)
def _reads_back(name: str, letters: frozenset[str]) -> bool:
    scope = Scope(values=letters, units=False)
    try:
        tokens = resolve_words(tokenize(whole(f"2 {name} + 1"), scope), scope)
    except SymregError:
        return False
    return len(tokens) == 4 and tokens[1].text == name and name not in ("pi", "Delta")


def is_numeral(node: Node) -> bool:
    return tree.rational(node) is not None


def _has_open_exponent(node: Node) -> bool:
    """Whether a factor after a power could be taken for more of its exponent, as after e^2 and 2^0.5."""
    if not (isinstance(node, tree.Power) and isinstance(node.exponent, tree.Number)) or tree.names(node.base):
        return False
    return node.base == tree.Constant("e") or node.exponent.value.denominator > 1


class TextPrinter:
    times = " * "

    def __init__(self, root: Node, quoted: frozenset[str] = frozenset()) -> None:
        self.quoted = quoted
        self.letters = frozenset(name for name in tree.names(root) if len(name) == 1)

    def show(self, node: Node) -> str:
        match node:
            case tree.Number(value, places):
                if places is None and terminating_places(value) is None:
                    return self.quotient(tree.number(value.numerator), tree.number(value.denominator))
                return self.digits(digits_of(value, places))
            case tree.Name(name):
                return self.name(name)
            case tree.Sum(terms):
                return self.leading(terms[0]) + "".join(map(self.following, terms[1:]))
            case tree.Negative(operand):
                return "-" + self.term(operand)
            case tree.PlusMinus(operand):
                return f"{self.symbol('±')} {self.term(operand)}"
            case tree.Product(factors):
                return self.product(factors)
            case tree.Quotient(numerator, denominator):
                return self.quotient(numerator, denominator)
            case tree.Power(base, exponent):
                return self.base(base) + self.exponent(exponent)
            case tree.Group(inner):
                return self.brackets(self.show(inner))
            case tree.Function(name, arguments):
                return self.function(name, arguments)
            case tree.Call():
                return self.call(node)
            case tree.Quantity(value, unit):
                return self.quantity(value, unit)
            case tree.Percent(operand):
                return self.base(operand) + self.symbol("%")
            case tree.Comparison(sides, relations):
                rest = (
                    f" {self.sign(sign)} {self.show(side)}" for sign, side in zip(relations, sides[1:], strict=True)
                )
                return self.show(sides[0]) + "".join(rest)
            case tree.Indicator(conditions):
                return self.indicator(self.listed(conditions))
            case tree.Derivative(operand, variables, is_partial, squared):
                below = [tree.Name(v) for v in variables]
                squares: list[Node] = [tree.Group(tree.Power(v, tree.TWO)) if v.id in squared else v for v in below]
                return self.derivative(operand, squares, is_partial=is_partial)
            case tree.Integral(body, variable, lower, upper):
                limits = f"_{{{self.show(lower)}}}^{{{self.show(upper)}}}"
                return f"{self.symbol('integral')}{limits} {self.term(body)} d {self.name(variable)}"
            case tree.At(operand, variables, values):
                point = [
                    tree.Comparison((tree.Name(v), value), ("=",)) for v, value in zip(variables, values, strict=True)
                ]
                return self.at(operand, self.listed(tuple(point)))
            case tree.Series():
                return self.series(node)
            case tree.Transpose(operand):
                return self.base(operand) + self.symbol("transpose")
            case tree.Tuple(items):
                return self.brackets(self.listed(items))
            case tree.Matrix(entries, columns):
                return self.matrix(
                    [[self.show(e) for e in entries[k : k + columns]] for k in range(0, len(entries), columns)]
                )
            case tree.Cases():
                return self.cases(node)
            case tree.Constant(name):
                return self.symbol(name)
            case tree.Dots():
                return self.symbol("...")
        return self.name(node.span.text if node.span else "?")

    def symbol(self, name: str) -> str:
        return {"infinity": "∞", "transpose": "^T", "sum": "Σ", "product": "∏", "integral": "∫"}.get(name, name)

    def sign(self, sign: str) -> str:
        return _PLAIN_SIGNS.get(sign, sign)

    def digits(self, digits: str) -> str:
        return digits

    def name(self, name: str) -> str:
        is_plain = (name.isalpha() and name.isascii() and len(name) == 1) or _reads_back(name, self.letters)
        return name if is_plain and name not in self.quoted else f"`{printable(name)}`"

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def listed(self, items: tuple[Node, ...]) -> str:
        return ", ".join(map(self.show, items))

    def term(self, node: Node) -> str:
        shown = self.show(node)
        is_annotated = isinstance(node, tree.Quantity) and not is_numeral(node.value)
        return self.brackets(shown) if isinstance(node, tree.Sum) or shown[0] == "-" or is_annotated else shown

    def leading(self, node: Node) -> str:
        return self.term(node) if isinstance(node, tree.Sum) else self.show(node)

    def following(self, node: Node) -> str:
        if isinstance(node, tree.PlusMinus):
            return " " + self.show(node)
        return f" - {self.term(node.operand)}" if isinstance(node, tree.Negative) else f" + {self.term(node)}"

    def is_slashed(self, node: Node) -> bool:
        """Whether a node prints with a slash, after which nothing may be juxtaposed."""
        is_fraction = isinstance(node, tree.Number) and node.places is None and terminating_places(node.value) is None
        return is_fraction or isinstance(node, tree.Quotient)

    def factor(self, node: Node, *, last: bool) -> str:
        is_open_ended = (isinstance(node, tree.Series | tree.Derivative) or _has_open_exponent(node)) and not last
        if self.is_slashed(node) or is_open_ended or isinstance(node, tree.Quantity | tree.Product):
            return self.brackets(self.show(node))
        return self.term(node)

    def product(self, factors: tuple[Node, ...]) -> str:
        shown = self.factor(factors[0], last=False)
        for at, (previous, factor) in enumerate(itertools.pairwise(factors), 2):
            piece = self.factor(factor, last=at == len(factors))
            is_bracket = piece.startswith(("(", r"\left("))
            looks_like_head = isinstance(previous, tree.Name) and not names.is_plainly_a_factor(previous.id)
            looks_like_head &= previous not in tree.walk(factor)  # the p of p (1 - p) is plainly a variable
            is_after_digits = isinstance(previous, tree.Number)
            if (
                piece[0].isdigit()
                or (is_bracket and looks_like_head)
                or (is_after_digits and piece.startswith(r"\frac"))
            ):
                shown += self.times + piece
            else:
                is_tight = is_bracket and (is_after_digits or shown.endswith(")") or is_numeral(factor))
                shown += piece if is_tight else self.space(previous, factor) + piece
        return shown

    def space(self, previous: Node, factor: Node) -> str:
        return " "

    def quotient(self, numerator: Node, denominator: Node) -> str:
        top = self.term(numerator)
        is_open_ended = isinstance(numerator, tree.Series | tree.Derivative | tree.Quantity) or top.endswith("^1")
        if self.is_slashed(numerator) or is_open_ended:
            top = self.brackets(top)
        return f"{top}/{self.show(denominator) if isinstance(denominator, tree.Power) else self.base(denominator)}"

    def base(self, node: Node) -> str:
        shown = self.show(node)
        is_whole = isinstance(node, tree.Name | tree.Constant | tree.Group | tree.Call | tree.Matrix | tree.Function)
        is_digits = isinstance(node, tree.Number) and re.fullmatch(r"[\d.]+", shown)
        return shown if is_whole or is_digits or isinstance(node, tree.Indicator) else self.brackets(shown)

    def exponent(self, node: Node) -> str:
        is_letter = isinstance(node, tree.Name) and len(node.id) == 1 and node.id != "T"
        return "^" + (
            self.base(node) if isinstance(node, tree.Number) or is_letter else f"({self.show(tree.bare(node))})"
        )

    def function(self, name: str, arguments: tuple[Node, ...]) -> str:
        if name == "factorial":
            return self.base(arguments[0]) + "!"
        if name == "log" and arguments[1:] in ((tree.TWO,), (tree.number(10),)):
            return f"log{self.show(arguments[1])}({self.show(tree.bare(arguments[0]))})"
        return f"{name}({self.listed(tuple(map(tree.bare, arguments)))})"

    def call(self, node: tree.Call) -> str:
        given = f" {self.symbol('|')} {self.listed(node.given)}" if node.given else ""
        return self.name(node.head) + "'" * node.primes + self.brackets(self.listed(node.arguments) + given)

    def quantity(self, value: Node, unit: Unit) -> str:
        magnitude = tree.unsigned(value)[1]
        if not str(unit):
            return self.show(value)
        if isinstance(magnitude, tree.Number) and not self.is_slashed(magnitude):
            words = unit.wording(singular=magnitude.value == 1 and not magnitude.places)
            words = re.sub(r"^%\s*", "percent ", words).strip()  # the sign itself would read as 1/100
            if not re.match(r"[\d(]", words) and (len(words) > 1 or is_familiar(words)):
                return self.show(value) + self.unit(words)
        return self.show(value) + self.annotation(str(unit))

    def unit(self, words: str) -> str:
        return " " + printable(words)

    def annotation(self, words: str) -> str:
        return f"  [{printable(words)}]"

    def indicator(self, conditions: str) -> str:
        return f"I({conditions})"

    def differential(self, node: Node) -> str:
        shown = self.show(tree.bare(node))
        return shown if re.fullmatch(r"[a-eg-zA-Z](?:_\d+)?", shown) else f"({shown})"

    def derivative(self, operand: Node, variables: list[Node], *, is_partial: bool) -> str:
        counts = {variable: variables.count(variable) for variable in variables}
        below = " ".join(f"d{self.differential(v)}{f'^{k}' * (k > 1)}" for v, k in counts.items())
        below = f"({below})" if len(counts) > 1 else below
        order = f"^{len(variables)}" * (len(variables) > 1)
        if isinstance(operand, tree.Name | tree.Call):
            shown = self.differential(operand)
            return f"d{order}{' ' * bool(order and shown[0] != '(')}{shown}/{below}"
        return f"d{order}/{below} ({self.show(tree.bare(operand))})"

    def at(self, operand: Node, point: str) -> str:
        return f"{self.base(operand)}|_{{{point}}}"

    def series(self, node: tree.Series) -> str:
        lower = "" if node.lower is None else f"={self.show(node.lower)}"
        limits = f"_{{{node.index}{lower}}}" if node.index else ""
        limits += "" if node.upper is None else self.exponent(node.upper)
        return f"{self.symbol(node.kind)}{limits} {self.term(node.body)}"

    def matrix(self, rows: list[list[str]]) -> str:
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"

    def cases(self, node: tree.Cases) -> str:
        rows = [f"{self.show(v)} if {self.show(c)}" for v, c in zip(node.values, node.conditions, strict=True)]
        rows += [] if node.otherwise is None else [f"{self.show(node.otherwise)} otherwise"]
        return "{" + "; ".join(rows) + "}"
