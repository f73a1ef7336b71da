"""Derivations from text, beside SymPy and Pint, and formulas of the catalogue."""

import pint
import sympy
from sympy.parsing.sympy_parser import convert_xor, parse_expr, standard_transformations
from timing import Case, command, python

from symreg import Model, Unit, formulas, from_summary, work_out

x, z, h = sympy.symbols("x z h")
LINE, TWO, LARGE = "y = β0 + β1 x + ε", "y = β0 + β1 x + β2 z + ε", "y = β0 + β1 x + β2 z + β3 t + ε"
SUMMARY = {"n": 25, "xbar": 70, "ybar": 312.28, "sxx": 19800, "sxy": 70690, "syy": 307203}
SHAPES = {
    "a quadratic": ["1", "x", "x^2"],
    "a surface": ["1", "x", "z", "x*z", "x^2", "z^2"],
    "30 terms": [f"x^{j}*z^{k}".replace("^1", "") for j in range(1, 7) for k in range(1, 6)],
    "a log": ["1", "log(x)", "z"],
}
# What is wanted, the entries of its chain, and the range of each given.
PROBLEMS = [
    ("slope", ["slope_from_r"], {"r": (0.2, 0.9), "s_x": (1, 5), "s_y": (5, 20)}),
    ("r_squared", ["df", "F_from_r_squared"], {"F": (3, 40), "n": 25, "k": 3}),
    (
        "se_slope",
        ["sse", "df_of_a_line", "mse", "se_slope"],
        {"n": 25, "sxx": (19000, 20000), "sxy": (70000, 71000), "syy": (307000, 308000)},
    ),
]


def parsed(text):
    return parse_expr(text, transformations=(*standard_transformations, convert_xor))


def drawing(generator, terms, *, in_numbers):
    def draw():
        sizes = [round(generator.uniform(1, 50), 2) if in_numbers else f"b{k}" for k in range(len(terms))]
        return (" + ".join(f"{size}*{term}".removesuffix("*1") for size, term in zip(sizes, terms, strict=True)),)

    return draw


def difference(text):
    mean = parsed(text)
    return sympy.expand(mean.subs(x, x + h) - mean)


def of_models(generator):
    def case(work, ours, theirs, shape, *, in_numbers=True, target=None):
        draw = drawing(generator, SHAPES[shape], in_numbers=in_numbers)
        name = f"Text to {work}: {shape}, in {'numbers' if in_numbers else 'symbols'}"
        return Case(name, lambda text: ours(Model(f"y = {text}")), "SymPy", theirs, draw, target)

    def ours(model):
        return model.difference("x", step="h").expr

    for shape in SHAPES:
        for in_numbers in (False, True)[: 1 + (shape != "a log")]:
            yield case("a difference", ours, difference, shape, in_numbers=in_numbers, target=1)
    for shape in ("a surface", "30 terms"):
        yield case("a derivative", lambda m: m.derivative("x").expr, lambda t: parsed(t).diff(x), shape)
        yield case("a prediction", lambda m: m.predict(x=3, z=2).expr, lambda t: parsed(t).subs({x: 3, z: 2}), shape)
        yield case(
            "a centred model", lambda m: m.center(x=5).mean, lambda t: sympy.expand(parsed(t).subs(x, x + 5)), shape
        )
    yield case(
        "a turning point", lambda m: m.turning_point().expr, lambda t: sympy.solve(parsed(t).diff(x), x), "a quadratic"
    )
    yield case(
        "an elasticity",
        lambda m: m.elasticity("x").expr,
        lambda t: sympy.factor((mean := parsed(t)).diff(x) * x / mean),
        "a surface",
    )
    registry = pint.UnitRegistry()
    yield Case(
        "A unit's factor",
        lambda: float(Unit("miles per hour").factor_to(Unit("metres per second"))),
        "Pint",
        lambda: registry("miles / hour").to("metres / second").magnitude,
        agree=1e-12,
    )


