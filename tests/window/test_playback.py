"""Video in the window, and exporting from it."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import video
from support.desktop import ask_to_close, tool
from support.pictures import assert_close, load, noise_bytes, save
from support.program import DEADLINE_S

FRAMES = 20


@pytest.fixture
def clip(cleave):
    """Lossless, at 10 frames a second. Frame k is grey at level 10 k."""
    frames = np.repeat(10 * np.arange(FRAMES, dtype=np.uint8), 48 * 64 * 3).tobytes()
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "64x48", "-r", "10", "-i", "-"]
    subprocess.run(["ffmpeg", "-v", "error", *raw, "-c:v", "ffv1", "clip.mkv"], input=frames, check=True)
    return "clip.mkv"


def probe(window):
    """Part of a row of the picture, clear of the icon that shows while kernels build."""
    return window.picture()[150, 400:500]


def level(window):
    return int(probe(window)[0, 1])


def export(window, name):
    before = window.pixels()[270:290, 600:1000]
    window.press("ctrl+e")
    window.wait(lambda: (window.pixels()[270:290, 600:1000] != before).any(), "the question")
    window.enter(name)


@pytest.mark.slow
def test_a_video_plays_and_loops(open_window, clip):
    window = open_window(clip)
    window.wait(lambda: level(window) >= 120, "the second half")
    window.wait(lambda: level(window) <= 60, "the start again")


def test_seeking_while_paused_and_exporting_that_frame(open_window, clip):
    window = open_window("invert.cl", "-i", clip, "--paused")
    window.wait(lambda: level(window) == 255, "frame 0")
    for key, frame in [("period", 1), ("period", 2), ("comma", 1), ("comma", 0), ("comma", FRAMES - 1)]:
        window.press(key)
        window.wait(lambda frame=frame: level(window) == 255 - 10 * frame, f"frame {frame}")
    window.type_into("timeline", "7")
    window.wait(lambda: level(window) == 185, "frame 7")
    export(window, "still.png")
    window.wait(Path("still.png").exists, "the still")
    assert_close(load("still.png")[..., :3], np.full((48, 64, 3), 185))


@pytest.mark.slow
def test_a_clip_has_every_frame(open_window, clip):
    window = open_window("invert.cl", "-i", clip, "--paused")
    window.wait(lambda: level(window) == 255, "frame 0")
    export(window, "%02d.png")
    window.wait(Path(f"{FRAMES - 1}.png").exists, "the last frame")
    assert [load(f"{k:02}.png")[0, 0, 0] for k in range(FRAMES)] == [255 - 10 * k for k in range(FRAMES)]


def export_and_quit(window, name, quit_):
    """The window hears of both at once, so the export cannot have finished."""
    window.wait(lambda: level(window) == 0, "frame 0")
    before = window.pixels()[270:290, 600:1000]
    window.press("ctrl+e")
    window.wait(lambda: (window.pixels()[270:290, 600:1000] != before).any(), "the question")
    window.let_draw(3)
    tool("xdotool", "type", "--delay", 1, name)
    window.let_draw()
    with window.stalled():
        window.press("Return")
        quit_()


@pytest.mark.slow
@pytest.mark.parametrize("route", ["key", "title bar"])
def test_quitting_finishes_an_export(open_window, clip, route):
    window = open_window(clip, "--paused")
    export_and_quit(
        window, "out.mp4", lambda: window.press("ctrl+q") if route == "key" else ask_to_close(window.id)
    )
    assert window.process.wait(DEADLINE_S) == 0, window.messages
    assert video.probe("out.mp4")["streams"][0]["nb_read_frames"] == str(FRAMES)


@pytest.mark.slow
def test_an_export_that_fails_keeps_the_window_open(open_window, clip):
    window = open_window(clip, "--paused")
    export_and_quit(window, "nowhere/out.mp4", lambda: window.press("ctrl+q"))
    window.wait(window.has_banner, "the banner")
    window.wait(lambda: "cannot write nowhere/out.mp4" in window.messages, "the message")
    window.let_draw(3)
    window.quit()


@pytest.mark.slow
def test_enter_does_not_replace_numbered_files(open_window, clip):
    save("07.png", noise_bytes(4, 4, 3))
    window = open_window(clip, "--paused")
    window.wait(lambda: level(window) == 0, "frame 0")
    export(window, "%02d.png")
    window.press("Escape")
    export(window, "after.png")
    window.wait(Path("after.png").exists, "a later export")
    assert not Path("00.png").exists()


@pytest.mark.slow
def test_a_failed_export_is_a_message_and_can_be_tried_again(open_window):
    window = open_window(save("photo.png", noise_bytes(48, 64, 3)), "--paused")
    window.wait(lambda: probe(window).std() > 20, "the picture")
    export(window, "nowhere/x.png")
    window.wait(lambda: "cannot write nowhere/x.png" in window.messages, "the message")
    Path("nowhere").mkdir()
    export(window, "")  # the name is still there
    window.wait(Path("nowhere/x.png").exists, "the second try")


@pytest.mark.slow
def test_a_tilde_in_an_exports_name_is_the_home_folder(cleave, open_window):
    home = Path("home").resolve()
    home.mkdir()
    photo = save("photo.png", noise_bytes(48, 64, 3))
    window = open_window(photo, "--paused", program=cleave.with_env(HOME=str(home)))
    window.wait(lambda: probe(window).std() > 20, "the picture")
    export(window, "~/x.png")
    window.wait((home / "x.png").exists, "the still")


def test_a_camera_is_live(open_window):
    window = open_window("--camera", "test")
    window.wait(lambda: window.picture()[200:400].std() > 40, "the picture")
    window.expect_change(window.picture())
