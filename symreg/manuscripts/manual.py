"""The rules by name, and their entries in the manual."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType

from symreg.errors import DataError
from symreg.manuscripts import rules

_GROUPS = ("steps", "notation", "formulas", "numbers")


@dataclass(frozen=True)
class Rule:
    module: ModuleType

    @property
    def name(self) -> str:
        return self.module.__name__.rpartition(".")[2].replace("_", "-")

    @property
    def text(self) -> str:
        return (self.module.__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def entry(self) -> str:
        """In Markdown, which is also fit for a terminal."""
        examples = {"Reported": self.module.FAULTY, "Not reported": self.module.SOUND}
        blocks = (f"{title}:\n\n{_fenced(own)}" for title, own in examples.items())
        return "\n\n".join([f"## {self.name}", self.text, *blocks])


def _fenced(examples: Sequence[str]) -> str:
    text = ("\n\n" if any("\n" in each for each in examples) else "\n").join(each.strip("\n") for each in examples)
    fence = "````" if "```" in text else "```"
    return f"{fence}text\n{text}\n{fence}"


def _modules() -> Iterator[ModuleType]:
    for group in _GROUPS:
        package = importlib.import_module(f"{rules.__name__}.{group}")
        for found in pkgutil.iter_modules(package.__path__):
            yield importlib.import_module(f"{package.__name__}.{found.name}")


RULES = {rule.name: rule for rule in map(Rule, _modules())}


def known(names: Iterable[str]) -> tuple[str, ...]:
    """The names of some rules, each of which may be a list with commas."""
    own = tuple(part.strip().lower() for name in names for part in name.split(",") if part.strip())
    for name in own:
        if name not in RULES:
            near = difflib.get_close_matches(name, RULES, 1)
            hint = f"Did you mean {near[0]}?" if near else f"The rules are {', '.join(RULES)}."
            raise DataError(f"there is no rule {name[:60]!r}", hint=hint)
    return own


def page() -> str:
    """docs/rules.md."""
    opening = "`symreg rule NAME` prints an entry. Rules can be [chosen and silenced](manuscripts.md#rules)."
    index = (f"| [`{name}`](#{name}) | {rule.summary} |" for name, rule in RULES.items())
    table = "\n".join(["| Rule | Finds |", "|---|---|", *index])
    return (
        "\n\n".join(["# Rules", "<!-- symreg: off -->", opening, table, *(rule.entry for rule in RULES.values())])
        + "\n"
    )
