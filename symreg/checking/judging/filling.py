"""Judge a formula with its values filled in: each quantity has one value, the one that was found for it above."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symreg.algebra import filled_in
from symreg.algebra.filled_in import Reading
from symreg.checking.givens.context import Context
from symreg.checking.judging.arithmetic import is_numeric
from symreg.checking.judging.links import judge, without_units
from symreg.checking.judging.substitution import judge_evaluation
from symreg.checking.verdicts import Finding, Verdict, best, unchecked, worst
from symreg.notation import printing, tree
from symreg.notation.tree import Node

_AGREES = Finding(Verdict.EXACT, "")


@dataclass(frozen=True)
class Filling:
    finding: Finding
    values: tuple[tuple[Node, Node], ...]
    is_decisive: bool  # otherwise the line may be sound in another way, as when x^2 was worked out in the head


def judge_filling(formula: Node, working: Node, sign: str, context: Context) -> Filling | None:
    """None if neither the shape of the working nor the values found above say anything of it."""
    line = _Line(formula, working, sign, context)
    readings = filled_in.readings(formula, working, context.block.found) or line.loose_readings()
    if any(_is_given(quantity, context) for reading in readings[:1] for quantity, _ in reading.values):
        return None
    faults = []
    for reading in (each for each in readings if not each.slips):
        filling = line.judged(reading)
        if filling.finding.verdict.passes:
            return filling if reading.is_plain and is_numeric(working) else None
        faults.append(filling)
    direct = line.at_values_found()
    if direct and direct.verdict.passes:
        return Filling(direct, (), is_decisive=True)
    if faults or not readings:
        return next(iter(faults), None)
    doubt = unchecked("it differs from the formula in a number, a sign or a power")
    return Filling(direct or doubt, (), is_decisive=False)


def doubt_from_text(formula: Node, working: Node, point: dict[str, Node], context: Context) -> Finding | None:
    """The unchecked verdict on a line that is its formula at a point, if the text has just stated another point."""
    values: dict[Node, Node] = {tree.Name(name): value for name, value in point.items()}
    stated = {quantity: own[0] for quantity in values if (own := context.just_stated(quantity))}
    doubt = next(_Line(formula, working, "=", context).against_text(values), None)
    if doubt is None or not stated:
        return doubt
    is_reordered = len(stated) > 1 and judge(_with_values(formula, values | stated), working, "=").verdict.passes
    return None if is_reordered else doubt


def _is_given(quantity: Node, context: Context) -> bool:
    """Whether a definition or a condition from outside the display says what it is, or may be."""
    in_display = context.block.found.keys() | context.block.formulas.keys()
    if quantity in in_display:
        return False
    own = tree.names(quantity)
    if any(not set(own).isdisjoint(tree.names(*each.relations)) for each in context.conditions):
        return True
    if isinstance(quantity, tree.Call):
        return context.find(quantity) is not None or context.find(tree.Call(quantity.head, ())) is not None
    keys = (quantity, *(name for name in map(tree.Name, own) if name not in in_display))
    return any(known.is_firm for known in map(context.find, keys) if known)


@dataclass(frozen=True)
class _Line:
    formula: Node
    working: Node
    sign: str
    context: Context

    def judged(self, reading: Reading) -> Filling:
        point = dict(reversed(reading.values))  # with the first value of each
        point = {quantity: point[quantity] for quantity, _ in reading.values}
        place = ", ".join(f"{_text(quantity)} = {_text(value)}" for quantity, value in point.items())
        finding = worst([_AGREES, *self.against_itself(reading, point)])
        if not finding.verdict.passes:
            return Filling(finding, (), is_decisive=False)
        finding = worst(
            [finding, *self.against_results(point), *self.against_formulas(point), *self.against_text(point)]
        )
        if finding.verdict.passes:
            finding = replace(finding, message=f"it is the formula at {place}")
        return Filling(finding, tuple(point.items()), is_decisive=True)

    def loose_readings(self) -> list[Reading]:
        """The values of a line that was also tidied, if one of them was found above and so may be contradicted."""
        if filled_in.key(self.formula) in self.context.block.found and filled_in.is_value(self.working):
            return [Reading(((filled_in.key(self.formula), self.working),))]
        if self.context.block.found.keys().isdisjoint(map(tree.Name, tree.names(self.formula))):
            return []
        evaluation = judge_evaluation(self.formula, self.working, self.sign)
        if evaluation is None or evaluation.finding.verdict is not Verdict.EXACT:
            return []
        return [Reading(tuple((tree.Name(name), value) for name, value in evaluation.point.items()))]

    def at_values_found(self) -> Finding | None:
        """The verdict on a line of any shape, if every quantity of the formula was found above."""
        if not self.context.block.found or is_numeric(self.formula) or not is_numeric(self.working):
            return None
        found = {quantity: values[0] for quantity, values in self.context.block.found.items()}
        expected = _with_values(self.formula, found)
        if not is_numeric(expected):
            return None
        finding = judge(expected if _has_unit(self.working) else without_units(expected), self.working, self.sign)
        return replace(finding, message=f"with the values found above, {finding.message}")

    def against_itself(self, reading: Reading, point: dict[Node, Node]) -> Iterator[Finding]:
        for quantity, value in reading.values:
            if value != point[quantity]:
                message = f"{_text(quantity)} is {_text(point[quantity])} in one place, and {_text(value)} in another"
                yield _faulted(self.agreement(point[quantity], value), message)
            elif isinstance(quantity, tree.Power) and quantity.base in point:
                yield self.of_square(quantity, point[quantity.base], value)

    def against_results(self, point: dict[Node, Node]) -> Iterator[Finding]:
        found = self.context.block.found
        for quantity, value in point.items():
            square = tree.Power(quantity, tree.TWO)
            if quantity in found:
                measured = [each for each in found[quantity] if _has_unit(each) and _has_unit(value)]
                agreement = best(self.agreement(each, value) for each in measured or found[quantity])
                message = f"{_text(quantity)} is {_text(found[quantity][0])} above, not {_text(value)}"
                yield _faulted(agreement, message)
            elif square in found:
                yield best(self.of_square(square, value, each) for each in found[square])
            elif isinstance(quantity, tree.Power) and quantity.base in found:
                yield best(self.of_square(quantity, each, value) for each in found[quantity.base])

    def against_formulas(self, point: dict[Node, Node]) -> Iterator[Finding]:
        """After k = 2x, the values of k and x are not free."""
        block = self.context.block
        values = {quantity: own[0] for quantity, own in block.found.items()} | point
        for quantity in (each for each in point if each in block.formulas and each not in block.found):
            expected = _with_values(block.formulas[quantity], values)
            if is_numeric(expected) and self.agreement(expected, point[quantity]).verdict is Verdict.WRONG:
                yield unchecked(f"its formula above does not give {_text(quantity)} = {_text(point[quantity])}")

    def against_text(self, point: dict[Node, Node]) -> Iterator[Finding]:
        """A value that was only stated or used before may be that of another case, so it gives doubt and no fault."""
        block = self.context.block
        stated: dict[Node, Node] = {tree.Name(name): value for name, value in self.context.in_sentence().items()}
        formula = tree.ungrouped(self.formula)
        earlier = {quantity: value for quantity, (value, into) in block.put_in.items() if into != formula}
        before = {quantity: [value] for quantity, value in (stated | earlier).items()}

        def known(quantity: Node) -> list[Node]:
            return before.get(quantity) or self.context.just_stated(quantity)

        for quantity, value in point.items():
            if quantity in block.found:
                continue
            square = tree.Power(quantity, tree.TWO)
            if own := known(quantity):
                if not any(self.agreement(each, value).verdict.passes for each in own):
                    yield unchecked(f"{_text(quantity)} is {_text(own[0])} before, and {_text(value)} here")
            elif squares := known(square):
                if not any(self.of_square(square, value, each).verdict.passes for each in squares):
                    yield unchecked(f"{_text(square)} is {_text(squares[0])} before, so a root may be lost")
            elif isinstance(quantity, tree.Power) and (bases := known(quantity.base)):
                is_squared = any(self.of_square(quantity, each, value).verdict.passes for each in bases)
                if not is_squared:
                    yield unchecked(f"{_text(quantity.base)} is {_text(bases[0])} before, so a square may be lost")

    def agreement(self, known: Node, value: Node) -> Finding:
        """Whether a value is one that is known, to its printed digits. A unit on only one of them is left aside."""
        if not (_has_unit(known) and _has_unit(value)):
            known, value = without_units(known), without_units(value)
        finding = judge(known, value, self.sign)
        if finding.verdict.passes or not filled_in.is_value(known):
            return finding
        return best([finding, judge(value, known, "=")])  # it has more digits than were shown

    def of_square(self, square: Node, base: Node, value: Node) -> Finding:
        """Either of a number and its square may have been rounded from the other."""
        size, value = tree.unsigned(without_units(base))[1], without_units(value)
        pairs = (tree.Power(tree.Group(size), tree.TWO), value), (tree.Function("sqrt", (value,)), size)
        message = f"{_text(square)} cannot be {_text(value)} where {_text(square.children[0])} is {_text(base)}"
        return _faulted(best(judge(exact, shown, self.sign) for exact, shown in pairs), message)


def _faulted(finding: Finding, message: str) -> Finding:
    """The verdict alone, under a message about the quantity."""
    return Finding(finding.verdict, message)


def _with_values(node: Node, values: dict[Node, Node]) -> Node:
    if isinstance(node, tree.Name | tree.Power | tree.Series | tree.Call) and filled_in.key(node) in values:
        return tree.Group(values[filled_in.key(node)])
    return node if isinstance(node, tree.Series | tree.Call) else node.map(lambda child: _with_values(child, values))


def _has_unit(node: Node) -> bool:
    return tree.contains(node, tree.Quantity)


def _text(node: Node) -> str:
    return printing.text(tree.bare(node))
