"""An answer about a general model, which may hold sums and unnamed functions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import sympy

from symreg.derive.general import members, tidying
from symreg.derive.results.result import Result
from symreg.errors import ModelError, listing
from symreg.model import piecewise
from symreg.model.general import units, writing_out
from symreg.model.general.expressions import expression
from symreg.model.general.form import Atoms, General
from symreg.notation import runs, tree
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import inputs
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import Input, with_point


def result(general: General, steps: Sequence[Step], unit: Unit | None, about: Iterable[str] = (), **more: Any) -> Open:
    """``about`` holds the names that were asked about, which must be in their runs."""
    form = replace(general.form, equation=replace(general.form.equation, mean=tree.ZERO))
    return Open(tuple(steps), unit, form, model=general, **more).about(*about)


@dataclass(frozen=True, eq=False)
class Open(Result):
    """A result whose sizes are still open. ``at`` takes numbers for them, and values for the names in its sums."""

    model: General = field(kw_only=True)
    named: tuple[str, ...] = field(default=(), kw_only=True)  # the names that it takes to be in the model
    sizes: tuple[tuple[str, int], ...] = field(default=(), kw_only=True)  # those that were given

    def about(self, *names: str) -> Self:
        """With the assumption that some more names are in their runs."""
        names = (*self.named, *names)
        assumptions = (*self.model.assumptions, *members.ranges(self.model, names, dict(self.sizes)))
        return replace(self, named=names, assumptions=assumptions)

    @cached_property
    def expr(self) -> sympy.Expr:
        return expression(self.answer) if self.in_sympy is None else self.in_sympy

    def _require_numbers(self) -> None:
        if self.in_sympy is not None:
            raise ModelError("this is a formula in matrices", hint=f"Use .expr. {self.model.how_to_write_out}")

    def to(self, target: Unit) -> Self:
        self._require_numbers()
        atoms, (*earlier, last) = Atoms(), self.working
        hidden = replace(self, working=(*earlier, replace(last, right=atoms.hidden(last.right))))
        converted = Result.to(hidden, target)
        shown = (replace(s, right=atoms.shown(s.right), left=s.left and atoms.shown(s.left)) for s in converted.working)
        return replace(converted, working=tuple(shown))

    def at(self, values: Mapping[Any, object]) -> Self:
        if not values:
            return self
        self._require_numbers()
        given = {self.model.spelled(name): value for name, value in values.items()}
        sizes = {name: writing_out.size_of(name, given.pop(name)) for name in self.model.sizes if name in given}
        found = self._with_sizes(sizes) if sizes else self
        return found.with_values({name: found._read(name, value) for name, value in given.items()}) if given else found

    def _with_sizes(self, sizes: Mapping[str, int]) -> Self:
        model = self.model
        if repeated := sizes.keys() & dict(self.sizes).keys():
            raise ModelError(f"{min(repeated)} already has a value")
        writing_out.sums_written_out(model.mean, sizes)  # which refuses a size that the model cannot have

        def unless_empty(run: runs.Run) -> list[Node]:
            return [] if writing_out.with_sizes(run.length, sizes).is_at_most(runs.Count()) else [run.node]

        written = writing_out.sums_written_out(runs.with_runs(self.answer, unless_empty), sizes)
        at = tuple((name, tree.number(value)) for name, value in sizes.items())
        steps = (Step(Rule.SUBSTITUTE, written, at=at), Step(Rule.COLLECT, tidying.tidied(model, written)))
        return replace(self, working=extended(self.working, *steps), sizes=(*self.sizes, *sizes.items())).about()

    def _read(self, name: str, value: object) -> Input:
        model, steps = self.model, dict(self.step_sizes)
        counters = {*model.sizes, *(run.index for run in model.runs)}
        allowed = [own for own in (*model.form.order, *tree.names(self.answer)) if own not in counters]
        if name not in allowed and model.stands_for(name) is None:
            hint = f"The names are {listing(dict.fromkeys((*allowed, *model.sizes)))}."
            raise ModelError(f"there is no {name} to give a value to", hint=hint)
        if name in dict(self.point) and name not in tree.names(self.answer):
            raise ModelError(f"{name} already has a value")
        is_coefficient = model.stands_for(name) in model.form.coefficients
        unit = units.of_name(model, name) if is_coefficient else units.of_variable(model, steps.get(name, name))
        read = inputs.read_input(
            name, value, unit, reading=not is_coefficient and name not in steps, known=frozenset(allowed)
        )
        if model.stands_for(name) in model.form.indicators and tree.rational(read.value) not in (None, 0, 1):
            raise ModelError(f"{name} is an indicator, so it is 0 or 1")
        return read

    def with_values(self, inputs: Mapping[str, Input]) -> Self:
        model, answer = self.model, self.answer
        point = {name: each.value for name, each in inputs.items()}
        outside = members.outside_sums(answer)
        whole = {name for run in runs.runs_in(answer) for name in run.indexed if name in point and name not in outside}
        single = [name for name in point if name not in whole]
        for name in whole:  # x_j in a sum stands for each of them
            members.require_distinct(model, name, (*outside, *single))
        answer = members.with_other_indices(answer, *(point[name] for name in single)) if not whole else answer
        for name in single:
            members.require_distinct(model, name, outside)
            answer = members.set_apart(model, answer, name)
        for function, variable in self.differentiated:
            _require_smooth(model, function, variable, point)
        used = {name: value for name, value in point.items() if name in tree.names(answer)}
        substituted = with_point(answer, used)
        tidy = tidying.tidied(model, substituted)
        steps = [Step(Rule.SUBSTITUTE, substituted, at=tuple(used.items())), Step(Rule.COLLECT, tidy)]
        conversions = tuple(step for name in used for step in inputs[name].conversion)
        return replace(
            self,
            working=extended(conversions + self.working, Step(Rule.COLLECT, answer), *steps) if used else self.working,
            point=(*self.point, *point.items()),
        ).about(*single, *members.outside_sums(tidy))


def _require_smooth(model: General, function: Node, variable: str, point: Mapping[str, Node]) -> None:
    """Refuse a point at which a term outside the sums has a knot, or at which one inside may have."""
    atoms = Atoms()
    piecewise.require_derivative(atoms.hidden(function), variable, tree.bracketed(point), model.form.order)
    for part in (part for atom in atoms.values() for part in tree.walk(atom)):
        has_knot = isinstance(part, tree.Indicator) or getattr(part, "name", "") in ("abs", "max", "min")
        if has_knot and variable in point and variable in tree.names(part) and not tree.names(point[variable]):
            raise ModelError(f"a term of the run may have a knot at this {variable}", hint=model.how_to_write_out)
