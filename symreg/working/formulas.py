"""Work formulas out one after another: each is stated, has its values put in, and gives a value to the next."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from symreg.algebra.numeric import intervals, surds
from symreg.algebra.numeric.intervals import Value
from symreg.errors import ModelError
from symreg.notation import numbers, printing, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, options
from symreg.working.steps import Rule, Step, extended
from symreg.working.substitution import with_point
from symreg.working.worked import Worked

_MOST_SPARE_DIGITS = 16  # the variances of a cubic in calendar years cancel in their first 13 digits


@dataclass(frozen=True)
class Formula:
    """How the quantity ``name`` follows from others. ``note`` may hold their values, as in 'from $t$ with {df} df'."""

    name: str
    right: Node
    unit: Unit | None = None
    note: str = ""
    shows_names: bool = True  # if not, it appears only with its values put in
    is_stated: bool = False  # ``right`` is a number from elsewhere, and the note says what it is
    solves: tuple[Node, Node] | None = None  # the sides of the equation that it was rearranged from
    look_up: Callable[[Node], Node] | None = None  # for a value that a student would take from a table
    mistakes: Callable[[], Mapping[str, Node]] = dict  # gives the right side under each usual mistake


@dataclass(frozen=True)
class Chain:
    """The recipe that follows some formulas from some numbers. A name prints as its entry in ``symbols``."""

    formulas: tuple[Formula, ...]
    numbers: Mapping[str, Node]
    symbols: Mapping[str, Node] = field(default_factory=dict)
    opening: tuple[Step, ...] = ()
    is_reading: bool = False

    def worked(self, *, is_exact: bool = True) -> Worked:
        """``is_exact`` says whether the numbers are. A whole number from a table is exact whatever led to it."""
        has_table_value = any(formula.look_up and not _is_whole(self.values[formula.name]) for formula in self.formulas)
        is_count = self.formulas[-1].look_up is not None and _is_whole(self.values[self.formulas[-1].name])
        return replace(self._worked(self.values), recipe=self, is_exact=is_count or (is_exact and not has_table_value))

    @cached_property
    def values(self) -> dict[str, Node]:
        """The numbers, and the exact value of each formula."""
        return self._followed(self.numbers)

    @property
    def is_tidy(self) -> bool:
        last = self.formulas[-1].name
        return all(_is_short(self.values[name]) for name in self._used | self._found if name != last)

    def work(self, numbers: Mapping[str, Node]) -> Worked:
        return self._worked(self._followed(numbers))

    def rounded(self, digits: int) -> Worked:
        """Each value is correctly rounded, to the fewest digits from which the values that use it follow as printed."""
        # Where a formula's value does not follow, its roughest inputs gain a digit, and all that they touch is retried.
        counts = dict.fromkeys(self._used | self._found, digits)
        printed = {name: _as_printed(self.values[name], digits, is_input=name in self._used) for name in counts}
        unsettled = [formula for formula in self.formulas if not formula.is_stated]
        while unsettled:
            formula = unsettled.pop()
            cut = [name for name in tree.names(formula.right) if printed[name] != self.values[name]]
            fewest = min(map(counts.__getitem__, cut), default=digits + _MOST_SPARE_DIGITS)
            if fewest >= digits + _MOST_SPARE_DIGITS or _follows(formula, printed, counts[formula.name]):
                continue
            raised = {name for name in cut if counts[name] == fewest}
            counts |= dict.fromkeys(raised, fewest + 1)
            printed |= {name: _as_printed(self.values[name], fewest + 1, is_input=True) for name in raised}
            touched = (own for own in self.formulas if not raised.isdisjoint({own.name, *tree.names(own.right)}))
            unsettled += [own for own in touched if own not in unsettled and not own.is_stated]
        printed[self.formulas[-1].name] = value_at(self.formulas[-1], printed)
        return self._worked(printed, is_rounded=True)

    @cached_property
    def _used(self) -> set[str]:
        return set(tree.names(*(formula.right for formula in self.formulas)))

    @property
    def _found(self) -> set[str]:
        return {formula.name for formula in self.formulas}

    def _followed(self, given: Mapping[str, Node]) -> dict[str, Node]:
        values = dict(given)
        for formula in self.formulas:
            values[formula.name] = value_at(formula, values)
        return values

    def _worked(self, values: Mapping[str, Node], *, is_rounded: bool = False) -> Worked:
        steps = list(self.opening)
        for formula in self.formulas:
            *earlier, last = self._steps(formula, values, is_rounded=is_rounded)
            if formula.solves is not None:
                left, right = (in_symbols(side, self.symbols) for side in formula.solves)
                steps.append(Step(Rule.DEFINE, right, left))
            steps += [*earlier, last if formula is self.formulas[-1] else replace(last, unit=formula.unit)]
        return Worked(tuple(steps), self.formulas[-1].unit, is_reading=self.is_reading)

    def _steps(self, formula: Formula, values: Mapping[str, Node], *, is_rounded: bool) -> tuple[Step, ...]:
        label, value = self.symbols.get(formula.name, tree.Name(formula.name)), values[formula.name]
        inputs = {name: values[name] for name in tree.names(formula.right)}
        note = formula.note.format_map({name: _InANote(own) for name, own in inputs.items()})
        if formula.look_up or formula.is_stated:
            is_exact = _is_whole(value) if formula.look_up else value == self.values[formula.name]
            return (Step(Rule.FORMULA, value, label, sign="=" if is_exact else "≈", note=note),)
        has_rounded_input = is_rounded and any(own != self.values[name] for name, own in inputs.items())
        substituted = _without_leading_brackets(with_point(formula.right, inputs))
        sign = "≈" if has_rounded_input else "="
        steps = [Step(Rule.FORMULA, substituted, label, sign=sign, note=note)]
        if formula.shows_names and printing.text(in_symbols(formula.right, self.symbols)) != printing.text(label):
            symbols = {name: self.symbols.get(name, tree.Name(name)) for name in inputs}
            point = tuple((own.id, inputs[name]) for name, own in symbols.items() if isinstance(own, tree.Name))
            is_alone = len(self.formulas) == 1 and not isinstance(formula.right, tree.Name)
            is_listed = is_alone and len(point) == len(inputs)  # in a chain, they stand above
            stated = Step(Rule.DEFINE, in_symbols(formula.right, symbols), label, note=note)
            steps = [stated, Step(Rule.SUBSTITUTE, substituted, at=point if is_listed else (), sign=sign)]
        if has_rounded_input and formula is self.formulas[-1]:
            return tuple(steps)  # the answer follows, as it is shown
        is_cut = has_rounded_input or (is_rounded and value != value_at(formula, values))
        if not is_cut and not _is_number_or_root(value):
            return tuple(steps)
        return extended(steps, Step(Rule.COLLECT, value, sign="≈" if is_cut else "="))


def _as_printed(value: Node, digits: int, *, is_input: bool) -> Node:
    """A value that no formula takes is shown as an answer is."""
    if _is_short_decimal(value):
        return value
    return display.shortened(value, digits) if is_input else display.displayed(value, exact=False, digits=digits)


def _follows(formula: Formula, printed: Mapping[str, Node], digits: int) -> bool:
    """Whether a reader's calculator gives the formula's printed value from its printed inputs."""
    shown = display.value_of(printed[formula.name])
    try:
        found = display.value_of(value_at(formula, printed))
    except ModelError:
        return False  # too few digits can leave a formula with no value
    places = numbers.significant_places(shown or Fraction(1), digits)
    return abs(found - shown) <= Fraction(10) ** -places / 2


@dataclass(frozen=True)
class _InANote:
    """A value that ``str.format`` can put into a formula's note."""

    value: Node

    def __format__(self, spec: str) -> str:
        """Its digits, or with the spec '%' its percentage: '{level:%}' is '95%'."""
        value = numeral(display.value_of(self.value) * 100) if spec else self.value
        return printing.text(display.shortened(value, max(options.current().significant, numbers.SIGNIFICANT))) + spec


