"""Match a model's names with the headings of columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symreg.data.cells import Cells
from symreg.errors import DataError
from symreg.notation import indices
from symreg.notation.statements import canonical_name
from symreg.units import Unit, is_familiar

_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]+)[)\]]\s*")
_LONGEST = 200  # characters in a heading


@dataclass(frozen=True)
class Source:
    """Columns by their headings. ``cells`` reads one, with the unit that it carries."""

    headings: tuple[str, ...]
    cells: Callable[[int], tuple[Cells, Unit | None]]

    def find(self, name: str) -> int:
        found = matching(name, self.headings)
        if len(found) == 1:
            return found[0]
        if found:
            problem = f"more than one column could be {name}: {', '.join(repr(self.headings[at]) for at in found)}"
            raise DataError(problem, hint="Give the columns different headings.")
        shown = ", ".join(heading[:40] for heading in self.headings[:30]) + (", ..." if len(self.headings) > 30 else "")
        raise DataError(f"the data have no column {name}", hint=f"The columns are: {shown}.")


def _loosely(text: str) -> str:
    return re.sub(r"[\s_.\-]+", "", canonical_name(text.strip())).casefold()


def matching(name: str, headings: Sequence[str]) -> list[int]:
    """The headings that best match a name. Case, spaces and a unit in brackets matter only to break a tie."""
    tests: list[Callable[[str], bool]] = [
        lambda heading: heading == name or canonical_name(heading.strip()) == name,
        lambda heading: indices.without_index(canonical_name(heading.strip()), frozenset("i")) == name,
        lambda heading: _loosely(heading) == _loosely(name),
        lambda heading: (parts := _BRACKETED.fullmatch(heading)) is not None and _loosely(parts[1]) == _loosely(name),
    ]
    found = ([at for at, heading in enumerate(headings) if len(heading) < _LONGEST and test(heading)] for test in tests)
    return next(filter(None, found), [])


def unit_in(heading: str) -> Unit | None:
    """The unit in a heading such as 'time (s)'."""
    parts = _BRACKETED.fullmatch(heading[:_LONGEST])
    is_argument = parts is not None and len(parts[2]) == 1 and len(parts[1]) < 4 and " " not in heading  # f(s)
    return Unit(parts[2]) if parts and not is_argument and is_familiar(parts[2]) else None
