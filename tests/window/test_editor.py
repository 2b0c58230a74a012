"""Writing code in the window."""

from pathlib import Path

import numpy as np
import pytest
from support import editor, layout
from support.desktop import clipboard, tool
from support.pictures import assert_close, load, noise_bytes, save

PHOTO = noise_bytes(editor.HEIGHT, editor.WIDTH, 3) // 3
CODE = """stage float4 mine(Image in, int x, int y) {
    const float4 c = colour_at(in, x, y);
    return (float4)(c.xyz * 1.0f, 1);
}
"""


@pytest.fixture
def editing(open_window):
    save("photo.png", PHOTO)
    Path("mine.cl").write_text(CODE)

    def start(pipeline="mine.cl", **how):
        window = open_window(pipeline, "-i", "photo.png", "--paused", **how)
        window.press("ctrl+k")
        return window

    return start


def replace(window, old, new):
    """Finds a text, and types over it."""
    window.press("ctrl+f")
    window.type(old)
    window.press("Escape")
    window.type(new)


def point_at_pixel(window, x, y):
    tool("xdotool", "mousemove", "--window", window.id, editor.LEFT + x, layout.MENU_HEIGHT + y)


def test_the_whole_job_is_done_with_mouse_and_keys(cleave, open_window):
    save("photo.png", PHOTO)
    window = open_window()
    window.press("ctrl+o")
    window.type("phot\n")
    window.wait(lambda: "image - " in window.title(), "the photograph")

    window.press("ctrl+n", "Tab")
    window.type("dim\n")
    window.press("ctrl+a")
    window.type(
        "stage float4 dim(Image in, int x, int y) {\nconst float4 c = colour_at(in, x, y);\n"
        "const float red = c.x * 255;\nreturn (float4)(c.xyz * 2.0f, oops);\n}\n"
    )
    window.wait(lambda: editor.underlined_columns(window) == [35, 36, 37, 38], "the mistake to be underlined")
    window.press("F8", "ctrl+Delete")
    window.type("1")
    editor.expect_beside_editor(window, 2 * PHOTO)
    assert editor.underlined_columns(window) == []

    window.press("Up")
    point_at_pixel(window, 30, 200)
    editor.expect_in_console(window, "Pixel 30, 200 of dim", f"red = {PHOTO[200, 30, 0]}\n")
    window.point_at("nothing")

    window.press("ctrl+f")
    window.type("2.0f")
    window.press("Escape", "ctrl+l")
    window.wait(lambda: tuple(window.pixels()[134, 100]) == layout.SLIDER_COLOUR, "the new slider")
    window.type_into("amount slider", "3")
    editor.expect_beside_editor(window, 3 * PHOTO)

    window.press("ctrl+n", "Tab")
    window.type("negative")
    with window.stalled():  # Keys that come within one frame must still reach the new file.
        window.press("shift+Return", "ctrl+a")
    window.type(
        "stage float4 negative(Image in, int x, int y) {\n"
        "return (float4)(1 - colour_at(in, x, y).xyz, 1);\n}\n"
    )
    editor.expect_beside_editor(window, 255 - 3 * PHOTO)

    window.press("Escape", "ctrl+s")
    window.let_draw(3)
    window.type("both")
    window.let_draw()
    with window.stalled():  # The second question follows the first with no frame between them.
        window.press("Return", "ctrl+e")
    window.wait(lambda: window.title().startswith("both"), "the save")
    window.enter("exported.png")
    window.wait(Path("exported.png").exists, "the export")
    assert_close(load("exported.png"), cleave.render("both.toml", "-i", "photo.png", to="rendered.png"), 0)
    assert_close(load("exported.png")[..., :3], 255 - 3 * PHOTO, 0)
    assert editor.drafts() == {}


def test_the_picture_follows_typing_and_only_a_save_writes(editing):
    Path("windows.cl").write_bytes(CODE.replace("\n", "\r\n").encode())
    window = editing("windows.cl")
    replace(window, "1.0f", "2.0f")
    editor.expect_beside_editor(window, 2 * PHOTO)
    assert b"1.0f" in Path("windows.cl").read_bytes()
    assert window.title().startswith("*")

    window.press("End")
    window.type("\nbroken")
    window.wait(lambda: editor.underlined_columns(window), "an underline")
    assert_close(editor.picture_beside_editor(window), 2 * PHOTO, 0)
    window.press("Home")
    window.type("// ")
    window.press("ctrl+s")
    expected = CODE.replace("1.0f, 1);", "2.0f, 1);\n    // broken").replace("\n", "\r\n")
    editor.expect_file(window, "windows.cl", expected.encode())
    window.wait(lambda: not window.title().startswith("*"), "nothing to be unsaved")


