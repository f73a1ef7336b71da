"""Whatever symreg prints as maths, its checker confirms and other programs can set.

The kinds of result are the classes of the package that have ``markdown`` or ``latex``. Their instances are reached by
using every public member of some models and fits, and of what those return. A member that needs arguments has them in
``ARGUMENTS``.
"""

import contextlib
import inspect
import pkgutil
import re
import shutil
import subprocess
import warnings
from collections import deque
from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module

import pandas as pd
import pytest
import statsmodels.formula.api as smf

import symreg
from symreg import Model, SymregError, UnitError, fit, from_statsmodels, from_summary, from_table, work_out
from symreg.manuscripts.manuscript import check_file
from symreg.working.steps import Step, Steps

DATA = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8],
    "z": [2, 1, 4, 3, 7, 5, 9, 6],
    "D": [0, 1, 0, 1, 1, 0, 0, 1],
    "g": list("abcabcab"),
    "y": [2, 7, 6, 13, 11, 19, 14, 25],
}
UNITS = {"y": "minutes", "x": "hours"}
TABLE = "term,estimate,se\n(Intercept),8.57,1.2\nx,8.90,0.8\nz,-0.14,0.05"
SOURCES = {
    "line": lambda: Model("y = b0 + b1 x", units=UNITS),
    "quadratic": lambda: Model("ŷ = 12 + 3x - 0.5x^2", units=UNITS),
    "function": lambda: Model(r"m(x) = \beta_0 + \beta_1 x + \beta_2 x^2"),
    "error": lambda: Model(r"Y_i = \beta_0 + \beta_1 x_i + \beta_2 z_i + \beta_3 x_i z_i + \varepsilon_i"),
    "groups": lambda: Model("y = 1 + 2x + 3D - 0.5 x D", indicators=["D"]),
    "matrices": lambda: Model(r"y = X_1 \beta_1 + X_2 \beta_2 + \varepsilon").estimators(),
    "generalised": lambda: Model("y = b0 + b1 x").normal_equations(covariance="Omega"),
    "weighted": lambda: Model("y = b0 + b1 x", units=UNITS).estimators(weights="z"),
    "degree-d": lambda: Model(r"y = \beta_0 + \beta_1 x + \dots + \beta_d x^d").derivative("x"),
    "centred": lambda: Model("y = b0 + b1 x z").center(x=2),
    "hinge": lambda: Model("y = 1 + 2x + 3 max(0, x - 4)"),
    "log": lambda: Model("log(y) = 2 + 0.3 log(x) - 0.361 D"),
    "logit": lambda: Model("logit(p) = -3 + 0.16 x"),
    "poisson": lambda: Model("log(mu) = -1 + 0.16 x", family="poisson"),
    "probit": lambda: Model("P(D = 1 | x) = Φ(-1 + 0.25 x)", family="binomial"),
    "root": lambda: Model("sqrt(y) = 1 + 0.5 x"),
    "line-fit": lambda: fit("y ~ x", DATA, units=UNITS),
    "quadratic-fit": lambda: fit("y ~ x + I(x^2)", DATA, units=UNITS),
    "product-fit": lambda: fit("y ~ x * z", DATA),
    "factor-fit": lambda: fit("y ~ x * g", DATA),
    "log-fit": lambda: fit("log(y) ~ log(x) + D", DATA),
    "words": lambda: Model(
        "wage = 5 + 0.5 x + 2 educ - 0.1 x educ", units={"wage": "$/hour", "x": "%", "educ": "years"}
    ),
    "temperature": lambda: Model("y = 20 + 1.5 x", units={"y": "°C", "x": "kg/m^2"}),
    "decay": lambda: Model("y = a exp(-b x)"),
    "cases": lambda: Model(r"y = \begin{cases} 1 + 2x & x < 4 \\ 5 + x & x \ge 4 \end{cases}"),
    "reciprocal": lambda: Model("1/y = 2 + 3/x"),
    "common-log": lambda: Model("log10(y) = b0 + b1 x + b2 D", indicators=["D"]),
    "wide": lambda: Model("y = b0 + b1 x + b2 x^2 + b3 x^3 + b4 z + u"),
    "no-constant": lambda: fit("y ~ 0 + x", DATA, units=UNITS),
    "years-fit": lambda: fit("y ~ x + I(x^2) + I(x^3)", DATA | {"x": [2015 + k for k in range(8)]}),
    "long-fit": lambda: fit("y ~ x", {"x": [k / 7 for k in range(20)], "y": [k * k % 11 / 3 for k in range(20)]}),
    "statsmodels": lambda: from_statsmodels(smf.ols("y ~ x * z", pd.DataFrame(DATA)).fit()),
    "summary": lambda: from_summary(n=25, xbar=70, ybar=312.28, sxx=19800, sxy=70690, syy=307203, units=UNITS),
    "part-summary": lambda: from_summary(n=12, r=0.8, s_x=2, s_y=10.5),
    "worked-out": lambda: work_out("confidence_limits", slope="2.5 cm per year", standard_error=0.8, n=20),
    "entry": lambda: symreg.formulas["slope"],
    "table": lambda: from_table(TABLE, df=20, units=UNITS),
}
NAMES = ["<5", "65+", "≥10", "50%", "#1", "a^b", "a_b_c", "e\u0301", "µg", "CO₂", "°C", "£ per m^2", "OR", "subject"]
NAMES += ["2020", "a\u200cb"]
WORDS = [*NAMES, ">=10", "R&D", "a\\b", "~a|b", "{a}", "m²"]  # the rest cannot be written in a formula


