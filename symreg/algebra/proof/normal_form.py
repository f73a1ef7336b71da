"""Bring a tree to a normal form in the fraction field, within one case of a proof.

Logarithms, exponentials, roots and sines become atoms, after the rules for their sums and
products have been applied. A power whose exponent is not whole is taken to have a positive base,
unless ``has_negative_bases`` is set; see ``powers``.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction

from symreg.algebra import functions
from symreg.algebra.assuming import letters
from symreg.algebra.numeric import intervals
from symreg.algebra.numeric.evaluation import describe, evaluate
from symreg.algebra.numeric.intervals import Value
from symreg.algebra.numeric.no_value import UndecidedError, UndefinedError
from symreg.algebra.proof.field import MAX_WORK, ONE, ZERO, Field, Monomial, Ratio
from symreg.algebra.proof.signs import Case, SplitNeeded
from symreg.notation import elementary, tree
from symreg.notation.tree import Node

_MINUS_ONE = Ratio(Fraction(-1))
_MAX_MULTIPLE = 12  # of an angle that is expanded
_SHIFTS = range(-12, 13)  # between the arguments of factorials that are related
# The square of the sine at each of these fractions of pi.
_SQUARED_SINES = {Fraction(k, 12): Fraction(square, 4) for k, square in ((0, 0), (2, 1), (3, 2), (4, 3), (6, 4))}


def _prime_powers(number: int) -> dict[int, int]:
    """Small prime factors. What is left counts as one more, which loses proofs but makes no false ones."""
    found: dict[int, int] = {}
    for prime in range(2, 1000):
        if prime * prime > number:
            break
        while number % prime == 0:
            found[prime], number = found.get(prime, 0) + 1, number // prime
    root = intervals.exact_root(number, 2)
    return found if number == 1 else found | ({root: 2} if root else {number: found.get(number, 0) + 1})


def _has_branches(node: Node) -> bool:
    """Whether a node is piecewise, which a proof must not split inside an operator such as E.

    There a variable takes both signs at once.
    """
    for part in tree.walk(node):
        match part:
            case tree.Function("abs" | "max" | "min" | "sqrt"):
                return True
            case tree.Power(base, exponent) if tree.whole_number(exponent) is None and base != tree.Constant("e"):
                return True
    return False


class NormalForms(Field):
    def __init__(self, budget: int = MAX_WORK) -> None:
        super().__init__(budget)
        self.case = Case()
        self.has_negative_bases = False
        self.phases: set[int] = set()  # the atoms (-1)^x, which have no sign unless x is whole
        self.variables: dict[int, str] = {}
        self.constants: dict[int, Value] = {}
        self.logarithms: dict[int, Ratio] = {}  # of the atoms that are always positive
        self.arguments: dict[int, tuple[Ratio, ...]] = {}  # what each atom is a function of
        self.applied: dict[Hashable, list[tuple[Ratio, ...]]] = {}

    def enter(self, case: Case, conditions: Sequence[Node]) -> None:
        """Start on another case of a proof."""
        self.case = case

    def of(self, node: Node) -> Ratio:
        self.work += 1
        match node:
            case tree.Number(value):
                return Ratio(value)
            case tree.Name(name):
                return self.variable(name)
            case tree.Sum(terms):
                return self.sum([self.of(term) for term in terms])
            case tree.Product(factors):
                return self.product([self.of(factor) for factor in factors])
            case tree.Negative(operand):
                ratio = self.of(operand)
                return Ratio(-ratio.content, ratio.powers)
            case tree.Group(inner):
                return self.of(inner)
            case tree.Quotient(numerator, denominator):
                return self.product([self.of(numerator), self.power(self.settled(self.of(denominator)), -1)])
            case tree.Power(base, exponent):
                return self.general_power(self.of(base), self.of(exponent))
            case tree.Percent(operand):
                return self.product([self.of(operand), Ratio(Fraction(1, 100))])
            case tree.Constant("e"):
                return self.exp(ONE)
            case tree.Constant("pi"):
                self.constants[self.factor("pi")] = intervals.pi()
                return self.atom("pi")
            case tree.Function():
                return self.function(node)
            case tree.Indicator():
                return ONE if self.holds(node) else ZERO
            case tree.Cases(values, conditions, otherwise):
                chosen = next((v for v, c in zip(values, conditions, strict=True) if self.holds(c)), otherwise)
                if chosen is None:
                    raise UndefinedError("no case applies")
                return self.of(chosen)
        return self.of_unknown(node)

    def of_unknown(self, node: Node) -> Ratio:
        """An atom for a value that we do not know, but that equals itself."""
        is_plain = isinstance(node, tree.Call) and not tree.contains(node, tree.Comparison, tree.Dots)
        if is_plain and node == tree.Call("Gamma", node.children[:1]) and (value := self.of(node.children[0])).powers:
            return self.factorial(self.difference(value, ONE))
        if isinstance(node, tree.Call) and is_plain and not (node.head in letters.OPERATORS and _has_branches(node)):
            kind = ("call", node.head, node.primes, len(node.arguments))
            return self.application(kind, tuple(map(self.of, node.children)))
        if tree.contains(node, tree.Unreadable, tree.PlusMinus) or not isinstance(node, tree.Call | tree.Derivative):
            raise UndecidedError(f"symreg does not work with {describe(node)}")
        return self.atom(("unknown", tree.ungrouped(node)))

    def variable(self, name: str) -> Ratio:
        if name in self.case.values:
            return Ratio(self.case.values[name])
        factor = self.factor(("variable", name))
        self.variables[factor] = name
        return Ratio(ONE.content, ((factor, 1),))

    def application(self, kind: Hashable, arguments: tuple[Ratio, ...]) -> Ratio:
        """One atom for all equal arguments, however they are written."""
        if (kind, arguments) in self.numbers:
            return self.atom((kind, arguments))
        seen = self.applied.setdefault(kind, [])
        self.spend(len(seen))
        for earlier in seen:
            pairs = zip(earlier, arguments, strict=False)
            if len(earlier) == len(arguments) and all(a == b or not self.difference(a, b).content for a, b in pairs):
                return self.atom((kind, earlier))
        seen.append(arguments)
        self.arguments[self.factor((kind, arguments))] = arguments
        return self.atom((kind, arguments))

    def function(self, node: tree.Function) -> Ratio:
        if (definition := elementary.defined(node)) is not None:
            return self.of(definition)
        match node.name, tree.bare(node.arguments[0]):
            case ("probit", tree.Function("Phi", (inner,))) | ("Phi", tree.Function("probit", (inner,))):
                return self.of(inner)
        values = [self.of(argument) for argument in node.arguments]
        match node.name:
            case "Phi":
                odds = self.exp(self.normal_log_odds(values[0]))
                return self.product([odds, self.power(self.sum([ONE, odds]), -1)])
            case "probit":
                return self.odd("probit", self.difference(values[0], Ratio(Fraction(1, 2))))
            case "ln":
                if not self.is_positive(values[0]):
                    raise UndefinedError("it takes the logarithm of a number that is not positive")
                return self.log_abs(values[0])
            case "exp":
                return self.exp(values[0])
            case "sin" | "cos":
                return self.sine_and_cosine(values[0])[node.name == "cos"]
            case "abs":
                return self.size(values[0])
            case "max" | "min":
                best = values[0]
                for value in values[1:]:
                    if self.sign(self.difference(value, best)) == (1 if node.name == "max" else -1):
                        best = value
                return best
            case "factorial":
                return self.factorial(values[0])
            case "binomial" if any(value.powers for value in values):
                return self.binomial(*values)
        if node.name in elementary.ELEMENTARY or any(value.powers for value in values):
            return self.application(node.name, tuple(values))
        count = evaluate(tree.Function(node.name, tuple(tree.number(value.content) for value in values)))
        return Ratio(intervals.middle(count))

    def odd(self, kind: str, value: Ratio) -> Ratio:
        """An odd function, with one atom for an argument and its negative."""
        if not value.content:
            return ZERO
        seen = self.applied.get(kind, [])
        self.spend(len(seen))
        opposite = next((earlier for (earlier,) in seen if not self.sum([earlier, value]).content), None)
        atom = self.application(kind, (value if opposite is None else opposite,))
        return atom if opposite is None else self.product([_MINUS_ONE, atom])

    def normal_log_odds(self, z: Ratio) -> Ratio:
        """The log odds of Φ(z). Written in them, Φ(z) is plainly between 0 and 1, and Φ(-z) is 1 - Φ(z)."""
        log_odds = self.odd("normal log odds", z)
        if log_odds.content == 1 and (value := self.constant(z)) is not None:
            below, above = intervals.normal_cdf(value), intervals.normal_cdf(-value)
            self.constants[log_odds.powers[0][0]] = intervals.log(below) - intervals.log(above)
        return log_odds

    def factorial(self, value: Ratio) -> Ratio:
        """(n + 2)! is n! (n + 1)(n + 2), so that one atom serves all arguments that differ by a small whole number."""
        if not value.powers:
            return Ratio(intervals.middle(evaluate(tree.Function("factorial", (tree.number(value.content),)))))
        known = self.applied.get("factorial", [])
        self.spend(len(known))
        gaps = ((base, self.difference(value, base)) for (base,) in known)
        near = ((base, int(gap.content)) for base, gap in gaps if not gap.powers and gap.content in _SHIFTS)
        base, shift = next(near, (value, 0))
        between = (self.sum([base, Ratio(Fraction(k + 1))]) for k in range(min(0, shift), max(0, shift)))
        factors = (self.power(own, 1 if shift > 0 else -1) for own in between)
        return self.product([self.application("factorial", (base,)), *factors])

    def binomial(self, total: Ratio, chosen: Ratio) -> Ratio:
        rest = self.difference(total, chosen)
        if not rest.powers and rest.content < 0:
            return ZERO
        if any(not own.powers and own.content.denominator > 1 for own in (total, chosen, rest)):
            return self.application("binomial", (total, chosen))
        return self.product([self.factorial(total), *(self.power(self.factorial(own), -1) for own in (chosen, rest))])

    def general_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        if not exponent.powers and exponent.content.denominator == 1:
            return self.power(self.settled(base), exponent.content.numerator)
        if not self.is_positive(base):
            if self.sign(base) == 0 and self.sign(exponent) == 1:
                return ZERO
            is_even_root = not exponent.powers and exponent.content.denominator % 2 == 0
            if is_even_root or not self.has_negative_bases or self.sign(base) == 0:
                raise UndefinedError("it takes a root of a negative number")
            return self.product([self.phase(exponent), self.exp(self.product([exponent, self.log_abs(base)]))])
        return self.exp(self.product([exponent, self.log_abs(base)]))

    def phase(self, exponent: Ratio) -> Ratio:
        """(-1)^exponent, by the one rule that is safe: that of a sum is the product of its terms'."""
        factors = []
        for term in self.terms(exponent):
            if not term.powers and term.content.denominator % 2:
                factors.append(self.power(_MINUS_ONE, term.content.numerator))
                continue
            factor = self.factor(("phase", term.powers))
            self.phases.add(factor)
            self.arguments[factor] = (Ratio(Fraction(1), term.powers),)
            factors.append(self.atom(("phase", term.powers), term.content))
        return self.product(factors)

    def log_abs(self, ratio: Ratio) -> Ratio:
        """log|ratio|, for which the rule for products holds whatever the signs."""
        terms = []
        for whole, sign in ((abs(ratio.content.numerator), 1), (ratio.content.denominator, -1)):
            for prime, count in _prime_powers(whole).items():
                terms.append(self.product([Ratio(Fraction(sign * count)), self.log_atom(Ratio(Fraction(prime)))]))
        for factor, exponent in self.factorised(ratio.powers):
            own = self.logarithms.get(factor) or self.log_atom(Ratio(Fraction(1), ((factor, 1),)))
            terms.append(self.product([Ratio(Fraction(exponent)), own]))
        return self.sum(terms)

    def factorised(self, powers: Monomial) -> Monomial:
        """Factors to take logarithms and signs of. A subclass may split them further."""
        return powers

    def log_atom(self, argument: Ratio) -> Ratio:
        factor = self.factor(("log", argument))
        self.arguments[factor] = (argument,)
        if factor not in self.constants and (value := self.constant(argument)) is not None:
            self.constants[factor] = intervals.log(abs(value))
        return self.atom(("log", argument))

    def exp(self, ratio: Ratio) -> Ratio:
        factors = []
        for term in self.terms(ratio):
            key = self.keys[term.powers[0][0]] if len(term.powers) == 1 and term.powers[0][1] == 1 else None
            unit = Ratio(Fraction(1), term.powers)
            if isinstance(key, tuple) and key[0] == "log":
                factors.append(self.absolute_power(key[1], unit, term.content))
                continue
            factor = self.factor(("exp", term.powers))
            self.logarithms[factor], self.arguments[factor] = unit, (unit,)
            if factor not in self.constants and (value := self.constant(unit)) is not None:
                self.constants[factor] = intervals.exp(value)
            factors.append(self.atom(("exp", term.powers), term.content))
        return self.product(factors)

    def absolute_power(self, base: Ratio, logarithm: Ratio, exponent: Fraction) -> Ratio:
        if exponent % 2 == 0:
            return self.power(base, int(exponent))
        size = self.size(base)
        factor = self.factor(("root", size))
        self.relations[factor], self.logarithms[factor], self.arguments[factor] = (1, size), logarithm, (size,)
        if (value := self.constant(size)) is not None:
            self.constants[factor] = value
        return self.atom(("root", size), exponent)

    def sine_and_cosine(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        sine, cosine = ZERO, ONE
        for term in self.terms(angle):
            is_multiple = term.content.denominator == 1 and abs(term.content) <= _MAX_MULTIPLE
            if term.powers == ((self.factor("pi"), 1),) and (special := self.at_fraction_of_pi(term.content)):
                (s, c), count = special, 1
            else:
                count = abs(int(term.content)) if is_multiple else 1
                s, c = self.trigonometric_atoms(Ratio(abs(term.content) / count, term.powers))
                s = s if term.content > 0 else self.product([_MINUS_ONE, s])
            for _ in range(count):
                sine, cosine = (
                    self.sum([self.product([sine, c]), self.product([cosine, s])]),
                    self.difference(self.product([cosine, c]), self.product([sine, s])),
                )
        return sine, cosine

    def at_fraction_of_pi(self, fraction: Fraction) -> tuple[Ratio, Ratio] | None:
        found = []
        for turn in (fraction % 2, (fraction + Fraction(1, 2)) % 2):
            square = _SQUARED_SINES.get(min(turn % 1, 1 - turn % 1))
            if square is None:
                return None
            size = self.general_power(Ratio(square), Ratio(Fraction(1, 2)))
            found.append(size if turn < 1 else self.product([_MINUS_ONE, size]))
        return found[0], found[1]

    def trigonometric_atoms(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        sine, cosine = self.application("sin", (angle,)), self.application("cos", (angle,))
        self.relations[cosine.powers[0][0]] = 2, self.difference(ONE, self.power(sine, 2))
        if (value := self.constant(angle)) is not None:
            self.constants[sine.powers[0][0]] = intervals.sin(value)
            self.constants[cosine.powers[0][0]] = intervals.cos(value)
        return sine, cosine

    def constant(self, ratio: Ratio) -> Value | None:
        """A ratio's value, if it holds no variable."""
        value: Value = ratio.content
        for factor, exponent in ratio.powers:
            own = self.constants.get(factor)
            if factor in self.polynomials and self.atoms(Ratio(Fraction(1), ((factor, 1),))) <= self.constants.keys():
                terms = [self.constant(Ratio(Fraction(c), m)) for m, c in self.polynomials[factor].items()]
                own = sum((term for term in terms if term is not None), Fraction(0))
            if own is None:
                return None
            value = value * intervals.power(own, Fraction(exponent))
        return value

    def settled(self, ratio: Ratio) -> Ratio:
        """Zero, if one of the ratio's factors is zero in this case."""
        vanishing = [exponent for factor, exponent in ratio.powers if self.case.signs.get(factor) == 0]
        if any(exponent < 0 for exponent in vanishing):
            raise UndefinedError("it divides by zero")
        return ZERO if vanishing else ratio

    def is_positive(self, ratio: Ratio) -> bool:
        """Asked of what stands under a root or a logarithm."""
        return self.sign(ratio) == 1

    def size(self, ratio: Ratio) -> Ratio:
        return self.product([Ratio(Fraction(self.sign(ratio))), ratio])

    def sign(self, ratio: Ratio) -> int:
        ratio = self.settled(ratio)
        sign = (ratio.content > 0) - (ratio.content < 0)
        powers = self.factorised(ratio.powers)
        for factor, exponent in powers if sign else ():
            own = self.sign_of_factor(factor)
            if own == 0 and exponent < 0:
                raise UndefinedError("it divides by zero")
            sign *= own if exponent % 2 else abs(own)
        return sign

    def sign_of_factor(self, factor: int) -> int:
        if factor in self.logarithms:
            return 1
        if not self.phases.isdisjoint(self.atoms(Ratio(Fraction(1), ((factor, 1),)))):
            raise UndecidedError("it depends on whether an exponent is even")
        if factor in self.variables:
            return self.case.side_of(self.variables[factor], Fraction(0))
        if factor in self.case.signs:
            return self.case.signs[factor]
        value = self.constant(Ratio(Fraction(1), ((factor, 1),)))
        if value is not None and (sign := intervals.sign(value)) is not None:
            return sign
        polynomial = self.polynomials.get(factor, {})
        match sorted(polynomial.items()):
            case [((), constant), (((atom, 1),), slope)] if atom in self.variables:
                return self.case.side_of(self.variables[atom], Fraction(-constant, slope))
        if polynomial and all(coefficient > 0 for coefficient in polynomial.values()):
            strictness = [min(map(self.positivity, monomial), default=2) for monomial in polynomial]
            if min(strictness) > 0 and max(strictness) == 2:
                return 1
        raise SplitNeeded(factor)

    def positivity(self, power: tuple[int, int | Fraction]) -> int:
        """2 if this power of an atom is positive, 1 if it is never negative, and otherwise 0."""
        atom, exponent = power
        low, _ = self.case.bounds.get(self.variables.get(atom, ""), (None, None))
        if atom in self.logarithms or self.keys[atom] == "pi" or (low is not None and low >= 0):
            return 2
        return int(exponent % 2 == 0)

    def holds(self, condition: Node) -> bool:
        if isinstance(condition, tree.Indicator):
            return all(map(self.holds, condition.conditions))
        if not isinstance(condition, tree.Comparison) or not set(condition.relations) <= functions.HOLDS.keys():
            raise UndecidedError(f"the condition {describe(condition)} is not understood")
        sides = [self.of(side) for side in condition.sides]
        return all(
            self.sign(self.difference(left, right)) in functions.HOLDS[relation]
            for left, right, relation in zip(sides, sides[1:], condition.relations, strict=False)
        )
