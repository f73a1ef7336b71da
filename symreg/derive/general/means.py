"""The mean of a general model, its coefficients and terms, and its derivatives and differences."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from symreg.derive import changing_predictors
from symreg.derive.general import matrices, members, tidying
from symreg.derive.general.result import Open, result
from symreg.errors import LimitError, ModelError, SymregError, listing
from symreg.model import terms
from symreg.model.general import units
from symreg.model.general.form import Atoms, General, renamed
from symreg.notation import names, runs, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.runs import Count
from symreg.notation.tree import Node
from symreg.working.steps import Rule, Step, extended

_MOVING = "#moving"


def predict(general: General, values: Mapping[object, object]) -> Open:
    if general.blocks and (not values or any(matrices.block_named(general, name) for name in values)):
        return matrices.predict(general, values)
    form = general.form
    given = {general.stands_for(general.spelled(name)) for name in values}
    mean = result(general, [Step(Rule.FORMULA, general.mean, form.label)], form.response_unit, is_reading=True)
    found = mean.at(values)
    if values and (missing := [name for name in form.predictors if name not in given]):
        hint = f"Give each predictor a number, or a symbol such as {missing[0]}='{missing[0]}'."
        raise ModelError(f"no value is given for {listing(missing)}", hint=hint)
    return found


def terms_by_coefficient(general: General) -> dict[str, Node]:
    """What each coefficient multiplies: x^j for β_j."""
    atoms = Atoms()
    mean = atoms.hidden(runs.with_runs(general.mean, lambda run: tree.terms_of(tree.bare(run.body))))
    found = terms.by_coefficient(replace(general.form, equation=replace(general.form.equation, mean=mean)))
    return {name: atoms.shown(term) for name, term in found.items()}


def _term_of(general: General, name: str) -> Node | None:
    own = general.stands_for(name) or name
    term = terms_by_coefficient(general).get(own)
    for run in general.runs:
        if term is not None and own in run.indexed:
            return runs.at(term, run.index, runs.position(own, run.index, name) or Count.letter(run.index))
    return term


def coefficient_named(general: General, key: object) -> str:
    """By its name, or by its term: x^2, x^j or x_2."""
    coefficients = general.form.coefficients
    if general.stands_for(general.spelled(key)) in coefficients:
        return members.named(general, key, coefficients)
    try:
        wanted = renamed(tree.ungrouped(read_expression(str(key), Scope(units=False))), general.spelled)
    except SymregError:
        wanted = tree.Dots()
    candidates = list(coefficients)
    for run in general.runs:
        counts = [at for name in tree.names(wanted) for at in run.positions(name)] + [run.lower]
        counts += [count + k for count in filter(None, map(Count.of, tree.walk(wanted))) for k in (-1, 0, 1)]
        candidates += [runs.name_at(own, run.index, at) for own in run.indexed if own in coefficients for at in counts]
    for name in filter(general.stands_for, candidates):
        if (term := _term_of(general, name)) is not None and tree.ungrouped(term) == wanted:
            return name
    raise ModelError(
        f"the model has no coefficient or term {key}", hint=f"Its coefficients are {listing(coefficients)}."
    )


def coefficient(general: General, key: object) -> Open:
    if (block := matrices.block_named(general, key)) is not None:
        return matrices.vector(general, block, block.coefficient)
    name = coefficient_named(general, key)
    step = Step(Rule.FORMULA, tree.Name(name), tree.Name(name))
    is_level = _term_of(general, name) == tree.ONE
    return result(general, [step], units.of_name(general, name), [name], is_reading=is_level)


def term(general: General, key: object) -> Open:
    if (block := matrices.block_named(general, key)) is not None:
        return matrices.vector(general, block, block.matrix)
    name = coefficient_named(general, key)
    if (node := _term_of(general, name)) is None:
        raise ModelError(f"{name} multiplies no term, as the model is not linear in it")
    step = Step(Rule.FORMULA, node, node)
    return result(general, [step], units.of_term(general, node), [name], is_reading=isinstance(node, tree.Name))


def _counted(general: General, written: Sequence[object], order: int, kinds: tuple[str, ...]) -> Counter[str]:
    """How often each name changes. Each is a single variable, which no other term may hold under another name."""
    form = general.form
    if not written and (len(form.predictors) != 1 or any(form.predictors[0] in run.indexed for run in general.runs)):
        raise ModelError("name the predictor that changes", hint=f"The predictors are {listing(form.predictors)}.")
    changing_predictors.require_order(order, len(written))
    found = [members.named(general, name, kinds) for name in written or form.predictors]
    for name in found:
        members.require_distinct(general, name, members.outside_sums(general.mean))
    return Counter(name for name in found for _ in range(order))


def _label(general: General, counts: Counter[str], point: Mapping[str, Node]) -> Node:
    """The mean as a function of what changes."""
    if set(counts) <= set(general.form.predictors) and not any(
        run.positions(n) for run in general.runs for n in counts
    ):
        fixed = [name for name in general.form.predictors if all(name not in run.indexed for run in general.runs)]
        return replace(general.form, predictors=tuple(fixed)).mean_at(point)
    return replace(general.form, predictors=tuple(counts)).mean_at(point)


def derivative(general: General, written: Sequence[object], order: int) -> Open:
    if any(matrices.block_named(general, name) for name in written):
        return matrices.derivative(general, written, order)
    form = general.form
    counts = _counted(general, written, order, form.order)
    if switches := [name for name in counts if general.stands_for(name) in form.indicators]:
        raise ModelError(f"{switches[0]} is an indicator, so it has no derivative", hint=general.how_to_write_out)
    variables = tuple(counts.elements())
    mean = members.with_other_indices(general.mean, *map(tree.Name, counts))
    slope, unit, stages = mean, form.response_unit, []
    for name in variables:
        if tree.size(slope) > changing_predictors.MAX_SIZE // 100:
            raise LimitError("this derivative has too many terms to write out", hint="Use a lower order.")
        members.require_distinct(general, name, members.outside_sums(slope))
        stages.append((slope, name))
        moving = tidying.differentiated(members.moved(general, slope, {name: tree.Name(_MOVING)}), _MOVING)
        slope = tidying.tidied(general, tree.substitute(moving, {_MOVING: tree.Name(name)}))
        own = units.of_name(general, name)
        unit = None if unit is None or own is None else unit / own
        unit = unit.cancelled() if unit is not None and general.stands_for(name) in form.coefficients else unit
    is_partial = set(form.predictors) != set(variables) or mean != general.mean
    indexed = {name for run in general.runs for name in run.indexed}
    listed = dict.fromkeys(names.parts(name).stem if name in indexed else name for name in form.predictors)
    label = form.label if isinstance(form.label, tree.Name) else replace(form, predictors=tuple(listed)).mean_at({})
    first = Step(
        Rule.FORMULA, tree.Derivative(mean, variables, is_partial), tree.Derivative(label, variables, is_partial)
    )
    return result(general, [first, Step(Rule.DIFFERENTIATE, slope)], unit, counts, differentiated=tuple(stages))


def difference(general: General, written: Sequence[object], step: object, order: int, *, central: bool) -> Open:
    """As for an ordinary model, the sum over k of (-1)^(order - k) C(order, k) m(x + k h)."""
    if any(matrices.block_named(general, name) for name in written):
        return matrices.difference(general, written, step, order)
    counts = _counted(general, written, order, general.form.predictors)
    if math.prod(count + 1 for count in counts.values()) * tree.size(general.mean) > changing_predictors.MAX_SIZE // 10:
        raise LimitError("this difference has too many terms to write out", hint="Use a lower order.")
    for name in counts:
        members.require_distinct(general, name, counts)
        if general.stands_for(name) in general.form.indicators:
            raise ModelError(f"{name} is an indicator, whose change is from 0 to 1", hint=general.how_to_write_out)
    sizes = changing_predictors.step_sizes(counts, step, general.spelled, partial(units.of_variable, general))
    taken = (general.form.outcome, *general.sizes)
    symbols = changing_predictors.step_symbols(sizes, lambda name: general.stands_for(name) or name in taken)
    mean = members.with_other_indices(general.mean, *map(tree.Name, counts), *(size.value for size in sizes.values()))
    labels, formulas = [], []
    for weight, moves in changing_predictors.weighted_shifts(counts, central=central):
        point = {}
        for name, multiple in moves.items():
            shift = tidying.tidied(general, tree.Product((numeral(multiple), tree.Group(sizes[name].value))))
            point[name] = tree.Sum((tree.Name(name), *tree.terms_of(shift)))
        labels.append(changing_predictors.weighted(weight, _label(general, counts, point)))
        formulas.append(changing_predictors.weighted(weight, tree.Group(members.moved(general, mean, point))))
    conversions = tuple(each for size in sizes.values() for each in size.conversion)
    formula = Step(Rule.FORMULA, tree.summed(formulas), tree.summed(labels))
    steps = extended((*conversions, formula), Step(Rule.COLLECT, tidying.tidied(general, formula.right)))
    return result(general, steps, general.form.response_unit, counts, step_sizes=symbols)
