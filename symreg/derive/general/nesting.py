"""Whether a model is a special case of a general one, and from which size on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import sympy

from symreg.derive import nesting as ordinary
from symreg.derive.general import members
from symreg.derive.general.restrictions import vanishes
from symreg.derive.nesting import Nesting
from symreg.errors import LimitError, ModelError, UnitError
from symreg.model.form import Form
from symreg.model.general import units, writing_out
from symreg.model.general.form import General
from symreg.notation import indices, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node

_MAX_HEAD = 40  # terms of a run that are compared one by one
_INDEX = "j"


@dataclass(frozen=True)
class _Parts:
    """A model as its terms up to some value of the index, and the runs that go on from there."""

    head: Form
    tails: tuple[Run, ...] = ()


def nesting(small: Form | General, large: Form | General) -> Nesting:
    if not (families := ordinary.of_families(small.family, large.family)):
        return families
    if isinstance(large, Form):
        return Nesting(reason="the other model has a fixed number of terms, and this one has any number")
    if isinstance(small, General) and small.blocks and set(small.runs) <= set(large.runs) and large.blocks:
        return _with_runs_matched(small, large, 0) or _not_nested(small, large, 0)
    if large.blocks or (large.functions and not (isinstance(small, General) and small.functions)):
        raise ModelError("that depends on the terms, which are left open", hint=large.how_to_write_out)
    reach = _reach(small, large)
    for cut in range(reach + 1):
        if (found := _with_runs_matched(small, large, cut)) is not None:
            return found
    return _not_nested(small, large, reach)


def _reach(small: Form | General, large: General) -> int:
    """A value of the index past which no term can be one of those that stand alone."""
    means = (small.mean, large.mean)
    numbers = [int(p) for name in tree.names(*means) for p in indices.pieces(name) if p.isascii() and p.isdigit()]
    powers = [_degree(term) for mean in means for term in tree.terms_of(mean)]
    reach = max([1, *numbers, *powers]) + 1
    if reach > _MAX_HEAD:
        raise LimitError(
            f"nesting in a general model is limited to {_MAX_HEAD} terms of a run", hint=large.how_to_write_out
        )
    return reach


def _degree(node: Node) -> int:
    """A bound on a power, or on the multiple in sin(3x). Coefficients count too, which does no harm."""
    match node:
        case tree.Power(base, exponent):
            return _degree(base) * max(1, abs(tree.whole_number(exponent) or 1))
        case tree.Product(factors):
            return sum(map(_degree, factors))
        case tree.Function():
            return max([1, *(int(part.value) for part in tree.walk(node) if isinstance(part, tree.Number))])
        case tree.Series(lower=lower):
            return abs(tree.whole_number(lower) or 0)
    return max(map(_degree, node.children), default=int(isinstance(node, tree.Name)))


def _parts(model: Form | General, cut: int) -> _Parts:
    if isinstance(model, Form):
        return _Parts(model)
    if any(tree.contains(term, tree.Series) and not Run.of(term) for term in tree.terms_of(model.mean)):
        raise ModelError("a run stands inside a function", hint=model.how_to_write_out)
    outside = members.outside_sums(model.mean)
    has_size = any(indices.has_index(name, size) for name in outside for size in model.sizes)
    if has_size or not all(vanishes(run, _coefficients(model, run)) for run in model.runs):
        raise ModelError("cannot decide whether the models are nested at every size", hint=model.how_to_write_out)
    tails = []

    def head(run: Run) -> list[Node]:
        is_open = run.lower.letters or run.lower.constant > cut or model.functions
        tails.append(run if is_open else replace(run, lower=Count(cut + 1)))
        return [] if is_open else members.terms_between(run, run.lower, Count(cut))

    mean = runs.with_runs(model.mean, head)
    coefficients = [name for name in tree.names(mean) if model.stands_for(name) in model.form.coefficients]
    return _Parts(writing_out.ordinary(model, mean, coefficients), tuple(tails))


def _coefficients(model: General, run: Run) -> list[str]:
    return [name for name in run.indexed if name in model.form.coefficients]


def _pattern(model: General, run: Run) -> Node:
    """A run's term, whatever its index and its coefficients are called."""
    blanks = {name: tree.Name(f"#{k}") for k, name in enumerate(_coefficients(model, run))}
    return tree.ungrouped(runs.at(tree.substitute(run.body, blanks), run.index, Count.letter(_INDEX)))


def _with_runs_matched(small: Form | General, large: General, cut: int) -> Nesting | None:
    """The first terms nest as ordinary models do, and each run of the smaller model is the start of one."""
    own, theirs = _parts(small, cut), _parts(large, cut)
    if not (heads := ordinary.nesting(own.head, theirs.head)):
        return None
    zeros, assumptions, waiting = list(heads.restrictions), [], list(own.tails)
    for run, whole in zip(theirs.tails, large.runs, strict=True):
        names, first = _coefficients(large, run), run.lower
        if isinstance(small, General):
            alike = (
                each for each in waiting if each.lower == run.lower and _pattern(small, each) == _pattern(large, run)
            )
            if match := next(alike, None):
                _require_same_units(small, large, run)
                waiting.remove(match)
                first = match.upper + 1
        if (run.upper + 2).is_at_most(first):
            return Nesting(reason="the other model has fewer terms")
        if not (first - 1).is_at_most(run.upper) and first != whole.lower:
            assumptions.append(f"{first - 1} ≤ {run.upper}")
        if first == run.upper:
            zeros += [_zero(runs.name_at(name, run.index, first)) for name in names]
        elif first != run.upper + 1:
            index = runs.spare_index(first.node, run.upper.node, *(tree.Name(each.lhs.name) for each in zeros))
            zeros += [_zero(runs.name_at(name, run.index, Count.letter(index))) for name in names]
            assumptions.append(f"{first} ≤ {index} ≤ {run.upper}")
        vector = next((block for block in large.blocks if block.columns == run.upper and first == Count(1)), None)
        if vector is not None:
            zeros[-1], assumptions = _zero(vector.coefficient), assumptions[:-1]
    return None if waiting else Nesting(tuple(zeros), assumptions=tuple(assumptions))


def _zero(name: str) -> sympy.Eq:
    return sympy.Eq(sympy.Symbol(name), 0, evaluate=False)


def _require_same_units(small: General, large: General, run: Run) -> None:
    for name in tree.names(run.body):
        first, second = units.of_variable(small, name), units.of_variable(large, name)
        if first is not None and second is not None and first != second:
            problem = f"{name} is in {first} in one model, and in {second} in the other"
            raise UnitError(problem, hint="Give both models the same units.")


def _not_nested(small: Form | General, large: General, reach: int) -> Nesting:
    """The models at sizes past all their single terms show it. If those nest, it is not decided."""
    if not large.functions and not getattr(small, "functions", ()):
        own = small if isinstance(small, Form) else writing_out.written_out(small, dict.fromkeys(small.sizes, reach))
        found = ordinary.nesting(own, writing_out.written_out(large, dict.fromkeys(large.sizes, 2 * reach + 2)))
        if not found:
            return found
    raise ModelError("cannot decide whether the models are nested at every size", hint=large.how_to_write_out)
