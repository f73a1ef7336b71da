"""What is left for a reader to see, once bullets, quote marks, inline code and overlays have been followed."""

import pytest

from symreg.manuscripts.formats.documents import passages
from symreg.manuscripts.formats.regions import Part


@pytest.fixture
def scan(write):
    def scan(text, name="a.md"):
        [passage] = passages(write(text, name), {})
        assert len(passage.scan.visible) == len(text)
        return passage.scan

    return scan


def formulas(scan):
    maths = (region for region in scan.regions if region.part in (Part.INLINE, Part.DISPLAY))
    return [" ".join(scan.visible[region.start : region.end].split()) for region in maths]


@pytest.mark.parametrize("line", ["> -5", "- 5", "+ 5", "* 5", "=\n    20", "\n    + 5", "1. + 5", ": 5"])
@pytest.mark.parametrize(("opener", "closer"), [("$$", "$$"), (r"\[", r"\]")])
@pytest.mark.parametrize("prefix", ["", "> "])
def test_a_line_of_a_display_starts_no_block(scan, line, opener, closer, prefix):
    lines = f"{opener}\n12\n{line}\n{closer}".split("\n")
    assert formulas(scan("\n".join(prefix + each for each in lines))) == [" ".join(["12", *line.split()])]


@pytest.mark.parametrize("sign", ">+-*")
def test_a_sign_that_starts_a_line_of_an_inline_formula_stays(scan, sign):
    assert formulas(scan(f"So $12\n{sign} 5$ here.")) == [f"12 {sign} 5"]


def test_a_sum_that_is_wrapped_before_a_sign_keeps_it(scan):
    assert scan("It is 5 + 12\n- 3 + 1 = 15.").visible == "It is 5 + 12\n- 3 + 1 = 15."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "* one\n* two"),
        ("a.md", "- one\n  + two"),
        ("a.md", "> - one\n>\n> > two"),
        ("a.md", "::: note\n- one\n- two\n:::"),
        ("a.rst", "- one\n- two"),
        ("a.rst", "* one\n\n  + two"),
    ],
)
def test_bullets_and_quote_marks_are_blank(scan, name, text):
    assert scan(text, name).visible.split() == ["one", "two"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.Rmd", "`r mean(d$x)`"),
        ("a.qmd", "`{python} x`"),
        ("a.md", "{eval}`x`"),
        ("a.Rnw", r"\Sexpr{mean(d$x)}"),
    ],
)
def test_inline_code_leaves_a_mark_for_its_value(scan, verdicts, name, code):
    assert scan(f"It is {code} here.", name).visible == f"It is {chr(0xFFFC).ljust(len(code))} here."
    for formula in ("12 + @ = 20", "12 + 3 @ = 20", "12 + 3 = @", "@ + 12 + 3 = 20", "12 + 3 = 1@"):
        assert set(verdicts(f"${formula.replace('@', code)}$", name)) <= {"unchecked"}


def test_code_that_is_only_shown_leaves_no_mark(scan):
    assert scan("Write `` `r x` `` or `mean(x)`.").visible.split() == ["Write", "or", "."]


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a.md", "- one\n- two", 0),
        ("a.md", "1. one\n2. two", 2),
        ("a.tex", r"\begin{itemize}\item one \item two\end{itemize}", 0),
        ("a.tex", r"\begin{itemize}\item[a)] one \item[b)] two\end{itemize}", 2),
        ("a.tex", r"\begin{enumerate}\item \begin{itemize}\item one\end{itemize}\item two\end{enumerate}", 2),
        ("a.tex", r"\item one \item two", 2),
    ],
)
def test_only_items_with_a_number_or_a_letter_stand_apart(scan, name, text, count):
    assert [region.part for region in scan(text, name).regions] == [Part.ITEM] * count


@pytest.mark.parametrize(
    "formula",
    [
        r"12 + 13 = \alert<2>{@}",
        r"12 + 13 \pause = @",
        r"12 + 13 \uncover<2->{= @}",
        r"12 + 13 \onslide<+-> = @",
        r"12 + 13 = \textcolor<2>{red}{@}",
        r"5^\alert{2} = \only<3->{@}",
    ],
)
def test_a_slide_is_read_as_it_ends(verdicts, formula):
    assert [verdicts(f"$${formula.replace('@', n)}$$", "a.tex") for n in ("25", "52")] == [["exact"], ["wrong"]]


@pytest.mark.parametrize("result", [r"\only<1>{20}\only<2>{25}", r"\alt<2>{25}{20}", r"2\invisible<1>{5}"])
def test_what_only_some_slides_show_is_not_read(verdicts, result):
    assert set(verdicts(f"$$12 + 13 = {result}$$", "a.tex")) <= {"unchecked"}


@pytest.mark.parametrize(
    ("options", "code", "found"),
    [
        ("results='asis'", r"cat('It\'s $$ 3 \\times 4 = 13 $$')", [(2, 27)]),
        (
            'echo=F, results = "asis"',
            'cat("\n' + r"\\begin{align} a &= 3 \\\\ 2 + 2 &= 5 \\end{align}" + '\n")',
            [(3, 35)],
        ),
        ("results='asis'", r"cat('$$ 3 \\times 4 = 1', digit, '$$')", []),
        ("echo=F", r"cat('$$ 3 \\times 4 = 13 $$')", []),
    ],
)
def test_a_string_that_a_chunk_prints_as_it_is_belongs_to_the_text(faults, options, code, found):
    assert faults(f"```{{r, {options}}}\n{code}\n```\n", "a.Rmd") == found


def test_tildes_that_indent_a_row_of_a_display_open_no_fence(faults):
    assert faults("$$\na = b \\\\\n~~~\\text{if } c\n$$\n\nSo $12 + 13 = 26$.\n") == [(6, 13)]
