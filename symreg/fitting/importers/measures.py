"""The measures of a whole fit, in a table's caption or in what R or statsmodels prints with it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from symreg.errors import Span
from symreg.fitting.importers.cells import Figure, figure_in

_VALUE = r"((?:< ?)?-?\d*\.?\d+(?:e[-+]\d+)?)"
_COUNT = r"([1-9]\d{0,8})(?![.,]?\d)"
_IN_OUTPUT = {
    "df": rf"Residual (?:standard error|deviance): +\S+ +on +{_COUNT} +degrees|Df Residuals: +{_COUNT}",
    "model_df": rf"F-statistic: +\S+ on {_COUNT} and|Df Model: +{_COUNT}",
    "r_squared": rf"(?:Multiple|  ) ?R-[Ss]quared(?: \(uncentered\))?: +{_VALUE}",
    "adjusted_r_squared": rf"Adj(?:usted|\.) R-squared(?: \(uncentered\))?: +{_VALUE}",
    "f": rf"F-statistic: +{_VALUE}",
    "p": rf"DF, +p-value: +{_VALUE}|Prob \(F-statistic\): +{_VALUE}",
}
_IN_CAPTION = {"df": rf"\b(?i:df|d\.f\.)[}}$ ]*=[$ ]*{_COUNT}|(?<![\d.,]){_COUNT}\$?[ ~]+degrees of freedom"}
_CLASSICAL = re.compile(r"Residual standard error:|Covariance Type: +nonrobust")
_OWN_DF = re.compile(r"Covariance Type: +(?!nonrobust|HC\d)\S")  # clusters, say, have other degrees of freedom


@dataclass(frozen=True)
class Measures:
    """``df`` is that of the t statistics. A classical fit is by least squares, with an F that is not robust."""

    df: Figure | None = None
    model_df: Figure | None = None
    r_squared: Figure | None = None
    adjusted_r_squared: Figure | None = None
    f: Figure | None = None
    p: Figure | None = None
    is_classical: bool = False


def measures_in(notes: Span, *, is_output: bool) -> Measures:
    """Those that are stated just once."""
    found = {}
    for name, pattern in (_IN_OUTPUT if is_output else _IN_CAPTION).items():
        stated = list(re.compile(pattern).finditer(notes.source, notes.start, notes.end))
        if len(stated) == 1:
            span = Span(notes.source, *stated[0].span(stated[0].lastindex or 0))
            found[name] = figure_in(span.text, span)
    if _OWN_DF.search(notes.text):
        found["df"] = None
    return Measures(**found, is_classical=_CLASSICAL.search(notes.text) is not None)
