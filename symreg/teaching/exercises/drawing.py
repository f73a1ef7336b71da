"""Draw variants of an exercise until each is tidy, tells right from wrong, and has its working confirmed."""

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from symreg.algebra.numeric.evaluation import evaluate
from symreg.catalogue.quantities import QUANTITIES
from symreg.errors import DataError, ExtrapolationWarning, LimitError, ModelError
from symreg.fronts.derivation import Derivation
from symreg.fronts.fit import fit
from symreg.fronts.model import Model
from symreg.notation import numbers, tree
from symreg.teaching.exercises import choices
from symreg.teaching.exercises.asking.kinds import CATALOGUE
from symreg.teaching.exercises.asking.posed import Place, Posed, Solution
from symreg.teaching.exercises.blocks import Markdown
from symreg.teaching.exercises.confirming import Confirmer
from symreg.teaching.exercises.displays import DISPLAYS, Display, labels_of
from symreg.teaching.exercises.distractors import format_1
from symreg.teaching.exercises.distractors.balance import Tally
from symreg.teaching.exercises.distractors.hiding import hidden_mistake
from symreg.teaching.exercises.distractors.options import options
from symreg.teaching.exercises.hints import Hints
from symreg.teaching.exercises.questions import Question
from symreg.teaching.exercises.ranges import Dice, Input, at_key, draw
from symreg.teaching.exercises.samples import TIDY, Columns
from symreg.teaching.exercises.sheets import Marking, Problem
from symreg.teaching.exercises.specification import Specification
from symreg.teaching.exercises.variants import Variant
from symreg.teaching.exercises.wording import Amount, joined
from symreg.teaching.grading.mistakes import Mistake, mistakes_of
from symreg.units import Unit
from symreg.working.display import value_of
from symreg.working.grids import Cell, written
from symreg.working.options import printoptions

MAX_VARIANTS = 1000
_BATCH = 50  # variants whose choices are balanced together. Seeds give other options if it changes.
ATTEMPTS = 300  # for each variant; a draw that repeats an earlier one counts a tenth
_ROWS_TO_AN_ATTEMPT = 200  # so that a large sample is drawn less often
_SPARE_DIGITS = 3  # that a sheet shows of a statistic, beyond those that an answer needs


class _UnsuitableError(Exception):
    """This draw will not do, but another may."""


@contextmanager
def _in_question(number: int) -> Iterator[None]:
    """Other numbers may give an answer where these gave none."""
    try:
        with at_key(f"question {number}"):
            yield
    except ModelError as error:
        raise _UnsuitableError(error.problem, error) from None
    except _UnsuitableError as error:
        raise _UnsuitableError(f"question {number}: {error}") from None


@dataclass(frozen=True)
class _Draw:
    coefficients: Mapping[str, Fraction]
    data: Columns | None
    shared: Mapping[str, Amount]
    statistics: Mapping[str, Amount]
    own: tuple[Mapping[str, Amount], ...]  # for each question

    def identity(self, mentions: set[str]) -> tuple[object, object]:
        """The model, data or statistics, and the inputs that a sheet could show."""
        amounts = [*self.own, {name: each for name, each in self.shared.items() if name in mentions}]
        numbers = (*(self.data or self.coefficients).items(), *(each.value for each in self.statistics.values()))
        return numbers, tuple(tuple(each.value for each in own.values()) for own in amounts)


def _draw(exercise: Specification, dice: Dice) -> _Draw:
    units = exercise.form.units if exercise.model else {}

    def amount(source: Input, name: str = "") -> Amount:
        return Amount(source[dice.below(source.count)], source.unit or units.get(name))

    coefficients = {name: draw(source, dice) for name, source in exercise.coefficients.items()}
    for name, value in coefficients.items():
        if not value and exercise.coefficients[name].count > 1:
            raise _UnsuitableError(f"{name} is 0")
    with at_key("data"):
        data = exercise.data.sample(exercise.form, coefficients, dice) if exercise.data else None
    if exercise.data and data is None:
        raise _UnsuitableError("data: no sample has tidy means and a tidy line")
    shared = {name: amount(source, name) for name, source in exercise.inputs.items()}
    statistics = {name: amount(source) for name, source in exercise.statistics.items()}
    own = []
    for number, question in enumerate(exercise.questions, 1):
        with at_key(f"question {number}"):
            at = {exercise.variable(name): source for name, source in question.at.items()}
            names = [name for name in exercise.inputs_of(question) if name in at or name in shared]
            amounts = {name: amount(at[name], name) if name in at else shared[name] for name in names}
            amounts |= {name: amount(source) for name, source in question.statistics.items()}
            amounts |= {"step": amount(question.step, question.predictor(exercise.form))} if question.step else {}
            own.append(amounts | ({"against": amount(question.against)} if question.against else {}))
    return _Draw(coefficients, data, shared, statistics, tuple(own))


