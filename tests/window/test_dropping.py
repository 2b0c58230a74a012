"""Files dropped on the window."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.pictures import noise_bytes, save
from support.program import ROOT

WIDTH, HEIGHT = layout.picture_size()
PHOTO = noise_bytes(HEIGHT, WIDTH, 3)


@pytest.fixture
def window(open_window):
    opened = open_window(save("photo.png", PHOTO), "--paused")
    opened.expect(PHOTO)
    return opened


def test_a_kernel_takes_the_picture_and_a_picture_keeps_the_kernel(window):
    window.drop("invert.cl")
    window.expect(255 - PHOTO)
    window.drop(save("100% é.png", PHOTO // 2))
    window.expect(255 - PHOTO // 2)
    assert "100% é.png" in window.title()


@pytest.mark.slow
def test_a_colour_table_joins_the_chain(window):
    Path("half.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n")
    window.drop("half.cube")
    window.expect(PHOTO / 2, tolerance=0.51)


@pytest.mark.slow
def test_the_window_answers_while_a_file_is_read(window):
    os.mkfifo("slow")
    window.drop("slow")
    window.drop("invert.cl")
    window.expect(255 - PHOTO)
    Path("slow").write_bytes(Path(save("dark.png", np.zeros_like(PHOTO))).read_bytes())
    window.expect(np.full_like(PHOTO, 255))


@pytest.mark.slow
def test_a_bad_file_is_a_message_and_the_picture_stays(window):
    Path("cut.png").write_bytes(Path("photo.png").read_bytes()[:100])
    window.drop("cut.png")
    window.wait(lambda: "cut.png: it is truncated" in window.messages, "the message")
    window.press("Escape")
    window.expect(PHOTO)


def test_the_desktop_entry_shows_why_a_file_does_not_open(open_window):
    Path("empty.png").touch()
    [command] = re.findall(
        r"^Exec=cleave (.*)", (ROOT / "packaging/cleave.desktop").read_text(), re.MULTILINE
    )
    window = open_window(*command.replace("%f", "empty.png").split(), closes_banner=False)
    window.wait(lambda: window.has_banner() and "empty.png" in window.messages, "the message")
    assert window.quit()["pipeline"] == "field"
