"""The expectation, variance and covariance of estimators, each of which is a weighted sum of the responses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import sympy

from symreg.algebra import samples
from symreg.algebra.assuming import letters
from symreg.errors import ModelError
from symreg.model import regressors
from symreg.model.form import Form
from symreg.notation import indices, names, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import error_variances, matrices
from symreg.theory.error_variances import FIXED, MEAN_ZERO, ErrorVariance, error_variance, written
from symreg.theory.estimators import Estimator, Formula, Solution
from symreg.theory.matrices import IN_LARGE_SAMPLES, scaled
from symreg.theory.methods import Method
from symreg.theory.sums import Moments
from symreg.theory.true_models import Truth, truth
from symreg.units import Unit
from symreg.working.steps import Rule, Step, extended

STRONG_INSTRUMENTS = "the sample is large, and the instruments are not weak"


@dataclass(frozen=True, eq=False)
class SamplingMoment(Formula):
    """The expectation of one estimator, or the covariance of two."""

    estimators: tuple[Estimator, ...] = field(kw_only=True)
    label: Node = field(kw_only=True)
    truth: Truth = field(kw_only=True)
    errors: ErrorVariance = field(kw_only=True)

    def to(self, target: Unit) -> Self:
        converted, (first, *others) = super().to(target), self.estimators
        return replace(converted, estimators=(first.converted(converted.last_conversion), *others))


def has_moments(method: Method, errors: ErrorVariance) -> bool:
    """Whether every predictor is held fixed, which one that needs an instrument is not."""
    return set(method.endogenous) <= set(errors.fixed)


def assumptions_of_mean(method: Method, errors: ErrorVariance) -> tuple[str, ...]:
    if not has_moments(method, errors):
        name = method.endogenous[0]
        raise ModelError(
            "an instrumental-variables estimator has no formula for its expectation, and may have no expectation",
            hint=f"It is consistent, and variance() gives its large-sample variance. If {name} is in fact exogenous, "
            f'pass given="{name} is fixed".',
        )
    return FIXED, *["the instruments are fixed"] * bool(method.instruments), MEAN_ZERO


def assumptions_of_variance(method: Method, errors: ErrorVariance) -> tuple[str, ...]:
    if has_moments(method, errors):
        return FIXED, *["the instruments are fixed"] * bool(method.instruments), *errors.assumptions
    given = "given the instruments and the exogenous terms"
    return STRONG_INSTRUMENTS, *(f"{each}, {given}" for each in (MEAN_ZERO, *errors.assumptions))


def omitted_with_instruments(method: Method) -> ModelError:
    name = method.endogenous[0]
    return ModelError(
        f"{name} is random, so what the model omits joins the error, and the variance has no such formula",
        hint=f'Add the omitted terms to the model. If {name} is in fact exogenous, pass given="{name} is fixed".',
    )


def _true_mean_in_words(under: Form | None) -> tuple[str, ...]:
    return () if under is None else (f"the true mean is {printing.text(under.mean)}",)


def require_fixed(moments: Moments) -> None:
    fixed = (*moments.multipliers, moments.method.weights or tree.ONE)
    regressors.require_fixed(moments.form, {printing.text(term): term for term in fixed}, moments.response)


def _in_letters_of(moments: Moments, *estimators: Estimator) -> list[Estimator]:
    own = estimators[0].solution
    solution = own if moments == own.moments else Solution(moments)
    return [replace(each, solution=solution) for each in estimators]


def weight_of(estimator: Estimator) -> dict[str, sympy.Expr]:
    """The weight of y_i, as a constant under '' and a multiple of each letter, or of its deviation from its mean."""
    moments, formulas = estimator.solution.moments, estimator.solution.formulas
    whole = sympy.Add(*(weight * formulas[name] for name, weight in estimator.contrast))
    letters = filter(None, map(moments.letter_of, moments.multipliers))
    found = {"": whole.diff(moments.mean(moments.y)) / moments.raw("")}
    found |= {a: whole.diff(sum_with(moments, a, moments.y)) for a in letters}
    return {key: factored for key, value in found.items() if (factored := sympy.factor(value)) != 0}


def part_of(moments: Moments, letter: str) -> Node:
    """A letter's part in a weight: x_i, or its deviation from its mean."""
    if not letter:
        return tree.ONE
    is_centred = moments.intercept and moments.mean(letter) not in moments.zero_means
    return moments.deviation(letter) if is_centred else tree.Name(f"{letter}_i")


