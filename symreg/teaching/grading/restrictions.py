"""Mark a set of restrictions on coefficients."""

from __future__ import annotations

import itertools
import re

import sympy

from symreg.errors import NotationError
from symreg.notation import tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.teaching.grading.grades import CORRECT, SEVERAL, WRONG, Grade, review
from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.rounding import is_same

_ALTERNATIVE = re.compile(r"(?is)(?<=\S)[\s,;.]+(?:vs|versus|against|H_?[1a])\b.*")
_ABOUT = {"h0", "ho", "null", "hypothesis", "restriction", "restrictions", "restrict", "coefficient", "coefficients"}


def _chains(text: str, question: Question) -> tuple[list[list[str]], list[str]]:
    """The sides of each equation, and the words that we do not know. In 'b2 and b3 are zero', both are."""
    unknown = []

    def in_signs(found: re.Match[str]) -> str:
        word = words.folded(found[0])
        if name := question.scanner.name(found[0]):
            return f" {name}"
        if word in words.CONJUNCTIONS:
            return ","
        if word in words.COPULAS or word == "to":
            return "="
        if word in words.NUMBERS:
            return str(words.NUMBERS[word])
        if word in words.NEUTRAL or word in _ABOUT:
            return ""
        if len(word) > 2 and word.isalpha() and not found.string.startswith("(", found.end()):
            unknown.append(word)
            return ""
        return found[0]

    text = re.sub(r"(?<!\\)(?<![^\W\d])[^\W\d_]\w*", in_signs, _ALTERNATIVE.sub("", text).rstrip("."))
    chains: list[list[str]] = []
    for piece in reversed(re.split(r"[,;&:\n]|\\\\", text)):
        sides = [side for side in map(str.strip, piece.split("=")) if side]
        if len(sides) == 1 and (not chains or "=" in piece):
            question.formula(sides[0])
            raise NotationError("a restriction is an equation, such as b2 = 0")
        chains += [sides + chains[-1][-1:] if len(sides) == 1 else sides] if sides else []
    if not chains:
        raise NotationError("a restriction is an equation, such as b2 = 0")
    return chains, unknown


def _gaps(chains: list[list[str]], question: Question) -> list[sympy.Expr]:
    pairs = (pair for chain in chains for pair in itertools.pairwise(map(question.formula, chain)))
    return [to_sympy(tree.difference(left, tree.Group(right))) for left, right in pairs]


def mark(text: str, question: Question) -> Grade:
    """Restrictions are right if they are equivalent to those wanted: each set is linear, and spans the other."""
    if "≠" in _ALTERNATIVE.sub("", text):
        return WRONG
    if re.search(r"(?i)\bor\b", text):
        return SEVERAL
    chains, unknown = _chains(text, question)
    own = _gaps(chains, question)
    right = _gaps([each.split("=") for each in question.key.formula.split(";")], question)
    symbols = sorted(set().union(*(gap.free_symbols for gap in right)), key=str)

    def implies(first: list[sympy.Expr], second: list[sympy.Expr]) -> bool:
        zero = dict.fromkeys(symbols, sympy.Integer(0))
        lines = [gap.xreplace(zero) + sum(gap.diff(each).xreplace(zero) * each for each in symbols) for gap in first]
        if not all(
            line.free_symbols <= set(symbols) and is_same(from_sympy(line), from_sympy(gap))
            for line, gap in zip(lines, first, strict=True)
        ):
            return set(second) <= {*first, *(-gap for gap in first)}
        solutions = sympy.solve(lines, symbols, dict=True)
        return bool(solutions) and all(is_same(from_sympy(gap.xreplace(solutions[0])), tree.ZERO) for gap in second)

    if not (implies(own, right) and implies(right, own)):
        return WRONG
    return review(f"we cannot tell what '{unknown[0]}' means here") if unknown else CORRECT
