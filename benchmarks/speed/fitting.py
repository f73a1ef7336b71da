"""Fits and what follows from them, beside pandas, statsmodels and marginaleffects."""

import io
from functools import cache, partial

import marginaleffects
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor
from timing import Case, command, peak_memory, python

from symreg import fit, from_statsmodels, from_table, plots

MILLION, STATSMODELS, WITH_PANDAS = 10**6, "statsmodels", "pandas, statsmodels"
CURVED = "y ~ x0 + x1 + I(x0**2) + x0:x1"


def frame(generator, rows, predictors=5, places=None):
    """Positive predictors of different sizes, in full precision unless they are rounded."""
    sizes = 10 ** generator.uniform(0.5, 3, predictors)
    data = pd.DataFrame({f"x{k}": size * generator.lognormal(0, 0.4, rows) for k, size in enumerate(sizes)})
    data["y"] = 30 + data @ (generator.uniform(1, 9, predictors) / sizes) + generator.normal(0, 3, rows)
    return data if places is None else data.round(places)


def additive(predictors=5):
    return "y ~ " + " + ".join(f"x{k}" for k in range(predictors))


def our_errors(formula, data, **options):
    fitted = fit(formula, data, **options)
    return [float(fitted.coefficient(name).standard_error) for name in fitted.coefficients]


def their_errors(data, **options):
    """By statsmodels' quicker way, with no formula."""
    design = sm.add_constant(data.filter(like="x").to_numpy(), has_constant="add")
    model = sm.WLS(data["y"].to_numpy(), design, data["w"]) if "w" in data else sm.OLS(data["y"].to_numpy(), design)
    return np.asarray(model.fit(**options).bse)


def of_frames(generator):
    def case(work, data, target, predictors=5, *, covariance=None):
        def ours(data):
            return our_errors(additive(predictors), data, weights="w" if "w" in data else None, covariance=covariance)

        theirs = partial(their_errors, cov_type=covariance or "nonrobust")
        return Case(work, ours, STATSMODELS, theirs, cache(lambda: (data(),)), target, agree=1e-7)

    def weighted(places):
        return frame(generator, MILLION, 9, places).assign(w=generator.uniform(0.5, 5, MILLION).round(places))

    yield case("A frame of a million rows, 3 decimals", lambda: frame(generator, MILLION, 9, 3), 0.5, 9)
    yield case("A frame of a million rows, full precision", lambda: frame(generator, MILLION), 1)
    yield case("A weighted fit of a million rows, 3 decimals", lambda: weighted(3), 0.5, 9)
    yield case("A weighted fit of a million rows, 15 digits", lambda: weighted(12), None, 9)
    yield case("HC3 errors of a million rows", lambda: frame(generator, MILLION, 5, 3), None, covariance="HC3")


def of_summaries(generator):
    def case(work, formula, draw, target=None, family=None):
        theirs = smf.logit if family else smf.ols
        return Case(
            f"A summary: {work}",
            lambda data: str(fit(formula, data, family=family).summary()),
            STATSMODELS,
            lambda data: str(theirs(formula, data).fit(**{"disp": 0} if family else {}).summary()),
            lambda: (draw(),),
            target,
        )

    def with_factor():
        return frame(generator, 20_000, 2, 2).assign(g=[f"g{k}" for k in generator.integers(50, size=20_000)])

    def binary(rows):
        data = frame(generator, rows, 3, 2)
        return data.assign(y=(data["y"] > data["y"].median()).astype(int))

    yield case("50 rows, 2 decimals", CURVED, lambda: frame(generator, 50, 2, 2), 1)
    yield case("50 rows, full precision", additive(3), lambda: frame(generator, 50, 3), 1)
    for width in (60, 100):
        draw = partial(frame, generator, 1000, width)
        yield case(f"1,000 rows, {width} predictors in full precision", additive(width), draw, 3)
    yield case("20,000 rows, a factor of 50 levels", "y ~ x0 + x1 + g", with_factor)
    for rows in (200, 100_000):
        yield case(f"a logit of {rows:,} rows", additive(3), partial(binary, rows), family="binomial")


