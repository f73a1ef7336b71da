"""The registry of what a question may ask. A name that is not here is looked for among the catalogue's quantities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from symreg.errors import DataError
from symreg.fronts.fit import Fit
from symreg.fronts.model import Model
from symreg.model.form import Form
from symreg.teaching.exercises.asking import of_catalogue, of_estimates, of_models
from symreg.teaching.exercises.asking.of_models import in_a_predictor, of_a_row, over_a_change
from symreg.teaching.exercises.asking.posed import Asked, Posed, Solution, variables


@dataclass(frozen=True)
class Kind:
    """``keys`` are those that it takes besides the common ones, and ``required`` those that it must have."""

    solve: Callable[[Posed], Solution]
    keys: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    needs_data: bool = False
    is_by_hand: bool = False  # its numbers are drawn until the answer is tidy, and no mistake gives it
    is_constant: bool = False  # every variant has the same solution
    finds_predictor: bool = False  # the answer is a value of ``of``, which therefore takes none
    takes_response: bool = False


def _of_estimate(posed: Posed) -> Solution:
    if posed.question.given:
        return of_estimates.of_restrictions(posed)
    if (about := about_of(posed.question)) is None:
        return of_estimates.of_whole_fit(posed)
    solve = of_models.coefficient if about is KINDS["coefficient"] else about.solve  # from the fit, and not its table
    return of_estimates.measure(solve(posed), posed)


_CHANGE = ("of", "at", "step", "levels", "formula")
_SLOPE = "the slope of the mean of {y} with respect to {x}"
_TURN = "the value of {x} at which the mean of {y} turns"
_CROSSING = "the value of {x} at which the groups of {g} have the same mean"
OF_AN_ESTIMATE = ("about", "of", "at", "step", "levels", "between")
_TEST = ("against", "alternative")

KINDS = {
    "unit": Kind(of_models.unit, ("of",), ("of",), is_by_hand=True, is_constant=True),
    "restriction": Kind(of_models.restriction, ("given", "gives"), is_by_hand=True, is_constant=True),
    "line": Kind(of_models.line, needs_data=True, is_by_hand=True),
    "fitted_value": Kind(of_models.fitted_value, ("at",), is_by_hand=True),
    "residual": Kind(of_models.residual, ("at",), is_by_hand=True, takes_response=True),
    "difference": Kind(of_models.difference, ("of", "at", "step", "order", "formula"), is_by_hand=True),
    "slope": Kind(partial(in_a_predictor, _SLOPE, Model.derivative), ("of", "at", "formula"), is_by_hand=True),
    "turning_point": Kind(
        partial(in_a_predictor, _TURN, Model.turning_point), ("of", "at"), is_by_hand=True, finds_predictor=True
    ),
    "crossing_point": Kind(
        partial(in_a_predictor, _CROSSING, Model.crossing_point),
        ("of", "at", "between", "levels"),
        ("of", "between"),
        finds_predictor=True,
    ),
    "coefficient": Kind(of_estimates.coefficient, ("of",)),
    "effect": Kind(partial(over_a_change, "the change in the mean of {y}", Model.effect), ("of", "at", "levels")),
    "odds_ratio": Kind(partial(over_a_change, "the odds ratio", Model.odds_ratio), _CHANGE),
    "rate_ratio": Kind(partial(over_a_change, "the rate ratio", Model.rate_ratio), _CHANGE),
    "percent_change": Kind(
        partial(over_a_change, "the exact percent change in {outcome}", Model.percent_change), _CHANGE
    ),
    "elasticity": Kind(
        partial(in_a_predictor, "the elasticity of {outcome} in {x}", Model.elasticity), ("of", "at", "formula")
    ),
    "probability": Kind(of_models.probability, ("at",)),
    "original_scale": Kind(of_models.on_original_scale, ("at",)),
    "average_slope": Kind(
        partial(in_a_predictor, "the average slope of {outcome} in {x}", Fit.average_slope),
        ("of", "levels"),
        needs_data=True,
    ),
    "vif": Kind(of_models.vif, ("of",), ("of",), needs_data=True),
    "press": Kind(of_models.press, needs_data=True),
    **{
        name: Kind(partial(of_a_row, name), ("row",), ("row",), needs_data=True)
        for name in ("standardized_residual", "studentized_residual", "cooks_distance")
    },
    "standard_error": Kind(_of_estimate, OF_AN_ESTIMATE, needs_data=True),
    **dict.fromkeys(
        ("confidence_limits", "prediction_limits", "lower", "upper", "margin"),
        Kind(_of_estimate, (*OF_AN_ESTIMATE, "level"), needs_data=True),
    ),
    **dict.fromkeys(("t", "z"), Kind(_of_estimate, (*OF_AN_ESTIMATE, "against"), needs_data=True)),
    "p_value": Kind(_of_estimate, (*OF_AN_ESTIMATE, *_TEST, "given"), needs_data=True),
    **dict.fromkeys(("F", "chi_squared"), Kind(_of_estimate, ("given",), needs_data=True)),
}
CATALOGUE = Kind(of_catalogue.quantity, ("statistics", "of", "level", *_TEST, "pooled"))
_OTHER_NAMES = {
    "derivative": "slope",
    "least_squares_line": "line",
    "prediction": "fitted_value",
    "fitted": "fitted_value",
    "estimate": "coefficient",
    "confidence_interval": "confidence_limits",
    "prediction_interval": "prediction_limits",
}


def named(written: str) -> str:
    """The name under which a kind or a quantity is known."""
    name = "_".join(written.lower().replace("-", " ").split())
    if name not in KINDS and name not in _OTHER_NAMES:
        name = of_catalogue.quantity_named(written) or name
    name = _OTHER_NAMES.get(name, name)
    if name not in KINDS and of_catalogue.quantity_named(name) is None:
        hint = f"Ask for {', '.join(KINDS)}, or a quantity that `symreg formulas` lists."
        raise DataError(f"there is no kind of question {written[:60]!r}", hint=hint)
    return name


def kind_of(question: Asked, *, has_model: bool, has_data: bool) -> Kind:
    """A name that both know, such as slope, is the model's if the model can answer it."""
    own = KINDS.get(question.ask)
    if own and has_model and not question.statistics and (has_data or not own.needs_data):
        return own
    if own and of_catalogue.quantity_named(question.ask) is None:
        raise DataError(f"a {question.ask} question needs a {'[data] table' if has_model else 'model'}")
    return CATALOGUE


def about_of(question: Asked) -> Kind | None:
    """The kind of the estimate whose uncertainty is asked for. None for a test of the whole fit or of restrictions."""
    is_of_fit = question.ask == "p_value" and not (question.of or question.against or question.alternative)
    if question.ask not in of_estimates.MEASURES or question.given or (is_of_fit and not question.about):
        return None
    return KINDS[question.about or ("fitted_value" if question.ask == "prediction_limits" else "coefficient")]


def inputs_of(question: Asked, kind: Kind, form: Form | None) -> tuple[str, ...]:
    """The variables whose values a question can use."""
    own = about_of(question) if kind.solve is _of_estimate else kind
    if form is None or own is None or "at" not in own.keys or question.formula:
        return ()
    names = tuple(dict.fromkeys(variables(form).values()))
    if own.finds_predictor:
        return tuple(name for name in names if name != question.predictor(form))
    return (*names, form.outcome) if own.takes_response else names
