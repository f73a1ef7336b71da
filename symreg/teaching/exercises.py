"""An exercise: a model, the ranges of its numbers, and questions about it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from symreg.errors import DataError, LimitError, ModelError, UnitError, wrong_kind
from symreg.files import read_text
from symreg.model import Model, terms
from symreg.model.form import listing
from symreg.model.reading import read_form
from symreg.teaching import drawing
from symreg.teaching.questions import Question
from symreg.teaching.ranges import Source, at_key, read_sources, read_table
from symreg.teaching.samples import read_data
from symreg.teaching.variants import Variant
from symreg.teaching.wording import read_words

FORMAT = 1
MAX_BYTES, MAX_QUESTIONS, MAX_VARIANTS = 2**20, 50, 1000
_KEYS = (
    "format",
    "title",
    "text",
    "model",
    "units",
    "indicators",
    "coefficients",
    "inputs",
    "data",
    "digits",
    "questions",
)


class Exercise:
    """Its arguments are the keys of an exercise file.

    >>> from symreg import Question, Range
    >>> exercise = Exercise(
    ...     "y = b0 + b1 x", coefficients={"b0": 2, "b1": 3}, inputs={"x": 4}, questions=[Question("fitted_value")]
    ... )
    >>> exercise.variants(1)[0].problems[0].answer
    14
    """

    def __init__(
        self,
        model: str | Model,
        *,
        questions: Iterable[Question | Mapping[str, Any]],
        title: str = "Worksheet",
        text: str = "",
        units: Mapping[str, object] | None = None,
        indicators: Iterable[str] = (),
        coefficients: Mapping[str, object] | None = None,
        inputs: Mapping[str, object] | None = None,
        data: Mapping[str, object] | None = None,
        digits: int = 3,
    ) -> None:
        with at_key("title"):
            self.title = " ".join(read_words(title).split())
        with at_key("text"):
            self.text = read_words(text)
        if type(digits) is not int or not 1 <= digits <= 12:
            raise DataError(f"digits: expected a whole number from 1 to 12, without quotes, but got {digits}")
        self.digits = digits
        ranges = read_sources({} if coefficients is None else coefficients, "coefficients")
        self.model = _read_model(model, {} if units is None else units, indicators, ranges)
        self.data = None if data is None else read_data(data, self.model.form)
        self.coefficients = self._coefficients(ranges)
        self.inputs = self._inputs(read_sources({} if inputs is None else inputs, "inputs"), "inputs")
        if isinstance(questions, str | Mapping) or not isinstance(questions, Iterable):
            raise DataError("questions: expected a list", hint="Head each question [[questions]], in double brackets.")
        self.questions = tuple(self._question(each, number) for number, each in enumerate(questions, 1))
        if not 1 <= len(self.questions) <= MAX_QUESTIONS:
            raise LimitError(f"questions: an exercise has from 1 to {MAX_QUESTIONS}")

    def _coefficients(self, ranges: Mapping[str, Source]) -> dict[str, Source]:
        form, found = self.model.form, {}
        for key, source in ranges.items():
            with at_key(f"coefficients.{key}"):
                if source.unit is not None:
                    raise UnitError("a coefficient's unit follows from those of the variables, so it takes none")
                if (name := terms.find_coefficient(form, key)) in found:
                    raise DataError(f"{name} is given twice")
                found[name] = source
        has_noise = self.data is not None and self.data.noise is not None
        if self.data is not None and found and not has_noise:
            raise DataError("coefficients: they are fitted to the data, so they take ranges only with data.noise")
        if (found or has_noise) and (missing := [name for name in form.free if name not in found]):
            raise DataError(f"coefficients.{missing[0].replace('_', '')}: this key is missing")
        return {name: found[name] for name in form.coefficients if name in found}

    def _inputs(
        self, sources: Mapping[str, Source], key: str, allowed: Iterable[str] | None = None
    ) -> dict[str, Source]:
        form, found = self.model.form, {}
        allowed = (*form.predictors, form.outcome) if allowed is None else tuple(allowed)
        for written, source in sources.items():
            with at_key(f"{key}.{written}"):
                if (name := form.spelled(written)) not in allowed or name in found:
                    raise ModelError("it takes no value here", hint=f"The names that do are {listing(allowed)}.")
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
            self._inputs(value.at, "at", value.inputs(self.model.form))
            if value.ask == "unit":
                with at_key("of"):
                    terms.find_coefficient(self.model.form, value.of)
            return value

    @staticmethod
    def from_toml(text: str) -> Exercise:
        """Read an exercise file's text. Nothing in it is run."""
        if not isinstance(text, str):
            raise wrong_kind("the exercise", "text", text, "For a file, use Exercise.read().")
        try:
            document = tomllib.loads(text, parse_float=_decimal)
        except (ValueError, RecursionError) as error:
            hint = "Put text that holds a backslash in single quotes." if "\\" in str(error) else ""
            raise DataError(f"this is not valid TOML: {error}", hint=hint) from None
        table = read_table(document, _KEYS)
        if (version := table.pop("format", FORMAT)) != FORMAT:
            raise DataError(f"format: this release reads format {FORMAT}, but the file has {version!r}")
        for key in (key for key in ("model", "questions") if key not in table):
            raise DataError(
                f"{key}: this key is missing", hint="Keys such as model must come before the first [table]."
            )
        return Exercise(**table)

    @staticmethod
    def read(path: str | PathLike[str]) -> Exercise:
        """Read an exercise file."""
        if not isinstance(path, str | PathLike):
            raise wrong_kind("the path", "text or a Path", path)
        text = read_text(Path(path), MAX_BYTES)
        with at_key(str(path)):
            return Exercise.from_toml(text)

    def variants(
        self, count: int = 1, *, seed: int = 1, progress: Callable[[int, int], None] | None = None
    ) -> list[Variant]:
        """So many different variants. Asking for more with the same seed keeps the earlier ones."""
        if type(count) is not int or not 1 <= count <= MAX_VARIANTS:
            raise LimitError(f"the number of variants must be from 1 to {MAX_VARIANTS:,}")
        if type(seed) is not int:
            raise DataError(f"the seed must be a whole number, but got {seed!r}")
        if progress is not None and not callable(progress):
            raise wrong_kind("progress", "a function", progress)
        return drawing.variants(self, count, seed, progress)


def _decimal(text: str) -> Decimal | float:
    """A number with its digits as they are written. One with an exponent or without a value stays a float."""
    return Decimal(text) if re.fullmatch(r"[-+]?[\d_.]{1,40}", text) else float(text)


def _read_model(model: object, units: object, indicators: object, ranges: Mapping[str, Source]) -> Model:
    with at_key("model"):
        if not isinstance(model, Model):
            written = read_words(model)
            model = Model.of(read_form(written, {}, None, is_exercise=True))
            named = [name for name in ranges if model.form.spelled(name) in model.form.predictors]
            if "~" not in written and 0 < len(named) < len(model.form.predictors):  # a letter with a range, such as k
                model = Model.of(read_form(written, {}, [*model.form.free, *named], is_exercise=True))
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
        named = [model.form.predictor(read_words(name)) for name in indicators]
    return Model.of(replace(model.form, indicators=tuple(dict.fromkeys([*model.form.indicators, *named]))))
