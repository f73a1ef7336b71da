"""Every method, against a numerical solution of its own problem and against a finite distribution of the errors."""

import itertools
import random
import re

import numpy as np
import pytest
import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symreg import DataError, Model, ModelError

ROWS = 6
PENALTY, SIGMA, RHO = sympy.Rational(3, 2), 2, sympy.Rational(9, 25)
TERMS = {"mean": "1", "origin": "x", "line": "1x", "two": "1xz", "large": "1xzt"}
FORMULAS = {"mean": "y ~ 1", "origin": "y = β1 x", "line": "y ~ x", "two": "y ~ x + z", "large": "y ~ x + z + t"}
OPTIONS = {
    "ordinary": {},
    "weighted": {"weights": "w"},
    "generalised": {"covariance": "sigma^2 Omega"},
    "ridge": {"penalty": "lambda"},
    "weighted ridge": {"weights": "w", "penalty": "lambda"},
    "instrument": {"instrument": {"x": "v"}},
    "weighted instrument": {"weights": "w", "instrument": {"x": "v"}},
    "two stages": {"instrument": {"x": ["v", "q"]}},
}
CASES = [
    (kind, method)
    for kind in TERMS
    for method, options in OPTIONS.items()
    if kind != "mean" or not {"penalty", "instrument"} & set(options)
]


class World:
    """Small whole numbers. The weights and h are squares, so that the errors can be rational."""

    def __init__(self, kind, method, seed=0):
        draw = random.Random(f"{kind} {method} {seed}")
        self.options, self.terms = OPTIONS[method], TERMS[kind]
        self.data = {name: draw.sample(range(-9, 20), ROWS) for name in "xztvqy"}
        self.data |= {name: [draw.randint(1, 4) ** 2 for _ in range(ROWS)] for name in "wh"}
        self.root = sympy.Matrix(ROWS, ROWS, lambda j, k: draw.randint(int(j == k), 2) if j >= k else 0)
        self.omega, self.X = self.root * self.root.T, self.columns(self.terms)
        self.W = sympy.diag(*self.data["w"]) if "weights" in self.options else sympy.eye(ROWS)
        self.D = sympy.diag(*(int(term != "1") for term in self.terms))
        instruments = self.options.get("instrument", {"x": "x"})["x"]
        self.Z = self.columns(self.terms.replace("x", instruments[0]) + "".join(instruments[1:]))
        self.estimators = list(Model(FORMULAS[kind]).estimators(**self.options).values())
        self.values = {"Omega": self.omega.tolist()} | ({"lambda": PENALTY} if "penalty" in self.options else {})

    def columns(self, letters):
        return sympy.Matrix([self.data.get(letter, [1] * ROWS) for letter in letters]).T

    def numerical(self):
        """Least squares on whitened rows, with a row for each penalised term and a first stage for instruments."""
        root = np.linalg.cholesky(np.array(self.omega if "covariance" in self.options else self.W.inv(), float))
        X, Z, y = (np.linalg.solve(root, np.array(each, float)) for each in (self.X, self.Z, self.data["y"]))
        X = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
        if "penalty" in self.options:
            X, y = np.vstack([X, float(PENALTY) ** 0.5 * np.array(self.D, float)]), np.append(y, [0] * len(self.terms))
        return np.linalg.lstsq(X, y, rcond=None)[0]

    def over_all_signs(self, mean, loadings):
        """The exact mean and covariance of the estimates, when y is a mean plus loadings on independent ±1 shocks."""
        metric = self.omega.inv() if "covariance" in self.options else self.W
        fitted = self.Z * (self.Z.T * metric * self.Z).solve(self.Z.T * metric * self.X)
        gram = fitted.T * metric * fitted + PENALTY * self.D * int("penalty" in self.options)
        solver = np.array(gram.solve(fitted.T * metric))
        signs = np.array(list(itertools.product((1, -1), repeat=loadings.cols)), dtype=object)
        estimates = solver @ np.array(mean) + solver @ np.array(loadings) @ signs.T
        centre = estimates.sum(axis=1, keepdims=True) / len(signs)
        return centre[:, 0], (estimates - centre) @ (estimates - centre).T / len(signs)

    def value(self, expr, matrices=(), **numbers):
        """A formula's value, with each sum, mean and matrix worked out from its definition."""
        w = list(self.W.diagonal())
        mean = {a: sympy.Matrix(w).dot(self.data[a]) / sum(w) for a in self.data}
        known = {"sigma": SIGMA, "rho": RHO, "lambda": PENALTY, "n": ROWS} | numbers
        for name in (symbol.name for symbol in expr.atoms(sympy.Symbol)):
            if found := re.fullmatch(r"S_w?(\w)(\w)", name):
                a, b = (sympy.Matrix(self.data[k]) - mean[k] * sympy.ones(ROWS, 1) for k in found.groups())
                known[name] = a.dot(self.W * b)
            elif "bar" in name:
                known[name] = mean[name[0]]
        given = {"X": self.X, "Z": self.Z, "W": self.W, "D": self.D, "Omega": self.omega, "y": self.columns("y")}
        given |= dict(matrices)
        entries = {sympy.IndexedBase(a)[k + 1]: v for a, column in self.data.items() for k, v in enumerate(column)}
        numbers = {sympy.Symbol(name): sympy.Rational(value) for name, value in known.items()}

        def explicit(matrix):
            if isinstance(matrix, sympy.MatrixSymbol):
                return given[matrix.name]
            if not matrix.is_Matrix or isinstance(matrix, sympy.MatrixBase):
                return matrix.xreplace(numbers)
            if matrix.is_Identity:
                return sympy.eye(matrix.rows.xreplace(numbers))
            first, *rest = map(explicit, matrix.args)
            if isinstance(matrix, sympy.Inverse | sympy.Transpose):
                return first.inv() if isinstance(matrix, sympy.Inverse) else first.T
            return sum(rest, first) if matrix.is_MatAdd else sympy.prod(rest, first)

        expr = expr.xreplace({each: explicit(each.parent)[each.i, each.j] for each in expr.atoms(MatrixElement)})
        return expr.xreplace({sympy.Symbol("n"): ROWS}).doit().xreplace(entries).xreplace(numbers)


