"""What a question must add to its sheet, so that it can be answered and gives no other answer away."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symreg.catalogue.quantities import QUANTITIES
from symreg.derive.results.from_estimates import in_estimates
from symreg.derive.results.result import Result
from symreg.errors import DataError, ModelError, listing
from symreg.fronts.catalogue import work_out
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import Fit
from symreg.fronts.inference import Limits
from symreg.notation import numbers, tree
from symreg.notation.tree import Node
from symreg.teaching.exercises.asking.of_catalogue import in_words, name_in_a_line
from symreg.teaching.exercises.asking.of_estimates import row_of
from symreg.teaching.exercises.asking.of_models import coefficient_in_words
from symreg.teaching.exercises.asking.posed import Place, Posed, Solution, is_same
from symreg.teaching.exercises.choices import results_in
from symreg.teaching.exercises.wording import joined
from symreg.working import display
from symreg.working.formulas import Chain
from symreg.working.grids import Cell

_IN_THE_QUESTION = ("level", "null", "x_0", "q", "estimate")  # the last follows from the coefficients
_SHORT = 3  # digits, up to which two different quantities are often equal
_HINT = "Show the data, the model or more of a table, or ask for less of it."


@dataclass(frozen=True)
class _Source:
    """A number from which some working starts."""

    place: Place
    value: Node
    symbol: Node | None = None
    meaning: Cell = ""

    def is_given_by(self, place: Place, value: Fraction) -> bool:
        """A variance is given by its standard error."""
        own = display.value_of(self.value)
        if isinstance(self.symbol, tree.Call):
            return place[0] == "standard_error" and is_same(value**2, own)
        return is_same(value, own) and (place == self.place or not numbers.is_short(own, _SHORT))

    def cell(self, digits: int) -> Cell:
        number = display.shortened(self.value, digits)
        if self.symbol is None:
            return number, " for ", self.meaning
        return tree.Comparison((self.symbol, number), ("=",)), (" (", self.meaning, ")") if self.meaning else ""


@dataclass(frozen=True)
class Hints:
    """``hidden`` holds the coefficients that no equation or text shows, and ``asked`` each question's answers."""

    hidden: frozenset[str]
    asked: Sequence[Mapping[Place, Fraction]]
    digits: int

    def of(self, number: int, solution: Solution, posed: Posed) -> Cell:
        """Sentences with each number that is needed and not shown, or with the question that asks for it."""
        if posed.shows_rows or not isinstance(solution.answer, Derivation | Limits):
            return ""
        told: list[Cell] = []
        questions: set[int] = set()
        for source in self._sources(solution, posed):
            shown = ((place, each.value) for place, each in posed.shown.items())
            if any(isinstance(value, Fraction) and source.is_given_by(place, value) for place, value in shown):
                continue
            asker = self._asker(source)
            if asker and asker != number:
                questions.add(asker)
            elif source.symbol is None and _follows(source.place[1], posed):
                continue
            elif source.symbol is None and asker:
                raise DataError("the sheet shows too little to find this", hint=_HINT)
            else:
                told.append(source.cell(self.digits))
        results = "results of questions" if len(questions) > 1 else "result of question"
        return (
            (" Use ", joined(told), ".") if told else "",
            f" You need the {results} {listing(map(str, sorted(questions)))}." if questions else "",
        )

    def _asker(self, source: _Source) -> int | None:
        """The number of the question that asks for it: by its name if one does, or else by its value."""
        by_value = [
            (place != source.place, number)
            for number, answers in enumerate(self.asked, 1)
            for place, value in answers.items()
            if source.is_given_by(place, value)
        ]
        return min(by_value)[1] if by_value else None

    def _sources(self, solution: Solution, posed: Posed) -> Iterator[_Source]:
        assert isinstance(solution.answer, Derivation | Limits)
        result = results_in(solution.answer)[-1]
        form = result.form
        if form.estimates is None:  # it comes from a model with drawn coefficients, or from statistics that are shown
            used = list(solution.given._form.coefficients) if solution.given else []
            used += result.subject.names if posed.question.ask == "coefficient" and result.subject else ()
        elif isinstance(result.recipe, Chain):
            yield from _of_chain(result, result.recipe, posed)
            used = list(tree.names(*(formula.right for formula in result.recipe.formulas)))
            if solution.estimate and isinstance(solution.estimate.answer, Derivation):
                used += tree.names(in_estimates(solution.estimate.answer._worked)[0])
        else:
            used = list(tree.names(in_estimates(result)[0]))
        for name in (name for name in dict.fromkeys(used) if name in self.hidden):
            own = posed.model._form
            yield _Source(("estimate", name), own.values[name], meaning=coefficient_in_words(own, name))


def _of_chain(result: Result, chain: Chain, posed: Posed) -> Iterator[_Source]:
    if chain.formulas[-1].is_stated:
        raise DataError("this needs the rows, which the sheet does not show", hint='Show "data" or "file".')
    found = {formula.name for formula in chain.formulas if not formula.is_stated}
    notes = {formula.name: formula.note.replace("$", "") for formula in chain.formulas}
    for name in tree.names(*(formula.right for formula in chain.formulas)):
        is_weight = name.startswith("g_") and posed.question.about != "average_slope"  # it follows from the model
        is_counted = name == "df" and {("n", ""), ("k", "")} <= posed.shown.keys()
        if not (is_weight or is_counted or name in {*found, *_IN_THE_QUESTION, *result.form.coefficients}):
            meaning = in_words(name) if name in QUANTITIES and name != "df" else notes.get(name, "")
            yield _Source((name, ""), chain.values[name], chain.symbols.get(name, tree.Name(name)), meaning)


def _follows(coefficient: str, posed: Posed) -> bool:
    """Whether the catalogue gives a fit's coefficient, from its row of the table or from a line's statistics."""
    if not isinstance(posed._model, Fit):
        return False
    statistics = {name: each.as_input for (name, owner), each in posed.shown.items() if not owner}
    for wanted, known in (
        ("estimate", row_of(coefficient, posed)),
        (name_in_a_line(posed.fit, coefficient), statistics),
    ):
        with suppress(ModelError):
            if wanted and known and work_out(wanted, known) is not None:
                return True
    return False
