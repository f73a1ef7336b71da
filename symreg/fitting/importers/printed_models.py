"""What a program's output says of its model, besides the table: the family, the link, any offset, and the method."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symreg.errors import DataError, listing
from symreg.model.estimates import Making
from symreg.model.families import DISTRIBUTIONS, LINKS

_NAME = r"[\"']?([\w.]+)"
_STATA = r"(?m)^\W*{} regression +Number of obs"
_IN_CALL = rf"\bfamily\s*=\s*(?:stats::)?{_NAME}"
# In each list, the first pattern that is found has the answer.
_FAMILIES = (
    r"Dispersion parameter for (\S+(?: Binomial)?)\S* family",
    _IN_CALL,
    r"(?m)(?:Model|^[ \t#>]*) ?Family: +(\w+)",
    r"Model: +(Logit|Probit|Poisson|NegativeBinomial)",
    _STATA.format("(Logistic|Probit|Poisson)"),
)
_LINKS = (
    r"(?i)Link Function: +(\w+)",
    rf"\blink\s*=\s*{_NAME}",
    rf"\b(?:binomial|poisson|gaussian|quasi\w*|Gamma)\(\s*{_NAME}",
    r"\bFamily: +\w+ +\( (\w+) \)",
    r"Model: +(Logit|Probit)\b",
    _STATA.format("(Logistic|Probit)"),
)
_USUAL_LINKS = {
    "gaussian": "identity",
    "binomial": "logit",
    "quasibinomial": "logit",
    "poisson": "log",
    "quasipoisson": "log",
    "negativebinomial": "log",
    "gamma": "inverse",
    "inverse.gaussian": "inverse square",
}
_OTHER_LINKS = ("cloglog", "loglog", "cauchit", "cauchy", "sqrt", "inverse", "inversepower", "inversesquared")
# The functions of R and the models of statsmodels whose rows are the coefficients of one mean.
_LINEAR = ("lm", "aov", "dynlm", "tslm", "lm_robust", "OLS", "WLS")
_LINEAR_BY_OTHER_METHODS = (
    "rlm",
    "lmrob",
    "ivreg",
    "iv_robust",
    "plm",
    "felm",
    "GLS",
    "GLSAR",
    "RLM",
    "MixedLM",
    "IV2SLS",
)
_LINKED = ("glm", "glm.nb", "GLM", "Logit", "Probit", "Poisson", "NegativeBinomial", "NegativeBinomialP")
_LINKED_BY_OTHER_METHODS = ("svyglm", "geeglm", "GEE")

_FUNCTION = re.compile(r"^[ \t#>]*Call:[\s#>]*(?:\w+::)?([\w.]+)\(", re.M)
_MODEL = re.compile(r"^[ \t#>]*Model: +(\w\S*)", re.M)
_CALL = re.compile(r"^[ \t#>]*(?:Call: *)?[\w.:]+\(formula = .*?(?=^[ \t#>]*$|Residuals:|Coefficients:)", re.M | re.S)
_MARGIN = re.compile(r"\n[ \t#>]*")


@dataclass(frozen=True)
class PrintedModel:
    """Names are in lower case, and may be of families and links that symreg lacks. What is not shown is None."""

    family: str | None = None
    link: str | None = None
    offsets: tuple[str, ...] = ()
    making: Making = field(default_factory=Making)
    has_link: bool = False  # whether it is of a kind that has one, though that may not be shown
    dispersion: str | None = None  # the label of a last row that is no coefficient

    def told(self, family: object, link: object) -> PrintedModel:
        """With what a user says of it, which must not contradict the output."""
        for name, given, shown, known in (
            ("family", family, self.family, DISTRIBUTIONS),
            ("link", link, self.link, LINKS),
        ):
            if given is not None and str(given).lower() not in known:
                raise DataError(f"{name} must be {listing(known, 'or')}, not {str(given)[:40]!r}")
            if given is not None and shown not in (None, str(given).lower()):
                raise DataError(f"the output has the {shown} {name}, not the {given} {name}", hint=f"Omit {name}=.")
        own = self.family if family is None else str(family).lower()
        usual = _USUAL_LINKS[str(own)] if family is not None and self.family is None else None
        return replace(self, family=own, link=(self.link or usual) if link is None else str(link).lower())


def printed_in(text: str) -> PrintedModel:
    found = _CALL.search(text)
    call = _MARGIN.sub(" ", found[0]) if found else ""
    offsets = tuple(_argument(call[each.end() :]) for each in re.finditer(r"\boffset(?:\(| = (?:offset\()?)", call))
    routine = _routine(text)
    text = text.replace(found[0], call) if found else text
    family, link = _family_and_link(text)
    has_link = routine in (*_LINKED, *_LINKED_BY_OTHER_METHODS) or family is not None
    if routine is not None and family is None and (not has_link or (call and "family" not in call)):
        link = link or "identity"
    dispersion = "alpha" if routine and routine.startswith("NegativeBinomial") else None
    return PrintedModel(family, link, offsets, _making(routine, call, text), has_link, dispersion)


def _routine(text: str) -> str | None:
    """The function or class that made the fit. One whose rows may be of something other than a mean is refused."""
    found = _FUNCTION.search(text) or (_MODEL.search(text) if re.search(r"Dep(?:\.|endent) Variable:", text) else None)
    if found and found[1] not in (*_LINEAR, *_LINEAR_BY_OTHER_METHODS, *_LINKED, *_LINKED_BY_OTHER_METHODS):
        hint = "Give only the rows of one equation, and say what it is for with response= and link=."
        raise DataError(
            f"the output is from {found[1][:40]}, which symreg cannot read as a model of one mean", hint=hint
        )
    return found[1] if found else None


def _family_and_link(text: str) -> tuple[str | None, str | None]:
    """A call may hold either in a variable, which shows nothing. Else a link that is not named is the usual one.

    But logit and probit are both common, so a binomial family has its usual link only where a call names it.
    """
    family, link, in_call = _first(_FAMILIES, text), _first(_LINKS, text), _first((_IN_CALL,), text)
    family = "binomial" if family in ("logit", "logistic", "probit") else family
    is_hidden = in_call is not None and in_call not in _USUAL_LINKS
    if is_hidden and family == in_call:
        family = None
    if link is not None:
        link = "logit" if link == "logistic" else link
        return family, link if link in (*LINKS, *_OTHER_LINKS) else None
    if family is None or is_hidden or (in_call is None and _USUAL_LINKS.get(family) == "logit"):
        return family, None
    return family, _USUAL_LINKS.get(family)


def _making(routine: str | None, call: str, text: str) -> Making:
    is_weighted = routine == "WLS" or "Weighted Residuals:" in text or bool(re.search(r"\bweights = |cbind\(", call))
    covariance = re.search(r"Covariance Type: +(?!nonrobust)([\w-]+)", text)
    estimator = routine if routine in (*_LINEAR_BY_OTHER_METHODS, *_LINKED_BY_OTHER_METHODS) else None
    return Making(is_weighted, covariance=covariance[1] if covariance else "", estimator=estimator or "")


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
