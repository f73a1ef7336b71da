"""The keys of an exercise, read and checked against each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from symreg.catalogue import quantities
from symreg.catalogue.measures import units_of_axes
from symreg.catalogue.quantities import QUANTITIES
from symreg.errors import DataError, LimitError, ModelError, UnitError, listing
from symreg.fitting import preparing
from symreg.fronts.model import Model
from symreg.model import terms
from symreg.model.form import Form
from symreg.model.reading.forms import read_form
from symreg.notation import printing, tree
from symreg.teaching.exercises.asking import kinds
from symreg.teaching.exercises.asking.of_catalogue import quantity_named
from symreg.teaching.exercises.asking.posed import Place, find_coefficient, variables
from symreg.teaching.exercises.displays import DISPLAYS, IN_A_ROW, IN_ANOVA
from symreg.teaching.exercises.questions import MARKING, READERS, Question, read_statistics, read_switch
from symreg.teaching.exercises.ranges import Input, Levels, Source, at_key, read_inputs, read_sources, read_table
from symreg.teaching.exercises.samples import BY_HAND, levels_in, read_data
from symreg.teaching.exercises.sheets import Marking
from symreg.teaching.exercises.wording import Wording, read_words

FORMATS = (1, 2)
MAX_QUESTIONS = 50
MOST_PRINTED = 40  # rows


class Specification:
    """All that is needed to draw a variant."""

    def __init__(
        self,
        model: str | Model | None = None,
        *,
        questions: Iterable[Question | Mapping[str, Any]],
        format: int = 1,
        title: str = "Worksheet",
        text: str = "",
        markdown: bool = False,
        family: str | None = None,
        units: Mapping[str, object] | None = None,
        indicators: Iterable[str] = (),
        coefficients: Mapping[str, object] | None = None,
        inputs: Mapping[str, object] | None = None,
        data: Mapping[str, object] | None = None,
        statistics: Mapping[str, object] | Iterable[str] | None = None,
        show: Iterable[str] | None = None,
        blank: Iterable[str] = (),
        digits: int = 3,
        tolerance: object = 0,
        require_unit: bool = True,
        follow_through: bool = False,
    ) -> None:
        if format not in FORMATS or isinstance(format, bool):
            raise DataError(
                f"format: this release reads formats {listing(map(str, FORMATS))}, but the file has {format!r}"
            )
        self.format = format
        with at_key("title"):
            self.title = " ".join(read_words(title).split()) or "Worksheet"
        with at_key("text"):
            self.text = read_words(text)
        with at_key("markdown"):
            self.wording = Wording(self._spelled, read_switch(markdown))
        marking: dict[str, Any] = {}
        for key, value in zip(MARKING, (digits, tolerance, require_unit, follow_through), strict=True):
            with at_key(key):
                marking[key] = READERS[key](value)
        self.marking, self.digits = Marking(**marking), digits
        ranges = read_sources({} if coefficients is None else coefficients, "coefficients")
        units = {} if units is None else units
        if model is None and (ranges or inputs or data or family or indicators):
            raise DataError("model: this key is missing", hint="Keys such as model must come before the first [table].")
        self.model = None if model is None else _read_model(model, units, indicators, ranges, data, family)
        with at_key("units"):
            self.axes = {} if self.model else units_of_axes(read_table(units))
        self.data = None if data is None else read_data(data, self.form)
        self.coefficients = self._coefficients(ranges) if self.model else {}
        self.inputs = self._inputs(read_inputs({} if inputs is None else inputs, "inputs"), "inputs")
        self.statistics = {} if self.data or statistics is None else read_statistics(statistics)
        self.listed = _names(statistics, "statistics") if self.data and statistics is not None else ()
        if isinstance(questions, str | Mapping) or not isinstance(questions, Iterable):
            raise DataError("questions: expected a list", hint="Head each question [[questions]], in double brackets.")
        self.questions = tuple(self._question(each, number) for number, each in enumerate(questions, 1))
        if not 1 <= len(self.questions) <= MAX_QUESTIONS:
            raise LimitError(f"questions: an exercise has from 1 to {MAX_QUESTIONS}")
        self.places = tuple(map(self._place, self.questions))
        self.blank = _names(blank, "blank")
        with at_key("show"):
            self.show = self._shown(show)
        for name in self.blank:
            if not (name in IN_A_ROW and "coefficients" in self.show) and not (
                name in IN_ANOVA and "anova" in self.show
            ):
                raise DataError(f"blank: no table that is shown has {name}")

    @property
    def form(self) -> Form:
        assert self.model is not None
        return self.model._form

    def kind_of(self, question: Question) -> kinds.Kind:
        return kinds.kind_of(question, has_model=self.model is not None, has_data=self.data is not None)

    def inputs_of(self, question: Question) -> tuple[str, ...]:
        return kinds.inputs_of(question, self.kind_of(question), self.model._form if self.model else None)

    def marking_of(self, question: Question) -> Marking:
        return replace(self.marking, **{key: own for key in MARKING if (own := getattr(question, key)) is not None})

    def variable(self, written: str) -> str:
        """The model's name for a variable or a factor."""
        return written if any(written == factor.name for factor in self.form.factors) else self.form.spelled(written)

    def _spelled(self, written: str) -> str:
        """The name that a placeholder stands for."""
        own = self.variable(written) if self.model else written
        drawn = {*self.statistics, *(name for question in self.questions for name in question.statistics)}
        if not drawn or (self.model and own in self.form.order):
            return own
        return name if (name := quantity_named(written)) in drawn else own

    def _coefficients(self, ranges: Mapping[str, Source]) -> dict[str, Source]:
        form, found = self.form, {}
        for key, source in ranges.items():
            with at_key(f"coefficients.{key}"):
                if source.unit is not None:
                    raise UnitError("a coefficient's unit follows from those of the variables, so it takes none")
                if (name := find_coefficient(form, key)) in found:
                    raise DataError(f"{name} is given twice")
                found[name] = source
        is_drawn = self.data is not None and self.data.draws_response
        if self.data is not None and found and not is_drawn:
            raise DataError("coefficients: they are fitted to the data, so they take ranges only with data.noise")
        if (found or is_drawn) and (missing := [name for name in form.free if name not in found]):
            term = terms.by_coefficient(form).get(missing[0]) if form.factors else None
            hint = f"It is the coefficient of {printing.text(term)}." if term else ""
            raise DataError(f"coefficients.{missing[0].replace('_', '')}: this key is missing", hint=hint)
        return {name: found[name] for name in form.coefficients if name in found}

    def _inputs(self, sources: Mapping[str, Input], key: str, allowed: Iterable[str] | None = None) -> dict[str, Input]:
        if not sources:
            return {}
        form, found = self.form, {}
        allowed = tuple(dict.fromkeys((*variables(form).values(), form.outcome) if allowed is None else allowed))
        for written, source in sources.items():
            with at_key(f"{key}.{written}"):
                if (name := self.variable(written)) not in allowed or name in found:
                    raise ModelError("it takes no value here", hint=f"The names that do are {listing(allowed)}.")
                factor = next((each for each in form.factors if each.name == name), None)
                if factor is None and isinstance(source, Levels):
                    raise DataError(
                        f"expected a number, but got {source[0]}", hint="Write it with no quotes, as in 2.5."
                    )
                for at in range(source.count) if factor else ():
                    factor.level(source[at])  # type: ignore[union-attr]
                if source.unit is not None:
                    if name not in form.units:
                        raise UnitError(f"the model has no unit for {name}", hint="Give it one in [units].")
                    source.unit.factor_to(form.units[name])
                found[name] = source
        return {name: found[name] for name in allowed if name in found}

    def _question(self, value: object, number: int) -> Question:
        with at_key(f"question {number}"):
            if not isinstance(value, Question):
                table = {key.lower(): each for key, each in read_table(value).items()}
                if "ask" not in table or "self" in table:
                    raise DataError("ask: this key is missing" if "ask" not in table else "there is no key self")
                value = Question(**table)
        if not (self.model or self.statistics or value.statistics):
            hint = "Give a model or [statistics]. Keys such as model must come before the first [table]."
            raise DataError("model: this key is missing", hint=hint)
        with at_key(f"question {number}"):
            value.require_keys_of(self.kind_of(value))
            self._inputs(value.at, "at", self.inputs_of(value))
            if not value.statistics and self.kind_of(value) is kinds.CATALOGUE and value.ask in self.statistics:
                hint = "Leave it out of [statistics], or give it in the statistics of the questions that need it."
                raise DataError(f"the sheet would show {value.ask}, which is the answer", hint=hint)
            if value.ask == "unit":
                with at_key("of"):
                    find_coefficient(self.form, value.of)
            return value

    def _place(self, question: Question) -> Place | None:
        """The cell of a table that holds a question's answer."""
        is_usual = question.alternative in (None, "two-sided") and not (question.against or question.given)
        if not self.data or not is_usual or question.about not in (None, "coefficient") or question.statistics:
            return None
        name = "estimate" if question.ask == "coefficient" else question.ask
        if name not in IN_A_ROW or (name == "p_value" and not (question.of or question.about or question.alternative)):
            return name, ""
        with at_key(f"question {self.questions.index(question) + 1}"):
            return name, question.coefficient(self.form)

    def _shown(self, show: object) -> tuple[str, ...]:
        """A fitted equation that the student must find is not given away."""
        rows = [] if self.data is None else ["data" if self.data.n <= BY_HAND else "file"]
        summary = ["statistics"] if self.statistics or self.listed else []
        if show is None:
            show = [*rows, *["model"] * (self.model is not None), *summary]
        if not isinstance(show, list | tuple):
            raise DataError('expected a list, such as ["model", "anova"]')
        names = list(dict.fromkeys(map(read_words, show)))
        possible = list(DISPLAYS) if self.data else [*(["model", "formula"] if self.model else []), *summary]
        if wrong := [name for name in names if name not in possible]:
            raise DataError(f"this exercise has no {wrong[0][:40]} to show", hint=f"It has {listing(possible)}.")
        if "data" in names and self.data and self.data.n > MOST_PRINTED:
            raise LimitError(f"a sheet prints at most {MOST_PRINTED} rows", hint='Show "file" instead.')
        asked = {question.ask for question in self.questions}
        if "model" in names and self.data and not asked.isdisjoint({"line", "coefficient", "intercept"}):
            names[names.index("model") : names.index("model") + 1] = [] if "line" in asked else ["formula"]
        return tuple(dict.fromkeys(names))


