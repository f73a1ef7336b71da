"""Markdown, with the additions of MyST, Quarto and R Markdown.

markdown-it finds the blocks. It gives their lines, so it is handed an outline that has the same lines as the text.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from symreg.manuscripts.formats.delimiters import ENVIRONMENTS, find_maths
from symreg.manuscripts.formats.regions import (
    FILLER,
    Part,
    Region,
    Scan,
    blanked,
    computed,
    equations,
    line_starts,
    overwritten,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MATHS_FENCE = re.compile(r"\{?\s*math\b(?!-)")
# Fences that hold prose: MyST's admonitions and proofs, and bookdown's blocks and theorems.
_PROSE_FENCE = re.compile(
    r"\{\s*(?:=latex|=tex|prf:\w+|block2?|asis|admonition|note|tip|hint|important|warning|caution|attention|danger|error"
    r"|seealso|margin|sidebar|dropdown|card|tab-item|tab-set|grid|grid-item|grid-item-card|topic|epigraph|figure|table"
    r"|list-table|exercise|solution|example|theorem|lemma|corollary|proposition|definition|proof|remark)(?![\w-])"
)
_CODE_DIRECTIVE = re.compile(r"\{(?:code|code-block|code-cell|sourcecode|literalinclude|raw|mermaid)\}")
_DIRECTIVE = re.compile(r"\{[\w:-]+\}")
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n|---\n(?:.*\n)*?---\n)*")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=\s*[\w-]+\s*:)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_COMPUTED = re.compile(r"(?:`(?<!``)(?:r|\{\w+\})[ \n]|\{(?:eval|glue(?::\w+)?)\}`)[^`\n]++(?:\n[^`\n]++)*+`(?!``)")
_LINE_COMMENT = re.compile(r"^(?:%[ \t]*(.*)|\[(?://|comment)\]: *(?:#|<>) *[(\"](.*)[)\"])", re.MULTILINE)
_UNDERLINED = re.compile(r".+\n {0,3}(?:={3,}|-{3,})\s*")  # and not a lone '=' within maths
_MARKERS = re.compile(r"(?:[ \t]*+(?:>|(?:[*+:-]|\(?\w{1,4}[.)])(?=[ \t])))*+[ \t]*")  # of quotations and lists
_LETTERED_ITEM = re.compile(
    r"^([ \t]*)(\(?(?:[a-zA-Z#]|[ivx]{2,4}|\d{1,3}|@)\)|(?:[a-z#]|[ivx]{2,4})\.)(?=[ \t])", re.MULTILINE
)
_WRAPPED_SUM = re.compile(r"\d\n[-+*] \d")
_CHUNK_HEADER = re.compile(r"(```)[ \t]*\{[a-zA-Z][\w:-]*[ ,}](?!.*```).*")
_LONG_LINE = re.compile(r"^([ \t>]*+[^`\[\n]{24}).+", re.MULTILINE)
_DISPLAY_EDGE = re.compile(
    rf"\$\$|\\(?:begin|end)\{{(?:{ENVIRONMENTS})\*?\}}|\\.|`[^`\n]+`"
    r"|\n(?:(?P<block>[ \t>]*+(?:```|~~~(?![^\n]*[\\&^])|:::|#+ ))"  # tildes before maths are TeX's spaces
    r"|(?P<blank>(?=[ \t]*\n)))"
)
_PRINTED_CHUNK = re.compile(  # knitr passes on what it prints as the document's own text
    r"""```\{r\b[^\n]*?\bresults\s*=\s*['"]asis['"].*\n\s*+cat\(\s*+(['"])((?:(?!\1)[^\\]|\\[\s\S])*+)\1\s*\)\s*```"""
)
_ESCAPES = re.compile(r"(?P<backslashes>(?:\\\\)+)|\\(?P<quote>['\"])|\\[nt]")
_MAX_NESTING = 6


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.colon_fence import colon_fence_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").use(admon_plugin).use(colon_fence_plugin).use(deflist_plugin)
    return parser.use(footnote_plugin, move_to_end=False).disable(["inline", "html_block", "reference"])


def scan(text: str) -> Scan:
    front = _FRONT_MATTER.match(text)
    text = _PRINTED_CHUNK.sub(_as_printed, blanked(text, [front.span()] if front else []))
    blocks = _Blocks(text)
    blocks.read(_outline(text), 0, 0)
    marks = list(blocks.quote_marks())
    shown = blanked(text, blocks.hidden + marks)
    comments = list(_LINE_COMMENT.finditer(shown))
    shown = _COMPUTED.sub(computed, blanked(shown, [comment.span() for comment in comments]))
    fenced = [region for span in blocks.maths for region in _fenced_maths(shown, *span)]
    prose = find_maths(blanked(shown, [(region.start, region.end) for region in fenced]))
    formulas = sorted((r for r in prose.regions if r.part is not Part.COMMENT), key=lambda r: r.start)

    def is_in_formula(at: int) -> bool:
        before = bisect_right(formulas, at, key=lambda region: region.start)
        return before > 0 and at < formulas[before - 1].end

    signs = [(at, text[at]) for at in blocks.first_quote_marks if is_in_formula(at)]
    maths = [(region.start, shown[region.start : region.end].replace(FILLER, " ")) for region in fenced]
    visible = overwritten(prose.visible, signs + maths)
    visible = blanked(visible, [(at, at + 1) for at in blocks.bullets if not is_in_formula(at)])
    remarks = [Region(Part.COMMENT, *comment.span(comment.lastindex or 0)) for comment in comments]
    return Scan(visible, [*blocks.headings, *fenced, *remarks, *prose.regions])


def _as_printed(chunk: re.Match[str]) -> str:
    """The string that a chunk prints, in its place and with R's escapes undone."""

    def unescaped(escape: re.Match[str]) -> str:
        return (escape["quote"] or "\\" * (len(escape["backslashes"] or "") // 2)).rjust(len(escape[0]))

    start, end = (at - chunk.start() for at in chunk.span(2))
    line = chunk[0].rfind("\n", 0, start) + 1
    printed = FILLER * (start - line) + _ESCAPES.sub(unescaped, chunk[0][start:end])  # spaces would indent it as code
    return overwritten(blanked(chunk[0], [(0, len(chunk[0]))]), [(line, printed)])


def _fenced_maths(text: str, start: int, end: int, is_directive: bool) -> list[Region]:
    return equations(text, start, end) if is_directive else [Region(Part.DISPLAY, start, end)]


def _outline(text: str) -> str:
    """The text as CommonMark should see it, line for line, and without the ends of long lines, for speed."""
    lines, starts = text.replace("\r", " ").split("\n"), line_starts(text)
    for start, end in _displays(text):  # whose lines go on with a paragraph, whatever they start with
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end) - 1
        markers = _markers(lines[first], 0)[0]
        lines[first + 1 : last + 1] = [re.sub(r"[^>\t]", " ", markers) + "x"] * (last - first)
    outline = _LETTERED_ITEM.sub(lambda found: found[1] + "1.".rjust(len(found[2]), "0"), "\n".join(lines))
    return _LONG_LINE.sub(r"\1", _CHUNK_HEADER.sub(r"\1", outline))


def _displays(text: str) -> Iterator[tuple[int, int]]:
    """Where displays open and close. None crosses a fence or a heading, nor a blank line if it opens in a sentence."""
    start, closer, is_alone = 0, None, False
    for edge in _DISPLAY_EDGE.finditer(text):
        sign = edge[0]
        if edge["block"] or (edge["blank"] is not None and not is_alone):
            closer = None
        elif sign == closer:
            yield start, edge.start()
            closer = None
        elif closer is None and sign.startswith(("$$", r"\[", r"\begin")):
            start, closer = edge.start(), sign.replace("[", "]").replace("begin", "end")
            is_alone = not text[max(0, start - 40) : start].rpartition("\n")[2].strip(" \t>")


def _markers(text: str, at: int) -> re.Match[str]:
    found = _MARKERS.match(text, at)
    assert found  # the pattern may be empty
    return found


class _Blocks:
    """Where a text has code, headings, fenced maths, quotations and bullets."""

    def __init__(self, text: str) -> None:
        self.text, self.starts = text, line_starts(text)
        self.hidden: list[tuple[int, int]] = []
        self.headings: list[Region] = []
        self.maths: list[tuple[int, int, bool]] = []  # each with whether it is Sphinx's directive
        self.quoted: Counter[int] = Counter()  # how deeply each line is
        self.first_quote_marks: list[int] = []
        self.bullets: list[int] = []

    def start_of(self, line: int) -> int:
        return self.starts[min(line, len(self.starts) - 1)]

    def marks(self, line: int, signs: str) -> Iterator[int]:
        return (at for at in range(*_markers(self.text, self.start_of(line)).span()) if self.text[at] in signs)

    def quote_marks(self) -> Iterator[tuple[int, int]]:
        return ((at, at + 1) for line, depth in self.quoted.items() for at in islice(self.marks(line, ">"), depth))

    def read(self, outline: str, offset: int, depth: int) -> None:
        """Read the outline of the lines from ``offset`` on."""
        tokens = _parser().parse(outline)
        for number, token in enumerate(tokens):
            if token.map is None:
                continue
            follows_prose = number > 1 and tokens[number - 2].type == "paragraph_close" and token.level == 1
            first, last = offset + token.map[0], offset + token.map[1]
            start, end = self.start_of(first), self.start_of(last)
            if token.type == "heading_open":
                if token.markup[0] == "#" or _UNDERLINED.fullmatch(self.text, start, end):
                    self.headings.append(Region(Part.HEADING, start, start, int(token.tag[1])))
            elif token.type == "blockquote_open":
                self.first_quote_marks += islice(self.marks(first, ">"), self.quoted[first], self.quoted[first] + 1)
                self.quoted.update(range(first, last))
            elif token.type == "list_item_open" and not (follows_prose and _WRAPPED_SUM.match(self.text, start - 2)):
                self.bullets += self.marks(first, "*+-")
            elif token.type == "code_block" and not token.content.lstrip().startswith(("$$", r"\[", r"\begin{")):
                self.hidden.append((start, end))
            elif token.type in ("fence", "colon_fence"):
                self.fence(token, first, last, depth)

    def fence(self, token: Token, first: int, last: int, depth: int) -> None:
        text, start, end = self.text, self.start_of(first), self.start_of(last)
        lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        body, closer = self.start_of(first + 1), self.start_of(first + 1 + lines)
        info = body - len(text[start:body].partition(token.markup)[2].lstrip(" \t"))
        directive = _DIRECTIVE.match(text, info, body)
        is_division = token.type == "colon_fence" and not _CODE_DIRECTIVE.match(text, info)
        is_maths = _MATHS_FENCE.match(text, info, body)
        if not (is_maths or is_division or _PROSE_FENCE.match(text, info, body)):
            self.hidden.append((start, end))
            return
        argument = directive.end() if directive else body
        self.hidden += [(start, argument), (closer, end)]
        if is_maths:
            options = _OPTIONS.match(text, body, closer)
            self.hidden += [options.span()] if options else []
            self.maths.append((argument, closer, directive is not None))
        elif depth < _MAX_NESTING:
            self.read(token.content, first + 1, depth + 1)
        else:
            self.hidden.append((start, end))
