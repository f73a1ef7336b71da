"""Read a sentence that says what some names are, such as 'A and B are symmetric matrices'."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from symreg.algebra import operators
from symreg.algebra.assuming import consequences, letters
from symreg.algebra.assuming.assumptions import ANY_NAME, Assumption, Property, Source, family, shown
from symreg.algebra.assuming.defaults import SIGMA_SQUARED
from symreg.errors import NotationError, Span
from symreg.notation import names, tree
from symreg.notation.reading.scope import Scope
from symreg.notation.reading.statements import read_expression
from symreg.notation.tree import Node

Subjects = Sequence[str]
Meaning = Callable[[Subjects], Iterator[Assumption]]

_SENTENCE = re.compile(r"\s*(?:let\s+)?(.+?)\s(?:is|are|be|has|have)\s+(.+?)[\s.]*", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(r"\\text\{([^{}]*)\}|\$|\\[()]")
_INDEPENDENCE = re.compile(r"⊥+|⫫|\\perp(?:\\!)*(?:\\perp)?")
_PART = re.compile(r"(?:\\;|\([^()]*\)|[^;])+")
_MAX_LENGTH = 500
_LIST = re.compile(r"\s*(?:,\s*and\b|,(?![^{]*\})|\band\b)\s*")
_DOTS = re.compile(r"\.\.\.|…|\\[lc]?dots")
_PARTNER = re.compile(r"\b(?:of|with|on|to)\s+(.+)", re.DOTALL)
_MOMENT = re.compile(r"\b(?:(zero) )?(mean|variance|standard deviation)\b\s*(?:of\s+)?")
_HEADS = {"mean": "E", "variance": "Var", "standard deviation": "SD"}
_FILLERS = frozenset({"a", "an", "and", "all", "both", "each", "any", "mutually", "variable", "distributed", "common"})
_IDENTITY = tree.Name("I")


def _listed(subjects: Subjects) -> str:
    *others, last = map(shown, subjects)
    return f"{', '.join(others)} and {last}" if others else f"the {last}"


def _each(words: str, property: Property | None, *relations: Callable[[Node], tuple[Node, str, Node]]) -> Meaning:
    """What holds for each name on its own."""

    def meaning(subjects: Subjects) -> Iterator[Assumption]:
        for name in subjects:
            made = (make(tree.Name(name)) for make in relations)
            own = tuple(tree.Comparison((left, right), (sign,)) for left, sign, right in made)
            yield Assumption(f"{shown(name)} is {words}", Source.STATED, property, (name,), own)

    return meaning


def _together(words: str, property: Property) -> Meaning:
    """What holds between several names or, for one, between its observations."""

    def meaning(subjects: Subjects) -> Iterator[Assumption]:
        is_sample = property is Property.INDEPENDENT and len(subjects) == 1
        own = tuple(subjects) if len(subjects) > 1 else (_observation(subjects[0], "i"),)
        yield Assumption(f"{_listed(own)} are {words}", Source.STATED, Property.SAMPLE if is_sample else property, own)

    return meaning


def _observation(name: str, index: str) -> str:
    return (
        name if name == ANY_NAME or index in operators.indices_in(name) else names.with_subscript(family(name), index)
    )


def _uncorrelated(subjects: Subjects) -> Iterator[Assumption]:
    own = subjects if len(subjects) > 1 else [_observation(subjects[0], index) for index in "ij"]
    for pair in itertools.combinations(own, 2):
        relation = tree.Comparison((tree.Call("Cov", tuple(map(tree.Name, pair))), tree.ZERO), ("=",))
        yield Assumption(f"{_listed(pair)} are uncorrelated", relations=(relation,))


def _perpendicular(subjects: Subjects) -> Iterator[Assumption]:
    for first, second in itertools.combinations(map(tree.Name, subjects), 2):
        relation = tree.Comparison((tree.Product((tree.Transpose(first), second)), tree.ZERO), ("=",))
        yield from (Assumption.that(relation), *consequences.of_condition(relation))


def _with(kind: str, value: Node) -> Meaning:
    return lambda subjects: (moment_fact(name, kind, value) for name in subjects)


_COMMON = _with("variance", SIGMA_SQUARED)
_MATRIX = _each("a matrix", Property.MATRIX)
_SYMMETRIC = (_MATRIX, _each("symmetric", None, lambda m: (tree.Transpose(m), "=", m)))
_IDEMPOTENT = (_MATRIX, _each("idempotent", None, lambda m: (tree.Product((m, m)), "=", m)))
_ORTHOGONAL = _each(
    "orthogonal",
    None,
    lambda m: (tree.Product((tree.Transpose(m), m)), "=", _IDENTITY),
    lambda m: (tree.Product((m, tree.Transpose(m))), "=", _IDENTITY),
)
_INDEPENDENT = _together("independent", Property.INDEPENDENT)
_IDENTICAL = _together("identically distributed", Property.IDENTICAL)
_MEANINGS: dict[str, tuple[Meaning, ...]] = {
    "random|stochastic|not fixed|not constant": (_each("random", Property.RANDOM),),
    "fixed|constant|deterministic|not random|not stochastic": (_each("fixed", Property.FIXED),),
    "number|scalar|real": (_each("a number", Property.NUMBER),),
    "positive": (_each("positive", Property.BOUNDED, lambda x: (x, ">", tree.ZERO)),),
    "negative": (_each("negative", Property.BOUNDED, lambda x: (x, "<", tree.ZERO)),),
    "not negative": (_each("not negative", Property.BOUNDED, lambda x: (x, "≥", tree.ZERO)),),
    "binary|indicator|dummy": (_each("binary", Property.BINARY, lambda x: (tree.Product((x, x)), "=", x)),),
    "vector|column": (_each("a vector", Property.VECTOR),),
    "matrix|matrices": (_MATRIX,),
    "square": (_MATRIX, _each("square", Property.SQUARE)),
    "invertible|not singular": (_MATRIX, _each("invertible", Property.INVERTIBLE)),
    "symmetric|positive definite": _SYMMETRIC,
    "diagonal": (*_SYMMETRIC, _each("diagonal", Property.DIAGONAL)),
    "idempotent": _IDEMPOTENT,
    "projection": (*_SYMMETRIC, *_IDEMPOTENT),
    "orthogonal": (_MATRIX, _ORTHOGONAL),
    "perpendicular": (_perpendicular,),
    "independent": (_INDEPENDENT,),
    "identically": (_IDENTICAL,),
    "iid": (_INDEPENDENT, _IDENTICAL),
    "uncorrelated|not correlated": (_uncorrelated,),
    "dependent|correlated|autocorrelated|not independent": (_together("dependent", Property.DEPENDENT),),
    "heteroskedastic|heteroscedastic": (_together("heteroskedastic", Property.UNEQUAL),),
    "homoskedastic|homoscedastic": (_COMMON,),
    "white noise": (_with("mean", tree.ZERO), _COMMON, _uncorrelated),
    "exogenous": (_together("exogenous", Property.EXOGENOUS),),
    "normal|normally": (_each("normal", Property.NORMAL),),
    "standard": (_with("mean", tree.ZERO), _with("variance", tree.ONE)),
}
_WORDS = {word: meanings for words, meanings in _MEANINGS.items() for word in words.split("|")}
_WORD = re.compile(r"(?:not |positive (?=definite)|white )?[^\s,]+")
_HINT = f"A name may be {', '.join(words.split('|')[0] for words in _MEANINGS)}, or have a mean or a variance."


def _parts(text: str) -> tuple[str, ...]:
    """The subject and the predicate, or nothing."""
    text = _INDEPENDENCE.sub(" is independent of ", _MARKUP.sub(lambda match: match[1] or "", text))
    match = _SENTENCE.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    return match.groups() if match and "=" not in match[1] else ()


def is_sentence(text: str) -> bool:
    return bool(_parts(text))


def parts_of(span: Span) -> list[Span]:
    """Where there is a sentence, semicolons part it from the rest."""
    parts = [Span(span.source, *part.span()) for part in _PART.finditer(span.source, span.start, span.end)]
    return parts if any(is_sentence(part.text) for part in parts) else [span]


def read_sentence(span: Span, scope: Scope, errors: Subjects) -> list[Assumption]:
    """``errors`` holds the names that 'the errors' stands for."""
    subject, predicate = _parts(span.text)
    if re.fullmatch(r"(?:the )?error(?: term)?s?", subject.strip(), re.IGNORECASE):
        groups = [[f"{error}_i"] for error in errors]
    elif re.fullmatch(r"(?:the )?observations", subject.strip(), re.IGNORECASE):
        groups = [[ANY_NAME]]
    else:
        groups = [_subjects(subject, span, scope)]
    words, *moments = _MOMENT.split(predicate)
    words = re.sub(r"\bwith\s+(?:an?\s+|the\s+)?(?:common\s+)?$", "", words) if moments else words
    found: list[Assumption] = []
    for subjects in groups:
        found += _properties(subjects, words, span, scope)
        for zero, kind, value in zip(moments[::3], moments[1::3], moments[2::3], strict=True):
            written = re.sub(r"\bzero\b", "0", re.sub(r"(?:,|\band\b|\bthe\b|\bcommon\b|\s)*$", "", zero or value))
            found += [moment_fact(name, kind, read_expression(written, scope)) for name in subjects]
    return found


def moment_fact(name: str, kind: str, value: Node) -> Assumption:
    return Assumption.that(tree.Comparison((tree.Call(_HEADS[kind], (tree.Name(name),)), value), ("=",)))


def _subjects(text: str, span: Span, scope: Scope) -> list[str]:
    """X_1, ..., X_n stands for the X_i."""
    parts = [part for part in _LIST.split(re.sub(r"^\s*(?:the|all|each)\s+", "", text, flags=re.IGNORECASE)) if part]
    nodes = [read_expression(part, scope) for part in parts if not _DOTS.fullmatch(part)]
    found = [node.id if isinstance(node, tree.Name) else "pi" if node == tree.Constant("pi") else "" for node in nodes]
    if not found or "" in found:
        raise NotationError("only a name can be given a property", span, "Write it as 'A and B are matrices'.")
    if len(found) == len(parts):
        return found
    stem = letters.letter(found[0])
    if set(map(letters.letter, found)) != {stem} or not names.parts(found[-1]).subscript.isalpha():
        raise NotationError("symreg does not follow this list", span, "Write X_1, ..., X_n alone, or list every name.")
    return [f"{stem}_i"]


def _properties(subjects: Subjects, text: str, span: Span, scope: Scope) -> Iterator[Assumption]:
    partner = _PARTNER.search(text)
    others = _subjects(partner[1], span, scope) if partner and partner[1].strip() != "each other" else []
    text = re.sub(r"\bnon-?", "not ", text[: partner.start() if partner else None].lower()).replace(".", "")
    words = [word for word in _WORD.findall(text) if word.removesuffix("s") not in _FILLERS]
    if "orthogonal" in words:
        words = _without_orthogonal(words, span, is_between=bool(others) or len(subjects) > 1)
    for word in words:
        meanings = _WORDS.get(word) or _WORDS.get(word.removesuffix("s"))
        if meanings is None:
            raise NotationError(f"symreg does not know the property '{word}'", span, _HINT)
        is_relation = bool(others) and word is words[-1]
        if is_relation and not word.endswith(("dependent", "correlated", "perpendicular")):
            raise NotationError(f"symreg does not know the relation '{word} {partner and partner[0]}'", span, _HINT)
        pairs = list(itertools.product(subjects, others)) if is_relation else [subjects]
        yield from (each for meaning in meanings for own in pairs for each in meaning(own))


def _without_orthogonal(words: list[str], span: Span, *, is_between: bool) -> list[str]:
    """A matrix, a projection and a pair of vectors are each orthogonal in another sense."""
    rest = [word for word in words if word != "orthogonal"]
    nouns = {word.removesuffix("s") for word in rest}
    if "projection" in nouns:
        return rest
    if "vector" in nouns or " to " in span.text:
        return [*rest, "perpendicular"]
    if is_between and not nouns & {"matrix", "matrice"}:
        hint = "Write 'A, B are orthogonal matrices', or 'A^T B = 0'."
        raise NotationError("each could be an orthogonal matrix, or they could be orthogonal to each other", span, hint)
    return words


def of_distribution(variable: Node, law: Node, span: Span) -> list[Assumption]:
    """What X ~ N(μ, σ²) says. In N(0, 4), authors differ on whether 4 is the variance."""
    is_normal = isinstance(law, tree.Call) and letters.stem(law.head) in ("N", "Normal") and len(law.arguments) == 2
    if not isinstance(variable, tree.Name) or not is_normal:
        hint = "Give a Model for a '~' formula, and a mean and a variance for a distribution."
        raise NotationError("only a normal distribution can be given with '~'", span, hint)
    mean, spread = law.children
    has_square = any(isinstance(part, tree.Power) and part.exponent == tree.TWO for part in tree.walk(spread))
    if not (has_square or spread == tree.ONE or any(name[0].isupper() for name in tree.names(spread))):
        hint = f"Give 'Var({shown(variable.id)}) = ...' or 'SD({shown(variable.id)}) = ...', or write a square."
        raise NotationError("this could be the variance or the standard deviation", spread.span or span, hint)
    facts = [moment_fact(variable.id, "mean", mean), moment_fact(variable.id, "variance", spread)]
    return [*facts, *_WORDS["normal"][0]([variable.id])]
