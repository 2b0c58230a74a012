"""Simulations in the window: stepping, the pointer, slow frames, and two devices."""

from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.chains import chain, stage
from support.desktop import tool
from support.live import expect_count, gauged_counter, reading, write_gauge
from support.pictures import assert_close, load

TWO_DEVICES = {"POCL_DEVICES": "basic pthread"}


def stepped_to_three(open_window, *arguments, places=(0.3,), **options):
    window = open_window(*arguments, "--paused", **options)
    for count in (1, 2):
        for x in places:
            expect_count(window, count, at=(x, 0.7))
        window.press("period")
    expect_count(window, 3)
    return window


def test_step_play_and_reset(open_window):
    window = stepped_to_three(open_window, gauged_counter())
    window.press("space")
    window.wait(lambda: (reading(window) or 0) > 20, "it to play on")
    window.press("space")
    window.press("r")
    expect_count(window, 1)
    assert window.quit()["steps"] == 1


@pytest.mark.slow
def test_resizing_and_recolouring_keep_the_state_and_a_new_start_does_not(open_window):
    window = stepped_to_three(open_window, gauged_counter())
    window.resize(1400, 800)
    expect_count(window, 3, at=(0.02, 0.02))
    write_gauge(90)
    expect_count(window, 3, blue=90)
    Path("chain.toml").write_text(
        Path("chain.toml").read_text().replace('next = "add"', 'next = "add"\nparams = { value = 40 }')
    )
    expect_count(window, 41, blue=90)
    assert window.quit()["size"] == list(layout.picture_size((1400, 800)))


@pytest.mark.slow
def test_a_state_that_cannot_be_resampled_starts_again(open_window):
    window = stepped_to_three(open_window, gauged_counter(restart="resize"))
    window.resize(1400, 800)
    expect_count(window, 1)


@pytest.mark.slow
def test_an_export_goes_on_from_the_state_in_view(open_window):
    window = stepped_to_three(open_window, gauged_counter())
    window.press("ctrl+e")
    window.enter("still.png")
    window.wait(Path("still.png").exists, "the export")
    assert load("still.png")[5, 5, :3].tolist() == [3, 0, 200]


def test_the_pointer_paints_where_it_is_pressed(open_window):
    write_gauge(200)
    path = chain(stage("level", size=[4, 2], next="paint"), stage("paint"), stage("gauge.cl", "gauge"))
    window = open_window(path)
    expect_count(window, 0, at=(0.5, 0.5))
    # Each place is clear of the values that are lettered in a pixel's middle.
    for button, number, (x, y) in [(1, 1, (0.55, 0.3)), (3, 2, (0.05, 0.7))]:
        width, height = layout.picture_size()
        place = layout.SIDEBAR_WIDTH + int(x * width), layout.MENU_HEIGHT + int(y * height)
        tool("xdotool", "mousemove", "--window", window.id, *place)
        window.let_draw()
        tool("xdotool", "mousedown", button)
        expect_count(window, number, at=(x, y))
        tool("xdotool", "mouseup", button)
        window.let_draw()
    cells = [[reading(window, at=(x, y)) for x in (0.05, 0.3, 0.55, 0.8)] for y in (0.3, 0.7)]
    assert cells == [[0, 0, 1, 0], [2, 0, 0, 0]]


@pytest.mark.slow
def test_two_quick_taps_paint_two_dots_however_many_steps_a_frame_has(open_window):
    write_gauge(200)
    stages = stage("level", size=[8, 4], next="paint"), stage("paint"), stage("gauge.cl", "gauge")
    window = open_window(chain(*stages, rate=1000))
    places = [((column + 0.1) / 8, 0.3) for column in range(8)]
    expect_count(window, 0, at=places[0])
    window.point_at("in the picture")
    window.let_draw()
    width, height = layout.picture_size()
    with window.stalled():
        for x, y in places[1], places[6]:
            place = layout.SIDEBAR_WIDTH + int(x * width), layout.MENU_HEIGHT + int(y * height)
            tool("xdotool", "mousemove", "--window", window.id, *place, "click", 1)
    expect_count(window, 1, at=places[6])
    assert [reading(window, at=place) for place in places] == [0, 1, 0, 0, 0, 0, 1, 0]


