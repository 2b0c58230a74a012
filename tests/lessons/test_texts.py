"""The lessons' Markdown says what their files do."""

import re
import textwrap

import pytest
from lessons.rig import FOLDERS, NAMES, PUZZLES, blocks_of, chain_of, text_of, variants_of
from support.program import ROOT

WARP = range(32)
every_lesson = pytest.mark.parametrize("name", NAMES)


def is_quoted_from(block, source):
    """Whole lines, but for their common indentation."""
    lines, count = source.splitlines(keepends=True), block.count("\n")
    runs = ("".join(lines[first : first + count]) for first in range(len(lines)))
    return any(textwrap.dedent(run) == block for run in runs)


def model_rows(name):
    lines = "".join(blocks_of(text_of(name), "model")).splitlines()
    return [tuple(part.strip() for part in line.split("|")) for line in lines if not line.startswith("#")]


def schedule_model():
    """Four work-items on one lane: each does both jobs, and then as a launch for each job."""

    def rows(order):
        return [(f"item {i}", "".join(job if item == i else "." for item, job in order)) for i in range(4)]

    return rows([(i, job) for i in range(4) for job in "ca"]) + rows(
        [(i, job) for job in "ca" for i in range(4)]
    )


def tree_model():
    return [(f"n = {n}", "".join("+" if i < n else "." for i in WARP)) for n in (32, 16, 8, 4, 2, 1)]


MODELS = {"three": schedule_model, "separable": tree_model}


@every_lesson
def test_it_asks_races_and_sets_an_exercise(name):
    text = text_of(name)
    opening, *sections = text.split("\n## ")
    headings = [section.split("\n")[0] for section in sections]
    assert opening.startswith("# ") and "?" in opening
    assert headings[:2] + headings[-2:] == ["Predict", "Race", "Read the result", "Exercise"]
    assert re.findall(r"^- `(.*?)`", sections[1], re.MULTILINE) == variants_of(name)
    assert f"cleave new my-{name}.toml --from {name}\n" in sections[-1]


@pytest.mark.parametrize("name", PUZZLES + NAMES)
def test_its_code_is_the_real_source_and_fits_the_pane(name):
    host = list((ROOT / "src" / "lessons" / "baselines").glob("*.cpp"))
    assert blocks_of(text_of(name), "c")
    for language, files in [("c", [FOLDERS[name] / f"{name}.cl"]), ("cpp", host)]:
        for block in blocks_of(text_of(name), language):
            assert any(is_quoted_from(block, file.read_text()) for file in files), block
            assert max(map(len, block.splitlines())) <= 60, block


@every_lesson
def test_its_diagrams_follow_from_their_model(name):
    assert model_rows(name) == MODELS.get(name, list)()
    assert all(len(label) <= 12 and len(cells) <= 32 for label, cells in model_rows(name))


@pytest.mark.parametrize("name", ["divergence", "order", "transpose"])
def test_it_says_what_a_cpu_cannot_show(name):
    assert "cannot show" in chain_of(name)["lesson"]["on_cpu"]


@pytest.mark.parametrize(("course", "names"), [("lessons", NAMES), ("puzzles", PUZZLES)])
def test_the_manual_links_to_each(course, names):
    links = re.findall(rf"\(\.\./assets/{course}/(.*?\.md)\)", (ROOT / "docs" / "lessons.md").read_text())
    assert list(dict.fromkeys(links)) == [f"{FOLDERS[name].name}/{name}.md" for name in names]
