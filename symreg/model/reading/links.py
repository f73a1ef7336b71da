"""Give a form its family, and find the link and the linear predictor in its equation, however that is written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symreg.errors import ModelError, listing
from symreg.model.families import DISTRIBUTIONS, LINKS, Family
from symreg.model.form import Form
from symreg.model.reading.from_sides import form_of_sides
from symreg.notation import equations, indices, names, printing, tree
from symreg.notation.tree import Node

_ETA = tree.Name("eta")
_LETTERS_FOR_MEANS = ("p", "P", "pi", "theta", "mu", "lambda", "m", "eta", "odds", "Odds")
_EXAMPLES = "Write the left side as logit(p), probit(p), log(μ) or E(y), or a formula such as y ~ x with link=."


def with_family(form: Form, family: object, link: object = None, *, is_formula: bool = False) -> Form:
    """The form with a family. A formula takes the canonical link unless ``link`` names one; an equation shows its own.

    ``is_formula`` says that the form was made from an R-style formula, whose error term nobody wrote.
    """
    if family is None:
        if link is not None:
            raise ModelError("a link needs a family", hint=f"Give family= as {listing(DISTRIBUTIONS, 'or')}.")
        return form
    name = _one_of(family, tuple(DISTRIBUTIONS), "the family")
    allowed = DISTRIBUTIONS[name].links
    chosen = None if link is None else _one_of(link, allowed, f"the link of a {name} model")
    if form.transformed is not None and not form.is_median:
        form = form.on_fitted_scale
    if is_formula:
        return _under_link(form, Family(name, chosen or allowed[0], _observed(form, is_whole=True)))
    form = _without_index_on_mean(form)
    if _names_linear_predictor(form):
        form = replace(form, predictors=tuple(each for each in form.predictors if each in tree.names(form.mean)))
        return _under_link(form, Family(name, chosen or allowed[0], _observed(form)))
    if name == "gaussian" and chosen != "log" and _is_observed(form):
        return replace(form, family=Family(name, "identity", _observed(form, is_whole=True)))
    _require_no_error(form, name)
    shown, eta = _link_in(form)
    if shown not in allowed:
        hint = f"A {name} model takes the {listing(allowed, 'or')} link."
        raise ModelError(f"the equation has the {shown} link, which does not suit a {name} response", hint=hint)
    if chosen not in (None, shown):
        raise ModelError(f"the equation has the {shown} link, not the {chosen} link", hint=_EXAMPLES)
    if shown == "identity" and chosen is None and _is_observed(form) and not _is_about_a_mean(form):
        problem = f"the right side could be the mean of {form.outcome}, or its {allowed[0]}"
        raise ModelError(problem, form.equation.left.span, _EXAMPLES)
    return _as_written(form, Family(name, shown, _observed(form)), eta)


def with_evident_family(form: Form, *, is_fitted: bool) -> Form:
    """A model that names no family is binomial if it is for a probability, and Gaussian if it is for least squares."""
    if form.family is not None:
        return form
    equation = form.equation
    if (equation.error is not None or is_fitted) and not form.linked:
        return replace(form, family=Family("gaussian", "identity", _observed(form, is_whole=True)))
    is_of_event = isinstance(equation.left, tree.Call) and equation.left.head in equations.PROBABILITIES
    is_curve = not {"exp", "expit", "Phi"}.isdisjoint(_functions(form.mean)) or tree.Constant("e") in tree.walk(
        form.mean
    )
    may_be_probability = names.parts(form.outcome).stem in ("p", "P", "pi")
    if is_of_event or form.linked in ("the probability", "the odds"):
        return with_family(form, "binomial")
    if is_curve and may_be_probability and _link_in(form)[0] in ("logit", "probit"):
        return with_family(form, "binomial")
    if not (form.linked or is_curve or may_be_probability or form.is_median):
        return with_family(form, "gaussian")
    hint = f"Give family= as {listing(DISTRIBUTIONS, 'or')}."
    raise ModelError("a likelihood needs the response's distribution, which the equation does not show", hint=hint)


def _one_of(given: object, choices: tuple[str, ...], what: str) -> str:
    if not isinstance(given, str) or given.lower() not in choices:
        raise ModelError(f"{what} must be {listing(choices, 'or')}, not {str(given)[:40]!r}")
    return given.lower()


def _is_letter_for_mean(name: str) -> bool:
    return names.parts(name).stem in _LETTERS_FOR_MEANS


def _without_index_on_mean(form: Form) -> Form:
    """λ_i is λ. The reader keeps the index of a Greek letter, which may number the coefficients."""
    equation = form.equation
    plain = indices.without_index(form.outcome, equation.indices | {"i"})
    if equation.response is None or not _is_letter_for_mean(plain) or plain in form.names_in_use:
        return form
    left, response = (
        tree.substitute(each, {form.outcome: tree.Name(plain)}) for each in (equation.left, equation.response)
    )
    units = tuple((plain if name == form.outcome else name, unit) for name, unit in form.given_units)
    return replace(form, equation=replace(equation, left=left, response=response), given_units=units)


def _is_about_a_mean(form: Form) -> bool:
    equation = form.equation
    return equation.left != equation.response or _is_letter_for_mean(form.outcome)


def _is_observed(form: Form) -> bool:
    """Whether the left side can be the response itself, or a transformation of it, such as log(wage)."""
    if form.equation.error is not None:
        return True
    return not _is_letter_for_mean(form.outcome) and not equations.is_expectation(form.equation.left)


def _names_linear_predictor(form: Form) -> bool:
    """Whether the left side is η or g(μ), which leave the link open."""
    equation = form.equation
    is_of_mean = equation.response is None and len(equation.parameters) == 1 and form.outcome == "g"
    is_of_mean = is_of_mean and equation.parameters[0] not in tree.names(equation.mean)
    return equation.error is None and (is_of_mean or (form.outcome == "eta" and len(form.measured) == 1))


def _observed(form: Form, *, is_whole: bool = False) -> Node:
    """The response in each row. It is called y if the equation names only its mean."""
    equation = form.equation
    if equation.response is not None and (is_whole or equations.is_expectation(equation.left)):
        return equation.response
    if equation.observed is not None:
        return equation.observed
    is_named = equation.response is not None and not _is_letter_for_mean(form.outcome)
    return tree.Name(form.outcome if is_named else form.unused("y", "Y"))


def _require_no_error(form: Form, name: str) -> None:
    if form.is_median:
        raise ModelError("a family describes a mean, but this is a model for a median")
    if (error := form.equation.error) is not None:
        problem = f"this {name} model has no error term, as its family says how the response varies around the mean"
        raise ModelError(problem, error.span, f"Leave out + {printing.text(error)}. {_EXAMPLES}")


def _link_in(form: Form) -> tuple[str, Node]:
    """The link g and the linear predictor η for which the equation says that g(mean) = η."""
    mean, right = tree.Name(form.outcome), tree.bare(form.mean)
    is_named = form.equation.response is None or equations.is_expectation(form.equation.left)
    left = mean if is_named else tree.ungrouped(form.equation.response or mean)
    if form.outcome.lower() == "odds":
        left = tree.substitute(left, {form.outcome: tree.Quotient(mean, tree.difference(tree.ONE, mean))})
    match left:
        case tree.Function("log" | "ln", (tree.Quotient(top, tree.Name() as exposure),)) if top == mean:
            return "log", tree.Sum((*tree.terms_of(right), tree.Function("log", (exposure,))))
        case tree.Quotient(top, tree.Name() as exposure) if top == mean:
            left, right = mean, tree.Product((exposure, *tree.factors_of(right)))
    for eta, in_eta in _candidates(right, form, is_whole=left != mean):
        for name, link in LINKS.items():
            if name != "identity" and _says(left, in_eta, form.outcome, link.of_mean(mean), link.inverse(_ETA)):
                return name, eta
    if left == mean:
        return "identity", right
    problem = f"{printing.text(form.equation.left)} is none of the links {listing(LINKS, 'or')}"
    raise ModelError(problem, form.equation.left.span, _EXAMPLES)


def _says(left: Node, right: Node, mean: str, link: Node, inverse: Node) -> bool:
    """Whether left = right holds where the mean is the link's inverse at η."""
    if (left, right) in ((link, _ETA), (tree.Name(mean), inverse)):
        return True
    is_alike = ("Phi" in _functions(inverse)) == bool({"Phi", "probit"} & _functions(left, right))
    is_in_eta = tree.names(left) == (mean,) and tree.names(right) == (_ETA.id,)
    if not (is_alike and is_in_eta):
        return False
    from symreg.algebra.decisions import is_proved  # the prover loads on first use

    return is_proved(tree.substitute(left, {mean: tree.Group(inverse)}), right)


