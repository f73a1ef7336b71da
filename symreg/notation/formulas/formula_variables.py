"""Read one variable of a '~' formula: a name, arithmetic such as I(x^2), factor(g) or poly(x, 2, raw=TRUE)."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symreg.errors import NotationError, Span
from symreg.notation import names, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import canonical_name, read_expression
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node

IDENTIFIER = r"`[^`]+`|[^\W\d][\w.\u0300-\u036f]*"
_MODULE = r"\b(?:np|numpy|math)\."
_FACTOR_FUNCTIONS = ("C", "factor", "as.factor", "relevel")
_OTHER_FUNCTIONS = ("I", "log10", "log2", "ind")
_CODING = r"\s*(?:contr(?:asts?)?\s*=\s*)?"
_SUM_CODING = re.compile(
    rf"""{_CODING}(?:sum|Sum(?:\(\s*\))?|contr\.sum(?:\(\s*\))?|(?P<quote>['"])contr\.sum(?P=quote)"""
    r"""|Sum\(\s*(?:omit\s*=\s*)?(?P<mark>['"])(?P<omitted>.+?)(?P=mark)\s*\))\s*"""
)
_TREATMENT_CODING = re.compile(rf"""{_CODING}(?:[Tt]reatment|(['"]?)contr\.treatment\1)\s*""")
_OTHERWISE_IN_R = (  # text that R and a textbook read differently: the pattern, the problem and the hint
    (
        r"(?<![\w.])(?:min|max)(?=\s*\()",
        "this could be taken in each row, or over whole columns as R takes it",
        "Write pmin or pmax for each row. For a column's extreme, write its value.",
    ),
    (r"(?:\^|\*\*)\s*-\s*[\w.]+\s*(?:\^|\*\*)", "this sign could go with either power", "Put brackets around it."),
    (r"(?<![\w.])\d+L\b", "this could be R's whole number, or a product", "Leave out the L, or write * before it."),
    (r"\[(?=\s*-?\d+\s*\])", "this could be a subscript, or one row's value", "Write the column's name, or the value."),
)


@dataclass(frozen=True)
class Variable:
    """A variable of a formula. As in R, it is known by its spelling, so k, I(k) and factor(k) all differ."""

    spelling: str
    columns: tuple[Node, ...] = field(compare=False)  # one, or the powers of poly()
    is_factor: bool = field(default=False, compare=False)  # whether it is written as one
    reference: str | None = field(default=None, compare=False)
    sums_to_zero: bool = field(default=False, compare=False)  # whether its levels' effects do
    omitted: str | None = field(default=None, compare=False)  # the level whose effect then follows from the others

    @property
    def name(self) -> str | None:
        """The name of the data's column, where the variable is just that."""
        first, *others = self.columns
        return first.id if isinstance(first, tree.Name) and not others else None

    @property
    def is_comparison(self) -> bool:
        """Whether it is logical, as I(x > 3) is. ind(x > 3) is a number."""
        return isinstance(self.columns[0], tree.Indicator) and "ind(" not in self.spelling


def named(name: str) -> Variable:
    return Variable(name, (tree.Name(name),))


def name_of(identifier: str) -> str:
    return canonical_name(identifier.strip("`"))


def read_arithmetic(span: Span, *, is_pi_a_name: bool = False) -> Node:
    """Read arithmetic in which, as in R, every identifier is one name."""
    text = re.sub(_MODULE, lambda match: " " * len(match[0]), span.text).replace("&", ",")
    for call in re.finditer(rf"({IDENTIFIER})\s*\(", text):
        if call[1] not in FUNCTIONS and call[1] not in _OTHER_FUNCTIONS:
            where = Span(span.source, span.start + call.start(), span.start + call.end(1))
            hint = "Write the term out inside I(), with log, exp, sqrt, sin, cos, abs, pmax or pmin."
            raise NotationError(f"symreg does not know the function {call[1]}", where, hint)
    words = {match[1] for match in re.finditer(rf"(?<![\d.])({IDENTIFIER})(?![\w.]|\s*\()", text)}
    words = words | {"pi"} if is_pi_a_name else words - {"pi"}
    text = re.sub(r"\bI(?=\()", " ", text)
    try:
        node = read_expression(" " * span.start + text, Scope(frozenset(words), units=False))
    except NotationError as error:
        where = replace(error.span, source=span.source) if error.span else span
        raise type(error)(error.problem, where, error.hint) from None
    return tree.bare(tree.substitute(node, {name: tree.Name(name_of(name)) for name in tree.names(node)}))


def read_code(span: Span, *, is_pi_a_name: bool) -> Node:
    """Read arithmetic that is R or Python code, in which a comma always ends an argument."""
    unquoted = re.sub(r"`[^`]+`", lambda match: " " * len(match[0]), span.text)
    for pattern, problem, hint in _OTHERWISE_IN_R:
        if found := re.search(pattern, unquoted):
            raise NotationError(problem, Span(span.source, span.start + found.start(), span.start + found.end()), hint)
    if is_pi_a_name and re.search(rf"{_MODULE}pi\b", unquoted):
        raise NotationError("pi would be both a column and a constant", span, "Rename the column.")
    code = re.sub(r"(?<=\d),(?=\d)", ", ", re.sub(r",\s*base\s*=", ", ", span.text))
    code = re.sub(rf"{_MODULE}(max|min)imum\b", r"p\1", code)
    if code == span.text:
        return read_arithmetic(span, is_pi_a_name=is_pi_a_name)
    try:
        return read_arithmetic(Span(code, 0, len(code)), is_pi_a_name=is_pi_a_name)
    except NotationError as error:
        raise type(error)(error.problem, span, error.hint) from None


def read_call(function: str, arguments: list[Span], whole: Span, *, is_pi_a_name: bool) -> Variable:
    first, *options = arguments
    spelling = re.sub(rf"\s|{_MODULE}", "", whole.text).replace("**", "^").replace('"', "'")
    settings = " ".join(option.text for option in options)
    if function == "Q":
        return named(name_of(first.text.strip(" '\"")))
    if function == "poly":
        degree = _degree(first, settings, whole)
        base = read_code(first, is_pi_a_name=is_pi_a_name)
        return Variable(spelling, (base, *(tree.Power(base, tree.number(k)) for k in range(2, degree + 1))))
    if function not in _FACTOR_FUNCTIONS:
        return Variable(spelling, (read_code(whole, is_pi_a_name=is_pi_a_name),))
    inner = re.fullmatch(rf"\s*(?:(?:as\.)?factor\(\s*)?({IDENTIFIER})[\s)]*", first.text)
    if inner and function == "C" and (coding := _SUM_CODING.fullmatch(settings)):
        level = coding["omitted"]
        return Variable(spelling, (tree.Name(name_of(inner[1])),), is_factor=True, sums_to_zero=True, omitted=level)
    if function == "C" and _TREATMENT_CODING.fullmatch(settings):
        settings = ""
    reference = re.fullmatch(r"\s*(?:Treatment\(\s*)?(?:ref(?:erence)?\s*=\s*)?(['\"]?)(.*?)\1[\s)]*", settings)
    is_coding = reference and not reference[1] and re.match(r"[A-Za-z(]", reference[2])
    if inner is None or reference is None or is_coding or len(options) > 1:
        hint = "Write C(group) or C(group, reference='B') for treatment coding, or C(group, sum) for sum-to-zero."
        raise NotationError("symreg does not read this categorical term", whole, hint)
    if function == "relevel" and reference[2] and not reference[1]:
        hint = f"Put the level in quotes, as in ref='{reference[2]}'."
        raise NotationError(f"{reference[2]} could be a level, or a level's position as in R", whole, hint)
    column = tree.Name(name_of(inner[1]))
    return Variable(spelling, (column,), is_factor=True, reference=names.from_words(reference[2]) or None)


def _degree(variable: Span, settings: str, whole: Span) -> int:
    degree = re.fullmatch(r"\s*(?:degree\s*=\s*)?([0-9]{1,3})\s+raw\s*=\s*(?:TRUE|True|T)\s*", settings)
    if degree is None or int(degree[1]) == 0:
        hint = f"Write poly({variable.text.strip()}, 2, raw=TRUE) for the plain powers, with the degree you need."
        raise NotationError("poly() makes orthogonal polynomials unless it is told otherwise", whole, hint)
    return int(degree[1])
