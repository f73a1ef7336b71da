"""Read the label of a printed table's row as a term. No part of a label that could change its meaning is dropped."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from symreg.data.notes import TRANSFORMATION
from symreg.errors import NotationError, SymregError
from symreg.fitting.importers.headings import COEFFICIENT, INTERCEPT
from symreg.notation import names, printing, tree
from symreg.notation.formulas.contrasts import Term
from symreg.notation.formulas.formula_variables import read_arithmetic
from symreg.notation.reading.statements import canonical_name, whole
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node
from symreg.units import Unit

_PERHAPS_INTERCEPT = re.compile(
    r"[Cca]|\\?alpha|α|\([^\W\d][\w ']*\)|(?i:interce\w+|ordonnée.*)|截距|常量|常数|切片|定数"
    r"|(?i:(?:.*[ _])?(?:intercept|intrcpt\d?)(?:[ _,]+[^ (].*)?)"
)
_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"
_TIMES = re.compile(rf"(?:\s*(?:[:×#·]|\\times|(?<!\*)\*(?!\*))\s*|\s+x\s+){_OUTSIDE_BRACKETS}")
_PERHAPS_TIMES = re.compile(rf"(?:\s+(?:X|&)\s+|[ _-][Bb]y[ _-]|_[xX]_){_OUTSIDE_BRACKETS}")
_NAME = r"[^\W\d][\w. -]*?"
_BRACKETED = re.compile(rf"(?P<stem>{_NAME})(?P<inner>\^\d+)?(?P<gap> ?)\((?P<note>[^()]*)\)(?P<outer>\^\d+)?")
_FACTOR_LEVEL = re.compile(
    r"(?:(?:as\.)?factor|C)\((?P<name>[^\W\d][\w.]*)\)(?:(?P<in_r>\w+)|\[(?:T\.)?(?P<in_patsy>\w+)\])"
)
_TRANSFORMATION = re.compile(rf"{TRANSFORMATION.pattern}|\b(?:per|linear)\b|[/^*×]", re.IGNORECASE)
_TWO_LEVELS = re.compile(
    r"yes|true|(?:fe)?male|(?:wo)?m[ae]n|dummy|binary|0/1|1/0|yes/no|(?:.* )?(?:vs|versus|ref|reference)\b.*"
    r"|[^\W\d][\w ]*= ?1|1 ?= ?[^\W\d][\w ]*(?:[,;] ?0 ?= ?[\w ]+)?|0 ?= ?[\w ]+[,;] ?1 ?= ?[\w ]+",
    re.IGNORECASE,
)
_SQUARE, _CUBE = "sq|sqr|sqd|square|quad|quadratic", "cu|cub|cube|cubic"
# What may stand before a predictor's name, or in a note after it, with the term that may then be meant.
_FUNCTION_PREFIXES = (
    (f"{_SQUARE}|squared", "{}^2"),
    ("(?:natural )?log|ln|l", "log({})"),
    ("sqrt|square root", "sqrt({})"),
)
_FUNCTION_NOTES = (
    (r"\b(?:log|ln)", "log({})"),
    (r"\bcent(?:er|r)|demeaned", "{} - <centre>"),
    (r"standardi|\b(?:z|sd)\b", "({} - <mean>)/<SD>"),
    (r"sqrt|root", "sqrt({})"),
    (r"\bsq|quadratic", "{}^2"),
)


def _ambiguous(label: str, *readings: str) -> NotationError:
    own = names.from_words(" ".join(re.findall(r"\w+", label))) if re.search(r"[(:/=+<>#^]| [-x] ", label) else label
    own = f"level_{names.from_words(own)}" if own[:1].isdigit() else own
    cures = " or ".join(f'terms={{"{label}": "{each}"}}' for each in (*readings, own))
    return NotationError(
        f"{label} could be {' or '.join(readings)}, or a predictor of its own", hint=f"Say which: {cures}."
    )


def _with_powers(text: str) -> str:
    words = r"(?i)(?:[ _-]|(?<=\w\w))(squared|cubed)(?=$|\s*[/:×#*(]| x )"
    text = re.sub(words, lambda m: {"squared": "^2", "cubed": "^3"}[m[1].lower()], text)
    text = text.replace("²", "^2").replace("³", "^3").replace("ˆ", "^")
    return re.sub(r"<sup>(\d+)</sup>|\^\{(\d+)\}|\^(\d+)\^", lambda m: "^" + "".join(filter(None, m.groups())), text)


def _bracketed(text: str) -> re.Match[str] | None:
    """A name with a note in brackets, which is not a function with its argument."""
    match = _BRACKETED.fullmatch(text)
    return None if match and _is_function(match["stem"]) else match


def _is_function(word: str) -> bool:
    return word == "I" or word.startswith(("np.", "numpy.")) or re.sub(r"\d+p?$", "", word).lower() in FUNCTIONS


def _as_unit(note: str) -> Unit | None:
    """'Per 10 years' and '10 years' read as units too, but they rescale the predictor or name a level."""
    if re.match(r"(?i)per\b|/|[-+<>≤≥]|\d(?![\d,]*'?s\b)", note):
        return None
    try:
        unit = Unit(note)
    except SymregError:
        return None
    return unit if unit.is_familiar and str(unit) else None


@dataclass(frozen=True)
class Labels:
    """``references`` are the rows of reference levels, which have no estimate. ``given`` says what a label means."""

    rows: Sequence[str]
    references: Sequence[str]
    given: Mapping[str, str]
    units: Mapping[str, object]

    @cached_property
    def _notes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for match in filter(None, map(_bracketed, (*self.rows, *self.references))):
            if not match["inner"]:
                found.setdefault(match["stem"], []).append(match["note"])
        return found

    @cached_property
    def _stems(self) -> list[str]:
        """The rows without their notes, and the names that some were given."""
        stems = [match["stem"] if (match := _bracketed(row)) else row for row in self.rows]
        return list(dict.fromkeys([*stems, *self.given.values()]))

    @cached_property
    def _main_effects(self) -> dict[str, str]:
        """The rows that name one predictor and no power or product, by their stems."""
        found = {}
        for row in self.rows:
            stem = match["stem"] if (match := _bracketed(row)) else row
            is_compound = "^" in _with_powers(row) or _TIMES.search(row) or _PERHAPS_TIMES.search(row)
            if re.fullmatch(_NAME, stem) and not (is_compound or row in self.given or INTERCEPT.fullmatch(row)):
                found[stem] = row
        return found

    def _has_levels(self, stem: str) -> bool:
        notes = self._notes.get(stem, [])
        return (
            len(set(notes)) > 1
            and stem not in self.rows
            and not any(map(_TRANSFORMATION.search, notes))
            and not all(map(_as_unit, notes))
        )

    def term(self, label: str) -> Term:
        """The factors of a row's term. The intercept has none."""
        if INTERCEPT.fullmatch(self.given.get(label, label)):
            return ()
        if label in self.given:
            return self._product([(part, True) for part in _TIMES.split(self.given[label])], label)
        if reading := self._other_reading(label):
            raise _ambiguous(label, reading)
        term = self._product(self._parts(label), label)
        if len(term) == 1 and isinstance(term[0], tree.Name):
            return () if INTERCEPT.fullmatch(term[0].id) else term
        if len(term) > 1 or isinstance(term[0], tree.Power):
            self._require_no_other_name(term, label)
        spelled = {name: tree.Name(self._spelled(name, label)) for name in tree.names(*term)}
        return tuple(tree.substitute(node, spelled) for node in term)

    def _parts(self, label: str) -> list[tuple[str, bool]]:
        """The text of each factor of a label, with whether the user gave that text in ``terms=``."""
        pieces = _TIMES.split(label)
        if len(pieces) > 1 and not self._has_row(pieces[-1]):
            pieces[-1] = re.sub(r"(?i) \(?interaction(?: term| effect)?\)?$", "", pieces[-1])
        self._require_no_intercept(label)
        self._require_no_level(label, pieces)
        parts: list[tuple[str, bool]] = []
        for piece in pieces:
            for crossed in self._crossed(piece, label):
                text = self._from_program(crossed, is_product="#" in label)
                if text in self.given:
                    parts += [(part, True) for part in _TIMES.split(self.given[text])]
                else:
                    parts.append((text, False))
        return parts

    def _product(self, parts: list[tuple[str, bool]], label: str) -> Term:
        """The factors that some texts stand for. One that comes twice is a square."""
        factors = Counter(self._factor(_with_powers(text), label, is_given=is_given) for text, is_given in parts)
        term = tuple(node if count == 1 else tree.Power(node, tree.number(count)) for node, count in factors.items())
        if not tree.names(*term):
            raise NotationError(f"the label {label} names no predictor", hint="Give the table a column of terms.")
        return term

    def _other_reading(self, label: str) -> str | None:
        """What else a row's label may mean, given the labels beside it."""
        text = match["stem"] if (match := _bracketed(label)) else label
        if self._is_in_a_run(text):
            return None
        mains = [stem for stem in self._main_effects if stem != text]
        if re.fullmatch(r"(?i)interaction(?: term| effect)?", text) and len(mains) > 1:
            return "*".join(map(names.from_words, mains[:2]))
        lettered = {stem[0]: stem for stem in mains if re.match(r"[A-Z]-\w", stem)}  # AB, beside A-Time and B-Dose
        if len(text) > 1 and set(text) <= lettered.keys():
            return "*".join(f"`{lettered[letter]}`" for letter in text)
        others = [other for other in self._stems if other != text and other.lower() in text.lower()]
        for other in others:
            if reading := _as_function_of(other, text) or _as_product_of(other, others, text):
                return reading
        return None

    def _is_in_a_run(self, text: str) -> bool:
        """x12 is the twelfth predictor, and no square of x1, where x1 to x11 have rows."""
        numbered = re.fullmatch(r"(.*\D)([1-9]\d{1,2})", text)
        return numbered is not None and {f"{numbered[1]}{k}" for k in range(1, int(numbered[2]))} <= set(self._stems)

    def _crossed(self, text: str, label: str) -> list[str]:
        """'Age by Sex' is a product where both have rows."""
        parts = _PERHAPS_TIMES.split(text)
        if len(parts) == 1 or text in self.given:
            return [text]
        parts[-1] = re.sub(r"(?i) interaction$", "", parts[-1])
        known = {each.casefold() for each in (*self._stems, *self.rows)}
        if not all(part.casefold() in known for part in parts):
            raise _ambiguous(label, "*".join(parts))
        return parts

    def _from_program(self, text: str, *, is_product: bool) -> str:
        """2 is a level of g in factor(g)2, C(g)[T.2] and Stata's c.x#2.g. On its own, c.x is a name that R allows."""
        if level := _FACTOR_LEVEL.fullmatch(text):
            return f"{level['name']}[{level['in_r'] or level['in_patsy']}]"
        if level := re.fullmatch(r"(\d+)(?:bn)?\.([^\W\d]\w*)", text):
            return f"{level[2]}[{level[1]}]"
        return re.sub(r"^[ci]\.(?=[^\W\d])", "", text) if is_product and text not in self.rows else text

    def _require_no_other_name(self, term: Term, label: str) -> None:
        """A name in a power or a product that has no row may be short for one that has, as Educ is for Education."""
        used = {name.casefold() for name in tree.names(*term)}
        for name in (name for name in tree.names(*term) if not self._has_row(name)):
            for stem, row in self._main_effects.items():
                is_taken = canonical_name(stem).casefold() in used or self._has_levels(stem)
                if not is_taken and (_is_short_for(name, row) or _is_short_for(stem, name)):
                    meant = tree.substitute(tree.multiplied(term), {name: tree.Name(canonical_name(stem))})
                    raise NotationError(
                        f"the {name} of {label} could be {row}, or a predictor of its own",
                        hint=f'Say what it is, as in terms={{"{label}": "{_written(meant)}"}}.',
                    )

    def _spelled(self, name: str, label: str) -> str:
        """The name within a power or a product, as its own row spells it."""
        own = {canonical_name(stem): stem for stem in self._stems if re.fullmatch(_NAME, stem)}
        own |= {
            names.from_words(f"{stem} {note}"): ""
            for stem, notes in self._notes.items()
            for note in notes
            if self._has_levels(stem)
        }
        alike = [name] if name in own else [each for each in own if each.casefold() == name.casefold()]
        if not alike:
            return name
        if self._has_levels(own[alike[0]]):
            raise NotationError(
                f"{label} does not say which level of {name} it is for",
                hint=f'Write it as in "{own[alike[0]]} ({self._notes[own[alike[0]]][0]})", or give it in terms=.',
            )
        if alike != [name] and (len(alike) > 1 or len(name) == 1):  # T and t are often two variables
            raise _ambiguous(label, *(label.replace(name, each) for each in alike))
        return alike[0]

    def _noted(self, match: re.Match[str], label: str, *, is_given: bool) -> str:
        """The name for 'stem (note)', if the note is plainly a unit, a level or the coefficient's symbol."""
        stem, note = match["stem"], match["note"].strip()
        in_full = names.from_words(f"{stem} {note}")
        if self._has_levels(stem):
            return in_full
        if _TWO_LEVELS.fullmatch(note) or re.fullmatch(rf"(?i){COEFFICIENT}[\d₀-₉]+\}}?", note):
            return canonical_name(stem)
        if (unit := _as_unit(note)) is not None and (match["gap"] or len(note) > 1):
            self._require_one_scale(match, unit, label)
            declared = self.units.get(canonical_name(stem))
            if declared is None or match["inner"] or Unit(declared) == unit:  # type: ignore[arg-type]
                return canonical_name(stem)
            if is_given:
                return in_full
            raise NotationError(
                f"the row {label} is in {unit}, but units= gives {stem} in {declared}",
                hint="Give the table's own unit, and then use convert().",
            )
        if is_given and match["gap"]:
            return in_full
        raise _ambiguous(label, _as_noted(names.from_words(stem) + (match["inner"] or ""), note))

    def _require_one_scale(self, match: re.Match[str], unit: Unit, label: str) -> None:
        """The unit in 'age^2 (unit)' must be that of the row for age, or its square."""
        stem = match["stem"]
        own = [each for each in map(_as_unit, self._notes.get(stem, [])) if each is not None]
        power = int(match["inner"][1:]) if match["inner"] else 1
        if any(unit not in (each, each**power) for each in own) or (power > 1 and not own):
            raise NotationError(
                f"the row {label} may have {stem} on a scale other than that of its own row",
                hint=f'Say what it is, as in terms={{"{label}": "{stem}{match["inner"] or ""}/100"}}.',
            )

    def _factor(self, text: str, label: str, *, is_given: bool) -> Node:
        if noted := _bracketed(text):
            return _raised(self._noted(noted, label, is_given=is_given), noted["inner"], noted["outer"])
        words = re.fullmatch(rf"({_NAME}(?:\[.*\])?)(\^\d+)?", text)
        try:
            if words and " - " not in text:
                level = names.from_words(re.sub(r"\[(?:T\.)?(.*)\]", r"_\1", words[1]))
                return _raised(level if "[" in text else canonical_name(words[1]), words[2])
            node = read_arithmetic(whole(f"({text if is_given else _with_joined_words(text, label)})"))
        except (SymregError, ValueError) as error:
            raise NotationError(
                f"cannot read the term {label}", hint=f'Say what it is, as in terms={{"{label}": "x^2"}}.'
            ) from error
        if not is_given and self._may_be_words(text, node):
            raise _ambiguous(label, label)
        return node

    def _has_row(self, name: str) -> bool:
        own = (canonical_name(stem).casefold() for stem in (*self._stems, *self.rows))
        return canonical_name(name).casefold() in own

    def _may_be_words(self, text: str, node: Node) -> bool:
        """True of 'Cigarettes/day', 'Sex = Male' and 'Age 18 - 30', unless their parts have rows of their own."""
        outside = re.sub(r"\w\(.*\)", "f", text)
        if not re.search(r"[-/=+<>]", outside) or all(map(self._has_row, tree.names(node))):
            return False
        return len(tree.names(node)) > 1 or re.search(r"[^\W\d] \d+ ?[-/+]|^[\w ]+ - \d+$", outside) is not None

    def _require_no_intercept(self, label: str) -> None:
        has_intercept = any(INTERCEPT.fullmatch(self.given.get(row, row)) for row in self.rows)
        if _PERHAPS_INTERCEPT.fullmatch(label) and not has_intercept:
            raise NotationError(
                f"{label} could be the intercept or a predictor",
                hint=f'Say which: terms={{"{label}": "1"}} or terms={{"{label}": "{label}"}}.',
            )

    def _require_no_level(self, label: str, pieces: list[str]) -> None:
        """A colon makes a product in 'age:sex', but names a level in 'Race: Black'. So may a number, in '10 mg'."""
        if re.match(r"\d+ ?[^\W\d]", label) and not re.match(r"\d+bn?\.", label):
            raise _ambiguous(label, re.sub(r"^(\d+) ?", r"\1*", label))
        if re.search(r"[:#] ?\d+$", label):
            raise _ambiguous(label, "*".join(pieces))
        power = re.fullmatch(r"(.+ (\w+))\^\d", _with_powers(label))
        if power and _as_unit(power[2]) and not self._has_row(power[1]):
            raise _ambiguous(label, names.from_words(power[0]))
        if not re.search(f"(?::| x ){_OUTSIDE_BRACKETS}", label):
            return
        has_rows = [self._has_row(piece) or piece in self.given for piece in pieces]
        is_prose = re.search(r"\S: ", label) is not None
        is_worded = " x " in label or all(re.match(r"[A-Z][a-z]", piece) for piece in pieces)
        if (is_prose and not all(has_rows)) or (is_worded and not any(has_rows)):
            raise _ambiguous(label, "*".join(pieces))