def _functions(*nodes: Node) -> set[str]:
    return {part.name for node in nodes for part in tree.walk(node) if isinstance(part, tree.Function)}


def _argument(node: Node) -> Node | None:
    """What an exponential or a distribution function is taken of."""
    match tree.bare(node):
        case tree.Function("exp" | "expit" | "Phi", (argument,)) | tree.Power(tree.Constant("e"), argument):
            return tree.bare(argument)
    return None


def _negative(node: Node) -> Node:
    """-(a + b) gives a + b, and so does -a - b."""
    if isinstance(node, tree.Negative):
        return tree.bare(node.operand)
    return tree.summed([tree.negated(term) for term in tree.terms_of(node)])


def _candidates(right: Node, form: Form, *, is_whole: bool) -> Iterator[tuple[Node, Node]]:
    """What the linear predictor may be, each with the right side in terms of it."""
    if is_whole:
        yield right, _ETA
    if (logarithm := _logarithm(right, form)) is not None:
        yield logarithm, LINKS["log"].inverse(_ETA)
    if (first := next(filter(None, map(_argument, tree.walk(right))), None)) is None:
        return
    for eta in (first, _negative(first)):
        spellings = {_spelling(eta): _ETA, _spelling(_negative(eta)): tree.Negative(_ETA)}

        def in_eta(node: Node, spellings: dict[frozenset[Node], Node] = spellings) -> Node:
            argument = None if isinstance(node, tree.Group) else _argument(node)
            if argument is None or _spelling(argument) not in spellings:
                return node.map(in_eta)
            return tree.with_children(node, (*node.children[:-1], spellings[_spelling(argument)]))

        yield eta, in_eta(right)


