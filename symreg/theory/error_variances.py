"""The variances and covariances of the errors: those that are given, else the model's own, else the method's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy

from symreg.algebra import operators
from symreg.algebra.assuming import letters, properties
from symreg.algebra.assuming.assumptions import ANY_NAME, Assumption, Property
from symreg.algebra.assuming.defaults import SIGMA_SQUARED
from symreg.algebra.operators import Moment
from symreg.errors import ModelError, NotationError
from symreg.model.form import Form
from symreg.notation import indices, names, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_statements, whole
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import methods
from symreg.theory.methods import Method

FIXED = "the predictors are fixed"
MEAN_ZERO = "the errors have mean zero"
INDEPENDENT = "the errors are independent"
COMMON = "the errors have a common variance"

_HINT = "State a variance such as Var(ε_i) = σ_i^2 or Var(ε) = σ^2 Ω, or a covariance such as Cov(ε_i, ε_j) = ρ σ^2."
_HARMLESS = (Property.NORMAL, Property.IDENTICAL, Property.RANDOM, Property.VECTOR)
_OF_MATRICES = (Property.MATRIX, Property.SQUARE, Property.INVERTIBLE, Property.DIAGONAL, Property.BOUNDED)


@dataclass(frozen=True)
class ErrorVariance:
    """Either ``matrix`` is Var(ε), or ``variance`` is Var(ε_i) and ``covariance`` that of any two errors."""

    variance: Node = SIGMA_SQUARED
    covariance: Node = tree.ZERO
    matrix: Node | None = None
    fixed: tuple[str, ...] = ()  # the predictors that are stated to be fixed or exogenous

    @property
    def is_classical(self) -> bool:
        return replace(self, fixed=()) == ErrorVariance()

    @property
    def columns(self) -> tuple[str, ...]:
        """The names in the variance that have a value in each row, without their index."""
        own = (name for name in tree.names(self.variance) if indices.has_index(name, "i"))
        return tuple(indices.without_index(name, frozenset("i")) for name in own)

    @property
    def assumptions(self) -> tuple[str, ...]:
        if self.matrix is not None:
            return (f"the errors have the covariance matrix {printing.text(self.matrix)}",)
        is_common = self.variance == SIGMA_SQUARED
        variance = COMMON if is_common else f"the errors have variance {printing.text(self.variance)}"
        if self.covariance == tree.ZERO:
            return INDEPENDENT, variance
        return f"any two errors have covariance {printing.text(self.covariance)}", variance

    def relative_to(self, weights: Node | None) -> tuple[sympy.Expr, sympy.Expr]:
        """w_i Var(ε_i), as a constant and a factor that varies. The factor is 1 if the weights are the right ones."""
        product = to_sympy(self.variance) * to_sympy(in_row(weights or tree.ONE))
        return constant_and_varying(product)


def in_row(node: Node) -> Node:
    """A formula in columns, for the i-th row."""
    return indices.with_index(node, tree.names(node), "i")


def constant_and_varying(expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    indexed = [symbol for symbol in expr.free_symbols if indices.has_index(symbol.name, "i")]
    return sympy.factor_terms(expr).as_independent(*indexed, as_Add=False) if indexed else (expr, sympy.S.One)


def written(expr: sympy.Expr) -> Node:
    """A formula's tree, with σ first."""
    return from_sympy(expr, ("sigma", *sorted(symbol.name for symbol in expr.free_symbols)))


def of_method(method: Method) -> ErrorVariance:
    """The errors for which a method is the best."""
    if method.weights is None:
        return ErrorVariance(matrix=method.covariance)
    scale = tree.ONE if "sigma" in map(letters.stem, method.columns) else SIGMA_SQUARED
    return ErrorVariance(written(to_sympy(scale) / to_sympy(in_row(method.weights))))


def error_variance(form: Form, method: Method, given: object, *, for_the_mean: bool = False) -> ErrorVariance:
    """What is given comes last, so that it wins. A mean needs nothing of the model but that its errors' mean is 0."""
    reader, unread = _Reader(form, method), None
    for stated, is_centred in form.departures:
        if is_centred and for_the_mean:
            continue
        try:
            reader.read(stated)
        except (NotationError, ModelError) as error:
            unread = ModelError(f"the model states {stated}: {error.problem}", hint=error.hint)
            if not is_centred:
                raise unread from None
    own = dict(reader.stated)
    for text in _texts(given):
        reader.read(text)
    if unread and all(reader.stated.get(key) is own.get(key) for key in ("variance", "matrix")):
        raise unread
    return reader.found()


def _texts(given: object) -> Iterator[str]:
    if isinstance(given, str):
        yield given
    elif isinstance(given, list | tuple):
        yield from (text for each in given for text in _texts(each))
    elif given is not None:
        raise ModelError(f"given= takes statements as text, not this {type(given).__name__}", hint=_HINT)


