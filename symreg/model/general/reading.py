"""Read a model with an ellipsis, a sum to a symbolic limit, or matrices."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symreg.errors import ModelError, NotationError, UnsupportedNotationError
from symreg.model import piecewise, stated_errors
from symreg.model.form import Form
from symreg.model.general import matrix_reading
from symreg.model.general.form import (
    Atoms,
    Block,
    General,
    calls_in,
    for_any_row,
    is_bold,
    renamed,
    unbold,
    with_predictors,
)
from symreg.model.reading import joined_names
from symreg.model.reading.from_sides import as_products, form_of_sides
from symreg.model.reading.written_sides import Sides, read_sides
from symreg.notation import equations, indices, names, normal, runs, tree
from symreg.notation.runs import Count, Run
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_MAY_BE_GENERAL = re.compile(  # most ordinary models need not be read twice
    r"dots|\.\.\.|sum|b[fm]|bold|pmb|vec|top|intercal|prime|'|[^\0-\x7fα-ω₀-₉²³ŷ]"
    r"|\^[^+=]*T|(?:^|=)[^+]*[XZW][^+=]*(?:\+|$)"  # a transpose, or a capital in the first term
)
_LAST_TERM = re.compile(r"(?:\.\.\.|…|⋯)\s*\+[^+,]*")
_NUMBERED = re.compile(r"(beta|alpha|theta|[^\W\d_])[0-9]")
_DATA = frozenset("xzwdXZWD")  # before a bracket, these are factors and not functions
_RUN = "Show the first and last terms of one pattern, as in b_1 x + ... + b_d x^d, or write a sum with its limits."


def _with_subscripts(text: str) -> str:
    """In b1 x1 + ... + bk xk, the k is a subscript as the 1 is."""

    def marked(last: re.Match[str]) -> str:
        stems = "|".join(sorted(set(_NUMBERED.findall(text[: last.start()])), key=len, reverse=True))
        joined = rf"(?<![A-Za-z\\{{_])({stems})([a-zA-Z])(?:({stems})\2)?(?![A-Za-z_])"
        return (
            re.sub(joined, lambda m: " ".join(f"{s}_{m[2]}" for s in (m[1], m[3]) if s), last[0]) if stems else last[0]
        )

    spaced = _LAST_TERM.sub(lambda last: re.sub(r"(_[a-zA-Z])(?=[a-zA-Z][_^])", r"\1 ", last[0]), text)  # b_dx^d
    return _LAST_TERM.sub(marked, spaced)


def read_general(text: str, listed: tuple[str, ...] | None, variables: frozenset[str]) -> General | None:
    """None for an ordinary model. ``variables`` holds the names that are known to be no coefficients."""
    if not _MAY_BE_GENERAL.search(text):
        return None
    sides = read_sides(_with_subscripts(text), variables, frozenset(listed or ()), is_exercise=False)
    right = normal.with_normal(sides.right, variables.union(listed or (), {"phi"}))
    right = _with_functions(_with_dots_apart(right))
    if tree.contains(right, tree.Dots, tree.Series):
        right = _with_counters_apart(joined_names.taken_apart(right, variables), variables)
    has_functions = any(tree.contains(part, tree.Call) for part in tree.walk(right) if isinstance(part, tree.Series))
    if not (has_functions and _has_indexed_function(right)):
        right = indices.written_out(right)
    terms, error = _without_error(right, variables)
    has_runs = tree.contains(right, tree.Dots, tree.Series)
    if not (has_runs or matrix_reading.is_marked(right) or matrix_reading.is_plain(sides.left, terms, variables)):
        return None
    counted = _observation_indices(sides.left, right, error)

    def plain(node: Node) -> Node:
        return renamed(node, lambda name: _unbracketed(name) if _is_parameter(name) else for_any_row(name, counted))

    blocks: tuple[Block, ...] = ()
    if has_runs:
        mean, assumptions = _with_limits(runs.with_sums(plain(tree.summed(terms)), plain))
        mean = runs.with_runs(_with_products(mean, variables), lambda run: _first_apart(run, plain))
    else:
        mean, blocks = _of_matrices([plain(term) for term in terms], sides, listed, counted)
        assumptions = tuple(f"{b.coefficient} has {b.columns} entries" for b in blocks)
    form = _form(sides.left, mean, error, counted, _coefficient_test(mean, blocks, listed, variables))
    form = stated_errors.with_asides(form, sides.asides)
    keeps_index = blocks or any(counted.intersection(indices.pieces(name)) for name in form.predictors)  # as a lag does
    written = (sides.left or form.equation.left, right) if keeps_index else (form.equation.left, plain(right))
    is_linear = not matrix_reading.inside_functions(terms)
    general = General(form, written, blocks if is_linear else (), assumptions)
    _require_regression(general)
    return general


def _is_parameter(name: str) -> bool:
    """Such a name keeps its subscript, as in an ordinary model."""
    return names.looks_like_coefficient(name) and not equations.is_error(name)


def _unbracketed(name: str) -> str:
    """β_{(p-1)} is β_{p-1}."""
    return re.sub(r"_\{\((\w[-+]\w+)\)\}$", r"_{\1}", name)


def _without_error(right: Node, variables: frozenset[str]) -> tuple[Sequence[Node], Node | None]:
    *terms, last = tree.terms_of(tree.bare(right))
    has_error = terms and isinstance(last, tree.Name) and last.id not in variables
    if has_error and equations.is_error(_as_error(tree.names(last)[0])):
        return terms, last
    return (*terms, last), None


def _as_error(name: str) -> str:
    """U_i and a bold E are errors too."""
    return re.sub(r"^(?:U|Ebm)(?![a-z])", "u", name if name == "Ebm" else unbold(name))


def _observation_indices(left: Node | None, right: Node, error: Node | None) -> frozenset[str]:
    sums = [part for part in tree.walk(right) if isinstance(part, tree.Series)]
    outside = filter(None, (left and renamed(left, _as_label), error))
    inside = equations.indices_of(right) & {"i"} - {part.index for part in sums}
    return equations.indices_of(*outside) | inside


def _as_label(name: str) -> str:
    """The i of μ_i on the left counts observations, and the j of E(y | x_j) does not."""
    return f"y_{names.parts(name).subscript}" if names.parts(name).stem.lower() != "x" else "x"


def _with_dots_apart(node: Node) -> Node:
    """x_1 + ... x_p has lost a plus sign."""
    node = node.map(_with_dots_apart)
    if not isinstance(node, tree.Sum) or not tree.contains(node, tree.Dots):
        return node
    terms: list[Node] = []
    for term in node.terms:
        groups = itertools.groupby(tree.factors_of(term), lambda factor: isinstance(factor, tree.Dots))
        parts = [tree.multiplied(list(group)) for _, group in groups]
        terms += parts if len(parts) == 2 else [term]  # x_1 ... x_p, in three parts, is a product
    return replace(node, terms=tuple(terms))


def _with_counters_apart(node: Node, variables: frozenset[str]) -> Node:
    """The kx of a_k cos(kx) is a product."""
    if isinstance(node, tree.Product):
        counters = {names.parts(factor.id).subscript for factor in node.factors if isinstance(factor, tree.Name)}
        joined = (
            n for n in tree.names(node) if len(n) == 2 and n.isalpha() and n[0] in counters and n not in variables
        )
        products = {name: tree.Product(tuple(map(tree.Name, name))) for name in joined if name not in names.GREEK}
        return _flattened(tree.substitute(node, products)) if products else node
    return node.map(lambda child: _with_counters_apart(child, variables))


def _flattened(node: Node) -> Node:
    node = node.map(_flattened)
    if isinstance(node, tree.Product):
        return replace(node, factors=tuple(part for factor in node.factors for part in tree.factors_of(factor)))
    return node


def _with_functions(node: Node) -> Node:
    """In β_j b_j(x), the second name is a function."""
    node = node.map(_with_functions)
    match node:
        case tree.Product((tree.Name(first) as lead, tree.Name(head), tree.Group(tree.Name() as argument))):
            subscript = names.parts(head).subscript
            if subscript and subscript == names.parts(first).subscript and names.parts(head).stem not in _DATA:
                return replace(node, factors=(lead, tree.Call(head, (argument,))))
    return node


def _is_unnamed_function(call: tree.Call) -> bool:
    own = names.parts(call.head)
    is_of_names = all(isinstance(argument, tree.Name) for argument in call.arguments) and not call.given
    return bool(own.subscript) and own.stem not in _DATA and is_of_names and not call.primes


def _has_indexed_function(node: Node) -> bool:
    return any(map(_is_unnamed_function, calls_in(node)))


def _with_products(mean: Node, variables: frozenset[str]) -> Node:
    """Any other name before a bracket multiplies it."""
    atoms = Atoms()

    def hidden(node: Node) -> Node:
        if isinstance(node, tree.Series):
            return atoms.hidden(replace(node, body=_with_products(node.body, variables)))
        return atoms.hidden(node) if isinstance(node, tree.Call) and _is_unnamed_function(node) else node.map(hidden)

    plain = piecewise.with_indicators(as_products(hidden(mean), variables))
    to_sympy(plain)
    return atoms.shown(plain)


def _with_limits(mean: Node) -> tuple[Node, tuple[str, ...]]:
    """Give each sum the limits that its author left out, and say what they were taken to be."""
    taken, assumptions = set(tree.names(mean)), []

    def limited(node: Node) -> Node:
        if isinstance(node, tree.Dots):
            raise UnsupportedNotationError("the dots do not determine the terms between", node.span, _RUN)
        if not isinstance(node, tree.Series):
            return node.map(limited)
        if tree.contains(node.body, tree.Series, tree.Dots) or node.kind != "sum":
            raise UnsupportedNotationError("a run of terms is one sum, with no other in it", node.span, _RUN)
        subscripts = (piece for name in tree.names(node.body) for piece in indices.pieces(name))
        index = node.index or next((piece for piece in subscripts if piece in "ijklm"), "j")
        filled = replace(node, index=index)
        if node.lower is None and index in tree.names(node.body):
            raise NotationError(f"{index} could start at 0 or at 1", node.span, "Give the sum its limits.")
        if node.lower is None or node.upper is None:
            usual = "mKM" if tree.contains(node.body, tree.Call) else "pqr"
            size = next(letter for letter in usual + "LNRS" if letter not in taken | {index})
            taken.add(size)
            filled = replace(filled, lower=node.lower or tree.ONE, upper=node.upper or tree.Name(size))
        run = Run.of(filled)
        if run is None or not all(len(name) == 1 for name in (*run.lower.names, *run.upper.names)):
            raise UnsupportedNotationError("the limits of a run are counts, such as 1, p or p - 1", node.span, _RUN)
        if node.lower is None or node.upper is None:
            assumptions.append(f"{index} runs from {run.lower} to {run.upper}")
        return filled

    return limited(mean), tuple(assumptions)


def _first_apart(run: Run, plain: Callable[[Node], Node]) -> list[Node]:
    """A first term that is unlike the others stands alone, as β_0 x^0 and β_0 x_{t-0} do."""
    first = run.term(run.lower)
    is_alike = len(tree.names(first)) > 1 and plain(first) == first
    if is_alike or tree.contains(first, tree.Call):
        return [run.node]
    return [plain(first), replace(run, lower=run.lower + 1).node]


def _of_matrices(
    terms: Sequence[Node], sides: Sides, listed: tuple[str, ...] | None, counted: frozenset[str]
) -> tuple[Node, tuple[Block, ...]]:
    """The mean of one observation, and the products. Beside x'β there may be terms in numbers."""
    has_rows = matrix_reading.is_marked(sides.right)
    inner = matrix_reading.inside_functions(terms)
    products = inner or [term for term in terms if not has_rows or matrix_reading.is_marked(term)] or terms
    blocks = matrix_reading.with_sizes([matrix_reading.block_of(term, listed) for term in products])
    is_whole = not all(block.is_row for block in blocks)
    if is_whole and counted and not is_bold(tree.names(sides.left or tree.Name("y"))[0]):
        blocks, is_whole = tuple(replace(block, is_row=True) for block in blocks), False  # y_i = X_i β
    if is_whole and (counted or inner or len(products) < len(terms) or any(block.is_row for block in blocks)):
        hint = "Write all the observations, as in y = Xβ + ε with a column of ones in X, or one, as in y = a + x'β."
        raise NotationError("the terms are not all for the same observations", sides.right.span, hint)
    rows = dict(zip(products, blocks, strict=True))

    def in_runs(node: Node) -> Node:
        return matrix_reading.run_of(rows[node]).node if node in rows else node.map(in_runs)

    mean = tree.summed([in_runs(term) for term in terms])
    if matrix_reading.is_marked(mean):
        hint = "Write each vector in a product of data with coefficients, such as x'β."
        raise NotationError("a vector stands outside any such product as x'β", sides.right.span, hint)
    return _with_products(mean, frozenset()), blocks


