"""``symreg fit``: fit a model to a file."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from symreg.data.data_file import DataFile
from symreg.errors import ModelError
from symreg.fitting import estimating, preparing
from symreg.fronts.fit import Fit
from symreg.model import coefficient_units, terms
from symreg.notation import printing
from symreg.working.documents import Document, Heading


def run(options: argparse.Namespace) -> int:
    file = DataFile(options.file, sheet=options.sheet, encoding=options.encoding, decimal=options.decimal)
    data = preparing.Data(file, options.weights, options.missing == "drop")
    form, rows = preparing.prepare(
        options.formula, data, dict(options.unit), dict(options.reference), family=options.family, link=options.link
    )
    report(Fit(estimating.fitted(form, rows, options.covariance)), options)
    return 0


def report(fit: Fit, options: argparse.Namespace) -> None:
    if options.format == "json":
        json.dump(_record(fit) | ({"steps": repr(fit.working())} if options.steps else {}), sys.stdout, indent=1)
        print()
    else:
        working = [*fit.working().blocks, Heading("Fit")] if options.steps else []
        print(Document([*working, *fit.summary().blocks]).render(options.format))


def _number(compute: Callable[[], Any]) -> float | None:
    try:
        return float(compute())
    except (ModelError, OverflowError):
        return None


def _coefficient(fit: Fit, name: str) -> dict[str, object]:
    estimate = partial(fit.coefficient, name)
    unit = coefficient_units.of(fit._form).get(name)
    return {
        "name": name,
        "term": printing.text(terms.by_coefficient(fit._form.on_link_scale)[name]),
        "estimate": _number(estimate),
        "standard_error": _number(lambda: estimate().standard_error),
        "t_value": _number(lambda: estimate().t_value),
        "p_value": _number(lambda: estimate().p_value),
        "unit": None if unit is None else str(unit),
    }


def _record(fit: Fit) -> dict[str, object]:
    return {
        "equation": str(fit),
        "n": None if (n := _number(lambda: fit.n)) is None else int(n),
        "dropped": len(fit._fitted.dropped),
        "df": fit.df,
        "exact": fit._fitted.estimates.has_exact_errors,
        "coefficients": [_coefficient(fit, name) for name in fit._fitted.estimates.names],
        "sse": _number(lambda: fit.sse),
        "sigma": _number(lambda: fit.sigma),
        "r_squared": _number(lambda: fit.r_squared),
        "adjusted_r_squared": _number(lambda: fit.adjusted_r_squared),
    } | _method(fit)


def _method(fit: Fit) -> dict[str, object]:
    """The keys that only some kinds of fit have."""
    found: dict[str, object] = {"covariance": kind} if (kind := fit._fitted.estimates.robust) else {}
    if fit._fitted.is_by_likelihood:
        found |= {"family": fit.family, "link": fit.link}
        found |= {name: _number(partial(getattr, fit, name)) for name in ("deviance", "null_deviance", "aic")}
    return found
