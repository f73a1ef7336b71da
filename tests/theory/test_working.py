"""The checker confirms each step that a method prints, as text and as Markdown."""

import pytest

from symreg import Model, check
from symreg.manuscripts.manuscript import check_file

LINE, TWO, LARGE = Model("y = β0 + β1 x + ε"), Model("y = b0 + b1 x + b2 z"), Model("y ~ x + z + t")
WAGE = Model("log(wage) = b0 + b1 educ + u")
MATRIX, BLOCKS = Model(r"y = X\beta + \varepsilon"), Model(r"y = X_1\beta_1 + X_2\beta_2 + u")
METHODS = {
    "weighted line": (LINE, {"weights": "w"}),
    "weighted origin": (Model("y = b x"), {"weights": "1/x"}),
    "weighted mean": (Model("y = μ + ε"), {"weights": "1/sigma_i^2"}),
    "weighted words": (WAGE, {"weights": "pop"}),
    "generalised line": (LINE, {"covariance": "σ^2 Ω"}),
    "ridge line": (LINE, {"penalty": "lambda"}),
    "ridge two": (TWO, {"penalty": 2}),
    "ridge large": (LARGE, {"penalty": "lambda", "weights": "w"}),
    "instrument words": (WAGE, {"instrument": "distance"}),
    "instrument and control": (TWO, {"instrument": {"x": "w"}}),
    "instrument large": (LARGE, {"instrument": {"x": "w"}}),
    "two stages": (LINE, {"instrument": ["z", "w"]}),
    "matrix": (MATRIX, {}),
    "matrix weighted": (MATRIX, {"weights": "W"}),
    "matrix generalised": (MATRIX, {"covariance": "Sigma"}),
    "matrix ridge": (MATRIX, {"penalty": "lambda"}),
    "matrix instruments": (MATRIX, {"instrument": "Z"}),
    "blocks": (BLOCKS, {}),
    "weighted blocks": (BLOCKS, {"weights": "w"}),
}
OTHERS = {
    "omitted": lambda: LINE.estimators()["x"].expectation(under=TWO),
    "omitted words": lambda: WAGE.estimators()["b1"].expectation(under=Model("log(wage) = b0 + b1 educ + b2 abil + u")),
    "omitted large": lambda: LARGE.estimators()["x"].expectation(under=Model("y ~ x + z + t + w")),
    "omitted matrix": lambda: MATRIX.estimators()["beta"].expectation(under=Model(r"y = X\beta + Z\gamma + \epsilon")),
    "sandwich": lambda: TWO.estimators()["x"].variance(given="Var(ε_i) = σ_i^2"),
    "sandwich intercept": lambda: LINE.estimators()["1"].variance(given="Var(ε_i) = σ^2 x_i"),
    "sandwich large": lambda: LARGE.estimators()["x"].variance(given="Var(ε_i) = σ^2/w_i"),
    "wrong weights": lambda: LINE.estimators(weights="w")["x"].variance(given="Var(ε_i) = σ^2"),
    "correlated": lambda: Model("y = μ + ε").estimators()["mu"].variance(given="Cov(ε_i, ε_j) = ρ σ^2"),
    "sse": lambda: LINE.estimators().expected_sse(),
    "weighted sse": lambda: LARGE.estimators(weights="w").expected_sse(),
    "matrix sse": lambda: MATRIX.estimators().expected_sse(),
    "partialled": lambda: TWO.estimators()["x"].frisch_waugh(),
    "partialled large": lambda: LARGE.estimators()["x"].frisch_waugh(),
}


def unconfirmed(result, folder):
    (path := folder / "result.md").write_text(result.markdown(), encoding="utf-8")
    report = check_file(path)
    steps = [*check(repr(result.steps)).steps, *(placed.step for placed in report.steps)]
    failed = [step for step in steps if not step.verdict.passes]
    missed = len(report.steps) < sum(step.left is None for step in result.steps)
    return [*failed, *report.skipped, *report.problems, *["a step has no verdict"] * missed]


@pytest.mark.parametrize("name", METHODS)
def test_the_working_of_each_method_is_confirmed(name, tmp_path):
    model, options = METHODS[name]
    *_, estimator = model.estimators(**options).values()
    results = [model.normal_equations(**options), estimator, estimator.variance()]
    results += [] if "instrument" in options else [estimator.expectation()]
    assert [fault for result in results for fault in unconfirmed(result, tmp_path)] == []
    assert all(result.assumptions for result in results[1:])


@pytest.mark.parametrize("name", OTHERS)
def test_the_working_under_other_assumptions_is_confirmed(name, tmp_path):
    assert unconfirmed(OTHERS[name](), tmp_path) == []
