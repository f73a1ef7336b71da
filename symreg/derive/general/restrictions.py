"""Restrict a general model: single coefficients as in any model, and whole stretches of a run to zero."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy

from symreg.derive import restrictions
from symreg.derive.general import matrices, means, members
from symreg.errors import ModelError, NotationError
from symreg.model.form import Form
from symreg.model.general import matrix_reading, writing_out
from symreg.model.general.form import Atoms, General, renamed
from symreg.notation import printing, runs, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression, read_statements, whole
from symreg.notation.runs import Count, Run
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_HINT = "Write equations such as 'beta_2 = 0', 'beta_1 = beta_2' or 'beta_3 = ... = beta_d = 0'."
_FOR = re.compile(r"\s*(?:,|\bfor\b)\s*(?:all\s+)?(?P<index>[a-z])\s*(?:(?P<sign>>=|≥|>|\\geq?\b)(?P<bound>[^,=]+))?$")


def restricted(general: General, written: Iterable[object]) -> General | Form:
    """An ordinary form, if nothing is left open."""
    found = _restricted(general, written)
    return found if found.runs or found.functions else writing_out.written_out(found, {})


def _restricted(general: General, written: Iterable[object]) -> General:
    chains = list(_chains(general, written))
    if not chains:
        raise ModelError("no restriction is given", hint=_HINT)
    mean, blocks, equations = general.mean, general.blocks, []
    for sides in chains:
        stretch = [block for side in sides if (block := matrices.block_named(general, getattr(side, "id", "")))]
        if stretch and sides[-1] == tree.ZERO and len(stretch) == len(sides) - 1:
            gone = [matrix_reading.run_of(block) for block in stretch]
            mean = runs.with_runs(mean, lambda run, gone=gone: [] if run in gone else [run.node])  # type: ignore[misc]
            blocks = tuple(block for block in blocks if block not in stretch)
        elif tree.Dots() in sides:
            mean = _without_stretch(general, mean, sides)
        else:
            equations += list(itertools.pairwise(sides))
    if equations or tree.Dots() in itertools.chain(*chains):
        return general.with_mean(_solved(general, mean, equations) if equations else mean)
    found = replace(general.with_mean(mean), blocks=blocks)
    error = general.form.equation.error
    right = tree.summed([*tree.terms_of(matrices.mean_of(found)), *([error] if error else [])])
    assumptions = tuple(f"{block.coefficient} has {block.columns} entries" for block in blocks)
    return replace(found, written=(general.written[0], right), assumptions=assumptions)


def _chains(general: General, written: Iterable[object]) -> Iterator[list[Node]]:
    """The sides of each chain of equations. 'β_j = 0 for j > 2' is β_3 = ... = β_d = 0."""
    for item in written:
        if isinstance(item, sympy.Eq):
            yield [renamed(from_sympy(side), general.spelled) for side in item.args]
        elif isinstance(item, dict):
            yield from _chains(general, (f"{name} = {value}" for name, value in item.items()))
        elif isinstance(item, str) and (scope := _FOR.search(item)):
            for sides in _chains(general, [item[: scope.start()]]):
                yield _as_stretch(general, sides, scope)
        elif isinstance(item, str):
            for statement in read_statements(whole(item), Scope(units=False)):
                sides = [side for side in statement.sides if side and not isinstance(side, tree.Unreadable)]
                if statement.is_hypothesis and not statement.relations:
                    continue
                is_plain = all(each.sign == "=" and not each.conditions for each in statement.relations)
                if not (is_plain and len(sides) == len(statement.sides) > 1):
                    raise NotationError("a restriction is an equation", statement.span, _HINT)
                yield [_in_coefficients(general, renamed(side, general.spelled)) for side in sides]
        elif isinstance(item, Iterable):
            yield from _chains(general, item)
        else:
            raise ModelError(f"{item!r} is not a restriction", hint=_HINT)


def _in_coefficients(general: General, side: Node) -> Node:
    """A term, such as x^2, stands for its coefficient."""
    own = [general.stands_for(name) for name in tree.names(side)]
    is_term = bool(own) and set(own) <= set(general.form.predictors)
    return tree.Name(means.coefficient_named(general, printing.text(side))) if is_term else side


def _as_stretch(general: General, sides: list[Node], scope: re.Match[str]) -> list[Node]:
    index, name = scope["index"], getattr(sides[0], "id", "")
    bound = Count.of(read_expression(scope["bound"])) if scope["bound"] else Count()
    for run in general.runs:
        if bound is not None and run.positions(name) == [Count.letter(index)]:
            first = bound + int(scope["sign"] == ">") if scope["bound"] else run.lower
            start, end = (tree.Name(runs.name_at(name, index, at)) for at in (first, run.upper))
            return [start, tree.Dots(), end, *sides[1:]]
    raise ModelError(f"{index} does not count the coefficients of a run", hint=_HINT)


def _without_stretch(general: General, mean: Node, sides: list[Node]) -> Node:
    """β_3 = ... = β_d = 0 shortens a run. Coefficients that are named before or after the dots go too."""
    at = sides.index(tree.Dots())
    named = [side.id for side in sides[:-1] if isinstance(side, tree.Name)]
    if sides[-1] != tree.ZERO or len(named) != len(sides) - 2 or not 0 < at < len(named):
        raise ModelError("dots in a restriction set a stretch of coefficients to zero", hint=_HINT)
    for run in runs.runs_in(mean):
        own = [name for name in run.indexed if name in general.form.coefficients]
        places = [runs.position(own[0], run.index, name) for name in named]
        counts = [place for place in places if place is not None]
        if len(counts) < len(named) or not members.positions(general, run, named[-1]):
            continue
        steps = {second - first for k, (first, second) in enumerate(itertools.pairwise(counts), 1) if k != at}
        if steps - {Count(1)} or not vanishes(run, own[:1]):
            raise ModelError("the dots do not determine which terms go", hint=general.how_to_write_out)
        first, last = counts[0], counts[-1]
        if (last + 1).is_at_most(first):
            raise ModelError("the coefficients must count upwards", hint=_HINT)
        earlier = [
            runs.name_at(own[0], run.index, first + k)
            for k in range(0 if (run.lower - first).letters else (run.lower - first).constant)
        ]
        kept = [replace(run, upper=first - 1), replace(run, lower=last + 1)]
        parts = [term for part in kept for term in _short_or_whole(part)]
        mean = runs.with_runs(mean, lambda each, run=run, parts=parts: parts if each == run else [each.node])  # type: ignore[misc]
        return _solved(general, mean, [(tree.Name(name), tree.ZERO) for name in earlier]) if earlier else mean
    raise ModelError(f"{named[0]} and {named[-1]} are not coefficients of one run", hint=_HINT)


def vanishes(run: Run, coefficients: Iterable[str]) -> bool:
    """Whether nothing is left of a run's terms when some coefficients are zero."""
    return bool(to_sympy(Atoms().hidden(tree.substitute(run.body, dict.fromkeys(coefficients, tree.ZERO)))) == 0)


