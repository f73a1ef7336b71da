"""Refuse a name whose role is in doubt: a predictor that may be the error, a coefficient, a function or a formula.

Quoting a name, or giving it a unit or a column, declares it, and a declared name is never in doubt.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symreg.errors import NotationError, Span
from symreg.model.form import Form
from symreg.model.reading import evident_predictors, pasted
from symreg.model.reading.record import Reading
from symreg.notation import names, printing, tree
from symreg.notation.reading.statements import canonical_name
from symreg.notation.reading.tokens import FUNCTIONS
from symreg.notation.tree import Node
from symreg.units import is_familiar

_ERROR = re.compile(r"[EUeuvԐԑЄє]|[eu]i[jt]k?|(?i:resid\w*|err(?:ors?|eur|o)?|noise|disturbance|epsilon|fehler)")
_GREEK_ERRORS = ("mu", "nu", "xi", "eta", "zeta", "upsilon", "omega", "epsilon")
_LIKE_GREEK = {"ß": "β", "ɑ": "α", "ɣ": "γ", "ℰ": "ε", "έ": "ε"}
_COEFFICIENT = re.compile(r"(?i)intercept|const(?:ant)?")
_LATIN = str.maketrans("АВЕКМНОРСТХаеорсухΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEKMHOPCTXaeopcyxABEZHIKMNOPTX")
_SET_AS_TEXT = re.compile(r"\\(?:text\w*|math(?:rm|it|sf|tt)|operatorname|mbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_MATHS = re.compile(
    r"[\^²³×*·√]|\\(?!hspace|text)[A-Za-z]"
    r"|(?i:\b(?:log\d*|ln|exp|sqrt|logit|sin|cos|abs)\s*\(|^\s*(?:log|ln) [a-z]\s*$)"
    r"|^\s*[\d.]+\s*[a-z]\s*$|(?<!\\)_\{?\w\}?\s*[A-Za-z]_|/\s*\d+\s*$|^[a-z] [a-z]$|^[EP]\("
)


@dataclass(frozen=True)
class Doubt:
    name: str
    other: str  # what else it could be
    cure: str  # what to write for that


def _uses(node: Node) -> Counter[str]:
    return Counter(part.id for part in tree.walk(node) if isinstance(part, tree.Name))


def _unsigned_terms(form: Form) -> list[Node]:
    return [tree.unsigned(term)[1] for term in tree.terms_of(form.mean)]


def of_predictors(form: Form) -> list[Doubt]:
    """The predictors that are plain only if they are declared."""
    found = (*_errors(form), *_functions(form), *_twins(form), *_coefficients(form), *_units(form))
    return [doubt for doubt in found if doubt.name in form.predictors]


def _errors(form: Form) -> Iterator[Doubt]:
    *others, last = _unsigned_terms(form)
    if others and isinstance(last, tree.Name) and form.equation.error is None:
        own = names.parts(last.id)
        is_indexed_letter = own.is_letter and own.stem not in "xXzZt" and bool(form.equation.indices)
        is_like_error = is_indexed_letter or _ERROR.fullmatch(own.stem)
        stems = {names.parts(name).stem for name in tree.names(*others)}
        is_numbered = own.subscript.isdigit() and (own.stem not in ("e", "u") or own.stem in stems)
        if is_like_error and not is_numbered and last.id not in tree.names(*others):
            yield Doubt(last.id, "the error", "+ ε")
    match tree.factors_of(last):
        case (_, *_, tree.Power(tree.Constant("e"), tree.Name("u")) | tree.Function("exp", (tree.Name("u"),))):
            if len(form.predictors) > 1 and _uses(form.mean)["u"] == 1:
                yield Doubt("u", "the error", "the model in logarithms, with + ε,")


def _units(form: Form) -> Iterator[Doubt]:
    """A unit that closes the equation where its intercept would, as in 1.4x + 3.2 cm and (2 + 3x) kg."""
    *others, last = _unsigned_terms(form)
    first, *rest = tree.factors_of(last)
    opening, *_ = _unsigned_terms(form)
    has_no_intercept = bool(others) and all(map(tree.names, (*others, last))) and not form.free
    if has_no_intercept and re.fullmatch(r"[\d.]+ k", printing.text(opening)) and _uses(form.mean)["k"] == 1:
        yield Doubt("k", "thousands", "the number in full")
    if has_no_intercept:
        words, own = printing.text(last).lstrip("0123456789. "), tree.names(last)
    elif not others and isinstance(tree.bare(first), tree.Sum) and rest:
        words, own = printing.text(tree.multiplied(rest)), tree.names(*rest)
    else:
        return
    is_wordy = any(len(name) > 1 for name in own) or words == "m/s"  # one letter is likelier to be a predictor
    if own and is_wordy and is_familiar(words) and _uses(form.mean)[own[0]] == 1:
        yield Doubt(own[0], "a unit", "it in units={...} instead")


def _coefficients(form: Form) -> Iterator[Doubt]:
    """The letters that no coefficient multiplies, as the d of d x^3, and the words that stand as coefficients do."""
    uses, cure = _uses(form.mean), "it in coefficients=[...], with the others,"
    for name in evident_predictors.unexplained_letters(form):
        yield Doubt(name, "a coefficient", cure)
    for term in _unsigned_terms(form):
        first, *rest = tree.factors_of(term)
        if not isinstance(first, tree.Name) or uses[first.id] > 1 or set(tree.names(term)) & set(form.free):
            continue
        opens_a_known_term = bool(form.free) and any(uses[name] > 1 for name in tree.names(*rest))
        if opens_a_known_term or _COEFFICIENT.fullmatch(first.id) or (first.id == "slope" and form.free and rest):
            yield Doubt(first.id, "a coefficient", cure)


def _functions(form: Form) -> Iterator[Doubt]:
    for name in form.predictors:
        if FUNCTIONS.get(name) in ("log", "ln", "sqrt", "logit"):
            yield Doubt(name, "a function", f"{name}(...)")
    for part in tree.walk(form.mean):
        match part:
            case tree.Power(tree.Name("exp" | "Exp" | "EXP" as name), power) if tree.rational(power) not in (2, 3, 4):
                yield Doubt(name, "a function", "exp(...)")


def _twins(form: Form) -> Iterator[Doubt]:
    """Two words that differ only in their capitals, or two names that differ only in their alphabet."""
    seen: dict[str, str] = {}
    for name in form.predictors:
        if greek := _LIKE_GREEK.get(names.parts(name).stem):
            yield Doubt(name, "a Greek letter", greek)
        latin = name.translate(_LATIN)
        twin = seen.setdefault(
            latin.lower() if len(names.parts(name).stem) > 2 and not _is_greek(name) else latin, name
        )
        if twin != name:
            yield Doubt(name, f"another spelling of {twin}", "them alike")


def _is_greek(name: str) -> bool:
    return names.parts(name).stem in names.GREEK


def _opens_with_number(term: Node) -> bool:
    first = tree.factors_of(term.numerator if isinstance(term, tree.Quotient) else term)[0]
    return isinstance(first, tree.Number)


def _as_variables(node: Node) -> Iterator[str]:
    """The names that stand where a predictor does: as a factor, a divisor, a base or a function's whole argument."""
    match tree.bare(node):
        case tree.Name(name) | tree.Function(_, (tree.Name(name),)):
            yield name
        case tree.Power(base, tree.Number()):
            yield from _as_variables(base)
        case tree.Product() | tree.Quotient() as whole:
            for child in whole.children:
                yield from _as_variables(child)