@pytest.mark.parametrize(("kind", "method"), CASES)
def test_each_estimator_equals_a_numerical_solution(kind, method):
    for seed in range(2):
        world = World(kind, method, seed)
        found = [each.at(world.data, **world.values).expr for each in world.estimators]
        assert list(map(float, found)) == pytest.approx(world.numerical(), rel=1e-8)
    slopes = {f"betahat_{at}": value for at, value in enumerate(found)}
    assert [world.value(each.expr, **slopes) for each in world.estimators] == found


@pytest.mark.parametrize(("kind", "method"), CASES)
@pytest.mark.parametrize("omitted", ["", "u"])
def test_each_expectation_is_that_over_a_finite_distribution(kind, method, omitted):
    world = World(kind, method)
    world.data["u"] = world.data["h"]
    letters = world.terms + omitted
    true = {f"beta_{at + (kind == 'origin')}": at + 2 for at in range(len(letters))}
    mean = " + ".join(f"{name} {term.strip('1')}" for name, term in zip(true, letters, strict=True))
    under = Model(f"y = {mean} + ε") if omitted else None
    exact, _ = world.over_all_signs(world.columns(letters) * sympy.Matrix(list(true.values())), sympy.ones(ROWS, 1))
    for estimator, expected in zip(world.estimators, exact, strict=True):
        found = estimator.expectation(under=under, given="x is fixed")
        matrices = {"L" if "instrument" in world.options else "Z": world.columns("u")}
        assert world.value(found.expr, matrices, **true) == expected
        assert world.value(found.at(world.data, Omega=world.omega).expr, **true) == expected


def loadings(world, errors):
    """What each error takes from each shock."""
    roots = {name: sympy.diag(*map(sympy.sqrt, world.data[name])) for name in "wh"}
    match errors:
        case None if "covariance" in world.options:
            return SIGMA * world.root
        case None:
            return SIGMA * (roots["w"].inv() if "weights" in world.options else sympy.eye(ROWS))
        case "Var(ε_i) = σ^2 h_i":
            return SIGMA * roots["h"]
        case "Corr(ε_i, ε_j) = ρ; Var(ε_i) = σ^2":
            return SIGMA * (sympy.sqrt(1 - RHO) * sympy.eye(ROWS)).row_join(sympy.sqrt(RHO) * sympy.ones(ROWS, 1))
    return SIGMA * world.root


@pytest.mark.parametrize(("kind", "method"), CASES)
@pytest.mark.parametrize(
    "errors", [None, "Var(ε_i) = σ^2 h_i", "Var(ε) = σ^2 Omega", "Corr(ε_i, ε_j) = ρ; Var(ε_i) = σ^2"]
)
def test_each_covariance_is_that_over_a_finite_distribution(kind, method, errors):
    world = World(kind, method)
    own = loadings(world, errors)
    _, exact = world.over_all_signs(sympy.zeros(ROWS, 1), own)
    spread = own * own.T / (1 if "ρ" in str(errors) else SIGMA**2)
    name = "Sigma" if "covariance" in world.options else "Omega"
    for at in {0, len(world.terms) - 1}:
        found = world.estimators[at].covariance(world.estimators[-1], given=["x is fixed", *filter(None, [errors])])
        assert world.value(found.expr, {name: spread}) == exact[at, -1]
    assert world.value(found.at(world.data, Omega=world.omega).expr) == exact[at, -1]