class _Reader:
    """Gathers what some Assumptions say of the errors, and refuses any that the formulas would pass over."""

    def __init__(self, form: Form, method: Method) -> None:
        self.form, self.method = form, method
        self.variables = (*form.predictors, *method.columns)
        own = tree.names(form.equation.error) if form.equation.error else ("u", "e")
        self.errors = [letters.ERROR, *(letters.stem(name) for name in own if name not in self.variables)]
        self.errors += [form.outcome] * isinstance(form.equation.response, tree.Name)  # which differs by a constant
        self.stated: dict[str, Node] = {}  # under 'variance', 'matrix', 'covariance' and 'correlation'
        self.fixed: list[str] = []

    def read(self, text: str) -> None:
        in_rows = (tree.names(in_row(tree.Name(name)))[0] for name in self.variables)
        scope = Scope(self.form.names_in_use.union(self.method.columns, in_rows), units=False)
        for part in properties.parts_of(whole(text)):
            if properties.is_sentence(part.text):
                self.add(properties.read_sentence(part, scope, self.errors[:1]))
                continue
            for statement in read_statements(part, scope):
                sides = tuple(side for side in statement.sides if side is not None)
                for side in (side for side in sides if isinstance(side, tree.Unreadable)):
                    raise side.error
                signs = tuple(relation.sign for relation in statement.relations)
                if not signs or len(sides) <= len(signs):
                    raise NotationError("this states nothing", statement.span, _HINT)
                if "~" in signs:
                    self.add(properties.of_distribution(sides[0], sides[-1], statement.span))
                else:
                    self.add([Assumption.that(tree.Comparison(sides, signs))])

    def is_error(self, name: str) -> bool:
        plain = letters.unbolded(indices.without_index(name, letters.INDICES))
        return plain in self.errors or name == ANY_NAME

    def add(self, assumptions: Sequence[Assumption]) -> None:
        for each in assumptions:
            is_of_errors = all(map(self.is_error, each.names))
            others = [self.form.spelled(name) for name in each.names if not self.is_error(name)]
            if each.is_about_moments:
                self.add_fact(each.relations[0])
            elif each.property is Property.EXOGENOUS and is_of_errors:
                self.fixed += self.form.predictors
            elif each.property in (Property.FIXED, Property.EXOGENOUS) and len(others) == len(each.names):
                self.fixed += others
            elif each.property is Property.UNEQUAL and is_of_errors:
                self.stated.setdefault("variance", tree.Power(tree.Name("sigma_i"), tree.TWO))
            elif each.property is Property.DEPENDENT and is_of_errors:
                self.stated.setdefault("matrix", tree.Name("Omega"))
            elif each.property is Property.SAMPLE and is_of_errors:
                self.stated["covariance"] = tree.ZERO
            elif not (each.property in _HARMLESS and is_of_errors) and not self.is_beside_the_point(each):
                raise ModelError(f"the formulas cannot allow for '{each.sentence}'", hint=_HINT)

    def is_beside_the_point(self, assumption: Assumption) -> bool:
        """Whether it only gives a range or a shape, as σ > 0, i ≠ j and 'Ω is symmetric' do."""
        signs = {sign for each in assumption.relations for sign in getattr(each, "relations", ())}
        is_of_shape = any(tree.contains(each, tree.Transpose) for each in assumption.relations)
        is_of_errors = any(map(self.is_error, tree.names(*assumption.relations)))
        is_range = bool(signs) and "=" not in signs
        return (is_range or is_of_shape or assumption.property in _OF_MATRICES) and not is_of_errors

    def add_fact(self, relation: Node) -> None:
        """A condition, as in Var(ε_i | x_i), changes nothing, as the predictors are held fixed."""
        refusal = ModelError(f"the formulas cannot allow for {printing.text(relation)}", hint=_HINT)
        *moments, value = map(tree.ungrouped, relation.children)
        if set(getattr(relation, "relations", ())) != {"="} or operators.has_moments(value):
            raise refusal
        for moment in moments:
            kind = operators.moment_of(moment)
            if not isinstance(moment, tree.Call) or kind is None or any(map(self.is_error, tree.names(*moment.given))):
                raise refusal
            factors = _factors(moment.arguments)
            if not all(isinstance(own, tree.Name) and self.is_error(own.id) for own in factors) or len(factors) > 2:
                raise refusal
            subjects = tree.names(*factors)
            self.variables += tuple(name for name in tree.names(*moment.given) if not operators.indices_in(name))
            if kind is Moment.MEAN and (len(factors) == 1 or self.form.outcome in map(self.form.spelled, subjects)):
                if value != tree.ZERO or self.form.outcome in map(self.form.spelled, subjects):
                    hint = "Put it in the true model, and pass that to expectation(under=...)."
                    raise ModelError(f"{printing.text(relation)} changes the mean of the response", hint=hint)
                self.fixed += map(self.form.spelled, tree.names(*moment.given))
            elif len(subjects) == 1:
                self.add_variance(tree.Power(value, tree.TWO) if kind is Moment.DEVIATION else value, subjects[0])
            else:
                self.add_covariance("correlation" if kind is Moment.CORRELATION else "covariance", value, subjects)

    def add_variance(self, value: Node, error: str) -> None:
        index = max(operators.indices_in(error), default=None)
        if index is None and any(methods.is_matrix_name(name, self.form) for name in tree.names(value)):
            matrix = methods.checked_matrix(value, self.form)
            scale, own = methods.scale_and_matrix(matrix)
            stem, weights = letters.stem(tree.names(own)[0]), self.method.weights
            if stem != "I" and (stem != "W" or weights is None):
                self.stated = {"matrix": matrix}
                return
            power = 0 if stem == "I" else 1 if isinstance(own, tree.Name) else -1
            variance = written(to_sympy(scale) * to_sympy(in_row(weights or tree.ONE)) ** power)
            self.stated = {"variance": variance, "covariance": tree.ZERO}
            return
        if tree.contains(value, tree.Call, tree.Series):
            hint = "Give the function's value in each row a name, as in Var(ε_i) = σ^2 h_i."
            raise ModelError(f"symreg cannot work with the variance {printing.text(value)}", hint=hint)
        variance = tree.substitute(value, {name: self.in_row(name, index) for name in tree.names(value)})
        if (size := to_sympy(variance)).is_number and size.is_negative:
            raise ModelError(f"a variance cannot be negative, as {printing.text(value)} is")
        self.stated.pop("matrix", None)
        self.stated["variance"] = variance

    def in_row(self, name: str, index: str | None) -> Node:
        """A name in a variance, with the index i if it varies from row to row."""
        plain = indices.without_index(name, frozenset(index or "i"))
        if self.is_error(name) or (operators.indices_in(plain) and plain not in self.variables):
            raise ModelError(f"the variance of one error cannot depend on {name}", hint=_HINT)
        if len(plain) == 2 and plain[0].isalpha() and plain not in self.variables and plain[1] in self.variables:
            raise ModelError(f"{name} could be one name, or a product", hint="Put a space between factors.")
        if name == index and name not in self.variables:
            hint = f"Give it as a column, as in Var(ε_{index}) = σ^2 h_{index}."
            raise ModelError(f"symreg cannot work with a variance that holds the index {index} itself", hint=hint)
        if plain != name or name in self.variables:
            return in_row(tree.Name(plain))
        if index is None and names.parts(name).stem not in {*names.GREEK, *"abcks"}:
            hint = f"Give the error an index, and {name} too if it varies: Var(ε_i) = σ^2 {name}_i."
            raise ModelError(f"{name} could be a constant, or have a value in each row", hint=hint)
        return tree.Name(name)

    def add_covariance(self, kind: str, value: Node, errors: Sequence[str]) -> None:
        counted = {index for name in errors for index in operators.indices_in(name)}
        varies = any(indices.has_index(name, index) for name in tree.names(value) for index in counted)
        is_any_pair = len(counted) == 2 and all(names.parts(name).subscript in counted for name in errors)
        if varies or not is_any_pair or not set(tree.names(value)).isdisjoint(self.variables):
            hint = "Name the whole matrix, as in Var(ε) = σ^2 Ω, and give its entries with the data."
            raise ModelError("this covariance is not the same for every pair of errors", hint=hint)
        self.stated = {key: own for key, own in self.stated.items() if key == "variance"} | {kind: value}

    def found(self) -> ErrorVariance:
        usual = ErrorVariance() if self.form.states_common_variance else of_method(self.method)
        usual = replace(usual, fixed=tuple(self.fixed))
        if "matrix" in self.stated:
            return ErrorVariance(matrix=self.stated["matrix"], fixed=usual.fixed)
        if not self.stated:
            return usual
        variance = self.stated.get("variance", usual.variance)
        covariance = self.stated.get("covariance", tree.ZERO)
        if (correlation := self.stated.get("correlation", tree.ZERO)) != tree.ZERO:
            if ErrorVariance(variance).columns:
                raise ModelError("with unequal variances, one correlation gives many covariances", hint=_HINT)
            covariance = written(to_sympy(correlation) * to_sympy(variance))
        is_common = to_sympy(variance) == to_sympy(SIGMA_SQUARED)
        return ErrorVariance(SIGMA_SQUARED if is_common else variance, covariance, fixed=usual.fixed)


def _factors(arguments: Sequence[Node]) -> list[Node]:
    """The variables that a moment multiplies: ε twice for ε² and for εεᵀ."""
    found: list[Node] = []
    for factor in (own for argument in arguments for own in tree.factors_of(argument)):
        match factor:
            case tree.Power(base, tree.TWO):
                found += [base, base]
            case tree.Transpose(operand) if found:
                found.append(operand)
            case _:
                found.append(factor)
    return found
