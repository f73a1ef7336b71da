"""Every entry of the catalogue against R's values, which tests/reference/catalogue.R wrote and explains.

A new entry fails here until some world of that script has its tags and all its quantities.
"""

import math
import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy
import pytest
import sympy

from symreg import ModelError, formulas
from symreg.catalogue import search, settings, sheet, tables
from symreg.catalogue.entries import ENTRIES, FUNCTIONS
from symreg.catalogue.givens import Given
from symreg.catalogue.problems import Problem
from symreg.catalogue.quantities import QUANTITIES, SETTINGS
from symreg.notation.to_sympy import to_sympy

FROM_R = tomllib.loads((Path(__file__).parent.parent / "reference" / "catalogue.toml").read_text(encoding="utf-8"))
IN_WORLDS = tomllib.loads((Path(__file__).parent.parent / "reference" / "worlds.toml").read_text(encoding="utf-8"))
TABLES = {name: partial(tables.from_table, name) for name in FUNCTIONS} | {"ceiling": math.ceil}
IN_QUANTITIES = [name for name, entry in ENTRIES.items() if not entry.in_own_symbols]
# test_worlds.py holds the other entries in their own symbols to R's values.
IN_ROWS = [name for name, entry in ENTRIES.items() if entry.in_own_symbols and name not in IN_WORLDS]
# A density has a unit, so these shift when that of y changes. Only their differences mean anything.
LIKELIHOODS = {"log_likelihood", "aic", "bic", "aic_p", "bic_p"}


@dataclass(frozen=True)
class World:
    name: str
    tags: frozenset[str]
    values: dict[str, float]


def read_world(name):
    values = dict(FROM_R["worlds"][name])
    tags = frozenset(values.pop("tags").split())
    if "within" not in values:
        return World(name, tags, values)
    outer = read_world(values.pop("within"))
    return World(name, outer.tags | tags, outer.values | values)


WORLDS = list(map(read_world, FROM_R["worlds"]))


def worlds_of(name):
    """Those in which the search could use an entry."""
    entry = ENTRIES[name]
    vetoes = entry.unless - {entry.quantities[0]}
    allowed = (world for world in WORLDS if entry.where <= world.tags and vetoes.isdisjoint(world.values))
    found = [world for world in allowed if world.values.keys() >= set(entry.quantities)]
    assert found, f"no world in catalogue.R has the tags {sorted(entry.where)} and all of {entry.quantities}"
    return found


def value(expr, values):
    in_numbers = expr.xreplace({symbol: sympy.Float(values[symbol.name], 30) for symbol in expr.free_symbols})
    calls = in_numbers.atoms(sympy.core.function.AppliedUndef)
    return float(in_numbers.xreplace({call: TABLES[call.name](*map(float, call.args)) for call in calls}))


