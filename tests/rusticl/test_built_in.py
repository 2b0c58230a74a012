"""The built-in pipelines, library, demos, lessons and video on a GPU-type device. Its times mean nothing."""

import os
import subprocess

import numpy as np
import pytest
from demos.rig import NAMES as DEMOS
from lessons.rig import NAMES as LESSONS
from library.rig import picture_of
from support import layout, video
from support.layer import under_layer
from support.oracles import LEVEL
from support.pictures import assert_close, load, noise, save
from support.program import BUILD, DEADLINE_S, ROOT

FILTERS = sorted(
    path.stem
    for path in (ROOT / "kernels" / "stages").glob("*.cl")
    if "Image " in path.read_text() and path.stem != "plot"  # which `series` runs
)
SMALL = ["--size", "67x41"]


def share_that_differs(actual, expected, tolerance):
    """A pixel on a table's step, or a particle on a cell's edge, may fall either way."""
    assert actual.shape == expected.shape
    return np.mean(~np.isclose(actual, expected, rtol=1e-3, atol=tolerance, equal_nan=True))


def test_it_is_the_default_and_runs_the_tuned_kernels(gpu):
    [device] = [device for device in gpu.json("devices")["devices"] if device["default"]]
    assert (device["type"], device["platform"]) == ("gpu", "rusticl")
    [result] = gpu.json("bench", "field", "--variant", "fused", *SMALL, "--frames", 2)["results"]
    assert result["kernels"][-1]["kernel"] == "field_gpu" and result["kernels"][-1]["ms"]["median"] > 1e-3


@pytest.mark.slow_except(name="field")
@pytest.mark.parametrize("name", ["field", "series"])
def test_every_variant_and_shape_reaches_the_texture(connected, interop, name):
    report = connected.json("check", name, "--all-shapes", "--interop", interop, "--size", "259x71")
    assert (report["ok"], report["interop"]) == (True, interop)
    assert all(entry["shape"].startswith("gpu") for entry in report["results"])


@pytest.mark.slow
def test_kernels_for_a_cpu_need_more_private_memory_than_a_gpu_has(gpu):
    limited = under_layer(gpu, "private-bytes=4096")
    assert limited.json("check", "field", "--all-shapes", *SMALL)["ok"]
    assert limited.json("check", "gain.cl", *SMALL)["ok"]
    asked = [
        "render",
        "cubic",
        "-i",
        save("in.npy", noise(9, 9)),
        *SMALL,
        "--shape",
        "cpu-portable",
        "-o",
        "out.npy",
    ]
    assert "CL_OUT_OF_RESOURCES" in limited.error(*asked)


@pytest.mark.slow_except(name="gaussian", channels=4)
@pytest.mark.parametrize("channels", [1, 4])
@pytest.mark.parametrize("name", FILTERS)
def test_a_filter_agrees_with_pocl(cleave, gpu, name, channels):
    inputs = [
        "-i",
        save("a.npy", noise(37, 101, 2) if name == "vectors" else picture_of((101, 37), channels)),
    ]
    if name == "flow":
        inputs += ["-i", save("b.npy", np.roll(load("a.npy"), 1, axis=1))]
    if name == "blend":
        inputs += ["-i", save("b.npy", picture_of((101, 37), channels, 1))]
    assert share_that_differs(gpu.render(name, *inputs), cleave.render(name, *inputs), 2e-3) < 0.003


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_agrees_with_pocl_and_shares_the_same_picture(cleave, gpu, name):
    arguments = [name, *SMALL, "--frames", 2]
    assert (
        share_that_differs(gpu.render(*arguments), cleave.render(*arguments, "--shape", "gpu"), 2 * LEVEL)
        < 0.02
    )
    assert under_layer(gpu).json("check", name, *SMALL, "--interop", "shared")["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_a_lessons_variants_agree_with_each_other_and_with_pocl(cleave, gpu, name):
    assert share_that_differs(gpu.render(name, *SMALL), cleave.render(name, *SMALL), 2 * LEVEL) < 0.01
    assert under_layer(gpu).json("check", name, *SMALL, "--interop", "shared")["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["gaussian", "ffmpeg.cl:swirl"])
def test_video_is_filtered_as_on_pocl(cleave, gpu, pipeline):
    video.make("in.mp4", frames=3)
    for name, program in (("gpu", under_layer(gpu, "mesa")), ("cpu", cleave)):
        program.run("render", pipeline, "-i", "in.mp4", "-o", f"{name}.mkv")
    assert np.abs(video.frames("gpu.mkv").astype(float) - video.frames("cpu.mkv")).mean() < 1


@pytest.mark.slow
@pytest.mark.parametrize("opened", ["grid.npy", "photo.png", "clip.mp4"])
def test_the_window_shows_what_pocl_does(cleave, connected, interop, display, opened):
    save("grid.npy", np.add.outer(np.arange(19.0), np.arange(31.0)))
    save("photo.png", (255 * picture_of((160, 90), 4)).astype(np.uint8))
    video.make("clip.mp4", frames=1)
    view = ["view", opened, "--size", "160x90", "--paused", "--frames", 2, "--screenshot"]
    assert connected.json(*view, "gpu.png")["interop"] == interop
    cleave.with_env(**display).run(*view, "cpu.png")
    seen, expected = (layout.picture_area(load(name))[200:] for name in ("gpu.png", "cpu.png"))
    assert expected.std() > 10
    assert_close(seen, expected, 3)


def test_the_reference_tests_of_field_pass(gpu):
    cases = "field is right at every kind of size"
    environment = gpu.environment | {"CLEAVE_TEST_DEVICE": "gpu"}
    command = [os.fspath(BUILD / "tests" / "device_tests"), cases]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=DEADLINE_S)
    assert "All tests passed" in result.stdout, result.stdout


@pytest.mark.slow
def test_the_doctor_passes(connected, interop):
    checks = {check["name"]: check["outcome"] for check in connected.json("doctor", "--quick")["checks"]}
    assert checks["pixels of field"] == "passed"
    assert checks["sharing on GLX"] == ("passed" if interop == "shared" else "skipped")
