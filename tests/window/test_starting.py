"""The ways to begin: the menus, the file browser, the gallery, and files that are slow to read."""

import os
from pathlib import Path

import numpy as np
from support import editor, layout
from support.pictures import noise_bytes, save
from support.program import DEADLINE_S

PHOTO = noise_bytes(*layout.picture_size()[::-1], 3) // 3


def test_the_browser_walks_folders_and_the_menu_remembers_the_file(open_window):
    Path("my pictures").mkdir()
    save("my pictures/a.png", 2 * PHOTO)
    save("my pictures/b 100%s.png", PHOTO)
    window = open_window()
    window.press("ctrl+o")
    window.type("missing.png\n")
    window.press("ctrl+a")
    window.type("PICT\n")
    window.press("Down", "Return")
    window.expect(PHOTO)
    window.press("ctrl+o")
    window.type(f"{Path.cwd()}/inv\t\n")
    window.expect(255 - PHOTO)
    window.quit()

    # The rows are New, Open, the camera, and then the latest files.
    window = open_window()
    window.press("F10", *4 * ["Down"], "Return")
    window.expect(PHOTO)
    window.tap("file menu")
    window.tap("second recent file")
    window.expect(255 - PHOTO)


def test_the_menu_opens_a_camera(open_window):
    window = open_window()
    window.press("F10", "Down", "Down", "Return")
    window.wait(lambda: "image - camera test" in window.title(), "the camera")
    window.expect_change(window.picture())


def test_the_gallery_opens_what_is_searched_for_and_adds_to_the_chain(cleave, open_window):
    save("photo.png", PHOTO)
    window = open_window("photo.png", "--paused")
    window.press("ctrl+n")
    window.type("sobel\n")
    window.expect(cleave.render("sobel", "-i", "photo.png", to="edges.png")[..., :3], tolerance=1)
    window.press("ctrl+n")
    window.type("dilate")
    window.press("shift+Return", "ctrl+s")
    window.enter("both")
    window.wait(Path("both.toml").exists, "the chain")
    assert Path("both.toml").read_text().split()[-1] == '"dilate"'


def test_a_new_filter_shows_a_picture_without_an_input_and_never_replaces_a_file(open_window):
    before = Path("gain.cl").read_text()
    window = open_window("--paused")
    window.press("ctrl+n", "Tab")
    window.type("gain\n")
    window.type("2\n")
    window.wait(lambda: list(editor.drafts()) == ["gain2.cl"], "the new file")
    window.wait(lambda: np.ptp(editor.picture_beside_editor(window)[250:370]) > 200, "the test card")
    assert Path("gain.cl").read_text() == before
    assert not Path("gain2.cl").exists()


def test_a_panel_is_worked_by_keyboard(open_window):
    save("photo.png", PHOTO)
    window = open_window("gain.cl", "-i", "photo.png", "--paused")
    window.expect(PHOTO)
    for key in ("F6", "Down", "Down", "Down", "Return"):
        window.press(key)
        window.let_draw(3)
    window.enter("2")
    window.expect(2 * PHOTO)


def test_the_window_opens_before_a_slow_file_has_been_read(open_window):
    save("photo.png", PHOTO)
    os.mkfifo("slow.png")
    window = open_window("gain.cl", "-i", "slow.png", "--set", "amount=2")
    Path("slow.png").write_bytes(Path("photo.png").read_bytes())
    window.expect(2 * PHOTO)
    assert not window.title().startswith("*")


def test_a_slow_file_that_turns_out_to_be_bad_ends_the_program_as_a_quick_one_does(open_window):
    os.mkfifo("slow.png")
    window = open_window("slow.png")
    Path("slow.png").write_bytes(b"\x89PNG\r\n\x1a\nnot really")
    assert window.process.wait(DEADLINE_S) == 1
    assert "slow.png" in window.messages
