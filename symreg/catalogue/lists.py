"""Givens that are lists: raw values, the summaries of groups, a table of counts, and the normal equations.

Each gives some single quantities, as arithmetic on its entries. The search goes on from those.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from itertools import pairwise
from typing import Any

from symreg.algebra.numeric.gram import Gram
from symreg.catalogue.quantities import QUANTITIES
from symreg.errors import DataError, LimitError, ModelError
from symreg.notation import numbers, tree
from symreg.notation.from_sympy import numeral
from symreg.notation.tree import Node
from symreg.units import Unit
from symreg.units.pint_units import is_quantity
from symreg.working import display
from symreg.working.formulas import Formula
from symreg.working.inputs import number_and_unit
from symreg.working.substitution import with_point

MAX_VALUES = 10_000
MAX_TERMS = 12  # of a matrix
MAX_GROUPS = 50
_WRITTEN_OUT = 12  # terms of a sum
_BY_ROW = "its row of the inverse of $X'X$, times $X'y$"
MATRICES = frozenset({"xtx", "xtx_inverse", "xty", "yty", "j"})

Row = Sequence[Fraction]


def is_list(value: object) -> bool:
    inner = value.magnitude if is_quantity(value) else value  # type: ignore[attr-defined]
    is_sequence = isinstance(inner, Iterable | Sequence) or hasattr(inner, "rows")  # a SymPy matrix has no __iter__
    return is_sequence and not isinstance(inner, str | Mapping) and getattr(inner, "ndim", 1) > 0


def formulas_from(lists: Mapping[str, Any], others: Set[str], wanted: str) -> list[Formula]:
    """``lists`` is by quantity, but for x, y, counts and the names in MATRICES. ``others`` are the other givens."""
    if "counts" in lists:
        if len(lists) > 1:
            raise ModelError("a table of counts takes no other list")
        return _of_counts(lists["counts"])
    if lists.keys() & MATRICES:
        if strays := lists.keys() - MATRICES - {"x_0"}:
            raise ModelError(f"{min(strays)} cannot be a list beside matrices", hint="Give the one or the others.")
        return _of_matrices(lists)
    columns = {name: _row(name, values) for name, values in lists.items()}
    if len({len(column) for column in columns.values()}) > 1:
        raise DataError("the lists must hold as many values as each other")
    if columns.keys() == {"x", "y"}:
        return _of_values(columns) + _of_pairs(columns["x"], columns["y"], others, wanted)
    if columns.keys() <= {"x", "y"}:
        return _of_values(columns)
    spread = next((name for name in ("s_x", "s", "var_x") if name in columns), "")
    if columns.keys() - {spread} == {"n", "xbar"}:
        return _of_groups(columns["n"], columns["xbar"], columns.get(spread), is_variance=spread == "var_x")
    hint = "Lists may be x and y; the n, xbar and s_x of several groups; counts; or xtx, xtx_inverse and xty."
    raise ModelError(f"{min(columns)} needs one number here", hint=hint)


def _row(name: str, values: Any) -> list[Fraction]:
    row = []
    for cell in values if is_list(values) else [None]:
        if (value := _plain(name, cell)) is None:
            raise DataError(f"{name} holds {str(cell)[:40]!r}, which is no plain number", hint="Give units in units=.")
        row.append(value)
        if len(row) > MAX_VALUES:
            raise LimitError(f"a list is limited to {MAX_VALUES:,} values", hint="Use fit() for more.")
    if not row:
        raise DataError(f"{name} is an empty list")
    return row


def _plain(name: str, cell: object) -> Fraction | None:
    """A number, or the text of one, without a unit."""
    if not isinstance(cell, str):
        return numbers.exact(cell)
    node, unit = number_and_unit(name, cell, Unit(), frozenset(), reading=False)
    return None if unit is not None and str(unit) else tree.rational(node)


def _stated(name: str, value: Fraction | int, note: str = "") -> Formula:
    return Formula(name, numeral(Fraction(value)), note=note, is_stated=True)


def _worked(name: str, node: Node, note: str = "") -> Formula:
    return Formula(name, node, note=note, shows_names=False)


def _total(*columns: Row, power: int = 1) -> Node:
    """The sum of the products of some columns, with the last raised to a power."""
    *first, last = own = [tree.Name(str(at)) for at in range(len(columns))]
    term = tree.multiplied([*first, last if power == 1 else tree.Power(last, tree.number(power))])
    rows = zip(*columns, strict=True)
    return tree.summed([with_point(term, {a.id: numeral(v) for a, v in zip(own, row, strict=True)}) for row in rows])


def _of_values(columns: Mapping[str, Row]) -> list[Formula]:
    count = max(map(len, columns.values()))
    sums = {f"sum_{name}": _total(column) for name, column in columns.items()}
    sums |= {f"sum_{name}{name}": _total(column, power=2) for name, column in columns.items()}
    if len(columns) == 2:
        sums["sum_xy"] = _total(columns["x"], columns["y"])
    if count > _WRITTEN_OUT:
        found = [_stated(name, display.value_of(total), f"over the {count:,} values") for name, total in sums.items()]
    else:
        found = [_worked(name, total) for name, total in sums.items()]
    return [_stated("n", count), *found]


def _sum_of(name: str, terms: Sequence[Node], note: str) -> Formula:
    if len(terms) <= _WRITTEN_OUT:
        return _worked(name, tree.summed(list(terms)), note)
    return _stated(name, sum(map(display.value_of, terms), Fraction(0)), note)


def _squared(first: Fraction, second: Fraction) -> Node:
    square = tree.Power(tree.Group(tree.difference(tree.Name("a"), tree.Name("b"))), tree.TWO)
    return with_point(square, {"a": numeral(first), "b": numeral(second)})


def _centred(first: Row, second: Row) -> Fraction:
    return sum(a * b for a, b in zip(first, second, strict=True)) - Fraction(sum(first) * sum(second), len(first))


def _of_pairs(x: Row, y: Row, others: Set[str], wanted: str) -> list[Formula]:
    """What the sums do not hold, and only if the problem calls for it: ranks, order, and repeats of x."""
    topics = {QUANTITIES[name].topic for name in (*others, wanted) if name in QUANTITIES}
    if wanted in ("spearman", "sum_dd") and others.isdisjoint({"spearman", "sum_dd"}):
        return [_of_ranks(_ranks(x), _ranks(y), wanted)]
    if wanted in ("durbin_watson", "ss_successive") and others <= {"n"} and _centred(x, x):
        slope = _centred(x, y) / _centred(x, x)
        steps = pairwise(b - slope * a for a, b in zip(x, y, strict=True))  # the intercept cancels
        total = sum(((later - earlier) ** 2 for earlier, later in steps), Fraction(0))
        return [_stated("ss_successive", total, "from the line's residuals, in the order given")]
    if ("groups" in (*others, wanted) or "lack of fit" in topics) and "ss_pure_error" not in others:
        repeats = defaultdict(list)
        for a, b in zip(x, y, strict=True):
            repeats[a].append(b)
        means = {a: sum(own, Fraction(0)) / len(own) for a, own in repeats.items()}
        terms = [_squared(b, means[a]) for a, b in zip(x, y, strict=True)]
        return [_stated("groups", len(means)), _sum_of("ss_pure_error", terms, "about the mean at each value of $x$")]
    return []


def _ranks(values: Row) -> list[Fraction]:
    """Tied values share the mean of their places."""
    ordered = sorted(values)
    return [Fraction(bisect_left(ordered, each) + 1 + bisect_right(ordered, each), 2) for each in values]


def _of_ranks(x: Row, y: Row, wanted: str) -> Formula:
    if wanted == "sum_dd" or len(set(x)) == len(set(y)) == len(x):
        return _sum_of("sum_dd", list(map(_squared, x, y)), "of each pair's ranks")
    if not (_centred(x, x) and _centred(y, y)):
        raise DataError("the values of x or of y are all tied, so there is no rank correlation")
    spreads = tree.Product(tuple(tree.Group(numeral(_centred(own, own))) for own in (x, y)))
    ratio = tree.Quotient(tree.Name("top"), tree.Function("sqrt", (spreads,)))
    note = "the correlation of the ranks, where ties share their mean rank"
    return _worked("spearman", with_point(ratio, {"top": numeral(_centred(x, y))}), note)


def _of_counts(table: Any) -> list[Formula]:
    """Pearson's test of independence."""
    rows = (table.tolist() if hasattr(table, "tolist") else list(table)) if is_list(table) else []
    if len(rows) < 2 or not all(map(is_list, rows)):
        raise DataError("counts is a table with 2 or more rows, as in [[20, 30], [25, 15]]")
    counts = [_row("counts", row) for row in rows[: MAX_GROUPS + 1]]
    if max(len(counts), *map(len, counts)) > MAX_GROUPS:
        raise LimitError(f"a table of counts is limited to {MAX_GROUPS} rows and columns")
    if len({len(row) for row in counts}) > 1 or len(counts[0]) < 2:
        raise DataError("the rows of counts must be of one length, which is 2 or more")
    across, down = ([sum(each, Fraction(0)) for each in own] for own in (counts, zip(*counts, strict=True)))
    if any(count < 0 or count.denominator != 1 for row in counts for count in row) or 0 in (*across, *down):
        raise DataError("counts must be whole numbers from 0 up, with no row or column of zeros")
    n, terms = sum(across), []
    for row, of_row in zip(counts, across, strict=True):
        for count, of_column in zip(row, down, strict=True):
            expected = of_row * of_column / n
            ratio = tree.Quotient(_squared(count, expected), tree.Name("expected"))
            terms.append(with_point(ratio, {"expected": numeral(expected)}))
    free = [tree.Group(tree.difference(tree.number(len(own)), tree.ONE)) for own in (across, down)]
    note = "observed against expected counts, with no continuity correction"
    return [_sum_of("chi_squared", terms, note), _worked("df", tree.Product(tuple(free)))]


