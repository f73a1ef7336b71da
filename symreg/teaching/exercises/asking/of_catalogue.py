"""Questions that the catalogue answers, from the statistics on the sheet or from those of a fit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from symreg.catalogue import quantities
from symreg.catalogue.entries import ENTRIES
from symreg.catalogue.quantities import QUANTITIES
from symreg.errors import DataError, ModelError, TooLittleError
from symreg.fronts.catalogue import work_out
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import Fit
from symreg.model import terms
from symreg.notation import numbers, tree
from symreg.teaching.exercises.asking.posed import Answer, Posed, Solution
from symreg.teaching.exercises.wording import Amount, joined
from symreg.units import Unit
from symreg.working import display
from symreg.working.grids import Cell

LIMITS = {"confidence_limits": "the confidence limits", "prediction_limits": "the prediction limits"}
_AT_A_LEVEL = (*LIMITS, "lower", "upper", "margin", "critical", "f_critical")
_ALTERNATIVES = {
    "two-sided": "two-sided",
    "greater": "one-sided, in the upper tail",
    "less": "one-sided, in the lower tail",
}


def quantity_named(written: str) -> str | None:
    """The catalogue's name for what is asked, if it has one."""
    try:
        return written if written in LIMITS else quantities.named(written)
    except ModelError:
        return None


def in_words(quantity: str) -> Cell:
    if quantity in LIMITS:
        return LIMITS[quantity]
    own = QUANTITIES[quantity]
    words = own.means.partition(", which")[0].partition(", as R")[0]
    if words.startswith(("its ", "their ", "that ")):  # which leans on the quantity that is listed before it
        entry = ENTRIES.get(quantity) or next((e for e in ENTRIES.values() if e.quantities[:1] == (quantity,)), None)
        words = entry.title.replace("The ", "the ", 1) if entry else words
    return words


def terms_of(posed: Posed) -> Cell:
    """The level, hypothesis and method, on which the answer depends."""
    question, against = posed.question, posed.amounts.get("against")
    level = question.level
    if level is None and question.ask in _AT_A_LEVEL and not {"level", "alpha"} & _names(posed):
        level = Fraction(95, 100)
    alternative = question.alternative or ("two-sided" if question.ask == "p_value" and question.of else None)
    return (
        f" Use the {numbers.digits_of(100 * level)}% level." if level else "",
        (" Under the null hypothesis, its true value is ", against.cell(), ".") if against else "",
        f" The test is {_ALTERNATIVES[alternative]}." if alternative else "",
        {True: " Pool the variances.", False: " Do not pool the variances.", None: ""}[question.pooled],
    )


def _names(posed: Posed) -> set[str]:
    return {name for name, _ in posed.shown} | posed.inputs.keys()


def statistics_of(fit: Fit) -> dict[str, Fraction]:
    """The fewest statistics from which the catalogue gives a fit's others."""
    fitted = fit._fitted
    if tree.ONE not in terms.terms(fit._form):
        raise DataError("the catalogue's formulas for a fit need a model with an intercept")
    counts = {"n": Fraction(fit.n), "k": Fraction(len(fitted.estimates.names) - 1)}
    if fitted.is_by_likelihood:
        return counts | {name: display.value_of(fitted.measure(name).answer) for name in ("null_deviance", "deviance")}
    if (sums := fitted.require_sums()).slope is None:
        return {**counts, "sse": sums.sse, "sst": sums.sst}
    x, y = fitted.line.x, fitted.line.y
    centred = {"sxx": sums.centred(x, x), "sxy": sums.centred(x, y), "syy": sums.centred(y, y)}
    return {"n": counts["n"], "xbar": sums.mean(x), "ybar": sums.mean(y), **centred}


def name_in_a_line(fit: Fit, coefficient: str) -> str | None:
    """The catalogue's name for a coefficient of a straight line."""
    own = terms.by_coefficient(fit._form)
    if fit._fitted.is_by_likelihood or len(own) != 2 or tree.ONE not in own.values():
        return None
    return "intercept" if own[coefficient] == tree.ONE else "slope"


def axes_of(fit: Fit) -> dict[str, Unit]:
    form, own = fit._form, [term for term in terms.terms(fit._form) if term != tree.ONE]
    x = form.predictor_units.get(own[0].id) if len(own) == 1 and isinstance(own[0], tree.Name) else None
    units = {"x": x, "y": None if fit._fitted.is_by_likelihood else form.response_unit}
    return {axis: unit for axis, unit in units.items() if unit is not None}


def worked_out(posed: Posed, wanted: str, known: Mapping[str, object], of: str | None = None) -> Solution:
    question, against = posed.question, posed.amounts.get("against")
    options = {"level": question.level, "null": against.as_input if against else None}
    answer = work_out(
        wanted,
        {**known, **{name: value for name, value in options.items() if value is not None}},
        units=axes_of(posed.fit) if isinstance(posed._model, Fit) else posed.axes,
        of=of,
        alternative=question.alternative,
        pooled=question.pooled,
    )
    found = Solution.finding((in_words(wanted), f" for the {of.replace('_', ' ')}" if of else ""), answer)
    return replace(found, terms=terms_of(posed), quantity=wanted)


def _as_inputs(amounts: Mapping[str, Amount]) -> dict[str, object]:
    return {name: amount.as_input for name, amount in amounts.items()}


def _from_rows(posed: Posed, wanted: str) -> Answer:
    return worked_out(posed, wanted, statistics_of(posed.fit) | _as_inputs(posed.inputs), posed.question.of).answer


def quantity(posed: Posed) -> Solution:
    """From the statistics that are shown if they suffice, and otherwise from the rows."""
    wanted, of = str(quantity_named(posed.question.ask)), posed.question.of
    shown = {name: each for (name, owner), each in posed.shown.items() if not owner and name != wanted}
    own = _as_inputs(posed.inputs)
    has_rows = isinstance(posed._model, Fit) and posed.shows_rows
    try:
        found = worked_out(posed, wanted, _as_inputs(shown) | own, of) if shown or not has_rows else None
    except TooLittleError:
        if not has_rows:
            raise
        found = None
    if found is None:
        known = statistics_of(posed.fit)
        found = worked_out(posed, wanted, known | own, of)
        if wanted in known and wanted not in ("n", "k"):
            measure = posed.fit._fitted.measure("null_deviance" if wanted == "sst" else wanted)
            found = replace(Solution.finding(found.subject, Derivation(measure)), quantity=wanted)
    elif isinstance(posed._model, Fit):
        found = replace(found, from_rows=partial(_from_rows, posed, wanted))
    cells = [each.cell(QUANTITIES[name].node) for name, each in posed.inputs.items()]
    request = (found.request, " Use ", joined(cells), ".") if cells else found.request
    return replace(found, request=request, needs=tuple(posed.inputs))
