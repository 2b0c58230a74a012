"""The sharing layer accepts correct use, stops each kind of misuse, and imitates each quirk."""

import os
import re
import subprocess
from pathlib import Path

import pytest

BINARIES = Path(os.environ["CLEAVE_BUILD"]).resolve() / "tests" / "layer"
VIOLATION_STATUS = 70


def run(*arguments, mode=""):
    environment = os.environ | {
        "OPENCL_LAYERS": str(BINARIES / "libsharing_layer.so"),
        "OCL_ICD_VENDORS": "pocl.icd",
        "CLEAVE_LAYER_MODE": mode,
    }
    command = [BINARIES / "layer_client", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


def fields(text):
    return dict(word.split("=") for word in text.split() if "=" in word)


def summary(result, status=0):
    assert result.returncode == status, result.stderr
    [line] = [line for line in result.stderr.splitlines() if line.startswith("sharing layer: ")]
    return line.removeprefix("sharing layer: ")


def summary_of_frames(api, count, hooks):
    return (
        f"api={api} acquires={count} releases={count} host_reads=0 hooks={hooks} "
        f"launches={count} timed_launches={count} resets=0 vsyncs=0"
    )


@pytest.mark.slow_except(kind="glx")
@pytest.mark.parametrize(("kind", "api"), [("glx", "glx"), ("glfw-egl", "egl"), ("egl", "egl")])
def test_frames_reach_the_texture(kind, api):
    assert summary(run("frames", kind)) == summary_of_frames(api, 20, "on")


def test_gl_contexts_may_follow_one_another():
    assert summary(run("frames", "egl", "glx")) == summary_of_frames("glx", 40, "on")


def test_a_process_without_gl():
    result = run()
    assert summary(result) == summary_of_frames("none", 0, "off")
    assert result.stdout == "images=1\n"


@pytest.mark.slow_except(scenario="frames")
@pytest.mark.parametrize(
    ("scenario", "mode"),
    [
        ("frames-beside-worker", ""),
        ("poison-until-wait", ""),
        ("acquire-keeps-pixels", ""),
        ("gl-state-survives", ""),
        ("float-texture", ""),
        ("frames", "bgra,gpu,small-groups"),
        ("gl-sync", "null-gl-sync"),
    ],
)
def test_correct_use_is_accepted(scenario, mode):
    assert summary(run(scenario, "egl", mode=mode)).startswith("api=egl ")


def test_host_traffic_is_counted_in_bytes():
    assert fields(summary(run("host-traffic", "egl")))["host_reads"] == "54321"


MISUSES = {
    "no-platform": "CL_CONTEXT_PLATFORM is missing",
    "two-displays": "exactly one display",
    "user-sync": "USER_SYNC is not allowed",
    "wrong-gl-context": "is not the current GL context",
    "wrong-display": "is not the current egl display",
    "plain-context": "does not share with GL",
    "incomplete-texture": "is incomplete",
    "empty-texture": "is empty",
    "unlisted-format": "unlisted texture format",
    "wrong-level": "only level 0",
    "no-access-flag": "exactly one access flag",
    "gl-buffer": "does not offer",
    "gl-sync": "without cl_khr_gl_event",
    "kernel-unacquired": r"kernel launch: texture \d+ is not acquired",
    "fill-unacquired": r"transfer: texture \d+ is not acquired",
    "other-queue": "acquired on another queue",
    "stale-argument": "argument 0 is a shared image that no longer exists",
    "double-acquire": "acquired twice",
    "release-unacquired": "clEnqueueReleaseGLObjects: .* is not acquired",
    "acquire-plain-buffer": "not a shared image",
    "acquire-on-worker": "clEnqueueAcquireGLObjects: .* not current",
    "no-glfinish": "no glFinish",
    "no-glfinish-after-creation": "no glFinish",
    "draw-acquired": "glDrawArrays: .* still acquired",
    "read-acquired": "glGetTexImage: .* still acquired",
    "clear-acquired": "glClear: .* still acquired",
    "wait-on-kernel-only": "glDrawArrays: .* not waited",
    "wait-on-worker": "glDrawArrays: .* not waited",
    "respecify": "glTexImage2D: .* is shared",
    "move-base-level": "glTexParameteri: .* is shared",
    "delete": "glDeleteTextures: .* is shared",
    "respecify-unseen": "clEnqueueAcquireGLObjects: .* changed while shared",
    "delete-unseen": "is deleted",
    "draw-after-reload": "glDrawArrays: .* still acquired",
    "gl-dies-before-image": "clReleaseMemObject: .* dead",
    "gl-dies-before-context": "clReleaseContext: .* dead",
    "destroy-acquired": "clReleaseMemObject: .* still acquired",
    "leak-image": r"leak: the image of texture \d+$",
    "leak-acquired": "leak: .* still acquired",
    "leak-context": "leak: 1 sharing context",
    "leak-event": "leak: 1 event",
}


def assert_violation(result, pattern):
    line = summary(result, VIOLATION_STATUS)
    assert re.match(f"VIOLATION: .*{pattern}", line), line


@pytest.mark.slow_except(scenario="draw-acquired")
@pytest.mark.parametrize("scenario", MISUSES)
def test_misuse_is_a_violation(scenario):
    assert_violation(run(scenario, "egl"), MISUSES[scenario])


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["draw-acquired", "gl-dies-before-image", "acquire-on-worker"])
def test_misuse_is_a_violation_under_glx(scenario):
    assert_violation(run(scenario, "glx"), MISUSES[scenario])