@pytest.mark.parametrize("kind", ["mean", "line", "large"])
@pytest.mark.parametrize("method", ["ordinary", "weighted", "generalised"])
def test_the_expected_sum_of_squares_is_that_over_a_finite_distribution(kind, method):
    world = World(kind, method)
    X, metric = world.X, world.omega.inv() if method == "generalised" else world.W
    to_residuals = (sympy.eye(ROWS) - X * (X.T * metric * X).solve(X.T * metric)) * loadings(world, None)
    residuals = [to_residuals * sympy.Matrix(signs) for signs in itertools.product((1, -1), repeat=ROWS)]
    expected = sum(each.dot(metric * each) for each in residuals) / len(residuals)
    assert world.value(Model(FORMULAS[kind]).estimators(**world.options).expected_sse().expr) == expected


@pytest.mark.parametrize("method", ["ordinary", "weighted"])
def test_frisch_waugh_in_matrices_gives_the_coefficient(method):
    world = World("large", method)
    formula = world.estimators[1].frisch_waugh().expr
    found = world.value(
        formula.xreplace({sympy.Symbol("n"): ROWS}), {"x": world.columns("x"), "Z": world.columns("1zt")}
    )
    assert float(found) == pytest.approx(world.numerical()[1])


MATRIX = Model(r"y = X\beta + \varepsilon")


@pytest.mark.parametrize("method", OPTIONS)
def test_the_matrix_form_agrees_with_a_numerical_solution_and_a_finite_distribution(method):
    world = World("two", method)
    world.D = sympy.eye(3)  # the matrix form names no intercept
    options = world.options | ({"instrument": "Z"} if "instrument" in world.options else {})
    vector = MATRIX.estimators(**options)["beta"]
    data = {"X": world.X.tolist(), "Z": np.array(world.Z, int), "w": world.data["w"], **world.values}
    estimates = vector.at(data, y=world.data["y"]).expr
    assert list(map(float, estimates)) == pytest.approx(world.numerical(), rel=1e-8)
    mean, covariance = world.over_all_signs(world.X * sympy.Matrix([2, 3, 4]), loadings(world, None))
    data.pop("lambda", None)
    for found, exact in ((vector.expectation(given="X is fixed"), mean), (vector.variance(), covariance)):
        entries = [world.value(each, beta_1=2, beta_2=3, beta_3=4) for each in found.at(data).expr]
        assert entries == list(exact.flat)
        formula = MatrixElement(found.expr.subs(sympy.Symbol("p"), 3), 0, 0)
        assert world.value(formula, {"beta": sympy.Matrix([2, 3, 4])}) == exact.flat[0]


def test_a_block_of_the_matrix_form_is_that_part_of_the_whole():
    world = World("large", "ordinary")
    vector = Model(r"y = X_1\beta_1 + X_2\beta_2 + \varepsilon").estimators()["beta_2"]
    blocks = {"X_1": world.columns("1x"), "X_2": world.columns("zt")}
    assert list(map(float, vector.at(blocks, y=world.data["y"]).expr)) == pytest.approx(world.numerical()[2:])
    assert vector.variance().at(blocks, sigma=1).expr == (world.X.T * world.X).inv()[2:, 2:]
    formula = MatrixElement(vector.expr.subs(sympy.Symbol("n"), ROWS), 1, 0)
    assert float(world.value(formula, blocks)) == pytest.approx(world.numerical()[3])


def test_an_intercept_beside_a_vector_needs_its_column_of_ones():
    vector = Model("y_i = α + x_i'β + ε_i").estimators()["beta"]
    with pytest.raises(DataError, match="first column of X"):
        vector.at(X=[[1], [2], [3]], y=[2, 3, 7])
    assert list(vector.at(X=[[1, 1], [1, 2], [1, 3]], y=[2, 3, 7]).expr) == [-1, sympy.Rational(5, 2)]


@pytest.mark.parametrize(
    ("model", "key", "instrument", "true"),
    [("y = b0 + b1 x", "b1", "z", "y = b0 + b1 x + b2 x^2"), ("y = Xβ + ε", "beta", "Z", "y = Xβ + Wγ + ε")],
)
def test_an_omitted_term_leaves_instruments_no_variance(model, key, instrument, true):
    with pytest.raises(ModelError, match="joins the error"):
        Model(model).estimators(instrument=instrument)[key].variance(under=Model(true))


def test_too_few_instruments_are_not_called_collinear():
    vector = Model("y = Xβ + ε").estimators(instrument="Z")["beta"]
    with pytest.raises(DataError, match="need as many instruments"):
        vector.at(X=[[1, 1], [1, 2], [1, 3]], Z=[[1], [4], [2]], y=[2, 3, 7])
