"""Bring a model and its data together: read the columns, and code the categorical ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from symreg.data import weights as weighting
from symreg.data.headings import Source, matching
from symreg.data.sources import Rows, count_truths, read_rows, source_of
from symreg.derive.values import add_indicators
from symreg.errors import DataError, ModelError, NotationError
from symreg.fitting import factors
from symreg.fitting.likelihood import responses
from symreg.model import stated_errors
from symreg.model.dimensions import unit_of
from symreg.model.form import Form
from symreg.model.reading import forms, links, misreadings
from symreg.model.terms import regression_of
from symreg.notation import tree
from symreg.notation.formulas import contrasts
from symreg.notation.formulas.formula import Formula, is_formula, read_formula
from symreg.notation.reading.statements import canonical_name
from symreg.notation.tree import Node
from symreg.units import Unit

_DOT = "\0"  # stands for the other columns until their names are known


@dataclass(frozen=True)
class Data:
    """The data of a fit, and how they are to be read."""

    given: object
    weights: object = None
    drop: bool = False

    def source(self, wanted: Sequence[str], *, everything: bool = False) -> Source:
        return source_of(self.given, [*wanted, *weighting.wanted(self.weights)], everything=everything)

    def with_weights(self, source: Source, names: Sequence[str]) -> tuple[Source, list[str], Node]:
        """The source and the names to read from it, with those that the weights need, and the weights' formula."""
        source, formula = weighting.joined(source, self.weights)
        first = [] if isinstance(self.weights, str) else tree.names(formula)  # the last column numbers the rows
        return source, list(dict.fromkeys([*first, *names, *tree.names(formula)])), formula

    def weighted(self, rows: Rows, formula: Node, form: Form) -> Rows:
        """The rows with their weights. A column that is not in the model, and has no unit, holds plain numbers."""
        written = weighting.as_written(formula, self.weights)
        plain = {name: Unit() for name in tree.names(written) if name not in (*form.predictors, *form.measured)}
        unit = unit_of(written, plain | rows.units | form.units)
        return replace(weighting.weighted(rows, formula), weights_unit=unit)


def prepare(
    model: object,
    data: Data,
    units: Mapping[object, object],
    references: Mapping[object, object],
    *,
    family: object = None,
    link: object = None,
) -> tuple[Form, Rows]:
    if isinstance(model, str) and is_formula(model):
        return _of_formula(*_with_columns(model, data.source), data, units, references, family=family, link=link)
    if isinstance(model, Form):
        form = forms.with_units(links.with_family(model.unfitted, family, link), units)
    else:
        form = _of_equation(model, units, data.source, family=family, link=link)
    form = form.on_link_scale
    regression_of(form)
    stated_errors.require_classical(form)
    if references:
        raise ModelError("only a '~' formula has categorical predictors", hint="Write it as y ~ x + group.")
    return _of_form(form, data)


def _of_form(form: Form, data: Data) -> tuple[Form, Rows]:
    response = form.family.observed if form.family else form.equation.response or tree.Name(form.outcome)
    indicators = {factor.indicator(level) for factor in form.factors for level in factor.levels}
    predictors = [name for name in form.predictors if name not in indicators]
    categorical = [factor.name for factor in form.factors]
    source = data.source([*tree.names(response), form.outcome, *predictors, *categorical])
    if form.family and not matching(tree.names(response)[0], source.headings):
        response = tree.Name(form.outcome) if matching(form.outcome, source.headings) else response
    source, names, weights = data.with_weights(source, [*tree.names(response), *predictors, *categorical])
    rows = read_rows(source, names, form.units, categorical=categorical, drop=data.drop)
    count_truths(rows, [*tree.names(response), *predictors])
    _require_numbers(rows, [*tree.names(response), *predictors], "Use a '~' formula for a categorical predictor.")
    add_indicators(rows, form.factors)
    form = _with_units_of(form, rows)
    if form.family is not None:
        form = replace(form, family=replace(form.family, observed=response))
    return responses.observed(form, data.weighted(rows, weights, form))


def _of_equation(
    model: object, units: Mapping[object, object], source: Callable[..., Source], *, family: object, link: object
) -> Form:
    """An equation's form. Where a name is in doubt, as x2 is beside x, a column of that name settles it."""
    try:
        return forms.read_form(model, units, None, family=family, link=link)
    except NotationError:
        words = [canonical_name(word) for word in re.findall(r"[^\W\d]\w*", str(model))]
        headings = source(words).headings
        with_data = {word for word in [*words, "pi"] if matching(word, headings)}
        return forms.read_form(model, units, None, with_data, family=family, link=link)


def _names(formula: Formula) -> tuple[str, ...]:
    return tree.names(*formula.parts)


