"""What authors take for granted of their variables, by habit or because they have said it in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import family, shown
from symreg.algebra.matrices import roles
from symreg.checking.judging.ambiguity import neighbouring_factors, operands
from symreg.checking.judging.arithmetic import is_numeric
from symreg.manuscripts.claims.claim import Claim
from symreg.manuscripts.readings.reading import Reading
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

_NEAR, _MOST_NAMES = 200, 4
_OPERATORS = ("E", "D", "plim", "lim", "Lim")
_CENTRED = re.compile(
    r"(?<!\\)\b(?:cent(?:e?r)(?:ed|ing)|de-?meaned|standardi[sz](?:ed|ing)|deviations? (?:form|from)|from their means?"
    r"|(?:sums?|adds? up) to\W{1,3}(?:0|zero)|mean zero|zero mean)\b",
    re.IGNORECASE,
)
_TWO_VALUED = re.compile(
    r"(?<!\\)\b(?:binary|dumm(?:y|ies)|indicator|Bernoulli|coin|success\w*"
    r"|(?:0|zero)\W{1,3}(?:or|and)\W{1,3}(?:1|one)|(?:1|one)\W{1,3}(?:or\W{1,3}(?:0|zero)|if))\b|\\\{0, ?1\\\}",
    re.IGNORECASE,
)
_SIGNS = re.compile(r"\\\{[-−]1, ?\+?1\\\}|\\pm ?1\b(?![.,]\d)")
_USUAL_MATRICES = ("symmetric", "a projection", "an orthogonal matrix")  # that a text may have said long before
_DIAGONAL = re.compile(r"\b(?:diagonal|commut)", re.IGNORECASE)
_OF_VECTORS = re.compile(r"\b(?:orthogonal|perpendicular)\b|\\perp\b", re.IGNORECASE)


def readings(claim: Claim) -> Iterator[Reading]:
    near = claim.sentence.around(_NEAR) if claim.sentence else ""
    own = tree.names(*claim.sides)
    if {"p", "q"} <= set(tree.names(claim.link().left, claim.link().right)):
        yield Reading("p + q = 1", words=["q = 1 - p"], needs_proof=False)
    for name in own:
        parts = [part for part in own if part != name and replace(names.parts(part), subscript="").id == name]
        if len(parts) > 1:
            total = tree.summed([tree.Name(part) for part in parts])
            yield _with(claim, f"{shown(name)} is the sum of {' and '.join(map(shown, parts))}", {name: total})
    if premises := _premises(claim):
        yield Reading(" and ".join(premises), words=premises, needs_proof=False)
    yield from _two_valued(claim, near)
    if _CENTRED.search(near):
        yield from _centred(claim)
    yield from _of_matrices(claim, near)


def _with(claim: Claim, meaning: str, values: dict[str, Node]) -> Reading:
    left, right = (tree.substitute(side, tree.bracketed(values)) for side in claim.sides)
    return Reading(meaning, (left, right))


def _premises(claim: Claim) -> list[str]:
    """The values that its formula or its sentence has given, as in 'τ = 0.5 → ρ(u) = 0.5|u|'."""
    if (sentence := claim.sentence) is None:
        return []
    link = claim.link()
    values = {
        name.id: value
        for own in sentence.stated(sentence.first, sentence.at)
        for name, relation, value in zip(own.sides, own.relations, own.sides[1:], strict=False)
        if isinstance(name, tree.Name) and name not in claim.sides and relation.sign == "=" and value
    }
    used = (name for name in tree.names(link.left, link.right) if name in values and is_numeric(values[name]))
    return [f"{shown(name)} = {printing.text(values[name])}" for name in used]


def _two_valued(claim: Claim, near: str) -> Iterator[Reading]:
    """Some letters are usual for indicators. Any other may be one if the text speaks of such variables."""
    powers = [part for side in claim.sides for part in tree.walk(side) if isinstance(part, tree.Power)]
    is_said, bases = _TWO_VALUED.search(near), tree.names(*(power.base for power in powers))[:_MOST_NAMES]
    for name in bases:
        if is_said or (names.parts(name).stem in letters.ZERO_OR_ONE and not set(indices.pieces(name)) - set("it")):
            yield Reading(f"{shown(name)} is its own square", _squares_as(claim, name, tree.Name(name)))
        if is_said:
            yield Reading(f"{shown(name)} is 0 or 1", words=[f"{shown(name)} is binary"], needs_proof=False)
        if _SIGNS.search(near):
            yield Reading(f"{shown(name)} is 1 or -1", _squares_as(claim, name, tree.ONE))


def _squares_as(claim: Claim, name: str, value: Node) -> tuple[Node, Node]:
    def replaced(node: Node) -> Node:
        return value if tree.ungrouped(node) == tree.Power(tree.Name(name), tree.TWO) else node.map(replaced)

    return replaced(claim.sides[0]), replaced(claim.sides[1])


def _each_and_then_all(chosen: Sequence[str]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys([*((each,) for each in chosen), tuple(chosen)]))


def _centred(claim: Claim) -> Iterator[Reading]:
    """Each variable alone, and then all, as deviations from their means."""
    own = [name for name in tree.names(*claim.sides) if not samples.centred_letters(name)]
    observed = [name for name in own if operators.indices_in(name) and not letters.is_mean(name)]
    variables = list(dict.fromkeys(map(family, observed)))[:_MOST_NAMES]
    for chosen in _each_and_then_all(variables):
        values: dict[str, Node] = {name: tree.ZERO for name in own if letters.is_mean(name) and family(name) in chosen}
        for name in (name for name in observed if family(name) in chosen):
            values[name] = tree.difference(tree.Name(name), tree.Name(names.with_accent(family(name), "bar")))
        yield _with(claim, f"{' and '.join(map(shown, chosen))} is centred", values)


def _of_matrices(claim: Claim, near: str) -> Iterator[Reading]:
    link = claim.link()
    if (found := roles.roles_in(*((link.left, link.right) if link.is_differentiated else claim.sides))) is None:
        return
    square = (name for name in found.matrices if roles.is_capital(name) and letters.letter(name) not in ("I", "X", "Y"))
    matrices = [shown(name) for name in sorted(square)][:_MOST_NAMES]
    for kind in (*_USUAL_MATRICES, *(["diagonal"] if _DIAGONAL.search(near) else [])):
        for chosen in _each_and_then_all(matrices):
            words = [f"{each} is {kind}" for each in chosen]
            yield Reading(f"{' and '.join(chosen)} is {kind}", words=words, needs_proof=kind in _USUAL_MATRICES)
    vectors = [shown(name) for name in sorted(found.all) if not roles.is_identity(name)]
    if _OF_VECTORS.search(near) and 1 < len(vectors) <= _MOST_NAMES:
        yield Reading("they are perpendicular", words=[f"{', '.join(vectors)} are perpendicular"])


def why_unread(left: Node, right: Node) -> str | None:
    """A second reading that symreg cannot try, so that a mismatch under the first shows nothing."""
    parts = list(tree.walk(tree.Tuple((left, right))))
    if head := _applied(left, right, parts):
        return f"{head} may be a function"
    if operator := next((name for name in _OPERATORS if operands(left, name) and operands(right, name)), None):
        return f"{operator} may be an operator"
    first, second = operands(left, "d"), operands(right, "d")
    ratios = (part.children for part in parts if isinstance(part, tree.Quotient))
    is_derivative = any("d" in tree.names(top) and operands(bottom, "d") for top, bottom in ratios)
    if is_derivative or (first and second and first != second):
        return "it may hold differentials"
    angles = [part for part in parts if isinstance(part, tree.Function) and part.name in ("sin", "cos", "tan")]
    if any(tree.Constant("pi") in tree.walk(angle) and len(tree.names(angle)) > 1 for angle in angles):
        return "it may hold at whole numbers of periods"
    if all(map(_ends_in_constant, (left, right))) and not {"A", "B"} & set(tree.names(left, right)):
        return "C may be a constant that absorbs the difference"
    if _has_variance_of_error(left) != _has_variance_of_error(right):
        return "the errors' variance may not be σ²"
    return None


def _applied(left: Node, right: Node, parts: Sequence[Node]) -> str | None:
    """The p of p(2) or p(x), and the f of a whole side f(x + 1), if f is always before a bracket."""
    applied = [
        (head, own)
        for head, own in neighbouring_factors(left, right)
        if isinstance(head, tree.Name | tree.Constant) and isinstance(own, tree.Group)
    ]
    heads = [head for head, _ in applied]
    for head, bracket in applied:
        is_side = (head, bracket) in (tuple(tree.factors_of(side)) for side in (left, right))
        is_lone = isinstance(tree.unsigned(bracket.inner)[1], tree.Name | tree.Number)
        takes_values = isinstance(head, tree.Name) and names.looks_like_coefficient(head.id)
        if (is_lone and (is_side or not takes_values)) or (is_side and heads.count(head) == parts.count(head)):
            return printing.text(head)
    return None


def _ends_in_constant(side: Node) -> bool:
    lasts = [tree.unsigned(part.terms[-1])[1] for part in tree.walk(side) if isinstance(part, tree.Sum)]
    return tree.Name("C") in lasts and list(tree.walk(side)).count(tree.Name("C")) == 1


def _has_variance_of_error(side: Node) -> bool:
    subjects = (call.arguments[0] for call in operators.moments_in(side) if call.head != "E")
    return any(isinstance(own, tree.Name) and letters.stem(own.id) == letters.ERROR for own in subjects)
