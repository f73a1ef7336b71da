"""The options that a question could offer: what its mistakes give, and other values that look like those."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from symreg.catalogue.quantities import QUANTITIES
from symreg.derive.results.result import Result
from symreg.model.form import Form
from symreg.notation import numbers, printing, tree
from symreg.notation.tree import Node
from symreg.teaching.exercises import choices
from symreg.teaching.exercises.choices import Choice
from symreg.teaching.exercises.distractors.balance import Candidate
from symreg.teaching.exercises.ranges import Dice
from symreg.teaching.exercises.samples import TIDY
from symreg.teaching.grading.mistakes import Mistake
from symreg.teaching.grading.rounding import value_of
from symreg.units import Unit
from symreg.working import display

OTHER = "other_value"
_MOST_NAMED, _OTHERS, _TRIES = 5, 8, 60
_APART = 0.025  # the least share by which two options differ
_MOST_SHARE = 0.999  # that is not printed as 1

Values = tuple[Fraction, ...]  # a number, or two limits
Pool = tuple[Candidate, list[Candidate]]  # the right option, and the wrong ones


def of_unit(unit: Unit, form: Form) -> Pool:
    assert form.response_unit is not None
    texts = _other_units(str(unit), str(form.response_unit), tuple(map(str, form.predictor_units.values())))
    right = Candidate(choices.right_answer(unit, 1), str(unit))
    return right, [Candidate(Choice(text, "wrong_unit"), text) for text in texts]


@lru_cache(maxsize=64)
def _other_units(right: str, of_response: str, of_predictors: tuple[str, ...]) -> list[str]:
    """Ratios of the variables' units in other powers, some longer than the right one and some shorter."""
    unit, y = Unit(right), Unit(of_response)
    xs = [Unit(text) for text in sorted(filter(None, of_predictors), key=lambda text: y / Unit(text) != unit)[:2]]
    own = [x**power for power in (1, 2) for x in xs]
    own += [xs[0] * xs[1], xs[0] ** 2 * xs[1]] if xs[1:] else [x**3 for x in xs]
    ratios = [
        y,
        *(y / each for each in own),
        *(each / y for each in own[::-1]),
        *(y**2 / each for each in own[::-1]),
        *xs,
        y**2,
    ]
    return [str(each) for each in dict.fromkeys(ratios) if each != unit and str(each)][: 2 * _OTHERS]


