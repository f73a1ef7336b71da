"""Read an R-style formula, such as y ~ x * z + I(x^2), into a response and terms."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symreg.errors import LimitError, NotationError, Span
from symreg.notation import names, tree
from symreg.notation.indices import MAX_TERMS
from symreg.notation.lexer import MAX_CHARACTERS, MAX_DEPTH, too_deep
from symreg.notation.scope import Scope
from symreg.notation.statements import canonical_name, read_expression
from symreg.notation.tokens import FUNCTIONS
from symreg.notation.tree import Node

_IDENTIFIER = r"`[^`]+`|[^\W\d][\w.\u0300-\u036f]*"
_TOKEN = re.compile(rf"\s*({_IDENTIFIER}|\d+(?:\.\d+)?|\*\*|\S)")
_FACTOR_FUNCTIONS = ("C", "factor", "as.factor")
_OTHER_FUNCTIONS = ("I", "log10", "log2", "ind")

Term = tuple[Node, ...]  # the factors of an interaction


@dataclass(frozen=True)
class Formula:
    response: Node
    terms: tuple[Term, ...]  # the intercept is the empty term
    offsets: tuple[Node, ...] = ()
    factors: tuple[tuple[str, str | None], ...] = ()  # each name declared categorical, with its reference level


def is_formula(text: str) -> bool:
    left, tilde, _ = text.partition("~")
    return bool(tilde) and "=" not in left and "\\" not in text


def read_formula(text: str, columns: Sequence[str] = ()) -> Formula:
    """``columns`` are the names that a dot stands for."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a formula is limited to {MAX_CHARACTERS:,} characters")
    tilde = text.index("~")
    if not text[:tilde].strip():
        raise NotationError("the formula has no response", Span(text, tilde, tilde + 1), "Write it as y ~ x.")
    response = _expression(Span(text, 0, tilde))
    reader = _Reader(text, tilde + 1, [name for name in columns if name not in tree.names(response)])
    terms = reader.sum([()])
    if reader.peek():
        raise reader.error("this does not belong in a '~' formula", "Join terms with +, and put arithmetic inside I().")
    ordered = sorted(terms, key=bool)
    return Formula(response, tuple(ordered), tuple(reader.offsets), tuple(reader.factors.items()))


def _name(identifier: str) -> str:
    return canonical_name(identifier.strip("`"))


def _expression(span: Span) -> Node:
    """Read arithmetic in which, as in R, every identifier is one name."""
    text = re.sub(r"\b(?:np|numpy|math)\.", lambda match: " " * len(match[0]), span.text).replace("&", ",")
    for call in re.finditer(rf"({_IDENTIFIER})\s*\(", text):
        if call[1] not in FUNCTIONS and call[1] not in _OTHER_FUNCTIONS:
            where = Span(span.source, span.start + call.start(), span.start + call.end(1))
            hint = "Write the term out inside I(), with log, exp, sqrt, sin, cos, abs, max or min."
            raise NotationError(f"symreg does not know the function {call[1]}", where, hint)
    words = {match[1] for match in re.finditer(rf"(?<![\d.])({_IDENTIFIER})(?![\w.]|\s*\()", text)}
    text = re.sub(r"\bI(?=\()", " ", text)
    try:
        node = read_expression(" " * span.start + text, Scope(frozenset(words - {"pi"}), units=False))
    except NotationError as error:
        where = replace(error.span, source=span.source) if error.span else span
        raise type(error)(error.problem, where, error.hint) from None
    return tree.bare(tree.substitute(node, {name: tree.Name(_name(name)) for name in tree.names(node)}))


