"""Make an ordinary model of a general one, given its sizes or its functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral

import sympy

from symreg.errors import LimitError, ModelError, listing
from symreg.model import piecewise
from symreg.model.form import Form
from symreg.model.general import matrix_reading, units
from symreg.model.general.form import Atoms, General, calls_in, renamed, unbold, with_predictors
from symreg.model.reading import links
from symreg.model.reading.from_sides import as_products, validated
from symreg.notation import indices, names, runs, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import canonical_name, read_expression
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node


def written_out(general: General, choices: Mapping[object, object]) -> Form:
    """``choices`` gives each size a number, or lists the functions of a basis or the columns of a matrix."""
    given = {unbold(canonical_name(str(name))): value for name, value in choices.items()}
    matrices = {block.matrix: matrix_reading.run_of(block) for block in general.blocks}
    if unknown := [name for name in given if name not in (*general.sizes, *general.functions, *matrices)]:
        raise ModelError(f"the model has no size or function {unknown[0]}", hint=general.how_to_write_out)
    sizes = {name: size_of(name, value) for name, value in given.items() if name in general.sizes}
    lists = {name: _terms_listed(general, name, value) for name, value in given.items() if name not in sizes}
    if missing := [name for name in general.functions if name not in lists]:
        raise ModelError(f"the functions {missing[0]} are not given", hint=general.how_to_write_out)
    chosen: dict[str, Node] = {}  # by the name of a function or a column
    for run in general.runs:
        heads = {names.parts(call.head).stem: call.head for call in calls_in(run.body)}
        heads |= {name: run.indexed[-1] for name, own in matrices.items() if own == run and name in lists}
        for name, head in heads.items():
            first = _first_number(general, name)
            _fix_length(replace(run, lower=first), name, len(lists[name]), sizes)
            chosen |= {runs.name_at(head, run.index, first + k): term for k, term in enumerate(lists[name])}
    if missing := [name for name in general.sizes if name not in sizes]:
        raise ModelError(f"no value is given for {listing(missing)}", hint=general.how_to_write_out)
    mean = sums_written_out(general.mean, sizes)
    coefficients = _coefficients(general, mean, sizes)
    mean = _with_terms(mean, chosen)
    return _with_family(general, ordinary(general, mean, coefficients))


def example(general: General) -> Form:
    """The model at some size. What it says of its response holds at every size."""
    largest = max((abs(limit.constant) for run in general.runs for limit in (run.lower, run.upper)), default=0)
    sizes = {name: (largest + 1) * 2**k for k, name in enumerate(general.sizes)}
    mean = sums_written_out(general.mean, sizes)
    coefficients = _coefficients(general, mean, sizes)
    return _with_family(general, ordinary(general, Atoms().hidden(mean), coefficients))


def _with_family(general: General, form: Form) -> Form:
    return form if general.family is None else links.with_family(form, general.family.name, general.family.link)


def _coefficients(general: General, mean: Node, sizes: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(name for name in tree.names(mean) if _in_letters(general, name, sizes) in general.form.coefficients)


def _in_letters(general: General, name: str, sizes: Mapping[str, int]) -> str:
    """The model's own name for one that a size has numbered: β_{p+1} for β_4."""
    numbered = {_with_sizes_in(own, sizes): own for own in general.form.order}
    if name in numbered:
        return numbered[name]
    for run in general.runs:
        for own in run.indexed:
            if runs.position(_with_sizes_in(own, sizes), run.index, name):
                return own
    return name


def _with_sizes_in(name: str, sizes: Mapping[str, int]) -> str:
    for size, value in sizes.items():
        name = runs.name_at(name, size, Count(value))
    return name


def ordinary(general: General, mean: Node, coefficients: Sequence[str]) -> Form:
    """The form for a mean without runs, with the units that the general model gives its variables."""
    present = tree.names(mean)
    predictors = tuple(name for name in present if name not in coefficients)
    form = with_predictors(general.form, mean, predictors)
    form = replace(form, coefficients=tuple(name for name in present if name in coefficients))
    found = {name: units.of_variable(general, name) for name in (*form.measured, *predictors)}
    return validated(
        replace(
            form,
            given_units=tuple((name, unit) for name, unit in found.items() if unit is not None),
            indicators=tuple(name for name in predictors if general.stands_for(name) in form.indicators),
        )
    )


