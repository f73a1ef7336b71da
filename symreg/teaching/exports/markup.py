"""Turn Markdown with maths into HTML or LaTeX. HTML and LaTeX that stand in its words stay words."""

from __future__ import annotations

import html
import re
from functools import cache
from typing import TYPE_CHECKING

from symreg.errors import DataError, printable
from symreg.working.grids import written

if TYPE_CHECKING:  # it loads on first use, as most exercises hold no Markdown
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_LATEX_AROUND = {
    "paragraph": ("", "\n\n"),
    "heading": (r"\textbf{", "}\n\n"),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": (r"\item{} ", ""),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
    "hr": ("\\hrulefill\n\n", ""),
    "thead": ("\\hline\n", "\\hline\n"),
}


def _words(text: str) -> str:
    """MathJax finds no delimiter that an element cuts in two."""
    return re.sub(r"[\\$]", r"<span>\g<0></span>", html.escape(text, quote=False))


def _without_comments(latex: str) -> str:
    """A bare % would hide the rest of its line, with the closing delimiter. A bare # is an error."""
    return re.sub(r"(\\.)|[%#]", lambda found: found[1] or f"\\{found[0]}", latex)


def _maths(latex: str, *, is_displayed: bool = False) -> str:
    """Moodle and Canvas share only the delimiters of inline maths. Maths within its words takes dollar signs."""
    latex = re.sub(r"(\\\\)|\\[()]", lambda found: found[1] or "$", _without_comments(latex))
    inline = r"\(" + r"\displaystyle " * is_displayed + html.escape(" ".join(latex.split()), quote=False) + r"\)"
    return f'<span style="display: block; margin: 1em 2em">{inline}</span>' if is_displayed else inline


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    rules = {
        "text": _words,
        "math_inline": _maths,
        "math_inline_double": lambda latex: _maths(latex, is_displayed=True),
        "math_block": lambda latex: _maths(latex, is_displayed=True) + "\n",
        "table_open": lambda _: '<table border="1" cellpadding="5" style="border-collapse: collapse; margin: 1em 0">',
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, lambda _, tokens, at, *rest, rule=rule: rule(tokens[at].content))
    return parser


def html_of(markdown: str, *, is_inline: bool = False) -> str:
    r"""
    >>> print(html_of(r"*If* $x<1$, pay <b>\$5", is_inline=True))
    <em>If</em> \(x&lt;1\), pay &lt;b&gt;<span>$</span>5
    """
    source = "\n".join(printable(line.expandtabs(4)) for line in markdown.split("\n"))
    return str((_parser().renderInline if is_inline else _parser().render)(source)).strip()


def latex_of(markdown: str) -> str:
    r"""
    >>> print(latex_of("**50%** of $x_1$"))
    \textbf{50\%} of $x_1$
    """
    from markdown_it.tree import SyntaxTreeNode

    return _latex(SyntaxTreeNode(_parser().parse(markdown))).strip()


def _latex(node: SyntaxTreeNode) -> str:
    parts = [_latex(child) for child in node.children]
    match node.type:
        case "text":
            return written(node.content, "latex")
        case "code_inline":
            return rf"\texttt{{{written(node.content, 'latex')}}}"
        case "code_block" | "fence":
            lines = (written(line, "latex").replace(" ", r"\ ") for line in node.content.expandtabs(4).splitlines())
            return "\\newline\n".join(rf"\mbox{{\ttfamily {line}}}" for line in lines) + "\n\n"
        case "math_inline":
            return f"${_without_comments(node.content)}$"
        case "math_block" | "math_inline_double":
            return f"\\[\n{_without_comments(node.content.strip())}\n\\]\n"
        case "list_item" if node.parent and node.parent.type == "ordered_list":
            number = int(node.parent.attrs.get("start", 1)) + node.parent.children.index(node)
            return rf"\item[{number}.] {''.join(parts)}"
        case "link":
            return rf"{''.join(parts)} (\texttt{{{written(str(node.attrs['href']), 'latex')}}})"
        case "image":
            raise DataError("a LaTeX sheet cannot hold a Markdown image", hint="Take it out, or write Markdown.")
        case "tr":
            return " & ".join(f"{{{part}}}" for part in parts) + " \\\\\n"
        case "table":
            columns = "l" * len(node.children[0].children[0].children)
            return f"\\begin{{tabular}}{{{columns}}}\n{''.join(parts)}\\hline\n\\end{{tabular}}\n\n"
    before, after = _LATEX_AROUND.get(node.type, ("", ""))
    return before + "".join(parts) + after
