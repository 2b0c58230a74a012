"""A GPU has kernels of its own to unpack, measure and pack frames. They must agree with a CPU's."""

import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import video
from support.layer import under_layer
from support.pictures import assert_close, load, noise, save


@pytest.fixture
def gpu(cleave):
    return under_layer(cleave, "gpu")


def frames_of(program, *arguments):
    return np.array([load(name) for name in program.json("render", *arguments, "-o", "frame%d.npy")["files"]])


@pytest.mark.slow_except(pipeline="image", name="yuv.mp4")
@pytest.mark.parametrize("pipeline", ["image", "luminance", "ffmpeg.cl:swirl"])
@pytest.mark.parametrize(("name", "size"), [("yuv.mp4", "70x38"), ("odd.webm", "63x47")])
def test_frames_are_unpacked_alike_to_buffers_and_images(cleave, gpu, pipeline, name, size):
    arguments = [pipeline, "-i", video.make(name, size=size, frames=2)]
    assert_close(frames_of(gpu, *arguments), frames_of(cleave, *arguments), 1e-5)


@pytest.mark.slow_except(shape=(47, 63, 4))
@pytest.mark.parametrize("shape", [(38, 70, 4), (47, 63, 4), (1, 1, 4), (38, 70)])
def test_frames_are_packed_alike(cleave, gpu, shape):
    picture = noise(*shape, low=-0.2, high=1.2)
    picture.flat[5::41] = np.nan
    save("in.npy", picture)
    # Encoding would lose the last bits, so the frame is copied on its way to the encoder.
    spy = Path("bin", "ffmpeg").resolve()
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\ntee packed.yuv | {shlex.quote(shutil.which("ffmpeg"))} "$@"\n')
    spy.chmod(0o755)

    def packed(program):
        spying = program.with_env(PATH=f"{spy.parent}:{os.environ['PATH']}")
        spying.run("render", "image", "-i", "in.npy", "--frames", 1, "-o", "out.mp4")
        return np.fromfile("packed.yuv", np.uint8)

    expected, actual = packed(cleave), packed(gpu)
    assert len(expected) >= 1.5 * shape[0] * shape[1]
    assert_close(actual, expected, 1)
    assert np.mean(actual != expected) < 0.01


@pytest.mark.slow
def test_deep_interlaced_frames_pass_alike(cleave, gpu):
    video.make(
        "in.mp4", "-pix_fmt", "yuv420p10le", "-vf", "setfield=tff", "-flags", "+ildct", size="70x36", frames=2
    )
    planes = []
    for program in (cleave, gpu):
        program.run("render", "image", "-i", "in.mp4", "--quality", 100, "-o", "out.mp4")
        planes.append(video.samples("out.mp4"))
    assert np.abs(planes[0] - planes[1]).mean() < 1


@pytest.mark.slow_except(shape=(207, 331))
@pytest.mark.parametrize("shape", [(1, 2), (2, 3001), (207, 331), (207, 331, 4)])
def test_ranges_are_measured_alike(cleave, gpu, shape):
    picture = noise(*shape, low=-3, high=5)
    picture.flat[2::41], picture.flat[3::43], picture.flat[-1] = np.nan, np.inf, 9
    arguments = ["levels", "-i", save("in.npy", picture)]
    assert_close(gpu.render(*arguments), cleave.render(*arguments), 1e-5)
