"""Show mode: its own window, playlists, fades, and what never reaches the audience."""

from pathlib import Path

import numpy as np
import pytest
from support.chains import chain, stage
from support.desktop import capture, tool
from support.live import gauged_counter, write_gauge
from support.pictures import load

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def playlist(*entries, **keys):
    lines = ["format = 1", *(f"{key} = {value}" for key, value in keys.items())]
    for entry in entries:
        is_colour = isinstance(entry, tuple)
        colour = (
            f'pipeline = "solid.cl"\nparams = {{ colour = "#{bytes(entry).hex()}" }}' if is_colour else entry
        )
        lines += ["[[play]]", colour]
    Path("list.toml").write_text("\n".join(lines))
    return "list.toml"


class Projector:
    def __init__(self, window):
        self.window = window
        self.id = window.find("^cleave show$")
        tool("xdotool", "windowactivate", "--sync", self.id)

    def colour(self):
        """None unless all of it has one colour."""
        pixels = capture(self.id)
        is_plain = pixels is not None and (pixels[::3, ::3] == pixels[0, 0]).all()
        return tuple(map(int, pixels[0, 0])) if is_plain else None

    def expect(self, colour):
        self.window.wait(lambda: self.colour() == colour, f"a screen of {colour}")


@pytest.fixture
def open_show(open_window):
    return lambda *arguments: Projector(open_window(*arguments, "--panel", waits_for_drawing=False))


@pytest.mark.slow
def test_keys_go_round_the_list_and_black_it_out(open_show):
    show = open_show("--playlist", playlist(RED, GREEN, BLUE, seconds=9999, fade=0))
    show.expect(RED)
    root = tool("xdotool", "getdisplaygeometry").split()
    assert capture(show.id).shape[1::-1] == tuple(map(int, root))
    for key, colour in [
        ("Right", GREEN),
        ("Next", BLUE),
        ("Right", RED),
        ("Left", BLUE),
        ("b", BLACK),
        ("b", BLUE),
    ]:
        show.window.press(key)
        show.expect(colour)
    assert show.window.quit()["played"] == ["solid"] * 5


@pytest.mark.slow
def test_a_list_loops_through_cross_fades_and_passes_over_what_fails(open_show):
    Path("bad.cl").write_text("stage float bad(int x) { return nonsense; }")
    show = open_show("--playlist", playlist(RED, 'pipeline = "bad.cl"', BLUE, seconds=0.5, fade=4))

    def is_mixed():
        red, green, blue = show.colour() or BLACK
        return green == 0 and min(red, blue) > 60 and abs(red + blue - 255) <= 2

    show.window.wait(is_mixed, "a mixture")
    show.window.wait(lambda: "bad.cl:1" in show.window.messages, "the error")
    show.window.wait(lambda: (show.colour() or BLACK)[2] > 200, "blue")
    show.window.wait(lambda: (show.colour() or BLACK)[0] > 200, "red again")
    played = show.window.quit()["played"]
    assert set(played) == {"solid"}
    assert len(played) >= 3


def test_an_error_goes_to_the_panel_and_not_the_projector(open_show):
    show = open_show("--playlist", playlist(f'pipeline = "{gauged_counter()}"'), "--paused")
    show.expect((1, 0, 200))
    write_gauge("nonsense")
    show.window.wait(lambda: "gauge.cl:" in show.window.messages, "the error")
    show.window.press("period")
    show.expect((2, 0, 200))
    show.window.press("Escape")
    show.window.wait(show.window.has_banner, "the banner")


@pytest.mark.slow
def test_an_item_comes_round_afresh_with_its_edits_and_back_passes_over_a_failure(open_show):
    Path("bad.cl").write_text("stage float bad(int x) { return nonsense; }")
    entries = f'pipeline = "{gauged_counter()}"', 'pipeline = "bad.cl"', BLUE
    show = open_show("--playlist", playlist(*entries, seconds=9999, fade=0), "--paused")
    show.expect((1, 0, 200))
    write_gauge(90)
    show.window.press("period")
    show.expect((2, 0, 90))
    for key, colour in [("Left", BLUE), ("Left", (1, 0, 90))]:
        show.window.press(key)
        show.expect(colour)


@pytest.mark.slow
def test_a_button_that_is_held_as_an_item_goes_is_not_pressed_when_it_comes_back(open_show):
    write_gauge(200)
    path = chain(stage("level", size=[1, 1], next="paint"), stage("paint"), stage("gauge.cl", "gauge"))
    show = open_show("--playlist", playlist(f'pipeline = "{path}"', BLUE, seconds=9999, fade=0))

    def expect_middle(colour):
        def middle():
            pixels = capture(show.id)
            return pixels is not None and tuple(pixels[len(pixels) // 2, pixels.shape[1] // 2])

        show.window.wait(lambda: middle() == colour, f"a middle of {colour}")

    expect_middle((0, 0, 200))
    tool("xdotool", "mousemove", "--window", show.id, 1400, 800, "mousedown", 1)
    expect_middle((1, 0, 200))
    show.window.press("Right")
    expect_middle(BLUE)
    tool("xdotool", "mouseup", 1)
    show.window.press("Left")
    expect_middle((0, 0, 200))


@pytest.mark.slow
def test_a_key_starts_a_show_of_what_is_open_and_escape_ends_it(open_window):
    window = open_window("solid.cl", "--set", "colour=#00ff00")
    window.press("F11")
    Projector(window).expect(GREEN)
    window.press("Escape")
    window.wait(lambda: (window.picture() == GREEN).all(), "the picture beside its panel")
    tool("xdotool", "windowactivate", "--sync", window.id)
    assert "played" not in window.quit()


@pytest.mark.slow
def test_a_shows_screenshot_is_the_projectors(cleave, display):
    screen = cleave.with_env(**display)
    screen.run(
        "view", "solid.cl", "--set", "colour=#0000ff", "--show", "--frames", 3, "--screenshot", "shot.png"
    )
    assert np.unique(load("shot.png")[::5, ::5, :3].reshape(-1, 3), axis=0).tolist() == [list(BLUE)]
    assert "there is no monitor 7" in screen.error("view", "--show", "--monitor", 7)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('pipeline = "fluids"', "list.toml:3: unknown pipeline 'fluids'"),
        ('pipeline = "fluid"\npreset = "none such"', "unknown preset"),
        ('pipeline = "solid.cl"\nparams = { color = 1 }', "'colour'"),
        ('pipeline = "gaussian"', "needs an input"),
        ('pipeline = "gaussian"\ninputs = ["lost.png"]', "lost.png"),
        ('pipeline = "solid.cl"\nseconds = -1', "list.toml:4: 'seconds' takes a number"),
        ('pipline = "solid.cl"', "'pipeline'"),
    ],
)
def test_a_lists_mistakes_are_found_before_the_show(cleave, entry, words):
    assert words in cleave.error("view", "--playlist", playlist(entry))
