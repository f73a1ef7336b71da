"""Changes of variable. Each gives the same mean function in new terms, with new coefficients.

The old terms are multiplied out in the new variables. That gives a linear map from the old
coefficients to the new, along which the estimates and their covariance are carried.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy

from symreg.errors import ModelError, UnitError
from symreg.model import terms
from symreg.model.change_of_variable import Change
from symreg.model.covariances import Covariance
from symreg.model.estimates import Estimates
from symreg.model.form import Form
from symreg.notation import tree
from symreg.notation.conversion import Conversion
from symreg.notation.from_sympy import from_sympy, numeral
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.working import display, inputs
from symreg.working.collecting import collected, like_terms

Parts = dict[sympy.Expr, sympy.Expr]  # functions of the variables, each with its constant factor


def _tidied_inside(expr: sympy.Expr) -> sympy.Expr:
    """Take a factor out of a logarithm, a hinge or a condition: log(x/60) is log(x) - log(60)."""

    def hinge(part: sympy.Expr) -> sympy.Expr:
        inner = sympy.expand(part.args[-1])
        scale = abs(inner.diff(*inner.free_symbols)) if len(inner.free_symbols) == 1 else sympy.S.One
        is_simple = part.args[0] == 0 and len(part.args) == 2 and scale.is_Rational and scale != 0
        return scale * part.func(0, sympy.expand(inner / scale)) if is_simple else part

    def logarithm(part: sympy.Expr) -> sympy.Expr:
        scale, rest = part.args[0].as_coeff_Mul()
        return sympy.log(scale) + sympy.log(rest) if scale.is_positive and rest != 1 else part

    def condition(part: sympy.Rel) -> sympy.Basic:
        gap = part.lhs - part.rhs
        (symbol, *others), slope = gap.free_symbols, gap.diff(next(iter(gap.free_symbols)))
        return (
            part.func(symbol, -gap.xreplace({symbol: 0}) / slope)
            if not others and slope.is_Rational and slope > 0
            else part
        )

    expr = expr.replace(lambda part: isinstance(part, sympy.Max | sympy.Min), hinge)
    return expr.replace(lambda part: isinstance(part, sympy.Rel), condition).replace(
        lambda part: isinstance(part, sympy.log), logarithm
    )


def _outside_functions(node: Node, values: Mapping[str, Node]) -> Node:
    """Substitute only where a variable stands in a polynomial, since log(x) gains nothing from centring."""
    is_whole_power = isinstance(node, tree.Power) and (tree.whole_number(node.exponent) or 0) > 0
    if isinstance(node, tree.Quotient):
        return tree.Quotient(_outside_functions(node.numerator, values), node.denominator)
    if is_whole_power or isinstance(node, tree.Sum | tree.Product | tree.Negative | tree.Group):
        return node.map(lambda child: _outside_functions(child, values))
    return values.get(node.id, node) if isinstance(node, tree.Name) else node


def _parts(expr: sympy.Expr, order: tuple[str, ...]) -> Parts:
    """Each function of the variables in an expression, with its constant factor, the highest degree first."""
    found = like_terms(expr, order=order)
    return {function: found[function] for function in sorted(found, key=lambda f: (-_degree(f), f.sort_key()))}


def _degree(function: sympy.Expr) -> int:
    factors = (factor.as_base_exp() for factor in sympy.Mul.make_args(function) if factor.free_symbols)
    return sum(int(power) if power.is_Integer and power > 0 else 1 for _, power in factors)


@dataclass(frozen=True)
class _Expansion:
    """The old model, multiplied out in the new variables."""

    images: dict[str, Parts]  # of each old coefficient's term
    fixed: Parts  # of what has no coefficient, as far as the new ones take it in

    @cached_property
    def leading(self) -> list[sympy.Expr]:
        """The function of the highest degree in each old term, which takes that term's place."""
        return list(dict.fromkeys(next(iter(parts)) for parts in self.images.values() if parts))

    @cached_property
    def functions(self) -> list[sympy.Expr]:
        """The new terms: the constant, then the leading functions, then those that multiplying out adds."""
        every = (*self.images.values(), self.fixed)
        present = [function for parts in every for function, weight in reversed(parts.items()) if weight != 0]
        return sorted(dict.fromkeys([*self.leading, *present]), key=lambda function: function != 1)

    @property
    def matrix(self) -> list[list[sympy.Expr]]:
        """The weight of each old coefficient, by column, in each new one, by row."""
        return [[parts.get(function, sympy.S.Zero) for parts in self.images.values()] for function in self.functions]

    def coefficient_of(self, function: sympy.Expr) -> sympy.Expr:
        """A new coefficient, in terms of the old."""
        shares = (sympy.Symbol(old) * parts.get(function, 0) for old, parts in self.images.items())
        return sympy.Add(*shares, self.fixed.get(function, 0))