def point(form):
    values = {name: 1 if name == "D" else 3 for name in form.predictors if not name.startswith("g_")}
    return values | {factor.name: factor.levels[1] for factor in form.factors}


def second(form):
    """The predictor besides x."""
    return [*point(form)][-1]


def place(own):
    """What ``at`` takes: a row, data, or a point."""
    if hasattr(own, "_likelihood"):
        return DATA | dict.fromkeys(own._likelihood.form.free, 0)
    if not hasattr(own, "_worked"):
        return 2
    if hasattr(own._worked, "true_mean"):
        return {"X_1": [[1, x] for x in DATA["x"]], "X_2": DATA["z"], "y": DATA["y"]}
    if hasattr(own._worked, "model"):
        return {"d": 3}
    return DATA if hasattr(own, "expectation") else point(own._worked.form)


def call(*arguments, **keywords):
    return arguments, keywords


ARGUMENTS = {
    "at": lambda own: [call(place(own))],
    "center": lambda own: [call(x=2)],
    "coefficient": lambda own: [call("1"), call(own._form.coefficients[-1])],
    "compare": lambda own: [call(fit("y ~ x", DATA))],
    "convert": lambda own: [call(x="minutes", y="seconds")],
    "covariance": lambda own: [call(own)],
    "crossing_point": lambda own: [call("x", between="D"), call("x", between="g", levels=("a", "b"))],
    "derivative": lambda own: [call("x"), call("x", second(own._form))],
    "design": lambda own: [call(DATA)],
    "difference": lambda own: [call("x"), call("x", step="h", central=True), call("x", second(own._form))],
    "effect": lambda own: [call("D"), call("g", levels=("a", "c"))],
    "elasticity": lambda own: [call("x")],
    "fitted_mean": lambda own: [call(), call(x=3)],
    "groups": lambda own: [call("D"), call("g")],
    "odds_ratio": lambda own: [call("x"), call("x", step=10), call("x", factor=2)],
    "percent_change": lambda own: [call("x"), call("x", factor=1.1), call("D")],
    "predict": lambda own: [call(), call(point(own._form)), call(x="150 minutes")],
    "rate_ratio": lambda own: [call("x"), call("x", factor=2)],
    "residual": lambda own: [call(point(own._form), y=20)],
    "restrict": lambda own: [call(f"{own._form.coefficients[-1]} = 0")],
    "round": lambda own: [call(1)],
    "second_difference": lambda own: [call("x", step="h")],
    "simple_slopes": lambda own: [call("x", moderator=second(own._form), values=[point(own._form)[second(own._form)]])],
    "sse_on": lambda own: [call(DATA)],
    "standardize": lambda own: [call(x=(4, 3))],
    "table": lambda own: [call(point(own._form) | {"x": [1, 2, 3]})],
    "term": lambda own: [call(own._form.coefficients[-1])],
    "test": lambda own: [call(f"{own._form.coefficients[-1]} = 0") if isinstance(own, Model) else call(against=1)],
    "vif": lambda own: [call("x")],
    "to": lambda own: [call("seconds"), call("seconds per hour"), call("squared seconds")],
    "turning_point": lambda own: [call("x")],
    "turning_points": lambda own: [call("x")],
    "with_coefficients": lambda own: [call(dict.fromkeys(own._form.coefficients, 2))],
}
# The records behind a result, and the parts that only our own code makes.
INTERNAL = {"form", "moments", "found"}


