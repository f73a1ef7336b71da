"""Jupyter notebooks: the Markdown cells and stored output, with the place in the file of each character."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symreg.errors import DataError

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_MATHS_CELL = re.compile(r"%%latex\b")


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1, over all cells
    text: str
    offsets: list[int]
    is_output: bool = False


def _offsets(raw: str, pieces: list[re.Match[str]]) -> list[int]:
    return [each.start() for piece in pieces for each in _CHARACTER.finditer(raw, piece.start() + 1, piece.end() - 1)]


def cells(raw: str, is_wanted: Callable[[str], bool]) -> Iterator[Cell]:
    """``is_wanted`` chooses among the outputs."""
    literals: list[re.Match[str]] = []

    def numbered(string: re.Match[str]) -> str:
        """Each value becomes its position in a list, so that the parsed notebook says where it was."""
        literals.append(string)
        return string[0] if string[1] else f'"{len(literals) - 1}"'

    def pieces_of(value: str | list[str]) -> tuple[list[re.Match[str]], str]:
        pieces = [literals[int(piece)] for piece in ([value] if isinstance(value, str) else value)]
        return pieces, "".join(json.loads(piece[0]) for piece in pieces)

    try:
        json.loads(raw)
        listed = json.loads(_STRING.sub(numbered, raw))["cells"]
        for number, cell in enumerate(listed, 1):
            pieces, text = pieces_of(cell.get("source", []))
            if literals[int(cell["cell_type"])][0] == '"markdown"' or _MATHS_CELL.match(text):
                yield Cell(number, text.replace("\r\n", " \n"), _offsets(raw, pieces))
            for output in cell.get("outputs") or ():
                pieces, text = pieces_of(output.get("text") or output.get("data", {}).get("text/plain", []))
                if is_wanted(text := text.replace("\r\n", " \n")):
                    yield Cell(number, text, _offsets(raw, pieces), is_output=True)
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError) as error:
        raise DataError(f"it is not a notebook in format 4 ({error})", hint="Open and save it in Jupyter.") from None
