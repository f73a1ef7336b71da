"""Every link between the pages of the manual leads somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("derivations/**/*.md")]


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall("(?m)^#+ (.*)", prose(page))}


def test_links_name_files_and_headings_that_exist():
    links = [(page, *found) for page in PAGES for found in re.findall(r"\]\(([\w./-]*)(?:#([^)]*))?\)", prose(page))]
    targets = [(page.name, page.parent / file if file else page, anchor) for page, file, anchor in links]
    assert len(targets) > 100
    assert [own for own in targets if not own[1].exists() or (own[2] and own[2] not in anchors(own[1]))] == []