def of_coefficients(form: Form) -> list[Doubt]:
    """The coefficients that are plain only if they are listed: B12 in 1 + 2 B12, and μ in β0 + β1 x + μ."""
    if lagged := [name for name in form.free if re.fullmatch(r"t[-+]\d+", names.parts(name).subscript)]:
        return [Doubt(name, "a predictor", f"`{name}`") for name in lagged]
    if _is_like_fitted_equation(form):
        return [Doubt(name, "a predictor", f"`{name}`") for name in form.free]
    if error := _closing_greek_error(form):
        return [Doubt(error, "the error", "+ ε")]
    return []


def _is_like_fitted_equation(form: Form) -> bool:
    """Whether each coefficient stands only as a predictor would, after a number that may be an estimate."""
    uses, terms = _uses(form.mean), _unsigned_terms(form)
    scaled = Counter(name for term in terms if _opens_with_number(term) for name in _as_variables(term))
    decimals = (part for part in tree.walk(form.mean) if isinstance(part, tree.Number) and part.places)
    has_estimates = len(terms) > 1 or next(decimals, None) is not None
    return has_estimates and all(scaled[name] == uses[name] for name in form.free)


def _closing_greek_error(form: Form) -> str | None:
    """The last term, if it is a letter such as μ or η that would be a second intercept in a model with no error."""
    terms = _unsigned_terms(form)
    last = terms[-1]
    if form.equation.error is not None or not isinstance(last, tree.Name) or last.id not in form.free:
        return None
    constants = [term for term in terms if set(tree.names(term)).isdisjoint(form.predictors)]
    is_like_error = names.parts(last.id).stem in _GREEK_ERRORS and _uses(form.mean)[last.id] == 1
    return last.id if is_like_error and len(constants) > 1 else None


