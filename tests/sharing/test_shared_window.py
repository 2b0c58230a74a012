"""The window on a driver that shares: the last kernel writes the texture that is drawn."""

import json

import pytest
from support import layout
from support.layer import VIOLATION_STATUS, assert_shared, summary, under_layer
from support.pictures import assert_close, load, noise, noise_bytes, save
from support.timings import FIELD_SPLIT, assert_sane, cuts, host_steps
from support.window import rendered

APIS = {"glx": [], "egl": ["--egl"]}


@pytest.mark.slow_except(api="glx")
@pytest.mark.parametrize("api", APIS)
def test_frames_are_shared_and_no_pixel_visits_the_host(cleave, display, api):
    result = under_layer(cleave).with_env(**display).run("view", "--frames", 10, "--json", *APIS[api])
    assert_shared(result.stderr, api, frames=10)
    report = json.loads(result.stdout)
    [timings] = report["results"]
    assert report["interop"] == "shared"
    assert (cuts(timings), host_steps(timings)) == (FIELD_SPLIT, ["acquire", "release", "draw"])
    assert_sane(timings)


def test_the_layer_sees_a_copy(cleave, display):
    options = ["--frames", 10, "--size", "200x100", "--interop", "copy", "--json"]
    result = under_layer(cleave).with_env(**display).run("view", *options)
    counts = summary(result.stderr)
    assert json.loads(result.stdout)["interop"] == "copy"
    assert counts["acquires"] == 0
    assert counts["host_reads"] >= 10 * 200 * 100 * 4


@pytest.mark.slow
def test_an_inputs_range_is_measured_once_and_on_the_device(cleave, display):
    grid = noise(300, 400)
    view = ["view", save("grid.npy", grid), "--size", "400x300", "--interop", "shared", "--frames"]
    program = under_layer(cleave).with_env(**display)
    few, many = (summary(program.run(*view, frames).stderr)["host_reads"] for frames in (2, 8))
    assert few == many < grid.nbytes / 4


@pytest.mark.slow_except(mode="", arguments=["field"])
@pytest.mark.parametrize(
    ("api", "mode", "arguments"),
    [
        ("glx", "", ["field"]),
        ("egl", "", ["field", "--variant", "fused"]),
        ("glx", "", ["series"]),
        ("glx", "", ["field", "--stage", "cubic"]),
        ("glx", "", ["image", "-i", "translucent.png"]),
        ("glx", "bgra", ["field"]),
        ("egl", "gpu,bgra", ["field", "--variant", "fused"]),
    ],
    ids=str,
)
def test_shared_pixels_equal_copied_ones(cleave, display, api, mode, arguments):
    save("translucent.png", noise_bytes(301, 517, 4))
    program = under_layer(cleave, mode).with_env(**display)
    view = ["view", *arguments, *APIS[api], "--size", "517x301", "--paused", "--frames", 1]
    assert_shared(program.run(*view, "--interop", "shared", "--screenshot", "shared.png").stderr, api, 1)
    program.run(*view, "--interop", "copy", "--screenshot", "copied.png")
    shared, copied = (layout.picture_area(load(name)) for name in ("shared.png", "copied.png"))
    assert copied.std() > 10
    assert_close(shared, copied)


@pytest.mark.slow
@pytest.mark.parametrize("api", APIS)
def test_resizing_and_switching_while_shared(cleave, open_window, api):
    window = open_window("--paused", *APIS[api], program=under_layer(cleave))
    window.expect(rendered(cleave, "field"))
    window.click("fused")
    for size in [(901, 603), (1400, 800)]:
        window.resize(*size)
        window.expect(rendered(cleave, "field", "--variant", "fused", size=layout.picture_size(size)))
    window.click("series")
    window.expect(rendered(cleave, "series", size=layout.picture_size(size)))

    # Now with frames in flight, up to the exit.
    window.press("space")
    window.resize(*layout.WINDOW)
    window.click("image")
    window.click("field")
    window.minimise()
    window.restore()
    window.wait(lambda: window.is_lit("field"), "the window to be drawn again")
    window.expect_change(window.picture())
    report = window.quit()
    assert report["interop"] == "shared"
    assert_shared(window.messages, api, report["frames"])


@pytest.mark.slow_except(mode="drop-acquire")
@pytest.mark.parametrize(
    ("mode", "complaint"),
    [
        ("drop-acquire", "not acquired"),
        ("drop-release", "still acquired"),
        ("drop-wait", "not waited"),
        ("drop-glfinish", "no glFinish"),
    ],
)
def test_a_missing_call_would_be_caught(cleave, display, mode, complaint):
    result = under_layer(cleave, mode).with_env(**display).run("view", "--frames", 3, status=VIOLATION_STATUS)
    [violation] = [line for line in result.stderr.splitlines() if "VIOLATION" in line]
    assert complaint in violation
