"""What a sheet shows of its model and data: equations, rows, statistics, tables with blanks, and plots."""

from __future__ import annotations

import string
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from symreg.catalogue import distributions
from symreg.catalogue.measures import Measures
from symreg.catalogue.quantities import QUANTITIES
from symreg.catalogue.settings import Choices, Posed
from symreg.errors import DataError, ModelError
from symreg.fronts.catalogue import work_out
from symreg.fronts.fit import Fit
from symreg.fronts.model import Model
from symreg.model import coefficient_units, terms
from symreg.notation import numbers, tree
from symreg.teaching.exercises.asking.of_catalogue import axes_of, in_words, statistics_of
from symreg.teaching.exercises.asking.posed import Place, is_same
from symreg.teaching.exercises.blocks import Block, DataFile, Plot
from symreg.teaching.exercises.samples import BY_HAND, Columns, as_text, observed
from symreg.teaching.exercises.wording import Amount, joined
from symreg.units import Unit
from symreg.working import display
from symreg.working.documents import Paragraph
from symreg.working.grids import Cell, Grid, in_brackets

_ANOVA = (
    ("regression", "k", "ss_regression", "ms_regression", "F", "p_value"),
    ("residual", "df", "sse", "mse", "", ""),
    ("total", "df_total", "sst", "", "", ""),
)
_A_FIT = Posed({"sse", "n"}, {"mse"}, Choices()).setting()
_NAMES_IN_TABLES = {  # of quantities that the catalogue has under two names
    "slope": "estimate",
    "intercept": "estimate",
    "se_slope": "standard_error",
    "se_intercept": "standard_error",
    "syy": "sst",
}
IN_A_ROW = ("estimate", "standard_error", "t", "z", "p_value")
IN_ANOVA = tuple(name for row in _ANOVA for name in row[1:] if name)


