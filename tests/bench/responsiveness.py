"""Times how quickly the window follows a slider, a save and a large input. It needs a display of its own.

Usage: responsiveness.py CLEAVE [FILTER...]. With filters, it only times saves of those. For a chain, give
CHAIN.toml=STAGE.cl, which names the file to save.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import scaling

DEADLINE_S = 60
DROP = Path(__file__).resolve().parents[1] / "support" / "drop.py"
# A pipeline, and the height of one of its sliders in the sidebar.
SLIDERS = [("field", 359), ("mine.cl", 134), ("gaussian", 134), ("median", 134), ("bilateral", 134)]
Process = subprocess.Popen[bytes]


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=DEADLINE_S, stdout=subprocess.DEVNULL)


def probed_pixel() -> bytes:
    """One near the right edge of the picture."""
    dump = subprocess.run(["xwd", "-silent", "-root"], check=True, stdout=subprocess.PIPE).stdout
    return dump[-4 * 1280 * 500 - 400 :][:3]


def seconds_until(condition: Callable[[], bool]) -> float:
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > DEADLINE_S:
            sys.exit("the window did not answer")
        time.sleep(0.02)
    return time.monotonic() - start


@contextmanager
def window(cleave: str, pipeline: str) -> Iterator[Process]:
    source = [] if pipeline == "field" else ["-i", "photo.png"]
    with subprocess.Popen([cleave, pipeline, *source, "--json"], stdout=subprocess.PIPE) as process:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--class", "cleave", "windowfocus")
            seconds_until(lambda: max(probed_pixel()) > 40)
            time.sleep(2)  # for the trials at the extremes
            yield process
        finally:
            process.terminate()


def time_slider(cleave: str, pipeline: str, y: int) -> None:
    with window(cleave, pipeline) as process:
        sweep = [*range(92, 314, 2), *range(314, 92, -2)]
        moves = [word for x in 2 * sweep for word in ("mousemove", x, y, "sleep", 0.02)]
        xdotool("mousemove", 92, y, "sleep", 0.2, "mousedown", 1, *moves, "mouseup", 1, "key", "ctrl+q")
        report = json.loads(process.communicate(timeout=DEADLINE_S)[0])
    redraw, frames = report["redraw_ms"], report["frames_to_show"]
    print(
        f"{pipeline:<10} redraws in {redraw['median']:5.1f} ms (p99 {redraw['p99']:5.1f});"
        f" a change shows in {frames['median']:.0f} frames (p99 {frames['p99']:.0f})"
    )


def time_reload(cleave: str, path: Path, old: str, new: str, pipeline: str = "") -> None:
    """`new` takes a number, which makes each save code that no cache holds."""
    text = path.read_text()
    times = []
    with window(cleave, pipeline or path.name):
        for save in range(7):
            before = probed_pixel()
            path.write_text(text.replace(old, new.format(0.3 + 0.4 * (save % 2) + time.time() % 1e5 / 1e7)))
            times.append(seconds_until(lambda before=before: probed_pixel() != before))  # type: ignore[misc]
            time.sleep(1)
    print(
        f"{pipeline or path.name:<10} reloads in {statistics.median(times):.2f} s (at most {max(times):.2f})"
    )


def time_filter(cleave: str, given: str) -> None:
    """Each save changes the last value that the file returns. The file starts as one that is not dark."""
    pipeline, _, saved = given.partition("=")
    shutil.copytree(Path(pipeline).parent, ".", dirs_exist_ok=True)
    path = Path(Path(saved or pipeline).name)
    start, _, rest = path.read_text().rpartition("return ")
    value, _, end = rest.partition(";")
    path.write_text(f"{start}return ({value}) * 0.1f + 0.875f;{end}")
    time_reload(cleave, path, "+ 0.875f", "+ {}f", Path(pipeline).name)


def time_loading(cleave: str, pipeline: str, path: str) -> None:
    with window(cleave, pipeline) as process:
        target = subprocess.check_output(["xdotool", "getwindowfocus"], text=True).strip()
        subprocess.run([sys.executable, DROP, target, path], check=True, timeout=DEADLINE_S)
        title = ["xdotool", "getwindowname", target]
        seconds = seconds_until(lambda: path in subprocess.check_output(title, text=True))
        time.sleep(4)  # for the upload and the first frames
        xdotool("key", "ctrl+q")
        slowest = json.loads(process.communicate(timeout=DEADLINE_S)[0])["slowest_redraw_ms"]
    print(f"{path:<10} is read in {seconds:.1f} s; the slowest redraw takes {slowest:.0f} ms")


def main() -> None:
    cleave = str(Path(sys.argv[1]).resolve())
    filters = [os.path.abspath(each) for each in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_STATE_HOME"] = folder
        for command in (
            "render field --set map=coolwarm -o photo.png",
            "new mine.cl",
            "new plain.cl --from buffers",
        ):
            subprocess.run([cleave, *command.split()], check=True, stderr=subprocess.DEVNULL)
        for each in filters:
            time_filter(cleave, each)
        if filters:
            return
        for pipeline, y in SLIDERS:
            time_slider(cleave, pipeline, y)
        time_reload(cleave, Path("mine.cl"), "* tint", "* tint * {}f")
        time_reload(cleave, Path("plain.cl"), "share);", "share) * {}f;")
        scaling.picture("jpg", 10)
        scaling.table(1000, 10)
        time_loading(cleave, "mine.cl", "in10.jpg")
        time_loading(cleave, "field", "in10.csv")


if __name__ == "__main__":
    main()