def _as_function_of(other: str, text: str) -> str | None:
    """A label as a power, a logarithm or a root of another row's predictor: age^2 for agesq, and log(age) for lage."""
    stem = re.escape(other)
    power = rf"(?i){stem}[_., -]*(?:(?P<digit>[2-9])|(?P<square>{_SQUARE})|{_CUBE})\.?(?: term)?(?P<divisor>/\d+)?"
    if found := re.fullmatch(power, text):
        exponent = found["digit"] or (2 if found["square"] else 3)
        return f"{other}^{exponent}{found['divisor'] or ''}"
    for prefix, reading in _FUNCTION_PREFIXES:
        if re.fullmatch(rf"(?i)(?:{prefix})[_. -]*(?:of )?{stem}", text):
            return reading.format(other)
    return f"log({other})" if re.fullmatch(rf"(?i){stem}[_., -]+(?:log|ln|logged)", text) else None


def _as_product_of(first: str, others: list[str], text: str) -> str | None:
    """A label as the product of one row's predictor and another's: age*sex for age_sex."""
    for second in others:
        joined = rf"(?i){re.escape(first)}(?:[_.]?x?[_.]?|[ -]){re.escape(second)}(?: interaction)?"
        if second != first and re.fullmatch(joined, text):
            return f"{first}*{second}"
    return None


