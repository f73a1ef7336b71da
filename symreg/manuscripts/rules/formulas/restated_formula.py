"""A proof has the formula of its theorem, but for one sign, power, constant or factor.

The two must share one side, such as the label, and be long. The proof must not also have the formula as it was stated.
Elsewhere, a formula that differs from an earlier one is as likely a variant. This is a warning, since either may be the
right one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symreg.algebra import decisions
from symreg.checking.verdicts import CheckedStep
from symreg.manuscripts.claims import stance
from symreg.manuscripts.copies.differences import Difference, Slip, only_difference
from symreg.manuscripts.copies.spelling import TRANSPOSE, Signs, Spelling, sides_of
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.observations import guarded, suspected
from symreg.notation import names, tree
from symreg.notation.reading.statements import Statement
from symreg.notation.reading.tokens import LETTER_KINDS, Kind

FAULTY = (
    "Theorem. $Q_w = \\sum_i w_i (y_i - m_i)^2 / v_i$.\n\nProof. We find $Q_w = \\sum_i w_i (y_i - m_i) / v_i$.",
    "Theorem. $h(X) = a + (1 - a) f(a) - \\log b$.\n\nProof. In sum, $h(X) = a + (1 - a) f(a) + \\log b$.",
)
SOUND = (r"The roots are $x_0 = (c + \sqrt{c^2 - 4 a d})/(2a)$ and $x_0 = (c - \sqrt{c^2 - 4 a d})/(2a)$.",)

_PROOF = re.compile(
    r"\{(?:\.|prf:)?proof\}|^[#*_ ]{0,6}(?:Proof|Beweis|Preuve|D[eé]mon?stra\w+|Dimostrazione|Доказательство|证明)\b",
    re.MULTILINE,
)
_END_OF_PROOF = re.compile(r"\\end\{proof\}|\\qed|\\blacksquare|∎|^:::+\s*$|^#|\\(?:sub)*section", re.MULTILINE)
_LONGEST_THEOREM, _LONGEST_PROOF = 1500, 8000  # characters
_COMPARED = 12  # later equations with the same side
_LONG, _UNMISTAKABLE = 7, 12  # signs
_FEWEST_LETTERS = 3
_SHORTEST_TEXT = 20  # characters
_LARGEST_CONSTANT = 4  # any other number belongs to an example
_OPERATIONS = frozenset({"/", "sum", "product", "sqrt", "^-1", TRANSPOSE})
_TWO_SIDED = frozenset({"z", "Z", "t", "q", "sqrt"})  # what follows the sign of a ±


@dataclass(frozen=True)
class _Equation:
    """Two sides of a chain. One is ``shared`` with any restatement, and the other is compared."""

    formula: Formula
    statement: Statement
    sides: Sequence[Spelling]
    shared_at: int
    compared_at: int

    @property
    def shared(self) -> Spelling:
        return self.sides[self.shared_at]

    @property
    def compared(self) -> Spelling:
        return self.sides[self.compared_at]

    @property
    def is_equality(self) -> bool:
        """Otherwise it gives a distribution, a limit or a proportion."""
        return all(own.sign != "~" for own in self.statement.relations[: max(self.shared_at, self.compared_at)])

    def has(self, side: Spelling) -> bool:
        return any(own.outline == side.outline and own.signs == side.signs for own in self.sides)


def in_document(document: Document) -> Iterator[CheckedStep]:
    by_side: dict[Signs, list[_Equation]] = defaultdict(list)
    if not any(_PROOF.search(passage.text) for passage in document.passages):
        return
    for formula in document.formulas:
        for equation in guarded(_equations(formula)):
            by_side[equation.shared.outline].append(equation)
    found = {step.span: step for equations in by_side.values() for step in _among(equations)}
    yield from found.values()


def _equations(formula: Formula) -> Iterator[_Equation]:
    """Each side with the one before it and with the label, and the label with each side."""
    text = formula.span.text
    is_candidate = len(text) >= _SHORTEST_TEXT and ("=" in text or r"\sim" in text)
    if not is_candidate:
        return
    for statement in formula.statements:
        sides = sides_of(statement, formula.scope)
        for at, relation in enumerate(statement.relations, 1):
            if relation.sign not in ("=", ":=", "~") or relation.conditions or statement.is_hypothesis:
                break
            for pair in dict.fromkeys([(0, at), (at - 1, at), (at, 0)]):
                if _may_be_general(sides[max(pair)]) and not all(map(str.isdigit, sides[pair[0]].outline)):
                    yield _Equation(formula, statement, sides, *pair)


def _among(equations: Sequence[_Equation]) -> Iterator[CheckedStep]:
    for at, earlier in enumerate(equations):
        proved = [
            own for own in equations[at + 1 : at + 1 + _COMPARED] if _is_in_proof_of(own.formula, earlier.formula)
        ]
        if not any(own.has(earlier.compared) for own in proved):
            yield from _against(earlier, proved)


def _is_in_proof_of(later: Formula, earlier: Formula) -> bool:
    text, start, end = earlier.passage.text, earlier.region.end, later.region.start
    if earlier.passage is not later.passage or end - start > _LONGEST_PROOF:
        return False
    opening = _PROOF.search(text, start, min(end, start + _LONGEST_THEOREM))
    if opening is None or later.section - earlier.section > opening[0].startswith("#"):
        return False
    return not (_PROOF.search(text, opening.end(), end) or _END_OF_PROOF.search(text, opening.end(), end))


def _against(earlier: _Equation, proved: Sequence[_Equation]) -> Iterator[CheckedStep]:
    for later in (own for own in proved if (earlier.compared_at == 0) == (own.compared_at == 0)):
        difference = only_difference(earlier.compared, later.compared)
        if not (difference and _is_restated(earlier, later, difference)):
            continue
        is_earlier_at_fault = _is_likelier(later, earlier, difference)
        difference = difference.reversed() if is_earlier_at_fault else difference
        there, here = difference.quoted()
        place = "below" if is_earlier_at_fault else "above"
        message = f"it differs in {difference.slip} from the same formula {place}: {here} for {there}"
        yield suspected(difference.span, message, against=difference.original_span)


def _is_likelier(later: _Equation, earlier: _Equation, difference: Difference) -> bool:
    """Whether the later form is likelier to be right: it has what the earlier lacks, or it alone was worked out."""
    if not (difference.added and difference.removed):
        return bool(difference.added)
    return later.compared_at > 1 >= earlier.compared_at


def _may_be_general(side: Spelling) -> bool:
    """A quick test, by its outline, of whether a side has letters enough for a formula."""
    return sum(not piece.isdigit() for piece in set(side.outline)) >= _FEWEST_LETTERS - 1  # one may be the lost factor


def _is_restated(earlier: _Equation, later: _Equation, difference: Difference) -> bool:
    """Whether two equations that differ in one slip were meant to be the same."""
    if earlier.shared.signs != later.shared.signs or earlier.has(later.compared) or later.has(earlier.compared):
        return False
    if earlier.is_equality != later.is_equality or all(map(_may_be_part_of_words, (earlier, later))):
        return False
    body = later.shared if later.compared_at == 0 else later.compared
    if len(body.signs) < _LONG or not _is_general(body):
        return False
    if not _is_telling(earlier, later, difference):
        return False
    if any(stance.why_disowned(own.formula.sentence) for own in (earlier, later)):
        return False
    first, second = (own.statement.sides[own.compared_at] for own in (earlier, later))
    if first is None or second is None or tree.Unreadable in first.kinds | second.kinds:
        return True
    return not decisions.is_proved(first, second)


def _may_be_part_of_words(equation: _Equation) -> bool:
    """As the label is in 'the effect of A = ...'."""
    return not equation.formula.is_display and len(equation.shared.span.text) == 1


def _is_general(side: Spelling) -> bool:
    """Whether it is a formula. Models and examples come in families, whose members differ in just one place."""
    numbers = [token.text for token in side.tokens if token.kind is Kind.NUMBER]
    is_example = any(len(own) > 1 or int(own) > _LARGEST_CONSTANT for own in numbers)
    letters = {token.text for token in side.tokens if token.kind in LETTER_KINDS}
    has_structure = "(" in side.signs or not _OPERATIONS.isdisjoint(side.signs)
    return has_structure and len(letters) >= _FEWEST_LETTERS and not is_example and "matrix" not in side.signs


def _is_telling(earlier: _Equation, later: _Equation, difference: Difference) -> bool:
    """Whether it is a kind of difference that authors seldom intend. They often vary an accent or an index."""
    if later.compared_at == 0:
        return difference.slip is Slip.POWER and len(later.compared.signs) <= 2 and "/" in later.shared.signs
    before, after = difference.neighbours
    match difference.slip:
        case Slip.SIGN:
            return names.parts(after).stem not in _TWO_SIDED
        case Slip.POWER | Slip.ROOT:
            is_polynomial = before != ")" and _OPERATIONS.isdisjoint(later.compared.signs)
            return not is_polynomial and not (difference.added and difference.removed)
        case Slip.TRANSPOSE:
            return all(TRANSPOSE in own.compared.signs for own in (earlier, later))
        case Slip.CONSTANT:
            return before in ("+", "-") and not after[:1].isalpha()
        case Slip.FACTOR:
            lacking = later if difference.removed else earlier
            return later.is_equality and _is_lost(difference, lacking.formula)
    return False


def _is_lost(difference: Difference, lacking: Formula) -> bool:
    """Whether a factor is a 2 or a half within a long formula, or is still in use in the display that lacks it.

    A factor on the whole formula is often a convention, and one that has gone from the display a special case.
    """
    factor = [*difference.removed, *difference.added]
    letters = {token.text for token in factor if token.kind in LETTER_KINDS}
    if not letters:
        is_within = difference.new.start > 0 and len(difference.copy.signs) >= _UNMISTAKABLE
        return is_within and factor[-1].text == "2"
    side = difference.copy if difference.removed else difference.original
    return letters.isdisjoint(side.signs) and letters <= set(Spelling(lacking.span, lacking.scope).signs)
