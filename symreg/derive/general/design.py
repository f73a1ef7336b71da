"""A model with runs of terms as y = Xβ + ε: what the columns of X and the entries of β are."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symreg.derive.general.means import terms_by_coefficient
from symreg.errors import ModelError
from symreg.model import regressors, terms
from symreg.model.general import writing_out
from symreg.model.general.form import General
from symreg.notation import names, printing, runs, tree
from symreg.notation.tree import Node


@dataclass(frozen=True)
class Design:
    """Any intercept comes first. A run shows its first and last, with dots between."""

    vector: str
    entries: str
    columns: str
    has_intercept: bool


def design_of(general: General) -> Design:
    """Refuses a model that is not linear in its coefficients, or whose terms are collinear at every size."""
    form, example = general.form, writing_out.example(general)
    linear, _ = terms.regression_of(example)
    regressors.require_independent(example, linear)
    own = terms_by_coefficient(general)
    summands = tree.terms_of(runs.with_runs(general.mean, lambda run: tree.terms_of(tree.bare(run.body))))
    if terms.offset(example) != tree.ZERO or len(summands) != len(own):
        raise ModelError("each term needs one coefficient of its own", hint=general.how_to_write_out)
    ordered = sorted(own, key=lambda name: own[name] != tree.ONE)

    def listed(node: Node, name: str) -> str:
        for run in (run for run in general.runs if name in run.indexed):
            return ", ..., ".join(printing.text(runs.at(node, run.index, at)) for at in (run.lower, run.upper))
        return printing.text(node)

    letters = {replace(names.parts(name), subscript="").id for name in own}
    return Design(
        form.unused(*(letters if len(letters) == 1 else ()), "beta", "theta"),
        ", ".join(listed(tree.Name(name), name) for name in ordered),
        ", ".join(listed(own[name], name) for name in ordered),
        tree.ONE in own.values(),
    )