def combination(estimator: Estimator, multiples: Mapping[str, sympy.Expr], part: Callable[[str], Node]) -> Node:
    """The formula of a weight, with something else in place of each of its parts."""
    terms = []
    for letter, multiple in multiples.items():
        top, bottom = sympy.fraction(multiple)
        sign, size = (-1, -top) if top.could_extract_minus_sign() and not top.is_Add else (1, top)
        value = part(letter)
        factors = [*([] if size == 1 else [_node(estimator, size)]), *([] if value == tree.ONE else [value])]
        term = tree.multiplied(factors)
        term = term if bottom == 1 else tree.Quotient(term, _node(estimator, bottom))
        terms.append(term if sign > 0 else tree.Negative(term))
    return tree.summed(terms)


def _node(estimator: Estimator, expr: sympy.Expr) -> Node:
    places = sorted(symbol.name for _, weight in estimator.contrast for symbol in weight.free_symbols)
    return estimator.solution.moments.node(expr, tuple(places))


def _times(coefficient: sympy.Expr, factor: Node) -> Node:
    is_negative = coefficient.could_extract_minus_sign()
    size = written(-coefficient if is_negative else coefficient)
    product = size if factor == tree.ONE else scaled(size, factor)
    return tree.Negative(product) if is_negative else product


def _observed(moments: Moments, term: Node) -> Node:
    return tree.Name(f"{letter}_i") if (letter := moments.letter_of(term)) else tree.ONE


def _true_mean(true: Truth) -> Node:
    return tree.summed([_times(coefficient, _observed(true.moments, term)) for term, coefficient in true.parts])


def _opening(true: Truth, weights: Mapping[str, Estimator]) -> list[Step]:
    """The model, and each estimator as a weighted sum. What a fixed letter stands for is only noted."""
    moments = true.moments
    response, mean = tree.Name(f"{moments.y}_i"), _true_mean(true)
    defined = [step for step in moments.definitions() if step.left and step.left != response]
    steps = [step for step in defined if _is_part_of_the_model(step, mean)]
    note = ", ".join(
        f"{printing.text(step.left)} is {printing.text(step.right)}"
        for step in defined
        if step.left and step not in steps
    )
    steps.append(Step(Rule.DEFINE, tree.Sum((*tree.terms_of(mean), tree.Name(moments.error))), response))
    for letter, estimator in weights.items():
        weight = tree.Name(f"{letter}_i")
        formula = combination(estimator, weight_of(estimator), lambda a: moments.weighted(part_of(moments, a)))
        steps.append(Step(Rule.DEFINE, formula, weight, note=note))
        total = samples.total(tree.Product((weight, response)))
        steps.append(Step(Rule.DEFINE, _shifted_sum(total, estimator), estimator.label))
    return steps


def _is_part_of_the_model(definition: Step, mean: Node) -> bool:
    """Not so x_i = educ_i, as a reader takes x to be fixed, and knows nothing of educ."""
    (letter,) = tree.names(definition.left or tree.ZERO)
    fixed = letters.PREDICTORS | letters.USUALLY_FIXED
    hides_it = letters.stem(letter) in fixed and not fixed.issuperset(map(letters.stem, tree.names(definition.right)))
    return letter in tree.names(mean) and not hides_it


def _shifted_sum(total: Node, estimator: Estimator) -> Node:
    """The fixed part goes first, where it cannot be taken for a part of the sum."""
    return (
        total
        if estimator.shift == 0
        else tree.Sum((*tree.terms_of(from_sympy(estimator.shift)), *tree.terms_of(total)))
    )


def _sum_of(factors: Sequence[Node], last: Node) -> Node:
    """The sum of the product of one or two factors and a last one, which may be a fraction."""
    is_square = len(factors) == 2 and factors[0] == factors[1] != tree.ONE
    own = [tree.Power(factors[0], tree.TWO)] if is_square else list(factors)
    top, bottom = last.children if isinstance(last, tree.Quotient) else (last, tree.ONE)
    body = scaled(tree.ONE, *(each for each in (*own, top) if each != tree.ONE))
    return samples.total(body if bottom == tree.ONE else tree.Quotient(body, bottom))


def _weighted(weights: Sequence[str], last: Node = tree.ONE) -> Node:
    return _sum_of([tree.Name(f"{letter}_i") for letter in weights], last)


