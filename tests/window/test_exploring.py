"""The graph, the contact sheet, the snapshots, the profile and the gallery's thumbnails."""

import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import chains, layout
from support.chains import COMMENTED_CHAIN
from support.desktop import tool
from support.pictures import assert_close, load, save

COLOUR = np.array([40, 80, 100])
REFUSED, ACCEPTED = (244, 118, 108), (98, 160, 128)

# Everything is placed from the drawer's top left corner.
LEFT, TOP = layout.SIDEBAR_WIDTH, layout.WINDOW[1] - layout.FOOTER_HEIGHT - 276
SHEET, SNAPSHOTS, PROFILE, ADD = ((LEFT + x, TOP + 19) for x in (100, 174, 252, 326))
FIRST_PICTURE = (LEFT + 330, TOP + 70)
IN_THE_PICTURE = (LEFT + 476, TOP - 170)


def box(column, dx=64, dy=52):
    return LEFT + 28 + 172 * column + dx, TOP + 42 + dy


def input_of(column):
    return box(column, -5)


def output_of(column):
    return box(column, 133)


def move(window, place):
    tool("xdotool", "mousemove", "--window", window.id, *place)
    window.let_draw()


def click(window, place):
    move(window, place)
    window.click_here()
    window.point_at("nothing")


def hold_and_move(window, start, end):
    move(window, start)
    tool("xdotool", "mousedown", 1)
    window.let_draw()
    move(window, end)


def let_go(window):
    tool("xdotool", "mouseup", 1)
    window.let_draw()
    window.point_at("nothing")


def press(window, *keys):
    for key in keys:
        window.press(key)
        window.let_draw(2)


def expect_colour(window, place, colour):
    x, y = place
    window.wait(lambda: np.abs(window.pixels()[y, x, :3] - colour).max() <= 1, f"{colour} at {place}")


def drawer(window):
    return window.pixels()[TOP : -layout.FOOTER_HEIGHT, LEFT:, :3]


def saved(window):
    press(window, "ctrl+s")
    window.wait(lambda: not window.title().startswith("*"), "saving")
    return tomllib.loads(Path("chain.toml").read_text())


def wait_until_idle(window):
    """The window's own thread uses next to no time once it has stopped drawing."""

    def ticks():
        fields = (
            Path(f"/proc/{window.process.pid}/task/{window.process.pid}/stat").read_text().rsplit(")")[-1]
        )
        return sum(map(int, fields.split()[11:13]))

    def is_idle():
        before = ticks()
        time.sleep(0.5)
        return ticks() - before <= 1

    window.wait(is_idle, "the window to go idle")


@pytest.fixture
def explore(open_window):
    Path("chain.toml").write_text(COMMENTED_CHAIN)
    save("photo.png", np.full((180, 320, 3), COLOUR, np.uint8))

    def start(*arguments):
        window = open_window(*(arguments or ("chain.toml", "-i", "photo.png")), "--paused")
        press(window, "e")
        return window

    return start


def test_the_graph_shows_each_stage_and_edits_the_document(explore):
    window = explore()
    for column, colour in enumerate([COLOUR, 2 * COLOUR, 255 - 2 * COLOUR]):
        expect_colour(window, box(column), colour)
    wait_until_idle(window)
    click(window, box(1))
    expect_colour(window, IN_THE_PICTURE, 2 * COLOUR)
    click(window, box(2))
    click(window, box(1, 98, 10))  # bypass
    expect_colour(window, box(2), 255 - COLOUR)
    press(window, "ctrl+z")
    expect_colour(window, box(2), 255 - 2 * COLOUR)
    click(window, box(2, 118, 10))  # remove
    expect_colour(window, IN_THE_PICTURE, 2 * COLOUR)
    assert [stage["use"] for stage in saved(window)["stage"]] == ["gain.cl"]


def test_a_wire_is_dragged_and_a_loop_is_refused(explore):
    window = explore()
    expect_colour(window, box(2), 255 - 2 * COLOUR)
    hold_and_move(window, output_of(2), box(1))
    window.wait(lambda: (drawer(window) == REFUSED).all(axis=-1).any(), "the reason")
    let_go(window)
    assert not window.title().startswith("*")
    assert not window.has_banner()

    hold_and_move(window, output_of(0), box(2))
    window.wait(lambda: (drawer(window) == ACCEPTED).all(axis=-1).any(), "the new wire")
    let_go(window)
    expect_colour(window, IN_THE_PICTURE, 255 - COLOUR)
    # Both stages now read the input, and `invert` is below `gain`, which comes first in the chain.
    hold_and_move(window, input_of(1), box(1, dy=166))
    let_go(window)
    expect_colour(window, IN_THE_PICTURE, np.minimum(255, 2 * (255 - COLOUR)))
    assert [stage["use"] for stage in saved(window)["stage"]] == ["invert.cl", "gain.cl"]


def test_the_search_puts_a_stage_after_the_shown_one(explore):
    window = explore()
    expect_colour(window, box(1), 2 * COLOUR)
    click(window, box(1))
    click(window, ADD)
    window.enter("one channel from colour")
    expect_colour(window, IN_THE_PICTURE, 255 - round(2 * COLOUR @ [0.299, 0.587, 0.114]))
    assert [stage["use"] for stage in saved(window)["stage"]] == ["gain.cl", "luminance", "invert.cl"]