def of_files(generator, folder):
    @cache
    def saved(rows, places, suffix):
        path, data = folder / f"{rows}-{places}.{suffix}", frame(generator, rows, places=places)
        if suffix == "xlsx":
            data.to_excel(path, index=False)
        else:
            getattr(pl.DataFrame(dict(data.items())), f"write_{suffix}")(path)
        return (path,)

    def case(work, file, target=None, read=pd.read_csv, formula=additive(), peer=WITH_PANDAS):  # noqa: B008
        ours, draw = partial(our_errors, formula), partial(saved, *file)
        return Case(work, ours, peer, lambda path: their_errors(read(path)), draw, target, agree=1e-7)

    short, long, logs = (MILLION, 2, "csv"), (MILLION, None, "csv"), "log(y) ~ log(x0) + log(x1) + x2 + x3 + x4"

    def with_logs(path):
        data = pd.read_csv(path)
        return data.assign(**{name: np.log(data[name]) for name in ("y", "x0", "x1")})

    yield case("A CSV of 100 rows", (100, 2, "csv"))
    yield case("A CSV of a million rows, 2 decimals", short, 1)
    yield case("A CSV of a million rows, 17 digits", long, 2)
    yield case("A CSV of a million rows, log terms", short, 2, with_logs, logs)
    yield case("A CSV of a million rows, 17 digits and log terms", long, 2, with_logs, logs)
    excel = partial(pd.read_excel, engine="calamine")
    yield case("A workbook of 20,000 rows", (20_000, 2, "xlsx"), read=excel, peer="pandas with calamine, statsmodels")

    def parquet(path):
        return pd.DataFrame({column.name: column.to_numpy() for column in pl.read_parquet(path)})

    yield case("Parquet of a million rows", (MILLION, None, "parquet"), read=parquet, peer="Polars, statsmodels")
    yield Case(
        "A CSV of a million rows, against a tenth of them",
        lambda large, _: our_errors(additive(), large),
        "symreg",
        lambda _, small: our_errors(additive(), small),
        lambda: saved(*short) + saved(MILLION // 10, 2, "csv"),
        target=12,
    )

    def their_program(path):
        return (
            f"import pandas, statsmodels.api as sm; data = pandas.read_csv({str(path)!r});"
            "print(sm.OLS(data['y'], sm.add_constant(data.filter(like='x'))).fit().summary())"
        )

    def our_program(path):
        return f"from symreg import fit; print(fit({additive()!r}, {str(path)!r}).summary())"

    ours, theirs = (lambda own=own: peak_memory(own(*saved(*short)))() for own in (our_program, their_program))
    yield Case("A CSV of a million rows: peak memory", ours, WITH_PANDAS, theirs, target=1, is_memory=True)
    for rows in (100, MILLION):
        yield Case(
            f"`symreg fit`: {rows:,} rows",
            lambda path: command("fit", additive(), path)(),
            WITH_PANDAS,
            lambda path: python("-c", their_program(path)),
            partial(saved, rows, 2, "csv"),
        )


def with_error(result):
    """Only the estimates are compared, since the errors that marginaleffects finds by differences may be far off."""
    float(result.standard_error)
    return float(result)


def first_row(found):
    return found["estimate"][0]


def drawn(plot):
    figure = plot()
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def of_results(generator, rows):
    """Both sides start from a new fit, so that nothing is at hand."""
    data = cache(partial(frame, generator, rows, 2, 3))

    def case(work, ours, theirs, *, peer=STATSMODELS, agree=None, target=None):
        def draw():
            return fit(CURVED, data()), smf.ols(CURVED, data()).fit()

        name = f"{work}, {rows:,} rows"
        return Case(name, lambda f, _: ours(f), peer, lambda _, r: theirs(r), draw, target, agree)

    @cache
    def middle():
        return data()[["x0", "x1"]].median().round(2).to_dict()

    yield case(
        "Cook's distances",
        lambda f: np.asarray(f.cooks_distance),
        lambda r: r.get_influence().cooks_distance[0],
        agree=1e-6,
    )
    yield case("An analysis of variance", lambda f: str(f.anova()), lambda r: str(sm.stats.anova_lm(r)))
    yield case(
        "A variance inflation factor",
        lambda f: float(f.vif("x0")),
        lambda r: variance_inflation_factor(r.model.exog, 1),
        agree=1e-6,
    )
    yield case("An F test", lambda f: f.test("x0 = 0", "x1 = 0").p_value, lambda r: r.f_test("x0 = 0, x1 = 0").pvalue)
    yield case(
        "Prediction limits",
        lambda f: float(f.predict(middle()).prediction_limits().low),
        lambda r: r.get_prediction(middle()).conf_int(obs=True)[0, 0],
        agree=1e-6,
    )
    if pl.__version__.startswith("1."):  # marginaleffects 0.6 fails with Polars 2
        yield case(
            "A slope and its error",
            lambda f: with_error(f.derivative("x0").at(middle())),
            lambda r: first_row(marginaleffects.slopes(r, variables="x0", newdata=pl.DataFrame([middle()]))),
            peer="marginaleffects",
            agree=1e-3,
            target=0.2,
        )
        yield case(
            "An average slope",
            lambda f: with_error(f.average_slope("x0")),
            lambda r: first_row(marginaleffects.avg_slopes(r, variables="x0")),
            peer="marginaleffects",
            agree=1e-3,
            target=0.2,
        )
    yield case(
        "A Q-Q plot",
        lambda f: drawn(lambda: plots.plot_qq(f).figure),
        lambda r: drawn(lambda: sm.qqplot(r.get_influence().resid_studentized_internal, line="45")),
    )
    yield case(
        "A plot of the fit",
        lambda f: drawn(lambda: plots.plot_fit(f, "x0", bands="prediction", at={"x1": middle()["x1"]}).figure),
        lambda r: drawn(lambda: sm.graphics.plot_fit(r, "x0")),
    )

    def results():
        return (smf.ols(CURVED, data()).fit(),)

    yield Case(f"`from_statsmodels`, {rows:,} rows", lambda r: str(from_statsmodels(r).summary()), draw=results)


def cases(generator, folder):
    plt.switch_backend("agg")
    yield from of_frames(generator)
    yield from of_summaries(generator)
    yield from of_files(generator, folder)
    for rows in (100, 50_000):
        yield from of_results(generator, rows)
    for terms in (3, 100):
        rows = (f"x{k},{generator.normal():.3f},{generator.uniform(0.1, 1):.3f}" for k in range(terms))
        table = "\n".join(["term,estimate,std.error", "(Intercept),8.57,1.2", *rows])
        yield Case(f"`from_table`, {terms} terms", lambda table=table: str(from_table(table, df=200).summary()))