@dataclass(frozen=True)
class _Solved:
    """``values`` holds the numbers that are asked for. ``mistakes`` is None where they were not needed to vet those."""

    solution: Solution
    posed: Posed
    values: Mapping[Place, Fraction]
    mistakes: list[Mistake] | None = None


@dataclass
class _Drawer:
    """Draws the variants of one batch in turn, and keeps what they share."""

    exercise: Specification
    seed: int
    seen: set[object]
    confirmer: Confirmer = field(default_factory=Confirmer)
    constants: dict[int, tuple[_Solved, choices.Choice]] = field(default_factory=dict)  # by the question's number
    tallies: defaultdict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))

    @cached_property
    def mentions(self) -> set[str]:
        texts = [self.exercise.text, *(each.text for each in self.exercise.questions)]
        return set().union(*map(self.exercise.wording.mentioned, texts))

    def variant(self, number: int, dice: Dice) -> Variant | float:
        """The variant of the next draw or, if that repeats an earlier one, the effort that it took."""
        exercise, drawn = self.exercise, _draw(self.exercise, dice)
        if (identity := drawn.identity(self.mentions)) in self.seen:
            return 0.1
        self.seen.add(identity)
        with _refusing("data" if drawn.data else "coefficients"):
            model = exercise.model
            if model is not None:
                model = fit(model, drawn.data) if drawn.data else model.with_coefficients(drawn.coefficients)
        cells = [[place] if place else [] for place in exercise.places]
        while True:  # until no table prints an answer
            display = self._display(drawn, model, cells)
            with _refusing("data" if drawn.data else "coefficients"):
                blocks = (*(block for name in exercise.show for block in DISPLAYS[name](display)), *display.notes())
            solved = [self._solved(at, amounts, display) for at, amounts in enumerate(drawn.own, 1)]
            twins = [display.cells_with(each.values) for each in solved]
            if not any(twins):
                break
            cells = [[*own, *more] for own, more in zip(cells, twins, strict=True)]
        coefficients = {} if drawn.data else {name: Amount(value) for name, value in drawn.coefficients.items()}
        visible = {**drawn.shared, **coefficients, **drawn.statistics}
        with at_key("text"):
            text = tuple(exercise.wording.filled(exercise.text, visible))
        problems, layouts = [], []
        for at, (amounts, each) in enumerate(zip(drawn.own, solved, strict=True), 1):
            with _in_question(at):
                problems.append(self._problem(at, solved, amounts, visible, display, cells[at - 1]))
                layouts.append(self._layout(exercise.questions[at - 1], each, dice))
                self._confirm(at, each, problems[-1])
        if (sheet := (identity[0], text, *(problem.wording for problem in problems))) in self.seen:
            return 1  # a question may use only some of its inputs
        self.seen.add(sheet)
        for at, (question, each, layout) in enumerate(zip(exercise.questions, solved, layouts, strict=True)):
            if question.choices:
                form = display.model._form if display.model else None
                with at_key(f"question {at + 1}"):
                    own = options(
                        problems[at], form, each.mistakes, layout, self.tallies[at], Dice(self.seed, number, at, 0)
                    )
                problems[at] = replace(problems[at], choices=own)
        shown = frozenset(exercise.show)
        return Variant(
            exercise.title, number, self.seed, text, display.model, drawn.data, tuple(problems), blocks, shown
        )

    def _display(self, drawn: _Draw, model: Model | None, cells: list[list[Place]]) -> Display:
        exercise = self.exercise
        digits = _SPARE_DIGITS + max(3, *(exercise.marking_of(each).digits for each in exercise.questions))
        asked, labels = [place for own in cells for place in own], labels_of(cells, exercise.show, exercise.listed)
        listed, blank = exercise.listed, exercise.blank
        return Display(
            exercise.model, model, drawn.data, drawn.statistics, listed, asked, labels, blank, digits, exercise.axes
        )

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The coefficients that neither an equation nor the author's words can have shown."""
        exercise = self.exercise
        if exercise.model is None or "model" in exercise.show:
            return frozenset()
        drawn = {name for name, source in exercise.coefficients.items() if source.count > 1}
        return frozenset(exercise.form.free if exercise.data else drawn - self.mentions)

    def _solved(self, number: int, amounts: Mapping[str, Amount], display: Display) -> _Solved:
        if number in self.constants:
            return self.constants[number][0]
        exercise = self.exercise
        question, data = exercise.questions[number - 1], exercise.data
        kind, shows_rows = exercise.kind_of(question), not {"data", "file"}.isdisjoint(exercise.show)
        shown = {(name, ""): each for name, each in display.drawn.items()} | display.shown
        with _in_question(number):
            posed = Posed(question, display.model, amounts, shown, shows_rows, exercise.axes)
            solution = kind.solve(posed)
            found = _Solved(solution, posed, _values(solution, posed, exercise.places[number - 1]))
            is_simulated = data is not None and not (data.is_fixed or data.is_by_hand)
            if not kind.is_by_hand or is_simulated or not isinstance(solution.answer, Derivation):
                return found
            sources = [*exercise.coefficients.values(), *exercise.inputs.values(), *question.at.values()]
            varies = data.is_by_hand if data else any(source.count > 1 for source in sources)
            return replace(found, mistakes=_vetted(solution.answer, exercise.marking_of(question), is_random=varies))

    def _problem(
        self,
        number: int,
        solved: list[_Solved],
        amounts: Mapping[str, Amount],
        visible: Mapping[str, Amount],
        display: Display,
        cells: list[Place],
    ) -> Problem:
        exercise, solution = self.exercise, solved[number - 1].solution
        question, answers = exercise.questions[number - 1], [each.solution.answer for each in solved]
        told = {name for name in exercise.wording.mentioned(exercise.text) if amounts.get(name) == visible[name]}
        label = next((display.labels[cell] for cell in cells if cell in display.labels), None)
        hint = Hints(self.hidden, [each.values for each in solved], display.digits).of(
            number, solution, solved[number - 1].posed
        )
        ending = (solution.terms, hint, f" It is cell {label}." if label and question.ask != "line" else "")
        wording = _wording(exercise, question, replace(solution, terms=ending), {**visible, **amounts}, told)
        marking, unit = exercise.marking_of(question), getattr(solution.answer, "unit", None)
        marking = replace(marking, digits=choices.digits_to_ask(solution.answer, marking.digits))
        if marking.digits > display.digits and exercise.data and not solved[number - 1].posed.shows_rows:
            hint = f"Set digits = {marking.digits}, so that the sheet shows more."
            raise DataError("the limits are too close together for the digits of the sheet", hint=hint)
        right = (
            self.constants[number][1]
            if number in self.constants
            else choices.right_answer(solution.answer, marking.digits)
        )
        hides_unit = any(isinstance(each, Unit) and each == unit for each in answers)
        earlier = tuple(answers[: number - 1])
        return Problem(question.ask, wording, solution, right, marking, question.points, earlier, hides_unit=hides_unit)

    def _layout(self, question: Question, solved: _Solved, dice: Dice) -> tuple[int, int] | None:
        """In format 1, the number of options and the right one's place, which come from the variant's own dice."""
        answer, digits = solved.solution.answer, self.exercise.marking_of(question).digits
        if not question.choices or self.exercise.format > 1:
            return None
        if isinstance(answer, Unit):
            wrong = format_1.wrong_units(answer, self.exercise.form)
        elif isinstance(answer, Derivation) and solved.mistakes is not None:
            wrong = format_1.wrong_answers(answer._worked, solved.mistakes, digits)
        else:
            return None
        if not wrong and solved.mistakes:
            raise _UnsuitableError("choices: no mistake gives a distractor")
        if not wrong:
            return None
        left = list(range(wrong + 1))
        return wrong + 1, [left.pop(dice.below(len(left))) for _ in range(wrong + 1)].index(0)

    def _confirm(self, number: int, solved: _Solved, problem: Problem) -> None:
        if number in self.constants:
            return
        kind = self.exercise.kind_of(self.exercise.questions[number - 1])
        for steps in solved.solution.working:
            if doubt := self.confirmer.doubt(steps, solved.solution.given, is_quoted=kind is CATALOGUE):
                raise _UnsuitableError(f"the checker does not confirm {doubt}")
        if kind.is_constant:
            self.constants[number] = solved, problem.right