def of_theory():
    polynomial, logit = "ŷ = β0 + β1 x + ... + β_d x^d", "logit(p) = β0 + β1 x"
    large = "y = b0 + " + " + ".join(f"b{k} x^{k}" for k in range(1, 21))
    for work, derive in {
        "The slope's estimator, and its variance": lambda: Model(LINE).estimators()["x"].variance().steps,
        "A sandwich variance, two predictors": lambda: (
            Model(TWO).estimators(weights="w")["x"].variance(given="Var(ε_i) = σ_i^2").steps
        ),
        "Omitted-variable bias, with a control": lambda: (
            Model(TWO).estimators()["x"].expectation(under=Model(LARGE)).steps
        ),
        "Ridge in matrices, and its variance": lambda: (
            Model("y = Xβ + ε").estimators(penalty="λ")["beta"].variance().steps
        ),
        "A logit's information": lambda: Model(logit, family="binomial").information()["beta_1", "beta_1"].steps,
        "A difference at degree d": lambda: Model(polynomial).difference("x", step="h").steps,
        "Nesting, in degree 20": lambda: Model("y = a + b x + c x^2").is_nested_in(Model(large)),
        "A restriction, in degree 20": lambda: Model(large).restrict("b1 = b2", "b20 = 0"),
        "A table of 500 values": lambda: Model("y = 2 + 3x - 0.5x^2").table(x=range(500)),
        "`from_summary`, with limits": lambda: from_summary(**SUMMARY).coefficient("x").confidence_limits().steps,
    }.items():
        yield Case(work, lambda derive=derive: repr(derive()), target=1)


def of_problem(generator, wanted, names, ranges):
    """SymPy is handed the equations of the chain with the numbers already in, so it does no search."""
    equations = [sympy.Symbol(next(iter(formulas[name].symbols))) - formulas[name].expr for name in names]

    def draw():
        own = {name: round(generator.uniform(*r), 3) if isinstance(r, tuple) else r for name, r in ranges.items()}
        values = {sympy.Symbol(name): sympy.Rational(str(value)) for name, value in own.items()}
        return own, [each.xreplace(values) for each in equations]

    return Case(
        f"`work_out`: {wanted}",
        lambda givens, _: float(work_out(wanted, **givens)),
        "`sympy.solve`",
        lambda _, posed: float(sympy.solve(posed, dict=True)[0][sympy.Symbol(wanted)]),
        draw,
        target=1,
        agree=1e-9,
    )


def of_commands(generator):
    small, large = (f"y = {drawing(generator, SHAPES[s], in_numbers=True)()[0]}" for s in ("a quadratic", "30 terms"))
    units = "--unit", "y=points", "--unit", "x=hours", "--at", "x=90 minutes"
    yield Case("`symreg derive`: a quadratic, with units", command("derive", small, *units), target=1.8)
    yield Case("`symreg derive`: a surface in symbols", command("derive", "y ~ x * z + I(x^2)"), target=1.8)
    yield Case("`symreg derive`: 30 terms", command("derive", large))
    rare = "--unit", "y=mmHg", "--unit", "x=kPa", "--at", "x=2 psi"
    yield Case("`symreg derive`: a conversion that loads Pint", command("derive", small, *rare))
    yield Case("`symreg work-out`", command("work-out", "slope", "r=0.8", "s_x=2 hours", "s_y=10 points"))
    yield Case("`symreg from-summary`", command("from-summary", *(f"{k}={v}" for k, v in SUMMARY.items())))
    yield Case("`symreg formulas`", command("formulas"))
    yield Case("`symreg --version`", command("--version"))
    yield Case("`from symreg import Model`", lambda: python("-c", "from symreg import Model"))


def cases(generator, _):
    yield from of_models(generator)
    yield from of_theory()
    for problem in PROBLEMS:
        yield of_problem(generator, *problem)
    yield from of_commands(generator)
