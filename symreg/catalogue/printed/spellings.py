"""What a printed symbol may mean in each world of data/worlds.toml. It loads no formula, so it is quick."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

Table = Mapping[str, Any]
_SYMBOL = re.compile(r"(?!sqrt|exp)\b[A-Za-z]\w*(?:\([^()]*\))?")


@dataclass(frozen=True)
class Meaning:
    """A formula in a world's symbols. One that is only tolerated excuses what it makes true, and does no more."""

    formula: str
    is_tolerated: bool = False
    is_rare: bool = False


@dataclass(frozen=True, eq=False)
class World:
    """``tables`` are its own and those of the parts that it builds on."""

    name: str
    tables: tuple[Table, ...]

    def listed(self, field: str) -> list[Any]:
        return [item for table in self.tables for item in table.get(field, ())]

    @cached_property
    def given(self) -> dict[str, Any]:
        return {symbol: value for table in self.tables for symbol, value in table.get("given", {}).items()}

    @property
    def has_fixed_counts(self) -> bool:
        return any(table.get("has_fixed_counts") for table in self.tables)

    @cached_property
    def spellings(self) -> list[tuple[Meaning, str]]:
        return [
            (Meaning(formula, is_tolerated=field == "tolerated", is_rare=field == "rare"), patterns)
            for field in ("spelt", "rare", "tolerated")
            for table in self.tables
            for formula, patterns in table.get(field, {}).items()
        ]

    def works_out(self, meaning: Meaning) -> bool:
        return not meaning.is_tolerated and not set(_SYMBOL.findall(meaning.formula)) <= self.given.keys()

    @cached_property
    def all_patterns(self) -> str:
        return " ".join(patterns for _, patterns in self.spellings)


@cache
def _data() -> Table:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "worlds.toml").read_text(encoding="utf-8"))


def _tables(table: Table) -> Iterator[Table]:
    for name in table.get("within", ()):
        yield from _tables(_data()["parts"][name])
    yield table


@cache
def worlds() -> dict[str, World]:
    return {name: World(name, tuple(_tables(table))) for name, table in _data()["worlds"].items()}


@cache
def _compiled(patterns: str) -> re.Pattern[str]:
    whole = re.sub(r"\{([a-z]+)\}", lambda piece: f"(?:{_data()['pieces'][piece[1]]})", patterns)
    return re.compile("|".join(whole.split()), re.IGNORECASE)


@lru_cache(maxsize=1 << 14)
def worlds_with(key: str) -> tuple[World, ...]:
    return tuple(world for world in worlds().values() if _compiled(world.all_patterns).fullmatch(key))


@lru_cache(maxsize=1 << 14)
def is_label(key: str) -> bool:
    """Whether it may name something that a formula gives, and not only a number that a world starts from."""
    return any(world.works_out(own) for world in worlds_with(key) for own in meanings(world, key))


def announced(words: str) -> str:
    """The key of the quantity that some words end by announcing, if there is one.

    >>> announced("The sample variance is given by ")
    'var'
    """
    found = _announcement().search(words)
    return _data()["announced"][found[1].lower()] if found else ""


@cache
def _announcement() -> re.Pattern[str]:
    phrases = "|".join(map(re.escape, _data()["announced"]))
    return re.compile(
        rf"\bthe [*_]*({phrases})[*_]* is(?: (?:given|defined|computed|calculated) (?:by|as))?:?\s*\Z",
        re.IGNORECASE | re.ASCII,
    )


@cache
def description(meaning: str) -> re.Pattern[str] | None:
    """The words that tell a meaning from its rivals, if there are any."""
    words = _data()["described"].get(meaning)
    return re.compile(rf"\b(?:{words})\b".replace(" ", r"\s+"), re.IGNORECASE) if words else None


def guesses(world: World, key: str, label: str) -> tuple[Meaning, ...]:
    """What a letter with no spelling may mean. Only a density has a shape that shows this."""
    letters = world.listed("any_letter")
    may_guess = letters and _compiled("{density}").fullmatch(label) and _compiled("{letter}").fullmatch(key)
    return tuple(map(Meaning, letters)) if may_guess else ()


@lru_cache(maxsize=1 << 15)
def meanings(world: World, key: str) -> tuple[Meaning, ...]:
    """
    >>> [each.formula for each in meanings(worlds()["regression"], "SSR") if not each.is_tolerated]
    ['sse', 'ss_regression']
    """
    if not _compiled(world.all_patterns).fullmatch(key):
        return ()
    return tuple(dict.fromkeys(own for own, patterns in world.spellings if _compiled(patterns).fullmatch(key)))