def _new_names(form: Form, expansion: _Expansion) -> list[str]:
    """Coefficients that have values keep their names if each term gives one new term. Otherwise all are renamed."""
    functions, leading = expansion.functions, expansion.leading
    if not form.free and functions == leading and len(leading) == len(expansion.images):
        return list(expansion.images)
    is_beta_taken = any(name.startswith("beta_") for name in (*form.predictors, *form.measured))
    if form.free or is_beta_taken:
        letters = form.unused_letters(("gamma", "theta", "delta", "phi", "psi", "omega", "kappa"))
        stem = next(iter(letters), form.unused("coefficient"))
    else:
        stem = "beta"
    first = 0 if sympy.S.One in functions else 1
    return [f"{stem}_{k}" for k in range(first, first + len(functions))]


def reexpressed(
    form: Form,
    everywhere: Mapping[str, Node],
    shifted: Mapping[str, tuple[Node, Node]],
    response: tuple[sympy.Expr, sympy.Expr] = (sympy.S.One, sympy.S.Zero),
) -> Form:
    """The same mean function in new terms, with the coefficients and estimates that those terms take.

    ``everywhere`` replaces variables. ``shifted`` gives, for each variable x, x in terms of a stand-in #x
    and the stand-in in terms of x. The mean is then multiplied by ``response[0]``, and ``response[1]`` is added.
    """
    form = form.flattened
    if (family := form.family) is not None and form.linked:
        if response != (1, 0) and family.name != "gaussian":
            raise UnitError(f"a {family.name} response is a count, so it takes no other unit")
        if (
            form.transformed is not None
            and response == (1, 0)
            and (family.link == "log" or form.outcome not in form.units)
        ):
            changed = reexpressed(form.on_link_scale, everywhere, shifted)
            level = replace(form.equation, mean=family.inverse(changed.equation.mean))
            return replace(changed, equation=level, transformed=changed.equation)
    linear = terms.linear_terms(form)
    if linear is None or form.transformed is not None:
        raise ModelError("a change of variable needs a model that is linear in its coefficients")
    factor, constant = response
    order = tuple(name for old in form.predictors for name in (old, "#" + old))
    forth = {name: in_stand_in for name, (in_stand_in, _) in shifted.items()}
    back = {"#" + name: tree.Group(meaning) for name, (_, meaning) in shifted.items()}

    without_omitted, contrasts = _contrasts(form, [*linear.values(), terms.offset(form)], everywhere)

    def image(term: Node) -> Parts:
        moved = _outside_functions(tree.substitute(term, {**everywhere, **without_omitted}), forth)
        return _parts(_tidied_inside(to_sympy(moved)) * factor, order)

    images = {name: image(term) for name, term in linear.items()}
    fixed = image(terms.offset(form))
    fixed[sympy.S.One] = fixed.get(sympy.S.One, 0) + constant
    absorbed = _absorbed(form, images, is_response_shifted=constant != 0)
    offset = sympy.Add(*(weight * function for function, weight in fixed.items() if function not in absorbed))
    expansion = _Expansion(images, {function: weight for function, weight in fixed.items() if function in absorbed})

    def written(expr: sympy.Expr) -> Node:
        return tree.bare(tree.substitute(from_sympy(expr, order), {**back, **contrasts}))

    functions, new_names = expansion.functions, _new_names(form, expansion)
    rows, known, added = [], [], []
    for name, function in zip(new_names, functions, strict=True):
        term = written(function)
        formula = expansion.coefficient_of(function)
        rows.append((name, term, collected(formula, form.coefficients, form.order)))
        known.append((name, _value(formula, form)))
        if function not in expansion.leading:
            added.append(term)
    summands = [terms.times(tree.Name(name), term) for name, term, _ in rows]
    mean = tree.summed([*summands, *(tree.terms_of(written(offset)) if offset != 0 else ())])
    is_exact = all(each.is_Rational for each in fixed.values())
    estimates = form.estimates and _carried(form.estimates, list(linear), new_names, expansion.matrix, factor, is_exact)
    return replace(
        form,
        equation=replace(form.equation, mean=mean),
        coefficients=tuple(new_names),
        known=tuple(known),
        estimates=estimates,
        change=Change(tuple(rows), tuple(added)),
    )