def test_the_usual_keys_work_however_fast_they_come(editing):
    Path("words.cl").write_text(CODE + "// größer π\n")
    window = editing("words.cl")
    with window.stalled():
        window.press(
            "ctrl+End", "BackSpace", "ctrl+shift+Left", "ctrl+x", "Home", "Right", "Right", "ctrl+v", "ctrl+h"
        )
        window.type("c.xyz\tc.zyx")
        window.press("ctrl+Return", "Escape", "ctrl+g")
        window.type("2\nconst float s = smooths\t(0, 1, 2); ")
    typed = CODE.replace("xyz", "zyx").replace("const", "const float s = smoothstep(0, 1, 2); const")
    editor.expect_text(window, "words.cl", typed + "//π größer ")
    assert clipboard() == "π"
    window.press(*20 * ["ctrl+z"])
    window.wait(lambda: editor.drafts() == {}, "all of it to be undone")
    assert window.quit()["pipeline"] == "mine"


def test_a_variable_shows_as_a_picture_and_printf_goes_to_the_console(editing):
    window = editing()
    replace(window, "return", 'const float4 swapped = c.zyxw;\nprintf("at %d, %d", x, y);\nreturn')
    window.press("Up", "Up")
    point_at_pixel(window, 7, 9)
    editor.expect_in_console(window, "> at 7, 9\n", "swapped = ")
    window.click_here()
    window.point_at("nothing")
    window.press("alt+Right")
    editor.expect_in_console(window, "> at 8, 9\n")
    window.press("ctrl+p")
    middle = slice(100, 500)  # the mark of the pixel and the variable's name are above and below
    window.wait(
        lambda: (editor.picture_beside_editor(window)[middle] == PHOTO[middle, :, ::-1]).all(), "the variable"
    )
    window.press("Escape")
    window.wait(lambda: (editor.picture_beside_editor(window)[middle] == PHOTO[middle]).all(), "the result")
    assert window.quit()["pipeline"] == "mine"  # so nothing else was printed


def test_editing_a_built_in_stage_makes_a_copy(cleave, editing):
    window = editing("copy")
    window.press("ctrl+a")
    window.type(
        "stage Pixel copy(Image in, int x, int y) { return keep_alpha(2 * at(in, x, y), at(in, x, y)); }"
    )
    editor.expect_beside_editor(window, 2 * PHOTO)
    window.press("ctrl+s")
    window.wait(Path("my_copy.cl").exists, "the copy")
    assert_close(cleave.render("my_copy.cl", "-i", "photo.png", to="mine.png")[..., :3], 2 * PHOTO, 0)
    assert_close(cleave.render("copy", "-i", "photo.png", to="theirs.png")[..., :3], PHOTO, 0)


def test_text_survives_a_kill_with_the_last_picture_that_worked(editing):
    window = editing()
    replace(window, "1.0f", "2.0f")
    editor.expect_beside_editor(window, 2 * PHOTO)
    window.type(" * (")
    typed = CODE.replace("1.0f", "2.0f * (")
    editor.expect_text(window, "mine.cl", typed)
    window.kill()

    window = editing("field", closes_banner=False)
    window.press("ctrl+w")
    window.wait(window.has_banner, "the offer")
    window.tap("restore")
    editor.expect_beside_editor(window, 2 * PHOTO)
    window.press("ctrl+s")
    editor.expect_file(window, "mine.cl", typed.encode())


def test_a_change_on_disk_is_followed_or_kept_beside_the_edits(editing):
    window = editing()
    Path("mine.cl").write_text(CODE.replace("1.0f", "2.0f"))
    editor.expect_beside_editor(window, 2 * PHOTO)
    replace(window, "2.0f", "3.0f")
    editor.expect_beside_editor(window, 3 * PHOTO)

    Path("mine.cl").write_text(CODE)
    window.press("ctrl+s")
    window.wait(lambda: "changed on disk" in window.messages, "the refusal")
    assert Path("mine.cl").read_text() == CODE
    for key in ("shift+F6", "Down", "space", "ctrl+k"):  # Keep mine
        window.press(key)
        window.let_draw(3)
    editor.expect_file(window, "mine-theirs.cl", CODE.encode())
    window.press("ctrl+s")
    editor.expect_file(window, "mine.cl", CODE.replace("1.0f", "3.0f").encode())


