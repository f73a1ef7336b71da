"""The one change that makes a member of a run out of what the run calls for."""

from __future__ import annotations

import re
from enum import Enum, auto

from symreg.manuscripts.patterns.runs import ANY
from symreg.manuscripts.patterns.templates import Piece, Pieces, Template
from symreg.notation import names

_LONGEST_COUNT = 8  # characters, beyond which a script is words
_OFFSET = re.compile(r"[-+][0-9]$")


class Slip(Enum):
    COUNTER = auto()  # another count, as in β_1 x_2
    INDEX = auto()  # an index that the others share is missing, or is another letter
    SHARED_NUMBER = auto()  # in a subscript, as the 1 of x_11, x_12, x_13
    POWER = auto()
    LETTER = auto()
    FORM = auto()  # the accent or the case of a letter
    MISSING = auto()
    DOUBLED = auto()


def slip_between(member: Pieces, expected: Pieces, template: Template) -> tuple[Slip, Piece] | None:
    """The slip, and the piece that has it. There is none if the two are further apart, or may mean the same."""
    pairs = enumerate(zip(member, expected, strict=False))
    at = next((k for k, (a, b) in pairs if a != b), min(len(member), len(expected)))
    if at < len(member) and member[at + 1 :] == expected[at:]:
        is_doubled = at and member[at] == member[at - 1] and member[at].is_indexed
        return (Slip.DOUBLED, member[at]) if is_doubled else None
    if at < len(expected) and member[at:] == expected[at + 1 :]:
        is_plain = expected[at].script and expected[at].stem != "#" and not _may_cancel(expected[at].script)
        return (Slip.MISSING, expected[at]) if is_plain else None
    if (
        len(member) != len(expected)
        or member[at + 1 :] != expected[at + 1 :]
        or "#" in (member[at].stem, expected[at].stem)
    ):
        return None
    if member[at].stem != expected[at].stem:
        slip = _of_stem(member[at], expected[at])
    else:
        slip = _of_script(member[at], expected[at], is_counted=expected[at] not in template.pieces)
    return (slip, member[at]) if slip else None


def _may_cancel(script: str) -> bool:
    """Whether it is a sum with one letter twice, such as p-p+1."""
    letters = re.findall("[A-Za-z]", script)
    return len(set(letters)) < len(letters) and ("+" in script or "-" in script)


def _of_stem(piece: Piece, expected: Piece) -> Slip | None:
    own, other = names.parts(piece.stem), names.parts(expected.stem)
    has_its_script = re.fullmatch(re.escape(expected.script).replace(re.escape(ANY), "[A-Za-z]"), piece.script)
    if not (piece.is_indexed and expected.is_indexed and own.is_letter and other.is_letter and has_its_script):
        return None
    if own.stem.lower() != other.stem.lower():
        return Slip.LETTER
    is_only_bold = own.stem == other.stem and set(own.accents) ^ set(other.accents) == {"bm"}
    return None if is_only_bold else Slip.FORM


def _of_script(piece: Piece, expected: Piece, *, is_counted: bool) -> Slip | None:
    own, other = piece.script, expected.script
    if len(other) > _LONGEST_COUNT or _may_cancel(other) or own.startswith("-"):
        return None
    if piece.stem == "^" and not is_counted:
        return Slip.POWER if own.isdigit() and other.isdigit() else None
    if sorted(own) == sorted(other) and not ("i" in own and own.isalnum()):
        return None  # an entry of a symmetric matrix, or a sum in another order
    is_other_index = re.sub("[^ijt]", "", own) != re.sub("[^ijt]", "", other)
    if is_other_index and re.sub("[a-z]", "", own) == re.sub("[a-z?]", "", other) and piece.stem != "^":
        return Slip.INDEX
    if is_counted and ANY not in other:
        is_near = len(own) <= len(other) or _OFFSET.sub("", own) == _OFFSET.sub("", other)
        return Slip.COUNTER if is_near else None
    changes = [(a, b) for a, b in zip(own, other, strict=False) if b not in (a, ANY)]
    is_one_digit = len(own) == len(other) and len(changes) == 1 and "".join(changes[0]).isdigit()
    return Slip.SHARED_NUMBER if is_one_digit else None
