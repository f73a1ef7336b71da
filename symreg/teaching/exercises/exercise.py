"""An exercise: a model, the ranges of its numbers, and questions about it."""

from __future__ import annotations

import inspect
import re
import tomllib
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from os import PathLike
from pathlib import Path

from symreg.errors import DataError, wrong_kind
from symreg.files import read_text
from symreg.teaching.exercises import drawing
from symreg.teaching.exercises.ranges import at_key, read_table
from symreg.teaching.exercises.specification import Specification
from symreg.teaching.exercises.variants import Variant

MAX_BYTES = 2**20
_KEYS = tuple(inspect.signature(Specification).parameters)


class Exercise(Specification):
    """Its arguments are the keys of an exercise file.

    >>> from symreg import Question, Range
    >>> exercise = Exercise(
    ...     "y = b0 + b1 x", coefficients={"b0": 2, "b1": 3}, inputs={"x": 4}, questions=[Question("fitted_value")]
    ... )
    >>> exercise.variants(1)[0].problems[0].answer
    14
    """

    @staticmethod
    def from_toml(text: str) -> Exercise:
        """Read an exercise file's text. Nothing in it is run."""
        if not isinstance(text, str):
            raise wrong_kind("the exercise", "text", text, "For a file, use Exercise.read().")
        try:
            document = tomllib.loads(text, parse_float=_decimal)
        except (ValueError, RecursionError) as error:
            raise DataError(f"this is not valid TOML: {error}", hint=_likely_cause(text, str(error))) from None
        if not document:
            raise DataError("the exercise is empty", hint="It needs a model and [[questions]].")
        table = read_table(document, _KEYS)
        if "questions" not in table:
            key = "questions" if table.keys() & {"model", "statistics"} else "model"
            hint = "Keys such as model must come before the first [table]."
            raise DataError(f"{key}: this key is missing", hint=hint)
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
        batches = drawing.batches(count)
        if type(seed) is not int:
            raise DataError(f"the seed must be a whole number, but got {seed!r}")
        if progress is not None and not callable(progress):
            raise wrong_kind("progress", "a function", progress)
        seen: set[object] = set()

        def report(number: int) -> None:
            if progress:
                progress(number, count)

        return [variant for batch in batches for variant in drawing.variants(self, batch, seed, seen, report)]


def _likely_cause(text: str, message: str) -> str:
    """Word processors put in curly quotes and non-breaking spaces, which look like those that TOML needs."""
    if place := re.search(r"line (\d+), column (\d+)", message):
        sign = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not sign.isascii():
            return f"The sign there is {unicodedata.name(sign, 'unknown').lower()}. Use plain quotes and spaces."
    return "Put text that holds a backslash in single quotes." if "\\" in message else ""


def _decimal(text: str) -> Decimal | float:
    """A number with its digits as they are written. One with an exponent or without a value stays a float."""
    return Decimal(text) if re.fullmatch(r"[-+]?[\d_.]{1,40}", text) else float(text)
