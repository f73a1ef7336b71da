"""Find the reports of tests in a text, such as 't(20) = 2.53, p = .020', in prose, in maths or in both."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.algebra.numeric.intervals import Interval
from symreg.algebra.numeric.rounding import before_rounding
from symreg.errors import Span
from symreg.manuscripts.distributions.plain_text import plain
from symreg.manuscripts.formats.documents import Passage
from symreg.manuscripts.formats.regions import COMPUTED
from symreg.notation import numbers

_BEFORE, _AFTER = 260, 100  # characters around the p
_P = re.compile(
    r"[pP](?<![A-Za-z\\].)(?=[*_$}\\)\s~]{0,6}+(?:[-–]|[=<>≤≥≈]|&[lg]|(?:le|ge|lt|gt|approx|text|mbox|val)))"
    r"|n(?<![A-Za-z\\].)\.?s\b"
)
_STATISTIC = re.compile(r"(?<![A-Za-z\\])(?:[tTzZFrXx]|[Cc]hi)(?:obs|stat|calc|squared?)?(?![a-z])|\\[Cc]hi|[χ𝜒Χ]")
_FROM_R = re.compile(r"(?:^[#> ]*|`)(?:t|z|F|[-\w' ]{1,30}-squared) = [-\d.e]+, [-\w =.,]{0,40}$", re.MULTILINE)

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,3}\.\d{1,20}|\d{0,12}\.\d{1,20}|\d{1,12}(?:,\d{1,20})?)"
_POWER = r"(?:[eE]([-+]?[0-3]?\d\d?)| ?× ?10\^\(?([-+]?[0-3]?\d\d?)[)^]?)?"
_NUMBER = re.compile(rf"(- ?|\+)?({_DIGITS}){_POWER}( ?%)?")
_ENDS_THERE = r"(?![\w^²]|[.,]\d| ?[-+×/=≈^\\%]| ?\(\d| [\d.]{2})"
_PIECE = rf"(?:[^=≈,;¶(){COMPUTED}]|\([^()=]{{0,40}}\))"
_WORKING = rf"(?:(?:\\d?frac[^=≈,;¶]{{1,80}}|{_PIECE}{{1,60}}?(?<![^\W\d])(?<![^\W\d] ))[=≈] ?){{0,3}}?"
_ITEM = re.compile(
    r"(?<![\w\\^.])(?:"
    # n.s.
    r"(?P<ns>n\.?s\b)(?! ?[=<>])"
    # 2 and 41 degrees of freedom
    r"|(?P<counted>\d{1,9}(?:\.\d{1,3})?(?: and \d{1,9})?) (?:d\.?f\b\.?|degrees? of freedom)(?! ?=)"
    # df = 2, 41
    r"|(?P<dfs>(?:num |denom )?(?i:d\.?f\.?)[12]? ?= ?\(?\d{1,9}, ?\d{1,9}\)?)(?=[,;] ?[pP])"
    # CI [0.04, 1.03]
    r"|(?P<interval>CI[ :=]{0,3}[\[(][-\d.,; to]{3,30}[\])])"
    # t(17) = 4.62/2 = 2.31, X-squared = 8.13, p-value of 0.034
    r"|(?P<name>(?i:p[- ]{1,2}val(?:ue|or)?|(?:chi|x|χ)[- ]?squared?|[tzF][- ](?:statistic|stat|value|score|ratio))"
    r"|Δ?(?:χ ?[²2]|[Xx][²2]|[Cc]hi[²2]|χ(?=\d{1,4}²))|d\.f\.|df[12]|[^\W\d]{1,12}²?p?)"
    r" ?(?P<indices>[(\[][^()[\]]{1,30}[)\]]|\d[\d,.]{0,14}²?)? ?"
    rf"(?P<sign>[=<>≤≥≈]|(?:(?<=ue )|(?<=ic ))(?:of|is|was)) ?{_WORKING}(?P<number>{_NUMBER.pattern}){_ENDS_THERE}"
    r")"
)
_LINK = re.compile(
    r"(?:[ ,;:(→]|\)(?=[ ,;])|\d\d ?%|(?:one|two|1|2)[- ](?:sided|tailed)"
    r"|\b(?:and|with|on|so|an?|the|which|has|giv(?:es|ing)|yield(?:s|ing)|num|denom|Cohen.s|partial|y|e|et|en|und)\b)*+"
)
_FAMILIES = {
    "t": re.compile(r"[tT](?:[- ]\w+|obs|stat|calc)?"),
    "z": re.compile(r"[zZ](?:[- ]\w+|obs|stat|calc)?"),
    "f": re.compile(r"F(?:[- ]\w+|obs|stat|calc)?"),
    "r": re.compile(r"r"),
    "chi": re.compile(r"Δ?(?i:χ.*|chi.?(?:[²2]|squared?)|x[²2]|x.?squared?)"),
}
_P_VALUE = re.compile(r"[pP](?:[- ]+[vV]al\w*|val\w*)?")
_DF = re.compile(r"(?i:d\.?f\.?[12]?|ν|gl)")
_ASIDE = re.compile(r"[nNMdgrbBβ]|[Rr]²|η.*|(?i:mse?|s[de]m?|estimate)")  # stands between a statistic and its p
_SAMPLE_SIZE = re.compile(r"[,;] ?[nN] ?= ?[\d, ]+$|(?i:d\.?f\.?) ?= ?")
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?![\d])")


@dataclass(frozen=True)
class Item:
    """A name's sign and number, as they are printed."""

    name: str
    sign: str
    value: Fraction
    places: int
    text: str

    @property
    def unrounded(self) -> Interval:
        return before_rounding(self.value, self.places)


