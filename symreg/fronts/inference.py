"""Tests and limits, as a user meets them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from symreg.catalogue import distributions
from symreg.errors import ModelError
from symreg.model.estimates import LARGE_SAMPLE
from symreg.notation import printing, tree
from symreg.working.answer import Answer, Markdown
from symreg.working.grids import Cell, written
from symreg.working.steps import Step, Steps, latex_of, markdown_of

_Answer = TypeVar("_Answer", bound=Answer)


class _HasSteps(ABC):
    @property
    @abstractmethod
    def steps(self) -> Steps: ...

    def latex(self) -> str:
        """The worked steps, as an aligned block without delimiters."""
        return latex_of(self.steps)

    def markdown(self) -> str:
        """The worked steps, as display maths."""
        return markdown_of(self.steps)

    def _repr_markdown_(self) -> str:
        return self.markdown()


@dataclass(frozen=True, repr=False)
class Limits(_HasSteps, Generic[_Answer]):
    """The two ends of an interval. It unpacks as ``low, high``."""

    low: _Answer
    high: _Answer
    _margin: _Answer | None
    _both: _Answer

    @property
    def margin(self) -> _Answer:
        if self._margin is None:
            raise ModelError("these limits are not symmetric, so they have no margin", hint="Use .low and .high.")
        return self._margin

    @property
    def steps(self) -> Steps:
        return self._both.steps

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self._both.assumptions

    def round(self, places: int = 0) -> Limits[_Answer]:
        """The same limits, with each end shown to so many decimal places."""
        margin = None if self._margin is None else self._margin.round(places)
        return Limits(self.low.round(places), self.high.round(places), margin, self._both)

    def _in_words(self) -> Cell:
        return self.low._worked.shown.right, " to ", self.high._worked.shown.shown

    def inline(self) -> Markdown:
        """The two ends with their unit, as Markdown for the middle of a sentence."""
        return Markdown(written(self._in_words(), "markdown"))

    def __iter__(self) -> Iterator[_Answer]:
        return iter((self.low, self.high))

    def __format__(self, spec: str) -> str:
        return f"{self.low:{spec}} to {self.high:{spec}}" if spec else repr(self)

    def __repr__(self) -> str:
        is_rounded = any(end._worked.shown.sign == "≈" for end in self)
        return ("≈ " if is_rounded else "") + written(self._in_words(), "text")


@dataclass(frozen=True, repr=False)
class Test(_HasSteps, Generic[_Answer]):
    """A t, F or chi-squared test. In ``df``, None stands for infinity, as in a z test."""

    statistic: _Answer
    df: int | tuple[int, int | None] | None
    p_value: float
    _last_step: Step
    _is_chi_squared: bool = False

    @property
    def steps(self) -> Steps:
        return Steps((*self.statistic.steps, self._last_step))

    @property
    def assumptions(self) -> tuple[str, ...]:
        own = self.statistic.assumptions
        return (
            own
            if LARGE_SAMPLE in own
            else tuple(dict.fromkeys((*own, "the errors are normal, or the sample is large")))
        )

    def round(self, places: int = 0) -> Test[_Answer]:
        """The same test, with its statistic shown to so many decimal places."""
        return replace(self, statistic=self.statistic.round(places))

    def __format__(self, spec: str) -> str:
        return format(self.statistic, spec) if spec else repr(self)

    def _named(self) -> tree.Node:
        """Such as t(23), F(2, 20), χ²(2) and z."""
        if self.df is None:
            return tree.Name("z")
        counts = self.df if isinstance(self.df, tuple) else (self.df,)
        own = tuple(tree.Constant("infinity") if df is None else tree.number(df) for df in counts)
        if self._is_chi_squared:
            return tree.Product((tree.Power(tree.Name("chi"), tree.TWO), tree.Group(own[0])))
        return tree.Call("F" if isinstance(self.df, tuple) else "t", own)

    def inline(self) -> Markdown:
        """The statistic and the p value, as Markdown for the middle of a sentence."""
        shown = self.statistic._worked.shown
        statistic = tree.Comparison((self._named(), shown.right), (shown.sign,))
        sign, p = distributions.p_in_a_sentence(self.p_value)
        return Markdown(written((statistic, ", ", tree.Comparison((tree.Name("p"), p), (sign,))), "markdown"))

    def __repr__(self) -> str:
        shown, p = self.statistic._worked.shown, distributions.p_text(self.p_value)
        statistic = f"{printing.text(self._named())} {shown.sign} {printing.text(shown.right)}"
        return f"{statistic}, p {p if p[0] == '<' else '≈ ' + p}"