@pytest.mark.slow
def test_the_panel_answers_during_an_endless_frame_and_escape_ends_it(open_window):
    window = open_window(
        "slow.cl:pixels", "--size", "16x16000", "--set", "rounds=500000", "--no-trial", closes_banner=False
    )
    for _ in range(2):
        window.click("help")
    window.wait(lambda: window.press("Escape") or window.is_lit("pause"), "Escape to pause it")
    # Any other picture has to wait for the end of that frame.
    before = window.picture()
    window.press("p")
    window.wait(
        lambda: np.ptp(window.picture()[:100, :, 1]) > np.ptp(before[:100, :, 1]) + 30, "the next pipeline"
    )
    report = window.quit()
    assert (report["pipeline"], report["frames"]) == ("field", 1)


@pytest.mark.slow
def test_escape_ends_the_measuring_of_a_slow_kernels_range(open_window):
    window = open_window("slow.cl:sliced", "--size", "16x16000", "--set", "rounds=500000", "--no-trial")
    window.wait(lambda: window.press("Escape") or "was cancelled" in window.messages, "the measuring to end")
    assert window.quit()["frames"] == 0


@pytest.mark.slow
def test_another_device_takes_over_the_state(cleave, open_window):
    two = cleave.with_env(**TWO_DEVICES)
    window = stepped_to_three(open_window, gauged_counter(), "--device", 1, program=two)
    status = (slice(-24, None), slice(layout.SIDEBAR_WIDTH, layout.SIDEBAR_WIDTH + 200))
    before = window.pixels()[status]
    window.press("g")
    window.wait(lambda: (window.pixels()[status] != before).any(), "the other device's name")
    window.press("period")
    expect_count(window, 4)
    assert window.quit()["device"] == cleave.with_env(**TWO_DEVICES).json("devices")["devices"][0]["name"]


def test_a_race_shows_the_same_picture_twice(cleave, open_window):
    window = stepped_to_three(
        open_window,
        gauged_counter(),
        "--device",
        1,
        "--race",
        0,
        places=(0.3, 0.8),
        program=cleave.with_env(**TWO_DEVICES),
    )
    expect_count(window, 3, at=(0.8, 0.7))
    write_gauge(90)
    for x in (0.3, 0.8):
        expect_count(window, 3, blue=90, at=(x, 0.7))
    caption = window.picture()[:80]
    assert np.ptp(caption[:, :400], axis=(0, 1)).min() > 150 < np.ptp(caption[:, 500:], axis=(0, 1)).min()
    race = window.quit()["race"]
    names = [device["name"] for device in cleave.with_env(**TWO_DEVICES).json("devices")["devices"]]
    assert [side["device"] for side in race["devices"]] == names[::-1]
    assert race["ratio"] > 0 < race["ratio_without_transfers"]


@pytest.mark.slow
def test_a_saved_demo_takes_its_kernels_along(cleave, open_window):
    preset = cleave.json("list", "reaction")["presets"][1]
    window = open_window("reaction", "--paused", "--size", "64x36", "--preset", preset)
    window.press("ctrl+s")
    window.enter("mine.toml")
    window.wait(Path("mine.toml").exists, "the saved chain")
    assert "cleave:" not in Path("mine.toml").read_text()
    assert cleave.json("list", "mine.toml")["presets"] == cleave.json("list", "reaction")["presets"]
    options = ["--size", "64x36", "--frames", 3]
    assert_close(
        cleave.render("mine.toml", *options), cleave.render("reaction", "--preset", preset, *options)
    )
    for name in cleave.json("list", "reaction")["presets"]:
        saved, built_in = (
            cleave.render(pipeline, "--preset", name, *options) for pipeline in ("mine.toml", "reaction")
        )
        assert_close(saved, built_in)