def _short_or_whole(run: Run) -> list[Node]:
    is_open = run.length.letters or (run.lower.letters and run.length.constant > 0)
    return [run.node] if is_open else members.terms_between(run, run.lower, run.upper)


def _solved(general: General, mean: Node, equations: list[tuple[Node, Node]]) -> Node:
    """With the coefficients that are named set apart, the rest is the restriction of an ordinary model."""
    for written in tree.names(*itertools.chain(*equations)):
        if general.blocks and general.stands_for(written) is None and written[0].isupper():
            hint = (
                f"Set a whole vector to 0, or restrict its entries, as in beta_1 = beta_2. {general.how_to_write_out}"
            )
            raise ModelError(f"a restriction in matrices, as with {written}, has no model of its own", hint=hint)
        name = members.named(general, written, general.form.coefficients)
        if any(
            place.names and not set(place.names) <= set(general.sizes)
            for run in general.runs
            for place in members.positions(general, run, name)
        ):
            hint = f"For all, add 'for all' and its index. {_HINT}"
            raise ModelError(f"{name} could be one coefficient, or all those of the run", hint=hint)
        members.require_distinct(general, name, members.outside_sums(mean))
        mean = members.set_apart(general, mean, name)
    atoms = Atoms()
    hidden = atoms.hidden(mean)
    present = tree.names(hidden)
    named = tree.names(*itertools.chain(*equations))
    if shared := [name for name in named if name not in present or name in tree.names(*atoms.values())]:
        raise ModelError(f"{shared[0]} is no single term's coefficient here", hint=general.how_to_write_out)
    coefficients = tuple(name for name in present if general.stands_for(name) in general.form.coefficients)
    form = replace(
        general.form,
        equation=replace(general.form.equation, mean=hidden),
        coefficients=coefficients,
        predictors=tuple(name for name in present if name not in coefficients),
    )
    gaps = [to_sympy(tree.difference(left, tree.Group(right))) for left, right in equations]
    return atoms.shown(restrictions.restricted(form, restrictions.solve(form, gaps)).mean)
