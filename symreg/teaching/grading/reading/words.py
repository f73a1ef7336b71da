"""The words of an answer, by what each can do to its meaning."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from symreg.catalogue.quantities import QUANTITIES


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _inflected(verbs: str) -> frozenset[str]:
    """'drop' gives drops, dropped and dropping, beside some forms that nobody types."""
    stems = [stem for verb in verbs.split() for stem in (verb, verb.removesuffix("e"), verb + verb[-1])]
    return _set(verbs) | {stem + ending for stem in stems for ending in ("s", "es", "ed", "ing")}


NUMBERS = {word: at for at, word in enumerate("zero one two three four five six seven eight nine ten".split())}  # noqa: SIM905
CONJUNCTIONS = _set("and so thus hence therefore then but which because since meaning giving while whereas where or")
CONDITIONS = _set("at for when if with given after holding keeping controlling assuming using as from")
PREPOSITIONS = CONDITIONS | _set("of in on to by per than among between compared relative versus vs each every")
COPULAS = _set("is are was were be equals equal")
HEDGES = _set("about approximately approx around roughly nearly almost circa ca exactly just only some an a the")
FURTHER = _set("extra additional added further more single")
NEUTRAL = (
    PREPOSITIONS
    | COPULAS
    | HEDGES
    | CONJUNCTIONS
    | _set("""answer ans result final solution my our i we it its this that these there they their he she his her you
    will would should must can has have had got do does been being went made came spent think believe value values
    average avg mean typical typically estimated est model line regression equation formula function unit units all
    else other others things same fixed constant ceteris paribus both correct statistic stat test amount number
    point level who whose someone out sample data best fit least_squares squares two_sided sided tailed approximate
    respectively overall here thanks thank also again strong weak moderate linear relationship positive exact time
    old aged""")
    | _set("studied studying applied slept driven flown run sold bought")
    | _inflected("""get give come work find calculate compute obtain round expect estimate associate correspond lead go
    earn wait cost score weigh take pay spend make sell yield produce use need reach occur happen lie fall_in measure
    show indicate suggest imply mean substitute plug solve set apply last
    drive travel live walk train attend invest practise practice exercise""")
)
UP = _set("""more higher greater larger bigger longer heavier taller faster above up extra additional rose risen grew
    growth improvement premium""") | _inflected("increase rise raise grow gain add improve appreciate climb boost jump")
DOWN = _set("""less fewer lower smaller shorter lighter slower cheaper below beneath down fell fallen loss lost
    reduction shortfall deficit penalty discount short""") | _inflected(
    "decrease fall drop decline reduce lower lose shrink depreciate cut diminish dip subtract"
)
STEP_UP = _set("increase rise more extra additional")  # after a predictor's step: 'a 1 kg increase'
STEP_DOWN = _set("decrease less fewer drop fall reduction")
COMPARATIVES = _set("higher lower more less")  # before what they compare: 'higher blood pressure'
BOUNDING = _set("than below above under over")
PLACING = _set("to on of in")  # before a value that is only mentioned: 'on 4 df'
NEGATIVE = _set("negative minus neg")
FACTORS = _set("times factor fold multiplied multiplies multiply multiplier")
# They deny a value, bound it, or compute another from it.
QUALIFYING = _set("""not no never isnt arent cant cannot dont doesnt wont neither nor non without except unless wrong
    incorrect false instead rather least most over under within beyond outside exceeds exceed until plus twice half
    double doubled triple third quarter tenth divided squared cubed root inverse reciprocal opposite reverse complement
    excess absolute abs magnitude unexplained off away before maybe perhaps either total cumulative
    negative minus neg""")
DENIALS = _set("not wrong instead")  # of a value
NO_UNIT = _set("none no unitless dimensionless")
MONEY = re.compile(r"dollar|euro|sterling|cent\b|[$€£¥]")
POINTS = re.compile(r"point|\bpp\b|\bpts?\b")
CONCLUSIONS = _inflected("reject") | _set("significant significantly")
OF_CONCLUSIONS = _inflected("fail") | _set("h0 ho null hypothesis statistically highly very strong evidence not do")
EXTREMES = {
    "maximum": _set("maximum max peak peaks highest top maximal") | _inflected("maximise maximize"),
    "minimum": _set("minimum min trough lowest bottom bottoms minimal") | _inflected("minimise minimize"),
}
OF_EXTREMES = EXTREMES["maximum"] | EXTREMES["minimum"]
_LISTED = NEUTRAL.union(UP, DOWN, FACTORS, QUALIFYING, CONCLUSIONS, OF_EXTREMES)
SAME_GROUP = {"women": "female", "woman": "female", "men": "male", "man": "male"}

# How students label quantities, beyond the catalogue's names. Of two labels, the later names the quantity, and the
# earlier says what it is of: 'predicted probability', 'change in the odds', 'standard error of the slope'.
_LABELS = {
    "predictor": "",
    "outcome": "",
    "fitted": "y, yhat, predicted, predict, predicts, prediction, fitted, forecast, mean response",
    "observed": "observed, actual",
    "median": "median",
    "probability": "probability, prob, pr, chance, likelihood, phat, risk",
    "odds": "odds",
    "log_fitted": "log, ln",
    "log_odds": "logit, log odds, ln odds, linear predictor",
    "change": "change, changes, changed, difference, diff, differs, gap, effect",
    "percent_change": "percent change, percentage change, percent difference",
    "coefficient": "coefficient, coef, coeff",
    "slope": "slope, gradient, derivative, rate of change, marginal effect",
    "intercept": "intercept, y intercept, constant term",
    "elasticity": "elasticity",
    "residual": "residual, resid, discrepancy, error, prediction error",
    "turning_point": "turning point, vertex, optimum, optimal, turns, stationary point, critical point",
    "crossing_point": "crossing, cross, crosses, crossover, intersection, intersect",
    "odds_ratio": "odds ratio",
    "rate_ratio": "rate ratio, irr",
    "relative_risk": "relative risk, risk ratio, rr",
    "r": "r, correlation, correlation coefficient, corr",
    "variance": "variance, var",
    "r_squared": "r2, r squared, r square, r sq, coefficient of determination, multiple r squared",
    "adjusted_r_squared": "adjusted, adj, r2 adj",
    "sse": "sum of squared errors, sum of squared residuals, residual sum of squares, error sum of squares",
    "sst": "total sum of squares",
    "ss_regression": "ssr, regression sum of squares, explained sum of squares",
    "mse": "mean squared error, mean square error",
    "standard_error": "standard error, std error, std err, stderr",
    "sigma": "s, sd, standard deviation, std dev, rmse, rse, residual standard error, residual se",
    "t": "t, t stat, t score, t ratio, t obs",
    "z": "z",
    "F": "f, f stat, f ratio, f value",
    "chi_squared": "chi2, χ2, chi square",
    "confidence_limits": "ci, confidence interval, confidence limits, confident, confidence",
    "prediction_limits": "pi, prediction interval, prediction limits",
    "limit": "limit, limits, bound, bounds, range, interval, endpoint",
    "margin": "margin, moe",
    "critical": "critical, crit, t*, z*, t crit, t critical",
    "p_value": "p, p val",
    "df": "df, dof, degrees of freedom",
    "alpha": "alpha, α",
    "n": "n",
}
# Labels that name a quantity only where it is the one that was asked for.
_IF_ASKED = {
    "fitted": "f, m, e, mu, median",
    "probability": "p, pi, π, proportion",
    "log_odds": "z, eta, log, ln",
    "log_fitted": "f",
    "residual": "e, r, u, ehat, uhat, ei, ε",
    "slope": "b, m, beta, rate, me",
    "coefficient": "b, beta",
    "intercept": "a, c, alpha, constant, const",
    "turning_point": "x*",
    "odds_ratio": "ratio",
    "r_squared": "explained, explains, explain, variation, variability, variance, accounts, accounted, proportion",
    "adjusted_r_squared": "explained, explains, variation, variability, variance",
    "standard_error": "s, sb, sb1, seb1, seb",
    "sigma": "se, standard error, ser, standard error of the estimate, standard error of estimate",
    "sse": "ssr, sum of squares",
    "mse": "s2, variance",
    "p_value": "probability, prob, pr, sig",
    "t": "t0, t*",
    "F": "f0, f*, f obs",
}
_OF_LIMITS = """interval, limit, limits, bound, bounds, range, ranges, lower, upper, low, high, ll, ul, lcl, ucl, lwr,
    upr, true"""
_IF_ASKED |= {"confidence_limits": _OF_LIMITS, "prediction_limits": f"{_OF_LIMITS}, confident, confidence"}
_EVERYDAY = _set("level confidence low high step family groups factor against estimate proportion tolerance successes")
LONGEST_LABEL = 5  # words


@lru_cache(maxsize=4096)
def folded(word: str) -> str:
    """Without case, accents, hats, spaces or the marks of an index: b1 for β̂_1, and r2 for R^2."""
    word = re.sub(r"[\u0300-\u036f\s_^{}\\]|(?<=n)'(?=t)|'s$", "", unicodedata.normalize("NFD", word.lower()))
    return re.sub(r"^(?:beta|b)(?:hat)?(\d+)(?:hat)?$", r"b\1", word)


def _phrases(listed: str) -> list[str]:
    return [folded(phrase) for phrase in listed.split(",") if phrase]


def _in_catalogue(quantity: str) -> list[str]:
    return [folded(label) for label in (quantity, *QUANTITIES[quantity].labels)] if quantity in QUANTITIES else []


@cache
def labels(asked: str) -> dict[str, str]:
    """The quantity that each folded label names, in the answer to a question about ``asked``."""
    found = {label: name for name in QUANTITIES for label in _in_catalogue(name) if len(label) > 1}
    found = {label: name for label, name in found.items() if label not in NEUTRAL | _EVERYDAY | {"lower", "upper"}}
    found |= {label: name for name, listed in _LABELS.items() for label in _phrases(listed)}
    own = [*_in_catalogue(asked), *_phrases(_IF_ASKED.get(asked, ""))]
    if asked in QUANTITIES:
        own.append(folded(QUANTITIES[asked].symbol))
    return found | {label: asked for label in own if label not in NEUTRAL}


@cache
def rank(quantity: str) -> int:
    """Higher for a quantity that is computed from others. One that only the catalogue names is above the estimates."""
    order = list(_LABELS)
    return order.index(quantity if quantity in _LABELS else "mse")


def is_listed(word: str) -> bool:
    return word in _LISTED


def way(word: str) -> int:
    """1 for 'rises', -1 for 'lower', and 0 for a word that has no direction."""
    return (word in UP) - (word in DOWN)


def is_miss(word: str) -> bool:
    """True of 'overpredicted' and 'underestimates'."""
    return word.startswith(("over", "under")) and any(stem in word for stem in ("predict", "estimat"))


def denies_conclusion(word: str) -> bool:
    """True of the first words of 'cannot reject' and 'fails to reject'."""
    return word in ("not", "no", "cannot", "dont") or word.startswith("fail")
