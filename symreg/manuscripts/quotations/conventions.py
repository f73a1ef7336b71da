"""What a document says that its symbols mean, where books differ: in a formula, in words, or in what is given."""

from __future__ import annotations

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from symreg.catalogue.printed.spellings import description, meanings, worlds_with
from symreg.errors import Span
from symreg.manuscripts.document import Document, Formula
from symreg.manuscripts.formats import documents
from symreg.manuscripts.quotations.quotes import Place, Quote, as_defined
from symreg.manuscripts.quotations.readings import Reading, readings
from symreg.notation import tree

_SUMS = ("sse", "ss_regression")
_SUM_OF_SQUARES = re.compile(r"SS[A-Z]|[A-Z]SS")
_MARKUP = re.compile(r"\\[A-Za-z]+|\\[()]|[$*_`{}]")
_LEADS_TO_WORDS = re.compile(r"\s*(?:is|be|denotes?|means|stands\s+for|for|[:=(])?\s*(?:called\s+)?(?:the\s+)?")
_LEADS_TO_SYMBOL = re.compile(r"\s*(?:\(|,?\s*(?:or|denoted(?:\s+by)?|written))?\s*")
_OPERATORS = ("-", "+", "/")
_BESIDE = 80  # characters


@dataclass(frozen=True)
class _Definition:
    """``meanings`` are those of the catalogue that it allows."""

    place: documents.Place
    meanings: frozenset[str]
    section: int = 0


class Conventions:
    """A sum of squares keeps its meaning to the end of the file, and any other symbol to the end of the section."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._in_formulas: dict[str, list[_Definition]] = defaultdict(list)

    def learn(self, quote: Quote, formula: Formula) -> None:
        """Note what a quote defines its label as, if it is a sum over the rows."""
        if quote.place is not Place.WHOLE or not tree.contains(quote.pairs[0][1], tree.Series):
            return
        label, place = quote.keys[0], formula.passage.place(formula.region.start, formula.region.start)
        if any(own.rivals(label) for own in readings(quote)) and (defined := _meanings(quote)):
            insort(self._in_formulas[label], _Definition(place, defined, formula.section), key=_place)

    def allow(self, reading: Reading, quote: Quote, formula: Formula) -> bool:
        """Whether the sums of squares are read as the text defines them. A quote may define its own label anew."""
        anew = quote.keys[0] if quote.place is Place.WHOLE else None
        sums = (key for key in quote.keys if key != anew and _SUM_OF_SQUARES.fullmatch(key))
        defined = {key: self._defined(key, quote, formula) for key in sums}
        return all(reading.meanings[key].formula in own for key, own in defined.items() if own)

    def support(self, reading: Reading, quote: Quote, formula: Formula) -> bool:
        """Whether a confirmation may rest on a reading: nothing says otherwise, and a rare meaning is stated."""
        sentence = formula.sentence
        for key, meaning in reading.meanings.items():
            defined = self._defined(key, quote, formula)
            if defined is not None and meaning.formula not in defined:
                return False
            if defined is None and meaning.is_rare and key != quote.keys[0]:
                return False
            if not _SUM_OF_SQUARES.fullmatch(key) and _names_a_rival(sentence.words, key, meaning.formula):
                return False
        return True

    def _defined(self, key: str, quote: Quote, formula: Formula) -> frozenset[str] | None:
        """The meanings that a symbol may have at a formula, or None if nothing says. Its whole sentence counts."""
        if (given := _given(key, quote, formula)) is not None:
            return given
        is_sum = _SUM_OF_SQUARES.fullmatch(key) is not None
        sources = [self._in_words[key]] if is_sum else []
        if key != quote.keys[0] or quote.place is not Place.WHOLE:
            sources.append(self._in_formulas[key])
        if not any(sources):
            return None
        sentence = formula.sentence
        end = min(sentence.formulas[sentence.last].end + len(sentence.after), len(sentence.text))
        here = formula.passage.place(end, end)
        latest = [own[at - 1] for own in sources if (at := bisect_right(own, here, key=_place))]
        found = max(latest, key=_place, default=None)
        return found.meanings if found and (is_sum or found.section == formula.section) else None

    @cached_property
    def _in_words(self) -> dict[str, list[_Definition]]:
        found: dict[str, list[_Definition]] = defaultdict(list)
        for passage in self.document.passages:
            for symbol in _SUM_OF_SQUARES.finditer(passage.scan.visible):
                if meaning := next(_described(Span(passage.scan.visible, *symbol.span())), None):
                    found[symbol[0]].append(_Definition(passage.place(*symbol.span()), frozenset({meaning})))
        return found


def _place(definition: _Definition) -> documents.Place:
    return definition.place


def _names_a_rival(words: str, key: str, meaning: str) -> bool:
    """Whether some words describe another meaning of a symbol and not this one, as 'unbiased' does for a divisor n."""
    own = description(meaning)
    if own is None or own.search(words):
        return False
    rivals = (description(each.formula) for world in worlds_with(key) for each in meanings(world, key))
    return any(pattern.search(words) for pattern in rivals if pattern)


def _meanings(definition: Quote) -> frozenset[str]:
    """Those of its label under which a definition is true."""
    from symreg.manuscripts.quotations import against_catalogue  # it loads NumPy and the formulas

    true = (own for own in readings(definition) if against_catalogue.is_true(definition, own))
    return frozenset(own.meanings[definition.keys[0]].formula for own in true)


def _given(key: str, quote: Quote, formula: Formula) -> frozenset[str] | None:
    """The meanings that a given formula for a symbol, or for its square, allows. None if there is no such formula."""
    if key not in quote.printed:
        return None
    symbol = tree.ungrouped(quote.printed[key].node)
    for label in (symbol, tree.Power(symbol, tree.TWO)):
        known = formula.moment.given.find(label)
        if known and tree.names(known.formula):
            return frozenset().union(*map(_meanings, as_defined(label, known.formula, quote.span)))
    return None


def _described(symbol: Span) -> Iterator[str]:
    """The meaning in 'SSE is the error sum of squares', or else in 'the error sum of squares (SSE)'."""
    before = _MARKUP.sub("", symbol.source[max(0, symbol.start - _BESIDE) : symbol.start])
    after = _MARKUP.sub("", symbol.source[symbol.end : symbol.end + _BESIDE])
    if before.rstrip(" ").endswith(_OPERATORS) and not before.rstrip(" ").endswith("\n-"):
        return  # the words are about a whole formula
    patterns = {meaning: pattern for meaning in _SUMS if (pattern := description(meaning))}
    lead = _LEADS_TO_WORDS.match(after)
    yield from (meaning for meaning, pattern in patterns.items() if lead and pattern.match(after, lead.end()))
    if not after.lstrip(" ").startswith(_OPERATORS):
        for meaning, pattern in patterns.items():
            if any(_LEADS_TO_SYMBOL.fullmatch(before, words.end()) for words in pattern.finditer(before)):
                yield meaning
