"""Keys that arrive together, after a slow frame, go to a field or to the shortcuts in their order."""

from pathlib import Path

import pytest
from support.desktop import tool
from support.window import rendered


@pytest.mark.slow
@pytest.mark.parametrize(
    ("closing_key", "kept"),
    [("Return", ["--set", "radius=3"]), ("KP_Enter", ["--set", "radius=3"]), ("Escape", [])],
)
def test_a_key_after_a_field_has_closed_is_a_shortcut(cleave, open_window, closing_key, kept):
    window = open_window("--paused")
    window.open_field("radius slider")
    with window.stalled():
        tool("xdotool", "key", "3", closing_key, "2")
    window.wait(lambda: window.is_lit("cubic"), "the second stage")
    window.press("4")
    window.expect(rendered(cleave, "field", *kept))


def test_a_name_typed_ahead_of_its_question_works_no_shortcut(open_window):
    window = open_window("--paused")
    with window.stalled():
        tool("xdotool", "key", "ctrl+s", "2")
    window.enter("mine.toml")
    window.wait(Path("mine.toml").exists, "the chain")
    assert window.is_lit("average")