def _absorbed(form: Form, images: Mapping[str, Parts], *, is_response_shifted: bool) -> set[sympy.Expr]:
    """The functions whose part in an offset goes into a coefficient. The rest of it stays an offset.

    A fit's slopes take none, so that each is still tested against the same hypothesis.
    """
    present = {function for parts in images.values() for function, weight in parts.items() if weight != 0}
    if is_response_shifted:
        present.add(sympy.S.One)
    return present & {sympy.S.One} if form.estimates else present


def _contrasts(
    form: Form, written: list[Node], changing: Mapping[str, Node]
) -> tuple[dict[str, Node], dict[str, Node]]:
    """Substitutions from each sum-to-zero contrast g_a - g_c to g_a, and back, so that it is not multiplied out."""
    forth: dict[str, Node] = {}
    back: dict[str, Node] = {}
    for factor in (factor for factor in form.factors if factor.omitted is not None):
        last, own = factor.indicator(str(factor.omitted)), set(map(factor.indicator, factor.levels))
        contrasts: dict[str, Node] = {
            name: tree.Group(tree.difference(tree.Name(name), tree.Name(last))) for name in own - {last}
        }
        returned = (tree.substitute(tree.substitute(term, {last: tree.ZERO}), contrasts) for term in written)
        is_only_in_contrasts = list(map(to_sympy, returned)) == list(map(to_sympy, written))
        if is_only_in_contrasts and own.isdisjoint(changing):
            forth[last], back = tree.ZERO, back | contrasts
    return forth, back


def _value(formula: sympy.Expr, form: Form) -> Node:
    """A new coefficient at the old ones' values. An estimate is a fraction, if need be one right to 70 digits."""
    value = formula.xreplace({sympy.Symbol(old): to_sympy(node) for old, node in form.known})
    if value.free_symbols:
        return collected(value, form.free, form.order)
    node = from_sympy(value, rising=True)
    return numeral(display.value_of(node)) if form.estimates else node


def _carried(
    old: Estimates,
    names: list[str],
    new_names: list[str],
    matrix: list[list[sympy.Expr]],
    factor: sympy.Expr,
    is_exact: bool,
) -> Estimates:
    """The new covariance is A Σ A'."""
    weights = [
        {
            name: display.value_of(from_sympy(entry))
            for name, entry in zip(names, row, strict=True)
            if entry != 0 and name in old.names
        }
        for row in matrix
    ]

    def entry(first: dict[str, Fraction], second: dict[str, Fraction]) -> Fraction | None:
        try:
            return old.covariance_of_sums(first, second)
        except ModelError:
            return None

    covariance = old.covariance
    if isinstance(covariance, Covariance):
        covariance = covariance.of_sums(list(map(old.by_position, weights)))
    elif covariance:
        covariance = tuple(tuple(entry(first, second) for second in weights) for first in weights)
    return replace(
        old,
        names=tuple(new_names),
        least_squares=None,
        covariance=covariance,
        error_variance=old.error_variance and old.error_variance * display.value_of(from_sympy(factor)) ** 2,
        is_exact=old.is_exact and is_exact and all(each.is_Rational for row in matrix for each in row),
    )


