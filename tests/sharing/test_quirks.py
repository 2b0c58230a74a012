"""Drivers that cannot share, or can do little: the right picture, or one clear error."""

import pytest
from support.layer import summary, under_layer
from support.oracles import LEVEL
from support.pictures import assert_close, noise, save
from support.timings import host_steps
from support.window import rendered

REASONS = {
    "null-device": "another device",
    "context-9999": "-9999",
    "texture-fails": "clCreateFromGLTexture",
    "wrong-pixels": "self-test",
    "no-images": "image support",
}


@pytest.mark.slow_except(mode="wrong-pixels")
@pytest.mark.parametrize("mode", REASONS)
def test_the_window_falls_back_to_copying(cleave, open_window, mode):
    window = open_window("--paused", program=under_layer(cleave, mode))
    window.expect(rendered(cleave, "field"))
    report, counts = window.quit(), summary(window.messages)
    assert (report["interop"], host_steps(report["results"][0])) == ("copy", ["copy", "draw"])
    assert REASONS[mode] in report["interop_reason"]
    assert counts["acquires"] == counts["releases"]


@pytest.mark.slow_except(mode="wrong-pixels")
@pytest.mark.parametrize("mode", REASONS)
def test_demanding_sharing_fails_with_the_reason(cleave, display, mode):
    program = under_layer(cleave, mode)
    assert REASONS[mode] in program.with_env(**display).error("view", "--interop", "shared", "--frames", 1)
    assert REASONS[mode] in program.error("check", "field", "--interop", "shared")


@pytest.mark.parametrize("mode", REASONS)
def test_devices_gives_the_reason(cleave, mode):
    [device] = under_layer(cleave, mode).json("devices")["devices"]
    assert device["gl_sharing"] is False
    assert REASONS[mode] in device["gl_sharing_reason"]


@pytest.mark.slow_except(mode="gpu,small-groups", variant="fused")
@pytest.mark.parametrize("mode", ["small-groups", "gpu,small-groups", "gpu,no-images"])
@pytest.mark.parametrize("variant", ["split", "fused"])
def test_a_limited_device_makes_the_right_picture(cleave, mode, variant):
    # A smooth map, so that a value right on a step stays within the tolerance.
    grid = save("grid.npy", noise(19, 31))
    command = ["field", "-i", grid, "--size", "131x67", "--variant", variant, "--set", "map=gray"]
    assert_close(under_layer(cleave, mode).render(*command), cleave.render(*command), 2 * LEVEL)


@pytest.mark.slow
def test_small_groups_can_share(cleave):
    check = ["check", "field", "--interop", "shared", "--size", "131x67"]
    report = under_layer(cleave, "gpu,small-groups").json(*check)
    assert (report["ok"], report["interop"]) == (True, "shared")


@pytest.mark.parametrize(
    "line",
    [
        "render field -o out.png",
        "bench field",
        "check field",
        "view --frames 3 --interop shared",
        "view --frames 3 --interop copy",
    ],
)
def test_memory_that_fails_at_first_use_is_a_clear_error(cleave, display, line):
    program = under_layer(cleave, "late-alloc-failure").with_env(**display)
    assert "out of memory; try a smaller --size" in program.error(*line.split())


@pytest.mark.slow
@pytest.mark.parametrize("interop", ["shared", "copy"])
def test_a_smaller_size_then_works(cleave, display, interop):
    program = under_layer(cleave, "late-alloc-failure").with_env(**display)
    assert program.json("view", "--frames", 3, "--size", "64x48", "--interop", interop)["frames"] == 3


@pytest.mark.slow
def test_the_window_outlives_a_lack_of_memory(cleave, open_window):
    window = open_window("--paused", program=under_layer(cleave, "late-alloc-failure"))
    window.wait(lambda: "out of memory" in window.messages, "the error")
    window.resize(728, 396)
    window.expect(rendered(cleave, "field", size=(400, 300)))
    assert window.quit()["interop"] == "shared"
