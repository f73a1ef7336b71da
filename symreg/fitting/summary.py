"""A fit's table of coefficients, and its measures of fit."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from fractions import Fraction

from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.intervals import Value
from symreg.catalogue import distributions
from symreg.catalogue.quantities import QUANTITIES
from symreg.errors import ModelError, SymregError
from symreg.fitting.fitted import Fitted
from symreg.model import coefficient_units, digits, terms
from symreg.model.covariances import Covariance
from symreg.model.estimates import LARGE_SAMPLE, Estimates
from symreg.notation import tree
from symreg.notation.tree import Node
from symreg.working import display, options, stand_ins
from symreg.working.documents import Block, Document, Paragraph
from symreg.working.grids import Cell, Grid, in_brackets

_HEADER = ("coefficient", "term", "estimate", "standard error", "t", "p", "unit")
_MEASURES: dict[str, Cell] = {
    "sse": "SSE",
    "sigma": "residual standard error",
    "r_squared": QUANTITIES["r_squared"].node,
    "adjusted_r_squared": ("adjusted ", QUANTITIES["r_squared"].node),
}
_OF_A_LIKELIHOOD: dict[str, Cell] = {"null_deviance": "null deviance", "deviance": "deviance", "aic": "AIC"}


def summary(fit: Fitted) -> Document:
    form, estimates = fit.printed, fit.outlined
    own, units, rows, note = terms.by_coefficient(form.on_link_scale), coefficient_units.of(form), [], ""
    values, shown, bounds = form.values, digits.for_estimates(form), _bounds_on_variances(estimates)
    for name in estimates.names:
        row: list[Cell] = [tree.Name(name), own.get(name, "")]
        try:
            estimate = values[name] if name in values else fit.coefficient(name).answer
            row.append(display.displayed(estimate, exact=form.is_exact, digits=shown))
            for cell in _from_bounds(estimates, estimate, bounds.get(name)) or _exactly(fit, name):
                row.append(cell)
        except ModelError as error:
            note = error.problem
        rows.append([*row, *[""] * (len(_HEADER) - 1 - len(row)), str(units.get(name, "unknown"))])
    kept = [at for at in range(len(_HEADER)) if any(row[at] not in ("", "unknown") for row in rows)]
    alignment = "".join("llrrrrl"[at] for at in kept)
    header = [estimates.letter if title == "t" else title for title in _HEADER]
    grid = Grid([header[at] for at in kept], [[row[at] for at in kept] for row in rows], alignment)
    blocks: list[Block] = [fit.equation, grid, *([Paragraph(f"{note[0].upper()}{note[1:]}.")] if note else [])]
    return Document([*blocks, *_measures(fit)])


def _bounds_on_variances(estimates: Estimates) -> dict[str, Value]:
    if not isinstance(estimates.covariance, Covariance) or estimates.covariance.gram.is_small:
        return {}
    return dict(zip(estimates.names, estimates.covariance.variances_within(stand_ins.bits()), strict=True))


def _from_bounds(estimates: Estimates, estimate: Node, variance: Value | None) -> list[Cell]:
    """The standard error, t and p, if bounds on the variance settle how they print."""
    if variance is None or intervals.sign(variance) != 1:
        return []
    error, t = stand_ins.of_root_and_ratio(variance, display.value_of(estimate))
    if error is None or t is None:
        return []
    return [display.rounded_number(error), *_test(estimates, t)]


def _exactly(fit: Fitted, name: str) -> Iterator[Cell]:
    """The standard error, t and p, as far as they are known. A table needs none of their working."""
    variance = fit.estimates.covariance_of(name, name)
    yield display.displayed(_root(variance), exact=fit.estimates.has_exact_errors)
    if not variance:
        raise ModelError("the standard error is 0, so there is no t or p value")
    values = fit.form.values
    value = display.value_of(values[name] if name in values else fit.coefficient(name).answer)
    t = display.value_of(_root(value**2 / variance))
    yield from _test(fit.estimates, t if value > 0 else -t)


def _test(estimates: Estimates, t: Fraction) -> Iterator[Cell]:
    yield display.rounded_number(t, digits=min(4, options.current().significant))
    yield distributions.p_in_a_table(2 * distributions.upper_tail_of_t(abs(t), estimates.require_df()))


def _root(square: Fraction) -> Node:
    return tree.Function("sqrt", (tree.number(square),))


def _measures(fit: Fitted) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    with contextlib.suppress(ModelError):
        rows.append(["rows", f"{fit.n:,}"])
        rows += [["rows dropped for missing values", f"{len(fit.dropped):,}"]] if fit.dropped else []
        is_by_groups = fit.outlined.robust and fit.df != fit.n - len(fit.outlined.names)
        label = "degrees of freedom of the tests" if is_by_groups else "residual degrees of freedom"
        rows += [[label, f"{fit.df:,}"]] if fit.df is not None else []
    for quantity, title in (_OF_A_LIKELIHOOD if fit.is_by_likelihood else _MEASURES).items():
        with contextlib.suppress(SymregError):
            measure = fit.nearly_measure(quantity) or fit.measure(quantity)
            rows.append([(title, in_brackets(measure.unit)), measure.shown.right])
    if rows:
        yield Grid(["measure", "value"], rows, "lr")
    if fit.sums is not None and not fit.sums.has_constant:
        yield Paragraph("The model has no constant, so the total sum of squares is taken about zero.")
    yield from map(Paragraph, _method(fit))
    for factor in fit.outline.factors:
        if factor.omitted is None:
            yield Paragraph(f"The reference level of {factor.name} is {factor.reference}.")
        else:
            yield Paragraph(
                f"The effects of {factor.name} sum to zero, so that of {factor.omitted} is minus the others' sum."
            )
    if not fit.outlined.is_exact:
        yield Paragraph(
            "These results are approximate: they rest on numbers that were computed or printed to a limited precision."
        )
    elif not fit.outlined.is_covariance_exact:
        yield Paragraph("The standard errors, and all that follows from them, are approximate.")


def _method(fit: Fitted) -> Iterator[Cell]:
    """How the fit differs from ordinary least squares."""
    family, rows, estimates = fit.outline.family, fit.rows, fit.outlined
    if family is not None and fit.is_by_likelihood:
        opening = f"The family is {family.name}, with the {family.link} link, and "
        yield opening, tree.Name(fit.outline.outcome), " is the mean of ", family.observed, "."
    elif estimates.making.is_weighted:
        yield "The fit is weighted, and so are its sums of squares."
    if estimates.making.estimator:
        yield f"The estimates are from {estimates.making.estimator}."
    if rows is not None and len(rows) > fit.n:
        yield f"Rows whose weight is zero are not counted: {len(rows) - fit.n:,}."
    if estimates.robust:
        yield f"The standard errors are from {estimates.robust} covariance."
    if LARGE_SAMPLE in estimates.assumptions:
        yield "Tests and limits hold approximately, in a large sample."