def _as_noted(predictor: str, note: str) -> str:
    """The term that a note in brackets suggests: age/10 for 'per 10 years', and log(age) for 'logged'."""
    if size := re.match(r"(?i)(?:per |/ ?)?(\d+(?:,\d{3})*(?:\.\d+)?)(?: [^\W\d]|$)", note):
        return f"{predictor}/{size[1].replace(',', '')}"
    for pattern, reading in _FUNCTION_NOTES:
        if re.search(pattern, note, re.IGNORECASE):
            return reading.format(predictor)
    return predictor


def _is_short_for(short: str, long: str) -> bool:
    """Whether each word of one label is a word of another, or three letters or more that begin one."""
    own, others = (re.findall(r"[^\W_]+(?:_\d+)?", text.casefold()) for text in (short, long))
    return all(
        any(word == other or (len(word) > 2 and other.isalpha() and other.startswith(word)) for other in others)
        for word in own
    )


def _written(term: Node) -> str:
    quoted = frozenset(name for name in tree.names(term) if not name.isidentifier())
    return "*".join(printing.text(factor, quoted=quoted) for factor in tree.factors_of(term))


def _raised(name: str, *powers: str | None) -> Node:
    node: Node = tree.Name(name)
    for power in filter(None, powers):
        node = tree.Power(node, tree.number(int(power[1:])))
    return node


def _with_joined_words(text: str, label: str) -> str:
    """In a label, words side by side are one name, and a bracket after a word or a bracket is no factor."""
    for before in re.findall(r"([\w.]+|\))\s*\(", text):
        if not _is_function(before):
            raise NotationError(f"the bracket in {label} could be a factor or a note")
    if re.search(r"(?i)\b(?:squared?|sq|cubed?)\b|\b(?:log|ln|sqrt) +\w", text):
        raise NotationError(f"it is not clear what the function in {label} applies to")
    return re.sub(r"[^\W\d]\w*(?: +\w+)+", lambda words: names.from_words(words[0]), text)
