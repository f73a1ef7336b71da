"""Tokens, and the tables that say which signs and commands make them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from symreg.errors import Span
from symreg.notation import names
from symreg.notation.elementary import ELEMENTARY
from symreg.units import Unit


class Kind(Enum):
    NUMBER = auto()
    WORD = auto()  # bare letters, which may yet turn out to be a product, a function or a unit
    TEXT = auto()  # the inside of \text{...}, which may be a name, a unit or prose
    NAME = auto()
    FUNCTION = auto()
    UNIT = auto()
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    COMMA = auto()
    COMMAND = auto()
    SUBSCRIPT = auto()  # on anything but a name
    BREAK = auto()  # a new row or a wide gap, across which a statement may go on
    TAB = auto()
    STOP = auto()  # punctuation, an arrow or a joining word, which ends a statement
    UNKNOWN = auto()


LETTER_KINDS = (Kind.WORD, Kind.NAME, Kind.TEXT)


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    span: Span
    spaced: bool = False  # whether white space comes before it
    subscript: str = ""
    note: Span | None = None  # what stands over a relation sign
    unit: Unit | None = None

    @property
    def subscripted(self) -> str:
        """Its text with its subscript, such as x_1."""
        return names.with_subscript(self.text, self.subscript) if self.subscript else self.text

    def is_(self, kind: Kind, *texts: str) -> bool:
        return self.kind is kind and self.text in texts


def _table(kind: Kind, spellings: dict[str, str]) -> dict[str, tuple[Kind, str]]:
    return {spelling: (kind, text) for text, all_of in spellings.items() for spelling in all_of.split()}


SIGNS = (
    _table(
        Kind.OPERATOR,
        {
            "+": "+",
            "-": "-",
            "±": r"± \pm +/-",
            "*": r"* × ✕ ⨯ · ⋅ ∙ • ∗ \times \cdot \ast \cdotp",
            "/": r"/ ÷ ∕ ⁄ \div \slash",
            "^": "^ **",
            "!": "!",
            "'": r"' ′ ’ \prime",
            "%": r"\%",
            "°": r"° \degree \textdegree \circ",
            "$": r"$ \$ \textdollar",
            "€": r"€ \euro",
            "£": r"£ \pounds",
        },
    )
    | _table(
        Kind.RELATION,
        {
            "=": "= == ＝",
            "≈": r"≈ ≃ ≐ ≅ ~= \approx \simeq \doteq \cong \approxeq \thickapprox",
            "<": r"< \lt \ll",
            ">": r"> \gt \gg",
            "≤": r"≤ ⩽ <= \le \leq \leqslant \leqq",
            "≥": r"≥ ⩾ >= \ge \geq \geqslant \geqq",
            "≠": r"≠ != \ne \neq",
            ":=": r":= =: ≔ ≡ \equiv \triangleq \coloneqq",
            "~": r"∼ ∝ → -> \sim \propto \to \rightarrow \longrightarrow \mapsto \subset \subseteq \notin \perp",
            "∈": r"∈ \in",
        },
    )
    | _table(
        Kind.STOP,
        {
            "⇒": r"⇒ ⇔ ⟹ => <=> \Rightarrow \Leftrightarrow \Longrightarrow \Longleftrightarrow \implies \iff "
            r"\therefore \leftrightarrow \Leftarrow",
            ":": r": \colon",
            "for": r"∀ \forall",
            "and": r"∧ \wedge \land",
            "or": r"∨ \vee \lor",
            ".": r"\square \blacksquare \qed \checkmark",
        },
    )
    | _table(Kind.OPEN, {"(": "(", "[": r"[ \lbrack", "{": "{", "⦃": r"\{ \lbrace", "|": r"\lvert"})
    | _table(Kind.CLOSE, {")": ")", "]": r"] \rbrack", "}": "}", "⦄": r"\} \rbrace", "|": r"\rvert"})
    | _table(Kind.BAR, {"|": r"| \vert", "given": r"∣ \mid"})
    | _table(Kind.COMMA, {",": ",", ";": ";"})
    | _table(Kind.BREAK, {"gap": r"\quad \qquad && \hfill", "row": r"\cr \newline $$ \[ \]"})
    | _table(Kind.TAB, {"&": "&"})
    | _table(
        Kind.COMMAND,
        {
            "sum": r"∑ \sum",
            "product": r"∏ \prod",
            "partial": r"∂ \partial",
            "gradient": r"∇ \nabla",
            "integral": r"∫ \int",
            "infinity": r"∞ \infty",
            "dots": r"… ⋯ ... \dots \ldots \cdots \dotsb \dotsc \dotsm \vdots \ddots",
            "over": r"\over",
            "choose": r"\choose",
            "transpose": r"ᵀ ⊤ \top \intercal",
        },
    )
    | _table(Kind.FUNCTION, {"sqrt": "√", "indicator": "𝟙"})
)
CLOSERS = {"(": ")", "[": "]", "{": "}", "⦃": "⦄", "|": "|", "matrix": "end", "cases": "end"}

FUNCTIONS = {name: name for name, entry in ELEMENTARY.items() if not entry.is_a_letter}
FUNCTIONS |= {name: name for name in ("abs", "max", "min")}
FUNCTIONS |= {"pmax": "max", "pmin": "min", "Max": "max", "Min": "min", "Abs": "abs", "Log": "log", "Ln": "ln"}
FUNCTIONS |= {"invlogit": "expit", "plogis": "expit", "Exp": "exp", "Sqrt": "sqrt", "SQRT": "sqrt"}
FUNCTIONS |= {"Logit": "logit", "Probit": "probit", "LN": "ln"}

# Commands that change only how a formula looks, with the number of arguments that go with them.
LAYOUT = dict.fromkeys(
    [
        *("displaystyle", "textstyle", "scriptstyle", "limits", "nolimits", "nonumber", "notag", "middle"),
        *("tiny", "scriptsize", "footnotesize", "small", "normalsize", "large", "Large", "LARGE", "huge"),
        *("thinspace", "enspace", "negthinspace", "allowbreak", "strut", "mathstrut", "hline", "qedhere"),
        *("rm", "it", "bf", "sf", "tt", "em", "relax", "protect", "xspace", "space", "displaybreak"),
        *(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")),
        *",;:!> /()\n\r\t",
    ],
    0,
) | dict.fromkeys(("label", "tag", "hspace", "vspace", "phantom", "vphantom", "hphantom", "color", "index"), 1)
LAYOUT["textcolor"] = LAYOUT["colorbox"] = 1
TRANSPARENT = frozenset(
    {"boxed", "fbox", "num", "ensuremath", "mathop", "mathbin", "mathrel", "smash", "underline", "lefteqn"}
)
TEXT_COMMANDS = frozenset(
    {
        *("text", "textrm", "textit", "textbf", "texttt", "textsf", "textsc", "textnormal", "textup", "emph"),
        *("mbox", "hbox", "mathrm", "mathit", "mathsf", "mathtt", "mathnormal", "operatorname", "mathbb"),
        *("mathbbm", "mathds"),
    }
)
FRACTIONS = frozenset({"frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"})
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix"})