def _of_groups(sizes: Row, means: Row, spreads: Row | None, *, is_variance: bool) -> list[Formula]:
    if len(sizes) > MAX_GROUPS:
        raise LimitError(f"the summaries of groups are limited to {MAX_GROUPS}")
    are_counts = all(size >= 1 and size.denominator == 1 for size in sizes)
    if not (are_counts and len(sizes) > 1) or any(spread < 0 for spread in spreads or ()):
        raise DataError("there must be 2 or more groups, each with a whole size from 1 up and no negative spread")
    correction = tree.Quotient(tree.Power(tree.Group(_total(sizes, means)), tree.TWO), numeral(sum(sizes, Fraction(0))))
    between = tree.Sum((*tree.terms_of(_total(sizes, means, power=2)), tree.Negative(correction)))
    found = [_stated("groups", len(sizes)), _worked("n", _total(sizes)), _worked("ss_between", between)]
    if len(set(sizes)) == 1:
        found.append(_stated("group_size", sizes[0]))
    if spreads is not None:
        found.append(_worked("sse", _total([size - 1 for size in sizes], spreads, power=1 if is_variance else 2)))
    return found


def _of_matrices(given: Mapping[str, Any]) -> list[Formula]:
    """The intercept's row comes first. ``j`` picks a coefficient, and x_0 is a point's row of X, or a line's x."""
    inverse, gram = _inverse(given)
    size, found = len(inverse), [_stated("k", len(inverse) - 1)]
    if gram is not None:
        found.append(_stated("n", gram[0][0], "the first entry of $X'X$"))
    xty = _sized("xty", given["xty"], size) if "xty" in given else None
    estimates = xty and [display.value_of(_total(row, xty)) for row in inverse]
    if "j" in given and "x_0" in given:
        raise ModelError("j asks about a coefficient, and x_0 about a point", hint="Leave one out.")
    if "x_0" in given:
        found += _of_a_point(given["x_0"], inverse, estimates)
    elif "j" in given:
        found += _of_a_coefficient(given["j"], inverse, xty)
    elif size == 2:
        found += _of_a_line(inverse, xty)
    if "yty" in given and estimates and xty:
        (total,) = _row("yty", [given["yty"]])
        explained = tree.Group(_total(estimates, xty))
        found.append(_worked("sse", tree.difference(numeral(total), explained), "$y'y$ less the estimates times $X'y$"))
        found += [_stated("sum_yy", total, "$y'y$"), _stated("sum_y", xty[0], "the first entry of $X'y$")]
    return found