def standardized(form: Form, values: Mapping[object, tuple[object, object | None]]) -> Form:
    """Each predictor less a centre, and over a scale unless that is None."""
    if not values:
        raise ModelError("name a predictor and its centre", hint="Write center(x=3), or standardize(x=(50, 4)).")
    shifted: dict[str, tuple[Node, Node]] = {}
    for written, (centre, scale) in values.items():
        name = form.predictor(written)
        unit, x, stand_in = form.predictor_units.get(name), tree.Name(name), tree.Name("#" + name)
        middle = inputs.read_input(name, centre, unit, reading=form.is_level(name)).value
        size = (
            tree.ONE if scale is None else inputs.read_input(f"the scale of {name}", scale, unit, reading=False).value
        )
        if tree.names(middle, size) or display.value_of(size) <= 0:
            raise ModelError(f"the centre of {name} must be a number, and its scale a positive one")
        deviation = x if tree.rational(middle) == 0 else tree.Sum((x, tree.negated(middle)))
        shifted[name] = (
            tree.Sum((tree.Product((size, stand_in)), middle)),
            deviation if scale is None else tree.Quotient(deviation, size),
        )
    return reexpressed(form, {}, shifted)


def converted(form: Form, units: Mapping[object, object]) -> tuple[Form, dict[str, Conversion]]:
    """The form in other units, and for each variable the conversion of its values."""
    form = replace(form, given_units=(*form.given_units, *form.units_of_lags().items()))
    maps, new_units = {}, form.units
    asked = {
        form.outcome if form.spelled(written) == form.outcome else form.predictor(written): unit
        for written, unit in units.items()
    }
    for lag, name in form.lags.items():
        if name in asked and form.units.get(lag) == form.units.get(name):
            asked.setdefault(lag, asked[name])
    for name, unit in asked.items():
        if name not in form.units:
            raise UnitError(f"cannot convert {name}, as its unit is unknown", hint="Give the model units={...}.")
        old, new_units[name] = form.units[name], Unit(unit)  # type: ignore[arg-type]
        maps[name] = Conversion.between(old, new_units[name], reading=form.is_level(name))
    earlier: dict[str, Node] = {
        name: tree.Group(
            from_sympy((sympy.Symbol(name) - sympy.Rational(own.offset)) / sympy.Rational(own.factor), form.order)
        )
        for name, own in maps.items()
    }
    response = form.equation.response or tree.Name(form.outcome)
    change = _response_change(to_sympy(response), sympy.Symbol(form.outcome), maps.get(form.outcome))
    changed = reexpressed(form, earlier, {}, change)
    if changed.estimates is not None:
        ranges = {
            name: tuple(map(maps[name].of_number, ends)) if name in maps else ends
            for name, ends in changed.estimates.ranges.items()
        }
        changed = replace(changed, estimates=replace(changed.estimates, ranges=ranges))  # type: ignore[arg-type]
    return replace(changed, given_units=tuple(new_units.items())), maps


def _response_change(response: sympy.Expr, y: sympy.Symbol, change: Conversion | None) -> tuple[sympy.Expr, sympy.Expr]:
    """The new response as a multiple of the old plus a constant: log(100 y) is log(y) + log(100)."""
    if change is None:
        return sympy.S.One, sympy.S.Zero
    new = sympy.expand(
        _tidied_inside(response.xreplace({y: y * sympy.Rational(change.factor) + sympy.Rational(change.offset)}))
    )
    constant, varying = new.as_independent(y, as_Add=True)
    if not (factor := varying / response).is_number:
        raise UnitError(
            f"in that unit {response} is not a multiple of what it is now plus a constant", hint="Fit the model again."
        )
    return factor, constant
