"""What authors take for granted of their variables, by habit or because they have said it in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import family, shown
from symreg.algebra.matrices import roles
from symreg.checking.judging.arithmetic import is_numeric
from symreg.manuscripts.claims.claim import Claim
from symreg.manuscripts.readings.reading import Reading
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

_NEAR, _MOST_NAMES = 200, 4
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