def _with_columns(text: str, source: Callable[..., Source], *, is_pi_a_name: bool = False) -> tuple[Formula, Source]:
    """A formula and its columns. Their headings settle what a dot stands for, and whether pi is a constant."""
    formula = read_formula(text, [_DOT], is_pi_a_name=is_pi_a_name)
    named = _names(formula)
    columns = source([name for name in named if name != _DOT], everything=_DOT in named)
    if not is_pi_a_name and formula.has_constant_pi and "pi" in map(canonical_name, columns.headings):
        return _with_columns(text, source, is_pi_a_name=True)
    if _DOT in named:
        formula = read_formula(text, _other_columns(columns, named), is_pi_a_name=is_pi_a_name)
    return formula, columns


def _other_columns(source: Source, named: Sequence[str]) -> list[str]:
    """The names of all columns, spelled as the formula spells those that it mentions."""
    spelled = {at: name for name in named for at in matching(name, source.headings)}
    return [spelled.get(at) or canonical_name(heading) for at, heading in enumerate(source.headings) if heading]


def _require_numbers(rows: Rows, wanted: Sequence[str], hint: str) -> None:
    for name in wanted:
        if name in rows.levels:
            example = rows.levels[name].levels[rows.levels[name].codes[0]]
            raise DataError(
                f"row {rows.row_numbers[0]} of column {name} holds {example[:40]!r}, which is not a number", hint=hint
            )


def _with_units_of(form: Form, rows: Rows) -> Form:
    carried = {name: unit for name, unit in rows.units.items() if name in (*form.measured, *form.predictors)}
    is_new = carried.keys() - form.units.keys()
    return misreadings.in_units(forms.with_units(form, carried)) if is_new else form


def _of_formula(
    formula: Formula,
    source: Source,
    data: Data,
    units: Mapping[object, object],
    references: Mapping[object, object],
    *,
    family: object,
    link: object,
) -> tuple[Form, Rows]:
    plain = misreadings.in_units(forms.with_units(forms.form_of_formula(formula), units))
    kind = links.with_family(plain, family, link, is_formula=True).family
    if formula.failures is not None and (kind is None or kind.name != "binomial"):
        raise ModelError(
            "cbind() gives the successes and failures of a binomial response", hint='Give family="binomial".'
        )
    has_outcomes = kind is not None and kind.name == "binomial" and isinstance(formula.response, tree.Name)
    chosen = {
        plain.outcome if has_outcomes and plain.spelled(name) == plain.outcome else plain.predictor(name): level
        for name, level in references.items()
    }
    written = factors.references_in(formula)
    source, names, weights = data.with_weights(source, _names(formula))
    rows = read_rows(source, names, plain.units, categorical=written | chosen, drop=data.drop)
    rows = data.weighted(rows, weights, plain)
    response = responses.as_number(formula.response, kind, rows, chosen.pop(plain.outcome, None))
    count_truths(rows, tree.names(response))
    found = factors.found_in(rows, written | chosen)
    formula.require_no_ratio(lambda each: each.is_comparison or each.name in (*found, *rows.logicals))
    add_indicators(rows, list(found.values()))
    truths = factors.truths_in_arithmetic(formula, found)
    numbers = factors.as_numbers(formula, source, names, rows, found) | truths
    in_arithmetic = [name for name in factors.names_in_arithmetic(formula) if name not in numbers]
    _require_numbers(
        rows, [*tree.names(response, formula.failures or tree.ZERO), *in_arithmetic], "Code it as numbers."
    )
    codings = {
        variable: factors.coding(variable, found, numbers, {*rows.logicals, *truths}) for variable in formula.variables
    }
    has_intercept = () in formula.terms
    columns = contrasts.columns_of(formula.effects, codings, has_intercept=has_intercept)
    terms = contrasts.in_written_order(columns, has_intercept=has_intercept)
    offsets = tuple(tree.substitute(offset, numbers) for offset in formula.offsets)
    form = forms.form_of_formula(replace(formula, response=response, terms=terms, offsets=offsets))
    indicators = [factor.indicator(level) for factor in found.values() for level in factor.levels]
    for name in (*indicators, *rows.logicals) if rows.units else ():
        rows.units.setdefault(name, Unit())
    term_of = dict(zip(terms, regression_of(form)[0].values(), strict=True))
    effects = tuple((effect.label, tuple(term_of[term] for term in own)) for effect, own in columns.items())
    form = _with_units_of(replace(form, factors=factors.with_codings(found, formula)), rows)
    form, rows = links.with_family(form, family, link, is_formula=True), replace(rows, effects=effects)
    return responses.observed(form, rows, formula.failures)
