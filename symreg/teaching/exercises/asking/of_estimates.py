"""Questions on the uncertainty of anything that is derived from a fit: its standard error, limits and tests."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symreg.catalogue.entries import ENTRIES
from symreg.catalogue.plans import Plan
from symreg.derive.results.result import Result
from symreg.errors import DataError, TooLittleError
from symreg.fitting.hypotheses import wald
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits
from symreg.inference import t_procedures
from symreg.notation import tree
from symreg.teaching.exercises.asking import of_catalogue
from symreg.teaching.exercises.asking.posed import Posed, Solution
from symreg.teaching.exercises.wording import joined
from symreg.working import display
from symreg.working.formulas import Chain
from symreg.working.grids import Cell

_TOLD_DIGITS = 6


def _level(posed: Posed) -> float:
    return float(posed.question.level or 0.95)


def _test(estimate: Derivation, posed: Posed) -> t_procedures.Test:
    against = posed.amounts.get("against")
    null = against.as_input if against else None
    return t_procedures.test(estimate._worked, null, posed.question.alternative or "two-sided")


def _statistic(estimate: Derivation, posed: Posed) -> Derivation:
    test = _test(estimate, posed)
    if (letter := "z" if test.df is None else "t") != posed.question.ask:
        raise DataError(f"ask: the test of this fit has a {letter} statistic", hint=f'Write ask = "{letter}".')
    return Derivation(test.statistic)


def _p_value(test: t_procedures.Test) -> Derivation:
    """The statistic's working, followed by the catalogue's formula for its p value."""
    chain = test.statistic.recipe
    assert isinstance(chain, Chain)
    first, second = test.df if isinstance(test.df, tuple) else (test.df, None)
    counts = {"df": first} if second is None else {"df_1": first, "df_2": second}
    plan = Plan(chain.formulas, chain.numbers, chain.symbols)
    plan = plan.given(**{name: count for name, count in counts.items() if count is not None})
    plan = plan.then(test.entry, **{ENTRIES[test.entry].quantities[1]: chain.formulas[-1].name})  # type: ignore[arg-type]
    return Derivation(Result.of(plan.worked(is_exact=False), test.statistic.form))


# The words that come before the estimate's, and what is taken of it.
MEASURES: dict[str, tuple[str, Callable[[Derivation, Posed], Derivation | Limits[Derivation]]]] = {
    "standard_error": ("the standard error of ", lambda own, _: own.standard_error),
    "confidence_limits": ("the confidence limits for ", lambda own, posed: own.confidence_limits(_level(posed))),
    "prediction_limits": (
        "the prediction limits for one new observation, about ",
        lambda own, posed: own.prediction_limits(_level(posed)),
    ),
    "lower": ("the lower confidence limit for ", lambda own, posed: own.confidence_limits(_level(posed)).low),
    "upper": ("the upper confidence limit for ", lambda own, posed: own.confidence_limits(_level(posed)).high),
    "margin": ("the margin of error of ", lambda own, posed: own.confidence_limits(_level(posed)).margin),
    "t": ("the t statistic of ", _statistic),
    "z": ("the z statistic of ", _statistic),
    "p_value": ("the p value of ", lambda own, posed: _p_value(_test(own, posed))),
}


def _from_its_row(posed: Posed) -> Solution | None:
    """For a coefficient, the catalogue's working from its row of the table that the student sees."""
    question, form = posed.question, posed.fit._form
    if question.about not in (None, "coefficient") or question.ask == "prediction_limits":
        return None
    name = question.coefficient(form)
    row = {quantity: each.as_input for (quantity, owner), each in posed.shown.items() if owner == name}
    unused = {question.ask, *(("t", "z") if question.against else ())}
    known = {quantity: value for quantity, value in row.items() if quantity not in unused}
    if known and posed.fit.df is not None and not posed.fit._fitted.is_by_likelihood:
        known["df"] = posed.fit.df
    with suppress(TooLittleError):
        return of_catalogue.worked_out(posed, question.ask, known) if known else None
    return None


def measure(estimate: Solution, posed: Posed) -> Solution:
    ask = posed.question.ask
    if not isinstance(estimate.answer, Derivation):
        raise DataError(f"about: {posed.question.about} is no estimate")
    words, take = MEASURES[ask]
    answer = take(estimate.answer, posed)
    from_row = _from_its_row(posed)
    if from_row is not None and isinstance(from_row.answer, Derivation | Limits):
        answer = from_row.answer
    found = Solution.finding((words, estimate.subject), answer)
    told = "" if from_row else unseen(answer, posed, estimate.answer)
    return replace(found, needs=estimate.needs, terms=(of_catalogue.terms_of(posed), told), quantity=ask)


def of_restrictions(posed: Posed) -> Solution:
    """The F or chi-squared test of the restrictions in ``given``, or its p value."""
    ask, restrictions = posed.question.ask, posed.question.given
    test = wald.of_restrictions(posed.fit._fitted, [restrictions])
    own = ENTRIES[test.entry].quantities[1]
    if ask not in (own, "p_value"):
        raise DataError(f"ask: the test of this fit has the statistic {own}", hint=f'Write ask = "{own}".')
    answer = _p_value(test) if ask == "p_value" else Derivation(test.statistic)
    found = Solution.finding(of_catalogue.in_words(ask), answer)
    return replace(found, terms=(f" The hypothesis is {restrictions}.", unseen(answer, posed)), quantity=ask)


def unseen(answer: Derivation | Limits[Derivation], posed: Posed, *known: Derivation) -> Cell:
    """A sentence with each number that the working starts from, and that the student could not read off the sheet."""
    chain = (answer.high if isinstance(answer, Limits) else answer)._worked.recipe
    if posed.shows_rows or not isinstance(chain, Chain):
        return ""
    amounts = [*posed.shown.values(), *posed.amounts.values()]
    seen = [each.value for each in amounts if isinstance(each.value, Fraction)]
    seen += [display.value_of(each._worked.answer) for each in known]
    found = {formula.name for formula in chain.formulas if not formula.is_stated}
    cells = []
    for name in tree.names(*(formula.right for formula in chain.formulas)):
        value, symbol = display.value_of(chain.values[name]), chain.symbols.get(name, tree.Name(name))
        is_seen = any(abs(own - value) <= abs(value) / 10**4 for own in seen)
        is_square = isinstance(symbol, tree.Call) and any(abs(own**2 - value) <= abs(value) / 5000 for own in seen)
        if name not in {*found, "level", "null"} and not (is_seen or is_square):
            cells.append(tree.Comparison((symbol, display.shortened(chain.values[name], _TOLD_DIGITS)), ("=",)))
    return (" Use ", joined(cells), ".") if cells else ""
