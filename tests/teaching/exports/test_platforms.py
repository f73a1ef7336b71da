"""Moodle XML and QTI 1.2, read back as each platform reads them."""

import base64
import html
import io
import re
import zipfile
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from symreg import Exercise, grade
from symreg.teaching.exports.canvas import canvas
from symreg.teaching.exports.markup import html_of, latex_of
from symreg.teaching.exports.moodle import moodle
from symreg.teaching.grading.key import Key, Slip, Value

WORDS = r"<b>1 & 2</b> ]]> $$5$$ \(x\) {1:NM:=2} {#1} ~ @@PLUGINFILE@@"
QUEUE = f"""
title = "A/B <test>"
text = '{WORDS}'
model = "y = b0 + b1 x + b2 x^2"
units = {{ y = "minutes", x = "hours" }}
coefficients = {{ b0 = {{ from = 11, to = 19 }}, b1 = {{ from = 1.11, to = 2.99 }}, b2 = 0.083 }}
inputs = {{ x = {{ from = 3, to = 9 }} }}
questions = [{{ ask = "fitted_value" }}, {{ ask = "slope", choices = true }}, {{ ask = "slope", formula = true }}]
"""
FIELD = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE_V|NM):(.*?)\}")


@pytest.fixture(scope="module")
def variants():
    return Exercise.from_toml(QUEUE).variants(3)


def questions(variants, kind, **options):
    return ElementTree.fromstring(moodle([variants], "Exam", **options)).findall(f"question[@type='{kind}']")


def package(variants, **options):
    """The quizzes that the manifest lists, and the archive."""
    archive = zipfile.ZipFile(io.BytesIO(canvas([variants], "Exam", **options)))
    listed = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}resource")
    assert {each.get("href") for each in listed} == set(archive.namelist()) - {"imsmanifest.xml"}
    quizzes = [each.get("href") for each in listed if each.get("type") == "imsqti_xmlv1p2"]
    return [ElementTree.fromstring(archive.read(name)) for name in quizzes], archive


def alternatives(field):
    """Whether each is right, its ends and its feedback."""
    for each in field.split("~"):
        mark, middle, margin, feedback = re.fullmatch(r"(=|%0%)([-.\d]+):([.\d]+)(?:#(.*))?", each).groups()
        yield mark == "=", Fraction(middle) - Fraction(margin), Fraction(middle) + Fraction(margin), feedback


def moodle_ranges(variant):
    field = FIELD.search(questions([variant], "cloze")[0].findtext("questiontext/text"))[3]
    return [(low, high) for is_right, low, high, _ in alternatives(field) if is_right]


def canvas_ranges(variant):
    [quiz], _ = package([variant])
    rules = quiz.find(".//item").findall(".//respcondition[setvar]")
    return [(Fraction(rule.findtext(".//vargte")), Fraction(rule.findtext(".//varlte"))) for rule in rules]


def with_key(variant, key):
    problem = replace(variant.problems[0])
    vars(problem)["key"] = key
    return replace(variant, problems=(problem,))


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.mark.parametrize("accepted", [moodle_ranges, canvas_ranges])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_platform_takes_no_wrong_number_between_two_right_ones(variants, accepted, sign):
    exact, mistaken, *carried = (sign * Fraction(own) for own in ("3.65596", "3.6581", "3.6249", "3.645", "3.71"))
    slip = Slip("other_value", "No.", (mistaken,))
    key = Key("number", "3.65596", (Value(exact, tuple(carried)),), mistakes=(slip,))
    ranges = accepted(with_key(variants[0], key))
    for text in [*(f"{n / 100:.2f}" for n in range(358, 375)), "3.656", "3.6560", "3.625", "3.658", "3.6581"]:
        typed = "-" * (sign < 0) + text
        assert any(low <= Fraction(typed) <= high for low, high in ranges) == grade(typed, key).correct, typed


@pytest.mark.parametrize("accepted", [moodle_ranges, canvas_ranges])
def test_a_narrow_interval_is_asked_for_in_digits_that_keep_its_width(variants, accepted):
    limits = Value(Fraction("1002.2324"), (Fraction("998.88"),)), Value(Fraction("1004.4612"))
    variant = with_key(variants[0], Key("limits", "1002.23 to 1004.46", limits))
    ranges = accepted(variant)
    typed = ["998.88", "1000", "1001", "1002.2", "1002.23"]
    assert [own for own in typed if any(low <= Fraction(own) <= high for low, high in ranges)] == typed[3:]
    assert b"at least 5 significant digits" in moodle([[variant]], "Exam")