def _coefficient_test(
    mean: Node, blocks: Sequence[Block], listed: tuple[str, ...] | None, variables: frozenset[str]
) -> Callable[[str], bool]:
    """A run with no name that looks like a coefficient has one in its first factor, as w_j x^j does."""
    if listed is not None:
        stems = {names.parts(name).stem for name in listed}
        return lambda name: names.parts(name).stem in stems
    stems = {names.parts(block.coefficient).stem for block in blocks}
    for run in runs.runs_in(mean):
        if not any(map(names.looks_like_coefficient, run.indexed)):
            stems |= {names.parts(name).stem for name in run.indexed[:1]} & set("wABk")
    return lambda name: (
        name not in variables and (names.looks_like_coefficient(name) or names.parts(name).stem in stems)
    )


def _form(
    left: Node | None, mean: Node, error: Node | None, counted: frozenset[str], is_coefficient: Callable[[str], bool]
) -> Form:
    """The left side and the error are read as those of an ordinary model."""
    stand_in = tree.Name("beta_0")
    right = tree.Sum((stand_in, tree.Name("epsilon"))) if error else stand_in
    plain = left and _with_short_lists(renamed(left, lambda name: for_any_row(unbold(name), counted)))
    form = form_of_sides(plain or tree.Call("m", (tree.Name("x"),)), right, None, frozenset())
    counters = {name for run in runs.runs_in(mean) for name in (run.index, *run.lower.names, *run.upper.names)}
    present = [name for name in tree.names(mean) if name not in counters]
    coefficients = tuple(n for n in present if is_coefficient(n) and names.parts(n).stem != form.outcome)
    error = error and renamed(error, lambda name: for_any_row(unbold(name), counted))
    form = replace(form, equation=replace(form.equation, error=error, indices=counted), coefficients=coefficients)
    return with_predictors(form, mean, tuple(name for name in present if name not in coefficients))


