"""What the text has stated in maths, such as QᵀQ = I or q = 1 - p, may make a step true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symreg.algebra import samples
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.algebra.matrices import roles
from symreg.checking.chains import is_lone_number
from symreg.checking.verdicts import Finding, Verdict, doubted
from symreg.manuscripts.claims.claim import Claim
from symreg.notation import names, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.tree import Node

_MOST_NODES, _MOST_FACTS = 24, 4

Sides = tuple[Node, ...]


def is_relation(statement: Statement) -> bool:
    """Whether a statement is short and says what a property does: a constant, or a power of one name, on one side."""
    if [relation.sign for relation in statement.relations] != ["="] or statement.is_hypothesis:
        return False
    left, right = statement.sides
    if left is None or right is None or tree.contains(both := tree.Tuple((left, right)), tree.Unreadable, tree.Call):
        return False
    is_definition = isinstance(left, tree.Name) and not letters.is_mean(left.id)
    if is_definition or tree.size(both) > _MOST_NODES or not _variables(both):
        return False
    is_constant = is_lone_number(right) or (isinstance(right, tree.Name) and not _variables(right))
    return is_constant or (isinstance(right, tree.Name) and right.id in tree.names(left))


def _variables(*nodes: Node) -> set[str]:
    """Their letters, with x for x_i and x̄, and both x and y for Sxy."""
    own = (name for name in tree.names(*nodes) if not roles.is_identity(name))
    return {stem for name in own for stem in samples.centred_letters(name) or [names.parts(name).stem]} - set("nNij")


def _sides(statement: Statement) -> Sides:
    return tuple(tree.ungrouped(side) for side in statement.sides if side is not None)


def _about(claim: Claim, *, looks_ahead: bool) -> list[Sides]:
    """The stated relations that hold only variables of the step. Its sentence may go on with 'since Σx = 0'."""
    sentence, stated = claim.sentence, list(claim.context.relations)
    if sentence is not None and looks_ahead:
        later = sentence.stated(sentence.at + 1, sentence.last)
        stated = [*filter(is_relation, later), *stated]
    if not stated:
        return []
    variables, written = _variables(*claim.sides), tuple(map(tree.ungrouped, claim.sides))
    own = dict.fromkeys(map(_sides, stated))
    return [sides for sides in own if sides != written and _variables(*sides) <= variables][:_MOST_FACTS]


def _is_value(sides: Sides) -> bool:
    """A value may be that of one example, so it never confirms an identity."""
    both = tree.Tuple(sides)
    return len(tree.names(both)) == 1 and not tree.contains(both, tree.Series, tree.Transpose)


def _named(claim: Claim) -> Iterator[Sides]:
    """Each name of a step that the prose has defined, with its formula or its value."""
    link = claim.link()
    for name in map(tree.Name, tree.names(link.left, link.right)):
        known = claim.context.find(name)
        if known and not known.is_firm and name not in claim.sides and not tree.contains(known.formula, tree.Call):
            yield name, known.formula


def _trials(claim: Claim, *kinds: Sequence[Sides]) -> Iterator[tuple[Sequence[Sides], Finding]]:
    """The verdict under each set of facts. One that passes names them."""
    for facts in filter(None, dict.fromkeys(map(tuple, kinds))):
        stated = [tree.Comparison(sides, ("=",)) for sides in facts]
        assumed = tuple(Assumption.that(each, Source.PROSE) for each in stated)
        yield facts, replace(claim.judged_if(facts=stated), assumptions=assumed)


def confirm(claim: Claim) -> Finding | None:
    """A step that the stated relations prove."""
    stated = [each for each in _about(claim, looks_ahead=False) if not _is_value(each)]
    trials = _trials(claim, *([each] for each in stated), stated)
    return next((found for _, found in trials if found.verdict.passes), None)


def reconsidered(claim: Claim, fault: Finding) -> Finding:
    """A symbolic fault stands if no fact in scope mends it, and if it is a slip or the relations let it be refuted."""
    stated, named = _about(claim, looks_ahead=True), list(_named(claim))
    if fault.is_slip:  # it was meant to hold for all values
        stated, named = ([each for each in own if not _is_value(each)] for own in (stated, named))
    formulas = [each for each in named if not _is_value(each)]
    doubt = None
    for facts, found in _trials(claim, *([each] for each in stated), stated, formulas, [*named, *stated]):
        if found.verdict.passes and not any(map(_is_value, facts)):
            return found
        is_open = found.verdict is not Verdict.WRONG and not fault.is_slip and set(facts) <= set(stated)
        if found.verdict.passes or is_open:
            doubt = doubt or f"it may rest on {' and '.join(each.sentence for each in found.assumptions)}"
    return doubted(fault, doubt)
