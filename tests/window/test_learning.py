"""A teacher's own lesson in the window: its pictures, its numbers and a learner's progress."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from lessons.rig import chain_of
from support import layout
from support.pictures import save
from support.program import ROOT

CHAIN = """format = 1
sample = [{size}]
input = "grid"
[lesson]
text = "own.md"
[[stage]]
use = "own.cl"
"""
RAMP = "stage float ramp(Image in, int x, int y) { return 10.0f * x; }\n"
RED, GREEN = (255, 0, 0), (0, 255, 0)
PROGRESS = Path("state/cleave/progress")


@pytest.fixture
def open_lesson(open_window):
    def start(text="# Own\n", size="8, 1"):
        Path("own.toml").write_text(CHAIN.format(size=size))
        Path("own.cl").write_text(RAMP)
        Path("own.md").write_text(text)
        return open_window("own.toml", "--paused")

    return start


def extent(pixels, colour):
    """The width and the height of what has that colour."""
    found = (pixels[..., :3] == colour).all(axis=-1)
    return found.any(axis=0).sum(), found.any(axis=1).sum()


def beside_text(window):
    return window.pixels()[layout.MENU_HEIGHT : -layout.FOOTER_HEIGHT, layout.LESSON_WIDTH :, :3]


def milestones():
    records = [json.loads(file.read_text()) for file in PROGRESS.glob("*.json")]
    return {(Path(r["lesson"]).name, r["milestone"], r.get("text")) for r in records}


def test_a_picture_appears_when_it_is_saved_and_shrinks_to_fit(open_lesson):
    window = open_lesson("# Own\n\n![a tree](tree.png)\n")
    save("tree.png", np.full((50, 200, 3), RED, np.uint8))
    window.wait(lambda: extent(window.pixels(), RED) == (200, 50), "the picture at its own size")
    save("tree.png", np.full((500, 2000, 3), GREEN, np.uint8))
    window.wait(lambda: extent(window.pixels(), GREEN) == (488, 122), "the picture at the text's width")


def test_values_far_above_one_are_stretched(open_lesson):
    window = open_lesson(size="256, 64")
    ramp = np.arange(256).repeat(2)
    window.wait(lambda: np.abs(beside_text(window)[140, 124:636, 0] - ramp).max() <= 1, "a ramp of greys")


def test_a_small_array_opens_as_numbers_which_a_key_hides(open_lesson):
    window = open_lesson()

    def greatest_cell():
        """The result's row is the second, and only its greatest value has the full colour."""
        found = (beside_text(window)[215:270] == layout.ACCENT).all(axis=-1).any(axis=0)
        return {int(x - 12) // 58 for x in np.flatnonzero(found)[10:-10]}

    window.wait(lambda: greatest_cell() == {7}, "the greatest value in the last cell")
    Path("own.cl").write_text(RAMP.replace("10.0f * x", "x == 2 ? 70 : x"))
    window.wait(lambda: greatest_cell() == {2}, "the new kernel's numbers")
    window.press("u")
    window.wait(lambda: extent(beside_text(window), layout.ACCENT) == (0, 0), "the picture alone")


def test_progress_outlasts_the_window_until_it_is_reset(open_lesson):
    text = "## Predict\n"
    window = open_lesson(text)
    window.click("expect a tie")
    expected = {("own.toml", "opened", None), ("own.toml", "predicted", "a tie")}
    window.wait(lambda: milestones() == expected, "the records")
    window.quit()

    window = open_lesson(text)
    window.wait(lambda: window.is_lit("expect a tie"), "the earlier prediction")
    window.tap("reset progress")
    window.tap("forget all progress")
    window.wait(lambda: not milestones() and not window.is_lit("expect a tie"), "no progress")


def test_a_pass_in_the_terminal_shows_in_a_paused_window(cleave, open_window):
    window = open_window("ids", "--paused")

    def has_passed():
        red, green, _ = np.moveaxis(window.pixels()[690:712, 90:160, :3].astype(int), -1, 0)
        return (green - red > 40).any()

    window.wait(lambda: milestones() == {("ids", "opened", None)}, "the record")
    assert not has_passed()
    cleave.run("new", "mine.toml", "--from", "ids")
    cleave.run("check", "mine.toml", status=1)
    assert len(milestones()) == 1
    shutil.copy(ROOT / "assets/puzzles/01-ids/answer.cl", "mine.cl")
    cleave.run("check", "mine.toml")
    window.wait(has_passed, "the mark")


def test_the_arrows_lead_from_the_last_puzzle_to_the_first_lesson(cleave, open_window):
    last = cleave.json("list")["puzzles"][-1]["name"]
    window = open_window(last, "--paused")
    window.press("Right")
    window.wait(lambda: window.title().startswith("loop"), "the first lesson")
    window.wait(lambda: {name for name, *_ in milestones()} == {last, "loop"}, "both records")


def test_the_next_lesson_gets_its_own_test_card(open_window):
    window = open_window("barrier", "--paused")
    shown = window.pixels()
    window.press("Right")
    window.wait(lambda: (window.pixels() != shown).any(axis=-1).mean() > 0.3, "the first lesson")
    report = window.quit()
    assert (report["pipeline"], report["size"]) == ("loop", chain_of("loop")["sample"])