@cache
def kinds():
    modules = [
        import_module(module.name)
        for module in pkgutil.walk_packages(symreg.__path__, "symreg.")
        if module.name != "symreg.__main__"
    ]
    classes = {each for module in modules for each in vars(module).values() if inspect.isclass(each) and is_ours(each)}
    return {each for each in classes if is_printable(each) and not each.__name__.startswith("_")}


def is_ours(kind):
    return kind.__module__.startswith("symreg.")


def is_printable(kind):
    return any(callable(getattr(kind, name, None)) for name in ("markdown", "latex"))


def function_of(kind, name):
    """The code behind a method or a property, or None for a field."""
    member = inspect.getattr_static(kind, name, None)
    if isinstance(member, property | cached_property):
        return member.fget if isinstance(member, property) else member.func
    return getattr(kind, name) if inspect.isroutine(member) else None


def returns_a_result(function):
    named = set(re.findall(r"\w+", str(getattr(function, "__annotations__", {}).get("return"))))
    return not named.isdisjoint({"Self", "Steps", "Diagnostic", "Estimators", *(kind.__name__ for kind in kinds())})


def returned_by(owner, name):
    is_method = inspect.isroutine(getattr(type(owner), name, None)) and not isinstance(
        inspect.getattr_static(type(owner), name), cached_property
    )
    for arguments, keywords in ARGUMENTS[name](owner) if is_method and name in ARGUMENTS else [call()]:
        try:
            member = getattr(owner, name)
            yield (
                (f"{name}{arguments}{keywords or ''}"[:70], member(*arguments, **keywords))
                if is_method
                else (name, member)
            )
        except SymregError:
            continue


def members_of(owner):
    """Each public member that may hold a result."""
    for name in dir(owner):
        function = function_of(type(owner), name)
        is_wanted = returns_a_result(function) if function else name not in INTERNAL
        if is_wanted and not name.startswith("_"):
            yield name, function


@cache
def reached(source):
    """Each result by the way to it, and the functions that returned one.

    All that the source returns is explored. Beyond that, one result of each class is.
    """
    results, used, explored = {}, set(), set()
    queue = deque([(source, SOURCES[source](), 0, None)])
    while queue:
        way, value, depth, origin = queue.popleft()
        if is_printable(type(value)):
            results[way] = value
        if isinstance(value, Mapping) or type(value) in (tuple, Steps):
            items = value.items() if isinstance(value, Mapping) else enumerate(value)
            queue += [(f"{way}[{key!r}]", item, depth, origin) for key, item in items]
        if not is_ours(type(value)) or type(value).__module__.startswith(("symreg.notation", "symreg.units")):
            continue
        used.add(origin)
        if type(value) not in explored or (depth == 1 and not isinstance(value, Model)):
            explored.add(type(value))
            with warnings.catch_warnings(action="ignore"):
                for name, function in members_of(value):
                    queue += [(f"{way}.{step}", item, depth + 1, function) for step, item in returned_by(value, name)]
    return results, used


def all_results():
    return [result for source in SOURCES for result in reached(source)[0].values()]


