"""Work a wanted quantity out from some givens, or say why that cannot be done."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

from symreg.algebra.numeric import intervals
from symreg.catalogue import distributions, givens, search, settings, suggestions
from symreg.catalogue.entries import read_formula
from symreg.catalogue.givens import Given
from symreg.catalogue.measures import Measures
from symreg.catalogue.quantities import QUANTITIES, RANGES, SETTINGS, SHARING_A_SIGN
from symreg.catalogue.search import Move
from symreg.catalogue.settings import Choices, Setting
from symreg.errors import ConflictError, ModelError, TooLittleError, listing
from symreg.notation import numbers, tree
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display
from symreg.working.formulas import Chain, Formula, value_at
from symreg.working.substitution import with_point
from symreg.working.worked import Worked

_USUAL_LEVEL = Fraction(95, 100)


class _DeadEndError(Exception):
    """A move gives nothing with these values, but another may. The message, if there is one, is for the user."""

    def __init__(self, move: Move, reason: str = "", hint: str = "") -> None:
        self.move, self.reason, self.hint = move, reason, hint


@dataclass(frozen=True)
class Path:
    """Some moves, the formula that each is with these values, and the values."""

    moves: tuple[Move, ...]
    formulas: tuple[Formula, ...]
    values: Mapping[str, Node]

    @property
    def sources(self) -> list[str]:
        return _sources(self.formulas)


def _sources(formulas: Sequence[Formula]) -> list[str]:
    """The names that some formulas use and do not find: the givens that they start from."""
    found = {formula.name for formula in formulas}
    return [name for name in tree.names(*(formula.right for formula in formulas)) if name not in found]


@dataclass(frozen=True)
class Problem:
    setting: Setting
    givens: Mapping[str, Given]
    measures: Measures
    named: frozenset[str]  # the quantities that the user gave or wants

    @staticmethod
    def of(values: Mapping[str, object], wanted: Set[str], choices: Choices, of_axes: Mapping[str, Unit]) -> Problem:
        """``values`` is by quantity, as ``givens.by_quantity`` returns it."""
        setting = settings.Posed(values.keys(), wanted, choices).setting()
        read, measures = givens.read(values, setting, of_axes)
        named = {*read, *map(setting.name, wanted), *(["f_band"] if "band" in setting.tags else [])}
        if "change" in read and display.value_of(read["change"].value) > 0:
            setting = setting.with_tags("rise")  # over a fall, the two limits would change places
        elif "change" in read and setting.on_own_scale and "one_sided" in setting.tags:
            hint = "Give the change as a rise, and reverse the alternative."
            raise ModelError("over a fall, alternative= could be of the slope or of the ratio", hint=hint)
        problem = Problem(setting, read, measures, frozenset(named))
        if problem.named.isdisjoint({"level", "alpha"}):
            problem = problem._with_given("level", _USUAL_LEVEL)
        if "regression" in setting.tags:
            return problem._with_number_of_terms()
        if setting.may_be_a_line and "k" not in named and problem.path_to("k") is None:
            stated = replace(setting, states=(*setting.states, "it has one predictor"))
            return replace(problem._with_given("k", Fraction(1)), setting=stated)
        return problem

    def _with_given(self, name: str, value: Fraction) -> Problem:
        return replace(self, givens={**self.givens, name: Given.exactly(value)})

    def _with_number_of_terms(self) -> Problem:
        """Tag the setting by k. If nothing gives k and the quantities are a straight line's, k is taken to be 1."""
        try:
            path = self.path_to("k")
        except ModelError:
            path = None
        if path is not None:
            tags = {1: ["line"], 2: ["two_predictors"]}.get(round(display.value_of(path.values["k"])), [])
            return replace(self, setting=self.setting.with_tags(*tags))
        if not self.setting.may_be_a_line or "k" in self.named:
            return replace(self, setting=self.setting.with_tags("two_predictors"))
        return replace(self._with_given("k", Fraction(1)), setting=self.setting.as_a_line())

    @cached_property
    def search(self) -> search.Search:
        return search.within(self.setting, self.named)

    def worked(self, *wanted: str) -> Worked:
        """The working of each quantity in turn. The last is the answer."""
        own = [self.setting.name(name) for name in wanted]
        moves: dict[Move, Formula] = {}
        for asked, name in zip(wanted, own, strict=True):
            path = self.path_to(name) or self._refuse(name)
            self._require_marks_used(asked, path)
            found = {move.finds for move in moves}
            moves |= {m: formula for m, formula in zip(path.moves, path.formulas, strict=True) if m.finds not in found}
        found_by = [self._as_given(own[-1])] if not moves else list(moves.values())
        sources = (self.givens[name] for name in _sources(found_by))
        listed = ((given.formula, given.value) for given in sources if given.formula)
        from_lists = [formula for formula, value in listed if formula.note or formula.right != value]
        formulas = tuple(replace(each, unit=self.measures.unit(each.name)) for each in (*from_lists, *found_by))
        used = {name: self.givens[name] for name in _sources(formulas)}
        for move in moves:
            self._require_true_zero(move)
        opening = tuple(step for name, given in self.givens.items() if name in used for step in given.conversion)
        symbols = {name: self._symbol(name) for name in (*used, *(formula.name for formula in formulas))}
        numbers = {name: given.value for name, given in used.items()}
        chain = Chain(formulas, numbers, symbols, opening, self.measures.is_reading(own[-1]))
        assumed = (*self._assumptions_of_setting(moves), *(each for move in moves for each in move.entry.assumes))
        worked = chain.worked(is_exact=all(given.is_exact for given in used.values()))
        return replace(worked, assumptions=tuple(dict.fromkeys(assumed)))

    def _require_marks_used(self, asked: str, path: Path) -> None:
        """Refuse an answer that passes over a given which could change the question, as x_0 does for a p value."""
        used, ignored = set(path.sources), {}
        for name in self.givens if path.moves else ():
            mark = SETTINGS["marks"].get(QUANTITIES[name].marks)
            if mark is None or asked not in mark["changes"]:
                continue
            is_answered = mark.get("yields_to_of") and self.setting.has_written_of
            if not is_answered and used.isdisjoint({name, *map(self.setting.name, mark["within"])}):
                ignored[name] = mark["asks"]
        if ignored:
            topics = listing(dict.fromkeys(ignored.values()), "or")
            problem = f"the formulas here would ignore {listing(ignored)}, so they answer no question about {topics}"
            raise ModelError(problem, hint="Leave out what is no part of the question.")

    def _as_given(self, name: str) -> Formula:
        given = self.givens[name]
        return given.formula or Formula(name, given.value, note="given", is_stated=True)

    def _require_true_zero(self, move: Move) -> None:
        for name in move.needs if move.entry.needs_true_zero else ():
            unit = self.measures.unit(name)
            if unit is not None and self.measures.is_reading(name) and unit._has_offset:
                raise ModelError(f"a ratio to a temperature in {unit} has no meaning", hint="Give it in kelvin.")

    def _symbol(self, name: str) -> Node:
        if name == "critical" and not self.setting.tags.isdisjoint({"z", "band"}):
            return tree.Name("W" if "band" in self.setting.tags else "zstar")
        if name == "null" and name in self.givens:
            return self.givens[name].value  # a book writes the hypothesis into the formula
        if name in ("lower", "upper") and self.setting.on_own_scale:
            return tree.Name(f"theta_{name[0].upper()}")  # on the transformed scale
        return QUANTITIES[name].node

    def _assumptions_of_setting(self, moves: Collection[Move]) -> tuple[str, ...]:
        """What the setting assumes, as far as these moves rest on it."""
        has_assumed_k = "k" in self.givens and "k" not in self.named
        is_used = any(move.entry.where or move.renames or (has_assumed_k and "k" in move.needs) for move in moves)
        is_of_the_estimate = any(not settings.GENERAL.isdisjoint(move.entry.quantities) for move in moves)
        return (self.setting.states if is_used else ()) + (self.setting.estimates if is_of_the_estimate else ())

    def path_to(
        self, wanted: str, known: Iterable[str] | None = None, dead_ends: list[_DeadEndError] | None = None
    ) -> Path | None:
        """The shortest chain that gives a value. ``dead_ends`` collects the reasons why shorter ones gave none."""
        values = {name: self.givens[name].value for name in (self.givens if known is None else known)}
        banned: set[Move] = set()
        while (moves := self.search.chains(values, wanted, banned).get(wanted)) is not None:
            try:
                return self._followed(moves, values)
            except _DeadEndError as dead_end:
                banned.add(dead_end.move)
                if dead_ends is not None:
                    dead_ends.append(dead_end)
        return None

    def _followed(self, moves: Sequence[Move], given: Mapping[str, Node]) -> Path:
        values, formulas = dict(given), []
        for move in moves:
            formulas.append(self._formula(move, values))
            try:
                values[move.finds] = value_at(formulas[-1], values)
            except ModelError as error:
                problem = f"{move.finds} has no value for these {listing(sorted(move.needs))}"
                raise _DeadEndError(move, problem if not move.entry.is_looked_up else error.problem) from None
            _require_positive(move, values)
            own, value = QUANTITIES[move.finds], display.value_of(values[move.finds])
            if not own.allows(value) or not _holds(move, values):
                stated = self.in_words(_sources(formulas))
                must = (
                    f", but it must be {RANGES[own.range][0]}" if not own.allows(value) else ", which does not fit them"
                )
                raise ConflictError(f"the givens conflict: {stated} would make {own.name} {numbers.brief(value)}{must}")
        return Path(tuple(moves), tuple(formulas), values)

    def in_words(self, given: Iterable[str]) -> str:
        own = (name for name in given if name in self.named or name == "level")
        return listing(f"{name} = {numbers.brief(display.value_of(self.givens[name].value))}" for name in own)

    def _formula(self, move: Move, values: Mapping[str, Node]) -> Formula:
        if move.solved is None:
            raise _DeadEndError(move)
        formula = formula_of(move)
        squared = move.solved.squared
        if squared is None or (isinstance(squared, tree.Name) and QUANTITIES[squared.id].is_never_negative):
            return formula
        return self._with_sign(move, formula, values)

    def _with_sign(self, move: Move, formula: Formula, values: Mapping[str, Node]) -> Formula:
        """A square root has two signs. A correlation, a slope and their t have that of any of the others."""
        assert move.solved is not None
        can_borrow = move.solved.squared == tree.Name(move.finds) and move.finds in (*SHARING_A_SIGN, "t")
        for other in SHARING_A_SIGN if can_borrow else ():
            if other in self.givens and other in values and (value := display.value_of(values[other])):
                right = formula.right if value > 0 else tree.Negative(formula.right)
                return replace(formula, right=right, note=f"with the sign of {QUANTITIES[other].means}")
        if not can_borrow:
            raise _DeadEndError(move, f"{move.finds} has two values, because {move.entry.equation} loses a sign")
        size = display.value_of(value_at(formula, values))
        if not size:
            return formula
        others = listing((name for name in SHARING_A_SIGN if name != move.finds), "or")
        reason = f"{move.finds} is {numbers.brief(size)} or {numbers.brief(-size)}, as the givens do not show its sign"
        raise _DeadEndError(move, reason, f"Give {others}, which has the same sign.")

    def _refuse(self, wanted: str) -> NoReturn:
        dead_ends: list[_DeadEndError] = []
        self.path_to(wanted, dead_ends=dead_ends)
        if told := next((each for each in dead_ends if each.reason), None):
            raise TooLittleError(told.reason, hint=told.hint)
        given = [name for name in self.givens if name in self.named]
        problem = f"{wanted} does not follow from {listing(given)}" if given else f"nothing is given for {wanted}"
        raise TooLittleError(problem, hint=suggestions.what_would_do(self.search, self.givens.keys(), wanted))


def formula_of(move: Move) -> Formula:
    assert move.solved is not None
    note = move.entry.note
    for old, new in move.renames.items():
        note = note.replace(f"{{{old}}}", f"{{{new}}}")
    look_up = distributions.looked_up if move.entry.is_looked_up else None
    return Formula(
        move.finds,
        move.solved.formula,
        note=note,
        look_up=look_up,
        mistakes=move.mistakes,
        solves=move.sides if move.is_backwards and len(move.needs) > 1 else None,
    )


def _require_positive(move: Move, values: Mapping[str, Node]) -> None:
    if (part := move.entry.needs_positive) and display.value_of(with_point(read_formula(part), values)) <= 0:
        raise _DeadEndError(move, f"the formula for {move.entry.quantities[0]} holds only where {part} is positive")


def _holds(move: Move, values: Mapping[str, Node]) -> bool:
    """Squaring both sides can give a value that does not solve the equation."""
    if not move.is_backwards or not tree.contains(move.sides[1], tree.Function):
        return True
    try:
        left, right = (display.require_value(tree.substitute(side, tree.bracketed(values))) for side in move.sides)
    except ModelError:
        return False
    return intervals.overlap(left, right)
