"""A variance or a standard error is taken of a coefficient, where its estimate is meant.

The estimate must stand with its hat in a formula nearby, and the words around must not speak of a prior, a posterior
or a random effect. This is a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.document import Formula
from symreg.manuscripts.observations import suspected
from symreg.manuscripts.patterns.outline import inside_of, outline_of, quoted

FAULTY = (r"For $\hat\beta = (X'X)^{-1} X'y$ we have $Var(\beta) = \sigma^2 (X'X)^{-1}$.",)
SOUND = (r"Unlike that of $\hat\beta$, the prior variance is $Var(\beta) = \tau^2$.",)

_SPREADS = ("var", "cov", "v", "se", "s.e.", "sd")
_OF_BETA = re.compile(r"[(\[]\s*(?:\\[a-z]+\{)?(?:\\beta|β)[^-+,()\[\]]{0,14}[)\]]")
_ESTIMATE = re.compile(r"hat[\s{]*(?:\\[a-z]+[\s{]*)?(?:\\beta|β)|β̂")
_RANDOM = re.compile(r"[Pp]osterior|\bpriors?\b|[Rr]andom[- ](?:effect|slope|intercept|coefficient)")
_REACH = 4  # formulas
_WORDS = 3000  # characters


def in_formula(formula: Formula) -> Iterator[CheckedStep]:
    text = formula.span.text
    if not (("beta" in text or "β" in text) and _OF_BETA.search(text)):
        return
    if not any(_ESTIMATE.search(own.span.text) for own in (formula, *formula.earlier(_REACH))):
        return
    start = formula.region.start
    if _RANDOM.search(formula.passage.scan.visible, max(0, start - _WORDS), start + _WORDS):
        return
    for level in outline_of(formula).levels:
        for at, (name, bracket) in enumerate(pairwise(level)):
            match inside_of(bracket):
                case [own] if name.text.lower().removesuffix("hat") in _SPREADS and own.text in ("beta", "betabm"):
                    is_zero = [token.text for token in level[at + 2 : at + 4]] == ["=", "0"]
                    if not is_zero:
                        yield suspected(
                            own.span, f"{quoted([own])} is a constant; its estimate, with a hat, is what varies"
                        )