@pytest.mark.parametrize(
    ("mode", "pattern"),
    [
        ("drop-acquire", "kernel launch: .* not acquired"),
        ("drop-release", "still acquired"),
        ("drop-wait", "not waited"),
        ("drop-glfinish", "no glFinish"),
        ("bgra,brga", "unknown mode 'brga'"),
    ],
)
def test_mode_turns_correct_frames_into_a_violation(mode, pattern):
    assert_violation(run("frames", "egl", mode=mode), pattern)


@pytest.mark.parametrize(
    ("mode", "complaint"),
    [
        ("null-device", "no device drives the GL context"),
        ("context-9999", "clCreateContext failed with -9999"),
        ("texture-fails", "clCreateFromGLTexture failed with -60"),
        ("no-images", "clCreateFromGLTexture failed with -59"),
        ("wrong-pixels", "pixel 0 is [255, 0, 255, 255]"),
    ],
)
def test_quirk_defeats_sharing_without_a_violation(mode, complaint):
    result = run("frames", "egl", mode=mode)
    assert summary(result, status=1).startswith("api=")
    assert complaint in result.stderr


def test_no_images():
    result = run(mode="no-images")
    assert result.stdout == "images=0\n"
    assert "clCreateImage failed with -59" in result.stderr


WITHOUT_QUIRKS = """
    sharing=true gl_event=false bgra=false is_gpu=false finds_gpu=false finds_cpu=true
    device_limit_64=false kernel_limit_64=false launch_64=0 launch_65=0
    launch_large=0 fill_large=0 migrate_large=0 map_large=0 arg_info=0
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "changes"),
    [
        ("", ""),
        ("bgra", "bgra=true"),
        ("null-gl-sync", "gl_event=true"),
        ("gpu", "is_gpu=true finds_gpu=true finds_cpu=false"),
        ("small-groups", "device_limit_64=true kernel_limit_64=true launch_65=-54"),
        ("late-alloc-failure", "launch_large=-4 fill_large=-4 migrate_large=-4 map_large=-4"),
        ("no-arg-info", "arg_info=-19"),
    ],
)
def test_quirk_changes_only_its_own_answers(mode, changes):
    result = run("probe", "egl", mode=mode)
    assert result.returncode == 0, result.stderr
    assert fields(result.stdout) == fields(WITHOUT_QUIRKS) | fields(changes)
