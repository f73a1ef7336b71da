"""``symreg derive``: what follows from a model's equation."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Callable, Iterator
from functools import partial

from symreg.derive import predictions, restrictions
from symreg.derive.general import means
from symreg.errors import ModelError
from symreg.fronts.derivation import Derivation
from symreg.fronts.model import Model
from symreg.model import coefficient_units, terms
from symreg.model.general.form import General
from symreg.notation import tree
from symreg.working.documents import Block, Document, Heading, Paragraph
from symreg.working.grids import Cell, Grid

_MAX_CASES = 12


def run(options: argparse.Namespace) -> int:
    model = Model(options.model, units=dict(options.unit), coefficients=options.coefficients)
    blocks = (
        _general_blocks(model, model._general, dict(options.at)) if model._general else _blocks(model, dict(options.at))
    )
    print(Document(list(blocks)).render(options.format))
    return 0


def _blocks(model: Model, point: dict[str, str]) -> Iterator[Block]:
    form = model._form
    yield from (Heading("Model"), model._equation, Heading("Coefficients"), _coefficients(model))
    if point:
        yield from (Heading("Mean at the given values"), predictions.mean(form).at(point).steps)

    def worked(title: Cell, derive: Callable[[], Derivation], *, unless_zero: bool = False) -> Iterator[Block]:
        derivation = derive()
        if not (unless_zero and derivation.expr == 0):
            yield Heading(title)
            try:
                yield derivation.at(point).steps
            except ModelError as error:  # at a knot, say
                yield from (derivation.steps, Paragraph(f"{error.problem[0].upper()}{error.problem[1:]}."))

    step = next(letter for letter in ("h", "k", "w", "h_0", "h_00") if letter not in (*form.order, form.outcome))
    for name in form.predictors:
        x, h = tree.Name(name), tree.Name(step)
        yield from worked(("Difference for a step of ", h, " in ", x), partial(model.difference, name, step=step))
        if point:
            yield from worked(("Difference for a step of 1 in ", x), partial(model.difference, name))
        second = ("Second difference in ", x)
        yield from worked(second, partial(model.second_difference, name, step=step), unless_zero=True)
        yield from worked(("Derivative in ", x), partial(model.derivative, name))
        yield from worked(("Second derivative in ", x), partial(model.derivative, name, order=2), unless_zero=True)
    together = {pair for summand in tree.terms_of(form.mean) for pair in itertools.permutations(tree.names(summand), 2)}
    for pair in (pair for pair in itertools.combinations(form.predictors, 2) if pair in together):
        both = (tree.Name(pair[0]), " and ", tree.Name(pair[1]))
        yield from worked(("Mixed difference in ", both), partial(model.difference, *pair), unless_zero=True)
        yield from worked(("Mixed derivative in ", both), partial(model.derivative, *pair), unless_zero=True)
    yield from _special_cases(model)


def _general_blocks(model: Model, general: General, point: dict[str, str]) -> Iterator[Block]:
    """With a value for each size, the model is an ordinary one."""
    sizes = {
        name: int(value) if value.isdecimal() and len(value) < 10 else value
        for name, value in point.items()
        if name in general.sizes
    }
    if sizes:
        yield from _blocks(model.written_out(sizes), {name: point[name] for name in point if name not in sizes})
        return
    form, own = general.form, means.terms_by_coefficient(general)
    rows: list[list[Cell]] = [[tree.Name(name), own.get(name, "")] for name in form.coefficients]
    for row, name in zip(rows, form.coefficients if form.given_units else (), strict=False):
        unit = model.coefficient(name).unit
        row.append("unknown" if unit is None else str(unit) or "none")
    headings = ["coefficient", "term", *(["unit"] if form.given_units else [])]
    yield from (
        Heading("Model"),
        model._equation,
        Heading("Coefficients"),
        Grid(list(headings), rows, "l" * len(headings)),
    )
    yield Paragraph(("The number of parameters is ", general.number_of_parameters.node, "."))
    step = form.unused(*(letter for letter in ("h", "w", "v") if letter not in general.sizes))
    questions: list[tuple[Cell, Callable[[], Derivation]]] = []
    if point:
        yield from (Heading("Mean at the given values"), model.predict(point).steps)
    for name in form.predictors:
        x = tree.Name(name)
        questions += [
            (("Difference for a step of ", tree.Name(step), " in ", x), partial(model.difference, name, step=step)),
            (("Derivative in ", x), partial(model.derivative, name)),
            (("Second derivative in ", x), partial(model.derivative, name, order=2)),
        ]
    varying = [block.coefficient for block in general.blocks] or [
        n for run in general.runs for n in run.indexed if n in form.coefficients
    ]
    questions += [
        (("Derivative in ", tree.Name(name)), partial(model.derivative, name)) for name in dict.fromkeys(varying)
    ]
    for title, derive in questions:
        try:
            derivation = derive().at(point)
        except ModelError as error:
            yield from (Heading(title), Paragraph(f"{error.problem[0].upper()}{error.problem[1:]}."))
            continue
        if derivation.expr != 0:
            yield from (Heading(title), derivation.steps)
            yield from [Paragraph(f"This assumes: {'; '.join(derivation.assumptions)}.")] * bool(derivation.assumptions)


def _coefficients(model: Model) -> Grid:
    form = model._form
    own, units = terms.by_coefficient(form), coefficient_units.of(form)
    columns: dict[str, list[Cell]] = {"coefficient": [tree.Name(name) for name in form.coefficients]}
    columns["term"] = [own.get(name, "") for name in form.coefficients]
    if form.known:
        columns["value"] = [form.values.get(name, "") for name in form.coefficients]
    if form.given_units:
        columns["unit"] = [(str(units[name]) or "none") if name in units else "unknown" for name in form.coefficients]
    alignment = "".join("r" if heading == "value" else "l" for heading in columns)
    return Grid(list(columns), list(zip(*columns.values(), strict=True)), alignment)


def _special_cases(model: Model) -> Iterator[Block]:
    cases = restrictions.special_cases(model._form)
    rows: list[list[Cell]] = []
    for case in cases if len(cases) <= _MAX_CASES else cases[: _MAX_CASES - 2] + cases[-2:]:
        zeros = tree.Comparison((*map(tree.Name, case), tree.ZERO), ("=",) * len(case))
        rows.append([zeros, model.restrict(dict.fromkeys(case, 0))._equation])
    if rows:
        yield from (Heading("Nested special cases"), Grid(["restriction", "model"], rows, "ll"))
