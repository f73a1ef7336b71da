"""Put definitions in place of the names, function values, means and derivatives that they define."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from symreg.algebra import operators, samples
from symreg.algebra.assuming import consequences, defaults, letters
from symreg.algebra.assuming.assumptions import Assumption, Source
from symreg.algebra.calculus import differentiate, integrate
from symreg.algebra.matrices import roles
from symreg.algebra.matrices.gradients import gradient
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.checking.givens import dependence, objectives, run_members
from symreg.checking.givens.context import Context, Definition, function_key, mean_key
from symreg.checking.judging import dimensions
from symreg.errors import LimitError
from symreg.notation import equations, indices, names, normal, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.tree import Node

MAX_SIZE = 40_000  # nodes
MAX_HEIGHT = 120

Bound = Mapping[str, Node]


def require_small(node: Node) -> Node:
    pending, size = [(node, 0)], 0
    while pending:
        part, height = pending.pop()
        size += 1
        if size > MAX_SIZE or height > MAX_HEIGHT:
            raise _too_large()
        pending += [(child, height + 1) for child in part.children]
    return node


def _too_large() -> LimitError:
    problem = f"with its definitions put in, a formula is limited to {MAX_SIZE:,} parts and {MAX_HEIGHT} levels"
    return LimitError(problem, hint="Check it in smaller steps.")


def defined_letters(context: Context) -> set[str]:
    """Which of Φ and φ the author has given a meaning."""
    return {head for head in ("Phi", "phi") if context.find(function_key(head)) or context.find(tree.Name(head))}


@dataclass
class Expander:
    """``with_names`` also expands plain names that the prose defined, which may since have been reused."""

    context: Context
    written: frozenset[Node] = frozenset()  # the names in the statement, to keep y, ŷ and E(y | x) apart
    with_names: bool = True
    age: int = 0
    sample: tuple[Node, ...] = ()  # a statement in which x̄ and Sxx have their usual meanings
    matrices: frozenset[str] = frozenset()  # those that the statement shows
    used: list[Definition] = field(default_factory=list)
    varied: set[str] = field(default_factory=set)  # the coefficients of a sum of squares that was differentiated
    has_gradient: bool = False
    reads_normal: bool = False  # whether a Φ or a φ in a definition is the standard normal's
    _side: Node | None = None
    _open: list[Node] = field(default_factory=list)
    _work: int = 0
    _is_random: bool = False  # within E, Var or Cov, where a response is its mean plus its error
    _height: int = 0

    def __call__(self, node: Node, bound: Bound | None = None) -> Node:
        kinds = (tree.Derivative, tree.Integral, tree.At, tree.Series, tree.Dots, tree.Call)
        if not (bound or self.context.definitions or self.sample or tree.contains(node, *kinds)):
            return node
        self._side = node = indices.written_out(node)
        return require_small(self.expand(node, bound or {}))

    def in_relation(self, relation: Node, bound: Bound) -> Node:
        """Put definitions into a stated fact, but leave the moment that it is about, which it may itself define."""
        return relation.map(
            lambda side: (isinstance(side, tree.Call) and self.of_random(side, bound)) or self(side, bound)
        )

    def expand(self, node: Node, bound: Bound) -> Node:
        self._work += 1
        self._height += 1
        if self._work > MAX_SIZE or self._height > MAX_HEIGHT:
            raise _too_large()
        expanded = self.lookup(node, bound) or node.map(lambda child: self.expand(child, bound))
        self._height -= 1
        return expanded

    def lookup(self, node: Node, bound: Bound) -> Node | None:
        match node:
            case tree.Name(name):
                return (
                    bound.get(name)
                    or self.name(node, bound)
                    or self.observation(node, bound)
                    or self.root(node, bound)
                    or self.usual(node, bound)
                )
            case tree.Constant("pi") if self.context.find(tree.Name("pi")):
                return self.name(tree.Name("pi"), bound)
            case tree.At(operand, variables, values):
                point = {variable: self.expand(value, bound) for variable, value in zip(variables, values, strict=True)}
                return self.expand(operand, {**bound, **point})
            case tree.Derivative():
                found = self.of_objective(node, bound) or self.derivative(node, bound)
                return found or self.labelled(node, bound) or node
            case tree.Integral():
                return self.integral(node, bound) or node
            case tree.Call():
                return self.call(node, bound) or self.labelled(node, bound) or self.of_random(node, bound)
            case tree.Product((weight, tree.Name(head), tree.Group(argument))) if self.has_prime(head):
                return self.expand(tree.Product((weight, tree.Call(head, (argument,)))), bound)
            case tree.Power(tree.Name()) | tree.Function() if self.with_names:
                return self.labelled(node, bound)
            case tree.Series(index=str(index)):
                inner = node.map(lambda child: self.expand(child, {**bound, index: tree.Name(index)}))
                return indices.written_out(inner)
        return None

    def has_prime(self, head: str) -> bool:
        """Whether the statement holds b_j'(x), beside which b_j(x) is a function's value and no product."""
        has_subscript = bool(names.parts(head).subscript)
        return has_subscript and any(isinstance(n, tree.Call) and n.head == head and n.primes for n in self.written)

    def find(self, key: Node) -> Definition | None:
        return None if key in self._open else self.context.find(key, self.age)

    def labelled(self, node: Node, bound: Bound) -> Node | None:
        key = tree.ungrouped(node)
        definition = self.find(key)
        if definition is None or (definition.is_firm and operators.moment_of(key)):
            return None  # a fact about a moment is put in when the moments are worked out
        is_formula = bool(tree.names(definition.formula)) or roles.is_diagonal(definition.formula)
        if not definition.is_firm and not (self.with_names and is_formula):
            return None  # an 'x = 0' in the prose is a passing case, and would make false identities hold
        return self.apply(key, definition, bound)

    def name(self, node: tree.Name, bound: Bound) -> Node | None:
        if self.context.find(node) or "hat" not in names.parts(node.id).accents:
            return self.labelled(node, bound)
        response = equations.unhatted(node)
        mean = self.find(mean_key(response))
        if mean is None or response in self.written or any(map(names.looks_like_coefficient, tree.names(mean.formula))):
            return None
        return self.apply(mean_key(response), mean, bound) if mean.is_firm or self.with_names else None

    def root(self, node: tree.Name, bound: Bound) -> Node | None:
        """A standard deviation whose square is given, and of whose sign nothing is said."""
        square = tree.Power(node, tree.TWO)
        known = self.find(square) if letters.is_positive(node.id) else None
        if known is None or not known.is_firm:
            return None
        stated = (each for each in self.context.assumptions if each.source is Source.STATED)
        if any(node.id in (*each.names, *tree.names(*each.relations)) and not each.is_about_moments for each in stated):
            return None
        root = replace(known, formula=tree.Function("sqrt", (known.formula,)), assumption=defaults.positive(node))
        return self.apply(square, root, bound)

    def observation(self, node: tree.Name, bound: Bound) -> Node | None:
        """The j-th value of what was defined for the i-th, or for no observation in particular."""
        index = next((k for k in "ijk" if k in indices.pieces(node.id)), None)
        if index is None or not self.with_names:
            return None
        key = tree.Name(indices.renamed(node.id, index, "i"))
        if index != "i" and (definition := self.find(key)):
            return self.apply(
                key, replace(definition, formula=indices.at_index(definition.formula, "i", tree.Name(index))), bound
            )
        plain = tree.Name(indices.without_index(node.id, frozenset(index)))
        is_fitted = "hat" in names.parts(node.id).accents
        definition = self.find(plain)
        if (
            definition is None
            or not definition.parameters
            or not definition.is_firm
            or tree.contains(definition.formula, tree.Series)
        ):
            return None
        varying = [
            name for name in tree.names(definition.formula) if name in definition.parameters or equations.is_error(name)
        ]
        is_about_errors = any(isinstance(name, tree.Name) and equations.is_error(name.id) for name in self.written)
        if not (is_fitted or self._is_random or is_about_errors or not self.sample):
            return None  # in a sum of squares the response is data
        formula = indices.with_index(definition.formula, varying, index)
        return self.apply(plain, replace(definition, formula=formula, unit=None, units={}), bound)

    def usual(self, node: tree.Name, bound: Bound) -> Node | None:
        meaning = samples.standard_meaning(node.id, self.sample) if self.sample else None
        sizes = {part.upper for part in tree.walk(meaning) if isinstance(part, tree.Series)} if meaning else set()
        if any(size and self.is_other_than_n(size) for size in sizes):
            return None
        is_redefined = meaning and (own := self.context.find(node)) and tree.contains(own.formula, tree.Series)
        return (
            None
            if meaning is None or (is_redefined and not self.with_names)
            else tree.Group(self.expand(meaning, bound))
        )

    def is_other_than_n(self, size: Node) -> bool:
        """Whether what is given of n shows that a sum to this size may cover only a part of the sample."""
        if size == samples.N:
            return False
        if (known := self.context.find(samples.N)) and known.is_firm:
            return tree.bare(known.formula) != size
        linked = (set(tree.names(*each.relations)) for each in self.context.assumptions if each.source is Source.STATED)
        return isinstance(size, tree.Name) and any({"n", size.id} <= own for own in linked)

    def of_random(self, node: tree.Call, bound: Bound) -> Node | None:
        if not operators.moment_of(node):
            return None
        outer, self._is_random = self._is_random, True
        arguments = tuple(self.expand(argument, bound) for argument in node.arguments)
        self._is_random = outer
        return replace(node, arguments=arguments)

    def apply(self, key: Node, definition: Definition, bound: Bound) -> Node:
        self.used.append(definition)
        if self.reads_normal:
            formula = normal.with_normal(definition.formula, defined_letters(self.context))
            definition = definition if formula is definition.formula else replace(definition, formula=formula)
        converted = {}
        for name, unit in definition.units.items():  # a model's formula takes plain numbers in its own units
            value = self.expand(tree.Name(name), bound)
            if tree.contains(value, tree.Quantity):
                converted[name] = tree.Group(dimensions.measured(value).to(unit))
        self._open.append(key)
        formula = tree.Group(self.expand(indices.written_out(definition.formula), {**bound, **converted}))
        self._open.pop()
        return formula if definition.unit is None else tree.Quantity(formula, definition.unit)

    def call(self, node: tree.Call, bound: Bound) -> Node | None:
        """The value of m(3), m'(x) or E(y | x = 3), or None if no definition gives it."""
        is_mean = equations.is_expectation(node) or node.head == "hat"
        found = self.mean_called(node) if is_mean else self.function_called(node)
        if found is None:
            return None
        key, definition = found
        if any(self.is_other_variable(each, definition.parameters, bound) for each in node.given):
            return None
        point = self.point(definition.parameters, node.given if is_mean else node.arguments, bound)
        if point is None:
            return None
        if not node.primes:
            return self.apply(key, definition, {**bound, **point})
        if len(definition.parameters) != 1:
            return None
        return self.slope(tree.Derivative(key, definition.parameters * node.primes), definition, {**bound, **point})

    def mean_called(self, node: tree.Call) -> tuple[Node, Definition] | None:
        """The key and the definition of the model whose mean or fitted value a call asks for."""
        response = node.arguments[0]
        if isinstance(response, tree.Comparison):  # the chance that y = 1 is the mean of y
            if response.sides[1:] != (tree.ONE,):
                return None
            response = response.sides[0]
        key = mean_key(response)
        fitted = tree.Name(names.with_accent(response.id, "hat")) if isinstance(response, tree.Name) else None
        definition = self.find(key)
        if definition is None or (definition.is_fitted and fitted in self.written):
            return None
        if node.head != "hat":  # E(Y), with nothing given, averages over the predictors too
            definition = self.as_mean(definition) if node.given else None
        return (key, definition) if definition else None

    def function_called(self, node: tree.Call) -> tuple[Node, Definition] | None:
        """The key and the definition of a function. ŷ(3) and y'(3) may be those of the model for y."""
        key = function_key(node.head)
        if self.context.find(key) is None and ("hat" in names.parts(node.head).accents or node.primes):
            key = mean_key(tree.Name(names.without_hat(node.head)))
        definition = None if node.given else self.find(key)
        return (key, definition) if definition else None

    def is_other_variable(self, condition: Node, parameters: tuple[str, ...], bound: Bound) -> bool:
        """Whether a condition is no value of a predictor. x_0 is one of x, but z is not, nor x_{t+1} of x_t."""
        if not isinstance(condition, tree.Name) or condition.id in (*parameters, *bound, *letters.CONSTANTS):
            return False
        plain = {name.lower() for name in parameters if not names.parts(name).subscript}
        subscript = names.parts(condition.id).subscript
        is_other_index = self.context.indices and subscript in letters.INDICES - self.context.indices
        is_value = (
            letters.stem(condition.id).lower() in plain and not is_other_index and set(subscript).isdisjoint("+-")
        )
        return not is_value and self.context.find(condition) is None

    def as_mean(self, definition: Definition) -> Definition | None:
        """A model without its error is its conditional mean, unless more is said of that error."""
        if any(letters.letter(name) == letters.ERROR for name in tree.names(definition.formula)):
            return None
        if definition.error is None:
            return definition
        if consequences.may_shift_the_mean(definition.error, self.context.assumptions):
            return None
        mean = tree.Call("E", (tree.Name(definition.error),), tuple(map(tree.Name, definition.parameters)))
        default = Assumption.that(tree.Comparison((mean, tree.ZERO), ("=",)), Source.DEFAULT)
        same = (each for each in self.context.assumptions if each.sentence == default.sentence)
        return replace(definition, assumption=next(same, default))

    def point(self, parameters: tuple[str, ...], arguments: tuple[Node, ...], bound: Bound) -> dict[str, Node] | None:
        """Match arguments with parameters: by name where they are named, and otherwise by position."""
        point: dict[str, Node] = {}
        for at, argument in enumerate(arguments):
            name, value = None, argument
            match argument:
                case tree.Comparison((tree.Name(written), given), ("=",)):
                    name, value = written if written in parameters else written.swapcase(), given
                case tree.Comparison():
                    return None
                case tree.Name(written) if written in parameters and set(map(tree.Name, parameters)) == set(arguments):
                    name = written if len(arguments) == 1 or self.is_conditional(arguments) else None
            if name is None and len(arguments) == len(parameters):
                name = parameters[at]
            if name not in parameters:
                return None
            point[str(name)] = tree.Group(self.expand(value, bound))
        return point if len(point) == len(parameters) or not arguments else None

    def is_conditional(self, arguments: tuple[Node, ...]) -> bool:
        """Whether the order of the arguments is free: E(Y | z, x) is E(Y | x, z), but m(z, x) is not m(x, z)."""
        return any(isinstance(node, tree.Call) and node.given is arguments for node in self.written)

    def integral(self, node: tree.Integral, bound: Bound) -> Node | None:
        has_function = not letters.USUALLY_FUNCTIONS.isdisjoint(set(tree.names(node.body)) - {node.variable})
        if has_function or dependence.may_vary_with(node.body, (node.variable,), self.context):
            return None
        stand_in = f"#{self._height}"
        body = self.expand(node.body, {**bound, node.variable: tree.Name(stand_in)})
        lower, upper = (tree.Group(self.expand(limit, bound)) for limit in (node.lower, node.upper))
        try:
            return tree.Group(require_small(integrate(body, stand_in, lower, upper)))
        except UndecidedError:
            return None

    def names_within(self, formula: Node) -> set[str]:
        """The names in a formula, and in the definitions that will be put into it: those of η_i, in p_i, in ℓ."""
        found, pending = set(), list(tree.names(formula))
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                definition = self.find(tree.Name(name)) if self.with_names else None
                pending += tree.names(definition.formula) if definition else ()
        return found

    def of_objective(self, node: tree.Derivative, bound: Bound) -> Node | None:
        """The derivative of the first of a function's forms that shows its variables."""
        for definition, estimates in objectives.find(node.operand, self.written, self.context, self.age):
            plain = {hat: name for name, hat in estimates.items()}
            variables, squared = (tuple(plain.get(v, v) for v in own) for own in (node.variables, node.squared))
            if not set(variables) <= self.names_within(definition.formula) or node in self._open:
                continue
            point = {name: tree.Name(hat) for name, hat in estimates.items()} | dict(bound)
            count = len(self.used)
            self._open.append(node)
            found = self.slope(replace(node, variables=variables, squared=squared), definition, point)
            self._open.pop()
            if found:
                return found
            del self.used[count:]
        return None

    def derivative(self, node: tree.Derivative, bound: Bound) -> Node | None:
        operand, variables = node.operand, node.variables
        response = equations.unhatted(operand)
        keys = [mean_key(response), *([function_key(operand.id)] if isinstance(operand, tree.Name) else [])]
        for key in keys:
            if definition := self.find(key):
                is_known = set(variables) <= set(tree.names(definition.formula))
                return (
                    self.slope(replace(node, operand=key), definition, bound)
                    if is_known or definition.is_firm
                    else None
                )
        if isinstance(operand, tree.Name) and operand.id not in variables and not self.context.find(operand):
            return None
        is_shown = any(v in tree.names(operand) or run_members.place_of(operand, v) for v in variables)
        if isinstance(operand, tree.Function) and not is_shown:
            return None  # d log(wage)/dx, where wage is not defined
        if dependence.may_vary_with(operand, variables, self.context):
            return None
        units = next((d.units for known in self.context.definitions.values() for d in known if d.units), {})
        return self.slope(node, Definition(operand, units=units), bound)

    def slope(self, node: tree.Derivative, definition: Definition, bound: Bound) -> Node | None:
        """The derivative of a definition. The node's operand is its key."""
        variables = node.variables
        stand_ins = {variable: f"#{len(self._open)}{variable}" for variable in variables}
        self._open.append(tree.Dots())
        is_own = definition.span is None and definition.formula is node.operand
        if tree.contains(definition.formula, tree.Dots):
            definition = replace(definition, formula=runs.with_sums(indices.written_out(definition.formula)))
        function = self.apply(node, definition, {**bound, **{v: tree.Name(s) for v, s in stand_ins.items()}})
        self._open.pop()
        if is_own:
            self.used.remove(definition)
        if tree.contains(function, tree.Dots):
            return None
        measured = dimensions.measured(function)
        slope, unit, point = measured.number, measured.unit, {}
        defined = (self.context.find(tree.Name(name)) for name in tree.names(function))
        inside = (set(tree.names(each.formula)) for each in defined if each)
        if any(own & set(variables) and letters.ERROR not in map(letters.stem, own) for own in inside):
            return None  # after μ = e^η, μ is no constant, though the prose may have moved on
        is_in_coefficient = any(
            names.looks_like_coefficient(v) and letters.stem(v) not in names.SPREADS for v in variables
        )
        if is_in_coefficient and dependence.hides_coefficients(function):
            return None
        for variable in variables:
            try:
                slope = require_small(
                    self.differentiated(slope, measured.number, node, variable, stand_ins[variable], bound)
                )
            except UndecidedError:
                return None
            own = definition.units.get(variable)
            unit = unit / own if unit is not None and own is not None and not node.squared else None
            value = dimensions.measured(self.expand(tree.Name(variable), bound))
            point[stand_ins[variable]] = value.number if own is None else value.to(own)
        coefficients = (*letters.COEFFICIENTS, *letters.INTERCEPTS)
        if any(letters.letter(name) in coefficients for name in variables):
            self.varied |= {name for name in tree.names(definition.formula) if letters.letter(name) in coefficients}
        slope = tree.Group(tree.substitute(slope, point))
        return slope if unit is None else tree.Quantity(slope, unit)

    def differentiated(
        self, slope: Node, function: Node, node: tree.Derivative, variable: str, stand_in: str, bound: Bound
    ) -> Node:
        """The next derivative of a function, which writes its variable as ``stand_in``."""
        named = {stand_in: tree.Name(variable)}
        function = tree.substitute(function, named)
        if tree.contains(function, tree.Series) and (place := run_members.place_of(function, variable)):
            return self.in_member(slope, node, variable, stand_in, place, bound)
        if dependence.has_other_name(function, variable):
            raise UndecidedError(f"{variable} may also stand under another name")
        if not dependence.needs_matrix_calculus(function, variable, has_matrices=bool(self.matrices)):
            found = differentiate(slope, stand_in)
            is_squared = variable in node.squared
            return tree.Quotient(found, tree.Product((tree.TWO, tree.Name(stand_in)))) if is_squared else found
        is_whole_side = self._side is not None and node.span == tree.unsigned(self._side)[1].span
        has_other_vector = not all(roles.is_number(own) for own in node.variables if own != variable)
        if not is_whole_side or has_other_vector or variable in node.squared:
            raise UndecidedError("a gradient may be a row or a column")
        found = gradient(tree.substitute(slope, named), variable)
        self.has_gradient = True
        return tree.substitute(found, {variable: tree.Name(stand_in)})

    def in_member(
        self, slope: Node, node: tree.Derivative, variable: str, stand_in: str, place: tuple[Run, Count], bound: Bound
    ) -> Node:
        """The derivative in one of the names that a sum runs over, which is taken to lie within its limits."""
        run, at = place
        if node.squared or any(
            name in bound or self.context.find(tree.Name(name)) for name in tree.names(run.term(at))
        ):
            raise UndecidedError(f"the term in {variable} holds a name that has a value")
        rivals = (other for own in node.variables if own < variable for other in run.positions(own))
        sentences = [f"{other} ≠ {at}" for other in rivals if (other - at).letters]
        if not (run.lower.is_at_most(at) and at.is_at_most(run.upper)):
            sentences.append(f"{run.lower} ≤ " * bool(at.letters or run.lower.letters) + f"{at} ≤ {run.upper}")
        self.used += [Definition(tree.ZERO, assumption=Assumption(own, Source.DEFAULT)) for own in sentences]
        return differentiate(run_members.opened(slope, variable, stand_in), stand_in)
