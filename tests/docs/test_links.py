"""Checks that each relative link in the manual leads to a file, and to a heading if it names one."""

import re
from collections import Counter

import pytest
from support.program import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def without_code_blocks(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    """Names the headings as GitHub does. A repeated heading gets a number, as in `usage-1`."""
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def broken_links(page):
    prose = re.sub(r"(`+).+?\1", "", without_code_blocks(page))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_resolves(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `.cube` file\n\n```sh\n# comment\n```\n\n"
        "[a](#the-cube-file) [b](page.md#comment) [`c`](lost.md) [d](https://example.org) `e[0](f)`\n"
    )
    assert list(broken_links(page)) == ["page.md#comment", "lost.md"]


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