def _written_names(reading: Reading) -> list[tree.Name]:
    sides = filter(None, (reading.left, reading.right))
    return [part for side in sides for part in tree.walk(side) if isinstance(part, tree.Name)]


def _last_place(name: str, reading: Reading) -> Span | None:
    return {part.id: part.span for part in _written_names(reading)}.get(name)


def require_plain_predictors(reading: Reading) -> None:
    for doubt in of_predictors(reading.form):
        is_settled_by_list = reading.listed is not None and doubt.other == "a coefficient"
        if doubt.name in reading.declared or is_settled_by_list:
            continue
        place = _last_place(doubt.name, reading)
        if place is None or not place.text.startswith("`"):
            hint = f"Write `{doubt.name}` for the predictor, or {doubt.cure} for {doubt.other}."
            raise NotationError(f"{doubt.name} could be a predictor or {doubt.other}", place, hint)


def require_plain_coefficients(reading: Reading) -> None:
    """A list of the coefficients, columns of data or the x of m(x) settles which names are coefficients."""
    if reading.listed is not None or reading.with_data or reading.form.equation.parameters:
        return
    for doubt in of_coefficients(reading.form):
        if doubt.name not in reading.declared:
            hint = f"List it in coefficients=[...], or write {doubt.cure} for {doubt.other}."
            place = _last_place(doubt.name, reading)
            raise NotationError(f"{doubt.name} could be a coefficient or {doubt.other}", place, hint)


def require_no_formula_in_text(reading: Reading) -> None:
    for name in _written_names(reading):
        if name.span and name.id not in reading.declared:
            _require_words(name.span, reading.form)


def _require_words(place: Span, form: Form) -> None:
    r"""The inside of \text{} or \mathrm{} is one name only if it is no formula."""
    found = _SET_AS_TEXT.match(place.text)
    if found is None or (place.text.startswith(r"\mathit{") and r"\text{" in found[1]):
        return
    words = [canonical_name(word) for word in re.split(r"(?:\\[,;: ]|[\s/:~-])+", found[1].strip())]
    is_of_predictors = len(words) > 1 and all(word in form.predictors or word.isdigit() for word in words)
    if _MATHS.search(found[1]) or (is_of_predictors and not words[-1].isdigit()):
        hint = r"Put only names inside the braces, as in \log(\text{wage}), or write one name between backticks."
        raise NotationError(f"{found[1].strip()} could be a formula or one name", place, hint)