def _letters(moments: Moments) -> list[str]:
    """Two names for the weights."""
    taken = (*moments.columns, moments.weight)
    unused = [letter for letter in moments.form.unused_letters("ckawdfp") if letter not in taken]
    return [*unused, moments.form.unused("cc"), moments.form.unused("kk")][:2]


def expectation(estimator: Estimator, under: Form | None = None, given: object = None) -> SamplingMoment:
    true, label = truth(estimator.solution.moments, under), tree.Call("E", (estimator.label,))
    method = true.moments.method
    errors = error_variance(true.form, method, given, for_the_mean=True)
    assumptions = assumptions_of_mean(method, errors)
    require_fixed(true.moments)
    (estimator,) = _in_letters_of(true.moments, estimator)
    derive = _mean_in_matrices if true.moments.is_large else _mean_in_sums
    steps, in_sympy = derive(estimator, true, label)
    return SamplingMoment(
        steps,
        estimator.unit,
        estimator.form,
        is_reading=estimator.is_reading,
        in_sympy=in_sympy,
        assumptions=(*assumptions, *_true_mean_in_words(under), *estimator.assumptions),
        estimators=(estimator,),
        label=label,
        truth=true,
        errors=errors,
    )


def _mean_in_matrices(estimator: Estimator, true: Truth, label: Node) -> tuple[tuple[Step, ...], sympy.Expr | None]:
    moments, model = true.moments, true.moments.in_matrices
    beta, gamma = true.coefficients(tuple(dict(moments.linear).values())), true.coefficients(moments.omitted)
    note, others = "", {"beta": beta}
    if moments.omitted:
        listed = ", ".join(printing.text(written(each)) for each in gamma)
        note = f"{matrices.described(model.names['U'], moments.omitted)}, and {model.names['gamma']} holds {listed}"
        others |= {"gamma": gamma, "U": sympy.MatrixSymbol(model.names["U"], matrices.n, len(gamma))}
    steps, terms = model.expectation(("X beta", *["U gamma"] * bool(moments.omitted)), note)
    by_name = dict(zip(dict(moments.linear), beta, strict=True))
    target = sympy.Add(*(by_name[name] * weight for name, weight in estimator.contrast)) if "beta" in terms else 0
    target, biased = target + estimator.shift, [term for term in terms if term != "beta"]
    known = tree.terms_of(written(target)) if target != 0 else ()
    answer = tree.summed([*known, *(model.node(f"u^T {term}") for term in biased)])
    total = sympy.Add(target, *(estimator.entry(model.expr(term, **others)) for term in biased))
    return (*steps, Step(Rule.DEFINE, answer, label, note=estimator.meaning("u"))), total if biased else None


def _mean_in_sums(estimator: Estimator, true: Truth, label: Node) -> tuple[tuple[Step, ...], None]:
    moments = true.moments
    letter, multiples = _letters(moments)[0], weight_of(estimator)
    sums = [(b, *_sum_of_weights(estimator, multiples, letter, moments.letter_of(term))) for term, b in true.parts]
    total = sympy.Add(estimator.shift, *(b * value for b, _, value in sums))
    order = [symbol.name for b, _, _ in sums for symbol in sorted(b.free_symbols, key=str)]
    by_sums = [_times(b, own[0].left or tree.ZERO) for b, own, _ in sums]
    by_values = [_times(b, tree.Group(own[-1].right)) for b, own, _ in sums]
    of_responses = _weighted([letter], tree.Call("E", (tree.Name(f"{moments.y}_i"),)))
    steps = [
        Step(Rule.FORMULA, _shifted_sum(of_responses, estimator), label, note=FIXED),
        Step(
            Rule.SUBSTITUTE, _shifted_sum(_weighted([letter], tree.Group(_true_mean(true))), estimator), note=MEAN_ZERO
        ),
        Step(Rule.COLLECT, _shifted_sum(tree.summed(by_sums), estimator)),
        Step(Rule.SUBSTITUTE, _shifted_sum(tree.summed(by_values), estimator)),
        Step(Rule.COLLECT, moments.node(total, tuple(order))),
    ]
    facts = [step for _, own, _ in sums for step in own]
    return moments.with_statistics((*_opening(true, {letter: estimator}), *facts, *steps)), None


