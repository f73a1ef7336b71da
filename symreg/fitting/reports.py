"""A fit's summary, its analysis of variance, and its working."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

import sympy

from symreg.errors import ModelError
from symreg.fitting import inference, lines
from symreg.fitting.inference import FTest
from symreg.model import display, terms, values
from symreg.model.derivation import Derivation
from symreg.model.documents import Block, Document, Heading, Paragraph
from symreg.model.form import Form
from symreg.model.grids import Cell, Grid, Rendered
from symreg.model.steps import Rule, Step, Steps
from symreg.model.tables import in_brackets
from symreg.notation import tree
from symreg.notation.from_sympy import numeral

if TYPE_CHECKING:
    from symreg.fitting.fit import Fit

_MAX_SHOWN_TERMS = 8


def _cell(derivation: Derivation) -> Cell:
    return derivation.shown.right


def _test_cells(test: FTest | None) -> list[Cell]:
    return [_cell(test.statistic), inference.p_text(test.p_value)] if test else ["", ""]


def summary(fit: Fit) -> Document:
    form = fit.form
    own, rows, note = terms.by_coefficient(form), [], ""
    for name in fit.estimates.names:
        estimate = fit.coefficient(name)
        row: list[Cell] = [tree.Name(name), own.get(name, ""), _cell(estimate)]
        try:
            row.append(_cell(estimate.standard_error))
            row += [
                display.rounded_number(display.value_of(estimate.t_value.answer), digits=4),
                inference.p_text(estimate.p_value),
            ]
        except ModelError as error:
            note = error.problem
        rows.append([*row, *[""] * (6 - len(row)), "unknown" if estimate.unit is None else str(estimate.unit)])
    header = ["coefficient", "term", "estimate", "standard error", "t", "p", "unit"]
    kept = [at for at in range(7) if any(row[at] not in ("", "unknown") for row in rows)]
    grid = Grid(
        [header[at] for at in kept], [[row[at] for at in kept] for row in rows], "".join("llrrrrl"[at] for at in kept)
    )
    blocks: list[Block] = [fit.equation, grid, *([Paragraph(f"{note[0].upper()}{note[1:]}.")] if note else [])]
    return Document([*blocks, *_measures(fit)])


def _measures(fit: Fit) -> Iterator[Block]:
    if fit.sample is not None:
        rows: list[list[Cell]] = [["rows", f"{fit.n:,}"]]
        rows += [["rows dropped for missing values", f"{len(fit.dropped_rows):,}"]] if fit.dropped_rows else []
        rows.append(["residual degrees of freedom", f"{fit.sample.df:,}"])
        square = tree.Power(tree.Name("R"), tree.TWO)
        titles: dict[str, Cell] = {"sse": "SSE", "sigma": "residual standard error", "r_squared": square}
        for attribute, title in (titles | {"adjusted_r_squared": ("adjusted ", square)}).items():
            try:
                measure = getattr(fit, attribute)
            except ModelError:
                continue
            rows.append([(title, in_brackets(measure.unit)), _cell(measure)])
        yield Grid(["measure", "value"], rows, "lr")
        if not fit.sample.has_constant:
            yield Paragraph("The model has no constant, so the total sum of squares is taken about zero.")
    for factor in fit.form.factors:
        yield Paragraph(f"The reference level of {factor.name} is {factor.reference}.")
    if not fit.estimates.is_exact:
        yield Paragraph(
            "These results are approximate: they rest on numbers that were computed or printed to a limited precision."
        )


@dataclass(frozen=True)
class Line:
    """One source of variation."""

    source: Cell
    df: int
    sum_of_squares: sympy.Expr
    test: FTest | None = None

    @property
    def mean_square(self) -> sympy.Expr | None:
        return self.sum_of_squares / self.df if self.df else None


@dataclass(frozen=True, repr=False)
class Anova(Rendered):
    """``terms`` splits the regression's sum of squares among the terms, in the order in which they enter.

    Without an intercept they start from zero, as in R. Those of y ~ 0 + g + x then hold the mean too, so are hidden.
    """

    regression: Line
    residual: Line
    total: Line
    terms: tuple[Line, ...]
    form: Form

    def render(self, format: str) -> str:
        def cell(value: sympy.Expr | None) -> Cell:
            return "" if value is None else display.displayed(numeral(Fraction(str(value))), exact=self.form.is_exact)

        is_split = len(self.terms) > 1 and sum(line.df for line in self.terms) == self.regression.df
        shown = (self.regression, *(self.terms if is_split else ()), self.residual, self.total)
        rows = [
            [
                line.source,
                str(line.df),
                cell(line.sum_of_squares),
                cell(None if line is self.total else line.mean_square),
                *_test_cells(line.test),
            ]
            for line in shown
        ]
        unit = self.form.response_unit
        header = ["source", "df", "sum of squares" + in_brackets(unit and unit**2), "mean square", "F", "p"]
        return Grid(header, rows, "lrrrrr").render(format)


def anova(fit: Fit) -> Anova:
    form, sample = fit.form, fit.data

    def line(source: Cell, df: int, squares: Fraction, *, tested: bool = False) -> Line:
        test = (
            inference.by_sums(form, sample.sse + squares, sample, df)
            if tested and df and sample.df and sample.sse
            else None
        )
        return Line(
            source, df, sympy.Rational(squares) if form.is_exact else sympy.Float(sympy.Rational(squares), 15), test
        )

    return Anova(
        line("regression", len(sample.terms) - sample.has_constant, sample.sst - sample.sse, tested=True),
        line("residual", sample.df, sample.sse),
        line("total", sample.n - sample.has_constant, sample.sst),
        tuple(line(("  ", each.label), each.df, each.sum_of_squares, tested=True) for each in sample.effects),
        form,
    )


def working(fit: Fit) -> Document:
    form, sample = fit.form, fit.data
    if lines.is_line(sample):
        line = lines.Line(form, sample)
        stages = {
            "Means": line.means(),
            "Sums of squares and products": (line.sxx(), line.sxy()),
            "Slope and intercept": (line.slope(), line.intercept()),
        }
        shown: list[Block] = []
        if not line.has_plain_names:
            shown.append(
                Paragraph(
                    (
                        "In these sums ",
                        tree.Name("x"),
                        " stands for ",
                        line.node(line.x),
                        ", and ",
                        tree.Name("y"),
                        " for ",
                        line.node(line.y),
                        ".",
                    )
                )
            )
        for title, parts in stages.items():
            shown += [Heading(title), Steps(step for part in parts for step in part.steps)]
        return Document(shown)
    blocks: list[Block] = []
    if len(sample.terms) <= _MAX_SHOWN_TERMS:
        blocks += [
            Heading("Design matrix"),
            values.design(form, sample.rows).grid(),
            Heading("Normal equations"),
            _normal_equations(fit),
        ]
    else:
        count = len(sample.terms)
        blocks += [
            Heading("Normal equations"),
            Paragraph(f"There are {count} equations in {count} coefficients, too many to print."),
        ]
    solution = (replace(fit.coefficient(name).shown, left=tree.Name(name)) for name in fit.estimates.names)
    return Document([*blocks, Heading("Solution"), Steps(solution)])


def _normal_equations(fit: Fit) -> Steps:
    """X'X b = X'y, one row for each term."""
    products, count = fit.data.products, len(fit.data.terms)

    def shown(value: Fraction) -> tree.Node:
        return display.displayed(numeral(value), exact=products.is_exact, digits=10)

    steps = []
    for j in range(count):
        sums = [products[j, k] for k in range(count + 1)]
        left = [
            tree.Product((shown(abs(s)), tree.Name(name))) for s, name in zip(sums, fit.estimates.names, strict=False)
        ]
        signed = [tree.Negative(term) if s < 0 else term for s, term in zip(sums, left, strict=False) if s]
        is_exact = products.is_exact and all(tree.rational(shown(s)) == s for s in sums)
        steps.append(Step(Rule.FORMULA, shown(sums[-1]), tree.summed(signed), sign="=" if is_exact else "≈"))
    return Steps(steps)
