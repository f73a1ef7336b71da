"""Predictions, derivatives and differences of the matrix form, in its own vectors and matrices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from symreg.derive.general.result import Open, result
from symreg.errors import ModelError
from symreg.model.general import expressions, matrix_reading
from symreg.model.general.form import Block, General, unbold
from symreg.notation import runs, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working.steps import Rule, Step, extended


def block_named(general: General, written: object) -> Block | None:
    name = general.spelled(written)
    return next((block for block in general.blocks if name in (block.matrix, block.coefficient)), None)


def mean_of(general: General) -> Node:
    """The mean, with each product in the place of its run."""
    products = {matrix_reading.run_of(block): block.term for block in general.blocks}
    return runs.with_runs(general.mean, lambda run: [products[run]])


def _label(general: General) -> Node:
    form = general.form
    if form.equation.error is None and not isinstance(form.equation.left, tree.Call):
        return form.equation.left
    listed = tuple(tree.Name(block.matrix) for block in general.blocks)
    return (
        tree.Call("E", (form.equation.response,), listed) if form.equation.response else tree.Call(form.outcome, listed)
    )


def _result(general: General, steps: Sequence[Step], unit: Unit | None, like: Mapping[str, str] | None = None) -> Open:
    """``like`` gives each new name the matrix whose shape it has."""
    shapes = {name: shape for block in general.blocks for name, shape in expressions.shapes_of(block).items()}
    shapes |= {name: shapes[matrix] for name, matrix in (like or {}).items()}
    return result(general, steps, unit, in_sympy=expressions.in_matrices(steps[-1].right, shapes))


def vector(general: General, block: Block, name: str) -> Open:
    """Its entries differ in their units, so it has none."""
    return _result(general, [Step(Rule.FORMULA, tree.Name(name), tree.Name(name))], None)


def _symbol(general: General, name: str, value: object) -> str:
    node = read_expression(value, Scope(units=False)) if isinstance(value, str) else None
    if not isinstance(node, tree.Name) or (block_named(general, node.id) and unbold(node.id) != name):
        hint = f"Give a new symbol, or name one entry, such as {general.form.predictors[0]}. {general.how_to_write_out}"
        raise ModelError(f"{name} holds many numbers", hint=hint)
    return unbold(node.id)


def predict(general: General, values: Mapping[object, object]) -> Open:
    given = {general.spelled(name): value for name, value in values.items()}
    if others := [name for name in given if not block_named(general, name)]:
        raise ModelError(f"{others[0]} is no vector or matrix of the model", hint=general.how_to_write_out)
    symbols = {name: _symbol(general, name, value) for name, value in given.items()}
    point, mean = {name: tree.Name(symbol) for name, symbol in symbols.items()}, mean_of(general)
    put_in = Step(Rule.SUBSTITUTE, tree.substitute(mean, point), at=tuple(point.items()))
    steps = extended([Step(Rule.FORMULA, mean, _label(general))], put_in)
    return _result(general, steps, general.form.response_unit, {symbol: name for name, symbol in symbols.items()})


def _changing(general: General, written: Sequence[object], order: int) -> tuple[Block, str]:
    block = block_named(general, written[0])
    if block is None or len(written) > 1 or order != 1:
        hint = f"For more, name single entries, such as {general.form.predictors[0]}."
        raise ModelError("only one vector can change, and only once", hint=hint)
    return block, general.spelled(written[0])


def derivative(general: General, written: Sequence[object], order: int) -> Open:
    """That of Xβ in β is X, with a row for each observation. The gradient of x'β is a column."""
    block, name = _changing(general, written, order)
    if name == block.matrix and not block.is_row:
        hint = f"Name the predictor in one column, {matrix_reading.run_of(block).indexed[-1]}."
        raise ModelError(f"a derivative in the matrix {name} is no matrix", hint=hint)
    other = tree.Name(block.matrix if name == block.coefficient else block.coefficient)
    mean = mean_of(general)
    if name == block.matrix:  # x'β is β'x
        turned = tree.Product((tree.Transpose(other), tree.Name(name)))
        mean = tree.summed([turned if term == block.term else term for term in tree.terms_of(mean)])
    first = Step(Rule.FORMULA, tree.Derivative(mean, (name,), True), tree.Derivative(_label(general), (name,), True))
    return _result(general, [first, Step(Rule.DIFFERENTIATE, other)], None)


def difference(general: General, written: Sequence[object], step: object, order: int) -> Open:
    block, name = _changing(general, written, order)
    symbol = _symbol(general, name, step)
    if name != block.matrix or symbol == name or general.stands_for(symbol):
        raise ModelError("a difference is in the data, by a step with a name of its own")
    mean, shifted = mean_of(general), tree.Sum((tree.Name(name), tree.Name(symbol)))
    formula = tree.difference(tree.Group(tree.substitute(mean, {name: tree.Group(shifted)})), tree.Group(mean))
    change = tree.substitute(block.term, {name: tree.Name(symbol)})
    return _result(general, [Step(Rule.COLLECT, change, formula)], general.form.response_unit, {symbol: name})
