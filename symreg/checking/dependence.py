"""Whether a formula depends on a variable in a way that the rules for differentiating numbers would miss."""

from __future__ import annotations

from symreg.algebra import letters, roles, samples
from symreg.notation import indices, names, tree
from symreg.notation.tree import Node


def is_hidden(function: Node, variable: str, stand_in: str, *, has_matrices: bool) -> bool:
    """In ``function`` the variable is written as ``stand_in``."""
    function = tree.substitute(function, {stand_in: tree.Name(variable)})
    has_matrices = has_matrices or bool(roles.certain_matrices(function, tree.Name(variable)))
    return _has_other_name(function, variable) or (has_matrices and _needs_matrix_calculus(function, variable))


def _has_other_name(function: Node, variable: str) -> bool:
    """β_1 is one of the β_j in a sum, and x_i is a part of x̄."""
    own, present = names.parts(variable), tree.names(function)
    accents = set(own.accents) - {"bm"}

    def is_alike(name: str) -> bool:
        return names.parts(name).stem == own.stem and set(names.parts(name).accents) - {"bm"} == accents

    for part in tree.walk(function):
        if isinstance(part, tree.Series) and part.index:
            lower = tree.whole_number(part.lower)
            is_outside = own.subscript.isdecimal() and lower is not None and int(own.subscript) < lower
            terms = [name for name in tree.names(part.body) if is_alike(name) and part.index in indices.pieces(name)]
            if terms and not is_outside and (own.subscript or variable not in present):
                return True
    if own.subscript not in ("", "0") and any(
        (letters.is_mean(name) and names.parts(name).stem == own.stem and name != variable)
        or own.stem in (samples.centred_letters(name) or ())
        for name in present
    ):
        return True
    alike = [name for name in present if is_alike(name)]
    has_index = any(set(indices.pieces(name)) & set("ijkl") for name in (variable, *alike))
    return bool(alike) and variable not in present and has_index


def _needs_matrix_calculus(function: Node, variable: str) -> bool:
    """A gradient may be a row or a column, and the chain rule needs factors that commute."""
    if not roles.is_number(variable) or variable in roles.certain_matrices(function, tree.Name(variable)):
        return True
    inner = (
        tree.names(part) for part in tree.walk(function) if isinstance(part, tree.Power) or roles.is_determinant(part)
    )
    return any(variable in own and any(map(roles.is_capital, own)) for own in inner)
