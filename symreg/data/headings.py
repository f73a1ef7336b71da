"""Match a model's names with the headings of columns."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symreg.data.cells import Cells
from symreg.data.notes import LONGEST_HEADING, is_transformation, stem_and_note
from symreg.errors import DataError
from symreg.notation import indices
from symreg.notation.reading.statements import canonical_name
from symreg.units import Unit


@dataclass(frozen=True)
class Source:
    """Columns by their headings. ``cells`` reads one, with the unit that its cells carry."""

    headings: tuple[str, ...]
    cells: Callable[[int], tuple[Cells, Unit | None]]
    # In text or a sheet, a row may be no observation. This gives the labels that suggest so, by their lines.
    labels: Callable[[], Mapping[int, str]] | None = None

    def find(self, name: str) -> int:
        found = matching(name, self.headings)
        if len(found) == 1:
            _require_untransformed(name, self.headings[found[0]])
            return found[0]
        if found:
            problem = f"more than one column could be {name}: {', '.join(repr(self.headings[at]) for at in found)}"
            raise DataError(problem, hint="Give the columns different headings.")
        shown = ", ".join(heading[:40] for heading in self.headings[:30]) + (", ..." if len(self.headings) > 30 else "")
        raise DataError(f"the data have no column {name}", hint=f"The columns are: {shown}.")


def _require_untransformed(name: str, heading: str) -> None:
    stem, note = stem_and_note(heading)
    if _loosely(stem) == _loosely(name) and is_transformation(note):
        raise DataError(
            f"the column {heading} could hold {name}, or something worked out from it",
            hint=f"To take the column as it is, write its whole heading in backticks: `{heading}`.",
        )


@lru_cache(maxsize=4096)
def _spelled(heading: str, index: str = "") -> str:
    name = canonical_name(heading.strip())
    return indices.without_index(name, frozenset(index)) if index else name


@lru_cache(maxsize=4096)
def _loosely(text: str) -> str:
    return re.sub(r"[\s_.\-]+", "", _spelled(unicodedata.normalize("NFC", text))).casefold()


def matching(name: str, headings: Sequence[str]) -> list[int]:
    """The headings that best match a name. Case, spaces and a unit in brackets matter only to break a tie."""
    tests: list[Callable[[str], bool]] = [
        lambda heading: heading == name or _spelled(heading) == name,
        lambda heading: _spelled(heading, "i") == name,
        lambda heading: _loosely(heading) == _loosely(name),
        lambda heading: _loosely(stem_and_note(heading)[0]) == _loosely(name),
    ]
    found = (
        [at for at, heading in enumerate(headings) if len(heading) < LONGEST_HEADING and test(heading)]
        for test in tests
    )
    return next(filter(None, found), [])
