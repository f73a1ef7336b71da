"""Write E, Var, Cov, SD and Corr of any polynomial in the joint cumulants of its variables.

The first two cumulants are the mean and the covariance. The mean of a product is the sum, over the ways to split its
factors into blocks, of the product of the blocks' cumulants. They suit a prover: none is a function of the others, a
stated fact is usually the value of one, and one that spans independent variables is zero.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from symreg.algebra import operators
from symreg.algebra.assuming import letters
from symreg.algebra.assuming.assumptions import ANY_NAME, Assumption, Assumptions, Property, Source, family
from symreg.algebra.matrices import roles
from symreg.algebra.matrices.matrix_forms import entry_of
from symreg.algebra.moments import moment_facts, observations, products
from symreg.algebra.moments.moment_facts import Fact
from symreg.algebra.moments.products import Term, product, total, transposed
from symreg.algebra.moments.randomness import Given, Randomness
from symreg.algebra.numeric.no_value import UndecidedError
from symreg.algebra.operators import Moment
from symreg.algebra.proof import polynomials
from symreg.notation import printing, tree
from symreg.notation.tree import Node

_MAX_FACTORS = 8
_ANY_TWO = ("9001", "9002")  # entries of a vector that no fact names
_MAX_WORK = 20_000  # cumulants

Block = tuple[Node, ...]


def _partitions(items: Block) -> Iterator[list[Block]]:
    if not items:
        yield []
        return
    for rest in _partitions(items[1:]):
        yield [items[:1], *rest]
        yield from ([*rest[:at], items[:1] + block, *rest[at + 1 :]] for at, block in enumerate(rest))


def _call(block: Block, given: Given) -> tree.Call:
    if len(block) == 2 and block[0] == block[1]:
        return tree.Call(Moment.VARIANCE.value, block[:1], given)
    return tree.Call({1: Moment.MEAN, 2: Moment.COVARIANCE}.get(len(block), Moment.HIGHER).value, block, given)


class Cumulants(Randomness):
    """``matrices`` holds every name that may be a vector or a matrix, and ``vectors`` those that are columns."""

    def __init__(self, assumptions: Assumptions, matrices: Set[str], vectors: Set[str]) -> None:
        super().__init__(assumptions, matrices)
        self.vectors, self.multiplier = vectors, products.Multiplier(matrices)
        self.facts: list[Fact] = []
        self.unsolved: list[Assumption] = []
        self.values: dict[tree.Call, Node] = {}  # of the cumulants met so far
        self.determined: dict[tree.Call, Node] = {}  # by a fact
        self.work = 0
        if any(each.is_about_moments for each in assumptions):
            bare = assumptions.where(lambda each: not each.relations and each.property is not Property.SAMPLE)
            self.solver = Cumulants(bare, matrices, vectors)
            self.facts, self.unsolved = moment_facts.solved(assumptions, self.solver.reduced)

    def reduced(self, node: Node) -> Node:
        """A node with its moments worked out. Raises UndecidedError if that is too long, or indices get lost."""
        collapser = observations.Collapser(self.multiplier)
        node = collapser(self.worked(node))
        for relation in collapser.distinct:
            self.use(Assumption.that(relation, Source.DEFAULT))
        return node

    def worked(self, node: Node) -> Node:
        if not tree.contains(node, tree.Call):
            return node
        moment = operators.moment_of(node)
        if not isinstance(node, tree.Call) or moment is None:
            return node.map(self.worked)
        if any(map(_lists_entries, node.arguments)):
            return node
        given = self.informative(node.given)
        arguments = [
            _outside_moments(self.worked(_cancelled(argument)), _values_in(given)) for argument in node.arguments
        ]
        value = self.of_moment(moment, arguments[0], arguments[-1], given) or node
        return node if value == node else tree.Group(value, span=node.span)

    def informative(self, given: Given) -> Given:
        """The conditions that tell something, which a fixed variable does not.

        Values, as in E(y | x + h, 1), are known only by their order.
        """
        own = _with_whole_sample(tuple(map(tree.ungrouped, given)))
        if not all(isinstance(each, tree.Name | tree.Comparison) for each in own):
            return own
        kept = (each for each in own if isinstance(each, tree.Comparison) or self.is_random(each))
        return tuple(sorted(dict.fromkeys(kept), key=printing.text))

    def of_moment(self, moment: Moment, first: Node, second: Node, given: Given) -> Node | None:
        match moment:
            case Moment.MEAN:
                return self.mean(first, given)
            case Moment.VARIANCE | Moment.COVARIANCE:
                return self.covariance(first, second, given)
            case Moment.DEVIATION if not self.is_matrix(first):
                return tree.Function("sqrt", (self.covariance(first, first, given),))
            case Moment.CORRELATION if not (self.is_matrix(first) or self.is_matrix(second)):
                spreads = (tree.Function("sqrt", (self.covariance(own, own, given),)) for own in (first, second))
                return tree.Quotient(self.covariance(first, second, given), tree.Product(tuple(spreads)))
        return None

    def terms(self, node: Node, given: Given) -> list[Term]:
        return self.multiplier.terms(node, lambda part: self.is_random(part, given))

    def parted(self, term: Term, given: Given) -> tuple[list[Node], Block, list[Node]]:
        """The fixed factors that go first, those from the first random one to the last, and the rest."""
        random = [factor for factor in term.factors if self.is_random(factor, given)]
        if len(random) > 1 and any(tree.contains(factor, tree.Series) for factor in random):
            raise UndecidedError("it multiplies by a function of a whole random sample")
        if not any(map(self.is_matrix, random)):
            fixed = [factor for factor in term.factors if factor not in random]
            return fixed, tuple(map(tree.ungrouped, random)), []
        numbers = [factor for factor in term.factors if factor not in random and not self.is_matrix(factor)]
        ordered = [factor for factor in term.factors if factor not in numbers]
        places = [at for at, factor in enumerate(ordered) if factor in random]
        core = tuple(map(tree.ungrouped, ordered[places[0] : places[-1] + 1]))
        return [*numbers, *ordered[: places[0]]], core, ordered[places[-1] + 1 :]

    def mean(self, node: Node, given: Given) -> Node:
        found = []
        for term in self.terms(node, given):
            before, core, after = self.parted(term, given)
            found.append(term.over(product([*before, self.mean_of_core(core, given), *after])))
        return total(found)

    def mean_of_core(self, core: Block, given: Given) -> Node:
        if len(core) == 1 and roles.is_trace(core[0]):
            return core[0].map(lambda inner: self.mean(inner, given))
        if any(map(self.is_matrix, core)):
            return self.mean_of_matrices(core, given)
        core = tuple(own for at, own in enumerate(core) if own not in core[:at] or not self.is_binary(own))
        if len(core) > _MAX_FACTORS:
            raise UndecidedError(f"symreg works out moments only up to order {_MAX_FACTORS}")
        counts: dict[Node, int] = {}
        for blocks in _partitions(core):
            value = product([self.cumulant(block, given) for block in sorted(blocks, key=len)])
            counts[value] = counts.get(value, 0) + 1
        return total([value if count == 1 else product([tree.number(count), value]) for value, count in counts.items()])

    def mean_of_matrices(self, core: Block, given: Given) -> Node:
        first, *middle, last = core if len(core) > 1 else core * 2
        if len(core) == 1 and isinstance(first, tree.Transpose):
            return transposed(self.cumulant((first.operand,), given))
        if len(core) == 1:
            return self.cumulant(core, given)
        if isinstance(first, tree.Name) and isinstance(last, tree.Transpose) and not middle:  # E(x yᵀ)
            means = self.cumulant((first,), given), transposed(self.cumulant((last.operand,), given))
            return total([self.cumulant((first, last.operand), given), product(means)])
        is_form = isinstance(first, tree.Transpose) and self.is_vector(first.operand) and self.is_vector(last)
        if is_form and not any(self.is_random(factor, given) for factor in middle):  # E(xᵀ A y)
            (row,) = first.children
            inner = product([*map(_bracketed, middle), self.cumulant((last, row), given)])
            means = transposed(self.cumulant((row,), given)), self.cumulant((last,), given)
            trace = inner if inner == tree.ZERO else tree.Call("tr", (inner,))
            return total([trace, product([means[0], *map(_bracketed, middle), means[1]])])
        return self.cumulant((tree.Product(core),), given)

    def is_vector(self, node: Node) -> bool:
        return isinstance(node, tree.Name) and node.id in self.vectors

    def is_binary(self, node: Node) -> bool:
        said = self.assumptions.saying(node.id, Property.BINARY) if isinstance(node, tree.Name) else None
        if said is not None:
            self.use(said)
        return said is not None or isinstance(node, tree.Indicator)

    def covariance(self, first: Node, second: Node, given: Given) -> Node:
        found = []
        columns = [[self.as_column(term, given) for term in self.terms(node, given)] for node in (first, second)]
        if len(columns[0]) * len(columns[1]) > 4 * products.MAX_TERMS:
            raise UndecidedError("it is too long to multiply out")
        for (one, core), (other, other_core) in itertools.product(*columns):
            if core and other_core:
                after = self.multiplier.transposed(other).factors
                value = product([*one.factors, self.covariance_of_cores(core, other_core, given), *after])
                found.append((one * other).over(value))
        return total(found)

    def as_column(self, term: Term, given: Given) -> tuple[Term, Block]:
        """A term as fixed factors times random ones. The number xᵀa is turned into aᵀx."""
        before, core, after = self.parted(term, given)
        is_row = len(core) == 1 and isinstance(core[0], tree.Transpose) and self.is_vector(core[0].operand)
        if is_row and after and self.is_vector(after[-1]) and not any(map(self.is_matrix, before)):
            before, core, after = [*before, *map(transposed, reversed(after))], core[0].children, []
        if after or (len(core) > 1 and any(map(self.is_matrix, core))):
            numbers = [own for own in before if not self.is_matrix(own)]
            ordered = (*filter(self.is_matrix, before), *core, *after)
            before, core = numbers, (tree.ungrouped(tree.Product(ordered)),)
        return replace(term, factors=tuple(before)), core

    def covariance_of_cores(self, first: Block, second: Block, given: Given) -> Node:
        if len(first) == len(second) == 1 and not (first == second and self.is_binary(first[0])):
            return self.cumulant(first + second, given)
        means = product([self.mean_of_core(core, given) for core in (first, second)])
        return total([self.mean_of_core(first + second, given), means if means == tree.ZERO else tree.Negative(means)])

    def cumulant(self, block: Block, given: Given) -> Node:
        self.work += 1
        if self.work > _MAX_WORK:
            raise UndecidedError("it is too long to work out")
        ordered = tuple(sorted(block, key=printing.text)) if len(set(block)) > 1 else block
        if ordered != block and any(map(self.is_matrix, block)):
            return transposed(self.cumulant(ordered, given))  # Cov(y, x) is the transpose of Cov(x, y)
        call = _call(ordered, given)
        if call not in self.values:
            self.values[call] = call  # so that facts which refer to each other end
            self.values[call] = (
                self.by_fact(call, ordered)
                or self.by_independence(ordered, given)
                or self.by_distribution(ordered, given)
                or self.by_conditioning(ordered, given)
                or self.by_entries(ordered, given)
                or self.by_exogeneity(ordered, given)
                or call
            )
        return self.values[call]

    def instances(self, block: Sequence[Node], given: Given = ()) -> Iterator[Fact]:
        """The facts, for the observations that some nodes speak of."""
        own = [name for name in tree.names(*block, *given) if self.is_random_name(name)]
        observed = [k for name in own for k in observations.position(name, is_sampled=self.is_sampled(name))]
        for fact in self.facts:
            is_for_entries = bool(fact.indices) and any(map(self.is_matrix, block))
            yield from [fact] if is_for_entries else fact.instances(observed, own)

    def value_of(self, fact: Fact) -> Node:
        self.use(fact.assumption)
        if not operators.moments_in(fact.value):
            self.determined[fact.moment] = fact.value
        for assumption in self.solver.used:  # solving Var(y) = τ² for Var(ε) took x to be fixed
            self.use(assumption)
        return self.worked(fact.value)

    def by_fact(self, call: tree.Call, block: Block) -> Node | None:
        is_ordered = any(map(self.is_matrix, block))
        for fact in self.instances(block, call.given):
            if moment_facts.is_same(fact.moment, call, is_ordered=is_ordered):
                value = self.value_of(fact)
                return self.off_the_diagonal(value, block, call.given) if fact.leaves_out_variances else value
        return None

    def off_the_diagonal(self, value: Node, block: Block, given: Given) -> Node:
        """A covariance with this value between different observations, and the variance where they are one."""
        positions = [self.position(factor) for factor in block]
        same, moved = observations.at_one(block, positions)
        if same == tree.ZERO:
            return value
        variance = self.cumulant((moved[0], moved[0]), given)
        return total([value, product([same, total([variance, tree.Negative(value)])])])

    def by_independence(self, block: Block, given: Given) -> Node | None:
        if given and self.are_apart([tree.Tuple(block), tree.Tuple(given)]):
            return self.cumulant(block, ())
        if len(block) > 1 and not given and self.are_apart(block):
            return tree.ZERO
        positions = [self.position(factor) for factor in block]
        if len(set(positions)) < 2 or len(set(map(len, positions))) > 1 or given:
            return None
        sample = self.sample_of(block)
        if sample is None:
            return None
        self.use(sample)
        same, moved = observations.at_one(block, positions)
        return same if same == tree.ZERO else product([same, self.cumulant(tuple(moved), given)])

    def by_exogeneity(self, block: Block, given: Given) -> Node | None:
        """What is known of the errors is still so once the predictors are given."""
        said = [self.assumptions.saying(name, Property.EXOGENOUS) for name in tree.names(*block)]
        if not given or not said or None in said or not self.is_about_predictors(given):
            return None
        if operators.has_moments(value := self.cumulant(block, ())):
            return None
        self.used.update((each, None) for each in said if each)
        return value

    def by_distribution(self, block: Block, given: Given) -> Node | None:
        """What follows for one variable from its being normal, or distributed as another is."""
        sources = self.sources(tree.Tuple(block))
        if given or not sources or len(sources) > 1 or self.is_matrix(tree.Tuple(block)):
            return None
        (name,) = sources
        normal = self.assumptions.saying(name, Property.NORMAL)
        if normal and len(block) > 2 and set(block) == {tree.Name(name)}:
            self.use(normal)
            return tree.ZERO
        identical = self.assumptions.saying(name, Property.IDENTICAL)
        if identical is None or letters.is_mean(name):
            return None
        subjects = identical.names if identical.names != (ANY_NAME,) else (name,)
        if name != (first := family(subjects[0])):
            self.use(identical)
            return self.cumulant(tuple(tree.substitute(own, {name: tree.Name(first)}) for own in block), ())
        return None

    def by_conditioning(self, block: Block, given: Given) -> Node | None:
        """The laws of total expectation and of total variance, in whichever direction leads to what is known."""
        for at, factor in enumerate(block):
            others = block[:at] + block[at + 1 :]
            for condition, value in self.with_the_same_mean(factor, block):
                if set(given) <= set(condition) and not any(self.is_random(other, condition) for other in others):
                    return self.of_expressions((*block[:at], value(), *block[at + 1 :]), given)
        for fact in self.instances(block) if len(block) == 2 else ():
            condition = fact.moment.given
            if _is_finer(condition, given) and moment_facts.is_same(
                fact.moment, _call(block, condition), is_ordered=False
            ):
                between = self.covariance(self.mean(block[0], condition), self.mean(block[1], condition), given)
                return total([self.mean(self.value_of(fact), given), between])
        return None

    def with_the_same_mean(self, factor: Node, block: Block) -> Iterator[tuple[Given, Callable[[], Node]]]:
        """Conditions, each with something that has the factor's mean once it is given."""
        if isinstance(factor, tree.Call) and _is_finer(factor.given, ()):
            if operators.moment_of(factor) is Moment.MEAN:
                yield factor.given, lambda: factor.arguments[0]
            elif operators.moment_of(factor) in (Moment.VARIANCE, Moment.COVARIANCE):
                yield factor.given, partial(self.cross_product, factor)
        for fact in self.instances(block):
            condition = fact.moment.given
            if _is_finer(condition, ()) and moment_facts.is_same(
                fact.moment, _call((factor,), condition), is_ordered=True
            ):
                yield condition, partial(self.value_of, fact)

    def cross_product(self, covariance: tree.Call) -> Node:
        """XY - E(X | Z) E(Y | Z), whose mean given Z is Cov(X, Y | Z)."""
        pair = [covariance.arguments[0], covariance.arguments[-1]]
        means = [self.mean(own, covariance.given) for own in pair]
        turned = transposed if self.is_matrix(pair[1]) else tree.Group
        whole, between = (product([tree.Group(first), turned(second)]) for first, second in (pair, means))
        return tree.difference(whole, between)

    def of_expressions(self, block: Block, given: Given) -> Node | None:
        if len(block) <= 2:
            return self.mean(block[0], given) if len(block) == 1 else self.covariance(block[0], block[1], given)
        if not all(self.is_random(factor, given) for factor in block):
            return tree.ZERO
        return self.cumulant(block, given) if all(isinstance(factor, tree.Name) for factor in block) else None

    def by_entries(self, block: Block, given: Given) -> Node | None:
        """A vector whose entries have mean 0 is 0 on average, and σ²I is the variance of uncorrelated ones."""
        vector = block[0]
        if not isinstance(vector, tree.Name) or vector.id not in self.matrices or set(block) != {vector}:
            return None
        first, second = (tree.Name(entry_of(vector.id, k)) for k in _ANY_TWO)
        own = [self.cumulant((entry,) * len(block), given) for entry in (first, second)]
        if own[0] != own[1] or operators.has_moments(own[0]) or self.is_matrix(own[0]):
            return None
        if len(block) == 1:
            return tree.ZERO if tree.bare(own[0]) == tree.ZERO else None
        is_spherical = tree.bare(self.cumulant((first, second), given)) == tree.ZERO
        return tree.Group(product([own[0], tree.Name("I")])) if is_spherical else None


