"""Cut a formula's tokens into statements and their sides, at relation signs, punctuation, rows and tabs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import takewhile

from symreg.notation.reading.columns import by_columns
from symreg.notation.reading.tokens import Kind, Token
from symreg.notation.reading.words import CONDITIONAL

_ARITHMETIC = ("+", "-", "*", "/", "±")
_ARROW = re.compile(r"[→⇒⟹]|[-=]>|\\(?:to|implies|(?:[lL]ong)?[rR]ightarrow)")
_INTERVAL = re.compile(r"[(\[]-?\$?0%?[,;]-?\$?0%?[)\]]")
_ROW_END = re.compile(r"\\\\|\\(?:cr|newline|end|intertext)|\$\$")
_MODULUS = re.compile(r"\(?\\?[pb]?mod(?![a-z])")
_EQUATION_NUMBER = re.compile(r"\(0\)(?:row|$)")


@dataclass
class Draft:
    """A statement whose sides are still tokens."""

    after: str = ""  # the word or sign that joins it to the statement before
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    is_cut_short: bool = False  # its last side may go on in the next row, or after a wide space
    is_fragment: bool = False  # its first side may be the rest of the row above
    is_condition: bool = False  # it follows a word such as 'at' or 'if'
    adrift: Token | None = None  # a sign that opens a row, and may go on from another statement of the row above

    @property
    def is_empty(self) -> bool:
        return not self.signs and not self.sides[0]


class _Gap(Enum):
    """What a new row, a wide space or a tab does to the statement before it."""

    CONTINUES = auto()
    ENDS = auto()
    MAY_CUT = auto()  # what follows could be a new statement, or the rest of this side


def drafts_of(tokens: list[Token]) -> list[Draft]:
    return _with_pairs_joined(_drafts(by_columns(tokens)))


def _drafts(tokens: list[Token]) -> list[Draft]:
    drafts = [Draft()]
    depth = 0
    for at, token in enumerate(tokens):
        draft = drafts[-1]
        depth = max(0, depth + (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE))
        if depth:
            draft.sides[-1].append(token)
        elif _leads_to_interval(tokens, at, draft.sides[-1]):
            draft.signs.append(replace(token, kind=Kind.RELATION, text="→"))
            draft.sides.append([])
        elif token.kind is Kind.RELATION:
            if draft.adrift is None and _opens_row(tokens, at) and _shares_row(drafts):
                draft.adrift = token
            draft.signs.append(token)
            draft.sides.append([])
        elif token.kind is Kind.COMMA and _is_between_digits(tokens, at):
            draft.sides[-1].append(replace(token, kind=Kind.UNKNOWN))  # a decimal comma, or a list
        elif token.kind in (Kind.STOP, Kind.COMMA):
            if draft.is_empty:
                draft.after = token.text
                draft.is_condition |= token.text == "and" and len(drafts) > 1 and drafts[-2].is_condition
            else:
                drafts.append(draft := Draft(token.text, is_condition=draft.is_condition))
            draft.is_condition = token.text in CONDITIONAL or (draft.is_condition and token.text in (",", "and"))
        elif token.kind in (Kind.BREAK, Kind.TAB):
            is_decided = tokens[at - 1].is_(Kind.BREAK, "row") and token.text != "row"
            if not is_decided and (gap := _gap_at(tokens, at, draft)) is not _Gap.CONTINUES:
                draft.is_cut_short = gap is _Gap.MAY_CUT
                drafts.append(Draft(token.text, is_fragment=draft.is_cut_short))
        elif not _repeats_operator(tokens, at, draft.sides[-1]):
            draft.sides[-1].append(token)
    return [draft for draft in drafts if not draft.is_empty]


def _opens_row(tokens: list[Token], at: int) -> bool:
    gaps = takewhile(lambda token: token.kind in (Kind.BREAK, Kind.TAB), reversed(tokens[max(0, at - 5) : at]))
    return any(token.text == "row" for token in gaps)


def _shares_row(drafts: list[Draft]) -> bool:
    """Whether the last statement starts in the row in which the chain before it ends."""
    if len(drafts) < 2 or not (drafts[-2].signs and drafts[-2].sides[-1] and drafts[-1].sides[0]):
        return False
    before, after = drafts[-2].sides[-1][-1].span, drafts[-1].sides[0][0].span
    is_beside = before.end <= after.start and not _ROW_END.search(before.source, before.end, after.start)
    return is_beside and drafts[-1].after in (",", ";", "gap")


def _leads_to_interval(tokens: list[Token], at: int, side: list[Token]) -> bool:
    """Whether a token is the arrow of 6 ± 2 → (4, 8)."""
    if not (_ARROW.fullmatch(tokens[at].span.text) and any(token.is_(Kind.OPERATOR, "±") for token in side)):
        return False
    is_arithmetic = all(token.kind is not Kind.NAME for token in side)
    return is_arithmetic and _INTERVAL.match(_shape(tokens[at + 1 : at + 20])) is not None


def _shape(tokens: list[Token]) -> str:
    """Tokens as one text, with 0 for each number and without wide spaces and tabs."""
    shown = (token for token in tokens if token.kind is not Kind.TAB and token.text != "gap")
    return "".join("0" if token.kind is Kind.NUMBER else token.text for token in shown)


def _is_between_digits(tokens: list[Token], at: int) -> bool:
    if not 0 < at < len(tokens) - 1 or tokens[at + 1].spaced:
        return False
    return tokens[at - 1].kind is Kind.NUMBER and tokens[at + 1].kind is Kind.NUMBER


def _repeats_operator(tokens: list[Token], at: int, side: list[Token]) -> bool:
    """Whether a row opens with the same +, - or × that ended the row above, so that it counts once."""
    token = tokens[at]
    if not (side and token.is_(Kind.OPERATOR, "+", "-", "*") and side[-1].is_(Kind.OPERATOR, token.text)):
        return False
    return any(each.is_(Kind.BREAK, "row") for each in tokens[max(0, at - 3) : at])


def _with_pairs_joined(drafts: list[Draft]) -> list[Draft]:
    """The drafts, with two kinds of pair mended that their comma has cut in two.

    In '12 ± 4 = 8, 16' the pair becomes one side. In 'df = 3 - 1, 30 - 3 = 2, 27' the middle piece, '30 - 3 = 2', is
    marked as cut short, so that it is not checked as a claim.
    """
    joined: list[Draft] = []
    for draft in drafts:
        last = joined[-1] if joined else Draft()
        if draft.after in (",", "to") and last.signs and last.sides[-1] and not draft.signs:
            if any(token.is_(Kind.OPERATOR, "±") for token in last.sides[-2]):
                first, second = last.sides[-1], draft.sides[0]
                opener, closer = Token(Kind.OPEN, "(", first[0].span), Token(Kind.CLOSE, ")", second[-1].span)
                last.sides[-1] = [opener, *first, Token(Kind.COMMA, ",", second[0].span), *second, closer]
                continue
            is_number = [token.kind for token in draft.sides[0]] == [Kind.NUMBER]
            last.is_cut_short |= (
                is_number and last.after == "," and last.sides[0][:1] != [] and (last.sides[0][0].kind is Kind.NUMBER)
            )
        joined.append(draft)
    return joined


def _gap_at(tokens: list[Token], at: int, draft: Draft) -> _Gap:
    """Judge the run of breaks and tabs that starts at a position, by what stands on each side of it."""
    side = draft.sides[-1]
    if not side or side[-1].is_(Kind.OPERATOR, *_ARITHMETIC):
        return _Gap.CONTINUES
    start = at + 1
    while start < len(tokens) and tokens[start].kind in (Kind.BREAK, Kind.TAB):
        start += 1
    is_new_row = any(token.text == "row" for token in tokens[at:start])
    if draft.is_condition and draft.signs and is_new_row:
        return _Gap.ENDS
    if start == len(tokens) or tokens[start].kind in (Kind.RELATION, Kind.STOP, Kind.COMMA, Kind.UNIT):
        return _Gap.CONTINUES
    if _MODULUS.match(_shape(tokens[start : start + 2])):
        return _Gap.CONTINUES
    if draft.signs and not is_new_row and _EQUATION_NUMBER.match(_shape(tokens[start : start + 4])):
        return _Gap.ENDS
    if not _starts_afresh(tokens, at, start, is_new_row=is_new_row, is_chain=bool(draft.signs)):
        return _Gap.CONTINUES
    may_go_on = _may_be_more_of(draft, tokens, at, start) if is_new_row else _may_be_a_factor(draft, tokens, start)
    return _Gap.MAY_CUT if may_go_on else _Gap.ENDS


def _starts_afresh(tokens: list[Token], at: int, start: int, *, is_new_row: bool, is_chain: bool) -> bool:
    """Whether a statement starts after the gap that runs from ``at`` to ``start``.

    ``is_chain`` says that the statement before the gap has a relation sign.
    """
    first = tokens[start]
    if first.is_(Kind.OPERATOR, "+", "*", "/", "±"):
        return False
    is_next_chain = is_chain and _has_relation(tokens, start)
    if tokens[at].text == "cell" and not is_new_row:
        if first.text != "-":
            return True
        has_cell_to_itself = start + 1 < len(tokens) and tokens[start + 1].kind is Kind.TAB
        return not has_cell_to_itself and (is_next_chain or not is_chain)
    if first.is_(Kind.OPERATOR, "-"):
        is_indented = is_new_row and start > at + 1 and tokens[start - 1].text != "row"
        return is_next_chain and not is_indented
    return is_next_chain if tokens[at].kind is Kind.TAB and not is_new_row else True


def _may_be_more_of(draft: Draft, tokens: list[Token], at: int, start: int) -> bool:
    """Whether the row from ``start`` could be more factors of the draft's last side."""
    ends_in_result = [token.kind for token in draft.sides[-1]] == [Kind.NUMBER]
    if not draft.signs or ends_in_result or _has_relation(tokens, start):
        return False
    is_named = tokens[start].kind is Kind.NAME or any(each.text == "partial" for each in tokens[start : start + 3])
    is_indented = any(token.text == "gap" for token in tokens[at:start])
    has_later_relation = any(token.kind is Kind.RELATION for token in tokens[start : start + 2000])
    opens_chain = is_named and not is_indented and has_later_relation
    return not opens_chain


def _may_be_a_factor(draft: Draft, tokens: list[Token], start: int) -> bool:
    """Whether a bracket after a wide space holds algebra in the names of the side before it, and so is no remark."""
    if not (draft.signs and tokens[start].is_(Kind.OPEN, "(", "[", "⦃")) or _has_relation(tokens, start):
        return False
    rest = list(takewhile(lambda token: token.kind not in (Kind.BREAK, Kind.TAB), tokens[start : start + 200]))
    own, earlier = ({token.text for token in part if token.kind is Kind.NAME} for part in (rest, draft.sides[-1]))
    is_remark = any(token.kind in (Kind.RELATION, Kind.COMMA) for token in rest[:-1])
    return not is_remark and not own.isdisjoint(earlier)


def _has_relation(tokens: list[Token], start: int) -> bool:
    """Whether a relation sign comes, outside brackets, before the row or the statement ends."""
    depth = 0
    for at in range(start, len(tokens)):
        token = tokens[at]
        depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
        if depth <= 0 and token.kind in (Kind.RELATION, Kind.BREAK, Kind.STOP, Kind.COMMA):
            return token.kind is Kind.RELATION
    return False