def _is_whole(node: Node) -> bool:
    return tree.whole_number(node) is not None


def _is_number_or_root(node: Node) -> bool:
    size = tree.unsigned(node)[1]
    return (
        tree.rational(size.arguments[0] if isinstance(size, tree.Function) and size.name == "sqrt" else size)
        is not None
    )


def _is_short(node: Node) -> bool:
    """True of a short decimal, and of a fraction as plain as 4/15. Longer ones pile up when they are put in."""
    value = tree.rational(node)
    is_plain = value is not None and abs(value.numerator) * value.denominator < 100
    return is_plain or _is_short_decimal(node)


def _is_short_decimal(node: Node) -> bool:
    return display.is_tidy(node) and isinstance(tree.unsigned(node)[1], tree.Number)


def _without_leading_brackets(node: Node) -> Node:
    """2 ln(3) for (2) ln(3), and -1 + 4 for (-1) + 4."""
    node = node.map(_without_leading_brackets)
    match node:
        case tree.Product((tree.Group(tree.Number() as first), *rest)) if tree.rational(rest[0]) is None:
            return tree.Product((first, *rest))
        case tree.Sum((tree.Group(tree.Negative(tree.Number()) as negative), *rest)):
            return tree.Sum((negative, *rest))
    return node


def in_symbols(node: Node, symbols: Mapping[str, Node]) -> Node:
    """A formula as it prints. A sum that stands for one quantity is bracketed where it would reach further."""
    if isinstance(node, tree.Name):
        return symbols.get(node.id, node)
    node = node.map(lambda child: in_symbols(child, symbols))
    if isinstance(node, tree.Negative) and isinstance(node.operand, tree.Negative):
        return tree.Negative(tree.Group(node.operand))
    if isinstance(node, tree.Product | tree.Quotient | tree.Power):
        return node.map(lambda child: tree.Group(child) if isinstance(child, tree.Series) else child)
    return node


