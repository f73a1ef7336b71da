"""Questions on the uncertainty of anything that is derived from a fit: its standard error, limits and tests."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symreg.catalogue.entries import ENTRIES
from symreg.catalogue.plans import Plan
from symreg.derive.results.result import Result
from symreg.errors import DataError, TooLittleError
from symreg.fitting.hypotheses import wald
from symreg.fronts.derivation import Derivation
from symreg.fronts.inference import Limits
from symreg.inference import confidence, t_procedures, uncertainty
from symreg.teaching.exercises.asking import of_catalogue, of_models
from symreg.teaching.exercises.asking.posed import Answer, Posed, Solution
from symreg.working.formulas import Chain


def _level(posed: Posed) -> float:
    return float(posed.question.level or 0.95)


def _test(estimate: Derivation, posed: Posed) -> t_procedures.Test:
    against = posed.amounts.get("against")
    null = against.as_input if against else None
    return t_procedures.test(estimate._worked, null, posed.question.alternative or "two-sided")


def _require_letter(posed: Posed) -> None:
    if (letter := "z" if posed.fit._fitted.estimates.require_df() is None else "t") != posed.question.ask:
        raise DataError(f"ask: the test of this fit has a {letter} statistic", hint=f'Write ask = "{letter}".')


def _statistic(estimate: Derivation, posed: Posed) -> Derivation:
    return Derivation(_test(estimate, posed).statistic)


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


def row_of(coefficient: str, posed: Posed) -> dict[str, object]:
    """What the student sees of a coefficient's row of the table."""
    return {quantity: each.as_input for (quantity, owner), each in posed.shown.items() if owner == coefficient}


def _from_its_row(wanted: str, posed: Posed) -> Solution | None:
    """For a coefficient, the catalogue's working from its row."""
    question = posed.question
    if question.about not in (None, "coefficient") or wanted == "prediction_limits" or not posed.shown:
        return None
    unused = {wanted, *(("t", "z") if question.against else ())}
    row = row_of(question.coefficient(posed.model._form), posed)
    known = {quantity: value for quantity, value in row.items() if quantity not in unused}
    if known and posed.fit.df is not None and not posed.fit._fitted.is_by_likelihood:
        known["df"] = posed.fit.df
    with suppress(TooLittleError):
        return of_catalogue.worked_out(posed, wanted, known) if known else None
    return None


def coefficient(posed: Posed) -> Solution:
    found = of_models.coefficient(posed)
    if (from_row := _from_its_row("estimate", posed)) is None:
        return found
    return replace(found, answer=from_row.answer, working=from_row.working, from_rows=partial(_in_full, posed))


def _in_full(posed: Posed) -> Answer:
    return of_models.coefficient(posed).answer


def _method(estimate: Derivation, posed: Posed) -> str:
    """A sentence that names the method, where programs or books differ."""
    ask, result = posed.question.ask, estimate._worked
    if ask == "standard_error":
        return ""
    is_test = ask in ("t", "z", "p_value")
    if confidence.is_by_fieller(result, None):
        return " Use Fieller's method."
    wald = f" Use Wald's {'test' if is_test else 'limits'}." if posed.fit._fitted.is_by_likelihood else ""
    if uncertainty.in_fit(result)[1] is None:
        return wald
    return f"{wald} Work on the scale of the linear predictor{'' if is_test else ', and then transform back'}."


def measure(estimate: Solution, posed: Posed) -> Solution:
    ask = posed.question.ask
    if not isinstance(estimate.answer, Derivation):
        raise DataError(f"about: {posed.question.about} is no estimate")
    words, take = MEASURES[ask]
    if ask in ("t", "z"):
        _require_letter(posed)
    from_rows, from_row = partial(take, estimate.answer, posed), _from_its_row(ask, posed)
    if from_row is not None and isinstance(from_row.answer, Derivation | Limits):
        found = replace(Solution.finding((words, estimate.subject), from_row.answer), from_rows=from_rows)
    else:
        needs_value = ask != "standard_error" or posed.question.about not in (None, "coefficient")
        found = Solution.finding((words, estimate.subject), from_rows())
        found = replace(found, estimate=estimate if needs_value else None)
    terms = (of_catalogue.terms_of(posed), _method(estimate.answer, posed))
    return replace(found, needs=estimate.needs, terms=terms, quantity=ask)


def of_whole_fit(posed: Posed) -> Solution:
    """The F or chi-squared test against the model with only an intercept, or its p value."""
    found = of_catalogue.quantity(posed)
    method = " Use the likelihood-ratio test." if posed.fit._fitted.is_by_likelihood else ""
    hypothesis = " The null hypothesis is that every coefficient but the intercept is 0."
    return replace(found, terms=(found.terms, hypothesis, method))


def of_restrictions(posed: Posed) -> Solution:
    """The F or chi-squared test of the restrictions in ``given``, or its p value."""
    ask, restrictions = posed.question.ask, posed.question.given
    test = wald.of_restrictions(posed.fit._fitted, [restrictions])
    own = ENTRIES[test.entry].quantities[1]
    if ask not in (own, "p_value"):
        raise DataError(f"ask: the test of this fit has the statistic {own}", hint=f'Write ask = "{own}".')
    answer = _p_value(test) if ask == "p_value" else Derivation(test.statistic)
    found = Solution.finding(of_catalogue.in_words(ask), answer)
    names_terms = not set(re.findall(r"\w+", restrictions or "")).isdisjoint(posed.fit._form.predictors)
    reading = ", where a term stands for its coefficient" if names_terms else ""
    method = " Use Wald's test." if posed.fit._fitted.is_by_likelihood else ""
    return replace(found, terms=f" The null hypothesis is {restrictions}{reading}.{method}", quantity=ask)