def require_whole_words(reading: Reading) -> None:
    """Refuse a word that was cut after its digits, as H2O is, unless its first piece also stands alone."""
    side = reading.right.span
    if side is None:
        return
    text = pasted.unquoted(side.source)
    for word in re.compile(r"(?<![A-Za-z_\\])(([A-Z])\d+)(?!\2\d|[ijt]\b)[A-Za-z]\w*").finditer(text, side.start):
        first = canonical_name(word[1])
        stands_alone = re.search(rf"(?<![A-Za-z]){word[1]}(?![A-Za-z\d])", text)
        if reading.is_undeclared_predictor(first) and not stands_alone:
            hint = f"Write `{word[0]}` for one name, or {word[1]}*{word[0].removeprefix(word[1])}."
            raise NotationError(f"{word[0]} could be one name or a product", Span(side.source, *word.span()), hint)


def require_plain_response(reading: Reading) -> None:
    left, declared = reading.left, reading.declared
    if left is None:
        return
    for name in tree.names(left):
        if name in ("hat", "Phi") and name not in declared:
            hint = "Write a fitted value as yhat. Write a probit as Φ^{-1}(p) or probit(p)."
            raise NotationError(f"{name} could be a part of the notation, or a variable", left.span, hint)
    if isinstance(left, tree.Power):
        _require_no_mark(left, declared)
    elif isinstance(left, tree.Product):
        _require_no_prefix(left, declared)
        _require_no_parameter(left, declared)
    elif isinstance(left, tree.Sum):
        if isinstance(reading.right, tree.Name):
            hint = "Write it alone, on the left."
            raise NotationError("the response could be on either side", reading.right.span, hint)
        _require_no_parameter(left, declared)


def _require_no_mark(left: tree.Power, declared: frozenset[str]) -> None:
    """Refuse a response whose superscript may be no power, as in Q^d and y^{(λ)}."""
    match left:
        case tree.Power(tree.Name(base), tree.Name(mark)) if mark not in declared and len(mark) == 1:
            hint = f"Write a label as in {base}_{mark}, or `{mark}` for a variable."
            raise NotationError("this superscript could be a label or a power", left.span, hint)
        case tree.Power(tree.Name(base), tree.Name(mark), span=Span() as span) if "{(" in span.text:
            hint = f"Give the transformed response a name of its own, or write {base}^{mark} for a power."
            raise NotationError("this superscript could mark a transformation, or be a power", left.span, hint)


def _require_no_prefix(left: tree.Product, declared: frozenset[str]) -> None:
    """Refuse a response whose first factor may be a part of its name, as in 1RM, or a label, as in (A) y."""
    match left:
        case tree.Product((tree.Number() as number, tree.Name(name) as word)) if len(name) > 1 and name.isupper():
            if left.span and name not in declared and pasted.gap_between(number, word) == "":
                hint = f"Write `{left.span.text}` for one name, or * for a product."
                raise NotationError(f"{left.span.text} could be one name or a product", left.span, hint)
        case tree.Product((first, second, *_)) if pasted.gap_between(first, second):
            is_fitted = any("hat" in names.parts(name).accents for name in tree.names(second))
            is_label = isinstance(first, tree.Group) and isinstance(first.inner, tree.Name)
            if is_label or (isinstance(first, tree.Name) and is_fitted and first.id not in declared):
                hint = "Remove a word or a label before the response, or write * for a product."
                raise NotationError("this could be a label, or a factor of the response", first.span, hint)


def _require_no_parameter(left: Node, declared: frozenset[str]) -> None:
    """Refuse a response of several names, one of which looks like a coefficient, as in y - b0."""
    own = tree.names(left)
    for name in own if len(own) > 1 else ():
        if names.looks_like_coefficient(name) and name not in declared:
            hint = f"Write a mean as E(Y) or μ_Y, keep coefficients on the right, or write `{name}` for a variable."
            raise NotationError(f"{name} could be a parameter, or a variable in the response", left.span, hint)
