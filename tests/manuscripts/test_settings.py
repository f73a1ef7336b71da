"""The [tool.symreg] table."""

import pytest

from symreg.errors import DataError
from symreg.manuscripts.settings import settings_for


@pytest.fixture
def configure(write):
    return lambda line, folder=".": write(f"[tool.symreg]\n{line}\n", f"{folder}/pyproject.toml")


def test_what_is_given_holds_in_every_section(configure, verdicts):
    configure('given = ["g(x) = 4 + 3x"]')
    assert verdicts("$g(5) = 19$\n# Next\n$g(5) = 21$", "part/a.md") == ["exact", "wrong"]


@pytest.mark.parametrize(("reach", "found"), [(50, []), (200, [(2, 7)])])
def test_reach_is_how_far_a_definition_holds(configure, faults, reach, found):
    configure(f"reach = {reach}")
    assert faults(f"$g(x) = 4 + 3x$ {'word ' * 25}\n$g(5) = 21$") == found


def test_the_nearest_table_is_used_alone(configure, write):
    configure("strict = true")
    configure("reach = 7", "part")
    write('[project]\ndependencies = ["symreg-algebra"]', "part/code/pyproject.toml")
    settings = settings_for(write("", "part/code/a.md"))
    assert (settings.reach, settings.strict) == (7, False)


@pytest.mark.parametrize(
    ("pattern", "is_excluded"),
    [("drafts", True), ("book/drafts/", True), ("*.md", True), ("**/a.md", True), ("draft", False), ("*.tex", False)],
)
def test_exclude_matches_a_path_a_folder_or_a_name(configure, write, pattern, is_excluded):
    configure(f'exclude = ["{pattern}"]')
    path = write("", "book/drafts/a.md")
    assert settings_for(path).excludes(path) is is_excluded


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("strikt = true", "no setting 'strikt'"),
        ('strict = "yes"', "true or false"),
        ("reach = true", "whole number"),
        ('exclude = "drafts"', "list of strings"),
        ("given = [1]", "list of strings"),
        ('given = ["g(x) = *"]', "tool.symreg.given"),
        ('macros = ["absent.sty"]', "absent.sty"),
        ("strict =", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_refused_by_name(configure, line, problem):
    with pytest.raises(DataError, match=f"pyproject.toml.*{problem}"):
        settings_for(configure(line).parent)
