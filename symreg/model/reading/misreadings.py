"""Refuse the ways of writing a model that would otherwise be read as something that was not meant."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping

from symreg.errors import NotationError, UnitError
from symreg.model.form import Form
from symreg.model.reading import doubtful_names, joined_names
from symreg.model.reading.record import Reading
from symreg.model.reading.variable_labels import Labels
from symreg.notation import names, tree
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node
from symreg.units import Unit

_OF_ANGLES = ("sin", "cos", "tan")


def joined_words(form: Form) -> frozenset[str]:
    """The predictors that must be quoted when the model is printed, or else it would be refused as ambiguous."""
    printed = Labels(form.mean, frozenset(form.predictors), gap=lambda *_: " ")
    powers = _lost_superscripts({name: name for name in form.predictors})
    roles = (doubt.name for doubt in doubtful_names.of_predictors(form))
    return printed.doubtful().union(_run_together(form), powers, roles)


def _run_together(form: Form) -> dict[str, str]:
    """The predictors that may be two names run together, each with that other reading."""
    found = joined_names.with_coefficients(form)
    predictors = set(form.predictors)
    bare = {name for term in tree.terms_of(form.mean) if _has_no_coefficient(term, form) for name in tree.names(term)}
    for name in form.predictors:
        if len(name) == 2 and name.isalpha() and (name in bare or set(name) & predictors):
            found[name] = " ".join(name)
        for function in FUNCTIONS:
            if name.startswith(function) and name[len(function) :] in predictors:
                found[name] = f"{function}({name[len(function) :]})"
        for sign in re.finditer("[xX]", name):
            first, second = name[: sign.start()], name[sign.end() :]
            is_led_by_times = not first and re.fullmatch(r"x[A-Z][a-z]+|x[xA-Z]\d+", name)
            if {first, second} <= predictors or is_led_by_times:
                found[name] = f"{first or '...'}*{second}"  # AgexSex, and the ends of 2xAge and X1xX2
    return found


def _lost_superscripts(written: Mapping[str, str]) -> dict[str, str]:
    """The names that are written as another with a digit after it, as x2 beside x, each with that power.

    Not those in a numbered run: x2 beside x1, or x12 beside x1 and x7.
    """
    texts = set(written.values())
    bases = texts if len(texts) > 1 else {"x"}  # a lone x2 has no run of predictors to be the second of
    suspects = {name: text for name, text in written.items() if text[:-1] in bases and text[-1] in "23456789"}
    others = texts - set(suspects.values())

    def is_in_run(text: str) -> bool:
        stem = text.rstrip("0123456789")
        numbers = [other.removeprefix(stem) for other in others]
        is_numbered_too = stem != text[:-1]
        return text[:-1] + "1" in texts or (is_numbered_too and any(n.isdecimal() and int(n) > 4 for n in numbers))

    return {name: f"{text[:-1]}^{text[-1]}" for name, text in suspects.items() if not is_in_run(text)}


def _doubtful_constants(node: Node, form: Form) -> Iterator[Node]:
    """Each π or e that is in a term with no predictor or beside a coefficient, where a variable is the likelier."""
    for term in tree.terms_of(node):
        factors = tree.factors_of(tree.unsigned(term)[1])
        constants = [factor for factor in factors if _may_be_variable(factor, form)]
        others = [factor for factor in factors if factor not in constants]
        if constants:
            has_coefficient = any(isinstance(factor, tree.Name) and factor.id in form.free for factor in others)
            is_power_of_e = any(tree.Constant("e") in factor.children for factor in constants)
            if not set(tree.names(*others)) & set(form.predictors) or (has_coefficient and not is_power_of_e):
                yield from constants
        for factor in others:
            yield from _in_inner_sums(factor, form)


def _in_inner_sums(node: Node, form: Form) -> Iterator[Node]:
    if isinstance(node, tree.Sum):
        yield from _doubtful_constants(node, form)
    elif not (isinstance(node, tree.Function) and node.name in _OF_ANGLES):
        for child in node.children:
            yield from _in_inner_sums(child, form)


def _may_be_variable(factor: Node, form: Form) -> bool:
    match tree.bare(factor):
        case tree.Constant("pi"):
            return True
        case tree.Name(name):  # π_t, but not the coefficients π_0 and π_1
            own = names.parts(name)
            return own.stem == "pi" and name in form.coefficients and own.subscript[:1] in ("t", "i")
        case tree.Power(tree.Constant("e"), exponent):
            return not tree.names(exponent)
        case tree.Power(inner) | tree.Function(_, (inner,)):
            return _may_be_variable(inner, form) and getattr(factor, "name", "") not in _OF_ANGLES
    return False


def _has_no_coefficient(term: Node, form: Form) -> bool:
    factors = tree.factors_of(tree.unsigned(term)[1])
    return (
        len(factors) == 1
        and not set(tree.names(term)) & set(form.free)
        and isinstance(factors[0], tree.Name | tree.Power)
    )


def require_no_label(reading: Reading) -> None:
    """Refuse what may be the label of one variable, such as 'heart rate', on either side."""
    form = reading.form
    variables = frozenset(tree.names(form.equation.mean)) - set(form.coefficients)
    Labels(reading.right, variables, reading.declared).require_plain()
    if reading.left is not None and form.equation.response is not None:
        Labels(reading.left, frozenset(form.measured), reading.declared).require_plain()


def require_no_joined_names(reading: Reading) -> None:
    """Refuse a name that may be two, such as xz beside x."""
    for name, other in _run_together(reading.form).items():
        place = reading.places.get(name)
        if reading.is_undeclared_predictor(name) and place and place.text == name:
            hint = f"Write `{name}` for one name. Otherwise write {other}, and list any unusual coefficients=[...]."
            raise NotationError(f"{name} could be one name, or {other}", place, hint)


def require_no_lost_superscript(reading: Reading) -> None:
    """Refuse a name that may be a power, such as x2 beside x."""
    places = reading.places
    written = {name: places[name].text for name in reading.form.predictors if name in places}
    for name, power in _lost_superscripts(written).items():
        if name not in reading.declared:
            own = name if name != written[name] else f"`{name}`"
            hint = f"Write {power} for the power, or {own} for another predictor."
            raise NotationError(f"{written[name]} could be a power that has lost its superscript", places[name], hint)


def require_plain_coefficients(reading: Reading) -> None:
    """Unless the coefficients are listed, refuse y(t) = k x, an ε among the coefficients, and y = w0 + w1 x."""
    if reading.listed is not None:
        return
    form, places = reading.form, reading.places
    arguments = form.equation.parameters
    unusual = [name for name in form.free if not names.looks_like_coefficient(name)]
    is_function = form.equation.response is None and bool(arguments)
    if is_function and unusual and set(arguments).isdisjoint(tree.names(reading.right)):
        raise NotationError(
            f"this could be a response, or a function of {arguments[0]} with the coefficient {unusual[0]}",
            form.equation.left.span,
            "Write the response as one name, in backticks if need be, or list coefficients=[...].",
        )
    if "epsilon" in form.coefficients and len(form.coefficients) > 1:
        hint = "Add the error as the last term, leave it out, or list it in coefficients=[...]."
        raise NotationError("ε could be the error or a coefficient", places.get("epsilon"), hint)
    lone = [term.id for term in tree.terms_of(reading.right) if isinstance(term, tree.Name)]
    zeroth = [name for name in lone if names.parts(name).subscript == "0" and name in form.predictors]
    if zeroth and not form.free and zeroth[0] not in reading.declared:
        hint = "Only Greek letters and a, b and c are coefficients by default. List others in coefficients=[...]."
        raise NotationError(f"{zeroth[0]} could be a coefficient or a predictor", places.get(zeroth[0]), hint)


def require_plain_constants(reading: Reading) -> None:
    """Refuse a π or an e that may be a variable. In a fit, that needs a column of its name."""
    if reading.is_for_fit and reading.with_data.isdisjoint(("pi", "e")):
        return
    for constant in _doubtful_constants(reading.right, reading.form):
        if isinstance(constant, tree.Name) and reading.listed is not None:
            continue
        hint = "For a variable, write it in backticks, as `pi` or `e`. For a constant, write its value or exp(...)."
        raise NotationError("this could be a variable or a constant", constant.span, hint)


def in_units(form: Form) -> Form:
    """A formula works on the numbers in its variables' units, so it must not add metres to centimetres."""
    if not (units := form.units):
        return form
    fixed = [term for term in tree.terms_of(form.equation.mean) if not set(tree.names(term)) & set(form.coefficients)]
    response = form.equation.response or tree.Name(form.outcome)
    for part in (tree.Sum((response, *fixed)), *tree.walk(response), *tree.walk(form.equation.mean)):
        inside = [tree.unsigned(child)[1] for child in part.children]
        known = [(child.id, units[child.id]) for child in inside if isinstance(child, tree.Name) and child.id in units]
        for (first, own), (second, other) in itertools.combinations(known, 2) if isinstance(part, tree.Sum) else ():
            if own != other and own.converts_to(other) and not own.is_dimensionless:
                raise UnitError(f"the model adds {first} in {own} and {second} in {other}", hint="Give them one unit.")
        is_angle = isinstance(part, tree.Function) and part.name in _OF_ANGLES
        if is_angle and any(unit == Unit("degrees") for _, unit in known):
            hint = f"Write the angle as pi*{known[0][0]}/180."
            raise UnitError(f"{known[0][0]} is in degrees, but sines and cosines take radians", hint=hint)
    return form
