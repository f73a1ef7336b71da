"""The sums that least squares is written in, for any number n of observations.

Each term and the response get a letter. A sum such as Σx_i y_i or Sxy is then one symbol for SymPy
to solve with, and a tree to print. With weights, every sum and mean is a weighted one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from symreg.algebra import samples
from symreg.errors import ModelError, listing
from symreg.model import regressors, terms
from symreg.model.form import Form
from symreg.notation import indices, names, printing, tree
from symreg.notation.from_sympy import from_sympy
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node
from symreg.theory import matrices
from symreg.theory.matrices import InMatrices, n
from symreg.theory.methods import LEAST_SQUARES, Method
from symreg.working.steps import Rule, Step

MAX_SLOPES = 2  # beyond which the matrix form is clearer
_LETTERS = "xzuvwt"
_GREEK = {"a": "alpha", "b": "beta", "c": "gamma"}


@dataclass(frozen=True)
class Moments:
    form: Form
    linear: tuple[tuple[str, Node], ...]  # each free coefficient with its term
    response: Node
    method: Method = LEAST_SQUARES
    omitted: tuple[Node, ...] = ()  # terms that the true mean has, and the model lacks
    parameters: tuple[str, ...] = ()  # those of the true mean, if it is another

    @staticmethod
    def of(form: Form, method: Method = LEAST_SQUARES) -> Moments:
        regressors.require_scalars(form)
        linear, response = terms.regression_of(form)
        if clash := {"n", "sigma"} & {*form.order, *form.measured}:
            raise ModelError(
                f"the formulas need {min(clash)}, which is a name in the model", hint="Rename it in the model."
            )
        if method.penalty is None or method.penalty == tree.ZERO:
            regressors.require_independent(form, linear)
        units = {mean: form.units[name] for mean, name in regressors.sample_means(form).items() if name in form.units}
        form = replace(form, given_units=tuple((units | form.units).items()))
        moments = Moments(form, tuple(linear.items()), response, method)
        if method.penalty is not None and not moments.slopes:
            raise ModelError("the intercept is not penalised, and the model has no other coefficient")
        if method.instruments:
            moments._require_identified()
        return moments.avoiding(*method.columns, *method.parameters, *tree.names(method.matrix or tree.ONE))

    def avoiding(self, *taken: str) -> Moments:
        """The same, with no letter of its own among some names."""
        new = [name for name in dict.fromkeys(taken) if name not in self.form.names_in_use]
        return replace(self, form=replace(self.form, dropped=(*self.form.dropped, *new))) if new else self

    def _require_identified(self) -> None:
        endogenous = [printing.text(term) for _, term in self.linear if self.method.is_endogenous(term)]
        if not endogenous:
            raise ModelError(f"no free coefficient multiplies {listing(self.method.endogenous)}")
        if len(self.multipliers) < len(self.linear):
            hint = "Give at least one for each. A term of the model is no instrument for another."
            raise ModelError(f"there are too few instruments for {listing(endogenous)}", hint=hint)
        form = replace(self.form, predictors=(*self.form.predictors, *self.method.columns))
        if not regressors.are_independent(form, self.multipliers):
            raise ModelError("the instruments and the exogenous terms are collinear", hint="Leave one of them out.")

    @cached_property
    def multipliers(self) -> tuple[Node, ...]:
        """What the residuals are made orthogonal to: the terms, with the instruments for those that are endogenous."""
        own = [term for _, term in self.linear]
        unused = iter([each for each in self.method.instruments if each not in own])
        placed = [next(unused, None) if self.method.is_endogenous(term) else term for term in own]
        return (*filter(None, placed), *unused)

    @cached_property
    def sample_means(self) -> dict[str, str]:
        return regressors.sample_means(self.form)

    @property
    def variables(self) -> tuple[str, ...]:
        """The names that have a value in each row."""
        own = (*self.form.predictors, *self.form.measured, *self.method.columns, *tree.names(*self.omitted))
        return tuple(name for name in dict.fromkeys(own) if name not in (*self.sample_means, *self.parameters))

    @cached_property
    def offset(self) -> Node:
        """The fixed terms, which have been taken from the response."""
        form = self.form
        return terms.offset(replace(form, equation=form.equation_with_values(), coefficients=form.free, known=()))

    @cached_property
    def zero_means(self) -> dict[sympy.Symbol, sympy.Expr]:
        """The means of the letters that stand for deviations, such as x - x̄, or for combinations of them."""
        bars = {sympy.Symbol(name): sympy.Symbol(mean) for mean, name in self.sample_means.items()}
        bars = {} if self.weight else bars  # their weighted means are not zero
        variables = set(map(sympy.Symbol, self.variables))
        return {
            self.mean(letter): sympy.S.Zero
            for letter, expr in ((letter, to_sympy(node)) for letter, node in self.columns.items() if bars)
            if not any(expr.diff(each).free_symbols & variables for each in variables)
            and expr.is_polynomial(*variables)
            and sympy.expand(expr.xreplace(bars)) == 0
        }

    @cached_property
    def _uncentred(self) -> dict[str, str]:
        """If z = x - x̄, then S_zz is S_xx. This maps z to x."""
        return {
            letter: name
            for mean, name in self.sample_means.items()
            for letter, node in self.columns.items()
            if name.lower() in [*_LETTERS, "y"]
            and name.isupper() == letter.isupper()
            and name not in self.columns
            and to_sympy(node) == sympy.Symbol(name) - sympy.Symbol(mean)
        }

    @cached_property
    def intercept(self) -> str | None:
        return next((name for name, term in self.linear if term == tree.ONE), None)

    @property
    def slopes(self) -> list[str]:
        return [name for name, _ in self.linear if name != self.intercept]

    @property
    def is_large(self) -> bool:
        """Whether the formulas are in matrices."""
        is_two_stage = len(self.multipliers) > len(self.linear)
        return max(len(self.slopes), len(self.omitted)) > MAX_SLOPES or is_two_stage or self.method.matrix is not None

    @cached_property
    def weight(self) -> str:
        """The letter of the weights, if there are any."""
        match self.method.weights:
            case None:
                return ""
            case tree.Name("w") if "w" not in self.form.predictors:
                return "w"
        return next(iter(self.form.unused_letters("wdplm")), "omega")

    @cached_property
    def columns(self) -> dict[str, Node]:
        """What each letter stands for, with the response last. A variable keeps its own letter if it can."""
        slopes = [term for _, term in self.linear if term != tree.ONE]
        others = [term for term in dict.fromkeys((*self.multipliers, *self.omitted)) if term not in (*slopes, tree.ONE)]
        own = [*slopes, *others, self.response]
        plain = [node.id for node in own if isinstance(node, tree.Name) and self._keeps_its_letter(node.id)]
        is_upper = bool(plain) and all(map(str.isupper, plain))
        found: dict[str, Node] = {}
        for at, node in enumerate(own, 1):
            if (
                isinstance(node, tree.Name)
                and node.id in plain
                and node.id.isupper() == is_upper
                and node.id not in found
            ):
                found[node.id] = node
                continue
            preferred = ("yvwtuzx" if at == len(own) else _LETTERS) + "qrgh"
            unused = self.form.unused_letters(preferred.upper() if is_upper else preferred)
            spare = [letter for letter in unused if letter not in (*found, self.weight)]
            if not spare:
                raise ModelError(
                    "the model leaves no letter free for its terms", hint="Give its predictors longer names."
                )
            found[spare[0]] = node
        return found

    def _keeps_its_letter(self, name: str) -> bool:
        """Not if a name that the formulas make from it, such as S_xx, is in use for something else."""
        made = {f"S_{name}{name}", f"S_{name}y", f"S_x{name}", f"{name}_i"}
        return name.lower() in [*_LETTERS, "y"] and name != self.weight and not made & self.form.names_in_use

    @cached_property
    def in_matrices(self) -> InMatrices:
        settled = {"y": "y"} if self.response == tree.Name("y") else {}
        settled |= {"epsilon": "epsilon"} if self.error == "epsilon_i" else {}
        settled |= {"Z": self.form.unused("Z", "L")} if self.method.instruments else {}
        own, response = matrices.usual_names(self.form, **settled), printing.text(self.response)
        columns = matrices.described(own["X"], (term for _, term in self.linear))
        penalised = tuple(tree.ZERO if name == self.intercept else tree.ONE for name, _ in self.linear)
        return InMatrices(
            self.method,
            own,
            sympy.Integer(len(self.linear)),
            columns + f", and {own['y']} is {response}" * (response != own["y"]),
            penalised if self.intercept else (),
            matrices.described(own["Z"], self.multipliers),
            sympy.Integer(len(self.multipliers) if self.method.instruments else 0),
        )

    @property
    def error(self) -> str:
        """The error of the i-th observation."""
        is_own = self.form.equation.error == tree.Name("epsilon")
        letters = ["epsilon"] if is_own else self.form.unused_letters(("epsilon", "eta", "nu", "xi", "zeta"))
        return f"{next(iter(letters), self.form.unused('error'))}_i"

    @property
    def y(self) -> str:
        return list(self.columns)[-1]

    def letter(self, coefficient: str) -> str:
        return list(self.columns)[self.slopes.index(coefficient)]

    def letter_of(self, term: Node) -> str:
        """The letter of a term, an instrument or an omitted term. The constant has none."""
        return next((letter for letter, node in self.columns.items() if node == term), "")

    def definitions(self) -> list[Step]:
        """What the new letters mean."""
        meanings = self.columns | ({self.weight: self.method.weights} if self.method.weights else {})
        return [
            Step(Rule.DEFINE, indices.with_index(node, self.variables, "i"), tree.Name(f"{letter}_i"))
            for letter, node in meanings.items()
            if node != tree.Name(letter)
        ]

    def with_statistics(self, steps: Sequence[Step]) -> tuple[Step, ...]:
        """Some working, with the meaning of each weighted mean and centred sum after that of the letters."""
        present = tree.names(*(step.right for step in steps))
        pairs = [pair for pair in self.pairs if self.centred(pair).name in present and not self._is_usual(pair)]
        found = []
        for letter in self.columns if self.weight else ():
            if self.mean(letter).name in present or letter in "".join(pairs):
                quotient = tree.Quotient(self.total(tree.Name(f"{letter}_i")), self.total())
                found.append(Step(Rule.DEFINE, quotient, tree.Name(self.mean(letter).name)))
        found += [
            Step(Rule.DEFINE, self.total(*map(self.deviation, pair)), tree.Name(self.centred(pair).name))
            for pair in pairs
        ]
        letters = self.definitions()
        opening = len(list(itertools.takewhile(letters.__contains__, steps)))
        return self.reindexed_steps((*steps[:opening], *found, *steps[opening:]))

    def _is_usual(self, pair: str) -> bool:
        return samples.centred_letters(self.centred(pair).name) is not None

    def deviation(self, letter: str) -> Node:
        return tree.Group(tree.difference(tree.Name(f"{letter}_i"), tree.Name(self.mean(letter).name)))

    def weighted(self, *factors: Node) -> Node:
        """The i-th weight times some factors."""
        own = [factor for factor in factors if factor != tree.ONE]
        own = [tree.Power(own[0], tree.TWO)] if len(own) == 2 and own[0] == own[1] else own
        weight = [tree.Name(f"{self.weight}_i")] if self.weight else []
        return tree.multiplied([*weight, *(part for factor in own for part in tree.factors_of(factor))])

    def total(self, *factors: Node) -> Node:
        """The sum of that over the observations."""
        return samples.N if (body := self.weighted(*factors)) == tree.ONE else samples.total(body)

    def ordered(self, letters: str) -> str:
        """Instruments come first, as in S_zx."""
        instruments = [self.letter_of(each) for each in self.method.instruments]
        return "".join(sorted(letters, key=[*instruments, *self.columns].index))

    def raw(self, letters: str) -> sympy.Symbol:
        """The sum of the products of some letters; of none, n or the sum of the weights."""
        return sympy.Symbol("Σ" + self.ordered(letters)) if letters or self.weight else n

    def mean(self, letter: str) -> sympy.Symbol:
        return sympy.Symbol(f"{letter}bar_{self.weight}" if self.weight else f"{letter}bar")

    def centred(self, letters: str) -> sympy.Symbol:
        return sympy.Symbol(f"S_{self.weight}" + "".join(self._uncentred.get(a, a) for a in self.ordered(letters)))

    @property
    def pairs(self) -> list[str]:
        return ["".join(pair) for pair in itertools.combinations_with_replacement(self.columns, 2)]

    def about_the_means(self, expr: sympy.Expr) -> sympy.Expr:
        """Σx = n x̄, and Σxy = Sxy + n x̄ ȳ."""
        size = self.raw("")
        means = {self.raw(letter): size * self.mean(letter) for letter in self.columns}
        centred = {self.raw(p): self.centred(p) + size * self.mean(p[0]) * self.mean(p[1]) for p in self.pairs}
        return expr.xreplace(means | centred).xreplace(self.zero_means)

    def summed(self, expr: sympy.Expr) -> sympy.Expr:
        """The sum over the observations of a polynomial in the letters."""
        polynomial = sympy.Poly(expr, *map(sympy.Symbol, self.columns))
        return sympy.Add(
            *(c * self.raw("".join(map(str.__mul__, self.columns, powers))) for powers, c in polynomial.terms())
        )

    def node(self, expr: sympy.Expr, first: tuple[str, ...] = ()) -> Node:
        """A formula's tree, with its raw sums written with Σ."""
        raws = [self.raw(letters) for letters in ("", *self.columns, *self.pairs)]
        statistics = [each.name for each in (*map(self.centred, self.pairs), *map(self.mean, self.columns))]
        order = ("sigma", "n", *first, *self.form.coefficients, *statistics, *self.method.parameters)
        written = from_sympy(expr, (*order, *(each.name for each in raws)))
        sums = {each.name: self.total(*(tree.Name(f"{a}_i") for a in each.name[1:])) for each in raws}
        return _bracketed(tree.substitute(written, sums))

    def observed(self, expr: sympy.Expr) -> Node:
        """A formula in the letters, for the i-th observation."""
        return indices.with_index(from_sympy(expr, (*self.form.coefficients, *self.columns)), self.columns, "i")

    def reindexed(self, node: Node) -> Node:
        """A formula with another index for the observations, if the model has a variable called i."""
        if "i" not in self.form.names_in_use:
            return node
        index = self.form.unused("j", "k", "t", "m")
        if isinstance(node, tree.Name):
            return tree.Name(indices.renamed(node.id, "i", index))
        node = node.map(self.reindexed)
        return replace(node, index=index) if isinstance(node, tree.Series) else node

    def reindexed_steps(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        return tuple(
            replace(step, left=step.left and self.reindexed(step.left), right=self.reindexed(step.right))
            for step in steps
        )

    def hatted(self, coefficient: str) -> str:
        return self.form.hatted(coefficient)


def true_names(form: Form, coefficients: Iterable[str]) -> dict[str, str]:
    """Each coefficient's true value. Where b is both the coefficient and its estimate, that is β."""
    found: dict[str, str] = {}
    for name in coefficients:
        own = names.parts(name)
        if own.stem in names.GREEK and not own.accents:
            found[name] = name
            continue
        usual = own.stem if own.stem in names.GREEK else _GREEK.get(own.stem)
        subscript = own.subscript or ("" if usual else own.stem)
        stems = (usual or "theta", "theta", "delta", "psi", "omega")
        candidates = (names.Parts(stem, (), subscript).id for stem in stems)
        found[name] = form.unused(*candidates, besides=found.values())
    return found


def _bracketed(node: Node) -> Node:
    node = node.map(_bracketed)
    if isinstance(node, tree.Product) and sum(isinstance(factor, tree.Series) for factor in node.factors) > 1:
        return tree.Product(tuple(tree.Group(f) if isinstance(f, tree.Series) else f for f in node.factors))
    return node