def _spelling(node: Node) -> frozenset[Node]:
    """A sum, whatever its brackets and the order of its terms."""
    node = tree.ungrouped(node)
    return frozenset(tree.terms_of(_negative(node.operand) if isinstance(node, tree.Negative) else node))


def _logarithm(right: Node, form: Form) -> Node | None:
    """The logarithm of a product of exponentials and exposures: η + log(t) for t exp(η). None for anything else."""
    factors = tree.factors_of(right)
    exponents = [
        argument
        for factor in factors
        if (argument := _argument(factor)) is not None and getattr(tree.bare(factor), "name", "exp") == "exp"
    ]
    exposures = [factor for factor in factors if isinstance(factor, tree.Name) and factor.id not in form.free]
    if not exponents or len(exponents) + len(exposures) < len(factors):
        return None
    offsets = (tree.Function("log", (exposure,)) for exposure in exposures)
    return tree.summed([*(term for exponent in exponents for term in tree.terms_of(exponent)), *offsets])


def _under_link(form: Form, family: Family) -> Form:
    """The form's right side, as the linear predictor of a mean that is called p or μ."""
    if family.is_least_squares and form.equation.error is not None:
        return replace(form, family=family)
    mean = form.unused(family.distribution.letter, "pi" if family.name == "binomial" else "lambda")
    left = LINKS[family.link].of_mean(tree.Name(mean))
    units = tuple((mean if tree.Name(name) == family.observed else name, unit) for name, unit in form.given_units)
    equation = replace(form.equation, left=left, response=left, error=None)
    return replace(form, equation=equation, given_units=units, family=family)


def _as_written(form: Form, family: Family, eta: Node) -> Form:
    """The form with its equation on the link's scale: as its own, or else as ``transformed``."""
    equation, link = form.equation, LINKS[family.link]
    if form.outcome.lower() == "odds":
        return _under_link(_with_right_side(form, eta), family)
    mean = tree.Name(form.outcome)
    usual = (link.of_mean(mean), tree.Function("log", (tree.Quotient(mean, tree.difference(tree.ONE, mean)),)))
    response = tree.ungrouped(equation.response or mean)
    if getattr(response, "name", "") == "ln":
        response = replace(response, name="log")  # type: ignore[call-arg]
    if response in usual or (family.link == "identity" and equations.is_expectation(equation.left)):
        return replace(form, family=family)
    linear = _with_right_side(form, eta)
    is_expectation = equations.is_expectation(equation.left)
    left = link.of_mean(equation.left if is_expectation else mean)
    on_link = replace(linear.equation, left=left, response=link.of_mean(mean))
    if response != mean and not is_expectation:
        return replace(linear, equation=on_link, family=family)
    level = replace(equation, mean=link.inverse(on_link.mean)) if form.known else equation
    return replace(linear, equation=level, transformed=on_link, family=family)


def _with_right_side(form: Form, right: Node) -> Form:
    """The form with another right side, whose printed numbers are named as coefficients."""
    read = form_of_sides(tree.Name(form.outcome), right, form.free or None, frozenset(form.predictors))
    return replace(
        form,
        equation=replace(form.equation, mean=read.equation.mean),
        predictors=tuple(dict.fromkeys((*form.predictors, *read.predictors))),
        coefficients=read.coefficients,
        known=read.known,
    )
