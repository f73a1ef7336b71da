"""Users' words stay as they were written in every output, and harm none."""

import json
from pathlib import Path

import pytest

from symreg import Exercise, Model, Question, SymregError, fit
from symreg.cli import main
from symreg.errors import Span

SPELLINGS = {
    "Persian non-joiner": "می\u200cخواهم",
    "Sinhala joiner": "ශ්\u200dරී",
    "emoji joiner": "a👩\u200d🔬",
    "soft hyphen": "Wachs\xadtum",
    "direction mark": "שלום\u200f",
    "word joiner": "a\u2060b",
}
CONTROLS = ["\x1b", "\x9b", "\x08", "\u202e", "\u202b", "\u2067", "\ud800"]


def variant(words):
    return Exercise("y = x^2", title=words, text=words, questions=[Question("slope", words)]).variants()[0]


def outputs(words):
    fitted = fit("y ~ g", {"g": [words, "0"] * 2, "y": [1, 2, 4, 3]}, reference={"g": "0"})
    results = [fitted, fitted.summary(), fitted.groups("g"), fitted.predict()]
    shown = [text for result in results for text in (repr(result), result.markdown(), result.latex())]
    return [*shown, variant(words).worksheet(), variant(words).key(), str(SymregError(words, Span(words, 0, 1)))]


@pytest.mark.parametrize("words", SPELLINGS.values(), ids=SPELLINGS)
def test_format_characters_survive(words):
    assert [text for text in outputs(words) if words not in text or "\ufffd" in text] == []
    assert json.loads(variant(words).key("json"))["text"] == words


@pytest.mark.parametrize("control", CONTROLS, ids=ascii)
def test_what_could_drive_a_terminal_is_replaced(control):
    assert [text for text in outputs(f"a{control}b") if control in text] == []


@pytest.mark.parametrize("format", ["text", "github"])
def test_a_finding_keeps_the_joiner_in_its_path(format, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a\u200cb.md").write_text("$17 + 25 = 93$", encoding="utf-8")
    main(["check", ".", "--format", format])
    assert "a\u200cb.md" in capsys.readouterr().out


def test_a_joiner_takes_no_room_above_a_caret():
    assert Span("a\u200cb *", 4, 5).underlined().splitlines()[1] == "       ^"


def test_a_latex_page_declares_the_joiners_that_pdflatex_lacks():
    page = variant("Auf\u200clage\u200d").key("latex")
    assert "Auf\u200clage\u200d" in page
    assert page.index(r"\DeclareUnicodeCharacter{200D}{}") < page.index(r"\begin{document}")


def test_no_command_for_text_stands_in_maths():
    assert r"\text{(by the normal equations, if S\_xx \(>\) 0)}" in Model("y = a + b x").estimators()["b"].latex()