@pytest.mark.parametrize("accepted", [moodle_ranges, canvas_ranges])
def test_a_range_ends_where_grade_stops_accepting(variants, accepted):
    for variant in variants:
        low, high = min(ranges := accepted(variant))[0], max(high for _, high in ranges)
        for step in (Fraction(1, 10), Fraction(1, 100), Fraction(1, 1000)):
            beyond = [low // step * step - step * (low % step == 0), high // step * step + step]
            assert not any(variant.problems[0].grade(f"{float(each)} minutes") for each in beyond)
        assert all(
            variant.problems[0].grade(f"{float(end):#.{max(3, len(str(float(end))) - 1)}g} minutes")
            for end in (low, high)
        )


def test_a_moodle_variant_is_one_question_and_a_formula_is_an_essay(variants):
    assert [
        [field[1] for field in FIELD.findall(each.findtext("questiontext/text"))]
        for each in questions(variants, "cloze")
    ] == [["NUMERICAL", "MULTICHOICE_V"]] * 3
    assert ["Answer:" in each.findtext("graderinfo/text") for each in questions(variants, "essay")] == [True] * 3
    assert [each.findtext("category/text") for each in questions(variants, "category")] == [
        "$course$/top/Exam/1 A//B <test> (points: 2)",
        "$course$/top/Exam/1.3 A//B <test> (points: 1)",
    ]


def test_moodle_names_a_mistake_and_gives_it_no_mark():
    [variant] = Exercise.from_toml(
        'model = "y = 1 + 2x + 3x^2"\ninputs = {x = 4}\nquestions = [{ask = "fitted_value"}]'
    ).variants()
    field = FIELD.search(questions([variant], "cloze")[0].findtext("questiontext/text"))[3]
    fitting = [
        (right, feedback) for right, low, high, feedback in alternatives(field) if low <= 1 + 2 * 4 + 3 * 4 <= high
    ]
    assert [(right, shown(html.unescape(feedback))) for right, feedback in fitting] == [
        (False, variant.problems[0].grade("21").feedback)
    ]


def test_canvas_draws_one_variant_of_each_question(variants):
    [quiz], _ = package(variants)
    groups = quiz.findall("assessment/section/section")
    assert [(each.findtext(".//selection_number"), len(each.findall("item"))) for each in groups] == [("1", 3)] * 3
    kinds = [each.findtext(".//fieldentry") for each in groups]
    assert kinds == ["numerical_question", "multiple_choice_question", "essay_question"]
    assert len({item.get("ident") for item in quiz.iter("item")}) == 9
    assert [len(item.findall(".//vargte")) for item in groups[0].iter("item")] == [1] * 3  # it would pay for a mistake
    right = [item.findtext(".//respcondition[setvar]//varequal") for item in groups[1].iter("item")]
    assert right == [variant.problems[1].letter for variant in variants]


def test_together_keeps_each_variant_whole(variants):
    quizzes, _ = package(variants, together=True)
    assert [[item.get("title")[-1] for item in quiz.iter("item")] for quiz in quizzes] == [[n] * 3 for n in "123"]
    names = {each.findtext("category/text") for each in questions(variants, "category", together=True)}
    assert names == {f"$course$/top/Exam/Variant 0{n}" for n in "123"}


def test_canvas_asks_for_a_small_number_in_units_that_survive_four_places():
    source = 'model = "y = 0.0000617 x"\ninputs = {x = 2}\nquestions = [{ask = "fitted_value"}]'
    [variant] = Exercise.from_toml(source).variants()
    assert canvas_ranges(variant) == [(Fraction("0.0123"), Fraction("0.01234"))]
    assert "in units of 0.01," in package([variant])[0][0].findtext(".//mattext")


def test_the_authors_words_stay_words(variants):
    cloze = questions(variants, "cloze")[0].findtext("questiontext/text")
    for markup in (cloze, package(variants)[0][0].findtext(".//mattext")):
        assert WORDS in shown(markup)
        assert not re.search(r"<b>|\$\$5|\\\(x\\\) \{", markup)
    assert "{#1}" not in cloze
    assert "{1:NM" not in cloze


def test_plots_and_data_files_are_embedded(variants, monkeypatch):
    from symreg.teaching.exercises.blocks import DataFile, Plot

    blocks = DataFile(("x", "y"), (("1", "2"),)), Plot("p", "A & B", "x", "y", ((1, 2), (3, 5)))
    monkeypatch.setattr(type(variants[0]), "opening", blocks, raising=False)
    text = questions(variants, "cloze")[0].find("questiontext")
    in_moodle = [
        base64.b64decode(text.findtext(f"file[@name='{name}']"))
        for name in re.findall('@@/(.*?)"', text.findtext("text"))
    ]
    [quiz], archive = package(variants)
    in_canvas = [archive.read(name) for name in re.findall('(?:href|src)="(.*?)"', quiz.findtext(".//mattext"))]
    for data, drawing in (in_moodle, in_canvas):
        assert data == b"x,y\n1,2\n"
        assert len(ElementTree.fromstring(drawing).findall("{*}circle")) == 2


def test_a_line_is_asked_for_as_its_intercept_and_slope():
    source = 'model = "y ~ x"\ndata = {x = [1, 2, 3], y = [1, 2, 2]}\nquestions = [{ask = "line", points = 3}]'
    variants = Exercise.from_toml(source).variants()  # the line is 2/3 + x/2
    fields = FIELD.findall(questions(variants, "cloze")[0].findtext("questiontext/text"))
    for (_, _, field), typed in zip(fields, ("0.667", "0.5"), strict=True):
        assert any(is_right and low <= Fraction(typed) <= high for is_right, low, high, _ in alternatives(field))
    [quiz], _ = package(variants)
    assert [each.text for each in quiz.iter("fieldentry")] == ["numerical_question", "1.5"] * 2


def test_a_percent_sign_in_maths_hides_nothing():
    assert latex_of(r"$5% + \% #1$ each") == r"$5\% + \% \#1$ each"
    assert html_of("$5%$", is_inline=True) == r"\(5\%\)"


def test_a_list_keeps_its_numbers_in_latex():
    assert re.findall(r"\\item\[(.*?)\]", latex_of("3. a\n4. a")) == ["3.", "4."]


def test_maths_within_the_words_of_maths_does_not_close_it():
    assert html_of(r"$a \text{ if \(b\)} \\(c)$", is_inline=True) == r"\(a \text{ if $b$} \\(c)\)"
