"""The release's playlist plays every item, each as it was set up."""

import contextlib
import time

import numpy as np
from release import result
from support.desktop import tool
from support.pictures import difference
from Xlib import X
from Xlib.display import Display

DEFAULT_SECONDS = 30


def middle_of(window_id):
    """One pixel's colour, since capturing the whole screen would starve the show."""
    with contextlib.closing(Display()) as display:
        window = display.create_resource_object("window", window_id)
        size = window.get_geometry()
        data = window.get_image(size.width // 2, size.height // 2, 1, 1, X.ZPixmap, 0xFFFFFFFF).data
    # Xlib gives text where the bytes happen to be valid as such.
    return np.frombuffer(data.encode() if isinstance(data, str) else data, np.uint8)[2::-1]


def test_every_item_plays(open_window):
    options = ("--panel", "--size", "32x18", "--no-trial")
    window = open_window("--playlist", "show/evening.toml", *options, waits_for_drawing=False)
    screen = window.find("^cleave show$")
    tool("xdotool", "windowactivate", "--sync", screen)

    def expect(colour):
        window.wait(lambda: difference(middle_of(screen), colour) <= 1, f"a screen of {colour}")

    # They get their colours from `params`, `preset` and `variant`, and stay until a key is pressed.
    for colour in np.diag([192, 192, 192]):
        expect(colour)
        window.press("Right")
    # The fourth has only the list's own `seconds`, and so gives way to the last by itself.
    start = time.monotonic()
    expect(result("graded-card.png")[0, 0, :3])
    assert time.monotonic() - start < DEFAULT_SECONDS
    assert window.quit()["played"] == ["paint", "wall", "wall", "gain", "lut"]
