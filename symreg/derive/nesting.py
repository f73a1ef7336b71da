"""Decide whether one model is a special case of another, and find the restrictions that show it."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import sympy

from symreg.algebra.numeric.no_value import UndecidedError
from symreg.algebra.proof import identities
from symreg.algebra.proof.factoring import FactoringNormalForms
from symreg.algebra.proof.field import Monomial, Ratio
from symreg.algebra.proof.normal_form import NormalForms
from symreg.derive import restrictions
from symreg.errors import ModelError, UnitError, listing
from symreg.model import terms
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_OWN = "#"  # starts the smaller model's coefficients, whatever they were called
_MAX_TRIALS = 300
_MAX_MATCHINGS = 24  # for each trial


@dataclass(frozen=True)
class Nesting:
    """True if the models are nested. ``restrictions`` are SymPy equations in the larger model's coefficients."""

    restrictions: tuple[sympy.Eq, ...] = ()
    reason: str | None = None  # why they are not nested
    assumptions: tuple[str, ...] = ()  # of a general model's size, and the range of an index in a restriction

    def __bool__(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        if self.reason is not None:
            return f"not nested: {self.reason}"
        shown = (" = ".join(printing.text(from_sympy(side)) for side in each.args) for each in self.restrictions)
        where = f", where {listing(self.assumptions)}" if self.assumptions else ""
        return f"nested: {', '.join(shown) or 'with no restriction'}{where}"


def of_families(small: Family | None, large: Family | None) -> Nesting:
    """Whether two families allow nesting. A model that names none may have either."""
    if small is None or large is None or small == large:
        return Nesting()
    return Nesting(reason=f"one is {small.description}, and the other {large.description}")


def nesting(small: Form, large: Form) -> Nesting:
    responses = [to_sympy(form.equation.response) for form in (small, large) if form.equation.response is not None]
    if not (families := of_families(small.family, large.family)):
        return families
    if small.family is not None and large.family is not None:
        small, large = small.on_link_scale, large.on_link_scale
    elif len(set(responses)) > 1:
        return Nesting(reason=f"the responses differ: {listing(responses)}")
    for name in small.units.keys() & large.units.keys():
        if small.units[name] != large.units[name]:
            problem = f"{name} is in {small.units[name]} in one model, and in {large.units[name]} in the other"
            raise UnitError(problem, hint="Give both models the same units.")
    small, large = _in_one_coding(small), _in_one_coding(large)
    mean = tree.substitute(small.mean, {name: tree.Name(_OWN + name) for name in small.free})
    try:
        if terms.linear_terms(large) is not None or not large.free:
            return _in_linear(mean, large.mean, large.free)
        return _in_nonlinear(mean, small, large)
    except UndecidedError as error:
        raise ModelError(
            f"cannot decide whether the models are nested: {error}", hint="Show it with restrict()."
        ) from None


def _in_one_coding(form: Form) -> Form:
    return replace(form, equation=replace(form.equation, mean=form.in_one_coding(form.equation.mean)))


def _constant(forms: NormalForms, atom: int) -> sympy.Expr | None:
    """An irrational number, such as the log(10) that turns one logarithm into another."""
    match forms.keys[atom]:
        case "pi":
            return sympy.pi
        case ("log" | "root" as kind, Ratio(content, ())):
            return sympy.log(sympy.Rational(content)) if kind == "log" else sympy.Rational(content)
        case ("exp", ()):
            return sympy.E
    return None


def _conditions(gap: Node, unknowns: set[str]) -> list[dict[sympy.Expr, sympy.Expr]]:
    """For the gap to vanish at all values of the predictors, each of these combinations must be zero."""
    forms = FactoringNormalForms()
    rows: list[dict[sympy.Expr, sympy.Expr]] = []
    for ratio in identities.in_every_case(gap, (), forms):
        by_function: dict[Monomial, dict[sympy.Expr, sympy.Expr]] = defaultdict(
            lambda: defaultdict(lambda: sympy.S.Zero)
        )
        for term in forms.terms(ratio):
            number, unknown, function = sympy.Rational(term.content), sympy.S.One, []
            for atom, exponent in term.powers:
                if forms.variables.get(atom) in unknowns:
                    unknown *= sympy.Symbol(forms.variables[atom]) ** exponent
                elif (constant := _constant(forms, atom)) is not None:
                    number *= constant ** sympy.Rational(exponent)
                elif atom in forms.constants:
                    raise UndecidedError("they hold an irrational number that symreg cannot compare")
                else:
                    function.append((atom, exponent))
            by_function[tuple(function)][unknown] += number
        rows += by_function.values()
    return rows


def _reduced(rows: list[dict[sympy.Expr, sympy.Expr]], columns: list[sympy.Expr]) -> dict[sympy.Expr, sympy.Expr]:
    """Each pivot of the reduced equations, in terms of the later columns."""
    if not rows:
        return {}
    matrix, pivots = sympy.Matrix([[row.get(column, 0) for column in columns] for row in rows]).rref()
    return {columns[pivot]: columns[pivot] - matrix.row(at).dot(columns) for at, pivot in enumerate(pivots)}


def _in_linear(small: Node, large: Node, coefficients: tuple[str, ...]) -> Nesting:
    own = {name for name in tree.names(small) if name.startswith(_OWN)}
    rows = _conditions(tree.difference(large, small), own | set(coefficients))
    theirs = [sympy.Symbol(name) for name in coefficients]
    mine = sorted({column for row in rows for column in row} - {*theirs, sympy.S.One}, key=sympy.default_sort_key)
    if not set(_reduced(rows, [*theirs, *mine, sympy.S.One])) <= set(theirs):
        return Nesting(reason="no values of the other model's coefficients give this mean function")
    solved = _reduced(rows, [*mine, *reversed(theirs), sympy.S.One])
    found = [sympy.Eq(symbol, solved[symbol], evaluate=False) for symbol in theirs if symbol in solved]
    for column in (column for column in mine if not column.is_Symbol):  # a product of coefficients
        if not {column, *column.free_symbols} <= solved.keys():
            raise UndecidedError("the restrictions would not be equations")
        found.append(
            sympy.Eq(solved[column], column.xreplace({s: solved[s] for s in column.free_symbols}), evaluate=False)
        )
    return Nesting(tuple(found))


def _in_nonlinear(mean: Node, small: Form, large: Form) -> Nesting:
    """Try the usual special values, and every matching of the coefficients that are left."""
    if extra := {s.name for s in to_sympy(small.mean).free_symbols} - {*small.free, *large.predictors}:
        return Nesting(reason=f"the other model does not depend on {listing(sorted(extra))}")
    own = [tree.Name(_OWN + name) for name in small.free]
    for fixed in itertools.islice(_special_cases(mean, small, large), _MAX_TRIALS):
        solution = {sympy.Symbol(name): to_sympy(value) for name, value in fixed.items()}
        found = tuple(sympy.Eq(symbol, value, evaluate=False) for symbol, value in solution.items())
        try:
            case = restrictions.restricted(large, solution)
        except ModelError:
            continue
        if terms.linear_terms(case) is not None and (inner := _in_linear(mean, case.mean, case.free)):
            return Nesting(found + inner.restrictions)
        if _is_renaming(case.mean, [name for name in large.free if name not in fixed], mean, own):
            return Nesting(found)
    raise UndecidedError("the larger is not linear in its coefficients, and no simple restriction gives the smaller")


def _special_cases(mean: Node, small: Form, large: Form) -> Iterator[dict[str, Node]]:
    """Each way to set some of the larger model's coefficients to 0, ±1 or ± a number of the smaller, fewest first."""
    numbers = [value for _, value in small.known] + [part for part in tree.walk(mean) if isinstance(part, tree.Number)]
    specials = list(dict.fromkeys([tree.ZERO, tree.ONE, *numbers, *map(tree.negated, [tree.ONE, *numbers])]))
    for count in range(len(large.free) + 1):
        for fixed in itertools.combinations(reversed(large.free), count):
            for values in itertools.product(specials, repeat=count):
                yield dict(zip(fixed, values, strict=True))


def _is_renaming(mean: Node, coefficients: list[str], other: Node, own: list[tree.Name]) -> bool:
    """Whether two means are equal once the first one's coefficients are matched, in some order, with ``own``."""
    if len(coefficients) != len(own):
        return False
    for matching in itertools.islice(itertools.permutations(own), _MAX_MATCHINGS):
        renamed = tree.substitute(mean, dict(zip(coefficients, matching, strict=True)))
        if isinstance(identities.compare(renamed, other), identities.Proved):
            return True
    return False
