"""Drives the real window as a user would. Every step waits for what it should bring about."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from support import layout
from support.desktop import capture, park_pointer, ping, tool, wait_for
from support.pictures import difference, save
from support.program import DEADLINE_S


def rendered(cleave, *arguments, size=None):
    """What `render` makes at that size, by default the picture area's, as RGB bytes."""
    width, height = size or layout.picture_size()
    return cleave.render(*arguments, "--size", f"{width}x{height}", to="expected.png")[..., :3]


class Window:
    def __init__(self, cleave, arguments, scale):
        self.scale = scale
        self.id = self.last_capture = None
        self.folder = Path(tempfile.mkdtemp(prefix="window-", dir=".")).resolve()
        with open(self.folder / "out", "w") as out, open(self.folder / "err", "w") as err:
            command = cleave.command(*arguments, "--json")
            self.process = subprocess.Popen(command, env=cleave.environment, stdout=out, stderr=err)

    @property
    def messages(self):
        return (self.folder / "err").read_text()

    def wait(self, condition, what):
        def while_running():
            assert self.process.poll() is None, f"status {self.process.returncode}: {self.messages}"
            return condition()

        return wait_for(while_running, f"{what}; the last capture is in {self.folder}")

    def find(self, title):
        """Waits for a window of this process whose title matches, and returns its id."""
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", title]
        return int(self.wait(lambda: tool(*search, check=False), f"a window called {title}").split()[0])

    def wait_until_open(self, closes_banner, waits_for_drawing):
        self.id = self.find("cleave$")
        if not waits_for_drawing:  # a show covers it
            return
        self.point_at("nothing")
        self.wait(lambda: self.pixels().any(), "the first drawing")
        tool("xdotool", "windowactivate", "--sync", self.id)
        if closes_banner and self.has_banner():  # a machine with an unused GPU shows a notice
            self.press("Escape")

    def pixels(self):
        def captured():
            self.last_capture = capture(self.id)
            return self.last_capture is not None

        self.wait(captured, "a capture")
        return self.last_capture

    def picture(self):
        return layout.picture_area(self.pixels(), self.scale)

    def drawer_has(self, colour):
        return (self.picture()[-layout.DRAWER_HEIGHT :] == colour).all(axis=-1).any()

    def title(self):
        return tool("xdotool", "getwindowname", self.id).decode()

    def expect(self, expected, tolerance=0):
        """Waits for the picture area to show `expected` in its middle."""

        def shown():
            area = self.picture()
            top, left = ((area.shape[axis] - expected.shape[axis]) // 2 for axis in (0, 1))
            return area[top : top + expected.shape[0], left : left + expected.shape[1]]

        self.wait(lambda: difference(shown(), expected) <= tolerance, "the expected picture")

    def expect_change(self, before):
        self.wait(lambda: difference(self.picture(), before) > 2, "the picture to change")

    def place_of(self, widget):
        return [self.scale * coordinate for coordinate in layout.WIDGETS[widget]]

    def point_at(self, widget, dx=0):
        x, y = self.place_of(widget)
        tool("xdotool", "mousemove", "--window", self.id, x + dx * self.scale, y)

    def is_lit(self, chip):
        """A chosen chip is blue, and all else is grey."""
        x, y = self.place_of(chip)
        red, _, blue = np.median(self.pixels()[y - 8 : y + 8, x - 10 : x + 10], axis=(0, 1))
        return blue - red > 60

    def click(self, chip):
        was_lit = self.is_lit(chip)
        self.point_at(chip)
        tool("xdotool", "click", 1)
        self.wait(lambda: self.is_lit(chip) != was_lit, f"the click on '{chip}'")
        self.point_at("nothing")  # or a tooltip may cover the picture

    def let_draw(self, frames=1):
        """Waits until the window has read all the input so far, and then drawn that many frames."""
        for _ in range(frames + 1):
            ping(self.id)

    @contextlib.contextmanager
    def stalled(self):
        """What is done inside reaches the window all at once, as it does after a slow frame."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        yield
        self.process.send_signal(signal.SIGCONT)

    def click_here(self):
        """The panel asks where the pointer is once a frame, so it must stay for one before and one after."""
        self.let_draw()
        tool("xdotool", "click", 1)
        self.let_draw()

    def tap(self, widget):
        """Clicks what does not light up."""
        self.point_at(widget)
        self.click_here()
        self.point_at("nothing")

    def open_field(self, widget):
        tool("xdotool", "keydown", "ctrl")
        self.tap(widget)
        tool("xdotool", "keyup", "ctrl")
        self.let_draw()

    def type_into(self, widget, text):
        self.open_field(widget)
        self.enter(text)

    def enter(self, text):
        self.let_draw(3)  # a question's field takes the keys two frames after it is asked
        tool("xdotool", "type", "--delay", 1, text)
        self.press("Return")

    def drop(self, path):
        tool(sys.executable, Path(__file__).with_name("drop.py"), self.id, path)

    def has_banner(self):
        return (self.picture()[16 * self.scale, 100:600] == layout.PANEL_COLOUR).all()

    def menu_top(self):
        """The upper border of the list of stages to add, if that is open."""
        is_line = (self.pixels()[: layout.WIDGETS["add stage"][1] - 20, 20:100] == layout.BORDER_COLOUR).all(
            axis=(1, 2)
        )
        rows = [y for y in np.flatnonzero(is_line) if y > 100]
        return rows[0] if rows else None

    def press(self, *keys):
        tool("xdotool", "key", *keys)

    def type(self, text):
        """Types at full speed. A line feed is Enter."""
        tool("xdotool", "type", "--delay", 1, "--", text.replace("\n", "\r"))

    def resize(self, width, height):
        park_pointer()
        tool("xdotool", "windowmove", self.id, 0, 0, "windowsize", self.id, width, height)
        self.wait(lambda: self.pixels().shape[:2] == (height, width), "the new size")

    def is_minimised(self):
        return b"Iconic" in tool("xprop", "-id", self.id, "WM_STATE")

    def minimise(self):
        tool("xdotool", "windowminimize", self.id)
        self.wait(self.is_minimised, "minimising")

    def restore(self):
        tool("xdotool", "windowactivate", "--sync", self.id)
        self.wait(lambda: not self.is_minimised(), "restoring")

    def quit(self):
        """The report printed at exit."""
        self.press("ctrl+q")
        assert self.process.wait(DEADLINE_S) == 0, self.messages
        return json.loads((self.folder / "out").read_text())

    def kill(self):
        if self.process.poll() is None and self.last_capture is not None:
            save(self.folder / "last.png", self.last_capture)
        self.process.kill()
        self.process.wait()
        tool("xdotool", "mouseup", 1)  # a test may end in mid-drag
        park_pointer()