def in_markdown(result):
    return result.markdown() if hasattr(result, "markdown") else f"$$\n{as_maths(result.latex())}\n$$"


def as_maths(latex):
    """A step alone is rows of an aligned block."""
    return f"\\begin{{aligned}}\n{latex}\n\\end{{aligned}}" if "&" in latex and "aligned" not in latex else latex


def in_latex(result):
    latex = result.latex()
    return latex if re.search(r"\\\[\n|\\begin\{tabular\}", latex) else f"\\[\n{as_maths(latex)}\n\\]"


def claims(result):
    """How many steps go on from the one above. A table has none, nor has a term, which is only its own name."""
    steps = result if isinstance(result, Steps) else () if hasattr(result, "total") else getattr(result, "steps", ())
    if not steps or steps[0].left == steps[0].right:
        return 0
    return sum(step.left is None for step in steps)


def faults(result, folder):
    """All that ``symreg check`` does not confirm."""
    (path := folder / "result.md").write_text(in_markdown(result), encoding="utf-8")
    report = check_file(path)
    failed = [placed.step for placed in report.steps if not placed.step.verdict.passes]
    found = [f"{step.verdict}: {step.left} = {step.right}" for step in failed]
    found += ["a step has no verdict"] * (len(report.steps) < claims(result))
    return found + [remark.message for remark in (*report.skipped, *report.problems)]


def test_every_kind_of_result_is_reached():
    assert [kind for kind in kinds() if not any(isinstance(result, kind) for result in all_results())] == []


def test_every_member_that_returns_a_result_is_reached():
    used = set().union(*(reached(source)[1] for source in SOURCES))
    concrete = [kind for kind in kinds() if not inspect.isabstract(kind)]
    members = [function_of(kind, name) for kind in concrete for name in dir(kind) if not name.startswith("_")]
    assert {code.__qualname__ for code in members if code and returns_a_result(code) and code not in used} == set()


@pytest.mark.parametrize("source", SOURCES)
def test_the_checker_confirms_every_result(source, tmp_path):
    whole = {way: result for way, result in reached(source)[0].items() if not isinstance(result, Step)}
    distinct = {in_markdown(result): way for way, result in whole.items()}.values()
    assert {way: found for way in distinct if (found := faults(whole[way], tmp_path))} == {}


def with_words(words):
    """Results that hold someone's words as a level, a predictor, a response and a unit."""
    data, name = DATA | {words: DATA["x"], "g": [words, "base"] * 4}, f"`{words}`"
    groups = fit("y ~ x * g", data, reference={"g": "base"})
    yield from (groups.predict(x=2, g=words), groups.groups("g"), groups.summary(), groups.normal_equations())
    if words in NAMES:
        curve, line = fit(f"y ~ {name} + I({name}^2)", data), fit(f"{name} ~ z", data)
        yield from (curve.predict({words: 2}), curve.derivative(words), line.difference("z"), line.working())
    with contextlib.suppress(UnitError):
        measured = fit("y ~ x", DATA, units={"y": words, "x": "hours"})
        yield from (measured.derivative("x"), measured.sse, measured.summary())


@pytest.mark.parametrize("words", WORDS)
def test_the_checker_confirms_results_with_awkward_words(words, tmp_path):
    assert [fault for result in with_words(words) for fault in faults(result, tmp_path)] == []


@cache
def samples():
    """Some results of each kind, and all of those with awkward words."""
    by_kind = {(source, type(each)): each for source in SOURCES for each in reached(source)[0].values()}
    return [*by_kind.values(), *(result for words in WORDS for result in with_words(words))]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_reads_the_maths_of_every_result():
    markdown = "\n\n".join(dict.fromkeys(map(in_markdown, samples())))
    done = subprocess.run(["pandoc", "--mathml"], input=markdown, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_sets_every_result(tmp_path):
    body = "\n\n".join(dict.fromkeys(map(in_latex, samples())))
    document = r"\documentclass{article}\usepackage{amsmath}\begin{document}" + f"\n{body}\n" + r"\end{document}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
