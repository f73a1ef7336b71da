"""The working of a fit: the sums of a straight line, or else the normal equations."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symreg.derive import values
from symreg.fitting import lines
from symreg.fitting.fitted import Fitted
from symreg.fitting.summary_statistics import Summarised
from symreg.notation import tree
from symreg.notation.from_sympy import numeral
from symreg.working import display
from symreg.working.documents import Block, Document, Heading, Paragraph
from symreg.working.showing import as_estimate
from symreg.working.steps import Rule, Step, Steps

_MAX_SHOWN_TERMS = 8


def working(fit: Fitted) -> Document:
    if isinstance(fit, Summarised):
        wanted = ["slope", "intercept"][: len(fit.form.known)]
        return Document([Heading("Slope and intercept"), fit.problem.worked(*wanted).steps])
    form, sample = fit.form, fit.require_sums()
    title = "Weighted normal equations" if sample.is_weighted else "Normal equations"
    if sample.slope is not None:
        line = lines.Line(form, sample)
        stages = {
            "Means": line.means(),
            "Sums of squares and products": (line.sxx(), line.sxy()),
            "Slope and intercept": (line.estimate(line.x), line.estimate(1 - line.x)),
        }
        shown: list[Block] = []
        if not line.has_plain_names:
            x, y = (tree.Name("x"), " stands for ", line.node(line.x)), (tree.Name("y"), " for ", line.node(line.y))
            shown.append(Paragraph(("In these sums ", x, ", and ", y, ".")))
        for stage, parts in stages.items():
            shown += [Heading(stage), Steps(step for part in parts for step in part.steps)]
        return Document(shown)
    blocks: list[Block] = []
    if len(sample.terms) <= _MAX_SHOWN_TERMS:
        if sample.rows is not None:
            blocks += [Heading("Design matrix"), values.design(form, sample.require_rows()).grid()]
        blocks += [Heading(title), _normal_equations(fit)]
    else:
        count = len(sample.terms)
        blocks += [
            Heading(title),
            Paragraph(f"There are {count} equations in {count} coefficients, too many to print."),
        ]
    solution = (replace(fit.coefficient(name).shown, left=_hat(fit, name)) for name in fit.estimates.names)
    return Document([*blocks, Heading("Solution"), Steps(solution)])


def _hat(fit: Fitted, name: str) -> tree.Node:
    return tree.Name(as_estimate(fit.form.hatted(name)))


def _normal_equations(fit: Fitted) -> Steps:
    """X'X b = X'y, or X'WX b = X'Wy, one row for each term."""
    products, count = fit.require_sums().products, len(fit.require_sums().terms)

    def shown(value: Fraction) -> tree.Node:
        return display.displayed(numeral(value), exact=products.is_exact, digits=10)

    steps = []
    for j in range(count):
        sums = [products[j, k] for k in range(count + 1)]
        left = [
            tree.Product((shown(abs(s)), _hat(fit, name))) for s, name in zip(sums, fit.estimates.names, strict=False)
        ]
        signed = [tree.Negative(term) if s < 0 else term for s, term in zip(sums, left, strict=False) if s]
        is_exact = products.is_exact and all(tree.rational(shown(s)) == s for s in sums)
        steps.append(Step(Rule.FORMULA, shown(sums[-1]), tree.summed(signed), sign="=" if is_exact else "≈"))
    return Steps(steps)
