"""Write a model out, so that it reads back as itself."""

from __future__ import annotations

from symreg.model.form import Form
from symreg.model.general.form import General
from symreg.model.reading import doubtful_names, misreadings
from symreg.notation import equations, names, printing, tree
from symreg.units import Unit


def equation(form: Form) -> tree.Node:
    error = form.equation.error
    right = tree.Sum((*tree.terms_of(form.mean), error)) if error else form.mean
    return tree.Comparison((form.equation.left, right), ("=",))


def note(form: Form) -> str:
    left = form.equation.left
    if isinstance(left, tree.Call) and left.head == "median":
        return "a median, not a mean, if the errors are symmetric on the transformed scale"
    if form.change is None and form.family is not None and form.linked:
        mean = next(filter(equations.is_expectation, (left, *left.children)), tree.Name(form.outcome))
        is_named = form.family.observed in tree.walk(form.equation.left) or isinstance(mean, tree.Call)
        return f"{printing.text(mean)} is {form.linked}" + f" {printing.text(form.family.mean)}" * (not is_named)
    return form.change.note if form.change else ""


def general_call(general: General, text: str) -> str:
    arguments = [repr(text)]
    if general.form.given_units:
        arguments.append(f"units={ {name: str(unit) for name, unit in general.form.given_units} }")
    if general.form.indicators:
        arguments.append(f"indicators={list(general.form.indicators)}")
    if (family := general.family) is not None:
        arguments.append(f"family={family.name!r}")
        arguments += [f"link={family.link!r}"] * (family.link != family.distribution.links[0])
    return f"Model({', '.join(arguments)})"


def quoted(form: Form) -> frozenset[str]:
    """The predictors that would be taken for a coefficient, a product or the error, unless they are quoted."""
    usual = (n for n in form.predictors if names.looks_like_coefficient(n) or n in ("e", "u"))
    return frozenset([*usual, *misreadings.joined_words(form)])


def own_units(form: Form) -> tuple[tuple[str, Unit], ...]:
    return tuple(item for item in form.given_units if item[0] not in form.dropped)


def _naming_response(form: Form) -> str | None:
    """The equation with logit(P(admit = 1)) for logit(p), where p alone would be read back as a mean of y."""
    family, left = form.family, form.equation.left
    if family is None or not form.linked or family.observed in (tree.Name("y"), *tree.walk(left)):
        return None
    whole = equation(form)
    named = tree.substitute(left, {form.outcome: family.mean})
    return printing.text(tree.with_children(whole, (named, whole.children[1])), quoted(form))


def call(form: Form, text: str) -> str:
    """The call that builds the model from its equation's text."""
    arguments = [repr(_naming_response(form) or text)]
    if form.given_units:
        arguments.append(f"units={ {name: str(unit) for name, unit in own_units(form)} }")
    if not all(map(names.looks_like_coefficient, form.free)) or doubtful_names.of_coefficients(form):
        arguments.append(f"coefficients={list(form.free)}")
    if form.indicators:
        arguments.append(f"indicators={list(form.indicators)}")
    if form.family is not None:
        arguments.append(f"family={form.family.name!r}")
        if form.family.link == "identity" and not form.family.is_least_squares:
            arguments.append("link='identity'")
    return f"Model({', '.join(arguments)})" + (f"  # {note(form)}" if note(form) else "")
