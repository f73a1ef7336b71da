"""The worlds in which printed formulas are tried, and their entries against R's values from reference/worlds.R."""

import tomllib
from itertools import combinations
from pathlib import Path

import numpy
import pytest
import sympy

from symreg import formulas
from symreg.catalogue.printed import floats
from symreg.catalogue.printed.solved import solved, step
from symreg.catalogue.printed.spellings import meanings, worlds

FROM_R = tomllib.loads((Path(__file__).parent.parent / "reference" / "worlds.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", FROM_R)
def test_an_entry_gives_the_value_from_r(name):
    world = solved(worlds()[FROM_R[name]["world"]])
    assert numpy.ravel(floats.value(step(name).right, world.value)) == pytest.approx(FROM_R[name]["value"], rel=1e-9)


@pytest.mark.parametrize("name", FROM_R)
def test_its_form_in_sympy_gives_it_too(name):
    world, expr = solved(worlds()[FROM_R[name]["world"]]), formulas[name].expr
    if expr.has(sympy.Indexed):
        expr = expr.subs(sympy.Symbol("n"), int(world.value("n"))).doit()
        expr = expr.replace(sympy.Indexed, lambda base, i: sympy.Float(world.value(f"{base}_i")[i - 1]))
    if expr.has(sympy.MatrixSymbol):
        expr = expr.subs({sympy.Symbol(size): value for size, value in {"n": 4, "p": 2, "d": 3}.items()})
        expr = expr.xreplace(
            {own: sympy.ImmutableMatrix(world.value(own.name)) for own in expr.atoms(sympy.MatrixSymbol)}
        )
    found = expr.xreplace({own: sympy.Float(world.value(own.name)) for own in expr.free_symbols}).doit()
    found = found.as_explicit() if found.is_Matrix else found
    assert numpy.array(found, dtype=float).ravel() == pytest.approx(FROM_R[name]["value"], rel=1e-9)


@pytest.mark.parametrize("name", worlds())
def test_all_the_steps_for_a_symbol_agree(name):
    world = solved(worlds()[name])
    for symbol, steps in world.steps.items():
        assert all(floats.are_close(world.value(symbol), floats.value(own.right, world.value)) for own in steps), symbol


@pytest.mark.parametrize("name", worlds())
def test_every_meaning_has_a_value_and_a_spelling_that_can_be_read(name):
    world = worlds()[name]
    twins = [twin for group in world.listed("twins") for twin in group]
    for text in (*twins, *(meaning.formula for meaning, _ in world.spellings)):
        assert numpy.isfinite(solved(world).value(text)).all(), text
    assert meanings(world, "unheard") == ()


@pytest.mark.parametrize("name", worlds())
def test_the_meanings_of_one_spelling_have_different_values(name):
    world = solved(worlds()[name])
    spelt = [(own.formula, set(patterns.split())) for own, patterns in worlds()[name].spellings if not own.is_tolerated]
    rivals = [(a, b) for (a, first), (b, second) in combinations(spelt, 2) if a != b and first & second]
    alike = [pair for pair in rivals if floats.are_close(*map(world.value, pair))]
    assert alike in ([], [("n", "n_needed")])  # the size that gives a sample's own margin is its size
