"""Probes' charts, checkpoints, and going back, in the window."""

from pathlib import Path

import numpy as np
import pytest
from support import layout
from support.chains import chain, counter, stage
from support.desktop import capture, tool
from support.live import expect_count, gauged_counter, reading, write_gauge
from support.probes import probe, probed

COUNT = probe("count", pixel=[0, 0], unit="steps")
FUSE = """
stage float burn(Image count, int x, int y) {
    return value_at(count, x, y) >= 300.0f ? NAN : value_at(count, x, y) + 1.0f;
}
"""
MENU, MENU_ROW_HEIGHT = (304, 76), 19


def click_at(window, x, y):
    tool("xdotool", "mousemove", "--window", window.id, x, y)
    window.click_here()


def curve_in(pixels):
    """The height of the coloured pixels in each column that has any. All else in a chart is grey."""
    coloured = np.ptp(pixels[..., :3].astype(int), axis=-1) > 60
    return [-np.flatnonzero(column).mean() for column in coloured.T if column.any()]


def rises(curve):
    return len(curve) > 150 and (np.diff(curve) >= 0).all() and curve[-1] > curve[0] + 20


def test_the_chart_follows_the_simulation(open_window):
    window = open_window(gauged_counter(tail=COUNT))
    window.wait(lambda: (reading(window) or 0) > 30, "some steps")
    window.wait(lambda: rises(curve_in(window.pixels()[112:190, : layout.SIDEBAR_WIDTH])), "a rising curve")
    report = window.quit()
    assert report["probes"]["count"] == pytest.approx(report["steps"], abs=8)  # a frame may be in flight


@pytest.mark.slow
def test_a_probe_that_cannot_be_read_is_a_warning_until_it_is_mended(open_window):
    window = open_window(gauged_counter(tail=probe("count")), "--paused", closes_banner=False)
    expect_count(window, 1)
    window.wait(lambda: "`reduce`" in window.messages, "the warning")
    gauged_counter(tail=COUNT)
    window.wait(lambda: not window.has_banner(), "the reload")
    window.press("period")
    expect_count(window, 2)
    assert window.quit()["probes"] == {"count": 2}


@pytest.mark.slow
def test_a_show_has_a_chart_that_can_be_hidden(open_window):
    black = counter(stage("level", "black"), size=None, tail=COUNT)
    window = open_window(black, "--show", "--panel", waits_for_drawing=False)
    show = window.find("^cleave show$")
    tool("xdotool", "windowactivate", "--sync", show)
    window.wait(lambda: (pixels := capture(show)) is not None and rises(curve_in(pixels)), "a rising curve")
    window.press("h")
    window.wait(lambda: not capture(show)[..., :3].any(), "a black screen")


def test_a_checkpoint_goes_from_the_window_to_render_and_back(cleave, open_window):
    window = open_window(gauged_counter(tail=COUNT), "--paused")
    for count in (1, 2):
        expect_count(window, count)
        window.press("period")
    expect_count(window, 3)
    window.press("ctrl+shift+k")
    window.enter("three")
    window.wait(Path("three.checkpoint").exists, "the checkpoint")

    resumed = ["chain.toml", "--resume", "three.checkpoint"]
    assert probed(cleave, *resumed, "--frames", 118, "--checkpoint", "later")[0].tolist() == [3, 3 / 60, 4]
    assert np.load("out.npy").shape[1::-1] == layout.picture_size()
    window.drop(Path("later").resolve())
    expect_count(window, 121)
    window.press("period")
    expect_count(window, 122)
    report = window.quit()
    assert (report["probes"], report["seconds"]) == ({"count": 122}, pytest.approx(121 / 60))


@pytest.mark.slow
def test_the_window_keeps_a_checkpoints_size_until_it_starts_again(cleave, open_window):
    cleave.render(gauged_counter(), "--size", "800x600", "--frames", 50, "--checkpoint", "a.checkpoint")
    window = open_window("chain.toml", "--resume", "a.checkpoint", "--paused")
    expect_count(window, 50)
    assert reading(window, at=(0.02, 0.02)) is None
    window.press("r")
    expect_count(window, 1, at=(0.02, 0.02))


@pytest.mark.slow
def test_a_dropped_checkpoint_that_does_not_fit_changes_nothing(cleave, open_window):
    for name, state in [("named", stage("level", "other")), ("typed", stage("clocks", "count"))]:
        other = chain(stage("level", "zero"), state | {"next": state["name"]}, path="other.toml")
        cleave.render(other, "--size", "800x600", "--checkpoint", f"{name}.checkpoint")
    window = open_window(gauged_counter(), "--paused")
    expect_count(window, 1)
    for count, name, cause in [(2, "named", "holds the state 'other'"), (3, "typed", "pixels of float4")]:
        window.drop(Path(f"{name}.checkpoint").resolve())
        window.wait(lambda cause=cause: cause in window.messages, "the error")
        window.press("period")
        expect_count(window, count)
    window.resize(1400, 800)
    expect_count(window, 3, at=(0.98, 0.98))


@pytest.mark.slow
def test_one_state_is_reset_from_the_menu(cleave, open_window):
    cleave.render(gauged_counter(), "--size", "800x600", "--frames", 50, "--checkpoint", "a.checkpoint")
    window = open_window("chain.toml", "--resume", "a.checkpoint", "--paused")
    expect_count(window, 50)
    click_at(window, *MENU)
    click_at(window, MENU[0] + 60, MENU[1] + 2 * MENU_ROW_HEIGHT + 6)
    expect_count(window, 0)
    assert window.quit()["steps"] == 50


@pytest.mark.slow
def test_the_banner_of_a_blow_up_goes_back_to_before_it(open_window):
    write_gauge(200)
    Path("fuse.cl").write_text(FUSE)
    stages = [stage("level", "count", next="burn"), stage("fuse.cl:burn"), stage("gauge.cl", "gauge")]
    window = open_window(chain(*stages, tail=COUNT))
    window.wait(lambda: "blew up" in window.messages, "the blow-up")
    window.let_draw(3)
    click_at(window, layout.SIDEBAR_WIDTH + 70, layout.MENU_HEIGHT + 92)
    expect_count(window, 120)
    window.wait(lambda: not window.has_banner(), "the banner to close")
    window.press("period")
    expect_count(window, 121)
    report = window.quit()
    assert (report["steps"], report["paused"], report["probes"]) == (121, True, {"count": 121})