@dataclass
class Display:
    """Sets one variant's displays, and records in ``shown`` each statistic as the student reads it.

    The cells that are ``asked`` for hold their ``labels``, and those of the quantities in ``blank`` a '?'.
    ``printed`` has the unrounded value of every other cell.
    """

    general: Model | None  # with its coefficients free
    model: Model | None
    data: Columns | None
    drawn: Mapping[str, Amount]
    listed: Sequence[str]
    asked: Sequence[Place]
    labels: Mapping[Place, str]
    blank: Collection[str]
    digits: int
    axes: Mapping[str, Unit]  # the units of x and y, where there is no model
    shown: dict[Place, Amount] = field(default_factory=dict)
    printed: dict[Place, Fraction] = field(default_factory=dict)

    @property
    def fit(self) -> Fit:
        assert isinstance(self.model, Fit)
        return self.model

    def _cell(self, place: Place, value: Fraction, unit: Unit | None = None) -> Cell:
        if place in self.labels:
            return self.labels[place]
        if place[0] in self.blank:
            return "?"
        self.printed[place] = value
        if place[0] == "p_value":
            return distributions.p_in_a_table(float(value))
        places = max(0, numbers.significant_places(value, self.digits))
        self.shown[place] = Amount(rounded := numbers.round_half_away(value, places), unit)
        return tree.number(value) if rounded == value else display.rounded_number(value, places)

    def cells_with(self, answers: Mapping[Place, Fraction]) -> list[Place]:
        """The cells that print some answers under any name, as a line's two tables both print its p value."""

        def kind(place: Place) -> str:
            return _NAMES_IN_TABLES.get(place[0], place[0])

        return [
            cell
            for cell, printed in self.printed.items()
            if any(kind(cell) == kind(place) and is_same(printed, value) for place, value in answers.items())
        ]

    def equation(self) -> Iterator[Block]:
        assert self.model is not None
        yield self.model._equation

    def formula(self) -> Iterator[Block]:
        assert self.general is not None
        yield self.general._equation

    def rows(self) -> Iterator[Block]:
        """A few rows run across the page, and more run down it."""
        assert self.data is not None
        columns: list[list[Cell]] = [
            [tree.Name(name), *(each if isinstance(each, str) else tree.number(each) for each in column)]
            for name, column in self.data.items()
        ]
        if self.fit.n <= BY_HAND:
            yield Grid(columns[0], columns[1:], "l" + "r" * self.fit.n)
        else:
            header, *rows = zip(*columns, strict=True)
            yield Grid(header, rows, "r" * len(header))

    def file(self) -> Iterator[Block]:
        assert self.data is not None
        columns = (map(as_text, column) for column in self.data.values())
        yield DataFile(tuple(self.data), tuple(zip(*columns, strict=True)))

    def statistics(self) -> Iterator[Block]:
        rows: list[list[Cell]] = []
        for name, amount in self.drawn.items():
            self.shown[name, ""] = amount
            rows.append([QUANTITIES[name].node, in_words(name), amount.cell()])
        known = statistics_of(self.fit) if self.data else {}
        measures = Measures.of(_A_FIT, {}, axes_of(self.fit)) if self.data else Measures(_A_FIT)
        for name in self.listed or [name for name in known if (name, "") not in self.asked]:
            if name in known:
                value, unit = known[name], measures.unit(name)
            else:
                result = work_out(name, known, units=axes_of(self.fit))._worked
                value, unit = display.value_of(result.answer), result.unit
            rows.append([QUANTITIES[name].node, (in_words(name), in_brackets(unit)), self._cell((name, ""), value)])
        yield Grid(["statistic", "meaning", "value"], rows, "llr")

    def coefficients(self) -> Iterator[Block]:
        form, estimates = self.fit._form, self.fit._fitted.estimates
        own, units, rows = terms.by_coefficient(form.on_link_scale), coefficient_units.of(form), []
        for name in estimates.names:
            value, variance = display.value_of(form.values[name]), estimates.covariance_of(name, name)
            if not variance:
                raise ModelError("the standard error is 0, so there is no t or p value")
            error = display.value_of(tree.Function("sqrt", (tree.number(variance),)))
            p = 2 * distributions.upper_tail_of_t(abs(value / error), estimates.require_df())
            cells = [
                self._cell(("estimate", name), value, units.get(name)),
                self._cell(("standard_error", name), error, units.get(name)),
                self._cell((estimates.letter, name), value / error),
                self._cell(("p_value", name), Fraction(p)),
            ]
            rows.append(["intercept" if own[name] == tree.ONE else own[name], *cells])
        yield Grid(["term", "estimate", "standard error", estimates.letter, "p"], rows, "lrrrr")
        if tree.ONE in own.values():
            self.shown |= {("n", ""): Amount(Fraction(self.fit.n)), ("k", ""): Amount(Fraction(len(rows) - 1))}
        yield Paragraph(f"The fit is to {self.fit.n:,} rows.")

    def anova(self) -> Iterator[Block]:
        statistics_of(self.fit)  # which requires an intercept
        sums = self.fit._fitted.require_sums()
        if not (sums.df and sums.sse and sums.k):
            raise ModelError("the fit has no F test")
        explained, mse = sums.sst - sums.sse, sums.sse / sums.df
        ratio = explained / sums.k / mse
        values: dict[str, Fraction | int] = {
            "k": sums.k,
            "ss_regression": explained,
            "ms_regression": explained / sums.k,
            "F": ratio,
        }
        values |= {"p_value": Fraction(distributions.upper_tail_of_f(ratio, sums.k, sums.df))}
        values |= {"df": sums.df, "sse": sums.sse, "mse": mse, "df_total": sums.n - 1, "sst": sums.sst}
        rows = [
            [source, *(name and self._cell((name, ""), Fraction(values[name])) for name in names)]
            for source, *names in _ANOVA
        ]
        squares = "sum of squares" + in_brackets(self.fit._fitted.squared_unit)
        yield Grid(["source", "df", squares, "mean square", "F", "p"], rows, "lrrrrr")

    def plot(self) -> Iterator[Block]:
        assert self.data is not None
        form = self.fit._form
        x = next((name for name in form.predictors if name in self.data), None)
        if x is None:
            raise DataError("show: a plot needs a predictor that is a number")
        y = observed(form)
        x_label, y_label = (name + in_brackets(form.units.get(name)) for name in (x, y))
        yield Plot(
            "scatter", f"A scatter plot of {y} against {x}", x_label, y_label, _points(self.data[x], self.data[y])
        )

    def residual_plot(self) -> Iterator[Block]:
        points = _points(np.asarray(self.fit.fitted()), np.asarray(self.fit.residuals))
        unit = in_brackets(self.fit._form.response_unit)
        zero = ((min(points)[0], 0.0), (max(points)[0], 0.0))
        yield Plot(
            "residuals",
            "The residuals against the fitted values",
            f"fitted value{unit}",
            f"residual{unit}",
            points,
            zero,
        )

    def notes(self) -> Iterator[Block]:
        """What a reader needs to know of the variables."""
        if self.model is None:
            units = [(tree.Name(axis), f" is in {unit}") for axis, unit in self.axes.items()]
            yield from [Paragraph(("Here ", joined(units), "."))] if units else []
            return
        form = self.model._form
        facts: list[Cell] = [
            (tree.Name(name), f" is in {form.units[name]}")
            for name in (*form.measured, *form.predictors)
            if str(form.units.get(name, ""))
        ]
        if form.family and form.family.name == "binomial":
            facts.append((tree.Name(form.outcome), " is the probability that ", form.family.observed, " is 1"))
        logs = (part for part in tree.walk(self.model._equation) if isinstance(part, tree.Function))
        sentences: list[Cell] = [("Here ", joined(facts), ".")] if facts else []
        sentences += [("The reference level of ", tree.Name(own.name), f" is {own.reference}.") for own in form.factors]
        sentences += ["Logarithms are natural."] * any(part.name == "log" and len(part.arguments) == 1 for part in logs)
        if sentences:
            yield Paragraph(tuple(piece for sentence in sentences for piece in (" ", sentence))[1:])


def _points(xs: Iterable[Any], ys: Iterable[Any]) -> tuple[tuple[float, float], ...]:
    return tuple((float(f"{float(x):.6g}"), float(f"{float(y):.6g}")) for x, y in zip(xs, ys, strict=True))


def labels_of(asked: Sequence[Sequence[Place]], show: Collection[str], listed: Collection[str]) -> dict[Place, str]:
    """A letter for the cells that each question asks for, in the order of the questions."""
    in_tables = [*(IN_ANOVA if "anova" in show else ()), *(listed if "statistics" in show else ())]
    labels: dict[Place, str] = {}
    for own in asked:
        cells = [(name, of) for name, of in own if ("coefficients" in show if of else name in in_tables)]
        new = f"({string.ascii_letters.swapcase()[len(set(labels.values()))]})"
        label = next((labels[cell] for cell in cells if cell in labels), new)
        labels = dict.fromkeys(cells, label) | labels
    return labels


DISPLAYS: dict[str, Callable[[Display], Iterator[Block]]] = {
    "model": Display.equation,
    "formula": Display.formula,
    "statistics": Display.statistics,
    "data": Display.rows,
    "file": Display.file,
    "coefficients": Display.coefficients,
    "anova": Display.anova,
    "plot": Display.plot,
    "residual_plot": Display.residual_plot,
}
