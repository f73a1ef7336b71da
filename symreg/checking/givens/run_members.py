"""Differentiate a model's sum in one of its own members, as in ∂/∂x_k of Σ β_j x_j."""

from __future__ import annotations

from collections.abc import Sequence

from symreg.checking.givens import dependence
from symreg.notation import indices, names, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node


def place_of(function: Node, variable: str) -> tuple[Run, Count] | None:
    """The run that holds a variable, and where. None unless it is plain that no other name can be the variable."""
    holders = [run for run in runs.runs_in(function) if run.positions(variable)]
    places = {(run.lower, at, run.upper) for run in holders for at in run.positions(variable)}
    if len(places) != 1 or not all(map(_has_coefficients, holders)) or dependence.hides_coefficients(function):
        return None
    run, at = holders[0], holders[0].positions(variable)[0]
    if any(isinstance(part, tree.Series) and part.index in at.names for part in tree.walk(function)):
        return None
    own = [name for each in holders for name in each.indexed if runs.position(name, each.index, variable)]
    rest = runs.with_runs(function, lambda each: _others(each, own) if each in holders else _inside(each, holders, own))
    for name in tree.names(rest):
        is_elsewhere = all(other != at and not (other - at).letters for other in run.positions(name))  # x_2 beside x_1
        is_apart = name == variable or (_is_numbered(name, own[0], run) and is_elsewhere)
        if dependence.is_statistic_of(name, variable) or (dependence.are_alike(name, variable) and not is_apart):
            return None
    return run, at


def _has_coefficients(run: Run) -> bool:
    return any(names.looks_like_coefficient(name) or names.parts(name).stem == "w" for name in run.indexed)


def _is_numbered(name: str, general: str, run: Run) -> bool:
    """Whether a name is of a run's kind, as β_0 is of the β_j, or has no subscript at all."""
    return runs.position(general, run.index, name) is not None or indices.pieces(name) == ()


def _others(run: Run, own: Sequence[str]) -> list[Node]:
    return [tree.Name(name) for name in tree.names(run.body) if name not in own]


def _inside(run: Run, holders: Sequence[Run], own: Sequence[str]) -> list[Node]:
    return [runs.with_runs(run.body, lambda each: _others(each, own) if each in holders else [each.node])]


def opened(node: Node, variable: str, stand_in: str) -> Node:
    """The same value, with each sum's term in the variable taken out and put back under the stand-in."""
    node = node.map(lambda child: opened(child, variable, stand_in))
    if node == tree.Name(variable):
        return tree.Name(stand_in)
    if (run := Run.of(node)) is None or not run.positions(variable):
        return node
    term = tree.Group(run.term(run.positions(variable)[0]))
    return tree.Group(tree.Sum((node, tree.substitute(term, {variable: tree.Name(stand_in)}), tree.Negative(term))))
