"""What a definition or a condition says of other names than the one that it is about."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from symreg.algebra import operators, samples
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import ANY_NAME, Assumption, Property, Source, family
from symreg.algebra.matrices import roles
from symreg.notation import names, tree
from symreg.notation.tree import Node

_HARMLESS = (
    Property.ERROR,
    Property.NORMAL,
    Property.SAMPLE,
    Property.IDENTICAL,
    Property.INDEPENDENT,
    Property.UNEQUAL,
    Property.RANDOM,
    Property.VECTOR,
    Property.EXOGENOUS,
)


def of_definition(label: Node, formula: Node, source: Source) -> Iterator[Assumption]:
    """x̄ = 0, σ_XY = 0 and P(X = 1) = p constrain x, X and Y. A recursion, or a formula for ε, makes it unusual."""
    if source is not Source.PROSE and (implicit := _implicit(tree.bare(label), formula)):
        yield Assumption("", source, Property.IMPLICIT, implicit)
    if isinstance(label, tree.Name) and source is Source.PROSE and (tree.rational(formula) or 0) < 0:
        yield Assumption("", source, Property.NUMBER, (label.id,))  # so that it is not taken to be positive
    label = tree.bare(label.base if isinstance(label, tree.Power) else label)
    if isinstance(label, tree.Name):
        is_recursive = _is_recursion(label, formula)
        if is_recursive or letters.letter(label.id) == letters.ERROR:
            yield Assumption("", source, Property.UNUSUAL, (family(label.id),))
            yield Assumption("", source, Property.RANDOM, (family(label.id),))
        if is_recursive:
            yield Assumption("", source, Property.CONSTRAINED, (family(label.id),))
    is_value = not (tree.contains(formula, tree.Series) or operators.has_moments(formula))
    if source is not Source.PROSE and is_value and (own := _measured(label, formula)):
        yield Assumption("", source, Property.CONSTRAINED, own)


def _is_recursion(label: tree.Name, formula: Node) -> bool:
    """Whether one observation is defined by another, as in y_t = a y_{t-1}. A group's mean is no observation."""
    if not operators.indices_in(label.id) or any(map(letters.is_mean, tree.names(label, formula))):
        return False
    return any(name != label.id and family(name) == family(label.id) for name in tree.names(formula))


def _implicit(label: Node, formula: Node) -> tuple[str, ...]:
    """The r of r² = 0.64, the x̄ of x_1 = 3, and every other observation of y_t = a + bt."""
    if not isinstance(label, tree.Name):
        return tree.names(label) if isinstance(label, tree.Power | tree.Function) else ()
    if names.parts(label.id).subscript.isdecimal():
        return (names.with_accent(letters.letter(label.id), "bar"),)
    return (label.id,) if tree.names(formula) else ()


def _measured(label: Node, formula: Node) -> tuple[str, ...]:
    """The variables of which a label is a statistic."""
    if isinstance(label, tree.Call) and not operators.moment_of(label):
        is_function = not set(tree.names(label)).isdisjoint(tree.names(formula))
        return () if is_function else tree.names(*label.arguments)
    if not isinstance(label, tree.Name):
        return ()
    own = names.parts(label.id)
    if label.id == letters.CORRELATION:
        return (ANY_NAME,)
    if (
        own.stem in letters.MOMENT_NAMES
        and own.subscript.replace(",", "").isalpha()
        and not operators.indices_in(label.id)
    ):
        return tuple(spelled for letter in own.subscript.replace(",", "") for spelled in (letter, letter.swapcase()))
    return samples.centred_letters(label.id) or ((family(label.id),) if letters.is_mean(label.id) else ())


def of_condition(relation: Node) -> Iterator[Assumption]:
    """xᵀy = 0 constrains the x_i and the y_i too, and x_i² = x_i every observation."""
    is_equation = getattr(relation, "relations", ()) == ("=",)
    is_of_each = is_equation and any(map(operators.indices_in, tree.names(relation)))
    if (is_of_each or tree.contains(relation, tree.Transpose, tree.Series)) and not operators.has_moments(relation):
        data = (name for name in tree.names(relation) if letters.stem(name) in (*letters.SUMMED, letters.ERROR))
        own = tuple(family(name) for name in data if name[0].islower() or operators.indices_in(name))
        yield from [Assumption.implied(Property.CONSTRAINED, *own)] * bool(own)


def of_variances(assumptions: Iterable[Assumption], matrices: Set[str]) -> Iterator[Assumption]:
    """The Ω of Var(ε) = σ²Ω, and the W of Var(ε) = σ²W⁻¹, are symmetric."""
    for relation in (own for each in assumptions if each.is_about_moments for own in each.relations):
        moment, value = map(tree.bare, relation.children[:2])
        is_variance = operators.moment_of(moment) is operators.Moment.VARIANCE
        factors = [tree.bare(own) for own in tree.factors_of(value) if not matrices.isdisjoint(tree.names(own))]
        if is_variance and getattr(relation, "relations", ()) == ("=",) and len(factors) == 1:
            matrix = (
                factors[0].base if isinstance(factors[0], tree.Power) and roles.is_inverse(factors[0]) else factors[0]
            )
            if isinstance(matrix, tree.Name) and roles.is_capital(matrix.id) and not roles.is_identity(matrix.id):
                yield Assumption.that(tree.Comparison((tree.Transpose(matrix), matrix), ("=",)), Source.IMPLIED)


def may_shift_the_mean(error: str, assumptions: Iterable[Assumption]) -> bool:
    """Whether something is said of a model's error by which its mean, given the predictors, need not be 0."""
    for each in assumptions:
        if letters.letter(error) not in map(letters.letter, (*each.names, *tree.names(*each.relations))):
            continue
        moments = operators.moments_in(*each.relations)
        is_of_spread = bool(moments) and all(
            operators.moment_of(call) is not operators.Moment.MEAN
            and len(set(map(letters.letter, tree.names(*call.arguments)))) == 1
            for call in moments
        )
        is_weaker = any(not call.given and len(set(map(letters.letter, tree.names(call)))) > 1 for call in moments)
        is_zero = (
            bool(moments)
            and not is_weaker
            and all(
                own.children[1:] == (tree.ZERO,) and getattr(own, "relations", ()) == ("=",) for own in each.relations
            )
        )
        is_serial = each.property is Property.DEPENDENT and len(each.names) == 1
        if not (each.property in _HARMLESS or is_of_spread or is_zero or is_serial):
            return True
    return False
