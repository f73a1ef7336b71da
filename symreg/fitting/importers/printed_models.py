"""What the output of R or statsmodels says of its model, besides the table: the family, the link and any offset."""

from __future__ import annotations

import re
from dataclasses import dataclass

_NAME = r"[\"']?(\w+)"
# In each list, the first pattern that is found has the answer.
_FAMILIES = (
    r"Dispersion parameter for (\S+(?: Binomial)?)\S* family",
    rf"\bfamily\s*=\s*{_NAME}",
    r"Model Family: +(\w+)",
    r"Model: +(Logit|Probit|Poisson)\b",
)
_LINKS = (
    r"Link Function: +(\w+)",
    rf"\blink\s*=\s*{_NAME}",
    rf"\b(?:binomial|poisson|gaussian|quasi\w*|Gamma)\(\s*{_NAME}",
    r"Model: +(Logit|Probit)\b",
)
_USUAL_LINKS = {
    "gaussian": "identity",
    "binomial": "logit",
    "quasibinomial": "logit",
    "poisson": "log",
    "quasipoisson": "log",
    "gamma": "inverse",
    "inverse.gaussian": "inverse square",
}
_CALL = re.compile(r"^[ \t#>]*(?:g?lm|glm\.nb)\(formula = .*?(?=^[ \t#>]*$|Residuals:|Coefficients:)", re.M | re.S)
_MARGIN = re.compile(r"\n[ \t#>]*")


@dataclass(frozen=True)
class PrintedModel:
    """Names are in lower case, and may be of families and links that symreg lacks."""

    family: str | None = None
    link: str | None = None
    offsets: tuple[str, ...] = ()


def printed_in(text: str) -> PrintedModel:
    found = _CALL.search(text)
    call = _MARGIN.sub(" ", found[0]) if found else ""
    offsets = tuple(_argument(call[each.end() :]) for each in re.finditer(r"\boffset(?:\(| = (?:offset\()?)", call))
    text = text.replace(found[0], call) if found else text
    family, link = _first(_FAMILIES, text), _first(_LINKS, text)
    if family is None:
        return PrintedModel(offsets=offsets)
    family = "binomial" if family in ("logit", "probit") else family
    return PrintedModel(family, link or _USUAL_LINKS.get(family, "unknown"), offsets)


def _first(patterns: tuple[str, ...], text: str) -> str | None:
    return next((found[1].lower() for pattern in patterns if (found := re.search(pattern, text))), None)


def _argument(text: str) -> str:
    """The text up to the comma or the bracket that ends an argument."""
    depth = 0
    for sign in re.finditer(r"[(),]", text):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if depth < 0 or (depth == 0 and sign[0] == ","):
            return text[: sign.start()]
    return text