def _sum_of_weights(
    estimator: Estimator, multiples: Mapping[str, sympy.Expr], letter: str, term: str
) -> tuple[tuple[Step, ...], sympy.Expr]:
    """The working and the value of what multiplies a coefficient: Σc_i for the intercept, and Σc_i x_i for a slope."""
    moments = estimator.solution.moments
    observed = tree.Name(f"{term}_i") if term else tree.ONE

    def worked_out(part: str) -> Node:
        value = sum_with(moments, part, term)
        return tree.Group(tree.ZERO) if value == 0 else moments.node(value)

    value = sympy.factor(sympy.Add(*(own * sum_with(moments, part, term) for part, own in multiples.items())))
    written_out = combination(estimator, multiples, lambda part: moments.total(part_of(moments, part), observed))
    first = Step(Rule.FORMULA, written_out, _weighted([letter], observed))
    is_plain = all(sum_with(moments, part, term) == 0 for part in multiples)
    sums = [] if is_plain else [Step(Rule.SUBSTITUTE, combination(estimator, multiples, worked_out))]
    return extended([first], *sums, Step(Rule.COLLECT, _node(estimator, value))), value


def sum_with(moments: Moments, part: str, term: str) -> sympy.Expr:
    """The sum of a part of a weight times a term. Deviations from a mean add up to zero."""
    if not moments.intercept:
        return moments.raw(part + term)
    if not part:
        return moments.raw("") * (moments.zero_means.get(moments.mean(term), moments.mean(term)) if term else 1)
    return moments.centred(part + term) if term else sympy.S.Zero


def products_of(first: Estimator, second: Estimator) -> tuple[sympy.Expr, sympy.Expr]:
    """Σ c_i k_i/w_i for two estimators' weights, as the part of the constant and that of the terms."""
    moments, own = first.solution.moments, weight_of(first)
    other = own if first.contrast == second.contrast else weight_of(second)
    varying = (own[a] * other[b] * sum_with(moments, a, b) for a in own if a for b in other if b)
    return sympy.factor(moments.raw("") * own.get("", 0) * other.get("", 0)), sympy.factor(sympy.Add(*varying))


def covariance(first: Estimator, second: Estimator, under: Form | None = None, given: object = None) -> SamplingMoment:
    true, method = truth(first.solution.moments, under), first.solution.moments.method
    errors = error_variance(true.form, method, given)
    if true.moments.omitted and not has_moments(method, errors):
        raise omitted_with_instruments(method)
    stated = [name for name in tree.names(errors.variance, errors.covariance) if not indices.has_index(name, "i")]
    moments = true.moments.avoiding(*errors.columns, *stated)
    true = replace(true, moments=moments)
    require_fixed(moments)
    first, second = _in_letters_of(moments, first, second)
    is_variance, is_exact = first.contrast == second.contrast, has_moments(method, errors)
    if first.label == second.label and not is_variance:
        second = replace(second, label=tree.Name(names.with_subscript(tree.names(second.label)[0], "2")))
    head = ("Var" if is_exact else "Avar") if is_variance else "Cov" if is_exact else "Acov"
    label = tree.Call(head, (first.label,) if is_variance else (first.label, second.label))
    is_in_matrices = first.solution.moments.is_large or errors.matrix is not None
    derive = _variance_in_matrices if is_in_matrices else _variance_in_sums
    steps, in_sympy = derive(first, second, true, errors, label)
    return SamplingMoment(
        steps,
        None if first.unit is None or second.unit is None else first.unit * second.unit,
        first.form,
        in_sympy=in_sympy,
        assumptions=(*assumptions_of_variance(method, errors), *_true_mean_in_words(under), *first.assumptions),
        estimators=(first, second),
        label=label,
        truth=true,
        errors=errors,
    )


def _variance_in_matrices(
    first: Estimator, second: Estimator, true: Truth, errors: ErrorVariance, label: Node
) -> tuple[tuple[Step, ...], sympy.Expr]:
    model = true.moments.in_matrices
    variance = model.variance(errors, is_exact=has_moments(model.method, errors))
    other, note = "u", first.meaning("u")
    if first.contrast != second.contrast:
        other, note = "v", f"{note}, and {second.meaning('v')}"
    answer = scaled(variance.scale, model.node("u^T"), variance.matrix, model.node(other))
    total = to_sympy(variance.scale) * first.entry(variance.in_sympy, second)
    return (*variance.steps, Step(Rule.DEFINE, answer, label, note=note)), total


