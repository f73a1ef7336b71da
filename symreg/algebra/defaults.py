"""The assumptions that a step's letters suggest, wherever its author has stated nothing else.

A proof is tried without them first, and names those that it needs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from symreg.algebra import letters, moment_facts, operators
from symreg.algebra.assumptions import Assumption, Assumptions, Property, Source, covers, family
from symreg.algebra.moment_facts import Fact
from symreg.algebra.operators import Moment
from symreg.algebra.randomness import is_constant_letter
from symreg.notation import indices, names, printing, tree
from symreg.notation.tree import Node

SIGMA_SQUARED = tree.Power(tree.Name("sigma"), tree.TWO)
_SIGN_FUNCTIONS = ("sqrt", "abs", "max", "min")


def positive(node: Node, source: Source = Source.DEFAULT) -> Assumption:
    return Assumption.that(tree.Comparison((tree.bare(node), tree.ZERO), (">",)), source)


def signs(sides: Sequence[Node], stated: Assumptions) -> list[Assumption]:
    """Sizes, spreads and degrees of freedom are positive. That matters only under a root, between bars and the like."""
    parts = [own for side in sides for part in _sensitive_to_sign(side) for own in _without_limits(part)]
    spreads = (part for part in parts if isinstance(part, tree.Name) and letters.is_positive(part.id))
    found = dict.fromkeys((*spreads, *filter(_counts_freedom, map(tree.ungrouped, parts))))
    free = indices.free_names(tree.Tuple(tuple(sides))) if found else ()
    return [
        positive(own)
        for own in found
        if all(name in free and not _has_own_range(name, stated) for name in tree.names(own))
    ]


def _sensitive_to_sign(node: Node) -> Iterator[Node]:
    match node:
        case tree.Function(name) if name in _SIGN_FUNCTIONS:
            yield node
        case tree.Power(base, exponent) if tree.whole_number(exponent) is None and base != tree.Constant("e"):
            yield base
        case _ if tree.contains(node, tree.Function, tree.Power):
            for child in node.children:
                yield from _sensitive_to_sign(child)


def _without_limits(node: Node) -> Iterator[Node]:
    yield node
    for child in (node.body,) if isinstance(node, tree.Series) else node.children:
        yield from _without_limits(child)


def _counts_freedom(node: Node) -> bool:
    """Whether a node is like n - 2 or n - k - 1."""
    size, *lost = tree.terms_of(node)
    counts = (tree.ONE, tree.TWO, tree.Name("k"), tree.Name("p"))
    return size == tree.Name("n") and bool(lost) and all(tree.negated(term) in counts for term in lost)


def _has_own_range(name: str, stated: Assumptions) -> bool:
    """Whether the author lets a name be negative, as in 'σ < 0' and 'σ is a real number'."""
    ranges = (each for each in stated.conditions if tree.names(each) == (name,) and each.children)
    bounds = (tree.rational(side) for each in ranges if "≠" not in printing.text(each) for side in each.children)
    return stated.has(name, Property.NUMBER) or any(bound is not None and bound <= 0 for bound in bounds)


def roles(step: Sequence[Node], stated: Assumptions, matrices: Set[str]) -> Assumptions:
    """Add what is random and what is fixed. ``step`` holds the sides, and the rest of their chain."""
    facts = [relation for each in stated if each.is_about_moments for relation in each.relations]
    known = stated
    for property, found in (
        (Property.FIXED, _shown_fixed(step, facts)),
        (Property.RANDOM, _shown_random(step, facts, stated, matrices)),
    ):
        unsaid = [name for name in found if not known.has(name, Property.RANDOM, Property.FIXED)]
        known = known.plus(Assumption.implied(property, name) for name in unsaid)
    inside = operators.subjects(*step, *facts)
    has_errors = any(map(stated.is_error, inside))
    usual = (name for name in inside if _is_usually_fixed(name, stated, matrices, has_errors=has_errors))
    unsaid = [family(name) for name in usual if not known.has(name, Property.RANDOM, Property.FIXED)]
    return known.plus(
        Assumption(f"{_shown(name)} is fixed", Source.DEFAULT, Property.FIXED, (name,)) for name in unsaid
    )


def _shown(name: str) -> str:
    return printing.text(tree.Name(name))


def _is_usually_fixed(name: str, stated: Assumptions, matrices: Set[str], *, has_errors: bool) -> bool:
    if stated.has(name, Property.PREDICTOR) or letters.is_unit_effect(name):
        return not stated.is_error(name)
    if letters.is_estimated(name) or stated.is_error(name):
        return False
    stem = letters.stem(name)
    usual = letters.PREDICTORS | letters.USUALLY_FIXED | (letters.PREDICTORS_BESIDE_ERRORS if has_errors else set())
    return stem in usual or (name in matrices and stem in letters.USUALLY_FIXED_MATRICES | _designs(matrices))


def _designs(matrices: Set[str]) -> frozenset[str]:
    """Beside a response, X is a design matrix. On its own it is a random vector."""
    return letters.DESIGNS if any(letters.letter(name) == "y" for name in matrices) else frozenset()


def _shown_fixed(step: Sequence[Node], facts: Sequence[Node]) -> list[str]:
    """The w_i of Var(ε_i) = σ²/w_i, since a variance is a constant, and the limits and indices of sums."""
    plain = (fact for fact in facts if not any(call.given for call in operators.moments_in(fact)))
    values = {name for fact in plain for name in operators.names_outside(fact) - set(operators.subjects(fact))}
    series = [part for node in step for part in tree.walk(node) if isinstance(part, tree.Series)]
    limits = tree.names(*(limit for part in series for limit in (part.lower, part.upper) if limit))
    alone = {name for call in operators.moments_in(*step, *facts) for name in _alone(call)}
    return sorted(values | {*limits, *(part.index for part in series if part.index)} - alone)


def _alone(call: tree.Call) -> list[str]:
    return [own.id for own in map(tree.bare, call.arguments) if isinstance(own, tree.Name)]


def _shown_random(step: Sequence[Node], facts: Sequence[Node], stated: Assumptions, matrices: Set[str]) -> list[str]:
    """Nobody writes Var(x), E(y | x) or E(x²) of a constant, unless to show that E(c) is c."""
    outside, found = operators.names_outside(*step), list[str]()
    for call in operators.moments_in(*step, *facts):
        inside = tree.names(*call.arguments)
        is_mean = operators.moment_of(call) is Moment.MEAN
        is_of_model = any(stated.has(name, Property.PREDICTOR, Property.PARAMETER) for name in inside)
        if not is_mean:
            found += _alone(call)
        if is_of_model:
            continue
        if all(_is_usually_fixed(name, stated, matrices, has_errors=False) for name in inside):
            found += inside
        elif is_mean:
            found += [name for name in _alone(call) if not (name in outside and is_constant_letter(name, matrices))]
    regressions = (fact for fact in facts if not any(map(stated.is_error, operators.subjects(fact))))
    conditions = (each for call in operators.moments_in(*step, *regressions) for each in call.given)
    found += tree.names(*(each.sides[0] if isinstance(each, tree.Comparison) else each for each in conditions))
    return [
        letters.stem(name)
        if letters.stem(family(name)) in letters.PREDICTORS and not letters.is_estimated(name)
        else family(name)
        for name in found
    ]


def classical(
    random: Sequence[str], step: Sequence[Node], stated: Assumptions, facts: Sequence[Fact]
) -> list[Assumption]:
    """Errors are independent, with mean 0 and variance σ², and so are the observations of a sample independent."""
    found = []
    errors = list(dict.fromkeys(letters.stem(name) for name in random if stated.is_error(name)))
    for error in errors:
        who, each = "the errors" if len(errors) == 1 else f"the {_shown(error + '_i')}", tree.Name(f"{error}_i")
        if not _is_stated(error, 1, [fact for fact in facts if tree.bare(fact.value) != tree.ZERO]):
            found.append(_fact(f"{who} have mean 0", Moment.MEAN, each, tree.ZERO))
        spread = _symbol_for("sigma", each.id, step) or ("sigma" if len(errors) == 1 else None)
        is_denied = stated.has(error, Property.UNEQUAL) and not operators.indices_in(spread or "")
        if spread and not is_denied and not _is_stated(error, 2, facts):
            variance = tree.Power(tree.Name(spread), tree.TWO)
            found.append(_fact(f"{who} have variance {printing.text(variance)}", Moment.VARIANCE, each, variance))
        if _may_be_independent(error, stated, facts):
            found.append(Assumption(f"{who} are independent", Source.DEFAULT, Property.SAMPLE, (each.id,)))
    observed = (name for name in tree.names(*step) if _is_observation(name) and not stated.is_error(name))
    samples = dict.fromkeys(family(name) for name in observed if any(covers(name, own) for own in random))
    if own := tuple(names.with_subscript(name, "i") for name in samples if _may_be_independent(name, stated, facts)):
        found.append(Assumption("the observations are independent", Source.DEFAULT, Property.SAMPLE, own))
    return found


def _fact(sentence: str, moment: Moment, variable: Node, value: Node) -> Assumption:
    relation = tree.Comparison((tree.Call(moment.value, (variable,)), value), ("=",))
    return Assumption(sentence, Source.DEFAULT, relations=(relation,))


def _is_observation(name: str) -> bool:
    """A time series, an estimate and a residual are not drawn afresh each time."""
    counted = operators.indices_in(name)
    is_derived = letters.is_estimated(name) or letters.letter(name) in letters.RESIDUALS or "bar" in name
    return bool(counted) and "t" not in counted and not is_derived


def _about(variable: str, facts: Sequence[Fact]) -> list[Fact]:
    """The facts about one variable and no other."""
    stem = letters.letter(variable)
    return [fact for fact in facts if set(map(letters.letter, tree.names(*fact.moment.arguments))) == {stem}]


def _is_stated(variable: str, order: int, facts: Sequence[Fact]) -> bool:
    own = (fact for fact in _about(variable, facts) if moment_facts.order_of(fact.moment) == order)
    return any(
        not fact.is_across_observations or (len(fact.indices) == 2 and not fact.leaves_out_variances) for fact in own
    )


def _may_be_independent(variable: str, stated: Assumptions, facts: Sequence[Fact]) -> bool:
    """Not if a covariance between observations is stated, be it in a matrix."""
    for fact in _about(variable, facts):
        is_matrix = any(name[0].isupper() and letters.stem(name) != "I" for name in tree.names(fact.value))
        is_of_vector = is_matrix and not fact.indices and moment_facts.order_of(fact.moment) == 2
        if is_of_vector or (fact.is_across_observations and tree.bare(fact.value) != tree.ZERO):
            return False
    return not stated.has(variable, Property.DEPENDENT, Property.SAMPLE)


def _symbol_for(stem: str, variable: str, step: Sequence[Node]) -> str | None:
    """The σ_X, σ_i or σ_2 that a step holds for X, X_i or X_2."""
    present = [name for name in tree.names(*step) if letters.letter(name) == stem]
    own = names.parts(variable)
    if operators.indices_in(variable) and any(operators.indices_in(name) or name[-1].isdigit() for name in present):
        return f"{stem}_{own.subscript}"
    subscripts = {own.subscript, family(variable).lower(), family(variable).replace("_", "").lower()} - {""}
    return next((name for name in present if names.parts(name).subscript.lower() in subscripts), None)


def named_moments(random: Sequence[str], step: Sequence[Node], facts: Sequence[Fact]) -> list[Assumption]:
    """μ_X and σ_X are the mean and the standard deviation of X, and so are μ and σ where it is the only variable.

    The X_i of a sample have one distribution.
    """
    variables = list(dict.fromkeys(_any_observation(name) for name in random))
    found = []
    for variable in variables:
        for stem, moment, order in (("mu", Moment.MEAN, 1), ("sigma", Moment.VARIANCE, 2)):
            symbol = _symbol_for(stem, variable, step) or (stem if len(variables) == 1 else None)
            if symbol is None or not any(covers(symbol, name) for name in tree.names(*step)):
                continue
            if not (_is_stated(variable, order, facts) or _builds_on(stem, step)):
                value = tree.Name(symbol) if order == 1 else tree.Power(tree.Name(symbol), tree.TWO)
                sentence = f"{_shown(variable)} has {moment.name.lower()} {printing.text(value)}"
                found.append(_fact(sentence, moment, tree.Name(variable), value))
        if (
            operators.indices_in(variable)
            and letters.stem(variable) not in letters.RESPONSES
            and not _about(variable, facts)
        ):
            sentence = f"the {_shown(variable)} are identically distributed"
            is_varying = any(
                operators.indices_in(name) for each in found for name in operators.names_outside(*each.relations)
            )
            found += [] if is_varying else [Assumption(sentence, Source.DEFAULT, Property.IDENTICAL, (variable,))]
    return found


def _any_observation(name: str) -> str:
    return names.with_subscript(family(name), "i") if operators.indices_in(name) else name


def _builds_on(stem: str, step: Sequence[Node]) -> bool:
    """In μ + σZ they are not the moments of Z, whereas they are those of X in (X - μ)/σ."""

    def has_symbol(parts: Sequence[Node]) -> bool:
        return any(isinstance(own, tree.Name) and letters.stem(own.id) == stem for own in parts)

    for part in (part for call in operators.moments_in(*step) for part in tree.walk(call)):
        match part:
            case tree.Product(factors) if stem == "sigma" and has_symbol(factors):
                return True
            case tree.Sum((first, second)) if stem == "mu" and has_symbol((first, second)):
                if not (isinstance(first, tree.Negative) or isinstance(second, tree.Negative)):
                    return True
    return False