@contextmanager
def _refusing(key: str) -> Iterator[None]:
    with at_key(key):
        try:
            yield
        except ModelError as error:
            raise _UnsuitableError(f"{key}: {error.problem}") from None


def _values(solution: Solution, posed: Posed, place: Place | None) -> dict[Place, Fraction]:
    """The answer by its name, if it is one number. A line's are its coefficients."""
    answer, ask = solution.answer, posed.question.ask
    if ask == "line":
        return {("estimate", name): value_of(node) for name, node in posed.model._form.known}
    if not isinstance(answer, Derivation) or tree.names(answer._worked.answer):
        return {}
    if ask == "coefficient":
        place = "estimate", posed.question.coefficient(posed.model._form)
    elif solution.quantity is None or posed.question.about not in (None, "coefficient"):
        place = "derived", ask  # to read a slope or an effect off a table is what such a question tests
    return {place or (solution.quantity or ask, ""): value_of(answer._worked.answer)}


def _vetted(answer: Derivation, marking: Marking, *, is_random: bool) -> list[Mistake]:
    """The mistakes of an answer that is tidy, and that none of them gives."""
    result = answer._worked
    value = None if tree.names(result.answer) else evaluate(result.answer)
    if is_random and result.is_exact and isinstance(value, Fraction) and not numbers.is_short(value, TIDY):
        raise _UnsuitableError(f"the answer is no decimal of at most {TIDY} digits")
    mistakes = mistakes_of(result)
    if name := hidden_mistake(result, mistakes, marking.digits, marking.tolerance):
        raise _UnsuitableError(f"the mistake {name} gives the right answer")
    return mistakes


