"""Name the likely cause of a wrong step, where one small edit would make it right."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import evaluate
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof import identities
from symreg.checking.judging.arithmetic import as_printed, is_numeric, judge_rounding
from symreg.checking.mending import edits
from symreg.checking.mending.edits import Edit, Kind
from symreg.errors import LimitError
from symreg.notation import tree
from symreg.notation.tree import Node

_MAX_SIZE = 120  # nodes on a side
_MAX_EDITS = 600

_OF_SIGNS = (edits.NEGATIVE_BASE, edits.SIGN_OF_SQUARE, edits.SIGN)
_OTHERS = (
    edits.DECIMAL_POINT,
    edits.BRACKETS,
    edits.LOST_SQUARE,
    edits.SWAPPED_DIGITS,
    edits.UPSIDE_DOWN,
    edits.STRAY_SQUARE,
)
_ANYWHERE = tuple(kind for kind in (*_OF_SIGNS, *_OTHERS) if kind not in (edits.SIGN, edits.LOST_SQUARE))


class _Candidate(NamedTuple):
    rank: int
    cause: Callable[[], str]
    side: Node  # after the edit


def likely_cause(left: Node, right: Node) -> str | None:
    if any(tree.contains(side, tree.Series, tree.Transpose, tree.Call) for side in (left, right)):
        return None
    if any(tree.size(side) > _MAX_SIZE for side in (left, right)):
        return None
    printed = as_printed(right)
    is_telling = printed is None or printed.significant > 1  # one digit agrees with too much by chance
    for candidate, is_on_left in itertools.islice(_usual_first(left, right), _MAX_EDITS):
        is_usual = candidate.rank <= (edits.NEGATIVE_BASE if is_on_left else edits.DECIMAL_POINT).rank
        sides = (candidate.side, right) if is_on_left else (left, candidate.side)
        if (is_telling or is_usual) and _agree(*sides):
            return candidate.cause()
    return None


def _usual_first(left: Node, right: Node) -> Iterator[tuple[_Candidate, bool]]:
    """Each edited side, and whether it is the left. Most edits are made only if no sign explains the fault."""
    for kinds in (_OF_SIGNS, _OTHERS):
        found = [(each, False) for each in _of_side(right, kinds)]
        found += [(each, True) for each in _of_side(left, kinds) if each.side.span or left.span]
        yield from sorted(found, key=lambda pair: (pair[0].rank, pair[1]))


def _may_agree(left: Node, right: Node) -> bool:
    """Whether the sides agree at the first point where both have a value. Proofs for all edits would take minutes."""
    if not identities.have_values(left, right):
        return True
    for point in identities.points(tree.names(left, right), count=8):
        try:
            return intervals.sign(evaluate(left, point) - evaluate(right, point)) not in (-1, 1)
        except (UndefinedError, UndecidedError, LimitError):
            continue
    return False


def _agree(left: Node, right: Node) -> bool:
    try:
        if not (is_numeric(left) and is_numeric(right)):
            return _may_agree(left, right) and isinstance(identities.compare(left, right), identities.Proved)
        value, printed = evaluate(left), as_printed(right)
        return intervals.sign(value - evaluate(right)) == 0 or bool(printed and judge_rounding(value, printed, "="))
    except (UndefinedError, UndecidedError, LimitError):
        return False


def _of_side(side: Node, kinds: Collection[Kind]) -> Iterator[_Candidate]:
    if edits.SIGN in kinds and not isinstance(side, tree.Sum):
        yield _Candidate(edits.SIGN.rank, lambda: "a sign", replace(tree.negated(side), span=side.span))
    for edit, edited in edits.within(side, partial(_of_part, kinds)):
        yield _Candidate(edit.kind.rank, partial(edit.kind.cause, tree.bare(edit.part), edit.new), edited)


def _of_part(kinds: Collection[Kind], node: Node) -> Iterator[tuple[Edit, Node]]:
    for at, child in enumerate(node.children):
        kind = _for_child(node, at)
        if kind and kind in kinds:
            yield from ((edit, edits.with_child(node, at, edit.new)) for edit in kind.at(child))
    yield from ((edit, edit.new) for kind in _ANYWHERE if kind in kinds for edit in kind.at(node))


def _for_child(node: Node, at: int) -> Kind | None:
    """The edit that suits a part by its position: the sign of a term, or a square on any factor but the first."""
    if isinstance(node, tree.Sum):
        return edits.SIGN
    return edits.LOST_SQUARE if isinstance(node, tree.Product) and at > 0 else None
