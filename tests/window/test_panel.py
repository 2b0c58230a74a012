"""The panel's controls, by mouse and key, judged by the live window's pixels."""

import numpy as np
import pytest
from matplotlib import colormaps
from support import layout
from support.desktop import tool
from support.pictures import assert_close, difference, load, noise_bytes, save, to_bytes
from support.timings import FIELD_FUSED, FIELD_SPLIT, assert_sane, cuts
from support.window import rendered


def test_it_opens_on_field_and_the_screenshot_is_the_window(cleave, open_window):
    window = open_window("--paused", "--screenshot", "shot.png")
    window.expect(rendered(cleave, "field"))
    assert window.is_lit("field") and window.is_lit("split") and window.is_lit("average")
    live = window.pixels()
    report = window.quit()

    assert (report["pipeline"], report["size"]) == ("field", list(layout.picture_size()))
    shot = load("shot.png")[..., :3]
    assert shot.shape[1::-1] == layout.WINDOW
    above_timings = slice(layout.TIMINGS_PANEL[0].start)
    assert_close(shot[above_timings], live[above_timings])
    assert_close(layout.picture_area(shot), layout.picture_area(live))


def test_switching_pipeline(cleave, open_window):
    field, series = rendered(cleave, "field"), rendered(cleave, "series")
    window = open_window("--paused")
    for name, expected in [("series", series), ("field", field), ("series", series)]:
        window.click(name)
        window.expect(expected)
        assert name in window.title()
    report = window.quit()
    assert report["pipeline"] == "series"
    assert cuts(report["results"][0])[-1] == ["plot"]


@pytest.mark.slow
def test_an_input_follows_from_pipeline_to_pipeline(cleave, open_window):
    width, height = layout.picture_size()
    picture = noise_bytes(height, width, 3)
    window = open_window(save("in.png", picture))
    window.expect(picture)
    window.click("field")
    window.expect(rendered(cleave, "field", "-i", "in.png"))
    window.click("image")
    window.expect(picture)


@pytest.mark.slow
def test_image_without_an_input_is_empty_and_no_dead_end(cleave, open_window):
    field = rendered(cleave, "field")
    window = open_window("--paused")
    window.expect(field)
    window.click("image")
    window.wait(lambda: np.median(window.picture()) < 30, "an empty picture area")
    window.click("field")
    window.expect(field)


@pytest.mark.slow
def test_switching_variant_changes_the_kernels_and_keeps_the_picture(cleave, open_window):
    window = open_window("--paused", "--stage", "cubic")
    window.click("fused")
    # Variants look alike, so it takes a change of stage to show that the new plan has been drawn.
    window.click("average")
    window.expect(rendered(cleave, "field"), tolerance=2)
    [result] = window.quit()["results"]
    assert (result["variant"], cuts(result)) == ("fused", FIELD_FUSED)
    assert_sane(result)


def test_sliders_act_while_they_are_dragged(cleave, open_window):
    window = open_window("--paused")
    before = rendered(cleave, "field")
    window.expect(before)
    window.point_at("radius slider")
    tool("xdotool", "mousedown", 1)
    window.expect_change(before)
    # Past either end, the value is known whatever the slider's length.
    for dx, radius in [(125, 32), (-125, 0)]:
        window.point_at("radius slider", dx)
        window.expect(rendered(cleave, "field", "--set", f"radius={radius}"))


@pytest.mark.slow
def test_a_setting_survives_a_visit_to_another_pipeline(cleave, open_window):
    zoomed = rendered(cleave, "field", "--set", "zoom=4", "--set", "map=magma")
    window = open_window("--paused", "--set", "map=magma")
    before = rendered(cleave, "field", "--set", "map=magma")
    window.expect(before)
    window.point_at("zoom slider")
    tool("xdotool", "mousedown", 1)
    window.expect_change(before)
    window.point_at("zoom slider", 125)
    window.expect(zoomed)
    tool("xdotool", "mouseup", 1)
    window.press("p")
    window.expect_change(zoomed)
    window.click("field")
    window.expect(zoomed)


def test_picking_a_stage(cleave, open_window):
    settings = ["--set", "radius=9"]
    colours = rendered(cleave, "field", *settings, "--stage", "colormap")
    smoothed = rendered(cleave, "field", *settings)
    assert difference(colours, smoothed) > 2
    width, height = layout.picture_size()
    values = cleave.render("field", "--size", f"{width}x{height}", "--stage", "cubic")

    window = open_window("--paused", *settings)
    window.expect(smoothed)
    window.click("cubic")
    # One channel is shown in grey, over its range.
    window.expect(np.dstack([to_bytes((values + 1) / 2)] * 3), tolerance=1)
    window.press("4")
    window.expect(smoothed)
    window.click("colormap")
    window.expect(colours)
    assert cuts(window.quit()["results"][0]) == FIELD_SPLIT[:-1]


def test_the_colour_bar_shows_the_map_from_end_to_end(open_window):
    window = open_window("--paused", "--set", "map=magma")
    window.press("c")
    width, height = layout.picture_size()
    expected = colormaps["magma"]((np.arange(480) + 0.5) / 480, bytes=True)[:, :3]

    def bar():
        return window.picture()[height - 53, width // 2 - 240 : width // 2 + 240]

    window.wait(lambda: difference(bar(), expected) <= 4, "the bar")


@pytest.mark.slow
def test_pause_holds_the_frame_and_play_goes_on_from_it(open_window):
    window = open_window("counter.cl")

    def frame():
        red, green, blue = window.picture()[-1, -1].tolist()
        return red + 256 * green if blue == 0 else -1

    window.wait(lambda: frame() > 2, "the first frames")
    window.click("pause")
    held = frame()
    for _ in range(4):
        window.click("help")  # each takes at least one redraw
    assert frame() in (held, held + 1)  # one frame may have been on its way
    window.press("space")
    window.wait(lambda: frame() > held + 2, "more frames")


@pytest.mark.slow
def test_hiding_the_panels_gives_the_picture_the_whole_window(cleave, open_window):
    expected = rendered(cleave, "field", size=layout.WINDOW)
    window = open_window("--paused")
    window.press("ctrl+b")
    window.wait(lambda: difference(window.pixels(), expected) == 0, "the picture alone")


@pytest.mark.slow
def test_a_stage_that_does_not_build_leaves_the_window_usable(cleave, open_window):
    width, height = layout.picture_size()
    picture = noise_bytes(height, width, 3)
    window = open_window("broken.cl", "-i", save("in.png", picture))
    window.wait(lambda: "broken.cl:6:" in window.messages, "the build error")
    window.press("p")
    window.expect(rendered(cleave, "field", "-i", "in.png"))
    assert window.messages.count("broken.cl:6:") == 1