def _cancelled(node: Node) -> Node:
    """The sqrt(X - X) that only looks random."""
    node = node.map(_cancelled)
    if isinstance(node, tree.Function) and isinstance(tree.bare(node.arguments[0]), tree.Sum):
        simple = polynomials.simplified(node.arguments[0])
        if simple is not None and not tree.names(simple):
            return replace(node, arguments=(simple, *node.arguments[1:]))
    return node


def _is_finer(condition: Given, given: Given) -> bool:
    """Whether one list of variables holds all of another, and more."""
    return set(given) < set(condition) and not any(isinstance(each, tree.Comparison) for each in condition)


def _outside_moments(node: Node, values: dict[str, Node]) -> Node:
    if not operators.has_moments(node):
        return tree.substitute(node, values)
    return node if operators.moment_of(node) else node.map(lambda child: _outside_moments(child, values))


def _with_whole_sample(given: Given) -> Given:
    """x_1, ..., x_n is x. Any other list with dots is known only by how it is written."""
    match given:
        case (tree.Name(first), *_, tree.Dots(), tree.Name(last)):
            whole = letters.letter(first)
            if (first, last) == (f"{whole}_1", f"{whole}_n") and set(map(letters.letter, tree.names(*given))) == {
                whole
            }:
                return (tree.Name(whole),)
    return given


def _values_in(given: Given) -> dict[str, Node]:
    """The 2 of E(XY | X = 2)."""
    equations = (each.sides for each in given if isinstance(each, tree.Comparison) and each.relations == ("=",))
    return {
        name.id: tree.Group(value) for name, value in equations if isinstance(name, tree.Name) and not tree.names(value)
    }


def _bracketed(node: Node) -> Node:
    return tree.Group(node) if isinstance(node, tree.Sum) else node


def _lists_entries(node: Node) -> bool:
    """Whether it holds a list or a matrix by its entries. diag(0, 1, ..., 1) is a constant, whatever its length."""
    if roles.is_diagonal(node) and not tree.names(node):
        return False
    return isinstance(node, tree.Dots | tree.Matrix | tree.Tuple) or any(map(_lists_entries, node.children))
