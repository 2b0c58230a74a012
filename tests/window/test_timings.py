"""What the window measures and reports, and nothing about how fast."""

import pytest
from support import layout
from support.timings import FIELD_FUSED, FIELD_SPLIT, assert_sane, cuts, host_steps


@pytest.mark.slow_except(variant="split")
@pytest.mark.parametrize(
    ("options", "variant", "kernels"),
    [([], "split", FIELD_SPLIT), (["--variant", "fused", "--no-vsync"], "fused", FIELD_FUSED)],
)
def test_report_after_n_frames(cleave, display, options, variant, kernels):
    report = cleave.with_env(**display).json("view", "--frames", 12, *options)
    assert (report["pipeline"], report["frames"], report["interop"]) == ("field", 12, "copy")
    assert report["size"] == list(layout.picture_size())
    assert report["device"] == cleave.json("devices")["devices"][0]["name"]
    [result] = report["results"]
    assert (result["variant"], cuts(result), host_steps(result)) == (variant, kernels, ["copy", "draw"])
    assert_sane(result)


def test_the_panel_keeps_measuring(open_window):
    window = open_window()
    for _ in range(3):
        before = window.pixels()[layout.TIMINGS_PANEL]
        window.wait(lambda old=before: (window.pixels()[layout.TIMINGS_PANEL] != old).any(), "new timings")
    assert_sane(window.quit()["results"][0])


@pytest.mark.slow
def test_redrawing_an_old_picture_is_not_a_frame(open_window):
    window = open_window("counter.cl", "--paused", "--size", "100x100")
    window.wait(lambda: (window.picture() == 0).all(axis=-1).any(), "frame 0, which is black")
    for _ in range(4):
        window.click("help")
    assert window.quit()["frames"] == 1


@pytest.mark.slow
def test_waiting_for_frames_that_cannot_come_is_an_error(cleave, display):
    cleave.render("fill", "--size", "8x8", to="in.png")
    result = cleave.with_env(**display).run("view", "broken.cl", "-i", "in.png", "--frames", 3, status=1)
    assert "broken.cl:6:" in result.stderr


def test_sharing_cannot_be_demanded_of_a_driver_without_it(cleave, display):
    assert "cl_khr_gl_sharing" in cleave.with_env(**display).error("view", "--interop", "shared")
