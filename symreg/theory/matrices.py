"""Any method in matrices: its objective, its equations, their solution, and the moments of that.

Every method solves HᵀM(y - Xβ) = λDβ. H is X, or holds one instrument for each term. M is W, Ω⁻¹, a projection on
the instruments, a projection away from other terms, or nothing.

Formulas are written as text in the usual letters, which ``names`` then replaces.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy

from symreg.errors import ModelError
from symreg.model.form import Form
from symreg.notation import names, printing, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import error_variances, methods
from symreg.theory.error_variances import FIXED, MEAN_ZERO, ErrorVariance, in_row
from symreg.theory.methods import Method
from symreg.working.steps import Rule, Step, extended

AT_MINIMUM = "zero at the minimum"
MOMENT_CONDITION = "set to zero, as the instruments are uncorrelated with the errors"
IN_LARGE_SAMPLES = "in large samples only"

n = sympy.Symbol("n")
_LETTERS: dict[str, Sequence[str]] = {  # each usual name, with those that may stand for it
    "X": "XZWD",
    "beta": ("beta", "theta", "gamma", "delta"),
    "u": "uvwcdqrgh",
    "v": "vwcdqrgh",
    "y": "yztr",
    "epsilon": ("epsilon", "eta", "xi"),
    "W": "WK",
    "Z": "ZLK",  # the instruments, or the terms that are partialled out
    "U": "ZLKJ",  # the terms that are omitted
    "P": "PRK",
    "M": "MRK",
    "D": "DJK",
    "H": "HRK",
    "V": ("Omega", "Sigma", "Psi"),
    "Q": "QJ",
    "SSE": ("SSE", "RSS"),
    "gamma": ("gamma", "delta", "theta"),
    "delta": ("delta", "theta", "psi"),
    "g": "gmh",
    "p": "pkm",
}
_USUAL = frozenset({*_LETTERS, "I", "I_n", "betahat", "deltahat", "Omega", "lambda", "n"})


def usual_names(form: Form, **settled: str) -> dict[str, str]:
    """For each usual name that is not ``settled``, one that the model does not use."""
    found = dict(settled)
    for usual, candidates in _LETTERS.items():
        taken = [name for key, name in found.items() if (usual, key) != ("U", "Z") or "Z" in settled]
        free = form.unused_letters(candidates) if usual in ("u", "v") else candidates
        found.setdefault(usual, form.unused(*free, usual * 2, besides=taken))
    return {f"{usual}hat": form.unused(names.with_accent(found[usual], "hat")) for usual in ("beta", "delta")} | found


@lru_cache(maxsize=256)
def _read(text: str) -> Node:
    return read_expression(text, Scope(_USUAL, units=False))


@dataclass(frozen=True)
class InMatrices:
    """A linear model and a method, for a design matrix with any number of columns."""

    method: Method
    names: Mapping[str, str]
    width: sympy.Expr  # the number of columns of X
    columns: str = ""  # what they are, in words
    penalised: tuple[Node, ...] = ()  # the diagonal of D, unless every coefficient is penalised
    others: str = ""  # what the columns of Z are: instruments, or else terms that are partialled out
    other_width: sympy.Expr = sympy.S.Zero

    @cached_property
    def _nodes(self) -> dict[str, Node]:
        own: dict[str, Node] = {usual: tree.Name(name) for usual, name in self.names.items()}
        if self.method.matrix is not None:
            own["Omega"] = tree.Name(tree.names(self.method.matrix)[0])
        return own | {"lambda": self.method.penalty or tree.ZERO}

    def node(self, text: str, **others: Node) -> Node:
        """A formula in the usual letters, in this model's."""
        return _flat(tree.substitute(_read(text), self._nodes | others))

    def expr(self, text: str, **others: sympy.MatrixExpr | Node) -> sympy.MatrixExpr:
        """The same for SymPy, which needs the shapes."""
        p, q = self.width, self.other_width
        shapes = {"X": (n, p), "y": (n, 1), "beta": (p, 1), "Z": (n, q), "D": (p, p), "W": (n, n), "V": (n, n)}
        shapes |= {"betahat": (p, 1), "deltahat": (q, 1)}
        known = {usual: sympy.MatrixSymbol(self.names[usual], *shape) for usual, shape in shapes.items()}
        known |= {"I": sympy.Identity(p), "lambda": to_sympy(self._nodes["lambda"])}
        known["Omega"] = sympy.MatrixSymbol(printing.text(self._nodes.get("Omega", tree.Name("Omega"))), n, n)
        for usual, value in others.items():
            known[usual] = sympy.MatrixSymbol(value.id, n, n) if isinstance(value, tree.Name) else value
        if self.other_width != 0:
            known["P"] = _in_sympy(_read(self._projection), known)
            known["M"] = _in_sympy(_read(self._annihilator), known | {"I": sympy.Identity(n)})
        return _in_sympy(_read(text), known)

    @property
    def _is_two_stage(self) -> bool:
        return bool(self.method.instruments) and self.other_width != self.width

    @property
    def is_partial(self) -> bool:
        """Whether the model has further terms, which are partialled out as the Frisch-Waugh theorem allows."""
        return self.other_width != 0 and not self.method.instruments

    @property
    def weighting(self) -> str:
        """W, Ω⁻¹ or nothing."""
        if self.method.matrix is not None:
            return "Omega^(-1)" if isinstance(self.method.matrix, tree.Name) else "Omega"
        return "" if self.method.weights is None else "W"

    @property
    def _projection(self) -> str:
        return f"{self.weighting} Z (Z^T {self.weighting} Z)^(-1) Z^T {self.weighting}"

    @property
    def _annihilator(self) -> str:
        return f"{self.weighting or 'I'} - {self._projection}"

    @property
    def _metric(self) -> str:
        return "P" if self._is_two_stage else "M" if self.is_partial else self.weighting

    @property
    def _multipliers(self) -> str:
        return "Z" if self.method.instruments and not self._is_two_stage else "X"

    @property
    def _left(self) -> str:
        return f"{self._multipliers}^T {self._metric}"

    @property
    def _ridge(self) -> str:
        return "" if self.method.penalty is None else " + lambda D" if self.penalised else " + lambda I"

    @property
    def gram(self) -> str:
        """What multiplies β̂ in the normal equations."""
        return f"{self._left} X{self._ridge}"

    @property
    def _solver(self) -> str:
        """What turns y into β̂."""
        return f"({self.gram})^(-1) {self._left}"

    @property
    def estimator(self) -> str:
        return f"{self._solver} y"

    @property
    def equations(self) -> list[tuple[str, str]]:
        """The sides of the normal equations."""
        if self.is_partial:
            lefts = (f"{matrix}^T {self.weighting}" for matrix in "XZ")
            return [(f"{left} X betahat + {left} Z deltahat", f"{left} y") for left in lefts]
        return [(f"({self.gram}) betahat" if self._ridge else f"{self.gram} betahat", f"{self._left} y")]

    @property
    def condition(self) -> sympy.Basic:
        determinant = sympy.Determinant(self.expr(self.gram))
        return sympy.Ne(determinant, 0, evaluate=False) if self._multipliers == "Z" else determinant > 0

    def definitions(self, *, with_annihilator: bool = True) -> Iterator[Step]:
        """What W, D, P and M stand for."""
        if self.method.weights is not None:
            is_plain = self.method.weights == tree.Name("w")
            note = "" if is_plain else f"w_i is {printing.text(in_row(self.method.weights))}"
            yield Step(Rule.DEFINE, tree.Call("diag", (tree.Name("w_i"),)), self.node("W"), note=note)
        if self.method.penalty is not None and self.penalised:
            note = "the intercept is not penalised"
            yield Step(Rule.DEFINE, tree.Call("diag", self.penalised), self.node("D"), note=note)
        if self._is_two_stage:
            yield Step(Rule.DEFINE, self.node(self._projection), self.node("P"), note=self.others)
        if self.is_partial and with_annihilator:
            yield Step(Rule.DEFINE, self.node(self._annihilator), self.node("M"), note=self.others)

    def to_the_equations(self, *, is_joint: bool = False) -> Iterator[Step]:
        """The objective and its gradient, or the moments that are set to zero. If ``is_joint``, for Z's too."""
        if self.method.covariance is not None:
            yield Step(Rule.DEFINE, self.method.covariance, self._of("Var", "epsilon"))
        yield from self.definitions(with_annihilator=not is_joint)
        metric, left = self._metric, self._left
        if self._multipliers == "Z":
            note = "; ".join(filter(None, (self.columns, self.others)))
            yield Step(Rule.DEFINE, self.node(f"{left} (y - X beta)"), self.node("g"), note=note)
            yield Step(Rule.COLLECT, self.node(f"{left} y - {left} X beta"), note=MOMENT_CONDITION)
            return
        if self.is_partial:
            yield from self._jointly() if is_joint else self._partialled_out()
            return
        shrunk = "" if self.method.penalty is None else "D beta" if self.penalised else "beta"
        penalty, slope = (f" + lambda beta^T {shrunk}", f" + 2 lambda {shrunk}") if shrunk else ("", "")
        objective = self.node("Q" if shrunk or self._is_two_stage else "SSE")
        note = "; ".join(filter(None, (self.columns, "every coefficient is penalised" * (shrunk == "beta"))))
        yield Step(Rule.DEFINE, self.node(f"(y - X beta)^T {metric} (y - X beta){penalty}"), objective, note=note)
        yield Step(Rule.COLLECT, self.node(f"y^T {metric} y - 2 beta^T {left} y + beta^T {left} X beta{penalty}"))
        gradient = tree.Derivative(objective, (self.names["beta"],), is_partial=True)
        yield Step(Rule.DIFFERENTIATE, self.node(f"-2 {left} y + 2 {left} X beta{slope}"), gradient, note=AT_MINIMUM)

    def _jointly(self) -> Iterator[Step]:
        residuals, sse = "(y - X beta - Z delta)", self.node("SSE")
        yield Step(Rule.DEFINE, self.node(f"{residuals}^T {self.weighting} {residuals}"), sse, note=self.columns)
        for matrix, vector in (("X", "beta"), ("Z", "delta")):
            gradient = tree.Derivative(sse, (self.names[vector],), is_partial=True)
            yield Step(
                Rule.DIFFERENTIATE, self.node(f"-2 {matrix}^T {self.weighting} {residuals}"), gradient, note=AT_MINIMUM
            )

    def _partialled_out(self) -> Iterator[Step]:
        """Solve the equations of Z for its coefficients, and put those into the equations of X."""
        weighting, own = self.weighting, self.names
        best = self.node(f"(Z^T {weighting} Z)^(-1) Z^T {weighting} (y - X beta)")
        yield Step(Rule.SOLVE, best, self.node("delta"), note=f"by the normal equations of {own['Z']}")
        moments = self.node(f"X^T {weighting} (y - X beta - Z delta)")
        yield Step(Rule.COLLECT, self.node("X^T M y - X^T M X beta"), moments, note=f"zero, by those of {own['X']}")

    def solved(self) -> Step:
        is_simple = not (self.method.instruments or self.method.penalty or self.is_partial)
        gram = printing.text(self.node(self.gram))
        note = f"if the columns of {self.names['X']} are independent" if is_simple else f"if {gram} has an inverse"
        return Step(Rule.SOLVE, self.node(self.estimator), self.node("betahat"), note=note)

    def _of(self, moment: str, vector: str) -> Node:
        return tree.Call(moment, (self.node(vector),))

    @property
    def mean(self) -> tuple[str, ...]:
        """The model's own terms."""
        return ("X beta", "Z delta") if self.is_partial else ("X beta",)

    def opening(self, mean: Sequence[str], omitted: str = "", **others: Node) -> Iterator[Step]:
        """The true model, and the estimator."""
        note = "; ".join(filter(None, (self.columns, omitted)))
        yield Step(Rule.DEFINE, self.node(" + ".join((*mean, "epsilon")), **others), self.node("y"), note=note)
        yield from self.definitions()
        yield Step(Rule.DEFINE, self.node(self.estimator), self.node("betahat"))

    def expectation(self, mean: Sequence[str], omitted: str = "", **others: Node) -> tuple[tuple[Step, ...], list[str]]:
        """The working of E(β̂), and its terms. The true ``mean`` may hold Uγ, where ``omitted`` says what U is."""
        kept = (term for term in mean if term != "Z delta")
        terms = ["beta" if term == "X beta" and not self._ridge else f"{self._solver} {term}" for term in kept]
        each = " + ".join(f"{self._solver} {term}" for term in mean)
        of_response = scaled(tree.ONE, self.node(self._solver), self._of("E", "y"))
        first = Step(Rule.FORMULA, of_response, self._of("E", "betahat"), note=FIXED)
        second = Step(Rule.SUBSTITUTE, self.node(each, **others), note=MEAN_ZERO)
        last = Step(Rule.COLLECT, self.node(" + ".join(terms) or "0", **others))
        return extended([*self.opening(mean, omitted, **others), first, second], last), terms

    def variance(self, errors: ErrorVariance, *, is_exact: bool) -> Variance:
        found = self.spread(errors)
        scale, spread, others, stated = found.scale, found.matrix, found.others, found.step
        right = f"{self._metric} {self._multipliers}"
        before, after = f"({self.gram})^(-1)", f"(X^T {right}{self._ridge})^(-1)"
        middle = f"{self._left} {self._multipliers}" if found.is_matched else f"{self._left} {spread} {right}"
        text = before if _read(middle) == _read(self.gram) else f"{before} {middle} {after}"
        sandwich = scaled(scale, self.node(f"{self._solver} {spread} {right} {after}", **others))
        if is_exact:
            parts = (self.node(self._solver), self._of("Var", "y"), self.node(f"{right} {after}"))
            first = Step(Rule.FORMULA, _flat(tree.Product(parts)), self._of("Var", "betahat"), note=FIXED)
            steps = [*self.opening(self.mean), stated, first, Step(Rule.SUBSTITUTE, sandwich)]
        else:
            first = Step(Rule.FORMULA, sandwich, self._of("Avar", "betahat"), note=IN_LARGE_SAMPLES)
            steps = [*self.opening(self.mean), stated, first]
        last = Step(Rule.COLLECT, scaled(scale, self.node(text, **others)))
        return Variance(extended(steps, last), scale, self.node(text, **others), self.expr(text, **others))

    def spread(self, errors: ErrorVariance) -> Spread:
        scale, matrix, others, note = self._spread(errors)
        step = Step(
            Rule.DEFINE, scaled(scale, self.node(matrix or "I", **others)), self._of("Var", "epsilon"), note=note
        )
        is_matched = {matrix, self.weighting} in ({""}, {"W", "W^(-1)"}, {"Omega", "Omega^(-1)"})
        return Spread(step, scale, matrix, others, is_matched)

    def _spread(self, errors: ErrorVariance) -> tuple[Node, str, dict[str, Node], str]:
        """Var(ε) as a number and a matrix, with what the V in that stands for, and a note on its entries."""
        if errors.matrix is not None:
            scale, matrix = methods.scale_and_matrix(errors.matrix)
            (name,) = tree.names(matrix)
            used = tree.names(self.node(self.estimator), *(step.right for step in self.definitions()))
            usual = "Omega" if self.method.matrix and name in tree.names(self.method.matrix) else "V"
            if usual == "V" and name in used:
                raise ModelError(f"{name} stands for another matrix in this formula", hint="Call it Omega.")
            return scale, usual if isinstance(matrix, tree.Name) else f"{usual}^(-1)", {"V": tree.Name(name)}, ""
        own = self.names["V"]
        if errors.covariance != tree.ZERO:
            variance, covariance = map(printing.text, (errors.variance, errors.covariance))
            return tree.ONE, "V", {}, f"{own} has {variance} on its diagonal, and {covariance} elsewhere"
        for weights, spread in ((self.method.weights, "W^(-1)"), (None, "")):
            constant, varying = errors.relative_to(weights)
            if varying == 1:
                return error_variances.written(constant), "" if weights is None else spread, {}, ""
        entries = printing.text(error_variances.written(varying))
        return error_variances.written(constant), "V", {}, f"{own} is diagonal, with the entries {entries}"


