"""Read an R-style formula, such as y ~ x * z + I(x^2), into a response and terms."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symreg.errors import LimitError, NotationError, Span
from symreg.notation import tree
from symreg.notation.formulas.contrasts import Coding, Effect, Term, columns_of, in_written_order, require_few
from symreg.notation.formulas.formula_variables import IDENTIFIER, Variable, name_of, named, read_call, read_code
from symreg.notation.reading.limits import MAX_CHARACTERS, MAX_DEPTH, too_deep
from symreg.notation.tree import Node

_TOKEN = re.compile(rf"\s*({IDENTIFIER}|\d+(?:\.\d+)?|\*\*|%in%|\S)")
_COUNTS = re.compile(r"\s*cbind\s*\(")
_SIGNS = ("+", "-", "−")


@dataclass(frozen=True)
class Formula:
    """A '~' formula as it was read.

    ``terms`` are its columns if every name is a number. A fit, which knows the factors, makes its own from ``effects``.
    """

    response: Node
    terms: tuple[Term, ...]  # in written order; the intercept is the empty term
    offsets: tuple[Node, ...] = ()
    effects: tuple[Effect, ...] = ()  # in R's order, which is by degree
    variables: tuple[Variable, ...] = ()  # those of the effects, in order of first mention
    failures: Node | None = None  # of cbind(successes, failures), whose successes are the response
    slashes: tuple[tuple[Span, tuple[Variable, ...]], ...] = ()  # each '/', with the variables on its two sides

    @property
    def factors(self) -> tuple[Variable, ...]:
        """The variables that are written as categorical."""
        return tuple(variable for variable in self.variables if variable.is_factor)

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.response, *itertools.chain(*self.terms), *self.offsets, *filter(None, [self.failures])

    def require_no_ratio(self, is_factor: Callable[[Variable], bool]) -> None:
        """A '/' nests where it has a factor on either side. Between numbers, it looks like a division."""
        for slash, variables in self.slashes:
            if not any(map(is_factor, variables)):
                hint = "Write I(x/z) for a ratio, x + x:z for nesting, or C(x)/z if x is categorical."
                raise NotationError("'/' does not divide in a '~' formula", slash, hint)

    @property
    def has_constant_pi(self) -> bool:
        return any(tree.Constant("pi") in tree.walk(part) for part in self.parts)


def is_formula(text: str) -> bool:
    left, tilde, _ = text.partition("~")
    return bool(tilde) and "=" not in left and "\\" not in text


def read_formula(text: str, columns: Sequence[str] | None = None, *, is_pi_a_name: bool = False) -> Formula:
    """Read a '~' formula. ``columns`` are the names that a dot stands for, or None if there are no data.

    If pi is the response or a term of its own, it is a variable everywhere in the formula.
    """
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a formula is limited to {MAX_CHARACTERS:,} characters")
    tilde = text.index("~")
    if not text[:tilde].strip():
        raise NotationError("the formula has no response", Span(text, tilde, tilde + 1), "Write it as y ~ x.")
    sides = _sides_of_response(Span(text, 0, tilde), has_data=columns is not None)
    response, *failures = (read_code(side, is_pi_a_name=is_pi_a_name) for side in sides)
    others = [name for name in columns or () if name not in tree.names(response, *failures)]
    reader = _Reader(text, tilde + 1, others, is_pi_a_name)
    effects = sorted(reader.sum(), key=lambda effect: len(effect.variables))
    if reader.peek():
        raise reader.error("this does not belong in a '~' formula", "Join terms with +, and put arithmetic inside I().")
    used = {variable for effect in effects for variable in effect.variables}
    codings = {variable: Coding.without_data(variable) for variable in reader.variables if variable in used}
    coded = columns_of(effects, codings, has_intercept=reader.has_intercept)
    terms = in_written_order(coded, has_intercept=reader.has_intercept)
    offsets, slashes = tuple(dict.fromkeys(reader.offsets)), tuple(reader.slashes)
    formula = Formula(response, terms, offsets, tuple(effects), tuple(codings), next(iter(failures), None), slashes)
    if columns is None:
        formula.require_no_ratio(lambda variable: variable.is_factor or variable.is_comparison)
    if not is_pi_a_name and formula.has_constant_pi and (named("pi") in reader.variables or not tree.names(response)):
        return read_formula(text, columns, is_pi_a_name=True)
    return formula


def _sides_of_response(left: Span, *, has_data: bool) -> list[Span]:
    """The response, or the successes and the failures of cbind()."""
    if not (opening := _COUNTS.match(left.text)):
        return [left]
    reader = _Reader(left.source, opening.end() - 1, [], is_pi_a_name=False)
    sides = reader.arguments()
    if not has_data or len(sides) != 2 or reader.peek() != "~":
        hint = 'Write fit("cbind(successes, failures) ~ x", data, family="binomial").'
        raise NotationError("cbind() gives the two columns of counts in a binomial fit", left, hint)
    return sides


class _Reader:
    """A parser in which each rule returns the effects that it read.

    As in R, 1, 0 and offset() are no effects. They are recorded in the reader's fields.
    """

    def __init__(self, text: str, start: int, columns: list[str], is_pi_a_name: bool) -> None:
        self.text, self.columns, self.is_pi_a_name = text, columns, is_pi_a_name
        self.tokens = [Span(text, *match.span(1)) for match in _TOKEN.finditer(text, start)]
        self.at = self.depth = 0
        self.has_intercept = True
        self.is_removing = False  # under an odd number of minus signs
        self.offsets: list[Node] = []
        self.variables: list[Variable] = []
        self.slashes: list[tuple[Span, tuple[Variable, ...]]] = []
        self.count = itertools.count()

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

    def sum(self) -> list[Effect]:
        effects: list[Effect] = []
        sign = self.take() if self.peek() in _SIGNS else "+"
        while True:
            if sign == "+" and self.peek() == "-":  # x + -1, in which the sign removes no effect
                self.take()
                self.removed()
            elif sign == "+":
                effects = _unique(effects + self.product())
            else:
                removed = {frozenset(effect.variables) for effect in self.removed()}
                effects = [effect for effect in effects if frozenset(effect.variables) not in removed]
            if self.peek() not in _SIGNS:
                return effects
            sign = self.take()

    def removed(self) -> list[Effect]:
        start, offsets = self.at, len(self.offsets)
        self.is_removing = not self.is_removing
        effects = self.product()
        self.is_removing = not self.is_removing
        if len(self.offsets) > offsets:
            hint = "Leave it out, or write offset(-z) to subtract z."
            raise NotationError("R adds an offset even after a minus sign", self.since(start), hint)
        return effects

    def product(self) -> list[Effect]:
        start, offsets = self.at, len(self.offsets)
        effects = self.nesting()
        while self.peek() in ("*", "/"):
            sign = self.tokens[self.at]
            self.take()
            others = self.nesting()
            self.require_predictors(effects, others, start, offsets)
            if sign.text == "*":
                effects = _unique([*effects, *others, *self.crossed(effects, others)])
            else:
                self.slashes.append((sign, _variables_of(effects + others)))
                effects = _unique([*effects, *self.within(others, effects)])
        return effects

    def nesting(self) -> list[Effect]:
        start, offsets = self.at, len(self.offsets)
        effects = self.interaction()
        while self.peek() == "%in%":
            self.take()
            others = self.interaction()
            self.require_predictors(effects, others, start, offsets)
            effects = self.within(effects, others)
        return effects

    def interaction(self) -> list[Effect]:
        start, offsets = self.at, len(self.offsets)
        effects = self.power()
        while self.peek() == ":":
            self.take()
            others = self.power()
            self.require_predictors(effects, others, start, offsets)
            if len(effects) == len(others) == 1 and effects[0].variables == others[0].variables:
                raise NotationError("':' does not square a predictor", self.since(start), "Write I(x^2).")
            effects = self.crossed(effects, others)
        return effects

    def require_predictors(self, left: list[Effect], right: list[Effect], start: int, offsets: int) -> None:
        """Refuse 1:x and x:offset(z), in which R would silently drop x.

        ``offsets`` counts those that were read before the token ``start``.
        """
        if not left or not right or len(self.offsets) > offsets:
            hint = "Add 1, 0 or an offset with +, and put arithmetic inside I()."
            raise NotationError("only predictors can interact", self.since(start), hint)

    def within(self, inner: list[Effect], outer: list[Effect]) -> list[Effect]:
        """Each inner effect with all the variables of the outer ones: a:b:c, for c within a + b."""
        return self.crossed([Effect(_variables_of(outer), next(self.count))], inner)

    def crossed(self, left: list[Effect], right: list[Effect]) -> list[Effect]:
        require_few(len(left) * len(right) // 20)
        products = (dict.fromkeys(a.variables + b.variables) for a, b in itertools.product(left, right))
        return _unique([Effect(tuple(variables), next(self.count)) for variables in products])

    def power(self) -> list[Effect]:
        start, offsets = self.at, len(self.offsets)
        effects = self.atom()
        if self.peek() not in ("^", "**"):
            return effects
        base = self.since(start).text
        self.take()
        exponent = self.take()
        if len(effects) < 2 or not re.fullmatch(r"[1-9][0-9]*", exponent):
            hint = f"Write I({base}^{exponent}), or an equation such as y = b0 + b1*{base} + b2*{base}^{exponent}."
            verb = "square a predictor" if exponent == "2" else "raise a predictor to a power"
            raise NotationError(f"'^' does not {verb} in a '~' formula", self.since(start), hint)
        self.require_predictors(effects, effects, start, offsets)
        result = effects
        for _ in range(min(int(exponent[:4]), len(effects)) - 1):
            known = {frozenset(effect.variables): effect for effect in result}  # these keep their written places
            result = [known.get(frozenset(effect.variables), effect) for effect in self.crossed(effects, result)]
        return result

    def atom(self) -> list[Effect]:
        start, token = self.at, self.peek()
        if token == "(":
            return self.bracket()
        if token in ("0", "1"):
            self.has_intercept = (self.take() == "1") != self.is_removing
            return []
        if token == "." and self.columns:
            self.take()
            return [self.main_effect(named(column)) for column in self.columns]
        if not re.fullmatch(IDENTIFIER, token):
            hint = "Name each predictor." if token == "." else "Write a predictor, or put arithmetic inside I()."
            raise self.error("a term is missing here", hint)
        if re.search("[²³⁴-⁹]", token):
            raise self.error("a power needs I() in a '~' formula", "Write I(x^2), for example.")
        self.take()
        if self.peek() != "(":
            return [self.main_effect(named(name_of(token)))]
        arguments = self.arguments()
        if token == "offset" and len(arguments) == 1:
            self.offsets.append(read_code(arguments[0], is_pi_a_name=self.is_pi_a_name))
            return []
        return [self.main_effect(read_call(token, arguments, self.since(start), is_pi_a_name=self.is_pi_a_name))]

    def main_effect(self, variable: Variable) -> Effect:
        self.variables.append(variable)
        return Effect((variable,), next(self.count))

    def bracket(self) -> list[Effect]:
        opener = self.tokens[self.at]
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(opener)
        self.take()
        effects = self.sum()
        if self.peek() == "|":
            raise self.error("symreg has no random effects", "Write the fixed effects alone.")
        if self.peek().startswith(("<", ">", "=", "!")):
            raise self.error("a comparison in a formula needs I() around it", "Write it as I(x > 5).")
        if self.take() != ")":
            raise NotationError("this bracket is never closed", opener, "Add the bracket that matches it.")
        self.depth -= 1
        return effects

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


def _variables_of(effects: list[Effect]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(variable for effect in effects for variable in effect.variables))


def _unique(effects: list[Effect]) -> list[Effect]:
    found: dict[frozenset[Variable], Effect] = {}
    for effect in effects:
        found.setdefault(frozenset(effect.variables), effect)
    require_few(len(found))
    return list(found.values())