def test_a_failed_save_says_so_and_the_text_can_go_elsewhere(editing):
    window = editing()
    Path("mine.cl").chmod(0o444)
    replace(window, "1.0f", "2.0f")
    window.press("ctrl+s")
    window.wait(lambda: "mine.cl: it is read-only" in window.messages, "the message")
    window.wait(lambda: (editor.picture_beside_editor(window)[-99:] == 2 * PHOTO[-99:]).all(), "the new code")
    assert (
        tuple(editor.picture_beside_editor(window)[16, 200]) == layout.PANEL_COLOUR
    )  # the banner outlasts the build
    window.press("ctrl+shift+s")
    window.enter("other")
    editor.expect_file(window, "other.cl", CODE.replace("1.0f", "2.0f").encode())
    window.wait(lambda: not window.title().startswith("*"), "nothing to be unsaved")
    assert Path("mine.cl").read_text() == CODE
    editor.expect_beside_editor(window, 2 * PHOTO)


def test_the_mouse_selects_and_a_click_outside_gives_the_keys_back(editing):
    window = editing()
    window.wait(lambda: np.array_equal(editor.picture_beside_editor(window), PHOTO), "the editor")
    tool("xdotool", "mousemove", "--window", window.id, editor.TEXT_LEFT + 24 * editor.CHARACTER_WIDTH, 102)
    window.let_draw()
    tool("xdotool", "mousedown", 1, "sleep", 0.06, "mouseup", 1)
    window.let_draw()
    window.press("shift+End", "ctrl+c")
    window.wait(lambda: clipboard() == "our_at(in, x, y);", "the rest of the line")
    point_at_pixel(window, 50, 50)
    window.click_here()
    window.press("space")
    assert not window.quit()["paused"]


def test_a_header_is_created_kept_and_copied(editing):
    window = editing()
    window.type('#include "gain.h"\n')
    replace(window, "1.0f", "GAIN")
    window.press("ctrl+Home")
    window.wait(lambda: editor.underlined_columns(window), "the missing header")
    window.tap("create header")
    editor.expect_text(window, "gain.h", "")
    window.type("#define GAIN 2")
    editor.expect_beside_editor(window, 2 * PHOTO)
    window.press("ctrl+shift+s")
    window.enter("other.h")
    editor.expect_file(window, "other.h", b"#define GAIN 2")
    window.press("BackSpace", "3")
    editor.expect_beside_editor(window, 3 * PHOTO)


def test_code_that_was_saved_with_a_mistake_is_restored_before_the_chains_edits(editing):
    Path("chain.toml").write_text('format = 1\n[[stage]]\nuse = "gain.cl"\n[[stage]]\nuse = "mine.cl"\n')
    window = editing("chain.toml")
    window.type_into("amount slider", "2")
    editor.expect_beside_editor(window, 2 * PHOTO)
    window.press("ctrl+k")
    window.type("oops ")
    window.wait(lambda: editor.underlined_columns(window)[:4] == [1, 2, 3, 4], "the mistake, in its own file")
    window.press("ctrl+s", "x")
    editor.expect_text(window, "mine.cl", "oops x" + CODE)
    window.kill()

    window = editing("field", closes_banner=False)
    window.press("ctrl+w")
    window.wait(window.has_banner, "the offer")
    window.tap("restore")
    window.wait(lambda: "chain" in window.title(), "the chain")
    window.press("ctrl+Home", *6 * ["Delete"])
    window.wait(lambda: tuple(window.pixels()[134, 100]) == layout.SLIDER_COLOUR, "the mended chain")
    window.let_draw(3)
    window.tap("restore beside editor")
    editor.expect_beside_editor(window, 2 * PHOTO)


def test_a_short_window_shows_the_editor_or_a_drawer(editing):
    window = editing()
    window.resize(1280, 480)

    def edges():
        """Says whether the drawer's border is there, and the line above the editor's text."""
        pixels = window.pixels()[layout.MENU_HEIGHT : -layout.FOOTER_HEIGHT - 2, :, :3]
        return (pixels[:, -4] == layout.BORDER_COLOUR).all(axis=-1).any(), (
            pixels[:90, 500] == layout.ACCENT
        ).all(axis=-1).any()

    window.wait(lambda: edges() == (False, True), "the editor")
    window.press("Escape", "e")
    window.wait(lambda: edges() == (True, False), "the drawer")
    window.press("ctrl+k")
    window.wait(lambda: edges() == (False, True), "the editor again")