def to_nine_digits(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("name", IN_QUANTITIES)
def test_an_entry_gives_the_value_from_r(name):
    defined = ENTRIES[name].quantities[0]
    for world in worlds_of(name):
        assert value(formulas[name].expr, world.values) == to_nine_digits(world.values[defined]), world.name


@pytest.mark.parametrize("name", IN_ROWS)
def test_an_entry_in_sums_or_matrices_gives_the_value_from_r(name):
    expr, defined = formulas[name].expr, ENTRIES[name].equation.split(" = ")[0]
    if not expr.has(sympy.MatrixSymbol):
        rows = FROM_R["rows"]["sums"]
        terms = expr.subs(sympy.Symbol("n"), rows["n"]).doit()
        found = terms.replace(sympy.Indexed, lambda base, i: rows[f"{base}_i"][i - 1])
        found = value(found, rows)
    else:
        rows = FROM_R["rows"]["matrices"]
        sized = expr.subs({sympy.Symbol(size): rows[size] for size in "np"})
        given = {symbol: sympy.Matrix(rows[symbol.name]) for symbol in sized.atoms(sympy.MatrixSymbol)}
        found = (
            sized.subs({sympy.Symbol(name): rows[name] for name in ("MSE", "lambda")})
            .xreplace(given)
            .doit()
            .as_explicit()
        )
    assert numpy.array(found, dtype=float).ravel() == to_nine_digits(numpy.ravel(rows[defined]))


@pytest.mark.parametrize("name", IN_QUANTITIES)
def test_an_entry_solved_backwards_gives_the_value_from_r(name):
    """Where a square is undone, what stood under it comes back without its sign."""
    for move, world in product(search.moves_of(name), worlds_of(name)):
        if not move.is_backwards or move.solved is None:
            continue
        found = value(to_sympy(move.solved.formula), {need: world.values[need] for need in move.needs})
        expected = world.values[move.finds]
        if move.solved.squared is not None:
            base = to_sympy(move.solved.squared)
            found, expected = value(base, world.values | {move.finds: found}), abs(value(base, world.values))
        assert found == to_nine_digits(expected), (move.finds, world.name)


@pytest.mark.parametrize(("name", "mistake"), [(name, each) for name in ENTRIES for each in formulas[name].mistakes])
def test_a_mistake_gives_another_value(name, mistake):
    defined = ENTRIES[name].quantities[0]
    wrong = sheet.in_sympy(replace(ENTRIES[name], equation=f"{defined} = {formulas[name].mistakes[mistake]}"))
    worlds = [world.values for world in worlds_of(name) if world.values.keys() >= set(map(str, wrong.free_symbols))]
    assert any(value(wrong, own) != pytest.approx(own[defined], rel=1e-3, abs=0) for own in worlds)


def unit_factors(entry):
    """What each quantity is multiplied by when every unit changes that the entry leaves free."""
    kinds = entry.where | {QUANTITIES[name].topic for name in entry.quantities}
    has_pure_y = bool(kinds & {"logs", "logit"}) or entry.quantities[0] in LIKELIHOODS
    is_per_unit_of_x = "change" in entry.unless
    factors = {"x": 1 if is_per_unit_of_x else 2, "y": 1 if has_pure_y else 3, "z": 5, "e": 7}
    factors["w"] = 1  # a change in the unit of what was logged shifts its logarithm

    def factor_of(name):
        return math.prod(factors[axis] ** power for axis, power in QUANTITIES[name].unit.items())

    if entry.where & {"logs", "logit"}:
        factors["e"] = factor_of("slope")
    if entry.where & {"welch", "pooled"}:
        kinds |= {"two_means"}
    for own in (*SETTINGS["study"].values(), *SETTINGS["of"].values()):
        if own["tags"] and own["tags"][0] in kinds and "estimate" in own.get("renames", {}):
            factors["e"] = factor_of(own["renames"]["estimate"])
    if "sxx" in entry.quantities and "coefficient" in kinds:  # which is then that of x
        factors["e"] = factor_of("slope")
    return {name: factor_of(name) for name in entry.quantities}


@pytest.mark.parametrize("name", IN_QUANTITIES)
def test_an_entry_holds_in_other_units(name):
    entry, world = ENTRIES[name], worlds_of(name)[0]
    scaled = {each: world.values[each] * factor for each, factor in unit_factors(entry).items()}
    assert value(formulas[name].expr, scaled) == to_nine_digits(scaled[entry.quantities[0]])


def test_some_problem_has_all_the_tags_of_each_entry():
    one_of_each_topic = {own.topic: name for name, own in QUANTITIES.items() if own.allows(Fraction(1))}.values()
    names = {
        *one_of_each_topic,
        "t",
        "z",
        "F",
        "chi_squared",
        "null_deviance",
        "sigma_0",
        "population_sd",
        "change",
        "k",
    }
    choices = [
        *(settings.Choices(of=of) for of in SETTINGS["of"]),
        *(settings.Choices(alternative=side) for side in settings.ALTERNATIVES),
        settings.Choices(pooled=True),
    ]
    possible = set()
    for given, choice in product(combinations(sorted(names), 2), choices):
        with suppress(ModelError):
            possible.add(Problem.of(dict.fromkeys(given, Given.exactly(1)), set(), choice, {}).setting.tags)
    assert [name for name, entry in ENTRIES.items() if not any(entry.where <= tags for tags in possible)] == []


def test_the_entries_and_the_worlds_hold_every_quantity_and_no_other():
    renamed = {new for own in SETTINGS["study"].values() for new in own.get("renames", {}).values()}
    assert {name for entry in ENTRIES.values() for name in entry.quantities} | renamed == set(QUANTITIES)
    assert {name for world in WORLDS for name in world.values} == set(QUANTITIES)
    assert {name for entry in ENTRIES.values() for name in entry.unless} <= set(QUANTITIES)


def test_no_two_entries_share_a_title():
    assert len({formulas[name].title for name in ENTRIES}) == len(ENTRIES)
