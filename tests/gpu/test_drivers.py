"""What real GPUs' drivers do and PoCL does not, by imitation."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import video
from support.chains import chain, counter, stage
from support.layer import summary, under_layer
from support.oracles import LEVEL
from support.pictures import assert_close, noise, save

FIELD = ["field", "--size", "131x67", "--set", "map=gray"]
CHURN = ["slow.cl:pixels", "--size", "128x1024", "--no-trial"]


def kernels_of(report):
    return [kernel for result in report["results"] for kernel in result["kernels"]]


@pytest.mark.slow
def test_no_shape_for_a_cpu_goes_to_a_gpu_unasked(cleave):
    gpu = under_layer(cleave, "gpu")
    shapes = {entry["shape"] for entry in gpu.json("check", *FIELD, "--all-shapes")["results"]}
    assert {"gpu", "gpu-generated"} <= shapes and all(shape.startswith("gpu") for shape in shapes)

    path = chain(stage("=copy"), tail='[[variant]]\nname = "from_a_laptop"\nshape = "cpu-generated"')

    def source(*options):
        return gpu.json("source", path, *options)["kernels"]

    assert source() == source("--shape", "gpu-generated") != source("--shape", "cpu-generated")


@pytest.mark.slow_except(variant="fused")
@pytest.mark.parametrize("variant", ["split", "fused"])
def test_a_kernels_own_limit_on_its_groups_is_obeyed(cleave, variant):
    arguments = [*FIELD, "-i", save("grid.npy", noise(19, 31)), "--variant", variant]
    assert_close(
        under_layer(cleave, "gpu,kernel-group=24").render(*arguments), cleave.render(*arguments), 2 * LEVEL
    )


@pytest.mark.slow
def test_a_users_group_is_made_smaller_if_it_can_be_and_else_refused(cleave):
    limited = under_layer(cleave, "gpu,kernel-group=8")
    arguments = ["slow.cl:sliced", "--size", "50x9"]
    assert "not run in groups of 16x1" in limited.run("render", *arguments, "-o", "small.npy").stderr
    assert_close(np.load("small.npy"), cleave.render(*arguments))
    message = limited.error("render", "heavy.cl:in_groups", "--size", "80x40", "-o", "out.npy")
    assert "8 work-items in a group at most, not 8x4" in message


def rounds_that_take(cleave, ms):
    report = cleave.json("bench", *CHURN, "--shape", "gpu", "--set", "rounds=200", "--frames", 3)
    return round(200 * ms / kernels_of(report)[0]["ms"]["median"])


@pytest.mark.slow_except(clock="")
@pytest.mark.parametrize("clock", ["", ",slow-clock", ",no-clock"])
def test_slices_keep_long_work_from_the_watchdog_whatever_the_clock(cleave, clock):
    rounds = ["--set", f"rounds={rounds_that_take(cleave, 2000)}"]
    watched = under_layer(cleave, f"gpu,watchdog-ms=700{clock}")
    result = watched.run("render", *CHURN, *rounds, "-o", "out.npy")
    counts = summary(result.stderr)
    assert counts["resets"] == 0 and counts["launches"] > 20


@pytest.mark.slow
def test_the_watchdog_stops_what_is_not_sliced(cleave):
    rounds = f"rounds={rounds_that_take(cleave, 1000)}"
    result = under_layer(cleave, "gpu,watchdog-ms=20").run(
        "render", "slow.cl:whole", *CHURN[1:], "--set", rounds, "-o", "out.npy", status=1
    )
    assert "CL_OUT_OF_RESOURCES" in result.stderr and not Path("out.npy").exists()


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["slow-clock", "no-clock"])
def test_times_are_right_whatever_the_clock(cleave, clock):
    arguments = [*CHURN, "--set", "rounds=1000", "--frames", 3, "--trace", "trace.json"]
    [result] = under_layer(cleave, f"gpu,{clock}").json("bench", *arguments)["results"]
    frame_ms = result["frame_ms"]["median"]
    assert 0.2 < result["kernels"][0]["ms"]["median"] / frame_ms < 2
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert 0.1 < sum(event.get("dur", 0) for event in events) / 1000 / frame_ms < 10


def test_on_mesa_most_short_launches_go_untimed_with_the_same_result(cleave):
    path = counter(stage("add", "more", repeat=30))
    arguments = ["render", path, "--frames", 64, "--no-trial", "--schedule", "more=stored", "-o"]
    counts = summary(under_layer(cleave, "gpu,mesa").run(*arguments, "%02d.npy").stderr)
    assert counts["launches"] > 64 * 30 > 2 * counts["timed_launches"]
    assert [np.load(f"{frame:02}.npy")[0, 0] for frame in range(64)] == list(range(31, 95))


@pytest.mark.slow
@pytest.mark.parametrize("kernel", ["ffmpeg.cl:swirl", "slow.cl:whole"])
def test_on_mesa_nothing_is_filled_or_copied_on_the_host(cleave, kernel):
    inputs = ["-i", save("in.npy", noise(32, 64, 4))] if "swirl" in kernel else ["--size", "64x32"]
    arguments = [kernel, *inputs, "--no-trial"]
    assert_close(under_layer(cleave, "gpu,mesa").render(*arguments), cleave.render(*arguments), 1e-6)


def test_copying_asks_no_driver_about_opengl(cleave, display):
    crashing = under_layer(cleave, "gpu,gl-query-crashes").with_env(**display)
    view = ["view", "fill", "--frames", 2, "--interop"]
    assert crashing.json(*view, "copy")["frames"] == 2
    assert crashing.run_to_any_end(*view, "auto").returncode != 0


def test_the_lessons_kernels_are_sliced_and_a_lone_work_item_gets_no_large_picture(cleave):
    gpu, lesson = under_layer(cleave, "gpu"), ["loop", "--size", "1200x900", "-o", "out.npy", "--variant"]
    assert summary(gpu.run("render", *lesson, "per-pixel").stderr)["launches"] > 3
    assert "all 1200x900 pixels to one work-item" in gpu.error("render", *lesson, "one-item")
    cleave.run("render", *lesson, "one-item")


@pytest.mark.slow
def test_a_lone_work_item_with_a_small_job_may_be_given_a_large_picture(cleave):
    assert under_layer(cleave, "gpu").render("pathtrace", "--size", "1920x1080").std() > 0.01


def test_no_frame_is_stale_if_the_driver_finishes_early(cleave):
    video.make("in.mp4", frames=100)
    for name, mode in (("early", "gpu,mesa,early-finish"), ("usual", "gpu")):
        job = ["render", "gaussian", "-i", "in.mp4", "--codec", "ffv1", "-o", f"{name}.mkv"]
        under_layer(cleave, mode).run(*job)
    assert np.array_equal(video.samples("early.mkv"), video.samples("usual.mkv"))