@dataclass(frozen=True)
class Spread:
    """Var(ε) is ``scale`` times ``matrix``, in which ``others`` says what V stands for."""

    step: Step
    scale: Node
    matrix: str
    others: Mapping[str, Node]
    is_matched: bool  # the method weights by its inverse


@dataclass(frozen=True)
class Variance:
    """Var(β̂) is ``scale`` times ``matrix``."""

    steps: tuple[Step, ...]
    scale: Node
    matrix: Node
    in_sympy: sympy.MatrixExpr


def described(name: str, columns: Iterable[Node]) -> str:
    texts = list(map(printing.text, columns))
    return f"the columns of {name} are {', '.join(texts[:8])}" + ", ..." * (len(texts) > 8)


def with_entries(matrix: sympy.Matrix) -> Node:
    return tree.Matrix(tuple(map(error_variances.written, matrix)), matrix.cols)


def scaled(scale: Node, *factors: Node) -> Node:
    return _flat(tree.multiplied([*([] if scale == tree.ONE else [scale]), *factors]))


def _flat(node: Node) -> Node:
    """With each product inside a product merged into it."""
    node = node.map(_flat)
    if not isinstance(node, tree.Product):
        return node
    return tree.Product(tuple(own for factor in node.factors for own in tree.factors_of(factor)))


def _in_sympy(node: Node, known: Mapping[str, sympy.Expr]) -> sympy.MatrixExpr:
    match tree.bare(node):
        case tree.Name(name):
            return known[name]
        case tree.Transpose(operand):
            return _in_sympy(operand, known).T
        case tree.Power(base, exponent) if tree.whole_number(exponent) == -1:
            return sympy.Inverse(_in_sympy(base, known))
        case tree.Sum(terms):
            return functools.reduce(operator.add, (_in_sympy(term, known) for term in terms))
        case tree.Negative(operand):
            return -_in_sympy(operand, known)
        case tree.Product(factors):
            return functools.reduce(operator.mul, (_in_sympy(factor, known) for factor in factors))
    raise AssertionError(node)
