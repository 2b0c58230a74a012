"""Work that the release kept when it was killed is offered, and comes back with every edit."""

import json
import time
import tomllib
from pathlib import Path

from release import RELEASE, placed_here, result
from support import layout

UNSAVED = Path("state/cleave/unsaved")


def chains_in(record):
    return {chain["pipeline"]: chain["text"] for chain in json.loads(record.read_text())["chains"]}


def leave_behind(name):
    """Puts the record where the release did, and returns it."""
    [stored] = (RELEASE / "unsaved" / name).iterdir()
    UNSAVED.mkdir(parents=True)
    record = UNSAVED / stored.name
    record.write_text(placed_here(stored))
    # The chain was saved before the work was done, and the copies are too close in time to show that.
    time.sleep(0.05)
    record.touch()
    return record


def expect_enlarged(window, picture):
    (width, height), (rows, columns) = layout.picture_size(), picture.shape[:2]
    times = min(width // columns, height // rows)
    window.expect(picture[..., :3].repeat(times, 0).repeat(times, 1), tolerance=1)


def expect_saved(window, text):
    draft = Path("draft.toml")
    before = draft.read_text()
    window.press("ctrl+s")
    window.wait(lambda: draft.read_text() != before, "the save")
    assert tomllib.loads(draft.read_text()) == tomllib.loads(text)
    assert "# Brighter first" in draft.read_text() and "# a little" in draft.read_text()


def test_a_chain_comes_back_with_its_input_values_swing_bypass_new_stage_and_cuts(open_window):
    [text] = chains_in(leave_behind("one_chain")).values()
    window = open_window("--paused", "--no-trial", closes_banner=False)
    window.wait(window.has_banner, "the offer")
    window.tap("restore")
    expect_enlarged(window, result("one-chain.png"))
    expect_saved(window, text)


def test_a_built_in_pipeline_a_lone_kernel_and_a_chain_come_back_from_one_record(open_window):
    record = leave_behind("three_chains")
    edits = chains_in(record)
    window = open_window("draft.toml", "-i", "photo.png", "--paused", "--no-trial", closes_banner=False)
    window.wait(window.has_banner, "the offer")
    window.tap("restore all")
    window.wait(lambda: not record.exists(), "all three to be taken")
    # Such a record cannot tell whether the chain's file has changed since, so the window asks.
    window.wait(window.has_banner, "the question")
    window.tap("keep mine")
    expect_enlarged(window, result("three-chains.png"))
    expect_saved(window, edits.pop(str(Path.cwd() / "draft.toml")))
    window.quit()

    # The other two are still unsaved, so what the window held of them is in its own record.
    [kept] = UNSAVED.glob("*.json")
    assert {name: tomllib.loads(text) for name, text in chains_in(kept).items()} == {
        name: tomllib.loads(text) for name, text in edits.items()
    }
