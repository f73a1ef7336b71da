"""A model's log-likelihood, score and information, as a user meets them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.derive.results.result import Result
from symreg.errors import LimitError, ModelError
from symreg.fronts.derivation import Derivation
from symreg.model import terms
from symreg.model.form import Form
from symreg.theory.likelihoods import Likelihood, Total
from symreg.theory.likelihoods_on_data import LikelihoodData
from symreg.working.grids import Cell, Grid, Rendered
from symreg.working.inputs import keywords
from symreg.working.steps import Steps, latex_of, markdown_of

MAX_COEFFICIENTS = 40  # of an information matrix


@dataclass(frozen=True, eq=False, repr=False)
class SumOverRows(Derivation):
    """A formula for any n observations. Its ``expr`` is in the data and the coefficients alone."""

    _likelihood: Likelihood
    _total: Total

    @staticmethod
    def _of(likelihood: Likelihood, total: Total) -> SumOverRows:
        steps = tuple(step for chain in total.chains for step in chain)
        expr = likelihood.in_sympy(total)
        result = Result(steps, total.unit, likelihood.form, in_sympy=expr, assumptions=total.assumptions)
        return SumOverRows(result, likelihood, total)

    def at(self, data: Any = None, values: Any = None, /, **named: object) -> Derivation:  # type: ignore[override]
        """The value on data, which are given as to ``fit``. Parameters that get no value stay symbols."""
        return Derivation(_sample(self._likelihood, data, values, named).evaluated(self._total))


def _sample(likelihood: Likelihood, data: Any, values: Any, named: Mapping[str, object]) -> LikelihoodData:
    """Columns may come by keyword, and the parameters' values with the columns in one mapping."""
    is_table = data is not None and not isinstance(data, Mapping)
    given = keywords(None if is_table else data, {}) | keywords(values, named)
    columns = (
        {} if is_table else {name: own for name, own in given.items() if np.iterable(own) and not isinstance(own, str)}
    )
    if not (is_table or columns):
        example = ", ".join(f"{name!r}: [...]" for name in likelihood.variables)
        raise ModelError("a likelihood is evaluated on data", hint=f"Write at({{{example}}}, ...).")
    parameters = {name: value for name, value in given.items() if name not in columns}
    return LikelihoodData.of(likelihood, data if is_table else columns, parameters)


@dataclass(frozen=True, eq=False, repr=False)
class ByCoefficient(Rendered, Mapping[Any, Derivation]):
    """A score, with an entry for each coefficient, or an information matrix, with one for each pair.

    A coefficient is given by its name, its term or its position.
    """

    _likelihood: Likelihood
    _order: int  # of the derivatives
    _heading: str
    _total: Callable[..., Total]
    _sample: LikelihoodData | None = None

    def _entry(self, key: tuple[str, ...]) -> Derivation:
        total = self._total(*key)
        return Derivation(self._sample.evaluated(total)) if self._sample else SumOverRows._of(self._likelihood, total)

    @property
    def _names(self) -> tuple[str, ...]:
        return self._likelihood.form.free

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Derivation]:
        """The matrix is symmetric, so this holds its upper triangle."""
        return {key: self._entry(key) for key in combinations_with_replacement(self._names, self._order)}

    def _name(self, key: object) -> str:
        if isinstance(key, int) and -len(self._names) <= key < len(self._names):
            return self._names[key]
        name = terms.find_coefficient(self._likelihood.form, key)
        if name not in self._names:
            raise ModelError(f"{name} has a value, so the likelihood is no function of it")
        return name

    def __getitem__(self, key: object) -> Derivation:
        parts = key if isinstance(key, tuple) else (key,)
        if len(parts) != self._order:
            example = ", ".join(map(repr, self._names[-1:] * self._order))
            raise ModelError("a score has one index, and an information matrix two", hint=f"Write [{example}].")
        return self._entries[tuple(sorted(map(self._name, parts), key=self._names.index))]

    def __contains__(self, key: object) -> bool:
        try:
            return self[key] is not None
        except ModelError:
            return False

    def __iter__(self) -> Iterator[Any]:
        return (key for row in self._keys for key in row)

    def __len__(self) -> int:
        return int(len(self._names) ** self._order)

    @property
    def _keys(self) -> list[list[Any]]:
        return [[name] if self._order == 1 else [(name, other) for other in self._names] for name in self._names]

    @cached_property
    def expr(self) -> sympy.ImmutableMatrix:
        """A column for a score, and a square matrix for an information."""
        return sympy.ImmutableMatrix([[self[key].expr for key in row] for row in self._keys])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        floats = np.array([[float(self[key]) for key in row] for row in self._keys], dtype=dtype)
        return floats[:, 0] if self._order == 1 else floats

    @property
    def assumptions(self) -> tuple[str, ...]:
        return next(iter(self._entries.values())).assumptions

    @cached_property
    def steps(self) -> Steps:
        """The working of all the entries, with what they share written once."""
        if self._sample is not None:
            return Steps(step for entry in self._entries.values() for step in entry.steps)
        chains = dict.fromkeys(chain for key in self._entries for chain in self._total(*key).chains)
        return Steps(step for chain in chains for step in chain)

    def at(self, data: Any = None, values: Any = None, /, **named: object) -> ByCoefficient:
        """The entries on data, which are given as to ``fit``. ``numpy.asarray`` makes floats of them."""
        if self._sample is not None:
            raise ModelError("this is already evaluated on data", hint="Give all the values in one call of at().")
        return replace(self, _sample=_sample(self._likelihood, data, values, named))._worked_out()

    def _worked_out(self) -> ByCoefficient:
        """Itself, once any error in an entry has been raised."""
        assert self._entries
        return self

    def render(self, format: str) -> str:
        if format != "text":
            return {"markdown": markdown_of, "latex": latex_of}[format](self.steps)
        rows: list[list[Cell]] = [[", ".join(key), repr(entry)] for key, entry in self._entries.items()]
        return Grid(["", self._heading], rows, "ll").render(format)

    def _sympy_(self) -> sympy.ImmutableMatrix:
        return self.expr


def log_likelihood(form: Form) -> SumOverRows:
    likelihood = Likelihood.of(form)
    return SumOverRows._of(likelihood, likelihood.log_likelihood())


def score(form: Form) -> ByCoefficient:
    likelihood = Likelihood.of(form)
    return ByCoefficient(likelihood, 1, "score", likelihood.score)._worked_out()


def information(form: Form, *, observed: bool) -> ByCoefficient:
    likelihood = Likelihood.of(form)
    if len(likelihood.form.free) > MAX_COEFFICIENTS:
        raise LimitError(f"an information matrix is limited to {MAX_COEFFICIENTS} coefficients")
    heading = "observed information" if observed else "expected information"
    return ByCoefficient(likelihood, 2, heading, partial(likelihood.information, observed=observed))._worked_out()