def _names(listed: object, key: str) -> tuple[str, ...]:
    """A list of the catalogue's quantities."""
    if not isinstance(listed, list | tuple):
        raise DataError(f'{key}: expected a list of quantities, such as ["sse", "sst"]')
    with at_key(key):
        names = tuple(quantities.named(read_words(each)) for each in listed)
        if unknown := [name for name in names if name not in QUANTITIES]:
            raise DataError(f"{unknown[0]} has several meanings", hint="Write sigma, s_x or critical.")
    return tuple(dict.fromkeys(names))


def _with_factors(formula: str, data: object, family: str | None) -> Model:
    """A formula's terms depend on the levels of its factors, so it is read against rows that hold each level."""
    levels = levels_in(data)
    size = max(map(len, levels.values()))
    columns: dict[str, list[object]] = {name: [at % 2 for at in range(size)] for name in read_table(data)}
    columns |= {name: [own[at % len(own)] for at in range(size)] for name, own in levels.items()}
    for name in tree.names(read_form(formula, {}, None, is_exercise=True).equation.response or tree.ONE):
        columns[name] = [at % 2 for at in range(size)]
    references: dict[object, object] = {name: own[0] for name, own in levels.items()}
    return Model._of(preparing.prepare(formula, preparing.Data(columns), {}, references, family=family)[0])