def _factor(dice: Dice) -> Fraction:
    """From 1/3 to 3, as often below 1 as above it, and most often near it."""
    size = 1 + Fraction(50 + dice.below(100) * dice.below(2000) // 100, 1000)
    return size if dice.below(2) else 1 / size


def _are_apart(one: float, other: float) -> bool:
    return abs(one - other) > _APART * max(abs(one), abs(other))


def _size(values: Values) -> Fraction:
    return values[1] - values[0] if values[1:] else values[0]


def _varied(values: Values, factor: Fraction, *, is_share: bool, is_ratio: bool) -> Values:
    """A share stays below 1, and limits keep their centre, which for a ratio is their geometric mean."""
    if not values[1:]:
        (value,) = values
        if is_share and 0 < abs(value) < 1:
            return (value * factor**2 / (1 - abs(value) + abs(value) * factor**2),)
        return (value * factor if value else factor - 1 / factor,)
    low, high = values
    if is_ratio:
        grown = max(1 + (factor - 1) * (high - low) / (high + low), (low + high) / (2 * high) if factor < 1 else 0)
        return low / grown, high * grown
    shift = (high - low) * (factor - 1) / 2
    return low - shift, high + shift


def of_numbers(
    results: Sequence[Result],
    mistakes: Sequence[tuple[str, Values]],
    quantity: str | None,
    digits: int,
    is_accepted: Callable[[Values], bool],
    dice: Dice,
) -> Pool:
    """Where the right answer is a tidy decimal it is printed in full, and otherwise all have the same digits."""
    exact = tuple(display.value_of(each.answer) for each in results)
    is_tidy = all(each.is_exact for each in results) and all(numbers.is_short(each, TIDY) for each in exact)
    kind = QUANTITIES[quantity].range if quantity in QUANTITIES else "real"
    is_share = kind in ("share", "probability", "correlation", "at most 1")
    is_ratio = len(exact) == 2 and exact[0] > 0 and _is_back_transformed(results[0])
    significant = max(digits, 3)

    def candidate(values: Values, name: str | None, places: int | None = None) -> Candidate:
        if places is not None:
            nodes = [tree.number(numbers.round_half_away(each, places)) for each in values]
        else:
            nodes = [
                tree.number(each)
                if not each or (is_tidy and numbers.is_short(each, TIDY))
                else display.rounded_number(each, digits=significant)
                for each in values
            ]
        text, size = " to ".join(map(printing.text, nodes)), _size(tuple(map(display.value_of, nodes)))
        return Candidate(Choice(choices.cell_of(nodes, results[0]), name), text, float(size), name not in (None, OTHER))

    def is_clear(values: Values, taken: Sequence[Values]) -> bool:
        size = float(_size(values))
        return all(_are_apart(size, float(_size(other))) for other in taken) and not is_accepted(values)

    named: list[tuple[str, Values]] = []
    for name, values in mistakes:
        rivals = [other for own, other in mistakes if own != name]
        if len(named) < _MOST_NAMED and is_clear(values, [exact, *rivals, *(other for _, other in named)]):
            named.append((name, values))
    right, pool = candidate(exact, None), [candidate(values, name) for name, values in named]
    models, taken = [exact, exact, *(values for _, values in named)], [exact, *(values for _, values in mistakes)]
    models = [each for each in models if not is_share or abs(each[0]) <= 1 or each == exact]
    least = -1 if kind == "correlation" else 0
    is_mirrored = any(values == (-exact[0],) for _, values in named)
    for attempt in range(_TRIES):
        if len(pool) >= len(named) + _OTHERS:
            break
        model, like = (models[dice.below(len(models))] for _ in range(2))
        values = _varied(model, _factor(dice), is_share=is_share, is_ratio=is_ratio)
        places = None
        if is_tidy:
            places = numbers.terminating_places((like if numbers.is_short(like[0], TIDY) else exact)[0]) or 0
            places = max(places, 2) if is_share and exact[0].denominator == 1 else places
            is_short = attempt > _TRIES // 2  # of values with so few digits, as there are near 1
            values = (
                (exact[0] + numbers.unit_in_place(places) * (attempt - _TRIES // 2),)
                if is_short and not exact[1:]
                else values
            )
            values = tuple(numbers.round_half_away(each, places) for each in values)
        for own in (values, (-values[0],))[: 1 + is_mirrored]:
            is_possible = all(own) and not (is_share and abs(own[0]) > _MOST_SHARE >= abs(exact[0]))
            if is_share and own[1:] and least <= exact[0] <= exact[1] <= 1:
                is_possible = is_possible and least < own[0] < own[1] < _MOST_SHARE
            if is_possible and is_clear(own, taken):
                taken.append(own)
                pool.append(candidate(own, OTHER, places))
    return right, list({each.text: each for each in pool if each.text != right.text}.values())


def _is_back_transformed(result: Result) -> bool:
    return any(isinstance(part, tree.Function) and part.name == "exp" for part in tree.walk(result.answer))


def _renumbered(node: Node, dice: Dice) -> Node:
    """A formula in which about half of the numbers, but no exponent, have other values of as many places."""
    if isinstance(node, tree.Power):
        return tree.Power(_renumbered(node.base, dice), node.exponent)
    if not isinstance(node, tree.Number):
        return node.map(lambda child: _renumbered(child, dice))
    places = node.places or numbers.terminating_places(node.value) or 0
    value = numbers.round_half_away(node.value * _factor(dice), places)
    return tree.number(value) if value not in (0, 1) and dice.below(2) else node


def _formulas(
    result: Result, mistakes: Sequence[Mistake], digits: int, dice: Dice
) -> Iterator[tuple[str | None, Node]]:
    known: list[tuple[str | None, Node]] = [(None, choices.shown(result.answer, result, digits))]
    known += [(each.name, choices.shown(each.answer, result, digits)) for each in mistakes[:_MOST_NAMED]]
    yield from known
    for _ in range(_TRIES):
        yield OTHER, _renumbered(known[dice.below(len(known)) * dice.below(2)][1], dice)


def of_formula(result: Result, mistakes: Sequence[Mistake], digits: int, dice: Dice) -> Pool:
    """Two formulas are told apart by their values at one point."""
    names = tree.names(result.answer, *(each.answer for each in mistakes))
    point = {name: tree.number(Fraction(701 + 236 * at, 67)) for at, name in enumerate(names)}
    pool: list[Candidate] = []
    taken: list[float] = []
    for name, node in _formulas(result, mistakes, digits, dice):
        value = value_of(tree.substitute(node, point))
        is_clear = value is not None and all(_are_apart(float(value), other) for other in taken)
        if (is_clear or not pool) and len(pool) <= _MOST_NAMED + _OTHERS:
            taken.append(float(value or 0))
            choice = Choice(choices.cell_of([node], result), name)
            pool.append(Candidate(choice, choice.text, taken[-1], name not in (None, OTHER)))
    return pool[0], pool[1:]