def _with_short_lists(left: Node) -> Node:
    """E(y | x_1, ..., x_p) and f(x_1, ..., x_p) list the predictors, whichever they are."""
    if isinstance(left, tree.Call) and left.given:
        for condition in left.given:
            if set(getattr(condition, "relations", ())) - {"="} or tree.contains(condition, tree.Number):
                raise NotationError("the mean is given the predictors, and nothing else", condition.span)
        return replace(left, given=(tree.Name("x"),))
    if isinstance(left, tree.Call) and tree.Dots() in left.arguments:
        return replace(left, arguments=(tree.Name("x"),))
    return left.map(_with_short_lists)


def _require_regression(general: General) -> None:
    """Each term of a run has a coefficient of its own, and something observed for it to multiply."""
    form, outside = general.form, tree.names(Atoms().hidden(general.mean))
    if vectors := [name for name in form.order if is_bold(name) and name in outside]:
        raise NotationError(f"{unbold(vectors[0])} is a vector, among terms that are numbers", hint=_RUN)
    if form.outcome in map(names.without_hat, form.predictors):
        hint = "Keep the response on the left. A lagged response needs a name of its own, such as y_{t-1}."
        raise ModelError(f"the response {form.outcome} is among its own predictors", hint=hint)
    if errors := [name for name in form.order if names.parts(name).stem in ("epsilon", "e", "u")]:
        raise ModelError(f"{errors[0]} is an error, which is not observed", hint="Write one error, at the end.")
    for name in form.coefficients:
        if index := min(form.equation.indices.intersection(indices.pieces(name)), default=None):
            hint = "If it is the error, call it ε, e or u."
            raise ModelError(f"{name} stands for a different coefficient for each {index}", hint=hint)
    for run in general.runs:
        own = [name for name in run.indexed if name in form.coefficients]
        heads = [call.head for call in calls_in(run.body)]
        varies = any(
            indices.has_index(name, run.index) for name in (*tree.names(run.body), *heads) if name not in own[:1]
        )
        if not own or not varies or set(tree.names(run.body)) <= {*form.coefficients, run.index}:
            problem = f"each term of a run needs a coefficient and a term that change with {run.index}"
            raise ModelError(problem, hint=f"{_RUN} If its coefficient has another letter, list coefficients=[...].")
        if strays := [name for name in outside if indices.has_index(name, run.index)]:
            raise NotationError(
                f"{strays[0]} stands outside the sum over {run.index}", hint="Put the terms in brackets."
            )
    for name, other in _overlaps(general):
        raise ModelError(
            f"{name} may be one of the {other}", hint="Give it another letter, or a number outside the run."
        )


def _overlaps(general: General) -> Iterator[tuple[str, str]]:
    """Each coefficient that may also be among those of a run, where it would be counted twice."""
    owners = [(name, run) for run in general.runs for name in run.indexed if name in general.form.coefficients]
    for name in general.form.coefficients:
        subscript = Count.read(names.parts(name).subscript)
        is_label = subscript is not None and not set(subscript.names) <= set(general.sizes)  # the G of β_G
        if not is_label and all(name != own for own, _ in owners):
            yield from ((name, own) for own, run in owners if replace(run, body=tree.Name(own)).positions(name))
    for (first, one), (second, other) in itertools.combinations(owners, 2):
        if (first, one.lower, one.upper) == (second, other.lower, other.upper):
            continue
        start, end = (
            runs.position(first, one.index, runs.name_at(second, other.index, v)) for v in (other.lower, other.upper)
        )
        if start and end and not (one.upper + 1).is_at_most(start) and not (end + 1).is_at_most(one.lower):
            yield second, first