def _read_model(
    model: object, units: object, indicators: object, ranges: Mapping[str, Source], data: object, family: str | None
) -> Model:
    has_factors = data is not None and levels_in(data)
    with at_key("model"):
        if has_factors:
            if not isinstance(model, str) or "~" not in model:
                raise DataError("a factor needs a formula", hint='Write one such as "y ~ x + g".')
            model = _with_factors(model, data, family)
        elif family is not None:
            model = Model(model if isinstance(model, Model) else read_words(model), family=family)
        if not isinstance(model, Model):
            written = read_words(model)
            model = Model._of(read_form(written, {}, None, is_exercise=True))
            named = [name for name in ranges if model._form.spelled(name) in model._form.predictors]
            if "~" not in written and 0 < len(named) < len(model._form.predictors):  # a letter with a range, such as k
                model = Model._of(read_form(written, {}, [*model._form.free, *named], is_exercise=True))
    with at_key("units"):
        table = read_table(units)
    for name, unit in table.items():
        with at_key(f"units.{name}"):
            Model(model, units={name: unit})
    with at_key("units"):
        model = Model(model, units=table)
    with at_key("indicators"):
        if not isinstance(indicators, list | tuple):
            raise DataError('expected a list, such as ["D"]')
        named = [model._form.predictor(read_words(name)) for name in indicators]
    return Model._of(replace(model._form, indicators=tuple(dict.fromkeys([*model._form.indicators, *named]))))
