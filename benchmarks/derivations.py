"""Time for each derivation, with its printed steps, against `import sympy` on the same machine. None may take longer.

The model is read inside the timing, and SymPy's cache is cleared before each run. Times are CPU seconds, and the
least of a few runs.
"""

import subprocess
import sys
import time

from sympy.core.cache import clear_cache

from symreg import Model

RUNS = 3
LINE, TWO, LARGE = "y = β0 + β1 x + ε", "y = β0 + β1 x + β2 z + ε", "y = β0 + β1 x + β2 z + β3 t + ε"
MATRIX, BLOCKS = "y = Xβ + ε", "y = X_1 β_1 + X_2 β_2 + ε"
POLYNOMIAL, BASIS = "ŷ = β0 + β1 x + ... + β_d x^d", r"\hat y = \sum_j \beta_j \phi_j(x)"
SANDWICH = "Var(ε_i) = σ_i^2"
METHODS = {
    "least squares": {},
    "weighted": {"weights": "w"},
    "generalised": {"covariance": "σ^2 Ω"},
    "ridge": {"penalty": "λ"},
    "instrument": {"instrument": {"x": "v"}},
    "two stages": {"instrument": {"x": ["v", "w"]}},
}
LINKS = {"logit(p)": "binomial", "probit(p)": "binomial", "log(μ)": "poisson", "y": "gaussian"}


def of_estimator(what, text, key, **options):
    def estimator():
        return Model(text).estimators(**options)[key]

    yield f"{what}: normal equations", lambda: Model(text).normal_equations(**options)
    yield f"{what}: estimator", estimator
    if "instrument" not in options:
        yield f"{what}: expectation", lambda: estimator().expectation()
    yield f"{what}: variance", lambda: estimator().variance()
    yield f"{what}: sandwich", lambda: estimator().variance(given=SANDWICH)


def of_family(left, family):
    def model():
        return Model(f"{left} = β0 + β1 x", family=family)

    yield f"{left}: log-likelihood", lambda: model().log_likelihood()
    yield f"{left}: score", lambda: model().score()["beta_1"]
    yield f"{left}: information", lambda: model().information()["beta_1", "beta_1"]
    yield f"{left}: slope of the mean", lambda: (model() if left == "y" else model().original_scale()).derivative("x")


def derivations():
    for method, options in METHODS.items():
        for size, text in {"line": LINE, "two predictors": TWO, "three predictors": LARGE}.items():
            yield from of_estimator(f"{size}, {method}", text, "beta_1", **options)
        yield from of_estimator(f"two predictors' intercept, {method}", TWO, "beta_0", **options)
        own = {"instrument": "Z"} if "instrument" in options else options
        yield from of_estimator(f"matrices, {method}", MATRIX, "beta", **own)
    yield from of_estimator("two blocks", BLOCKS, "beta_2")
    yield "omitted variable", lambda: Model(LINE).estimators()["x"].expectation(under=Model(TWO))
    yield "omitted variable, with a control", lambda: Model(TWO).estimators()["x"].expectation(under=Model(LARGE))
    yield "E(SSE)", lambda: Model(LINE).estimators().expected_sse()
    yield "Frisch-Waugh", lambda: Model(TWO).estimators()["x"].frisch_waugh()
    for what, text in {"degree d": POLYNOMIAL, "basis": BASIS}.items():
        yield f"{what}: derivative", lambda text=text: Model(text).derivative("x")
        yield f"{what}: difference", lambda text=text: Model(text).difference("x", step="h")
        yield from of_estimator(what, text, "beta")
    yield "degree d: written out", lambda: Model(POLYNOMIAL).written_out(d=3).derivative("x")
    for left, family in LINKS.items():
        yield from of_family(left, family)
    yield "odds ratio", lambda: Model("logit(p) = β0 + β1 x", family="binomial").odds_ratio("x")
    yield "rate ratio", lambda: Model("log(μ) = β0 + β1 x", family="poisson").rate_ratio("x")


def seconds(derive):
    clear_cache()
    start = time.process_time()
    repr(derive().steps)
    return time.process_time() - start


def seconds_to_import():
    code = "import time; start = time.process_time(); import sympy; print(time.process_time() - start)"
    return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def main():
    limit = min(seconds_to_import() for _ in range(RUNS))
    times = {what: min(seconds(derive) for _ in range(RUNS)) for what, derive in derivations()}
    ranked = sorted(times, key=times.get, reverse=True)
    print(f"{'import sympy':60} {limit * 1000:5.0f} ms")
    for what in ranked[:8]:
        print(f"{what:60} {times[what] * 1000:5.0f} ms")
    print(f"{f'the median of all {len(times)}':60} {times[ranked[len(ranked) // 2]] * 1000:5.0f} ms")
    return int(times[ranked[0]] > limit)


if __name__ == "__main__":
    sys.exit(main())
