"""Matrix expressions in normal form: sums of words, whose letters do not commute, with scalar coefficients."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
from symreg.algebra.matrices import roles, shapes
from symreg.algebra.numeric.evaluation import describe
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof.field import ONE, Ratio
from symreg.algebra.proof.signs import Case, SplitNeeded
from symreg.algebra.proof.sums import SummingForms
from symreg.notation import names, printing, tree
from symreg.notation.tree import Node

_MAX_POWER = 16


@dataclass(frozen=True)
class Letter:
    """A named matrix, perhaps transposed, or the inverse of a sum of words."""

    name: str = ""
    is_transposed: bool = False
    inverted: frozenset[tuple[Word, Ratio]] | None = None


Word = tuple[Letter, ...]
Words = dict[Word, Ratio]


def _complexity(word: Word) -> tuple[int, list[tuple[str, bool]]]:
    """A key that orders words. A stated equation replaces its most complex word, so that rewriting ends."""
    return len(word), [(letter.name, letter.is_transposed) for letter in word]


def _symmetric(equations: Sequence[Node]) -> set[str]:
    """The H of each Hᵀ = H."""
    pairs = ({*map(tree.ungrouped, equation.children)} for equation in equations)
    return {own.id for pair in pairs for own in pair if isinstance(own, tree.Name) and tree.Transpose(own) in pair}


def _cancelled(word: Word) -> Word:
    """Remove each inverse that stands beside the word that it inverts."""
    for at, letter in enumerate(word):
        if letter.inverted is not None and len(letter.inverted) == 1:
            ((inner, _),) = letter.inverted
            if word[at + 1 : at + 1 + len(inner)] == inner:
                return _cancelled(word[:at] + word[at + 1 + len(inner) :])
            if at >= len(inner) and word[at - len(inner) : at] == inner:
                return _cancelled(word[: at - len(inner)] + word[at + 1 :])
    return word


class MatrixForms(SummingForms):
    """Every name that may be a matrix is taken for one, so a proof holds under either reading."""

    def __init__(self, found: roles.Roles, equations: Sequence[Node], *sides: Node) -> None:
        super().__init__()
        self.matrices = found.all
        self.size_of_sample = samples.common_size(*sides)
        parts = [part for side in sides for part in tree.walk(side)]
        inverted = (tree.bare(part.base) for part in parts if isinstance(part, tree.Power) and roles.is_inverse(part))
        bases = (tree.bare(base.operand) if isinstance(base, tree.Transpose) else base for base in inverted)
        self.squares = {base.id for base in bases if isinstance(base, tree.Name)} | found.squares
        self.orders = {names.parts(name).subscript for name in self.matrices if roles.is_identity(name)}
        self.orders -= {""} if "n" in self.orders else set()  # the I of Var(ε) = σ²I
        self.symmetric = {letters.unbolded(name) for name in _symmetric(equations)}
        self.rules: dict[Word, Words] = {}
        self.inverses: set[Letter] = set()  # of sums
        self.in_this_case: dict[Node, Ratio] = {}
        self.vectors: set[str] = set()  # none as yet, so that the uᵀu of an equation stays a word
        for equation in equations:
            with suppress(UndecidedError, UndefinedError, SplitNeeded):
                for pair in pairwise(equation.children):
                    self.add_rule(gap := self.words(tree.difference(*pair)))
                    self.add_rule(self.collected((self.transposed(word), scale) for word, scale in gap.items()))
        self.vectors = shapes.vectors(found, *sides)

    def add_rule(self, zero: Words) -> None:
        """Turn a sum of words that is zero into a rule for rewriting."""
        if (word := max(zero, key=_complexity, default=())) and not zero[word].powers:
            factor = Ratio(-1 / zero[word].content)
            self.rules[word] = {own: self.product([scale, factor]) for own, scale in zero.items() if own != word}
            if self.rules[word] == {(): ONE} and len(word) == 2 and {own.name for own in word} <= self.squares:
                self.rules[word[::-1]] = {(): ONE}  # a square matrix's left inverse is its right inverse

    def rewritten(self, word: Word, scale: Ratio) -> list[tuple[Word, Ratio]]:
        """A word after every rule that applies to it."""
        self.spend(1 + len(word))
        word = _cancelled(word)
        for old, new in self.rules.items():
            for at in range(len(word) - len(old) + 1):
                if word[at : at + len(old)] == old:
                    self.spend(200)  # which also bounds the depth
                    changed = ((word[:at] + own + word[at + len(old) :], factor) for own, factor in new.items())
                    return [each for own, k in changed for each in self.rewritten(own, self.product([scale, k]))]
        return [(word, scale)]

    def transposed(self, word: Word) -> Word:
        def flipped(letter: Letter) -> Letter:
            if letter.inverted is not None:
                words = {self.transposed(inner): scale for inner, scale in letter.inverted}
                return self.inverse_of_sum(words) if len(words) > 1 else Letter(inverted=frozenset(words.items()))
            is_symmetric = letters.unbolded(letter.name) in self.symmetric
            return letter if is_symmetric else replace(letter, is_transposed=not letter.is_transposed)

        return tuple(map(flipped, reversed(word)))

    def enter(self, case: Case, conditions: Sequence[Node]) -> None:
        super().enter(case, conditions)
        self.in_this_case = {}

    def of(self, node: Node) -> Ratio:
        """A function's argument is read twice, as words and as a number, so each function's form is kept."""
        if not isinstance(node, tree.Function | tree.Call | tree.Series):
            return self.worked_out(node)
        if (known := self.in_this_case.get(node)) is None:
            known = self.in_this_case[node] = self.worked_out(node)
        return known

    def worked_out(self, node: Node) -> Ratio:
        """A matrix becomes a sum of atoms, one for each word, which serves only to test it for zero."""
        is_scaled = roles.is_determinant(node) and not isinstance(tree.bare(node.children[0]), tree.Name)
        if is_scaled and any(map(roles.is_identity, self.matrices.intersection(tree.names(node)))):
            return self.atom(("unknown", tree.ungrouped(node)))  # |cI| is a power of c
        if roles.is_determinant(node) and any(self.words(node.children[0])):
            return self.application("determinant", (self.of(node.children[0]),))
        if not self.is_matrix_arithmetic(node):
            for child in node.children if not isinstance(node, tree.Call) else ():
                if self.matrices.intersection(tree.names(child)):
                    self.number(self.words(child), node)
            return super().of(node)
        return self.sum(
            self.product([scale, self.atom(("word", word)) if word else ONE])
            for word, scale in self.words(node).items()
        )

    def is_matrix_arithmetic(self, node: Node) -> bool:
        is_whole_power = isinstance(node, tree.Power) and tree.whole_number(node.exponent) is not None
        kinds = (tree.Name, tree.Sum, tree.Product, tree.Negative, tree.Group, tree.Quotient, tree.Transpose)
        is_about_matrices = not self.matrices.isdisjoint(tree.names(node)) or tree.contains(node, tree.Transpose)
        is_about_matrices = is_about_matrices or roles.holds_diagonal(node)
        return is_about_matrices and (isinstance(node, kinds) or is_whole_power or roles.is_trace(node))

    def number(self, words: Words, place: Node) -> Ratio:
        if any(words):
            raise UndecidedError(f"symreg does not work with {describe(place)}, which may hold a matrix")
        return words.get((), Ratio(Fraction(0)))

    def collected(self, terms: Iterable[tuple[Word, Ratio]]) -> Words:
        like: dict[Word, list[Ratio]] = {}
        for word, scale in (each for term in terms for each in self.rewritten(*term)):
            word, factor = self.without_inner_products(word)
            like.setdefault(word, []).append(self.product([scale, factor]))
        return {word: total for word, scales in like.items() if (total := self.sum(scales)).content}

    def words(self, node: Node) -> Words:
        if not self.is_matrix_arithmetic(node):
            return self.indivisible(node)
        match node:
            case tree.Name(name):
                return {() if roles.is_identity(name) else (Letter("1bm" if roles.is_ones(name) else name),): ONE}
            case tree.Group(inner):
                return self.words(inner)
            case tree.Negative(operand):
                return self.product_of({(): Ratio(Fraction(-1))}, self.words(operand))
            case tree.Sum(terms):
                return self.collected(item for term in terms for item in self.words(term).items())
            case tree.Transpose(operand):
                return self.collected((self.transposed(word), scale) for word, scale in self.words(operand).items())
            case tree.Quotient(numerator, denominator):
                return self.product_of(
                    {(): self.power(self.number(self.words(denominator), node), -1)}, self.words(numerator)
                )
            case tree.Product(factors):
                return self.multiplied_out([self.words(factor) for factor in factors])
            case tree.Power(base, exponent) if abs(k := tree.whole_number(exponent) or 0) <= _MAX_POWER:
                return self.multiplied_out([self.words(base) if k > 0 else self.inverse(self.words(base))] * abs(k))
            case tree.Call(_, (operand,)):
                return self.collected(
                    ((), self.product([scale, self.trace(word)])) for word, scale in self.words(operand).items()
                )
        raise UndecidedError(f"symreg does not work with {describe(node)}")

    def indivisible(self, node: Node) -> Words:
        """A part that matrix arithmetic cannot open: a root or an unknown function of a matrix, or else a number."""
        if isinstance(node, tree.Power) and tree.rational(node.exponent) and self.is_named(node.base):
            return {(Letter(printing.text(tree.ungrouped(node))),): ONE}  # a root
        holds_matrix = not self.matrices.isdisjoint(tree.names(node))
        if isinstance(node, tree.Call) and (holds_matrix or roles.is_diagonal(node)) and node.head != "det":
            return {(self.unknown_matrix(node),): ONE}
        return self.collected([((), self.of(node))])

    def is_named(self, node: Node) -> bool:
        return isinstance(own := tree.bare(node), tree.Name) and own.id in self.matrices

    def unknown_matrix(self, call: tree.Call) -> Letter:
        """A letter for a call such as Var(y) or diag(w), which are symmetric, or E(y), which is a column if y is."""
        name = printing.text(tree.ungrouped(call)) if roles.is_diagonal(call) else str(self.of(call))
        moment = operators.moment_of(call)
        if moment is operators.Moment.VARIANCE or roles.is_diagonal(call):
            self.symmetric.add(letters.unbolded(name))
        elif moment is operators.Moment.MEAN and call.arguments[0] in [tree.Name(own) for own in self.vectors]:
            self.vectors.add(name)
        return Letter(name)

    def product_of(self, first: Words, second: Words) -> Words:
        return self.collected((a + b, self.product([r, s])) for a, r in first.items() for b, s in second.items())

    def multiplied_out(self, factors: list[Words]) -> Words:
        kept: list[Words] = []
        for factor in factors:  # the inverse of a sum cancels only while that sum is still whole
            if kept and any(len(a) > 1 and self.inverse(a) == b for a, b in ((factor, kept[-1]), (kept[-1], factor))):
                kept.pop()
            else:
                kept.append(factor)
        product: Words = {(): ONE}
        for factor in kept:
            product = self.product_of(product, factor)
        return product

    def inverse(self, words: Words) -> Words:
        if len(words) != 1:
            return {(self.inverse_of_sum(words),): ONE}
        ((word, scale),) = words.items()
        oblong = sum(letter.inverted is None and letter.name not in self.squares for letter in word)
        inverse: Words = {(): self.power(scale, -1)}
        for piece in [word] if oblong > 1 else [(letter,) for letter in reversed(word)]:  # only squares invert singly
            inner = piece[0].inverted if len(piece) == 1 else None
            if len(piece) == 1 and self.is_orthogonal(piece):
                inner = frozenset({(self.transposed(piece), ONE)})
            inverse = self.product_of(
                inverse, dict(inner) if inner else {(Letter(inverted=frozenset({(piece, ONE)})),): ONE}
            )
        return inverse

    def inverse_of_sum(self, words: Words) -> Letter:
        """A letter, with the rules by which it cancels the sum even after that has been multiplied out."""
        letter = Letter(inverted=frozenset(words.items()))
        if letter not in self.inverses and words:
            self.inverses.add(letter)
            less_one = {(): Ratio(Fraction(-1))}
            self.add_rule({(letter, *word): scale for word, scale in words.items()} | less_one)
            self.add_rule({(*word, letter): scale for word, scale in words.items()} | less_one)
        return letter

    def is_orthogonal(self, square: Word) -> bool:
        other = self.transposed(square)
        return any(self.rules.get(word) == {(): ONE} for word in (square + other, other + square))

    def without_inner_products(self, word: Word) -> tuple[Word, Ratio]:
        """A word without its inner products, and their product. Each is a number, so it commutes."""
        ends = [at for at, letter in enumerate(word) if letter.name in self.vectors or letter.name == "1bm"]
        for start, stop in pairwise(ends):
            if word[start].is_transposed and not word[stop].is_transposed:
                rest, factor = self.without_inner_products(_cancelled(word[:start] + word[stop + 1 :]))
                return rest, self.product([factor, self.inner_product(word[start : stop + 1])])
        return word, ONE

    def inner_product(self, word: Word) -> Ratio:
        if len(word) > 2 or not all(letter.name in self.matrices or letter.name == "1bm" for letter in word):
            return self.atom(("inner", frozenset({word, self.transposed(word)})))
        entries = [tree.Name(entry_of(letter.name, "i")) for letter in word if letter.name != "1bm"]
        return SummingForms.of(self, samples.total(tree.multiplied(entries), size=self.size_of_sample))

    def trace(self, word: Word) -> Ratio:
        for turn in (word[at:] + word[:at] for at in range(len(word))):
            shorter, factor = self.without_inner_products(_cancelled(turn))
            if len(shorter) < len(word):
                if not shorter and factor == ONE:
                    return self.atom(("order", frozenset(letter for letter in word if letter.inverted)))
                return self.product([factor, self.trace(shorter)]) if shorter else factor
        if not word:
            if len(self.orders) != 1 or not (order := min(self.orders)).isalpha():
                raise UndecidedError("the order of the identity matrix is not known")
            return self.variable(order)
        turns: Hashable = frozenset(
            own[at:] + own[:at] for own in (word, self.transposed(word)) for at in range(len(word))
        )
        return self.atom(("trace", turns))


def entry_of(vector: str, index: str) -> str:
    own = names.parts(vector)
    return replace(own, accents=tuple(a for a in own.accents if a != "bm"), subscript=own.subscript + index).id
