"""The instruments and the lessons, in the window."""

import csv
import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.layout import AVERAGE_COLOUR, YELLOW
from support.pictures import difference
from support.window import rendered

WIDTH, HEIGHT = layout.picture_size()
ABOVE = HEIGHT - layout.DRAWER_HEIGHT


@pytest.fixture
def study(cleave, open_window):
    """Opens `field` at an instrument, and returns the window and its picture."""

    def start(instrument):
        window = open_window("field", "--paused", "--instrument", instrument)
        expected = rendered(cleave, "field", size=(WIDTH, ABOVE))
        window.wait(lambda: difference(above(window), expected) <= 2, "the picture")
        return window, expected

    return start


def above(window):
    return window.picture()[:ABOVE]


def count(pixels, colour):
    return (pixels == colour).all(axis=-1).sum()


def save_as(window, button, name):
    before = above(window)
    window.tap(button)
    window.wait(lambda: difference(above(window), before) > 2, "the question")
    window.enter(name)
    window.wait(Path(name).exists, name)
    return Path(name).read_text()


def test_a_click_fuses_two_stages_and_the_picture_stays(study):
    window, expected = study("cuts")
    colormap = (230, 159, 0)
    window.wait(lambda: window.drawer_has(colormap), "a box for colormap's own launch")
    window.tap("second boundary")
    window.wait(lambda: not window.drawer_has(colormap), "that box to go")
    assert difference(above(window), expected) <= 2
    window.press("ctrl+s")
    window.wait(lambda: difference(above(window), expected) > 2, "the question")
    window.enter("mine.toml")
    window.wait(Path("mine.toml").exists, "the chain")
    assert tomllib.loads(Path("mine.toml").read_text())["variant"][-1]["fuse"] == [["cubic", "colormap"]]
    result = window.quit()["results"][0]
    assert [k["stages"] for k in result["kernels"]] == [["currents"], ["cubic", "colormap"], ["average"]]


def test_a_click_stores_a_pass_that_was_local(cleave, open_window):
    Path("two.cl").write_text(
        "stage float first(int x, int y) { return (x ^ y) / 1024.0f; }\n"
        "stage float4 two(Image first, int x, int y) {\n"
        "    return (float4)(at(first, x, y - 1), at(first, x, y + 1), 0.5f, 1.0f);\n}\n"
    )
    expected = rendered(cleave, "two.cl", size=(WIDTH, ABOVE))
    window = open_window("two.cl", "--paused", "--instrument", "cuts")
    window.wait(lambda: difference(above(window), expected) <= 2, "the picture")
    window.let_draw(3)
    window.tap("first placement")
    window.wait(lambda: np.ptp(window.pixels()[505:575, 600:700, 0]) > 50, "a box for a second launch")
    assert difference(above(window), expected) <= 2
    assert [k["stages"] for k in window.quit()["results"][0]["kernels"]] == [["two/first"], ["two"]]


def test_verdicts_come_unasked_and_the_timeline_is_saved(study):
    window, _ = study("why")
    window.wait(lambda: window.drawer_has(YELLOW), "a verdict")
    window.click("timeline tab")
    window.wait(lambda: window.drawer_has(AVERAGE_COLOUR) and not window.drawer_has(YELLOW), "average's bar")
    events = json.loads(save_as(window, "save trace", "trace.json"))["traceEvents"]
    assert {e["name"].split()[0] for e in events if e["ph"] == "X"} == {
        "currents",
        "cubic",
        "colormap",
        "average",
    }


def test_a_race_is_run_and_saved(study):
    window, _ = study("race")
    window.tap("race")
    window.wait(lambda: window.drawer_has((98, 160, 128)), "the leader's bar")
    rows = list(csv.DictReader(save_as(window, "save CSV", "race.csv").splitlines()))
    assert [(row["variant"], row["agrees"], row["height"]) for row in rows] == [
        ("split", "true", str(ABOVE)),
        ("fused", "true", str(ABOVE)),
    ]


def test_the_grid_follows_the_groups_and_heat_covers_the_picture(study):
    window, expected = study("cuts")

    def changed():
        return np.abs(above(window).astype(int) - expected).max(axis=2) > 8

    def lines_down():
        return (changed().mean(axis=0) > 0.9).sum()

    window.click("groups tab")
    in_tiles = window.wait(lines_down, "the grid")
    window.tap("heat")
    window.wait(lambda: changed().mean() > 0.8, "the heat map")
    window.tap("per pixel")
    window.wait(lambda: in_tiles < lines_down() < WIDTH * 0.5, "a finer grid")


def test_a_footprint_is_marked_around_the_pointer(study):
    window, expected = study("footprint")
    window.point_at("in the picture")
    x, y = layout.WIDGETS["in the picture"]
    window.wait(lambda: window.drawer_has((204, 121, 167)), "the first stage's pixels")
    window.wait(lambda: difference(above(window), expected) > 8, "the marks")
    marked = np.argwhere(np.abs(above(window).astype(int) - expected).max(axis=2) > 8)
    assert np.abs(marked - (y - layout.MENU_HEIGHT, x - layout.SIDEBAR_WIDTH)).max() < 20


def edge_of_sidebar(window):
    columns = np.flatnonzero((window.pixels()[-3] == layout.BORDER_COLOUR).all(axis=1))
    return columns[0] + 1 if len(columns) else None


def test_a_lesson_takes_the_sidebars_place_and_its_text_grows(open_window):
    window = open_window("field", "--paused")

    def title_ink():
        return count(window.pixels()[60:160, :500], YELLOW)

    window.press("l")
    window.wait(lambda: edge_of_sidebar(window) == layout.LESSON_WIDTH, "the first lesson")
    usual = window.wait(title_ink, "its title")
    window.press("ctrl+plus")
    window.wait(lambda: title_ink() > 1.3 * usual, "a larger title")
    window.press("ctrl+minus")
    window.press("l")
    window.wait(lambda: edge_of_sidebar(window) == layout.SIDEBAR_WIDTH, "the controls")
    assert window.quit()["pipeline"] == "loop"


@pytest.mark.slow
@pytest.mark.parametrize("percent", [75, 200])
@pytest.mark.parametrize("instrument", ["cuts", "groups", "race"])
def test_the_least_and_the_largest_text_can_be_drawn(cleave, display, percent, instrument):
    view = ["view", "cuts", "--frames", 3, "--instrument", instrument, "--text-size", percent]
    assert cleave.with_env(**display).json(*view)["frames"] == 3


@pytest.mark.slow
def test_a_clicker_scrolls_a_lesson_and_the_arrows_change_it(open_window):
    window = open_window("loop", "--paused")

    def has_title():
        return count(window.pixels()[102:132, :500], YELLOW) > 0

    window.wait(has_title, "the title")
    window.press("Next")
    window.wait(lambda: not has_title(), "the next page")
    window.press("Right")
    window.wait(has_title, "the next lesson")
    assert window.quit()["pipeline"] == "three"


@pytest.mark.slow
def test_the_window_runs_what_tune_found_and_says_so(cleave, open_window):
    cleave.run("tune", "field", "--seconds", 0, "--size", "96x54")
    window = open_window("field", "--paused")
    window.expect(rendered(cleave, "field"), 2)
    assert "`cleave tune` found" in window.messages
    assert window.quit()["results"][0]["variant"] == "tuned"