def size_of(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise ModelError(f"{name} must be a whole number from 0 up, but got {value!r:.40}")
    return int(value)


def with_sizes(count: Count, sizes: Mapping[str, int]) -> Count:
    return sum(
        ((Count(sizes[n]) if n in sizes else Count.letter(n)) * k for n, k in count.letters), Count(count.constant)
    )


def sums_written_out(node: Node, sizes: Mapping[str, int]) -> Node:
    """Put numbers in for sizes, and write each term of the sums whose limits they settle."""

    def each_term(run: Run) -> list[Node]:
        run = replace(run, lower=with_sizes(run.lower, sizes), upper=with_sizes(run.upper, sizes))
        if run.length.letters:
            return [run.node]
        if run.length.constant > indices.MAX_TERMS:
            raise LimitError(f"a model is limited to {indices.MAX_TERMS} terms")
        if run.length.constant < 0:
            raise ModelError(f"{run.index} cannot run from {run.lower} to {run.upper}", hint="Give a larger size.")
        return [term for k in range(run.length.constant) for term in tree.terms_of(tree.bare(run.term(run.lower + k)))]

    node = renamed(runs.with_runs(node, each_term), lambda name: _with_sizes_in(name, sizes))
    return tree.substitute(node, {name: tree.number(value) for name, value in sizes.items()})


def _first_number(general: General, function: str) -> Count:
    """A list starts at φ_1, even if a restriction has taken that out, unless there is a φ_0."""
    first_terms = runs.with_runs(general.mean, lambda run: [run.term(run.lower)])
    return Count(int(all(call.head != f"{function}_0" for call in calls_in(first_terms))))


def _fix_length(run: Run, name: str, length: int, sizes: dict[str, int]) -> None:
    """Add the size that makes a run as long as a list."""
    match (gap := with_sizes(run.length, sizes) - length).letters:
        case ((size, 1),):
            sizes[size] = -gap.constant
        case _ if gap != Count():
            raise ModelError(f"{name} needs {gap + length} entries, but got {length}")


def _terms_listed(general: General, name: str, listed: object) -> list[Node]:
    if not isinstance(listed, Sequence) or isinstance(listed, str) or not listed:
        raise ModelError(f"{name} needs a list of terms", hint=f'Write {name}=["1", "x", "x^2"], say.')
    if len(listed) > indices.MAX_TERMS:
        raise LimitError(f"a model is limited to {indices.MAX_TERMS} terms")
    known = frozenset(general.form.predictors)
    found = []
    for item in listed:
        node = (
            from_sympy(item) if isinstance(item, sympy.Basic) else read_expression(str(item), Scope(known, units=False))
        )
        found.append(piecewise.with_indicators(as_products(renamed(node, general.spelled), known)))
    calls = [call for call in calls_in(general.mean) if names.parts(call.head).stem == name]
    arguments = tree.names(*calls)
    if calls and (strays := [n for n in tree.names(*found) if general.stands_for(n) not in arguments]):
        is_vector = all(names.parts(n).stem == names.parts(unbold(arguments[0])).stem for n in strays)
        if not is_vector:  # x_1 and x_2 are the entries of x
            raise ModelError(f"{name} is a function of {listing(arguments)}, but not of {strays[0]}")
    return found


def _with_terms(node: Node, chosen: Mapping[str, Node]) -> Node:
    """Each function or column as it was listed. β_1 times 1 is β_1."""
    if isinstance(node, tree.Call) and node.head not in chosen:
        raise ModelError(f"the function {node.head} stands outside the run, so it is not given")
    if isinstance(node, tree.Call | tree.Name):
        return chosen.get(node.head if isinstance(node, tree.Call) else node.id, node)
    changed = node.map(lambda child: _with_terms(child, chosen))
    if isinstance(changed, tree.Product) and changed is not node:
        return tree.multiplied([part for each in changed.factors if each != tree.ONE for part in tree.factors_of(each)])
    return changed
