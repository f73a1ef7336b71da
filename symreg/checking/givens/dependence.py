"""Whether a formula depends on a variable in a way that the rules for differentiating numbers would miss."""

from __future__ import annotations

from symreg.algebra import samples
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import Property
from symreg.algebra.matrices import roles
from symreg.checking.givens.context import Context
from symreg.notation import indices, names, runs, tree
from symreg.notation.tree import Node

_DERIVED = frozenset({"mu", "p", "pi", "eta", "theta", "lambda", "u", "r"})  # from a model, if they have an index


def hides_coefficients(function: Node) -> bool:
    """Whether a sum or a matrix product holds what depends on coefficients without showing it, as ŷ, e and μ_i do."""

    def is_derived(name: str) -> bool:
        is_indexed = letters.stem(name) in _DERIVED and not {"i", "t"}.isdisjoint(indices.pieces(name))
        return is_indexed or letters.letter(name) in (*letters.FITTED, *letters.RESIDUALS, letters.ERROR)

    is_about_data = tree.contains(function, tree.Series, tree.Transpose)
    return is_about_data and any(map(is_derived, tree.names(function)))


def may_vary_with(operand: Node, variables: tuple[str, ...], context: Context) -> bool:
    """Whether a name that the rules would hold constant may not be, as in d(y²)/dx, or in d(pq)/dp where p + q = 1."""
    others = {name for name in tree.names(operand) if name not in variables and not context.find(tree.Name(name))}
    for each in context.assumptions:
        if each.property is Property.IMPLICIT and not others.isdisjoint(each.names):
            known = (own[0].formula for key, own in context.definitions.items() if tree.names(key) == each.names)
            if not set(variables).isdisjoint(tree.names(*known)):
                return True
        for relation in each.relations if not each.is_about_moments else ():
            linked = set(tree.names(relation)) if "=" in getattr(relation, "relations", ()) else set()
            if linked & others and linked.intersection(variables):
                return True
    is_absent = others == set(tree.names(operand)) and not tree.contains(operand, tree.Call, tree.Derivative)
    is_absent &= not any(run.positions(name) for run in runs.runs_in(operand) for name in variables)
    meanings = (found.formula for name in variables if (found := context.find(tree.Name(name))))
    constants = set(filter(_looks_constant, others)).difference(tree.names(*meanings))
    return is_absent and others != constants


def _looks_constant(name: str) -> bool:
    return letters.stem(name) != letters.ERROR and (names.looks_like_coefficient(name) or name in letters.CONSTANTS)


def has_other_name(function: Node, variable: str) -> bool:
    """Whether a variable may be in a function under another name: as a term of a sum, in a statistic, or indexed."""
    present = tree.names(function)
    series = (part for part in tree.walk(function) if isinstance(part, tree.Series))
    if (names.parts(variable).subscript or variable not in present) and any(_sums(part, variable) for part in series):
        return True
    if any(is_statistic_of(name, variable) for name in present):
        return True
    alike = [name for name in present if are_alike(name, variable)]
    has_index = any(set(indices.pieces(name)) & set("ijkl") for name in (variable, *alike))
    return bool(alike) and variable not in present and has_index


def are_alike(name: str, other: str) -> bool:
    """Whether two names differ at most in their subscripts and in bold face."""
    first, second = names.parts(name), names.parts(other)
    return first.stem == second.stem and set(first.accents) - {"bm"} == set(second.accents) - {"bm"}


def _sums(series: tree.Series, variable: str) -> bool:
    """Whether a sum may run over a variable, as Σ β_j from j = 1 does over β_1 but not over β_0."""
    subscript, lower = names.parts(variable).subscript, tree.whole_number(series.lower)
    if not series.index or (subscript.isdecimal() and lower is not None and int(subscript) < lower):
        return False
    return any(are_alike(name, variable) and series.index in indices.pieces(name) for name in tree.names(series.body))


def is_statistic_of(name: str, observation: str) -> bool:
    """Whether a name is a mean or a centred sum that holds an observation, as x̄ and Sxy hold x_i."""
    own = names.parts(observation)
    if own.subscript in ("", "0"):
        return False
    is_its_mean = letters.is_mean(name) and names.parts(name).stem == own.stem and name != observation
    return is_its_mean or own.stem in (samples.centred_letters(name) or ())


def needs_matrix_calculus(function: Node, variable: str, *, has_matrices: bool) -> bool:
    """Whether the variable is a vector or a matrix, or stands in a power or a determinant of one.

    A gradient may be a row or a column, and the chain rule needs factors that commute.
    """
    matrices = roles.certain_matrices(function, tree.Name(variable))
    if not (has_matrices or matrices):
        return False
    if not roles.is_number(variable) or variable in matrices:
        return True
    inner = (
        tree.names(part) for part in tree.walk(function) if isinstance(part, tree.Power) or roles.is_determinant(part)
    )
    return any(variable in own and any(map(roles.is_capital, own)) for own in inner)
