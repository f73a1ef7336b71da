"""Coefficients that are named by their terms, as in x^2 = 0, x:z = 0 and g[b] = g[c]."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import sympy

from symreg.errors import ModelError, listing
from symreg.model import terms
from symreg.model.form import Form
from symreg.notation import names, printing, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.to_sympy import to_sympy
from symreg.notation.tree import Node

_LEVEL = re.compile(r"(?:C\((\w+)[^\[]*\)|([^\W\d]\w*))\[(?:T\.)?([^\]]+)\]")  # g[b], or statsmodels' C(g)[T.b]
_LABEL = re.compile(r"[\s$]*(\\\w+\{H\}\S*?|H(?:_\S+?|[0₀])?)\s*:")  # H_0:
_INTERCEPT = ("Intercept", "intercept", "constant", "const")


@dataclass(frozen=True)
class NamedCoefficients:
    form: Form

    @property
    def scope(self) -> Scope:
        form = self.form
        return Scope(frozenset((*form.order, *_INTERCEPT, *(factor.name for factor in form.factors))), units=False)

    def in_maths(self, text: str) -> str:
        """A text with the spellings of R's formulas turned into maths: I(x^2):g[b] is (x^2)*g_b."""
        label = _LABEL.match(text)
        start = label.end() if label and self.form.spelled(label[1]) not in self.form.predictors else 0
        pieces = _LEVEL.sub(self._indicator, text[start:]).split("`")
        pieces[::2] = [self._without_formula_signs(piece) for piece in pieces[::2]]
        return text[:start] + "`".join(pieces)

    def _without_formula_signs(self, text: str) -> str:
        text = re.sub(r":(?!=)", "*", re.sub(r"\b(?:np|numpy)\.", "", text))
        text = re.sub(r"\bC\((\w+)\)", r"\1", text) if "C" not in self.form.order else text
        return re.sub(r"\bI(?=\((?![^()]*[<>=≤≥]))", "", text) if "I" not in self.form.order else text

    def _indicator(self, match: re.Match[str]) -> str:
        name = self.form.spelled(match[1] or match[2])
        for factor in (factor for factor in self.form.factors if factor.name == name):
            return f"`{factor.indicator(factor.level(match[3]))}`"
        return f"`{name}_{names.from_words(match[3])}`"

    @cached_property
    def _terms(self) -> dict[str, sympy.Expr]:
        return {name: to_sympy(term) for name, term in terms.by_coefficient(self.form).items()}

    def _coefficient(self, name: str) -> str | None:
        """The coefficient that has this name, with or without a hat."""
        spellings = (
            () if name in self.form.predictors else (name, names.with_accent(name, "hat"), names.without_hat(name))
        )
        return next((each for each in spellings if each in self.form.coefficients), None)

    def _term(self, node: Node) -> sympy.Expr:
        own = {name: self.form.spelled(name) for name in tree.names(node)}
        if isinstance(name := tree.bare(node), tree.Name) and name.id in _INTERCEPT and name.id not in self.form.order:
            return sympy.S.One
        return to_sympy(tree.substitute(node, {name: tree.Name(spelled) for name, spelled in own.items()}))

    def _multiplying(self, term: sympy.Expr) -> list[str]:
        """Where a factor's effects sum to zero, that of the level a is the coefficient of g_a - g_c."""
        for zeros in ({}, dict.fromkeys(self._omitted, sympy.S.Zero)):
            owns = {name: own.xreplace(zeros) for name, own in self._terms.items()}
            alike = (name for name, own in owns.items() if own.free_symbols == term.free_symbols)
            found = [name for name in alike if sympy.signsimp(owns[name] - term) == 0]
            if found:
                break
        return found

    @cached_property
    def _omitted(self) -> dict[sympy.Symbol, list[sympy.Symbol]]:
        """The indicator of each level whose effect is minus the sum of the others, with theirs."""
        return {
            sympy.Symbol(factor.indicator(factor.omitted)): [
                sympy.Symbol(factor.indicator(level)) for level in factor.levels if level != factor.omitted
            ]
            for factor in self.form.factors
            if factor.omitted is not None
        }

    def _balancing(self, node: Node) -> list[str]:
        """For a term at one such level, the coefficients of the same term at the other levels."""
        if isinstance(tree.bare(node), tree.Sum | tree.Negative):
            return []
        term = self._term(node)
        others = (term.xreplace({own: k}) for own, levels in self._omitted.items() if term.has(own) for k in levels)
        return [name for each in others for name in self._multiplying(each)]

    def all_of(self, node: Node) -> list[str]:
        """The coefficients that one name or term stands for. A factor has one for each of its levels."""
        if isinstance(node := tree.bare(node), tree.Name) and (name := self._coefficient(node.id)):
            return [name]
        each = [self._term(node)]
        for factor in (factor for factor in self.form.factors if each[0].has(sympy.Symbol(factor.name))):
            indicators = [sympy.Symbol(factor.indicator(level)) for level in factor.levels]
            each = [term.xreplace({sympy.Symbol(factor.name): own}) for term in each for own in indicators]
        found = [self._multiplying(term) for term in each]
        for shared in (own for own in found if len(own) > 1):
            raise ModelError(f"{listing(shared)} all multiply {printing.text(node)}", hint="Name one of them.")
        return [name for own in found for name in own]

    def has_factor(self, node: Node) -> bool:
        """Whether it holds a factor's own name, and not just that of a level."""
        return any(factor.name in map(self.form.spelled, tree.names(node)) for factor in self.form.factors)

    def unknown(self, node: Node) -> ModelError:
        hint = f"Its coefficients are {listing(self.form.coefficients)}."
        if own := terms.terms(self.form):
            hint += f" Its terms are {listing(map(printing.text, own))}."
        return ModelError(f"{printing.text(node)} is not a coefficient of the model, nor one of its terms", hint=hint)

    def gap(self, left: Node, right: Node) -> sympy.Expr:
        """Left minus right, in the coefficients. That of a reference level is zero, and only in a contrast."""
        references: dict[str, list[str]] = {}
        gap = to_sympy(tree.difference(*(tree.Group(self._read(side, references)) for side in (left, right))))
        for reference, others in references.items():
            if sympy.Add(*(gap.diff(sympy.Symbol(name)) for name in (reference, *others))) != 0:
                raise ModelError(
                    f"{reference} is at the reference level, so it could mean 0 or that group's own value",
                    hint="Compare it with other levels, as in g[b] = g[a], or write it in the other coefficients.",
                )
        return gap.xreplace({sympy.Symbol(name): 0 for name in references})

    def _read(self, node: Node, references: dict[str, list[str]]) -> Node:
        """A side with each term replaced by its coefficient. ``references`` gains those that have none."""
        own = {name: self._coefficient(name) for name in tree.names(node)}
        if all(own.values()):
            return tree.substitute(node, {name: tree.Name(each) for name, each in own.items() if each})
        if not any(own.values()):
            if found := self.all_of(node):
                return self._the_one(node, found)
            if others := self._balancing(node):
                return tree.Negative(tree.Group(tree.summed([tree.Name(name) for name in others])))
            if others := self._other_levels(node):
                references[name := str(self._term(node))] = others
                return tree.Name(name)
        match node:
            case tree.Sum() | tree.Negative() | tree.Group():
                return node.map(lambda part: self._read(part, references))
            case tree.Quotient(top, bottom) if not tree.names(bottom):
                return tree.Quotient(self._read(top, references), bottom)
            case tree.Product(factors) if not all(map(tree.names, factors)):
                term = tree.multiplied([factor for factor in factors if tree.names(factor)])
                numbers = (factor for factor in factors if not tree.names(factor))
                return tree.Product((*numbers, self._read(term, references)))
        raise self.unknown(node)

    def _the_one(self, node: Node, found: list[str]) -> Node:
        shown = printing.text(node)
        if len(found) > 1:
            hint = f"Name one level, as in g[b], or write {shown} alone to make them all zero."
            raise ModelError(f"{shown} has the coefficients {listing(found)}", hint=hint)
        parts = [tree.unsigned(part)[1] for part in tree.terms_of(node) if tree.names(part)]
        if isinstance(node, tree.Sum) and all(self.all_of(part) or self._balancing(part) for part in parts):
            hint = f"Write {found[0]} for the term, or the coefficients' names for the sum."
            raise ModelError(f"{shown} could be one term, or a sum of coefficients", hint=hint)
        return tree.Name(found[0])

    def _other_levels(self, node: Node) -> list[str]:
        """For a term at a reference level, the coefficients of the same term at the other levels."""
        if isinstance(tree.bare(node), tree.Sum | tree.Negative):
            return []
        term = self._term(node)
        for factor in self.form.factors:
            if term.has(reference := sympy.Symbol(factor.indicator(factor.reference))):
                others = (term.xreplace({reference: sympy.Symbol(factor.indicator(k))}) for k in factor.levels)
                return [name for each in others for name in self._multiplying(each)]
        return []
