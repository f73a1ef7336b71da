"""What a general model knows: a mean that holds runs of like terms, and perhaps its matrices."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from symreg.errors import ModelError
from symreg.model.families import Family
from symreg.model.form import Form
from symreg.notation import indices, names, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node

_BOLD = frozenset({"bm", "vec"})


@dataclass(frozen=True)
class Block:
    """One product of the matrix form, such as Xβ or x'β. Its names are without their bold face."""

    matrix: str
    coefficient: str
    columns: Count
    is_row: bool = False  # it is written for one observation
    term: Node = tree.ONE  # as it is written, which shows what is transposed


@dataclass(frozen=True)
class General:
    """``form`` is for one observation. Its mean holds a sum for each run, and x_j or β_j names all of a run's."""

    form: Form
    written: tuple[Node, Node]  # the two sides, as they print
    blocks: tuple[Block, ...] = ()  # none, unless it is written in matrices
    assumptions: tuple[str, ...] = ()  # the limits that the author left out
    family: Family | None = None

    @property
    def mean(self) -> Node:
        return self.form.equation.mean

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        return tuple(runs.runs_in(self.mean))

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """The letters in the limits of the runs, such as d."""
        return tuple(dict.fromkeys(name for run in self.runs for name in (*run.lower.names, *run.upper.names)))

    @cached_property
    def functions(self) -> tuple[str, ...]:
        """The letters of the functions that are not spelled out, such as phi."""
        return tuple(dict.fromkeys(names.parts(call.head).stem for call in calls_in(self.mean)))

    @cached_property
    def number_of_parameters(self) -> Count:
        lengths = {name: run.length for run in self.runs for name in run.indexed}
        return sum((lengths.get(name, Count(1)) for name in self.form.coefficients), Count())

    def stands_for(self, name: str) -> str | None:
        """The model's name of which another is a case: x_j for x_2, x_k or x_p. None if there is none."""
        if name in self.form.order:
            return name
        found = (
            general
            for run in self.runs
            for general in run.indexed
            if replace(run, body=tree.Name(general)).positions(name)
        )
        return next(found, None)

    def spelled(self, written: object) -> str:
        """As for a Form. The bold face and the observation's index may be there or not."""
        name = self.form.spelled(written)
        return name if self.stands_for(name) else for_any_row(unbold(name), self.form.equation.indices)

    def with_mean(self, mean: Node) -> General:
        """Another mean in the same variables and coefficients, or in some of them."""
        present = [name for name in tree.names(mean) if self.stands_for(name)]
        coefficients = tuple(name for name in present if self.stands_for(name) in self.form.coefficients)
        predictors = tuple(name for name in present if name not in coefficients)
        form = with_predictors(replace(self.form, coefficients=coefficients), mean, predictors)
        error = form.equation.error
        right = tree.Sum((*tree.terms_of(mean), error)) if error else mean
        assumptions = () if self.blocks else self.assumptions
        return replace(self, form=form, written=(form.equation.left, right), blocks=(), assumptions=assumptions)

    @property
    def how_to_write_out(self) -> str:
        choices = [f'{name}=["1", "x", "x^2"]' for name in self.functions] or [f"{name}=3" for name in self.sizes]
        return f"Write it out first, as in Model(...).written_out({', '.join(choices)})."

    def refusal(self) -> ModelError:
        hint = self.how_to_write_out + " For one predictor, put its coefficient first, as in b X." * bool(self.blocks)
        return ModelError("this needs each of the model's terms, which are left open", hint=hint)


def with_predictors(form: Form, mean: Node, predictors: tuple[str, ...]) -> Form:
    """A form with another mean, whose predictors the left side lists if it lists any."""
    left, listed = form.equation.left, tuple(map(tree.Name, predictors))
    if isinstance(left, tree.Call) and form.equation.parameters:
        left = replace(left, given=listed) if left.given else replace(left, arguments=listed)
    return replace(form, equation=replace(form.equation, left=left, mean=mean), predictors=predictors)


def calls_in(node: Node) -> list[tree.Call]:
    return [part for part in tree.walk(node) if isinstance(part, tree.Call)]


def is_bold(name: str) -> bool:
    return not _BOLD.isdisjoint(names.parts(name).accents)


def unbold(name: str) -> str:
    own = names.parts(name)
    return replace(own, accents=tuple(each for each in own.accents if each not in _BOLD)).id if is_bold(name) else name


def for_any_row(name: str, counted: frozenset[str]) -> str:
    """A name without the observation's index: x_{iK} is x_K, and x_{i,p-1} is x_{p-1}. A lag keeps it."""
    if (plain := indices.without_index(name, counted)) != name:
        return plain
    own, count = names.parts(name), r"\(?(\w(?:[-+]\w+)?)\)?"
    for index in sorted(counted):
        if found := re.fullmatch(rf"{index},?{count}|{count}[,_]?{index}", own.subscript):
            return replace(own, subscript=found[1] or found[2]).id
    return name


def renamed(node: Node, rename: Callable[[str], str]) -> Node:
    """Each name changed, in the place where it was written."""
    if isinstance(node, tree.Name):
        return replace(node, id=rename(node.id))
    return node.map(lambda child: renamed(child, rename))


class Atoms(dict[str, Node]):
    """Sums and unnamed functions under names of their own, so that code for ordinary formulas can carry them."""

    def hidden(self, node: Node, kinds: tuple[type, ...] = (tree.Series, tree.Call)) -> Node:
        if not isinstance(node, kinds):
            return node.map(lambda child: self.hidden(child, kinds))
        name = next((name for name, own in self.items() if own == node), f"#{len(self):03}")
        self[name] = node
        return tree.Name(name)

    def shown(self, node: Node) -> Node:
        return tree.substitute(node, self)