@dataclass(frozen=True)
class Report:
    """``span`` is the p value. ``df`` is empty if none is given. ``others`` are the items that lead up to it."""

    family: str
    df: tuple[Fraction, ...]
    statistic: Item
    p: Item
    span: Span
    words: str  # from the statistic to a little after the p value
    is_subscripted: bool = False
    others: tuple[Item, ...] = ()


def reports_in(passage: Passage) -> Iterator[Report]:
    """Of code and its output, only the lines that R prints for a test are read."""
    visible, text = passage.scan.visible, passage.text
    for found in _P.finditer(visible):
        yield from _ending_at(visible, found.start())
    for found in re.finditer("p-value [=<]", text):
        at = found.start()
        line = text[max(0, at - _BEFORE) : at].rpartition("\n")[2]
        if visible[at] != "p" and _FROM_R.search(line):
            yield from _ending_at(text, at)


def _ending_at(source: str, at: int) -> Iterator[Report]:
    start = max(0, at - _BEFORE)
    if not re.search(r"\d", source[max(start, at - 60) : at]) or not _STATISTIC.search(source, start, at):
        return
    text, places = plain(source[start : at + _AFTER])
    items: list[re.Match[str]] = []
    for item in _ITEM.finditer(text):
        if places[item.start()] > at - start:
            return
        is_linked = items and _LINK.fullmatch(text, items[-1].end(), item.start())
        items = [*items, item] if is_linked else [item]
        if places[item.start()] == at - start:
            span = Span(source, at, start + places[item.end() - 1] + 1)
            yield from _report(items, span)
            return


def _report(items: Sequence[re.Match[str]], span: Span) -> Iterator[Report]:
    *earlier, last = items
    if not (last["ns"] or (_P_VALUE.fullmatch(last["name"] or "") and not last["indices"])):
        return
    has_commas = "," in (last["number"] or "")
    df: list[str] = []
    while earlier:
        item = earlier.pop()
        name = item["name"] or ""
        family = next((family for family, pattern in _FAMILIES.items() if pattern.fullmatch(name)), None)
        if item["counted"] or item["dfs"]:
            df[:0] = re.findall(r"[\d.]+", item["counted"] or item["dfs"].partition("=")[2])
        elif _DF.fullmatch(name):
            df[:0] = [str(_item(item, has_commas).value)]
        elif family and (family != "r" or item["indices"] or df):
            written = _degrees(item["indices"], family, has_commas) if item["indices"] else list(map(Fraction, df))
            if written is not None:
                p = Item("ns", ">", Fraction(1, 20), 2, "ns") if last["ns"] else _item(last, has_commas)
                others = tuple(_item(each, has_commas) for each in earlier if each["name"])
                words = item.string[item.start() : last.end() + 20]
                is_subscripted = (item["indices"] or "(")[0].isdigit()
                yield Report(family, tuple(written), _item(item, has_commas), p, span, words, is_subscripted, others)
            return
        elif not (item["interval"] or _ASIDE.fullmatch(name)):
            return


def _degrees(indices: str, family: str, has_commas: bool) -> list[Fraction] | None:
    """Those of (2, N = 90), (1,231) or (2,57). None if they are anything else."""
    text = _SAMPLE_SIZE.sub("", indices.strip("()[]² "))
    if family != "f" or re.search("[,;] ", text):
        text = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)
    if has_commas and (family != "f" or ";" in text):
        text = text.replace(",", ".")
    items = [item.strip() for item in re.split("[,;]", text)]
    return list(map(Fraction, items)) if all(re.fullmatch(r"\d+(?:\.\d+)?", item) for item in items) else None


def _item(item: re.Match[str], has_commas: bool) -> Item:
    number = _NUMBER.fullmatch(item["number"])
    assert number is not None
    minus, digits, power, power_of_ten, percent = number.groups()
    is_grouped = "." in digits or (not has_commas and _THOUSANDS.fullmatch(digits))
    exponent = int(power or power_of_ten or 0) - (2 if percent else 0)
    value, places = numbers.read_decimal(f"{digits.replace(',', '' if is_grouped else '.')}e{exponent}")
    sign = item["sign"] if len(item["sign"]) == 1 else "="
    return Item(item["name"], sign, -value if minus and minus != "+" else value, places, item["number"])
