"""Read an expression by precedence: comparisons, sums, products, powers, and what they are made of."""

from __future__ import annotations

from collections.abc import Callable

from symreg.errors import NotationError, Span
from symreg.notation import tree
from symreg.notation.numbers import read_decimal
from symreg.notation.reading.limits import MAX_DEPTH, too_deep
from symreg.notation.reading.parsing import brackets, calculus, calls, exponents, factors, functions, postfix
from symreg.notation.reading.parsing.cursor import Cursor
from symreg.notation.reading.parsing.setting import Setting
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.tree import Node
from symreg.units import Unit

_CURRENCIES = {"$": "dollars", "€": "euros", "£": "£"}


def parse(tokens: list[Token], setting: Setting, place: Span) -> Node:
    """Read one expression, or one condition, from all of the tokens."""
    parser = _Parser(tokens, setting, place)
    node = parser.comparison()
    if parser.token is not parser.end:
        raise parser.unexpected()
    return node


class _Parser(Cursor):
    def comparison(self) -> Node:
        start = self.at
        sides, relations = [self.sum()], []
        while self.token.kind is Kind.RELATION:
            relations.append(self.take().text)
            sides.append(self.sum())
        return tree.Comparison(tuple(sides), tuple(relations), span=self.since(start)) if relations else sides[0]

    def sum(self) -> Node:
        start = self.at
        terms = [self.term(is_first=True)]
        while self.token.is_(Kind.OPERATOR, "+", "-", "±"):
            terms.append(self.term(is_first=False))
        node = tree.Sum(tuple(terms), span=self.since(start)) if len(terms) > 1 else terms[0]
        if self.accept(Kind.COMMAND, "over", "choose"):
            self.descend()
            is_fraction, below = self.tokens[self.at - 1].text == "over", self.sum()
            node = tree.Quotient(node, below) if is_fraction else tree.Function("binomial", (node, below))
            node = node.placed(self.since(start))
            self.depth -= 1
        if self.token.is_(Kind.UNIT, "whole") and (unit := self.take().unit):
            node = tree.Quantity(node, unit, span=self.since(start))
        return node

    def term(self, *, is_first: bool) -> Node:
        start = self.at
        node = self.signed(self.product)
        if not postfix.starts_limits(self):
            return node
        return postfix.between_limits(self, node, is_first=is_first).placed(self.since(start))

    def signed(self, read: Callable[[], Node]) -> Node:
        start = self.at
        signs = []
        while self.token.is_(Kind.OPERATOR, "+", "-", "±"):
            signs.append(self.take().text)
        if signs[:2] == ["+", "+"]:
            raise NotationError(
                "a value is missing between these signs", self.since(start), "Write one, or remove a sign."
            )
        if len(signs) > MAX_DEPTH:
            raise too_deep(self.since(start))
        node = read()
        for sign in reversed(signs):
            if sign != "+":
                node = (tree.Negative if sign == "-" else tree.PlusMinus)(node, span=self.since(start))
        return node

    def product(self) -> Node:
        start, depth = self.at, self.depth
        found = [self.power()]
        while True:
            if self.accept(Kind.OPERATOR, "*"):
                found.append(self.signed(self.power))
                exponents.require_clear(found[-2], found[-1], self.scope)
            elif self.token.is_(Kind.OPERATOR, "/"):
                self.descend()
                numerator = tree.Product(tuple(found), span=self.since(start)) if len(found) > 1 else found[0]
                slash = self.take()
                divisor = self.signed(self.power)
                if self.setting.is_statement:
                    exponents.require_clear(found[-1], divisor, self.scope, is_divisor=True)
                if slash.span.text != "/" and self.token.span.text == "/" and self.accept(Kind.OPERATOR, "/"):
                    divisor = tree.Quotient(divisor, self.power())  # 1/4 ÷ 1/2
                found = [tree.Quotient(numerator, divisor, span=self.since(start))]
                if factors.starts_factor(self):
                    raise factors.ambiguous_slash(self, start, slash)
            elif factors.starts_factor(self):
                found[-1:] = factors.with_ones(found[-1], factors.juxtaposed(self, found[-1]))
            else:
                break
        self.depth = depth
        return tree.Product(tuple(found), span=self.since(start)) if len(found) > 1 else found[0]

    def power(self) -> Node:
        start, depth = self.at, self.depth
        self.descend()
        node = self.primary()
        while (applied := postfix.applied_to(self, node)) is not None:
            node = applied.placed(self.since(start))
            self.descend()
        self.depth = depth
        return node

    def exponent(self) -> Node:
        start = self.at
        self.descend()
        node = self.signed(self.bare_exponent)
        if self.accept(Kind.OPERATOR, "^"):
            node = tree.Power(node, self.exponent(), span=self.since(start))
        self.depth -= 1
        return tree.bare(node)

    def bare_exponent(self) -> Node:
        token = self.token
        return tree.Name(self.take().text, span=token.span) if token.kind is Kind.NAME else self.primary()

    def primary(self) -> Node:
        start, token = self.at, self.token
        if token.kind is Kind.NUMBER:
            return self.number()
        if token.kind is Kind.NAME:
            node = calls.named(self)
        elif token.kind is Kind.FUNCTION:
            node = functions.function(self)
        elif token.kind is Kind.OPEN:
            node = brackets.bracketed(self)
        elif token.kind is Kind.COMMAND and token.text not in ("over", "choose", "transpose", "differential"):
            node = self.command()
        elif self.accept(Kind.BAR, "|"):
            node = tree.Function("abs", tuple(brackets.enclosed(self, token, lambda _: [self.sum()])))
        elif token.kind is Kind.UNKNOWN and token.span.text in brackets.NORMS and not self.in_norm:
            node = brackets.squared_norm(self)
        elif self.accept(Kind.OPERATOR, *_CURRENCIES):
            self.descend()
            node = tree.Quantity(self.signed(self.primary), Unit(_CURRENCIES[token.text]))
        else:
            raise self.unexpected()
        return node if node.span and token.text == "{" else node.placed(self.since(start))

    def number(self) -> Node:
        """A number. With a size for a subscript, as in 1_n and 0_p, it is a vector of ones or of zeros."""
        start, token = self.at, self.take()
        if token.text in ("0", "1") and self.accept(Kind.SUBSCRIPT, *"npkmN"):
            return (tree.Name("1bm") if token.text == "1" else tree.ZERO).placed(self.since(start))
        return tree.Number(*read_decimal(token.text, token.span), span=token.span)

    def command(self) -> Node:
        word = self.take().text
        if word == "fraction":
            if self.tokens[self.at + 1].is_(Kind.COMMAND, "partial"):
                return calculus.derivative(self, stacked=True)
            return tree.Quotient(self.primary(), self.primary())
        if word == "partial":
            self.at -= 1
            return calculus.derivative(self, stacked=False)
        if word == "gradient":
            return calculus.gradient(self)
        if word == "integral":
            return calculus.integral(self)
        if word in ("sum", "product"):
            return calculus.series(self, word)
        if word == "binomial":
            return tree.Function("binomial", (self.primary(), self.primary()))
        if word in ("dots", "infinity"):
            return tree.Dots() if word == "dots" else tree.Constant("infinity")
        return tree.Call(word, (self.primary(),))  # an accent over an expression
