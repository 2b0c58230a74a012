"""Times how quickly the editor answers a key, and what it costs at rest. It needs a display of its own.

Usage: editing.py CLEAVE
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scaling
from responsiveness import DEADLINE_S, window, xdotool
from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

# These areas of the screen are x, y, width and height.
FIRST_LINES, MARGIN, PICTURE = (314, 76, 500, 36), (282, 76, 8, 36), (1100, 340, 8, 8)
Area = tuple[int, int, int, int]


class Screen:
    """Presses keys and reads pixels without starting a program, which would take longer than a redraw."""

    def __init__(self) -> None:
        self.display = Display()

    def pixels(self, area: Area) -> bytes:
        return bytes(self.display.screen().root.get_image(*area, X.ZPixmap, 0xFFFFFF).data)

    def press(self, key: str) -> None:
        for event in (X.KeyPress, X.KeyRelease):
            fake_input(self.display, event, self.display.keysym_to_keycode(XK.string_to_keysym(key)))
        self.display.sync()

    def ms_until_change(self, area: Area, *keys: str) -> float:
        before = self.pixels(area)
        for key in keys:
            self.press(key)
        start = time.monotonic()
        while self.pixels(area) == before:
            if time.monotonic() - start > DEADLINE_S:
                sys.exit("the window did not answer")
            time.sleep(0.002)
        return 1000 * (time.monotonic() - start)


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms (at most {max(times):.0f})"


def write_filter(path: Path, helpers: int) -> None:
    """Its first line ends with the gain, and each helper adds ten lines."""
    body = "".join(f"    v = v * 0.{i + 1}f + sin(v + {i}.0f);\n" for i in range(6))
    padding = "".join(
        f"// Helper {i}.\nfloat helper{i}(float v) {{\n{body}    return v;\n}}\n" for i in range(helpers)
    )
    starter = Path("mine.cl").read_text().replace("* tint", "* tint * GAIN")
    path.write_text(f"#define GAIN 0.10{time.time_ns() % 9973:04}f * 9\n{padding}{starter}")


def idle_percent(pid: int) -> float:
    def seconds() -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = seconds()
    time.sleep(10)
    return 10 * (seconds() - before)


def time_editing(cleave: str, helpers: int) -> None:
    path, screen = Path(f"filter{helpers}.cl"), Screen()
    write_filter(path, helpers)
    with window(cleave, path.name) as process:
        xdotool("key", "space", "ctrl+k", "End", "sleep", 6)
        idle = idle_percent(process.pid)
        pictures, errors, characters = [], [], []
        for digit in "8765432":
            pictures.append(screen.ms_until_change(PICTURE, "BackSpace", digit))
            time.sleep(3)
        xdotool("key", "Return", "sleep", 3)
        # Each mistake is new, because the parser remembers the texts that it has seen.
        for letter in "jkqvwyz":
            errors.append(screen.ms_until_change(MARGIN, letter))
            xdotool("key", "BackSpace", "sleep", 1)
        # Each burst of typing starts just after the build that the burst before it has caused.
        xdotool("type", "//")
        for _ in range(8):
            time.sleep(0.4)
            for letter in "build":
                characters.append(screen.ms_until_change(FIRST_LINES, letter))
                time.sleep(0.08)
        xdotool("key", "ctrl+q")
        redraw = json.loads(process.communicate(timeout=DEADLINE_S)[0])["redraw_ms"]
    print(f"{len(path.read_text().splitlines())} lines: the picture follows in {spread(pictures)}")
    print(f"  an error is marked in {spread(errors)}")
    print(f"  during builds, a character shows in {spread(characters)}")
    print(f"  and redraws take {redraw['median']:.1f} ms (p99 {redraw['p99']:.1f})")
    print(f"  paused, it takes {idle:.1f}% of a core")


def time_opening(cleave: str, path: str) -> None:
    start = time.monotonic()
    with subprocess.Popen([cleave, path]) as process:
        times = []
        for title in ("cleave", path):
            search = ["xdotool", "search", "--onlyvisible", "--name", title]
            while (
                subprocess.run(search, stdout=subprocess.DEVNULL).returncode != 0 and process.poll() is None
            ):
                time.sleep(0.02)
            times.append(time.monotonic() - start)
        process.terminate()
    print(f"{path}: the window opens in {times[0]:.1f} s, and has the file in {times[1]:.1f} s")


def main() -> None:
    cleave = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for command in ("render field --set map=coolwarm -o photo.png", "new mine.cl"):
            subprocess.run([cleave, *command.split()], check=True, stderr=subprocess.DEVNULL)
        for helpers in (0, 498):
            os.environ["XDG_STATE_HOME"] = f"{folder}/{helpers}"
            time_editing(cleave, helpers)
        scaling.picture("jpg", 10)
        scaling.table(1000, 10)
        for path in ("in10.jpg", "in10.csv"):
            time_opening(cleave, path)


if __name__ == "__main__":
    main()