class _Reader:
    def __init__(self, text: str, start: int, columns: list[str]) -> None:
        self.text, self.columns = text, columns
        self.tokens = [Span(text, *match.span(1)) for match in _TOKEN.finditer(text, start)]
        self.at = self.depth = 0
        self.polynomials: list[set[Node]] = []  # the columns of one poly() do not interact with each other
        self.offsets: list[Node] = []
        self.factors: dict[str, str | None] = {}

    def peek(self) -> str:
        return self.tokens[self.at].text if self.at < len(self.tokens) else ""

    def take(self) -> str:
        token = self.peek()
        self.at += 1
        return token

    def since(self, start: int) -> Span:
        return self.tokens[start].through(self.tokens[min(self.at, len(self.tokens)) - 1])

    def error(self, problem: str, hint: str) -> NotationError:
        end = Span(self.text, len(self.text), len(self.text))
        return NotationError(problem, self.tokens[self.at] if self.at < len(self.tokens) else end, hint)

    def sum(self, terms: list[Term]) -> list[Term]:
        sign = self.take() if self.peek() in ("+", "-", "−") else "+"
        while True:
            if self.peek() == "0":
                self.take()
                is_added, found = sign != "+", [()]  # type: tuple[bool, list[Term]]
            else:
                is_added, found = sign == "+", self.product()
            removed = {frozenset(term) for term in found}
            terms = _unique(terms + found) if is_added else [term for term in terms if frozenset(term) not in removed]
            if self.peek() not in ("+", "-", "−"):
                return terms
            sign = self.take()

    def product(self) -> list[Term]:
        terms = self.interaction()
        while self.peek() in ("*", "/"):
            if self.peek() == "/":
                raise self.error(
                    "'/' does not divide in a '~' formula", "Write I(x/z) for a ratio, or x + x:z for nesting."
                )
            self.take()
            others = self.interaction()
            terms = _unique([*terms, *others, *_crossed(terms, others)])
        return terms

    def interaction(self) -> list[Term]:
        start = self.at
        terms = self.power()
        while self.peek() == ":":
            self.take()
            others = self.power()
            if len(terms) == 1 and terms == others:
                raise NotationError("':' does not square a predictor", self.since(start), "Write I(x^2).")
            terms = _crossed(terms, others)
        return terms

    def power(self) -> list[Term]:
        start = self.at
        terms = self.atom()
        if self.peek() not in ("^", "**"):
            return terms
        base = self.since(start).text
        self.take()
        exponent = self.take()
        if len(terms) < 2 or not (exponent.isascii() and exponent.isdigit()):
            hint = f"Write I({base}^{exponent}), or an equation such as y = b0 + b1*{base} + b2*{base}^{exponent}."
            verb = "square a predictor" if exponent == "2" else "raise a predictor to a power"
            raise NotationError(f"'^' does not {verb} in a '~' formula", self.since(start), hint)
        result = terms
        for _ in range(min(int(exponent[:4]), len(terms)) - 1):
            crossed = _crossed(result, terms)
            result = _unique(
                result + [t for t in crossed if all(len(own.intersection(t)) < 2 for own in self.polynomials)]
            )
        return result

    def atom(self) -> list[Term]:
        start, token = self.at, self.peek()
        if token == "(":
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise too_deep(self.tokens[start])
            self.take()
            terms = self.sum([])
            if self.peek() == "|":
                raise self.error("symreg has no random effects", "Write the fixed effects alone.")
            if self.take() != ")":
                raise NotationError(
                    "this bracket is never closed", self.tokens[start], "Add the bracket that matches it."
                )
            self.depth -= 1
            return terms
        if token == "1" or (token == "." and self.columns):
            self.take()
            return [()] if token == "1" else [(tree.Name(column),) for column in self.columns]
        if not re.fullmatch(_IDENTIFIER, token):
            hint = "Name each predictor." if token == "." else "Write a predictor, or put arithmetic inside I()."
            raise self.error("a term is missing here", hint)
        if re.search("[²³⁴-⁹]", token):
            raise self.error("a power needs I() in a '~' formula", "Write I(x^2), for example.")
        self.take()
        return self.call(token, start) if self.peek() == "(" else [(tree.Name(_name(token)),)]

    def arguments(self) -> list[Span]:
        opener, spans, depth = self.tokens[self.at], [], 0
        start = opener.end
        while token := self.peek():
            span = self.tokens[self.at]
            self.take()
            depth += (token == "(") - (token == ")")
            if depth == 0 or (depth == 1 and token == ","):
                spans.append(Span(self.text, start, span.start))
                start = span.end
            if depth == 0:
                return spans
        raise NotationError("this bracket is never closed", opener, "Add the bracket that matches it.")

    def call(self, function: str, start: int) -> list[Term]:
        first, *options = self.arguments()
        whole = self.since(start)
        settings = " ".join(option.text for option in options)
        if function == "poly":
            return self.polynomial(first, settings, whole)
        if function == "offset" and not options:
            self.offsets.append(_expression(first))
            return []
        if function == "Q":
            return [(tree.Name(_name(first.text.strip(" '\""))),)]
        if function not in (*_FACTOR_FUNCTIONS, "relevel"):
            return [(_expression(whole),)]
        inner = re.fullmatch(rf"\s*(?:(?:as\.)?factor\(\s*)?({_IDENTIFIER})[\s)]*", first.text)
        reference = re.fullmatch(r"\s*(?:Treatment\(\s*)?(?:ref(?:erence)?\s*=\s*)?(['\"]?)(.*?)\1[\s)]*", settings)
        is_coding = reference and not reference[1] and re.match(r"[A-Za-z(]", reference[2])
        if inner is None or reference is None or is_coding or len(options) > 1:
            hint = "Write C(group), or C(group, reference='B'). Only treatment coding is supported."
            raise NotationError("symreg does not read this categorical term", whole, hint)
        name = _name(inner[1])
        self.factors[name] = names.from_words(reference[2]) or self.factors.get(name)
        return [(tree.Name(name),)]

    def polynomial(self, variable: Span, settings: str, whole: Span) -> list[Term]:
        degree = re.fullmatch(r"\s*(?:degree\s*=\s*)?([0-9]{1,3})\s+raw\s*=\s*(?:TRUE|True|T)\s*", settings)
        if degree is None or int(degree[1]) == 0:
            hint = f"Write poly({variable.text.strip()}, 2, raw=TRUE) for the plain powers, with the degree you need."
            raise NotationError("poly() makes orthogonal polynomials unless it is told otherwise", whole, hint)
        base = _expression(variable)
        powers = [base if k == 1 else tree.Power(base, tree.number(k)) for k in range(1, int(degree[1]) + 1)]
        self.polynomials.append(set(powers))
        return [(power,) for power in powers]


def _unique(terms: list[Term]) -> list[Term]:
    found: dict[frozenset[Node], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    _require_few(len(found))
    return list(found.values())


def _require_few(count: int) -> None:
    if count > MAX_TERMS:
        raise LimitError(f"a model is limited to {MAX_TERMS} terms", hint="Leave out the highest interactions.")


def _crossed(first: list[Term], second: list[Term]) -> list[Term]:
    _require_few(len(first) * len(second) // 20)
    return _unique([tuple(dict.fromkeys(a + b)) for a, b in itertools.product(first, second)])
