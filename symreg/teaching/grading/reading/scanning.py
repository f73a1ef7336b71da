"""Cut an answer into words, signs, and amounts with their units."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from symreg.errors import NotationError, SymregError
from symreg.notation import tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node
from symreg.teaching.grading.reading import words
from symreg.teaching.grading.reading.unit_words import UnitWords
from symreg.units import Unit, vocabulary

_MOST_TOKENS = 600
_LONGEST_UNIT = 16  # tokens
_TOKEN = re.compile(
    r"""(?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)
    |(?P<command>\\begin\{(?P<block>\w+)\}.*?\\end\{(?P=block)\}|\\[A-Za-z]+|[√Σ∑])
    |(?P<word>°\s?[CF]\b|[^\W\d_](?:[\w\u0300-\u036f]|'(?=[st]\b))*'*|[$€£¥%°])
    |(?P<operator>[-+*/^±_])|(?P<open>[(\[{])|(?P<close>[)\]}])
    |(?P<sign>\\\\|\n|\S)""",
    re.VERBOSE | re.DOTALL,
)
_CURRENCIES = ("$", "€", "£", "¥", "USD", "EUR", "GBP")


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    is_glued: bool = False  # to the token before it


def _is_plain_noun(token: _Token) -> bool:
    return token.kind == "word" and not words.is_listed(token.text.lower()) and token.text not in vocabulary.SCALES


@dataclass(frozen=True)
class Amount:
    """A number or a formula. ``value`` is None if it cannot be read, and ``error`` says why."""

    text: str
    value: Node | None
    unit: Unit | None = None
    margin: Node | None = None  # what follows ±
    error: str = ""
    is_step: bool = False  # 'each extra hour'
    is_mixed: bool = False  # its terms have units of their own


@dataclass(frozen=True)
class Word:
    """A folded word or label. One such as t(6) has the ``numbers`` in its brackets, and a formula has no text."""

    text: str
    numbers: tuple[str, ...] = ()


Item = Amount | Word | str  # a string is a sign


@dataclass(frozen=True)
class Scanner:
    """``names`` gives the model's name for each folded spelling. ``expects`` is a kind of key, or 'ratio'."""

    names: tuple[tuple[str, str], ...]
    unit_words: UnitWords
    expects: str

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return dict(self.names)

    def name(self, word: str) -> str | None:
        return word if word in self._spellings.values() else self._spellings.get(words.folded(word))

    def _is_maths(self, token: _Token) -> bool:
        if token.kind != "word":
            return token.kind != "sign"
        return token.text in (*FUNCTIONS, "e", "I", *_CURRENCIES) or self.name(token.text) is not None

    def _tokens(self, text: str) -> list[_Token]:
        times = r"(?<=[\d)]) ?[xX] ?(?=10\^)" if self.expects == "formula" else r"(?<=[\d)])( ?)[xX]\1(?=\.?\d)"
        if not any(re.fullmatch(r"x\d", spelling) for spelling, _ in self.names) or "10^" in text:
            text = re.sub(times, "*", text)
        if self.expects == "ratio":
            text = re.sub(r"(?<=\d) ?[xX*](?! ?[-+*/^=\d(])(?!\w)", " times ", text)
        text = re.sub(r"([$€£][\d.]+) ?[mM]\b", r"\1 million", text)
        text = re.sub(
            r"(?<=\w)-([^\W\d_]{3,})", lambda m: m[0] if self._is_maths(_Token("word", m[1])) else f" {m[1]}", text
        )
        tokens: list[_Token] = []
        for found in _TOKEN.finditer(text):
            kind, own = found.lastgroup or "", found[0]
            if own.lower() in words.NUMBERS and not (tokens and tokens[-1].text == "per"):
                kind, own = "number", str(words.NUMBERS[own.lower()])
                if re.match(
                    r"\s(?:sided|tailed|points? \w)" if own != "1" else r"\s(?:sided|tailed)", text[found.end() :]
                ):
                    kind, own = "word", found[0] if own == "1" else "both"
            tokens.append(_Token(kind, own, bool(text[found.start() - 1 : found.start()].strip())))
        if len(tokens) > _MOST_TOKENS:
            raise NotationError("it is too long")
        return [*tokens, _Token("sign", "."), _Token("sign", ".")]

    def items(self, text: str) -> list[Item]:
        tokens, at = self._tokens(text), 0
        found: list[Item] = []
        while at < len(tokens) - 2:
            token, follows_amount = tokens[at], bool(found) and isinstance(found[-1], Amount)
            if step := self._step(tokens, at, follows_amount=follows_amount):
                new, at = step
            elif (
                self.expects == "unit"
                and not token.text.lower().startswith("unit")
                and (own := self._unit(tokens, at))[0]
            ):
                new, at = [Amount("", tree.ONE, own[0])], own[1]
            elif token.kind == "close" and found and isinstance(last := found[-1], Amount) and last.unit is None:
                unit, at = self._unit(tokens, at + 1)  # as in '(3, 4) hours'
                found[-1], new = replace(last, unit=unit), [token.text]
            elif self._starts_run(tokens, at):
                new, at = self._run(tokens, at)
            elif token.kind == "word":
                is_ratio = token.text.lower() == "or" and (
                    not found or tokens[at + 1].text in ("=", "≈", ":", "is", "of")
                )
                new, at = [Word("oddsratio" if is_ratio else words.folded(token.text))], at + 1
            else:
                new, at = [token.text], at + 1
            found += new
        return found

    def _step(self, tokens: list[_Token], at: int, *, follows_amount: bool) -> tuple[list[Item], int] | None:
        """A step in a predictor, as in 'each extra hour', 'per unit of x' and '4 points an hour'."""
        word, after = tokens[at].text.lower(), at + 1
        while tokens[after].text.lower() in (*words.FURTHER, "1", "one"):
            after += 1
        is_article = word in ("a", "an") and (follows_amount or after > at + 1 or tokens[after].text == "unit")
        if not is_article and word not in ("each", "every", "per"):
            return None
        size = tokens[after].text if tokens[after].kind == "number" else "1"
        after += tokens[after].kind == "number"
        after += tokens[after].text.lower() in words.FURTHER
        unit, end = self._unit(tokens, after)
        if unit is None and _is_plain_noun(tokens[after]) and self.name(tokens[after].text) is None:  # each study hour
            unit, end = self._unit(tokens, after + 1)
        if unit is None and self.name(tokens[after].text) is None:
            return None
        return [replace(self._amount([_Token("number", size)], unit), is_step=True)], max(end, after + 1)

    def _unit(self, tokens: list[_Token], start: int) -> tuple[Unit | None, int]:
        """The longest unit that starts at a token, and where it ends."""
        parts: list[str] = []
        ends: list[tuple[int, int]] = []
        for at in range(start, min(start + _LONGEST_UNIT, len(tokens) - 1)):
            token, last = tokens[at], "".join(parts[-3:])
            is_name = self.expects == "formula" and parts in ([], ["("]) and self.name(token.text) is not None
            is_price = token.text in _CURRENCIES and tokens[at + 1].kind == "number" and tokens[at + 1].is_glued
            if token.text == "in" and (not parts or parts == ["("]) and self.unit_words.spelled(tokens[at + 1].text):
                continue
            if token.text == "in" and "inch" in self.unit_words.own and tokens[at + 1].kind != "word":
                token = _Token("word", "inch")
            if token.text in words.FURTHER and last.endswith("per"):
                continue
            spelled = (
                self.unit_words.spelled(token.text) if token.kind == "word" and not is_name and not is_price else None
            )
            is_power = token.kind == "number" and re.search(r"\^\(?-?$", last)
            is_joining = token.text.lower() in ("per", "/", "(", "[") or (parts and token.text in ("of", "*", "^", "-"))
            is_size = token.kind == "number" and parts and re.search(r"(?:per|/)\(?$", last) and parts != ["/"]
            if not (spelled or is_power or is_joining or is_size or (token.kind == "close" and ends)):
                break
            parts.append(spelled or {"[": "(", "]": ")"}.get(token.text, token.text.lower()))
            if spelled or is_power or token.kind == "close":
                ends.append((len(parts), at + 1))
        for count, end in reversed(ends):
            is_balanced = parts[:count].count("(") == parts[:count].count(")")
            own = ["per", *parts[1:count]] if parts[0] == "/" else parts[:count]
            if is_balanced and (unit := self.unit_words.unit(own)) is not None:
                return unit, end
        return None, start

    def _bracket(self, tokens: list[_Token], at: int) -> list[_Token]:
        """The tokens from an opening bracket to its partner, or to the end."""
        depth = 0
        for end in range(at, len(tokens) - 2):
            depth += (tokens[end].kind == "open") - (tokens[end].kind == "close")
            if not depth:
                return tokens[at : end + 1]
        return tokens[at:-2]

    def _starts_run(self, tokens: list[_Token], at: int) -> bool:
        token, after = tokens[at], tokens[at + 1]
        match token.kind:
            case "open":
                inside = self._bracket(tokens, at)
                is_operand = tokens[at + len(inside)].kind in ("operator", "open") or inside[-1].kind != "close"
                return is_operand and all(each.kind != "sign" for each in inside)
            case "operator":
                return token.text in "+-" and (self._is_maths(after) or after.is_glued)
            case "word" if token.text in _CURRENCIES:
                return after.kind in ("number", "operator")
            case "word":
                is_linked = after.kind == "operator" and (after.is_glued or not tokens[at + 2].is_glued)
                is_name = self.expects == "formula" and self.name(token.text) is not None
                is_applied = (
                    token.text in FUNCTIONS and token.text not in ("min", "max") and after.kind in ("number", "open")
                )
                return is_linked or is_name or is_applied or (after.kind == "open" and after.is_glued)
        return token.kind in ("number", "command")

    def _continuation(self, tokens: list[_Token], at: int, run: list[_Token]) -> list[_Token]:
        """The tokens that carry a run of maths on, if any do."""
        token = tokens[at]
        is_due = not run or run[-1].kind in ("operator", "command") or run[-1].text in (*FUNCTIONS, *_CURRENCIES)
        is_formula = self.expects == "formula" or any(each.kind == "operator" for each in run[1:])
        if token.kind == "open":
            inside = self._bracket(tokens, at)
            is_call = token.is_glued and ((bool(run) and run[-1].kind == "word") or token.text == "{")
            is_maths = all(map(self._is_maths, inside))
            is_factor = token.is_glued and self.expects == "formula"
            return inside if is_due or is_call or is_factor or (is_maths and (token.is_glued or is_formula)) else []
        if token.kind == "operator":
            after = tokens[at + 1]
            is_dash = (
                token.text == "-"
                and not after.is_glued
                and after.kind == "word"
                and words.is_listed(after.text.lower())
            )
            return [] if is_dash and not self._is_maths(after) else [token]
        if token.kind in ("sign", "close"):
            return []
        is_factor = token.kind != "number" and self._is_maths(token) and is_formula
        return [token] if is_due or is_factor or token.is_glued else []

    def _run(self, tokens: list[_Token], at: int) -> tuple[list[Item], int]:
        """An amount, or else a label, and where it ends. A word such as 'more' may stand before the unit."""
        run: list[_Token] = []
        units: list[Unit] = []
        extra: list[Item] = []
        while more := self._continuation(tokens, at, run):
            run, at = run + more, at + len(more)
            is_complete = run[-1].kind in ("number", "close") or (self.expects == "formula" and run[-1].kind == "word")
            if not is_complete or (run[0].kind == "word" and not self._is_maths(run[0])):
                continue
            has_adjective = tokens[at].text in (*words.FURTHER, "fewer", "less")
            unit, end = self._unit(tokens, at + has_adjective)
            if unit is not None:
                extra = [Word(tokens[at].text)] * has_adjective
                units, at = [*units, unit], end
                if tokens[at].kind != "operator" or tokens[at + 1].kind == "sign":
                    break
        prices = [self.unit_words.unit([each.text]) for each in run if each.text in _CURRENCIES]
        run = [each for each in run if each.text not in _CURRENCIES]
        unit = units[-1] if units else None
        if prices and prices[0] is not None and not (unit and prices[0]._meaning.atoms[0] in unit._meaning.atoms):
            unit = prices[0] * (unit or Unit())
        amount = replace(self._amount(run, unit), is_mixed=len({each._meaning for each in units}) > 1)
        if self._is_label(run, amount, tokens[at]):
            return list(self._label(run)), at
        if self.expects == "limits" and tokens[at].text not in ("=", "≈") and (ends := self._range(run, unit)):
            return ends, at
        return [amount, *extra], at

    def _range(self, run: list[_Token], unit: Unit | None) -> list[Item]:
        """The two ends in '3.06 - 4.57'."""
        shape = "".join("n" if each.kind == "number" else each.text for each in run)
        if not re.fullmatch(r"-?n--?n", shape):
            return []
        dash = shape.index("n") + 1
        low, high = (float("".join(each.text for each in end)) for end in (run[:dash], run[dash + 1 :]))
        return [self._amount(run[:dash], unit), Word("to"), self._amount(run[dash + 1 :], unit)] if low < high else []

    def _is_label(self, run: list[_Token], amount: Amount, after: _Token) -> bool:
        """True of R^2, t(6) and Sxy/Sxx, and of any name where a number is wanted."""
        has_number = any(each.kind == "number" for each in run)
        is_labelling = after.text in ("=", "≈", ":")
        if amount.value is None or not {name for _, name in self.names}.issuperset(tree.names(amount.value)):
            is_short = all(each.is_glued for each in run[1:]) or (len(run) > 1 and run[1].kind == "open")
            return (is_labelling and any(each.kind == "word" for each in run)) or (
                bool(run) and run[0].kind == "word" and is_short and self.expects != "formula"
            )
        if tree.contains(amount.value, tree.Call, tree.Derivative):
            return is_labelling or self.expects != "formula"
        return len(run) == 1 and is_labelling and not has_number if self.expects == "formula" else not has_number

    def _label(self, run: list[_Token]) -> list[Word]:
        whole = words.folded("".join(each.text for each in run))
        if re.fullmatch(r"d\w*(?:\(\w*\))?/d\w+|δ\w+/δ\w+|\\frac\\?d\w*d\w+|fracd\w*d\w+|\w'.*", whole):
            return [Word("slope")]
        head = run[: next((at for at, each in enumerate(run) if each.kind == "open"), len(run))]
        rest = run[len(head) :]
        is_formula = any(each.text in "+-/" for each in head) or any(each.text == "*" for each in head[:-1])
        if is_formula or not head or (rest and len(self._bracket([*rest, *rest[:2]], 0)) < len(rest)):
            return [Word("")]
        own = words.folded("".join(each.text for each in head))
        inner = [Word(words.folded(each.text)) for each in rest if each.kind == "word"]
        if own in ("exp", "e", "sqrt"):
            return [Word("")] if own != "e" or "^" in [each.text for each in head] else inner[:1]
        return [*inner, Word(own, tuple(each.text for each in rest if each.kind == "number"))]

    def _amount(self, run: list[_Token], unit: Unit | None) -> Amount:
        def joined(spell: bool) -> str:
            own = ((self.name(each.text) if spell and each.kind == "word" else None) or each.text for each in run)
            gaps = (" " * (not each.is_glued or (spell and each.kind == "word" and each.text != "e")) for each in run)
            return "".join(gap + text for gap, text in zip(gaps, own, strict=True)).strip()

        known = frozenset(name for _, name in self.names)
        centre, _, margin = joined(True).partition("±")
        try:
            value = self._respelled(read(centre, known))
            return Amount(joined(False), value, unit, read(margin, known) if margin else None)
        except SymregError as error:
            return Amount(joined(False), None, unit, error=f"{error.problem}. {error.hint}")

    def _respelled(self, node: Node) -> Node:
        return tree.substitute(node, {own: tree.Name(name) for own in tree.names(node) if (name := self.name(own))})


@lru_cache(maxsize=4096)
def read(text: str, known: frozenset[str]) -> Node:
    """One expression. Raises if any part of it is not understood."""
    node = read_expression(text, Scope(known, units=False))
    for part in tree.walk(node):
        if isinstance(part, tree.Unreadable):
            raise part.error
    return node