def _wording(
    exercise: Specification, question: Question, solution: Solution, amounts: Mapping[str, Amount], told: set[str]
) -> tuple[Cell | Markdown, ...]:
    """The author's words, with whatever they leave out that the student needs."""
    opening = [solution.setting] if solution.setting else []
    if not question.text:
        return ((solution.setting, " " * len(opening), solution.request, solution.terms),)
    with at_key("text"):
        *paragraphs, last = exercise.wording.filled(question.text, amounts)

    def stated(name: str) -> Cell:
        if name == "step":
            return "a step of ", amounts[name].cell()
        return amounts[name].cell(QUANTITIES[name].node if name in question.statistics else name)

    cells = [stated(name) for name in solution.needs if name not in told | exercise.wording.mentioned(question.text)]
    facts = (" Use ", joined(cells), ".") if cells else (" ", solution.request) if question.ask == "restriction" else ""
    if not isinstance(last, Markdown):
        return (*opening, *paragraphs, (last, facts, solution.terms))
    more = written((facts, solution.terms), "markdown").strip()
    return (*opening, Markdown(f"{last.source}\n\n{more}".strip()))


def _next_variant(drawer: _Drawer, number: int) -> Variant:
    dice, effort, data = Dice(drawer.seed, number), 0.0, drawer.exercise.data
    attempts = ATTEMPTS / max(1, data.n / _ROWS_TO_AN_ATTEMPT) if data else ATTEMPTS
    reasons: Counter[str] = Counter()
    errors: dict[str, ModelError] = {}
    while effort < attempts:
        try:
            found = drawer.variant(number, dice)
            if isinstance(found, Variant):
                return found
            effort += found
        except _UnsuitableError as error:
            effort += 1
            reasons[error.args[0]] += 1
            if error.args[1:]:
                errors[error.args[0]] = error.args[1]
    reason = reasons.most_common(1)[0][0] if reasons else ""
    if number > 1:
        problem = f"the ranges gave only {number - 1} different valid variant{'s' * (number > 2)}"
        raise DataError(f"{problem}; most often, {reason}" if reason else problem, hint="Widen them, or ask for fewer.")
    if reason in errors:
        raise errors[reason]
    raise DataError(f"the ranges allow no valid variant: {reason}", hint="Widen them, or change their steps.")


def batches(count: int) -> list[range]:
    """The numbers of so many variants. Each batch balances its choices alone, so another process may draw it."""
    if type(count) is not int or not 1 <= count <= MAX_VARIANTS:
        raise LimitError(f"the number of variants must be from 1 to {MAX_VARIANTS:,}")
    return [range(first, min(first + _BATCH, count + 1)) for first in range(1, count + 1, _BATCH)]


def variants(
    exercise: Specification, batch: range, seed: int, seen: set[object], progress: Callable[[int], None]
) -> list[Variant]:
    """One batch. It adds its draws to ``seen``, and repeats none that is there."""
    found: list[Variant] = []
    drawer = _Drawer(exercise, seed, seen)
    with warnings.catch_warnings(), printoptions(digits="default"):  # which draws are kept depends on what is printed
        # The author chose the inputs, and may mean to extrapolate.
        warnings.simplefilter("ignore", ExtrapolationWarning)
        for number in batch:
            found.append(_next_variant(drawer, number))
            progress(number)
    return found
