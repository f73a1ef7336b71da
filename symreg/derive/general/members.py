"""One member of a run, such as x_2 or β_k: where it stands, what it takes for granted, and how it is set apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from symreg.errors import LimitError, ModelError, listing
from symreg.model.general.form import Atoms, General
from symreg.model.general.writing_out import with_sizes
from symreg.notation import indices, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node
from symreg.working.substitution import with_point


def named(general: General, written: object, kinds: tuple[str, ...]) -> str:
    """The model's spelling of a name that is among ``kinds``, or a member of one of them."""
    name = general.spelled(written)
    if (own := general.stands_for(name)) is None or own not in kinds:
        raise ModelError(f"the model has no {name} to use here", hint=f"The names are {listing(kinds)}.")
    places = _places(general, name)
    if len({(run.lower, run.upper) for run, _ in places}) > 1:
        raise ModelError(f"{name} may or may not be in each of two runs", hint=general.how_to_write_out)
    return next((runs.name_at(own, run.index, at) for run, at in places if own in run.indexed), name)


def _places(general: General, name: str) -> list[tuple[Run, Count]]:
    return [(run, at) for run in general.runs for at in positions(general, run, name)]


def positions(general: General, run: Run, name: str) -> list[Count]:
    """As ``Run.positions``. No coefficient is in two runs, so β_2 is not sought among the β_{k+j}."""
    found, own = run.positions(name), general.stands_for(name)
    if own not in general.form.coefficients:
        return found
    foreign = set(general.sizes) - {*run.lower.names, *run.upper.names}
    is_fixed = own == name and all(own not in each.indexed for each in general.runs)
    return [] if is_fixed else [at for at in found if foreign.isdisjoint(at.names)]


def outside_sums(node: Node) -> tuple[str, ...]:
    return tree.names(Atoms().hidden(node, (tree.Series,)))


def ranges(general: General, names: Iterable[str], sizes: Mapping[str, int]) -> tuple[str, ...]:
    """What must hold for some names to be in their runs, such as '1 ≤ j ≤ p' or '2 ≤ d'."""
    found = []
    for name in names:
        for run, at in _places(general, name)[:1]:
            at, first, last = (with_sizes(count, sizes) for count in (at, run.lower, run.upper))
            if (last + 1).is_at_most(at) or (at + 1).is_at_most(first):
                raise ModelError(f"at this size the model has no {name}")
            is_free = not set(at.names) <= set(general.sizes)
            lower = [first] if is_free or not first.is_at_most(at) else []
            upper = [] if at.is_at_most(last) else [last]
            found += [" ≤ ".join(map(str, (*lower, at, *upper)))] if lower or upper else []
    return tuple(dict.fromkeys(found))


def require_distinct(general: General, name: str, others: Iterable[str]) -> None:
    """Refuse x_j beside a term in x_1, where the answer depends on whether j is 1."""
    for run, at in _places(general, name):
        for other in others:
            is_alike = other != name and general.stands_for(other) and _family(general, other) == _family(general, name)
            if is_alike and any((at - place).letters for place in positions(general, run, other)):
                hint = "Ask for one by its number."
                raise ModelError(f"the answer depends on whether {name} is {other}", hint=hint)


def _family(general: General, name: str) -> set[str]:
    return {own for run in general.runs for own in run.indexed if replace(run, body=tree.Name(own)).positions(name)}


def with_other_indices(node: Node, *beside: Node) -> Node:
    """Give another index to each sum whose own is in use in what stands beside it."""
    spare, used = runs.spare_index(node, *beside), tree.names(*beside)

    def renamed(run: Run) -> list[Node]:
        return [(run.with_index(spare) if any(indices.has_index(name, run.index) for name in used) else run).node]

    return runs.with_runs(node, renamed)


def moved(general: General, node: Node, point: Mapping[str, Node]) -> Node:
    """A formula at other values of some names. A sum keeps its term in a member, which is then exchanged."""
    atoms = Atoms()

    def exchanged(run: Run) -> list[Node]:
        places = dict.fromkeys(at for name in point for at in positions(general, run, name))
        shared = {name: value for name, value in point.items() if name in tree.names(run.body)}
        terms = [with_point(run.node, shared)]
        for term in map(run.term, places):
            terms += [with_point(term, point), tree.Negative(_enclosed(with_point(term, shared)))]
        return [atoms.hidden(term, (Node,)) for term in terms]

    hidden = runs.with_runs(node, exchanged)
    return atoms.shown(with_point(hidden, point))


def _enclosed(term: Node) -> Node:
    return tree.Group(term) if isinstance(term, tree.Sum | tree.Negative) else term


def set_apart(general: General, node: Node, name: str) -> Node:
    """Write out the terms from the nearer end of a run up to a member."""

    def split(run: Run) -> list[Node]:
        places = positions(general, run, name)
        if not places:
            return [run.node]
        if not (places[0] - run.lower).letters:
            return [*terms_between(run, run.lower, places[0]), replace(run, lower=places[0] + 1).node]
        if not (run.upper - places[0]).letters:
            return [replace(run, upper=places[0] - 1).node, *terms_between(run, places[0], run.upper)]
        raise ModelError(f"{name} could be any of the terms of a run", hint="Name one by its number, or the last.")

    return runs.with_runs(node, split)


def terms_between(run: Run, first: Count, last: Count) -> list[Node]:
    count = (last - first).constant + 1
    if count > indices.MAX_TERMS:
        raise LimitError(f"a model is limited to {indices.MAX_TERMS} terms")
    return [term for k in range(count) for term in tree.terms_of(tree.bare(run.term(first + k)))]