def test_the_keyboard_rewires_an_input(explore):
    window = explore()
    expect_colour(window, box(2), 255 - 2 * COLOUR)
    press(window, "F6", "F6", "Down", "Down", "Right", "Right", "space")
    press(window, "Up", "space")
    expect_colour(window, IN_THE_PICTURE, 255 - COLOUR)


def test_a_click_on_the_sheet_takes_both_values_in_one_step(explore):
    chains.chain(chains.stage("gain.cl", "first"), chains.stage("gain.cl", "second"))
    window = explore()
    expect_colour(window, IN_THE_PICTURE, COLOUR)
    click(window, SHEET)
    click(window, (LEFT + 160, TOP + 102))  # the list for Down
    click(window, (LEFT + 160, TOP + 152))  # first.amount
    last_row = (FIRST_PICTURE[0] + 110, TOP + 230)
    expect_colour(window, last_row, COLOUR)
    expect_colour(window, (last_row[0] + 230, last_row[1]), np.minimum(255, 3 * COLOUR))
    click(window, last_row)
    assert [stage["params"]["amount"] for stage in saved(window)["stage"]] == [2, 0.5]
    press(window, "ctrl+z")
    assert [stage["params"]["amount"] for stage in saved(window)["stage"]] == [1, 1]


def test_a_snapshot_becomes_a_preset_of_the_chain(cleave, explore):
    window = explore()
    expect_colour(window, IN_THE_PICTURE, 255 - 2 * COLOUR)
    click(window, SNAPSHOTS)
    click(window, (LEFT + 80, TOP + 48))
    window.enter('my "best" ##1')
    expect_colour(window, FIRST_PICTURE, 255 - 2 * COLOUR)
    assert window.title().startswith("*")

    Path("chain.toml").write_text(COMMENTED_CHAIN.replace("amount = 2", "amount = 1"))
    expect_colour(window, IN_THE_PICTURE, 255 - COLOUR)
    assert saved(window)["preset"] == [{"name": 'my "best" ##1', "params": {"gain.amount": 2}}]
    assert "amount = 1 }  # as far as it goes" in Path("chain.toml").read_text()
    result = cleave.render("chain.toml", "-i", "photo.png", "--preset", 'my "best" ##1', to="out.png")
    assert_close(result[0, 0, :3], 255 - 2 * COLOUR)

    click(window, FIRST_PICTURE)
    expect_colour(window, IN_THE_PICTURE, 255 - 2 * COLOUR)
    click(window, (LEFT + 392, TOP + 130))  # remove
    assert "preset" not in saved(window)


def test_the_profile_follows_a_line_on_the_picture(explore):
    photo = np.full((180, 320, 3), 128, np.uint8)
    photo[:, :160, 0], photo[:, 160:, 0] = 0, 255
    save("photo.png", photo)
    window = explore("image", "-i", "photo.png")
    click(window, PROFILE)

    def rise():
        """How much higher the red curve is on the right than on the left."""
        pixels = drawer(window).astype(int)
        is_red = pixels[..., 0] - pixels[..., 2] > 40
        left, right = (np.flatnonzero(is_red[:, x]) for x in (450, 850))
        return left[0] - right[0] if len(left) and len(right) else 0

    window.wait(lambda: rise() > 150, "the profile across the middle")
    x, y = IN_THE_PICTURE
    hold_and_move(window, (x + 100, y - 50), (x - 100, y + 50))
    let_go(window)
    window.wait(lambda: rise() < -150, "the profile from right to left")


def test_a_videos_thumbnails_show_the_current_frame(explore):
    for frame in range(3):
        save(f"frame{frame}.png", np.full((180, 320, 3), COLOUR + 10 * frame, np.uint8))
    chains.chain(chains.stage("=copy"), chains.stage("invert.cl", "late", inputs=["copy[-1]"]))
    window = explore("chain.toml", "-i", "frame%d.png")
    expect_colour(window, box(1), COLOUR)
    press(window, "period", "period")
    expect_colour(window, box(1), COLOUR + 20)
    expect_colour(window, box(2), 255 - COLOUR - 10)


def test_exploring_leaves_a_simulation_as_it_is(explore):
    gain = chains.stage("gain.cl", "gain", inputs=["count"], params={"amount": 0.2})
    window = explore(chains.counter(gain, size=(64, 36)))
    expect_colour(window, IN_THE_PICTURE, 51)
    press(window, "period", "period")
    expect_colour(window, IN_THE_PICTURE, 153)
    expect_colour(window, box(1, dy=166), 153)
    click(window, SHEET)
    expect_colour(window, FIRST_PICTURE, 0)
    wait_until_idle(window)
    press(window, "period")
    expect_colour(window, IN_THE_PICTURE, 204)


def test_the_gallery_keeps_its_thumbnails(cleave, open_window):
    program = cleave.with_env(XDG_CACHE_HOME=str(Path("cache").resolve()))
    window = open_window("--paused", program=program)
    press(window, "ctrl+n")
    window.wait(lambda: list(Path("cache").rglob("starter-filter-cl.png")), "the first thumbnail")
    window.quit()

    # The next window shows the file, and does not render the thumbnail again.
    (file,) = Path("cache").rglob("starter-filter-cl.png")
    save(file, np.full_like(load(file)[..., :3], (250, 0, 200)))
    window = open_window("--paused", program=program)
    press(window, "ctrl+n")
    window.wait(
        lambda: (window.pixels()[..., :3] == (250, 0, 200)).all(axis=-1).sum() > 3000, "the stored thumbnail"
    )
