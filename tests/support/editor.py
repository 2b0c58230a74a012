"""Looks at the window while the editor is open."""

import json
from pathlib import Path

import numpy as np
from support import layout
from support.desktop import clipboard
from support.pictures import difference

LEFT = layout.SIDEBAR_BESIDE_EDITOR + layout.EDITOR_WIDTH
WIDTH, HEIGHT = layout.WINDOW[0] - LEFT, layout.picture_size()[1]
ERROR_COLOUR = (244, 118, 108)
CHARACTER_WIDTH, TEXT_LEFT = 7, layout.SIDEBAR_BESIDE_EDITOR + 34


def picture_beside_editor(window):
    return window.picture()[:, -WIDTH:]


def expect_beside_editor(window, expected, tolerance=0):
    """`expected` must be the size of the area."""
    window.wait(
        lambda: difference(picture_beside_editor(window), expected) <= tolerance, "the expected picture"
    )


def underlined_columns(window):
    """The columns of the text, from 1, that have an error's underline."""
    text = window.pixels()[80:530, TEXT_LEFT : LEFT - 16]
    marked = np.flatnonzero((text == ERROR_COLOUR).all(axis=-1).any(axis=0))
    counts = np.bincount(marked // CHARACTER_WIDTH)
    return (np.flatnonzero(counts > 3) + 1).tolist()


def expect_in_console(window, *lines):
    def has_them():
        window.press("ctrl+shift+c")
        window.let_draw()
        return all(line in clipboard() for line in lines)

    window.wait(has_them, f"{lines} in the console")


def drafts():
    """The unsaved texts that would survive a crash, by the names of their files."""
    records = [json.loads(path.read_text()) for path in Path("state").rglob("unsaved/*.json")]
    return {
        Path(draft["path"]).name: draft["text"]
        for record in records
        for chain in record["chains"]
        for draft in chain.get("drafts", [])
    }


def expect_text(window, name, text):
    window.wait(lambda: drafts().get(name) == text, f"the text {text!r} in {name}")


def expect_file(window, name, content):
    window.wait(lambda: Path(name).exists() and Path(name).read_bytes() == content, f"{content!r} in {name}")
