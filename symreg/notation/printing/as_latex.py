"""Print a tree as LaTeX. Only what differs from plain text is here."""

from __future__ import annotations

import re

from symreg.notation import names, tree
from symreg.notation.latex_words import in_maths, latex_sign
from symreg.notation.printing.as_text import TextPrinter, is_numeral
from symreg.notation.reading.words import is_joining_text
from symreg.notation.tree import Node

_LATEX_ACCENTS = {"bm": "boldsymbol", "cal": "mathcal"}
_LATEX_FUNCTIONS = frozenset(
    {"log", "ln", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min", "Phi", "phi"}
)
_WIDE_ACCENTS = {"hat": "widehat", "bar": "overline", "tilde": "widetilde"}
_RAISED_ACCENTS = {"star": "^*", "prime": "'"}


def _as_one_name(words: str) -> str:
    r"""A name as text. One with signs in it goes inside \mathit, which keeps it whole for a reader."""
    shown = in_maths(words)
    plain = re.fullmatch(r"\\text\{([^{}+=]*)\}", shown)
    is_word = plain is not None and any(map(str.isalpha, words)) and not is_joining_text(plain[1])
    return shown if is_word else rf"\mathit{{{shown}}}"


def _parts_to_set(name: str) -> names.Parts:
    """A name's parts. One such as floor_area is set whole, since what follows its underscore is no subscript."""
    own = names.parts(name)
    is_tidy = re.fullmatch(r"[A-Za-z0-9,+\-()=]*", own.subscript)
    is_second_word = not own.is_letter and len(own.subscript) > 2 and own.subscript.isalpha()
    return own if is_tidy and not is_second_word else names.Parts(name)


def _stem(stem: str) -> str:
    if (stem in names.GREEK and stem != "omicron") or stem == "ell":
        return r"\varepsilon" if stem == "epsilon" else "\\" + stem
    if re.fullmatch(r"[A-Za-z]", stem):
        return stem
    if re.fullmatch(r"[A-Za-z0-9_]+", stem) and not stem.isdigit():
        return r"\mathit{" + stem.replace("_", r"\_") + "}"
    return _as_one_name(stem)


def _accented(shown: str, accent: str, *, is_wide: bool) -> str:
    if accent in _RAISED_ACCENTS:
        return shown + _RAISED_ACCENTS[accent]
    commands = _LATEX_ACCENTS | _WIDE_ACCENTS if is_wide else _LATEX_ACCENTS
    return rf"\{commands.get(accent, accent)}{{{shown}}}"


def _subscript(subscript: str) -> str:
    script = "\\" + subscript if subscript in names.GREEK - {"omicron"} else subscript
    return f"_{{{script}}}" if len(script) > 1 else f"_{script}" if script else ""


class LatexPrinter(TextPrinter):
    times = r" \cdot "

    def symbol(self, name: str) -> str:
        symbols = {"±": r"\pm", "%": r"\%", "|": r"\mid", "...": r"\cdots", "pi": r"\pi", "infinity": r"\infty"}
        return (symbols | {"transpose": r"^{\top}", "sum": r"\sum", "product": r"\prod", "integral": r"\int"}).get(
            name, name
        )

    def sign(self, sign: str) -> str:
        return latex_sign(sign)

    def digits(self, digits: str) -> str:
        mantissa, _, power = digits.partition("e")
        return rf"{mantissa} \times 10^{{{power}}}" if power else digits

    def name(self, name: str) -> str:
        if name in self.quoted:
            return _as_one_name(name)
        if name.startswith(names.CHANGE) and len(name) > 1:
            return rf"\Delta {self.name(name[1:])}"
        own = _parts_to_set(name)
        shown = _stem(own.stem)
        for accent in own.accents:
            shown = _accented(shown, accent, is_wide=not own.is_letter)
        return shown + _subscript(own.subscript)

    def brackets(self, inside: str) -> str:
        return rf"\left({inside}\right)" if re.search(r"\\(?:frac|sum|prod|left)", inside) else f"({inside})"

    def is_slashed(self, node: Node) -> bool:
        return False

    def factor(self, node: Node, *, last: bool) -> str:
        shown = super().factor(node, last=last)
        return self.brackets(shown) if isinstance(node, tree.Number) and "times" in shown else shown

    def space(self, previous: Node, factor: Node) -> str:
        while isinstance(factor, tree.Power):
            factor = factor.base
        words = [not names.parts(node.id).is_letter for node in (previous, factor) if isinstance(node, tree.Name)]
        return r" \cdot " if any(words) else " "

    def quotient(self, numerator: Node, denominator: Node) -> str:
        lines = tree.bare(numerator), tree.bare(denominator)
        top, bottom = map(self.slashed if all(isinstance(own, tree.Quotient) for own in lines) else self.show, lines)
        return rf"\frac{{{top}}}{{{bottom}}}"

    def slashed(self, node: Node) -> str:
        """One line of a ratio of two ratios, which would be tiny if it were stacked."""
        assert isinstance(node, tree.Quotient)
        parts = map(tree.bare, node.children)
        return "/".join(self.show(own) if _is_one_piece(own) else self.brackets(self.show(own)) for own in parts)

    def base(self, node: Node) -> str:
        shown = super().base(node)
        is_raised = isinstance(node, tree.Name) and "^" in shown
        return self.brackets(shown) if is_raised or (isinstance(node, tree.Function) and node.name != "abs") else shown

    def exponent(self, node: Node) -> str:
        shown = self.show(tree.bare(node))
        if isinstance(node, tree.Quotient) and is_numeral(node):
            shown = f"{self.show(node.numerator)}/{self.show(node.denominator)}"
        return f"^{shown}" if shown.isdigit() and len(shown) == 1 else "^{1 T}" if shown == "T" else f"^{{{shown}}}"

    def function(self, name: str, arguments: tuple[Node, ...]) -> str:
        shown = [self.show(tree.bare(argument)) for argument in arguments]
        if name == "sqrt":
            return rf"\sqrt{{{shown[0]}}}"
        if name == "abs":
            return rf"\left|{shown[0]}\right|"
        if name == "binomial":
            return rf"\binom{{{shown[0]}}}{{{shown[1]}}}"
        if name == "factorial":
            return super().function(name, arguments)
        if name == "log" and len(shown) == 2:
            return rf"\log_{{{shown[1]}}}{self.brackets(shown[0])}"
        head = "\\" + name if name in _LATEX_FUNCTIONS else rf"\operatorname{{{name}}}"
        return head + self.brackets(", ".join(shown))

    def call(self, node: tree.Call) -> str:
        if node.head in ("hat", "bar", "tilde") and len(node.arguments) == 1:
            command = "overline" if node.head == "bar" else "wide" + node.head
            return rf"\{command}{{{self.show(node.arguments[0])}}}"
        return super().call(node).replace(rf"\mathit{{{node.head}}}", rf"\operatorname{{{node.head}}}", 1)

    def unit(self, words: str) -> str:
        if words in ("°C", "°F"):
            return in_maths(words)
        shown = in_maths(" " + words)
        is_plain = re.fullmatch(r"(?:\\text\{[^{}(_]*\}(?:\^\{-?\d+\})?)+", shown)
        return " " + shown if is_plain else self.annotation(words)

    def annotation(self, words: str) -> str:
        return rf"\;[{in_maths(words)}]"

    def indicator(self, conditions: str) -> str:
        return "I" + self.brackets(conditions)

    def derivative(self, operand: Node, variables: list[Node], *, is_partial: bool) -> str:
        counts = {variable: variables.count(variable) for variable in variables}
        d = r"\partial" if is_partial or len(counts) > 1 or "d" in self.letters else "d"
        below = r" \, ".join(f"{d} {self.show(v)}{f'^{{{k}}}' * (k > 1)}" for v, k in counts.items())
        d += f"^{{{len(variables)}}}" * (len(variables) > 1)
        if isinstance(operand, tree.Name | tree.Call):
            return rf"\frac{{{d} {self.show(operand)}}}{{{below}}}"
        return rf"\frac{{{d}}}{{{below}}} \left({self.show(tree.bare(operand))}\right)"

    def at(self, operand: Node, point: str) -> str:
        shown = self.show(operand) if isinstance(operand, tree.Derivative) else self.base(operand)
        return rf"\left. {shown} \right|_{{{point}}}"

    def matrix(self, rows: list[list[str]]) -> str:
        return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{pmatrix}"

    def cases(self, node: tree.Cases) -> str:
        rows = [f"{self.show(v)} & {self.show(c)}" for v, c in zip(node.values, node.conditions, strict=True)]
        rows += [] if node.otherwise is None else [rf"{self.show(node.otherwise)} & \text{{otherwise}}"]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _is_one_piece(node: Node) -> bool:
    return isinstance(node, tree.Name | tree.Power) or (isinstance(node, tree.Number) and 1e-4 <= node.value < 1e15)