def value_at(formula: Formula, values: Mapping[str, Node]) -> Node:
    """A fraction, the root of one, or else the formula itself with its values put in."""
    node = with_point(formula.right, values)
    if formula.look_up:
        return formula.look_up(node)
    has_root = any(isinstance(part, tree.Function) and part.name == "sqrt" for part in tree.walk(node))
    if not has_root or (square := surds.signed_square(node)) is None:
        value = display.require_value(node)
        return numeral(value) if isinstance(value, Fraction) else node
    if (fraction := surds.as_fraction(square)) is not None:
        return numeral(fraction)
    root = tree.Function("sqrt", (numeral(abs(square)),))
    return root if square > 0 else tree.Negative(root)


def bounds_at(formula: Formula, values: Mapping[str, Value]) -> Value:
    """All that a formula can be where its inputs may be intervals. A table is looked up at their two ends."""
    if formula.look_up is None:
        return display.require_value(formula.right, values)
    names = tree.names(formula.right)
    corners = dict.fromkeys(tuple(intervals.ends(values[name])[end] for name in names) for end in (0, 1))
    points = (dict(zip(names, map(tree.number, corner), strict=True)) for corner in corners)
    ends = [display.value_of(value_at(formula, point)) for point in points]
    return intervals.between(min(ends), max(ends))


def worked_out(
    label: str | Node,
    formula: str,
    values: Mapping[str, Fraction | int],
    unit: Unit | None,
    *,
    is_reading: bool = False,
    shows_names: bool = True,
    is_exact: bool = True,
) -> Worked:
    """The working of one formula that is not in the catalogue, such as a sum written out row by row.

    >>> worked_out("m", "(u + v)/2", {"u": 2, "v": 7}, None).steps
    m = (u + v)/2
      = (2 + 7)/2  at u = 2, v = 7
      = 4.5
    """
    known = frozenset(values)
    own = Formula("#answer", _read(formula, known), unit, shows_names=shows_names)
    given = {name: numeral(Fraction(value)) for name, value in values.items()}
    symbols = {own.name: _read(label, known) if isinstance(label, str) else label}
    return Chain((own,), given, symbols, is_reading=is_reading).worked(is_exact=is_exact)


@lru_cache(maxsize=128)
def _read(formula: str, known: frozenset[str]) -> Node:
    return read_expression(formula, Scope(known, units=False))
