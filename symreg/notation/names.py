r"""One spelling for each name: \beta_2, β₂, β_2, beta2 and beta_2 are all 'beta_2'."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK_LETTERS = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LOWER.split(), strict=True))
GREEK_LETTERS |= {letter: GREEK_LETTERS[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
GREEK_LETTERS |= {"ϵ": "epsilon", "ϕ": "phi", "ϑ": "theta", "µ": "mu", "ς": "sigma", "ϱ": "rho", "∆": "Delta"}
GREEK = frozenset(GREEK_LETTERS.values())
GREEK_COMMANDS = {name: name for name in GREEK} | {
    "var" + name: name for name in ("epsilon", "phi", "theta", "rho", "sigma", "pi")
}

# The suffixes are those that SymPy prints as accents and fonts.
ACCENT_COMMANDS = {
    "hat": "hat",
    "widehat": "hat",
    "bar": "bar",
    "overline": "bar",
    "tilde": "tilde",
    "widetilde": "tilde",
    "dot": "dot",
    "check": "check",
    "vec": "vec",
    "mathbf": "bm",
    "boldsymbol": "bm",
    "bm": "bm",
    "pmb": "bm",
    "mathcal": "cal",
}
COMBINING_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₜₓₐₑₒₕₗₘₚₛᵣᵤᵥᵧ₊₋", "0123456789ijkntxaeohlmpsruvy+-", strict=True))
CHANGE = "Δ"  # starts the name of a change, as in Δx

_ACCENTED = re.compile(r"(.+?)(hat|bar|tilde|dot|check|vec|bm|cal|star|prime)")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}+-]*)\}\s*\{([^{}+-]*)\}")
_MARKUP = re.compile(
    r"\\(?:text\w*|math(?:rm|it|sf|tt|normal)|operatorname|mbox|rm|it|tt|bf|left|right|scriptsize|tiny)(?![a-z])"
    r"|\\[,;:! ]|[{}\s~]"
)
SPREADS = frozenset({"sigma", "tau"})  # whose squares are parameters in their own right


@dataclass(frozen=True)
class Parts:
    """A name, taken apart: 'betahat_1' has the stem 'beta', the accent 'hat' and the subscript '1'."""

    stem: str
    accents: tuple[str, ...] = ()
    subscript: str = ""

    @property
    def id(self) -> str:
        head = self.stem + "".join(self.accents)
        if not self.subscript:
            return head
        is_plain = self.subscript.replace("_", "").isalnum()
        return f"{head}_{self.subscript}" if is_plain else f"{head}_{{{self.subscript}}}"

    @property
    def is_letter(self) -> bool:
        return len(self.stem) == 1 or self.stem in GREEK


@lru_cache(maxsize=4096)
def parts(name: str) -> Parts:
    """Take a canonical name apart.

    >>> parts("betahat_1")
    Parts(stem='beta', accents=('hat',), subscript='1')
    """
    if name.endswith("hat") and "_" in name and len(name.partition("_")[0]) > 1 and name[-4] != "_":
        return Parts(name[:-3], ("hat",))  # a hat over words, such as travel_timehat
    head, _, subscript = name.partition("_")
    if subscript.startswith("{") and subscript.endswith("}"):
        subscript = subscript[1:-1]
    accents: list[str] = []
    stem = head
    while match := _ACCENTED.fullmatch(stem):
        stem = match[1]
        accents.insert(0, match[2])
    if accents and len(stem) > 1 and stem not in GREEK and not set(accents) <= {"hat", "bar", "tilde"}:
        stem, accents = head, []  # 'local' and 'vertical' are words
    return Parts(stem, tuple(accents), subscript) if head else Parts(name)


def with_accent(name: str, accent: str) -> str:
    old = parts(name)
    if not old.is_letter and len(old.subscript) > 2 and old.subscript.replace("_", "").isalpha():
        return name + accent
    order = sorted((*old.accents, accent), key=lambda each: each != "bm")
    return Parts(old.stem, tuple(order), old.subscript).id


@lru_cache(maxsize=4096)
def without_hat(name: str) -> str:
    old = parts(name)
    return Parts(old.stem, tuple(accent for accent in old.accents if accent != "hat"), old.subscript).id


def with_subscript(name: str, subscript: str) -> str:
    old = parts(name)
    if old.subscript:
        return f"{name}_{subscript}" if subscript and not name.endswith("}") else name
    return Parts(old.stem, old.accents, subscript).id


def tidy_subscript(text: str) -> str:
    r"""A subscript without its markup: '\text{adj}' is 'adj', and 't - 1' is 't-1'."""
    text = _FRACTION.sub(r"\1/\2", text)
    text = _MARKUP.sub("", text.replace(r"\_", "_").replace("−", "-").replace("–", "-"))
    text = re.sub(r"\\([A-Za-z]+)", lambda match: GREEK_COMMANDS.get(match[1], match[1]), text)
    return "".join(GREEK_LETTERS.get(letter) or SUBSCRIPTS.get(letter) or letter for letter in text)


def from_words(text: str) -> str:
    """The name for free text, such as a column's heading."""
    return re.sub(r"\s+", "_", unicodedata.normalize("NFC", text).strip())


def looks_like_coefficient(name: str) -> bool:
    """Greek letters and a, b and c, with or without hats and subscripts, are coefficients by default."""
    own = parts(name)
    if own.stem == "B" and own.subscript.isdigit():  # B0 and B1, as people type them for betas
        return True
    return (own.stem in ("a", "b", "c") or (own.stem in GREEK and own.stem.islower())) and "bar" not in own.accents


def is_plainly_a_factor(name: str) -> bool:
    """Whether a name multiplies a bracket after it, as a, beta and b_1 do, and is never a function of it."""
    own = parts(name)
    is_numbered = bool(own.subscript) and own.stem != "phi"
    return looks_like_coefficient(name) and (own.stem in ("a", "b", "c", "alpha", "beta") or is_numbered)
