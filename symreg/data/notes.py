"""What the bracket that ends a heading says of its column: a unit, a transformation or a mere remark."""

from __future__ import annotations

import re
from contextlib import suppress

from symreg.errors import UnitError
from symreg.units import Unit, is_familiar

LONGEST_HEADING = 200  # characters
TRANSFORMATION = re.compile(
    r"\b(?:log\w*|ln|cent(?:er|r)\w*|demeaned|standardi\w*|normali\w*|(?:re)?scaled|z|sd|iqr|squared?|sq|sqrt|root"
    r"|cubed?|cubic|quadratic|inverse|reciprocal|spline|transformed)\b",
    re.IGNORECASE,
)
_DERIVED_SERIES = re.compile(
    r"\b(?:lag\w*|diff\w*|change|delta|growth|rank\w*|z-?scores?|std)\b|Δ|^\^|^²$", re.IGNORECASE
)
_BRACKETED = re.compile(r"(.*?)\s*[(\[（]([^()\[\]（）]+)[)\]）]\s*")
_PLAIN_REMARK = re.compile(r"(?i:min|max|(?:min|max)imum|mean|avg|average|median|total)\.?|\d+ ?(?:[-–]|to) ?\d+|.*=.*")
_MULTIPLE = re.compile(r"(?:in )?(?:['’]?000|1,?000)(?:,?000)*['’]?s?")

# Symbols with another common meaning, and the headings under which each is a unit all the same.
_TIMES = "time|duration|wait|delay|elapsed|length|period|interval|latency|commute|travel|sleep"
_UNIT_ONLY_OF = {
    "min": rf"{_TIMES}|\b[txy]\d?$",  # a minimum
    "K": r"temp|point|\b[txy]\d?$",  # thousands, or potassium
    "N": r"force|load|weight|thrust|tension|drag|lift|friction|strength|\b[ftwxy]\d?$",  # a count, or nitrogen
    "A": r"current|amp|\b[ixy]\d?$",  # beside B
    "m": r"^(?!.*(?:sales|revenue|profit|income|cost|budget|spend|population|gdp|assets|debt))",  # millions
}


def stem_and_note(heading: str) -> tuple[str, str]:
    """'time' and 's' for 'time (s)'. The note is empty if there is no bracket."""
    parts = _BRACKETED.fullmatch(heading[:LONGEST_HEADING])
    return (parts[1], parts[2].strip()) if parts else (heading, "")


def is_transformation(note: str) -> bool:
    """Whether a column with this note holds something other than what its stem names, as 'wage (log)' does."""
    return bool(TRANSFORMATION.search(note) or _DERIVED_SERIES.search(note)) and not is_familiar(note)


def unit_in(heading: str, wanted: Unit | None = None) -> Unit | None:
    """The unit in a heading such as 'time (s)', or None if the column may be taken as it is.

    ``wanted`` is the unit that the model gives the column. A note that cannot be squared with it is refused.
    """
    stem, note = stem_and_note(heading)
    is_argument = len(note) == 1 and len(stem) < 4 and " " not in heading  # f(s)
    is_plain = not is_argument and re.search(_UNIT_ONLY_OF.get(note, ""), stem.replace("_", " "), re.IGNORECASE)
    if is_plain and is_familiar(note):
        return Unit(note)
    if wanted is None or not note:
        return None
    for reading in (note, f"°{note.upper().removeprefix('DEG').strip(' .°')}"):  # F for °F
        with suppress(UnitError):
            if Unit(reading).converts_to(wanted):
                return Unit(reading)
    is_remark = _PLAIN_REMARK.fullmatch(note) or (is_argument and note.islower())
    is_short_for_it = (
        str(wanted).casefold().startswith(note.casefold().rstrip(".")) and note[0].isalpha()
    )  # y for years
    if is_remark or is_short_for_it or multiple_in(heading).scale == wanted.scale != 1:
        return None
    raise UnitError(
        f"the column {heading} could be in {str(wanted) or 'no unit'}, or in '{note}', which does not convert to it",
        hint="Spell out its unit in the heading, as in (thousands of dollars), or take the bracket out.",
    )


def multiple_in(heading: str) -> Unit:
    """The pure number in a heading such as 'income (000s)', which is 1 if there is none."""
    note = stem_and_note(heading)[1]
    return Unit(f"1{'0' * note.count('0')}s") if _MULTIPLE.fullmatch(note) else Unit()