def _of_a_coefficient(j: object, inverse: Sequence[Row], xty: Row | None) -> list[Formula]:
    if type(j) is not int or not 0 <= j < len(inverse):
        raise ModelError(f"j counts the coefficients from 0 to {len(inverse) - 1}")
    entry, estimate = ("c_jj", "estimate") if j else ("c_00", "intercept")
    found = [_stated(entry, inverse[j][j], "its diagonal entry of the inverse of $X'X$")]
    if xty is not None:
        found.append(_worked(estimate, _total(inverse[j], xty), _BY_ROW))
    return found


def _of_a_line(inverse: Sequence[Row], xty: Row | None) -> list[Formula]:
    """The second row of the inverse is -xbar/sxx and 1/sxx."""
    note = "from the second row of the inverse of $X'X$"
    found = [_stated("sxx", 1 / inverse[1][1], note), _stated("xbar", -inverse[1][0] / inverse[1][1], note)]
    if xty is not None:
        found += [_worked(name, _total(inverse[j], xty), _BY_ROW) for j, name in enumerate(("intercept", "slope"))]
    return found


def _of_a_point(point: object, inverse: Sequence[Row], estimates: Row | None) -> list[Formula]:
    row = _sized("x_0", point if is_list(point) else [1, point], len(inverse))
    if row[0] != 1:
        raise DataError("x_0 is the point's row of X, so it starts with the intercept's 1")
    weights = [display.value_of(_total(own, row)) for own in inverse]
    found = [_worked("leverage", _total(row, weights), "the point's row, times the inverse of $X'X$ times that row")]
    if estimates is not None:
        found.append(_worked("fitted", _total(estimates, row), "the estimates, times the point's row"))
    return found


def _sized(name: str, values: Any, size: int) -> list[Fraction]:
    if len(row := _row(name, values)) != size:
        raise DataError(f"{name} needs {size} numbers, with the intercept's first, but has {len(row)}")
    return row


def _inverse(given: Mapping[str, Any]) -> tuple[Sequence[Row], Sequence[Row] | None]:
    """The inverse of X'X, and X'X if it was given."""
    if len(names := given.keys() & {"xtx", "xtx_inverse"}) != 1 or not is_list(given[min(names)]):
        raise ModelError("give one of xtx and xtx_inverse, as a list of rows")
    name = names.pop()
    rows = given[name].tolist() if hasattr(given[name], "tolist") else list(given[name])
    if not 2 <= len(rows) <= MAX_TERMS:
        raise LimitError(f"{name} has from 2 to {MAX_TERMS} rows")
    matrix = [_sized(name, row, len(rows)) for row in rows]
    gram, is_symmetric = Gram.of_sums(matrix), matrix == [list(column) for column in zip(*matrix, strict=True)]
    if not (is_symmetric and gram.is_positive_definite):
        raise DataError(f"{name} must be symmetric and positive definite")
    return (matrix, None) if name == "xtx_inverse" else (gram.inverse(), matrix)
