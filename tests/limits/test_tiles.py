"""Pictures that the device cannot hold. Under `small-memory` it has 4 MiB, and 1 MiB in one piece."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.chains import chain, counter, stage
from support.layer import failing, under_layer
from support.oracles import LEVEL
from support.pictures import assert_close, load, noise, save
from support.program import not_under_sanitizers

WIDTH, HEIGHT = 301, 1003
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
SHAPES = pytest.mark.parametrize("shape", ["cpu-generated", "gpu-generated"])


@pytest.fixture
def small(cleave):
    return under_layer(cleave, "small-memory")


def in_tiles(small, *arguments):
    assert small.json("render", *arguments, "-o", "tiled.npy")["tiled"]
    return load("tiled.npy")


def assert_same_in_tiles(cleave, small, *arguments):
    assert_close(in_tiles(small, *arguments), cleave.render(*arguments, "--fuse", "auto"), 1e-6)


@pytest.mark.slow
@SHAPES
def test_field(cleave, small, shape):
    assert_same_in_tiles(cleave, small, "field", *SIZE, "--shape", shape, "--set", "radius=5", "--start", 40)


def test_tiles_agree_with_the_tuned_kernels(cleave, small):
    arguments = ["field", *SIZE, "--variant", "fused", "--set", "map=gray"]
    assert_close(in_tiles(small, *arguments), cleave.render(*arguments), 2 * LEVEL)
    assert not cleave.json("render", *arguments, "-o", "whole.npy")["tiled"]


@pytest.mark.slow_except(shape="cpu-generated", line="gaussian --set sigma=9")
@SHAPES
@pytest.mark.parametrize(
    "line",
    [
        "gaussian --set sigma=9",
        "bloom",
        "warp --set swirl=20",
        "cubic --size 97x2500",
        "flip.cl",
    ],
)
def test_overlaps_are_found(cleave, small, shape, line):
    assert_same_in_tiles(
        cleave, small, *line.split(), "-i", save("in.npy", noise(HEIGHT, 131, 4)), "--shape", shape
    )


@pytest.mark.slow
@SHAPES
def test_a_reduction(cleave, small, shape):
    assert_same_in_tiles(cleave, small, "reduce", "-i", save("in.npy", noise(4000, 31, 4)), "--shape", shape)


@pytest.mark.slow
def test_rows_that_depend_on_the_pixels(cleave, small):
    assert_same_in_tiles(cleave, small, "far.cl:displaced", "-i", save("in.npy", noise(4000, WIDTH)))


@pytest.mark.slow
def test_a_false_reach_does_no_harm(small):
    grid = noise(HEIGHT, WIDTH)
    assert (in_tiles(small, "boast.cl", "-i", save("in.npy", grid)) == grid[:, -1:]).all()


@pytest.mark.slow
def test_a_failed_launch_names_its_kernel(cleave):
    program = failing(cleave, "clEnqueueNDRangeKernel:1", "small-memory")
    grid = save("in.npy", noise(HEIGHT, WIDTH))
    assert (
        "kernel average_generated"
        in program.run("render", "average", "-i", grid, "-o", "o.npy", status=1).stderr
    )


@pytest.mark.slow
def test_one_range_holds_for_all_tiles(cleave, small):
    grid = noise(HEIGHT, WIDTH) + np.linspace(-3, 7, HEIGHT, dtype=np.float32)[:, None]
    arguments = ["colormap", "-i", save("in.npy", grid), "--shape", "cpu-generated"]
    assert_same_in_tiles(cleave, small, *arguments)


@pytest.mark.slow
def test_repeats(cleave, small):
    path = chain(stage("=average", repeat=3))
    assert_same_in_tiles(
        cleave, small, path, "-i", save("in.npy", noise(HEIGHT, WIDTH)), "--shape", "cpu-generated"
    )


@pytest.mark.slow
def test_a_small_simulation_may_draw_a_large_picture(cleave, small):
    assert (in_tiles(small, counter(stage("=cubic")), *SIZE, "--frames", 3) == 3).all()


@pytest.mark.slow_except(cause="'scale' is no pixel stage")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["textbook.cl:scale", "-i", "in.npy"], "'scale' is no pixel stage"),
        (["far.cl:whole_column", "-i", "in.npy"], "for only 16 of its rows"),
        (["depth.cl", "-i", "in.npy"], "the loop at depth.cl:4"),
        (["equalize", "-i", "in.npy"], "' is no pixel stage"),
        (["chain.toml", *SIZE], "'count' is a simulation's state"),
    ],
)
def test_what_cannot_be_tiled_is_refused_with_the_figures(small, arguments, cause):
    save("in.npy", np.vstack([noise(HEIGHT - 99, WIDTH), np.ones((99, WIDTH), np.float32)]))
    counter(size=None)
    message = small.run("render", *arguments, "-o", "out.npy", status=1).stderr
    assert cause in message
    assert "MiB in one piece" in message and "allows 1 MiB" in message
    assert not Path("out.npy").exists()


def test_a_benchmark(small):
    result = small.run("bench", "sobel", "-i", save("in.npy", noise(600, 301, 4)), "--frames", 2)
    assert "sobel_generated" in result.stdout and "works in tiles" in result.stderr
    why = small.run("bench", "sobel", "-i", "in.npy", "--frames", 2, "--why").stdout
    assert "so it runs in tiles" in why and "copies at" not in why
    assert "the picture for the screen is in one piece" in small.error("bench", "field", *SIZE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pixels", "name"), [("yuv420p", "out.mkv"), ("rgb24", "out.mkv"), ("yuv420p", "%d.npy")]
)
def test_video(cleave, small, pixels, name):
    source = ["-f", "lavfi", "-i", "testsrc2=size=302x600:rate=2:duration=1"]
    subprocess.run(
        ["ffmpeg", "-v", "error", *source, "-pix_fmt", pixels, "-c:v", "ffv1", "in.mkv"], check=True
    )
    results = []
    for program in (small, cleave):
        assert program.json("render", "sobel", "-i", "in.mkv", "-o", name)["tiled"] == (program is small)
        decode = ["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-"]
        results.append(subprocess.check_output(decode) if name == "out.mkv" else Path("1.npy").read_bytes())
    assert results[0] == results[1]


@pytest.mark.slow
@pytest.mark.parametrize("gain", [1, 100])
def test_the_window(cleave, small, open_window, gain):
    """Values beyond 1 go through the kernel that stretches them."""
    Path("mine.cl").write_text("stage float mine(Image in, int x, int y) { return value_at(in, x, y + 70); }")
    values = gain * noise(300, 300, 4)
    values[..., 3] = 1
    job = ["mine.cl", "-i", save("in.npy", values)]
    assert small.json("render", *job, "-o", "expected.png")["tiled"]
    window = open_window(*job, program=small)
    window.wait(lambda: window.picture().max() > 200, "the picture")
    window.press("ctrl+0")
    window.expect(np.asarray(Image.open("expected.png").convert("RGB")), 1)


@pytest.mark.slow
@not_under_sanitizers("this takes many minutes")
def test_field_at_the_largest_size_in_a_gigabyte(cleave, monkeypatch):
    """Bilinear heights, so that every pixel's colour is known without a second rendering."""
    side = 16384
    ramp = np.add.outer(np.arange(64), np.arange(64)).astype(np.float32)
    arguments = ["field", "-i", save("ramp.npy", ramp), "--size", f"{side}x{side}", "--set", "map=gray"]
    assert cleave.with_env(POCL_MEMORY_LIMIT="1").json("render", *arguments, "-o", "large.png")["tiled"]

    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", None)
    inner = np.arange(512, side - 512)
    with Image.open("large.png") as picture:
        assert picture.size == (side, side)
        for x in (600, 9001, 15800):
            column = np.asarray(picture.crop((x, 0, x + 1, side)).convert("L"))[inner, 0]
            assert_close(column, ((inner + x + 1) / 256 - 1) / 126 * 256 - 0.5, 1)