def _variance_in_sums(
    first: Estimator, second: Estimator, true: Truth, errors: ErrorVariance, label: Node
) -> tuple[tuple[Step, ...], None]:
    """Errors with a common covariance are independent ones of less variance, plus one that they all share."""
    moments = true.moments
    pair = _letters(moments)[:1] * 2 if first.contrast == second.contrast else _letters(moments)
    shared = to_sympy(errors.covariance)
    own = replace(errors, variance=written(sympy.factor_terms(to_sympy(errors.variance) - shared)))
    constant, varying = own.relative_to(moments.method.weights)
    weight = sympy.Symbol(f"{moments.weight}_i") if moments.weight else sympy.S.One
    if varying == 1:
        errors = replace(errors, variance=written(constant / weight + shared))
        by_weights = [scaled(written(constant), _weighted(pair, written(1 / weight)))]
        result = [_closed_form(first, second, constant)]
    else:
        constant, varying = own.relative_to(None)
        by_weights = [scaled(written(constant), _weighted(pair, written(varying)))]
        result = [_sandwich(first, second, constant, varying)]
    if shared != 0:
        totals = [tree.Group(_weighted([letter])) for letter in pair]
        both = [tree.Power(totals[0], tree.TWO)] if totals[0] == totals[1] else totals
        by_weights.insert(0, _times(shared, tree.multiplied(both)))
        sums = (sum(k * sum_with(moments, a, "") for a, k in weight_of(each).items()) for each in (first, second))
        if (common := sympy.factor(shared * sympy.Mul(*sums))) != 0:
            result.insert(0, _node(first, common))
    *_, last = errors.assumptions
    if not has_moments(moments.method, errors):
        steps = [Step(Rule.FORMULA, tree.summed(by_weights), label, note=IN_LARGE_SAMPLES)]
    elif shared != 0:
        steps = [Step(Rule.FORMULA, tree.summed(by_weights), label, note=FIXED)]
    else:
        of_responses = _weighted(pair, tree.Call("Var", (tree.Name(f"{moments.y}_i"),)))
        steps = [
            Step(Rule.FORMULA, of_responses, label, note=error_variances.INDEPENDENT),
            Step(Rule.SUBSTITUTE, tree.summed(by_weights), note=last),
        ]
    opening = _opening(true, dict(zip(pair, (first, second), strict=True)))
    working = extended([*opening, *_stated(moments, errors), *steps], Step(Rule.COLLECT, tree.summed(result)))
    return moments.with_statistics(working), None


def _stated(moments: Moments, errors: ErrorVariance) -> list[Step]:
    """What is assumed of the errors, unless it is the usual."""
    error = tree.Name(moments.error)
    other = tree.Name(indices.renamed(error.id, "i", "l" if "i" in moments.form.names_in_use else "j"))
    steps = [] if errors.is_classical else [Step(Rule.DEFINE, errors.variance, tree.Call("Var", (error,)))]
    if errors.covariance != tree.ZERO:
        steps.append(Step(Rule.DEFINE, errors.covariance, tree.Call("Cov", (error, other)), note="for any two errors"))
    return steps


def _closed_form(first: Estimator, second: Estimator, scale: sympy.Expr) -> Node:
    parts = [part for part in products_of(first, second) if part != 0]
    if len(parts) < 2:
        return _node(first, scale * sympy.Add(*parts))
    return scaled(written(scale), tree.Group(tree.summed([_node(first, part) for part in parts])))


def _sandwich(first: Estimator, second: Estimator, scale: sympy.Expr, varying: sympy.Expr) -> Node:
    """The sum of c_i k_i Var(ε_i). A denominator that all parts of a weight share stands outside it."""
    moments, factors = first.solution.moments, []
    for estimator in (first, second):
        multiples = weight_of(estimator)
        denominators = {sympy.denom(each) for each in multiples.values()}
        common = denominators.pop() if len(denominators) == 1 else sympy.S.One
        outside = next(iter(multiples.values())) if len(multiples) == 1 else 1 / common
        inside = {letter: own / outside for letter, own in multiples.items()}
        factors.append(combination(estimator, inside, lambda letter: part_of(moments, letter)))
        scale *= outside
    weight = sympy.Symbol(f"{moments.weight}_i") if moments.weight else sympy.S.One
    total = _sum_of(factors, written(weight**2 * varying))
    return combination(first, {"": scale}, lambda _: total if sympy.denom(scale) == 1 else tree.Group(total))
