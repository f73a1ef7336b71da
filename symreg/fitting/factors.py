"""Which variables of a '~' formula are factors on some data, and the columns that stand for each."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from symreg.data.headings import Source
from symreg.data.sources import Rows, read_rows
from symreg.errors import DataError, ModelError, SymregError, UnitError, listing
from symreg.model import terms
from symreg.model.estimates import Factor
from symreg.notation import tree
from symreg.notation.formulas.contrasts import Coding
from symreg.notation.formulas.formula import Formula
from symreg.notation.formulas.formula_variables import Variable
from symreg.notation.tree import Node


def references_in(formula: Formula) -> dict[str, object]:
    """Each column that the formula writes as a factor, with the reference level that it names, or None."""
    found: dict[str, object] = {}
    for variable in formula.factors:
        name = str(variable.name)
        if variable.reference and found.get(name) not in (None, variable.reference):
            problem = f"{name} has two reference levels, {found[name]} and {variable.reference}"
            raise ModelError(problem, hint="Name the same one in each term.")
        found[name] = variable.reference or found.get(name)
    return found


def found_in(rows: Rows, references: Mapping[str, object]) -> dict[str, Factor]:
    """A factor for each categorical column."""
    factors = {name: _factor(name, column.levels, references.get(name)) for name, column in rows.levels.items()}
    made = [factor.indicator(level) for factor in factors.values() for level in factor.levels]
    if clashes := [name for name in made if name in rows.numbers or made.count(name) > 1]:
        raise DataError(f"{clashes[0]} would name two different predictors", hint="Rename the column or the level.")
    return factors


def _factor(name: str, levels: tuple[str, ...], reference: object) -> Factor:
    if len(levels) < 2:
        raise DataError(f"{name} has the same value in every row: {listing(levels)}", hint="Leave the term out.")
    factor = Factor(name, levels, levels[0])
    try:
        return factor if reference is None else replace(factor, reference=factor.level(reference))
    except SymregError as error:
        raise DataError(error.problem, hint=error.hint) from None


def names_in_arithmetic(formula: Formula) -> tuple[str, ...]:
    calculated = (variable.columns[0] for variable in formula.variables if variable.name is None)
    return tree.names(*calculated, *formula.offsets)


def truths_in_arithmetic(formula: Formula, factors: Mapping[str, Factor]) -> dict[str, Node]:
    """For each column of the words TRUE and FALSE that is calculated with, the indicator of TRUE."""
    calculated = (factors[name] for name in names_in_arithmetic(formula) if name in factors)
    return {each.name: tree.Name(each.indicator(each.level(True))) for each in calculated if each.is_logical}


def as_numbers(
    formula: Formula, source: Source, read: Sequence[str], rows: Rows, factors: Mapping[str, Factor]
) -> dict[str, Node]:
    """For each column that is a factor in one term and a number in another, that number in terms of its indicators.

    ``read`` names the columns from which the rows came.
    """
    plain = {variable.name for variable in formula.variables if not variable.is_factor}
    both = [name for name in references_in(formula) if name in plain or name in names_in_arithmetic(formula)]
    if not both:
        return {}
    others = rows.levels.keys() - set(both)
    again = read_rows(source, read, rows.units, categorical=others, drop=True)
    return {name: in_indicators(factors[name], rows, again) for name in both if name in again.numbers}


def in_indicators(factor: Factor, as_levels: Rows, as_numbers: Rows) -> Node:
    """A factor k with the levels 1, 2 and 4 has the value k_1 + 2 k_2 + 4 k_4."""
    name = factor.name
    if str(as_numbers.units.get(name, "")):
        problem = f"{name} is both a factor and a number in {as_numbers.units[name]}"
        raise UnitError(problem, hint="Copy the column, and use one copy for each.")
    column = as_levels.levels[name]
    values = (as_numbers.numbers[name].item(int((column.codes == at).argmax())) for at in range(len(column.levels)))
    summands = []
    for level, value in zip(column.levels, values, strict=True):
        indicator = tree.Name(factor.indicator(level))
        summand = indicator if abs(value) == 1 else terms.times(tree.number(abs(value)), indicator)
        if value:
            summands.append(summand if value > 0 else tree.Negative(summand))
    return tree.Group(tree.summed(summands))


def _omitted(variable: Variable, factor: Factor) -> str:
    """The level with no contrast of its own: as in R, the last, once any reference level has been put first."""
    if variable.omitted is not None:
        return factor.level(variable.omitted)
    return next(level for level in reversed(factor.levels) if level != factor.reference)


def with_codings(factors: Mapping[str, Factor], formula: Formula) -> tuple[Factor, ...]:
    """The factors, each of which knows whether the formula codes it to sum to zero."""
    summed = {variable.name: variable for variable in formula.variables if variable.sums_to_zero}
    return tuple(
        replace(factor, omitted=_omitted(summed[name], factor)) if name in summed else factor
        for name, factor in factors.items()
    )


def coding(
    variable: Variable, factors: Mapping[str, Factor], numbers: Mapping[str, Node], logicals: Collection[str]
) -> Coding:
    """``numbers`` holds the value of each factor that is a number wherever it is not written as a factor."""
    name = variable.name
    if name and name in factors and (variable.is_factor or name not in numbers):
        factor = factors[name]
        indicators = tuple(tree.Name(factor.indicator(level)) for level in factor.levels)
        left_out = _omitted(variable, factor) if variable.sums_to_zero else factor.reference
        return Coding(indicators, tree.Name(factor.indicator(left_out)), variable.sums_to_zero)
    columns = tuple(tree.substitute(column, numbers) for column in variable.columns)
    return Coding.of_logical(columns[0]) if name in logicals or variable.is_comparison else Coding(columns)
