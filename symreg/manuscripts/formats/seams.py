"""Join the pieces of a formula that its author left and entered maths in the middle of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from symreg.manuscripts.formats.prose_tokens import RELATION, Gap, Kind, paragraphs
from symreg.manuscripts.formats.regions import Part, Region, Scan, blanked
from symreg.manuscripts.formats.runs import DASHES, Stretch, runs

_DELIMITER = r"(?:\$\$?|\\?\\[\[\]()]|`)"
_EDGE_SIGN = r"(?:[=≈+×]|\\(?:approx|times|cdot)\b)"
_BASE = re.compile(r"\$ (?:[a-z]{3,}s )?per (?:100+(?:,000)*|1,000(?:,000)?|10,000|thousand|million)\b")
_ARGUMENT = re.compile(r"[A-Za-z][}`]?(?:\$|\\\()(?:\\left)?\(")
_BETWEEN = re.compile(rf"{_DELIMITER}\s{{0,3}}{_DELIMITER}")


def with_prose_joined(scan: Scan) -> Scan:
    """Make one formula of '10 + $3 + 4$ = 17', and mark the edges at which a formula may go on in the prose."""
    text, seams = scan.visible, []
    changed: dict[Region, Region | None] = {}
    for paragraph in paragraphs(scan, with_formulas=True):
        for whole in (each for run in runs(paragraph) if run.has(Kind.FORMULA) for each in _formulas(run)):
            parts = [token.region for token in whole.tokens if token.region]
            first, last = whole.tokens[0], whole.tokens[-1]
            start, end = (first.region or first).start, (last.region or last).end
            seams += whole.markup
            if base := _base(text, start, end):
                seams.append((end, end + 1))
                end = base.end()
            changed |= dict.fromkeys(parts)
            is_open = whole.is_open_before or _is_argument(text, start)
            changed[parts[0]] = replace(
                parts[0], start=start, end=end, is_open_before=is_open, is_open_after=whole.is_open_after
            )
    regions = [kept for region in scan.regions if (kept := changed.get(region, region))]
    return replace(scan, visible=blanked(text, seams), regions=regions)


def _is_argument(text: str, start: int) -> bool:
    """Whether a formula opens with the bracket of a function whose name is a word, as in 'qnorm$(0.975) = 1.96$'."""
    return _ARGUMENT.search(text, max(0, start - 4), start + 6) is not None


def _formulas(run: Stretch) -> Iterator[Stretch]:
    """Each delimited formula of a run, with all that plainly belongs to it."""
    chains: list[Stretch] = []
    for side in run.sides():
        for piece in [side] if _is_plain(side) else _delimited(side):
            is_linked = bool(chains) and chains[-1].following + 1 == piece.first == side.first
            if is_linked and _is_inline(piece) and _is_inline(Stretch(run.paragraph, piece.first - 2, piece.first)):
                chains[-1] = chains[-1].through(piece)
            elif piece.has(Kind.FORMULA) or (piece.has_operation and not piece.may_start_with_label):
                chains.append(piece)
    for chain in chains:
        if any(RELATION.search(token.text) for token in chain.tokens):
            yield from [chain] if chain.has(Kind.FORMULA) else []
        else:
            yield from _delimited(chain)


def _delimited(stretch: Stretch) -> list[Stretch]:
    tokens = enumerate(stretch.tokens, start=stretch.first)
    return [Stretch(stretch.paragraph, at, at + 1) for at, token in tokens if token.region]


def _is_inline(stretch: Stretch) -> bool:
    return all(token.region.part is Part.INLINE for token in stretch.tokens if token.region)


def _is_plain(side: Stretch) -> bool:
    """Whether a side is one expression in numbers and inline formulas, whose signs cannot be punctuation."""
    tokens = side.tokens
    if not (side.is_expression and _is_inline(side)) or side.has(Kind.NAME, Kind.COMPUTED):
        return False
    if not ((tokens[0].region or side.starts_cleanly) and (tokens[-1].region or side.ends_cleanly)):
        return False
    formulas = _delimited(side)
    if not formulas and side.after().kind is not Kind.RELATION:
        may_be_range = len(tokens) > 2 and tokens[-2].text in DASHES
        return not (may_be_range or side.may_end_in_coefficient)
    equations = [each for each in formulas if RELATION.search(each.tokens[0].text)]
    if len(equations) > 1 or any(each.after().kind is Kind.SUFFIX for each in formulas):
        return False
    for equation in equations:
        if {equation.before().text, equation.after().text} & {*DASHES, "/", "(", ")", "{", "}"}:
            return False
    if formulas and tokens[0].kind is Kind.NUMBER:
        is_factor = tokens[1].kind is Kind.FORMULA and not re.match(_EDGE_SIGN, tokens[1].text)
        may_be_label = side.may_start_with_label or tokens[0].gap is Gap.LINE
        return not (may_be_label and (is_factor or tokens[1].text in DASHES))  # Step 2 - $3 + 4$
    return True


def _base(text: str, start: int, end: int) -> re.Match[str] | None:
    """The base of a rate, as in '$6/2000 = 3$ per 1000'."""
    base = _BASE.match(text, end)
    return base if base and re.search(r"(?:/|frac).*=[^=a-zA-Z]*\d$", text[start:end].rstrip()[-200:]) else None


def with_pieces_joined(scan: Scan) -> Scan:
    """Make one formula of '$3 + 4$ $= 7$', where a sign at the seam shows that the pieces belong together."""
    text, seams = scan.visible, []
    regions: list[Region] = []
    for region in sorted(scan.regions, key=lambda region: region.start):
        last = regions[-1] if regions else region
        is_maths = last.part.is_maths and region.part.is_maths
        if is_maths and last.end < region.start and _BETWEEN.fullmatch(text, last.end, region.start):
            opens, closes = text[region.start : region.end].lstrip(), text[last.start : last.end].rstrip()
            if re.match(_EDGE_SIGN, opens) or re.search(f"(?:{_EDGE_SIGN}|-)$", closes[-9:]) or opens.strip() == "-":
                seams.append((last.end, region.start))
                regions[-1] = replace(last, end=region.end)
                continue
        regions.append(region)
    return replace(scan, visible=blanked(text, seams), regions=regions) if seams else scan
